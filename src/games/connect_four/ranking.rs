//! Which move is likeliest to prove a result cheaply.
//!
//! `fit`, in `benches/peers`, fitted the weights to the sizes of searches from 400 random 7x6
//! positions of 14 to 17 moves, starting from earlier weights. They decide only the order of moves,
//! never an answer.

use super::Bits;
use super::follow_up::FollowUp;
use super::shape::{Shape, lines};

/// One for each of [`Aftermath::terms`].
pub(super) const WEIGHTS: [i64; 11] = [20, 216, 200, -42, -41, 93, -25, 30, -48, 20, -17];

/// The board just after a move. A threat is a free cell that would complete a line.
pub(super) struct Aftermath<B> {
    pub cell: B,
    pub mine: B,
    pub theirs: B,
    pub free: B,
    pub playable: B,
    pub threats: B,
    pub their_threats: B,
    /// The opponent's moves that do not lose at once.
    pub replies: B,
    pub follow_up: FollowUp<B>,
}

impl<B: Bits> Aftermath<B> {
    /// What speaks for or against the move, which is `centrality` columns from the nearer edge.
    #[inline(always)]
    pub fn terms(&self, shape: &Shape<B>, centrality: i64) -> [i64; WEIGHTS.len()] {
        let Self { cell, mine, theirs, free, playable, threats, their_threats, replies, follow_up } =
            *self;
        let count = |set: B| i64::from(set.count());
        // A threat just above one of the opponent's never comes into play.
        let useful = threats & !(their_threats << 1);
        let forced_reply = threats & playable;
        // The new threats that the opponent gains by making the forced reply.
        let gifts = shape.threats(theirs | forced_reply) & free & !their_threats & !forced_reply;
        let if_following = |term: i64| if follow_up.is_possible { term } else { 0 };

        let (mut my_prospects, mut their_prospects) = (B::NONE, B::NONE);
        let (mut their_lines_above, mut their_pairs_above) = (0, 0);
        for step in shape.slants {
            let (my_lines, their_lines) = (lines(mine | free, step), lines(theirs | free, step));
            let their_pairs = their_lines & holding_two(theirs, step);
            // The cell above is the one that this move hands to the opponent.
            let handed_over = holding_one(cell << 1 & free, step);
            their_lines_above += count(their_lines & handed_over);
            their_pairs_above += count(their_pairs & handed_over);
            my_prospects |= cells_of(my_lines & holding_two(mine, step), step);
            their_prospects |= cells_of(their_pairs, step);
        }
        [
            centrality,
            count(useful),
            count(useful & playable << 1),
            count(replies),
            count(gifts),
            if_following(follow_up.follower_lines.any().into()),
            if_following(count(follow_up.leader_lines)),
            their_lines_above,
            their_pairs_above,
            count(my_prospects & free & playable << 1),
            count(their_prospects & free),
        ]
    }
}

/// The first cell of each run of four along `step` that has one of `stones`.
#[inline(always)]
fn holding_one<B: Bits>(stones: B, step: u32) -> B {
    let either = stones | stones >> step;
    either | either >> (2 * step)
}

/// The same, for two of `stones`.
#[inline(always)]
fn holding_two<B: Bits>(stones: B, step: u32) -> B {
    let (either, both) = (stones | stones >> step, stones & stones >> step);
    both | both >> (2 * step) | either & either >> (2 * step)
}

#[inline(always)]
fn cells_of<B: Bits>(lines: B, step: u32) -> B {
    let halves = lines | lines << step;
    halves | halves << (2 * step)
}
