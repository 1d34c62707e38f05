//! Matchsticks: take some in turn, and the last one wins.

mod common;

use std::process::ExitCode;

use attractor::games::matchsticks::{Matchsticks, Pile};
use clap::Parser;
use common::{Flags, Job, Show};

/// Solves a pile of matchsticks.
#[derive(Parser)]
struct Args {
    /// The size of the pile
    #[arg(default_value_t = 21)]
    matches: u32,
    /// How many a move may take
    #[arg(long, value_delimiter = ',', default_value = "1,2,3", value_parser = common::number::<u32>)]
    take: Vec<u32>,
    /// The last match loses
    #[arg(long)]
    misere: bool,
    #[command(flatten)]
    flags: Flags,
}

impl Show for Matchsticks {
    fn board(&self, pile: &Pile) -> String {
        let sticks = if pile.left <= 60 { "|".repeat(pile.left as usize) } else { String::new() };
        format!("{} left {sticks}", pile.left).trim_end().into()
    }
}

fn run(Args { matches, take, misere, flags }: Args) -> common::Result {
    let game = Matchsticks::new(matches, take.clone())?.misere(misere);
    let last = if misere { "loses" } else { "wins" };
    Job::new(&game, format!("{matches} matchsticks, take one of {take:?}, the last {last}"))
        .run(&flags)
}

fn main() -> ExitCode {
    common::exit(run(Args::parse()))
}
