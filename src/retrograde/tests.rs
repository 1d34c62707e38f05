//! `solve` against a naive reference. These are unit tests because those get tiny thresholds, so
//! that small arenas start threads, fill the pipeline and have their moves thinned.

#[allow(unused, reason = "the other tests use the rest")]
#[path = "../../tests/suite/support/mod.rs"]
mod support;

use std::collections::{HashSet, VecDeque};

use proptest::prelude::*;
use support::{Doubled, arenas, cases, doubled, reference_values};

use super::settle;
use crate::arena::{explore, explore_on, unexplored};
use crate::{Budget, Error, Game, Limit, Outcome, Payoff, Player, Score, Solver, solve_from};

/// The canonical states that `starts` reach, in the order that a plain queue finds them.
fn breadth_first<G: Game<P>, P: Payoff>(game: &G, starts: &[G::State]) -> Vec<G::State> {
    let (mut waiting, mut seen) = (VecDeque::from(starts.to_vec()), HashSet::new());
    let mut order = Vec::new();
    while let Some(state) = waiting.pop_front().map(|state| game.canonical(state)) {
        if seen.insert(state.clone()) {
            if game.outcome(&state).is_none() {
                waiting.extend(game.successors(&state).map(|(_, next)| next));
            }
            order.push(state);
        }
    }
    order
}

fn assert_exact<G: Game<P>, P: Payoff>(game: &G, starts: &[G::State], budget: &Budget) {
    let (values, order) = (reference_values(game, starts.to_vec()), breadth_first(game, starts));
    let solution = solve_from(game, starts.to_vec(), budget).unwrap();
    assert!(solution.iter().map(|(state, _)| state).eq(&order));
    for (state, &value) in &values {
        assert_eq!(solution.value(state).unwrap(), value, "{state:?}");
    }

    // Other solvers keep all the moves, and settle them through a reversed copy.
    let meter = budget.start().unwrap();
    let mut graph = explore(game, starts.to_vec(), &meter).unwrap();
    settle(&graph.moves, &mut graph.values, 0, &meter).unwrap();
    let settled = order.iter().enumerate().map(|(at, state)| (state, graph.values.value(at)));
    assert!(solution.iter().eq(settled));
}

/// The same game, where only the winner counts.
fn unscored<const EXCHANGES: bool>(
    game: &Doubled<Score, EXCHANGES>,
) -> Doubled<Outcome, EXCHANGES> {
    let payoff = |score| Player::ahead_at(score).map_or(Outcome::DRAW, Outcome::win);
    Doubled { arena: game.arena.clone(), salt: game.salt, payoff }
}

/// Some of `states`, so that others are left to be found.
fn some<State>(states: Vec<State>, step: usize) -> Vec<State> {
    states.into_iter().step_by(step).collect()
}

proptest! {
    #![proptest_config(cases(250))]

    #[test]
    fn solve_is_exact_on_any_threads(arena in arenas(150), step in 1..12usize, threads in 1..4usize) {
        assert_exact(&arena, &some(arena.spots(), step), &Budget::new().threads(threads));
    }

    #[test]
    fn solve_folds_mirror_images(game in doubled::<false>(80), step in 1..40usize, threads in 1..4usize) {
        assert_exact(&unscored(&game), &some(game.twins(), step), &Budget::new().threads(threads));
    }

    #[test]
    fn solve_folds_exchanged_players(game in doubled::<true>(120), step in 1..40usize, threads in 1..4usize) {
        let (starts, budget) = (some(game.twins(), step), Budget::new().threads(threads));
        assert_exact(&game, &starts, &budget);
        assert_exact(&unscored(&game), &starts, &budget);
    }

    #[test]
    fn an_exploration_goes_on_after_any_stop(arena in arenas(150), step in 1..30usize, threads in 1..4usize) {
        let (starts, budget) = (some(arena.spots(), 9), Budget::new().threads(threads));
        let whole = explore(&arena, starts.clone(), &budget.start().unwrap()).unwrap();
        let mut graph = unexplored(&arena, starts, &budget.start().unwrap()).unwrap();
        for most in (0..).step_by(step) {
            let budget = budget.clone().positions(most);
            match explore_on(&arena, &mut graph, None, &mut |_| (), &budget.start().unwrap()) {
                Err(Error::Stopped { limit: Limit::Positions, .. }) => {}
                result => { result.unwrap(); break; }
            }
        }
        assert_eq!(format!("{:?}", graph.moves), format!("{:?}", whole.moves));
        assert_eq!(graph.states.as_slice(), whole.states.as_slice());
    }

    #[test]
    fn the_first_stuck_state_is_named_on_any_threads(mut arena in arenas(150), step in 5..40usize) {
        for node in arena.nodes.iter_mut().skip(step).step_by(step) {
            *node = support::Node::Turn(Player::One, Vec::new());
        }
        let error = |threads| {
            let result = solve_from(&arena, some(arena.spots(), 3), &Budget::new().threads(threads));
            result.err().map(|error| error.to_string())
        };
        assert_eq!([error(2), error(3)], [error(1), error(1)]);
    }
}
