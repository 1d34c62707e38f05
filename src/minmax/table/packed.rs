//! A lock-free table of exact 64-bit entries.
//!
//! A key's low bits, scrambled by the rest, choose its bucket, and the entry holds the rest. Bucket
//! and entry together give back the whole key, so two keys are never confused. An entry is read
//! and written as one word: a race can lose a result, but never mix two.

use std::marker::PhantomData;

use super::sync::atomic::{AtomicU64, Ordering::Relaxed};
use super::{Part, WAYS};
use crate::knowledge::{Bounds, INFINITE};
use crate::memory;
use crate::payoff::Payoff;
use crate::platform::prefetch;
use crate::value::{FAR, POINT, Value};

// An entry, from the top: the rest of the key, the work, the upper bound, the lower bound.
// Zero is a free slot, and also says nothing about any key.
const WORK_SHIFT: u32 = 16;
const MAX_WORK: u64 = 15;
const REST_SHIFT: u32 = 20;
const REST_BITS: u32 = u64::BITS - REST_SHIFT;

#[derive(Default)]
#[repr(align(64))]
struct Bucket([AtomicU64; WAYS]);

pub(super) struct Packed<P> {
    buckets: Vec<Bucket>,
    index_bits: u32,
    payoff: PhantomData<P>,
}

/// The smallest table whose entries have room for the rest of `key`.
pub(super) fn buckets_for(key: u64) -> usize {
    ((key >> REST_BITS) as usize + 1).next_power_of_two()
}

impl<P: Payoff> Packed<P> {
    pub fn new(buckets: usize) -> Self {
        debug_assert!(buckets.is_power_of_two());
        Self {
            buckets: memory::filled(buckets, Bucket::default),
            index_bits: buckets.trailing_zeros(),
            payoff: PhantomData,
        }
    }

    /// Scrambles a key's low bits into a bucket's index, and back.
    #[inline(always)]
    fn scramble(&self, low_bits: u64, rest: u64) -> usize {
        let product = u128::from(rest) * 0x9e37_79b9_7f4a_7c15;
        // Lower bits of the product would not depend on all of the rest.
        (low_bits ^ (product >> REST_BITS) as u64) as usize & (self.buckets.len() - 1)
    }

    #[inline(always)]
    fn locate(&self, key: u64) -> (&Bucket, u64) {
        let rest = key >> self.index_bits;
        (&self.buckets[self.scramble(key, rest)], rest)
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        prefetch(self.locate(key).0);
    }

    #[inline(always)]
    pub fn get(&self, key: u64) -> Bounds {
        let (bucket, rest) = self.locate(key);
        let mut found = 0;
        // Backward, because free slots come last and look like a key whose rest is zero.
        for slot in bucket.0.iter().rev() {
            let entry = slot.load(Relaxed);
            found = std::hint::select_unpredictable(entry >> REST_SHIFT == rest, entry, found);
        }
        decode::<P>(found)
    }

    /// Returns whether the entry took a free slot, or `None` if it cannot be packed.
    #[inline(always)]
    pub fn put(&self, key: u64, bounds: Bounds, work: u8) -> Option<bool> {
        let (bucket, rest) = self.locate(key);
        let (mut lower, mut upper) =
            (encode::<P>(bounds.lower)?, encode::<P>(bounds.upper.swapped())?);
        if rest.leading_zeros() < REST_SHIFT {
            return None;
        }
        // The key's own slot, else the first free one, else the cheapest.
        let mut choice = u64::MAX;
        for (way, slot) in bucket.0.iter().enumerate() {
            let entry = slot.load(Relaxed);
            let cost =
                std::hint::select_unpredictable(entry >> REST_SHIFT == rest, 0, 1 + work_of(entry));
            choice = choice.min(cost * WAYS as u64 + way as u64);
        }
        let slot = &bucket.0[choice as usize % WAYS];
        let old = slot.load(Relaxed);
        let own = std::hint::select_unpredictable(old >> REST_SHIFT == rest, old, 0);
        (lower, upper) = (lower.max(own as u8), upper.max((own >> 8) as u8));
        let work = (1 + u64::from(work)).clamp(work_of(own), MAX_WORK);
        slot.store(
            rest << REST_SHIFT | work << WORK_SHIFT | u64::from(upper) << 8 | u64::from(lower),
            Relaxed,
        );
        Some(old == 0)
    }
}

impl<P: Payoff> Part for Packed<P> {
    fn buckets(&self) -> usize {
        self.buckets.len()
    }

    fn bytes_per_bucket(&self, _: usize) -> usize {
        size_of::<Bucket>()
    }

    fn reset(&mut self, buckets: usize) {
        self.buckets = Vec::new();
        *self = Self::new(buckets);
    }

    fn grow(&mut self, buckets: usize) -> usize {
        let old = std::mem::replace(self, Self::new(buckets));
        let mut len = 0;
        let mut batch = Vec::new();
        for (group, buckets) in old.buckets.chunks(16).enumerate() {
            for (index, bucket) in (group * 16..).zip(buckets) {
                for entry in
                    bucket.0.iter().map(|slot| slot.load(Relaxed)).filter(|&entry| entry != 0)
                {
                    let rest = entry >> REST_SHIFT;
                    let key = rest << old.index_bits | old.scramble(index as u64, rest) as u64;
                    self.prefetch(key);
                    batch.push((key, entry));
                }
            }
            for (key, entry) in batch.drain(..) {
                len += usize::from(
                    self.put(key, decode::<P>(entry), work_of(entry) as u8 - 1) == Some(true),
                );
            }
        }
        len
    }
}

#[inline(always)]
fn work_of(entry: u64) -> u64 {
    entry >> WORK_SHIFT & MAX_WORK
}

/// In a scored game, a byte stands for a lower bound on the score alone, or for none.
static LOWER_SCORES: [Value; 256] = {
    let mut bounds = [INFINITE.swapped(); 256];
    let mut byte = 1;
    while byte < 256 {
        bounds[byte] = Value::worst_of(byte as i32 - 128);
        byte += 1;
    }
    bounds
};

/// Otherwise it stands for a lower bound on the value, in rising order: none, losses from the quickest to
/// any at all, the draw, and wins from any at all to the quickest.
static LOWER_BOUNDS: [Value; 256] = {
    let mut bounds = [INFINITE.swapped(); 256];
    bounds[128] = Value::DRAW;
    let mut step = 1;
    while step < 128 {
        let win = Value::new(1, if step == 1 { FAR } else { 127 - step as u32 });
        (bounds[128 - step], bounds[128 + step]) = (win.swapped(), win);
        step += 1;
    }
    bounds
};

#[inline(always)]
fn decode<P: Payoff>(entry: u64) -> Bounds {
    let meanings = if P::IS_SCORED { &LOWER_SCORES } else { &LOWER_BOUNDS };
    let lower_bound = |byte: u64| meanings[usize::from(byte as u8)];
    Bounds { lower: lower_bound(entry), upper: lower_bound(entry >> 8).swapped() }
}

/// The byte for a lower bound, if there is one that loses nothing but the distance of a score.
#[inline(always)]
fn encode<P: Payoff>(lower: Value) -> Option<u8> {
    let is_unknown = lower.is_below_all_scores();
    if P::IS_SCORED {
        let byte = u8::try_from(lower.wide_score() + 128).ok().filter(|&byte| byte > 0);
        return if is_unknown { Some(0) } else { byte };
    }
    let plies = POINT - lower.0.abs();
    let is_short = (0..=125).contains(&plies);
    let step = std::hint::select_unpredictable(is_short, 127 - plies, 1);
    let byte = std::hint::select_unpredictable(is_unknown, 0, 128 + lower.0.signum() * step);
    (is_short | is_unknown | (plies >= i64::from(FAR))).then_some(byte as u8)
}
