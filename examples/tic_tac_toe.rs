//! Tic-tac-toe.

mod common;

use std::process::ExitCode;

use attractor::games::tic_tac_toe::{Board, TicTacToe};
use attractor::{Player, Viewpoint};
use clap::Parser;
use common::{Flags, Heuristic, Job, Show};

/// Solves tic-tac-toe. One is X. A move is a cell, from 1 to 9, row by row.
#[derive(Parser)]
struct Args {
    #[command(flatten)]
    flags: Flags,
}

impl Show for TicTacToe {
    fn board(&self, board: &Board) -> String {
        self.draw(board)
    }

    fn heuristics(&self, _: &Board) -> Vec<Heuristic<'_, Board>> {
        let for_x = Viewpoint::Player(Player::One);
        vec![Heuristic::new("open-lines", for_x, |board| self.open_lines(board))]
    }
}

fn run(Args { flags }: Args) -> common::Result {
    let game = TicTacToe::new().fold_symmetry(!flags.no_symmetry);
    Job::new(&game, "Tic-tac-toe".into()).run_indexed(&flags)
}

fn main() -> ExitCode {
    common::exit(run(Args::parse()))
}
