//! Passing a level back: telling the predecessors of the positions that hold it.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::stage::{BATCH, CHUNK, LOST, Level, WON, is_count};
use super::table::{Table, UNUSED};
use crate::error::Result;
use crate::indexed::Indexed;
use crate::payoff::Payoff;
use crate::platform::with_best_instructions;
use crate::storage::Code;

/// One thread's share of passing a level back.
pub(super) struct BackwardPass<'a> {
    table: &'a Table,
    /// The level that the predecessors may get.
    before: Level,
    /// For each chunk, a bit for a new win and a bit for a new loss.
    marks: &'a [AtomicU8],
    /// Predecessors, and whether the level is a win for their mover.
    waiting: Vec<(usize, bool)>,
    /// The chunks that got their first mark.
    marked: Vec<u32>,
}

impl<'a> BackwardPass<'a> {
    pub fn new(table: &'a Table, before: Level, marks: &'a [AtomicU8]) -> Self {
        Self { table, before, marks, waiting: Vec::new(), marked: Vec::new() }
    }

    /// Returns whether the game gave the predecessors of all `cells`.
    pub fn spread<G: Indexed<P>, P: Payoff>(
        &mut self,
        game: &G,
        cells: &[usize],
        mover_wins: bool,
    ) -> Result<bool> {
        let table = self.table;
        with_best_instructions(
            #[inline(always)]
            || {
                for &cell in cells {
                    let state = table.state_in(game, cell)?;
                    let winner =
                        if mover_wins { game.player(&state) } else { !game.player(&state) };
                    let Some(predecessors) = game.predecessors(&state) else { return Ok(false) };
                    for before in predecessors {
                        if game.outcome(&before).is_none()
                            && let Some(cell) = table.cell_of(game.index(&before))
                        {
                            table.cells.prefetch(cell);
                            self.waiting.push((cell, game.player(&before) == winner));
                        }
                    }
                    if self.waiting.len() >= BATCH {
                        self.deliver();
                    }
                }
                Ok(true)
            },
        )
    }

    /// Returns the chunks that got their first mark.
    pub fn finish(mut self) -> Vec<u32> {
        self.deliver();
        self.marked
    }

    fn deliver(&mut self) {
        let (Table { cells, palette, .. }, Level { win, codes }) = (self.table, self.before);
        let changes = |code: Code, is_won: bool| {
            let is_open = palette[code as usize].magnitude() <= win;
            is_count(code) | (is_won & is_open & (code != UNUSED) & (code != codes[WON]))
        };
        // Whether a cell changes cannot be predicted, so those that do are picked out with no branch.
        let (waiting, mut kept) = (self.waiting.as_mut_slice(), 0);
        for number in 0..waiting.len() {
            let (cell, is_won) = waiting[number];
            waiting[kept] = (cell, is_won);
            kept += usize::from(changes(cells.get(cell), is_won));
        }
        self.waiting.truncate(kept);
        for (cell, is_won) in self.waiting.drain(..) {
            let code = cells.update(cell, |code| {
                let counted_down = if code == 1 { codes[LOST] } else { code.wrapping_sub(1) };
                changes(code, is_won).then_some(if is_won { codes[WON] } else { counted_down })
            });
            if code.is_some_and(|code| !is_count(code)) {
                let (mark, side) =
                    (&self.marks[cell / CHUNK], 1 << if is_won { WON } else { LOST });
                if mark.load(Relaxed) & side == 0 && mark.fetch_or(side, Relaxed) == 0 {
                    self.marked.push((cell / CHUNK) as u32);
                }
            }
        }
    }
}
