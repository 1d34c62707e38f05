//! Estimating the heap that a state owns.

use std::hash::{Hash, Hasher};

use crate::platform;

/// The heap that a copy of `state` takes, as the allocator counts it, or 0 where it does not say.
/// This sees what `Hash` skips, but is far slower than [`heap_of`].
pub(crate) fn measure_heap<State: Clone>(state: &State) -> usize {
    // The allocator does not count its first few small blocks, which come from a cache.
    const MOST_COPIES: usize = 128;
    const ENOUGH_BYTES: usize = 64 << 10;
    let mut copies = Vec::with_capacity(3 * (MOST_COPIES + 1));
    let mut bytes_each = |count: usize| {
        let bytes = platform::allocated_by(|| copies.extend((0..count).map(|_| state.clone())));
        bytes / count
    };
    let count = (ENOUGH_BYTES / bytes_each(1).max(1)).clamp(1, MOST_COPIES);
    // Other threads allocate and free meanwhile, so the middle of three trials counts.
    let mut trials = [count; 3].map(bytes_each);
    trials.sort_unstable();
    trials[1]
}

/// A quick estimate of the heap that `state` owns, from what its `Hash` visits.
/// `Meter::heap_of` corrects it by measurement, or by what the game states.
#[inline]
pub(crate) fn heap_of<State: Hash>(state: &State) -> usize {
    if !std::mem::needs_drop::<State>() {
        return 0;
    }
    let mut counter = HeapCounter(0);
    state.hash(&mut counter);
    counter.0
}

/// Adds up the sizes of what it is asked to hash.
struct HeapCounter(usize);

/// What an allocator adds to each block, roughly.
const BLOCK_OVERHEAD: usize = 32;

impl Hasher for HeapCounter {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        // Collections hold spare capacity.
        self.0 += bytes.len() + bytes.len() / 2;
    }

    /// Every collection hashes its length this way.
    #[inline]
    fn write_usize(&mut self, _: usize) {
        self.0 += BLOCK_OVERHEAD;
    }

    /// An enum hashes its variant this way, which would otherwise pass for a length.
    #[inline]
    fn write_isize(&mut self, _: isize) {
        self.0 += 1;
    }

    /// Every string ends its hash with 0xff.
    #[inline]
    fn write_u8(&mut self, byte: u8) {
        self.0 += if byte == 0xff { BLOCK_OVERHEAD } else { 1 };
    }

    fn finish(&self) -> u64 {
        self.0 as u64
    }
}

#[cfg(test)]
mod tests {
    use super::heap_of;
    use crate::Player;

    #[test]
    fn the_heap_is_estimated_within_a_small_factor() {
        assert_eq!(heap_of(&[7u64; 9]), 0);
        assert!((1000..3000).contains(&heap_of(&vec![Some(Player::Two); 1000])));
        assert!((8000..16_000).contains(&heap_of(&vec![0usize; 1000])));
        assert!((3000..9000).contains(&heap_of(&vec![String::from("abcdef"); 100])));
    }
}
