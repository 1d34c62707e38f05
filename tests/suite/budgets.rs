//! Limits, cancelling, and games that misbehave.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use attractor::{
    Budget, Error, Game, Indexed, Limit, Minmax, Outcome, Payoff, Player, Result, Solver, Strategy,
    Tablebase, Value, solve_from,
};

use crate::support::{Node, TestArena};

/// A tree of `width` moves at each turn, whose states own heap and which never ends.
struct Endless {
    width: u64,
    panics_at_depth: usize,
}

const ENDLESS: Endless = Endless { width: 3, panics_at_depth: usize::MAX };

impl Game for Endless {
    type State = Vec<u64>;
    type Move = u64;

    fn start(&self) -> Vec<u64> {
        Vec::new()
    }

    fn player(&self, line: &Vec<u64>) -> Player {
        [Player::One, Player::Two][line.len() % 2]
    }

    fn successors(&self, line: &Vec<u64>) -> impl Iterator<Item = (u64, Vec<u64>)> {
        assert!(line.len() < self.panics_at_depth, "the rules are broken");
        (0..self.width).map(|action| (action, [&line[..], &[action]].concat()))
    }

    fn outcome(&self, _: &Vec<u64>) -> Option<Outcome> {
        None
    }
}

/// Counts up for ever, with `width` moves at each turn. The start can also win at once.
struct Counting {
    width: u64,
    can_win: bool,
}

impl Game for Counting {
    type State = u64;
    type Move = u64;

    fn start(&self) -> u64 {
        1
    }

    fn player(&self, &count: &u64) -> Player {
        [Player::Two, Player::One][count as usize % 2]
    }

    fn successors(&self, &count: &u64) -> impl Iterator<Item = (u64, u64)> {
        (0..self.width)
            .map(move |action| (action, count + 1))
            .chain((count == 5 && self.can_win).then_some((self.width, 0)))
    }

    fn outcome(&self, &count: &u64) -> Option<Outcome> {
        (count == 0).then_some(Outcome::win(Player::One))
    }
}

impl Indexed for Counting {
    fn index_count(&self) -> u64 {
        u64::MAX
    }

    fn index(&self, &count: &u64) -> u64 {
        count
    }

    fn state_at(&self, index: u64) -> Option<u64> {
        Some(index)
    }
}

fn both_solvers<G: Game<P>, P: Payoff>(game: &G, budget: &Budget) -> [Result<Value>; 2] {
    let start = game.start();
    [
        solve_from(game, [start.clone()], budget).and_then(|it| it.value(&start)),
        Minmax::with_budget(game, budget).value(&start),
    ]
}

fn assert_stopped<G: Game>(game: &G, budget: &Budget, expected: Limit) {
    for result in both_solvers(game, budget) {
        assert!(
            matches!(result, Err(Error::Stopped { limit, .. }) if limit == expected),
            "{result:?}"
        );
    }
}

#[test]
fn each_limit_stops_an_infinite_game() {
    let counting = Counting { width: 1, can_win: false };
    for (budget, limit) in [
        (Budget::new().positions(1000), Limit::Positions),
        (Budget::new().positions(0), Limit::Positions),
        (Budget::new().memory(8 << 20), Limit::Memory),
        (Budget::new().memory(0), Limit::Memory),
        (Budget::new().time(Duration::from_millis(20)), Limit::Time),
        (Budget::new().time(Duration::ZERO), Limit::Time),
        (Budget::new().cancel_on(Arc::new(true.into())), Limit::Cancelled),
    ] {
        assert_stopped(&ENDLESS, &budget, limit);
        assert_stopped(&counting, &budget, limit);
    }
}

#[test]
fn the_error_says_how_far_it_got_and_the_heap_counts() {
    let Err(Error::Stopped { progress, .. }) =
        Minmax::with_budget(&ENDLESS, &Budget::new().memory(8 << 20)).value(&Vec::new())
    else {
        panic!("not stopped");
    };
    assert!(
        progress.positions > 1000 && (8 << 20..12 << 20).contains(&progress.memory),
        "{progress}"
    );
    let error = solve_from(&ENDLESS, [Vec::new()], &Budget::new().positions(500)).unwrap_err();
    assert!(error.to_string().starts_with("reached the limit on positions after "), "{error}");
}

#[test]
fn progress_is_reported_and_another_thread_can_cancel() {
    for solver in 0..2 {
        let (flag, reported) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicU64::new(0)));
        let seen = Arc::clone(&reported);
        let budget = Budget::new()
            .cancel_on(Arc::clone(&flag))
            .on_progress(move |it| seen.store(it.positions, Relaxed));
        let game = Counting { width: 50, can_win: false };
        let error = std::thread::scope(|scope| {
            scope.spawn(|| {
                while reported.load(Relaxed) == 0 {
                    std::thread::sleep(Duration::from_millis(5));
                }
                flag.store(true, Relaxed);
            });
            if solver == 0 {
                solve_from(&game, [1], &budget).unwrap_err()
            } else {
                Minmax::with_budget(&game, &budget).value(&1).unwrap_err()
            }
        });
        assert!(
            matches!(error, Error::Stopped { limit: Limit::Cancelled, progress } if progress.positions >= reported.load(Relaxed))
        );
    }
}

#[test]
fn minmax_finds_a_quick_win_in_an_infinite_game() {
    assert_eq!(
        Minmax::new(&Counting { width: 2, can_win: true }).value(&1).unwrap(),
        Value::win(Player::One, 5)
    );
}

#[test]
fn a_tablebase_too_large_for_memory_is_refused_at_once() {
    let error =
        Tablebase::solve(&Counting { width: 1, can_win: false }, &Budget::new()).unwrap_err();
    assert!(
        matches!(error, Error::Stopped { limit: Limit::Memory, progress } if progress.positions == 0)
    );
}

#[test]
fn a_senseless_number_of_threads_is_refused() {
    for threads in [0, usize::MAX] {
        assert!(
            both_solvers(&ENDLESS, &Budget::new().threads(threads))
                .iter()
                .all(|it| matches!(it, Err(Error::Invalid(_))))
        );
    }
}

#[test]
fn endless_successors_are_refused() {
    for result in both_solvers(&Counting { width: u64::MAX, can_win: false }, &Budget::new()) {
        assert!(
            matches!(result, Err(Error::TooLarge { what: "moves from one state", .. })),
            "{result:?}"
        );
    }
}

#[test]
fn a_state_may_have_very_many_moves() {
    let count = 200_000;
    let mut nodes = vec![Node::Turn(Player::One, (1..=count).collect())];
    nodes.extend((1..=count).map(|number| Node::Turn(Player::Two, vec![count + number])));
    nodes.extend((1..=count).map(|number| Node::Final(number as i32)));
    let results = both_solvers(&TestArena { nodes, ..TestArena::default() }, &Budget::new());
    assert_eq!(results.map(Result::unwrap), [Value::new(count as i32, 2); 2]);
}

#[test]
fn a_panic_on_a_worker_thread_reaches_the_caller() {
    let game = Endless { width: 3, panics_at_depth: 11 };
    let panic = catch_unwind(|| drop(solve_from(&game, [Vec::new()], &Budget::new().threads(3))))
        .unwrap_err();
    assert_eq!(panic.downcast_ref::<&str>(), Some(&"the rules are broken"));
    let minmax = Minmax::new(&game);
    for _ in 0..2 {
        let panic = catch_unwind(AssertUnwindSafe(|| minmax.value(&Vec::new()))).unwrap_err();
        assert_eq!(panic.downcast_ref::<&str>(), Some(&"the rules are broken"));
    }
}

#[test]
fn a_search_that_ran_out_of_memory_can_be_asked_again() {
    let game = Counting { width: 3, can_win: true };
    let minmax = Minmax::with_budget(&game, &Budget::new().memory(1 << 20));
    assert!(matches!(minmax.value(&6), Err(Error::Stopped { limit: Limit::Memory, .. })));
    assert_eq!(minmax.value(&1).unwrap(), Value::win(Player::One, 5));
}

#[test]
fn verifying_an_endless_line_is_stopped() {
    let strategy = Strategy::new(Player::One, Vec::new(), []);
    struct TwoForEver;
    impl Game for TwoForEver {
        type State = Vec<u64>;
        type Move = u64;
        fn start(&self) -> Vec<u64> {
            Vec::new()
        }
        fn player(&self, _: &Vec<u64>) -> Player {
            Player::Two
        }
        fn successors(&self, line: &Vec<u64>) -> impl Iterator<Item = (u64, Vec<u64>)> {
            ENDLESS.successors(line).take(1 + usize::from(line.is_empty()))
        }
        fn outcome(&self, _: &Vec<u64>) -> Option<Outcome> {
            None
        }
    }
    let result = strategy.verify(&TwoForEver, Outcome::DRAW, &Budget::new().positions(1000));
    assert!(matches!(result, Err(Error::Stopped { limit: Limit::Positions, .. })));
}

#[cfg(feature = "games")]
#[test]
fn many_threads_fit_a_small_budget_and_a_callers_own_pool() {
    let game = attractor::games::Kalah::new(4, 3).unwrap();
    let (alone, budget) = (
        Minmax::with_budget(&game, &Budget::new().threads(1)),
        Budget::new().threads(16).memory(6 << 20),
    );
    let (shared, boards): (_, Vec<_>) = (
        Minmax::with_budget(&game, &budget),
        game.successors(&game.start()).map(|it| it.1).collect(),
    );
    let mut values = vec![attractor::Value::DRAW; boards.len()];
    rayon_core::scope(|scope| {
        for (value, board) in values.iter_mut().zip(&boards) {
            scope.spawn(|_| *value = shared.value(board).unwrap());
        }
    });
    assert_eq!(values, boards.iter().map(|board| alone.value(board).unwrap()).collect::<Vec<_>>());
}

#[test]
fn rules_may_run_a_solver_under_the_same_budget() {
    /// Every position is final, and some ask the attractor who has won.
    struct Nested(Budget, TestArena);
    impl Game for Nested {
        type State = u32;
        type Move = ();
        fn start(&self) -> u32 {
            0
        }
        fn player(&self, _: &u32) -> Player {
            Player::One
        }
        fn successors(&self, _: &u32) -> impl Iterator<Item = ((), u32)> {
            std::iter::empty()
        }
        fn outcome(&self, &number: &u32) -> Option<Outcome> {
            let Self(budget, inner) = self;
            if number % 10_000 != 0 {
                return Some(Outcome::DRAW);
            }
            let solution = solve_from(inner, inner.spots(), budget).unwrap();
            solution.value(&inner.start()).unwrap().winner().map(Outcome::win)
        }
    }
    let inner = TestArena { nodes: vec![Node::Final(1); 70_000], ..TestArena::default() };
    let game = Nested(Budget::new().threads(2), inner);
    assert_eq!(solve_from(&game, 0..100_000, &game.0).unwrap().counts().one, 10);
}
