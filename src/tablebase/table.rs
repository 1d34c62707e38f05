//! The values of one stage.

use std::ops::Range;

use super::cells::Cells;
use crate::storage::Code;
use crate::value::Value;

/// The code of an index that is not used.
pub(crate) const UNUSED: Code = 0;

/// A code for each index of a stage, and the values that codes stand for, as the mover sees them.
pub(crate) struct Table {
    /// The index of cell 0.
    pub first: u64,
    pub cells: Cells,
    pub palette: Vec<Value>,
    pub positions: u64,
}

impl Table {
    /// The one of `tables`, which are in order, that covers `index`.
    #[inline]
    pub fn covering(tables: &[Self], index: u64) -> Option<&Self> {
        let table = tables.get(tables.partition_point(|table| table.indices().end <= index))?;
        (table.first <= index).then_some(table)
    }

    /// The value of an index in `tables`, if it is in use.
    #[inline]
    pub fn stored(tables: &[Self], index: u64) -> Option<Value> {
        let table = Self::covering(tables, index)?;
        table.value(table.cell_of(index)?)
    }

    /// The number of each of `tables` that has some of `indices`, and their cells in it.
    pub fn overlapping(
        tables: &[Self],
        Range { start, end }: Range<u64>,
    ) -> impl Iterator<Item = (usize, Range<usize>)> {
        let first = tables.partition_point(|table| table.indices().end <= start);
        let tables =
            (first..).zip(&tables[first..]).take_while(move |(_, table)| table.first < end);
        tables.map(move |(number, Self { first, cells, .. })| {
            let cell = |index: u64| index.saturating_sub(*first).min(cells.len() as u64) as usize;
            (number, cell(start)..cell(end))
        })
    }

    #[inline(always)]
    pub fn indices(&self) -> Range<u64> {
        self.first..self.first + self.cells.len() as u64
    }

    #[inline(always)]
    pub fn cell_of(&self, index: u64) -> Option<usize> {
        let cell = index.wrapping_sub(self.first);
        (cell < self.cells.len() as u64).then_some(cell as usize)
    }

    /// The value in a cell, unless its index is not used.
    #[inline(always)]
    pub fn value(&self, cell: usize) -> Option<Value> {
        let code = self.cells.get(cell);
        (code != UNUSED).then(|| self.palette[code as usize])
    }

    /// The indices in use among those of `cells`, with their values.
    #[inline]
    pub fn entries(&self, cells: Range<usize>) -> impl Iterator<Item = (u64, Value)> {
        cells.filter_map(|cell| Some((self.first + cell as u64, self.value(cell)?)))
    }

    /// The first index with this code.
    #[cfg(feature = "store")]
    pub fn first_with(&self, code: Code) -> Option<u64> {
        let mut found = Vec::new();
        (0..self.chunk_count()).find_map(|chunk| {
            self.cells.find(self.chunk(chunk), code, &mut found);
            Some(self.first + *found.iter().min()? as u64)
        })
    }

    pub fn memory(&self) -> usize {
        self.cells.memory() + size_of_val(self.palette.as_slice())
    }
}
