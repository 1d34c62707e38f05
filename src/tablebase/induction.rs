//! Settling a stage level by level. Each level is first *confirmed*, by looking forward from the
//! positions that may be lost at it, and then *passed back* to the predecessors of those that hold it.

use std::sync::atomic::{AtomicBool, AtomicU8, Ordering::Relaxed};

use super::slips;
use super::stage::{Counter, LINE, Stage, is_count};
use super::table::{Table, UNUSED};
use crate::arena::Code;
use crate::error::{Error, Result};
use crate::indexed::Indexed;
use crate::payoff::Payoff;
use crate::platform::with_best_instructions;
use crate::shifts::Tasks;
use crate::value::Value;

/// Cells are read in batches, so that their cache misses overlap.
const READS_AT_ONCE: usize = 256;

// Where a pair holds the mover's win, and where the mover's loss.
const WON: usize = 0;
const LOST: usize = 1;

/// A level, with the codes of its win and its loss.
#[derive(Clone, Copy)]
struct Level {
    win: Value,
    codes: [Code; 2],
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
                review.decide().map(|()| review.lines)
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
                    let mut news = News { table, before, marks, waiting: vec![], marked: vec![] };
                    let (mut cells, mut holders) = (Vec::new(), 0);
                    for line in shift.map(|task| table.line(lines[task] as usize)) {
                        cells.clear();
                        table.cells.find(line, level.codes[side], &mut cells);
                        holders += cells.len() as u64;
                        if is_complete.load(Relaxed) && !news.spread(game, &cells, side == WON)? {
                            is_complete.store(false, Relaxed);
                        }
                    }
                    news.deliver();
                    Ok((holders, news.marked))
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

/// One thread's part in confirming a level. Other threads change only cells that are not closed,
/// and all of those count alike here.
struct Review<'a, G> {
    game: &'a G,
    table: &'a Table,
    level: Level,
    /// The cells to be decided, each with the end of its stretch of `moves`.
    cells: Vec<(usize, usize)>,
    /// Moves within the stage: the cell that each leads to, and whether it keeps the turn.
    moves: Vec<(usize, bool)>,
    counter: Counter,
    /// The lines in which a win, and a loss, was settled.
    lines: [Vec<u32>; 2],
}

impl<'a, G> Review<'a, G> {
    fn new(game: &'a G, table: &'a Table, level: Level) -> Self {
        let (cells, moves, lines) = Default::default();
        Self { game, table, level, cells, moves, counter: Counter::new(), lines }
    }

    /// Whether a cell holds a position whose value may still change.
    fn is_in_doubt(&self, cell: usize) -> bool {
        let code = self.table.cells.get(cell);
        let value = self.table.palette[code as usize];
        code != UNUSED
            && code != self.level.codes[WON]
            && value.magnitude() <= self.level.win
            && value.plies() != Some(0)
    }

    #[inline(always)]
    fn add<P: Payoff>(&mut self, cells: &[usize]) -> Result<()>
    where
        G: Indexed<P>,
    {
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
            if self.moves.len() >= READS_AT_ONCE {
                self.decide()?;
            }
        }
        Ok(())
    }

    fn decide<P: Payoff>(&mut self) -> Result<()>
    where
        G: Indexed<P>,
    {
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
                let line = (cell / LINE) as u32;
                if self.lines[side].last() != Some(&line) {
                    self.lines[side].push(line);
                }
            }
        }
        self.moves.clear();
        Ok(())
    }
}

/// One thread's part in passing a level back.
struct News<'a> {
    table: &'a Table,
    before: Level,
    /// For each line, a bit for a new win and a bit for a new loss.
    marks: &'a [AtomicU8],
    /// Predecessors, and whether the level is a win for their mover.
    waiting: Vec<(usize, bool)>,
    /// The lines that got their first mark.
    marked: Vec<u32>,
}

impl News<'_> {
    /// Returns whether the game gave the predecessors of all `cells`.
    fn spread<G: Indexed<P>, P: Payoff>(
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
                    if self.waiting.len() >= READS_AT_ONCE {
                        self.deliver();
                    }
                }
                Ok(true)
            },
        )
    }

    fn deliver(&mut self) {
        let (Table { cells, palette, .. }, Level { win, codes }) = (self.table, self.before);
        let is_news = |code: Code, is_won: bool| {
            let is_open = palette[code as usize].magnitude() <= win;
            is_count(code) | (is_won & is_open & (code != UNUSED) & (code != codes[WON]))
        };
        // Whether a cell changes cannot be predicted, so those that do are picked out with no branch.
        let (waiting, mut kept) = (self.waiting.as_mut_slice(), 0);
        for number in 0..waiting.len() {
            let (cell, is_won) = waiting[number];
            waiting[kept] = (cell, is_won);
            kept += usize::from(is_news(cells.get(cell), is_won));
        }
        self.waiting.truncate(kept);
        for (cell, is_won) in self.waiting.drain(..) {
            let code = cells.update(cell, |code| {
                let counted_down = if code == 1 { codes[LOST] } else { code.wrapping_sub(1) };
                is_news(code, is_won).then_some(if is_won { codes[WON] } else { counted_down })
            });
            if code.is_some_and(|code| !is_count(code)) {
                let (mark, side) = (&self.marks[cell / LINE], 1 << if is_won { WON } else { LOST });
                if mark.load(Relaxed) & side == 0 && mark.fetch_or(side, Relaxed) == 0 {
                    self.marked.push((cell / LINE) as u32);
                }
            }
        }
    }
}
