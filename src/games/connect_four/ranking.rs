//! Which move is likeliest to prove a result cheaply.
//!
//! The weights were fitted to the sizes of searches from random positions. They decide only the
//! order of moves, never an answer.

use super::follow_up::FollowUp;
use super::shape::{Shape, lines};

/// For each column between a move and the nearer edge.
pub(super) const CENTRE_WEIGHT: i64 = 20;

/// The board just after a move. A threat is a free cell that would complete a line.
pub(super) struct Aftermath {
    pub cell: u64,
    pub mine: u64,
    pub theirs: u64,
    pub free: u64,
    pub playable: u64,
    pub threats: u64,
    pub their_threats: u64,
    /// The opponent's moves that do not lose at once.
    pub replies: u64,
    pub follow_up: FollowUp,
}

impl Aftermath {
    #[inline(always)]
    pub fn priority(&self, shape: &Shape) -> i64 {
        let Self { cell, mine, theirs, free, playable, threats, their_threats, replies, follow_up } =
            *self;
        let count = |set: u64| i64::from(set.count_ones());
        // A threat just above one of the opponent's never comes into play.
        let useful = threats & !(their_threats << 1);
        let forced_reply = threats & playable;
        let gifts = shape.threats(theirs | forced_reply) & free & !their_threats & !forced_reply;
        let mut priority = 54 * count(useful) + 50 * count(useful & playable << 1)
            - 42 * count(replies)
            - 41 * count(gifts);

        if follow_up.is_possible {
            priority +=
                124 * i64::from(follow_up.follower_lines != 0) - 49 * count(follow_up.leader_lines);
        }

        let (mut my_prospects, mut their_prospects) = (0, 0);
        for step in shape.slants {
            let (my_lines, their_lines) = (lines(mine | free, step), lines(theirs | free, step));
            let their_pairs = their_lines & holding_two(theirs, step);
            // The cell above is the one that this move hands to the opponent.
            let handed_over = holding_one(cell << 1 & free, step);
            priority += 13 * count(my_lines & handed_over & holding_one(mine, step));
            priority +=
                15 * count(their_lines & handed_over) - 48 * count(their_pairs & handed_over);
            my_prospects |= cells_of(my_lines & holding_two(mine, step), step);
            their_prospects |= cells_of(their_pairs, step);
        }
        priority + 20 * count(my_prospects & free & playable << 1)
            - 17 * count(their_prospects & free)
    }
}

/// The first cell of each run of four along `step` that has one of `stones`.
#[inline(always)]
fn holding_one(stones: u64, step: u32) -> u64 {
    let either = stones | stones >> step;
    either | either >> (2 * step)
}

/// The same, for two of `stones`.
#[inline(always)]
fn holding_two(stones: u64, step: u32) -> u64 {
    let (either, both) = (stones | stones >> step, stones & stones >> step);
    both | both >> (2 * step) | either & either >> (2 * step)
}

#[inline(always)]
fn cells_of(lines: u64, step: u32) -> u64 {
    let halves = lines | lines << step;
    halves | halves << (2 * step)
}
