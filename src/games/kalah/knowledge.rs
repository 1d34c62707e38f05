//! What makes Kalah quick to search.

use super::Board;
use crate::{Bounds, Candidate, Player};

/// Stored seeds never leave, so only those in the pits can change the lead.
#[inline]
pub(super) fn score_bounds(board: &Board) -> Bounds {
    let in_play = board.seeds_of(Player::One) + board.seeds_of(Player::Two);
    Bounds::scores(board.lead() - in_play..=board.lead() + in_play)
}

/// Extra turns come first, nearest the store first because those leave the others intact. Then
/// come the moves that store the most.
#[inline]
pub(super) fn candidate(board: &Board, pit: u8, next: Board) -> Candidate<u8, Board> {
    let stored = (next.lead() - board.lead()).abs();
    let priority = if next.mover == board.mover { 1000 } else { 16 * stored } + i32::from(pit);
    Candidate::from((pit, next)).priority(priority)
}
