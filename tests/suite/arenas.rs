//! Small arenas on which solvers commonly go wrong.

use attractor::{
    Budget, Ending, Error, Game, Minmax, Player, Solver, Tablebase, Value, solve, solve_from,
};

use crate::solvers::assert_solves;
use crate::support::TestArena;

pub const SEVEN: &str = "a One b d; b Two c e; c One d; d Two e g; e One f; f +1; g -1";

fn assert_start(text: &str, value: Value, best_move: usize) {
    let arena = TestArena::parse(text);
    let solution = solve_from(&arena, arena.spots(), &Budget::new()).unwrap();
    let tablebase = Tablebase::solve(&arena, &Budget::new()).unwrap();
    for solver in [&solution as &dyn Solver<_, _>, &Minmax::new(&arena), &tablebase] {
        assert_eq!(
            (solver.value(&arena.start()).unwrap(), solver.best_move(&arena.start()).unwrap()),
            (value, best_move)
        );
        assert_solves(solver, &arena);
    }
}

#[test]
fn seven_positions() {
    assert_start(SEVEN, Value::win(Player::Two, 4), 0);
}

#[test]
fn endless_play_is_a_draw_and_the_line_says_so() {
    let text = "r One b lost; b Two r won; lost -1; won +1";
    assert_start(text, Value::DRAW, 0);
    let arena = TestArena::parse(text);
    let line = solve(&arena).unwrap().best_line(&arena.start()).unwrap();
    assert_eq!((line.moves, line.ending), (vec![0, 0], Ending::Repetition));
}

#[test]
fn every_move_has_an_exact_value() {
    let arena = TestArena::parse(
        "r One p tie q won; x One won; p Two lost won; q Two x; tie 0; won +1; lost -1",
    );
    let expected = [
        Value::win(Player::Two, 2),
        Value::DRAW,
        Value::win(Player::One, 3),
        Value::win(Player::One, 1),
    ];
    assert_eq!(
        Minmax::new(&arena).move_values(&arena.start()).unwrap(),
        expected.into_iter().enumerate().collect::<Vec<_>>()
    );
}

#[test]
fn an_extra_turn_keeps_the_sign() {
    assert_start(
        "r One tie b; b One lost won; tie 0; lost -1; won +1",
        Value::win(Player::One, 2),
        1,
    );
}

#[test]
fn a_winning_move_must_make_progress() {
    assert_start("r One b c; d One won; b Two r; c Two d; won +1", Value::win(Player::One, 3), 1);
}

#[test]
fn a_repetition_on_the_path_is_not_cached_as_a_draw() {
    assert_start("r Two a b; a One b won; b Two a; won +1", Value::win(Player::One, 3), 1);
}

#[test]
fn only_the_exit_of_a_loop_collects_its_score() {
    assert_start("r One b small; b Two r large; small +1; large +3", Value::new(1, 1), 1);
    assert_start("r One b small; b Two r large; small -2; large +3", Value::DRAW, 0);
}

#[test]
fn a_lost_side_delays() {
    assert_start("r One lost p; q One lost; p Two q; lost -1", Value::win(Player::Two, 3), 1);
}

#[test]
fn a_distance_does_not_depend_on_the_route() {
    let arena = TestArena::parse("r One p x; q One x; y One won; p Two q; x Two y; won +1");
    let minmax = Minmax::new(&arena);
    assert_eq!(minmax.value(&arena.start()).unwrap(), Value::win(Player::One, 3));
    assert_eq!(minmax.value(&arena.named("x")).unwrap(), Value::win(Player::One, 2));
}

#[test]
fn a_constant_hash_changes_nothing() {
    let arena = TestArena::parse(
        "r One tie p; q One lost won; s One won; p Two q s; tie 0; lost -1; won +1",
    );
    let arena = TestArena { has_constant_hash: true, ..arena };
    assert_eq!(Minmax::new(&arena).value(&arena.start()).unwrap(), Value::win(Player::One, 3));
    assert_solves(&solve(&arena).unwrap(), &arena);
}

#[test]
fn a_stuck_state_is_an_error_that_names_it() {
    let arena = TestArena::parse("r One tie s; s Two; tie 0");
    let errors = [
        solve(&arena).unwrap_err(),
        Minmax::new(&arena).value(&arena.start()).unwrap_err(),
        Tablebase::solve(&arena, &Budget::new()).unwrap_err(),
    ];
    assert!(
        errors.iter().all(|error| matches!(error, Error::Stuck(state) if state == "spot 1")),
        "{errors:?}"
    );
}

#[test]
fn a_solution_counts_and_refuses_what_it_lacks() {
    let arena = TestArena::parse(&format!("{SEVEN}; island 0"));
    let solution = solve(&arena).unwrap();
    assert_eq!(solution.counts(), attractor::Counts { one: 2, drawn: 0, two: 5 });
    let all = solve_from(&arena, arena.spots(), &Budget::new()).unwrap();
    assert_eq!(all.counts(), attractor::Counts { one: 2, drawn: 1, two: 5 });
    assert_eq!(solution.longest_win(), Some((&arena.start(), Value::win(Player::Two, 4))));
    assert!(matches!(solution.value(&arena.named("island")), Err(Error::Unsolved(_))));
    assert!(matches!(solution.best_move(&arena.named("f")), Err(Error::GameOver(_))));
}
