//! Memoized alpha-beta: one position, with as little work as possible.

mod alarm;
mod engine;
mod gallop;
mod handle;
mod history;
mod lookahead;
mod question;
mod scratch;
mod search;
mod solved;
mod table;
mod tally;
mod teamwork;
mod walk;

use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use lookahead::{Choice, Lookahead, Verdict, Viewpoint};

use crate::budget::Budget;
use crate::error::Result;
use crate::game::Game;
use crate::knowledge::Bounds;
use crate::payoff::{Outcome, Payoff};
use crate::solver::Solver;
use crate::value::{Player, Value};
use crate::window::Window;
use engine::Engine;
use question::Question;

/// Finds the exact value of one position by alpha-beta search. Query it through [`Solver`].
///
/// What it learns is kept for later questions, in a table that grows up to the memory limit and
/// then evicts. Where play can loop, it hands the loop and all that follows it to the attractor.
///
/// ```
/// # #[cfg(feature = "games")] {
/// use attractor::{Game, Minmax, Player, Solver, Value, games::Dominoes};
///
/// let game = Dominoes::new(5, 5)?;
/// let minmax = Minmax::new(&game);
/// assert!(minmax.wins(&game.start(), Player::Two)?);
/// assert_eq!(minmax.value(&game.start())?, Value::win(Player::Two, 12));
/// # }
/// # Ok::<(), attractor::Error>(())
/// ```
pub struct Minmax<'g, G: Game<P>, P: Payoff = Outcome> {
    game: &'g G,
    budget: Budget,
    engine: Mutex<Engine<'g, G, P>>,
}

impl<'g, G: Game<P>, P: Payoff> Minmax<'g, G, P> {
    /// A search with the default budget.
    pub fn new(game: &'g G) -> Self {
        Self::with_budget(game, &Budget::new())
    }

    /// A search that stays within `budget` on each question. After it is stopped, it can be asked
    /// again, and builds on what it had proven.
    pub fn with_budget(game: &'g G, budget: &Budget) -> Self {
        Self { game, budget: budget.clone(), engine: Mutex::new(Engine::new(game)) }
    }

    /// The same search, with all that it has learnt, under another budget.
    #[must_use]
    pub fn rebudget(self, budget: &Budget) -> Self {
        Self { budget: budget.clone(), ..self }
    }

    /// How many positions all questions so far have expanded: the measure of a knowledge hook.
    pub fn expanded(&self) -> u64 {
        self.engine().expanded()
    }

    fn engine(&self) -> MutexGuard<'_, Engine<'g, G, P>> {
        // The table holds only what was proven, even after a panic in the rules.
        self.engine.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn ask(&self, state: &G::State, question: Question) -> Result<Bounds> {
        question.answer(
            &mut self.engine(),
            &crate::symmetry::fold(self.game, state.clone()).0,
            &self.budget,
        )
    }
}

impl<G: Game<P>, P: Payoff> Solver<G, P> for Minmax<'_, G, P> {
    fn game(&self) -> &G {
        self.game
    }

    fn budget(&self) -> &Budget {
        &self.budget
    }

    fn positions(&self) -> u64 {
        self.engine().stored()
    }

    fn value(&self, state: &G::State) -> Result<Value> {
        Ok(self.ask(state, Question::Value)?.lower)
    }

    fn score(&self, state: &G::State) -> Result<i32> {
        Ok(self.ask(state, Question::Score)?.lower.score())
    }

    fn wins(&self, state: &G::State, player: Player) -> Result<bool> {
        let window = Window::above_score(0).seen_by(player);
        Ok(self.ask(state, Question::Side(window))?.seen_by(player).lower > Value::DRAW)
    }

    fn is_at_least(&self, state: &G::State, player: Player, value: Value) -> Result<bool> {
        let question = Question::Threshold(Window::at_least(player, value));
        Ok(self.ask(state, question)?.assures(player, value))
    }
}

impl<G: Game<P>, P: Payoff> fmt::Debug for Minmax<'_, G, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Minmax").field("budget", &self.budget).finish_non_exhaustive()
    }
}
