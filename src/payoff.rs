//! How a game ends: in a win, a draw or a loss, or with a score.

use std::fmt::Debug;
use std::hash::Hash;

use crate::value::{Player, Value};

/// What a game's [`outcome`](crate::Game::outcome) returns: an [`Outcome`], or in a scored game a
/// [`Score`]. Only code that is generic over both kinds of game needs this trait.
pub trait Payoff:
    Copy + Eq + Hash + Debug + Into<Value> + Send + Sync + 'static + private::Sealed
{
    /// Nobody is ahead, as after endless play.
    const DRAW: Self;
    /// Whether a player can win by more than one point.
    const IS_SCORED: bool;

    /// The score for player One.
    fn score(self) -> i32;
}

/// A win, a draw or a loss. They score +1, 0 and -1 for player One.
///
/// A game with points returns a [`Score`] instead: see [`Game`](crate::Game#scored-games).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Outcome(i32);

impl Outcome {
    /// Nobody wins.
    pub const DRAW: Self = Self(0);

    /// `winner` wins.
    #[inline]
    pub const fn win(winner: Player) -> Self {
        Self(winner.sign())
    }

    /// The score for player One: +1, 0 or -1.
    #[inline]
    pub const fn score(self) -> i32 {
        self.0
    }
}

/// The end of a scored game: the points for player One, as in `Score(my_boxes - your_boxes)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Score(pub i32);

impl Payoff for Outcome {
    const DRAW: Self = Self::DRAW;
    const IS_SCORED: bool = false;

    #[inline]
    fn score(self) -> i32 {
        self.0
    }
}

impl Payoff for Score {
    const DRAW: Self = Self(0);
    const IS_SCORED: bool = true;

    #[inline]
    fn score(self) -> i32 {
        self.0
    }
}

impl From<Outcome> for Score {
    #[inline]
    fn from(outcome: Outcome) -> Self {
        Self(outcome.0)
    }
}

impl From<Outcome> for Value {
    #[inline]
    fn from(outcome: Outcome) -> Self {
        Self::new(outcome.0, 0)
    }
}

impl From<Score> for Value {
    #[inline]
    fn from(score: Score) -> Self {
        Self::new(score.0, 0)
    }
}

/// Solvers rely on `IS_SCORED`, so no other crate may implement the trait.
mod private {
    pub trait Sealed {}

    impl Sealed for super::Outcome {}
    impl Sealed for super::Score {}
}
