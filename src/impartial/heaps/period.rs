//! Proving that the values of a heap game repeat for ever.

use super::HeapGame;

/// A proven law: from `preperiod` on, a heap has the same value as one that is `period` larger.
/// Both numbers are the least possible.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Period {
    /// The first heap from which the values repeat.
    pub preperiod: u64,
    /// The length of what repeats.
    pub period: u64,
}

impl Period {
    /// The period that `values`, those of heaps 0 and up, suffice to prove.
    pub(super) fn proven_by(values: &[u16], game: &HeapGame) -> Option<Self> {
        debug_assert!(game.takes.is_sorted_by_key(|take| take.tokens));
        let most_taken = game.takes.last().map_or(0, |take| take.tokens);
        let splits = game.splitting_takes().next().is_some();
        // Guy and Smith: past this many heaps, every move leaves a heap that is a whole period into
        // the repeating values. Taking a period off that heap gives a move of the same value in
        // the heap one period smaller, and the other way round. Heap 0 cannot stand in for
        // another, since the rules tell it apart.
        let values_needed = |Self { preperiod, period }| {
            (preperiod.max(1) + period) * if splits { 2 } else { 1 } + most_taken
        };
        let tails = shortest_periods_of_tails(values).zip((0..values.len() as u64).rev());
        tails
            .map(|(period, preperiod)| Self { preperiod, period })
            .filter(|&it| values_needed(it) <= values.len() as u64)
            .min_by_key(|it| (it.period, it.preperiod))
    }

    /// The smallest heap that this law gives the same value as `heap`.
    pub(super) fn reduce(self, heap: u64) -> u64 {
        heap.checked_sub(self.preperiod).map_or(heap, |past| self.preperiod + past % self.period)
    }
}

/// The shortest period of the last value, of the last two, and so on, in linear time. This is the
/// failure function of Knuth, Morris and Pratt, read backwards.
fn shortest_periods_of_tails(values: &[u16]) -> impl Iterator<Item = u64> {
    let from_end = |index: usize| values[values.len() - 1 - index];
    // For each tail, the length of the longest shorter tail that it also starts with.
    let mut overlaps: Vec<u32> = Vec::with_capacity(values.len());
    (0..values.len()).map(move |index| {
        let mut overlap = overlaps.last().map_or(0, |&it| it as usize);
        while overlap > 0 && from_end(overlap) != from_end(index) {
            overlap = overlaps[overlap - 1] as usize;
        }
        overlap += usize::from(index > 0 && from_end(overlap) == from_end(index));
        overlaps.push(overlap as u32);
        (index + 1 - overlap) as u64
    })
}
