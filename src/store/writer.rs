//! Writing a file, all or nothing.

use std::fs::{File, Permissions};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use postcard::SerializerError;
use serde::Serialize;
use tempfile::NamedTempFile;

use super::{Catalogue, Contents, MAGIC, PREAMBLE_LEN, VERSION};
use crate::budget::Budget;
use crate::error::{Error, FileProblem, Result};

/// Higher levels take much longer and save little on these blocks.
const COMPRESSION_LEVEL: u8 = 2;
/// The blocks that threads compress before any is written.
const BATCH: usize = 256;
/// How the names of unfinished files begin.
pub(super) const DRAFT_PREFIX: &str = ".attractor";

pub(super) fn serialise(item: &impl Serialize) -> Result<Vec<u8>, FileProblem> {
    postcard::to_vec(item).map_err(|error| {
        FileProblem::Unserialisable(match error {
            SerializerError::Custom(error) => error.message().unwrap_or_default().into(),
            // Writing to a `Vec` cannot fail, which leaves one cause.
            _ => "it has a sequence or map of unknown length, as serde's `flatten` makes".into(),
        })
    })
}

fn pack(bytes: &[u8]) -> Vec<u8> {
    miniz_oxide::deflate::compress_to_vec(bytes, COMPRESSION_LEVEL)
}

/// A file under a temporary name. Dropping it leaves no trace.
pub(crate) struct Draft {
    file: NamedTempFile,
    /// As the caller named it.
    path: PathBuf,
    /// Where that leads, through any links.
    target: PathBuf,
}

impl Draft {
    /// An empty file, beside the one that it will replace and with its permissions. Its name
    /// begins with `prefix`.
    pub(super) fn new(path: &Path, prefix: &str) -> Result<Self> {
        let create = || {
            let (target, permissions) = (follow_links(path)?, permissions_of(path)?);
            // `tempfile_in` would name the temporary file in its errors.
            let file =
                tempfile::Builder::new().prefix(prefix).make_in(folder_of(&target), |path| {
                    let mut options = File::options();
                    // Keep it private until the old file's permissions are copied to it.
                    #[cfg(unix)]
                    if permissions.is_some() {
                        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
                    }
                    options.write(true).create_new(true).open(path)
                })?;
            permissions
                .map_or(Ok(()), |permissions| file.as_file().set_permissions(permissions))?;
            Ok(Self { file, path: path.into(), target })
        };
        create().map_err(|problem| Error::File { path: path.into(), problem })
    }

    pub(super) fn error(&self, problem: impl Into<FileProblem>) -> Error {
        Error::File { path: self.path.clone(), problem: problem.into() }
    }

    /// Writes `block(0)` up to `block(blocks - 1)`. It calls `check` with the share that is done.
    pub(super) fn write(
        self,
        contents: Contents,
        (blocks, block): (usize, impl Fn(usize) -> Result<Vec<u8>, FileProblem> + Sync),
        budget: &Budget,
        check: impl Fn(f64) -> Result<()>,
    ) -> Result<Self> {
        let mut catalogue = Catalogue { contents, blocks: Vec::new() };
        // The preamble stays blank until the end, so that no unfinished file can be opened.
        let mut output = BufWriter::new(self.file.as_file());
        output.write_all(&[0; PREAMBLE_LEN]).map_err(|error| self.error(error))?;
        for first in (0..blocks).step_by(BATCH) {
            check(first as f64 / blocks as f64)?;
            let numbers = (first..blocks.min(first + BATCH)).collect();
            for bytes in budget.map(numbers, |number| block(number).map(|bytes| pack(&bytes))) {
                let bytes = bytes.map_err(|problem| self.error(problem))?;
                catalogue.blocks.push((bytes.len() as u64, crc32fast::hash(&bytes)));
                output.write_all(&bytes).map_err(|error| self.error(error))?;
            }
        }
        let catalogue = serialise(&catalogue).map_err(|problem| self.error(problem))?;
        finish(output, &pack(&catalogue)).map_err(|error| self.error(error))?;
        Ok(self)
    }

    /// Replaces the real file in one step.
    pub(crate) fn publish(self) -> Result<()> {
        let Self { file, path, target } = self;
        file.persist(&target).map_err(|error| Error::File { path, problem: error.error.into() })?;
        // This makes the new name survive a power cut. Not every platform can open a folder.
        let _ = File::open(folder_of(&target)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

/// The permissions of the file at `path`, if there is one. Anything but a regular file is refused.
fn permissions_of(path: &Path) -> Result<Option<Permissions>, FileProblem> {
    match path.metadata() {
        Ok(metadata) if metadata.is_file() => Ok(Some(metadata.permissions())),
        Ok(_) => Err(FileProblem::NotAFile),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error.into()),
    }
}

/// Unlike `canonicalize`, this also follows a link to a file that does not exist yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    // More than any system follows, so `permissions_of` reports a loop.
    const MOST_LINKS: usize = 256;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        if !path.is_symlink() {
            break;
        }
        path = folder_of(&path).join(path.read_link()?);
    }
    Ok(path)
}

fn finish(mut output: BufWriter<&File>, catalogue: &[u8]) -> io::Result<()> {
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
