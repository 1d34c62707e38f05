//! The trait for games that can number their positions.

use std::ops::Range;

use crate::game::Game;
use crate::payoff::{Outcome, Payoff};

/// A game whose positions have dense numbers, which a [`Tablebase`](crate::Tablebase) needs.
/// Solving tests a sample of them against the rules, and [`check_index`](crate::check_index) more.
///
/// A tablebase stores each value as the player to move sees it. So symmetric states may share an
/// index, and so may states that are the same with the players exchanged. Finals need no index.
pub trait Indexed<P: Payoff = Outcome>: Game<P> {
    /// One more than the largest index. A tablebase takes a little over a byte for each.
    fn index_count(&self) -> u64;

    /// The number of a state. A tablebase never asks about a final.
    ///
    /// For a state that it is not to hold, such as the start where only endgames are numbered, give
    /// any number from [`index_count`](Self::index_count) up.
    fn index(&self, state: &Self::State) -> u64;

    /// A state with this index, or `None` if the index is not used. It need not be reachable from
    /// the start, but the rules must work on it, and its successors must be final or have indices in
    /// use.
    fn state_at(&self, index: u64) -> Option<Self::State>;

    /// Every state of the same stage that has a move to this one. Finals, states of other stages and
    /// states whose index is not used may be among them, and are ignored.
    ///
    /// This is optional, but without it a tablebase sweeps all its open positions once for each
    /// score and distance.
    fn predecessors(&self, state: &Self::State) -> Option<impl Iterator<Item = Self::State>> {
        let _ = state;
        None::<std::iter::Empty<Self::State>>
    }

    /// Consecutive ranges, from 0 to [`index_count`](Self::index_count), in the order of solving. A
    /// move stays in its stage or leads to an earlier one, as a capture does.
    ///
    /// Stages never change a value. They let a tablebase that is larger than memory be solved on disk.
    fn stages(&self) -> Vec<Range<u64>> {
        std::iter::once(0..self.index_count()).collect()
    }
}
