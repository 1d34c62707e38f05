//! Sharing numbered tasks among threads, in shifts that end by the clock. The budget is checked
//! between shifts, so the work stops promptly however slow or uneven the rules are.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use web_time::Instant;

use crate::budget::Budget;
use crate::error::Result;

const SHIFT: Duration = Duration::from_millis(20);
/// Fewer tasks than this start no threads, unless they outlast a short first shift.
const FEW_TASKS: usize = 128;
const FIRST_SHIFT: Duration = Duration::from_micros(500);

/// The tasks from 0 up to a count, each to be handed out once.
pub(crate) struct Tasks {
    next: AtomicUsize,
    count: usize,
}

impl Tasks {
    pub fn new(count: usize) -> Self {
        Self { next: AtomicUsize::new(0), count }
    }

    pub fn handed_out(&self) -> usize {
        self.next.load(Relaxed).min(self.count)
    }

    pub fn are_left(&self) -> bool {
        self.handed_out() < self.count
    }

    /// Runs one shift, and returns what each thread made of its tasks.
    pub fn shift<Output: Send>(
        &self,
        budget: &Budget,
        work: impl Fn(Shift<'_>) -> Result<Output> + Send + Sync,
    ) -> Result<Vec<Output>> {
        let left = self.count - self.handed_out();
        let (threads, length) = if left == self.count && left < FEW_TASKS {
            (1, FIRST_SHIFT)
        } else {
            (budget.thread_count().min(left), SHIFT)
        };
        let end = Instant::now() + length;
        let shifts = (0..threads).map(|_| Shift { tasks: self, end, has_begun: false });
        budget.map(shifts.collect(), work).into_iter().collect()
    }
}

/// The tasks that fall to one thread in one shift.
pub(crate) struct Shift<'t> {
    tasks: &'t Tasks,
    end: Instant,
    /// A thread that starts late still takes one task, so that every shift gets somewhere.
    has_begun: bool,
}

impl Iterator for Shift<'_> {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        let Tasks { next, count } = self.tasks;
        let has_begun = std::mem::replace(&mut self.has_begun, true);
        if !self.tasks.are_left() || (has_begun && Instant::now() >= self.end) {
            return None;
        }
        Some(next.fetch_add(1, Relaxed)).filter(|task| task < count)
    }
}
