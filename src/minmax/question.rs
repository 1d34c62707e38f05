//! Turning a question into a series of cheap searches.

use super::engine::Engine;
use super::gallop::Gallop;
use crate::budget::Budget;
use crate::error::Result;
use crate::game::Game;
use crate::knowledge::{Bounds, Goal};
use crate::payoff::Payoff;
use crate::value::{Player, Value};
use crate::window::Window;

/// The positions that the first round may expand, on quick wins and on the question itself.
const FIRST_EFFORT: (u64, u64) = (512, 2048);
/// For each position of a search, a walk may expand this many: it is the likelier to end first.
const WALK_SHARE: u64 = 128;
/// The longest win that counts as quick. Searches this short never reach the loop alarm.
const QUICK_PLIES: u32 = 60;

#[derive(Clone, Copy)]
pub(super) enum Question {
    Value,
    Score,
    /// On which side of a window between two scores is the value?
    Side(Window),
    /// On which side of any window is the value?
    Threshold(Window),
}

impl Question {
    /// Bounds on the value of `root` that answer the question.
    ///
    /// A quick win is found soonest by looking for it, and a slow one by deciding the score first.
    /// Which it will be is not known, so the two take turns, and the quick tests get an ever
    /// smaller share. In a long game a walk takes turns too. A search that runs out of effort
    /// resumes from what it left in the table.
    pub fn answer<G: Game<P>, P: Payoff>(
        self,
        engine: &mut Engine<G, P>,
        root: &G::State,
        budget: &Budget,
    ) -> Result<Bounds> {
        let mut known = engine.known(root);
        if self.is_answered_by(known) {
            return Ok(known);
        }
        let meter = engine.start_question(root, budget)?;
        if let Some(value) = engine.walk_if_new(root, &meter)? {
            return Ok(Bounds::exactly(value));
        }
        let (mut quick_effort, mut slow_effort) = FIRST_EFFORT;
        let mut gallops = Default::default();
        while !self.is_answered_by(known) {
            let mut effort = quick_effort;
            while let Some(window) = quickest_win(known).filter(|_| !self.is_answered_by(known))
                && let Some(found) =
                    engine.search(root, window, Goal::Value, &mut effort, &meter)?
            {
                known = known.and(found);
            }
            let takes_turns = quickest_win(known).is_some() || engine.is_walking();
            let mut effort = if takes_turns { slow_effort } else { u64::MAX };
            while !self.is_answered_by(known)
                && let window = self.next_window(known, engine.is_long(), &mut gallops)
                && let Some(found) =
                    engine.search(root, window, self.goal(), &mut effort, &meter)?
            {
                known = known.and(found);
            }
            let allowance = slow_effort.saturating_mul(WALK_SHARE);
            if !self.is_answered_by(known)
                && let Some(value) = engine.walk_if_long(root, allowance, &meter)?
            {
                known = Bounds::exactly(value);
            }
            (quick_effort, slow_effort) =
                (quick_effort.saturating_mul(2), slow_effort.saturating_mul(4));
        }
        Ok(known)
    }

    fn goal(self) -> Goal {
        match self {
            Self::Value | Self::Threshold(_) => Goal::Value,
            Self::Score | Self::Side(_) => Goal::Score,
        }
    }

    fn is_answered_by(self, known: Bounds) -> bool {
        match self {
            Self::Value => known.is_exact(),
            Self::Score => known.lower.wide_score() >= known.upper.wide_score(),
            Self::Side(window) | Self::Threshold(window) => window.is_settled_by(known),
        }
    }

    fn next_window(
        self,
        known: Bounds,
        is_long: bool,
        [score, distance]: &mut [Gallop; 2],
    ) -> Window {
        let (low, high) = (known.lower.wide_score(), known.upper.wide_score());
        match self {
            // A test on the distance meets a position once for each length of path to it, which
            // is quadratic in a long game. A full window finds each exact value once.
            Self::Value | Self::Threshold(_) if is_long => Window::FULL,
            Self::Side(window) | Self::Threshold(window) => window,
            _ if low < high => Window::above_score(score.next(0, low, high) - 1),
            _ => {
                let winner = if low > 0 { Player::One } else { Player::Two };
                let Bounds { lower, upper } = known.seen_by(winner);
                // Find some win that has a distance, and then speed it up.
                let slowest = Value(lower.best_of_same_score().0 - i64::from(Value::MAX_PLIES));
                let threshold = if lower < slowest {
                    slowest.min(upper)
                } else {
                    Value(distance.next(i64::MIN, lower.0, upper.0))
                };
                Window::at_least(winner, threshold.seen_by(winner))
            }
        }
    }
}

/// A test for the shortest win that is still possible, where no larger score can be.
fn quickest_win(known: Bounds) -> Option<Window> {
    let best_for = |player| (known.seen_by(player).upper, player);
    let quick = Value::win(Player::One, QUICK_PLIES)..=Value::win(Player::One, 0);
    let wins = [Player::Two, Player::One].map(best_for).into_iter();
    let (value, player) = wins.filter(|(value, _)| quick.contains(value)).max()?;
    Some(Window::at_least(player, value.seen_by(player)))
}
