//! Tablebases in files: the codes in order of index, cut into blocks.

use std::fmt;
use std::marker::PhantomData;
use std::path::Path;

use super::audit::{audit, landmarks};
use super::reader::Reader;
use super::writer::{Draft, serialise};
use super::{Contents, Kind};
use crate::arena::Code;
use crate::budget::Budget;
use crate::error::{Error, FileProblem, Result};
use crate::held::Held;
use crate::indexed::Indexed;
use crate::payoff::{Outcome, Payoff};
use crate::solver::Solver;
use crate::tablebase::Tablebase;
use crate::value::Value;

/// Part of the format.
const CODES_PER_BLOCK: usize = 8192;

impl<G: Indexed<P>, P: Payoff> Tablebase<'_, G, P> {
    /// Saves the tablebase, to be opened as a [`SavedTablebase`]. `label` should name the game and
    /// all its parameters. If saving fails or is killed, an older file at `path` stays whole.
    ///
    /// # Errors
    ///
    /// [`Error::File`], or [`Error::Stopped`] under the solver's budget. Its time limits do not
    /// apply, so that what was solved just in time is not lost.
    pub fn save(&self, path: impl AsRef<Path>, label: &str) -> Result<()> {
        let (ledger, unused) = (&self.ledger, self.unused);
        let landmarks = landmarks(ledger, |index| ledger.code(index) != unused);
        let contents = Contents {
            kind: Kind::Tablebase { index_count: ledger.len() as u64, unused },
            label: label.into(),
            positions: self.positions(),
            holds_start: self.value(&self.game().start()).is_ok(),
            landmarks: landmarks.into_iter().flat_map(|index| serialise(&(index as u64))).collect(),
        };
        let block = |block: usize| {
            let indices = block * CODES_PER_BLOCK..ledger.len().min((block + 1) * CODES_PER_BLOCK);
            indices.map(|index| ledger.code(index)).collect::<Vec<_>>()
        };
        let blocks = ledger.len().div_ceil(CODES_PER_BLOCK);
        Draft::write(path.as_ref(), contents, ledger, (blocks, block), self.budget())?.publish()
    }
}

/// A [`Tablebase`] in a file. Query it through [`Solver`]. It reads only the blocks that it needs.
///
/// ```
/// # #[cfg(feature = "games")] {
/// use attractor::{Budget, Game, SavedTablebase, Solver, Tablebase, games::Quixo};
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("quixo.tablebase");
///
/// let (game, budget) = (Quixo::new(3)?, Budget::new());
/// Tablebase::solve(&game, &budget)?.save(&path, "quixo 3")?;
///
/// let saved = SavedTablebase::open(&game, &path, "quixo 3", &budget)?;
/// assert_eq!(saved.value(&game.start())?.plies(), Some(7));
/// # }
/// # Ok::<(), attractor::Error>(())
/// ```
pub struct SavedTablebase<'g, G, P = Outcome> {
    game: Held<'g, G>,
    payoff: PhantomData<P>,
    reader: Reader<Vec<Code>>,
    unused: Code,
    budget: Budget,
}

impl<'g, G: Indexed<P>, P: Payoff> SavedTablebase<'g, G, P> {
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
        let (game, reader) = (game.into(), Reader::open(path.as_ref(), label)?);
        let Kind::Tablebase { index_count, unused } = reader.contents.kind else {
            return Err(reader.error(FileProblem::OtherKind(reader.contents.kind.name())));
        };
        if index_count != game.index_count() {
            let reason =
                format!("it has {index_count} indices, and the game {}", game.index_count());
            return Err(reader.error(FileProblem::OtherRules(reason)));
        }
        let saved = Self { game, payoff: PhantomData, reader, unused, budget: budget.clone() };
        audit(&saved, &saved.reader, |bytes| {
            let index: u64 = saved.reader.deserialise(bytes)?;
            Ok((index < index_count).then(|| saved.game.state_at(index)).flatten())
        })?;
        Ok(saved)
    }
}

impl<G: Indexed<P>, P: Payoff> Solver<G, P> for SavedTablebase<'_, G, P> {
    fn game(&self) -> &G {
        &self.game
    }

    fn budget(&self) -> &Budget {
        &self.budget
    }

    fn positions(&self) -> u64 {
        self.reader.contents.positions
    }

    fn value(&self, state: &G::State) -> Result<Value> {
        let index = self.game.index(state);
        if index >= self.game.index_count() {
            return Err(Error::unsolved(state));
        }
        let (block, offset) = (index / CODES_PER_BLOCK as u64, index % CODES_PER_BLOCK as u64);
        let weigh = |codes: &Vec<Code>| size_of_val(codes.as_slice());
        match self.reader.with_block(block as usize, (&self.budget, 1), weigh, |codes| {
            codes.get(offset as usize).copied()
        })? {
            None => Err(self.reader.error(FileProblem::Corrupted)),
            Some(code) if code == self.unused => Err(Error::unsolved(state)),
            Some(code) => Ok(self.reader.value(code)?.seen_by(self.game.player(state))),
        }
    }
}

impl<G, P> fmt::Debug for SavedTablebase<'_, G, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SavedTablebase")
            .field("label", &self.reader.contents.label)
            .finish_non_exhaustive()
    }
}
