//! The range of values that a search cares about, and how to choose the next one.

use crate::knowledge::{Bounds, INFINITE};
use crate::value::{POINT, Player, Value};

/// The values strictly between `alpha` and `beta`. Where there is none, a search only decides on
/// which side the value lies, which is far cheaper than finding it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Window {
    pub alpha: Value,
    pub beta: Value,
}

impl Window {
    pub const FULL: Self = Self { alpha: INFINITE.swapped(), beta: INFINITE };

    /// Decides whether `player` can force `value` or better.
    pub fn at_least(player: Player, value: Value) -> Self {
        let beta = value.seen_by(player);
        Self { alpha: Value(beta.0 - 1), beta }.seen_by(player)
    }

    /// Decides whether the score is above `score`, at any distance.
    #[inline]
    pub fn above_score(score: i64) -> Self {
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
    pub fn seen_by(self, player: Player) -> Self {
        let Bounds { lower, upper } =
            Bounds { lower: self.alpha, upper: self.beta }.seen_by(player);
        Self { alpha: lower, beta: upper }
    }

    /// The same question, asked one ply further on.
    #[inline(always)]
    pub fn after_move(self) -> Self {
        Self { alpha: self.alpha.after_move(), beta: self.beta.after_move() }
    }
}

/// Picks thresholds that close in on a number. Tests close to it reuse most of each other's work,
/// so the first few creep outward from a guess; later ones stride, and at worst bisect.
#[derive(Default)]
pub(super) struct Gallop {
    tests: u32,
}

impl Gallop {
    const CREEPING_TESTS: u32 = 8;

    /// A threshold in `low + 1..=high`.
    pub fn next(&mut self, guess: i64, low: i64, high: i64) -> i64 {
        let stride = 1 << self.tests.saturating_sub(Self::CREEPING_TESTS).min(60);
        self.tests += 1;
        let middle = (low + 1).midpoint(high);
        if guess <= low {
            (low + stride).min(middle)
        } else if guess > high {
            (high + 1 - stride).max(middle)
        } else {
            guess
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Gallop;

    #[test]
    fn a_gallop_finds_near_numbers_at_once_and_far_ones_soon() {
        for (number, most_tests) in [(0, 2), (3, 5), (-3, 4), (1 << 30, 80), (-987_654_321, 80)] {
            let (mut gallop, mut low, mut high) = (Gallop::default(), -1 << 31, 1 << 31);
            while low < high {
                let threshold = gallop.next(0, low, high);
                assert!((low + 1..=high).contains(&threshold) && gallop.tests <= most_tests);
                if number >= threshold { low = threshold } else { high = threshold - 1 }
            }
            assert_eq!(low, number);
        }
    }
}
