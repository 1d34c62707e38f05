//! Questions to the search core about a horizon.

use super::horizon::Horizon;
use crate::budget::Meter;
use crate::error::Result;
use crate::game::Game;
use crate::knowledge::{Bounds, Goal};
use crate::minmax::engine::Engine;
use crate::minmax::gallop::Gallop;
use crate::payoff::{Payoff, Score};
use crate::value::{Player, Value};
use crate::window::Window;

/// The search core at work on one horizon.
pub(super) struct Probe<'h, G: Game<P>, P: Payoff, Heuristic: Fn(&G::State) -> i32 + Sync> {
    horizon: &'h Horizon<'h, G, Heuristic, P>,
    engine: Engine<'h, Horizon<'h, G, Heuristic, P>, Score>,
    meter: &'h Meter<'h>,
}

impl<'h, G: Game<P>, P: Payoff, Heuristic: Fn(&G::State) -> i32 + Sync> Probe<'h, G, P, Heuristic> {
    pub fn new(horizon: &'h Horizon<'h, G, Heuristic, P>, meter: &'h Meter<'h>) -> Self {
        Self { horizon, engine: Engine::searching_only(horizon), meter }
    }

    fn narrow(
        &mut self,
        position: &(G::State, u32),
        known: &mut Bounds,
        window: Window,
    ) -> Result<()> {
        while !window.is_settled_by(*known) {
            let mut effort = u64::MAX;
            let found =
                self.engine.search(position, window, Goal::Value, &mut effort, self.meter)?;
            *known = known.and(found.unwrap_or(Bounds::UNKNOWN));
        }
        Ok(())
    }

    pub fn is_at_least(
        &mut self,
        position: &(G::State, u32),
        player: Player,
        value: Value,
    ) -> Result<bool> {
        let mut known = self.horizon.bounds_at(position);
        self.narrow(position, &mut known, Window::at_least(player, value))?;
        Ok(known.assures(player, value))
    }

    pub fn value(&mut self, position: &(G::State, u32), guess: Value) -> Result<Value> {
        let (mut known, mut gallop) = (self.horizon.bounds_at(position), Gallop::default());
        while !known.is_exact() {
            let threshold = Value(gallop.next(guess.0, known.lower.0, known.upper.0));
            self.narrow(position, &mut known, Window::at_least(Player::One, threshold))?;
        }
        Ok(known.lower)
    }
}

/// The probes of one call share its limit on positions.
impl<G: Game<P>, P: Payoff, Heuristic: Fn(&G::State) -> i32 + Sync> Drop
    for Probe<'_, G, P, Heuristic>
{
    fn drop(&mut self) {
        self.meter.spend(self.engine.expanded());
    }
}
