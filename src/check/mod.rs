//! Testing a game's rules and knowledge.

mod hooks;
mod index;
mod region;
mod rules;

use std::collections::VecDeque;

use foldhash::HashSet;

pub use index::{check_index, check_index_up_to};

use crate::error::{Fault, Result};
use crate::game::Game;
use crate::moves::moves;
use crate::payoff::Payoff;
use crate::play::Dice;
use region::Region;

/// The positions examined around the start, and around each sampled position.
const USUAL_POSITIONS: usize = 50_000;
const SAMPLED_REGION: usize = 500;
const PLAYOUTS: u64 = 48;
/// The most plies of all playouts together.
const MAX_PLIES: usize = 1 << 21;
/// Each playout may take this many plies, even after another was caught in a loop.
const LEAST_PLIES: usize = 1 << 10;
/// How many plies before the end of a playout a region is examined. Small regions are solved whole
/// only near the end, while larger ones still show values within bounds.
const PLIES_BEFORE_THE_END: [usize; 4] = [16, 10, 6, 3];

/// How much of a game a check covered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Coverage {
    /// The different positions that were examined.
    pub positions: u64,
    /// Whether those are all that the start can reach.
    pub is_exhaustive: bool,
}

/// A fault and its reason, before the moves that lead to it are added.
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
/// [`Error::Refuted`](crate::Error::Refuted), with the moves that lead to the fault, or
/// [`Error::TooLarge`](crate::Error::TooLarge) if a state has too many moves to list.
pub fn check<G: Game<P>, P: Payoff>(game: &G) -> Result<Coverage> {
    check_up_to(game, USUAL_POSITIONS)
}

/// [`check`], exhaustive up to this many `positions`.
///
/// # Errors
///
/// As [`check`], or [`Error::Stopped`](crate::Error::Stopped) if they do not fit in memory.
pub fn check_up_to<G: Game<P>, P: Payoff>(game: &G, positions: usize) -> Result<Coverage> {
    survey(game, positions, |_| Ok(()))
}

/// [`check_up_to`], with one more `inspect`ion of each position.
fn survey<G: Game<P>, P: Payoff>(
    game: &G,
    positions: usize,
    inspect: impl Fn(&G::State) -> Inspection,
) -> Result<Coverage> {
    let mut examined = HashSet::default();
    let is_exhaustive =
        Region::examine(game, (game.start(), &[]), positions, &inspect, &mut examined)?;
    let (mut dice, mut plies_left) = (Dice::new(0), MAX_PLIES);
    for _ in 0..if is_exhaustive { 0 } else { PLAYOUTS } {
        let (mut line, mut states) = (Vec::new(), VecDeque::from([game.start()]));
        // A stuck state ends the playout, and is reported from the region around it.
        while line.len() < plies_left.max(LEAST_PLIES)
            && let Some((action, next)) = dice.pick(successors(game, &states[states.len() - 1]))
        {
            line.push(action);
            states.push_back(next);
            if states.len() > 256 {
                states.pop_front();
            }
        }
        plies_left = plies_left.saturating_sub(line.len());
        let anywhere = dice.pick((0..states.len()).collect());
        for back in PLIES_BEFORE_THE_END.into_iter().chain(anywhere).chain([0]) {
            if let Some(root) =
                states.iter().rev().nth(back).filter(|&root| !examined.contains(root))
            {
                let root = (root.clone(), &line[..line.len() - back]);
                Region::examine(game, root, SAMPLED_REGION, &inspect, &mut examined)?;
            }
        }
    }
    Ok(Coverage { positions: examined.len() as u64, is_exhaustive })
}

fn ensure(holds: bool, fault: Fault, reason: impl FnOnce() -> String) -> Inspection {
    if holds { Ok(()) } else { Err((fault, reason())) }
}

/// The successors of a state, or none if they cannot be listed.
fn successors<G: Game<P>, P: Payoff>(game: &G, state: &G::State) -> Vec<(G::Move, G::State)> {
    moves(game, state).unwrap_or_default()
}
