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
    /// Where a tablebase is in its stages.
    pub stage: Option<StageProgress>,
}

/// Where a [`Tablebase`](crate::Tablebase) is in its stages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "store", derive(serde::Serialize, serde::Deserialize))]
pub struct StageProgress {
    /// The stage at hand, counted from 0.
    pub number: u32,
    /// How many stages there are.
    pub count: u32,
    /// The plies to the end of the positions being settled, once the first pass over the stage is done.
    pub level: Option<u32>,
    millionths_done: u32,
}

impl StageProgress {
    pub(crate) fn new(number: usize, count: usize) -> Self {
        Self { number: number as u32, count: count as u32, level: None, millionths_done: 0 }
    }

    pub(crate) fn at(self, level: Option<u32>, share_done: f64) -> Self {
        Self { level, millionths_done: (share_done * 1e6) as u32, ..self }
    }

    /// An estimate of how much of the work on all stages is done, from 0 to 1. It never falls.
    pub fn share_done(&self) -> f64 {
        f64::from(self.millionths_done) / 1e6
    }
}

impl fmt::Display for StageProgress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "stage {} of {}", self.number + 1, self.count)?;
        self.level.map_or(Ok(()), |level| write!(f, ", level {level}"))?;
        write!(f, ", {}% done", self.millionths_done / 10_000)
    }
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = if self.positions == 1 { "" } else { "s" };
        let (shift, unit) = if self.memory < 10 << 20 { (10, "KiB") } else { (20, "MiB") };
        let (memory, seconds) = (self.memory.div_ceil(1 << shift), self.elapsed.as_secs_f64());
        write!(f, "{} position{plural} ({memory} {unit}, {seconds:.1} s)", self.positions)?;
        self.stage.map_or(Ok(()), |stage| write!(f, " in {stage}"))
    }
}
