//! Matchsticks: take some in turn, and the last one wins.

mod common;
mod sums;

use std::process::ExitCode;

use attractor::Solver;
use attractor::games::matchsticks::{Matchsticks, Pile};
use attractor::impartial::{HeapGame, Sum};
use clap::Parser;
use common::{Flags, Job, Report, Show};

/// Solves piles of matchsticks. With several, a move is a pile and what it becomes, as in 5>3.
#[derive(Parser)]
struct Args {
    /// The size of each pile
    #[arg(value_name = "N", default_value = "21", value_delimiter = ',', value_parser = common::number::<u32>)]
    piles: Vec<u32>,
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

    fn name(&self, pile: &Pile) -> String {
        format!("{} left, {} to move", pile.left, pile.mover)
    }

    fn total(&self, pile: &Pile) -> Option<u64> {
        Some(pile.left.into())
    }

    fn extend_report(
        &self,
        _: &dyn Solver<Self>,
        pile: &Pile,
        report: &mut Report,
    ) -> common::Result {
        self.impartial()
            .map_or(Ok(()), |rules| sums::add_grundy(report, &rules, &[pile.left.into()]))
    }
}

fn run((Args { piles, take, misere, flags }, needs_solver): (Args, bool)) -> common::Result {
    let heaps: Vec<u64> = piles.iter().copied().map(u64::from).collect();
    let (matches, last) = (sums::write_heaps(&heaps), if misere { "loses" } else { "wins" });
    let label = format!("{matches} matchsticks, take one of {take:?}, the last {last}");
    if let [pile] = piles[..] {
        return Job::new(&Matchsticks::new(pile, take)?.misere(misere), label).run(&flags);
    }
    let rules = HeapGame::subtraction(take)?;
    let game = Sum::new(&rules, heaps.clone()).misere(misere).fold_symmetry(!flags.no_symmetry);
    if misere || needs_solver {
        return Job::new(&game, label).run(&flags);
    }
    sums::answer(label, &flags, |budget, report| {
        sums::Heaps::solve(&rules, &heaps, budget)?.add_to(report, &game)
    })
}

fn main() -> ExitCode {
    common::exit(run(sums::parse()))
}
