//! What makes Connect Four quick to search: dropping moves that lose at once, bounding the rest,
//! and ranking them.
//!
//! Judging a move takes no branch, so the compiler judges eight columns at once in vector
//! registers.

use super::follow_up::FollowUp;
use super::ranking::{Aftermath, CENTRE_WEIGHT};
use super::shape::Shape;
use super::{Board, ConnectFour, Stones, bits};
use crate::games::judgements::{Judgement, Judgements, LANES};
use crate::{Candidate, Player, Value};

impl ConnectFour {
    #[inline(always)]
    pub(super) fn assess_moves(
        &self,
        stones: Stones,
    ) -> impl Iterator<Item = Candidate<u8, Board>> {
        let shape = &self.shape;
        let (mover, playable) = (stones.mover(), shape.playable(stones.all()));
        let wins = shape.threats(stones.movers) & playable;
        let their_threats = shape.threats(stones.opponents) & !stones.all();
        let safe = safe_moves(playable, their_threats);

        let mut judged = Judgements::all(Value::DRAW);
        let moves = if wins == 0 && safe != 0 {
            for lane in 0..LANES {
                let (priority, worst, best) =
                    judge(shape, stones, mover, their_threats, playable & shape.lanes[lane]);
                judged.set(lane, (priority + CENTRE_WEIGHT * shape.centrality[lane], worst, best));
            }
            safe
        } else {
            // One move stands for all: the game ends now, or at the reply.
            let (value, any) = if wins == 0 {
                (Value::win(!mover, 1), playable)
            } else {
                (Value::win(mover, 0), wins)
            };
            judged = Judgements::all(value);
            any & any.wrapping_neg()
        };
        bits(moves).map(move |cell| {
            let column = shape.column_of(cell);
            let successor = (column, self.play(stones, cell));
            match usize::from(column).wrapping_sub(shape.first_lane) {
                lane @ 0..LANES => judged.candidate(lane, mover, successor),
                _ => Candidate::from(successor).priority(i32::MIN),
            }
        })
    }
}

/// Judges taking `cell`, given that it neither wins nor lets the opponent win at once.
#[inline(always)]
fn judge(shape: &Shape, stones: Stones, mover: Player, their_threats: u64, cell: u64) -> Judgement {
    let (mine, theirs) = (stones.movers | cell, stones.opponents);
    let (free, playable) = (shape.cells & !(mine | theirs), shape.playable(mine | theirs));
    let threats = shape.threats(mine) & free;
    let replies = safe_moves(playable, threats);
    let follow_up = FollowUp::new(shape, theirs, mine, threats);

    let (win_in, loss_in) = (|plies| Value::win(mover, plies), |plies| Value::win(!mover, plies));
    let is_held = follow_up.is_possible & (follow_up.leader_lines == 0);
    let is_overrun = (replies == 0) & (free != 0);
    let worst = if is_held | !shape.has_line(theirs | free) { Value::DRAW } else { loss_in(3) };
    let worst =
        if is_held & (follow_up.follower_lines != 0) { win_in(follow_up.plies) } else { worst };
    let best = if shape.has_line(mine | free) { win_in(4) } else { Value::DRAW };

    let aftermath = Aftermath {
        cell,
        mine,
        theirs,
        free,
        playable,
        threats,
        their_threats,
        replies,
        follow_up,
    };
    let (worst, best) = if is_overrun { (win_in(2), win_in(2)) } else { (worst, best) };
    (aftermath.priority(shape), worst, best)
}

/// The playable cells after which the opponent cannot win at once.
#[inline(always)]
fn safe_moves(playable: u64, opponent_threats: u64) -> u64 {
    let urgent = playable & opponent_threats;
    let allowed = if urgent == 0 { playable } else { urgent };
    let is_overrun = urgent & urgent.wrapping_sub(1) != 0;
    if is_overrun { 0 } else { allowed & !(opponent_threats >> 1) }
}
