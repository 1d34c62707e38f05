#![doc = include_str!("../../docs/numbering.md")]

mod bits;
mod block;
mod chunks;
mod description;
mod directory;
mod leaders;
mod material;
mod subsets;
mod symmetries;

use std::fmt;
use std::ops::Range;

use bits::{Packer, members, union};
use block::Block;
pub use description::Description;
use directory::{Amounts, Directory};
use leaders::Leaders;
pub use material::{Material, count, pieces};
use subsets::Ranks;
use symmetries::{MAX_SYMMETRIES, Symmetries, is_less};

use crate::error::{Error, Result};

/// The most entries in a table. A class and a symmetry then fit a `u32`, with one class to spare.
const MAX_ENTRIES: usize = u32::MAX as usize / MAX_SYMMETRIES;

fn ensure_table(parts: impl IntoIterator<Item = u64>, what: &'static str) -> Result<()> {
    let entries = parts.into_iter().fold(0, u64::saturating_add);
    Error::ensure_at_most(entries.try_into().unwrap_or(usize::MAX), MAX_ENTRIES, what)
}

/// Dense numbers for positions, up to symmetry. A [`Description`] builds it.
///
/// A position is a set of cells for each of `KINDS` kinds of piece, with cell `n` as bit `n`, and
/// a value for each of `COUNTERS` counters. The board has at most `CELLS` cells. The first
/// `LEADERS` kinds are looked up in a table, which decides the orientation.
#[derive(Clone)]
pub struct Numbering<
    const CELLS: usize,
    const KINDS: usize,
    const COUNTERS: usize = 0,
    const LEADERS: usize = 1,
> {
    board: u64,
    stages: Vec<Range<u64>>,
    blocks: Vec<Block<KINDS, COUNTERS>>,
    directory: Directory<KINDS, COUNTERS>,
    /// The block of every index that is a multiple of `1 << spacing`.
    signposts: Vec<u16>,
    spacing: u32,
    leaders: Leaders<LEADERS>,
    symmetries: Symmetries<CELLS>,
    ranks: Ranks<CELLS>,
    /// For each size, the set of each rank.
    sets: Vec<Vec<u64>>,
    packer: Packer,
}

impl<const CELLS: usize, const KINDS: usize, const COUNTERS: usize, const LEADERS: usize>
    Numbering<CELLS, KINDS, COUNTERS, LEADERS>
{
    /// One more than the largest index.
    pub fn index_count(&self) -> u64 {
        self.stages.last().map_or(0, |stage| stage.end)
    }

    /// The indices of each stage, in the order of the description.
    pub fn stages(&self) -> Vec<Range<u64>> {
        self.stages.clone()
    }

    /// The indices of the positions with these numbers of `pieces` and these `counts`, if a stage
    /// has them.
    pub fn indices_of(&self, pieces: [u32; KINDS], counts: [u32; COUNTERS]) -> Option<Range<u64>> {
        let block = self.blocks.iter().find(|block| block.amounts == Amounts { pieces, counts })?;
        Some(block.start..block.end)
    }

    /// The number of a position, which it shares with just its images under the symmetries.
    ///
    /// A position that was not described gets `u64::MAX`, which is never in use. So does one whose
    /// pieces overlap or are off the board.
    #[inline(always)]
    pub fn index(&self, pieces: [u64; KINDS], counts: [u32; COUNTERS]) -> u64 {
        self.rank(pieces, counts).unwrap_or(u64::MAX)
    }

    /// The pieces and counts of a position with this index, or `None` if the index is not in use.
    #[inline(always)]
    pub fn position_at(&self, index: u64) -> Option<([u64; KINDS], [u32; COUNTERS])> {
        let mut number =
            *self.signposts.get(usize::try_from(index >> self.spacing).ok()?)? as usize;
        while self.blocks.get(number)?.end <= index {
            number += 1;
        }
        let block = &self.blocks[number];
        let (mut pieces, mut digits) = ([0; KINDS], index - block.start);
        for kind in (LEADERS..KINDS).rev() {
            let (higher, rank) = block.divide(digits, kind);
            pieces[kind] = self.sets[block.amounts.pieces[kind] as usize][rank as usize];
            digits = higher;
        }
        let class = &self.leaders.classes[(block.first_class + digits) as usize];
        pieces[..LEADERS].copy_from_slice(&class.pieces);
        let mut free = self.board ^ union(&class.pieces);
        for set in &mut pieces[LEADERS..] {
            *set = self.packer.unpack(*set, free);
            free ^= *set;
        }
        // Where the leaders are symmetric, only the least of the others' images is in use.
        for symmetry in members(class.stabiliser) {
            if is_less(&self.symmetries.image(symmetry, pieces, LEADERS), &pieces) {
                return None;
            }
        }
        Some((pieces, block.amounts.counts))
    }

    /// The least image of any pieces on the board, described or not. It suits
    /// [`Game::canonical`](crate::Game::canonical).
    #[inline]
    pub fn canonical(&self, pieces: [u64; KINDS]) -> [u64; KINDS] {
        let all = u64::MAX >> (u64::BITS as usize - self.symmetries.len());
        self.symmetries.least(all & !1, pieces, 0)
    }

    #[inline(always)]
    fn rank(&self, pieces: [u64; KINDS], counts: [u32; COUNTERS]) -> Option<u64> {
        let mut amounts = Amounts { pieces: [0; KINDS], counts };
        for (amount, set) in amounts.pieces.iter_mut().zip(&pieces) {
            *amount = set.count_ones();
        }
        let (number, total) = self.directory.find(&amounts)?;
        let block = self.blocks.get(number)?;
        if total != block.piece_count || total != (union(&pieces) & self.board).count_ones() {
            return None;
        }
        let (number, symmetry) = self.leaders.look_up(&pieces, &self.ranks);
        let class = self.leaders.classes.get(number)?;
        let turned = self.symmetries.image(symmetry, pieces, LEADERS);
        let least = self.symmetries.least(class.stabiliser, turned, LEADERS);

        let mut index = block.origin.wrapping_add(block.per_class.wrapping_mul(number as u64));
        let mut free = self.board ^ union(&class.pieces);
        for (&set, &step) in least[LEADERS..].iter().zip(&block.per_rank[LEADERS..]) {
            index += step * self.ranks.of(self.packer.pack(set, free));
            free ^= set;
        }
        debug_assert!((block.start..block.end).contains(&index));
        Some(index)
    }
}

impl<const CELLS: usize, const KINDS: usize, const COUNTERS: usize, const LEADERS: usize> fmt::Debug
    for Numbering<CELLS, KINDS, COUNTERS, LEADERS>
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Numbering").field("stages", &self.stages).finish_non_exhaustive()
    }
}
