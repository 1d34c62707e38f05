use super::{Board, Cell, Dominoes};
use crate::{Bounds, Candidate, Game, Goal};

impl Dominoes {
    pub(super) fn bounds_by_territory(&self, _: &Board) -> Bounds {
        Bounds::UNSCORED
    }

    pub(super) fn ranked_moves(
        &self,
        board: Board,
        _: Goal,
    ) -> impl Iterator<Item = Candidate<Cell, Board>> {
        let (mine, _, free) = self.sides(&board);
        self.lay(board, mine, mine.placements(free))
            .map(|(cell, next)| Candidate::from((cell, next)).priority(-self.mobility(&next)))
    }
}
