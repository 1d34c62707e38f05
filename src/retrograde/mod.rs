//! Solving backward from the finals.

mod attractor;
mod chains;
mod counters;
mod exploration;
mod graph_solution;
mod levels;
mod propagate;
mod solution;
mod sweep;
#[cfg(test)]
mod tests;
mod thin;

pub use attractor::Attractor;
pub(crate) use exploration::Exploration;
pub use graph_solution::GraphSolution;
pub use solution::{Counts, Solution, solve, solve_from};
#[cfg(feature = "cluster")]
pub(crate) use {
    counters::{Access, Counters},
    levels::{LevelCodes, descend},
    propagate::seeds_of,
};

use crate::budget::Meter;
use crate::error::Result;
use crate::storage::{Edges, Values};

/// Finds the value of every open position. `held` is the caller's other memory.
pub(crate) fn settle(moves: &Edges, values: &mut Values, held: usize, meter: &Meter) -> Result<()> {
    if sweep::sweep(moves, values, held, meter)? {
        Ok(())
    } else {
        propagate::propagate(moves, values, held, meter)
    }
}
