//! Saving a tablebase, and answering from its file or its folder.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Range, RangeBounds};
use std::path::Path;

use super::audit::{holds_start, sample};
use super::cache::Cache;
use super::folder::open_stages;
use super::stage_file::{self, Block, StageFile};
use super::writer::{DRAFT_PREFIX, Draft};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::held::Held;
use crate::indexed::Indexed;
use crate::payoff::{Outcome, Payoff};
use crate::solver::Solver;
use crate::tablebase::{MoverCounts, Pages, Table, Tablebase, Totals, look_up, position};
use crate::value::Value;
use crate::verify::{Reach, verify_tablebase};

impl<G: Indexed<P>, P: Payoff> Tablebase<'_, G, P> {
    /// Saves the tablebase in one file, to be opened as a [`SavedTablebase`]. `label` should name
    /// the game and all its parameters. If saving fails or is killed, an older file at `path` stays
    /// whole. A link is written through, and an older file's permissions are kept.
    ///
    /// # Errors
    ///
    /// [`Error::File`](crate::Error::File), or [`Error::Stopped`](crate::Error::Stopped) under the
    /// solver's budget. Its time limits do not apply, so that what was solved just in time is not
    /// lost. [`Error::Refuted`] if the values near the start contradict the rules.
    pub fn save(&self, path: impl AsRef<Path>, label: &str) -> Result<()> {
        let (budget, memory) =
            (self.budget().clone().untimed(), self.tables.iter().map(Table::memory).sum());
        let (meter, positions) = (budget.start()?, self.positions() as f64);
        let check = |share| meter.check((positions * share) as u64, memory);
        let (draft, heading) =
            (Draft::new(path.as_ref(), DRAFT_PREFIX)?, (label, holds_start(self)?));
        stage_file::write(draft, self.game(), &self.tables, heading, &budget, check)
    }
}

/// A [`Tablebase`] in a file, or in a folder of stages. Query it through [`Solver`], from any
/// number of threads. It reads only the blocks that it needs.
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
    /// In order of index, with no gaps.
    files: Vec<StageFile>,
    cache: Cache<Block>,
    budget: Budget,
}

impl<'g, G: Indexed<P>, P: Payoff> SavedTablebase<'g, G, P> {
    /// Opens a file from [`Tablebase::save`], or a folder from [`Tablebase::solve_in`], that was
    /// saved under `label`. It checks a sample of it against the rules.
    ///
    /// # Errors
    ///
    /// [`Error::File`](crate::Error::File), which says what is wrong. A damaged block is reported
    /// when it is read.
    pub fn open(
        game: impl Into<Held<'g, G>>,
        path: impl AsRef<Path>,
        label: &str,
        budget: &Budget,
    ) -> Result<Self> {
        let (game, path) = (game.into(), path.as_ref());
        let files = if path.is_dir() {
            open_stages(&*game, path, label)?
        } else {
            vec![StageFile::open(path, label, 0..game.index_count())?]
        };
        let saved = Self::of(game, files, budget);
        let positions = saved.positions();
        for file in &saved.files {
            file.reader.audit_opening(&saved)?;
            if file.reader.version > 1 {
                file.audit_digests(saved.game(), positions)?;
            } else {
                saved.audit_values(file)?;
            }
        }
        Ok(saved)
    }

    pub(super) fn of(game: Held<'g, G>, files: Vec<StageFile>, budget: &Budget) -> Self {
        debug_assert!(files.array_windows().all(|[a, b]| a.indices.end == b.indices.start));
        Self { game, payoff: PhantomData, files, cache: Cache::new(), budget: budget.clone() }
    }

    fn audit_values(&self, StageFile { reader, .. }: &StageFile) -> Result<()> {
        let (game, count) = (self.game(), self.game.index_count());
        let landmarks = reader.contents.landmarks.iter().map(|bytes| reader.deserialise(bytes));
        let sample = sample(count, self.positions(), |index| game.state_at(index).is_some());
        for index in landmarks.chain(sample.into_iter().map(Ok)) {
            let index = index?;
            let entry = self.stored(index)?.and_then(|value| position(game, (index, value)));
            let differs = || reader.other_rules(format!("only one of them uses index {index}"));
            reader.audit_value(self, &entry.ok_or_else(differs)?)?;
        }
        Ok(())
    }

    /// The same values under another budget, such as one whose deadline has not passed.
    #[must_use]
    pub fn rebudget(self, budget: &Budget) -> Self {
        Self::of(self.game, self.files, budget)
    }

    /// As [`Tablebase::counts`]. It reads all the blocks of `indices`, and keeps none.
    ///
    /// # Errors
    ///
    /// As that does, and [`Error::File`](crate::Error::File) at a damaged block.
    pub fn counts(&self, indices: impl RangeBounds<u64>) -> Result<MoverCounts> {
        Ok(Totals::of(self, (indices, self.game.index_count()), &self.budget)?.counts())
    }

    /// As [`Tablebase::longest_win`].
    ///
    /// # Errors
    ///
    /// As [`counts`](Self::counts).
    pub fn longest_win(&self, indices: impl RangeBounds<u64>) -> Result<Option<(G::State, Value)>> {
        let totals = Totals::of(self, (indices, self.game.index_count()), &self.budget)?;
        Ok(totals.longest_win().and_then(|entry| position(self.game(), entry)))
    }

    /// Proves every value, as [`Solution::verify`](crate::Solution::verify) does.
    ///
    /// # Errors
    ///
    /// As that does, and [`Error::File`](crate::Error::File) at a damaged block.
    pub fn verify(&self) -> Result<()> {
        self.prove(Reach::WithTwins)
    }

    /// Proves every value if states that share an index play alike, as
    /// [`Solution::verify_stored`](crate::Solution::verify_stored) does.
    ///
    /// # Errors
    ///
    /// As [`verify`](Self::verify).
    pub fn verify_stored(&self) -> Result<()> {
        self.prove(Reach::Stored)
    }

    fn prove(&self, reach: Reach) -> Result<()> {
        let stored = |index| self.stored(index);
        self.cache.lend_memory(&self.budget, |memory| verify_tablebase(self, stored, memory, reach))
    }

    /// The number of the first file that ends after `index`.
    #[inline]
    fn file_from(&self, index: u64) -> usize {
        self.files.partition_point(|file| file.indices.end <= index)
    }

    /// The value of an index for the mover, if it is in use.
    #[inline]
    fn stored(&self, index: u64) -> Result<Option<Value>> {
        let file_number = self.file_from(index);
        let Some(file) = self.files.get(file_number) else { return Ok(None) };
        let (number, offset) = file.locate(index);
        let read = || Ok((file.block(number)?, file.block_memory()));
        file.value(
            self.cache.with((file_number, number), &self.budget, read, |it| it.code(offset))?,
        )
    }
}

impl<G: Indexed<P>, P: Payoff> Pages for SavedTablebase<'_, G, P> {
    fn read(&self, indices: Range<u64>, mut visit: impl FnMut(u64, Value)) -> Result<()> {
        let files = self.files[self.file_from(indices.start)..].iter();
        let mut files = files.take_while(|file| file.indices.start < indices.end);
        files.try_for_each(|file| file.read(&indices, &mut visit))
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
        self.files.iter().map(|file| file.reader.contents.positions).sum()
    }

    #[inline]
    fn value(&self, state: &G::State) -> Result<Value> {
        self.look_up(state)?.ok_or_else(|| Error::unsolved(state))
    }

    #[inline]
    fn look_up(&self, state: &G::State) -> Result<Option<Value>> {
        look_up(self.game(), state, |index| self.stored(index))
    }
}

impl<G, P> fmt::Debug for SavedTablebase<'_, G, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SavedTablebase").field("files", &self.files.len()).finish_non_exhaustive()
    }
}
