//! Telling what a depth-limited search has proven from what it has only seen.

use super::horizon::{Horizon, Position, Reading, lifted};
use super::searcher::Searcher;
use super::verdict::Verdict;
use crate::budget::Meter;
use crate::error::Result;
use crate::game::Game;
use crate::minmax::proven::Proven;
use crate::minmax::sampler::Sampler;
use crate::moves::moves;
use crate::payoff::Payoff;
use crate::solver::inconsistent;
use crate::value::{Player, Value};

/// How much of a reading is proven. It is the value of `position`, or of the move into it.
pub(super) fn verdict<G: Game<P>, P: Payoff, Heuristic: Fn(&G::State) -> i32 + Sync>(
    horizon: &Horizon<G, Heuristic, P>,
    reading: Reading,
    position: &Position<G::State>,
    meter: &Meter,
) -> Result<Verdict> {
    let can_force = |player: Player, value: Value| {
        let value = if position.1 < horizon.depth { value.after_move() } else { value };
        Searcher::new(&horizon.worst_case_for(player), meter).is_at_least(
            position,
            player,
            lifted(value),
        )
    };
    // The worst cases come from the game's bounds, so those get a test.
    let exact = |value| {
        Sampler::new().catch_up(horizon.facts, &Proven::new(), &[&position.0], 0)?;
        Ok(Verdict::Exact(value))
    };
    match reading {
        // All that lies past the horizon is slower, and no score there is larger.
        Reading::Result(value) if !P::IS_SCORED && horizon.facts.probes.is_empty() => {
            Ok(Verdict::Exact(value))
        }
        Reading::Result(value) => {
            let loser = if value > Value::DRAW { Player::Two } else { Player::One };
            if can_force(loser, value)? { exact(value) } else { Ok(Verdict::AtLeast(value)) }
        }
        Reading::Estimate(0)
            if horizon.has_seen_draw()
                && can_force(Player::One, Value::DRAW)?
                && can_force(Player::Two, Value::DRAW)? =>
        {
            exact(Value::DRAW)
        }
        Reading::Estimate(estimate) => Ok(Verdict::Estimate(estimate)),
    }
}

/// The first move that is proven to keep the exact `value` of `state`.
pub(super) fn move_that_keeps<G: Game<P>, P: Payoff, Heuristic: Fn(&G::State) -> i32 + Sync>(
    horizon: &Horizon<G, Heuristic, P>,
    state: &G::State,
    value: Value,
    meter: &Meter,
) -> Result<G::Move> {
    let (game, needed) = (horizon.facts.game, lifted(value.after_move()));
    let worst_case = horizon.worst_case_for(game.player(state));
    let mut searcher = Searcher::new(&worst_case, meter);
    for (action, next) in moves(game, state)? {
        if searcher.is_at_least(&Position(next, horizon.depth - 1), game.player(state), needed)? {
            return Ok(action);
        }
    }
    Err(inconsistent(state))
}
