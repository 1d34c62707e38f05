//! Reading a file a block at a time. Every length is checked against the size of the file, and
//! every byte against a checksum, before it is used.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::de::DeserializeOwned;

use super::{Catalogue, Contents, MAGIC, PREAMBLE_LEN, VERSION};
use crate::error::{Error, FileProblem, Result};
use crate::storage::Code;
use crate::value::Value;

/// A file whose catalogue has been read.
pub(super) struct Reader {
    path: PathBuf,
    pub version: u32,
    pub contents: Contents,
    /// Where each block lies, and its checksum.
    blocks: Vec<(Range<u64>, u32)>,
    /// `None` after [`close`](Self::close): the file is then opened anew for each block.
    file: Option<Mutex<File>>,
}

impl Reader {
    pub fn open(path: &Path, label: &str) -> Result<Self> {
        let open = || {
            // Opening a FIFO would wait for a writer.
            if !path.metadata()?.is_file() {
                return Err(FileProblem::NotAFile);
            }
            let mut file = File::open(path)?;
            let (version, place, checksum) = read_preamble(&mut file)?;
            let bytes = unpack(&read_at(&mut file, &place)?, checksum)?;
            let Catalogue { contents, blocks } =
                postcard::from_bytes(&bytes).map_err(|_| FileProblem::Corrupted)?;
            if contents.label != label {
                let (saved, wanted) = (contents.label, label.into());
                return Err(FileProblem::OtherLabel { saved, wanted });
            }
            let mut end = PREAMBLE_LEN as u64;
            let mut locate = |length| {
                let start = end;
                end = start.saturating_add(length);
                start..end
            };
            let blocks: Vec<_> =
                blocks.into_iter().map(|(length, checksum)| (locate(length), checksum)).collect();
            let is_value = |&value: &i64| {
                value.unsigned_abs() <= 1 << 62 && Value(value).plies() <= Some(Value::MAX_PLIES)
            };
            if end != place.start || !contents.palette.iter().all(is_value) {
                return Err(FileProblem::Corrupted);
            }
            Ok(Self { path: path.into(), version, contents, blocks, file: Some(Mutex::new(file)) })
        };
        let reader = open().map_err(|problem| Error::File { path: path.into(), problem })?;
        // A small file has one block, so damage anywhere in it shows at once.
        if reader.block_count() > 0 {
            reader.block(0)?;
        }
        Ok(reader)
    }

    /// Gives back the file's handle, since a folder may have more files than a process has handles.
    pub fn close(&mut self) -> Result<()> {
        self.path = std::path::absolute(&self.path).map_err(|error| self.error(error.into()))?;
        self.file = None;
        Ok(())
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn error(&self, problem: FileProblem) -> Error {
        Error::File { path: self.path.clone(), problem }
    }

    #[cold]
    pub fn corrupted(&self) -> Error {
        self.error(FileProblem::Corrupted)
    }

    pub fn other_rules(&self, reason: impl Into<String>) -> Error {
        self.error(FileProblem::OtherRules(reason.into()))
    }

    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    #[inline]
    pub fn value(&self, code: Code) -> Result<Value> {
        let value = self.contents.palette.get(code as usize);
        value.map(|&value| Value(value)).ok_or_else(|| self.corrupted())
    }

    /// Decodes states or indices. They passed their checksum, so a failure means another game.
    pub fn deserialise<Item: DeserializeOwned>(&self, bytes: &[u8]) -> Result<Item> {
        postcard::from_bytes_exact(bytes)
            .map_err(|_| self.other_rules("its states are of another type"))
    }

    /// Reads and unpacks a block.
    pub fn block(&self, number: usize) -> Result<Vec<u8>> {
        let (place, checksum) = self.blocks.get(number).ok_or_else(|| self.corrupted())?;
        let packed = match &self.file {
            Some(file) => read_at(&mut file.lock().unwrap_or_else(PoisonError::into_inner), place),
            None => File::open(&self.path).and_then(|mut file| read_at(&mut file, place)),
        };
        let bytes = packed.map_err(FileProblem::Io).and_then(|packed| unpack(&packed, *checksum));
        bytes.map_err(|problem| self.error(problem))
    }
}

/// The version, where the catalogue lies, and its checksum.
fn read_preamble(file: &mut File) -> Result<(u32, Range<u64>, u32), FileProblem> {
    let mut bytes = Vec::new();
    file.take(PREAMBLE_LEN as u64).read_to_end(&mut bytes)?;
    if !bytes.iter().zip(MAGIC).all(|(&found, expected)| found == expected) {
        return Err(FileProblem::Unrecognised);
    }
    let number = |place: Range<usize>| {
        let digits = bytes.get(place).ok_or(FileProblem::Truncated)?;
        Ok::<_, FileProblem>(
            digits.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte)),
        )
    };
    let version = number(8..12)? as u32;
    if version > VERSION {
        return Err(FileProblem::NewerVersion(version));
    }
    let (length, offset, checksum) = (number(12..20)?, number(20..28)?, number(28..32)? as u32);
    if number(32..36)? != u64::from(crc32fast::hash(&bytes[..32])) || offset > length {
        return Err(FileProblem::Corrupted);
    }
    match file.metadata()?.len().cmp(&length) {
        std::cmp::Ordering::Less => Err(FileProblem::Truncated),
        std::cmp::Ordering::Equal => Ok((version, offset..length, checksum)),
        std::cmp::Ordering::Greater => Err(FileProblem::Corrupted),
    }
}

/// `place` is known to lie within the file.
fn read_at(file: &mut File, place: &Range<u64>) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; (place.end - place.start) as usize];
    file.seek(SeekFrom::Start(place.start))?;
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}

fn unpack(bytes: &[u8], checksum: u32) -> Result<Vec<u8>, FileProblem> {
    if crc32fast::hash(bytes) != checksum {
        return Err(FileProblem::Corrupted);
    }
    miniz_oxide::inflate::decompress_to_vec(bytes).map_err(|_| FileProblem::Corrupted)
}
