//! Questions to alpha-beta about a horizon.

use super::horizon::{Horizon, Position};
use crate::budget::Meter;
use crate::error::Result;
use crate::game::Game;
use crate::knowledge::{Bounds, Goal};
use crate::minmax::engine::{Engine, Job};
use crate::minmax::facts::Facts;
use crate::minmax::gallop::Gallop;
use crate::minmax::policy::Tuning;
use crate::minmax::probes::Probes;
use crate::minmax::question::Test;
use crate::payoff::{Payoff, Score};
use crate::value::{Player, Value};
use crate::window::Window;

/// Alpha-beta at work on one horizon.
pub(super) struct Searcher<'h, G: Game<P>, P: Payoff, Heuristic: Fn(&G::State) -> i32 + Sync> {
    horizon: &'h Horizon<'h, G, Heuristic, P>,
    engine: Engine<Horizon<'h, G, Heuristic, P>, Score>,
    meter: &'h Meter<'h>,
}

impl<'h, G: Game<P>, P: Payoff, Heuristic: Fn(&G::State) -> i32 + Sync>
    Searcher<'h, G, P, Heuristic>
{
    pub fn new(horizon: &'h Horizon<'h, G, Heuristic, P>, meter: &'h Meter<'h>) -> Self {
        // The first moves are ranked by the heuristic, so starting over would gain nothing.
        let engine = Engine::new(Tuning { first_restart: u64::MAX, ..Tuning::default() });
        Self { horizon, engine, meter }
    }

    fn narrow(
        &mut self,
        root: &Position<G::State>,
        known: &mut Bounds,
        window: Window,
    ) -> Result<()> {
        if !window.is_settled_by(*known) {
            let facts = Facts { game: self.horizon, probes: &Probes::new() };
            let test = Test { window, goal: Goal::Value, horizon: root.1 };
            let job = Job { facts, root, meter: self.meter };
            *known = known.and(self.engine.settle_depth_first(&job, test)?);
        }
        self.horizon.facts.probes.check()
    }

    pub fn is_at_least(
        &mut self,
        position: &Position<G::State>,
        player: Player,
        value: Value,
    ) -> Result<bool> {
        let mut known = self.horizon.bounds_at(position);
        self.narrow(position, &mut known, Window::at_least(player, value))?;
        Ok(known.assures(player, value))
    }

    pub fn value(&mut self, position: &Position<G::State>, guess: Value) -> Result<Value> {
        let (mut known, mut gallop) = (self.horizon.bounds_at(position), Gallop::default());
        while !known.is_exact() {
            let threshold = Value(gallop.next(guess.0, known.lower.0, known.upper.0));
            self.narrow(position, &mut known, Window::at_least(Player::One, threshold))?;
        }
        Ok(known.lower)
    }
}

/// The searches of one call share its limit on positions.
impl<G: Game<P>, P: Payoff, Heuristic: Fn(&G::State) -> i32 + Sync> Drop
    for Searcher<'_, G, P, Heuristic>
{
    fn drop(&mut self) {
        self.meter.spend(self.engine.expanded());
    }
}
