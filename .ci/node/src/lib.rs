//! The solvers, as a web page would call them.

#![cfg(target_family = "wasm")]

use std::time::Duration;

use attractor::games::{ConnectFour, TicTacToe};
use attractor::{Budget, Game, Minmax, Solver, Tablebase};
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

/// The value of Connect Four 4x4, and the positions that it has.
#[wasm_bindgen]
pub fn solve(threads: usize) -> Result<String, JsError> {
    let game = ConnectFour::new(4, 4)?.fold_symmetry(false);
    let solution = attractor::solve_from(&game, [game.start()], &Budget::new().threads(threads))?;
    Ok(format!("{}, {}", solution.value(&game.start())?, solution.positions()))
}

/// The value of tic-tac-toe after two moves.
#[wasm_bindgen]
pub fn tablebase(first: u8, second: u8) -> Result<String, JsError> {
    let game = TicTacToe::new();
    let tablebase = Tablebase::solve(&game, &Budget::new())?;
    Ok(tablebase.value(&game.position([first, second])?)?.to_string())
}

/// The value of a position of Connect Four 7x6.
#[wasm_bindgen]
pub fn search(moves: &str, seconds: f64) -> Result<String, JsError> {
    let game = ConnectFour::new(7, 6)?;
    let minmax = Minmax::with_budget(&game, &Budget::new().time(Duration::from_secs_f64(seconds)));
    Ok(minmax.value(&game.position(moves)?)?.to_string())
}
