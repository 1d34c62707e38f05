//! Bounds in eight bytes, for entries that are found by a key.

use std::num::NonZeroU32;

use super::locked::Entry;
use crate::knowledge::{Bounds, INFINITE};
use crate::value::{FAR, Value};

/// The lower bound and the swapped upper bound, each as 16 bits of score and 16 of distance.
#[derive(Clone, Copy)]
pub(super) struct Compact([NonZeroU32; 2]);

/// The distance of a bound that has none.
const ANY_DISTANCE: u32 = 0xffff;
/// Added to a score. The codes of the score that this turns into 0 are not used, apart from one.
const SCORE_OFFSET: i64 = 1 << 15;
const UNKNOWN: NonZeroU32 = NonZeroU32::MIN;

impl Entry for Compact {
    #[inline(always)]
    fn pack(bounds: Bounds) -> Option<Self> {
        Some(Self([encode(bounds.lower)?, encode(bounds.upper.swapped())?]))
    }

    #[inline(always)]
    fn unpack(self) -> Bounds {
        Bounds { lower: decode(self.0[0]), upper: decode(self.0[1]).swapped() }
    }
}

#[inline(always)]
fn encode(lower: Value) -> Option<NonZeroU32> {
    if lower.is_below_all_scores() {
        return Some(UNKNOWN);
    }
    let score = u16::try_from(lower.wide_score() + SCORE_OFFSET).ok().filter(|&score| score > 0)?;
    let plies = match lower.plies().unwrap_or(0) {
        plies @ ..ANY_DISTANCE => plies,
        FAR.. => ANY_DISTANCE,
        _ => return None,
    };
    NonZeroU32::new(u32::from(score) << 16 | plies)
}

#[inline(always)]
fn decode(code: NonZeroU32) -> Value {
    let (score, plies) = (i64::from(code.get() >> 16) - SCORE_OFFSET, code.get() & ANY_DISTANCE);
    let value = Value::new(score as i32, if plies == ANY_DISTANCE { FAR } else { plies });
    if code == UNKNOWN { INFINITE.swapped() } else { value }
}
