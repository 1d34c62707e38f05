//! Sharing the memory. Each method may take the part that the policy allows it, and the table takes
//! what is left.

use super::{Engine, Job};
use crate::game::Game;
use crate::minmax::policy::{self, Method};
use crate::payoff::Payoff;
use crate::retrograde::Exploration;

impl<G: Game<P>, P: Payoff> Engine<G, P> {
    pub(super) fn memory(&self) -> usize {
        self.memory_beside_table() + self.proven.table.memory(self.heap_per_state)
    }

    fn memory_beside_table(&self) -> usize {
        let methods = Method::ALL.map(|method| self.memory_of(method));
        methods.iter().sum::<usize>() + self.proven.solved.memory()
    }

    fn memory_of(&self, method: Method) -> usize {
        match method {
            Method::Deepening | Method::DepthFirst => {
                self.alpha_beta[method as usize].memory(self.heap_per_state)
            }
            Method::BestFirst => self.best_first.memory(),
            Method::BreadthFirst => self.breadth_first.as_ref().map_or(0, Exploration::memory),
        }
    }

    /// Brings the memory within the limit after `method` has run. False if that takes dropping it.
    pub(super) fn share_memory(&mut self, job: &Job<G, P>, method: Method) -> bool {
        let maturity = self.breadth_first.as_ref().map_or(0.0, Exploration::maturity);
        let is_within_part = |engine: &Self| {
            let own = engine.memory_of(method);
            job.meter
                .budget
                .has_room_for(own.saturating_mul(policy::memory_parts(method, maturity)))
        };
        // A graph can give way without losing what is proven, and the table cannot.
        let fits =
            |engine: &Self| is_within_part(engine) && job.meter.has_room_for(engine.memory());
        if method == Method::BestFirst && !fits(self) {
            self.best_first.prune(job.facts.game, &mut self.proven.table);
        }
        if !is_within_part(self) {
            return false;
        }
        self.fit_table(job);
        job.meter.has_room_for(self.memory())
    }

    pub(super) fn fit_table(&mut self, job: &Job<G, P>) {
        let latest = self.alpha_beta.iter().filter_map(|search| search.path().next_back());
        let heap =
            latest.chain([job.root]).map(|state| job.meter.heap_of(job.facts.game, state)).max();
        // Quick to rise and slow to fall, so that it errs on the safe side.
        self.heap_per_state = heap.unwrap_or(0).max(self.heap_per_state - self.heap_per_state / 64);

        let is_large = self.proven.table.memory(0) >= self.tuning.large_table;
        self.proven.table.is_large = is_large;
        for search in &mut self.alpha_beta {
            search.adapt_leaf_table(is_large, self.heap_per_state, job.meter);
        }
        let beside = self.memory_beside_table();
        self.proven
            .table
            .resize(self.heap_per_state, |table| job.meter.has_room_for(beside + table));
    }
}
