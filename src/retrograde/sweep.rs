//! A shortcut for games in which every move leads to a position found later.

use std::hint::select_unpredictable;

use crate::budget::Meter;
use crate::error::Result;
use crate::storage::{Code, Edges, Role, Values, parts_of, threshold};
use crate::value::Player;

/// The positions that a thread takes at a time.
const CHUNK: usize = threshold(1 << 15, 2);
const CHUNKS_PER_THREAD: usize = 8;
const PARALLEL_FROM: usize = threshold(1 << 19, 8);

/// Twice a code, plus one if the players are exchanged on the way to it.
type Entry = usize;

/// Settles positions from the last to the first, and returns whether it got there. It gives up at
/// a move to a position that is still open; what it has settled by then stays true.
///
/// Games in which each move fills a cell pass whole, with no reversed edges and no counters.
pub(super) fn sweep(
    moves: &Edges,
    values: &mut Values,
    held: usize,
    meter: &Meter,
) -> Result<bool> {
    // For each entry, the code of the value one ply before, or 0.
    let mut codes_before: Vec<Code> = Vec::new();
    let (mut end, chunk_before) = (moves.len(), |end: usize| end.saturating_sub(CHUNK)..end);
    while end > 0 {
        for position in chunk_before(end).rev() {
            let Role::Open(mover) = values.role(position) else { continue };
            let Some(best) = best_of(moves.of(position as u32), mover, values) else {
                return Ok(false);
            };
            if best >= codes_before.len() {
                codes_before.resize(2 * values.palette().len(), 0);
            }
            let code = &mut codes_before[best];
            if *code == 0 {
                let one = if best % 2 == 0 { Player::One } else { Player::Two };
                let value = values.palette()[best / 2].seen_by(one).before_move();
                *code = values.code_of(Role::Settled(value));
            }
            values.set(position, *code);
        }
        end = chunk_before(end).start;
        meter.check(moves.len() as u64, held + moves.memory() + values.memory())?;

        // Most moves lead far ahead, so threads can try the next chunks at once. A chunk stops at a
        // position that has to wait for another, or that needs a new code.
        if moves.len() >= PARALLEL_FROM && meter.budget.thread_count() > 1 {
            let count = CHUNKS_PER_THREAD * meter.budget.thread_count();
            let chunks = (1..=end).rev().step_by(CHUNK).take(count).map(chunk_before).collect();
            let swept = meter.budget.map(chunks, |chunk| {
                for position in chunk.clone().rev() {
                    let Role::Open(mover) = values.role(position) else { continue };
                    let best = best_of(moves.of(position as u32), mover, values)?;
                    values.set(position, *codes_before.get(best).filter(|&&code| code != 0)?);
                }
                Some(chunk.start)
            });
            end = swept.into_iter().map_while(|start| start).last().unwrap_or(end);
        }
    }
    Ok(true)
}

/// The entry that the best of `nexts` leads to, unless one of them is open.
#[inline(always)]
fn best_of(nexts: &[u32], mover: Player, values: &Values) -> Option<Entry> {
    let (mut best, mut best_entry, mut is_open) = (i64::MIN, 0, false);
    for &next in nexts {
        let (next, one) = parts_of(next);
        // In this order, since another thread may settle it between the two reads.
        is_open |= values.is_open(next as usize);
        let code = values.code(next as usize) as usize;
        let liking = values.palette()[code].0 * (1 - 2 * (mover as i64 ^ one as i64));
        let entry = 2 * code + one as usize;
        (best, best_entry) =
            select_unpredictable(liking > best, (liking, entry), (best, best_entry));
    }
    (!is_open).then_some(best_entry)
}
