//! The range of values that a search cares about.

use crate::knowledge::{Bounds, INFINITE};
use crate::value::{POINT, Player, Value};

/// The values that a search wants told apart, for [`Game::bounds_for`](crate::Game::bounds_for).
///
/// They lie strictly between alpha and beta. Most windows hold no value at all: the search then
/// only tests on which side the value lies, which is far cheaper than finding it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    pub(crate) alpha: Value,
    pub(crate) beta: Value,
}

impl Window {
    pub(crate) const FULL: Self = Self { alpha: INFINITE.swapped(), beta: INFINITE };

    /// The search has its answer once `player` is sure of this value or better.
    pub fn enough_for(self, player: Player) -> Value {
        self.seen_by(player).beta.seen_by(player).within_scores()
    }

    /// Decides whether `player` can force `value` or better.
    pub(crate) fn at_least(player: Player, value: Value) -> Self {
        let beta = value.seen_by(player);
        Self { alpha: Value(beta.0 - 1), beta }.seen_by(player)
    }

    /// [`at_least`](Self::at_least), for a caller's `value`. One with no distance, or with more than
    /// any game has, asks about the score alone.
    pub(crate) fn for_value(player: Player, value: Value) -> Self {
        let own = value.seen_by(player);
        match value.plies() {
            Some(..=Value::MAX_PLIES) => Self::at_least(player, value),
            _ => {
                Self::above_score(own.wide_score() - i64::from(own >= Value::DRAW)).seen_by(player)
            }
        }
    }

    /// The player who needs more than a draw to win a test of this window.
    pub(crate) fn attacker(self) -> Player {
        if self.beta > Value::DRAW { Player::One } else { Player::Two }
    }

    /// Decides whether the score is above `score`, at any distance.
    #[inline]
    pub(crate) fn above_score(score: i64) -> Self {
        let alpha = if score >= 0 { score * POINT } else { (score + 1) * POINT - 1 };
        Self { alpha: Value(alpha), beta: Value(alpha + 1) }
    }

    /// Whether `bounds` tell all that this window asks.
    #[inline(always)]
    pub fn is_settled_by(self, bounds: Bounds) -> bool {
        (bounds.upper <= self.alpha) | (bounds.lower >= self.beta) | bounds.is_exact()
    }

    /// Restated so that greater is better for `player`. Doing it twice undoes it.
    #[inline(always)]
    pub(crate) fn seen_by(self, player: Player) -> Self {
        let Bounds { lower, upper } =
            Bounds { lower: self.alpha, upper: self.beta }.seen_by(player);
        Self { alpha: lower, beta: upper }
    }

    /// The same question, asked one ply further on.
    #[inline(always)]
    pub(crate) fn after_move(self) -> Self {
        Self { alpha: self.alpha.after_move(), beta: self.beta.after_move() }
    }
}
