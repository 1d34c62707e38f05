//! Solving the stages of a game one after another, wherever the finished ones are kept.

use std::marker::PhantomData;
use std::ops::Range;

use super::cells::Packing;
use super::gauge::Gauge;
use super::spot_check::spot_check;
use super::stage::{CHUNK, Stage};
use super::table::Table;
use crate::budget::Budget;
use crate::error::{Error, Fault, Result};
use crate::indexed::Indexed;
use crate::payoff::Payoff;

/// The stages of a game, if they cut up its indices as they must.
pub(crate) fn stages_of<G: Indexed<P>, P: Payoff>(game: &G) -> Result<Vec<Range<u64>>> {
    let (stages, count) = (game.stages(), game.index_count());
    let follows =
        |end, stage: &Range<u64>| (stage.start == end && end <= stage.end).then_some(stage.end);
    if stages.iter().try_fold(0, follows) == Some(count) {
        return Ok(stages);
    }
    let reason = format!("`stages` must run from 0 to {count} with no gap or overlap: {stages:?}");
    Err(Error::slip(Fault::Index, reason))
}

pub(crate) struct Plan<'a, G, P> {
    pub game: &'a G,
    pub stages: Vec<Range<u64>>,
    pub gauge: Gauge<'a>,
    payoff: PhantomData<P>,
}

impl<'a, G: Indexed<P>, P: Payoff> Plan<'a, G, P> {
    pub fn new(game: &'a G, budget: &'a Budget) -> Result<Self> {
        let (gauge, stages) = (Gauge::start(budget)?, stages_of(game)?);
        Ok(Self { game, stages, gauge, payoff: PhantomData })
    }

    /// Refuses at once a job that must hold more `indices` than fit, or whose hooks are wrong.
    pub fn vet(&self, indices: u64) -> Result<()> {
        let indices = usize::try_from(indices).unwrap_or(usize::MAX);
        self.gauge.check(0, Packing::for_codes(0).memory(indices))?;
        Error::ensure_at_most(indices / CHUNK, u32::MAX as usize, "times 1024 indices in memory")?;
        spot_check(self.game, &self.stages, &self.gauge)
    }

    /// Solves one stage. `earlier` and `fetch` are as in [`Stage::take_census`].
    pub fn solve(
        &self,
        number: usize,
        earlier: &mut Vec<Table>,
        fetch: impl Fn(u64, usize) -> Result<Table>,
    ) -> Result<Table> {
        self.gauge.begin_stage(number, &self.stages);
        let mut stage = Stage::new(self.game, self.stages[number].clone(), &self.gauge)?;
        stage.take_census(earlier, fetch)?;
        stage.induce()?;
        Ok(stage.table)
    }
}
