//! The bundled games: their knowledge is right, and all solvers agree on them.

use attractor::games::dominoes::Direction;
use attractor::games::word_game::{Accents, WordList};
use attractor::games::{
    ConnectFour, Dominoes, Kalah, Matchsticks, Quixo, Race, TicTacToe, WordGame,
};
use attractor::{
    Budget, Dice, Error, Game, Indexed, Limit, Minmax, Payoff, Plain, Solver, Tablebase, check,
    check_index, solve, solve_from,
};
use proptest::prelude::*;

use crate::support::{cases, reference_values};

/// Every solver, with the hooks and without, against the reference on every position.
fn assert_all_agree<G: Game<P>, P: Payoff>(game: &G) {
    let plain = Plain(game);
    let (solution, tuned, bare) = (solve(game).unwrap(), Minmax::new(game), Minmax::new(&plain));
    let cramped = Minmax::with_budget(game, &Budget::new().memory(1 << 20));
    for (state, value) in reference_values(game, [game.start()]) {
        assert_eq!(cramped.score(&state).unwrap(), value.score(), "{state:?}");
        assert_eq!(
            [solution.value(&state), tuned.value(&state), bare.value(&state)].map(Result::unwrap),
            [value; 3],
            "{state:?}"
        );
        assert_eq!(solution.best_move(&state).ok(), bare.best_move(&state).ok());
    }
}

/// Tuned minmax against the attractor on the plain rules, on every position from `start`.
fn assert_knowledge_holds<G: Game<P>, P: Payoff>(game: &G, start: G::State) {
    let plain = Plain(game);
    let solution = solve_from(&plain, [start], &Budget::new()).unwrap();
    let (by_score, by_value) = (Minmax::new(game), Minmax::new(game));
    for (state, value) in solution.iter() {
        assert!(game.outcome(state).is_some() || game.bounds(state).contains(value), "{state:?}");
        assert_eq!(
            (by_score.score(state).unwrap(), by_value.value(state).unwrap()),
            (value.score(), value),
            "{state:?}"
        );
    }
}

fn assert_tablebase_agrees<G: Indexed<P>, P: Payoff>(game: &G) {
    let (plain, tablebase) =
        (Plain(game), Tablebase::solve(game, &Budget::new().threads(3)).unwrap());
    assert!(
        solve(&plain)
            .unwrap()
            .iter()
            .all(|(state, value)| tablebase.value(state).unwrap() == value)
    );
}

/// A position after `plies` random moves that do not end the game, and as many more as it takes
/// to leave few enough positions to test them all.
fn late_position<G: Game<P>, P: Payoff>(game: &G, plies: usize, dice: &mut Dice) -> G::State {
    let mut advance = |state: G::State| {
        let going_on = game
            .successors(&state)
            .map(|(_, next)| next)
            .filter(|next| game.outcome(next).is_none());
        dice.pick(going_on.collect()).unwrap_or(state)
    };
    let mut state = (0..plies).fold(game.start(), |state, _| advance(state));
    while let Err(error) =
        solve_from(&Plain(game), [state.clone()], &Budget::new().positions(5_000))
    {
        assert!(matches!(error, Error::Stopped { limit: Limit::Positions, .. }), "{error}");
        state = advance(state);
    }
    state
}

proptest! {
    #![proptest_config(cases(24))]

    #[test]
    fn matchsticks(matches in 0..120u32, takes in prop::collection::vec(1..8u32, 1..4), is_misere: bool) {
        let game = Matchsticks::new(matches, takes).unwrap().misere(is_misere);
        assert_all_agree(&game);
        assert!(check(&game).unwrap().is_exhaustive);
    }

    #[test]
    fn races(target in 1..60u32, steps in prop::collection::vec(1..6u32, 1..4), draw_at in 0..60u32) {
        let game = Race::new(target, steps).unwrap().draw_at(draw_at % (target + 1)).unwrap();
        assert_all_agree(&game);
        assert!(check(&game).unwrap().is_exhaustive);
    }

    #[test]
    fn word_games(words in prop::collection::vec("[abc]{1,7}", 1..40)) {
        let list = WordList::parse(&words.join("\n"), Accents::Fold).unwrap();
        for game in [Ok(WordGame::new(&list)), WordGame::ghost(&list)].into_iter().flatten() {
            assert_all_agree(&game);
            assert!(check(&game).unwrap().is_exhaustive);
        }
    }

    #[test]
    fn dominoes(rows in 1..9u32, columns in 1..9u32, is_vertical: bool) {
        let direction = if is_vertical { Direction::Vertical } else { Direction::Horizontal };
        let game = Dominoes::new(rows, columns.min(16 / rows)).unwrap().first(direction);
        assert_all_agree(&game);
        assert_tablebase_agrees(&game);
    }

    #[test]
    fn connect_four(columns in 1..11u32, rows in 1..11u32) {
        assert_all_agree(&ConnectFour::new(columns, rows.min(10 / columns)).unwrap());
    }

    #[test]
    fn kalah(pits in 1..4u32, seeds in 1..7u32) {
        assert_all_agree(&Kalah::new(pits, seeds.min(6 / pits)).unwrap());
    }
}

#[test]
fn tic_tac_toe_and_quixo() {
    assert_all_agree(&TicTacToe::new());
    for is_folded in [true, false] {
        assert_tablebase_agrees(&TicTacToe::new().fold_symmetry(is_folded));
        assert_tablebase_agrees(&Quixo::new(3).unwrap().fold_symmetry(is_folded));
    }
    let quixo = Quixo::new(3).unwrap();
    assert_knowledge_holds(&quixo, quixo.start());
}

#[test]
fn connect_four_knowledge_holds_on_small_boards_and_late_positions() {
    for (columns, rows) in [(4, 4), (5, 3)] {
        let game = ConnectFour::new(columns, rows).unwrap();
        assert_knowledge_holds(&game, game.start());
    }
    let mut dice = Dice::new(1);
    for (columns, rows) in [
        (7, 6),
        (6, 5),
        (5, 6),
        (7, 5),
        (8, 7),
        (9, 6),
        (12, 4),
        (4, 15),
        (2, 31),
        (1, 63),
        (32, 1),
    ] {
        let game = ConnectFour::new(columns, rows).unwrap();
        for _ in 0..12 {
            let start = late_position(&game, (columns * rows) as usize - 11, &mut dice);
            assert_knowledge_holds(&game, start);
        }
    }
}

#[test]
fn dominoes_knowledge_holds_on_small_boards_and_late_positions() {
    for (rows, columns) in [(4, 5), (5, 4), (3, 7), (2, 11)] {
        let game = Dominoes::new(rows, columns).unwrap();
        assert_knowledge_holds(&game, game.start());
    }
    let mut dice = Dice::new(1);
    for (rows, columns, plies) in [(8, 8, 18), (9, 9, 25), (11, 11, 41), (2, 64, 48), (8, 16, 44)] {
        let game = Dominoes::new(rows, columns).unwrap();
        for _ in 0..12 {
            let start = late_position(&game, plies, &mut dice);
            assert_knowledge_holds(&game, start);
        }
    }
}

#[test]
#[ignore = "takes minutes"]
fn knowledge_holds_on_every_position_of_larger_boards() {
    for (columns, rows) in [(5, 4), (4, 5), (4, 6), (6, 3)] {
        let game = ConnectFour::new(columns, rows).unwrap();
        assert_knowledge_holds(&game, game.start());
    }
    for (rows, columns) in [(5, 5), (4, 7), (7, 4), (5, 6), (6, 5), (3, 10)] {
        let game = Dominoes::new(rows, columns).unwrap();
        assert_knowledge_holds(&game, game.start());
    }
}

#[test]
fn every_board_game_passes_check() {
    assert!(check_index(&TicTacToe::new()).unwrap().is_exhaustive);
    assert!(check_index(&Quixo::new(3).unwrap()).unwrap().is_exhaustive);
    assert!(check_index(&Dominoes::new(4, 4).unwrap()).unwrap().is_exhaustive);
    assert!(check(&ConnectFour::new(4, 3).unwrap()).unwrap().is_exhaustive);
    assert!(check(&Kalah::new(3, 2).unwrap()).unwrap().is_exhaustive);
}

#[test]
fn the_large_games_pass_check() {
    assert!(!check(&ConnectFour::new(7, 6).unwrap()).unwrap().is_exhaustive);
    assert!(!check(&Dominoes::new(8, 8).unwrap()).unwrap().is_exhaustive);
    assert!(!check(&Kalah::new(6, 4).unwrap()).unwrap().is_exhaustive);
}

#[test]
#[ignore = "takes a minute"]
fn quixo_4_passes_check() {
    assert!(!check_index(&Quixo::new(4).unwrap()).unwrap().is_exhaustive);
}

#[test]
fn impossible_parameters_and_illegal_moves_are_named() {
    let usual = ConnectFour::new(7, 6).unwrap();
    for (error, cause) in [
        (ConnectFour::new(8, 8).unwrap_err(), "at most 64"),
        (ConnectFour::new(0, u32::MAX).unwrap_err(), "needs a cell"),
        (Dominoes::new(12, 11).unwrap_err(), "1 to 128 cells"),
        (Kalah::new(6, 22).unwrap_err(), "255 seeds"),
        (Quixo::new(259).unwrap_err(), "3 or 4"),
        (Matchsticks::new(5, [1, 0]).unwrap_err(), "above 0"),
        (Race::new(5, [1]).unwrap().draw_at(6).unwrap_err(), "past the target"),
        (usual.position("448").unwrap_err(), "move 3 of \"448\" is illegal: \"8\" is not a column"),
        (usual.position("4444444").unwrap_err(), "column 4 is full"),
        (usual.position("12121212").unwrap_err(), "already over"),
        (TicTacToe::new().position([5, 5]).unwrap_err(), "5 is not a legal move at .../.X./..."),
    ] {
        assert!(error.to_string().contains(cause), "{error}");
    }
    assert_eq!(usual.position("4, 4 5").unwrap(), usual.position("445").unwrap());
}
