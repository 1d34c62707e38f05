//! The alpha-beta bookkeeping of one expanded position.

use crate::knowledge::{Bounds, Goal, INFINITE};
use crate::value::{Player, Value};
use crate::window::Window;

/// What is asked of a position's children and what they have answered, both as its mover sees them.
pub(super) struct Backup {
    window: Window,
    /// Bounds on the best of the children dealt with so far.
    pub best: Bounds,
    mover: Player,
}

impl Backup {
    /// For children that are asked about `window`, which is for player One.
    #[inline(always)]
    pub fn new(window: Window, mover: Player) -> Self {
        Self { window: window.seen_by(mover), best: Bounds::exactly(INFINITE.swapped()), mover }
    }

    /// Takes in a child's bounds if they settle it, and says whether they did.
    #[inline(always)]
    pub fn absorb(&mut self, child: Bounds) -> bool {
        let child = child.seen_by(self.mover);
        let is_settled = self.window.is_settled_by(child);
        if is_settled {
            self.best.lower = self.best.lower.max(child.lower);
            self.best.upper = self.best.upper.max(child.upper);
        }
        is_settled
    }

    #[inline(always)]
    pub fn is_cut_off(&self) -> bool {
        self.best.lower >= self.window.beta
    }

    /// The window for the next child. It rises to shut out lower scores than the best so far, but
    /// not slower wins: those are found exactly, once, which keeps long games linear.
    #[inline(always)]
    pub fn child_window(&mut self) -> Window {
        if self.best.lower > self.window.alpha {
            let below = Window::above_score(self.best.lower.wide_score() - 1).alpha;
            let floor = if self.best.lower == Value::DRAW { Value::DRAW } else { below };
            self.window.alpha = self.window.alpha.max(floor);
        }
        self.window.seen_by(self.mover)
    }

    /// Bounds on the position itself, once it is cut off or has no child left.
    #[inline(always)]
    pub fn conclusion(&self, goal: Goal) -> Bounds {
        let Bounds { lower, upper } = self.best;
        let upper = match goal {
            _ if self.is_cut_off() => INFINITE,
            // A move that the game left out may keep the score for longer.
            Goal::Score => upper.best_of_same_score(),
            Goal::Value => upper.before_move(),
        };
        Bounds { lower: lower.before_move(), upper }.seen_by(self.mover)
    }
}
