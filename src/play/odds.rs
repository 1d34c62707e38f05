//! The chance of beating an opponent who makes mistakes.

use super::agent::{Agent, Dice};
use super::chances::{self, Turn};
use crate::arena::{Positions, Selection};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::moves::{Successor, moves};
use crate::payoff::{Outcome, Payoff};
use crate::solver::{Solver, inconsistent, timed_by};
use crate::storage::Role;
use crate::value::{Player, Value};

/// What the player does while there is no win to force. Either way the move keeps the result: a
/// draw is never risked. With a win to force, the player makes a best move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Style {
    /// Any such move, each as likely.
    Random,
    /// The move that makes a losing mistake likeliest.
    Trapping,
}

/// What [`Odds`] assumes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OddsOptions {
    /// How often the opponent plays any legal move instead of any best one: 0 to 1, by default 1.
    pub randomness: f64,
    /// By default [`Style::Trapping`].
    pub style: Style,
    /// How far the answer may lie below the true chance: at least 1e-12, by default 1e-9.
    pub tolerance: f64,
}

impl Default for OddsOptions {
    fn default() -> Self {
        Self { randomness: 1.0, style: Style::Trapping, tolerance: 1e-9 }
    }
}

/// A player's chance of winning against a random or partly random opponent: computed, not sampled.
/// It is also the [`Agent`] that achieves that chance.
///
/// ```
/// # #[cfg(feature = "games")] {
/// use attractor::{Game, Odds, OddsOptions, Player, games::Matchsticks};
///
/// let game = Matchsticks::new(24, [1, 2, 3])?;
/// let solution = attractor::solve(&game)?;
/// let odds = Odds::compute(&solution, &game.start(), Player::One, OddsOptions::default())?;
/// assert!((odds.chance() - 728.0 / 729.0).abs() < 1e-9);
/// # }
/// # Ok::<(), attractor::Error>(())
/// ```
#[derive(Debug)]
pub struct Odds<'s, G: Game<P>, S: ?Sized, P: Payoff = Outcome> {
    solver: &'s S,
    player: Player,
    style: Style,
    positions: Positions<G::State>,
    /// For each position, the successor with the highest chance of winning, unless that is 0.
    traps: Vec<Option<u32>>,
    chance: f64,
}

impl<'s, G: Game<P>, P: Payoff, S: Solver<G, P> + ?Sized> Odds<'s, G, S, P> {
    /// The odds for `player` from `start`. Endless play is not a win.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] for options out of range, [`Error::TooLarge`] if a loop is both left
    /// rarely and too tangled to solve to the tolerance, or any error of the solver.
    pub fn compute(
        solver: &'s S,
        start: &G::State,
        player: Player,
        options: OddsOptions,
    ) -> Result<Self> {
        let OddsOptions { randomness, style, tolerance } = options;
        if !(0.0..=1.0).contains(&randomness) || !(1e-12..=1.0).contains(&tolerance) {
            return Err(Error::Invalid(format!(
                "the randomness must be 0 to 1 and the tolerance 1e-12 to 1, \
                 not {randomness} and {tolerance}"
            )));
        }
        let (game, meter) = (solver.game(), solver.budget().start()?);
        let mut turns = Vec::new();
        let graph = Selection::explore(game, start.clone(), &meter, |state, nexts| {
            let (turn, options) = match (solver.wins(state, player)?, game.outcome(state)) {
                (true, _) => (Turn::Won, Vec::new()),
                (_, Some(_)) => (Turn::Over, Vec::new()),
                _ if game.player(state) != player => opponents_turn(solver, state, randomness)?,
                _ => {
                    let turn = if style == Style::Trapping { Turn::Choice } else { Turn::UNIFORM };
                    (turn, sound_moves(solver, state)?)
                }
            };
            turns.push(turn);
            nexts.extend(options.into_iter().map(|(_, next)| next));
            Ok(Role::Open(player))
        })
        .map_err(|error| timed_by(&meter, error))?;
        let (chance, traps) =
            chances::solve(&graph.moves, &turns, tolerance, (&meter, graph.memory()))?;
        Ok(Self { solver, player, style, positions: graph.positions, traps, chance })
    }

    /// The chance of winning, from 0 to 1.
    pub fn chance(&self) -> f64 {
        self.chance
    }
}

impl<G: Game<P>, P: Payoff, S: Solver<G, P> + ?Sized> Agent<G, P> for Odds<'_, G, S, P> {
    fn choose(&mut self, game: &G, state: &G::State, dice: &mut Dice) -> Result<G::Move> {
        if game.outcome(state).is_some()
            || game.player(state) != self.player
            || self.solver.wins(state, self.player)?
        {
            return self.solver.best_move(state);
        }
        let number_of = |state: &G::State| self.positions.number_of(game, state);
        let chosen =
            match (self.style, number_of(state).and_then(|position| self.traps[position as usize]))
            {
                (Style::Random, _) => dice.pick(sound_moves(self.solver, state)?),
                (Style::Trapping, None) => return self.solver.best_move(state),
                (Style::Trapping, trap) => {
                    game.successors(state).find(|(_, next)| number_of(next) == trap)
                }
            };
        Ok(chosen.ok_or_else(|| inconsistent(state))?.0)
    }
}

/// The moves that keep the result, for a mover who cannot force a win.
fn sound_moves<G: Game<P>, P: Payoff>(
    solver: &(impl Solver<G, P> + ?Sized),
    state: &G::State,
) -> Result<Vec<Successor<G, P>>> {
    let opponent = !solver.game().player(state);
    let is_lost = solver.wins(state, opponent)?;
    let mut sound = Vec::new();
    for (action, next) in moves(solver.game(), state)? {
        if is_lost || !solver.wins(&next, opponent)? {
            sound.push((action, next));
        }
    }
    Ok(sound)
}

/// The opponent's moves, with the best ones first.
fn opponents_turn<G: Game<P>, P: Payoff>(
    solver: &(impl Solver<G, P> + ?Sized),
    state: &G::State,
    randomness: f64,
) -> Result<(Turn, Vec<Successor<G, P>>)> {
    let mut options = moves(solver.game(), state)?;
    if randomness == 1.0 {
        return Ok((Turn::UNIFORM, options));
    }
    let (mover, needed): (_, Value) =
        (solver.game().player(state), solver.value(state)?.after_move());
    let mut best = 0;
    for index in 0..options.len() {
        if solver.is_at_least(&options[index].1, mover, needed)? {
            options.swap(best, index);
            best += 1;
        }
    }
    if randomness == 0.0 {
        options.truncate(best);
    }
    Ok((Turn::Chance { best: best as u32, randomness }, options))
}
