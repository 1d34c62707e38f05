//! Dobutsu shogi as a tablebase. A board is seen by its mover, so one index serves both players.

use std::sync::LazyLock;

use attractor::Indexed;
use attractor::numbering::{Description, Numbering, count, pieces};

use super::*;

/// Each is two kinds of piece: the mover's, and then the opponent's.
const ANIMALS: [usize; 5] = [LION, GIRAFFE, ELEPHANT, CHICK, HEN];

/// The counter is the six bits of the mover's hand. Whatever is missing is in the opponent's.
static NUMBERING: LazyLock<Numbering<12, 10, 1, 2>> = LazyLock::new(|| {
    let placed = |animal: usize| pieces(2 * animal, [1]) + pieces(2 * animal + 1, [1]);
    let pair = |in_hand, on_board| (count(0, [0, in_hand]) + on_board).times(2);
    let others = pair(1, placed(1)) * pair(4, placed(2)) * pair(16, placed(3) + placed(4));
    let board = Description::new(12).symmetry(|cell| cell / 3 * 3 + 2 - cell % 3);
    let board = board.stages([pieces(0, [1]) * pieces(1, [1]) * others]);
    let barred = |lion: u64| HOME_RANK | reach(LION, lion.ilog2() as usize);
    board.build_where(|[own, other]| own < 1 << 9 && other & barred(own) == 0).unwrap()
});

impl Indexed for Dobutsu {
    fn index_count(&self) -> u64 {
        NUMBERING.index_count()
    }

    #[inline(always)]
    fn index(&self, board: &Board) -> u64 {
        let sets = std::array::from_fn(|kind| board.cells_of(ANIMALS[kind / 2], kind % 2));
        NUMBERING.index(sets, [(board.0 >> HANDS) as u32 % 64])
    }

    #[inline(always)]
    fn state_at(&self, index: u64) -> Option<Board> {
        let (sets, [hand]) = NUMBERING.position_at(index)?;
        let board = Board(u64::from(hand | (0b10_10_10 - hand) << 6) << HANDS);
        Some((0..10).fold(board, |it, kind| it.with_drops(ANIMALS[kind / 2], kind % 2, sets[kind])))
    }

    #[inline(always)]
    fn predecessors(&self, board: &Board) -> Option<impl Iterator<Item = Board>> {
        Some(board.unmoves())
    }
}
