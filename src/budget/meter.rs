//! One job's spending against a budget.

use std::cell::Cell;
use std::time::Duration;

use web_time::Instant;

use super::Budget;
use super::guard::Guard;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::memory;
use crate::payoff::Payoff;
use crate::progress::{Limit, Progress, StageProgress};

/// Work that has taken this much more memory checks its budget, even before its stride ends.
pub(crate) const CHECK_EVERY_BYTES: usize = 1 << 20;
/// A search checks its budget when it has taken on one part in this many of its memory limit.
const GROWTH_PARTS: usize = 32;
/// It checks sooner under a large limit, since the process may have less left than that.
const MOST_GROWTH: usize = 16 << 20;
const REPORT_EVERY: Duration = Duration::from_millis(100);
/// The heap of a state is first measured when a job is this old, and again as its age doubles.
const FIRST_WEIGHING: Duration = Duration::from_micros(500);

#[derive(Clone)]
pub(crate) struct Meter<'b> {
    pub budget: &'b Budget,
    pub stage: Cell<Option<StageProgress>>,
    started: Instant,
    checked: Cell<Instant>,
    reported: Cell<Instant>,
    stride: Cell<usize>,
    guard: Cell<Guard>,
    /// The heap of a state that its `Hash` does not show, and when to measure that again.
    hidden_heap: Cell<(usize, Duration)>,
    // What the rest of the job has taken, where this meter is for a part of it.
    spent_positions: Cell<u64>,
    spent_memory: usize,
    most_positions: u64,
}

impl<'b> Meter<'b> {
    pub(super) fn start(budget: &'b Budget) -> Self {
        let started = Instant::now();
        Self {
            budget,
            stage: Cell::new(None),
            started,
            checked: Cell::new(started),
            reported: Cell::new(started),
            stride: Cell::new(16),
            guard: Cell::new(Guard::new()),
            hidden_heap: Cell::new((0, FIRST_WEIGHING)),
            spent_positions: Cell::new(0),
            spent_memory: 0,
            most_positions: budget.positions.unwrap_or(u64::MAX),
        }
    }

    /// Reports progress when it is due, and fails if a limit is reached.
    pub fn check(&self, positions: u64, memory: usize) -> Result<()> {
        let (budget, now) = (self.budget, Instant::now());
        let progress = Progress {
            positions: positions + self.spent_positions.get(),
            memory: memory.saturating_add(self.spent_memory),
            elapsed: now - self.started,
            stage: self.stage.get(),
        };
        self.adapt_stride(now - self.checked.replace(now));
        if let Some(report) = &budget.reporter
            && now - self.reported.get() >= REPORT_EVERY
        {
            self.reported.set(now);
            report(progress);
        }
        let limit = if budget.is_cancelled() {
            Limit::Cancelled
        } else if progress.positions > self.most_positions {
            Limit::Positions
        } else if !self.has_room_for(memory) {
            Limit::Memory
        } else if self.is_late(now) {
            Limit::Time
        } else {
            self.with_guard(|guard| guard.record(progress.memory));
            return Ok(());
        };
        Err(Error::Stopped { limit, progress })
    }

    /// Whether the job may grow to `memory`, by its budget and by the limits of the process.
    pub fn has_room_for(&self, memory: usize) -> bool {
        let memory = memory.saturating_add(self.spent_memory);
        self.budget.has_room_for(memory)
            && self.with_guard(|guard| guard.admits(memory, self.age()))
    }

    fn with_guard<T>(&self, work: impl FnOnce(&mut Guard) -> T) -> T {
        let mut guard = self.guard.get();
        let result = work(&mut guard);
        self.guard.set(guard);
        result
    }

    /// The time from the start to the latest check.
    fn age(&self) -> Duration {
        self.checked.get() - self.started
    }

    /// The heap that `state` owns: as the game states it, or else estimated.
    #[inline]
    pub fn heap_of<G: Game<P>, P: Payoff>(&self, game: &G, state: &G::State) -> usize {
        game.heap_size(state).unwrap_or_else(|| {
            let hashed = memory::heap_of(state);
            if std::mem::needs_drop::<G::State>() && self.age() >= self.hidden_heap.get().1 {
                let hidden = memory::measure_heap(state).saturating_sub(hashed);
                self.hidden_heap.set((hidden, 2 * self.started.elapsed()));
            }
            hashed + self.hidden_heap.get().0
        })
    }

    /// For loops with cheap steps: whether this one should [`check`](Self::check).
    #[inline]
    pub fn is_due(&self, step: usize) -> bool {
        step & (self.stride.get().min(256) - 1) == 0
    }

    /// Checks the budget if that [is due](Self::is_due).
    #[inline]
    pub fn tick(&self, step: usize, positions: usize, memory: usize) -> Result<()> {
        if self.is_due(step) { self.check(positions as u64, memory) } else { Ok(()) }
    }

    /// How many positions a thread should handle before the next check: many where the rules are
    /// quick, few where they are slow, and hardly more than the budget has left.
    pub fn stride(&self, positions: u64) -> usize {
        (self.stride.get() as u64).min(self.positions_left(positions).saturating_add(1)) as usize
    }

    /// The bytes that a search may take on before it checks its budget.
    pub fn growth_between_checks(&self) -> usize {
        // Finding the default limit takes longer than a small job, which never needs it.
        let limit = self.budget.memory.get();
        limit.map_or(CHECK_EVERY_BYTES, |limit| (limit / GROWTH_PARTS).min(MOST_GROWTH))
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

    /// Whether the work has been cancelled or is out of time, for a loop that reports nothing.
    pub fn must_stop(&self) -> bool {
        self.budget.is_cancelled() || self.is_late(Instant::now())
    }

    fn is_late(&self, now: Instant) -> bool {
        self.budget.time.is_some_and(|most| now - self.started >= most)
            || self.budget.deadline.is_some_and(|deadline| now >= deadline)
    }

    /// A meter for a side job that may report up to `allowance` positions, whatever the budget's
    /// limit on them. `positions` and `memory` are what the rest of the job has taken.
    pub fn side_job(&self, positions: u64, memory: usize, allowance: u64) -> Self {
        let most_positions = positions.saturating_add(allowance);
        Self {
            spent_positions: Cell::new(positions),
            spent_memory: memory,
            most_positions,
            stride: Cell::new(16),
            ..self.clone()
        }
    }
}
