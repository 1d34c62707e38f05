//! Answering from a saved solution.

use std::fmt;
use std::path::Path;

use foldhash::HashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Kind;
use super::audit::SAMPLE;
use super::cache::Cache;
use super::reader::Reader;
use super::solution::{Part, block_of, name_of, stable_hash};
use crate::budget::Budget;
use crate::error::{Error, Fault, FileProblem, Result};
use crate::game::Game;
use crate::held::Held;
use crate::memory::heap_of;
use crate::payoff::{Outcome, Payoff};
use crate::solver::Solver;
use crate::storage::Code;
use crate::symmetry::fold;
use crate::value::Value;
use crate::verify::{Reach, TableView, Visit, verify};

/// A [`Solution`](crate::Solution) in a file, or in the parts that a cluster saved. Query it
/// through [`Solver`]. It reads only the blocks that it needs.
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
    parts: Vec<Reader>,
    cache: Cache<HashMap<G::State, Code>>,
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
    /// [`Error::Invalid`] if there is no path.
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
                _ => {
                    return Err(reader.error(FileProblem::OtherKind("a tablebase, not a solution")));
                }
            }
        }
        parts.sort_by_key(|(part, _)| part.number);
        ensure_whole(&parts)?;
        let parts = parts.into_iter().map(|(_, reader)| reader).collect();
        let saved = Self { game: game.into(), parts, cache: Cache::new(), budget: budget.clone() };
        saved.parts[0].audit_opening(&saved)?;
        saved.parts.iter().try_for_each(|reader| saved.audit(reader))?;
        Ok(saved)
    }

    fn audit(&self, reader: &Reader) -> Result<()> {
        let game = &*self.game;
        if reader.version > 1 {
            let (state_of, name) = (|it: &[u8]| reader.deserialise(it), |it: &_| name_of(game, it));
            return reader.audit_digests(game, self.positions(), state_of, name);
        }
        for landmark in &reader.contents.landmarks {
            reader.audit_state(self, &reader.deserialise(landmark)?)?;
        }
        // States are scattered by a hash, so the first blocks are a random sample.
        let mut wanted = SAMPLE.div_ceil(self.parts.len());
        for number in 0..reader.block_count() {
            let entries = Self::entries(reader, number)?;
            entries.iter().take(wanted).try_for_each(|it| reader.audit_value(self, it))?;
            wanted = wanted.saturating_sub(entries.len());
            if wanted == 0 {
                break;
            }
        }
        Ok(())
    }

    /// The same values under another budget, such as one whose deadline has not passed.
    #[must_use]
    pub fn rebudget(self, budget: &Budget) -> Self {
        Self { budget: budget.clone(), cache: Cache::new(), ..self }
    }

    /// Reads every position with its value, in no particular order.
    ///
    /// # Errors
    ///
    /// [`Error::File`] at the first damaged block.
    pub fn for_each(&self, mut visit: impl FnMut(G::State, Value)) -> Result<()> {
        for (reader, number) in self.blocks() {
            Self::entries(reader, number)?
                .into_iter()
                .for_each(|(state, value)| visit(state, value));
        }
        Ok(())
    }

    /// Proves every value, as [`Solution::verify`](crate::Solution::verify) does.
    ///
    /// # Errors
    ///
    /// As that does, and [`Error::File`] at a damaged block.
    pub fn verify(&self) -> Result<()> {
        self.prove(Reach::WithTwins)
    }

    /// Proves every value if the states that are folded together play alike, as
    /// [`Solution::verify_stored`](crate::Solution::verify_stored) does.
    ///
    /// # Errors
    ///
    /// As [`verify`](Self::verify).
    pub fn verify_stored(&self) -> Result<()> {
        self.prove(Reach::Stored)
    }

    fn prove(&self, reach: Reach) -> Result<()> {
        let blocks: Vec<_> = self.blocks().collect();
        self.cache.lend_memory(&self.budget, |memory| {
            let table = TableView {
                pages: blocks.len(),
                read: |page: usize, visit: Visit<'_, G::State>| {
                    let entries = Self::entries(blocks[page].0, blocks[page].1)?;
                    entries.iter().try_for_each(|(state, value)| visit(state, *value))
                },
                is_twin: |state: &G::State| self.game.canonical(state.clone()) != *state,
                folded_by: (Fault::Canonical, "canonical"),
                memory,
            };
            verify(self, table, reach)
        })
    }

    fn blocks(&self) -> impl Iterator<Item = (&Reader, usize)> {
        self.parts.iter().flat_map(|reader| (0..reader.block_count()).map(move |it| (reader, it)))
    }

    fn entries(reader: &Reader, number: usize) -> Result<Vec<(G::State, Value)>> {
        let entries: Vec<(G::State, Code)> = reader.deserialise(&reader.block(number)?)?;
        entries.into_iter().map(|(state, code)| Ok((state, reader.value(code)?))).collect()
    }
}

/// Refuses `parts` unless they are all those of one run, each given once.
fn ensure_whole(parts: &[(Part, Reader)]) -> Result<()> {
    debug_assert!(parts.is_sorted_by_key(|(part, _)| part.number));
    let Some(&(Part { count, run, .. }, ref first)) = parts.first() else {
        return Err(Error::Invalid("there is no file to open".into()));
    };
    let refuse = |reader: &Reader, reason| Err(reader.error(FileProblem::Parts(reason)));
    let is_foreign = |part: &Part| (part.count, part.run) != (count, run) || part.number >= count;
    if let Some((part, reader)) = parts.iter().find(|(part, _)| is_foreign(part)) {
        return refuse(
            reader,
            format!("part {} is from another run than {}", part.number, first.path().display()),
        );
    }
    if let Some([_, (part, reader)]) = parts.array_windows().find(|[a, b]| a.0 == b.0) {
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
        self.look_up(state)?.ok_or_else(|| Error::unsolved(state))
    }

    fn look_up(&self, state: &G::State) -> Result<Option<Value>> {
        let (stored, one) = fold(&*self.game, state.clone());
        let hash = stable_hash(&stored);
        let part = (hash % self.parts.len() as u64) as usize;
        let (reader, number) = (&self.parts[part], block_of(hash, self.parts[part].block_count()));
        let read = || {
            let block: HashMap<G::State, Code> = reader.deserialise(&reader.block(number)?)?;
            let heap = |state| self.game.heap_size(state).unwrap_or_else(|| heap_of(state));
            let memory = block.capacity() * size_of::<(G::State, Code)>();
            let memory = memory + block.keys().map(heap).sum::<usize>();
            Ok((block, memory))
        };
        let code =
            self.cache.with((part, number), &self.budget, read, |it| it.get(&stored).copied())?;
        code.map(|code| Ok(reader.value(code)?.seen_by(one))).transpose()
    }
}

impl<G: Game<P>, P: Payoff> fmt::Debug for SavedSolution<'_, G, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SavedSolution").field("parts", &self.parts.len()).finish_non_exhaustive()
    }
}
