//! Solving backward from the finals.

mod attractor;
mod chains;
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
#[cfg(feature = "cluster")]
pub(crate) use levels::{LevelCodes, descend};
#[cfg(feature = "cluster")]
pub(crate) use propagate::{Access, Counters, seeds_of};
pub use solution::{Counts, Solution, solve, solve_from};

use crate::arena::{Edges, Ledger};
use crate::budget::Meter;
use crate::error::Result;

/// Finds the value of every open position. `held` is the caller's other memory.
pub(crate) fn settle(moves: &Edges, ledger: &mut Ledger, held: usize, meter: &Meter) -> Result<()> {
    if sweep::sweep(moves, ledger, held, meter)? {
        Ok(())
    } else {
        propagate::propagate(moves, ledger, held, meter)
    }
}
