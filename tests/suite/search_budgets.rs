//! The methods of a search share its budget, and one that runs out of room does not stop another.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use attractor::{Budget, Error, Game, Limit, Minmax, Outcome, Player, Solver, Value, solve_from};

/// A corridor, and the plies that are left in it.
type Place = (u32, u32);

/// One moves down a corridor and wins at its end. Steps may change the corridor.
struct Corridors<'a> {
    steps: Steps<'a>,
    asked: AtomicU64,
}

type Steps<'a> = &'a (dyn Fn(Place) -> Vec<Place> + Sync);

fn corridors(steps: Steps<'_>) -> Corridors<'_> {
    Corridors { steps, asked: 0.into() }
}

fn straight((corridor, left): Place) -> Vec<Place> {
    vec![(corridor, left - 1)]
}

impl Game for Corridors<'_> {
    type State = Place;
    type Move = usize;

    fn start(&self) -> Place {
        (0, 0)
    }

    fn player(&self, _: &Place) -> Player {
        Player::One
    }

    fn successors(&self, &place: &Place) -> impl Iterator<Item = (usize, Place)> {
        self.asked.fetch_add(1, Relaxed);
        (self.steps)(place).into_iter().enumerate()
    }

    fn outcome(&self, &(_, left): &Place) -> Option<Outcome> {
        (left == 0).then_some(Outcome::win(Player::One))
    }
}

fn alone(memory: usize) -> Budget {
    Budget::new().threads(1).memory(memory)
}

#[test]
fn old_answers_make_room_for_new_ones() {
    // The second game can go back to its start.
    let looping = |(corridor, left)| match left {
        4990 => vec![(corridor, 5000), (corridor, left - 1)],
        _ => straight((corridor, left)),
    };
    for steps in [&straight as Steps, &looping] {
        let game = corridors(steps);
        let minmax = Minmax::with_budget(&game, &alone(3 << 20));
        for corridor in 0..60 {
            assert_eq!(minmax.value(&(corridor, 5000)).unwrap(), Value::win(Player::One, 5000));
        }
        assert!(minmax.positions() < 100_000, "{}", minmax.positions());
    }
}

#[test]
fn each_question_gets_the_whole_limit_and_keeps_the_others_answers() {
    let (game, budget) = (corridors(&straight), alone(1 << 30).positions(10_000));
    let minmax = Minmax::with_budget(&game, &budget);
    assert_eq!(format!("{:?}", minmax.budget()), format!("{budget:?}"));
    let ask_all = || (0..10).all(|corridor| minmax.value(&(corridor, 3000)).is_ok());
    assert!(ask_all());
    let expanded = minmax.expanded();
    assert!(ask_all() && minmax.expanded() == expanded && expanded > 30_000);
}

#[test]
fn a_large_loop_gets_all_the_memory() {
    // Corridors 1 and up lead back to themselves at once.
    let steps = |(corridor, left)| match corridor {
        0 => straight((corridor, left)),
        _ => vec![(corridor, left), (corridor, left - 1)],
    };
    let game = corridors(&steps);
    let budgets: Vec<_> = (1..200).map(|step| alone(step << 16)).collect();
    let least = budgets.partition_point(|budget| solve_from(&game, [(1, 50_000)], budget).is_err());

    let used = Minmax::with_budget(&game, &budgets[least + 2]);
    used.value(&(0, 15_000)).unwrap();
    assert_eq!(used.value(&(1, 50_000)).unwrap(), Value::win(Player::One, 50_000));

    let asked = game.asked.load(Relaxed);
    assert!(matches!(used.value(&(2, u32::MAX)), Err(Error::Stopped { limit: Limit::Memory, .. })));
    assert!(game.asked.load(Relaxed) - asked < 1_000_000, "{}", used.statistics());
}

#[test]
fn a_long_narrow_game_is_solved_in_less_memory_than_a_search_takes() {
    let game = corridors(&straight);
    let ask = |memory| Minmax::with_budget(&game, &alone(memory)).value(&(0, 250_000));
    assert_eq!(ask(20 << 20).unwrap(), Value::win(Player::One, 250_000));
    assert!(matches!(ask(8 << 20), Err(Error::Stopped { limit: Limit::Memory, .. })));
}

#[test]
fn a_loop_without_end_does_not_hide_a_quick_win() {
    // The first move leads to loops without end, and only the last of many others wins.
    let steps = |(corridor, left)| match corridor {
        0 => [(1, u32::MAX)]
            .into_iter()
            .chain((2..3000).map(|to| (to, 1 + u32::from(to < 2999))))
            .collect(),
        1 => vec![(1, left), (1, left - 1)],
        _ => straight((corridor, left)),
    };
    let game = corridors(&steps);
    let minmax = Minmax::with_budget(&game, &alone(1 << 30));
    assert_eq!(minmax.value(&(0, 1)).unwrap(), Value::win(Player::One, 2));
    assert!(minmax.expanded() < 100_000, "{}", minmax.expanded());
}

#[test]
fn asking_again_under_a_limit_on_positions_gets_there() {
    let steps = |(corridor, left)| vec![(corridor, 5000), (corridor, left - 1)];
    let game = corridors(&steps);
    let minmax = Minmax::with_budget(&game, &alone(1 << 30).positions(500));
    let value = (0..1000).find_map(|_| minmax.value(&(0, 5000)).ok());
    assert_eq!(value, Some(Value::win(Player::One, 5000)));
}

#[test]
fn a_lower_memory_limit_drops_the_work_in_progress() {
    let game = corridors(&straight);
    let minmax = Minmax::with_budget(&game, &alone(1 << 30).positions(150_000));
    assert!(minmax.value(&(0, 200_000)).is_err());
    let minmax = minmax.rebudget(&alone(1 << 19));
    assert!(!minmax.is_at_least(&(0, 200_000), Player::One, Value::win(Player::One, 500)).unwrap());
}

#[test]
fn a_cancelled_search_resumes() {
    let (flag, calls) = (Arc::new(AtomicBool::new(false)), AtomicU64::new(0));
    let steps = |(corridor, left): Place| {
        flag.fetch_or(calls.fetch_add(1, Relaxed) % 20_000 == 19_999, Relaxed);
        (0..2).map(|turn| ((corridor + turn) % 100, left - 1)).collect()
    };
    let game = corridors(&steps);
    let minmax = Minmax::with_budget(&game, &alone(1 << 30).cancel_on(Arc::clone(&flag)));
    let value = (0..20).find_map(|_| {
        flag.store(false, Relaxed);
        minmax.value(&(0, 1000)).ok()
    });
    assert_eq!(value, Some(Value::win(Player::One, 1000)));
    assert!(minmax.expanded() < 200_000, "{}", minmax.expanded());
}

#[test]
fn the_attractor_does_not_run_away_with_a_move_that_the_search_can_spare() {
    let steps = |place| match place {
        (0, _) => vec![(1, 300), (2, u32::MAX)],
        _ => straight(place),
    };
    let game = corridors(&steps);
    let minmax = Minmax::with_budget(&game, &alone(1 << 30));
    assert!(minmax.wins(&(0, 1), Player::One).unwrap());
    assert!(minmax.expanded() < 400_000, "{}", minmax.expanded());
}

#[test]
fn a_very_wide_search_stops_near_its_memory_limit() {
    let steps = |(_, left): Place| (0..100_000).map(|corridor| (corridor, left - 1)).collect();
    let game = corridors(&steps);
    let result = Minmax::with_budget(&game, &alone(8 << 20)).value(&(0, 1000));
    assert!(
        matches!(result, Err(Error::Stopped { progress, .. }) if progress.memory < 20 << 20),
        "{result:?}"
    );
}

#[test]
fn a_draw_is_proven_by_a_small_region_of_an_endless_game() {
    /// Either player adds to a pile or empties it. A pile of 2^60 wins.
    struct Reset;
    impl Game for Reset {
        type State = (u64, Player);
        type Move = u64;
        fn start(&self) -> Self::State {
            (0, Player::One)
        }
        fn player(&self, state: &Self::State) -> Player {
            state.1
        }
        fn successors(
            &self,
            &(pile, mover): &Self::State,
        ) -> impl Iterator<Item = (u64, Self::State)> {
            [pile + 1, 2 * pile + 2, 0].into_iter().map(move |pile| (pile, (pile, !mover)))
        }
        fn outcome(&self, &(pile, mover): &Self::State) -> Option<Outcome> {
            (pile >= 1 << 60).then_some(Outcome::win(!mover))
        }
    }
    let minmax = Minmax::with_budget(&Reset, &alone(1 << 20));
    assert_eq!(minmax.value(&Reset.start()).unwrap(), Value::DRAW);
    let (strategy, value) = minmax.strategy(&Reset.start(), Player::Two).unwrap();
    strategy.verify_value(&Reset, value, &Budget::new()).unwrap();
    assert!(minmax.expanded() < 200_000, "{}", minmax.statistics());
}

/// One may wait for ever, or go down a wide tree in which only one of its moves keeps the win.
struct Needle;

impl Game for Needle {
    /// The plies played, the path, and whether One has kept the win.
    type State = (u8, u64, bool);
    type Move = u64;

    fn start(&self) -> Self::State {
        (0, 0, true)
    }

    fn player(&self, state: &Self::State) -> Player {
        if state.0.is_multiple_of(2) { Player::One } else { Player::Two }
    }

    fn successors(&self, &state: &Self::State) -> impl Iterator<Item = (u64, Self::State)> {
        let ((plies, path, is_kept), is_ones) = (state, self.player(&state) == Player::One);
        let next = move |step: u64| {
            let keeps = !is_ones || step == path % 11;
            ((plies + 1) % 254, path.wrapping_mul(64) + step, is_kept && keeps)
        };
        is_ones.then_some((64, state)).into_iter().chain((0..28).map(move |it| (it, next(it))))
    }

    fn outcome(&self, &(plies, _, is_kept): &Self::State) -> Option<Outcome> {
        (plies == 7 && is_kept).then_some(Outcome::win(Player::One))
    }
}

#[test]
fn a_small_limit_leaves_time_to_find_a_quick_win() {
    let minmax = Minmax::with_budget(&Needle, &Budget::new().threads(1).memory(4 << 20));
    assert_eq!(minmax.value(&Needle.start()).unwrap(), Value::win(Player::One, 7));
}
