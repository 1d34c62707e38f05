//! An opponent of chosen strength.

use super::agent::{Agent, Dice, Random};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::payoff::Payoff;
use crate::solver::Solver;

const PERFECT: u8 = 10;

/// Plays from level 0, which is random, to level 10, which is perfect.
///
/// At level N, N moves in ten are drawn from the [best moves](Solver::best_moves), and the others
/// from all moves. So even level 10 plays another game for another seed.
#[derive(Debug)]
pub struct Level<'s, S: ?Sized> {
    solver: &'s S,
    level: u8,
}

impl<'s, S: ?Sized> Level<'s, S> {
    /// An agent that asks `solver` for the best moves.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] above level 10.
    pub fn new(solver: &'s S, level: u8) -> Result<Self> {
        if level > PERFECT {
            return Err(Error::Invalid(format!("the level must be 0 to {PERFECT}, not {level}")));
        }
        Ok(Self { solver, level })
    }
}

impl<G: Game<P>, P: Payoff, S: Solver<G, P> + ?Sized> Agent<G, P> for Level<'_, S> {
    fn choose(&mut self, game: &G, state: &G::State, dice: &mut Dice) -> Result<G::Move> {
        if dice.pick((0..PERFECT).collect()) < Some(self.level) {
            dice.pick(self.solver.best_moves(state)?).ok_or_else(|| Error::game_over(state))
        } else {
            Random.choose(game, state, dice)
        }
    }
}
