//! A tablebase's spending and progress, over all its stages.

use std::cell::Cell;
use std::ops::Range;

use crate::budget::{Budget, Meter};
use crate::error::Result;
use crate::progress::StageProgress;

/// Roughly the share of a stage's work that its census takes.
const CENSUS_SHARE: f64 = 0.4;

pub(crate) struct Gauge<'b> {
    meter: Meter<'b>,
    /// The memory of the finished stages that are held.
    pub held: Cell<usize>,
    /// The shares of all indices that come before the stage at hand, and that lie in it.
    shares: Cell<(f64, f64)>,
}

impl<'b> Gauge<'b> {
    pub fn start(budget: &'b Budget) -> Result<Self> {
        Ok(Self { meter: budget.start()?, held: Cell::new(0), shares: Cell::default() })
    }

    pub fn meter(&self) -> &Meter<'b> {
        &self.meter
    }

    /// Checks the budget, given the positions and the memory of the stage at hand.
    pub fn check(&self, positions: u64, memory: usize) -> Result<()> {
        self.meter.check(positions, memory.saturating_add(self.held.get()))
    }

    pub(super) fn begin_stage(&self, number: usize, stages: &[Range<u64>]) {
        let all = stages.last().map_or(0, |last| last.end).max(1) as f64;
        let Range { start, end } = stages[number];
        self.shares.set((start as f64 / all, (end - start) as f64 / all));
        self.meter.stage.set(Some(StageProgress::new(number, stages.len())));
        self.note_census(0.0);
    }

    /// The census has covered this `share` of the stage.
    pub(super) fn note_census(&self, share: f64) {
        self.note(None, CENSUS_SHARE * share);
    }

    /// The induction is at `plies`, and has settled this `share` of the stage's positions.
    pub(super) fn note_level(&self, plies: u32, share: f64) {
        self.note(Some(plies), CENSUS_SHARE + (1.0 - CENSUS_SHARE) * share);
    }

    fn note(&self, level: Option<u32>, share_of_stage: f64) {
        let (before, within) = self.shares.get();
        let share = before + within * share_of_stage;
        self.meter.stage.update(|stage| stage.map(|stage| stage.at(level, share)));
    }
}
