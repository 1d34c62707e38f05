//! The moves into a worker's positions, wherever they come from.

use crate::memory;
use crate::platform::prefetch;
use crate::storage::{PREFETCH_AHEAD, parts_of};
use crate::value::Player;

const NONE: u32 = u32::MAX;

/// A linked list for each position. Moves arrive in no useful order, and sorting them would take
/// half as much memory again.
#[derive(Default)]
pub(super) struct Origins {
    /// The head of each list, as an index into `origins`.
    latest: Vec<u32>,
    origins: Vec<Origin>,
}

#[derive(Clone, Copy)]
#[repr(C, packed(2))]
struct Origin {
    earlier: u32,
    position: u32,
    worker: u16,
}

impl Origins {
    pub const MAX: usize = NONE as usize;

    pub fn len(&self) -> usize {
        self.origins.len()
    }

    pub fn memory(&self) -> usize {
        size_of_val(self.latest.as_slice()) + size_of_val(self.origins.as_slice())
    }

    #[inline]
    pub fn prefetch(&self, target: u32) {
        self.latest.get(target as usize).map(prefetch);
    }

    /// Notes a move into `target` from a `position` of `worker`. The position is packed by
    /// [`target`](crate::storage::target), with a flag for a move that exchanges the players.
    #[inline]
    pub fn add(&mut self, target: u32, worker: usize, position: u32) {
        debug_assert!(self.len() < Self::MAX);
        while self.latest.len() <= target as usize {
            memory::push(&mut self.latest, NONE);
        }
        let earlier =
            std::mem::replace(&mut self.latest[target as usize], self.origins.len() as u32);
        memory::push(&mut self.origins, Origin { earlier, position, worker: worker as u16 });
    }

    /// For each worker and each winner, the positions with a move into `settled`.
    pub fn predecessors(&self, settled: &[(u32, Player)], workers: usize) -> Vec<[Vec<u32>; 2]> {
        let mut lists = vec![[Vec::new(), Vec::new()]; workers];
        let head = |&(position, winner): &(u32, Player)| {
            Some((*self.latest.get(position as usize)?, winner))
        };
        let mut cursors: Vec<_> =
            settled.iter().filter_map(head).filter(|&(cursor, _)| cursor != NONE).collect();
        // All lists advance a step at a time, so that their reads can be prefetched.
        while !cursors.is_empty() {
            let mut unfinished = 0;
            for index in 0..cursors.len() {
                cursors
                    .get(index + PREFETCH_AHEAD)
                    .inspect(|&&(ahead, _)| prefetch(&self.origins[ahead as usize]));
                let (cursor, winner) = cursors[index];
                let Origin { earlier, position, worker } = self.origins[cursor as usize];
                let (position, one) = parts_of(position);
                lists[usize::from(worker)][winner as usize ^ one as usize].push(position);
                cursors[unfinished] = (earlier, winner);
                unfinished += usize::from(earlier != NONE);
            }
            cursors.truncate(unfinished);
        }
        lists
    }
}
