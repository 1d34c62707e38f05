//! The transposition table: proven bounds, by state, shared between threads.

mod packed;
#[cfg(test)]
mod tests;
mod whole;

// Unit tests run the tables under loom, which tries every interleaving of their threads.
#[cfg(test)]
use loom::sync;
#[cfg(not(test))]
use std::sync;

use super::handle::{Handle, part};
use crate::arena::hash_of;
use crate::game::Game;
use crate::knowledge::Bounds;
use crate::payoff::Payoff;
use packed::Packed;
use whole::Whole;

/// Entries in a bucket. When it is full, the one that was cheapest to find makes room.
const WAYS: usize = 8;

/// How to find a state in the table: its key if the game gives one, and otherwise its hash.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Place(pub u64);

/// What one thread has added. Counting apart keeps the threads off a shared cache line.
#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    packed: usize,
    whole: usize,
    /// The largest key that the packed table was too small to hold.
    refused_key: u64,
}

/// Eight bytes an entry for what fits, and whole states for the rest.
pub(super) struct Table<'g, G: Game<P>, P: Payoff> {
    game: &'g G,
    packed: Packed,
    whole: Whole<G::State>,
    usage: Usage,
}

impl<'g, G: Game<P>, P: Payoff> Table<'g, G, P> {
    /// It has no buckets until it is [opened](Self::open): a tiny game needs none.
    pub fn new(game: &'g G) -> Self {
        Self { game, packed: Packed::new(0), whole: Whole::new(0), usage: Usage::default() }
    }

    pub fn is_open(&self) -> bool {
        self.whole.buckets() > 0
    }

    pub fn open(&mut self) {
        if !self.is_open() {
            self.clear();
        }
    }

    pub fn clear(&mut self) {
        (self.packed, self.whole, self.usage) = (Packed::new(1), Whole::new(1), Usage::default());
    }

    #[inline(always)]
    pub fn locate(&self, state: &G::State) -> Place {
        Place(self.game.key(state).unwrap_or_else(|| hash_of(state)))
    }

    #[inline(always)]
    pub fn prefetch(&self, Place(word): Place, state: &G::State) {
        if self.has_key(state) { self.packed.prefetch(word) } else { self.whole.prefetch(word) }
    }

    /// Most games always answer alike, and then this costs nothing.
    #[inline(always)]
    fn has_key(&self, state: &G::State) -> bool {
        self.game.key(state).is_some()
    }

    /// Whether it has outgrown a core's own cache.
    #[inline(always)]
    pub fn is_large(&self) -> bool {
        self.memory(0) >= 2 << 20
    }

    pub fn record(&mut self, added: Usage) {
        self.usage.packed += added.packed;
        self.usage.whole += added.whole;
        self.usage.refused_key = self.usage.refused_key.max(added.refused_key);
    }

    pub fn len(&self) -> usize {
        self.usage.packed + self.usage.whole
    }

    pub fn memory(&self, heap_per_state: usize) -> usize {
        Packed::memory(self.packed.buckets())
            + Whole::<G::State>::memory(self.whole.buckets(), heap_per_state)
    }

    /// Grows what is crowded, or shrinks, to sizes that `fits` accepts.
    pub fn resize(&mut self, heap_per_state: usize, fits: impl Fn(usize) -> bool) {
        while !fits(self.memory(heap_per_state)) && self.give_way() {}

        // While a table is rebuilt, the old and the new are both in memory.
        let held = self.memory(heap_per_state);
        let (buckets, needed) =
            (self.packed.buckets(), Packed::buckets_for(self.usage.refused_key));
        let too_narrow = needed > buckets && self.usage.whole > needed / WAYS;
        let wanted = if too_narrow { needed } else { buckets_for(self.usage.packed, buckets) };
        if let Some(size) = growth(buckets, wanted, |size| fits(held + Packed::memory(size))) {
            self.usage.packed = self.packed.grow(size);
        }

        let (held, buckets) = (self.memory(heap_per_state), self.whole.buckets());
        let fits = |size| fits(held + Whole::<G::State>::memory(size, heap_per_state));
        if let Some(size) = growth(buckets, buckets_for(self.usage.whole, buckets), fits) {
            self.whole.grow(size);
        }
    }

    /// Empties the larger part and halves it. False if there is nothing left to give.
    fn give_way(&mut self) -> bool {
        let (packed, whole) = (self.packed.buckets(), self.whole.buckets());
        if whole > 1 && Whole::<G::State>::memory(whole, 0) * 2 > Packed::memory(packed) {
            self.whole = Whole::new(1);
            (self.whole, self.usage.whole) = (Whole::new(whole / 2), 0);
        } else if packed > 1 {
            self.packed = Packed::new(1);
            (self.packed, self.usage.packed) = (Packed::new(packed / 2), 0);
        }
        whole > 1 || packed > 1
    }
}

impl<G: Game<P>, P: Payoff> Handle<'_, Table<'_, G, P>> {
    #[inline(always)]
    pub fn get(&mut self, Place(word): Place, state: &G::State) -> Bounds {
        match self.has_key(state) {
            true if self.usage.whole == 0 => self.packed.get(word),
            true => self.packed.get(word).and(part!(self, .whole).get(hash_of(&word), state)),
            false => part!(self, .whole).get(word, state),
        }
    }

    /// Adds to what is known about a state. `work` is the logarithm of what it cost to find.
    #[inline(always)]
    pub fn put(
        &mut self,
        Place(mut word): Place,
        state: G::State,
        bounds: Bounds,
        work: u8,
        usage: &mut Usage,
    ) {
        if self.has_key(&state) {
            if let Some(took_free_slot) = self.packed.put(word, bounds, work) {
                usage.packed += usize::from(took_free_slot);
                return;
            }
            usage.refused_key = usage.refused_key.max(word);
            word = hash_of(&word);
        }
        usage.whole += usize::from(part!(self, .whole).put(word, state, bounds, work));
    }
}

/// The size for a table that holds `len` entries in `buckets`.
fn buckets_for(len: usize, buckets: usize) -> usize {
    let is_crowded = len * 5 > buckets * WAYS * 3;
    // While it is small, fewer rebuilds matter more than spare room.
    let growth = if buckets < 1 << 16 { 4 } else { 2 };
    if is_crowded { (buckets * growth).max(32) } else { buckets }
}

/// The largest power of two above `buckets`, up to `wanted`, that fits.
fn growth(buckets: usize, wanted: usize, fits: impl Fn(usize) -> bool) -> Option<usize> {
    let halvings = std::iter::successors(Some(wanted), |size| Some(size / 2));
    halvings.take_while(|&size| size > buckets).find(|&size| fits(size))
}
