//! Six Men's Morris, written plainly: the four rules and `canonical`.
//!
//! Each player places six stones on two nested squares, and then slides them. Closing a mill takes
//! a stone, from a mill only if all are in mills. Nobody flies. Two stones or no move is a loss.

use attractor::{Game, Outcome, Player};

/// The rules.
pub struct SixMensMorris;

/// A byte of each set of cells is one square, clockwise from a corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    movers: u16,
    opponents: u16,
    /// The stones that both players have yet to place.
    in_hand: u8,
    mover: Player,
}

const MIDPOINTS: u16 = 0xaaaa;
const MILLS: [u16; 8] = [0x07, 0x1c, 0x70, 0xc1, 0x0700, 0x1c00, 0x7000, 0xc100];

fn turned(cells: u16, steps: u32) -> u16 {
    u16::from_le_bytes(cells.to_le_bytes().map(|square| square.rotate_left(steps)))
}

fn mirrored(cells: u16) -> u16 {
    turned(cells.reverse_bits(), 1)
}

fn neighbours(cells: u16) -> u16 {
    turned(cells, 1) | turned(cells, 7) | (cells & MIDPOINTS).swap_bytes()
}

fn in_mills(stones: u16) -> u16 {
    MILLS.iter().filter(|&&mill| stones & mill == mill).fold(0, |all, mill| all | mill)
}

/// Each cell of a set, as a set of its own. An empty set gives itself if `or_none`.
fn each(cells: u16, or_none: bool) -> impl Iterator<Item = u16> {
    let rest = |cells: &u16| Some(cells & cells.wrapping_sub(1)).filter(|&rest| rest != 0);
    std::iter::successors((cells != 0 || or_none).then_some(cells), rest)
        .map(|cells| cells.isolate_lowest_one())
}

impl Game for SixMensMorris {
    type State = Board;
    /// The cells that a stone leaves, enters and takes, each as a set of at most one.
    type Move = [u16; 3];

    fn start(&self) -> Board {
        Board { movers: 0, opponents: 0, in_hand: 12, mover: Player::One }
    }

    fn player(&self, board: &Board) -> Player {
        board.mover
    }

    fn successors(&self, board: &Board) -> impl Iterator<Item = ([u16; 3], Board)> {
        let Board { movers, opponents, in_hand, mover } = *board;
        let (empty, loose) = (!(movers | opponents), opponents & !in_mills(opponents));
        let prey = if loose == 0 { opponents } else { loose };
        each(if in_hand > 0 { 0 } else { movers }, true).flat_map(move |from| {
            each(if in_hand > 0 { empty } else { empty & neighbours(from) }, false).flat_map(
                move |to| {
                    let moved = movers ^ from ^ to;
                    each(if in_mills(moved) & to == 0 { 0 } else { prey }, true).map(move |taken| {
                        let next = Board {
                            movers: opponents ^ taken,
                            opponents: moved,
                            in_hand: in_hand.saturating_sub(1),
                            mover: !mover,
                        };
                        ([from, to, taken], next)
                    })
                },
            )
        })
    }

    fn outcome(&self, board: &Board) -> Option<Outcome> {
        let stones = board.movers.count_ones() + u32::from(board.in_hand).div_ceil(2);
        let empty = !(board.movers | board.opponents);
        let is_blocked = board.in_hand == 0 && neighbours(board.movers) & empty == 0;
        (stones < 3 || is_blocked).then_some(Outcome::win(!board.mover))
    }

    /// Four turns, a mirror, and exchanging the squares.
    fn canonical(&self, board: Board) -> Board {
        let mut least = (board.movers, board.opponents);
        for sides in [least, (mirrored(least.0), mirrored(least.1))] {
            for steps in [0, 2, 4, 6] {
                let (movers, opponents) = (turned(sides.0, steps), turned(sides.1, steps));
                least = least.min((movers, opponents));
                least = least.min((movers.swap_bytes(), opponents.swap_bytes()));
            }
        }
        Board { movers: least.0, opponents: least.1, ..board }
    }
}
