//! Connect Four on the command line, for one machine or several.

use attractor::games::connect_four::{Board, ConnectFour};

use super::Show;

#[derive(Clone, Copy)]
pub struct Size {
    pub columns: u32,
    pub rows: u32,
}

impl Size {
    pub const SMALL: Self = Self { columns: 4, rows: 4 };
    pub const USUAL: Self = Self { columns: 7, rows: 6 };

    /// The game, and its label.
    pub fn game(self, no_symmetry: bool) -> attractor::Result<(ConnectFour, String)> {
        let Self { columns, rows } = self;
        Ok((
            ConnectFour::new(columns, rows)?.fold_symmetry(!no_symmetry),
            format!("Connect Four {columns}x{rows}"),
        ))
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

impl Show for ConnectFour {
    fn board(&self, board: &Board) -> String {
        self.draw(board)
    }
}
