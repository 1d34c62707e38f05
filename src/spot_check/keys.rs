//! Testing that no two states share a key.

use std::fmt::Debug;

use crate::error::{Error, Fault, Result};
use crate::game::Game;
use crate::payoff::Payoff;

const SLOTS: usize = 1 << 11;
/// After this many sampled keys, only half as many are sampled. So the slots always span a good
/// part of the whole search, and the cost vanishes.
const SAMPLES_PER_RATE: u32 = 1 << 12;

/// The latest states that had some of the keys. The sample goes by key, so where two states share
/// one, both are in it or neither.
pub(crate) struct KeyWitnesses<State> {
    slots: Vec<Option<State>>,
    /// A key is sampled if it scrambles to at most this.
    most: u64,
    samples: u32,
}

impl<State: Clone + Eq + Debug> KeyWitnesses<State> {
    pub fn new() -> Self {
        Self { slots: Vec::new(), most: u64::MAX, samples: 0 }
    }

    /// Fails if another state has been seen with the key of `state`.
    #[inline(always)]
    pub fn attest<G: Game<P, State = State>, P: Payoff>(
        &mut self,
        game: &G,
        state: &State,
    ) -> Result<()> {
        let Some(key) = game.wide_key(state) else { return Ok(()) };
        let scrambled = (key as u64 ^ (key >> 64) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        if scrambled <= self.most { self.compare(game, state.clone(), key) } else { Ok(()) }
    }

    #[cold]
    fn compare<G: Game<P, State = State>, P: Payoff>(
        &mut self,
        game: &G,
        state: State,
        key: u128,
    ) -> Result<()> {
        self.slots.resize(SLOTS, None);
        self.samples += 1;
        if self.samples.is_multiple_of(SAMPLES_PER_RATE) {
            self.most /= 2;
        }
        match &mut self.slots[crate::storage::hash_of(&key) as usize % SLOTS] {
            Some(other) if *other != state && game.wide_key(other) == Some(key) => {
                Err(Error::slip(
                    Fault::Key,
                    format!("{other:?} and {state:?} share the `key` {key:#x}"),
                ))
            }
            slot => {
                *slot = Some(state);
                Ok(())
            }
        }
    }
}
