//! The Grundy values that are known.

use std::hash::Hash;

use foldhash::HashMap;

use crate::memory::heap_of;

/// Only proven values go in, so it stays right when work is stopped.
pub(super) struct Memo<Part> {
    values: HashMap<Part, u32>,
    heap_bytes: usize,
}

impl<Part: Eq + Hash> Memo<Part> {
    pub fn new() -> Self {
        Self { values: HashMap::default(), heap_bytes: 0 }
    }

    pub fn parts(&self) -> impl ExactSizeIterator<Item = &Part> {
        self.values.keys()
    }

    #[inline(always)]
    pub fn get(&self, part: &Part) -> Option<u32> {
        self.values.get(part).copied()
    }

    #[inline]
    pub fn insert(&mut self, part: Part, value: u32) {
        self.heap_bytes += heap_of(&part);
        self.values.insert(part, value);
    }

    /// Whether the next entry needs a larger table.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.values.len() == self.values.capacity()
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        // The map leaves one slot in eight free, and has a control byte for each.
        let table = self.values.capacity() / 7 * 8 * (size_of::<(Part, u32)>() + 1);
        // While it grows, it lies beside one of twice the size.
        self.heap_bytes + if self.is_full() { 3 * table } else { table }
    }
}
