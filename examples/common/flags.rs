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
    /// Print the winner's smallest strategy
    #[arg(long)]
    pub sheet: bool,
    /// Draw the game, or with --sheet the strategy, for Graphviz
    #[arg(long, value_name = "FILE")]
    pub dot: Option<PathBuf>,
    /// Play against the solver
    #[arg(long, conflicts_with = "json")]
    pub play: bool,
    /// Save the solution
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Answer from a saved solution, or from a folder of a cluster's parts
    #[arg(long, value_name = "FILE", conflicts_with = "save")]
    pub load: Option<PathBuf>,
    #[command(flatten)]
    pub limits: Limits,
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
