//! Cram: both players lay dominoes either way, and whoever cannot loses.

mod regions;
mod symmetry;

use std::fmt;

use crate::impartial::Impartial;
use crate::{Error, Result};
use symmetry::Symmetry;

/// The rules on one board. A part is a set of free cells, with a bit for each.
///
/// Bits run along the shorter side, in *lines* of `width` cells. Those beyond the board are ignored.
#[derive(Clone, Debug)]
pub struct Cram {
    rows: u8,
    columns: u8,
    width: u32,
    board: u64,
    /// The cells that have a next one in their line.
    has_next: u64,
    symmetry: Symmetry,
}

/// A domino by the row and column of its top or left cell. It is written as its two cells: `a1b1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Domino {
    /// From the top, starting at 0.
    pub row: u8,
    /// From the left, starting at 0.
    pub column: u8,
    /// Whether its other cell is the one below.
    pub is_vertical: bool,
}

impl fmt::Display for Domino {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { row, column, is_vertical } = *self;
        let other = super::cell_name(
            row.saturating_add(is_vertical.into()),
            column.saturating_add((!is_vertical).into()),
        );
        write!(f, "{}{other}", super::cell_name(row, column))
    }
}

impl Cram {
    /// A board of this size.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] unless it has 1 to 64 cells.
    pub fn new(rows: u32, columns: u32) -> Result<Self> {
        if !(1..=64).contains(&rows.saturating_mul(columns)) {
            let reason = format!("a Cram board has 1 to 64 cells, not {rows} by {columns}");
            return Err(Error::Invalid(reason));
        }
        let width = rows.min(columns);
        let has_next = (0..64).filter(|bit| (bit + 1) % width != 0).map(|bit| 1 << bit).sum();
        let symmetry = Symmetry::new(width, rows * columns);
        let board = u64::MAX >> (64 - rows * columns);
        Ok(Self { rows: rows as u8, columns: columns as u8, width, board, has_next, symmetry })
    }

    /// The empty board.
    pub fn board(&self) -> u64 {
        self.board
    }

    /// The board as text, with a dot for each of the `free` cells.
    pub fn draw(&self, free: u64) -> String {
        super::grid(self.rows, self.columns, |row, column| {
            let (line, place) = if self.lines_are_rows() { (row, column) } else { (column, row) };
            if free >> (line * self.width as u8 + place) & 1 == 1 { '.' } else { '#' }
        })
    }

    #[inline]
    fn lines_are_rows(&self) -> bool {
        self.columns <= self.rows
    }

    /// The *slots*: the first cell of each domino that fits along a line, and of each that fits
    /// across two.
    #[inline]
    fn slots(&self, free: u64) -> (u64, u64) {
        let free = free & self.board;
        (free & free >> 1 & self.has_next, free & free >> self.width)
    }
}

impl Impartial for Cram {
    type Part = u64;
    type Move = Domino;

    #[inline(always)]
    fn moves(&self, &free: &u64) -> impl Iterator<Item = (Domino, impl IntoIterator<Item = u64>)> {
        let (mut along, mut across) = self.slots(free);
        let middle = (free | 1).ilog2() / self.width * self.width / 2 + self.width / 2;
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let is_along = along != 0;
                let (slots, step) =
                    if is_along { (&mut along, 1) } else { (&mut across, self.width) };
                // Dominoes near the middle come first, since they split a region soonest.
                let bit = nearest(*slots, middle.saturating_sub(step / 2))?;
                *slots ^= 1 << bit;
                let (line, place) = ((bit / self.width) as u8, (bit % self.width) as u8);
                let (row, column) =
                    if self.lines_are_rows() { (line, place) } else { (place, line) };
                let domino = Domino { row, column, is_vertical: is_along != self.lines_are_rows() };
                Some((domino, [free ^ (1 | 1 << step) << bit]))
            },
        )
    }

    #[inline(always)]
    fn canonical(&self, free: u64) -> u64 {
        self.symmetry.least_image(free & self.board)
    }

    #[inline(always)]
    fn simplify(&self, free: u64) -> impl IntoIterator<Item = u64> {
        self.regions(free & self.board)
    }

    /// Cells and slots make a region harder. Squares make it easier, as their slots overlap most.
    #[inline(always)]
    fn size(&self, &free: &u64) -> u32 {
        let (along, across) = self.slots(free);
        let squares = along & along >> self.width;
        4 * free.count_ones() + 2 * (along.count_ones() + across.count_ones())
            - squares.count_ones()
    }
}

/// The set bit of `bits` that is nearest to `target`.
#[inline(always)]
fn nearest(bits: u64, target: u32) -> Option<u32> {
    let (up, down) = ((bits >> target).trailing_zeros(), (bits << (63 - target)).leading_zeros());
    (bits != 0).then_some(std::hint::select_unpredictable(
        up <= down,
        target + up,
        target.wrapping_sub(down),
    ))
}
