//! States, moves and values together.

use crate::error::{Error, Result};
use crate::storage::{Edges, States, Values};

/// Positions with their moves, numbered in the order that they were found.
#[derive(Debug)]
pub(crate) struct Graph<State> {
    pub states: States<State>,
    pub moves: Edges,
    pub values: Values,
}

impl<State: Eq + std::hash::Hash> Graph<State> {
    pub fn new(starts: impl IntoIterator<Item = State>) -> Self {
        let mut states = States::new();
        for start in starts {
            states.add(start);
        }
        Self { states, moves: Edges::new(), values: Values::new(0) }
    }

    pub fn memory_with(&self, extra_states: usize) -> usize {
        self.states.memory_with(extra_states) + self.moves.memory() + self.values.memory()
    }

    pub fn ensure_room_for(&self, moves: usize) -> Result<()> {
        ensure_room(&self.states, &self.moves, moves)
    }
}

/// Refuses a graph that its 32-bit numbers could not describe after `more` more moves.
pub(super) fn ensure_room<State: Eq + std::hash::Hash>(
    states: &States<State>,
    moves: &Edges,
    more: usize,
) -> Result<()> {
    Error::ensure_at_most(states.len() + more, States::<State>::MAX, "positions")?;
    Error::ensure_at_most(moves.edge_count() + more, Edges::MAX, "moves")
}
