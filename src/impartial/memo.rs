//! What is proven about each part.

use std::hash::Hash;

use foldhash::HashMap;

use super::value_set::ValueSet;
use crate::memory::heap_of;

/// Only proven facts go in, so it stays right when work is stopped.
pub(super) struct Memo<Part> {
    values: HashMap<Part, u32>,
    /// Values that a part does not have, where it has too many moves to find that out again.
    ruled_out: HashMap<Part, ValueSet>,
    heap_bytes: usize,
}

impl<Part: Eq + Hash> Memo<Part> {
    pub fn new() -> Self {
        Self { values: HashMap::default(), ruled_out: HashMap::default(), heap_bytes: 0 }
    }

    /// The parts whose values are known.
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

    #[inline(always)]
    pub fn ruled_out(&self, part: &Part) -> ValueSet {
        self.ruled_out.get(part).copied().unwrap_or(ValueSet::NONE)
    }

    pub fn rule_out(&mut self, part: Part, values: ValueSet) {
        let heap_bytes = heap_of(&part);
        if self.ruled_out.insert(part, values).is_none() {
            self.heap_bytes += heap_bytes;
        }
    }

    /// Whether the next entry may need a larger table.
    #[inline]
    pub fn is_full(&self) -> bool {
        is_full(&self.values) || is_full(&self.ruled_out)
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        self.heap_bytes + table_bytes(&self.values) + table_bytes(&self.ruled_out)
    }
}

#[inline]
fn is_full<Part, Fact>(map: &HashMap<Part, Fact>) -> bool {
    !map.is_empty() && map.len() == map.capacity()
}

#[inline]
fn table_bytes<Part, Fact>(map: &HashMap<Part, Fact>) -> usize {
    // The map leaves one slot in eight free, and has a control byte for each.
    let bytes = map.capacity() / 7 * 8 * (size_of::<(Part, Fact)>() + 1);
    // While it grows, it lies beside one of twice the size.
    if is_full(map) { 3 * bytes } else { bytes }
}
