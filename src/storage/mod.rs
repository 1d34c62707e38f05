//! The arrays that solvers keep positions in: numbered states, their moves and their values.

mod buckets;
mod edges;
mod states;
mod values;

use std::hash::{BuildHasher, Hash};

pub(crate) use edges::{Edges, parts_of, target};
pub(crate) use states::States;
pub(crate) use values::{Code, Role, Values};

/// How many items before it is needed an item is prefetched.
pub(crate) const PREFETCH_AHEAD: usize = 48;

#[inline(always)]
pub(crate) fn hash_of(item: &impl Hash) -> u64 {
    foldhash::fast::FixedState::default().hash_one(item)
}

/// A size from which another strategy is used. Unit tests get a tiny one, which their arenas cross.
pub(crate) const fn threshold(size: usize, in_tests: usize) -> usize {
    if cfg!(test) { in_tests } else { size }
}
