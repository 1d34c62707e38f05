//! Players add to a running total in turn.

use crate::{Error, Game, Outcome, Player, Result};

/// A move may not overshoot the target, and whoever cannot move loses: reaching the target wins.
#[derive(Clone, Debug)]
pub struct Race {
    target: u32,
    steps: Vec<u32>,
    draw_at: Option<u32>,
}

/// The total so far, and who adds next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "store", derive(serde::Serialize, serde::Deserialize))]
pub struct Tally {
    /// The total.
    pub total: u32,
    /// The player to move.
    pub mover: Player,
}

impl Race {
    /// A race from 0 to `target`, in which a move adds one of `steps`.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if there is no step, or one is 0.
    pub fn new(target: u32, steps: impl IntoIterator<Item = u32>) -> Result<Self> {
        Ok(Self { target, steps: super::amounts("steps", steps)?, draw_at: None })
    }

    /// Reaching exactly `total` ends the game in a draw.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if `total` is past the target.
    pub fn draw_at(self, total: u32) -> Result<Self> {
        if total > self.target {
            return Err(Error::Invalid(format!(
                "a draw at {total} is past the target, {}",
                self.target
            )));
        }
        Ok(Self { draw_at: Some(total), ..self })
    }
}

impl Game for Race {
    type State = Tally;
    /// How much is added.
    type Move = u32;

    fn start(&self) -> Tally {
        Tally { total: 0, mover: Player::One }
    }

    #[inline]
    fn player(&self, tally: &Tally) -> Player {
        tally.mover
    }

    #[inline]
    fn successors(&self, &Tally { total, mover }: &Tally) -> impl Iterator<Item = (u32, Tally)> {
        let steps =
            self.steps.iter().filter(move |&&step| step <= self.target.saturating_sub(total));
        steps.map(move |&step| (step, Tally { total: total + step, mover: !mover }))
    }

    #[inline]
    fn outcome(&self, tally: &Tally) -> Option<Outcome> {
        if self.draw_at == Some(tally.total) {
            return Some(Outcome::DRAW);
        }
        self.successors(tally).next().is_none().then_some(Outcome::win(!tally.mover))
    }
}
