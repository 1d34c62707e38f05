//! Turning a question into a series of tests.

use super::gallop::Gallop;
use crate::knowledge::{Bounds, Goal};
use crate::value::{Player, Value};
use crate::window::Window;

#[derive(Clone, Copy)]
pub(super) enum Question {
    Value,
    Score,
    /// On which side of a window between two scores is the value?
    Side(Window),
    /// On which side of a window between two distances is the value?
    Threshold(Window),
}

impl Question {
    /// Whether `player` can force `value` or better.
    pub fn at_least(player: Player, value: Value) -> Self {
        let window = Window::for_value(player, value);
        let has_distance = window.seen_by(window.attacker()).beta.has_distance();
        if has_distance { Self::Threshold(window) } else { Self::Side(window) }
    }

    /// The same question with `one` in the part of player One.
    pub fn seen_by(self, one: Player) -> Self {
        match self {
            Self::Side(window) => Self::Side(window.seen_by(one)),
            Self::Threshold(window) => Self::Threshold(window.seen_by(one)),
            Self::Value | Self::Score => self,
        }
    }

    pub fn goal(self) -> Goal {
        match self {
            Self::Value | Self::Threshold(_) => Goal::Value,
            Self::Score | Self::Side(_) => Goal::Score,
        }
    }

    pub fn is_answered_by(self, known: Bounds) -> bool {
        match self {
            Self::Value => known.is_exact(),
            Self::Score => known.lower.wide_score() >= known.upper.wide_score(),
            Self::Side(window) | Self::Threshold(window) => window.is_settled_by(known),
        }
    }
}

/// One step toward an answer: on which side of `window` does the root's value lie?
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Test {
    pub window: Window,
    pub goal: Goal,
    /// The depth at which the test ends by itself, or 0. Above it a repetition does no harm.
    pub horizon: u32,
}

/// A question that is being answered.
pub(super) struct Inquiry {
    pub question: Question,
    /// Who moves at the root.
    mover: Player,
    /// What has been proven of the root.
    pub known: Bounds,
    /// The next step toward the answer: first the score is found, and then the distance.
    pub test: Window,
    scores: Gallop,
    distances: Gallop,
}

impl Inquiry {
    pub fn new(question: Question, mover: Player, known: Bounds) -> Self {
        let (scores, distances) = Default::default();
        let mut inquiry = Self { question, mover, known, test: Window::FULL, scores, distances };
        inquiry.choose_test();
        inquiry
    }

    pub fn is_answered(&self) -> bool {
        self.question.is_answered_by(self.known)
    }

    pub fn learn(&mut self, found: Bounds) {
        self.known = self.known.and(found);
        if self.test.is_settled_by(self.known) {
            self.choose_test();
        }
    }

    fn choose_test(&mut self) {
        let (low, high) = (self.known.lower.wide_score(), self.known.upper.wide_score());
        self.test = match self.question {
            _ if self.is_answered() => return,
            Question::Side(window) | Question::Threshold(window) => window,
            _ if low < high => Window::above_score(self.scores.next(0, low, high) - 1),
            _ => {
                let winner = if low > 0 { Player::One } else { Player::Two };
                let Bounds { lower, upper } = self.known.seen_by(winner);
                // Find some win that has a distance, and then speed it up.
                let slowest = Value(lower.best_of_same_score().0 - i64::from(Value::MAX_PLIES));
                let threshold = if lower < slowest {
                    slowest.min(upper)
                } else {
                    Value(self.distances.next(i64::MIN, lower.0, upper.0))
                };
                Window::at_least(winner, threshold.seen_by(winner))
            }
        };
    }

    /// The test for the same score at any distance, unless that is settled.
    pub fn score_test(&self) -> Option<Window> {
        let attacker = self.test.attacker();
        let window = Window::above_score(self.test.seen_by(attacker).beta.wide_score() - 1)
            .seen_by(attacker);
        (!window.is_settled_by(self.known)).then_some(window)
    }

    /// The plies within which the test asks for a win, if it does and no larger score is possible.
    pub fn horizon(&self) -> Option<u32> {
        let attacker = self.test.attacker();
        let (need, best) = (self.test.seen_by(attacker).beta, self.known.seen_by(attacker).upper);
        let is_top_score = need.wide_score() == best.wide_score();
        need.plies().filter(|&plies| is_top_score && plies < Value::MAX_PLIES)
    }

    /// A test for about the quickest win that `player` may still have, and its plies, where no larger
    /// score is possible. It stops at that depth, so it ends even in a game without end.
    pub fn quickest_win(&self, player: Player) -> Option<(Window, u32)> {
        let Bounds { lower, upper: best } = self.known.seen_by(player);
        let plies = best.plies().filter(|_| best.has_distance() && best.wide_score() == 1)?;
        // Most games are won by the winner's own move, so every other test would be wasted.
        let is_likely = (plies % 2 == 1) == (player == self.mover);
        let is_asked = Window::at_least(player, best.seen_by(player)) == self.test;
        let skips = !is_likely && !is_asked && lower < best.before_move();
        let plies = plies + u32::from(skips);
        Some((Window::at_least(player, Value::win(player, plies)), plies))
    }
}
