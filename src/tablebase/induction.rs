//! Settling a stage level by level. Each level is first *confirmed*, by looking forward from the
//! positions that may be lost at it, and then *passed back* to the predecessors of those that hold it.

use std::sync::atomic::{AtomicBool, AtomicU8, Ordering::Relaxed};

use super::news::News;
use super::review::Review;
use super::stage::Stage;
use crate::arena::Code;
use crate::error::{Error, Result};
use crate::indexed::Indexed;
use crate::payoff::Payoff;
use crate::platform::with_best_instructions;
use crate::shifts::Tasks;
use crate::value::Value;

// Where a pair holds the mover's win, and where the mover's loss.
pub(super) const WON: usize = 0;
pub(super) const LOST: usize = 1;

/// A level, with the codes of its win and its loss.
#[derive(Clone, Copy)]
pub(super) struct Level {
    pub win: Value,
    pub codes: [Code; 2],
}

impl Level {
    fn values(self) -> [Value; 2] {
        [self.win, self.win.swapped()]
    }
}

impl<G: Indexed<P>, P: Payoff> Stage<'_, G, P> {
    pub(super) fn induce(&mut self) -> Result<()> {
        let marks: Vec<_> = (0..self.table.line_count()).map(|_| AtomicU8::new(0)).collect();
        // A level is found by a sweep if some position of the last one had no `predecessors`.
        let mut sweeps = false;
        while let Some(win) = self.agenda.next_level() {
            Error::ensure_at_most(plies(win) as usize, Value::MAX_PLIES as usize, "plies")?;
            let level = self.level(win)?;
            let mut lines = level.values().map(|value| self.agenda.take(value));
            self.confirm(level, sweeps, &mut lines)?;
            let before = self.level(win.before_move())?;
            sweeps = !self.pass_back(level, before, lines, &marks)?;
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
    /// closed. Afterwards `lines` has all that hold the level.
    fn confirm(&self, level: Level, sweeps: bool, lines: &mut [Vec<u32>; 2]) -> Result<()> {
        let (game, table, mut suspects) =
            (self.game, &self.table, std::mem::take(&mut lines[LOST]));
        if sweeps {
            suspects = (0..table.line_count() as u32).collect();
        }
        tidy(&mut suspects);
        let tasks = Tasks::new(suspects.len());
        while tasks.are_left() {
            let found = tasks.shift(self.gauge.meter().budget, |shift| {
                let (mut review, mut cells) = (Review::new(game, table, level), Vec::new());
                for line in shift.map(|task| table.line(suspects[task] as usize)) {
                    cells.clear();
                    if sweeps {
                        cells.extend(line.filter(|&cell| review.is_in_doubt(cell)));
                    } else {
                        table.cells.find(line, level.codes[LOST], &mut cells);
                    }
                    with_best_instructions(
                        #[inline(always)]
                        || review.add(&cells),
                    )?;
                }
                review.finish()
            })?;
            for found in found {
                lines.iter_mut().zip(found).for_each(|(lines, found)| lines.extend(found));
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
        lines: [Vec<u32>; 2],
        marks: &[AtomicU8],
    ) -> Result<bool> {
        let (is_complete, mut marked) = (AtomicBool::new(true), Vec::new());
        for (side, mut lines) in lines.into_iter().enumerate() {
            tidy(&mut lines);
            let (game, table, tasks) = (self.game, &self.table, Tasks::new(lines.len()));
            let mut holders = 0;
            while tasks.are_left() {
                let found = tasks.shift(self.gauge.meter().budget, |shift| {
                    let mut news = News::new(table, before, marks);
                    let (mut cells, mut holders) = (Vec::new(), 0);
                    for line in shift.map(|task| table.line(lines[task] as usize)) {
                        cells.clear();
                        table.cells.find(line, level.codes[side], &mut cells);
                        holders += cells.len() as u64;
                        if is_complete.load(Relaxed) && !news.spread(game, &cells, side == WON)? {
                            is_complete.store(false, Relaxed);
                        }
                    }
                    Ok((holders, news.finish()))
                })?;
                for (count, lines) in found {
                    holders += count;
                    self.closed += count;
                    marked.extend(lines);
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
        for line in marked {
            let sides = marks[line as usize].swap(0, Relaxed);
            for side in [WON, LOST].into_iter().filter(|side| sides >> side & 1 == 1) {
                self.agenda.add(before.values()[side], line);
            }
        }
        Ok(is_complete.into_inner())
    }
}

fn plies(value: Value) -> u32 {
    value.plies().unwrap_or_default()
}

fn tidy(lines: &mut Vec<u32>) {
    lines.sort_unstable();
    lines.dedup();
}
