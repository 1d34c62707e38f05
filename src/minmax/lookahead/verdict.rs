//! What a depth-limited search returns.

use std::fmt;

use crate::value::Value;

/// What a depth-limited search can say about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Proven: this is the value.
    Exact(Value),
    /// Proven: the winner can force this or better. A deeper search could find a larger score, or a
    /// shorter win at the same score. Only a scored game, or a search that probes, gives it.
    AtLeast(Value),
    /// Not proven: the heuristic that minmax backs up, for player One. A drawn final counts as 0.
    Estimate(i32),
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exact(value) => write!(f, "{value}"),
            Self::AtLeast(value) => write!(f, "{value}, or better"),
            Self::Estimate(estimate) => write!(f, "unproven, estimated at {estimate:+} for One"),
        }
    }
}

/// The move that a depth-limited search chose.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice<Move> {
    /// The first of the moves that look best. With [`Verdict::Exact`], the first that is proven to
    /// keep the value.
    pub best_move: Move,
    /// What the search says about the position.
    pub verdict: Verdict,
    /// The plies that it looked ahead, in full.
    pub depth: u32,
}
