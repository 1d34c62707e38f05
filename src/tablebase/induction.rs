//! Settling a tablebase level by level. Counters would take more memory than the values do, so a
//! position that may be lost has its moves looked at again.

use super::frontier::{GROUP, Group, Marks};
use super::{Tablebase, misnumbered};
use crate::budget::Meter;
use crate::error::Result;
use crate::indexed::Indexed;
use crate::payoff::Payoff;
use crate::platform::with_best_instructions;
use crate::retrograde::{LevelCodes, Seeds, descend};
use crate::value::{Player, Value};

/// The groups that a thread takes at a time.
const CHUNK: usize = 128;
/// The chunks for each thread between two checks of the budget.
const CHUNKS_PER_CHECK: usize = 64;

// Values are stored as the mover sees them, which puts the mover in the place of player One.
const MOVER: Player = Player::One;
const OPPONENT: Player = Player::Two;

impl<G: Indexed<P>, P: Payoff> Tablebase<'_, G, P> {
    pub(super) fn induce(&mut self, finals: Seeds<Group>, meter: &Meter) -> Result<()> {
        let has_predecessors = self.game.predecessors(&self.game.start()).is_some();
        let marks = Marks::new(if has_predecessors { self.ledger.len() } else { 0 });
        descend(finals, |level, frontier| {
            let codes = LevelCodes::before(level, &mut self.ledger);
            let touched = if has_predecessors {
                let settled = std::mem::take(frontier);
                let mut touched =
                    self.in_chunks(&settled, meter, |groups| self.unmove(groups, codes, &marks))?;
                touched.sort_unstable();
                touched
            } else {
                (0..self.ledger.len().div_ceil(GROUP)).collect()
            };
            *frontier = self.in_chunks(&touched, meter, |numbers| {
                if has_predecessors {
                    self.confirm(
                        numbers.iter().map(|&number| marks.take(number)),
                        level,
                        codes,
                        true,
                    )
                } else {
                    self.confirm(
                        numbers.iter().map(|&number| self.open_in(number)),
                        level,
                        codes,
                        false,
                    )
                }
            })?;
            Ok(frontier.len())
        })
    }

    fn in_chunks<Item: Sync, Output: Send>(
        &self,
        items: &[Item],
        meter: &Meter,
        work: impl Fn(&[Item]) -> Result<Vec<Output>> + Send + Sync,
    ) -> Result<Vec<Output>> {
        meter.check(self.positions, self.memory())?;
        if items.len() <= CHUNK {
            return work(items);
        }
        let mut outputs = Vec::new();
        for round in items.chunks(CHUNK * CHUNKS_PER_CHECK * meter.budget.thread_count()) {
            for output in meter.budget.map(round.chunks(CHUNK).collect(), &work) {
                outputs.extend(output?);
            }
            meter.check(self.positions, self.memory())?;
        }
        Ok(outputs)
    }

    /// Marks the open predecessors of `settled`, and settles those whose mover is the winner.
    /// Returns the groups that got their first mark.
    fn unmove(&self, settled: &[Group], codes: LevelCodes, marks: &Marks) -> Result<Vec<usize>> {
        let (game, mut touched, mut found) = (&*self.game, Vec::new(), Vec::new());
        with_best_instructions(
            #[inline(always)]
            || {
                for group in settled {
                    for index in group.indices() {
                        let state = self.state_at(index)?;
                        let winner = self.ledger.value(index).seen_by(game.player(&state)).winner();
                        for before in game.predecessors(&state).into_iter().flatten() {
                            let index = game.index(&before);
                            if index < self.ledger.len() as u64 {
                                self.ledger.prefetch(index as usize);
                                found.push((index as usize, winner == Some(game.player(&before))));
                            }
                        }
                    }
                    for (index, is_won) in found.drain(..) {
                        if self.ledger.is_open(index) {
                            if is_won {
                                self.ledger.set(index, codes.won_by(MOVER));
                            }
                            marks.mark(index, &mut touched);
                        }
                    }
                }
                Ok(touched)
            },
        )
    }

    fn open_in(&self, number: usize) -> Group {
        let indices = number * GROUP..self.ledger.len().min((number + 1) * GROUP);
        let members =
            indices.map(|index| u64::from(self.ledger.is_open(index)) << (index % GROUP)).sum();
        Group { number, members }
    }

    /// Settles the `suspects` whose best move leads to `level`, and returns them with those that
    /// were settled already.
    fn confirm(
        &self,
        suspects: impl Iterator<Item = Group>,
        level: Value,
        codes: LevelCodes,
        wins_are_settled: bool,
    ) -> Result<Vec<Group>> {
        let mut settled = Vec::new();
        with_best_instructions(
            #[inline(always)]
            || {
                for index in suspects.flat_map(Group::indices) {
                    if self.ledger.is_open(index) {
                        let Some(winner) = self.winner_at(index, level, wins_are_settled)? else {
                            continue;
                        };
                        self.ledger.set(index, codes.won_by(winner));
                    }
                    Group::push(&mut settled, index);
                }
                Ok(settled)
            },
        )
    }

    /// Who wins an open position, if its best move leads to `level`. What other threads settle in
    /// the meantime is a ply further from the end, so it counts the same as an open position.
    #[inline(always)]
    fn winner_at(
        &self,
        index: usize,
        level: Value,
        wins_are_settled: bool,
    ) -> Result<Option<Player>> {
        let state = self.state_at(index)?;
        let (mover, mut has_escape) = (self.game.player(&state), false);
        for (_, next) in self.game.successors(&state) {
            let code = self.ledger.code(self.index_of(&next)?);
            if code == self.unused {
                return Err(misnumbered(&next));
            }
            let value = self.ledger.palette()[code as usize]
                .seen_by(self.game.player(&next))
                .seen_by(mover);
            has_escape |= value > level.swapped();
            if value >= level {
                return Ok(Some(MOVER));
            } else if has_escape && wins_are_settled {
                break;
            }
        }
        Ok((!has_escape).then_some(OPPONENT))
    }
}
