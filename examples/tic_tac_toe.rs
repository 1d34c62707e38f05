//! Tic-tac-toe.

mod common;

use std::process::ExitCode;

use attractor::games::tic_tac_toe::{Board, TicTacToe};
use clap::Parser;
use common::{Flags, Job, Show};

/// Solves tic-tac-toe. One is X.
#[derive(Parser)]
struct Args {
    /// The cells played so far, from 1 to 9, row by row
    #[arg(long, value_delimiter = ',', value_parser = common::number::<u8>)]
    moves: Vec<u8>,
    #[command(flatten)]
    flags: Flags,
}

impl Show for TicTacToe {
    fn board(&self, board: &Board) -> String {
        self.draw(board)
    }
}

fn run(Args { moves, flags }: Args) -> common::Result {
    let game = TicTacToe::new().fold_symmetry(!flags.no_symmetry);
    Job { start: game.position(moves)?, ..Job::new(&game, "Tic-tac-toe".into()) }
        .run_indexed(&flags)
}

fn main() -> ExitCode {
    common::exit(run(Args::parse()))
}
