//! Bitboard steps along one player's direction.

use super::cells::Cells;

/// A direction on the board. A domino is named by its first cell.
#[derive(Clone, Copy, Debug)]
pub(super) struct Axis<Set = u128> {
    step: u32,
    /// The cells that have a next one in this direction.
    has_next: Set,
    /// The cells of the first line in this direction, the third, and so on.
    pub odd_lines: Set,
}

impl Axis {
    pub fn vertical(rows: u32, columns: u32) -> Self {
        Self::new(rows * columns, columns, |cell| cell / columns + 1 < rows, |cell| cell % columns)
    }

    pub fn horizontal(rows: u32, columns: u32) -> Self {
        Self::new(rows * columns, 1, |cell| cell % columns + 1 < columns, |cell| cell / columns)
    }

    fn new(
        area: u32,
        step: u32,
        has_next: impl Fn(u32) -> bool,
        line: impl Fn(u32) -> u32,
    ) -> Self {
        let cells = |is_member: &dyn Fn(u32) -> bool| {
            (0..area).filter(|&cell| is_member(cell)).map(|cell| 1 << cell).sum()
        };
        Self {
            step,
            has_next: cells(&has_next),
            odd_lines: cells(&|cell| line(cell).is_multiple_of(2)),
        }
    }

    #[inline(always)]
    pub fn on<Set: Cells>(&self) -> Axis<Set> {
        Axis {
            step: self.step,
            has_next: Set::from_wide(self.has_next),
            odd_lines: Set::from_wide(self.odd_lines),
        }
    }
}

impl<Set: Cells> Axis<Set> {
    /// The cells that come right after one of `cells`.
    #[inline(always)]
    pub fn after(&self, cells: Set) -> Set {
        (cells & self.has_next).forward(self.step)
    }

    /// The cells that come right before one of `cells`.
    #[inline(always)]
    pub fn before(&self, cells: Set) -> Set {
        cells.back(self.step) & self.has_next
    }

    /// The cells on either side of one of `cells`.
    #[inline(always)]
    pub fn beside(&self, cells: Set) -> Set {
        self.before(cells) | self.after(cells)
    }

    /// Every domino that fits in `cells`.
    #[inline(always)]
    pub fn placements(&self, cells: Set) -> Set {
        cells & self.before(cells)
    }

    #[inline(always)]
    pub fn covered_by(&self, dominoes: Set) -> Set {
        dominoes | dominoes.forward(self.step)
    }

    /// Those of `dominoes` that cover one of `cells`.
    #[inline(always)]
    pub fn touching(&self, dominoes: Set, cells: Set) -> Set {
        dominoes & (cells | cells.back(self.step))
    }

    /// Those of `cells` that some domino within them covers.
    #[inline(always)]
    pub fn reach(&self, cells: Set) -> Set {
        self.covered_by(self.placements(cells))
    }

    /// As many of `dominoes` as fit together: every second one of each overlapping run.
    #[inline(always)]
    pub fn disjoint(&self, dominoes: Set) -> Set {
        // `run` holds the dominoes that have `stride` others in a row before them. It is empty by
        // the time that a shift is too long for the word.
        let overlapping = dominoes & dominoes.forward(self.step);
        let (mut chosen, mut run, mut stride) = (dominoes & !overlapping, overlapping, 1);
        for _ in 1..(Set::LONGEST_SIDE - 1).next_power_of_two().ilog2() {
            (run, stride) = (run & run.forward(stride * self.step), stride * 2);
            // Only `u128` stops early: a branch would keep `u64` and `Pair` from being vectorised.
            if Set::LONGEST_SIDE > u64::LONGEST_SIDE && run == Set::NONE {
                break;
            }
            chosen = chosen | chosen.forward(stride * self.step) & run;
        }
        chosen
    }

    /// As many dominoes as fit together in `cells`.
    #[inline(always)]
    pub fn packing(&self, cells: Set) -> Set {
        self.disjoint(self.placements(cells))
    }
}
