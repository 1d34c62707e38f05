//! What a game's knowledge hooks return.

use std::fmt;
use std::ops::RangeInclusive;

use crate::value::{Player, Value};

/// A range that is sure to hold the value of a state.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Bounds {
    pub(crate) lower: Value,
    pub(crate) upper: Value,
}

/// Beyond every value, with room to be shifted by a game's length.
pub(crate) const INFINITE: Value = Value(3 << 61);

impl Bounds {
    /// Nothing is known.
    pub const UNKNOWN: Self = Self { lower: INFINITE.swapped(), upper: INFINITE };

    /// The score is -1, 0 or 1. A game without scores need not say so.
    pub const UNSCORED: Self = Self::scores(-1..=1);

    /// The score for player One lies in this range. Says nothing about the distance.
    #[inline]
    pub const fn scores(range: RangeInclusive<i32>) -> Self {
        Self { lower: Value::worst_of(*range.start()), upper: Value::best_of(*range.end()) }
    }

    /// The value, distance included, is no worse for `player` than `worst` and no better than
    /// `best`.
    #[inline]
    pub const fn for_player(player: Player, worst: Value, best: Value) -> Self {
        match player {
            Player::One => Self { lower: worst, upper: best },
            Player::Two => Self { lower: best, upper: worst },
        }
    }

    /// The value is known.
    #[inline]
    pub const fn exactly(value: Value) -> Self {
        Self { lower: value, upper: value }
    }

    /// What follows when both bounds hold.
    #[inline]
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        Self { lower: self.lower.max(other.lower), upper: self.upper.min(other.upper) }
    }

    /// The worst that the value can be for `player`.
    pub fn worst_for(self, player: Player) -> Value {
        self.seen_by(player).lower.seen_by(player).within_scores()
    }

    /// The best that the value can be for `player`.
    pub fn best_for(self, player: Player) -> Value {
        self.worst_for(!player)
    }

    /// Whether `value` lies within these bounds.
    pub fn contains(self, value: Value) -> bool {
        self.lower <= value && value <= self.upper
    }

    /// Whether `player` is sure of `value` or better.
    pub fn assures(self, player: Player, value: Value) -> bool {
        self.seen_by(player).lower >= value.seen_by(player)
    }

    /// Crossed bounds, which only a wrong hook gives, count as exact so that searches still end.
    #[inline]
    pub(crate) fn is_exact(self) -> bool {
        self.lower >= self.upper
    }

    /// Restated so that greater is better for `player`. Doing it twice undoes it.
    #[inline]
    pub(crate) fn seen_by(self, player: Player) -> Self {
        let swapped = Self { lower: self.upper.swapped(), upper: self.lower.swapped() };
        std::hint::select_unpredictable(player == Player::One, self, swapped)
    }
}

impl fmt::Debug for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::UNKNOWN => f.write_str("anything"),
            Self { lower, upper } if lower == upper => write!(f, "\"{lower}\""),
            Self { lower, upper } => write!(f, "\"{lower}\" to \"{upper}\""),
        }
    }
}

/// What a search is after, which decides the moves that it can do without.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// The score alone.
    Score,
    /// The score and the distance. A move that can never improve the score may still be the
    /// longest defence.
    Value,
}

/// A move worth searching, as listed by [`Game::candidates`](crate::Game::candidates).
///
/// Make one from an item of [`Game::successors`](crate::Game::successors):
/// `Candidate::from(successor).priority(3)`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Candidate<Move, State> {
    /// The move.
    pub action: Move,
    /// The state that it leads to.
    pub next: State,
    /// What [`priority`](Self::priority()) has set.
    pub priority: Option<i32>,
    /// What [`bounds`](Self::bounds()) has set.
    pub bounds: Option<Bounds>,
}

impl<Move, State> Candidate<Move, State> {
    /// Moves of higher priority are tried first. Without one, the search learns an order itself.
    #[inline]
    #[must_use]
    pub fn priority(self, priority: i32) -> Self {
        Self { priority: Some(priority), ..self }
    }

    /// What is sure about the value of the state that the move leads to. These bounds are read
    /// before any move is searched, so they suit what falls out of ranking the moves; put what
    /// costs more in [`Game::bounds`](crate::Game::bounds).
    #[inline]
    #[must_use]
    pub fn bounds(self, bounds: Bounds) -> Self {
        Self { bounds: Some(bounds), ..self }
    }
}

impl<Move, State> From<(Move, State)> for Candidate<Move, State> {
    #[inline]
    fn from((action, next): (Move, State)) -> Self {
        Self { action, next, priority: None, bounds: None }
    }
}

/// Successors as candidates. Not a `map`, which the compiler may leave out of line: the search
/// would then test for a priority and bounds that are never there.
pub(crate) struct Unranked<Successors>(pub Successors);

impl<Move, State, Successors: Iterator<Item = (Move, State)>> Iterator for Unranked<Successors> {
    type Item = Candidate<Move, State>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        self.0.next().map(Candidate::from)
    }

    #[inline(always)]
    fn nth(&mut self, skipped: usize) -> Option<Self::Item> {
        self.0.nth(skipped).map(Candidate::from)
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}
