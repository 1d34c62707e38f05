#![allow(dead_code, unused_imports, missing_docs)]
#[path = "suite/budgets.rs"]
mod budgets;
#[path = "suite/checking.rs"]
mod checking;
#[path = "suite/effort.rs"]
mod effort;
#[path = "suite/long_games.rs"]
mod long_games;
#[path = "suite/lookahead.rs"]
mod lookahead;
#[path = "suite/process_limits.rs"]
mod process_limits;
#[path = "suite/search.rs"]
mod search;
#[path = "suite/search_budgets.rs"]
mod search_budgets;
#[path = "suite/search_slips.rs"]
mod search_slips;
#[path = "suite/solvers.rs"]
mod solvers;
#[path = "suite/support/mod.rs"]
mod support;
