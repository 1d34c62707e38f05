//! What a player can secure just by answering each move.
//!
//! Pair each free cell with the one above it, from the top of its column down. The *follower*
//! answers a move in the lower cell of a pair by taking the upper one. A playable cell left over at
//! the foot of a column is paired with another such, so the scheme needs an even number of cells.
//! If the number is odd, a threat of the follower's on a lower cell mends that: its column is
//! paired from the threat down instead, since play never gets past it.
//!
//! The follower is then sure of the upper cells, and the *leader* can at most have the rest.

use super::Bits;
use super::shape::{Shape, lines};

/// What following up achieves. It has no branch, so that many moves can be judged at once.
#[derive(Clone, Copy)]
pub(super) struct FollowUp<B> {
    /// A cell of each line that the leader might still complete. With none, the leader cannot win.
    pub leader_lines: B,
    /// Whether the scheme can be played at all.
    pub is_possible: bool,
    /// A cell of each line that the follower is sure to complete if play gets there.
    pub follower_lines: B,
    /// The most plies that the game can last.
    pub plies: u32,
}

impl<B: Bits> FollowUp<B> {
    /// The leader is to move. `follower_threats` are free cells.
    #[inline(always)]
    pub fn new(shape: &Shape<B>, leader: B, follower: B, follower_threats: B) -> Self {
        let filled = leader | follower;
        let (free, playable) = (shape.cells & !filled, shape.playable(filled));
        let threats = follower_threats & !playable;

        let is_odd = free.count() & 1 == 1;
        let lower_threats = if is_odd { threats & !shape.top_parity } else { B::NONE };
        let mending = lower_threats.lowest();
        let mended_column = shape.below_without_branch(mending) | mending;
        let upper = (shape.top_parity ^ mended_column) & free & !playable & !shape.above(mending);

        let unreachable = shape.above(threats & upper);
        let followers = follower | upper & !unreachable;
        let leaders = shape.cells & !followers & !unreachable;
        let (mut leader_lines, mut follower_lines) = (lines(leaders, 1), threats & followers);
        for step in shape.slants {
            // A line that lies above a parallel one of the follower's would be completed too late.
            let sure = lines(followers, step);
            leader_lines |= lines(leaders, step) & !shape.above(sure);
            follower_lines |= sure;
        }
        // The game ends when the leader must play under one of these threats. Under each of the
        // others, two cells are then still free.
        let decisive = (threats & upper & !unreachable).count();
        let plies = (free & !unreachable).count() - 2 * decisive.saturating_sub(1);
        Self { leader_lines, is_possible: !is_odd | mending.any(), follower_lines, plies }
    }
}
