//! The table of the leading kinds of piece. It says which symmetry brings a position to its standard
//! orientation, so that the others need not be tried.

use std::ops::Range;

use super::bits::members;
use super::subsets::{Ranks, binomial, sets_of};
use super::symmetries::{MAX_SYMMETRIES, Symmetries};
use crate::error::{Error, Result};

/// The placements of the leaders that symmetries take to each other.
#[derive(Clone)]
pub(super) struct Class<const LEADERS: usize> {
    /// The one that stands for all.
    pub pieces: [u64; LEADERS],
    /// The symmetries that leave it as it is, but for the identity.
    pub stabiliser: u64,
}

/// The part of the table for certain numbers of each leading kind.
#[derive(Clone)]
pub(super) struct Section<const LEADERS: usize> {
    first_placement: u32,
    /// The ways to place each kind on the empty board.
    ways: [u32; LEADERS],
    pub classes: Range<u32>,
}

/// Marks a placement that is not allowed. Its class is beyond the limit on tables.
const BARRED: u32 = u32::MAX;

#[derive(Clone, Default)]
pub(super) struct Leaders<const LEADERS: usize> {
    /// For each placement, its class and the symmetry that takes it to the class's `pieces`.
    placements: Vec<u32>,
    pub classes: Vec<Class<LEADERS>>,
}

impl<const LEADERS: usize> Section<LEADERS> {
    #[inline(always)]
    fn place<const CELLS: usize>(&self, pieces: &[u64], ranks: &Ranks<CELLS>) -> usize {
        let mut place = 0;
        for (&set, &ways) in pieces[..LEADERS].iter().zip(&self.ways) {
            place = place * u64::from(ways) + ranks.of(set);
        }
        self.first_placement as usize + place as usize
    }
}

impl<const LEADERS: usize> Leaders<LEADERS> {
    /// The number of a placement's class, and the symmetry that takes it there. If the placement is
    /// not allowed, there is no such class.
    #[inline(always)]
    pub fn look_up<const CELLS: usize>(
        &self,
        section: &Section<LEADERS>,
        pieces: &[u64],
        ranks: &Ranks<CELLS>,
    ) -> (usize, usize) {
        let entry = self.placements[section.place(pieces, ranks)] as usize;
        (entry / MAX_SYMMETRIES, entry % MAX_SYMMETRIES)
    }

    /// Adds the placements of `amounts` pieces on `cells`.
    pub fn add_section<const CELLS: usize>(
        &mut self,
        amounts: [usize; LEADERS],
        cells: usize,
        is_allowed: impl Fn([u64; LEADERS]) -> bool,
        (symmetries, ranks): (&Symmetries<CELLS>, &Ranks<CELLS>),
    ) -> Result<Section<LEADERS>> {
        let ways = amounts.map(|amount| binomial(cells, amount) as u32);
        let (first, first_class) = (self.placements.len(), self.classes.len() as u32);
        let mut section = Section { first_placement: first as u32, ways, classes: 0..0 };
        let sets: [Vec<u64>; LEADERS] =
            std::array::from_fn(|kind| sets_of(amounts[kind]).take(ways[kind] as usize).collect());
        self.placements.resize(first + sets.iter().map(Vec::len).product::<usize>(), BARRED);

        for place in first..self.placements.len() {
            if self.placements[place] != BARRED {
                continue;
            }
            let (mut pieces, mut digits) = ([0; LEADERS], place - first);
            for (set, sets) in pieces.iter_mut().zip(&sets).rev() {
                (*set, digits) = (sets[digits % sets.len()], digits / sets.len());
            }
            let covered = pieces.iter().fold(0, |covered, set| covered | set);
            if covered.count_ones() as usize != amounts.iter().sum() || !is_allowed(pieces) {
                continue;
            }
            let mut stabiliser = 0;
            for symmetry in 0..symmetries.len() {
                let image = symmetries.image(symmetry, pieces, 0);
                if !is_allowed(image) {
                    return Err(lopsided(pieces, image));
                }
                stabiliser |= u64::from(image == pieces && symmetry != 0) << symmetry;
                self.placements[section.place(&image, ranks)] =
                    (self.classes.len() * MAX_SYMMETRIES + symmetries.inverse(symmetry)) as u32;
            }
            self.classes.push(Class { pieces, stabiliser });
        }
        section.classes = first_class..self.classes.len() as u32;
        Ok(section)
    }
}

fn lopsided<const LEADERS: usize>(allowed: [u64; LEADERS], barred: [u64; LEADERS]) -> Error {
    let [allowed, barred] = [allowed, barred].map(|it| it.map(|set| Vec::from_iter(members(set))));
    Error::Invalid(format!(
        "the leaders are allowed on the cells {allowed:?}, but not on their image {barred:?}"
    ))
}
