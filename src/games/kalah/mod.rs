//! Kalah, which has scores and extra turns.

mod knowledge;

use crate::{Bounds, Candidate, Error, Game, Goal, Player, Result, Score};

const MAX_PITS: usize = 10;

/// Sow the seeds of one of your pits, one by one, skipping the opponent's store. Ending in your
/// store gives another turn. Ending in an empty pit of yours captures that seed and the opposite
/// pit, if that is not empty. When either side is empty, the leftovers go to their owner, and the
/// score is One's lead.
#[derive(Clone, Debug)]
pub struct Kalah {
    pits: usize,
    seeds: u8,
}

/// The seeds, and whose turn it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "store", derive(serde::Serialize, serde::Deserialize))]
pub struct Board {
    /// Each player's pits, in sowing order.
    pits: [[u8; MAX_PITS]; 2],
    stores: [u8; 2],
    mover: Player,
}

/// Faster than the derived hash, which writes each array with its length. Two's store is left out,
/// since it follows from the rest.
impl std::hash::Hash for Board {
    #[inline]
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        hasher.write(self.pits.as_flattened());
        hasher.write(&[self.stores[0], self.mover as u8]);
    }
}

impl Board {
    #[inline]
    fn seeds_of(&self, player: Player) -> i32 {
        self.pits[player as usize].iter().map(|&seeds| i32::from(seeds)).sum()
    }

    /// One's store less Two's, which also makes a heuristic for One.
    #[inline]
    pub fn lead(&self) -> i32 {
        i32::from(self.stores[0]) - i32::from(self.stores[1])
    }
}

impl Kalah {
    /// `pits` on each side, with `seeds` in each.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] unless there are 1 to 10 pits, and 1 to 255 seeds in all.
    pub fn new(pits: u32, seeds: u32) -> Result<Self> {
        let total = pits.saturating_mul(seeds).saturating_mul(2);
        if pits as usize > MAX_PITS || !(1..=255).contains(&total) {
            return Err(Error::Invalid(format!(
                "Kalah needs 1 to {MAX_PITS} pits a side and 1 to 255 seeds in all, \
                 not {pits} pits of {seeds}"
            )));
        }
        Ok(Self { pits: pits as usize, seeds: seeds as u8 })
    }

    /// The board as text: Two's side on top, running from right to left, and stores in brackets.
    pub fn draw(&self, board: &Board) -> String {
        let row = |cells: &mut dyn Iterator<Item = u8>| {
            cells.map(|n| format!("{n:>3}")).collect::<String>()
        };
        let side = |player: usize| board.pits[player][..self.pits].iter().copied();
        let (numbers, [ones, twos]) = (1..=self.pits as u8, board.stores);
        format!(
            "pit      {}\nTwo [{twos:>3}]{}\nOne      {}  [{ones:>3}]\npit      {}",
            row(&mut numbers.clone().rev()),
            row(&mut side(1).rev()),
            row(&mut side(0)),
            row(&mut numbers.clone()),
        )
    }

    #[inline]
    fn sow(&self, mut board: Board, pit: usize) -> Board {
        let (own, other) = (board.mover as usize, !board.mover as usize);
        // Places run through the mover's pits, the mover's store, and the opponent's pits.
        let (store, mut place) = (self.pits, pit);
        for _ in 0..std::mem::take(&mut board.pits[own][pit]) {
            place = if place == 2 * store { 0 } else { place + 1 };
            match place.cmp(&store) {
                std::cmp::Ordering::Less => board.pits[own][place] += 1,
                std::cmp::Ordering::Equal => board.stores[own] += 1,
                std::cmp::Ordering::Greater => board.pits[other][place - store - 1] += 1,
            }
        }
        if place < store && board.pits[own][place] == 1 && board.pits[other][store - 1 - place] > 0
        {
            board.pits[own][place] = 0;
            board.stores[own] += 1 + std::mem::take(&mut board.pits[other][store - 1 - place]);
        }
        if place != store {
            board.mover = !board.mover;
        }
        board
    }
}

impl Game<Score> for Kalah {
    type State = Board;
    /// The pit, counted from 1 in the mover's sowing order.
    type Move = u8;

    fn start(&self) -> Board {
        let side = std::array::from_fn(|pit| if pit < self.pits { self.seeds } else { 0 });
        Board { pits: [side; 2], stores: [0; 2], mover: Player::One }
    }

    #[inline]
    fn player(&self, board: &Board) -> Player {
        board.mover
    }

    #[inline]
    fn successors(&self, board: &Board) -> impl Iterator<Item = (u8, Board)> {
        let pits = (0..self.pits).filter(|&pit| board.pits[board.mover as usize][pit] > 0);
        pits.map(|pit| (pit as u8 + 1, self.sow(*board, pit)))
    }

    #[inline]
    fn outcome(&self, board: &Board) -> Option<Score> {
        let is_over = board.pits.contains(&[0; MAX_PITS]);
        is_over.then(|| {
            Score(board.lead() + board.seeds_of(Player::One) - board.seeds_of(Player::Two))
        })
    }

    #[inline]
    fn bounds(&self, board: &Board) -> Bounds {
        knowledge::score_bounds(board)
    }

    #[inline]
    fn candidates(&self, board: &Board, _: Goal) -> impl Iterator<Item = Candidate<u8, Board>> {
        self.successors(board).map(|(pit, next)| knowledge::candidate(board, pit, next))
    }
}
