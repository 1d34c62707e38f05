//! Saving solutions and tablebases, and answering from the files. `docs/files.md` has the format.

mod audit;
mod reader;
mod solution;
mod tablebase;
mod writer;

use serde::{Deserialize, Serialize};

pub use solution::SavedSolution;
#[cfg(feature = "cluster")]
pub(crate) use solution::{Part, save_part, stable_hash};
pub use tablebase::SavedTablebase;

use crate::arena::Code;

const MAGIC: [u8; 8] = *b"ATTRACT\x1a";
const VERSION: u32 = 1;
/// The magic, the version, the file's length, the catalogue's offset and checksum, and a checksum
/// of all these.
const PREAMBLE_LEN: usize = 8 + 4 + 8 + 8 + 4 + 4;

/// What a file holds, and where. It follows the blocks. Changing it makes a new format version.
#[derive(Debug, Serialize, Deserialize)]
struct Catalogue {
    contents: Contents,
    /// The value of each code: the score times 2^31, moved toward zero by the plies.
    palette: Vec<i64>,
    /// The length and checksum of each block.
    blocks: Vec<(u64, u32)>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Contents {
    kind: Kind,
    label: String,
    positions: u64,
    holds_start: bool,
    /// Serialised states or indices, to be checked against the rules on opening.
    landmarks: Vec<Vec<u8>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Kind {
    Solution(solution::Part),
    Tablebase { index_count: u64, unused: Code },
}

impl Kind {
    fn name(self) -> &'static str {
        match self {
            Self::Solution(_) => "a solution, not a tablebase",
            Self::Tablebase { .. } => "a tablebase, not a solution",
        }
    }
}
