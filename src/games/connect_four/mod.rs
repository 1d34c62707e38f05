//! Connect Four, on any board that fits 128 bits.

mod bits;
mod follow_up;
mod knowledge;
mod ranking;
mod shape;

use super::judgements::Ranked;
use crate::{Candidate, Error, Game, Goal, Outcome, Player, Result, Value};
pub use bits::Bits;
use shape::Shape;

/// Players drop stones into columns, and four in a line win. Columns are numbered from 1.
#[derive(Clone, Debug)]
pub struct ConnectFour<B = u64> {
    shape: Shape<B>,
    is_folded: bool,
}

/// The stones. Each column has a bit for each cell, set for the mover's stones, and then one more
/// set bit just above its top stone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "store", derive(serde::Serialize, serde::Deserialize))]
pub struct Board<B = u64>(B);

/// A board, unpacked.
#[derive(Clone, Copy)]
struct Stones<B> {
    movers: B,
    opponents: B,
}

impl<B: Bits> Stones<B> {
    #[inline(always)]
    fn all(self) -> B {
        self.movers | self.opponents
    }

    #[inline(always)]
    fn mover(self) -> Player {
        if self.all().count().is_multiple_of(2) { Player::One } else { Player::Two }
    }
}

impl ConnectFour {
    /// A board of `columns` by `rows`, with its mirror symmetry folded. The usual one is 7 by 6.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] unless `columns * (rows + 1)` is at most 64, and neither is 0. For a
    /// larger board there is [`ConnectFour::wide`].
    pub fn new(columns: u32, rows: u32) -> Result<Self> {
        Self::sized(columns, rows)
    }
}

impl ConnectFour<u128> {
    /// [`ConnectFour::new`], for boards of up to 128 bits, such as 8 by 8 and 9 by 7. It is slower.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] unless `columns * (rows + 1)` is at most 128, and neither is 0.
    pub fn wide(columns: u32, rows: u32) -> Result<Self> {
        Self::sized(columns, rows)
    }
}

impl<B: Bits> ConnectFour<B> {
    fn sized(columns: u32, rows: u32) -> Result<Self> {
        if columns == 0 || rows == 0 || columns.saturating_mul(rows.saturating_add(1)) > B::BITS {
            return Err(Error::Invalid(format!(
                "a board of {columns}x{rows} is not possible: it needs a cell, \
                 and columns x (rows + 1) may be at most {}",
                B::BITS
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
    pub fn position(&self, moves: &str) -> Result<Board<B>> {
        let is_separator = |c: char| c == ',' || c.is_whitespace();
        let is_one_column = moves.parse().is_ok_and(|column: u32| column <= self.shape.columns);
        let names: Vec<&str> =
            if self.shape.columns > 9 && (moves.contains(is_separator) || is_one_column) {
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
    pub fn benchmark_score(&self, board: &Board<B>, value: Value) -> i32 {
        let stones = self.unpack(*board);
        let Some(plies) = value.plies() else { return 0 };
        let cells_left = self.shape.cells.count() as i32 - (stones.all().count() + plies) as i32;
        value.score() * stones.mover().sign() * (cells_left / 2 + 1)
    }

    /// The board as text: X is player One.
    pub fn draw(&self, board: &Board<B>) -> String {
        let (stones, Shape { columns, rows, .. }) = (self.unpack(*board), self.shape);
        let ones = if stones.mover() == Player::One { stones.movers } else { stones.opponents };
        let mut text = String::new();
        for row in (0..rows).rev() {
            let cells = (0..columns).map(|column| B::from_wide(1 << (column * (rows + 1) + row)));
            text.extend(cells.flat_map(|cell| {
                [' ', super::symbol((ones & cell).any(), (stones.all() & cell).any())]
            }));
            text.push('\n');
        }
        text.extend((1..=columns).map(|column| format!("{column:>2}")));
        text
    }

    #[inline(always)]
    fn unpack(&self, board: Board<B>) -> Stones<B> {
        let all = self.shape.below(board.0);
        Stones { movers: board.0 & all, opponents: !board.0 & all }
    }

    /// The board after the mover takes `cell`.
    #[inline(always)]
    fn play(&self, stones: Stones<B>, cell: B) -> Board<B> {
        Board(stones.opponents + (stones.all() | cell) + self.shape.bottom)
    }
}

impl<B: Bits> Game for ConnectFour<B> {
    type State = Board<B>;
    type Move = u8;

    fn start(&self) -> Board<B> {
        Board(self.shape.bottom)
    }

    #[inline(always)]
    fn player(&self, board: &Board<B>) -> Player {
        self.unpack(*board).mover()
    }

    #[inline(always)]
    fn successors(&self, board: &Board<B>) -> impl Iterator<Item = (u8, Board<B>)> {
        let stones = self.unpack(*board);
        self.shape
            .playable(stones.all())
            .each()
            .map(move |cell| (self.shape.column_of(cell), self.play(stones, cell)))
    }

    #[inline(always)]
    fn outcome(&self, board: &Board<B>) -> Option<Outcome> {
        let stones = self.unpack(*board);
        if self.shape.has_line(stones.opponents) {
            return Some(Outcome::win(!stones.mover()));
        }
        (stones.all() == self.shape.cells).then_some(Outcome::DRAW)
    }

    #[inline(always)]
    fn canonical(&self, board: Board<B>) -> Board<B> {
        if self.is_folded { Board(board.0.min(self.shape.mirror(board.0))) } else { board }
    }

    #[inline(always)]
    fn candidates(
        &self,
        board: &Board<B>,
        goal: Goal,
    ) -> impl Iterator<Item = Candidate<u8, Board<B>>> {
        self.candidates_by(board, goal, |term| ranking::WEIGHTS[term])
    }

    #[inline(always)]
    fn key(&self, board: &Board<B>) -> Option<u64> {
        (B::BITS == u64::BITS).then(|| board.0.into() as u64)
    }

    #[inline(always)]
    fn wide_key(&self, board: &Board<B>) -> Option<u128> {
        Some(board.0.into())
    }
}
