//! Noticing that a search runs in circles, at no cost to one that stays shallow.

use std::hash::Hash;

use foldhash::HashSet;

use crate::value::Value;

/// A check of a long path remembers only about this many of its states.
const SAMPLE: usize = 4096;

pub(super) struct LoopCheck {
    /// The part of the path before this depth is not searched for loops.
    floor: usize,
    /// The search pauses at this depth.
    pub depth: usize,
}

impl LoopCheck {
    /// A path is first checked at this length, and then each time that it quadruples.
    pub const FIRST_CHECK: usize = 64;

    pub fn below(floor: usize) -> Self {
        Self { floor, depth: floor + Self::FIRST_CHECK }
    }

    pub fn postpone(&mut self) {
        self.depth = (self.floor + (self.depth - self.floor) * 4).min(Value::MAX_PLIES as usize);
    }

    pub fn find_loop<'s, State: Eq + Hash>(
        &self,
        path: impl Iterator<Item = &'s State>,
    ) -> Option<&'s State> {
        let every = ((self.depth - self.floor) / SAMPLE).next_power_of_two();
        find_repeat(path.skip(self.floor), every)
    }
}

/// A state that comes twice. Only one state in `every`, a power of two, is remembered, so a loop may
/// have to go round a little longer before it shows.
pub(super) fn find_repeat<'s, State: Eq + Hash>(
    path: impl Iterator<Item = &'s State>,
    every: usize,
) -> Option<&'s State> {
    let mut sample = HashSet::default();
    let mut is_repeated = |depth: usize, state| {
        if depth & (every - 1) == 0 { !sample.insert(state) } else { sample.contains(state) }
    };
    path.enumerate().find(|&(depth, state)| is_repeated(depth, state)).map(|(_, state)| state)
}
