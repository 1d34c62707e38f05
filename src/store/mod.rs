//! Saving solutions and tablebases, and answering from the files. `docs/files.md` has the format.

mod audit;
mod cache;
mod folder;
mod reader;
mod saved_solution;
mod saved_tablebase;
mod solution;
mod solve_in;
mod stage_file;
mod writer;

use serde::{Deserialize, Serialize};

pub use saved_solution::SavedSolution;
pub use saved_tablebase::SavedTablebase;
#[cfg(feature = "cluster")]
pub(crate) use solution::{Part, save_part, stable_hash};

use crate::storage::Code;

const MAGIC: [u8; 8] = *b"ATTRACT\x1a";
const VERSION: u32 = 2;
/// The magic, the version, the file's length, the catalogue's offset and checksum, and a checksum
/// of all these.
const PREAMBLE_LEN: usize = 8 + 4 + 8 + 8 + 4 + 4;

/// What a file holds, and where. It follows the blocks. Changing it makes a new format version.
#[derive(Debug, Serialize, Deserialize)]
struct Catalogue {
    contents: Contents,
    /// The length and checksum of each block.
    blocks: Vec<(u64, u32)>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Contents {
    kind: Kind,
    label: String,
    positions: u64,
    holds_start: bool,
    /// Serialised states or indices, to be checked against the rules on opening. From version 2
    /// on, each is followed by a byte: its [`audit::digest`].
    landmarks: Vec<Vec<u8>>,
    /// The value of each code: the score times 2^31, moved toward zero by the plies.
    palette: Vec<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Kind {
    Solution(solution::Part),
    /// A tablebase of version 1.
    OldTablebase {
        index_count: u64,
        unused: Code,
    },
    /// A whole tablebase, or one stage of it.
    Tablebase {
        start: u64,
        end: u64,
    },
}

/// Spreads each bit of `bits` over all the others. It is part of the format.
#[inline]
fn mix(bits: u64) -> u64 {
    let bits = (bits ^ bits >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits ^ bits >> 32
}
