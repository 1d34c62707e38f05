//! The exact values that the attractor and walks have found for a search.

use std::hash::Hash;

use crate::arena::States;
use crate::memory;
use crate::value::Value;

/// Positions whose successors are final or here too. They are forgotten all at once, or not at all.
pub(super) struct Solved<State>(Option<(States<State>, Vec<Value>)>);

impl<State: Eq + Hash> Solved<State> {
    pub fn new() -> Self {
        Self(None)
    }

    #[inline(always)]
    pub fn value(&self, state: &State) -> Option<Value> {
        let (states, values) = self.0.as_ref()?;
        Some(values[states.number_of(state)? as usize])
    }

    pub fn len(&self) -> usize {
        self.0.as_ref().map_or(0, |(states, _)| states.len())
    }

    pub fn memory(&self) -> usize {
        self.0.as_ref().map_or(0, |(states, _)| memory_of(states))
    }

    /// What it takes to [`add`](Self::add) these, which copies the smaller set into the larger.
    pub fn memory_to_add(&self, states: &States<State>) -> usize {
        memory_of(states) + memory_of(states).min(self.memory())
    }

    pub fn add(&mut self, states: States<State>, values: Vec<Value>) {
        let mut added = (states, values);
        let Some(kept) = &mut self.0 else { return self.0 = Some(added) };
        if added.1.len() > kept.1.len() {
            std::mem::swap(kept, &mut added);
        }
        let (states, values) = kept;
        for (state, value) in added.0.into_vec().into_iter().zip(added.1) {
            if states.add(state) as usize == values.len() {
                memory::push(values, value);
            }
        }
    }
}

/// The states with a value each.
pub(super) fn memory_of<State: Eq + Hash>(states: &States<State>) -> usize {
    states.memory_with(0) + states.len() * size_of::<Value>()
}
