//! Settling a stage level by level. Each level is first *confirmed*, by looking forward from the
//! positions that may be lost at it, and then *passed back* to the predecessors of those that hold it.

use std::sync::atomic::{AtomicBool, AtomicU8, Ordering::Relaxed};

use super::backward::BackwardPass;
use super::forward::ForwardPass;
use super::stage::{LOST, Level, Stage, WON};
use crate::error::{Error, Result};
use crate::indexed::Indexed;
use crate::payoff::Payoff;
use crate::platform::with_best_instructions;
use crate::shifts::Tasks;
use crate::value::Value;

impl<G: Indexed<P>, P: Payoff> Stage<'_, G, P> {
    pub(super) fn induce(&mut self) -> Result<()> {
        let marks: Vec<_> = (0..self.table.chunk_count()).map(|_| AtomicU8::new(0)).collect();
        // A level is found by a sweep if some position of the last one had no `predecessors`.
        let mut sweeps = false;
        while let Some(win) = self.agenda.next_level() {
            Error::ensure_at_most(plies(win) as usize, Value::MAX_PLIES as usize, "plies")?;
            let level = self.level(win)?;
            let mut chunks = level.values().map(|value| self.agenda.take(value));
            self.confirm(level, sweeps, &mut chunks)?;
            let before = self.level(win.before_move())?;
            sweeps = !self.pass_back(level, before, chunks, &marks)?;
            if sweeps {
                self.agenda.add(before.win, 0);
            }
            // Codes that were only made in case are freed, so that they do not widen the cells.
            for value in before.values() {
                if !self.agenda.has(value) {
                    self.release(value);
                }
            }
        }
        Ok(())
    }

    fn level(&mut self, win: Value) -> Result<Level> {
        Ok(Level { win, codes: [self.code_of(win)?, self.code_of(win.swapped())?] })
    }

    /// Settles the losses that may be due, or with `sweeps` looks at every position that is not
    /// closed. Afterwards `chunks` has all that hold the level.
    fn confirm(&self, level: Level, sweeps: bool, chunks: &mut [Vec<u32>; 2]) -> Result<()> {
        let (game, table, mut suspects) =
            (self.game, &self.table, std::mem::take(&mut chunks[LOST]));
        if sweeps {
            suspects = (0..table.chunk_count() as u32).collect();
        }
        sort_and_dedup(&mut suspects);
        let tasks = Tasks::new(suspects.len());
        while tasks.are_left() {
            let found = tasks.shift(self.gauge.meter().budget, |shift| {
                let (mut pass, mut cells) = (ForwardPass::new(game, table, level), Vec::new());
                for chunk in shift.map(|task| table.chunk(suspects[task] as usize)) {
                    cells.clear();
                    if sweeps {
                        cells.extend(chunk.filter(|&cell| pass.is_in_doubt(cell)));
                    } else {
                        table.cells.find(chunk, level.codes[LOST], &mut cells);
                    }
                    with_best_instructions(
                        #[inline(always)]
                        || pass.add(&cells),
                    )?;
                }
                pass.finish()
            })?;
            for found in found {
                chunks.iter_mut().zip(found).for_each(|(chunks, found)| chunks.extend(found));
            }
            self.check()?;
        }
        Ok(())
    }

    /// Tells the predecessors of the positions that hold `level`, and puts those that may now hold
    /// the level `before` on the agenda. Returns whether the game gave all the predecessors.
    fn pass_back(
        &mut self,
        level: Level,
        before: Level,
        chunks: [Vec<u32>; 2],
        marks: &[AtomicU8],
    ) -> Result<bool> {
        let (is_complete, mut marked) = (AtomicBool::new(true), Vec::new());
        for (side, mut chunks) in chunks.into_iter().enumerate() {
            sort_and_dedup(&mut chunks);
            let (game, table, tasks) = (self.game, &self.table, Tasks::new(chunks.len()));
            let mut holders = 0;
            while tasks.are_left() {
                let found = tasks.shift(self.gauge.meter().budget, |shift| {
                    let mut pass = BackwardPass::new(table, before, marks);
                    let (mut cells, mut holders) = (Vec::new(), 0);
                    for chunk in shift.map(|task| table.chunk(chunks[task] as usize)) {
                        cells.clear();
                        table.cells.find(chunk, level.codes[side], &mut cells);
                        holders += cells.len() as u64;
                        if is_complete.load(Relaxed) && !pass.spread(game, &cells, side == WON)? {
                            is_complete.store(false, Relaxed);
                        }
                    }
                    Ok((holders, pass.finish()))
                })?;
                for (count, chunks) in found {
                    holders += count;
                    self.closed += count;
                    marked.extend(chunks);
                }
                let share = self.closed as f64 / self.table.positions as f64;
                self.gauge.note_level(plies(level.win), share);
                self.check()?;
            }
            if holders == 0 {
                self.release(level.values()[side]);
            } else {
                // Its code stays in the cells, but is never asked for again.
                self.codes.remove(&level.values()[side]);
            }
        }
        for chunk in marked {
            let sides = marks[chunk as usize].swap(0, Relaxed);
            for side in [WON, LOST].into_iter().filter(|side| sides >> side & 1 == 1) {
                self.agenda.add(before.values()[side], chunk);
            }
        }
        Ok(is_complete.into_inner())
    }
}

fn plies(value: Value) -> u32 {
    value.plies().unwrap_or_default()
}

fn sort_and_dedup(chunks: &mut Vec<u32>) {
    chunks.sort_unstable();
    chunks.dedup();
}
