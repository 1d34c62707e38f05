//! The files of a folder of stages.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::stage_file::StageFile;
use crate::error::{Error, FileProblem, Result};
use crate::indexed::Indexed;
use crate::payoff::Payoff;
use crate::tablebase::stages_of;

pub(super) fn path_of(folder: &Path, number: usize) -> PathBuf {
    folder.join(format!("stage-{number:03}.tablebase"))
}

/// Opens all the stages of a game.
pub(super) fn open_stages<G: Indexed<P>, P: Payoff>(
    game: &G,
    folder: &Path,
    label: &str,
) -> Result<Vec<StageFile>> {
    let stages = stages_of(game)?;
    (0..stages.len()).map(|number| require_stage(folder, number, label, &stages)).collect()
}

pub(super) fn require_stage(
    folder: &Path,
    number: usize,
    label: &str,
    stages: &[Range<u64>],
) -> Result<StageFile> {
    open_stage(folder, number, label, &stages[number])?.ok_or_else(|| {
        let reason = format!("this one of {} stages is missing: `solve_in` adds it", stages.len());
        Error::File { path: path_of(folder, number), problem: FileProblem::Parts(reason) }
    })
}

pub(super) fn open_stage(
    folder: &Path,
    number: usize,
    label: &str,
    indices: &Range<u64>,
) -> Result<Option<StageFile>> {
    let mut file = match StageFile::open(&path_of(folder, number), label, indices.clone()) {
        Err(Error::File { problem: FileProblem::Io(error), .. })
            if error.kind() == std::io::ErrorKind::NotFound =>
        {
            return Ok(None);
        }
        file => file?,
    };
    if file.reader.version == 1 {
        return Err(file
            .reader
            .error(FileProblem::OtherKind("a tablebase of version 1, not a stage")));
    }
    file.reader.close()?;
    Ok(Some(file))
}
