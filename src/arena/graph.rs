//! States, moves and values together.

use super::edges::Edges;
use super::ledger::{Ledger, Role};
use super::states::States;
use crate::budget::Meter;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::payoff::Payoff;

/// Positions with their moves, numbered in the order that they were found.
#[derive(Debug)]
pub(crate) struct Graph<State> {
    pub states: States<State>,
    pub moves: Edges,
    pub ledger: Ledger,
}

impl<State: Eq + std::hash::Hash> Graph<State> {
    pub fn new(starts: impl IntoIterator<Item = State>) -> Self {
        let mut states = States::new();
        for start in starts {
            states.add(start);
        }
        Self { states, moves: Edges::new(), ledger: Ledger::new(0) }
    }

    /// Explores from `start` one position at a time, for callers that choose which moves to follow.
    /// `expand` gives a position's role, and pushes the states that its moves lead to.
    pub fn select<G: Game<P, State = State>, P: Payoff>(
        game: &G,
        start: State,
        meter: &Meter,
        mut expand: impl FnMut(&State, &mut Vec<State>) -> Result<Role>,
    ) -> Result<Self> {
        let (mut graph, mut nexts) = (Self::new([start]), Vec::new());
        while graph.moves.len() < graph.states.len() {
            if meter.is_due(graph.moves.len()) {
                graph.states.calibrate(|state| meter.heap_of(game, state));
                meter.check(graph.states.len() as u64, graph.memory_with(0))?;
            }
            let role = expand(&graph.states.as_slice()[graph.moves.len()], &mut nexts)?;
            graph.ensure_room_for(nexts.len())?;
            nexts.drain(..).for_each(|next| graph.moves.push(graph.states.add(next)));
            graph.moves.end_list();
            graph.ledger.push(role);
        }
        Ok(graph)
    }

    pub fn memory_with(&self, extra_states: usize) -> usize {
        self.states.memory_with(extra_states) + self.moves.memory() + self.ledger.memory()
    }

    /// Refuses a graph that its 32-bit numbers could not describe after `moves` more moves.
    pub fn ensure_room_for(&self, moves: usize) -> Result<()> {
        Error::ensure_at_most(self.states.len() + moves, States::<State>::MAX, "positions")?;
        Error::ensure_at_most(self.moves.edge_count() + moves, Edges::MAX, "moves")
    }
}
