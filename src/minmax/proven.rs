//! What has been proven, which all methods and all questions share.

use super::facts::{Facts, unfinished};
use super::handle::Handle;
use super::solved::Solved;
use super::table::Table;
use crate::game::Game;
use crate::knowledge::Bounds;
use crate::payoff::Payoff;
use crate::window::Window;

/// Every bound in it holds the true value, on whatever path it was found.
pub(super) struct Proven<G: Game<P>, P: Payoff> {
    pub table: Table<G, P>,
    pub solved: Solved<G::State>,
}

impl<G: Game<P>, P: Payoff> Proven<G, P> {
    pub fn new() -> Self {
        Self { table: Table::new(), solved: Solved::new() }
    }

    /// What is sure of a canonical state, apart from the table.
    #[inline(always)]
    pub fn evident(&self, facts: Facts<G, P>, state: &G::State, window: Window) -> Bounds {
        if let Some(outcome) = facts.game.outcome(state) {
            Bounds::exactly(outcome.into())
        } else if let Some(value) = self.solved.value(state).or_else(|| facts.probes.value(state)) {
            Bounds::exactly(value)
        } else {
            unfinished::<P>(facts.game.bounds_for(state, window))
        }
    }

    /// All that is sure of a canonical state.
    pub fn known(&self, facts: Facts<G, P>, state: &G::State, window: Window) -> Bounds {
        self.stored(facts.game, state).and(self.evident(facts, state, window))
    }

    /// What the table says about a canonical state.
    pub fn stored(&self, game: &G, state: &G::State) -> Bounds {
        Handle::Shared(&self.table).get(game, Table::locate(game, state), state)
    }
}
