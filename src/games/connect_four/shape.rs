//! The geometry of a Connect Four bitboard. Each column takes one bit more than it has cells, so
//! that no line wraps into the next.

use super::Bits;
use crate::games::judgements::LANES;

/// The masks and shifts of one board size.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shape<B> {
    pub columns: u32,
    pub rows: u32,
    pub cells: B,
    pub bottom: B,
    /// The top row, and every second row below it.
    pub top_parity: B,
    /// The shifts along a row and along both diagonals.
    pub slants: [u32; 3],
    /// The cells of each of the middle `LANES` columns, and the number of the first such column.
    pub lanes: [B; LANES],
    pub first_lane: usize,
    /// For each of them, the columns between it and the nearer edge.
    pub centrality: [i64; LANES],
    /// For shifts of 1, 2, 4 and so on, the bits that stay in their own column.
    stays_in_column: [B; 7],
    /// Exchanges of blocks of columns that add up to a mirror image: a mask and a shift each.
    swaps: [(B, u32); 6],
    column_numbers: [u8; 128],
}

impl<B: Bits> Shape<B> {
    pub fn new(columns: u32, rows: u32) -> Self {
        let height = rows + 1;
        let ones = |count: u32| u128::MAX.checked_shr(128 - count).unwrap_or(0);
        let bottom: u128 = (0..columns).map(|column| 1 << (column * height)).sum();
        let in_each_column = |pattern: u128| B::from_wide(bottom * pattern);
        let (mut swaps, mut block_starts, mut width) = ([(B::NONE, 0); 6], 1, columns);
        for swap in swaps.iter_mut().take(columns.ilog2() as usize) {
            let shift = width.div_ceil(2) * height;
            width /= 2;
            *swap = (B::from_wide(block_starts * ones(width * height)), shift);
            block_starts |= block_starts << shift;
        }
        let skipped = columns.saturating_sub(LANES as u32) / 2;
        let column = |index: u32| if index < columns { ones(rows) << (index * height) } else { 0 };
        Self {
            lanes: std::array::from_fn(|lane| B::from_wide(column(skipped + lane as u32))),
            centrality: std::array::from_fn(|lane| {
                let index = i64::from(skipped) + lane as i64;
                index.min(i64::from(columns) - 1 - index)
            }),
            first_lane: skipped as usize + 1,
            columns,
            rows,
            cells: in_each_column(ones(rows)),
            bottom: in_each_column(1),
            top_parity: in_each_column((0..rows).rev().step_by(2).map(|row| 1 << row).sum()),
            // On a narrow board no slanted line fits, and its shifts could overflow.
            slants: if columns < 4 { [1; 3] } else { [height, height + 1, height - 1] },
            stays_in_column: std::array::from_fn(|step| {
                in_each_column(ones(height.saturating_sub(1 << step)))
            }),
            swaps,
            column_numbers: std::array::from_fn(|bit| (bit as u32 / height + 1) as u8),
        }
    }

    #[inline(always)]
    pub fn column_of(&self, cell: B) -> u8 {
        self.column_numbers[(cell.index() % B::BITS) as usize]
    }

    /// The lowest free cell of each column.
    #[inline(always)]
    pub fn playable(&self, filled: B) -> B {
        (filled + self.bottom) & self.cells
    }

    /// In each column, the cells below the highest bit of `set`.
    #[inline(always)]
    pub fn below(&self, set: B) -> B {
        if self.rows < 8 { self.spread_down(set, 3) } else { self.below_without_branch(set) }
    }

    /// The same, for vector code. A mask that is read in only one branch keeps the compiler from
    /// using AVX2, which triples the time to judge a position.
    #[inline(always)]
    pub fn below_without_branch(&self, set: B) -> B {
        self.spread_down(set, B::BITS.ilog2() as usize)
    }

    /// The cells that lie at most `2^steps` below a bit of `set`, in its column.
    #[inline(always)]
    fn spread_down(&self, set: B, steps: usize) -> B {
        let spread = |set: B, step: usize| set | (set >> (1 << step) & self.stays_in_column[step]);
        (0..steps).fold(set, spread) >> 1 & self.cells
    }

    /// In each column, the cells above the lowest cell of `set`.
    #[inline(always)]
    pub fn above(&self, set: B) -> B {
        let guarded = set | (self.cells + self.bottom);
        self.cells & !(guarded ^ (guarded - self.bottom))
    }

    #[inline(always)]
    pub fn mirror(&self, set: B) -> B {
        let swap = |set: B, &(mask, shift): &(B, u32)| {
            let differing = (set ^ set >> shift) & mask;
            set ^ differing ^ differing << shift
        };
        let near = self.swaps[..2].iter().fold(set, swap);
        let far_swaps = &self.swaps[2..(B::BITS / 2).ilog2() as usize];
        if self.columns < 8 { near } else { far_swaps.iter().fold(near, swap) }
    }

    #[inline(always)]
    pub fn has_line(&self, stones: B) -> bool {
        let [across, rising, falling] = self.slants;
        lines(stones, 1) | lines(stones, across) | lines(stones, rising) | lines(stones, falling)
            != B::NONE
    }

    /// The cells, free or not, that would give `stones` a line.
    #[inline(always)]
    pub fn threats(&self, stones: B) -> B {
        let mut threats = stones << 1 & stones << 2 & stones << 3;
        for step in self.slants {
            let (before, after) = (stones << step, stones >> step);
            let (two_before, two_after) = (before & before << step, after & after >> step);
            threats |= two_before & (two_before << step | after)
                | two_after & (two_after >> step | before);
        }
        threats & self.cells
    }
}

/// The first cell of each line of four in `set` that runs along `step`.
#[inline(always)]
pub(super) fn lines<B: Bits>(set: B, step: u32) -> B {
    let pairs = set & set >> step;
    pairs & pairs >> (2 * step)
}
