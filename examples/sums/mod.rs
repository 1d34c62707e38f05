//! What the examples of impartial games share.

#![allow(dead_code, reason = "no example needs all of it")]

use attractor::impartial::{Grundy, HeapGame, HeapTable, Play, Position, Remains, Sum};
use attractor::{Budget, Error, Game, Player, Solver};
use clap::parser::ValueSource;
use clap::{Args, Command, Parser};
use serde_json::json;

use crate::common::{Flags, Report, Result, Show};

/// How far to look for a period, unless told.
pub const USUAL_HEAPS: u64 = 1_000_000;

/// The common flags that Grundy values can serve.
const SERVED: [&str; 5] = ["json", "score_only", "threads", "memory", "time"];

/// The arguments, and whether any asks for what only an ordinary solver gives.
pub fn parse<Arguments: Parser>() -> (Arguments, bool) {
    let matches = Arguments::command().get_matches();
    let needs_solver = Flags::augment_args(Command::new("")).get_arguments().any(|flag| {
        let id = flag.get_id().as_str();
        !SERVED.contains(&id) && matches.value_source(id) == Some(ValueSource::CommandLine)
    });
    (Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()), needs_solver)
}

/// Prints the report that `solve` fills in within the flags' budget.
pub fn answer(
    label: String,
    flags: &Flags,
    solve: impl FnOnce(&Budget, &mut Report) -> Result,
) -> Result {
    let (budget, spinner) = flags.limits.budget(false);
    let mut report = Report { lines: vec![label], is_text: !flags.json, ..Report::default() };
    let result = solve(&budget, &mut report);
    spinner.finish_and_clear();
    result?;
    report.print(flags.json)
}

pub fn set_grundy(report: &mut Report, value: u32) {
    report.lines.push(format!("Grundy value: {value}"));
    report.json.insert("grundy".into(), json!(value));
}

/// For a position where One is to move.
pub fn set_winner(report: &mut Report, mover_wins: bool) {
    let (winner, score) = if mover_wins { (Player::One, 1) } else { (Player::Two, -1) };
    report.lines.push(format!("With perfect play, {winner} wins."));
    report.json.insert("winner".into(), json!(winner.to_string().to_lowercase()));
    report.json.insert("score".into(), json!(score));
    report.json.insert("plies".into(), json!(null));
}

/// What is known about a sum of heaps.
pub struct Heaps {
    value: u32,
    winning: attractor::Result<Vec<Play<u64, Remains>>>,
    positions: u64,
}

impl Heaps {
    pub fn look_up(table: &HeapTable, heaps: &[u64]) -> attractor::Result<Self> {
        let (value, winning) = (table.value(heaps)?, table.winning_moves(heaps));
        Ok(Self { value, winning, positions: table.positions() })
    }

    /// By a table if a small one will do. Huge takes reach few heaps, and only those are solved.
    pub fn solve(rules: &HeapGame, heaps: &[u64], budget: &Budget) -> attractor::Result<Self> {
        let largest = heaps.iter().copied().max().unwrap_or(0);
        Self::look_up(&HeapTable::solve(rules, largest.min(USUAL_HEAPS), budget)?, heaps).or_else(
            |_| {
                let mut grundy = Grundy::with_budget(rules, budget);
                let (value, winning) = (grundy.value(heaps)?, grundy.winning_moves(heaps));
                Ok(Self { value, winning, positions: grundy.positions() })
            },
        )
    }

    pub fn add_to(self, report: &mut Report, game: &Sum<HeapGame>) -> Result {
        set_winner(report, self.value != 0);
        match self.winning {
            Err(error @ Error::TooLarge { .. }) => {
                report.lines.push(format!("The winning moves are not listed: {error}"));
                report.json.insert("winning".into(), json!(null));
            }
            winning => report.set_winning(game, &game.start(), &winning?),
        }
        set_grundy(report, self.value);
        report.set_positions(self.positions);
        Ok(())
    }
}

/// Adds the Grundy value to an ordinary solver's report.
pub fn add_grundy(report: &mut Report, rules: &HeapGame, heaps: &[u64]) -> Result {
    set_grundy(report, Heaps::solve(rules, heaps, &Budget::new())?.value);
    Ok(())
}

pub fn write_heaps(heaps: &[u64]) -> String {
    let sizes: Vec<_> = heaps.iter().map(u64::to_string).collect();
    if sizes.is_empty() { "0".into() } else { sizes.join("+") }
}

impl Show for Sum<'_, HeapGame> {
    fn board(&self, position: &Position<u64>) -> String {
        write_heaps(position.parts())
    }

    fn extend_report(
        &self,
        _: &dyn Solver<Self>,
        start: &Position<u64>,
        report: &mut Report,
    ) -> Result {
        if self.is_misere() { Ok(()) } else { add_grundy(report, self.rules(), start.parts()) }
    }
}
