//! Games between two agents.

use foldhash::HashMap;

use super::agent::{Agent, Dice, Random};
use crate::budget::Budget;
use crate::error::Result;
use crate::game::{Game, replay};
use crate::payoff::{Outcome, Payoff};
use crate::retrograde::Counts;
use crate::solver::{Ending, Line};
use crate::value::Player;

/// One repetition proves nothing about agents that roll dice.
const VISITS_FOR_A_DRAW: u32 = 50;

/// Seeded games between two [`Agent`]s. A game that reaches one position 50 times is endless, and
/// ends as a draw.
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
    /// [`Error::IllegalMove`](crate::Error::IllegalMove), [`Error::Stopped`](crate::Error::Stopped),
    /// or any error of an agent.
    pub fn play(
        &mut self,
        one: &mut dyn Agent<G, P>,
        two: &mut dyn Agent<G, P>,
    ) -> Result<Line<G::Move, P>> {
        let (game, meter) = (self.game, self.budget.start()?);
        let (mut state, mut moves, mut visits) =
            (self.start.clone(), Vec::new(), HashMap::default());
        loop {
            if let Some(outcome) = game.outcome(&state) {
                return Ok(Line { moves, ending: Ending::Final(outcome) });
            }
            let count = visits.entry(state.clone()).or_insert(0);
            *count += 1;
            if *count == VISITS_FOR_A_DRAW {
                return Ok(Line { moves, ending: Ending::Repetition });
            }
            let memory = visits.capacity()
                * (size_of::<(G::State, G::Move)>() + meter.heap_of(game, &state));
            meter.check(moves.len() as u64, memory)?;
            let action = match game.player(&state) {
                _ if moves.len() < self.random_plies => Random.choose(game, &state, &mut self.dice),
                Player::One => one.choose(game, &state, &mut self.dice),
                Player::Two => two.choose(game, &state, &mut self.dice),
            }?;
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
