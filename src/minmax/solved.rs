//! The exact values that the attractor has found for a search.

use std::hash::Hash;

use crate::storage::{Role, States, Values};
use crate::value::Value;

/// Unlike the table, it evicts nothing: its positions are forgotten all at once, or not at all.
pub(super) struct Solved<State>(Option<(States<State>, Values)>);

impl<State: Eq + Hash> Solved<State> {
    pub fn new() -> Self {
        Self(None)
    }

    #[inline(always)]
    pub fn value(&self, state: &State) -> Option<Value> {
        let (states, values) = self.0.as_ref()?;
        Some(values.value(states.number_of(state)? as usize))
    }

    pub fn len(&self) -> usize {
        self.0.as_ref().map_or(0, |(states, _)| states.len())
    }

    pub fn memory(&self) -> usize {
        self.0.as_ref().map_or(0, memory_of)
    }

    /// What it takes to [`add`](Self::add) these, which copies the smaller set into the larger.
    pub fn memory_to_add(&self, added: &(States<State>, Values)) -> usize {
        memory_of(added) + memory_of(added).min(self.memory())
    }

    pub fn add(&mut self, mut added: (States<State>, Values)) {
        let Some(kept) = &mut self.0 else { return self.0 = Some(added) };
        if added.0.len() > kept.0.len() {
            std::mem::swap(kept, &mut added);
        }
        let (states, values) = kept;
        for (position, state) in added.0.into_vec().into_iter().enumerate() {
            if states.add(state) as usize == values.len() {
                values.push(Role::Settled(added.1.value(position)));
            }
        }
    }
}

fn memory_of<State: Eq + Hash>((states, values): &(States<State>, Values)) -> usize {
    states.memory_with(0) + values.memory()
}
