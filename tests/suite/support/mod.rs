//! Games and reference solvers for the tests.

mod arena;
mod doubled;
mod reference;
mod staged;
mod twinned;

pub use arena::{Node, Spot, TestArena, arenas};
pub use doubled::{Doubled, Twin, doubled};
pub use reference::{plain_minmax, reference_values};
pub use staged::{Coins, Pile, Staged, Unscored, staged_arenas};
pub use twinned::Twinned;

use proptest::test_runner::{Config, RngSeed};

/// Seeded, so that every run tries the same cases.
pub fn cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
