//! What a search leaves to the attractor: loops, which it cannot value, and long narrow games.

use std::hash::Hash;

use foldhash::HashSet;

use crate::arena::{Graph, Ledger, Role, States, explore};
use crate::budget::Meter;
use crate::error::Result;
use crate::game::Game;
use crate::retrograde::settle;
use crate::value::Value;

/// The exact values of some loops and of all that they can reach. Never evicted.
pub(super) struct Loops<State>(Option<(States<State>, Ledger)>);

impl<State: Clone + Eq + Hash + Sync> Loops<State> {
    pub fn new() -> Self {
        Self(None)
    }

    #[inline(always)]
    pub fn value(&self, state: &State) -> Option<Value> {
        let (states, ledger) = self.0.as_ref()?;
        Some(ledger.value(states.number_of(state)? as usize))
    }

    pub fn len(&self) -> usize {
        self.0.as_ref().map_or(0, |(states, _)| states.len())
    }

    pub fn memory(&self) -> usize {
        self.0.as_ref().map_or(0, |(states, ledger)| states.memory_with(0) + ledger.memory())
    }

    /// Solves all that `start` can reach, stopping at what is solved already. See [`explore`] for
    /// `widest`.
    pub fn solve<G: Game<State = State>>(
        &mut self,
        game: &G,
        start: State,
        widest: usize,
        meter: &Meter,
    ) -> Result<()> {
        let Graph { states: new_states, moves, ledger: mut new_ledger } =
            explore(game, [start], |state| self.value(state), widest, meter)?;
        settle(&moves, &mut new_ledger, new_states.memory_with(0), meter)?;
        drop(moves);
        let Some((states, ledger)) = &mut self.0 else {
            self.0 = Some((new_states, new_ledger));
            return Ok(());
        };
        meter.check(new_states.len() as u64, 2 * new_states.memory_with(0))?;
        for (position, state) in new_states.as_slice().iter().enumerate() {
            if states.add(state.clone()) as usize == ledger.len() {
                ledger.push(Role::Settled(new_ledger.value(position)));
            }
        }
        Ok(())
    }
}

/// A state that comes twice on a path of `len` states. Only a sample is remembered, so a loop may
/// have to go round a little longer before it shows.
pub(super) fn repeated<'s, State: Eq + Hash>(
    path: impl Iterator<Item = &'s State>,
    len: usize,
) -> Option<&'s State> {
    let (mut sample, every) = (HashSet::default(), (len / 4096).next_power_of_two());
    let mut is_repeated = |depth: usize, state| {
        if depth & (every - 1) == 0 { !sample.insert(state) } else { sample.contains(state) }
    };
    path.enumerate().find(|&(depth, state)| is_repeated(depth, state)).map(|(_, state)| state)
}
