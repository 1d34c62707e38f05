//! Reading a file a block at a time. Every length is held against the size of the file, and every
//! byte against a checksum, before it is believed.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use foldhash::HashMap;
use serde::de::DeserializeOwned;

use super::{Catalogue, Contents, MAGIC, PREAMBLE_LEN, VERSION};
use crate::arena::Code;
use crate::budget::Budget;
use crate::error::{Error, FileProblem, Result};
use crate::value::Value;

/// An open file, and the blocks that have been read from it.
pub(super) struct Reader<Block> {
    path: PathBuf,
    pub contents: Contents,
    palette: Vec<Value>,
    /// Where each block lies, and its checksum.
    blocks: Vec<(Range<u64>, u32)>,
    cache: Mutex<Cache<Block>>,
}

struct Cache<Block> {
    file: File,
    blocks: HashMap<usize, Block>,
    memory: usize,
}

impl<Block: DeserializeOwned> Reader<Block> {
    pub fn open(path: &Path, label: &str) -> Result<Self> {
        let open = || {
            let mut file = File::open(path)?;
            let (place, checksum) = read_preamble(&mut file)?;
            let bytes = read_packed(&mut file, &place, checksum)?;
            let Catalogue { contents, palette, blocks } =
                postcard::from_bytes(&bytes).map_err(|_| FileProblem::Corrupted)?;
            if contents.label != label {
                return Err(FileProblem::OtherLabel {
                    saved: contents.label,
                    wanted: label.into(),
                });
            }
            let mut end = PREAMBLE_LEN as u64;
            let mut locate = |length| {
                let start = end;
                end = start.saturating_add(length);
                start..end
            };
            let blocks: Vec<_> =
                blocks.into_iter().map(|(length, checksum)| (locate(length), checksum)).collect();
            if end != place.start || palette.iter().any(|value| value.unsigned_abs() > 1 << 62) {
                return Err(FileProblem::Corrupted);
            }
            let palette = palette.into_iter().map(Value).collect();
            let cache = Mutex::new(Cache { file, blocks: HashMap::default(), memory: 0 });
            Ok(Self { path: path.into(), contents, palette, blocks, cache })
        };
        open().map_err(|problem| Error::File { path: path.into(), problem })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn error(&self, problem: FileProblem) -> Error {
        Error::File { path: self.path.clone(), problem }
    }

    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    pub fn value(&self, code: Code) -> Result<Value> {
        self.palette.get(code as usize).copied().ok_or_else(|| self.error(FileProblem::Corrupted))
    }

    /// A state or an index that passed its checksum. If it makes no sense, it is another game's.
    pub fn deserialise<Item: DeserializeOwned>(&self, bytes: &[u8]) -> Result<Item> {
        match postcard::take_from_bytes(bytes) {
            Ok((item, [])) => Ok(item),
            _ => Err(self.error(FileProblem::OtherRules("its states are of another type".into()))),
        }
    }

    /// Looks at a block. Blocks stay in memory until they fill the `share`th part of the budget;
    /// `weigh` gives the size of one.
    pub fn with_block<T>(
        &self,
        index: usize,
        (budget, share): (&Budget, usize),
        weigh: impl FnOnce(&Block) -> usize,
        look: impl FnOnce(&Block) -> T,
    ) -> Result<T> {
        let cache = &mut *self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(block) = cache.blocks.get(&index) {
            return Ok(look(block));
        }
        let (place, checksum) =
            self.blocks.get(index).ok_or_else(|| self.error(FileProblem::Corrupted))?;
        let bytes = read_packed(&mut cache.file, place, *checksum)
            .map_err(|problem| self.error(problem))?;
        let block = self.deserialise(&bytes)?;
        if !budget.has_room_for(cache.memory.saturating_mul(share)) {
            (cache.blocks, cache.memory) = (HashMap::default(), 0);
        }
        cache.memory += weigh(&block);
        Ok(look(cache.blocks.entry(index).or_insert(block)))
    }
}

/// Where the catalogue lies, and its checksum.
fn read_preamble(file: &mut File) -> Result<(Range<u64>, u32), FileProblem> {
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
        std::cmp::Ordering::Equal => Ok((offset..length, checksum)),
        std::cmp::Ordering::Greater => Err(FileProblem::Corrupted),
    }
}

/// `place` is known to lie within the file.
fn read_packed(file: &mut File, place: &Range<u64>, checksum: u32) -> Result<Vec<u8>, FileProblem> {
    let mut bytes = vec![0; (place.end - place.start) as usize];
    file.seek(SeekFrom::Start(place.start))?;
    file.read_exact(&mut bytes)?;
    if crc32fast::hash(&bytes) != checksum {
        return Err(FileProblem::Corrupted);
    }
    miniz_oxide::inflate::decompress_to_vec(&bytes).map_err(|_| FileProblem::Corrupted)
}
