//! The threads of a budget.

use std::sync::{Mutex, TryLockError};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::platform;

/// The address space that a thread takes: its stack, and an arena of glibc's allocator.
const THREAD_FOOTPRINT: u64 = 66 << 20;
/// Under `ulimit -v`, threads may take one part in this many of the address space that is left.
const THREADS_SHARE: u64 = 4;

/// Threads that serve one job at a time. `None` where the system has none to give.
pub(super) struct Pool(Mutex<Option<ThreadPool>>);

impl Pool {
    pub fn start(threads: usize) -> Self {
        let [address_space, _] = platform::mapping_limits();
        let affordable = address_space.map_or(u64::MAX, |(limit, used)| {
            limit.saturating_sub(used) / THREADS_SHARE / THREAD_FOOTPRINT
        });
        let threads = affordable.min(threads as u64) as usize;
        let start = || ThreadPoolBuilder::new().num_threads(threads).build().ok();
        Self(Mutex::new((threads > 1).then(start).flatten()))
    }

    /// Maps `work` over `items`, in order. If the threads are busy, the caller does the work: they
    /// may be waiting for this very job, as when a game's rules run a solver of their own.
    pub fn map<Item: Send, Output: Send>(
        &self,
        items: Vec<Item>,
        work: impl Fn(Item) -> Output + Send + Sync,
    ) -> Vec<Output> {
        let turn = match self.0.try_lock() {
            Ok(turn) => Some(turn),
            // A panic in the rules does no harm to the threads.
            Err(TryLockError::Poisoned(turn)) => Some(turn.into_inner()),
            Err(TryLockError::WouldBlock) => None,
        };
        let Some(Some(pool)) = turn.as_deref() else {
            return items.into_iter().map(work).collect();
        };
        let run = || pool.install(|| items.into_par_iter().with_max_len(1).map(work).collect());
        if rayon::current_thread_index().is_none() {
            return run();
        }
        // A caller's own rayon thread would take on more of the caller's jobs while it waits, and
        // one of those might wait for a solver that this thread has locked.
        std::thread::scope(|scope| scope.spawn(run).join())
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}
