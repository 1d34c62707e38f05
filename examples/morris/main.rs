//! Nine Men's Morris: tablebases in stages for the endgames, and a search for the opening.
//!
//! The rules are Gasser's. The players place nine stones each in turn, and then slide one along a
//! line. A player with three stones left may fly to any empty point. Closing one mill or two takes
//! one stone, which may come from a mill only if all the opponent's are in mills. A player with two
//! stones or no move has lost, and endless play is a draw. A move with its capture is one ply.

mod board;
#[path = "../common/mod.rs"]
mod common;
mod game;

use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;
use std::process::ExitCode;

use attractor::{Budget, Game, Minmax, MoverCounts, Solver, Tablebase, Value};
use clap::Parser;
use common::{Limits, Report};
use game::Morris;
use serde_json::{Map, json};

const STONES: RangeInclusive<u32> = 3..=9;
/// Names the rules alone, since a stage is the same in every game that has it.
const LABEL: &str = "Nine Men's Morris";

/// Solves Nine Men's Morris, by Gasser's rules: three stones fly, and two mills at once take one stone.
#[derive(Parser)]
struct Args {
    /// Solve M stones against N, with all placed, and every endgame that this leads to
    #[arg(long, value_name = "M-N", default_value = "4-3", value_parser = endgame)]
    endgame: [u32; 2],
    /// Solve the game from the empty board: all endgames, and then the opening by search
    #[arg(long, conflicts_with = "endgame")]
    whole: bool,
    /// The stones that each player places
    #[arg(long, value_name = "N", default_value = "9", value_parser = stones, requires = "whole")]
    stones: u32,
    /// Keep each stage in this folder, and go on from those that are there
    #[arg(long, value_name = "DIR")]
    dir: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: Limits,
}

fn stones(text: &str) -> Result<u32, String> {
    let stones = common::number(text).ok().filter(|stones| STONES.contains(stones));
    stones.ok_or_else(|| "a side has from 3 to 9 stones".into())
}

/// The larger side comes first.
fn endgame(text: &str) -> Result<[u32; 2], String> {
    let (first, second) = text.split_once('-').ok_or("expected two numbers, such as 4-3")?;
    let (first, second) = (stones(first)?, stones(second)?);
    Ok([first.max(second), first.min(second)])
}

fn add_tables(
    report: &mut Report,
    game: &Morris,
    counts: impl Fn(Range<u64>) -> attractor::Result<MoverCounts>,
) -> common::Result {
    let row = |name: &str, [won, drawn, lost, longest]: [&dyn std::fmt::Display; 4]| {
        format!("{name:<14} {won:>11} {drawn:>11} {lost:>11} {longest:>8}")
    };
    report.lines.push(row("mover-opponent", [&"won", &"drawn", &"lost", &"longest"]));
    let mut tables = Map::new();
    for (own, other) in STONES.flat_map(|own| STONES.map(move |other| (own, other))) {
        let Some(indices) = game.indices_of(own, other) else { continue };
        let MoverCounts { won, drawn, lost, longest, .. } = counts(indices)?;
        let name = format!("{own}-{other}");
        report.lines.push(row(&name, [&won, &drawn, &lost, &longest.unwrap_or(0)]));
        tables.insert(name, json!({"won": won, "drawn": drawn, "lost": lost, "longest": longest}));
    }
    report.json.insert("tables".into(), tables.into());
    Ok(())
}

fn add_opening(
    report: &mut Report,
    tables: &(impl Solver<Morris> + Sync),
    budget: &Budget,
) -> common::Result {
    let (game, start) = (tables.game(), tables.game().start());
    let search = Minmax::with_budget(game, budget).probing(tables);
    let is_draw = search.score(&start)? == 0;
    report.set_value(if is_draw { Value::DRAW } else { search.value(&start)? });
    report.set_positions(tables.positions() + search.positions());
    Ok(())
}

fn run(Args { endgame: [many, few], whole, stones, dir, json, limits }: Args) -> common::Result {
    let (game, title) = match whole {
        true => (Morris::whole(stones)?, format!("{LABEL}, with {stones} stones each")),
        false => {
            (Morris::endgame(many, few)?, format!("{LABEL}, up to {many} stones against {few}"))
        }
    };
    let mut report = Report { lines: vec![title], ..Report::default() };
    let (budget, spinner) = limits.budget(false);
    // The search takes an eighth of the memory, and leaves the rest to the tables that it probes.
    let eighth = limits.memory.map(|mebibytes| mebibytes.saturating_mul(1 << 17));
    let share = |eighths: usize| match eighth {
        Some(eighth) if whole => budget.clone().memory(eighth.saturating_mul(eighths)),
        _ => budget.clone(),
    };
    if let Some(folder) = dir {
        let tables = Tablebase::solve_in(&game, folder, LABEL, &budget)?.rebudget(&share(7));
        add_tables(&mut report, &game, |indices| tables.counts(indices))?;
        if whole {
            add_opening(&mut report, &tables, &share(1))?;
        }
    } else {
        let tables = Tablebase::solve(&game, &share(7))?;
        add_tables(&mut report, &game, |indices| tables.counts(indices))?;
        if whole {
            add_opening(&mut report, &tables, &share(1))?;
        }
    }
    spinner.finish_and_clear();
    report.print(json)
}

fn main() -> ExitCode {
    common::exit(run(Args::parse()))
}
