//! Checks of the four rules, and of `Eq` and `Hash`.

use foldhash::HashMap;

use super::{Inspection, ensure, successors};
use crate::error::{Error, Fault};
use crate::game::Game;
use crate::payoff::Payoff;
use crate::storage::hash_of;

/// `moves` are the successors of `state`, from an earlier call.
pub(super) fn inspect<G: Game<P>, P: Payoff>(
    game: &G,
    state: &G::State,
    moves: &[(G::Move, G::State)],
) -> Inspection {
    ensure(game.outcome(state).is_some() || !moves.is_empty(), Fault::Stuck, || {
        Error::stuck(state).to_string()
    })?;
    let answers = || (game.player(state), game.outcome(state));
    let (first_answers, again) = (answers(), successors(game, state));
    ensure(again == moves && answers() == first_answers, Fault::Unstable, || {
        format!("the rules answer differently from one call to the next at {state:?}")
    })?;
    let mut named = HashMap::default();
    for ((action, next), (_, twin)) in moves.iter().zip(&again) {
        hashes_agree(next, twin)?;
        let other = *named.entry(action).or_insert(next);
        ensure(other == next, Fault::AmbiguousMove, || {
            format!("the move {action:?} leads to both {other:?} and {next:?}")
        })?;
    }
    Ok(())
}

pub(super) fn hashes_agree<State: Eq + std::hash::Hash + std::fmt::Debug>(
    a: &State,
    b: &State,
) -> Inspection {
    ensure(a != b || hash_of(a) == hash_of(b), Fault::Hash, || {
        format!("{a:?} and {b:?} are equal but hash differently")
    })
}

/// Two states that are equal, though reached in different ways, must play alike. Only the first
/// `most_moves` are compared.
pub(super) fn play_alike<G: Game<P>, P: Payoff>(
    game: &G,
    a: &G::State,
    b: &G::State,
    most_moves: usize,
) -> Inspection {
    let differ = |what: &str| format!("{a:?} and {b:?} are equal but have different {what}");
    ensure(game.outcome(a) == game.outcome(b), Fault::Equality, || differ("outcomes"))?;
    if game.outcome(a).is_none() {
        ensure(game.player(a) == game.player(b), Fault::Equality, || differ("movers"))?;
        if game.successors(a).take(most_moves).ne(game.successors(b).take(most_moves)) {
            // Unstable rules would also get here, so test for them before blaming `Eq`.
            inspect(game, a, &successors(game, a))?;
            return Err((Fault::Equality, differ("moves")));
        }
    }
    Ok(())
}
