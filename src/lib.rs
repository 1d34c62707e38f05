#![doc = include_str!("../README.md")]

// Unit tests share the arenas of the other tests, which name the crate.
#[cfg(test)]
extern crate self as attractor;

mod arena;
mod budget;
mod check;
#[cfg(feature = "cluster")]
mod cluster;
mod error;
mod game;
#[cfg(feature = "games")]
pub mod games;
mod held;
pub mod impartial;
mod indexed;
mod knowledge;
mod labels;
mod memory;
mod minmax;
pub mod moves;
pub mod numbering;
mod payoff;
mod picture;
mod platform;
pub mod play;
mod progress;
mod retrograde;
mod shifts;
mod solver;
mod spot_check;
#[cfg(feature = "store")]
mod store;
mod strategy;
pub mod study;
mod symmetry;
mod tablebase;
mod value;
mod verify;
mod window;
mod wording;

pub use arena::{Arena, GraphGame};
pub use budget::{Budget, Limit, Progress};
pub use check::{Coverage, check, check_index, check_index_up_to, check_up_to};
#[cfg(feature = "cluster")]
pub use cluster::{Cluster, Summary};
pub use error::{Error, Fault, FileProblem, Result};
pub use game::{Game, Plain, replay};
pub use held::Held;
pub use indexed::Indexed;
pub use knowledge::{Bounds, Candidate, Goal};
pub use minmax::{Choice, Lookahead, Minmax, Statistics, Verdict, Viewpoint};
#[doc(hidden)]
pub use minmax::{Method, Tuning};
pub use payoff::{Outcome, Payoff, Score};
pub use picture::Picture;
pub use play::{Agent, DepthLimited, Dice, Match, Odds, OddsOptions, Perfect, Random, Style};
pub use progress::StageProgress;
pub use retrograde::{Attractor, Counts, GraphSolution, Solution, solve, solve_from};
pub use solver::{Ending, Line, Solver};
#[cfg(feature = "store")]
pub use store::{SavedSolution, SavedTablebase};
pub use strategy::{Sheet, Strategy};
pub use tablebase::{MoverCounts, Tablebase};
pub use value::{Player, Value};
pub use window::Window;

/// Runs the code in the manual as tests.
#[cfg(all(doctest, feature = "games", feature = "store"))]
#[doc = include_str!("../docs/files.md")]
#[doc = include_str!("../docs/impartial.md")]
#[doc = include_str!("../docs/lessons.md")]
#[doc = include_str!("../docs/modelling.md")]
#[doc = include_str!("../docs/search.md")]
#[doc = include_str!("../docs/strategies.md")]
#[doc = include_str!("../docs/study.md")]
#[doc = include_str!("../docs/tablebases.md")]
struct Manual;
