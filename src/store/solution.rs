//! Saving solutions. A state's block follows from a hash of its serialised bytes, so one block
//! answers a query, and the parts that a cluster saves need no merging.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::fmt::Debug;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::audit::{FINALS, digest, holds_start, sample};
use super::writer::{DRAFT_PREFIX, Draft, serialise};
use super::{Contents, Kind, mix};
use crate::budget::Budget;
use crate::error::{FileProblem, Result};
use crate::game::Game;
use crate::payoff::Payoff;
use crate::retrograde::Solution;
use crate::solver::Solver;
use crate::storage::{Code, Edges, States, Values};

const STATES_PER_BLOCK: usize = 1024;

/// Which share of a solution a file holds: the states whose hash, modulo `count`, is `number`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Part {
    pub number: u32,
    pub count: u32,
    /// The same in all parts that were solved together.
    pub run: u64,
}

impl Part {
    const WHOLE: Self = Self { number: 0, count: 1, run: 0 };
}

/// A hash that is the same on every platform and in every release: FNV-1a of the serialised state,
/// then mixed, because FNV's low bits depend only on the low bits of each byte.
#[inline]
pub(crate) fn stable_hash(state: &impl Serialize) -> u64 {
    struct Fnv(u64);
    impl postcard::ser_flavors::Flavor for Fnv {
        type Output = u64;
        type PushError = Infallible;
        type FinalizeError = Infallible;

        #[inline]
        fn try_push(&mut self, byte: u8) -> Result<(), Infallible> {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
            Ok(())
        }

        fn finalize(self) -> Result<u64, Infallible> {
            Ok(self.0)
        }
    }
    // A state that cannot be serialised is reported when it is written.
    mix(postcard::serialize_with_flavor(state, Fnv(0xcbf2_9ce4_8422_2325)).unwrap_or(0))
}

pub(super) fn block_of(hash: u64, blocks: usize) -> usize {
    (hash >> 32) as usize % blocks.max(1)
}

/// The number that identifies a state, and all that fold with it, in a [`digest`].
pub(super) fn name_of<G: Game<P, State: Serialize>, P: Payoff>(game: &G, state: &G::State) -> u64 {
    stable_hash(&game.canonical(state.clone()))
}

impl<G: Game<P, State: Serialize + DeserializeOwned>, P: Payoff> Solution<'_, G, P> {
    /// Saves the solution, to be opened as a [`SavedSolution`](crate::SavedSolution). `label`
    /// should name the game and all its parameters. If saving fails or is killed, an older file at
    /// `path` stays whole. A link is written through, and an older file's permissions are kept.
    ///
    /// States that are equal must serialise alike, as they do with derived traits.
    ///
    /// # Errors
    ///
    /// [`Error::File`](crate::Error::File), also if any state does not read back as it was. Or
    /// [`Error::Stopped`](crate::Error::Stopped) under the solver's budget. Its time limits do not
    /// apply, so that what was solved just in time is not lost.
    /// [`Error::Refuted`](crate::Error::Refuted) if the values near the start contradict the rules.
    pub fn save(&self, path: impl AsRef<Path>, label: &str) -> Result<()> {
        let (part, positions) = ((Part::WHOLE, holds_start(self)?), (&self.states, &self.values));
        save_part(self.game(), path.as_ref(), label, part, positions, self.budget())?.publish()
    }
}

pub(crate) fn save_part<G: Game<P, State: Serialize + DeserializeOwned>, P: Payoff>(
    game: &G,
    path: &Path,
    label: &str,
    (part, holds_start): (Part, bool),
    (states, values): (&States<G::State>, &Values),
    budget: &Budget,
) -> Result<Draft> {
    let (budget, draft) = (budget.clone().untimed(), Draft::new(path, DRAFT_PREFIX)?);
    let memory = states.memory_with(0) + values.memory() + states.len() * 2 * size_of::<u32>();
    let (meter, states, positions) = (budget.start()?, states.as_slice(), states.len() as u64);
    meter.check(0, memory)?;

    let landmark = |position: usize| {
        let mut bytes = serialise(&states[position])?;
        bytes.push(digest(game, &states[position], |state| name_of(game, state)));
        Ok::<_, FileProblem>(bytes)
    };
    let sample = sample(positions, positions, |_| true).into_iter().map(|it| it as usize);
    let is_final = |position: usize| game.outcome(&states[position]).is_some();
    let landmarks = finals(values, is_final).chain(sample).map(landmark).collect::<Result<_, _>>();
    let contents = Contents {
        kind: Kind::Solution(part),
        label: label.into(),
        positions,
        holds_start,
        landmarks: landmarks.map_err(|problem| draft.error(problem))?,
        palette: values.palette().iter().map(|value| value.0).collect(),
    };

    let blocks = states.len().div_ceil(STATES_PER_BLOCK).max(1);
    let homes: Vec<u32> =
        states.iter().map(|state| block_of(stable_hash(state), blocks) as u32).collect();
    let members = Edges::group(blocks, || homes.iter().copied().zip(0..), &budget);
    drop(homes);
    let block = |number: usize| {
        let entry = |&position: &u32| (&states[position as usize], values.code(position as usize));
        serialise_faithfully(&members.of(number as u32).iter().map(entry).collect::<Vec<_>>())
    };
    let check = |share| meter.check((positions as f64 * share) as u64, memory);
    draft.write(contents, (blocks, block), &budget, check)
}

/// The first final with each score, for up to [`FINALS`] scores.
fn finals(values: &Values, is_final: impl Fn(usize) -> bool) -> impl Iterator<Item = usize> {
    let mut finals = BTreeMap::new();
    for position in 0..values.len() {
        let value = values.value(position);
        let may_be_final = finals.len() < FINALS && value.plies().is_none_or(|plies| plies == 0);
        if may_be_final && !finals.contains_key(&value) && is_final(position) {
            finals.insert(value, position);
        }
    }
    finals.into_values()
}

/// Serialises a block, and makes sure that each state reads back as it was. The format does not
/// describe itself, so some of serde's attributes write what cannot be read.
fn serialise_faithfully<State: Serialize + DeserializeOwned + Eq + Debug>(
    entries: &[(&State, Code)],
) -> Result<Vec<u8>, FileProblem> {
    let bytes = serialise(&entries)?;
    let mut rest = &bytes[serialise(&entries.len())?.len()..];
    for &(state, code) in entries {
        let failure = match postcard::take_from_bytes::<(State, Code)>(rest) {
            Ok((copy, after)) if (&copy.0, copy.1) == (state, code) => {
                rest = after;
                continue;
            }
            Ok(((copy, _), _)) => format!("reads back as {copy:?}"),
            Err(_) => "cannot be read back".into(),
        };
        return Err(FileProblem::Unserialisable(format!(
            "{state:?} {failure}. Files cannot hold serde's `tag`, `untagged`, `flatten` or `skip`"
        )));
    }
    Ok(bytes)
}
