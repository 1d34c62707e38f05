//! Listing a state's moves, safe from rules that give none or never stop.

use std::hash::Hash;

use crate::error::{Error, Result};
use crate::game::Game;
use crate::memory::heap_of;
use crate::payoff::Payoff;

const MAX_MOVES: usize = 1 << 24;
const MAX_BYTES: usize = 1 << 30;

/// Call with each successor of one state, and how many there have been.
#[inline(always)]
pub(crate) fn ensure_listable<State: Hash>(count: usize, next: &State) -> Result<()> {
    #[cold]
    fn ensure(count: usize, bytes_each: usize) -> Result<()> {
        Error::ensure_at_most(count, MAX_MOVES, "moves from one state")?;
        Error::ensure_at_most(
            count.saturating_mul(bytes_each),
            MAX_BYTES,
            "bytes in the successors of one state",
        )
    }
    if count % 1024 == 1 && count > 1 {
        ensure(count, size_of::<State>() + heap_of(next))
    } else {
        Ok(())
    }
}

/// Visits the moves of a state that is not final, and returns how many there are.
#[inline(always)]
pub(crate) fn for_each_move<G: Game<P>, P: Payoff>(
    game: &G,
    state: &G::State,
    mut visit: impl FnMut(G::Move, G::State),
) -> Result<usize> {
    let mut count = 0;
    for (action, next) in game.successors(state) {
        count += 1;
        ensure_listable(count, &next)?;
        visit(action, next);
    }
    if count == 0 { Err(Error::stuck(state)) } else { Ok(count) }
}

/// The successors of any state. A final has none.
pub(crate) fn moves<G: Game<P>, P: Payoff>(
    game: &G,
    state: &G::State,
) -> Result<Vec<(G::Move, G::State)>> {
    let mut moves = Vec::new();
    if game.outcome(state).is_none() {
        for_each_move(game, state, |action, next| moves.push((action, next)))?;
    }
    Ok(moves)
}
