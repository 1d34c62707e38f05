//! Dominoes, or Domineering: one player lays them down the columns, the other along the rows.

mod common;

use std::process::ExitCode;

use attractor::Viewpoint;
use attractor::games::dominoes::{Board, Direction, Dominoes};
use clap::Parser;
use common::{Flags, Heuristic, Job, Method, Show};

/// Solves a board of dominoes. A move is the top or left cell of its domino, as in b2.
#[derive(Parser)]
struct Args {
    /// The rows and the columns
    #[arg(num_args = 2, value_names = ["ROWS", "COLS"], default_values_t = [4, 4], action = clap::ArgAction::Set)]
    size: Vec<u32>,
    /// The direction of player One, who starts
    #[arg(long, value_parser = ["vertical", "horizontal"], default_value = "vertical", ignore_case = true)]
    first: String,
    #[command(flatten)]
    flags: Flags,
}

impl Show for Dominoes {
    fn board(&self, board: &Board) -> String {
        self.draw(board)
    }

    fn heuristics(&self, _: &Board) -> Vec<Heuristic<'_, Board>> {
        vec![
            Heuristic::new("mobility", Viewpoint::Mover, |board| self.mobility(board)),
            Heuristic::new("safe-moves", Viewpoint::Mover, |board| self.safe_moves(board)),
        ]
    }
}

fn run(Args { size, first, flags }: Args) -> common::Result {
    let (rows, columns, first) = (size[0], size[1], first.to_lowercase());
    let direction = if first == "vertical" { Direction::Vertical } else { Direction::Horizontal };
    let game = Dominoes::new(rows, columns)?.first(direction).fold_symmetry(!flags.no_symmetry);
    let method = if rows * columns <= 25 { Method::Attractor } else { Method::Minmax };
    let label = format!("Dominoes on {rows} rows and {columns} columns, One {first}");
    Job { method, ..Job::new(&game, label) }.run_indexed(&flags)
}

fn main() -> ExitCode {
    common::exit(run(Args::parse()))
}
