//! The table of the leading kinds of piece. It says which symmetry brings a position to its
//! standard orientation, so that the others need not be tried.

use std::collections::BTreeSet;
use std::ops::Range;

use super::bits::{members, union};
use super::ensure_table;
use super::subsets::{Ranks, binomial, sets_of};
use super::symmetries::{MAX_SYMMETRIES, Symmetries};
use crate::error::{Error, Result};

/// The placements of the leaders that symmetries take to each other.
#[derive(Clone)]
pub(super) struct Class<const LEADERS: usize> {
    /// The representative placement.
    pub pieces: [u64; LEADERS],
    /// The symmetries that leave it as it is, but for the identity.
    pub stabiliser: u64,
}

/// Marks a placement that is not allowed. It decodes to a class number too large to exist.
const BARRED: u32 = u32::MAX;

/// A placement's number has one digit for each leading kind: the rank of that kind's set of cells
/// among all its sets, with smaller sets first.
#[derive(Clone)]
pub(super) struct Leaders<const LEADERS: usize> {
    /// For each kind and each size, the digit of the first such set. The last entry is the radix.
    firsts: [[u64; 66]; LEADERS],
    /// For each placement, its class and the symmetry that takes it to the class's `pieces`.
    placements: Vec<u32>,
    pub classes: Vec<Class<LEADERS>>,
}

impl<const LEADERS: usize> Leaders<LEADERS> {
    /// Makes room for `all` these amounts of each kind, with no placement allowed yet.
    pub fn new(all: &BTreeSet<[u32; LEADERS]>, cells: usize) -> Result<Self> {
        let mut firsts = [[0u64; 66]; LEADERS];
        for (kind, firsts) in firsts.iter_mut().enumerate() {
            for size in 0..=64 {
                let occurs = all.iter().any(|amounts| amounts[kind] as usize == size);
                let sets = if occurs { binomial(cells, size) } else { 0 };
                firsts[size + 1] = firsts[size].saturating_add(sets);
            }
        }
        let count = firsts.iter().fold(1u64, |count, firsts| count.saturating_mul(firsts[65]));
        ensure_table([count], "ways to place the leaders")?;
        Ok(Self { firsts, placements: vec![BARRED; count as usize], classes: Vec::new() })
    }

    /// The number of a placement's class, and the symmetry that takes it there. If the placement is
    /// not allowed, there is no such class.
    #[inline(always)]
    pub fn look_up<const CELLS: usize>(
        &self,
        pieces: &[u64],
        ranks: &Ranks<CELLS>,
    ) -> (usize, usize) {
        let entry = self.placements[self.number_of(pieces, ranks)] as usize;
        (entry / MAX_SYMMETRIES, entry % MAX_SYMMETRIES)
    }

    #[inline(always)]
    fn number_of<const CELLS: usize>(&self, pieces: &[u64], ranks: &Ranks<CELLS>) -> usize {
        let mut number = 0;
        for (&set, firsts) in pieces[..LEADERS].iter().zip(&self.firsts) {
            number = number * firsts[65] + firsts[set.count_ones() as usize] + ranks.of(set);
        }
        number as usize
    }

    /// Sorts the allowed placements of `amounts` pieces into classes, and returns their numbers.
    pub fn classify<const CELLS: usize>(
        &mut self,
        amounts: [u32; LEADERS],
        cells: usize,
        is_allowed: impl Fn([u64; LEADERS]) -> bool,
        (symmetries, ranks): (&Symmetries<CELLS>, &Ranks<CELLS>),
    ) -> Result<Range<u64>> {
        let first = self.classes.len() as u64;
        let sets = amounts.map(|size| {
            Vec::from_iter(sets_of(size as usize).take(binomial(cells, size as usize) as usize))
        });
        for mut digits in 0..sets.iter().map(Vec::len).product() {
            let mut pieces = [0; LEADERS];
            for (set, sets) in pieces.iter_mut().zip(&sets).rev() {
                (*set, digits) = (sets[digits % sets.len()], digits / sets.len());
            }
            let is_new = self.placements[self.number_of(&pieces, ranks)] == BARRED;
            if !is_new
                || union(&pieces).count_ones() != amounts.iter().sum::<u32>()
                || !is_allowed(pieces)
            {
                continue;
            }
            debug_assert!(self.classes.len() < BARRED as usize / MAX_SYMMETRIES);
            let mut stabiliser = 0;
            for symmetry in 0..symmetries.len() {
                let image = symmetries.image(symmetry, pieces, 0);
                if !is_allowed(image) {
                    return Err(asymmetric(pieces, image));
                }
                stabiliser |= u64::from(image == pieces && symmetry != 0) << symmetry;
                let entry = self.classes.len() * MAX_SYMMETRIES + symmetries.inverse(symmetry);
                let number = self.number_of(&image, ranks);
                self.placements[number] = entry as u32;
            }
            self.classes.push(Class { pieces, stabiliser });
        }
        Ok(first..self.classes.len() as u64)
    }
}

fn asymmetric<const LEADERS: usize>(allowed: [u64; LEADERS], barred: [u64; LEADERS]) -> Error {
    let [allowed, barred] = [allowed, barred].map(|it| it.map(|set| Vec::from_iter(members(set))));
    Error::Invalid(format!(
        "the leaders are allowed on the cells {allowed:?}, but not on their image {barred:?}"
    ))
}
