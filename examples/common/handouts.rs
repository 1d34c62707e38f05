//! Sheets, strategies, pictures and pages.

use std::time::Instant;

use attractor::{Error, Limit, Minmax, Payoff, Picture, Player, Sheet, Solver, Strategy};
use serde_json::json;

use super::questions::Questions;
use super::{Job, Report, Result, Show, counted, files, note, title};

type StrategyOf<G, P> = Strategy<<G as attractor::Game<P>>::State, <G as attractor::Game<P>>::Move>;

impl<G: Show<P>, P: Payoff> Questions<'_, G, P> {
    /// `search` is the solver, if that is minmax.
    pub fn hand_out(&self, search: Option<&Minmax<G, P>>, report: &mut Report) -> Result {
        let (Job { game, start, label, .. }, flags) = (self.job, &self.flags.handouts);
        let is_drawn = flags.dot.is_some() || flags.html.is_some();
        let wants_strategy = flags.strategy || flags.sheet && is_drawn;
        let mut strategy = None;
        if flags.sheet {
            match self.add_sheet(search.is_some(), report, &mut strategy)? {
                Some(obstacle) if wants_strategy => note(obstacle),
                Some(obstacle) => {
                    let offer = "--strategy prints a move for each position, and --dot or --html draws that";
                    return Err(format!("{obstacle}\n{offer}").into());
                }
                None => {}
            }
        }
        if wants_strategy && strategy.is_none() {
            let player = Player::ahead_at(self.solver.score(start)?).unwrap_or(game.player(start));
            strategy = Some(match search {
                Some(minmax) => minmax.strategy(start, player)?.0,
                None => Strategy::extract(self.solver, start, player)?,
            });
        }
        if let Some(strategy) = strategy.as_ref().filter(|_| flags.strategy) {
            self.add_strategy(strategy, report)?;
        }

        let strategy = strategy.as_ref();
        if let Some(path) = &flags.dot {
            let picture = self.picture().fold_symmetry(true);
            let dot = strategy.map_or_else(|| picture.arena(start), |it| picture.strategy(it))?;
            files::write_text(path, &dot)?;
        }
        if let Some(path) = &flags.html {
            let (picture, label) = (self.picture().fold_symmetry(flags.fold), &title(label));
            let page = strategy.map_or_else(
                || picture.page(label, start),
                |it| picture.strategy_page(label, it),
            )?;
            files::write_text(path, &page)?;
        }
        Ok(())
    }

    fn picture(&self) -> Picture<'_, G, dyn Solver<G, P> + '_, P> {
        let (game, flags) = (self.job.game, &self.flags.handouts);
        let picture = Picture::new(self.solver)
            .state_labels(|state| game.board(state))
            .move_labels(|action| game.write(action))
            .depth(flags.show_plies.unwrap_or(u32::MAX));
        flags.show_positions.into_iter().fold(picture, Picture::limit)
    }

    /// Lists the smallest sheet, or returns why it cannot. Its `strategy` may be known either way.
    fn add_sheet(
        &self,
        is_search: bool,
        report: &mut Report,
        strategy: &mut Option<StrategyOf<G, P>>,
    ) -> Result<Option<String>> {
        let (Job { game, start, .. }, time) = (self.job, self.flags.handouts.sheet_time);
        // The smallest sheet needs the result of every move that the winner could make. In a large
        // game the slow wins can take hours to prove.
        let is_limited = is_search && self.solver.score(start)? != 0;
        let end = Instant::now().checked_add(time).filter(|_| is_limited);
        let end_of_all = self.flags.limits.time.and_then(|time| self.began.checked_add(time));
        let limited = end.map(|end| {
            let budget = self.solver.budget().clone().deadline(end.min(end_of_all.unwrap_or(end)));
            Minmax::with_budget(*game, &budget)
        });
        let sheet = Sheet::smallest(limited.as_ref().map_or(self.solver, |it| it), start);
        let lines = sheet.and_then(|sheet| {
            *strategy = Some(sheet.strategy().clone());
            Ok((sheet.strategy().player(), sheet.lines()?))
        });
        report.json.insert("sheet".into(), json!(null));
        match lines {
            Ok((winner, lines)) => {
                let lines: Vec<_> = lines.iter().map(|line| game.write_line(start, line)).collect();
                let count = counted(lines.len(), "line", "lines");
                report.lines.push(format!("Smallest sheet for {winner}, {count}:"));
                report.lines.extend(lines.iter().map(|line| format!("  {line}")));
                report.json["sheet"] = json!(lines);
            }
            Err(Error::NoStrategy { .. }) => {
                note("A draw has no sheet: --strategy shows how to hold it.");
                report.json["sheet"] = json!([]);
            }
            Err(error @ Error::SheetTooLarge(_)) => return Ok(Some(error.to_string())),
            Err(error @ Error::Stopped { limit: Limit::Time, .. }) if limited.is_some() => {
                return Ok(Some(format!(
                    "the smallest sheet is out of reach: {error}; see --sheet-time"
                )));
            }
            Err(error) => return Err(error.into()),
        }
        Ok(None)
    }

    fn add_strategy(&self, strategy: &StrategyOf<G, P>, report: &mut Report) -> Result {
        let (game, player) = (self.job.game, strategy.player());
        let folded = strategy.fold(game, self.solver.budget())?;
        let rows = folded.iter().map(|(state, action)| {
            (game.name(state), (game.write(action), json!(game.write(action))))
        });
        let count = counted(folded.iter().len(), "position", "positions");
        report.add_table("strategy", format!("A strategy for {player}, {count}:"), rows);
        Ok(())
    }
}
