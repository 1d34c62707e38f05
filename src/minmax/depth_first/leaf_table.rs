//! A small table for the deep end of the search.
//!
//! Most positions lie a few plies from the leaves, where searching again costs less than waiting
//! for main memory. Their results go here instead: one table for each thread, small enough to stay
//! in its cache, in which the newest result always wins.
//!
//! That fails where many paths lead to each position. So a sample of the results also goes to the
//! main table, which shows how many of them were found before and lost.

use crate::knowledge::Bounds;
use crate::minmax::table::Place;
use crate::storage::hash_of;

/// Half of a typical second-level cache.
const BYTES: usize = 512 << 10;
/// At first, a depth belongs here while its searches expand fewer positions than this on average.
const LIGHT_WORK: u64 = 16;
const DEPTHS: usize = 128;
const SAMPLE_EVERY: u64 = 128;
const ENOUGH_SAMPLES: u64 = 128;
/// With a percentage of lost results below the first of these, it serves more depths. From the
/// second it serves fewer, and from the third none.
const FEW_LOST: u64 = 25;
const MANY_LOST: u64 = 51;
const TOO_MANY_LOST: u64 = 71;
/// Beyond this many, the counts of expansions are halved, so that they follow the search.
const RECENT_EXPANSIONS: u64 = 1 << 16;

pub(super) struct LeafTable<State> {
    /// A byte of each slot's hash. They fit the first cache, and a miss reads nothing else.
    tags: Vec<u8>,
    slots: Vec<Option<(State, Bounds)>>,
    /// Recent expansions at each depth.
    expansions: [u32; DEPTHS],
    first_depth: usize,
    light_work: u64,
    samples: u64,
    repeats: u64,
}

impl<State: Eq> LeafTable<State> {
    const SLOTS: usize = (BYTES / size_of::<Option<(State, Bounds)>>() / 2 + 1).next_power_of_two();

    pub fn full_size(heap_per_state: usize) -> usize {
        Self::SLOTS * (size_of::<Option<(State, Bounds)>>() + heap_per_state)
    }

    pub fn new() -> Self {
        Self {
            tags: Vec::new(),
            slots: Vec::new(),
            expansions: [0; DEPTHS],
            first_depth: usize::MAX,
            light_work: LIGHT_WORK,
            samples: 0,
            repeats: 0,
        }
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

    #[inline(always)]
    pub fn is_sampled(place: Place) -> bool {
        hash_of(&place) >> (u64::BITS - SAMPLE_EVERY.ilog2()) == 0
    }

    pub fn count_sample(&mut self, is_repeat: bool) {
        self.samples += 1;
        self.repeats += u64::from(is_repeat);
    }

    /// The more results it loses, the fewer depths it serves.
    fn judge_samples(&mut self) {
        if self.samples < ENOUGH_SAMPLES {
            return;
        }
        let light_work = match self.repeats * 100 / self.samples {
            ..FEW_LOST => (self.light_work * 4).min(LIGHT_WORK),
            FEW_LOST..MANY_LOST => self.light_work,
            MANY_LOST..TOO_MANY_LOST => self.light_work / 4,
            _ => 0,
        };
        if light_work != self.light_work {
            (self.light_work, self.samples, self.repeats) = (light_work, 0, 0);
        }
    }

    /// Chooses the depths to serve.
    pub fn adapt(&mut self, is_wanted: bool) {
        self.first_depth = usize::MAX;
        self.judge_samples();
        if !is_wanted || self.light_work == 0 {
            (self.tags, self.slots) = (Vec::new(), Vec::new());
            return;
        }
        self.tags.resize(Self::SLOTS, 0);
        self.slots.resize_with(Self::SLOTS, || None);
        let mut at_or_below = 0u64;
        if self.expansions[DEPTHS - 1] == 0 {
            for (depth, &count) in self.expansions.iter().enumerate().skip(3).rev() {
                at_or_below += u64::from(count);
                if at_or_below <= u64::from(count) * self.light_work {
                    self.first_depth = depth;
                }
            }
        }
        if at_or_below > RECENT_EXPANSIONS || self.expansions[DEPTHS - 1] > 0 {
            self.expansions.iter_mut().for_each(|count| *count /= 2);
        }
    }

    /// A state's slot and tag.
    #[inline(always)]
    fn locate(place: Place) -> (usize, u8) {
        let hash = hash_of(&place);
        (hash as usize % Self::SLOTS, (hash >> 32) as u8)
    }

    #[inline(always)]
    pub fn get(&self, place: Place, state: &State) -> Bounds {
        let (index, tag) = Self::locate(place);
        if self.tags[index] == tag
            && let Some((stored, bounds)) = &self.slots[index]
            && stored == state
        {
            return *bounds;
        }
        Bounds::UNKNOWN
    }

    #[inline(always)]
    pub fn put(&mut self, place: Place, state: State, bounds: Bounds) {
        let (index, tag) = Self::locate(place);
        (self.tags[index], self.slots[index]) = (tag, Some((state, bounds)));
    }

    pub fn memory(&self, heap_per_state: usize) -> usize {
        if self.slots.is_empty() { 0 } else { Self::full_size(heap_per_state) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::Value;

    /// After a search with four moves at each turn, and 8 plies.
    fn after_a_search() -> LeafTable<u64> {
        let mut leaf_table = LeafTable::new();
        for depth in 0..=8 {
            (0..1 << (2 * depth)).for_each(|_| leaf_table.count_expansion(depth));
        }
        leaf_table.adapt(true);
        leaf_table
    }

    fn first_depth(leaf_table: &LeafTable<u64>) -> Option<usize> {
        (0..DEPTHS).find(|&depth| leaf_table.serves(depth))
    }

    #[test]
    fn it_gives_back_only_what_was_stored_for_that_very_state() {
        let (mut leaf_table, bounds) = (after_a_search(), |n| Bounds::exactly(Value::new(1, n)));
        (0..20).for_each(|n| leaf_table.put(Place(n.into()), n.into(), bounds(n)));
        for n in 0..20 {
            assert_eq!(leaf_table.get(Place(n.into()), &n.into()), bounds(n));
            assert_eq!(leaf_table.get(Place(n.into()), &99), Bounds::UNKNOWN);
        }
    }

    #[test]
    fn it_serves_fewer_depths_while_it_loses_results() {
        let mut leaf_table = after_a_search();
        assert_eq!(first_depth(&leaf_table), Some(7));
        // Samples add up until they change something, so the second step stands at 60%.
        for (percent, expected) in [(40, Some(7)), (80, Some(8)), (10, Some(7)), (80, None)] {
            (0..1000).for_each(|sample| leaf_table.count_sample(sample % 100 < percent));
            leaf_table.adapt(true);
            assert_eq!(first_depth(&leaf_table), expected);
        }
    }

    #[test]
    fn it_counts_its_memory_and_gives_it_back() {
        let mut leaf_table = after_a_search();
        assert!((BYTES / 2..=BYTES * 2).contains(&leaf_table.memory(0)));
        assert_eq!(leaf_table.memory(10) - leaf_table.memory(0), 10 * leaf_table.slots.len());
        leaf_table.adapt(false);
        assert_eq!((leaf_table.memory(10), first_depth(&leaf_table)), (0, None));
    }
}
