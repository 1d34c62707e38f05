//! Adjacency lists in two flat arrays.

use crate::budget::Budget;
use crate::memory;
use crate::platform::prefetch;

/// Below this many edges, threads cost more than they save.
const PARALLEL_FROM: usize = 1 << 20;

/// For each position in turn, a list of positions.
#[derive(Clone, Debug)]
pub(crate) struct Edges {
    /// Where each list starts in `targets`, and where the last one ends.
    offsets: Vec<u32>,
    targets: Vec<u32>,
}

impl Edges {
    pub const MAX: usize = u32::MAX as usize;

    pub fn new() -> Self {
        let mut edges = Self { offsets: Vec::new(), targets: Vec::new() };
        edges.end_list();
        edges
    }

    /// Groups `(position, target)` pairs by position, with a counting sort.
    pub fn group<Pairs: Iterator<Item = (u32, u32)>>(
        positions: usize,
        pairs: impl Fn() -> Pairs + Sync,
        budget: &Budget,
    ) -> Self {
        // Each offset counts its list, then marks the list's start, and is moved to its end as
        // the list fills, which makes it the start of the next.
        let mut offsets = memory::filled(positions + 1, || 0u32);
        pairs().for_each(|(position, _)| offsets[position as usize + 1] += 1);
        let mut total = 0;
        for offset in &mut offsets {
            total += std::mem::replace(offset, total);
        }
        let mut targets = memory::filled(total as usize, || 0);

        // Every thread reads all the pairs, and fills the lists of its own range of positions.
        let threads = if targets.len() < PARALLEL_FROM { 1 } else { budget.thread_count() };
        let (mut shares, mut unshared) = (Vec::new(), targets.as_mut_slice());
        let share_len = positions.div_ceil(threads).max(1);
        for (share, cursors) in offsets[1..].chunks_mut(share_len).enumerate().rev() {
            let lists;
            (unshared, lists) = unshared.split_at_mut(cursors[0] as usize);
            shares.push((share * share_len, cursors, lists));
        }
        budget.map(shares, |(first_position, cursors, lists)| {
            let first_edge = cursors[0];
            pairs().for_each(|(position, target)| {
                if let Some(cursor) =
                    cursors.get_mut((position as usize).wrapping_sub(first_position))
                {
                    lists[(*cursor - first_edge) as usize] = target;
                    *cursor += 1;
                }
            });
        });
        Self { offsets, targets }
    }

    /// The same edges, turned around.
    pub fn reversed(&self, budget: &Budget) -> Self {
        let into = |source: u32| self.of(source).iter().map(move |&target| (target, source));
        Self::group(self.len(), || (0..self.len() as u32).flat_map(into), budget)
    }

    /// The number of lists.
    pub fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    pub fn lengths(&self) -> Vec<u32> {
        let mut lengths = Vec::new();
        memory::reserve(&mut lengths, self.len());
        lengths.extend(self.offsets.windows(2).map(|ends| ends[1] - ends[0]));
        lengths
    }

    pub fn edge_count(&self) -> usize {
        self.targets.len()
    }

    #[inline]
    pub fn of(&self, position: u32) -> &[u32] {
        let position = position as usize;
        &self.targets[self.offsets[position] as usize..self.offsets[position + 1] as usize]
    }

    #[inline]
    pub fn prefetch_offset(&self, position: u32) {
        prefetch(&self.offsets[position as usize]);
    }

    /// Appends to a new list, which [`end_list`](Self::end_list) completes.
    #[inline(always)]
    pub fn push(&mut self, target: u32) {
        memory::push(&mut self.targets, target);
    }

    #[inline(always)]
    pub fn end_list(&mut self) {
        memory::push(&mut self.offsets, self.targets.len() as u32);
    }

    /// Appends lists of the given lengths, whose items lie end to end in `targets`.
    #[inline]
    pub fn extend(&mut self, lengths: impl ExactSizeIterator<Item = u32>, targets: &[u32]) {
        let mut end = self.targets.len() as u32;
        memory::reserve(&mut self.offsets, lengths.len());
        self.offsets.extend(lengths.map(|length| {
            end += length;
            end
        }));
        memory::reserve(&mut self.targets, targets.len());
        self.targets.extend_from_slice(targets);
    }

    pub fn memory(&self) -> usize {
        (self.offsets.len() + self.targets.len()) * size_of::<u32>()
    }
}
