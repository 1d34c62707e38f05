//! Listing all that some positions reach, and then solving it.

use std::hash::Hash;

use super::propagate::{is_worth_a_copy, propagate, propagate_in_place};
use super::sweep::sweep;
use super::thin::Thinning;
use crate::arena::{Graph, Settled, explore_on};
use crate::budget::Meter;
use crate::error::Result;
use crate::game::Game;
use crate::payoff::Payoff;
use crate::spot_check;
use crate::storage::{States, Values};

pub(crate) struct Exploration<State> {
    graph: Graph<State>,
    thinning: Thinning,
}

impl<State: Eq + Hash + Send + Sync> Exploration<State> {
    /// For a graph whose positions all wait to be expanded.
    pub fn new<P: Payoff>(graph: Graph<State>) -> Self {
        Self { graph, thinning: Thinning::new(P::IS_SCORED) }
    }

    pub fn listed(&self) -> u64 {
        self.graph.states.len() as u64
    }

    pub fn moves_listed(&self) -> u64 {
        (self.graph.moves.edge_count() + self.thinning.dropped) as u64
    }

    pub fn memory(&self) -> usize {
        self.graph.memory_with(0)
    }

    /// The positions that are expanded, for each that still waits. It stays small while the list
    /// explodes, and grows as the list nears its end.
    pub fn maturity(&self) -> f64 {
        let (expanded, listed) = (self.graph.values.len(), self.graph.states.len());
        expanded as f64 / (listed - expanded).max(1) as f64
    }

    /// Lists the rest, taking a state to which `settled` gives a value as final. If `meter` stops
    /// that, it can go on later.
    pub fn finish<G: Game<P, State = State>, P: Payoff>(
        &mut self,
        game: &G,
        settled: Settled<State>,
        meter: &Meter,
    ) -> Result<()> {
        let tidy = &mut |graph: &mut _| self.thinning.tidy(graph, meter.budget);
        explore_on(game, &mut self.graph, settled, tidy, meter)
    }

    /// The positions of a finished list, and their values.
    pub fn solve<G: Game<P, State = State>, P: Payoff>(
        self,
        game: &G,
        meter: &Meter,
    ) -> Result<(States<State>, Values)> {
        spot_check::symmetry_of_sample(
            game,
            self.graph.states.as_slice(),
            self.moves_listed() as usize,
        )?;
        let Graph { mut states, moves, mut values } = self.graph;
        let held = states.memory_with(0);
        if sweep(&moves, &mut values, held, meter)? {
            // Every position is settled.
        } else if is_worth_a_copy(&moves, &values, held, meter) {
            propagate(&moves, &mut values, held, meter)?;
        } else {
            let in_place = |held| propagate_in_place(moves, &mut values, held, meter);
            states.without_index(meter.budget, in_place)?;
        }
        Ok((states, values))
    }
}
