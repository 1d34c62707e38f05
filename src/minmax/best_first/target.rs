//! What an attacker sets out to prove.

use crate::knowledge::Bounds;
use crate::value::{POINT, Player, Value};
use crate::window::Window;

/// The least that the attacker wants, as the attacker sees it. It is above a draw, so only a play
/// that ends can reach it, and a defender who can stay in a loop has refuted it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Target {
    pub attacker: Player,
    need: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Answer {
    /// The attacker can force this value, as the attacker sees it.
    Proven(Value),
    Refuted,
}

impl Target {
    /// The same test as `window`, which holds no value.
    pub fn of(window: Window) -> Self {
        debug_assert_eq!(window.alpha.0 + 1, window.beta.0);
        let attacker = window.attacker();
        Self { attacker, need: window.seen_by(attacker).beta }
    }

    pub fn window(self) -> Window {
        Window::at_least(self.attacker, self.need.seen_by(self.attacker))
    }

    /// The target one ply on. One with no distance stays as it is, so that loops close.
    pub fn after_move(self) -> Self {
        let has_distance = self.need.0 % POINT != 1;
        Self { need: if has_distance { self.need.after_move() } else { self.need }, ..self }
    }

    /// The same target with `one` in the part of player One.
    pub fn seen_by(self, one: Player) -> Self {
        Self { attacker: if one == Player::One { self.attacker } else { !self.attacker }, ..self }
    }

    #[inline(always)]
    pub fn judge(self, bounds: Bounds) -> Option<Answer> {
        let Bounds { lower, upper } = bounds.seen_by(self.attacker);
        if lower >= self.need {
            Some(Answer::Proven(lower))
        } else {
            (upper < self.need).then_some(Answer::Refuted)
        }
    }

    /// What an answer says about the value.
    pub fn bounds(self, answer: Answer) -> Bounds {
        let own = match answer {
            Answer::Proven(lower) => Bounds { lower, ..Bounds::UNKNOWN },
            Answer::Refuted => Bounds { upper: Value(self.need.0 - 1), ..Bounds::UNKNOWN },
        };
        own.seen_by(self.attacker)
    }
}
