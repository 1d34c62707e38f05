//! Checks of the knowledge hooks. Solvers make the same ones on a sample.

use foldhash::HashSet;

use super::{Inspection, ensure};
use crate::error::{Error, Fault, Result};
use crate::game::Game;
use crate::knowledge::Bounds;
use crate::payoff::Payoff;
use crate::spot_check;

/// The representative must play as the state does, move for move.
pub(super) fn inspect_symmetry<G: Game<P>, P: Payoff>(game: &G, state: &G::State) -> Inspection {
    as_inspection(spot_check::symmetry(game, state))?;
    let image = game.canonical(state.clone());
    ensure(game.canonical(image.clone()) == image, Fault::Canonical, || {
        format!("`canonical` turns {state:?} into {image:?}, which it changes again")
    })
}

/// `proven` gives what the rules alone prove about a state's value.
pub(super) fn inspect_search<G: Game<P>, P: Payoff>(
    game: &G,
    state: &G::State,
    proven: impl Fn(&G::State) -> Bounds,
) -> Inspection {
    let legal: HashSet<_> = game.successors(state).collect();
    let judge = |successor: &(_, _)| legal.contains(successor).then(|| proven(&successor.1));
    as_inspection(spot_check::bounds(game, state, proven(state), judge))
}

fn as_inspection<T>(result: Result<T>) -> Inspection {
    match result {
        Ok(_) => Ok(()),
        Err(Error::Refuted { fault, reason, .. }) => Err((fault, reason)),
        Err(stuck) => Err((Fault::Stuck, stuck.to_string())),
    }
}
