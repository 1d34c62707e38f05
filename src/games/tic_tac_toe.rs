//! Three in a row on a board of three by three.

use super::square::{self, Cells, Symmetries};
use crate::{Game, Indexed, Outcome, Player, Result};

/// Player One is X and moves first. Cells are numbered 1 to 9, row by row.
#[derive(Clone, Debug)]
pub struct TicTacToe {
    lines: [u16; 16],
    symmetries: Symmetries,
}

/// The marks on the board.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "store", derive(serde::Serialize, serde::Deserialize))]
pub struct Board(Cells);

const ALL_CELLS: u16 = 0x1ff;

impl Board {
    #[inline]
    fn cells_of(self, player: Player) -> u16 {
        (self.0 >> (16 * player as u32)) as u16
    }

    #[inline]
    fn filled(self) -> u16 {
        self.cells_of(Player::One) | self.cells_of(Player::Two)
    }

    #[inline]
    fn toggled(self, player: Player, cell: u8) -> Self {
        Self(self.0 ^ 1 << (16 * player as u8 + cell))
    }

    fn rows(self) -> impl Iterator<Item = impl Iterator<Item = (u8, char)>> {
        let has = move |player, cell: u8| self.cells_of(player) >> cell & 1 == 1;
        let symbol =
            move |cell| (cell + 1, super::symbol(has(Player::One, cell), has(Player::Two, cell)));
        (0..3).map(move |row| (3 * row..3 * row + 3).map(symbol))
    }
}

impl std::fmt::Debug for Board {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let rows: Vec<String> =
            self.rows().map(|row| row.map(|(_, symbol)| symbol).collect()).collect();
        f.write_str(&rows.join("/"))
    }
}

impl TicTacToe {
    /// The usual game, with its eight symmetries folded.
    pub fn new() -> Self {
        Self { lines: square::lines(3), symmetries: Symmetries::new(3, true) }
    }

    /// With `false`, symmetric positions are told apart.
    #[must_use]
    pub fn fold_symmetry(self, is_folded: bool) -> Self {
        Self { symmetries: Symmetries::new(3, is_folded), ..self }
    }

    /// The board after `cells` are marked in turn.
    ///
    /// # Errors
    ///
    /// As [`replay`](crate::replay).
    pub fn position(&self, cells: impl IntoIterator<Item = u8>) -> Result<Board> {
        crate::replay(self, self.start(), cells)
    }

    /// A heuristic for X: the lines with no O, less the lines with no X.
    pub fn open_lines(&self, board: &Board) -> i32 {
        let without = |player| {
            self.lines[..8].iter().filter(|&line| line & board.cells_of(player) == 0).count()
        };
        without(Player::Two) as i32 - without(Player::One) as i32
    }

    /// The board as text, with each free cell's number.
    pub fn draw(&self, board: &Board) -> String {
        let show = |(cell, symbol): (u8, char)| {
            if symbol == '.' { format!(" {cell}") } else { format!(" {symbol}") }
        };
        board.rows().map(|row| row.map(show).collect()).collect::<Vec<String>>().join("\n")
    }
}

impl Default for TicTacToe {
    fn default() -> Self {
        Self::new()
    }
}

/// The numbers of the set bits.
#[inline]
fn members(mut cells: u16) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let cell = (cells != 0).then(|| cells.trailing_zeros() as u8)?;
        cells &= cells - 1;
        Some(cell)
    })
}

impl Game for TicTacToe {
    type State = Board;
    type Move = u8;

    fn start(&self) -> Board {
        Board(0)
    }

    #[inline]
    fn player(&self, board: &Board) -> Player {
        if board.0.count_ones().is_multiple_of(2) { Player::One } else { Player::Two }
    }

    #[inline]
    fn successors(&self, &board: &Board) -> impl Iterator<Item = (u8, Board)> {
        let mover = self.player(&board);
        members(ALL_CELLS & !board.filled()).map(move |cell| (cell + 1, board.toggled(mover, cell)))
    }

    #[inline]
    fn outcome(&self, board: &Board) -> Option<Outcome> {
        let last_mover = !self.player(board);
        if square::has_line(&self.lines, board.cells_of(last_mover)) {
            return Some(Outcome::win(last_mover));
        }
        (board.filled() == ALL_CELLS).then_some(Outcome::DRAW)
    }

    #[inline]
    fn canonical(&self, board: Board) -> Board {
        Board(self.symmetries.least_image(board.0))
    }

    #[inline]
    fn key(&self, board: &Board) -> Option<u64> {
        Some(board.0.into())
    }
}

impl Indexed for TicTacToe {
    fn index_count(&self) -> u64 {
        3u64.pow(9)
    }

    fn index(&self, board: &Board) -> u64 {
        self.symmetries.index(board.0).into()
    }

    fn state_at(&self, index: u64) -> Option<Board> {
        let board = Board(self.symmetries.board_at(index.try_into().ok()?)?);
        let count = |player| board.cells_of(player).count_ones();
        let took_turns = matches!(count(Player::One).checked_sub(count(Player::Two)), Some(0 | 1));
        let played_on = square::has_line(&self.lines, board.cells_of(self.player(&board)));
        (took_turns && !played_on).then_some(board)
    }

    fn predecessors(&self, &board: &Board) -> Option<impl Iterator<Item = Board>> {
        let last_mover = !self.player(&board);
        Some(members(board.cells_of(last_mover)).map(move |cell| board.toggled(last_mover, cell)))
    }
}
