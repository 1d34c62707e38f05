//! What makes Connect Four quick to search: dropping moves that lose at once, bounding the rest,
//! and ranking them.
//!
//! Judging a move takes no branch, so the compiler judges eight columns at once in vector
//! registers.

use super::follow_up::FollowUp;
use super::ranking::{Aftermath, WEIGHTS};
use super::shape::Shape;
use super::{Bits, Board, ConnectFour, Stones};
use crate::games::judgements::{Judgements, LANES, Ranked, weigh};
use crate::{Candidate, Goal, Player, Value};

impl<B: Bits> Ranked for ConnectFour<B> {
    const WEIGHTS: &[i64] = &WEIGHTS;

    #[inline(always)]
    fn candidates_by(
        &self,
        board: &Board<B>,
        _: Goal,
        weight: impl Fn(usize) -> i64,
    ) -> impl Iterator<Item = Candidate<u8, Board<B>>> {
        let (shape, stones) = (&self.shape, self.unpack(*board));
        let (mover, playable) = (stones.mover(), shape.playable(stones.all()));
        let wins = shape.threats(stones.movers) & playable;
        let their_threats = shape.threats(stones.opponents) & !stones.all();
        let safe = safe_moves(playable, their_threats);

        let mut judged = Judgements::all(Value::DRAW);
        let moves = if !wins.any() && safe.any() {
            for lane in 0..LANES {
                let (aftermath, worst, best) =
                    judge(shape, stones, mover, their_threats, playable & shape.lanes[lane]);
                let terms = aftermath.terms(shape, shape.centrality[lane]);
                judged.set(lane, (weigh(terms, &weight), worst, best));
            }
            safe
        } else {
            // One move stands for all: the game ends now, or at the reply.
            let (value, any) = if wins.any() {
                (Value::win(mover, 0), wins)
            } else {
                (Value::win(!mover, 1), playable)
            };
            judged = Judgements::all(value);
            any.lowest()
        };
        moves.each().map(move |cell| {
            let column = shape.column_of(cell);
            let successor = (column, self.play(stones, cell));
            match usize::from(column).wrapping_sub(shape.first_lane) {
                lane @ 0..LANES => judged.candidate(lane, mover, successor),
                _ => Candidate::from(successor).priority(i32::MIN),
            }
        })
    }
}

/// What taking `cell` leaves, and the least and the most that `mover` then gets. The result is
/// meaningless if the move wins, or lets the opponent win at once.
#[inline(always)]
fn judge<B: Bits>(
    shape: &Shape<B>,
    stones: Stones<B>,
    mover: Player,
    their_threats: B,
    cell: B,
) -> (Aftermath<B>, Value, Value) {
    let (mine, theirs) = (stones.movers | cell, stones.opponents);
    let (free, playable) = (shape.cells & !(mine | theirs), shape.playable(mine | theirs));
    let threats = shape.threats(mine) & free;
    let replies = safe_moves(playable, threats);
    let follow_up = FollowUp::new(shape, theirs, mine, threats);

    let (win_in, loss_in) = (|plies| Value::win(mover, plies), |plies| Value::win(!mover, plies));
    let is_held = follow_up.is_possible & !follow_up.leader_lines.any();
    let has_no_safe_reply = !replies.any() & free.any();
    let worst = if is_held | !shape.has_line(theirs | free) { Value::DRAW } else { loss_in(3) };
    let worst =
        if is_held & follow_up.follower_lines.any() { win_in(follow_up.plies) } else { worst };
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
    let (worst, best) = if has_no_safe_reply { (win_in(2), win_in(2)) } else { (worst, best) };
    (aftermath, worst, best)
}

/// The playable cells after which the opponent cannot win at once.
#[inline(always)]
fn safe_moves<B: Bits>(playable: B, opponent_threats: B) -> B {
    let urgent = playable & opponent_threats;
    let allowed = if urgent.any() { urgent } else { playable };
    let is_double_threat = urgent.without_lowest().any();
    if is_double_threat { B::NONE } else { allowed & !(opponent_threats >> 1) }
}
