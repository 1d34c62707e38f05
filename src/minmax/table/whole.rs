//! A table of whole states, with a lock on each bucket.

use std::sync::PoisonError;

use super::WAYS;
use super::sync::atomic::{AtomicU64, Ordering::Relaxed};
use super::sync::{Mutex, MutexGuard};
use crate::knowledge::Bounds;
use crate::memory;
use crate::platform::prefetch;

const EACH_BYTE: u64 = u64::MAX / 0xff;

#[repr(C, align(64))]
struct Bucket<State> {
    /// A byte of each entry's hash, or zero for a free slot. Written under the lock but read
    /// without it, so that a miss takes no lock.
    tags: AtomicU64,
    slots: Mutex<Slots<State>>,
}

#[repr(C)]
struct Slots<State> {
    work: [u8; WAYS],
    /// The low half of each hash, so that growing hashes no state again.
    hashes: [u32; WAYS],
    entries: [Option<(State, Bounds)>; WAYS],
}

impl<State> Bucket<State> {
    fn new() -> Self {
        let slots = Slots { work: [0; WAYS], hashes: [0; WAYS], entries: [const { None }; WAYS] };
        Self { tags: AtomicU64::new(0), slots: Mutex::new(slots) }
    }

    #[inline(always)]
    fn lock(&self) -> MutexGuard<'_, Slots<State>> {
        // Only a state's own `Eq` can panic under the lock, and nothing is half written then.
        self.slots.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The slots whose tag is `tag`, and rarely another.
    #[inline(always)]
    fn matches(&self, tag: u8) -> impl Iterator<Item = usize> + use<State> {
        let difference = self.tags.load(Relaxed) ^ (EACH_BYTE * u64::from(tag));
        let mut zeros = difference.wrapping_sub(EACH_BYTE) & !difference & (EACH_BYTE << 7);
        std::iter::from_fn(move || {
            let way = (zeros != 0).then(|| zeros.trailing_zeros() as usize / 8)?;
            zeros &= zeros - 1;
            Some(way)
        })
    }

    #[inline(always)]
    fn set_tag(&self, way: usize, tag: u8) {
        let others = self.tags.load(Relaxed) & !(0xff << (way * 8));
        self.tags.store(others | u64::from(tag) << (way * 8), Relaxed);
    }
}

#[inline(always)]
fn tag_of(hash: u64) -> u8 {
    ((hash >> 56) as u8).max(1)
}

pub(super) struct Whole<State> {
    buckets: Vec<Bucket<State>>,
}

impl<State: Eq> Whole<State> {
    pub fn new(buckets: usize) -> Self {
        Self { buckets: memory::filled(buckets, Bucket::new) }
    }

    pub fn buckets(&self) -> usize {
        self.buckets.len()
    }

    pub fn memory(buckets: usize, heap_per_state: usize) -> usize {
        buckets.saturating_mul(size_of::<Bucket<State>>() + WAYS * heap_per_state)
    }

    #[inline(always)]
    fn bucket(&self, hash: u64) -> &Bucket<State> {
        &self.buckets[hash as u32 as usize & (self.buckets.len() - 1)]
    }

    #[inline(always)]
    pub fn prefetch(&self, hash: u64) {
        prefetch(self.bucket(hash));
    }

    #[inline(always)]
    pub fn get(&self, hash: u64, state: &State) -> Bounds {
        let bucket = self.bucket(hash);
        for way in bucket.matches(tag_of(hash)) {
            if let Some((stored, bounds)) = &bucket.lock().entries[way]
                && stored == state
            {
                return *bounds;
            }
        }
        Bounds::UNKNOWN
    }

    /// Returns whether the entry took a free slot.
    #[inline(always)]
    pub fn put(&self, hash: u64, state: State, bounds: Bounds, work: u8) -> bool {
        let bucket = self.bucket(hash);
        let slots = &mut *bucket.lock();
        for way in bucket.matches(tag_of(hash)) {
            if let Some((stored, known)) = &mut slots.entries[way]
                && *stored == state
            {
                *known = known.and(bounds);
                slots.work[way] = slots.work[way].max(work);
                return false;
            }
        }
        let free = bucket.matches(0).next();
        let way = free.or_else(|| (0..WAYS).min_by_key(|&way| slots.work[way])).unwrap_or_default();
        (slots.work[way], slots.hashes[way]) = (work, hash as u32);
        slots.entries[way] = Some((state, bounds));
        bucket.set_tag(way, tag_of(hash));
        free.is_some()
    }

    /// Moves to a larger table. Each bucket only splits, so nothing is lost.
    pub fn grow(&mut self, buckets: usize) {
        for old in std::mem::replace(self, Self::new(buckets)).buckets {
            let tags = old.tags.into_inner().to_le_bytes();
            let Slots { work, hashes, entries } =
                old.slots.into_inner().unwrap_or_else(PoisonError::into_inner);
            for (way, entry) in entries.into_iter().enumerate() {
                if let Some((state, bounds)) = entry {
                    self.put(
                        u64::from(tags[way]) << 56 | u64::from(hashes[way]),
                        state,
                        bounds,
                        work[way],
                    );
                }
            }
        }
    }
}
