//! The bundled games. They use only the public API, so each is also a model to copy: the rules are
//! in a game's `mod.rs`, and its tuned knowledge in files beside it.

pub mod connect_four;
pub mod cram;
pub mod dominoes;
mod judgements;
pub mod kalah;
pub mod matchsticks;
pub mod quixo;
pub mod race;
mod square;
pub mod tic_tac_toe;
pub mod word_game;

pub use connect_four::ConnectFour;
pub use cram::Cram;
pub use dominoes::Dominoes;
#[doc(hidden)]
pub use judgements::Ranked;
pub use kalah::Kalah;
pub use matchsticks::Matchsticks;
pub use quixo::Quixo;
pub use race::Race;
pub use tic_tac_toe::TicTacToe;
pub use word_game::WordGame;

use crate::{Error, Result};

/// The amounts that a move may take or add, in the order given and without repeats.
fn amounts(what: &str, given: impl IntoIterator<Item = u32>) -> Result<Vec<u32>> {
    let mut seen = std::collections::HashSet::new();
    let amounts: Vec<u32> = given.into_iter().filter(|&amount| seen.insert(amount)).collect();
    if amounts.is_empty() || amounts.contains(&0) {
        return Err(Error::Invalid(format!(
            "the {what} must be one or more numbers above 0, not {amounts:?}"
        )));
    }
    Ok(amounts)
}

/// The name of a cell, with columns lettered from the left and rows numbered from the top.
fn cell_name(row: u8, column: u8) -> String {
    let letter = |index: u8| char::from(b'a' + index);
    let prefix: String = (column / 26).checked_sub(1).map(letter).into_iter().collect();
    format!("{prefix}{}{}", letter(column % 26), u32::from(row) + 1)
}

/// A board as text, labelled to match [`cell_name`].
fn grid(rows: u8, columns: u8, symbol: impl Fn(u8, u8) -> char) -> String {
    let letters =
        (0..columns).map(|column| format!("{:>2}", cell_name(0, column).trim_end_matches('1')));
    let mut text = format!("  {}", letters.collect::<String>());
    for row in 0..rows {
        text += &format!("\n{:>2}", row + 1);
        text.extend((0..columns).flat_map(|column| [' ', symbol(row, column)]));
    }
    text
}

/// X for a cell of player One, O for one of player Two.
fn symbol(is_ones: bool, is_twos: bool) -> char {
    match (is_ones, is_twos) {
        (true, _) => 'X',
        (_, true) => 'O',
        _ => '.',
    }
}
