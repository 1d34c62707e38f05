//! Things that choose moves.

use crate::error::{Error, Result};
use crate::game::Game;
use crate::minmax::Lookahead;
use crate::moves::moves;
use crate::payoff::{Outcome, Payoff};
use crate::solver::Solver;

/// Chooses moves in a [`Match`](crate::Match). A closure `|state: &State| -> Move` is one, as long
/// as it names the type of its argument.
pub trait Agent<G: Game<P>, P: Payoff = Outcome> {
    /// A legal move in `state`, which is not final. Take all randomness from `dice`, so that a
    /// seed replays the match, and so that the match can tell when play is endless.
    ///
    /// # Errors
    ///
    /// Any error ends the match.
    fn choose(&mut self, game: &G, state: &G::State, dice: &mut Dice) -> Result<G::Move>;
}

/// Seeded randomness for agents.
#[derive(Clone, Debug)]
pub struct Dice {
    random: fastrand::Rng,
    /// All picks since the last `take_roll`.
    roll: Roll,
}

/// A series of picks, encoded as one `outcome` out of `outcomes` equally likely ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Roll {
    outcome: u64,
    outcomes: u64,
}

impl Roll {
    const NONE: Self = Self { outcome: 0, outcomes: 1 };

    pub fn probability(self) -> f64 {
        1.0 / self.outcomes as f64
    }
}

impl Dice {
    /// The same seed gives the same rolls.
    pub fn new(seed: u64) -> Self {
        Self { random: fastrand::Rng::with_seed(seed), roll: Roll::NONE }
    }

    /// One of `items`, each as likely, or `None` if there is none.
    pub fn pick<T>(&mut self, items: Vec<T>) -> Option<T> {
        // Rolled in 64 bits, so that every platform picks alike.
        let count = items.len().max(1) as u64;
        let index = self.random.u64(0..count);
        self.roll.outcome = self.roll.outcome.wrapping_mul(count).wrapping_add(index);
        self.roll.outcomes = self.roll.outcomes.saturating_mul(count);
        items.into_iter().nth(index as usize)
    }

    pub(super) fn take_roll(&mut self) -> Roll {
        std::mem::replace(&mut self.roll, Roll::NONE)
    }
}

/// Plays a solver's best move.
#[derive(Debug)]
pub struct Perfect<'s, S: ?Sized>(pub &'s S);

impl<G: Game<P>, P: Payoff, S: Solver<G, P> + ?Sized> Agent<G, P> for Perfect<'_, S> {
    fn choose(&mut self, _: &G, state: &G::State, _: &mut Dice) -> Result<G::Move> {
        self.0.best_move(state)
    }
}

/// Plays any legal move, each as likely.
#[derive(Clone, Copy, Debug)]
pub struct Random;

impl<G: Game<P>, P: Payoff> Agent<G, P> for Random {
    fn choose(&mut self, game: &G, state: &G::State, dice: &mut Dice) -> Result<G::Move> {
        Ok(dice.pick(moves(game, state)?).ok_or_else(|| Error::game_over(state))?.0)
    }
}

/// Plays what a [`Lookahead`] chooses at a fixed depth.
#[derive(Debug)]
pub struct DepthLimited<'g, G, Heuristic, P = Outcome> {
    /// The search and its heuristic.
    pub lookahead: Lookahead<'g, G, Heuristic, P>,
    /// The plies that it looks ahead.
    pub depth: u32,
}

impl<G: Game<P>, P: Payoff, Heuristic: Fn(&G::State) -> i32 + Sync> Agent<G, P>
    for DepthLimited<'_, G, Heuristic, P>
{
    fn choose(&mut self, _: &G, state: &G::State, _: &mut Dice) -> Result<G::Move> {
        Ok(self.lookahead.to_depth(state, self.depth)?.best_move)
    }
}

impl<G: Game<P>, P: Payoff, Choose: FnMut(&G::State) -> G::Move> Agent<G, P> for Choose {
    fn choose(&mut self, _: &G, state: &G::State, _: &mut Dice) -> Result<G::Move> {
        Ok(self(state))
    }
}
