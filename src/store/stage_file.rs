//! The file of a tablebase, or of one of its stages: the codes in order of index, cut into blocks.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use super::audit::{FINALS, digest, sample};
use super::reader::Reader;
use super::writer::{Draft, serialise};
use super::{Contents, Kind};
use crate::budget::Budget;
use crate::error::{FileProblem, Result};
use crate::indexed::Indexed;
use crate::payoff::Payoff;
use crate::shifts::Tasks;
use crate::storage::Code;
use crate::tablebase::{Cells, Packing, Table, UNUSED};
use crate::value::Value;

/// A block has 2 to this power codes. It is part of the format.
const BLOCK_BITS: u32 = 14;
const OLD_BLOCK_BITS: u32 = 13;

/// The bytes that each code takes, in a file with this many different `codes`.
fn width_for(codes: usize) -> usize {
    (codes.next_power_of_two().ilog2() as usize).div_ceil(8).max(1)
}

fn append(bytes: &mut Vec<u8>, codes: impl Iterator<Item = Code>, width: usize) {
    if width == 1 {
        bytes.extend(codes.map(|code| code as u8));
    } else {
        bytes.extend(codes.flat_map(|code| code.to_le_bytes().into_iter().take(width)));
    }
}

/// Writes `tables`, which are consecutive, as one file. The bytes depend only on their values.
pub(super) fn write<G: Indexed<P>, P: Payoff>(
    draft: Draft,
    game: &G,
    tables: &[Table],
    (label, holds_start): (&str, bool),
    budget: &Budget,
    check: impl Fn(f64) -> Result<()>,
) -> Result<()> {
    let start = tables.first().map_or(0, |table| table.first);
    let end = tables.last().map_or(0, |table| table.indices().end);
    let values: BTreeSet<_> = tables.iter().flat_map(|table| &table.palette).collect();
    let palette: Vec<_> = [0].into_iter().chain(values.iter().map(|value| value.0)).collect();
    let recode = |table: &Table| -> Vec<Code> {
        let code_of =
            |value: &Value| 1 + palette[1..].partition_point(|&other| other < value.0) as Code;
        [UNUSED].into_iter().chain(table.palette[1..].iter().map(code_of)).collect()
    };
    let (codes, width): (Vec<_>, _) =
        (tables.iter().map(recode).collect(), width_for(palette.len()));
    let block = |number: usize| {
        let first = start + ((number as u64) << BLOCK_BITS);
        let (indices, mut bytes) = (first..end.min(first + (1 << BLOCK_BITS)), Vec::new());
        for (number, cells) in Table::overlapping(tables, indices) {
            let codes = cells.map(|cell| codes[number][tables[number].cells.get(cell) as usize]);
            append(&mut bytes, codes, width);
        }
        Ok(bytes)
    };
    let positions = tables.iter().map(|table| table.positions).sum();
    let is_used = |offset| Table::stored(tables, start + offset).is_some();
    let sample = sample(end - start, positions, is_used).into_iter().map(|offset| start + offset);
    let landmark = |index: u64| {
        let digest = digest(game, &game.state_at(index)?, |state| game.index(state));
        serialise(&(index, digest)).ok()
    };
    let contents = Contents {
        kind: Kind::Tablebase { start, end },
        label: label.into(),
        positions,
        holds_start,
        landmarks: endings(tables).chain(sample).filter_map(landmark).collect(),
        palette,
    };
    let blocks = (end - start).div_ceil(1 << BLOCK_BITS) as usize;
    draft.write(contents, (blocks, block), budget, check)?.publish()
}

/// One index for each of up to [`FINALS`] values that end the game in 0 or 1 plies. The latter
/// count because a game need not index its finals.
fn endings(tables: &[Table]) -> impl Iterator<Item = u64> {
    let mut endings = BTreeSet::new();
    for (number, table) in tables.iter().enumerate() {
        let codes = (0..).zip(&table.palette).filter(|(_, it)| matches!(it.plies(), Some(0 | 1)));
        endings.extend(codes.map(|(code, value)| (number, value.plies(), *value, code)));
    }
    let first_index = |(number, _, _, code): (usize, _, _, _)| tables[number].first_with(code);
    endings.into_iter().take(FINALS).filter_map(first_index)
}

/// Little-endian codes of `width` bytes each.
pub(super) struct Block {
    bytes: Vec<u8>,
    width: usize,
}

impl Block {
    #[inline(always)]
    pub fn code(&self, offset: usize) -> Code {
        if self.width == 1 {
            return self.bytes[offset].into();
        }
        let bytes = self.bytes[offset * self.width..][..self.width].iter();
        bytes.rfold(0, |code, &byte| code << 8 | Code::from(byte))
    }
}

pub(super) struct StageFile {
    pub reader: Reader,
    pub indices: Range<u64>,
    unused: Code,
    block_bits: u32,
    width: usize,
}

impl StageFile {
    /// Opens a file that must hold just these `indices`.
    pub fn open(path: &Path, label: &str, indices: Range<u64>) -> Result<Self> {
        let reader = Reader::open(path, label)?;
        let (saved, unused, block_bits) = match (reader.contents.kind, reader.version) {
            (Kind::OldTablebase { index_count, unused }, 1) => {
                (0..index_count, unused, OLD_BLOCK_BITS)
            }
            (Kind::Tablebase { start, end }, 2..) => (start..end, UNUSED, BLOCK_BITS),
            (Kind::Solution(_), _) => {
                return Err(reader.error(FileProblem::OtherKind("a solution, not a tablebase")));
            }
            _ => return Err(reader.corrupted()),
        };
        if saved != indices {
            return Err(
                reader.other_rules(format!("it has the indices {saved:?}, not {indices:?}"))
            );
        }
        let len = indices.end - indices.start;
        if reader.contents.positions > len
            || reader.block_count() as u64 != len.div_ceil(1 << block_bits)
        {
            return Err(reader.corrupted());
        }
        let width = width_for(reader.contents.palette.len());
        Ok(Self { reader, indices, unused, block_bits, width })
    }

    /// [`Reader::audit_digests`], for landmarks that are indices.
    pub fn audit_digests<G: Indexed<P>, P: Payoff>(
        &self,
        game: &G,
        all_positions: u64,
    ) -> Result<()> {
        let state_of = |bytes: &[u8]| {
            let index = self.reader.deserialise(bytes)?;
            let state = self.indices.contains(&index).then(|| game.state_at(index)).flatten();
            state.ok_or_else(|| self.reader.other_rules(format!("the game has no index {index}")))
        };
        self.reader.audit_digests(game, all_positions, state_of, |state| game.index(state))
    }

    /// The block of an index, and its offset there.
    #[inline]
    pub fn locate(&self, index: u64) -> (usize, usize) {
        debug_assert!(self.indices.contains(&index));
        let offset = index - self.indices.start;
        ((offset >> self.block_bits) as usize, (offset % (1 << self.block_bits)) as usize)
    }

    fn indices_of(&self, block: usize) -> Range<u64> {
        let start = self.indices.start + ((block as u64) << self.block_bits);
        start..self.indices.end.min(start + (1 << self.block_bits))
    }

    pub fn block_memory(&self) -> usize {
        self.width << self.block_bits
    }

    pub fn block(&self, number: usize) -> Result<Block> {
        let (mut bytes, width) = (self.reader.block(number)?, self.width);
        if self.reader.version == 1 {
            let codes: Vec<Code> = self.reader.deserialise(&bytes)?;
            bytes.clear();
            append(&mut bytes, codes.into_iter(), width);
        }
        if bytes.len() != self.indices_of(number).count() * width {
            return Err(self.reader.corrupted());
        }
        bytes.shrink_to_fit();
        Ok(Block { bytes, width })
    }

    /// The value of a code for the mover, unless it marks an index that is not used.
    #[inline(always)]
    pub fn value(&self, code: Code) -> Result<Option<Value>> {
        if code == self.unused { Ok(None) } else { self.reader.value(code).map(Some) }
    }

    /// Visits those of `indices` that this file has in use.
    pub fn read(&self, indices: &Range<u64>, visit: &mut impl FnMut(u64, Value)) -> Result<()> {
        let (mut index, end) =
            (indices.start.max(self.indices.start), indices.end.min(self.indices.end));
        while index < end {
            let (number, first_offset) = self.locate(index);
            let (block, block_end) = (self.block(number)?, self.indices_of(number).end.min(end));
            for (offset, index) in (first_offset..).zip(index..block_end) {
                self.value(block.code(offset))?.into_iter().for_each(|value| visit(index, value));
            }
            index = block_end;
        }
        Ok(())
    }

    /// Reads the whole stage. It calls `check` with the memory that this takes, before and while it
    /// works.
    pub fn load(&self, budget: &Budget, check: impl Fn(usize) -> Result<()>) -> Result<Table> {
        let Contents { palette, positions, .. } = &self.reader.contents;
        let len = usize::try_from(self.indices.end - self.indices.start).unwrap_or(usize::MAX);
        let cells = Cells::new(len, Packing::for_codes(palette.len()), &check)?;
        let tasks = Tasks::new(self.reader.block_count());
        while tasks.are_left() {
            tasks.shift(budget, |mut shift| {
                shift.try_for_each(|number| {
                    let block = self.block(number)?;
                    let codes =
                        (0..block.bytes.len() / block.width).map(|offset| block.code(offset));
                    self.reader.value(codes.clone().max().unwrap_or(UNUSED))?;
                    cells.fill(number << self.block_bits, codes);
                    Ok(())
                })
            })?;
            check(cells.memory())?;
        }
        let palette = palette.iter().map(|&value| Value(value)).collect();
        Ok(Table { first: self.indices.start, cells, palette, positions: *positions })
    }
}
