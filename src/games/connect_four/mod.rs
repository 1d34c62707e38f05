//! Connect Four, on any board that fits 64 bits.

mod follow_up;
mod knowledge;
mod ranking;
mod shape;

use crate::{Bounds, Candidate, Error, Game, Goal, Outcome, Player, Result, Value};
use shape::Shape;

/// Players drop stones into columns, and four in a line win. Columns are numbered from 1.
#[derive(Clone, Debug)]
pub struct ConnectFour {
    shape: Shape,
    is_folded: bool,
}

/// The stones. Each column has a bit for each cell, set for the mover's stones, and then one more
/// set bit just above its top stone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "store", derive(serde::Serialize, serde::Deserialize))]
pub struct Board(u64);

/// A board, unpacked.
#[derive(Clone, Copy)]
struct Stones {
    movers: u64,
    opponents: u64,
}

impl Stones {
    #[inline(always)]
    fn all(self) -> u64 {
        self.movers | self.opponents
    }

    #[inline(always)]
    fn mover(self) -> Player {
        if self.all().count_ones().is_multiple_of(2) { Player::One } else { Player::Two }
    }
}

impl ConnectFour {
    /// A board of `columns` by `rows`, with its mirror symmetry folded. The usual one is 7 by 6.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] unless `columns * (rows + 1)` is at most 64, and neither is 0.
    pub fn new(columns: u32, rows: u32) -> Result<Self> {
        if columns == 0 || rows == 0 || columns.saturating_mul(rows.saturating_add(1)) > 64 {
            return Err(Error::Invalid(format!(
                "a board of {columns}x{rows} is not possible: it needs a cell, and columns x (rows + 1) \
                 may be at most 64"
            )));
        }
        Ok(Self { shape: Shape::new(columns, rows), is_folded: true })
    }

    /// With `false`, mirrored positions are told apart.
    #[must_use]
    pub fn fold_symmetry(self, is_folded: bool) -> Self {
        Self { is_folded, ..self }
    }

    /// The board after `moves`, such as `"4453"`: a digit for each column played. On a board of
    /// more than nine columns, put commas between the numbers.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`], naming the first move that cannot be played.
    pub fn position(&self, moves: &str) -> Result<Board> {
        let is_separator = |c: char| c == ',' || c.is_whitespace();
        let names: Vec<&str> = if self.shape.columns > 9 && moves.contains(is_separator) {
            moves.split(is_separator).filter(|name| !name.is_empty()).collect()
        } else {
            moves.matches(|c| !is_separator(c)).collect()
        };
        (1..).zip(names).try_fold(self.start(), |board, (turn, name)| {
            let column = name
                .parse()
                .ok()
                .filter(|&column| (1..=self.shape.columns).contains(&u32::from(column)));
            let fault = match column.map(|column| crate::replay(self, board, [column])) {
                Some(Ok(next)) => return Ok(next),
                Some(Err(Error::GameOver(_))) => "the game is already over".into(),
                Some(Err(_)) => format!("column {name} is full"),
                None => format!("{name:?} is not a column from 1 to {}", self.shape.columns),
            };
            Err(Error::Invalid(format!("move {turn} of {moves:?} is illegal: {fault}")))
        })
    }

    /// A value in the form of Pascal Pons's benchmark: 0 for a draw, and otherwise one more than
    /// the stones that the winner has to spare, negative if the mover loses.
    pub fn benchmark_score(&self, board: &Board, value: Value) -> i32 {
        let stones = self.unpack(*board);
        let Some(plies) = value.plies() else { return 0 };
        let cells_left =
            self.shape.cells.count_ones() as i32 - (stones.all().count_ones() + plies) as i32;
        value.score() * stones.mover().sign() * (cells_left / 2 + 1)
    }

    /// The board as text: X is player One.
    pub fn draw(&self, board: &Board) -> String {
        let (stones, Shape { columns, rows, .. }) = (self.unpack(*board), self.shape);
        let ones = if stones.mover() == Player::One { stones.movers } else { stones.opponents };
        let mut text = String::new();
        for row in (0..rows).rev() {
            let cells = (0..columns).map(|column| 1 << (column * (rows + 1) + row));
            text.extend(
                cells.flat_map(|cell| {
                    [' ', super::symbol(ones & cell != 0, stones.all() & cell != 0)]
                }),
            );
            text.push('\n');
        }
        text.extend((1..=columns).map(|column| format!("{column:>2}")));
        text
    }

    #[inline(always)]
    fn unpack(&self, board: Board) -> Stones {
        let all = self.shape.below(board.0);
        Stones { movers: board.0 & all, opponents: !board.0 & all }
    }

    /// The board after the mover takes `cell`.
    #[inline(always)]
    fn play(&self, stones: Stones, cell: u64) -> Board {
        Board(stones.opponents + (stones.all() | cell) + self.shape.bottom)
    }
}

impl Game for ConnectFour {
    type State = Board;
    type Move = u8;

    fn start(&self) -> Board {
        Board(self.shape.bottom)
    }

    #[inline(always)]
    fn player(&self, board: &Board) -> Player {
        self.unpack(*board).mover()
    }

    #[inline(always)]
    fn successors(&self, board: &Board) -> impl Iterator<Item = (u8, Board)> {
        let stones = self.unpack(*board);
        bits(self.shape.playable(stones.all()))
            .map(move |cell| (self.shape.column_of(cell), self.play(stones, cell)))
    }

    #[inline(always)]
    fn outcome(&self, board: &Board) -> Option<Outcome> {
        let stones = self.unpack(*board);
        if self.shape.has_line(stones.opponents) {
            return Some(Outcome::win(!stones.mover()));
        }
        (stones.all() == self.shape.cells).then_some(Outcome::DRAW)
    }

    #[inline(always)]
    fn canonical(&self, board: Board) -> Board {
        if self.is_folded { Board(board.0.min(self.shape.mirror(board.0))) } else { board }
    }

    #[inline(always)]
    fn bounds(&self, _: &Board) -> Bounds {
        Bounds::UNSCORED
    }

    #[inline(always)]
    fn candidates(&self, board: &Board, _: Goal) -> impl Iterator<Item = Candidate<u8, Board>> {
        self.assess_moves(self.unpack(*board))
    }

    #[inline(always)]
    fn key(&self, board: &Board) -> Option<u64> {
        Some(board.0)
    }
}

/// Each set bit on its own, lowest first.
#[inline(always)]
fn bits(mut set: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let bit = set & set.wrapping_neg();
        set ^= bit;
        (bit != 0).then_some(bit)
    })
}
