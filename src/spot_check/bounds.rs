//! Testing `bounds` and `candidates` at one position.

use foldhash::HashMap;

use crate::error::{Error, Fault, Result};
use crate::game::Game;
use crate::knowledge::{Bounds, Goal, INFINITE};
use crate::moves::Successor;
use crate::payoff::Payoff;
use crate::window::Window;

/// A test costs as much as listing the position's moves this many times.
pub(crate) const BOUNDS_COST: usize = 3;

/// Tests the hooks at `state` against what is `known` of its `successors`.
pub(crate) fn bounds_within_a_ply<G: Game<P>, P: Payoff>(
    game: &G,
    state: &G::State,
    successors: &[Successor<G, P>],
    known: impl Fn(&G::State) -> Bounds,
) -> Result<()> {
    let (mover, mut best) = (game.player(state), Bounds::exactly(INFINITE.swapped()));
    let mut judged = HashMap::with_capacity_and_hasher(successors.len(), Default::default());
    for successor in successors {
        let next = known(&successor.1);
        let Bounds { lower, upper } = next.seen_by(mover);
        best = Bounds { lower: best.lower.max(lower), upper: best.upper.max(upper) };
        judged.insert(successor, next);
    }
    let own = Bounds { lower: best.lower.before_move(), upper: best.upper.before_move() };
    bounds(game, state, own.seen_by(mover), |successor| judged.get(successor).copied())
}

/// Tests the hooks at a `state` whose value lies within `truth`. `legal` gives the same for a
/// successor, or `None` for what is no successor.
pub(crate) fn bounds<G: Game<P>, P: Payoff>(
    game: &G,
    state: &G::State,
    truth: Bounds,
    legal: impl Fn(&Successor<G, P>) -> Option<Bounds>,
) -> Result<()> {
    let admits = |truth: Bounds, claimed: Bounds, state: &G::State, hook: &str| {
        let both = truth.and(claimed);
        let reason =
            || format!("`{hook}` puts {state:?} at {claimed:?}, but play puts it at {truth:?}");
        if both.lower <= both.upper { Ok(()) } else { Err(Error::slip(Fault::Bounds, reason())) }
    };
    admits(truth, game.bounds(state), state, "bounds")?;
    // A hook that stops early is most likely to slip at the windows nearest to the value.
    let score = truth.lower.max(truth.upper.min(crate::Value::DRAW)).wide_score();
    for window in [Window::FULL, Window::above_score(score - 1), Window::above_score(score)] {
        admits(truth, game.bounds_for(state, window), state, "bounds_for")?;
    }

    let mover = game.player(state);
    for goal in [Goal::Value, Goal::Score] {
        let mut best = None;
        for candidate in game.candidates(state, goal) {
            let (successor, claimed) = ((candidate.action, candidate.next), candidate.bounds);
            let Some(next) = legal(&successor) else {
                let reason =
                    format!("`candidates` gives {successor:?}, which is no successor of {state:?}");
                return Err(Error::slip(Fault::Candidates, reason));
            };
            admits(next, claimed.unwrap_or(Bounds::UNKNOWN), &successor.1, "candidates")?;
            best = best.max(Some(next.seen_by(mover).upper.before_move()));
        }
        let best = best.map(|it| if goal == Goal::Score { it.best_of_same_score() } else { it });
        if best < Some(truth.seen_by(mover).lower) {
            let reason =
                format!("`candidates` drops every best move at {state:?} for Goal::{goal:?}");
            return Err(Error::slip(Fault::Candidates, reason));
        }
    }
    Ok(())
}
