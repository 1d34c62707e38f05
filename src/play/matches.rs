//! Games between two agents.

use super::agent::{Agent, Dice, Random};
use super::history::History;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::game::{Game, replay};
use crate::payoff::{Outcome, Payoff};
use crate::retrograde::Counts;
use crate::solver::{Ending, Line};
use crate::value::Player;

/// The visits to one position after which the match tests whether play is endless. By then an agent
/// whose moves depend on earlier play has had time to vary them.
const VISITS_BEFORE_SEARCH: u32 = 50;
const MAX_VISITS: usize = 1 << 20;
/// For each ply played, the moves that a search for a way to end the game may follow.
const SEARCH_PER_PLY: usize = 16;

/// Seeded games between two [`Agent`]s. A game that keeps repeating ends as a draw once no roll of
/// the dice can lead these agents to a final. While one can, play goes on.
///
/// ```
/// # #[cfg(feature = "games")] {
/// use attractor::{Match, Perfect, Random, games::Matchsticks};
///
/// let game = Matchsticks::new(21, [1, 2, 3])?;
/// let solution = attractor::solve(&game)?;
/// let results = Match::new(&game, 7).series(100, &mut Perfect(&solution), &mut Random)?;
/// assert_eq!(results.one, 100);
/// # }
/// # Ok::<(), attractor::Error>(())
/// ```
#[derive(Debug)]
pub struct Match<'g, G: Game<P>, P: Payoff = Outcome> {
    game: &'g G,
    start: G::State,
    random_plies: usize,
    dice: Dice,
    budget: Budget,
}

impl<'g, G: Game<P>, P: Payoff> Match<'g, G, P> {
    /// Games from the start. The same seed and agents give the same games.
    pub fn new(game: &'g G, seed: u64) -> Self {
        Self {
            game,
            start: game.start(),
            random_plies: 0,
            dice: Dice::new(seed),
            budget: Budget::new(),
        }
    }

    /// Begins each game at `start`.
    #[must_use]
    pub fn starting_at(self, start: G::State) -> Self {
        Self { start, ..self }
    }

    /// Plays the first `plies` at random, so that agents with no dice meet varied positions.
    #[must_use]
    pub fn random_opening(self, plies: usize) -> Self {
        Self { random_plies: plies, ..self }
    }

    /// Keeps each game within `budget`, where a position is a ply.
    #[must_use]
    pub fn with_budget(self, budget: &Budget) -> Self {
        Self { budget: budget.clone(), ..self }
    }

    /// Plays the next game.
    ///
    /// # Errors
    ///
    /// [`Error::IllegalMove`], [`Error::Stopped`], any error of an agent, or [`Error::TooLarge`] if
    /// a game that might still end has reached one position 2^20 times.
    pub fn play(
        &mut self,
        one: &mut dyn Agent<G, P>,
        two: &mut dyn Agent<G, P>,
    ) -> Result<Line<G::Move, P>> {
        let (game, meter) = (self.game, self.budget.start()?);
        let (mut state, mut moves, mut history) = (self.start.clone(), Vec::new(), History::new());
        let mut next_search = 0;
        loop {
            if let Some(outcome) = game.outcome(&state) {
                return Ok(Line { moves, ending: Ending::Final(outcome) });
            }
            let (position, visits) = history.visit(&state);
            if visits >= VISITS_BEFORE_SEARCH && moves.len() >= next_search {
                if history.is_endless(game, &state, moves.len() * SEARCH_PER_PLY, &meter)? {
                    return Ok(Line { moves, ending: Ending::Repetition });
                }
                next_search = moves.len() * 2;
            }
            let what = "visits to one position, in a game that might still end";
            Error::ensure_at_most(visits as usize, MAX_VISITS, what)?;
            let memory = history.memory(meter.heap_of(game, &state)) + size_of_val(&moves[..]);
            meter.check(moves.len() as u64, memory)?;
            let (mover, is_opening) = (game.player(&state), moves.len() < self.random_plies);
            let action = match mover {
                _ if is_opening => Random.choose(game, &state, &mut self.dice),
                Player::One => one.choose(game, &state, &mut self.dice),
                Player::Two => two.choose(game, &state, &mut self.dice),
            }?;
            let roll = self.dice.take_roll();
            if visits > 1 && !is_opening {
                history.record(position, mover, roll, &action);
            }
            state = replay(game, state, [action.clone()])?;
            moves.push(action);
        }
    }

    /// Plays the next `games` games, and counts the results.
    ///
    /// # Errors
    ///
    /// As [`play`](Self::play).
    pub fn series(
        &mut self,
        games: u64,
        one: &mut dyn Agent<G, P>,
        two: &mut dyn Agent<G, P>,
    ) -> Result<Counts> {
        (0..games).map(|_| Ok(self.play(one, two)?.ending.outcome().into())).collect()
    }
}
