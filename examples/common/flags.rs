//! The flags that every example takes.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use attractor::Budget;
use indicatif::{ProgressBar, ProgressFinish};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Method {
    /// Solve every reachable position
    Attractor,
    /// Search from one position
    Minmax,
    /// Solve every numbered position
    Tablebase,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Common options")]
pub struct Flags {
    /// The solver [default: one that suits the game]
    #[arg(long, ignore_case = true, conflicts_with = "load")]
    pub solver: Option<Method>,
    /// Skip the distance
    #[arg(long)]
    pub score_only: bool,
    /// Tell mirrored and rotated positions apart
    #[arg(long)]
    pub no_symmetry: bool,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    /// Start from the position after these moves
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub moves: Vec<String>,
    /// Play against the solver
    #[arg(long, conflicts_with = "json")]
    pub play: bool,
    /// How well the solver plays: 0 is random, and 10 perfect
    #[arg(long, value_name = "N", requires = "play", value_parser = clap::value_parser!(u8).range(..=10))]
    pub level: Option<u8>,
    /// Chooses the puzzles, and in play among equally good moves
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Save the solution
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Answer from a saved solution, or from a folder of a cluster's parts
    #[arg(long, value_name = "FILE", conflicts_with = "save")]
    pub load: Option<PathBuf>,
    #[command(flatten)]
    pub study: Study,
    #[command(flatten)]
    pub handouts: Handouts,
    #[command(flatten)]
    pub limits: Limits,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Questions")]
pub struct Study {
    /// Print the value of each move
    #[arg(long)]
    pub values: bool,
    /// Print the value of every position
    #[arg(long)]
    pub all: bool,
    /// Estimate each move by looking this many plies ahead, the move included
    #[arg(long, value_name = "N")]
    pub depth: Option<u32>,
    /// The heuristic for --depth [default: the game's first]
    #[arg(long, value_name = "NAME", requires = "depth")]
    pub heuristic: Option<String>,
    /// Print the mover's chance to beat a random opponent
    #[arg(long)]
    pub odds: bool,
    /// Print statistics: results, distances, branching, and the number of games
    #[arg(long)]
    pub stats: bool,
    /// Find positions that the mover wins in exactly --plies, with only one best move
    #[arg(long, value_name = "COUNT", requires = "plies")]
    pub puzzles: Option<usize>,
    /// The length of a puzzle, counting the moves of both players
    #[arg(long, value_name = "N", requires = "puzzles")]
    pub plies: Option<u32>,
    /// Keep to puzzles with only one best move at every turn
    #[arg(long, requires = "puzzles")]
    pub strict: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Handouts")]
pub struct Handouts {
    /// Print the winner's smallest strategy, line by line
    #[arg(long)]
    pub sheet: bool,
    /// How long minmax looks for that, before it gives up
    #[arg(long, value_name = "SECONDS", default_value = "3", value_parser = seconds)]
    pub sheet_time: Duration,
    /// Print a move for each position: the winner's, or in a draw the mover's
    #[arg(long)]
    pub strategy: bool,
    /// Draw the game, or with --sheet or --strategy the strategy, for Graphviz
    #[arg(long, value_name = "FILE")]
    pub dot: Option<PathBuf>,
    /// Write the same as a web page to play through
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Show symmetric positions once on the page too, as in a picture
    #[arg(long, requires = "html", conflicts_with = "no_symmetry")]
    pub fold: bool,
    /// Cut the picture or the page at this depth
    #[arg(long, value_name = "N")]
    pub show_plies: Option<u32>,
    /// Cut it at this size [default: 200 for a picture, 10000 for a page]
    #[arg(long, value_name = "N")]
    pub show_positions: Option<usize>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct Limits {
    /// The most threads [default: all cores]
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
    /// The most memory [default: half of what is available]
    #[arg(long, value_name = "MIB")]
    pub memory: Option<usize>,
    /// The most time
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time: Option<Duration>,
}

/// An item of a list, which may be typed as `1, 2, 3`.
pub fn number<T: std::str::FromStr>(text: &str) -> Result<T, T::Err> {
    text.trim().parse()
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or_else(|| "expected a number of seconds, such as 2.5".into())
}

impl Limits {
    /// The budget, and a spinner that shows its progress on a terminal. While a person plays, the
    /// time limit is for each question, since their thinking should not count.
    pub fn budget(&self, is_interactive: bool) -> (Budget, ProgressBar) {
        let spinner = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
        let shown = spinner.downgrade();
        let mut budget = Budget::new().on_progress(move |progress| {
            if let Some(spinner) = shown.upgrade().filter(|spinner| !spinner.is_finished()) {
                spinner.set_message(progress.to_string());
                spinner.tick();
            }
        });
        if let Some(threads) = self.threads {
            budget = budget.threads(threads);
        }
        if let Some(mebibytes) = self.memory {
            budget = budget.memory(mebibytes.saturating_mul(1 << 20));
        }
        budget = match (self.time, self.time.and_then(|time| Instant::now().checked_add(time))) {
            (Some(time), _) if is_interactive => budget.time(time),
            (_, Some(deadline)) => budget.deadline(deadline),
            _ => budget,
        };
        (budget, spinner)
    }
}
