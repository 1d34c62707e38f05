//! Holding a sample of a file's values against the rules, since a label can be wrong.

use std::collections::BTreeMap;

use super::reader::Reader;
use crate::arena::Ledger;
use crate::error::{Error, FileProblem, Result};
use crate::game::Game;
use crate::moves::moves;
use crate::payoff::Payoff;
use crate::solver::Solver;

/// How many finals, and how many other positions, a file marks for checking.
const LANDMARKS: usize = 6;
/// How many positions are checked along a line from the start.
const OPENING_PLIES: usize = 6;

/// Positions that tell much about the rules: a final of each kind, and others spread evenly.
pub(super) fn landmarks(ledger: &Ledger, is_used: impl Fn(usize) -> bool) -> Vec<usize> {
    let mut finals = BTreeMap::new();
    for position in 0..ledger.len() {
        let value = ledger.value(position);
        if finals.len() < LANDMARKS && value.plies() == Some(0) {
            finals.entry(value).or_insert(position);
        }
    }
    let spread = (1..=LANDMARKS)
        .filter_map(|n| (0..ledger.len() / LANDMARKS * n).rfind(|&position| is_used(position)));
    finals.into_values().chain(spread).collect()
}

/// Checks a line from the start, and then the file's landmarks. The start comes first because its
/// states are the game's own, while the rules might choke on another game's.
pub(super) fn audit<G: Game<P>, P: Payoff, Block: serde::de::DeserializeOwned>(
    solver: &impl Solver<G, P>,
    reader: &Reader<Block>,
    landmark: impl Fn(&[u8]) -> Result<Option<G::State>>,
) -> Result<()> {
    let game = solver.game();
    let other_rules = |reason: String| reader.error(FileProblem::OtherRules(reason));
    let inspect = |state: &G::State| match follows_rules(solver, state) {
        Ok(true) => Ok(()),
        Ok(false) => {
            Err(other_rules(format!("its value of {state:?} does not follow from the rules")))
        }
        Err(error @ (Error::Unsolved(_) | Error::Stuck(_))) => Err(other_rules(error.to_string())),
        Err(error) => Err(error),
    };
    let mut state = reader.contents.holds_start.then(|| game.start());
    for ply in 0..OPENING_PLIES {
        let Some(current) = &state else { break };
        inspect(current)?;
        state = moves(game, current)?.into_iter().cycle().nth(ply).map(|(_, next)| next);
    }
    reader.contents.landmarks.iter().try_for_each(|bytes| match landmark(bytes)? {
        Some(state) => inspect(&state),
        None => Err(other_rules("it holds a position that the game does not have".into())),
    })
}

fn follows_rules<G: Game<P>, P: Payoff>(
    solver: &impl Solver<G, P>,
    state: &G::State,
) -> Result<bool> {
    let (game, saved) = (solver.game(), solver.value(state)?);
    let values = solver.move_values(state)?.into_iter().map(|(_, value)| value);
    let best = values.max_by_key(|value| value.seen_by(game.player(state)));
    Ok(game.outcome(state).map(P::into).or(best) == Some(saved))
}
