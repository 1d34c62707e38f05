//! The threads of a budget.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, TryLockError};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use crate::platform;

/// The address space that a thread takes: its stack, and an arena of glibc's allocator.
const THREAD_FOOTPRINT: u64 = 66 << 20;
/// Under `ulimit -v`, threads may take one part in this many of the address space that is left.
const THREADS_SHARE: u64 = 4;

/// Threads that help the caller with one job at a time. `None` where the system has none to give.
pub(super) struct Pool(Mutex<Option<ThreadPool>>);

impl Pool {
    pub fn start(helpers: usize) -> Self {
        let [address_space, _] = platform::mapping_limits();
        let affordable = address_space.map_or(u64::MAX, |(limit, used)| {
            limit.saturating_sub(used) / THREADS_SHARE / THREAD_FOOTPRINT
        });
        let helpers = affordable.min(helpers as u64) as usize;
        let start = || ThreadPoolBuilder::new().num_threads(helpers).build().ok();
        Self(Mutex::new((helpers > 0).then(start).flatten()))
    }

    /// Runs the tasks from 0 up to `count`. Each thread takes the first that is left.
    ///
    /// If the helpers are busy, the caller does all the work: they may be waiting for this very
    /// job, as when a game's rules run a solver of their own.
    pub fn run(&self, count: usize, task: &(dyn Fn(usize) + Sync)) {
        let turn = match self.0.try_lock() {
            Ok(turn) => Some(turn),
            // A panic in the rules does no harm to the threads.
            Err(TryLockError::Poisoned(turn)) => Some(turn.into_inner()),
            Err(TryLockError::WouldBlock) => None,
        };
        let Some(Some(pool)) = turn.as_deref() else { return (0..count).for_each(task) };
        let next = AtomicUsize::new(0);
        let work = || {
            let numbers = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            numbers.take_while(|&number| number < count).for_each(task);
        };
        let run = || {
            pool.in_place_scope(|scope| {
                (1..count.min(1 + pool.current_num_threads()))
                    .for_each(|_| scope.spawn(|_| work()));
                work();
            });
        };
        if rayon_core::current_thread_index().is_none() {
            return run();
        }
        // A caller's own rayon thread would take on more of the caller's jobs while it waits, and
        // one of those might wait for a solver that this thread has locked.
        std::thread::scope(|scope| scope.spawn(run).join())
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    }
}
