//! Cram: lay dominoes either way, and the last one wins.

mod common;
mod sums;

use std::process::ExitCode;

use attractor::Solver;
use attractor::games::cram::{Cram, Domino};
use attractor::impartial::{Grundy, Play, Position, Sum};
use clap::Parser;
use common::{Flags, Job, Method, Report, Show};

/// Finds the Grundy value of a Cram board. A move is the two cells of its domino, as in a1b1.
#[derive(Parser)]
struct Args {
    /// The rows and the columns
    #[arg(num_args = 2, value_names = ["ROWS", "COLS"], default_values_t = [4, 4], action = clap::ArgAction::Set)]
    size: Vec<u32>,
    #[command(flatten)]
    flags: Flags,
}

impl Show for Sum<'_, Cram> {
    fn board(&self, position: &Position<u64>) -> String {
        self.rules().draw(position.parts().iter().sum())
    }

    fn write(&self, play: &Play<u64, Domino>) -> String {
        play.action.to_string()
    }

    fn extend_report(
        &self,
        _: &dyn Solver<Self>,
        start: &Position<u64>,
        report: &mut Report,
    ) -> common::Result {
        sums::set_grundy(report, Grundy::new(self.rules()).value(start.parts())?);
        Ok(())
    }
}

fn run((Args { size, flags }, needs_solver): (Args, bool)) -> common::Result {
    let (rows, columns) = (size[0], size[1]);
    let rules = Cram::new(rows, columns)?;
    let (board, label) = ([rules.board()], format!("Cram on {rows} rows and {columns} columns"));
    if needs_solver {
        let game = Sum::new(&rules, board).fold_symmetry(!flags.no_symmetry);
        let method = if rows * columns <= 25 { Method::Attractor } else { Method::Minmax };
        return Job { method, ..Job::new(&game, label) }.run(&flags);
    }
    sums::answer(label, &flags, |budget, report| {
        let mut grundy = Grundy::with_budget(&rules, budget);
        let value = grundy.value(&board)?;
        sums::set_winner(report, value != 0);
        sums::set_grundy(report, value);
        report.set_positions(grundy.positions());
        Ok(())
    })
}

fn main() -> ExitCode {
    common::exit(run(sums::parse()))
}
