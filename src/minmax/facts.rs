//! What is known of a position without a search.

use super::probes::Probes;
use crate::game::Game;
use crate::knowledge::Bounds;
use crate::payoff::Payoff;
use crate::value::{POINT, Value};
use crate::window::Window;

/// The game, and the solvers to probe.
pub(super) struct Facts<'a, G, P> {
    pub game: &'a G,
    pub probes: &'a Probes<'a, G, P>,
}

impl<G, P> Clone for Facts<'_, G, P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G, P> Copy for Facts<'_, G, P> {}

/// What the rules and the game's hook say about `state`.
#[inline(always)]
pub(super) fn stated_bounds<G: Game<P>, P: Payoff>(
    game: &G,
    state: &G::State,
    window: Window,
) -> Bounds {
    match game.outcome(state) {
        Some(outcome) => Bounds::exactly(outcome.into()),
        None => unfinished::<P>(game.bounds_for(state, window)),
    }
}

/// The `claimed` bounds of a state that is not final, so that its end is at least a ply away.
#[inline(always)]
pub(super) fn unfinished<P: Payoff>(claimed: Bounds) -> Bounds {
    let Bounds { lower, upper } =
        if P::IS_SCORED { claimed } else { claimed.and(Bounds::UNSCORED) };
    let not_yet = |value: Value| if value.0 % POINT == 0 { value.before_move() } else { value };
    Bounds { lower: not_yet(lower), upper: not_yet(upper) }
}
