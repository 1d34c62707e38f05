//! Measuring memory, and allocating large arrays.

use std::hash::{Hash, Hasher};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};
use web_time::Instant;

use crate::platform::{self, HUGE_PAGE};

/// The bytes that this process could still take without crowding out others.
pub(crate) fn available() -> usize {
    let mut system = System::new().ok();
    system.iter_mut().for_each(|system| system.refresh_memory());
    // Zero means that the platform does not say.
    let machine = system.map(|it| it.available_memory()).filter(|&bytes| bytes > 0);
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
    latest.get_or_insert_with(|| (Instant::now(), cgroup_limit())).1
}

/// The limit of this process's cgroup or of one above it, and its use. That leaves out the file
/// cache, which the kernel would give back.
fn cgroup_limit() -> Option<(u64, u64)> {
    let (mut system, pid) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    let nothing_more = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, nothing_more);
    let limits = system.process(pid)?.cgroup_limits()?;
    Some((limits.total_memory, limits.rss))
}

fn saturated(bytes: u64) -> usize {
    bytes.try_into().unwrap_or(usize::MAX)
}

/// The heap that a copy of `state` takes, as the allocator counts it, or 0 where it does not say.
/// This sees what `Hash` skips, but is far slower than [`heap_of`].
pub(crate) fn measure_heap<State: Clone>(state: &State) -> usize {
    // The allocator does not count its first few small blocks, which come from a cache.
    const MOST_COPIES: usize = 128;
    const ENOUGH_BYTES: usize = 64 << 10;
    let mut copies = Vec::with_capacity(3 * (MOST_COPIES + 1));
    let mut bytes_each = |count: usize| {
        let bytes = platform::allocated_by(|| copies.extend((0..count).map(|_| state.clone())));
        bytes / count
    };
    let count = (ENOUGH_BYTES / bytes_each(1).max(1)).clamp(1, MOST_COPIES);
    // Other threads allocate and free meanwhile, so the middle of three trials counts.
    let mut trials = [count; 3].map(bytes_each);
    trials.sort_unstable();
    trials[1]
}

/// A quick estimate of the heap that `state` owns, from what its `Hash` visits.
/// `Meter::heap_of` knows better.
#[inline]
pub(crate) fn heap_of<State: Hash>(state: &State) -> usize {
    if !std::mem::needs_drop::<State>() {
        return 0;
    }
    let mut scales = Scales(0);
    state.hash(&mut scales);
    scales.0
}

struct Scales(usize);

/// What an allocator adds to each block, roughly.
const BLOCK_OVERHEAD: usize = 32;

impl Hasher for Scales {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        // Collections hold spare capacity.
        self.0 += bytes.len() + bytes.len() / 2;
    }

    /// Every collection hashes its length this way.
    #[inline]
    fn write_usize(&mut self, _: usize) {
        self.0 += BLOCK_OVERHEAD;
    }

    /// An enum hashes its variant this way, which would otherwise pass for a length.
    #[inline]
    fn write_isize(&mut self, _: isize) {
        self.0 += 1;
    }

    /// Every string ends its hash with 0xff.
    #[inline]
    fn write_u8(&mut self, byte: u8) {
        self.0 += if byte == 0xff { BLOCK_OVERHEAD } else { 1 };
    }

    fn finish(&self) -> u64 {
        self.0 as u64
    }
}

/// An array of `len` items, on huge pages if it is large.
pub(crate) fn filled<T>(len: usize, item: impl FnMut() -> T) -> Vec<T> {
    let mut array = Vec::with_capacity(len);
    platform::prefer_huge_pages(&array);
    array.resize_with(len, item);
    array
}

/// Makes room for `extra` more items. Large arrays grow on huge pages, and by less than `Vec`
/// would, so that their address space stays close to what the budget counts.
#[inline]
pub(crate) fn reserve<T>(array: &mut Vec<T>, extra: usize) {
    #[cold]
    fn grow<T>(array: &mut Vec<T>, extra: usize) {
        let is_large = size_of_val(array.as_slice()) >= 32 << 20;
        let step = if is_large {
            array.len() / 4
        } else {
            array.len().max((512 / size_of::<T>().max(1)).max(8))
        };
        let mut capacity = array.len() + extra.max(step);
        if capacity * size_of::<T>() >= HUGE_PAGE {
            // Linux keeps huge pages aligned only in a mapping that is a whole number of them.
            capacity = ((capacity * size_of::<T>() + 1024).next_multiple_of(HUGE_PAGE) - 1024)
                / size_of::<T>();
        }
        array.reserve_exact(capacity - array.len());
        platform::prefer_huge_pages(array);
    }
    if array.capacity() - array.len() < extra {
        grow(array, extra);
    }
}

/// Appends `item`, growing as [`reserve`] does.
#[inline(always)]
pub(crate) fn push<T>(array: &mut Vec<T>, item: T) {
    reserve(array, 1);
    array.push(item);
}

#[cfg(test)]
mod tests {
    use super::heap_of;
    use crate::Player;

    #[test]
    fn the_heap_is_estimated_within_a_small_factor() {
        assert_eq!(heap_of(&[7u64; 9]), 0);
        assert!((1000..3000).contains(&heap_of(&vec![Some(Player::Two); 1000])));
        assert!((8000..16_000).contains(&heap_of(&vec![0usize; 1000])));
        assert!((3000..9000).contains(&heap_of(&vec![String::from("abcdef"); 100])));
    }
}
