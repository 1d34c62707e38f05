//! The words that a board can be kept in.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::{Add, BitAnd, BitOr, BitOrAssign, BitXor, Not, Shl, Shr, Sub};

/// The word that holds a board: `u64`, or `u128`, which is slower. No other type can be one.
pub trait Bits: Word {}

impl<B: Word> Bits for B {}

/// A set of cells, a bit for each.
pub trait Word:
    Copy
    + Debug
    + Hash
    + Ord
    + Send
    + Sync
    + Into<u128>
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitOrAssign
    + BitXor<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const BITS: u32;
    const NONE: Self;

    /// The low bits of `set`.
    fn from_wide(set: u128) -> Self;
    fn count(self) -> u32;
    /// The number of the lowest set bit.
    fn index(self) -> u32;
    /// The lowest set bit on its own.
    fn lowest(self) -> Self;
    fn without_lowest(self) -> Self;

    #[inline(always)]
    fn any(self) -> bool {
        self != Self::NONE
    }

    /// Each set bit on its own, lowest first.
    #[inline(always)]
    fn each(mut self) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let bit = self.lowest();
            self = self ^ bit;
            bit.any().then_some(bit)
        })
    }
}

macro_rules! impl_word {
    ($word:ty) => {
        impl Word for $word {
            const BITS: u32 = <$word>::BITS;
            const NONE: Self = 0;

            #[inline(always)]
            fn from_wide(set: u128) -> Self {
                set as Self
            }

            #[inline(always)]
            fn count(self) -> u32 {
                self.count_ones()
            }

            #[inline(always)]
            fn index(self) -> u32 {
                self.trailing_zeros()
            }

            #[inline(always)]
            fn lowest(self) -> Self {
                self.isolate_lowest_one()
            }

            #[inline(always)]
            fn without_lowest(self) -> Self {
                self & self.wrapping_sub(1)
            }
        }
    };
}

impl_word!(u64);
impl_word!(u128);
