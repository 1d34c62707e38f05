//! Connect Four on the command line, for one machine or several.

use attractor::games::connect_four::{Bits, Board, ConnectFour};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Show;

#[derive(Clone, Copy)]
pub struct Size {
    pub columns: u32,
    pub rows: u32,
}

impl Size {
    pub const SMALL: Self = Self { columns: 4, rows: 4 };
    pub const USUAL: Self = Self { columns: 7, rows: 6 };

    /// The game in 64 bits, and its label.
    pub fn game(self, no_symmetry: bool) -> attractor::Result<(ConnectFour, String)> {
        Ok(self.labelled(ConnectFour::new(self.columns, self.rows)?, no_symmetry))
    }

    /// The same in 128 bits.
    pub fn wide_game(self, no_symmetry: bool) -> attractor::Result<(ConnectFour<u128>, String)> {
        Ok(self.labelled(ConnectFour::wide(self.columns, self.rows)?, no_symmetry))
    }

    fn labelled<B: Bits>(
        self,
        game: ConnectFour<B>,
        no_symmetry: bool,
    ) -> (ConnectFour<B>, String) {
        (game.fold_symmetry(!no_symmetry), format!("Connect Four {}x{}", self.columns, self.rows))
    }
}

impl std::str::FromStr for Size {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = |(columns, rows): (&str, &str)| {
            Some(Self { columns: columns.trim().parse().ok()?, rows: rows.trim().parse().ok()? })
        };
        text.split_once(['x', 'X', '×']).and_then(parse).ok_or("expected columns x rows, as in 7x6")
    }
}

/// A width of board that can be saved.
pub trait Width: Bits + Serialize + DeserializeOwned {}

impl<B: Bits + Serialize + DeserializeOwned> Width for B {}

impl<B: Width> Show for ConnectFour<B> {
    fn board(&self, board: &Board<B>) -> String {
        self.draw(board)
    }

    /// Columns need no commas, as in 4453.
    fn after(&self, _: &Board<B>, typed: &[String]) -> super::Result<Board<B>> {
        Ok(self.position(&typed.join(","))?)
    }
}
