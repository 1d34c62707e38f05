//! Checking a sample of a file against the rules, since a label can be wrong.
//!
//! To check a value one needs the values of its successors, which lie all over a large file. So a
//! file keeps a digest of what the rules said at each sampled position (a *landmark*), and checking
//! reads no block. Files of version 1 have none, and a sample of their values is checked instead.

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
/// Finals may be too rare to be sampled, so up to this many with different values are added.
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
        // The error can be ignored: a stuck state has no moves, which changes its digest.
        _ = for_each_move(game, state, |_, next| sum = sum.wrapping_add(hash(&next)));
    }
    (mix(sum) >> 56) as u8
}

/// Checks the values along one line from the start, and describes the first that is wrong.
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

/// Whether a table that is about to be saved holds the start. It fails if the values near the start
/// are wrong, since the file could then not be opened.
pub(super) fn holds_start<G: Game<P>, P: Payoff>(solver: &impl Solver<G, P>) -> Result<bool> {
    if solver.value(&solver.game().start()).is_err() {
        return Ok(false);
    }
    let refuted = |reason| Err(Error::slip(Fault::Value, reason));
    opening_contradiction(solver)?.map_or(Ok(true), refuted)
}

impl Reader {
    /// Checks the values near the start. Call it first: it uses only the game's own states, while
    /// the other checks read states from the file, on which the wrong game's rules might panic.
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

    /// Checks this file's share of the sample, in proportion to `all_positions`, the total of all
    /// the files being opened. `state_of` reads a landmark, and `name` is as in [`digest`].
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
        // The draws are capped so that this ends even if `is_used` disagrees with `used`.
        let draws = (0..4 * (len / used + 1) * SAMPLE as u64).map(|_| random.u64(..len));
        return draws.filter(|&it| is_used(it) && drawn.insert(it)).take(SAMPLE).collect();
    }
    let mut all: Vec<_> = (0..len).filter(|&it| is_used(it)).collect();
    // Not `shuffle`, whose order differs on 32-bit platforms.
    (1..all.len()).for_each(|last| all.swap(last, random.u64(..=last as u64) as usize));
    all.truncate(SAMPLE);
    all
}
