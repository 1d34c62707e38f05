//! What a search has done.

use std::fmt;

/// The work of a [`Minmax`](crate::Minmax), over all its questions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// Positions expanded by alpha-beta in its look for quick wins.
    pub deepening: u64,
    /// Positions expanded by alpha-beta otherwise.
    pub depth_first: u64,
    /// Positions expanded by proof-number search.
    pub best_first: u64,
    /// Positions listed for the attractor.
    pub breadth_first: u64,
    /// How often alpha-beta started over with a better move order.
    pub restarts: u64,
    /// How often proof-number search looked for regions that the defender can stay in.
    pub closures: u64,
    /// How often proof-number search dropped part of its graph for lack of memory.
    pub prunings: u64,
    /// Positions at which the game's hooks were tested against its rules.
    pub spot_checks: u64,
    /// Positions whose bounds are stored now.
    pub stored: u64,
    /// The bytes in use now.
    pub memory: usize,
}

impl Statistics {
    /// The positions that all methods together have expanded.
    pub fn expanded(&self) -> u64 {
        self.deepening + self.depth_first + self.best_first + self.breadth_first
    }
}

impl fmt::Display for Statistics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { deepening, depth_first, best_first, breadth_first, stored, memory, .. } = self;
        write!(
            f,
            "expanded {deepening} deepening, {depth_first} depth first, {best_first} best first \
             and {breadth_first} breadth first; stored {stored} in {} KiB",
            memory.div_ceil(1 << 10)
        )
    }
}
