//! Sets of indices that stay small whether they are sparse or dense.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::memory;

pub(super) const GROUP: usize = 64;

/// Some of 64 consecutive indices.
#[derive(Clone, Copy)]
pub(super) struct Group {
    pub number: usize,
    pub members: u64,
}

impl Group {
    #[inline(always)]
    pub fn indices(self) -> impl Iterator<Item = usize> {
        let mut members = self.members;
        std::iter::from_fn(move || {
            let offset = (members != 0).then(|| members.trailing_zeros() as usize)?;
            members &= members - 1;
            Some(self.number * GROUP + offset)
        })
    }

    /// Adds `index` to a list that is being built in rising order.
    #[inline(always)]
    pub fn push(groups: &mut Vec<Self>, index: usize) {
        let (number, member) = (index / GROUP, 1 << (index % GROUP));
        match groups.last_mut() {
            Some(last) if last.number == number => last.members |= member,
            _ => groups.push(Self { number, members: member }),
        }
    }
}

/// A bit for each index, which threads can set at once.
pub(super) struct Marks(Vec<AtomicU64>);

impl Marks {
    pub fn new(indices: usize) -> Self {
        Self(memory::filled(indices.div_ceil(GROUP), AtomicU64::default))
    }

    /// Marks `index`. The first mark in a group adds its number to `touched`.
    #[inline(always)]
    pub fn mark(&self, index: usize, touched: &mut Vec<usize>) {
        let (word, member) = (&self.0[index / GROUP], 1 << (index % GROUP));
        if word.load(Relaxed) & member == 0 && word.fetch_or(member, Relaxed) == 0 {
            touched.push(index / GROUP);
        }
    }

    /// Clears a group's marks, and returns them.
    #[inline(always)]
    pub fn take(&self, number: usize) -> Group {
        Group { number, members: self.0[number].swap(0, Relaxed) }
    }
}

/// The marks, the list of touched groups and a frontier, at their largest.
pub(super) fn working_memory(indices: usize) -> usize {
    indices / GROUP * (size_of::<u64>() + size_of::<usize>() + size_of::<Group>())
}
