//! Measuring a game, and finding its puzzles.

mod games;
mod puzzles;
mod stats;
mod table;
mod tour;

pub use games::Games;
pub use puzzles::{Puzzle, PuzzleSearch, Puzzles};
pub use stats::Stats;

pub use crate::strategy::FoldedStrategy;
