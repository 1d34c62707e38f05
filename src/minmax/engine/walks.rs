//! When to try a walk in place of a search, and how far to let it go.

use super::Engine;
use crate::budget::{Limit, Meter};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::minmax::walk::{Halt, Leash, Walk};
use crate::payoff::Payoff;
use crate::value::Value;

/// Before any search, when nothing says yet that a walk will pay.
const SHORT_LEASH: Leash = Leash { positions: 256, positions_per_ply: 8, bytes: 2 << 20 };
/// Once a search has gone deep.
const LONG_LEASH: Leash = Leash { positions: 1 << 18, positions_per_ply: 1024, bytes: usize::MAX };

impl<G: Game<P>, P: Payoff> Engine<'_, G, P> {
    /// The value of the root of the first question, if a short walk finds it.
    pub fn walk_if_new(&mut self, root: &G::State, meter: &Meter) -> Result<Option<Value>> {
        if std::mem::take(&mut self.is_new) {
            self.walk(root, &SHORT_LEASH, u64::MAX, meter)?;
        }
        Ok(self.shared.solved.value(root))
    }

    /// Whether a walk takes turns with the search.
    pub fn is_walking(&self) -> bool {
        self.is_long && self.may_be_narrow && self.has_room_to_walk
    }

    /// The value of `root`, if a walk finds it within a turn of `allowance` positions.
    pub fn walk_if_long(
        &mut self,
        root: &G::State,
        allowance: u64,
        meter: &Meter,
    ) -> Result<Option<Value>> {
        if self.is_walking() {
            self.may_be_narrow = self.walk(root, &LONG_LEASH, allowance, meter)?;
        }
        Ok(self.shared.solved.value(root))
    }

    /// Starts or resumes a walk, and returns false if the game is unsuited to it. It leaves the
    /// search half of a limit on positions.
    fn walk(
        &mut self,
        root: &G::State,
        leash: &Leash,
        allowance: u64,
        meter: &Meter,
    ) -> Result<bool> {
        let mut walk = self.paused_walk.take().unwrap_or_else(|| Walk::new(root.clone()));
        let meter = meter.side_job(self.expanded_for_question(), self.memory(), u64::MAX);
        let (began, allowance) = (walk.expanded, allowance.min(meter.positions_left(0) / 2));
        let result = walk.run(self.shared.game, &self.shared.solved, leash, allowance, &meter);
        self.handed_over += walk.expanded - began;
        match result {
            Ok(Halt::Solved) => walk.finish(&mut self.shared.solved),
            Err(Error::Stopped { limit: Limit::Memory, .. }) => {
                self.has_room_to_walk = false;
                return Ok(true);
            }
            Ok(Halt::Paused) | Err(Error::Stopped { .. }) => self.paused_walk = Some(walk),
            Ok(Halt::Unsuited) | Err(_) => {}
        }
        Ok(result? != Halt::Unsuited)
    }
}
