//! Playing: a person against a solver, agents against each other, and the odds against a fallible
//! opponent.

mod agent;
mod chances;
mod history;
mod level;
mod matches;
mod odds;
mod session;

pub use agent::{Agent, DepthLimited, Dice, Perfect, Random};
pub use level::Level;
pub use matches::Match;
pub use odds::{Odds, OddsOptions, Style};
pub use session::{Session, read_move};
