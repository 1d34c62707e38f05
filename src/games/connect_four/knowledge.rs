//! What makes Connect Four quick to search: dropping moves that lose at once, bounding the rest,
//! and ranking them by the threats that they make.

use super::follow_up::FollowUp;
use super::{Board, ConnectFour, Stones, bits};
use crate::{Bounds, Candidate, Player, Value};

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
        let (moves, ending) = match (wins, safe) {
            (0, 0) => (playable & playable.wrapping_neg(), Some(Value::win(!mover, 1))),
            (0, _) => (safe, None),
            _ => (wins & wins.wrapping_neg(), Some(Value::win(mover, 0))),
        };
        bits(moves).map(
            #[inline(always)]
            move |cell| {
                let candidate = Candidate::from((shape.column_of(cell), self.play(stones, cell)));
                if let Some(value) = ending {
                    return candidate.bounds(Bounds::exactly(value));
                }
                let (mine, filled) = (stones.movers | cell, stones.all() | cell);
                let (free, playable) = (shape.cells & !filled, shape.playable(filled));
                if free == 0 {
                    return candidate.bounds(Bounds::exactly(Value::DRAW));
                }
                let threats = shape.threats(mine) & free;
                if safe_moves(playable, threats) == 0 {
                    return candidate.bounds(Bounds::exactly(Value::win(mover, 2)));
                }
                let follow_up = FollowUp::new(shape, stones.opponents, mine, threats);
                let worst = if !shape.has_line(stones.opponents | free) {
                    Value::DRAW
                } else {
                    Value::win(!mover, 3)
                };
                let worst = if follow_up.is_possible && follow_up.leader_lines == 0 {
                    if follow_up.follower_lines == 0 {
                        Value::DRAW
                    } else {
                        Value::win(mover, (free & !follow_up.unreachable).count_ones())
                    }
                } else {
                    worst
                };
                let best =
                    if shape.has_line(mine | free) { Value::win(mover, 4) } else { Value::DRAW };
                let useful = threats & !(their_threats << 1);
                let column = i32::from(shape.column_of(cell));
                let priority = 120 * (useful & playable << 1).count_ones()
                    + 50 * (useful & playable << 2).count_ones()
                    + 30 * useful.count_ones();
                let centre = column.min(shape.columns as i32 + 1 - column);
                let _: Player = mover;
                candidate
                    .bounds(Bounds::for_player(mover, worst, best))
                    .priority(priority as i32 + centre)
            },
        )
    }
}

/// The playable cells after which the opponent cannot win at once.
#[inline(always)]
fn safe_moves(playable: u64, opponent_threats: u64) -> u64 {
    let urgent = playable & opponent_threats;
    let allowed = if urgent == 0 { playable } else { urgent };
    let is_overrun = urgent & urgent.wrapping_sub(1) != 0;
    if is_overrun { 0 } else { allowed & !(opponent_threats >> 1) }
}
