//! Writing a file, all or nothing.

use std::fs::File;
use std::io::{BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use tempfile::NamedTempFile;

use super::{Catalogue, Contents, MAGIC, PREAMBLE_LEN, VERSION};
use crate::arena::Ledger;
use crate::budget::Budget;
use crate::error::{Error, FileProblem, Result};

/// Higher levels take much longer and save little on these blocks.
const COMPRESSION_LEVEL: u8 = 2;
/// The blocks that threads compress before any is written.
const BATCH: usize = 256;

pub(super) fn serialise(item: &impl Serialize) -> Result<Vec<u8>, FileProblem> {
    postcard::to_stdvec(item).map_err(|error| FileProblem::Unserialisable(error.to_string()))
}

fn pack(item: &impl Serialize) -> Result<Vec<u8>, FileProblem> {
    Ok(miniz_oxide::deflate::compress_to_vec(&serialise(item)?, COMPRESSION_LEVEL))
}

/// A complete file under a temporary name. Dropping it leaves no trace.
pub(crate) struct Draft {
    file: NamedTempFile,
    path: PathBuf,
}

impl Draft {
    /// Writes `block(0)` up to `block(blocks - 1)` beside `path`.
    pub(super) fn write<Block: Serialize>(
        path: &Path,
        contents: Contents,
        ledger: &Ledger,
        (blocks, block): (usize, impl Fn(usize) -> Block + Sync),
        budget: &Budget,
    ) -> Result<Self> {
        let budget = budget.clone().untimed();
        let (meter, positions) = (budget.start()?, contents.positions);
        let failed = |problem: FileProblem| Error::File { path: path.into(), problem };
        let io_failed = |error: std::io::Error| failed(error.into());
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let file = builder.prefix(".attractor").tempfile_in(folder_of(path)).map_err(io_failed)?;
        let palette = ledger.palette().iter().map(|value| value.0).collect();
        let mut catalogue = Catalogue { contents, palette, blocks: Vec::new() };

        // The preamble stays blank until the end, so that no unfinished file can be opened.
        let mut output = BufWriter::new(file.as_file());
        output.write_all(&[0; PREAMBLE_LEN]).map_err(io_failed)?;
        for first in (0..blocks).step_by(BATCH) {
            meter.check(positions * first as u64 / blocks as u64, ledger.memory())?;
            for bytes in budget
                .map((first..blocks.min(first + BATCH)).collect(), |index| pack(&block(index)))
            {
                let bytes = bytes.map_err(failed)?;
                catalogue.blocks.push((bytes.len() as u64, crc32fast::hash(&bytes)));
                output.write_all(&bytes).map_err(io_failed)?;
            }
        }
        finish(output, &pack(&catalogue).map_err(failed)?).map_err(io_failed)?;
        Ok(Self { file, path: path.into() })
    }

    /// Replaces the real file in one step.
    pub(crate) fn publish(self) -> Result<()> {
        let Self { file, path } = self;
        file.persist(&path)
            .map_err(|error| Error::File { path: path.clone(), problem: error.error.into() })?;
        // This makes the new name survive a power cut. Not every platform can open a folder.
        let _ = File::open(folder_of(&path)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

fn finish(mut output: BufWriter<&File>, catalogue: &[u8]) -> std::io::Result<()> {
    let offset = output.stream_position()?;
    output.write_all(catalogue)?;
    output.rewind()?;
    output.write_all(&preamble(offset, catalogue))?;
    output.into_inner()?.sync_all()
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn preamble(catalogue_offset: u64, catalogue: &[u8]) -> Vec<u8> {
    let mut bytes = MAGIC.to_vec();
    bytes.extend(VERSION.to_le_bytes());
    bytes.extend((catalogue_offset + catalogue.len() as u64).to_le_bytes());
    bytes.extend(catalogue_offset.to_le_bytes());
    bytes.extend(crc32fast::hash(catalogue).to_le_bytes());
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}
