//! Every question to `Minmax` has the reference's answer, on every position, whichever method
//! answers it, and whatever the threads, the memory and the interruptions.

use std::collections::HashMap;

use attractor::{
    Budget, Error, Fault, Game, Limit, Method, Minmax, Payoff, Player, Solver, Statistics, Tuning,
    Value, solve_from,
};
use proptest::prelude::*;

use crate::solvers::{assert_solves, wide_arena};
use crate::support::{TestArena, Twinned, arenas, cases, reference_values};

/// With these, an arena of a few positions starts threads, restarts and uses the leaf table.
fn eager(favourite: Option<Method>) -> Tuning {
    Tuning {
        favourite,
        team_from: 4,
        provers_from: 3,
        first_restart: 4,
        playouts_from: 16,
        long_from: 64,
        small_loop: 2,
        large_table: 0,
    }
}

fn tunings() -> impl Strategy<Value = Tuning> {
    (0..5usize, any::<bool>()).prop_map(|(method, is_eager)| {
        let favourite = Method::ALL.get(method).copied();
        if is_eager { eager(favourite) } else { Tuning { favourite, ..Tuning::default() } }
    })
}

fn twinned(arena: &TestArena, salt: usize) -> Twinned {
    Twinned { arena: arena.clone(), key_shift: [None, Some(0), Some(40), Some(100)][salt % 4] }
}

/// The true value of each position, in a fixed order.
fn truths<G: Game<P>, P: Payoff>(game: &G, states: Vec<G::State>) -> Vec<(G::State, Value)> {
    let values: HashMap<_, _> = reference_values(game, states.clone());
    states.into_iter().map(|state| (state.clone(), values[&state])).collect()
}

/// Asks each kind of question of a fresh search, so that no answer comes from an earlier one.
fn assert_fresh_answers<G: Game<P>, P: Payoff>(
    game: &G,
    states: Vec<G::State>,
    salt: usize,
    (tuning, budget): (Tuning, &Budget),
) {
    let (truths, fresh) =
        (truths(game, states), || Minmax::with_budget(game, budget).tuned(tuning));
    for (turn, (state, value)) in truths.iter().enumerate() {
        let (value, player) = (*value, [Player::One, Player::Two][(turn + salt) % 2]);
        let plies = value.plies().unwrap_or(0);
        let other = match (turn / 2 + salt) % 4 {
            0 => truths[(turn + salt) % truths.len()].1,
            1 => Value::new(value.score(), plies + 1),
            2 => Value::new(value.score(), plies.saturating_sub(1)),
            _ => value,
        };
        assert_eq!(fresh().value(state).unwrap(), value);
        assert_eq!(fresh().score(state).unwrap(), value.score());
        assert_eq!(
            fresh().is_at_least(state, player, other).unwrap(),
            value.is_at_least(player, other)
        );

        let minmax = fresh();
        assert_eq!(minmax.wins(state, player).unwrap(), value.winner() == Some(player));
        match minmax.strategy(state, player) {
            Ok((strategy, promise)) => {
                assert_eq!(promise.winner(), value.winner());
                strategy.verify_value(game, promise, budget).unwrap();
            }
            Err(error) => assert!(
                value.winner() == Some(!player) && matches!(error, Error::NoStrategy { .. }),
                "{error}"
            ),
        }
    }
}

/// Stops a search after ever more positions.
fn assert_stops_change_nothing<G: Game<P>, P: Payoff>(
    game: &G,
    states: Vec<G::State>,
    tuning: Tuning,
) {
    let truths = truths(game, states);
    for positions in std::iter::successors(Some(0), |last| Some(last + 1 + last / 6)) {
        let minmax = Minmax::with_budget(game, &Budget::new().positions(positions)).tuned(tuning);
        let first = minmax.value(&truths[0].0);
        assert!(truths.iter().all(|(state, value)| {
            let proven = minmax.proven(state);
            (proven.worst_for(Player::One)..=proven.best_for(Player::One)).contains(value)
        }));
        let minmax = minmax.rebudget(&Budget::new());
        assert!(truths.iter().all(|(state, value)| minmax.value(state).unwrap() == *value));
        match first {
            Ok(value) => return assert_eq!(value, truths[0].1),
            Err(error) => assert!(matches!(error, Error::Stopped { limit: Limit::Positions, .. })),
        }
    }
}

proptest! {
    #![proptest_config(cases(300))]

    #[test]
    fn one_search_answers_all_questions(arena in arenas(40), salt in 0..1000usize, tuning in tunings(), threads in 1..4usize) {
        let budget = Budget::new().threads(threads);
        for game in [&arena, &arena.with_knowledge(salt)] {
            assert_solves(&Minmax::with_budget(game, &budget).tuned(tuning), &arena);
        }
    }

    #[test]
    fn a_fresh_search_is_exact(arena in arenas(30), salt in 0..1000usize, tuning in tunings(), threads in 1..3usize) {
        let settings = (tuning, &Budget::new().threads(threads));
        match salt % 3 {
            0 => assert_fresh_answers(&arena, arena.spots(), salt, settings),
            1 => assert_fresh_answers(&arena.with_knowledge(salt / 3), arena.spots(), salt, settings),
            _ => assert_fresh_answers(&twinned(&arena, salt), twinned(&arena, salt).states(), salt, settings),
        }
    }

    #[test]
    fn tiny_memory_changes_nothing(arena in arenas(40), salt in 0..1000usize, tuning in tunings(), bytes in 8000..30_000usize) {
        let budget = Budget::new().memory(bytes).threads(1);
        for game in [&arena, &arena.with_knowledge(salt)] {
            let minmax = Minmax::with_budget(game, &budget).tuned(tuning);
            for (spot, value) in arena.spots().into_iter().zip(arena.values()) {
                assert_eq!(minmax.value(&spot).unwrap(), value);
            }
        }
    }

    #[test]
    fn an_interruption_at_any_point_changes_nothing(arena in arenas(24), salt in 0..1000usize, tuning in tunings()) {
        match salt % 3 {
            0 => assert_stops_change_nothing(&arena, arena.spots(), tuning),
            1 => assert_stops_change_nothing(&arena.with_knowledge(salt / 3), arena.spots(), tuning),
            _ => assert_stops_change_nothing(&twinned(&arena, salt), twinned(&arena, salt).states(), tuning),
        }
    }

    #[test]
    fn probing_a_part_of_the_game_changes_nothing(arena in arenas(40), tuning in tunings(), from in 0..40usize) {
        let part = solve_from(&arena, arena.spots().into_iter().skip(from), &Budget::new()).unwrap();
        let minmax = Minmax::new(&arena).probing(&part).tuned(tuning);
        assert!(part.iter().all(|(spot, value)| minmax.value(spot).unwrap() == value));
        assert_eq!(minmax.expanded(), 0);
        assert_solves(&minmax, &arena);
    }

    #[test]
    fn a_distance_is_verified_to_the_ply(arena in arenas(30)) {
        let minmax = Minmax::new(&arena);
        for (spot, value) in arena.spots().into_iter().zip(arena.values()) {
            let (Some(winner), Some(plies @ 1..)) = (value.winner(), value.plies()) else { continue };
            minmax.value(&spot).unwrap();
            let (strategy, promise) = minmax.strategy(&spot, winner).unwrap();
            assert_eq!(promise, value);
            strategy.verify_value(&arena, value, &Budget::new()).unwrap();
            let hasty = strategy.verify_value(&arena, Value::new(value.score(), plies - 1), &Budget::new());
            assert!(matches!(hasty, Err(Error::Refuted { fault: Fault::TooSlow, line, .. }) if line.len() == plies as usize));
        }
    }
}

/// The statistics of answering for the first positions of a large arena, checked against `solve`.
fn work_on(arena: &TestArena, tuning: Tuning, budget: &Budget) -> Statistics {
    let solution = solve_from(arena, arena.spots(), &Budget::new()).unwrap();
    let minmax = Minmax::with_budget(arena, budget).tuned(tuning);
    for spot in arena.spots().into_iter().take(4) {
        assert_eq!(minmax.value(&spot).unwrap(), solution.value(&spot).unwrap());
        assert_eq!(minmax.best_move(&spot).unwrap(), solution.best_move(&spot).unwrap());
    }
    minmax.statistics()
}

#[test]
fn each_method_answers_on_large_arenas() {
    for (threads, scores) in [(1, 1), (3, 1), (2, 4)] {
        let budget = Budget::new().threads(threads);
        let (acyclic, loopy) = (wide_arena(1, 6000, 0, scores), wide_arena(2, 2400, 1, scores));
        let work = work_on(&acyclic, eager(Some(Method::DepthFirst)), &budget);
        assert!(work.restarts > 0 && work.depth_first == work.expanded(), "{work:?}");
        let work = work_on(&loopy, eager(Some(Method::BestFirst)), &budget);
        assert!(work.closures > 0 && work.best_first == work.expanded(), "{work:?}");
        let work = work_on(&loopy, eager(Some(Method::BreadthFirst)), &budget);
        assert!(work.breadth_first == work.expanded(), "{work:?}");
        let work = work_on(&loopy, Tuning::default(), &budget);
        assert!(work.depth_first > 0 && work.breadth_first > 0 && work.spot_checks > 0, "{work:?}");
    }
}

#[test]
fn a_graph_that_outgrows_its_memory_is_pruned() {
    for threads in [1, 2] {
        let budget = Budget::new().threads(threads).memory(250_000);
        let work = work_on(&wide_arena(1, 3000, 0, 1), eager(Some(Method::BestFirst)), &budget);
        assert!(work.prunings > 0 && work.memory <= 250_000, "{work:?}");
    }
}

#[test]
fn pruning_a_graph_with_loops_changes_no_answer() {
    let mut prunings = 0;
    for seed in 0..30 {
        let arena = wide_arena(seed, 480, 2, 1);
        let solution = solve_from(&arena, arena.spots(), &Budget::new()).unwrap();
        for spot in arena.spots().into_iter().step_by(24) {
            let budget = Budget::new().threads(1).memory(60_000).positions(1500);
            let minmax = Minmax::with_budget(&arena, &budget).tuned(eager(Some(Method::BestFirst)));
            let _ = minmax.score(&spot);
            assert!(solution.iter().all(|(spot, value)| minmax.proven(spot).contains(value)));
            prunings += minmax.statistics().prunings;
        }
    }
    assert!(prunings > 100, "{prunings}");
}

#[test]
fn a_strategy_leaves_a_loop_that_bounds_call_won() {
    let arena = TestArena::parse("r Two small x; x One y big; y Two x; small +1; big +2");
    for salt in 0..12 {
        let game = arena.with_knowledge(salt);
        let (strategy, promise) = Minmax::new(&game).strategy(&game.start(), Player::One).unwrap();
        strategy.verify_value(&game, promise, &Budget::new()).unwrap();
    }
}

#[test]
fn a_search_can_own_its_game() {
    fn search() -> Minmax<'static, TestArena, attractor::Score> {
        Minmax::new(std::sync::Arc::new(TestArena::parse("r One won; won +2")))
    }
    let minmax = search();
    assert_eq!(minmax.value(&minmax.game().start()).unwrap(), Value::new(2, 1));
}
