//! A small table for the deep end of the search.
//!
//! Most positions lie a few plies from the leaves, where searching again costs less than waiting
//! for main memory. Their results go here instead: one table for each thread, small enough to stay
//! in its cache, in which the newest result always wins.

use super::table::Place;
use crate::arena::hash_of;
use crate::knowledge::Bounds;

/// Roughly.
const BYTES: usize = 512 << 10;
/// A depth belongs here while its searches expand fewer positions than this on average.
const LIGHT_WORK: u64 = 16;
const DEPTHS: usize = 128;

pub(super) struct Scratch<State> {
    slots: Vec<Option<(State, Place, Bounds)>>,
    /// Recent expansions at each depth.
    expansions: [u32; DEPTHS],
    first_depth: usize,
}

impl<State: Eq> Scratch<State> {
    const SLOTS: usize =
        (BYTES / size_of::<Option<(State, Place, Bounds)>>() / 2 + 1).next_power_of_two();

    pub fn full_size(heap_per_state: usize) -> usize {
        Self::SLOTS * (size_of::<Option<(State, Place, Bounds)>>() + heap_per_state)
    }

    pub fn new() -> Self {
        Self { slots: Vec::new(), expansions: [0; DEPTHS], first_depth: usize::MAX }
    }

    #[inline(always)]
    pub fn serves(&self, depth: usize) -> bool {
        depth >= self.first_depth
    }

    #[inline(always)]
    pub fn count_expansion(&mut self, depth: usize) {
        let count = &mut self.expansions[depth.min(DEPTHS - 1)];
        *count = count.saturating_add(1);
    }

    /// Chooses the depths to serve. If that loses too much, searches grow, and it serves fewer.
    pub fn adapt(&mut self, is_wanted: bool) {
        self.first_depth = usize::MAX;
        if !is_wanted {
            self.slots = Vec::new();
            return;
        }
        self.slots.resize_with(Self::SLOTS, || None);
        let mut at_or_below = 0u64;
        if self.expansions[DEPTHS - 1] == 0 {
            for (depth, &count) in self.expansions.iter().enumerate().skip(3).rev() {
                at_or_below += u64::from(count);
                if at_or_below <= u64::from(count) * LIGHT_WORK {
                    self.first_depth = depth;
                }
            }
        }
        if at_or_below > 1 << 16 || self.expansions[DEPTHS - 1] > 0 {
            self.expansions.iter_mut().for_each(|count| *count /= 2);
        }
    }

    #[inline(always)]
    fn index(&self, place: Place) -> usize {
        hash_of(&place) as usize % Self::SLOTS
    }

    #[inline(always)]
    pub fn get(&self, place: Place, state: &State) -> Bounds {
        match &self.slots[self.index(place)] {
            Some((stored, at, bounds)) if *at == place && stored == state => *bounds,
            _ => Bounds::UNKNOWN,
        }
    }

    #[inline(always)]
    pub fn put(&mut self, place: Place, state: State, bounds: Bounds) {
        let index = self.index(place);
        self.slots[index] = Some((state, place, bounds));
    }

    pub fn memory(&self, heap_per_state: usize) -> usize {
        if self.slots.is_empty() { 0 } else { Self::full_size(heap_per_state) }
    }
}
