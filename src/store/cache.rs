//! The blocks that have been read from files, kept within the budget.

use std::collections::VecDeque;
use std::sync::PoisonError;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crossbeam_utils::sync::ShardedLock;
use foldhash::HashMap;

use crate::budget::Budget;
use crate::error::Result;
use crate::verify::MakeRoom;

/// The number of a file, and of a block in it.
type Key = (usize, usize);

/// The lock is sharded, so that hits do not contend. Blocks are unpacked outside it.
pub(super) struct Cache<Block>(ShardedLock<Entries<Block>>);

struct Entries<Block> {
    blocks: HashMap<Key, Entry<Block>>,
    /// The next to be evicted comes first, but gets a second chance if it has been used.
    queue: VecDeque<Key>,
    memory: usize,
    /// The bytes of the budget that are lent to a running `verify`.
    reserved: usize,
}

struct Entry<Block> {
    block: Block,
    memory: usize,
    is_used: AtomicBool,
}

impl<Block> Cache<Block> {
    pub fn new() -> Self {
        let (blocks, queue) = Default::default();
        Self(ShardedLock::new(Entries { blocks, queue, memory: 0, reserved: 0 }))
    }

    /// Runs `prove`, and evicts blocks to make room for the memory that it asks for.
    pub fn lend_memory(
        &self,
        budget: &Budget,
        prove: impl FnOnce(MakeRoom<'_>) -> Result<()>,
    ) -> Result<()> {
        let result = prove(&|bytes| {
            self.reserve(bytes, budget);
            0
        });
        self.reserve(0, budget);
        result
    }

    fn reserve(&self, bytes: usize, budget: &Budget) {
        let mut entries = self.0.write().unwrap_or_else(PoisonError::into_inner);
        entries.reserved = bytes;
        entries.evict(budget);
    }

    /// Calls `look` on a block. On a miss, `read` gives the block and its size in bytes.
    #[inline]
    pub fn with<T>(
        &self,
        key: Key,
        budget: &Budget,
        read: impl FnOnce() -> Result<(Block, usize)>,
        look: impl FnOnce(&Block) -> T,
    ) -> Result<T> {
        if let Some(entry) = self.0.read().unwrap_or_else(PoisonError::into_inner).blocks.get(&key)
        {
            if !entry.is_used.load(Relaxed) {
                entry.is_used.store(true, Relaxed);
            }
            return Ok(look(&entry.block));
        }
        let (block, memory) = read()?;
        let seen = look(&block);
        let entry = Entry { block, memory, is_used: AtomicBool::new(false) };
        self.0.write().unwrap_or_else(PoisonError::into_inner).insert(key, entry, budget);
        Ok(seen)
    }
}

impl<Block> Entries<Block> {
    #[cold]
    fn insert(&mut self, key: Key, new: Entry<Block>, budget: &Budget) {
        // Another thread may have read it meanwhile.
        if self.blocks.contains_key(&key) {
            return;
        }
        self.memory += new.memory;
        self.evict(budget);
        self.blocks.insert(key, new);
        self.queue.push_back(key);
    }

    fn evict(&mut self, budget: &Budget) {
        debug_assert_eq!(self.queue.len(), self.blocks.len());
        while !budget.has_room_for(self.memory.saturating_add(self.reserved))
            && let Some(oldest) = self.queue.pop_front()
        {
            if self.blocks[&oldest].is_used.swap(false, Relaxed) {
                self.queue.push_back(oldest);
            } else if let Some(evicted) = self.blocks.remove(&oldest) {
                self.memory -= evicted.memory;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_in_steady_use_outlasts_a_scan() {
        let (cache, budget, mut reads) = (Cache::new(), Budget::new().memory(300), Vec::new());
        for block in (1..50).flat_map(|block| [0, block]).chain([49, 48, 1]) {
            let read = || {
                reads.push(block);
                Ok((block, 100))
            };
            assert_eq!(cache.with((0, block), &budget, read, |&it| it).unwrap(), block);
        }
        assert!(reads.into_iter().eq((0..50).chain([1])));
        cache.reserve(150, &budget);
        assert_eq!(cache.0.read().unwrap().memory, 100);
    }
}
