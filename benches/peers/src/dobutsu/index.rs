//! Dobutsu shogi as a tablebase. A board is seen by its mover, so one index serves both players.

use std::sync::LazyLock;

use attractor::Indexed;
use attractor::numbering::{Description, Numbering, count, pieces};

use super::*;

/// Each is two kinds of piece: the mover's, and then the opponent's.
const ANIMALS: [usize; 5] = [LION, GIRAFFE, ELEPHANT, CHICK, HEN];

/// The counters are the mover's hand. Whatever is missing is in the opponent's.
static NUMBERING: LazyLock<Numbering<12, 10, 3, 2>> = LazyLock::new(|| {
    let placed = |animal: usize| pieces(2 * animal, [1]) + pieces(2 * animal + 1, [1]);
    let pair = |slot, on_board| (count(slot, 0..=1) + on_board).times(2);
    let others = pair(0, placed(1)) * pair(1, placed(2)) * pair(2, placed(3) + placed(4));
    let board = Description::new(12).symmetry(|cell| cell / 3 * 3 + 2 - cell % 3);
    let is_open = |[own, other]: [u64; 2]| {
        own < 1 << 9 && other & (HOME_RANK | reach(LION, own.ilog2() as usize)) == 0
    };
    board.stages([pieces(0, [1]) * pieces(1, [1]) * others]).build_where(is_open).unwrap()
});

impl Indexed for Dobutsu {
    fn index_count(&self) -> u64 {
        NUMBERING.index_count()
    }

    #[inline(always)]
    fn index(&self, board: &Board) -> u64 {
        let sets = std::array::from_fn(|kind| board.cells_of(ANIMALS[kind / 2], kind % 2));
        NUMBERING.index(sets, [0, 2, 4].map(|shift| (board.0 >> (HANDS + shift)) as u32 % 4))
    }

    #[inline(always)]
    fn state_at(&self, index: u64) -> Option<Board> {
        let (sets, hand) = NUMBERING.position_at(index)?;
        let put =
            |kind: usize| sets[kind] * (planes_of(ANIMALS[kind / 2]) + kind as u64 % 2 * THEIRS);
        Some(Board((0..10).map(put).sum()).with_hand(hand))
    }

    #[inline(always)]
    fn predecessors(&self, board: &Board) -> Option<impl Iterator<Item = Board>> {
        Some(board.unmoves())
    }
}
