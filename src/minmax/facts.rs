//! What is known of a position without a search.

use std::sync::{Mutex, PoisonError};

use crate::error::{Error, Result};
use crate::game::Game;
use crate::knowledge::Bounds;
use crate::payoff::Payoff;
use crate::solver::Solver;
use crate::value::{POINT, Value};
use crate::window::Window;

/// Other solvers, whose values a search takes as if their positions were final.
pub(super) struct Probes<'g, G, P> {
    solvers: Vec<&'g (dyn Solver<G, P> + Sync)>,
    /// The first error of any of them. It waits here so that the hot loops need not pass it on.
    failure: Mutex<Option<Error>>,
}

impl<'g, G: Game<P>, P: Payoff> Probes<'g, G, P> {
    pub fn new() -> Self {
        Self { solvers: Vec::new(), failure: Mutex::new(None) }
    }

    pub fn add(&mut self, solver: &'g (dyn Solver<G, P> + Sync)) {
        self.solvers.push(solver);
    }

    pub fn is_empty(&self) -> bool {
        self.solvers.is_empty()
    }

    #[inline(always)]
    pub fn value(&self, state: &G::State) -> Option<Value> {
        if self.is_empty() { None } else { self.ask_each(state) }
    }

    #[inline(never)]
    fn ask_each(&self, state: &G::State) -> Option<Value> {
        self.solvers.iter().find_map(|solver| {
            solver.look_up(state).unwrap_or_else(|error| {
                self.failure.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error);
                None
            })
        })
    }

    /// Fails if a solver has failed since the last call.
    pub fn check(&self) -> Result<()> {
        self.failure.lock().unwrap_or_else(PoisonError::into_inner).take().map_or(Ok(()), Err)
    }
}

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
