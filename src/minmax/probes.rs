//! Asking other solvers, whose values a search takes as if their positions were final.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use crate::error::{Error, Fault, Result};
use crate::game::Game;
use crate::moves::moves;
use crate::payoff::Payoff;
use crate::solver::Solver;
use crate::storage::hash_of;
use crate::value::Value;

/// At first every value is tested. After each so many tests, only half as many are.
const TESTS_PER_RATE: u32 = 64;

pub(super) struct Probes<'g, G, P> {
    solvers: Vec<&'g (dyn Solver<G, P> + Sync)>,
    /// The first error of any of them. It waits here so that the hot loops need not pass it on.
    failure: Mutex<Option<Error>>,
    tests: AtomicU32,
}

impl<'g, G: Game<P>, P: Payoff> Probes<'g, G, P> {
    pub fn new() -> Self {
        Self { solvers: Vec::new(), failure: Mutex::new(None), tests: AtomicU32::new(0) }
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
        self.solvers.iter().find_map(|&solver| {
            self.ask(solver, state).unwrap_or_else(|error| {
                self.failure.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error);
                None
            })
        })
    }

    fn ask(&self, solver: &dyn Solver<G, P>, state: &G::State) -> Result<Option<Value>> {
        let Some(value) = solver.look_up(state)? else { return Ok(None) };
        if hash_of(state).leading_zeros() >= self.tests.load(Relaxed) / TESTS_PER_RATE {
            test_against_moves(solver, state, value)?;
            self.tests.fetch_add(1, Relaxed);
        }
        Ok(Some(value))
    }

    /// Fails if a solver has failed since the last call.
    pub fn check(&self) -> Result<()> {
        self.failure.lock().unwrap_or_else(PoisonError::into_inner).take().map_or(Ok(()), Err)
    }
}

/// A search asks about states that the table's own solve never met, and that a slip in `index` may
/// take for others.
fn test_against_moves<G: Game<P>, P: Payoff>(
    solver: &dyn Solver<G, P>,
    state: &G::State,
    value: Value,
) -> Result<()> {
    let (mover, mut best, mut has_all) = (solver.game().player(state), None, true);
    for (_, next) in moves(solver.game(), state)? {
        let found = solver.look_up(&next)?;
        has_all &= found.is_some();
        best = best.max(found.map(|it| it.before_move().seen_by(mover)));
    }
    match best.map(|best| best.seen_by(mover)) {
        Some(best) if best != value && (has_all || best.is_at_least(mover, value)) => {
            let reason = format!(
                "a probed table has \"{value}\" at {state:?}, where a move gives \"{best}\": \
                 `index` or `canonical` takes that state for another"
            );
            Err(Error::slip(Fault::Value, reason))
        }
        _ => Ok(()),
    }
}
