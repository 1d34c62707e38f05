//! Ranking sets of equal size. Read as numbers they are in rising order, so a set's rank does not
//! depend on the size of the board.

use super::bits::members;

type Chunks<const CELLS: usize> = super::chunks::Chunks<CELLS, 24>;

/// The ways to choose `chosen` of up to 64 cells.
pub(super) fn binomial(cells: usize, chosen: usize) -> u64 {
    let step = |ways: u128, taken| ways * cells.saturating_sub(taken) as u128 / (taken as u128 + 1);
    (0..chosen).fold(1, step) as u64
}

/// The sets of `size` cells, by rank. It does not stop at the edge of the board, so take at most
/// [`binomial`] of them.
pub(super) fn sets_of(size: usize) -> impl Iterator<Item = u64> {
    std::iter::successors(Some(!u64::MAX.unbounded_shl(size as u32)), |&set| {
        // The top of the lowest run moves up, and the rest of that run falls to the bottom.
        let raised = set.checked_add(set.isolate_lowest_one())?;
        Some(raised | (set & !raised).unbounded_shr(set.trailing_zeros() + 1))
    })
}

#[derive(Clone)]
pub(super) struct Ranks<const CELLS: usize>(
    /// What each entry adds to a rank, for each number of members below it.
    Vec<u32>,
);

impl<const CELLS: usize> Ranks<CELLS> {
    const ENTRIES: usize = Chunks::<CELLS>::ENTRIES;
    const LEN: usize = (Chunks::<CELLS>::MOST_BELOW + 1) * Self::ENTRIES;

    pub fn new() -> Self {
        let binomials: Vec<Vec<_>> =
            (0..CELLS).map(|cell| (0..=cell).map(|nth| binomial(cell, nth)).collect()).collect();
        let term = |place| {
            let cells = members(Chunks::<CELLS>::cells(place % Self::ENTRIES));
            let terms = cells.zip(place / Self::ENTRIES + 1..);
            // A term may overflow `u32`, but only for sets too many to pass the limit on tables.
            terms.filter_map(|(cell, nth)| binomials.get(cell)?.get(nth)).sum::<u64>() as u32
        };
        Self((0..Self::LEN).map(term).collect())
    }

    #[inline(always)]
    pub fn of(&self, set: u64) -> u64 {
        if Chunks::<CELLS>::IS_SPARSE && set & set.wrapping_sub(1) == 0 {
            return u64::from(set.trailing_zeros() % 64);
        }
        let terms = &self.0[..Self::LEN];
        Chunks::<CELLS>::sum(
            set,
            #[inline(always)]
            |entry, below| terms[below * Self::ENTRIES + entry].into(),
        )
    }
}
