//! How much memory the process may still take.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use sysinfo::{MemoryRefreshKind, RefreshKind, System};
use web_time::Instant;

use super::cgroup;
use crate::platform;

/// The bytes that this process could still take without crowding out others.
pub(crate) fn available() -> usize {
    let ram = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    let system = System::new_with_specifics(ram).ok();
    // Zero means that the platform does not say.
    let machine = system.map(|system| system.available_memory()).filter(|&bytes| bytes > 0);
    machine.map_or(usize::MAX, saturated).min(Headroom::measure().free)
}

/// The tightest of the limits at which this process would be killed or refused memory.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Headroom {
    pub limit: usize,
    pub free: usize,
}

impl Headroom {
    pub fn measure() -> Self {
        let limits =
            platform::mapping_limits().into_iter().chain([recent_cgroup_limit()]).flatten();
        let headroom = |(limit, used): (u64, u64)| Self {
            limit: saturated(limit),
            free: saturated(limit.saturating_sub(used)),
        };
        let unlimited = Self { limit: usize::MAX, free: usize::MAX };
        limits.map(headroom).min_by_key(|it| it.free).unwrap_or(unlimited)
    }
}

/// How long it takes at least to use up `free` bytes. A measurement stays good for so long.
pub(crate) fn time_to_fill(free: usize) -> Duration {
    const BYTES_PER_SECOND: f64 = 32e9;
    Duration::from_secs_f64(free as f64 / BYTES_PER_SECOND)
}

/// Reading a cgroup takes longer than many a whole question, so all jobs share the answer.
fn recent_cgroup_limit() -> Option<(u64, u64)> {
    type Reading = (Instant, Option<(u64, u64)>);
    static LATEST: Mutex<Option<Reading>> = Mutex::new(None);
    let mut latest = LATEST.lock().unwrap_or_else(PoisonError::into_inner);
    latest.take_if(|(at, found)| {
        found.is_some_and(|(limit, used)| {
            at.elapsed() > time_to_fill(saturated(limit.saturating_sub(used)))
        })
    });
    latest.get_or_insert_with(|| (Instant::now(), cgroup::own_limit())).1
}

fn saturated(bytes: u64) -> usize {
    bytes.try_into().unwrap_or(usize::MAX)
}
