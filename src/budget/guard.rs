//! Keeping the process under its own memory limits. This goes by measurement, since an estimate
//! misses what other jobs and the rest of the program take.

use std::time::Duration;

use super::ALWAYS_AVAILABLE;
use crate::memory::{Headroom, time_to_fill};

/// Small jobs end before this, and so never pay for a measurement.
const FIRST_LOOK: Duration = Duration::from_millis(5);

#[derive(Clone, Copy)]
pub(super) struct Guard {
    /// The job's estimate of its memory at its last check.
    held: Option<usize>,
    /// The latest measurement, and what the job held then.
    seen: Option<(Headroom, usize)>,
    next_look: Duration,
}

impl Guard {
    pub fn new() -> Self {
        Self { held: None, seen: None, next_look: FIRST_LOOK }
    }

    /// Whether the job can go from what it holds to `bytes`.
    pub fn admits(&mut self, bytes: usize, elapsed: Duration) -> bool {
        let is_stale = match self.seen {
            None => bytes > ALWAYS_AVAILABLE,
            Some((headroom, held)) => bytes.saturating_sub(held) > headroom.free / 16,
        };
        if is_stale || elapsed >= self.next_look {
            let headroom = Headroom::measure();
            // At its first check a job may count what the process holds already.
            let held = self.held.unwrap_or(bytes.min(headroom.limit - headroom.free));
            let pause = time_to_fill(headroom.free);
            (self.seen, self.next_look) = (Some((headroom, held)), elapsed + pause);
        }
        self.seen.is_none_or(|(headroom, held)| {
            bytes <= ALWAYS_AVAILABLE && headroom.free >= 4 * ALWAYS_AVAILABLE
                || bytes.saturating_sub(held).saturating_add(reserve(headroom, bytes))
                    <= headroom.free
        })
    }

    pub fn record(&mut self, held: usize) {
        self.held = Some(held);
    }
}

/// What must stay free: for the next growth of this job's arrays, and for that of other jobs.
fn reserve(headroom: Headroom, bytes: usize) -> usize {
    bytes / 8 + (headroom.limit / 8).min(256 << 20)
}
