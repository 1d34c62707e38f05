//! The transposition table: proven bounds, by state, shared between threads.
//!
//! An entry goes into the first of three parts that holds it without loss:
//!
//! | part | bytes | needs |
//! |---|--:|---|
//! | packed | 8 | a 64-bit key; a win within 125 plies, or a score up to 127 with no distance |
//! | keyed | 32 | a 128-bit key; a score and a distance of 16 bits each |
//! | whole | the state and about 32 | nothing |

mod compact;
mod locked;
mod packed;
#[cfg(test)]
mod tests;

// Unit tests run the tables under loom, which tries every interleaving of their threads.
#[cfg(test)]
use loom::sync;
#[cfg(not(test))]
use std::sync;

use super::handle::{Handle, part};
use crate::game::Game;
use crate::knowledge::{Bounds, Goal};
use crate::payoff::Payoff;
use crate::storage::hash_of;
use compact::Compact;
use locked::{Entry, Locked};
use packed::Packed;

/// Entries in a bucket. When it is full, the one that was cheapest to find makes room.
const WAYS: usize = 8;
/// A part grows when it is this full. Beyond that, more and more buckets would evict.
const CROWDED_PERCENT: usize = 60;
/// A smaller part grows fourfold, since fewer rebuilds then matter more than spare room.
const SMALL_BUCKETS: usize = 1 << 16;
const PACKED: usize = 0;
const KEYED: usize = 1;
const WHOLE: usize = 2;

/// How to find a state in the table: its key if that has 64 bits, and otherwise a hash.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Place(pub u64);

/// What one thread has added. Counting apart keeps the threads off a shared cache line.
#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    entries: [usize; 3],
    /// The largest key that the packed part was too small to hold.
    refused_key: u64,
}

/// What the three parts have in common.
trait Part {
    fn buckets(&self) -> usize;
    fn bytes_per_bucket(&self, heap_per_state: usize) -> usize;
    /// Moves to more buckets, and returns how many entries it holds.
    fn grow(&mut self, buckets: usize) -> usize;
    /// Starts afresh with this many buckets, and never holds both the old and the new.
    fn reset(&mut self, buckets: usize);
}

pub(super) struct Table<G: Game<P>, P: Payoff> {
    packed: Packed<P>,
    keyed: Locked<[u64; 2], Compact>,
    whole: Locked<G::State, Bounds>,
    usage: Usage,
    /// Whether it has outgrown a core's own cache.
    pub is_large: bool,
}

impl<G: Game<P>, P: Payoff> Table<G, P> {
    pub fn new() -> Self {
        let (packed, keyed, whole) = (Packed::new(1), Locked::new(1), Locked::new(1));
        Self { packed, keyed, whole, usage: Usage::default(), is_large: false }
    }

    #[inline(always)]
    pub fn locate(game: &G, state: &G::State) -> Place {
        Place(match game.wide_key(state) {
            Some(key) => key.try_into().unwrap_or_else(|_| spread(key)),
            None => hash_of(state),
        })
    }

    /// Most games always take the same branch here, and then it costs nothing.
    #[inline(always)]
    pub fn prefetch(&self, game: &G, Place(word): Place, state: &G::State) {
        match game.wide_key(state) {
            Some(key) if is_narrow(key) => {
                self.packed.prefetch(word);
                if self.usage.entries[KEYED] > 0 {
                    self.keyed.prefetch(spread(key));
                }
            }
            Some(_) => self.keyed.prefetch(word),
            None => self.whole.prefetch(word),
        }
    }

    pub fn record(&mut self, added: Usage) {
        (0..3).for_each(|part| self.usage.entries[part] += added.entries[part]);
        self.usage.refused_key = self.usage.refused_key.max(added.refused_key);
    }

    pub fn len(&self) -> usize {
        self.usage.entries.iter().sum()
    }

    pub fn memory(&self, heap_per_state: usize) -> usize {
        self.sizes(heap_per_state).iter().sum()
    }

    fn sizes(&self, heap_per_state: usize) -> [usize; 3] {
        let parts: [&dyn Part; 3] = [&self.packed, &self.keyed, &self.whole];
        parts.map(|part| part.buckets().saturating_mul(part.bytes_per_bucket(heap_per_state)))
    }

    fn part(&mut self, index: usize) -> &mut dyn Part {
        match index {
            PACKED => &mut self.packed,
            KEYED => &mut self.keyed,
            _ => &mut self.whole,
        }
    }

    /// Grows what is crowded, or shrinks, to sizes that `fits` accepts.
    pub fn resize(&mut self, heap_per_state: usize, fits: impl Fn(usize) -> bool) {
        while !fits(self.memory(heap_per_state)) && self.give_way(heap_per_state) {}
        for index in [PACKED, KEYED, WHOLE] {
            // While a part is rebuilt, the old and the new are both in memory.
            let (held, wanted) = (self.memory(heap_per_state), self.wanted_buckets(index));
            let part = self.part(index);
            let bytes = part.bytes_per_bucket(heap_per_state);
            let halvings = std::iter::successors(Some(wanted), |size| Some(size / 2));
            let mut larger = halvings.take_while(|&size| size > part.buckets());
            if let Some(size) = larger.find(|&size| fits(held + size.saturating_mul(bytes))) {
                self.usage.entries[index] = part.grow(size);
            }
        }
    }

    fn wanted_buckets(&mut self, index: usize) -> usize {
        let (buckets, entries) = (self.part(index).buckets(), self.usage.entries);
        let needed = packed::buckets_for(self.usage.refused_key);
        if index == PACKED && needed > buckets && entries[KEYED] > needed / WAYS {
            return needed;
        }
        let is_crowded = entries[index] * 100 > buckets * WAYS * CROWDED_PERCENT;
        let growth = if buckets < SMALL_BUCKETS { 4 } else { 2 };
        if is_crowded { (buckets * growth).max(32) } else { buckets }
    }

    /// Empties the largest part and halves it. False if there is nothing left to give.
    fn give_way(&mut self, heap_per_state: usize) -> bool {
        let sizes = self.sizes(heap_per_state);
        let can_shrink =
            [PACKED, KEYED, WHOLE].into_iter().filter(|&it| self.part(it).buckets() > 1);
        let Some(index) = can_shrink.max_by_key(|&index| sizes[index]) else { return false };
        let part = self.part(index);
        part.reset(part.buckets() / 2);
        self.usage.entries[index] = 0;
        true
    }
}

impl<G: Game<P>, P: Payoff> Handle<'_, Table<G, P>> {
    #[inline(always)]
    pub fn get(&mut self, game: &G, Place(word): Place, state: &G::State) -> Bounds {
        let Some(key) = game.wide_key(state) else { return part!(self, .whole).get(word, state) };
        let mut known = if is_narrow(key) { self.packed.get(word) } else { Bounds::UNKNOWN };
        if self.usage.entries[KEYED] | self.usage.entries[WHOLE] > 0 {
            known = known.and(part!(self, .keyed).get(spread(key), &halves(key)));
            if self.usage.entries[WHOLE] > 0 {
                known = known.and(part!(self, .whole).get(spread(key), state));
            }
        }
        known
    }

    /// Adds to what is known about a state. Bounds that were found for [`Goal::Score`] may lose
    /// their distances. `work` is the logarithm of what they cost to find.
    #[inline(always)]
    pub fn put(
        &mut self,
        game: &G,
        Place(mut word): Place,
        state: G::State,
        (bounds, goal): (Bounds, Goal),
        work: u8,
        usage: &mut Usage,
    ) {
        if let Some(key) = game.wide_key(&state) {
            if is_narrow(key) && (!P::IS_SCORED || goal == Goal::Score) {
                if let Some(took_free_slot) = self.packed.put(word, bounds, work) {
                    return usage.entries[PACKED] += usize::from(took_free_slot);
                }
                usage.refused_key = usage.refused_key.max(word);
            }
            word = spread(key);
            if Compact::pack(bounds).is_some() {
                let took_free_slot = part!(self, .keyed).put(word, halves(key), bounds, work);
                return usage.entries[KEYED] += usize::from(took_free_slot);
            }
        }
        usage.entries[WHOLE] += usize::from(part!(self, .whole).put(word, state, bounds, work));
    }
}

/// One round of hashing leaves the low bits alike for keys that differ only in their high bits.
#[inline(always)]
fn spread(key: u128) -> u64 {
    hash_of(&hash_of(&key))
}

#[inline(always)]
fn is_narrow(key: u128) -> bool {
    key >> 64 == 0
}

/// A `u128` would pad its entry to a multiple of 16 bytes.
#[inline(always)]
fn halves(key: u128) -> [u64; 2] {
    [key as u64, (key >> 64) as u64]
}
