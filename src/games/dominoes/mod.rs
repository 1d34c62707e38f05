//! Dominoes, also known as Domineering.

mod axis;
mod cells;
mod knowledge;
mod symmetry;
mod territory;

use std::fmt;

use super::judgements::Ranked;
use crate::{Candidate, Error, Game, Goal, Indexed, Outcome, Player, Result};
use axis::Axis;
use symmetry::Mirrors;

/// One player lays dominoes along columns and the other along rows. Whoever cannot, loses.
#[derive(Clone, Debug)]
pub struct Dominoes {
    rows: u8,
    columns: u8,
    cells: u128,
    /// Player One's direction, then Two's.
    axes: [Axis; 2],
    first: Direction,
    mirrors: Option<Mirrors>,
}

/// The way that a player's dominoes lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Two cells of a column.
    Vertical,
    /// Two cells of a row.
    Horizontal,
}

/// The covered cells, a bit for each, row by row. Their number tells whose turn it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "store", derive(serde::Serialize, serde::Deserialize))]
pub struct Board(u128);

/// A move, named by the top or left cell of the domino: `b2` is the second column and row.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Cell {
    number: u8,
    columns: u8,
}

impl Dominoes {
    /// A board with its mirror symmetries folded, on which player One is vertical.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] unless the board has 1 to 128 cells.
    pub fn new(rows: u32, columns: u32) -> Result<Self> {
        let area = rows.saturating_mul(columns);
        if !(1..=128).contains(&area) {
            return Err(Error::Invalid(format!(
                "a board of {rows}x{columns} is not possible: it must have 1 to 128 cells"
            )));
        }
        Ok(Self {
            rows: rows as u8,
            columns: columns as u8,
            cells: u128::MAX >> (128 - area),
            axes: [Axis::vertical(rows, columns), Axis::horizontal(rows, columns)],
            first: Direction::Vertical,
            mirrors: Some(Mirrors::new(rows, columns)),
        })
    }

    /// Sets the direction of player One, who starts.
    #[must_use]
    pub fn first(mut self, direction: Direction) -> Self {
        if std::mem::replace(&mut self.first, direction) != direction {
            self.axes.reverse();
        }
        self
    }

    /// With `false`, mirrored positions are told apart.
    #[must_use]
    pub fn fold_symmetry(self, is_folded: bool) -> Self {
        Self {
            mirrors: is_folded.then(|| Mirrors::new(self.rows.into(), self.columns.into())),
            ..self
        }
    }

    /// A heuristic for the mover: my placements less yours.
    #[inline]
    pub fn mobility(&self, board: &Board) -> i32 {
        let (mine, yours, free) = self.sides(board);
        mine.placements(free).count_ones() as i32 - yours.placements(free).count_ones() as i32
    }

    /// A heuristic for the mover: the dominoes that I can lay whatever you do, less yours.
    #[inline]
    pub fn safe_moves(&self, board: &Board) -> i32 {
        let (mine, yours, free) = self.sides(board);
        let safe =
            |own: &Axis, other: &Axis| own.packing(free & !other.reach(free)).count_ones() as i32;
        safe(mine, yours) - safe(yours, mine)
    }

    /// The board as text.
    pub fn draw(&self, board: &Board) -> String {
        let is_covered = |row, column| board.0 >> (row * self.columns + column) & 1 == 1;
        super::grid(
            self.rows,
            self.columns,
            |row, column| if is_covered(row, column) { '#' } else { '.' },
        )
    }

    /// The mover's axis, the opponent's, and the free cells.
    #[inline(always)]
    fn sides(&self, board: &Board) -> (&Axis, &Axis, u128) {
        let mover = self.player(board);
        (&self.axes[mover as usize], &self.axes[!mover as usize], self.cells & !board.0)
    }

    /// The moves that lay a domino along `axis` on each of `placements`.
    #[inline(always)]
    fn lay(
        &self,
        board: Board,
        axis: &Axis,
        mut placements: u128,
    ) -> impl Iterator<Item = (Cell, Board)> {
        std::iter::from_fn(move || {
            let number = (placements != 0).then(|| placements.trailing_zeros() as u8)?;
            let cell = placements.isolate_lowest_one();
            placements ^= cell;
            Some((Cell { number, columns: self.columns }, Board(board.0 ^ axis.covered_by(cell))))
        })
    }
}

impl Game for Dominoes {
    type State = Board;
    type Move = Cell;

    fn start(&self) -> Board {
        Board(0)
    }

    #[inline(always)]
    fn player(&self, board: &Board) -> Player {
        if board.0.count_ones() & 2 == 0 { Player::One } else { Player::Two }
    }

    #[inline(always)]
    fn successors(&self, board: &Board) -> impl Iterator<Item = (Cell, Board)> {
        let (mine, _, free) = self.sides(board);
        self.lay(*board, mine, mine.placements(free))
    }

    #[inline(always)]
    fn outcome(&self, board: &Board) -> Option<Outcome> {
        let (mine, _, free) = self.sides(board);
        (mine.placements(free) == 0).then(|| Outcome::win(!self.player(board)))
    }

    #[inline(always)]
    fn canonical(&self, board: Board) -> Board {
        self.mirrors.as_ref().map_or(board, |mirrors| Board(mirrors.least_image(board.0)))
    }

    #[inline(always)]
    fn candidates(
        &self,
        board: &Board,
        goal: Goal,
    ) -> impl Iterator<Item = Candidate<Cell, Board>> {
        self.candidates_by(board, goal, |term| knowledge::WEIGHTS[term])
    }

    #[inline(always)]
    fn key(&self, board: &Board) -> Option<u64> {
        // Only boards of up to 52 cells have a key, since a wider one would not pack into a small
        // table.
        (self.cells >> 52 == 0).then_some(board.0 as u64)
    }
}

/// The covered cells are the index. Their count is even, so the first cell follows from the rest
/// and is left out.
impl Indexed for Dominoes {
    fn index_count(&self) -> u64 {
        u64::try_from(self.cells / 2 + 1).unwrap_or(u64::MAX)
    }

    #[inline(always)]
    fn index(&self, board: &Board) -> u64 {
        (self.canonical(*board).0 >> 1) as u64
    }

    #[inline(always)]
    fn state_at(&self, index: u64) -> Option<Board> {
        let board = Board(u128::from(index) << 1 | u128::from(index.count_ones() % 2));
        (self.canonical(board) == board).then_some(board)
    }

    #[inline(always)]
    fn predecessors(&self, board: &Board) -> Option<impl Iterator<Item = Board>> {
        let (_, last_movers, _) = self.sides(board);
        Some(
            self.lay(*board, last_movers, last_movers.placements(board.0))
                .map(|(_, before)| before),
        )
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&super::cell_name(self.number / self.columns, self.number % self.columns))
    }
}

impl fmt::Debug for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
