//! The public names beyond the first dozen, by topic.

/// Solving on several machines.
#[cfg(feature = "cluster")]
pub mod clusters {
    pub use crate::cluster::{Cluster, Summary};
}

/// What an [`Error`](crate::Error) tells, and how far a job has got.
pub mod errors {
    pub use crate::error::{Fault, FileProblem};
    pub use crate::progress::{Limit, Progress, StageProgress};
}

/// Answering from a file that a solver's `save` has written.
#[cfg(feature = "store")]
pub mod files {
    pub use crate::store::{SavedSolution, SavedTablebase};
}

/// For code that takes any game.
pub mod generic {
    pub use crate::game::replay;
    pub use crate::held::Held;
    pub use crate::payoff::Payoff;
}

/// A graph as a game, a game as a graph, and the attractor of any set of states.
pub mod graphs {
    pub use petgraph;

    pub use crate::arena::{Arena, GraphGame};
    pub use crate::retrograde::{Attractor, GraphSolution};
}

/// What the optional methods of [`Game`](crate::Game) take and return, and how to test them.
pub mod hooks {
    pub use crate::check::{Coverage, check_up_to};
    pub use crate::game::Plain;
    pub use crate::knowledge::{Bounds, Candidate, Goal};
    pub use crate::window::Window;
}

/// What solvers return beyond values: lines of play, and counts.
pub mod results {
    pub use crate::retrograde::Counts;
    pub use crate::solver::{Ending, Line};
}

/// Searching to a depth with a heuristic, and the statistics of a [`Minmax`](crate::Minmax).
pub mod search {
    pub use crate::minmax::{Choice, Lookahead, Statistics, Verdict, Viewpoint};
}

/// Strategies that can be verified, cheat sheets, and pictures.
pub mod strategies {
    pub use crate::picture::Picture;
    pub use crate::strategy::{Sheet, Strategy};
}

/// Solving every position in about a byte each, for games that [number](crate::numbering) them.
pub mod tablebases {
    pub use crate::check::{check_index, check_index_up_to};
    pub use crate::indexed::Indexed;
    pub use crate::tablebase::{MoverCounts, Tablebase};
}
