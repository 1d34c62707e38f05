//! Confirming a level: looking forward from the positions that may hold it.

use std::marker::PhantomData;

use super::slips;
use super::stage::{BATCH, CHUNK, Counter, LOST, Level, WON, is_count};
use super::table::{Table, UNUSED};
use crate::error::Result;
use crate::indexed::Indexed;
use crate::payoff::Payoff;

/// One thread's share of confirming a level. Other threads change only cells that are not closed,
/// and the codes of those make no difference here.
pub(super) struct ForwardPass<'a, G, P> {
    payoff: PhantomData<P>,
    game: &'a G,
    table: &'a Table,
    level: Level,
    /// The cells to be decided, each with the end of its stretch of `moves`.
    cells: Vec<(usize, usize)>,
    /// Moves within the stage: the cell that each leads to, and whether it keeps the turn.
    moves: Vec<(usize, bool)>,
    counter: Counter,
    /// The chunks in which a win, and a loss, was settled.
    chunks: [Vec<u32>; 2],
}

impl<'a, G: Indexed<P>, P: Payoff> ForwardPass<'a, G, P> {
    pub fn new(game: &'a G, table: &'a Table, level: Level) -> Self {
        let (cells, moves, chunks) = Default::default();
        Self {
            payoff: PhantomData,
            game,
            table,
            level,
            cells,
            moves,
            counter: Counter::new(),
            chunks,
        }
    }

    /// Whether a cell holds a position whose value may still change.
    pub fn is_in_doubt(&self, cell: usize) -> bool {
        let code = self.table.cells.get(cell);
        let value = self.table.palette[code as usize];
        code != UNUSED
            && code != self.level.codes[WON]
            && value.magnitude() <= self.level.win
            && value.plies() != Some(0)
    }

    #[inline(always)]
    pub fn add(&mut self, cells: &[usize]) -> Result<()> {
        let (game, table) = (self.game, self.table);
        for &cell in cells {
            let state = table.state_in(game, cell)?;
            // A sweep cannot tell a drawn final by its code.
            if game.outcome(&state).is_some() {
                continue;
            }
            for (_, next) in game.successors(&state) {
                if game.outcome(&next).is_none()
                    && let Some(cell) = table.cell_of(game.index(&next))
                {
                    table.cells.prefetch(cell);
                    self.moves.push((cell, game.player(&next) == game.player(&state)));
                }
            }
            self.cells.push((cell, self.moves.len()));
            if self.moves.len() >= BATCH {
                self.decide()?;
            }
        }
        Ok(())
    }

    /// Returns the chunks in which a win, and a loss, was settled.
    pub fn finish(mut self) -> Result<[Vec<u32>; 2]> {
        self.decide().map(|()| self.chunks)
    }

    fn decide(&mut self) -> Result<()> {
        let (table, Level { win, codes }, mut start) = (self.table, self.level, 0);
        for (cell, end) in self.cells.drain(..) {
            let mut best = win.swapped();
            for &(next, keeps_turn) in &self.moves[std::mem::replace(&mut start, end)..end] {
                let Some(value) = table.value(next) else {
                    let state = table.state_in(self.game, cell)?;
                    return Err(slips::leads_to_unused(&state, table.first + next as u64));
                };
                if value.magnitude() <= win {
                    self.counter.add(next);
                } else {
                    best = best.max(if keeps_turn { value } else { value.swapped() }.before_move());
                }
            }
            if best > win {
                return Err(slips::overlooked(&table.state_in(self.game, cell)?));
            }
            let count = self.counter.take();
            let code = table.cells.update(cell, |code| match code {
                _ if best == win => Some(codes[WON]),
                _ if is_count(code) || code == codes[LOST] => count.or(Some(codes[LOST])),
                _ => None,
            });
            if let Some(side) = codes.iter().position(|&it| Some(it) == code) {
                let chunk = (cell / CHUNK) as u32;
                if self.chunks[side].last() != Some(&chunk) {
                    self.chunks[side].push(chunk);
                }
            }
        }
        self.moves.clear();
        Ok(())
    }
}
