//! All integration tests, in one binary so that the generic solvers are compiled once.

mod support;

mod arenas;
mod attractors;
mod budgets;
mod checking;
#[cfg(feature = "cluster")]
mod cluster;
#[cfg(feature = "games")]
mod effort;
#[cfg(all(feature = "games", feature = "store"))]
mod examples;
mod exchanges;
#[cfg(all(feature = "games", feature = "store"))]
mod folders;
#[cfg(feature = "games")]
mod games;
mod graphs;
mod impartial;
#[cfg(feature = "games")]
mod known_results;
#[cfg(all(feature = "games", feature = "store"))]
mod lessons;
#[cfg(feature = "games")]
mod long_games;
mod lookahead;
#[cfg(all(feature = "games", feature = "store"))]
mod morris;
mod numbering;
mod pictures;
mod play;
#[cfg(target_os = "linux")]
mod process_limits;
#[cfg(all(feature = "games", feature = "store"))]
mod saving;
mod search;
mod search_budgets;
mod search_slips;
#[cfg(feature = "games")]
mod sessions;
mod solvers;
#[cfg(all(feature = "games", feature = "store"))]
mod store;
mod strategies;
mod study;
mod tablebases;
#[cfg(feature = "games")]
mod wide_boards;
#[cfg(feature = "games")]
mod word_lists;
