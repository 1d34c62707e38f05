//! What makes dominoes quick to search: dropping dominated moves, and bounding and ranking the rest
//! by the territory that they leave each player.

use super::axis::Axis;
use super::cells::{Cells, Pair};
use super::territory::Territory;
use super::{Board, Cell, Dominoes};
use crate::games::judgements::{Judgement, Judgements, LANES, Ranked, weigh};
use crate::{Candidate, Game, Goal, Player, Value};

/// Moves, judged a batch at a time, since an early win makes the rest needless. Judging takes no
/// branch, so it runs in vector registers.
struct RankedMoves<'g, Moves, Weight> {
    game: &'g Dominoes,
    board: Board,
    moves: Moves,
    weight: Weight,
    batch: [(Cell, Board); LANES],
    judged: Judgements,
    /// The part of the batch that is still to be listed.
    lanes: std::ops::Range<usize>,
}

impl Ranked for Dominoes {
    const WEIGHTS: &[i64] = &WEIGHTS;

    #[inline(always)]
    fn candidates_by(
        &self,
        &board: &Board,
        goal: Goal,
        weight: impl Fn(usize) -> i64,
    ) -> impl Iterator<Item = Candidate<Cell, Board>> {
        let (mine, yours, free) = self.sides(&board);
        let placements = if goal == Goal::Score {
            undominated(mine, yours, free)
        } else {
            mine.placements(free)
        };
        RankedMoves {
            game: self,
            board,
            moves: self.lay(board, mine, placements),
            weight,
            batch: [(Cell { number: 0, columns: self.columns }, board); LANES],
            judged: Judgements::all(Value::DRAW),
            lanes: 0..0,
        }
    }
}

impl<Moves, Weight: Fn(usize) -> i64> RankedMoves<'_, Moves, Weight> {
    #[inline(always)]
    fn judge_batch<Set: Cells>(&mut self, lanes: usize) {
        let ((mine, yours, _), mover) =
            (self.game.sides(&self.board), self.game.player(&self.board));
        let (mine, yours) = (mine.on::<Set>(), yours.on::<Set>());
        let free = self.batch.map(|(_, next)| Set::from_wide(self.game.cells & !next.0));
        for (lane, &free) in free[..lanes].iter().enumerate() {
            self.judged.set(lane, judge(&mine, &yours, mover, free, &self.weight));
        }
    }
}

impl<Moves: Iterator<Item = (Cell, Board)>, Weight: Fn(usize) -> i64> Iterator
    for RankedMoves<'_, Moves, Weight>
{
    type Item = Candidate<Cell, Board>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        if self.lanes.is_empty() {
            self.lanes = 0..self
                .batch
                .iter_mut()
                .zip(&mut self.moves)
                .map(|(slot, next)| *slot = next)
                .count();
            match self.lanes.end {
                0 => return None,
                lanes if u32::from(self.game.rows.max(self.game.columns)) > u64::LONGEST_SIDE => {
                    self.judge_batch::<u128>(lanes)
                }
                _ if self.game.cells >> 64 == 0 => self.judge_batch::<u64>(LANES),
                _ => self.judge_batch::<Pair>(LANES),
            }
        }
        let (lane, mover) = (self.lanes.next()?, self.game.player(&self.board));
        Some(self.judged.candidate(lane, mover, self.batch[lane]))
    }
}

/// Judges the move that leaves `free`.
#[inline(always)]
fn judge<Set: Cells>(
    mine: &Axis<Set>,
    yours: &Axis<Set>,
    mover: Player,
    free: Set,
    weight: impl Fn(usize) -> i64,
) -> Judgement {
    let (own, other) = (Territory::new(mine, yours, free), Territory::new(yours, mine, free));
    let (own_lead, other_lead) = (own.lead(false), other.lead(true));

    // The game lasts until the loser runs out, which is between the safe dominoes and all that fit.
    let win_after = |yours: i64| Value::win(mover, 2 * yours as u32);
    let loss_after = |mine: i64| Value::win(!mover, 2 * mine as u32 + 1);
    let worst = if own_lead >= 0 { win_after(own.opposing) } else { loss_after(own.safe) };
    let best = if other_lead >= 0 { loss_after(other.opposing) } else { win_after(other.safe) };

    (weigh(terms(&own, &other), weight), worst, best)
}

/// One for each of [`terms`]. They decide only the order of moves, never an answer. `fit`, in
/// `benches/peers`, did not produce them, but on random 8x8 positions it finds none that are more
/// than about 1% better.
pub(super) const WEIGHTS: [i64; 10] = [34, 12, 4, 3, 20, 1, -20, -4, -16, -5];

/// What speaks for a move, and then what speaks against it.
#[inline(always)]
fn terms(own: &Territory, other: &Territory) -> [i64; WEIGHTS.len()] {
    [
        own.safe,
        own.shelters,
        own.vulnerable[0],
        own.possible_shelters,
        other.opposing,
        other.exposed,
        other.safe,
        other.walls,
        own.opposing,
        own.exposed,
    ]
}

/// Some placements that are sure to hold a winning one, if any does.
///
/// Laying a domino at the end of a run costs its owner at most one other. So that is as good as
/// laying a safe one, which can be kept as a spare; and better than laying one a cell further in,
/// onto a cell that the opponent cannot use anyway.
#[inline(always)]
fn undominated(mine: &Axis, yours: &Axis, free: u128) -> u128 {
    let (all, shielded) = (mine.placements(free), free & !yours.reach(free));
    let (first, last) = (all & !mine.after(free), all & !mine.before(all));
    let safe = mine.placements(shielded);
    let spare = if (first | last) & !safe == 0 { 0 } else { safe };
    let second = mine.after(first & !shielded) & mine.before(shielded);
    let second_last = mine.before(last & !mine.before(shielded)) & shielded;
    all & !(spare | second | second_last)
}
