//! Players, and the order of values that every solver shares.

use std::fmt;
use std::ops::Not;

/// One of the two players. Scores are for [`One`](Player::One), who need not move first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "store", derive(serde::Serialize, serde::Deserialize))]
pub enum Player {
    /// Wants a high score.
    One,
    /// Wants a low score.
    Two,
}

impl Player {
    /// +1 for One and -1 for Two: turns a score for this player into a score for One, and back.
    #[inline]
    pub const fn sign(self) -> i32 {
        match self {
            Self::One => 1,
            Self::Two => -1,
        }
    }

    /// The player whom a score for One favours.
    #[inline]
    pub const fn ahead_at(score: i32) -> Option<Self> {
        match score {
            0 => None,
            1.. => Some(Self::One),
            _ => Some(Self::Two),
        }
    }
}

/// `!player` is the opponent.
impl Not for Player {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        match self {
            Self::One => Self::Two,
            Self::Two => Self::One,
        }
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::One { "One" } else { "Two" })
    }
}

/// The result of perfect play: a score and, unless it is 0, the plies to the end.
///
/// Values are ordered by how much player One likes them. The score comes first; at equal scores
/// the side that is ahead hurries and the other delays.
///
/// ```
/// use attractor::{Player, Value};
///
/// assert!(Value::new(2, 30) > Value::win(Player::One, 3));
/// assert!(Value::win(Player::One, 3) > Value::win(Player::One, 5));
/// assert!(Value::win(Player::Two, 5) > Value::win(Player::Two, 3));
/// assert_eq!(Value::win(Player::Two, 4).to_string(), "Two wins in 4");
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(
    /// `score * POINT`, moved one step toward zero for each ply, so integer order is value order.
    pub(crate) i64,
);

/// The gap between two scores on the number line of values.
pub(crate) const POINT: i64 = 1 << 31;

/// Stands for "at any distance" in a bound. It is so far from both ends of a score's range that
/// shifting it by the length of any game keeps it inside, and beyond every real distance.
pub(crate) const FAR: u32 = 1 << 30;

impl Value {
    /// A draw, by a drawn final or by endless play.
    pub const DRAW: Self = Self(0);

    /// The longest distance that a solver reports. A longer game is refused.
    pub const MAX_PLIES: u32 = 500_000_000;

    /// The value that ends in `score` after `plies`. A score of 0 has no distance.
    #[inline]
    pub const fn new(score: i32, plies: u32) -> Self {
        let plies = if plies < FAR { plies } else { FAR };
        Self(score as i64 * POINT - score.signum() as i64 * plies as i64)
    }

    /// `winner` wins, by one point, after `plies`.
    #[inline]
    pub const fn win(winner: Player, plies: u32) -> Self {
        Self::new(winner.sign(), plies)
    }

    /// The final score, for player One.
    #[inline]
    pub const fn score(self) -> i32 {
        self.wide_score() as i32
    }

    /// The plies to the end. A draw has none.
    #[inline]
    pub const fn plies(self) -> Option<u32> {
        match self.0 {
            0 => None,
            _ => Some((self.wide_score() * POINT - self.0).unsigned_abs() as u32),
        }
    }

    /// The player who ends ahead.
    #[inline]
    pub const fn winner(self) -> Option<Player> {
        Player::ahead_at(self.0.signum() as i32)
    }

    /// Whether `player` likes this value at least as much as `other`.
    #[inline]
    pub fn is_at_least(self, player: Player, other: Self) -> bool {
        self.seen_by(player) >= other.seen_by(player)
    }

    /// The score, with room for the infinite ends of a bound.
    #[inline]
    pub(crate) const fn wide_score(self) -> i64 {
        self.0.signum() * ((self.0.abs() + POINT - 1) / POINT)
    }

    /// The nearest value that a game can have, for the infinite end of a bound.
    #[inline]
    pub(crate) fn within_scores(self) -> Self {
        self.clamp(Self::new(i32::MIN, 0), Self::new(i32::MAX, 0))
    }

    /// Whether it is a win in a number of plies that a game can have.
    pub(crate) fn has_distance(self) -> bool {
        self.plies().is_some_and(|plies| plies <= Self::MAX_PLIES)
    }

    /// Whether this lower bound says nothing.
    #[inline(always)]
    pub(crate) const fn is_below_all_scores(self) -> bool {
        self.0 < Self::worst_of(i32::MIN).after_move().0
    }

    /// The value of a move that leads to a position of this value.
    #[inline]
    pub(crate) const fn before_move(self) -> Self {
        Self(self.0 - self.0.signum())
    }

    /// The value that a position needs for the move into it to have this value.
    #[inline]
    pub(crate) const fn after_move(self) -> Self {
        Self(self.0 + self.0.signum())
    }

    /// The same result with the players exchanged.
    #[inline]
    pub(crate) const fn swapped(self) -> Self {
        Self(-self.0)
    }

    /// Restated so that greater is better for `player`. Doing it twice undoes it.
    #[inline]
    pub(crate) const fn seen_by(self, player: Player) -> Self {
        match player {
            Player::One => self,
            Player::Two => self.swapped(),
        }
    }

    /// The value as its winner sees it.
    #[inline]
    pub(crate) const fn magnitude(self) -> Self {
        Self(self.0.abs())
    }

    /// A bound at or below every value of this score, and above all lower scores.
    #[inline]
    pub(crate) const fn worst_of(score: i32) -> Self {
        Self::new(score, if score > 0 { FAR } else { 0 })
    }

    /// A bound at or above every value of this score, and below all higher scores.
    #[inline]
    pub(crate) const fn best_of(score: i32) -> Self {
        Self::new(score, if score > 0 { 0 } else { FAR })
    }

    /// A bound at or above every value that has the same score as this one.
    #[inline]
    pub(crate) const fn best_of_same_score(self) -> Self {
        Self(self.wide_score() * POINT + if self.0 < 0 { FAR as i64 } else { 0 })
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Some(winner), Some(plies)) = (self.winner(), self.plies()) else {
            return f.pad("a draw");
        };
        let margin = crate::wording::margin(self.wide_score());
        match plies {
            0 => f.pad(&format!("{winner} has won{margin}")),
            1..=Self::MAX_PLIES => f.pad(&format!("{winner} wins{margin} in {plies}")),
            _ => f.pad(&format!("{winner} wins{margin} in the end")),
        }
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn extreme_scores_and_distances_round_trip() {
        for score in [i32::MIN, -2, -1, 1, 2, i32::MAX] {
            for plies in [0, 1, Value::MAX_PLIES] {
                let value = Value::new(score, plies);
                assert_eq!((value.score(), value.plies()), (score, Some(plies)));
                assert_eq!(value.before_move(), Value::new(score, plies + 1));
                assert_eq!(value.before_move().after_move(), value);
                assert!((Value::worst_of(score)..=Value::best_of(score)).contains(&value));
            }
        }
    }

    #[test]
    fn a_draw_has_no_distance() {
        assert_eq!(Value::new(0, 7), Value::DRAW);
        assert_eq!(Value::DRAW.before_move().plies(), None);
    }

    #[test]
    fn values_print_as_sentences() {
        assert_eq!(Value::DRAW.to_string(), "a draw");
        assert_eq!(Value::win(Player::One, 2).to_string(), "One wins in 2");
        assert_eq!(Value::new(3, 0).to_string(), "One has won by 3");
        assert_eq!(Value::new(-4, 9).to_string(), "Two wins by 4 in 9");
        assert_eq!(format!("{:?}", Value::worst_of(1)), "One wins in the end");
    }
}
