//! Finding the block of a position from how much there is of everything.

use super::ensure_table;
use crate::error::Result;

/// How many pieces there are of each kind, and what the counters show.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Amounts<const KINDS: usize, const COUNTERS: usize> {
    pub pieces: [u32; KINDS],
    pub counts: [u32; COUNTERS],
}

/// One weighted sum gives both the total of pieces, in this many low bits, and the key above them.
const TOTAL_BITS: u32 = 24;

/// A table of blocks, by a mixed-radix key whose digits are the amounts. Counters are the lowest.
#[derive(Clone)]
pub(super) struct Directory<const KINDS: usize, const COUNTERS: usize> {
    /// What one piece adds to the key and to the total.
    weights: [u64; KINDS],
    radices: [u32; COUNTERS],
    /// The block of each key, or a number beyond the last.
    blocks: Vec<u16>,
}

impl<const KINDS: usize, const COUNTERS: usize> Directory<KINDS, COUNTERS> {
    /// `all` are the amounts of each block.
    pub fn new(all: &[Amounts<KINDS, COUNTERS>]) -> Result<Self> {
        let radix = |digit: &dyn Fn(&Amounts<KINDS, COUNTERS>) -> u32| {
            all.iter().map(digit).fold(1, u32::max).saturating_add(1)
        };
        let radices = std::array::from_fn(|counter| radix(&|it| it.counts[counter]));
        let mut keys = radices.iter().fold(1u64, |keys, &radix| keys.saturating_mul(radix.into()));
        let weights = std::array::from_fn(|kind| {
            let weight = keys << TOTAL_BITS | 1;
            keys = keys.saturating_mul(radix(&|it| it.pieces[kind]).into());
            weight
        });
        ensure_table([keys], "ways to combine amounts from 0 to the largest of each")?;
        let mut directory = Self { weights, radices, blocks: vec![u16::MAX; keys as usize] };
        for (number, amounts) in all.iter().enumerate() {
            let (key, _) = directory.key(amounts).expect("the radices fit");
            directory.blocks[key] = number as u16;
        }
        Ok(directory)
    }

    /// The only block that may have these `amounts`, and their total of pieces. No kind may have
    /// more than 64.
    ///
    /// The block has them if its total is the same. A digit that is too large carries into the
    /// next, which lowers the total, so the digits need no tests of their own.
    #[inline(always)]
    pub fn find(&self, amounts: &Amounts<KINDS, COUNTERS>) -> Option<(usize, u32)> {
        debug_assert!(amounts.pieces.iter().all(|&amount| amount <= u64::BITS));
        let (key, total) = self.key(amounts)?;
        Some((*self.blocks.get(key)? as usize, total))
    }

    #[inline(always)]
    fn key(&self, amounts: &Amounts<KINDS, COUNTERS>) -> Option<(usize, u32)> {
        let (mut key, mut sum) = (0, 0);
        for (&count, &radix) in amounts.counts.iter().zip(&self.radices) {
            key = key * u64::from(radix) + u64::from((count < radix).then_some(count)?);
        }
        for (&amount, weight) in amounts.pieces.iter().zip(&self.weights) {
            sum += u64::from(amount) * weight;
        }
        Some(((key + (sum >> TOTAL_BITS)).try_into().ok()?, sum as u32 % (1 << TOTAL_BITS)))
    }
}
