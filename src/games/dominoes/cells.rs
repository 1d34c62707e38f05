//! Bitboards of three widths. Any board fits `u128`; the others are for speed, because vector
//! registers can hold several of them.

use std::ops::{BitAnd, BitOr, Not};

/// A set of cells, a bit for each.
pub(super) trait Cells:
    Copy + Eq + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self>
{
    const NONE: Self;
    /// The most cells in a row or column that `Axis::disjoint` handles.
    const LONGEST_SIDE: u32;

    fn from_wide(cells: u128) -> Self;
    fn forward(self, steps: u32) -> Self;
    fn back(self, steps: u32) -> Self;
    fn count(self) -> i64;
}

macro_rules! impl_cells {
    ($word:ty, $longest_side:expr) => {
        impl Cells for $word {
            const NONE: Self = 0;
            const LONGEST_SIDE: u32 = $longest_side;

            #[inline(always)]
            fn from_wide(cells: u128) -> Self {
                cells as Self
            }

            #[inline(always)]
            fn forward(self, steps: u32) -> Self {
                self.wrapping_shl(steps)
            }

            #[inline(always)]
            fn back(self, steps: u32) -> Self {
                self.wrapping_shr(steps)
            }

            #[inline(always)]
            fn count(self) -> i64 {
                self.count_ones().into()
            }
        }
    };
}

impl_cells!(u64, 17);
impl_cells!(u128, 128);

/// 128 bits as a low and a high word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Pair(u64, u64);

impl Cells for Pair {
    const NONE: Self = Self(0, 0);
    const LONGEST_SIDE: u32 = u64::LONGEST_SIDE;

    #[inline(always)]
    fn from_wide(cells: u128) -> Self {
        Self(cells as u64, (cells >> 64) as u64)
    }

    #[inline(always)]
    fn forward(self, steps: u32) -> Self {
        let Self(low, high) = if steps & 64 == 0 { self } else { Self(0, self.0) };
        Self(low.forward(steps), high.forward(steps) | (low >> 1).back(!steps))
    }

    #[inline(always)]
    fn back(self, steps: u32) -> Self {
        let Self(low, high) = if steps & 64 == 0 { self } else { Self(self.1, 0) };
        Self(low.back(steps) | (high << 1).forward(!steps), high.back(steps))
    }

    #[inline(always)]
    fn count(self) -> i64 {
        self.0.count() + self.1.count()
    }
}

impl BitAnd for Pair {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0, self.1 & other.1)
    }
}

impl BitOr for Pair {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0, self.1 | other.1)
    }
}

impl Not for Pair {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0, !self.1)
    }
}
