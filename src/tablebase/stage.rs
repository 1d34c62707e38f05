//! One stage while it is solved.
//!
//! A move that ends the game or leaves the stage is an *exit*. The census looks at every exit once,
//! and the induction then needs only the moves within the stage. It takes the levels in the order of
//! `retrograde::levels`. A cell whose value is of a level already taken is *closed*, and stays as it
//! is. Any other holds one of these, for its mover:
//!
//! - a win or a draw: the position is worth at least that;
//! - a loss: the position is worth that, if all its moves within the stage are closed by then;
//! - a count: at least so many successors are not closed, and no exit is better than they can be.
//!
//! A count is only a lower bound. When it runs out, the moves are looked at again, so neither a
//! short count nor a predecessor that is listed twice does harm. What is left at the end is drawn.

use std::collections::BinaryHeap;
use std::marker::PhantomData;
use std::ops::Range;

use foldhash::HashMap;

use super::cells::{Cells, Packing};
use super::gauge::Gauge;
use super::slips;
use super::table::Table;
use crate::error::Result;
use crate::indexed::Indexed;
use crate::payoff::Payoff;
use crate::storage::Code;
use crate::value::Value;

/// Cells are handed to threads, and remembered as due, in chunks of this many.
pub(super) const CHUNK: usize = 1024;
/// Cells are read in batches of about this many, so that their cache misses overlap.
pub(super) const BATCH: usize = 256;

/// The codes from 1 to this are counts.
const MOST_COUNTED: Code = 30;
const DRAWN: Code = MOST_COUNTED + 1;

#[inline(always)]
pub(super) fn is_count(code: Code) -> bool {
    (1..=MOST_COUNTED).contains(&code)
}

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
    pub fn values(self) -> [Value; 2] {
        [self.win, self.win.swapped()]
    }
}

pub(super) struct Stage<'a, G, P> {
    pub game: &'a G,
    pub table: Table,
    pub agenda: Agenda,
    /// The positions whose levels have been taken.
    pub closed: u64,
    pub gauge: &'a Gauge<'a>,
    /// The codes of values that cells may yet be given.
    pub codes: HashMap<Value, Code>,
    /// Codes whose values turned out not to occur.
    spare_codes: Vec<Code>,
    payoff: PhantomData<P>,
}

impl<'a, G: Indexed<P>, P: Payoff> Stage<'a, G, P> {
    pub fn new(game: &'a G, indices: Range<u64>, gauge: &'a Gauge<'a>) -> Result<Self> {
        let len = usize::try_from(indices.end - indices.start).unwrap_or(usize::MAX);
        let cells = Cells::new(len, Packing::for_codes(0), |memory| gauge.check(0, memory))?;
        let palette = vec![Value::DRAW; DRAWN as usize + 1];
        Ok(Self {
            game,
            table: Table { first: indices.start, cells, palette, positions: 0 },
            agenda: Agenda::default(),
            closed: 0,
            gauge,
            codes: HashMap::from_iter([(Value::DRAW, DRAWN)]),
            spare_codes: Vec::new(),
            payoff: PhantomData,
        })
    }

    pub fn check(&self) -> Result<()> {
        self.gauge.check(self.table.positions, self.table.cells.memory() + self.overhead())
    }

    /// The memory besides the cells.
    fn overhead(&self) -> usize {
        self.agenda.memory()
            + self.table.cells.len() / CHUNK * (2 + size_of::<usize>())
            + self.table.palette.capacity() * size_of::<Value>()
            + self.codes.capacity() * size_of::<(Value, Code)>()
    }

    /// The code of `value`. A new one may widen the cells.
    pub fn code_of(&mut self, value: Value) -> Result<Code> {
        if let Some(&code) = self.codes.get(&value) {
            return Ok(code);
        }
        let overhead = self.overhead();
        let Table { cells, palette, positions, .. } = &mut self.table;
        let code = self.spare_codes.pop().unwrap_or_else(|| {
            palette.push(value);
            palette.len() as Code - 1
        });
        palette[code as usize] = value;
        if !cells.can_hold(code) {
            cells.widen(code, |memory| self.gauge.check(*positions, memory + overhead))?;
        }
        self.codes.insert(value, code);
        Ok(code)
    }

    /// Frees the code of a value that no cell holds.
    pub fn release(&mut self, value: Value) {
        if let Some(code) = self.codes.remove(&value) {
            self.table.palette[code as usize] = Value::DRAW;
            self.spare_codes.push(code);
        }
    }
}

impl Table {
    #[inline(always)]
    pub(super) fn chunk(&self, chunk: usize) -> Range<usize> {
        chunk * CHUNK..self.cells.len().min((chunk + 1) * CHUNK)
    }

    pub(super) fn chunk_count(&self) -> usize {
        self.cells.len().div_ceil(CHUNK)
    }

    /// The state in a cell that is in use.
    #[inline(always)]
    pub(super) fn state_in<G: Indexed<P>, P: Payoff>(
        &self,
        game: &G,
        cell: usize,
    ) -> Result<G::State> {
        let index = self.first + cell as u64;
        game.state_at(index).ok_or_else(|| slips::unsteady(index))
    }
}

/// For each value still to come, the chunks in which a position that is not final may hold it.
#[derive(Default)]
pub(super) struct Agenda {
    chunks: HashMap<Value, Vec<u32>>,
    levels: BinaryHeap<Value>,
    listed: usize,
}

impl Agenda {
    pub fn add(&mut self, value: Value, chunk: u32) {
        let chunks = self.chunks.entry(value).or_insert_with(|| {
            self.levels.push(value.magnitude());
            Vec::new()
        });
        chunks.push(chunk);
        self.listed += 1;
    }

    /// Takes the next level off the agenda.
    pub fn next_level(&mut self) -> Option<Value> {
        let level = self.levels.pop()?;
        while self.levels.peek() == Some(&level) {
            self.levels.pop();
        }
        Some(level)
    }

    pub fn has(&self, value: Value) -> bool {
        self.chunks.contains_key(&value)
    }

    pub fn take(&mut self, value: Value) -> Vec<u32> {
        let chunks = self.chunks.remove(&value).unwrap_or_default();
        self.listed -= chunks.len();
        chunks
    }

    fn memory(&self) -> usize {
        // A list is up to half empty.
        2 * self.listed * size_of::<u32>()
            + self.chunks.capacity() * size_of::<(Value, Value, Vec<u32>)>()
    }
}

/// Counts the different indices among a position's successors. Two may pass for one, which only
/// makes the count shorter.
pub(super) struct Counter {
    /// For each hash of an index, the last position that had such a successor.
    seen_at: [u32; 1 << Self::HASH_BITS],
    position: u32,
    count: Code,
}

impl Counter {
    const HASH_BITS: u32 = 11;

    pub fn new() -> Self {
        Self { seen_at: [0; 1 << Self::HASH_BITS], position: 1, count: 0 }
    }

    #[inline(always)]
    pub fn add(&mut self, cell: usize) {
        let hash = (cell as u32).wrapping_mul(0x9e37_79b9) >> (u32::BITS - Self::HASH_BITS);
        let last_position = std::mem::replace(&mut self.seen_at[hash as usize], self.position);
        self.count += Code::from(last_position != self.position);
    }

    /// The count as a code, unless there was nothing to count. Then it starts on another position.
    #[inline(always)]
    pub fn take(&mut self) -> Option<Code> {
        // A counter lasts for one shift, which is too short for this to overflow.
        self.position += 1;
        Some(std::mem::take(&mut self.count).min(MOST_COUNTED)).filter(|&count| count > 0)
    }
}
