//! The consecutive indices of the positions with the same amounts.

use std::ops::Range;

use super::directory::Amounts;

/// An index has as its digits the leaders' class, and then the rank of each other kind among the
/// cells that are still free.
#[derive(Clone)]
#[repr(C)] // Keeps the fields that `rank` reads together at the front.
pub(super) struct Block<const KINDS: usize, const COUNTERS: usize> {
    /// Where the block would start if its first class were number 0. It may wrap.
    pub origin: u64,
    pub piece_count: u32,
    /// What a step in the class, and in each rank, adds to the index.
    pub per_class: u64,
    pub per_rank: [u64; KINDS],
    pub start: u64,
    pub end: u64,
    pub first_class: u64,
    pub amounts: Amounts<KINDS, COUNTERS>,
    /// The radix of each rank, and 2^63 over that, rounded up.
    ways: [(u64, u64); KINDS],
}

impl<const KINDS: usize, const COUNTERS: usize> Block<KINDS, COUNTERS> {
    /// `ways` is 1 for each leading kind. If the indices overflow, `end` is `u64::MAX`.
    pub fn new(
        start: u64,
        amounts: Amounts<KINDS, COUNTERS>,
        classes: &Range<u64>,
        ways: [u64; KINDS],
    ) -> Self {
        let product_from = |kind: usize| ways[kind..].iter().copied().fold(1, u64::saturating_mul);
        let per_class = product_from(0);
        Self {
            origin: start.wrapping_sub(per_class.wrapping_mul(classes.start)),
            piece_count: amounts.pieces.iter().sum(),
            per_class,
            per_rank: std::array::from_fn(|kind| product_from(kind + 1)),
            start,
            end: start.saturating_add(per_class.saturating_mul(classes.end - classes.start)),
            first_class: classes.start,
            amounts,
            ways: ways.map(|ways| (ways, (1u64 << 63).div_ceil(ways))),
        }
    }

    /// The quotient and remainder of `digits` by the radix of `kind`. Multiplying by the reciprocal
    /// is several times faster than dividing, and exact while `digits` times the radix is at most
    /// 2^63.
    #[inline(always)]
    pub fn divide(&self, digits: u64, kind: usize) -> (u64, u64) {
        let (ways, reciprocal) = self.ways[kind];
        let quotient = ((u128::from(2 * digits) * u128::from(reciprocal)) >> 64) as u64;
        debug_assert_eq!(quotient, digits / ways);
        (quotient, digits - quotient * ways)
    }
}
