//! Testing a game's rules and knowledge.

mod hooks;
mod index;
mod region;
mod rules;

use std::collections::VecDeque;

pub use index::check_index;

use crate::error::{Error, Fault, Result};
use crate::game::Game;
use crate::play::Dice;
use crate::solver::MAX_MOVES;
use region::Region;

/// The positions examined around the start, and around each sampled position.
const FIRST_REGION: usize = 50_000;
const SAMPLED_REGION: usize = 500;
const WALKS: u64 = 48;
/// The most plies of a walk, and of all walks together.
const MAX_PLIES: usize = 1 << 21;
/// How many plies before the end of a walk a region is examined. Small regions are solved whole
/// only near the end, while larger ones still show values within bounds.
const PLIES_BEFORE_THE_END: [usize; 4] = [3, 6, 10, 16];

/// How much of a game a check covered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Coverage {
    /// The positions that were examined.
    pub positions: u64,
    /// Whether those are all that the start can reach.
    pub is_exhaustive: bool,
}

/// A fault at some position, before the way there is known.
type Finding = (Fault, String);
type Inspection = std::result::Result<(), Finding>;

/// Tests a game, in one line of your own tests: `attractor::check(&game)?`.
///
/// It looks for stuck states, rules that change between calls, `Eq` and `Hash` that disagree or
/// ignore the mover, and any knowledge hook that contradicts the rules. It is exhaustive up to
/// 50,000 positions. Beyond that it also follows seeded random games, and examines the positions
/// around their ends.
///
/// # Errors
///
/// [`Error::Refuted`], with the moves that lead to the fault.
pub fn check<G: Game>(game: &G) -> Result<Coverage> {
    survey(game, |_| Ok(()))
}

/// [`check`], with one more `inspect`ion of each position.
fn survey<G: Game>(game: &G, inspect: impl Fn(&G::State) -> Inspection) -> Result<Coverage> {
    let mut coverage = Region::examine(game, game.start(), &[], FIRST_REGION, &inspect)?;
    let (mut dice, mut plies_left) = (Dice::new(0), MAX_PLIES);
    for _ in 0..if coverage.is_exhaustive { 0 } else { WALKS } {
        let (mut line, mut states) = (Vec::new(), VecDeque::from([game.start()]));
        while let Some(state) =
            states.back().filter(|state| game.outcome(state).is_none() && line.len() < plies_left)
        {
            // A stuck state ends the walk, and is reported from the region around it.
            let Some((action, next)) = dice.pick(game.successors(state).take(MAX_MOVES).collect())
            else {
                break;
            };
            line.push(action);
            states.push_back(next);
            if states.len() > 256 {
                states.pop_front();
            }
        }
        plies_left -= line.len();
        let anywhere = dice.pick((0..states.len()).collect());
        for back in PLIES_BEFORE_THE_END
            .into_iter()
            .chain([0])
            .chain(anywhere)
            .filter(|&back| back < states.len())
        {
            let (root, way) = (states[states.len() - 1 - back].clone(), &line[..line.len() - back]);
            coverage.positions +=
                Region::examine(game, root, way, SAMPLED_REGION, &inspect)?.positions;
        }
    }
    Ok(coverage)
}

fn ensure(holds: bool, fault: Fault, reason: impl FnOnce() -> String) -> Inspection {
    if holds { Ok(()) } else { Err((fault, reason())) }
}

/// The successors of a state, or none if it is final.
fn successors<G: Game>(game: &G, state: &G::State) -> Vec<(G::Move, G::State)> {
    if game.outcome(state).is_some() {
        Vec::new()
    } else {
        game.successors(state).take(MAX_MOVES + 1).collect()
    }
}

fn refuted(finding: Finding, line: impl IntoIterator<Item: std::fmt::Debug>) -> Error {
    Error::refuted(finding.0, finding.1, line)
}
