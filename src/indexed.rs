//! The trait for games that can number their positions.

use crate::game::Game;
use crate::payoff::{Outcome, Payoff};

/// A game whose positions have dense numbers, which a [`Tablebase`](crate::Tablebase) needs.
/// [`check_index`](crate::check_index) tests it against the rules.
///
/// A tablebase stores each value as the player to move sees it. So symmetric states may share an
/// index, and so may states that are the same with the players exchanged.
pub trait Indexed<P: Payoff = Outcome>: Game<P> {
    /// One more than the largest index. A tablebase takes a little over a byte for each.
    fn index_count(&self) -> u64;

    /// The number of a state.
    fn index(&self, state: &Self::State) -> u64;

    /// A state with this index, or `None` if the index is not used. It need not be reachable from
    /// the start, but the rules must work on it and its successors must have indices in use.
    fn state_at(&self, index: u64) -> Option<Self::State>;

    /// Every state that has a move to this one. Finals, and states whose index is not used, may be
    /// among them and are ignored.
    ///
    /// This is optional, but without it a tablebase sweeps all its open positions once for each
    /// score and distance.
    fn predecessors(&self, state: &Self::State) -> Option<impl Iterator<Item = Self::State>> {
        let _ = state;
        None::<std::iter::Empty<Self::State>>
    }
}
