//! The group of a board's symmetries, and their action on sets of cells.

use super::bits::members;
use crate::error::{Error, Result};

/// Each symmetry has a table of its own, so wide chunks would soon crowd the cache.
type Chunks<const CELLS: usize> = super::chunks::Chunks<CELLS, 12>;

/// The limit lets a set of symmetries be the bits of a `u64`.
pub(super) const MAX_SYMMETRIES: usize = 64;

/// Symmetry 0 is the identity.
#[derive(Clone)]
pub(super) struct Symmetries<const CELLS: usize> {
    /// The image of each entry, under each symmetry.
    images: Vec<u64>,
    inverses: Vec<usize>,
}

impl<const CELLS: usize> Symmetries<CELLS> {
    const ENTRIES: usize = Chunks::<CELLS>::ENTRIES;

    /// Everything that `generators` give in combination.
    pub fn generated_by(generators: &[Vec<usize>], cells: usize) -> Result<Self> {
        for (number, generator) in generators.iter().enumerate() {
            ensure_permutation(generator)
                .map_err(|fault| Error::Invalid(format!("symmetry {number} {fault}")))?;
        }
        let compose = |first: &[usize], then: &[usize]| -> Vec<usize> {
            first.iter().map(|&cell| then[cell]).collect()
        };
        let (mut group, mut done) = (vec![Vec::from_iter(0..cells)], 0);
        while done < group.len() {
            for generator in generators {
                let product = compose(&group[done], generator);
                if !group.contains(&product) {
                    group.push(product);
                    Error::ensure_at_most(group.len(), MAX_SYMMETRIES, "symmetries")?;
                }
            }
            done += 1;
        }

        let images = group.iter().flat_map(|symmetry| {
            (0..Self::ENTRIES).map(|entry| {
                let cells = members(Chunks::<CELLS>::cells(entry));
                cells.filter_map(|cell| Some(1 << symmetry.get(cell)?)).sum::<u64>()
            })
        });
        let inverse =
            |first: &Vec<usize>| group.iter().position(|then| compose(first, then) == group[0]);
        Ok(Self { images: images.collect(), inverses: group.iter().filter_map(inverse).collect() })
    }

    pub fn len(&self) -> usize {
        self.inverses.len()
    }

    pub fn inverse(&self, symmetry: usize) -> usize {
        self.inverses[symmetry]
    }

    /// Applies `symmetry` to `sets[first..]`, and leaves the earlier sets as they are.
    #[inline(always)]
    pub fn image<const N: usize>(
        &self,
        symmetry: usize,
        mut sets: [u64; N],
        first: usize,
    ) -> [u64; N] {
        let images = &self.images[symmetry * Self::ENTRIES..(symmetry + 1) * Self::ENTRIES];
        for set in &mut sets[first..] {
            *set = Chunks::<CELLS>::sum(
                *set,
                #[inline(always)]
                |entry, _| images[entry],
            );
        }
        sets
    }

    /// The least of `sets` and its [images](Self::image) under some `symmetries`.
    #[inline(always)]
    pub fn least<const N: usize>(&self, symmetries: u64, sets: [u64; N], first: usize) -> [u64; N] {
        let mut least = sets;
        for symmetry in members(symmetries) {
            let image = self.image(symmetry, sets, first);
            let is_less = is_less(&image, &least);
            for kind in first..N {
                least[kind] = std::hint::select_unpredictable(is_less, image[kind], least[kind]);
            }
        }
        least
    }
}

/// `first < second` without branches, since the answer cannot be predicted.
#[inline(always)]
pub(super) fn is_less<const N: usize>(first: &[u64; N], second: &[u64; N]) -> bool {
    (0..N).rev().fold(false, |borrow, kind| {
        let (difference, is_less) = first[kind].overflowing_sub(second[kind]);
        is_less | difference.overflowing_sub(borrow.into()).1
    })
}

fn ensure_permutation(images: &[usize]) -> Result<(), String> {
    for (cell, image) in images.iter().enumerate() {
        if *image >= images.len() {
            return Err(format!("takes cell {cell} to {image}, which is off the board"));
        } else if let Some(other) = images[..cell].iter().position(|other| other == image) {
            return Err(format!("takes both cell {other} and cell {cell} to {image}"));
        }
    }
    Ok(())
}
