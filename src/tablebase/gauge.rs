//! A tablebase's spending, over all its stages.

use std::cell::Cell;

use crate::budget::{Budget, Meter};
use crate::error::Result;

pub(crate) struct Gauge<'b> {
    meter: Meter<'b>,
    /// The memory of the finished stages that are held.
    pub held: Cell<usize>,
}

impl<'b> Gauge<'b> {
    pub fn start(budget: &'b Budget) -> Result<Self> {
        Ok(Self { meter: budget.start()?, held: Cell::new(0) })
    }

    pub fn meter(&self) -> &Meter<'b> {
        &self.meter
    }

    /// Checks the budget, given the positions and the memory of the stage at hand.
    pub fn check(&self, positions: u64, memory: usize) -> Result<()> {
        self.meter.check(positions, memory.saturating_add(self.held.get()))
    }
}
