//! Several threads on one test. They work in short shifts, between which the budget and the table
//! are looked after.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use web_time::Instant;

use crate::budget::{Budget, Meter};
use crate::error::Result;
use crate::knowledge::Bounds;

const SHIFT: Duration = Duration::from_millis(10);
/// Roughly the most positions that a team expands in a shift.
const SHIFT_POSITIONS: u64 = 1 << 20;

/// What one thread has come to after a small piece of work.
pub(super) enum Status {
    GoesOn,
    /// It needs attention, which ends the shift for all.
    Ends,
    Settled(Bounds),
}

/// The threads to use after `spent` positions: one, if a shift could overrun the limit on positions.
pub(super) fn team_size(meter: &Meter, spent: u64) -> usize {
    if meter.positions_left(spent) > SHIFT_POSITIONS { meter.budget.thread_count() } else { 1 }
}

/// Lets each of `workers` repeat `work` on a thread of its own, for one shift.
pub(super) fn run_shift<Worker: Send>(
    workers: &mut [Worker],
    budget: &Budget,
    work: impl Fn(&mut Worker) -> Result<Status> + Sync,
) -> Result<Option<Bounds>> {
    let (end, is_over) = (Instant::now() + SHIFT, AtomicBool::new(false));
    let results = budget.map(workers.iter_mut().collect(), |worker| {
        let mut result = Ok(Status::GoesOn);
        while !is_over.load(Relaxed) {
            result = work(worker);
            if !matches!(result, Ok(Status::GoesOn)) || Instant::now() >= end {
                is_over.store(true, Relaxed);
            }
        }
        result
    });
    for result in results {
        if let Status::Settled(bounds) = result? {
            return Ok(Some(bounds));
        }
    }
    Ok(None)
}
