//! Quixo, in which play can loop.

mod index;

use std::fmt;

use super::square::{self, Cells, Symmetries};
use crate::{Error, Game, Outcome, Player, Result};

/// Take a blank or own cube from the border, and push it back in, as your own, from another end of
/// its row or column. A full line wins; a move that makes one for the opponent loses.
#[derive(Clone, Debug)]
pub struct Quixo {
    size: u8,
    slides: Vec<Slide>,
    lines: [u16; 16],
    symmetries: Symmetries,
}

/// The cubes, and whose turn it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "store", derive(serde::Serialize, serde::Deserialize))]
pub struct Board {
    /// The mover's cubes are in the low half.
    cubes: Cells,
    mover: Player,
}

/// A move, written as the cell that the cube leaves and the cell that it enters: `a1-a4`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Push {
    /// The row and column that the cube leaves, counted from 0.
    pub from: (u8, u8),
    /// The row and column where it comes back in.
    pub to: (u8, u8),
}

/// A move as masks.
#[derive(Clone, Copy, Debug)]
struct Slide {
    push: Push,
    from: Cells,
    to: Cells,
    /// The cubes of both players that shift, and by how far to the left.
    shifted: Cells,
    rotation: u32,
}

/// Multiplying by this copies a mask from the low half to the high half.
const BOTH: Cells = 0x1_0001;

impl Slide {
    fn new(size: u8, push: Push) -> Self {
        let number = |(row, column): (u8, u8)| i32::from(row * size + column);
        let (from, to) = (number(push.from), number(push.to));
        let step =
            (from - to).signum() * if push.from.0 == push.to.0 { 1 } else { i32::from(size) };
        let shifted: Cells = (0..(from - to) / step).map(|n| 1 << (to + n * step)).sum();
        Self {
            push,
            from: 1 << from,
            to: 1 << to,
            shifted: shifted * BOTH,
            rotation: step.rem_euclid(32) as u32,
        }
    }

    #[inline(always)]
    fn play(&self, cubes: Cells) -> Cells {
        let unmoved = cubes & !(self.shifted | self.from);
        unmoved | (cubes & self.shifted).rotate_left(self.rotation) | self.to
    }
}

impl Board {
    #[inline(always)]
    fn with_turn_passed(cubes: Cells, mover: Player) -> Self {
        Self { cubes: cubes.rotate_left(16), mover: !mover }
    }
}

impl Quixo {
    /// A board of `size` by `size`, with its eight symmetries folded.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] unless `size` is 3 or 4.
    pub fn new(size: u32) -> Result<Self> {
        let size @ 3..=4 = u8::try_from(size).unwrap_or(0) else {
            return Err(Error::Invalid(format!(
                "a Quixo board must be of size 3 or 4, not {size}"
            )));
        };
        let (last, mut slides) = (size - 1, Vec::new());
        for from @ (row, column) in (0..size * size).map(|cell| (cell / size, cell % size)) {
            if row % last == 0 || column % last == 0 {
                let ends = [(0, column), (row, 0), (row, last), (last, column)].into_iter();
                slides.extend(
                    ends.filter(|&to| to != from).map(|to| Slide::new(size, Push { from, to })),
                );
            }
        }
        Ok(Self {
            size,
            slides,
            lines: square::lines(size),
            symmetries: Symmetries::new(size, true),
        })
    }

    /// With `false`, rotated and mirrored positions are told apart.
    #[must_use]
    pub fn fold_symmetry(self, is_folded: bool) -> Self {
        Self { symmetries: Symmetries::new(self.size, is_folded), ..self }
    }

    /// A heuristic for the mover: my cubes less yours.
    pub fn cube_lead(&self, board: &Board) -> i32 {
        (board.cubes as u16).count_ones() as i32 - (board.cubes >> 16).count_ones() as i32
    }

    /// The board as text: X is player One.
    pub fn draw(&self, board: &Board) -> String {
        let cubes = board.cubes.rotate_left(16 * board.mover as u32);
        super::grid(self.size, self.size, |row, column| {
            let cube = cubes >> (row * self.size + column);
            super::symbol(cube & 1 == 1, cube >> 16 & 1 == 1)
        })
    }
}

impl Game for Quixo {
    type State = Board;
    type Move = Push;

    fn start(&self) -> Board {
        Board { cubes: 0, mover: Player::One }
    }

    #[inline(always)]
    fn player(&self, board: &Board) -> Player {
        board.mover
    }

    #[inline(always)]
    fn successors(&self, &Board { cubes, mover }: &Board) -> impl Iterator<Item = (Push, Board)> {
        let legal = self.slides.iter().filter(move |slide| cubes >> 16 & slide.from == 0);
        legal.map(move |slide| (slide.push, Board::with_turn_passed(slide.play(cubes), mover)))
    }

    #[inline(always)]
    fn outcome(&self, board: &Board) -> Option<Outcome> {
        if square::has_line(&self.lines, board.cubes as u16) {
            return Some(Outcome::win(board.mover));
        }
        square::has_line(&self.lines, (board.cubes >> 16) as u16)
            .then_some(Outcome::win(!board.mover))
    }

    #[inline(always)]
    fn canonical(&self, board: Board) -> Board {
        Board { cubes: self.symmetries.least_image(board.cubes), ..board }
    }

    #[inline]
    fn key(&self, board: &Board) -> Option<u64> {
        Some(u64::from(board.cubes) << 1 | board.mover as u64)
    }
}

impl fmt::Display for Push {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |(row, column)| super::cell_name(row, column);
        write!(f, "{}-{}", name(self.from), name(self.to))
    }
}

impl fmt::Debug for Push {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
