//! Choosing where a search tests the game's hooks against its rules.

use super::facts::{Facts, stated_bounds};
use super::proven::Proven;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::knowledge::Bounds;
use crate::moves::moves;
use crate::payoff::Payoff;
use crate::spot_check::{self, FREE_MOVES, KeyWitnesses};
use crate::symmetry::fold;
use crate::window::Window;

/// Tests list at most one move for this many of the search's, which adds about 4% to its work.
const EFFORT_PER_TESTED_MOVE: u64 = 48;
/// In a large search they list this many for the square root of its effort, which is plenty.
const TESTED_MOVES_PER_ROOT: u64 = 32;
/// Tests follow random moves from a position of the search, for at most this many plies.
const LONGEST_PLAYOUT: usize = 48;

pub(super) struct Sampler<State> {
    random: fastrand::Rng,
    pub keys: KeyWitnesses<State>,
    pub tests: u64,
    moves_listed: usize,
    moves_listed_for_roots: usize,
}

impl<State: Clone + Eq + std::fmt::Debug> Sampler<State> {
    pub fn new() -> Self {
        let random = fastrand::Rng::with_seed(0);
        Self {
            random,
            keys: KeyWitnesses::new(),
            tests: 0,
            moves_listed: 0,
            moves_listed_for_roots: 0,
        }
    }

    /// Whether a search that has taken this `effort` owes a test.
    pub fn is_due(&self, effort: u64) -> bool {
        let owed = (effort / EFFORT_PER_TESTED_MOVE).min(TESTED_MOVES_PER_ROOT * effort.isqrt());
        self.moves_listed < FREE_MOVES + owed as usize
    }

    /// Makes the tests that are due, in random play from `origins`.
    pub fn catch_up<G: Game<P, State = State>, P: Payoff>(
        &mut self,
        facts: Facts<G, P>,
        proven: &Proven<G, P>,
        origins: &[&State],
        effort: u64,
    ) -> Result<()> {
        let game = facts.game;
        while self.is_due(effort) {
            let mut state = origins[self.pick(origins.len())].clone();
            for _ in 0..LONGEST_PLAYOUT {
                let mut options = match moves(game, &state) {
                    // That is reported if the search ever needs the state.
                    Err(Error::Stuck(_)) => Vec::new(),
                    options => options?,
                };
                self.tests += 1;
                self.moves_listed += spot_check::BOUNDS_COST * (options.len() + 1);
                if options.is_empty() {
                    break;
                }
                spot_check::bounds_within_a_ply(game, &state, &options, |next| {
                    known(facts, proven, next)
                })?;
                state = options.swap_remove(self.pick(options.len())).1;
                self.moves_listed += spot_check::symmetry(game, &state)?;
                if !self.is_due(effort) {
                    break;
                }
            }
        }
        Ok(())
    }

    pub fn test_symmetry<G: Game<P, State = State>, P: Payoff>(
        &mut self,
        game: &G,
        state: &State,
    ) -> Result<()> {
        if self.moves_listed_for_roots < FREE_MOVES {
            self.moves_listed_for_roots += 1 + spot_check::symmetry(game, state)?;
        }
        Ok(())
    }

    fn pick(&mut self, count: usize) -> usize {
        self.random.u64(..count as u64) as usize
    }
}

/// What the rules, the hooks and the search say about any state.
fn known<G: Game<P>, P: Payoff>(
    facts: Facts<G, P>,
    proven: &Proven<G, P>,
    state: &G::State,
) -> Bounds {
    let stated = stated_bounds(facts.game, state, Window::FULL);
    if stated.is_exact() {
        return stated;
    }
    let (image, one) = fold(facts.game, state.clone());
    proven.stored(facts.game, &image).seen_by(one).and(stated)
}
