//! The answer, as sentences and as JSON.

use std::io::Write;

use attractor::{Ending, Error, Payoff, Picture, Player, Sheet, Solver, Value};
use serde_json::{Map, json};

use super::{Flags, Job, Method, Result, Show, files, note};

/// The most plies of a best line that are printed.
const LINE_SHOWN: usize = 40;

#[derive(Default)]
pub struct Report {
    pub lines: Vec<String>,
    pub json: Map<String, serde_json::Value>,
    /// Whether the sentences will be read. Some cost extra work.
    pub is_text: bool,
}

impl Report {
    pub fn new<G: Show<P>, P: Payoff>(
        job: &Job<G, P>,
        solver: &dyn Solver<G, P>,
        flags: &Flags,
    ) -> Result<Self> {
        let (game, start) = (job.game, &job.start);
        let mut report =
            Self { lines: vec![job.label.clone()], is_text: !flags.json, ..Self::default() };
        if *start != game.start() {
            report.lines.push(game.board(start));
        }
        if flags.score_only {
            report.set_result(solver.score(start)?, None);
        } else {
            report.set_value(solver.value(start)?);
        }

        // For minmax, moves cost searches of their own.
        if flags.load.is_some() || job.method(flags) != Method::Minmax {
            report.set_winning(game, start, &solver.winning_moves(start)?);
            if report.is_text && !flags.score_only && game.outcome(start).is_none() {
                report.add_best_line(solver, start)?;
            }
        } else if report.is_text && !flags.score_only && game.outcome(start).is_none() {
            report.lines.push(format!("Best move: {}", game.write(&solver.best_move(start)?)));
        }

        let sheet = if flags.sheet { report.add_sheet(solver, start)? } else { None };
        if let Some(path) = &flags.dot {
            let picture = Picture::new(solver)
                .state_labels(|it| game.board(it))
                .move_labels(|it| game.write(it));
            let dot = sheet
                .map_or_else(|| picture.arena(start), |sheet| picture.strategy(sheet.strategy()))?;
            files::write_text(path, &dot)?;
        }
        game.extend_report(solver, start, &mut report)?;
        report.set_positions(solver.positions());
        Ok(report)
    }

    pub fn set_value(&mut self, value: Value) {
        self.set_result(value.score(), value.plies());
    }

    fn set_result(&mut self, score: i32, plies: Option<u32>) {
        let winner = Player::ahead_at(score);
        self.json.insert("winner".into(), json!(winner.map(|it| it.to_string().to_lowercase())));
        self.json.insert("score".into(), json!(score));
        self.json.insert("plies".into(), json!(plies));
        let margin = if score.unsigned_abs() > 1 {
            format!(" by {}", score.unsigned_abs())
        } else {
            String::new()
        };
        let distance = plies.map_or(String::new(), |plies| {
            format!(" in {plies} {}", if plies == 1 { "ply" } else { "plies" })
        });
        self.lines.push(match winner {
            Some(winner) => format!("With perfect play, {winner} wins{margin}{distance}."),
            None => "With perfect play, it is a draw.".into(),
        });
    }

    pub fn set_winning<G: Show<P>, P: Payoff>(
        &mut self,
        game: &G,
        start: &G::State,
        moves: &[G::Move],
    ) {
        let names: Vec<_> = moves.iter().map(|action| game.write(action)).collect();
        if game.outcome(start).is_none() {
            let list = if names.is_empty() { "none".into() } else { names.join(" ") };
            self.lines.push(format!("Winning moves for {}: {list}", game.player(start)));
        }
        self.json.insert("winning".into(), json!(names));
    }

    pub fn set_positions(&mut self, positions: u64) {
        self.json.insert("positions".into(), json!(positions));
        self.lines.push(format!("Positions stored: {positions}"));
    }

    fn add_best_line<G: Show<P>, P: Payoff>(
        &mut self,
        solver: &dyn Solver<G, P>,
        start: &G::State,
    ) -> Result {
        let (game, line) = (solver.game(), solver.best_line(start)?);
        let shown = game.write_line(start, &line.moves[..line.moves.len().min(LINE_SHOWN)]);
        let rest = match line.ending {
            _ if line.moves.len() > LINE_SHOWN => " ...",
            Ending::Repetition => " (and the position repeats)",
            Ending::Final(_) => "",
        };
        self.lines.push(format!("Best line: {shown}{rest}"));
        Ok(())
    }

    pub fn add_sheet<'s, G: Show<P>, P: Payoff>(
        &mut self,
        solver: &'s dyn Solver<G, P>,
        start: &G::State,
    ) -> Result<Option<Sheet<'s, G, P>>> {
        let sheet = match Sheet::smallest(solver, start) {
            Err(Error::NoStrategy { .. }) => {
                note("A draw has no sheet.");
                self.json.insert("sheet".into(), json!([]));
                return Ok(None);
            }
            sheet => sheet?,
        };
        let lines: Vec<_> =
            sheet.lines()?.iter().map(|line| solver.game().write_line(start, line)).collect();
        let (winner, count) = (sheet.strategy().player(), lines.len());
        self.lines.push(format!(
            "Smallest sheet for {winner}, {count} {}:",
            if count == 1 { "line" } else { "lines" }
        ));
        self.lines.extend(lines.iter().map(|line| format!("  {line}")));
        self.json.insert("sheet".into(), json!(lines));
        Ok(Some(sheet))
    }

    pub fn print(self, as_json: bool) -> Result {
        let text = if as_json { json!(self.json).to_string() } else { self.lines.join("\n") };
        Ok(writeln!(std::io::stdout(), "{text}")?)
    }
}
