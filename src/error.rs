//! Everything that can go wrong.

use std::fmt::{self, Debug};
use std::path::PathBuf;

use crate::progress::{Limit, Progress};
use crate::value::Player;

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why there is no answer. States and moves are named by their `Debug` form.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A state is not final, yet has no move.
    #[error("{0} is not final but has no move: if that ends the game, say so in `outcome`")]
    Stuck(String),

    /// A part of an [impartial game](crate::impartial) can come back.
    #[error("play can return to {0}, and a game with a loop has no Grundy values: solve its `Sum`")]
    Loop(String),

    /// The work ran into its [`Budget`](crate::Budget), or was cancelled.
    #[error("{limit} after {progress}")]
    Stopped {
        /// What stopped it.
        limit: Limit,
        /// How far it got.
        progress: Progress,
    },

    /// The job is past a limit that no budget lifts.
    #[error("too large: more than {limit} {what}")]
    TooLarge {
        /// What there are too many of.
        what: &'static str,
        /// The most that is supported.
        limit: u64,
    },

    /// A solution was asked about a state that it does not hold.
    #[error("{0} is not among the positions that were solved")]
    Unsolved(String),

    /// A move was wanted in a final state.
    #[error("there is no move to make: the game is over at {0}")]
    GameOver(String),

    /// A move is not among the successors of its state.
    #[error("{action} is not a legal move at {state}")]
    IllegalMove {
        /// The move.
        action: String,
        /// Where it was tried.
        state: String,
    },

    /// A strategy was wanted for a result that nobody, or not this player, can force.
    #[error("there is no such strategy: {}", describe_result(*.winner))]
    NoStrategy {
        /// Who wins the position.
        winner: Option<Player>,
    },

    /// A cheat sheet is too long to list.
    #[error("the smallest sheet is too large to list: it has {0}")]
    SheetTooLarge(String),

    /// A check failed: of a game's rules and hooks, of a strategy, or of a table.
    #[error("{reason}{}", describe_line(.line))]
    Refuted {
        /// What kind of thing is wrong.
        fault: Fault,
        /// The particulars.
        reason: String,
        /// The moves that lead from the start to the fault.
        line: Vec<String>,
    },

    /// The values around a state do not fit together: a hook is wrong, or the rules are unstable.
    #[error("the game contradicts itself at {0}: `check` can say how")]
    Inconsistent(String),

    /// An argument or a game's parameter makes no sense.
    #[error("{0}")]
    Invalid(String),

    /// A file could not be saved or opened.
    #[error("{}: {problem}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        problem: FileProblem,
    },

    /// A reader or a writer failed.
    #[error(transparent)]
    Io(std::io::Error),

    /// The processes of a cluster could not work together.
    #[error("the cluster failed: {0}")]
    Cluster(String),
}

/// What [`check`](crate::check()) finds in a game, or `verify` in a strategy or a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// A state is not final and has no move.
    Stuck,
    /// The rules answer differently from one call to the next.
    Unstable,
    /// One move name leads to two states.
    AmbiguousMove,
    /// Equal states have different hashes.
    Hash,
    /// Equal states differ in their mover, outcome or moves.
    Equality,
    /// [`Game::canonical`](crate::Game::canonical) is no symmetry.
    Canonical,
    /// Bounds, of a state or of a candidate, exclude the true value.
    Bounds,
    /// [`Game::candidates`](crate::Game::candidates) invents a move, or drops every best one.
    Candidates,
    /// Two states share a [`Game::key`](crate::Game::key).
    Key,
    /// The numbering of an [`Indexed`](crate::Indexed) game contradicts itself or the rules.
    Index,
    /// [`Indexed::predecessors`](crate::Indexed::predecessors) misses or invents a state.
    Predecessors,
    /// [`Impartial::simplify`](crate::impartial::Impartial::simplify) changes a Grundy value.
    Simplify,
    /// A value in a table does not follow from the rules.
    Value,
    /// The strategy plays a move that is not legal.
    IllegalMove,
    /// The strategy has no move for a position that the opponent can bring about.
    Uncovered,
    /// The game can end worse than the strategy promises.
    WorseResult,
    /// The strategy promises a win, but play can go on for ever.
    Endless,
    /// The strategy wins, but can take more plies than it promises.
    TooSlow,
}

/// What is wrong with a saved file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FileProblem {
    /// The system refused to read or write it.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// It is a folder, a pipe or a device.
    #[error("not a regular file")]
    NotAFile,
    /// This library did not write it.
    #[error("not a file saved by attractor")]
    Unrecognised,
    /// A later release wrote it.
    #[error("saved in format version {0}, which is newer than this release can open")]
    NewerVersion(u32),
    /// Its end is missing.
    #[error("the file is truncated")]
    Truncated,
    /// Its bytes have changed.
    #[error("the file is corrupted")]
    Corrupted,
    /// It was saved under another label.
    #[error("saved for {saved:?}, not for {wanted:?}")]
    OtherLabel {
        /// The label in the file.
        saved: String,
        /// The label that the caller gave.
        wanted: String,
    },
    /// Its label matches, but its contents contradict the rules.
    #[error("saved for another game or other parameters: {0}")]
    OtherRules(String),
    /// It is a solution where a tablebase was wanted, or the reverse.
    #[error("the file holds {0}")]
    OtherKind(&'static str),
    /// The parts of a cluster's solution, or the stages in a folder, do not make one whole.
    #[error("{0}")]
    Parts(String),
    /// A state refused to be serialised, or does not read back as it was.
    #[error("a state cannot be serialised: {0}")]
    Unserialisable(String),
}

impl Error {
    #[cold]
    pub(crate) fn stuck(state: &impl Debug) -> Self {
        Self::Stuck(format!("{state:?}"))
    }

    #[cold]
    pub(crate) fn unsolved(state: &impl Debug) -> Self {
        Self::Unsolved(format!("{state:?}"))
    }

    #[cold]
    pub(crate) fn game_over(state: &impl Debug) -> Self {
        Self::GameOver(format!("{state:?}"))
    }

    #[cold]
    pub(crate) fn refuted(
        fault: Fault,
        reason: String,
        line: impl IntoIterator<Item: Debug>,
    ) -> Self {
        Self::Refuted {
            fault,
            reason,
            line: line.into_iter().map(|action| format!("{action:?}")).collect(),
        }
    }

    /// A hook contradicts the rules, at a position that `reason` names.
    #[cold]
    pub(crate) fn slip(fault: Fault, reason: String) -> Self {
        Self::Refuted { fault, reason, line: Vec::new() }
    }

    /// Refuses a `count` above `limit`.
    #[inline]
    pub(crate) fn ensure_at_most(count: usize, limit: usize, what: &'static str) -> Result<()> {
        if count > limit { Err(Self::TooLarge { what, limit: limit as u64 }) } else { Ok(()) }
    }
}

/// The message again, because `unwrap` and a `main` that returns an error print this form.
impl Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

fn describe_result(winner: Option<Player>) -> String {
    winner
        .map_or("the position is drawn".into(), |winner| format!("the position is won by {winner}"))
}

fn describe_line(line: &[String]) -> String {
    const SHOWN: usize = 60;
    match line.len() {
        0 => String::new(),
        1..=SHOWN => format!(", after the moves {}", line.join(" ")),
        plies => format!(", after {plies} moves that end {}", line[plies - SHOWN..].join(" ")),
    }
}
