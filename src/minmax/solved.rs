//! The exact values of what a search has handed over.

use std::hash::Hash;

use crate::arena::States;
use crate::memory;
use crate::value::Value;

/// Positions whose successors are all here too. Never evicted.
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
        let states = self.0.as_ref().map_or(0, |(states, _)| states.memory_with(0));
        states + self.len() * size_of::<Value>()
    }

    pub fn extend(&mut self, new_states: States<State>, new_values: Vec<Value>) {
        let Some((states, values)) = &mut self.0 else {
            self.0 = Some((new_states, new_values));
            return;
        };
        for (state, value) in new_states.into_vec().into_iter().zip(new_values) {
            if states.add(state) as usize == values.len() {
                memory::push(values, value);
            }
        }
    }
}
