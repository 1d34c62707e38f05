//! Adjacency lists in two flat arrays.

use super::{PREFETCH_AHEAD, threshold};
use crate::budget::Budget;
use crate::memory;
use crate::platform::prefetch;
use crate::value::Player;

/// Below this many edges, threads cost more than they save.
const PARALLEL_FROM: usize = threshold(1 << 20, 16);

/// A move's target, where `one` has the part that One has before the move. No position's number
/// needs the top bit, so that marks a move across which a symmetry exchanges the players.
#[inline(always)]
pub(crate) fn target(position: u32, one: Player) -> u32 {
    debug_assert!(position >> 31 == 0);
    position | (one as u32) << 31
}

/// The two parts of a [`target`].
#[inline(always)]
pub(crate) fn parts_of(target: u32) -> (u32, Player) {
    (target & u32::MAX >> 1, if target >> 31 == 0 { Player::One } else { Player::Two })
}

/// For each position in turn, a list of positions.
#[derive(Clone, Debug)]
pub(crate) struct Edges {
    /// Where each list starts in `targets`, and where the last one ends.
    offsets: Vec<u32>,
    targets: Vec<u32>,
}

impl Edges {
    pub const MAX: usize = u32::MAX as usize;
    pub const RUN: usize = threshold(1 << 15, 4);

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
        let into = |source: u32| {
            let parts = self.of(source).iter().map(|&next| parts_of(next));
            parts.map(move |(next, one)| (next, target(source, one)))
        };
        Self::group(self.len(), || (0..self.len() as u32).flat_map(into), budget)
    }

    /// Shortens the lists in place, a run of [`RUN`](Self::RUN) positions at a time, in the runs that
    /// are `chosen`. `keep` is given a position and its list, moves the items to keep to the front,
    /// and returns how many they are. `prefetch` sees each item a little earlier.
    pub fn shorten(
        &mut self,
        chosen: &[bool],
        prefetch: impl Fn(u32) + Sync,
        keep: impl Fn(usize, &mut [u32]) -> usize + Sync,
        budget: &Budget,
    ) {
        let (mut runs, mut unshared, mut first_edge) = (Vec::new(), &mut self.targets[..], 0);
        for (run, ends) in self.offsets[1..].chunks_mut(Self::RUN).enumerate() {
            let (lists, end) = (unshared, ends[ends.len() - 1] as usize);
            let (lists, rest) = lists.split_at_mut(end - first_edge);
            runs.push((run, first_edge, ends, lists));
            (unshared, first_edge) = (rest, end);
        }
        // Each run closes up on its own, and then the gaps between them are closed.
        let runs = budget.map(runs, |(run, first_edge, ends, lists)| {
            let (mut start, mut kept) = (0, 0);
            for (position, offset) in
                (run * Self::RUN..).zip(&mut *ends).take_while(|_| chosen[run])
            {
                let end = *offset as usize - first_edge;
                let ahead =
                    lists.get(start + PREFETCH_AHEAD..end + PREFETCH_AHEAD).unwrap_or_default();
                ahead.iter().for_each(|&item| prefetch(item));
                let count = keep(position, &mut lists[start..end]);
                lists.copy_within(start..start + count, kept);
                (start, kept) = (end, kept + count);
                *offset = (first_edge + kept) as u32;
            }
            (first_edge..ends[ends.len() - 1] as usize, ends)
        });
        let mut total = 0;
        for (kept, ends) in runs {
            if kept.start > total {
                ends.iter_mut().for_each(|end| *end -= (kept.start - total) as u32);
                self.targets.copy_within(kept.clone(), total);
            }
            total += kept.len();
        }
        self.targets.truncate(total);
        self.targets.shrink_to_fit();
    }

    /// Where each list starts and where the last one ends, and all the lists end to end.
    pub fn into_arrays(self) -> (Vec<u32>, Vec<u32>) {
        (self.offsets, self.targets)
    }

    /// The number of lists.
    pub fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    pub fn lengths(&self) -> Vec<u32> {
        let mut lengths = Vec::new();
        memory::reserve(&mut lengths, self.len());
        lengths.extend(self.offsets.array_windows().map(|[start, end]| end - start));
        lengths
    }

    /// How many lists are not empty.
    pub fn source_count(&self) -> usize {
        self.offsets.array_windows().filter(|[start, end]| start < end).count()
    }

    /// The positions whose lists are not empty.
    pub fn sources(&self) -> Vec<u32> {
        let (mut sources, mut len) = (memory::filled(self.source_count() + 1, || 0), 0);
        for (position, [start, end]) in (0..).zip(self.offsets.array_windows()) {
            sources[len] = position;
            len += usize::from(start < end);
        }
        sources.truncate(len);
        sources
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
