//! The answer, as sentences and as JSON.

use std::io::Write;

use attractor::{Ending, Minmax, Payoff, Player, Solver, Value};
use serde_json::{Map, json};

use super::questions::Questions;
use super::{Job, Result, Show, counted, title};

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
    /// `search` is the solver, if that is minmax.
    pub fn new<G: Show<P>, P: Payoff>(
        questions: &Questions<G, P>,
        search: Option<&Minmax<G, P>>,
    ) -> Result<Self> {
        let Questions { job: Job { game, start, label, .. }, solver, flags, .. } = *questions;
        let mut report =
            Self { lines: vec![label.clone()], is_text: !flags.json, ..Self::default() };
        if *start != game.start() && !flags.play {
            report.lines.push(game.board(start));
        }
        // The result would spoil a game. Estimates and puzzles are for games too large to solve too.
        let is_shallow = flags.study.depth.is_some() || flags.study.puzzles.is_some();
        let tells_result = !(flags.play || is_shallow && search.is_some());
        if tells_result {
            report.add_result(questions, search.is_some())?;
        }
        questions.answer(&mut report)?;
        questions.hand_out(search, &mut report)?;
        if tells_result {
            game.extend_report(solver, start, &mut report)?;
            report.set_positions(solver.positions());
        }
        Ok(report)
    }

    fn add_result<G: Show<P>, P: Payoff>(
        &mut self,
        &Questions { job: Job { game, start, .. }, solver, flags, .. }: &Questions<G, P>,
        is_search: bool,
    ) -> Result {
        if flags.score_only {
            self.set_result(solver.score(start)?, None);
        } else {
            self.set_value(solver.value(start)?);
        }
        let wants_moves = self.is_text && !flags.score_only && game.outcome(start).is_none();
        // For minmax, moves cost searches of their own.
        if !is_search {
            self.set_winning(*game, start, &solver.winning_moves(start)?);
            if wants_moves {
                self.add_best_line(solver, start)?;
            }
        } else if wants_moves {
            self.lines.push(format!("Best move: {}", game.write(&solver.best_move(start)?)));
        }
        Ok(())
    }

    pub fn set_value(&mut self, value: Value) {
        self.set_result(value.score(), value.plies());
    }

    /// A result with no distance, in words.
    pub fn score(score: i32) -> String {
        match (Player::ahead_at(score), score.unsigned_abs()) {
            (None, _) => "a draw".into(),
            (Some(winner), 1) => format!("{winner} wins"),
            (Some(winner), margin) => format!("{winner} wins by {margin}"),
        }
    }

    fn set_result(&mut self, score: i32, plies: Option<u32>) {
        let (winner, result) = (Player::ahead_at(score), Self::score(score));
        self.json.insert("winner".into(), json!(winner.map(|it| it.to_string().to_lowercase())));
        self.json.insert("score".into(), json!(score));
        self.json.insert("plies".into(), json!(plies));
        self.lines.push(match plies {
            _ if score == 0 => "With perfect play, it is a draw.".into(),
            None => format!("With perfect play, {result}."),
            Some(0) => format!("The game is over: {}.", Value::new(score, 0)),
            Some(plies) => {
                format!("With perfect play, {result} in {}.", counted(plies, "ply", "plies"))
            }
        });
    }

    pub fn set_winning<G: Show<P>, P: Payoff>(
        &mut self,
        game: &G,
        start: &G::State,
        moves: &[G::Move],
    ) {
        let names = game.write_all(moves);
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

    /// The first line is the job's label.
    pub fn print(mut self, as_json: bool) -> Result {
        self.lines.iter_mut().take(1).for_each(|label| *label = title(label));
        let text = if as_json { json!(self.json).to_string() } else { self.lines.join("\n") };
        Ok(writeln!(std::io::stdout(), "{text}")?)
    }
}
