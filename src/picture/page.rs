//! An outline as a web page: `page.html`, with the game in it as JSON.

use foldhash::HashMap;

use super::Picture;
use super::outline::{Outline, Position};
use crate::error::Result;
use crate::game::Game;
use crate::payoff::Payoff;
use crate::solver::Solver;
use crate::value::Value;

const TEMPLATE: &str = include_str!("page.html");

impl<G: Game<P>, P: Payoff, S: Solver<G, P> + ?Sized> Picture<'_, G, S, P> {
    pub(super) fn html(&self, title: &str, outline: &Outline<G::State, G::Move>) -> Result<String> {
        let (game, meter) = (self.solver.game(), self.solver.budget().start()?);
        let (mut values, mut numbers) = (Vec::new(), HashMap::default());
        let mut number_of = |value: Value| {
            *numbers.entry(value).or_insert_with(|| {
                values.push(format!("[{},{}]", string(&value.to_string()), value.score()));
                values.len() - 1
            })
        };
        let (mut positions, mut bytes) = (Vec::new(), 0);
        for Position { state, value, steps } in &outline.positions {
            meter.check(positions.len() as u64, bytes)?;
            let mut moves = Vec::new();
            for step in steps {
                let (target, next_value) = match step.target {
                    Some(target) => (target.to_string(), outline.positions[target].value),
                    None => ("null".into(), self.solver.value(&step.next)?),
                };
                let (label, value) = ((self.move_label)(&step.action), next_value.before_move());
                let turned = if outline.leads_to_twin(step) { ",true" } else { "" };
                moves.push(format!("[{},{},{target}{turned}]", string(&label), number_of(value)));
            }
            let (board, sign) = (string(&(self.state_label)(state)), game.player(state).sign());
            let position = format!("[{board},{},{sign},[{}]]", number_of(*value), moves.join(","));
            bytes += 3 * position.len();
            positions.push(position);
        }
        let data = format!(
            r#"{{"title":{},"cut":{},"guided":{},"values":[{}],"positions":[{}]}}"#,
            string(title),
            outline.cut.as_deref().map_or("null".into(), string),
            outline.strategy_of.map_or(0, |player| player.sign()),
            values.join(","),
            positions.join(",\n"),
        );
        Ok(TEMPLATE.replacen("{GAME}", &data, 1))
    }
}

/// A JSON string that cannot end the `script` element that holds it.
fn string(text: &str) -> String {
    let mut json = String::from('"');
    for character in text.chars() {
        match character {
            '\n' => json += "\\n",
            '"' | '\\' | '<' | '\0'..' ' => json += &format!("\\u{:04x}", u32::from(character)),
            _ => json.push(character),
        }
    }
    json + "\""
}
