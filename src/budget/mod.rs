//! Limits, threads, progress and cancelling.

mod guard;
mod meter;
mod pool;

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use web_time::Instant;

pub(crate) use meter::{CHECK_EVERY_BYTES, Meter};

use crate::error::{Error, Result};
use crate::memory;
use crate::progress::Progress;
use pool::Pool;

const MAX_THREADS: usize = 1024;
/// Jobs below this size skip asking the system how much memory there is.
const ALWAYS_AVAILABLE: usize = 4 << 20;

type Reporter = Arc<dyn Fn(Progress) + Send + Sync>;

/// What a solver may use. Reaching a limit gives [`Error::Stopped`], never a wrong answer.
///
/// The default has all cores, half of the memory available to the process, and no other limit.
///
/// ```
/// use attractor::Budget;
/// use std::time::Duration;
///
/// let budget = Budget::new()
///     .memory(512 << 20)
///     .time(Duration::from_secs(60))
///     .on_progress(|progress| eprintln!("{progress}"));
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Budget {
    positions: Option<u64>,
    time: Option<Duration>,
    deadline: Option<Instant>,
    cancel: Option<Arc<AtomicBool>>,
    reporter: Option<Reporter>,
    // The defaults of these cost system calls, so small jobs never work them out.
    memory: OnceLock<usize>,
    threads: OnceLock<usize>,
    /// Shared by clones.
    pool: Arc<OnceLock<Pool>>,
}

impl Budget {
    /// The default budget.
    pub fn new() -> Self {
        Self::default()
    }

    /// The most positions to store or, for minmax, to expand for one question.
    pub fn positions(self, positions: u64) -> Self {
        Self { positions: Some(positions), ..self }
    }

    /// The most memory, in bytes, counting the [heap that states own](crate::Game::heap_size).
    /// Whatever this is, work stops before the process reaches a limit of its own, such as a
    /// container's or `ulimit -v`.
    pub fn memory(self, bytes: usize) -> Self {
        Self { memory: bytes.into(), ..self }
    }

    /// The most time for each solve or, for minmax, for each position asked about.
    pub fn time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// When all work under this budget must end, except for saving a file.
    pub fn deadline(self, deadline: Instant) -> Self {
        Self { deadline: Some(deadline), ..self }
    }

    /// The most threads, from 1 to 1024. Small jobs start none.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: threads.into(), pool: Arc::default(), ..self }
    }

    /// Stops the work soon after any thread sets `flag`.
    pub fn cancel_on(self, flag: Arc<AtomicBool>) -> Self {
        Self { cancel: Some(flag), ..self }
    }

    /// Calls `report` about ten times a second while work goes on.
    pub fn on_progress(self, report: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { reporter: Some(Arc::new(report)), ..self }
    }

    #[cfg(feature = "cluster")]
    pub(crate) fn silent(self) -> Self {
        Self { reporter: None, ..self }
    }

    #[cfg(feature = "store")]
    pub(crate) fn untimed(self) -> Self {
        Self { time: None, deadline: None, ..self }
    }

    /// Ends all work `time` after `started`, or sooner if this budget already does.
    pub(crate) fn ending_within(self, started: Instant, time: Duration) -> Self {
        let end = started.checked_add(time.min(self.time.unwrap_or(time)));
        Self { deadline: self.deadline.into_iter().chain(end).min(), ..self }
    }

    fn is_cancelled(&self) -> bool {
        self.cancel.as_ref().is_some_and(|flag| flag.load(Relaxed))
    }

    /// Whether some limit other than memory ends every job.
    pub(crate) fn is_finite(&self) -> bool {
        self.positions.is_some() || self.time.is_some() || self.deadline.is_some()
    }

    pub(crate) fn memory_limit(&self) -> usize {
        *self.memory.get_or_init(|| memory::available() / 2)
    }

    pub(crate) fn has_room_for(&self, bytes: usize) -> bool {
        (bytes <= ALWAYS_AVAILABLE && self.memory.get().is_none()) || bytes <= self.memory_limit()
    }

    pub(crate) fn thread_count(&self) -> usize {
        *self.threads.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from))
    }

    /// Maps `work` over `items` on this budget's threads. The items are started in order.
    pub(crate) fn map<Item: Send, Output: Send>(
        &self,
        items: Vec<Item>,
        work: impl Fn(Item) -> Output + Send + Sync,
    ) -> Vec<Output> {
        let slots: Vec<_> = items.into_iter().map(|item| Mutex::new((Some(item), None))).collect();
        self.run(slots.len(), &|number| {
            let (item, output) = &mut *slots[number].lock().unwrap_or_else(PoisonError::into_inner);
            *output = item.take().map(&work);
        });
        slots.into_iter().filter_map(|slot| slot.into_inner().ok()?.1).collect()
    }

    /// Not generic, because the code for threads would be a third of what each game has to compile.
    fn run(&self, count: usize, task: &(dyn Fn(usize) + Sync)) {
        if count > 1 && self.thread_count() > 1 {
            self.pool.get_or_init(|| Pool::start(self.thread_count() - 1)).run(count, task);
        } else {
            (0..count).for_each(task);
        }
    }

    /// Starts the clock on one job.
    pub(crate) fn start(&self) -> Result<Meter<'_>> {
        if let Some(threads) = self.threads.get().filter(|n| !(1..=MAX_THREADS).contains(n)) {
            let reason = format!("the number of threads must be 1 to {MAX_THREADS}, not {threads}");
            return Err(Error::Invalid(reason));
        }
        Ok(Meter::start(self))
    }
}

impl fmt::Debug for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Budget")
            .field("positions", &self.positions)
            .field("memory", &self.memory.get())
            .field("time", &self.time)
            .field("deadline", &self.deadline)
            .field("threads", &self.threads.get())
            .finish_non_exhaustive()
    }
}
