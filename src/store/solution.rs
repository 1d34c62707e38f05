//! Solutions in files. A state's block follows from a hash of its serialised bytes, so one block
//! answers a query, and the parts that a cluster saves need no merging.

use std::fmt;
use std::hash::Hash;
use std::path::Path;

use foldhash::HashMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::audit::{audit, landmarks};
use super::reader::Reader;
use super::writer::{Draft, serialise};
use super::{Contents, Kind};
use crate::arena::{Code, Edges, Ledger, States};
use crate::budget::Budget;
use crate::error::{Error, FileProblem, Result};
use crate::game::Game;
use crate::held::Held;
use crate::memory::heap_of;
use crate::payoff::{Outcome, Payoff};
use crate::retrograde::Solution;
use crate::solver::Solver;
use crate::value::Value;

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

        #[inline]
        fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
            Ok(())
        }

        fn finalize(self) -> postcard::Result<u64> {
            Ok(self.0)
        }
    }
    // A state that cannot be serialised is reported when it is written.
    let hash = postcard::serialize_with_flavor(state, Fnv(0xcbf2_9ce4_8422_2325)).unwrap_or(0);
    let hash = (hash ^ hash >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    hash ^ hash >> 32
}

fn block_of(hash: u64, blocks: usize) -> usize {
    (hash >> 32) as usize % blocks.max(1)
}

impl<G: Game<P, State: Serialize>, P: Payoff> Solution<'_, G, P> {
    /// Saves the solution, to be opened as a [`SavedSolution`]. `label` should name the game and
    /// all its parameters. If saving fails or is killed, an older file at `path` stays whole.
    ///
    /// States that are equal must serialise alike, as they do with derived traits.
    ///
    /// # Errors
    ///
    /// [`Error::File`], or [`Error::Stopped`] under the solver's budget. Its time limits do not
    /// apply, so that what was solved just in time is not lost.
    pub fn save(&self, path: impl AsRef<Path>, label: &str) -> Result<()> {
        let holds_start = self.value(&self.game().start()).is_ok();
        save_part(
            path.as_ref(),
            label,
            (Part::WHOLE, holds_start),
            (&self.states, &self.ledger),
            self.budget(),
        )?
        .publish()
    }
}

pub(crate) fn save_part<State: Serialize + Eq + Hash + Sync>(
    path: &Path,
    label: &str,
    (part, holds_start): (Part, bool),
    (states, ledger): (&States<State>, &Ledger),
    budget: &Budget,
) -> Result<Draft> {
    budget
        .clone()
        .untimed()
        .start()?
        .check(0, states.memory_with(0) + ledger.memory() + states.len() * 2 * size_of::<u32>())?;
    let states = states.as_slice();
    let landmarks =
        landmarks(ledger, |_| true).into_iter().map(|position| serialise(&states[position]));
    let landmarks = landmarks
        .collect::<Result<_, _>>()
        .map_err(|problem| Error::File { path: path.into(), problem })?;
    let contents = Contents {
        kind: Kind::Solution(part),
        label: label.into(),
        positions: states.len() as u64,
        holds_start,
        landmarks,
    };

    let blocks = states.len().div_ceil(STATES_PER_BLOCK).max(1);
    let homes: Vec<u32> =
        states.iter().map(|state| block_of(stable_hash(state), blocks) as u32).collect();
    let members = Edges::group(blocks, || homes.iter().copied().zip(0..), budget);
    drop(homes);
    let block = |index: usize| {
        let entry = |&position: &u32| (&states[position as usize], ledger.code(position as usize));
        members.of(index as u32).iter().map(entry).collect::<Vec<_>>()
    };
    Draft::write(path, contents, ledger, (blocks, block), budget)
}

/// A [`Solution`] in a file, or in the parts that a cluster saved. Query it through [`Solver`].
/// It reads only the blocks that it needs.
///
/// ```
/// # #[cfg(feature = "games")] {
/// use attractor::{Budget, Game, SavedSolution, Solver, games::Matchsticks};
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("21.solution");
///
/// let game = Matchsticks::new(21, [1, 2, 3])?;
/// attractor::solve(&game)?.save(&path, "21 matchsticks, take 1-3")?;
///
/// let saved = SavedSolution::open(&game, &path, "21 matchsticks, take 1-3", &Budget::new())?;
/// assert_eq!(saved.best_move(&game.start())?, 1);
/// # }
/// # Ok::<(), attractor::Error>(())
/// ```
pub struct SavedSolution<'g, G: Game<P>, P: Payoff = Outcome> {
    game: Held<'g, G>,
    parts: Vec<Reader<HashMap<G::State, Code>>>,
    budget: Budget,
}

impl<'g, G: Game<P, State: Serialize + DeserializeOwned>, P: Payoff> SavedSolution<'g, G, P> {
    /// Opens a file that was saved under `label`, and checks a sample of it against the rules.
    ///
    /// # Errors
    ///
    /// [`Error::File`], which says what is wrong. A damaged block is reported when it is read.
    pub fn open(
        game: impl Into<Held<'g, G>>,
        path: impl AsRef<Path>,
        label: &str,
        budget: &Budget,
    ) -> Result<Self> {
        Self::open_parts(game, [path], label, budget)
    }

    /// Opens all the parts that a cluster saved, in any order, as one solution.
    ///
    /// # Errors
    ///
    /// As [`open`](Self::open), and also if a part is missing, repeated or from another run.
    pub fn open_parts(
        game: impl Into<Held<'g, G>>,
        paths: impl IntoIterator<Item: AsRef<Path>>,
        label: &str,
        budget: &Budget,
    ) -> Result<Self> {
        let mut parts = Vec::new();
        for path in paths {
            let reader = Reader::open(path.as_ref(), label)?;
            match reader.contents.kind {
                Kind::Solution(part) => parts.push((part, reader)),
                other => return Err(reader.error(FileProblem::OtherKind(other.name()))),
            }
        }
        parts.sort_by_key(|(part, _)| part.number);
        ensure_whole(&parts)?;
        let saved = Self {
            game: game.into(),
            parts: parts.into_iter().map(|(_, reader)| reader).collect(),
            budget: budget.clone(),
        };
        saved.parts.iter().try_for_each(|reader| {
            audit(&saved, reader, |bytes| reader.deserialise(bytes).map(Some))
        })?;
        Ok(saved)
    }

    /// Reads every position with its value, in no particular order.
    ///
    /// # Errors
    ///
    /// [`Error::File`] at the first damaged block.
    pub fn for_each(&self, mut visit: impl FnMut(G::State, Value)) -> Result<()> {
        for reader in &self.parts {
            for index in 0..reader.block_count() {
                for (state, code) in self.with_block(reader, index, HashMap::clone)? {
                    visit(state, reader.value(code)?);
                }
            }
        }
        Ok(())
    }

    fn with_block<T>(
        &self,
        reader: &Reader<HashMap<G::State, Code>>,
        index: usize,
        look: impl FnOnce(&HashMap<G::State, Code>) -> T,
    ) -> Result<T> {
        let weigh = |block: &HashMap<G::State, Code>| {
            block.capacity() * size_of::<(G::State, Code)>()
                + block.keys().map(heap_of).sum::<usize>()
        };
        reader.with_block(index, (&self.budget, self.parts.len()), weigh, look)
    }
}

/// `parts` are sorted by number.
fn ensure_whole<Block: DeserializeOwned>(parts: &[(Part, Reader<Block>)]) -> Result<()> {
    let Some(&(Part { count, run, .. }, ref first)) = parts.first() else {
        return Err(Error::Invalid("there is no file to open".into()));
    };
    let refuse = |reader: &Reader<Block>, reason| Err(reader.error(FileProblem::Parts(reason)));
    let is_foreign = |part: &Part| (part.count, part.run) != (count, run) || part.number >= count;
    if let Some((part, reader)) = parts.iter().find(|(part, _)| is_foreign(part)) {
        return refuse(
            reader,
            format!("part {} is from another run than {}", part.number, first.path().display()),
        );
    }
    if let Some([_, (part, reader)]) = parts.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        return refuse(reader, format!("part {} is given twice", part.number));
    }
    match (0..count)
        .find(|&number| parts.get(number as usize).is_none_or(|(part, _)| part.number != number))
    {
        Some(missing) => {
            refuse(first, format!("part {missing} of this solution's {count} parts is missing"))
        }
        None => Ok(()),
    }
}

impl<G: Game<P, State: Serialize + DeserializeOwned>, P: Payoff> Solver<G, P>
    for SavedSolution<'_, G, P>
{
    fn game(&self) -> &G {
        &self.game
    }

    fn budget(&self) -> &Budget {
        &self.budget
    }

    fn positions(&self) -> u64 {
        self.parts.iter().fold(0, |total, reader| reader.contents.positions.saturating_add(total))
    }

    fn value(&self, state: &G::State) -> Result<Value> {
        let stored = self.game.canonical(state.clone());
        let hash = stable_hash(&stored);
        let reader = &self.parts[(hash % self.parts.len() as u64) as usize];
        let code = self.with_block(reader, block_of(hash, reader.block_count()), |block| {
            block.get(&stored).copied()
        })?;
        reader.value(code.ok_or_else(|| Error::unsolved(state))?)
    }
}

impl<G: Game<P>, P: Payoff> fmt::Debug for SavedSolution<'_, G, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SavedSolution").field("parts", &self.parts.len()).finish_non_exhaustive()
    }
}
