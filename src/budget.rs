//! Limits, threads, progress and cancelling.

use std::cell::Cell;
use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::memory;

const MAX_THREADS: usize = 1024;
const REPORT_EVERY: Duration = Duration::from_millis(100);
/// Jobs below this size skip asking the system how much memory there is.
const ALWAYS_AVAILABLE: usize = 4 << 20;
/// Work that has taken this much more memory checks its budget, even before its stride ends.
pub(crate) const CHECK_EVERY_BYTES: usize = 1 << 20;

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
    pool: Arc<OnceLock<Option<rayon::ThreadPool>>>,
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

    /// The most memory, in bytes, counting an estimate of the heap that states own.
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

    pub(crate) fn untimed(self) -> Self {
        Self { time: None, deadline: None, ..self }
    }

    /// Ends all work `time` after `started`, or sooner if this budget already does.
    pub(crate) fn ending_within(self, started: Instant, time: Duration) -> Self {
        let end = started.checked_add(time.min(self.time.unwrap_or(time)));
        Self { deadline: self.deadline.into_iter().chain(end).min(), ..self }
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

    /// Maps `work` over `items`, in order, on this budget's threads if there are several of each.
    pub(crate) fn map<Item: Send, Output: Send>(
        &self,
        items: Vec<Item>,
        work: impl Fn(Item) -> Output + Send + Sync,
    ) -> Vec<Output> {
        let Some(pool) = (items.len() > 1).then(|| self.pool()).flatten() else {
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

    /// `None` for one thread, and where the system has none to give.
    fn pool(&self) -> Option<&rayon::ThreadPool> {
        let start = || rayon::ThreadPoolBuilder::new().num_threads(self.thread_count()).build();
        let pool = || (self.thread_count() > 1).then(start)?.ok();
        self.pool.get_or_init(pool).as_ref()
    }

    /// Starts the clock on one job.
    pub(crate) fn start(&self) -> Result<Meter<'_>> {
        if let Some(threads) = self.threads.get().filter(|n| !(1..=MAX_THREADS).contains(n)) {
            let reason = format!("the number of threads must be 1 to {MAX_THREADS}, not {threads}");
            return Err(Error::Invalid(reason));
        }
        let started = Instant::now();
        Ok(Meter {
            budget: self,
            started,
            checked: Cell::new(started),
            reported: Cell::new(started),
            stride: Cell::new(16),
            spent_positions: Cell::new(0),
            spent_memory: 0,
            most_positions: self.positions.unwrap_or(u64::MAX),
        })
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

/// The part of a [`Budget`] that stopped the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "store", derive(serde::Serialize, serde::Deserialize))]
pub enum Limit {
    /// [`Budget::positions`].
    Positions,
    /// [`Budget::memory`].
    Memory,
    /// [`Budget::time`] or [`Budget::deadline`].
    Time,
    /// [`Budget::cancel_on`].
    Cancelled,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Positions => "reached the limit on positions",
            Self::Memory => "reached the memory limit",
            Self::Time => "reached the time limit",
            Self::Cancelled => "cancelled",
        })
    }
}

/// How far a job has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "store", derive(serde::Serialize, serde::Deserialize))]
pub struct Progress {
    /// Positions stored or, for minmax, expanded.
    pub positions: u64,
    /// Bytes in use or about to be.
    pub memory: usize,
    /// Time since the job began.
    pub elapsed: Duration,
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = if self.positions == 1 { "" } else { "s" };
        let (shift, unit) = if self.memory < 10 << 20 { (10, "KiB") } else { (20, "MiB") };
        let (memory, seconds) = (self.memory.div_ceil(1 << shift), self.elapsed.as_secs_f64());
        write!(f, "{} position{plural} ({memory} {unit}, {seconds:.1} s)", self.positions)
    }
}

/// One job's spending against a budget.
#[derive(Clone)]
pub(crate) struct Meter<'b> {
    pub budget: &'b Budget,
    started: Instant,
    checked: Cell<Instant>,
    reported: Cell<Instant>,
    stride: Cell<usize>,
    // What the rest of the job has taken, where this meter is for a part of it.
    spent_positions: Cell<u64>,
    spent_memory: usize,
    most_positions: u64,
}

impl Meter<'_> {
    /// Reports progress when it is due, and fails if a limit is reached.
    pub fn check(&self, positions: u64, memory: usize) -> Result<()> {
        let (budget, now) = (self.budget, Instant::now());
        let positions = positions + self.spent_positions.get();
        let memory = memory.saturating_add(self.spent_memory);
        let progress = Progress { positions, memory, elapsed: now - self.started };
        self.adapt_stride(now - self.checked.replace(now));
        if let Some(report) = &budget.reporter
            && now - self.reported.get() >= REPORT_EVERY
        {
            self.reported.set(now);
            report(progress);
        }
        let limit = if budget.cancel.as_ref().is_some_and(|flag| flag.load(Relaxed)) {
            Limit::Cancelled
        } else if positions > self.most_positions {
            Limit::Positions
        } else if !budget.has_room_for(memory) {
            Limit::Memory
        } else if budget.time.is_some_and(|most| progress.elapsed >= most)
            || budget.deadline.is_some_and(|deadline| now >= deadline)
        {
            Limit::Time
        } else {
            return Ok(());
        };
        Err(Error::Stopped { limit, progress })
    }

    /// [`check`](Self::check) for loops with cheap steps: it acts once in a while.
    #[inline]
    pub fn tick(&self, step: usize, positions: usize, memory: usize) -> Result<()> {
        let is_due = step & (self.stride.get().min(256) - 1) == 0;
        if is_due { self.check(positions as u64, memory) } else { Ok(()) }
    }

    /// How many positions a thread should handle before the next check: many where the rules are
    /// quick, few where they are slow, and hardly more than the budget has left.
    pub fn stride(&self, positions: u64) -> usize {
        (self.stride.get() as u64).min(self.positions_left(positions).saturating_add(1)) as usize
    }

    /// The positions that the budget still allows.
    pub fn positions_left(&self, positions: u64) -> u64 {
        self.most_positions.saturating_sub(self.spent_positions.get() + positions)
    }

    fn adapt_stride(&self, since_last_check: Duration) {
        let stride = self.stride.get();
        self.stride.set(match since_last_check.as_millis() {
            0 => (stride * 2).min(1 << 14),
            1..25 => stride,
            _ => (stride / 2).max(1),
        });
    }

    /// Counts the positions of a part of the job that has ended.
    pub fn spend(&self, positions: u64) {
        self.spent_positions.update(|spent| spent + positions);
    }

    /// A meter for a side job of at most `allowance` positions, on top of what this one has spent.
    pub fn side_job(&self, positions: u64, memory: usize, allowance: u64) -> Self {
        let most_positions = self.most_positions.min(positions.saturating_add(allowance));
        Self {
            spent_positions: Cell::new(positions),
            spent_memory: memory,
            most_positions,
            stride: Cell::new(16),
            ..self.clone()
        }
    }
}
