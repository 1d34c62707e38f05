//! Quixo as a tablebase. A board is a ternary number with the mover's cubes as ones, so one index
//! serves both players.

use super::{BOTH, Board, Quixo, Slide};
use crate::games::square::Cells;
use crate::{Indexed, Player};

impl Slide {
    /// The cubes before this move, if the cube that was taken was blank.
    #[inline(always)]
    fn undo(&self, cubes: Cells) -> Cells {
        let unmoved = cubes & !(self.shifted | (self.from * BOTH));
        unmoved | (cubes.rotate_right(self.rotation) & self.shifted)
    }
}

impl Indexed for Quixo {
    fn index_count(&self) -> u64 {
        3u64.pow(u32::from(self.size * self.size))
    }

    #[inline(always)]
    fn index(&self, board: &Board) -> u64 {
        self.symmetries.index(board.cubes).into()
    }

    #[inline(always)]
    fn state_at(&self, index: u64) -> Option<Board> {
        Some(Board { cubes: self.symmetries.board_at(index.try_into().ok()?)?, mover: Player::One })
    }

    #[inline(always)]
    fn predecessors(&self, board: &Board) -> Option<impl Iterator<Item = Board>> {
        let Board { cubes, mover } = Board::with_turn_passed(board.cubes, board.mover);
        let played = self.slides.iter().filter(move |slide| cubes & slide.to != 0);
        Some(played.flat_map(move |slide| {
            let blank = slide.undo(cubes);
            [blank, blank | slide.from].map(|cubes| Board { cubes, mover })
        }))
    }
}
