//! Checks of an indexed game's numbering and predecessors.

use foldhash::HashSet;

use super::{Coverage, Inspection, USUAL_POSITIONS, ensure, refuted, successors, survey};
use crate::error::{Error, Fault, Result};
use crate::indexed::Indexed;
use crate::payoff::Payoff;

/// [`check`](crate::check()), and also a test of everything that a
/// [`Tablebase`](crate::Tablebase) relies on: that states which share an index play alike, that
/// `state_at` undoes `index`, and that `predecessors` neither misses nor invents a state. It covers
/// the positions that `check` does, and up to 50,000 indices besides.
///
/// # Errors
///
/// [`Error::Refuted`]. If play does not reach the fault, it names the index instead of moves.
pub fn check_index<G: Indexed<P>, P: Payoff>(game: &G) -> Result<Coverage> {
    check_index_up_to(game, USUAL_POSITIONS)
}

/// [`check_index`], exhaustive up to this many `positions`, and as many indices.
///
/// # Errors
///
/// As [`check_index`].
pub fn check_index_up_to<G: Indexed<P>, P: Payoff>(game: &G, positions: usize) -> Result<Coverage> {
    let coverage = survey(game, positions, |state| inspect(game, state))?;
    let (count, most, mut random) =
        (game.index_count(), positions as u64, fastrand::Rng::with_seed(0));
    for index in
        (0..count.min(most)).map(|index| if count > most { random.u64(..count) } else { index })
    {
        let Some(state) = game.state_at(index) else { continue };
        let is_stuck = game.outcome(&state).is_none() && game.successors(&state).next().is_none();
        ensure(game.index(&state) == index, Fault::Index, || {
            format!("{state:?} has another index")
        })
        .and_then(|()| ensure(!is_stuck, Fault::Stuck, || Error::stuck(&state).to_string()))
        .and_then(|()| inspect(game, &state))
        .map_err(|(fault, reason)| {
            refuted((fault, format!("{reason} (from `state_at({index})`)")), [(); 0])
        })?;
    }
    Ok(coverage)
}

fn inspect<G: Indexed<P>, P: Payoff>(game: &G, state: &G::State) -> Inspection {
    let stored = representative(game, state)?;
    // All that a tablebase sees of a move: the other end's index, and whether the mover changes.
    let link =
        |from: &G::State, to: &G::State| (game.index(to), game.player(from) == game.player(to));
    let links = |from: &G::State| {
        HashSet::from_iter(successors(game, from).iter().map(|(_, to)| link(from, to)))
    };
    let outcome = |state: &G::State| Some(game.outcome(state)?.into().seen_by(game.player(state)));
    let plays_alike =
        stored == *state || (outcome(&stored) == outcome(state) && links(&stored) == links(state));
    ensure(plays_alike, Fault::Index, || {
        format!("{state:?} shares its index with {stored:?}, which plays differently")
    })?;

    for (_, next) in successors(game, state) {
        representative(game, &next)?;
        let is_listed = game
            .predecessors(&next)
            .is_none_or(|mut all| all.any(|before| link(&next, &before) == link(&next, state)));
        ensure(is_listed, Fault::Predecessors, || {
            format!("`predecessors` of {next:?} misses {state:?}")
        })?;
    }
    for before in game.predecessors(state).into_iter().flatten() {
        let is_ignored = representative(game, &before).is_err() || game.outcome(&before).is_some();
        let leads_here = is_ignored
            || game
                .successors(&before)
                .any(|(_, next)| link(&before, &next) == link(&before, state));
        ensure(leads_here, Fault::Predecessors, || {
            format!("`predecessors` of {state:?} gives {before:?}, which has no move to it")
        })?;
    }
    Ok(())
}

/// The state that a tablebase solves in place of `state`.
fn representative<G: Indexed<P>, P: Payoff>(
    game: &G,
    state: &G::State,
) -> std::result::Result<G::State, super::Finding> {
    let index = game.index(state);
    let stored = (index < game.index_count()).then(|| game.state_at(index)).flatten();
    let fault = || {
        (
            Fault::Index,
            format!("{state:?} has the index {index}, which is out of range or not in use"),
        )
    };
    stored.filter(|stored| game.index(stored) == index).ok_or_else(fault)
}
