//! A race to a total: add in turn, and whoever reaches it wins.

mod common;

use std::process::ExitCode;

use attractor::Viewpoint;
use attractor::games::race::{Race, Tally};
use clap::Parser;
use common::{Flags, Heuristic, Job, Show};

/// Solves a race to a total.
#[derive(Parser)]
struct Args {
    /// The total to reach
    #[arg(default_value_t = 10)]
    target: u32,
    /// How much a move may add [default: 1,2, or 1,2,3 in a race to 21]
    #[arg(long, value_delimiter = ',', value_parser = common::number::<u32>)]
    steps: Option<Vec<u32>>,
    /// Reaching this total is a draw
    #[arg(long, value_name = "N")]
    draw_at: Option<u32>,
    #[command(flatten)]
    flags: Flags,
}

impl Show for Race {
    fn board(&self, tally: &Tally) -> String {
        format!("total {}", tally.total)
    }

    fn total(&self, tally: &Tally) -> Option<u64> {
        Some(tally.total.into())
    }

    /// "A higher total is better for me" sounds right, and is not.
    fn heuristics(&self, start: &Tally) -> Vec<Heuristic<'_, Tally>> {
        let total = |tally: &Tally| tally.total.try_into().unwrap_or(i32::MAX);
        vec![Heuristic::new("total", Viewpoint::Player(start.mover), total)]
    }
}

fn run(Args { target, steps, draw_at, flags }: Args) -> common::Result {
    let steps = steps.unwrap_or_else(|| if target == 21 { vec![1, 2, 3] } else { vec![1, 2] });
    let mut label = format!("Race to {target}, add one of {steps:?}");
    let mut game = Race::new(target, steps)?;
    if let Some(total) = draw_at {
        game = game.draw_at(total)?;
        label += &format!(", drawn at {total}");
    }
    Job::new(&game, label).run(&flags)
}

fn main() -> ExitCode {
    common::exit(run(Args::parse()))
}
