//! Listing all that a position can reach, for the attractor to solve. Nothing is quicker on a game
//! that is one big loop, or long and narrow.

use super::facts::Facts;
use super::solved::Solved;
use crate::arena::{Graph, explore_on};
use crate::budget::Meter;
use crate::error::Result;
use crate::game::Game;
use crate::payoff::Payoff;
use crate::retrograde::settle;
use crate::spot_check;

pub(super) struct BreadthFirst<State>(Graph<State>);

impl<State: Clone + Eq + std::hash::Hash> BreadthFirst<State> {
    pub fn new(root: State) -> Self {
        Self(Graph::new([root]))
    }

    pub fn listed(&self) -> u64 {
        self.0.states.len() as u64
    }

    pub fn moves_listed(&self) -> u64 {
        self.0.moves.edge_count() as u64
    }

    pub fn memory(&self) -> usize {
        self.0.memory_with(0)
    }

    /// The positions that are expanded, for each that still waits. It stays small while the list
    /// explodes, and grows as the list nears its end.
    pub fn maturity(&self) -> f64 {
        let (expanded, listed) = (self.0.ledger.len(), self.0.states.len());
        expanded as f64 / (listed - expanded).max(1) as f64
    }

    /// Lists the rest. If `meter` stops that, it can go on later.
    pub fn explore<G: Game<P, State = State>, P: Payoff>(
        &mut self,
        facts: Facts<G, P>,
        solved: &Solved<State>,
        meter: &Meter,
    ) -> Result<()>
    where
        State: Sync,
    {
        let settled = |state: &State| solved.value(state).or_else(|| facts.probes.value(state));
        explore_on(facts.game, &mut self.0, settled, meter)
    }

    /// Adds the values of the whole list to `solved`.
    pub fn solve<G: Game<P, State = State>, P: Payoff>(
        self,
        game: &G,
        solved: &mut Solved<State>,
        meter: &Meter,
    ) -> Result<()> {
        let Graph { states, moves, mut ledger } = self.0;
        spot_check::symmetry_of_sample(game, states.as_slice(), moves.edge_count())?;
        settle(&moves, &mut ledger, states.memory_with(0), meter)?;
        drop(moves);
        meter.check(states.len() as u64, solved.memory_to_add(&states))?;
        solved.add(states, (0..ledger.len()).map(|position| ledger.value(position)).collect());
        Ok(())
    }
}
