//! Solving a tablebase on disk, with a file for each stage.
//!
//! A stage's file appears in one step, when it is complete, and there is no other record. So
//! whatever stops a solve, the folder holds just the stages that need not be solved again.

use std::fs;
use std::path::Path;

use super::folder::{open_stage, path_of, require_stage};
use super::saved_tablebase::SavedTablebase;
use super::stage_file::{self, StageFile};
use super::writer::Draft;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::held::Held;
use crate::indexed::Indexed;
use crate::payoff::Payoff;
use crate::progress::Limit;
use crate::tablebase::{Plan, Tablebase};

/// How the name of an unfinished stage begins.
const DRAFT_PREFIX: &str = ".attractor-stage";

impl<'g, G: Indexed<P>, P: Payoff> Tablebase<'g, G, P> {
    /// Solves every index in use, and keeps each finished stage as a file in `folder`. Only the
    /// stage at hand, and those that its moves lead to, are in memory.
    ///
    /// Stages that are already there are not solved again, so a solve that was stopped or killed
    /// goes on, and ends with the same bytes. `label` should name the game and all its parameters.
    /// [`SavedTablebase::open`] opens the folder later.
    ///
    /// # Errors
    ///
    /// As [`solve`](Self::solve), and [`Error::File`] if a stage cannot be written, is damaged, or
    /// was saved under another label or other rules. Such a stage is never replaced.
    pub fn solve_in(
        game: impl Into<Held<'g, G>>,
        folder: impl AsRef<Path>,
        label: &str,
        budget: &Budget,
    ) -> Result<SavedTablebase<'g, G, P>> {
        let (game, folder) = (game.into(), folder.as_ref());
        let plan = Plan::new(&*game, budget)?;
        let mut found = Vec::new();
        for (number, indices) in plan.stages.iter().enumerate() {
            plan.gauge.check(0, 0)?;
            let file = open_stage(folder, number, label, indices)?;
            file.iter()
                .try_for_each(|file| file.audit_digests(&*game, file.reader.contents.positions))?;
            found.push(file);
        }
        let unsolved = plan.stages.iter().zip(&found).filter(|(_, file)| file.is_none());
        if let Some(largest) = unsolved.map(|(stage, _)| stage.end - stage.start).max() {
            plan.vet(largest)?;
            prepare(folder)
                .map_err(|error| Error::File { path: folder.into(), problem: error.into() })?;
        }
        let mut files = Vec::new();
        for (number, file) in found.into_iter().enumerate() {
            let mut file = match file {
                Some(file) => file,
                None => solve_stage(&plan, number, &files, folder, label)?,
            };
            plan.gauge.meter().spend(file.reader.contents.positions);
            file.reader.contents.landmarks = Vec::new();
            files.push(file);
        }
        Ok(SavedTablebase::of(game, files, budget))
    }
}

fn solve_stage<G: Indexed<P>, P: Payoff>(
    plan: &Plan<'_, G, P>,
    number: usize,
    earlier: &[StageFile],
    folder: &Path,
    label: &str,
) -> Result<StageFile> {
    // A folder that cannot be written to should fail before the work, and not after it.
    let draft = Draft::new(&path_of(folder, number), DRAFT_PREFIX)?;
    let (gauge, budget) = (&plan.gauge, plan.gauge.meter().budget);
    let table = plan.solve(number, &mut Vec::new(), |index, memory| {
        let file = &earlier[earlier.partition_point(|file| file.indices.end <= index)];
        file.load(budget, |more| gauge.check(0, memory.saturating_add(more)))
    })?;
    gauge.held.set(0);
    // Ignore the time limit while writing, so that a finished stage is not lost.
    let check = |_| match gauge.check(table.positions, table.memory()) {
        Err(Error::Stopped { limit: Limit::Time, .. }) => Ok(()),
        result => result,
    };
    let tables = std::slice::from_ref(&table);
    stage_file::write(draft, plan.game, tables, (label, false), budget, check)?;
    require_stage(folder, number, label, &plan.stages)
}

/// Makes the folder, and clears away the unfinished stages that a killed solve left in it.
fn prepare(folder: &Path) -> std::io::Result<()> {
    fs::create_dir_all(folder)?;
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_name().as_encoded_bytes().starts_with(DRAFT_PREFIX.as_bytes()) {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}
