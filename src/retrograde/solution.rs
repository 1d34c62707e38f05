//! The value of every reachable position.

use std::fmt;

use super::Exploration;
use crate::arena::unexplored;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::held::Held;
use crate::payoff::{Outcome, Payoff};
use crate::solver::Solver;
use crate::storage::{States, Values};
use crate::symmetry::fold;
use crate::value::{Player, Value};
use crate::wording::grouped;

/// Solves every position that the start can reach, in time linear in their moves.
///
/// ```
/// # #[cfg(feature = "games")] {
/// use attractor::{Game, Solver, Value, games::TicTacToe};
///
/// let game = TicTacToe::new();
/// let solution = attractor::solve(&game)?;
/// assert_eq!(solution.value(&game.start())?, Value::DRAW);
/// assert_eq!(solution.counts().to_string(), "412 won by One, 151 drawn, 202 won by Two");
/// # }
/// # Ok::<(), attractor::Error>(())
/// ```
///
/// # Errors
///
/// [`Error::Stuck`] if a state is not final and has no move, and [`Error::Stopped`] if the game
/// needs more than half of the available memory. [`Error::Refuted`] if a sample of the positions
/// shows that [`Game::canonical`] is no symmetry.
pub fn solve<'g, G: Game<P>, P: Payoff>(
    game: impl Into<Held<'g, G>>,
) -> Result<Solution<'g, G, P>> {
    let game = game.into();
    let start = game.start();
    solve_from::<G, P>(game, [start], &Budget::new())
}

/// Solves every position that any of `starts` can reach, within `budget`.
///
/// # Errors
///
/// [`Error::Stuck`] or [`Error::Stopped`].
pub fn solve_from<'g, G: Game<P>, P: Payoff>(
    game: impl Into<Held<'g, G>>,
    starts: impl IntoIterator<Item = G::State>,
    budget: &Budget,
) -> Result<Solution<'g, G, P>> {
    let (game, meter) = (game.into(), budget.start()?);
    let mut exploration = Exploration::new::<P>(unexplored(&*game, starts, &meter)?);
    exploration.finish(&*game, None, &meter)?;
    let (states, values) = exploration.solve(&*game, &meter)?;
    Ok(Solution { game, states, values, budget: budget.clone() })
}

/// The value of every reachable position, from [`solve`]. Query it through [`Solver`].
///
/// It holds one position of each family that [`Game::canonical`] folds.
pub struct Solution<'g, G: Game<P>, P: Payoff = Outcome> {
    game: Held<'g, G>,
    pub(crate) states: States<G::State>,
    pub(crate) values: Values,
    budget: Budget,
}

impl<G: Game<P>, P: Payoff> Solution<'_, G, P> {
    /// The same values under another budget, such as one whose deadline has not passed.
    #[must_use]
    pub fn rebudget(self, budget: &Budget) -> Self {
        Self { budget: budget.clone(), ..self }
    }

    /// Every position with its value, nearest to the start first.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&G::State, Value)> {
        let states = self.states.as_slice().iter().enumerate();
        states.map(|(position, state)| (state, self.values.value(position)))
    }

    /// How many of the stored positions have each result, finals included.
    ///
    /// Each family that [`Game::canonical`] folds counts once, with the result of its canonical form.
    /// So if that [exchanges the players](Game::EXCHANGES_PLAYERS) to put One on move, `one` counts
    /// the mover's wins and `two` the mover's losses.
    pub fn counts(&self) -> Counts {
        self.iter().map(|(_, value)| value).collect()
    }

    /// The first of the positions whose win takes longest, unless all are drawn.
    pub fn longest_win(&self) -> Option<(&G::State, Value)> {
        let wins = self.iter().filter(|(_, value)| *value != Value::DRAW);
        wins.min_by_key(|(_, value)| std::cmp::Reverse(value.plies()))
    }
}

impl<G: Game<P>, P: Payoff> Solver<G, P> for Solution<'_, G, P> {
    fn game(&self) -> &G {
        &self.game
    }

    fn budget(&self) -> &Budget {
        &self.budget
    }

    fn positions(&self) -> u64 {
        self.states.len() as u64
    }

    #[inline]
    fn value(&self, state: &G::State) -> Result<Value> {
        self.look_up(state)?.ok_or_else(|| Error::unsolved(state))
    }

    #[inline]
    fn look_up(&self, state: &G::State) -> Result<Option<Value>> {
        let (image, one) = fold(&*self.game, state.clone());
        Ok(self.states.number_of(&image).map(|it| self.values.value(it as usize).seen_by(one)))
    }
}

impl<G: Game<P>, P: Payoff> fmt::Debug for Solution<'_, G, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solution").field("positions", &self.positions()).finish_non_exhaustive()
    }
}

/// How many positions have each result. Collect one from any iterator of [`Value`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Wins for player One.
    pub one: u64,
    /// Draws.
    pub drawn: u64,
    /// Wins for player Two.
    pub two: u64,
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [one, drawn, two] = [self.one, self.drawn, self.two].map(grouped);
        write!(f, "{one} won by One, {drawn} drawn, {two} won by Two")
    }
}

impl FromIterator<Value> for Counts {
    fn from_iter<Items: IntoIterator<Item = Value>>(values: Items) -> Self {
        let mut counts = Self::default();
        for value in values {
            match value.winner() {
                Some(Player::One) => counts.one += 1,
                Some(Player::Two) => counts.two += 1,
                None => counts.drawn += 1,
            }
        }
        counts
    }
}
