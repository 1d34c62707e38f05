//! The index of [`States`](super::States): from a state's hash to its number.

use std::hash::Hash;

use wide::u8x16;

use super::hash_of;
use crate::budget::Budget;
use crate::memory;
use crate::platform::{HUGE_PAGE, prefer_huge_pages, prefetch};

const SLOTS: usize = 12;
/// No system's pages are smaller.
const PAGE: usize = 4096;

/// One cache line of the index.
#[derive(Clone, Debug, Default)]
#[repr(align(64))]
pub(super) struct Bucket {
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
    pub fn is_full(&self) -> bool {
        self.len() == SLOTS
    }

    #[inline(always)]
    fn len(&self) -> usize {
        self.slots_with(0).trailing_zeros() as usize
    }

    /// The numbers whose tag matches `hash`.
    #[inline(always)]
    pub fn matches(&self, hash: u64) -> impl Iterator<Item = u32> {
        let mut slots = self.slots_with(Self::tag(hash));
        std::iter::from_fn(move || {
            let number = *self.numbers.get(slots.trailing_zeros() as usize)?;
            slots &= slots - 1;
            Some(number)
        })
    }

    /// The first of the [`matches`](Self::matches), or else 0. It takes no branch.
    #[inline(always)]
    pub fn first_match(&self, hash: u64) -> u32 {
        let slot = self.slots_with(Self::tag(hash)).trailing_zeros() as usize;
        std::hint::select_unpredictable(slot < SLOTS, self.numbers[slot.min(SLOTS - 1)], 0)
    }

    #[inline(always)]
    pub fn push(&mut self, hash: u64, number: u32) {
        let slot = self.len();
        self.numbers[slot] = number;
        // All tags at once: reading them soon after a store of one byte would stall.
        let place =
            u8x16::from(std::array::from_fn(|it| it as u8)).simd_eq(u8x16::splat(slot as u8));
        self.tags = (u8x16::from(self.tags) | place & u8x16::splat(Self::tag(hash))).into();
    }
}

/// An index of `count` buckets, which is a power of two, for distinct `states`.
pub(super) fn build<State: Hash>(states: &[State], count: usize) -> Vec<Bucket> {
    debug_assert!(count.is_power_of_two());
    let mut buckets = memory::filled(count, Bucket::default);
    let spilled = fill(&mut buckets, 0, count, states);
    spill_into(&mut buckets, spilled);
    buckets
}

/// The same, with a range of the buckets for each thread.
pub(super) fn build_in_parallel<State: Hash + Sync>(
    states: &[State],
    count: usize,
    budget: &Budget,
) -> Vec<Bucket> {
    let mut buckets = Vec::with_capacity(count);
    prefer_huge_pages(&buckets);
    // The first write to a page is the slow one, so the threads share those.
    let stretches = buckets.spare_capacity_mut().chunks_mut(4 * HUGE_PAGE / size_of::<Bucket>());
    budget.map(stretches.collect(), |stretch| {
        let pages = stretch.iter_mut().step_by(PAGE / size_of::<Bucket>());
        pages.for_each(|bucket| _ = bucket.write(Bucket::default()));
    });
    buckets.resize(count, Bucket::default());

    let share_len = count.div_ceil(budget.thread_count());
    let shares = buckets.chunks_mut(share_len).enumerate().collect();
    let spills = budget.map(shares, |(share, own)| fill(own, share * share_len, count, states));
    spill_into(&mut buckets, spills.concat());
    buckets
}

/// Enters the states that belong in `share`, which starts at bucket `first` of `count`. Returns the
/// hash and number of those that spill over its end.
fn fill<State: Hash>(
    share: &mut [Bucket],
    first: usize,
    count: usize,
    states: &[State],
) -> Vec<(u64, u32)> {
    let home = |hash: u64| (hash as usize & (count - 1)).wrapping_sub(first);
    let (mut own, mut spilled, mut number) = ([(0, 0); 256], Vec::new(), 0);
    for batch in states.chunks(own.len()) {
        let mut len = 0;
        for state in batch {
            let hash = hash_of(state);
            own[len] = (hash, number);
            len += usize::from(home(hash) < share.len());
            number += 1;
        }
        own[..len].iter().for_each(|&(hash, _)| prefetch(&share[home(hash)]));
        for &(hash, number) in &own[..len] {
            match share[home(hash)..].iter_mut().find(|bucket| !bucket.is_full()) {
                Some(bucket) => bucket.push(hash, number),
                None => spilled.push((hash, number)),
            }
        }
    }
    spilled
}

fn spill_into(buckets: &mut [Bucket], spilled: Vec<(u64, u32)>) {
    for (hash, number) in spilled {
        let mut index = hash as usize & (buckets.len() - 1);
        while buckets[index].is_full() {
            index = (index + 1) & (buckets.len() - 1);
        }
        buckets[index].push(hash, number);
    }
}
