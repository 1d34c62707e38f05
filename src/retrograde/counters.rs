//! Counting down each position's moves, as they turn out to lose.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::memory;
use crate::platform::prefetch;
use crate::storage::{Role, Values};
use crate::value::Player;

/// A settled position and its winner.
pub(crate) type Won = (u32, Player);

/// Whether other threads count at the same time, which takes slower instructions.
#[derive(Clone, Copy)]
pub(crate) enum Access {
    Alone,
    Shared,
}

/// For each position, twice its moves not yet known to lose, plus its mover. Zero once settled.
pub(crate) struct Counters(Vec<AtomicU32>);

impl Counters {
    /// Reuses the memory of `move_counts`, which has each position's number of moves.
    pub fn new(values: &Values, move_counts: Vec<u32>) -> Self {
        let counter = |(position, moves)| Self::counter((values.role(position), moves));
        Self(move_counts.into_iter().enumerate().map(counter).collect())
    }

    /// A counter for each role and number of moves.
    pub(super) fn of(positions: impl ExactSizeIterator<Item = (Role, u32)>) -> Self {
        let mut counters = Vec::new();
        memory::reserve(&mut counters, positions.len());
        counters.extend(positions.map(Self::counter));
        Self(counters)
    }

    fn counter((role, moves): (Role, u32)) -> AtomicU32 {
        AtomicU32::new(if let Role::Open(mover) = role { moves << 1 | mover as u32 } else { 0 })
    }

    /// Notes that one of the position's moves is won by `winner`. True if that settles it.
    #[inline(always)]
    pub fn settles(&self, position: u32, winner: Player, access: Access) -> bool {
        let is_decisive = |counter: u32| counter & 1 == winner as u32 || counter >> 1 == 1;
        let count =
            |counter| (counter != 0).then(|| if is_decisive(counter) { 0 } else { counter - 2 });
        let cell = &self.0[position as usize];
        match access {
            Access::Shared => cell.try_update(Relaxed, Relaxed, count).is_ok_and(is_decisive),
            Access::Alone => {
                let counted = count(cell.load(Relaxed));
                counted.inspect(|&counter| cell.store(counter, Relaxed)) == Some(0)
            }
        }
    }

    #[inline]
    pub fn prefetch(&self, position: u32) {
        prefetch(&self.0[position as usize]);
    }
}

/// The moves into each position, and the counters of the positions that they come from.
pub(super) trait Predecessors: Sync {
    fn has_any(&self, position: u32) -> bool;

    /// Appends to `settled` the predecessors that `frontier` settles.
    fn attract(&self, frontier: &[Won], access: Access, settled: &mut Vec<Won>);
}
