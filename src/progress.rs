//! How far a job has got, and what stopped it.

use std::fmt;
use std::time::Duration;

/// The part of a [`Budget`](crate::Budget) that stopped the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "store", derive(serde::Serialize, serde::Deserialize))]
pub enum Limit {
    /// [`Budget::positions`](crate::Budget::positions).
    Positions,
    /// [`Budget::memory`](crate::Budget::memory).
    Memory,
    /// [`Budget::time`](crate::Budget::time) or [`Budget::deadline`](crate::Budget::deadline).
    Time,
    /// [`Budget::cancel_on`](crate::Budget::cancel_on).
    Cancelled,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Positions => "reached the limit on positions",
            Self::Memory => "reached the memory limit",
            Self::Time => "reached the time limit",
            Self::Cancelled => "cancelled",
        })
    }
}

/// How far a job has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "store", derive(serde::Serialize, serde::Deserialize))]
pub struct Progress {
    /// Positions stored or, for minmax, expanded.
    pub positions: u64,
    /// Bytes in use or about to be.
    pub memory: usize,
    /// Time since the job began.
    pub elapsed: Duration,
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = if self.positions == 1 { "" } else { "s" };
        let (shift, unit) = if self.memory < 10 << 20 { (10, "KiB") } else { (20, "MiB") };
        let (memory, seconds) = (self.memory.div_ceil(1 << shift), self.elapsed.as_secs_f64());
        write!(f, "{} position{plural} ({memory} {unit}, {seconds:.1} s)", self.positions)
    }
}
