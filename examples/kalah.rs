//! Kalah: a game with scores and extra turns.

mod common;

use std::process::ExitCode;

use attractor::games::kalah::{Board, Kalah};
use attractor::{Player, Score, Viewpoint};
use clap::Parser;
use common::{Flags, Heuristic, Job, Method, Show};

/// Solves Kalah. The score is One's final lead.
#[derive(Parser)]
struct Args {
    /// The pits on each side, and the seeds in each
    #[arg(num_args = 2, value_names = ["PITS", "SEEDS"], default_values_t = [3, 3], action = clap::ArgAction::Set)]
    size: Vec<u32>,
    #[command(flatten)]
    flags: Flags,
}

impl Show<Score> for Kalah {
    fn board(&self, board: &Board) -> String {
        self.draw(board)
    }

    fn heuristics(&self, _: &Board) -> Vec<Heuristic<'_, Board>> {
        vec![Heuristic::new("lead", Viewpoint::Player(Player::One), Board::lead)]
    }
}

fn run(Args { size, flags }: Args) -> common::Result {
    let (pits, seeds) = (size[0], size[1]);
    let game = Kalah::new(pits, seeds)?;
    let method = if pits * seeds <= 9 && pits <= 6 { Method::Attractor } else { Method::Minmax };
    Job { method, ..Job::new(&game, format!("Kalah with {pits} pits of {seeds} seeds")) }
        .run(&flags)
}

fn main() -> ExitCode {
    common::exit(run(Args::parse()))
}
