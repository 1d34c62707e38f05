//! Numbering states in the order that they are found.

use std::hash::Hash;

use super::buckets::{self, Bucket};
use super::{hash_of, threshold};
use crate::budget::Budget;
use crate::memory;
use crate::platform::prefetch;

/// Below this many states, threads would build the index no faster.
const PARALLEL_FROM: usize = threshold(1 << 18, 16);
const FEWEST_BUCKETS: usize = threshold(8, 1);
/// The index doubles when its buckets hold this many states on average.
const FULL_AT: usize = 9;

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

impl<State: Eq + Hash> States<State> {
    pub const MAX: usize = i32::MAX as usize;

    pub fn new() -> Self {
        Self {
            states: Vec::new(),
            buckets: vec![Bucket::default(); FEWEST_BUCKETS],
            heap: 0,
            heap_error: 0,
        }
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
        self.heap_estimator()(state)
    }

    /// [`heap_of`](Self::heap_of), for use while another thread adds states.
    #[inline(always)]
    pub fn heap_estimator(&self) -> impl Fn(&State) -> usize + Sync + use<State> {
        let (has_heap, error) = (std::mem::needs_drop::<State>(), self.heap_error);
        move |state| if has_heap { memory::heap_of(state).saturating_add_signed(error) } else { 0 }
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
    /// and starts to fetch the state of that number, and the bucket that this one spills into.
    #[inline(always)]
    pub fn guess(&self, hash: u64) -> u32 {
        let bucket = &self.buckets[hash as usize & (self.buckets.len() - 1)];
        let number = bucket.first_match(hash);
        self.prefetch(hash.wrapping_add(bucket.is_full().into()));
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
            if !bucket.is_full() {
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
        let mut buckets = self.buckets.len().max(FEWEST_BUCKETS);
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
        self.buckets = buckets::build(&self.states, count);
    }
}

impl<State: Eq + Hash + Sync> States<State> {
    /// Grows the index now, on the budget's threads, if `extra` more states would make it grow.
    pub fn reserve(&mut self, extra: usize, budget: &Budget) {
        let count = self.buckets_for(self.len() + extra);
        if count > self.buckets.len() {
            self.buckets = Vec::new();
            self.buckets = if self.len() < PARALLEL_FROM || budget.thread_count() == 1 {
                buckets::build(&self.states, count)
            } else {
                buckets::build_in_parallel(&self.states, count, budget)
            };
        }
    }

    /// Frees the index while `work` runs, which is told the bytes that are still in use.
    pub fn without_index<T>(&mut self, budget: &Budget, work: impl FnOnce(usize) -> T) -> T {
        self.buckets = Vec::new();
        let result = work(self.bytes());
        self.reserve(0, budget);
        result
    }
}
