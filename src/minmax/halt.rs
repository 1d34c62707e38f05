//! Why a method hands back control.

use crate::knowledge::Bounds;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Halt {
    /// These bounds on the root settle the test.
    Settled(Bounds),
    /// It has used up its effort, and can go on later.
    Paused,
    /// Its path has grown long, with no loop on it. It can go on later.
    Long,
    /// It has met a loop that leads to too many positions to solve on the spot.
    Loop,
    /// It does not fit its part of the memory.
    OutOfRoom,
}
