//! Checking a description, and laying out its numbering.

use std::collections::{BTreeMap, BTreeSet};

use super::bits::Packer;
use super::block::Block;
use super::directory::{Amounts, Directory};
use super::leaders::Leaders;
use super::material::{Combination, MAX_COMBINATIONS, Material, Slot};
use super::subsets::{Ranks, binomial, sets_of};
use super::symmetries::Symmetries;
use super::{Numbering, ensure_table};
use crate::error::{Error, Result};

const MAX_CELLS: usize = 64;

/// A board, its symmetries, and what stands on it in each stage. It builds a [`Numbering`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Description {
    cells: usize,
    generators: Vec<Vec<usize>>,
    stages: Vec<Material>,
}

impl Description {
    /// A board whose cells are numbered from 0, with no symmetry and no stage yet.
    pub fn new(cells: usize) -> Self {
        Self { cells, generators: Vec::new(), stages: Vec::new() }
    }

    /// Adds the symmetry that takes each cell to `image(cell)`, and all its combinations with the
    /// others. So a quarter turn and one mirror give all eight of a square.
    pub fn symmetry(mut self, image: impl Fn(usize) -> usize) -> Self {
        self.generators.push((0..self.cells.min(MAX_CELLS)).map(image).collect());
        self
    }

    /// Adds stages, in the order of solving: no move may lead to a later one.
    pub fn stages(mut self, stages: impl IntoIterator<Item = Material>) -> Self {
        self.stages.extend(stages.into_iter().take(MAX_COMBINATIONS + 1));
        self
    }

    /// Numbers every placement of each stage's material.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if the description does not fit the numbering's type, a symmetry is no
    /// permutation, a stage is empty, or two stages overlap. [`Error::TooLarge`] past one of the
    /// [limits](crate::numbering#limits).
    pub fn build<
        const CELLS: usize,
        const KINDS: usize,
        const COUNTERS: usize,
        const LEADERS: usize,
    >(
        &self,
    ) -> Result<Numbering<CELLS, KINDS, COUNTERS, LEADERS>> {
        self.build_where(|_| true)
    }

    /// Numbers only the placements whose leaders are allowed, such as kings that do not touch.
    ///
    /// # Errors
    ///
    /// As [`build`](Self::build), and [`Error::Invalid`] if a placement is allowed but its image
    /// under a symmetry is not.
    pub fn build_where<
        const CELLS: usize,
        const KINDS: usize,
        const COUNTERS: usize,
        const LEADERS: usize,
    >(
        &self,
        is_allowed: impl Fn([u64; LEADERS]) -> bool,
    ) -> Result<Numbering<CELLS, KINDS, COUNTERS, LEADERS>> {
        const { assert!(CELLS <= MAX_CELLS, "a board has at most 64 cells") };
        const { assert!(LEADERS <= KINDS, "there are more leaders than kinds of piece") };
        let cells = self.cells;
        if cells > CELLS {
            return Err(invalid(format_args!("the board has {cells} cells"), "CELLS", CELLS));
        }
        let symmetries = Symmetries::generated_by(&self.generators, cells)?;
        let stages = self.amounts::<KINDS, COUNTERS>()?;
        let all = || stages.iter().flatten();
        let directory = Directory::new(&Vec::from_iter(all().copied()))?;
        let ways = |amounts: &Amounts<KINDS, COUNTERS>| ways::<_, LEADERS>(amounts.pieces, cells);
        let leading =
            |amounts: &Amounts<KINDS, COUNTERS>| std::array::from_fn(|it| amounts.pieces[it]);

        let mut set_counts = vec![0; cells + 1];
        for amounts in all() {
            for (&amount, &ways) in amounts.pieces.iter().zip(&ways(amounts)).skip(LEADERS) {
                set_counts[amount as usize] = ways.max(set_counts[amount as usize]);
            }
        }
        ensure_table(set_counts.iter().copied(), "ways to place the pieces of one kind")?;
        // `Block::divide` is exact only while an index times a radix is at most 2^63.
        let limit = (1 << 63) / set_counts.iter().copied().fold(1, u64::max);

        let leads = all().map(leading).collect();
        let (ranks, mut leaders) = (Ranks::new(), Leaders::new(&leads, cells)?);
        let mut classes = BTreeMap::new();
        for lead in leads {
            classes
                .insert(lead, leaders.classify(lead, cells, &is_allowed, (&symmetries, &ranks))?);
        }

        let (mut blocks, mut ranges, mut end) = (Vec::new(), Vec::new(), 0);
        for (number, stage) in stages.iter().enumerate() {
            let first = end;
            for amounts in stage {
                let block = Block::new(end, *amounts, &classes[&leading(amounts)], ways(amounts));
                end = block.end;
                blocks.push(block);
            }
            if end > limit {
                return Err(Error::TooLarge { what: "indices", limit });
            } else if end == first {
                return Err(Error::Invalid(format!(
                    "stage {number} has no position on this board"
                )));
            }
            ranges.push(first..end);
        }

        // A few signposts for each block, so that most point straight at the right one.
        let spacing = (end / (4 * blocks.len() as u64)).max(1).ilog2();
        let signpost = |number| blocks.partition_point(|it| it.end <= number << spacing) as u16;
        let sets = |(size, &count)| sets_of(size).take(count as usize).collect();
        Ok(Numbering {
            board: !u64::MAX.unbounded_shl(cells as u32),
            signposts: (0..=(end - 1) >> spacing).map(signpost).collect(),
            sets: set_counts.iter().enumerate().map(sets).collect(),
            stages: ranges,
            packer: Packer::new(),
            directory,
            blocks,
            spacing,
            leaders,
            symmetries,
            ranks,
        })
    }

    /// The combinations of each stage that fit the board, in rising order.
    fn amounts<const KINDS: usize, const COUNTERS: usize>(
        &self,
    ) -> Result<Vec<BTreeSet<Amounts<KINDS, COUNTERS>>>> {
        if self.stages.is_empty() {
            return Err(Error::Invalid(
                "the description has no stage: say in `stages` what stands on the board".into(),
            ));
        }
        let too_many = || Error::TooLarge {
            what: "combinations of pieces and counts",
            limit: MAX_COMBINATIONS as u64,
        };
        let (mut stages, mut stage_of) =
            (vec![BTreeSet::new(); self.stages.len()], BTreeMap::new());
        for (number, Material(combinations)) in self.stages.iter().enumerate() {
            for combination in combinations.as_ref().ok_or_else(too_many)? {
                let amounts @ Amounts { pieces, counts } = amounts_of(combination)?;
                if pieces.into_iter().map(u64::from).sum::<u64>() > self.cells as u64 {
                    continue;
                } else if let Some(earlier) = stage_of.insert(amounts, number) {
                    return Err(Error::Invalid(format!(
                        "stages {earlier} and {number} both have the pieces {pieces:?} \
                         with the counts {counts:?}"
                    )));
                } else if stage_of.len() > MAX_COMBINATIONS {
                    return Err(too_many());
                }
                stages[number].insert(amounts);
            }
        }
        Ok(stages)
    }
}

fn amounts_of<const KINDS: usize, const COUNTERS: usize>(
    combination: &Combination,
) -> Result<Amounts<KINDS, COUNTERS>> {
    let mut amounts = Amounts { pieces: [0; KINDS], counts: [0; COUNTERS] };
    for (&slot, &amount) in combination {
        let (slots, number, name, parameter) = match slot {
            Slot::Kind(kind) => (&mut amounts.pieces[..], kind, "kind", "KINDS"),
            Slot::Counter(counter) => (&mut amounts.counts[..], counter, "counter", "COUNTERS"),
        };
        if number >= slots.len() {
            let fact = format_args!("a stage has {name} {number}, counted from 0");
            return Err(invalid(fact, parameter, slots.len()));
        }
        slots[number] = amount;
    }
    Ok(amounts)
}

/// The ways to place each kind that does not lead, on the cells that the kinds before it leave
/// free.
fn ways<const KINDS: usize, const LEADERS: usize>(
    pieces: [u32; KINDS],
    cells: usize,
) -> [u64; KINDS] {
    std::array::from_fn(|kind| {
        let taken: u32 = pieces[..kind].iter().sum();
        if kind < LEADERS { 1 } else { binomial(cells - taken as usize, pieces[kind] as usize) }
    })
}

fn invalid(fact: std::fmt::Arguments, parameter: &str, value: usize) -> Error {
    Error::Invalid(format!("{fact}, but the numbering's {parameter} is {value}"))
}
