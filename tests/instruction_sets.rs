//! Cross-checks for release builds, whose hot loops are compiled once for each instruction set.
//! `.ci/run` runs them on each set that the machine has. They are kept apart from the suite, which
//! would take too long to compile that way.

use attractor::games::{ConnectFour, Dominoes, Kalah, Quixo};
use attractor::{
    Budget, Game, Lookahead, Minmax, Payoff, Player, Solver, Tablebase, Value, Verdict, Viewpoint,
    solve,
};

/// Minmax with all the game's knowledge against the attractor, which is held to the rules.
fn assert_solvers_agree<G: Game<P>, P: Payoff>(game: &G, positions: u64, start: Value) {
    let (solution, minmax) = (solve(game).unwrap(), Minmax::new(game));
    solution.verify().unwrap();
    assert_eq!((solution.positions(), minmax.value(&game.start()).unwrap()), (positions, start));
    for (state, value) in solution.iter() {
        assert_eq!(minmax.score(state).unwrap(), value.score(), "{state:?}");
        assert_eq!(minmax.value(state).unwrap(), value, "{state:?}");
    }
}

#[test]
fn connect_four() {
    assert_solvers_agree(
        &ConnectFour::new(4, 4).unwrap().fold_symmetry(false),
        161_029,
        Value::DRAW,
    );
    // Large enough for threads and the leaf table.
    let game = ConnectFour::new(6, 4).unwrap();
    assert_eq!(Minmax::new(&game).value(&game.start()).unwrap(), Value::win(Player::Two, 24));
}

#[test]
fn dominoes() {
    let (game, value) =
        (Dominoes::new(5, 5).unwrap().fold_symmetry(false), Value::win(Player::Two, 12));
    assert_solvers_agree(&game, 455_317, value);
    let lookahead = Lookahead::new(&game, Viewpoint::Mover, |board| game.mobility(board));
    assert_eq!(lookahead.to_depth(&game.start(), 12).unwrap().verdict, Verdict::Exact(value));
}

#[test]
fn kalah() {
    let game = Kalah::new(4, 2).unwrap();
    assert_solvers_agree(&game, solve(&game).unwrap().positions(), Value::new(6, 12));
}

#[test]
fn quixo() {
    let game = Quixo::new(3).unwrap().fold_symmetry(false);
    assert_solvers_agree(&game, 32_027, Value::win(Player::One, 7));
    let tablebase = Tablebase::solve(&game, &Budget::new()).unwrap();
    assert!(
        solve(&game).unwrap().iter().all(|(board, value)| tablebase.value(board).unwrap() == value)
    );
}
