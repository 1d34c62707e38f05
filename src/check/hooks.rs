//! Checks of the knowledge hooks.

use foldhash::{HashMap, HashSet};

use super::{Inspection, ensure, successors};
use crate::error::Fault;
use crate::game::Game;
use crate::knowledge::{Bounds, Goal, INFINITE};
use crate::payoff::Payoff;

/// The representative must play as the state does, move for move.
pub(super) fn inspect_symmetry<G: Game<P>, P: Payoff>(
    game: &G,
    state: &G::State,
    moves: &[(G::Move, G::State)],
) -> Inspection {
    let image = game.canonical(state.clone());
    if image == *state {
        return Ok(());
    }
    let fault = |what: &str| format!("`canonical` turns {state:?} into {image:?}, which {what}");
    let folded = |moves: &[(G::Move, G::State)]| {
        tally(moves.iter().map(|(_, next)| game.canonical(next.clone())))
    };
    ensure(game.outcome(&image) == game.outcome(state), Fault::Canonical, || {
        fault("has another outcome")
    })?;
    ensure(
        moves.is_empty() || game.player(&image) == game.player(state),
        Fault::Canonical,
        || fault("has another mover"),
    )?;
    ensure(game.canonical(image.clone()) == image, Fault::Canonical, || fault("it changes again"))?;
    ensure(folded(moves) == folded(&successors(game, &image)), Fault::Canonical, || {
        fault("has other moves")
    })
}

/// `proven` gives what the rules alone prove about a state's value.
pub(super) fn inspect_search<G: Game<P>, P: Payoff>(
    game: &G,
    state: &G::State,
    proven: impl Fn(&G::State) -> Bounds,
) -> Inspection {
    let admits = |claimed: Bounds, state: &G::State, source: &str| {
        let (truth, both) = (proven(state), proven(state).and(claimed));
        ensure(both.lower <= both.upper, Fault::Bounds, || {
            format!("{source} puts {state:?} at {claimed:?}, but the rules put it at {truth:?}")
        })
    };
    admits(game.bounds(state), state, "`bounds`")?;

    let (mover, legal): (_, HashSet<_>) = (game.player(state), game.successors(state).collect());
    let assured = proven(state).seen_by(mover).lower;
    for goal in [Goal::Value, Goal::Score] {
        let mut best = INFINITE.swapped();
        for candidate in game.candidates(state, goal) {
            let (successor, claimed) = ((candidate.action, candidate.next), candidate.bounds);
            ensure(legal.contains(&successor), Fault::Candidates, || {
                format!("`candidates` gives {successor:?}, which is no successor of {state:?}")
            })?;
            admits(claimed.unwrap_or(Bounds::UNKNOWN), &successor.1, "`candidates`")?;
            best = best.max(proven(&successor.1).seen_by(mover).upper.before_move());
        }
        let best = if goal == Goal::Score { best.best_of_same_score() } else { best };
        ensure(
            best >= assured && best > INFINITE.swapped().best_of_same_score(),
            Fault::Candidates,
            || format!("`candidates` drops every best move at {state:?} for Goal::{goal:?}"),
        )?;
    }
    Ok(())
}

/// How often each item occurs.
fn tally<Item: Eq + std::hash::Hash>(
    items: impl IntoIterator<Item = Item>,
) -> HashMap<Item, usize> {
    let mut tally = HashMap::default();
    items.into_iter().for_each(|item| *tally.entry(item).or_default() += 1);
    tally
}
