//! Testing that `canonical` is a symmetry.

use super::FREE_MOVES;
use crate::error::{Error, Fault, Result};
use crate::game::Game;
use crate::moves::{for_each_move, moves};
use crate::payoff::Payoff;
use crate::storage::hash_of;
use crate::symmetry::fold;
use crate::value::Player;

/// Beyond the free moves, tests list one move for this many of the solver's own.
const MOVES_PER_TESTED_MOVE: usize = 48;
/// Enough to find a slip in one position of a thousand.
const MOST_MOVES: usize = 1 << 21;

/// Tests `canonical` on moves from all over `states`, which have `total_moves` in all.
pub(crate) fn symmetry_of_sample<G: Game<P>, P: Payoff>(
    game: &G,
    states: &[G::State],
    total_moves: usize,
) -> Result<()> {
    let allowance = (FREE_MOVES + total_moves / MOVES_PER_TESTED_MOVE).min(MOST_MOVES);
    let is_small = total_moves.saturating_mul(4) <= allowance;
    let (mut random, mut listed) = (fastrand::Rng::with_seed(0), 0);
    for turn in 0..states.len() {
        let pick = if is_small { turn } else { random.u64(..states.len() as u64) as usize };
        let mut options = moves(game, &states[pick])?;
        listed += 1 + options.len();
        random.shuffle(&mut options);
        for (_, next) in options.iter().take(if is_small { usize::MAX } else { 2 }) {
            listed += symmetry(game, next)?;
        }
        if listed > allowance {
            break;
        }
    }
    Ok(())
}

/// Tests that `state` plays as its canonical form does. Returns how many moves that listed.
pub(crate) fn symmetry<G: Game<P>, P: Payoff>(game: &G, state: &G::State) -> Result<usize> {
    let (image, one) = fold(game, state.clone());
    if image == *state {
        return Ok(0);
    }
    let refuted = |what: &str| {
        let reason = format!("`canonical` turns {state:?} into {image:?}, which {what}");
        Err(Error::slip(Fault::Canonical, reason))
    };
    let ending = |state| game.outcome(state).map(P::into);
    if ending(&image).map(|value| value.seen_by(one)) != ending(state) {
        return refuted("has another outcome");
    } else if game.outcome(state).is_some() {
        return Ok(0);
    } else if game.player(&image) != game.player(state) && !G::EXCHANGES_PLAYERS {
        return refuted("has another mover: if it exchanges the players, set `EXCHANGES_PLAYERS`");
    }
    let (own, images) =
        (folded_successors(game, state, Player::One)?, folded_successors(game, &image, one)?);
    if own == images {
        Ok(2 * own.len())
    } else {
        refuted("has other moves, or symmetric states have more than one form")
    }
}

/// The set of the canonical successors, as hashes: a collision could only hide a slip. Each says
/// whether its players are exchanged against a state in which `one` has One's part.
fn folded_successors<G: Game<P>, P: Payoff>(
    game: &G,
    state: &G::State,
    one: Player,
) -> Result<Vec<u64>> {
    let mut hashes = Vec::with_capacity(32);
    for_each_move(game, state, |_, next| {
        let (image, its_one) = fold(game, next);
        hashes.push(hash_of(&image) ^ u64::from(its_one != one));
    })?;
    hashes.sort_unstable();
    hashes.dedup();
    Ok(hashes)
}
