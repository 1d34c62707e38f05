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
mod storage;
#[cfg(feature = "store")]
mod store;
mod strategy;
pub mod study;
mod symmetry;
mod tablebase;
mod topics;
mod value;
mod verify;
mod window;
mod wording;

pub use budget::Budget;
pub use check::check;
pub use error::{Error, Result};
pub use game::Game;
pub use minmax::Minmax;
pub use payoff::{Outcome, Score};
pub use retrograde::{Solution, solve, solve_from};
pub use solver::Solver;
pub use topics::*;
pub use value::{Player, Value};

// The names of the topics can be used from the root too, but are documented only once.
#[cfg(feature = "cluster")]
#[doc(hidden)]
pub use clusters::*;
#[cfg(feature = "store")]
#[doc(hidden)]
pub use files::*;
#[doc(hidden)]
pub use {
    errors::*,
    generic::*,
    graphs::*,
    hooks::*,
    play::{Agent, DepthLimited, Dice, Match, Odds, OddsOptions, Perfect, Random, Style},
    results::*,
    search::*,
    strategies::*,
    tablebases::*,
};

// For the crate's own tests.
#[doc(hidden)]
pub use minmax::{Method, Tuning};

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
