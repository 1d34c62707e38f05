//! The flags that ask more than who wins.

use std::time::Instant;

use attractor::study::{Games, PuzzleSearch, Stats};
use attractor::{
    Lookahead, Odds, OddsOptions, Payoff, Player, Solver, Style, Value, Verdict, Viewpoint,
};
use serde_json::{Map, json};

use super::{Flags, Heuristic, Job, Report, Result, Show, counted};

/// One position, and what the flags ask about it.
pub struct Questions<'a, G: Show<P>, P: Payoff> {
    pub job: &'a Job<'a, G, P>,
    pub solver: &'a dyn Solver<G, P>,
    pub flags: &'a Flags,
    /// When `--time` began to run.
    pub began: Instant,
}

impl<G: Show<P>, P: Payoff> Questions<'_, G, P> {
    pub fn answer(&self, report: &mut Report) -> Result {
        let asked = &self.flags.study;
        if asked.values {
            self.values(report)?;
        }
        if let Some(depth) = asked.depth {
            self.estimates(depth, report)?;
        }
        if asked.odds {
            self.odds(report)?;
        }
        if asked.all {
            self.all(report)?;
        }
        if asked.stats {
            self.stats(report)?;
        }
        asked
            .puzzles
            .zip(asked.plies)
            .map_or(Ok(()), |(count, plies)| self.puzzles(count, plies, report))
    }

    /// A value in words and in JSON, with no distance under `--score-only`.
    fn tell(&self, value: Value) -> (String, serde_json::Value) {
        let plies = value.plies().filter(|_| !self.flags.score_only);
        let words =
            if self.flags.score_only { Report::score(value.score()) } else { value.to_string() };
        (words, json!({"score": value.score(), "plies": plies}))
    }

    fn values(&self, report: &mut Report) -> Result {
        let (Job { game, start, .. }, solver) = (self.job, self.solver);
        let values = if self.flags.score_only && game.outcome(start).is_none() {
            let scored = |(action, next)| Ok((action, Value::new(solver.score(&next)?, 0)));
            game.successors(start).map(scored).collect::<Result<_>>()?
        } else {
            solver.move_values(start)?
        };
        let rows = values.iter().map(|(action, value)| (game.write(action), self.tell(*value)));
        report.add_table("values", "The value of each move:".into(), rows);
        Ok(())
    }

    fn estimates(&self, depth: u32, report: &mut Report) -> Result {
        let Job { game, start, .. } = self.job;
        let mut heuristics = game.heuristics(start);
        heuristics.push(Heuristic::new("none", Viewpoint::Mover, |_| 0));
        let names: Vec<_> = heuristics.iter().map(|heuristic| heuristic.name).collect();
        let wanted = self.flags.study.heuristic.as_deref().unwrap_or(names[0]);
        let is_wanted =
            |it: &Heuristic<_>| it.name == wanted.to_lowercase().replace(['_', ' '], "-");
        let Heuristic { name, viewpoint, judge } =
            heuristics.into_iter().find(is_wanted).ok_or_else(|| {
                format!("this game has no heuristic {wanted:?}: it has {}", names.join(", "))
            })?;
        let lookahead = Lookahead::new(*game, viewpoint, judge).with_budget(self.solver.budget());
        let rows = lookahead.move_verdicts(start, depth)?.into_iter().map(|(action, verdict)| {
            let json = match verdict {
                Verdict::Estimate(estimate) => json!(estimate),
                Verdict::Exact(value) | Verdict::AtLeast(value) => {
                    let is_exact = verdict == Verdict::Exact(value);
                    json!({"score": value.score(), "plies": value.plies(), "exact": is_exact})
                }
            };
            (game.write(&action), (verdict.to_string(), json))
        });
        report.add_table(
            "estimates",
            format!("Each move at depth {depth} (heuristic: {name}):"),
            rows,
        );
        Ok(())
    }

    fn odds(&self, report: &mut Report) -> Result {
        let (start, mover) = (&self.job.start, self.job.game.player(&self.job.start));
        let chance = |style| {
            let options = OddsOptions { style, ..OddsOptions::default() };
            Odds::compute(self.solver, start, mover, options).map(|odds| odds.chance())
        };
        let (random, trapping) = (chance(Style::Random)?, chance(Style::Trapping)?);
        report.lines.extend([
            format!("{mover}'s chance to beat a random opponent:"),
            format!("  playing at random until there is a win: {random:.6}"),
            format!("  playing for the likeliest mistake: {trapping:.6}"),
        ]);
        report.json.insert("odds".into(), json!({"random": random, "likeliest_mistake": trapping}));
        Ok(())
    }

    fn all(&self, report: &mut Report) -> Result {
        let game = self.job.game;
        // Of the solvers, only this one holds just the positions that can come up.
        let solution = attractor::solve_from(game, self.job.starts(), self.solver.budget())?;
        let rows = solution.iter().map(|(state, value)| (game.name(state), self.tell(value)));
        report.add_table("all", "Every position:".into(), rows);

        let is_lost =
            |(state, value): &(&G::State, Value)| value.winner() == Some(!game.player(state));
        let lost = solution.iter().filter(is_lost).filter_map(|(state, _)| game.total(state));
        let totals: std::collections::BTreeSet<_> = lost.collect();
        if game.total(&self.job.start).is_some() {
            let totals: Vec<_> = totals.iter().map(u64::to_string).collect();
            let list = if totals.is_empty() { "none".into() } else { totals.join(" ") };
            report.lines.push(format!("Lost for the player to move: {list}"));
        }
        Ok(())
    }

    fn stats(&self, report: &mut Report) -> Result {
        let stats = Stats::of(self.solver, &self.job.start)?;
        let games = if let Games::Exactly(count) = &stats.games { Some(count) } else { None };
        let wins =
            |side: Player| Vec::from_iter(stats.distances.iter().map(|it| it[side as usize]));
        let json = json!({
            "one": stats.results.one,
            "drawn": stats.results.drawn,
            "two": stats.results.two,
            "longest": stats.longest(),
            "games": games,
            "endless": stats.games == Games::Endless,
            "distances": {"one": wins(Player::One), "two": wins(Player::Two)},
            "branching": stats.branching,
            "mean_branching": stats.mean_branching(),
            "choices": stats.choices(),
            "only_one_good_move": stats.only_one_good_move,
        });
        report.json.insert("stats".into(), json);
        report.lines.push(stats.to_string());
        Ok(())
    }

    fn puzzles(&self, count: usize, plies: u32, report: &mut Report) -> Result {
        let (Job { game, start, .. }, flags) = (self.job, self.flags);
        let search = PuzzleSearch::new(plies).strict(flags.study.strict);
        let found = search.seed(flags.seed.unwrap_or(0)).find(self.solver, start, count)?;
        let mut list = Vec::new();
        for (number, puzzle) in (1..).zip(&found.puzzles) {
            let (moves, solution) =
                (game.write_all(&puzzle.moves), game.write_all(&puzzle.solution));
            let (mover, plies) = (game.player(&puzzle.state), counted(plies, "ply", "plies"));
            let after = if moves.is_empty() {
                "at the start".into()
            } else {
                format!("after {}", moves.join(","))
            };
            report.lines.extend([
                format!("\nPuzzle {number}, {after}: {mover} to move and win in {plies}"),
                game.board(&puzzle.state),
                format!("Solution: {}", solution.join(" ")),
            ]);
            list.push(json!({"moves": moves, "solution": solution}));
        }
        if list.len() < count {
            let other = if list.is_empty() { "such" } else { "other" };
            report.lines.push(match found.is_complete {
                true => format!("There is no {other} puzzle."),
                false => format!("The search gave up: no {other} puzzle turned up."),
            });
        }
        report.json.insert("puzzles".into(), list.into());
        Ok(())
    }
}

impl Report {
    /// Adds named rows, each in words and in JSON.
    pub fn add_table(
        &mut self,
        key: &str,
        heading: String,
        rows: impl Iterator<Item = (String, (String, serde_json::Value))>,
    ) {
        let mut table = Map::new();
        self.lines.push(heading);
        for (name, (words, json)) in rows {
            if self.is_text {
                self.lines.push(format!("  {name}: {words}"));
            } else {
                table.insert(name, json);
            }
        }
        self.json.insert(key.into(), table.into());
    }
}
