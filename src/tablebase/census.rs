//! The first pass over a tablebase: which indices are used, and which are final.

use std::ops::Range;

use super::Tablebase;
use super::frontier::{GROUP, Group};
use crate::arena::Role;
use crate::budget::Meter;
use crate::error::{Error, Result};
use crate::indexed::Indexed;
use crate::payoff::Payoff;
use crate::platform::with_best_instructions;
use crate::retrograde::Seeds;
use crate::value::Value;

/// Fewer indices than this start no threads.
const PARALLEL_FROM: usize = 1 << 17;

/// What a range of indices holds.
#[derive(Default)]
struct Census {
    used: u64,
    finals: Vec<(usize, Value)>,
}

impl<G: Indexed<P>, P: Payoff> Tablebase<'_, G, P> {
    /// Marks the unused indices and settles the finals. Returns those that are not draws.
    pub(super) fn take_census(&mut self, meter: &Meter) -> Result<Seeds<Group>> {
        let (mut seeds, mut done, count) = (Seeds::new(), 0, self.ledger.len());
        let parts = if count < PARALLEL_FROM { 1 } else { meter.budget.thread_count() * 8 };
        let mut listed = 0;
        while done < count {
            let part_len = (meter.stride(self.positions) * 4).next_multiple_of(GROUP);
            let starts = (done..count).step_by(part_len).take(parts);
            let ranges = starts.map(|start| start..count.min(start + part_len)).collect();
            done += parts * part_len;
            for census in meter.budget.map(ranges, |range| self.survey(range)) {
                let Census { used, finals } = census?;
                self.positions += used;
                for run in finals.chunk_by(|a, b| a.1 == b.1) {
                    let value = run[0].1;
                    let code = self.ledger.code_of(Role::Settled(value));
                    run.iter().for_each(|&(index, _)| self.ledger.set(index, code));
                    if value != Value::DRAW {
                        let level = seeds.entry(value.magnitude()).or_default();
                        let before = level.len();
                        run.iter().for_each(|&(index, _)| Group::push(level, index));
                        listed += level.len() - before;
                    }
                }
            }
            meter.check(self.positions, self.memory() + listed * size_of::<Group>())?;
        }
        Ok(seeds)
    }

    fn survey(&self, indices: Range<usize>) -> Result<Census> {
        let (game, mut census) = (&*self.game, Census::default());
        with_best_instructions(
            #[inline(always)]
            || {
                for index in indices {
                    let Some(state) = game.state_at(index as u64) else {
                        self.ledger.set(index, self.unused);
                        continue;
                    };
                    census.used += 1;
                    if let Some(outcome) = game.outcome(&state) {
                        census.finals.push((index, outcome.into().seen_by(game.player(&state))));
                    } else if game.successors(&state).next().is_none() {
                        return Err(Error::stuck(&state));
                    }
                }
                Ok(census)
            },
        )
    }
}
