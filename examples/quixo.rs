//! Quixo: a game in which play can loop.

mod common;

use std::process::ExitCode;

use attractor::Viewpoint;
use attractor::games::quixo::{Board, Quixo};
use clap::Parser;
use common::{Flags, Heuristic, Job, Method, Show};

/// Solves Quixo. One is X. The move a1-a3 takes the cube at a1 and pushes it back in at a3.
#[derive(Parser)]
struct Args {
    /// The side of the board: 3 or 4
    #[arg(default_value_t = 3)]
    size: u32,
    #[command(flatten)]
    flags: Flags,
}

impl Show for Quixo {
    fn board(&self, board: &Board) -> String {
        self.draw(board)
    }

    fn heuristics(&self, _: &Board) -> Vec<Heuristic<'_, Board>> {
        vec![Heuristic::new("cubes", Viewpoint::Mover, |board| self.cube_lead(board))]
    }
}

fn run(Args { size, flags }: Args) -> common::Result {
    let game = Quixo::new(size)?.fold_symmetry(!flags.no_symmetry);
    let method = if size == 3 { Method::Attractor } else { Method::Tablebase };
    Job { method, ..Job::new(&game, format!("Quixo {size}x{size}")) }.run_indexed(&flags)
}

fn main() -> ExitCode {
    common::exit(run(Args::parse()))
}
