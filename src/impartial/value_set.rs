//! Sets of small Grundy values, in one word.

/// A set of values below [`END`](Self::END).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct ValueSet(u32);

impl ValueSet {
    pub const END: u32 = u32::BITS;
    pub const NONE: Self = Self(0);

    /// The set of just `value`, or the empty set if it does not fit.
    #[inline]
    pub fn only(value: u32) -> Self {
        Self(1u32.unbounded_shl(value))
    }

    #[inline]
    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline]
    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The least value that is not in the set.
    #[inline]
    pub fn mex(self) -> u32 {
        self.0.trailing_ones()
    }

    /// All values from 0 to the largest of these.
    #[inline]
    pub fn and_smaller(self) -> Self {
        Self(u32::MAX.unbounded_shr(self.0.leading_zeros()))
    }

    /// The `count` least of these.
    #[inline]
    pub fn least(mut self, count: usize) -> Self {
        while self.0.count_ones() as usize > count {
            self.0 ^= 1 << self.0.ilog2();
        }
        self
    }

    /// Each of these XOR `value`, or `None` if that does not fit.
    #[inline]
    pub fn xor(self, value: u32) -> Option<Self> {
        let lower_halves = [0x5555_5555, 0x3333_3333, 0x0f0f_0f0f, 0x00ff_00ff, 0x0000_ffff];
        let swap = |set: u32, (bit, lower): (u32, u32)| {
            let distance = value & 1 << bit;
            (set & lower) << distance | (set & !lower) >> distance
        };
        (value < Self::END).then(|| Self((0..).zip(lower_halves).fold(self.0, swap)))
    }
}
