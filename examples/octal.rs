//! Octal games, such as Kayles: Grundy values, winning moves and periods.

mod common;
mod sums;

use std::process::ExitCode;

use attractor::impartial::{HeapGame, HeapTable, Period, Sum};
use clap::Parser;
use common::{Flags, Job, Report};
use serde_json::json;
use sums::{Heaps, USUAL_HEAPS};

/// The most values that are printed.
const MOST_VALUES: u64 = 20_000_000;

/// Solves a sum of heaps in an octal game. A move is a heap and what it becomes, as in 10>3+5.
#[derive(Parser)]
struct Args {
    /// The k-th digit after the point is for taking k tokens. It adds up 1 if that may leave
    /// nothing, 2 if it may leave one heap, and 4 if it may leave two
    #[arg(default_value = "0.77")]
    code: String,
    /// The sizes of the heaps
    #[arg(value_name = "HEAP", default_value = "10", value_delimiter = ',', value_parser = common::number::<u64>)]
    heaps: Vec<u64>,
    /// Print the values of heaps 0 to N, and look no further for a period
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=MOST_VALUES))]
    up_to: Option<u64>,
    /// Prove a period, if that takes no more heaps than --up-to [default: a million]
    #[arg(long)]
    period: bool,
    #[command(flatten)]
    flags: Flags,
}

fn add_period(report: &mut Report, period: Option<Period>, up_to: u64) {
    report.json.insert("preperiod".into(), json!(period.map(|it| it.preperiod)));
    report.json.insert("period".into(), json!(period.map(|it| it.period)));
    report.lines.push(match period {
        Some(it) => format!("Proven: period {} from heap {}.", it.period, it.preperiod),
        None => format!("Heaps up to {up_to} prove no period."),
    });
}

fn add_values(report: &mut Report, table: &HeapTable, up_to: u64) -> common::Result {
    let values = (0..=up_to).map(|heap| table.value(&[heap])).collect::<Result<Vec<_>, _>>()?;
    if report.is_text {
        let values: Vec<_> = values.iter().map(u32::to_string).collect();
        report.lines.push(format!("Values of heaps 0 to {up_to}: {}", values.join(" ")));
    } else {
        report.json.insert("values".into(), json!(values));
    }
    Ok(())
}

fn run((Args { code, heaps, up_to, period, flags }, needs_solver): (Args, bool)) -> common::Result {
    let rules = HeapGame::octal(&code)?;
    let game = Sum::new(&rules, heaps.clone()).fold_symmetry(!flags.no_symmetry);
    let label = format!("The octal game {} on {}", code.trim(), sums::write_heaps(&heaps));
    if needs_solver {
        if period || up_to.is_some() {
            return Err("--period and --up-to go only with --json and the limits".into());
        }
        return Job::new(&game, label).run(&flags);
    }
    sums::answer(label, &flags, |budget, report| {
        let searched = up_to.unwrap_or(if period { USUAL_HEAPS } else { 0 });
        let largest = heaps.iter().copied().fold(searched, u64::max);
        let table = HeapTable::solve(&rules, largest, budget)?;
        Heaps::look_up(&table, &heaps)?.add_to(report, &game)?;
        if period {
            // A large heap may have taken the table further than the period was to be looked for.
            let is_past = table.period().is_some() && table.positions() > searched + 1;
            let shorter =
                is_past.then(|| HeapTable::solve(&rules, searched, budget)).transpose()?;
            add_period(report, shorter.as_ref().unwrap_or(&table).period(), searched);
        }
        up_to.map_or(Ok(()), |up_to| add_values(report, &table, up_to))
    })
}

fn main() -> ExitCode {
    common::exit(run(sums::parse()))
}
