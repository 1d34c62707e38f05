//! The first pass over a stage: which indices are used, which are final, and what their exits give.

use std::marker::PhantomData;

use foldhash::HashMap;

use super::slips;
use super::stage::{BATCH, CHUNK, Counter, Stage};
use super::table::{Table, UNUSED};
use crate::error::{Error, Result};
use crate::indexed::Indexed;
use crate::moves::ensure_listable;
use crate::payoff::Payoff;
use crate::platform::with_best_instructions;
use crate::shifts::{Shift, Tasks};
use crate::storage::Code;
use crate::value::{Player, Value};

/// Worse than any value.
const NO_EXIT: Value = Value(i64::MIN);
const WIN_IN_ONE: Value = Value::win(Player::One, 1);

impl<G: Indexed<P>, P: Payoff> Stage<'_, G, P> {
    /// Fills the cells and the agenda. `earlier` are the finished stages in memory, in order.
    /// `fetch` gives the stage of any other earlier index, given the memory that this one takes.
    pub(super) fn take_census(
        &mut self,
        earlier: &mut Vec<Table>,
        fetch: impl Fn(u64, usize) -> Result<Table>,
    ) -> Result<()> {
        let mut chunks: Vec<_> = (0..self.table.chunk_count() as u32).collect();
        let mut surveyed = 0;
        while !chunks.is_empty() {
            let (tasks, mut put_off) = (Tasks::new(chunks.len()), Vec::new());
            while tasks.are_left() {
                let (game, table, codes) = (self.game, &self.table, &self.codes);
                let reports = tasks.shift(self.gauge.meter().budget, |shift| {
                    let census = Census { payoff: PhantomData, game, table, codes, earlier };
                    census.survey(shift, &chunks)
                })?;
                for report in reports {
                    if let Some((chunk, index)) = report.lacking {
                        put_off.push(chunk);
                        if Table::covering(earlier, index).is_none() {
                            let table = fetch(index, self.table.memory())?;
                            self.gauge.held.update(|held| held + table.memory());
                            earlier.insert(earlier.partition_point(|it| it.first < index), table);
                        }
                    }
                    surveyed += report.chunks;
                    self.enter(report)?;
                }
                self.gauge.note_census(surveyed as f64 / self.table.chunk_count() as f64);
                self.check()?;
            }
            chunks = put_off;
        }
        Ok(())
    }

    fn enter(&mut self, report: Report) -> Result<()> {
        self.table.positions += report.positions;
        for (code, chunk) in report.due {
            self.agenda.add(self.table.palette[code as usize], chunk);
        }
        for (cell, value) in report.uncoded {
            let code = self.code_of(value)?;
            self.table.cells.update(cell, |_| Some(code));
            if is_due_later(value) {
                self.agenda.add(value, (cell / CHUNK) as u32);
            }
        }
        Ok(())
    }
}

/// Draws and finals have no turn in the induction.
#[inline(always)]
fn is_due_later(value: Value) -> bool {
    value.plies().is_some_and(|plies| plies > 0)
}

/// What one thread found in one shift.
#[derive(Default)]
struct Report {
    chunks: usize,
    positions: u64,
    /// Codes, each with a chunk that now holds it.
    due: Vec<(Code, u32)>,
    /// Cells whose values have no code yet.
    uncoded: Vec<(usize, Value)>,
    /// A chunk that had to wait, and the index, in a stage that is not in memory, that it needs.
    lacking: Option<(u32, u64)>,
}

/// A position of the chunk at hand.
struct Entry {
    cell: usize,
    /// The outcome of a final, or else the value of the best exit.
    value: Value,
    /// The count of successors within the stage.
    count: Option<Code>,
}

/// A move to an earlier stage.
struct Exit<'a> {
    entry: usize,
    table: &'a Table,
    cell: usize,
    keeps_turn: bool,
}

/// One thread's part in a census.
struct Census<'a, G, P> {
    payoff: PhantomData<P>,
    game: &'a G,
    table: &'a Table,
    codes: &'a HashMap<Value, Code>,
    earlier: &'a [Table],
}

impl<'a, G: Indexed<P>, P: Payoff> Census<'a, G, P> {
    fn survey(&self, shift: Shift<'_>, chunks: &[u32]) -> Result<Report> {
        let (mut report, mut entries, mut counter) = (Report::default(), vec![], Counter::new());
        let mut last_due_in = vec![u32::MAX; self.table.palette.len()];
        for chunk in shift.map(|task| chunks[task]) {
            entries.clear();
            let lacking = with_best_instructions(
                #[inline(always)]
                || self.read_chunk(chunk, &mut entries, &mut counter),
            )?;
            if let Some(index) = lacking {
                report.lacking = Some((chunk, index));
                break;
            }
            report.chunks += 1;
            report.positions += entries.len() as u64;
            let (cells, mut codes) = (self.table.chunk(chunk as usize), [UNUSED; CHUNK]);
            for &Entry { cell, value, count } in &entries {
                // No move within the stage can be worse than losing at once.
                let is_no_help = value == NO_EXIT || !P::IS_SCORED && value == WIN_IN_ONE.swapped();
                codes[cell - cells.start] = if let Some(count) = count.filter(|_| is_no_help) {
                    count
                } else if let Some(&code) = self.codes.get(&value) {
                    let last_chunk = std::mem::replace(&mut last_due_in[code as usize], chunk);
                    if last_chunk != chunk && is_due_later(value) {
                        report.due.push((code, chunk));
                    }
                    code
                } else {
                    report.uncoded.push((cell, value));
                    continue;
                };
            }
            self.table.cells.fill(cells.start, codes[..cells.len()].iter().copied());
            // The sooner new values have codes, the fewer cells must wait for them.
            if report.uncoded.len() > 4 * CHUNK {
                break;
            }
        }
        Ok(report)
    }

    /// Lists a chunk's positions, or returns an index whose stage must be fetched first.
    #[inline(always)]
    fn read_chunk(
        &self,
        chunk: u32,
        entries: &mut Vec<Entry>,
        counter: &mut Counter,
    ) -> Result<Option<u64>> {
        let (game, mut exits, mut recent) = (self.game, Vec::new(), self.table);
        for cell in self.table.chunk(chunk as usize) {
            let Some(state) = game.state_at(self.table.first + cell as u64) else { continue };
            let mover = game.player(&state);
            if let Some(outcome) = game.outcome(&state) {
                entries.push(Entry { cell, value: outcome.into().seen_by(mover), count: None });
                continue;
            }
            let (mut value, mut moves) = (NO_EXIT, 0);
            for (_, next) in game.successors(&state) {
                moves += 1;
                ensure_listable(moves, &next)?;
                if let Some(outcome) = game.outcome(&next) {
                    value = value.max(outcome.into().seen_by(mover).before_move());
                    if !P::IS_SCORED && value == WIN_IN_ONE {
                        break;
                    }
                    continue;
                }
                let index = game.index(&next);
                if let Some(cell) = self.table.cell_of(index) {
                    counter.add(cell);
                    continue;
                } else if index >= self.table.first {
                    return Err(slips::misplaced(game, &state, &next));
                } else if recent.cell_of(index).is_none() {
                    let Some(table) = Table::covering(self.earlier, index) else {
                        return Ok(Some(index));
                    };
                    recent = table;
                }
                let (cell, keeps_turn) =
                    ((index - recent.first) as usize, game.player(&next) == mover);
                recent.cells.prefetch(cell);
                exits.push(Exit { entry: entries.len(), table: recent, cell, keeps_turn });
            }
            if moves == 0 {
                return Err(Error::stuck(&state));
            }
            entries.push(Entry { cell, value, count: counter.take() });
            if exits.len() >= BATCH {
                self.follow(&mut exits, entries)?;
            }
        }
        self.follow(&mut exits, entries).map(|()| None)
    }

    #[inline(always)]
    fn follow(&self, exits: &mut Vec<Exit<'a>>, entries: &mut [Entry]) -> Result<()> {
        for Exit { entry, table, cell, keeps_turn } in exits.drain(..) {
            let entry = &mut entries[entry];
            let Some(value) = table.value(cell) else {
                let state = self.table.state_in(self.game, entry.cell)?;
                return Err(slips::leads_to_unused(&state, table.first + cell as u64));
            };
            let value = if keeps_turn { value } else { value.swapped() };
            entry.value = entry.value.max(value.before_move());
        }
        Ok(())
    }
}
