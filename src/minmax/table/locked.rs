//! A table of whole states or keys, with a lock on each bucket.

use std::sync::PoisonError;

use super::sync::Mutex;
use super::sync::atomic::{AtomicU64, Ordering::Relaxed};
use super::{Part, WAYS};
use crate::knowledge::Bounds;
use crate::memory;
use crate::minmax::handle::{Handle, part};
use crate::platform::prefetch;

const EACH_BYTE: u64 = u64::MAX / 0xff;

/// How bounds are stored.
pub(super) trait Entry: Copy {
    /// `None` if they do not fit without loss.
    fn pack(bounds: Bounds) -> Option<Self>;
    fn unpack(self) -> Bounds;
}

impl Entry for Bounds {
    #[inline(always)]
    fn pack(bounds: Bounds) -> Option<Self> {
        Some(bounds)
    }

    #[inline(always)]
    fn unpack(self) -> Bounds {
        self
    }
}

/// A byte of each entry's hash, or zero for a free slot. Written under the lock but read without
/// it, so that a miss takes no lock.
struct Tags(AtomicU64);

impl Tags {
    #[inline(always)]
    fn of(hash: u64) -> u8 {
        ((hash >> 56) as u8).max(1)
    }

    /// The slots whose tag is `tag`, and rarely another.
    #[inline(always)]
    fn matches(&self, tag: u8) -> impl Iterator<Item = usize> + use<> {
        let difference = self.0.load(Relaxed) ^ (EACH_BYTE * u64::from(tag));
        let mut zeros = difference.wrapping_sub(EACH_BYTE) & !difference & (EACH_BYTE << 7);
        std::iter::from_fn(move || {
            let way = (zeros != 0).then(|| zeros.trailing_zeros() as usize / 8)?;
            zeros &= zeros - 1;
            Some(way)
        })
    }

    #[inline(always)]
    fn set(&self, way: usize, tag: u8) {
        let others = self.0.load(Relaxed) & !(0xff << (way * 8));
        self.0.store(others | u64::from(tag) << (way * 8), Relaxed);
    }
}

#[repr(C)]
struct Slots<Key, Stored> {
    work: [u8; WAYS],
    /// The low half of each hash, so that growing hashes no state again.
    hashes: [u32; WAYS],
    entries: [Option<(Key, Stored)>; WAYS],
}

#[repr(C, align(64))]
struct Bucket<Key, Stored> {
    tags: Tags,
    slots: Mutex<Slots<Key, Stored>>,
}

impl<Key, Stored> Bucket<Key, Stored> {
    fn new() -> Self {
        let slots = Slots { work: [0; WAYS], hashes: [0; WAYS], entries: [const { None }; WAYS] };
        Self { tags: Tags(AtomicU64::new(0)), slots: Mutex::new(slots) }
    }
}

pub(super) struct Locked<Key, Stored> {
    buckets: Vec<Bucket<Key, Stored>>,
}

impl<Key: Eq, Stored: Entry> Locked<Key, Stored> {
    pub fn new(buckets: usize) -> Self {
        debug_assert!(buckets.is_power_of_two());
        Self { buckets: memory::filled(buckets, Bucket::new) }
    }

    #[inline(always)]
    fn index(&self, hash: u64) -> usize {
        hash as u32 as usize & (self.buckets.len() - 1)
    }

    #[inline(always)]
    pub fn prefetch(&self, hash: u64) {
        prefetch(&self.buckets[self.index(hash)]);
    }
}

impl<Key: Eq, Stored: Entry> Part for Locked<Key, Stored> {
    fn buckets(&self) -> usize {
        self.buckets.len()
    }

    fn bytes_per_bucket(&self, heap_per_state: usize) -> usize {
        let heap = if std::mem::needs_drop::<Key>() { heap_per_state } else { 0 };
        size_of::<Bucket<Key, Stored>>() + WAYS * heap
    }

    /// Each bucket only splits, so nothing is lost.
    fn grow(&mut self, buckets: usize) -> usize {
        let mut len = 0;
        for old in std::mem::replace(self, Self::new(buckets)).buckets {
            let tags = old.tags.0.into_inner().to_le_bytes();
            let Slots { work, hashes, entries } =
                old.slots.into_inner().unwrap_or_else(PoisonError::into_inner);
            for (way, entry) in entries.into_iter().enumerate() {
                if let Some((key, entry)) = entry {
                    let hash = u64::from(tags[way]) << 56 | u64::from(hashes[way]);
                    Handle::Alone(&mut *self).put(hash, key, entry.unpack(), work[way]);
                    len += 1;
                }
            }
        }
        len
    }

    fn reset(&mut self, buckets: usize) {
        self.buckets = Vec::new();
        *self = Self::new(buckets);
    }
}

impl<Key: Eq, Stored: Entry> Handle<'_, Locked<Key, Stored>> {
    #[inline(always)]
    fn open<T>(&mut self, hash: u64, work: impl FnOnce(&Tags, &mut Slots<Key, Stored>) -> T) -> T {
        let (index, mut guard) = (self.index(hash), None);
        // Only a state's own `Eq` can panic under the lock, and nothing is half written then.
        let (tags, slots) = match part!(self, .buckets[index]) {
            Handle::Alone(Bucket { tags, slots }) => {
                (&*tags, slots.get_mut().unwrap_or_else(PoisonError::into_inner))
            }
            Handle::Shared(Bucket { tags, slots }) => {
                (tags, &mut **guard.insert(slots.lock().unwrap_or_else(PoisonError::into_inner)))
            }
        };
        work(tags, slots)
    }

    #[inline(always)]
    pub fn get(&mut self, hash: u64, key: &Key) -> Bounds {
        for way in self.buckets[self.index(hash)].tags.matches(Tags::of(hash)) {
            let found = self.open(
                hash,
                #[inline(always)]
                |_, slots| {
                    slots.entries[way]
                        .as_ref()
                        .filter(|(stored, _)| stored == key)
                        .map(|it| it.1.unpack())
                },
            );
            if let Some(bounds) = found {
                return bounds;
            }
        }
        Bounds::UNKNOWN
    }

    /// `bounds` must fit. Returns whether the entry took a free slot.
    #[inline(always)]
    pub fn put(&mut self, hash: u64, key: Key, bounds: Bounds, work: u8) -> bool {
        debug_assert!(Stored::pack(bounds).is_some());
        self.open(
            hash,
            #[inline(always)]
            |tags, slots| {
                for way in tags.matches(Tags::of(hash)) {
                    if let Some((stored, known)) = &mut slots.entries[way]
                        && *stored == key
                    {
                        *known = Stored::pack(known.unpack().and(bounds)).unwrap_or(*known);
                        slots.work[way] = slots.work[way].max(work);
                        return false;
                    }
                }
                let free = tags.matches(0).next();
                let cheapest = || (0..WAYS).min_by_key(|&way| slots.work[way]);
                let way = free.or_else(cheapest).unwrap_or_default();
                (slots.work[way], slots.hashes[way]) = (work, hash as u32);
                slots.entries[way] = Stored::pack(bounds).map(|entry| (key, entry));
                tags.set(way, Tags::of(hash));
                free.is_some()
            },
        )
    }
}
