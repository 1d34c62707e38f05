//! Dobutsu shogi, by the rules of Tanaka's solution: a position is won if the mover can take the
//! lion, and otherwise lost if the other lion stands on the mover's home rank. A player with no move
//! has lost too.

mod index;
mod unmoves;

use attractor::{Game, Outcome, Player};

use crate::{Generator, pop_cell};

/// The rules.
pub struct Dobutsu;

/// A position from the mover's side: cell 0 to 2 are the mover's home rank, 9 to 11 the far one.
///
/// The low 48 bits are four planes of 12 cells. Three hold the bits of each cell's animal, and the
/// fourth marks the opponent's. Above them are the two hands, and then whether Two is to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Board(pub u64);

// An animal's bits say that it steps straight, that it steps diagonally, and that it is a bird.
const GIRAFFE: usize = 1;
const ELEPHANT: usize = 2;
const LION: usize = 3;
const CHICK: usize = 4;
const HEN: usize = 5;

const CELLS: u64 = 0xfff;
const HOME_RANK: u64 = 0b111;
/// Cell 0 in all four planes.
const COLUMN: u64 = 0x001_001_001_001;
const THEIRS: u64 = 1 << 36;
const HANDS: u32 = 48;
/// The animals that a hand counts, in two bits each.
const IN_HAND: [usize; 3] = [GIRAFFE, ELEPHANT, CHICK];
/// What taking each animal adds to the mover's hand. The opponent's is six bits higher.
const TAKEN: [u64; 8] = [0, 1 << HANDS, 4 << HANDS, 0, 16 << HANDS, 16 << HANDS, 0, 0];
const TWO_MOVES: u64 = 1 << 60;

/// Where each animal of the opponent's can step from each cell. These are also the cells from
/// which the mover's can step to it.
static REACH: [[u16; 16]; 8] = {
    let (mut reach, mut pair) = ([[0; 16]; 8], 0);
    while pair < 144 {
        let (from, to) = (pair / 12, pair % 12);
        let (ahead, aside) = (from / 3 - to / 3, (from % 3 - to % 3_i32).abs());
        let (from, to) = (from as usize, 1 << to);
        let (is_straight, is_diagonal) = (ahead.abs() + aside == 1, ahead.abs() * aside == 1);
        reach[GIRAFFE][from] |= to * is_straight as u16;
        reach[ELEPHANT][from] |= to * is_diagonal as u16;
        reach[LION][from] |= to * (is_straight || is_diagonal) as u16;
        reach[CHICK][from] |= to * (is_straight && ahead == 1) as u16;
        reach[HEN][from] |= to * (is_straight || is_diagonal && ahead == 1) as u16;
        pair += 1;
    }
    reach
};

#[inline(always)]
fn reach(animal: usize, cell: usize) -> u64 {
    REACH[animal % 8][cell % 16].into()
}

/// The mover's `animal` on cell 0. Multiplying by a set of cells puts one on each.
#[inline(always)]
const fn planes_of(animal: usize) -> u64 {
    (animal as u64 * (1 | 1 << 11 | 1 << 22)) & COLUMN
}

/// Exchanges the bits of `low` with those `distance` above them.
#[inline(always)]
fn exchange(bits: u64, low: u64, distance: u32) -> u64 {
    let differing = (bits ^ bits >> distance) & low;
    bits ^ differing ^ differing << distance
}

impl Board {
    #[inline(always)]
    pub fn mirrored(self) -> Self {
        Self(exchange(self.0, 0o1111 * COLUMN, 2))
    }

    /// Whether both lions are on the middle file.
    pub fn has_central_lions(self) -> bool {
        (self.cells_of(LION, 0) | self.cells_of(LION, 1)) & !0o2222 == 0
    }

    #[inline(always)]
    fn planes(self) -> [u64; 4] {
        [0, 12, 24, 36].map(|shift| self.0 >> shift & CELLS)
    }

    #[inline(always)]
    fn occupied(self) -> u64 {
        let [straight, diagonal, birds, _] = self.planes();
        straight | diagonal | birds
    }

    /// The animal on `cell`, or 0.
    #[inline(always)]
    fn animal(self, cell: usize) -> usize {
        let bits = self.0 >> cell & COLUMN;
        (bits | bits >> 11 | bits >> 22) as usize % 8
    }

    /// Where `animal` stands: the mover's if `owner` is 0, and the opponent's if it is 1.
    #[inline(always)]
    fn cells_of(self, animal: usize, owner: usize) -> u64 {
        let (planes, bits) = (self.planes(), animal | owner << 3);
        (0..4).fold(CELLS, |cells, it| {
            cells & if bits >> it & 1 == 1 { planes[it] } else { !planes[it] }
        })
    }

    /// Puts `owner`'s `animal` on `cells`, out of the opponent's hand.
    #[inline(always)]
    fn with_drops(self, animal: usize, owner: usize, cells: u64) -> Self {
        let dropped = u64::from(cells.count_ones()) * (TAKEN[animal] << 6);
        Self(self.0 + cells * (planes_of(animal) + owner as u64 * THEIRS) - dropped)
    }

    /// The same position with the turn passed, and so from the other side.
    #[inline(always)]
    fn turned(self) -> Self {
        let bits = self.0 ^ (self.occupied() * THEIRS) ^ TWO_MOVES;
        let halves_and_hands = exchange(bits, (0o77 * COLUMN) | 0o77 << HANDS, 6);
        Self(exchange(halves_and_hands, 0o0707 * COLUMN, 3))
    }

    /// Whether the mover's own animals stand all round the lion.
    #[inline(always)]
    fn is_lion_walled_in(self) -> bool {
        let own = self.occupied() & !self.planes()[3];
        reach(LION, self.cells_of(LION, 0).trailing_zeros() as usize) & !own == 0
    }

    #[cold]
    fn has_no_move(self) -> bool {
        Dobutsu.successors(&self).next().is_none()
    }

    /// Where the opponent's lion stands, and those of the mover's animals that can take it.
    #[inline(always)]
    fn checks(self) -> (usize, u64) {
        let [straight, diagonal, birds, theirs] = self.planes();
        let lion = (straight & diagonal & theirs).trailing_zeros() as usize;
        let attackers = (straight & reach(GIRAFFE, lion))
            | (diagonal & reach(ELEPHANT, lion))
            | (birds & (reach(CHICK, lion) | (straight & reach(HEN, lion))));
        (lion, attackers & !theirs)
    }
}

impl Game for Dobutsu {
    type State = Board;
    /// From and to, as the opponent numbers the cells. From 12 to 14 is from the hand.
    type Move = (u8, u8);

    const EXCHANGES_PLAYERS: bool = true;

    fn start(&self) -> Board {
        let half = |animals: [usize; 3]| {
            (0..3).map(|cell| planes_of(animals[cell]) << cell).sum::<u64>() | planes_of(CHICK) << 4
        };
        let far_half = Board(half([GIRAFFE, LION, ELEPHANT]) | TWO_MOVES).turned();
        Board(half([ELEPHANT, LION, GIRAFFE]) | far_half.0)
    }

    #[inline(always)]
    fn player(&self, board: &Board) -> Player {
        if board.0 & TWO_MOVES == 0 { Player::One } else { Player::Two }
    }

    /// Turns the board once, and then moves the opponent's animals.
    #[inline(always)]
    fn successors(&self, board: &Board) -> impl Iterator<Item = ((u8, u8), Board)> {
        let board = board.turned();
        let (own, empty) = (board.planes()[3], CELLS & !board.occupied());
        let holds = |slot: usize| u64::from(board.0 & (3 * TAKEN[IN_HAND[slot]]) << 6 != 0) << slot;
        let mut sources = own | (holds(0) | holds(1) | holds(2)) << 12;
        let (mut from, mut targets, mut lifted, mut piece, mut promotions) = (0, 0, 0, 0, 0);
        Generator(
            #[inline(always)]
            move || {
                while targets == 0 {
                    from = pop_cell(&mut sources)?;
                    let animal = if from < 12 { board.animal(from) } else { IN_HAND[from - 12] };
                    piece = planes_of(animal) | THEIRS;
                    (lifted, targets) = match from {
                        ..12 => (board.0 ^ piece << from, reach(animal, from) & !own),
                        _ => (board.0 - (TAKEN[animal] << 6), empty),
                    };
                    promotions = if from < 12 && animal == CHICK { HOME_RANK } else { 0 };
                }
                let to = pop_cell(&mut targets)?;
                let cleared = (lifted & !(COLUMN << to)) + (TAKEN[board.animal(to)] << 6);
                let next = cleared | piece << to | (promotions & 1 << to);
                Some(((from as u8, to as u8), Board(next)))
            },
        )
    }

    #[inline(always)]
    fn outcome(&self, board: &Board) -> Option<Outcome> {
        let (mover, (lion, attackers)) = (self.player(board), board.checks());
        let can_take = attackers != 0;
        if can_take | (lion < 3) {
            return Some(Outcome::win(if can_take { mover } else { !mover }));
        }
        (board.is_lion_walled_in() && board.has_no_move()).then_some(Outcome::win(!mover))
    }

    #[inline(always)]
    fn canonical(&self, board: Board) -> Board {
        let board = Board(board.0 & !TWO_MOVES);
        board.min(board.mirrored())
    }

    #[inline(always)]
    fn key(&self, board: &Board) -> Option<u64> {
        Some(board.0)
    }
}
