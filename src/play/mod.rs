//! Agents, matches between them, and the odds against a fallible opponent.

mod agent;
mod chances;
mod history;
mod matches;
mod odds;

pub use agent::{Agent, DepthLimited, Dice, Perfect, Random};
pub use matches::Match;
pub use odds::{Odds, OddsOptions, Style};
