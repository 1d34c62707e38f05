//! Cheap tests of a game's hooks against its four rules. Solvers run them on a sample as they work,
//! because a slip in a hook would otherwise give wrong values in silence.

mod bounds;
mod keys;
mod symmetry;

pub(crate) use bounds::{BOUNDS_COST, bounds, bounds_within_a_ply};
pub(crate) use keys::KeyWitnesses;
pub(crate) use symmetry::{symmetry, symmetry_of_sample};

/// Tests may list this many moves whatever the size of the job, which covers a small game whole.
pub(crate) const FREE_MOVES: usize = 4096;
