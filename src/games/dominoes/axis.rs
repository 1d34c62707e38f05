//! Bitboard steps along one player's direction.

/// A direction on the board. A domino is named by its first cell.
#[derive(Clone, Copy, Debug)]
pub(super) struct Axis {
    step: u32,
    /// The cells that have a next one in this direction.
    has_next: u128,
}

impl Axis {
    pub fn vertical(rows: u32, columns: u32) -> Self {
        // Two rows or more have at most 64 columns; a single row takes no step at all.
        Self {
            step: columns.min(64),
            has_next: (0..(rows - 1) * columns).map(|cell| 1 << cell).sum(),
        }
    }

    pub fn horizontal(rows: u32, columns: u32) -> Self {
        let cells = (0..rows * columns).filter(|cell| cell % columns != columns - 1);
        Self { step: 1, has_next: cells.map(|cell| 1 << cell).sum() }
    }

    /// The cells that come right after one of `cells`.
    #[inline(always)]
    pub fn after(&self, cells: u128) -> u128 {
        (cells & self.has_next) << self.step
    }

    /// The cells that come right before one of `cells`.
    #[inline(always)]
    pub fn before(&self, cells: u128) -> u128 {
        cells >> self.step & self.has_next
    }

    /// The cells on either side of one of `cells`.
    #[inline(always)]
    pub fn beside(&self, cells: u128) -> u128 {
        self.before(cells) | self.after(cells)
    }

    /// Every domino that fits in `cells`.
    #[inline(always)]
    pub fn placements(&self, cells: u128) -> u128 {
        cells & self.before(cells)
    }

    #[inline(always)]
    pub fn covered_by(&self, dominoes: u128) -> u128 {
        dominoes | dominoes << self.step
    }

    /// Those of `cells` that some domino within them covers.
    #[inline(always)]
    pub fn reach(&self, cells: u128) -> u128 {
        self.covered_by(self.placements(cells))
    }

    /// As many of `dominoes` as fit together.
    #[inline(always)]
    pub fn disjoint(&self, mut dominoes: u128) -> u128 {
        let mut chosen = 0;
        while dominoes != 0 {
            let foremost = dominoes & !(dominoes << self.step);
            chosen |= foremost;
            dominoes &= !self.covered_by(foremost);
        }
        chosen
    }

    /// As many dominoes as fit together in `cells`.
    #[inline(always)]
    pub fn packing(&self, cells: u128) -> u128 {
        self.disjoint(self.placements(cells))
    }
}
