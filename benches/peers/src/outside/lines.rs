//! Games in which players fill a square board in turn: Hex, and k in a row.

use attractor::{Game, Outcome, Player};

use super::cells;

/// The stones of One and of Two. A row takes eight bits.
pub type Stones = [u64; 2];

pub struct Filling<Goal> {
    board: u64,
    /// Whether these stones win for this player.
    goal: Goal,
}

fn board(size: u32) -> u64 {
    (0..size).map(|row| ((1 << size) - 1) << (8 * row)).sum()
}

/// One joins the top to the bottom, and Two the left to the right. The size is at most 7.
pub fn hex(size: u32) -> Filling<impl Fn(u64, Player) -> bool + Sync> {
    let (top, left) = (board(size) & 0xff, board(size) & 0x0101_0101_0101_0101);
    let sides = [(top, top << (8 * (size - 1))), (left, left << (size - 1))];
    let goal = move |stones: u64, player| {
        let (first, last) = sides[player as usize];
        let (mut reached, mut before) = (stones & first, 0);
        while reached != before {
            before = reached;
            reached |= stones
                & [1, 7, 8]
                    .map(|step| before << step | before >> step)
                    .into_iter()
                    .fold(0, |a, b| a | b);
        }
        reached & last != 0
    };
    Filling { board: board(size), goal }
}

/// `length` in a row win. The size is at most 7.
pub fn in_a_row(size: u32, length: u32) -> Filling<impl Fn(u64, Player) -> bool + Sync> {
    let goal = move |stones: u64, _| {
        [1, 7, 8, 9]
            .into_iter()
            .any(|step| (1..length).fold(stones, |run, _| run & run >> step) != 0)
    };
    Filling { board: board(size), goal }
}

impl<Goal: Fn(u64, Player) -> bool + Sync> Game for Filling<Goal> {
    type State = Stones;
    type Move = u8;

    fn start(&self) -> Stones {
        [0, 0]
    }

    fn player(&self, stones: &Stones) -> Player {
        if stones[0].count_ones() == stones[1].count_ones() { Player::One } else { Player::Two }
    }

    fn successors(&self, &stones: &Stones) -> impl Iterator<Item = (u8, Stones)> {
        let mover = self.player(&stones) as usize;
        cells(self.board & !(stones[0] | stones[1])).map(move |cell| {
            let mut next = stones;
            next[mover] |= 1 << cell;
            (cell, next)
        })
    }

    fn outcome(&self, stones: &Stones) -> Option<Outcome> {
        let last = !self.player(stones);
        if (self.goal)(stones[last as usize], last) {
            return Some(Outcome::win(last));
        }
        (stones[0] | stones[1] == self.board).then_some(Outcome::DRAW)
    }
}
