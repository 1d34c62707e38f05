//! Numbering states in the order that they are found.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::FixedState;
use wide::u8x16;

use crate::memory;
use crate::platform::prefetch;

const SLOTS: usize = 12;
/// The index doubles when its buckets hold this many states on average.
const FULL_AT: usize = 9;
/// How far ahead of a lookup its bucket is prefetched.
pub(crate) const LOOKAHEAD: usize = 48;

#[inline(always)]
pub(crate) fn hash_of(item: &impl Hash) -> u64 {
    FixedState::default().hash_one(item)
}

/// A set of states, each with a dense number. Unlike a standard map it can be prefetched, which
/// lets many lookups wait for memory at once, and its index takes about 10 bytes a state.
#[derive(Clone, Debug)]
pub(crate) struct States<State> {
    states: Vec<State>,
    /// A power of two of them. A full bucket spills into the next.
    buckets: Vec<Bucket>,
    heap: usize,
    /// What the quick estimate of a state's heap was last seen to miss.
    heap_error: isize,
}

/// One cache line of the index.
#[derive(Clone, Debug, Default)]
#[repr(align(64))]
struct Bucket {
    /// A byte of each state's hash, never zero. Sixteen, so that one instruction compares them all.
    tags: [u8; 16],
    numbers: [u32; SLOTS],
}

impl Bucket {
    #[inline(always)]
    fn tag(hash: u64) -> u8 {
        ((hash >> 56) as u8).max(1)
    }

    /// A bit for each slot that has this tag.
    #[inline(always)]
    fn slots_with(&self, tag: u8) -> u16 {
        u8x16::from(self.tags).simd_eq(u8x16::splat(tag)).to_bitmask() as u16
    }

    #[inline(always)]
    fn len(&self) -> usize {
        self.slots_with(0).trailing_zeros() as usize
    }

    /// The numbers whose tag matches `hash`.
    #[inline(always)]
    fn matches(&self, hash: u64) -> impl Iterator<Item = u32> {
        let mut slots = self.slots_with(Self::tag(hash));
        std::iter::from_fn(move || {
            let number = *self.numbers.get(slots.trailing_zeros() as usize)?;
            slots &= slots - 1;
            Some(number)
        })
    }

    #[inline(always)]
    fn push(&mut self, hash: u64, number: u32) {
        let slot = self.len();
        self.numbers[slot] = number;
        // All tags at once: reading them soon after a store of one byte would stall.
        let place =
            u8x16::from(std::array::from_fn(|it| it as u8)).simd_eq(u8x16::splat(slot as u8));
        self.tags = (u8x16::from(self.tags) | place & u8x16::splat(Self::tag(hash))).into();
    }
}

impl<State: Eq + Hash> States<State> {
    pub const MAX: usize = i32::MAX as usize;

    pub fn new() -> Self {
        Self { states: Vec::new(), buckets: vec![Bucket::default(); 8], heap: 0, heap_error: 0 }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.states.len()
    }

    #[inline]
    pub fn as_slice(&self) -> &[State] {
        &self.states
    }

    pub fn into_vec(self) -> Vec<State> {
        self.states
    }

    /// The size of the states alone.
    #[inline]
    pub fn bytes(&self) -> usize {
        size_of_val(self.as_slice()) + self.heap
    }

    /// Corrects the quick estimate of the heap, for the states to come, by the latest one.
    pub fn calibrate(&mut self, true_heap: impl FnOnce(&State) -> usize) {
        if let Some(latest) = self.states.last() {
            self.heap_error = true_heap(latest).wrapping_sub(memory::heap_of(latest)) as isize;
        }
    }

    #[inline(always)]
    pub fn heap_of(&self, state: &State) -> usize {
        let has_heap = std::mem::needs_drop::<State>();
        if has_heap { memory::heap_of(state).saturating_add_signed(self.heap_error) } else { 0 }
    }

    /// The bytes in use once there is room for `extra` more states.
    pub fn memory_with(&self, extra: usize) -> usize {
        let index = self.buckets_for(self.len() + extra) * size_of::<Bucket>();
        self.bytes() + extra * size_of::<State>() + index
    }

    #[inline(always)]
    pub fn prefetch(&self, hash: u64) {
        prefetch(&self.buckets[hash as usize & (self.buckets.len() - 1)]);
    }

    /// The number that a state with this hash most likely has, if it is known. It takes no branch,
    /// and starts to fetch the state of that number.
    #[inline(always)]
    pub fn guess(&self, hash: u64) -> u32 {
        let bucket = &self.buckets[hash as usize & (self.buckets.len() - 1)];
        let slot = bucket.slots_with(Bucket::tag(hash)).trailing_zeros() as usize;
        let number =
            std::hint::select_unpredictable(slot < SLOTS, bucket.numbers[slot.min(SLOTS - 1)], 0);
        self.states.get(number as usize).map(prefetch);
        number
    }

    #[inline]
    pub fn number_of(&self, state: &State) -> Option<u32> {
        self.find(hash_of(state), state).ok()
    }

    /// The state's number, or else the bucket where it belongs.
    #[inline(always)]
    fn find(&self, hash: u64, state: &State) -> Result<u32, usize> {
        let mut index = hash as usize;
        loop {
            index &= self.buckets.len() - 1;
            let bucket = &self.buckets[index];
            for number in bucket.matches(hash) {
                if self.states[number as usize] == *state {
                    return Ok(number);
                }
            }
            if bucket.len() < SLOTS {
                return Err(index);
            }
            index += 1;
        }
    }

    #[inline(always)]
    pub fn add(&mut self, state: State) -> u32 {
        self.add_hashed(hash_of(&state), state)
    }

    /// The state's number, which is the next free one if the state is new.
    #[inline(always)]
    pub fn add_hashed(&mut self, hash: u64, state: State) -> u32 {
        self.find(hash, &state).unwrap_or_else(
            #[inline(always)]
            |bucket| {
                let number = self.len() as u32;
                self.buckets[bucket].push(hash, number);
                self.heap += self.heap_of(&state);
                memory::push(&mut self.states, state);
                if self.len() > self.buckets.len() * FULL_AT {
                    self.grow();
                }
                number
            },
        )
    }

    fn buckets_for(&self, len: usize) -> usize {
        let mut buckets = self.buckets.len();
        while len > buckets * FULL_AT {
            // While the index is small, fewer rebuilds matter more than spare room.
            buckets *= if buckets < 1 << 17 { 4 } else { 2 };
        }
        buckets
    }

    /// Rebuilds the index from the states, so that the old and the new are never both in memory.
    #[cold]
    fn grow(&mut self) {
        let count = self.buckets_for(self.len());
        self.buckets = Vec::new();
        self.buckets = memory::filled(count, Bucket::default);
        let mut hashes = [0; 256];
        let mut number = 0;
        for batch in self.states.chunks(hashes.len()) {
            for (hash, state) in hashes.iter_mut().zip(batch) {
                *hash = hash_of(state);
                self.prefetch(*hash);
            }
            for &hash in &hashes[..batch.len()] {
                let mut index = hash as usize & (count - 1);
                while self.buckets[index].len() == SLOTS {
                    index = (index + 1) & (count - 1);
                }
                self.buckets[index].push(hash, number);
                number += 1;
            }
        }
    }
}
