//! Holding a sample of a file against the rules, since a label can be wrong.
//!
//! To check a value one needs the values of its successors, which lie all over a large file. So a
//! file keeps a digest of what the rules said at each of its landmarks, and checking reads no
//! block. Files of version 1 have none, and a sample of their values is checked instead.

use super::mix;
use super::reader::Reader;
use crate::error::{Error, Fault, Result};
use crate::game::Game;
use crate::moves::{for_each_move, moves};
use crate::payoff::Payoff;
use crate::solver::Solver;
use crate::value::Value;
use crate::verify::contradiction;

/// The positions that opening checks. If one in 500 is wrong, one such file in 3,000 slips through.
pub(super) const SAMPLE: usize = 4000;
/// Finals may be too rare for the sample, so one of each of this many kinds is added to it.
pub(super) const FINALS: usize = 8;
/// How many positions are checked along a line from the start.
const OPENING_PLIES: usize = 6;

/// A hash of all that the value of `state` depends on, whatever the order of its moves. `name`
/// tells where in the table a state that is not final lies.
pub(super) fn digest<G: Game<P>, P: Payoff>(
    game: &G,
    state: &G::State,
    name: impl Fn(&G::State) -> u64,
) -> u8 {
    let hash = |state: &G::State| match game.outcome(state) {
        Some(outcome) => mix(!outcome.into().0 as u64),
        None => mix(mix(name(state)) ^ game.player(state) as u64),
    };
    let mut sum = mix(hash(state));
    if game.outcome(state).is_none() {
        // A state that is stuck differs from every one that was saved by having no moves.
        _ = for_each_move(game, state, |_, next| sum = sum.wrapping_add(hash(&next)));
    }
    (mix(sum) >> 56) as u8
}

/// Checks the values along a line from the start, if the table holds that.
pub(super) fn opening_contradiction<G: Game<P>, P: Payoff>(
    solver: &impl Solver<G, P>,
) -> Result<Option<String>> {
    let mut state = solver.game().start();
    for ply in 0..OPENING_PLIES {
        if let Some(reason) = value_contradiction(solver, &state)? {
            return Ok(Some(reason));
        }
        let Some((_, next)) = moves(solver.game(), &state)?.into_iter().cycle().nth(ply) else {
            break;
        };
        state = next;
    }
    Ok(None)
}

fn value_contradiction<G: Game<P>, P: Payoff>(
    solver: &impl Solver<G, P>,
    state: &G::State,
) -> Result<Option<String>> {
    match solver.value(state) {
        Err(error @ Error::Unsolved(_)) => Ok(Some(error.to_string())),
        value => contradiction(solver, state, value?, drop),
    }
}

/// Whether a table that is about to be saved holds the start. It fails if opening would.
pub(super) fn holds_start<G: Game<P>, P: Payoff>(solver: &impl Solver<G, P>) -> Result<bool> {
    if solver.value(&solver.game().start()).is_err() {
        return Ok(false);
    }
    let refuted = |reason| Err(Error::slip(Fault::Value, reason));
    opening_contradiction(solver)?.map_or(Ok(true), refuted)
}

impl Reader {
    /// Comes before the other checks, because the states near the start are the game's own, while
    /// the rules might choke on another game's.
    pub fn audit_opening<G: Game<P>, P: Payoff>(&self, solver: &impl Solver<G, P>) -> Result<()> {
        if self.contents.holds_start { self.refuse(opening_contradiction(solver)?) } else { Ok(()) }
    }

    /// Checks the value that a file of version 1 gives for `state`.
    pub fn audit_state<G: Game<P>, P: Payoff>(
        &self,
        solver: &impl Solver<G, P>,
        state: &G::State,
    ) -> Result<()> {
        self.refuse(value_contradiction(solver, state)?)
    }

    /// Checks a value that a file of version 1 stores.
    pub fn audit_value<G: Game<P>, P: Payoff>(
        &self,
        solver: &impl Solver<G, P>,
        (state, stored): &(G::State, Value),
    ) -> Result<()> {
        self.refuse(contradiction(solver, state, *stored, drop)?)
    }

    /// Checks the digests of this file's share of the sample, where `all_positions` are opened
    /// together. `state_of` reads a landmark, and `name` is as in [`digest`].
    pub fn audit_digests<G: Game<P>, P: Payoff>(
        &self,
        game: &G,
        all_positions: u64,
        state_of: impl Fn(&[u8]) -> Result<G::State>,
        name: impl Fn(&G::State) -> u64,
    ) -> Result<()> {
        let share = self.contents.positions as f64 / all_positions.max(1) as f64;
        let count = (SAMPLE as f64 * share) as usize + 4 * FINALS;
        for landmark in self.contents.landmarks.iter().take(count) {
            let (&saved, bytes) = landmark.split_last().ok_or_else(|| self.corrupted())?;
            let state = state_of(bytes)?;
            if digest(game, &state, &name) != saved {
                return Err(self.other_rules(format!("the rules have changed at {state:?}")));
            }
        }
        Ok(())
    }

    fn refuse(&self, reason: Option<String>) -> Result<()> {
        reason.map_or(Ok(()), |reason| Err(self.other_rules(reason)))
    }
}

/// A seeded sample, in random order, of the numbers below `len` that are used. There are `used` of
/// those, and the sample has all of them if they are few.
pub(super) fn sample(len: u64, used: u64, is_used: impl Fn(u64) -> bool) -> Vec<u64> {
    let mut random = fastrand::Rng::with_seed(0);
    if used > 2 * SAMPLE as u64 {
        let mut drawn = foldhash::HashSet::default();
        // The count of draws matters only if `is_used` disagrees with `used`.
        let draws = (0..4 * (len / used + 1) * SAMPLE as u64).map(|_| random.u64(..len));
        return draws.filter(|&it| is_used(it) && drawn.insert(it)).take(SAMPLE).collect();
    }
    let mut all: Vec<_> = (0..len).filter(|&it| is_used(it)).collect();
    // Not `shuffle`, which draws other numbers where `usize` is shorter.
    (1..all.len()).for_each(|last| all.swap(last, random.u64(..=last as u64) as usize));
    all.truncate(SAMPLE);
    all
}
