//! The value of one position, with as little work as possible.
//!
//! A `question` becomes a series of tests. The `policy` shares them out among four methods, which
//! the `engine` runs in turns, and all that any of them proves goes into one table.

mod best_first;
mod depth_first;
mod engine;
mod facts;
mod gallop;
mod halt;
mod handle;
mod lookahead;
mod policy;
mod probes;
mod proof;
mod proven;
mod question;
mod sampler;
mod solved;
mod statistics;
mod table;
mod teamwork;

use std::fmt;
use std::sync::{Mutex, MutexGuard};

pub use lookahead::{Choice, Lookahead, Verdict, Viewpoint};
pub use policy::{Method, Tuning};
pub use statistics::Statistics;

use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::held::Held;
use crate::knowledge::Bounds;
use crate::payoff::{Outcome, Payoff};
use crate::solver::Solver;
use crate::symmetry::fold;
use crate::value::{Player, Value};
use crate::window::Window;
use engine::Engine;
use facts::Facts;
use probes::Probes;
use question::Question;

/// Finds the exact value of one position by search. Query it through [`Solver`].
///
/// It chooses among alpha-beta, proof-number search and the attractor by what it sees of the game,
/// and copes with loops. What it proves is kept for later questions, in a table that grows up to
/// the memory limit and then evicts.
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
    game: Held<'g, G>,
    probes: Probes<'g, G, P>,
    budget: Budget,
    engine: Mutex<Engine<G, P>>,
}

impl<'g, G: Game<P>, P: Payoff> Minmax<'g, G, P> {
    /// A search with the default budget.
    pub fn new(game: impl Into<Held<'g, G>>) -> Self {
        Self::with_budget(game, &Budget::new())
    }

    /// A search that stays within `budget` on each question. After it is stopped, it can be asked
    /// again, and builds on what it had proven.
    pub fn with_budget(game: impl Into<Held<'g, G>>, budget: &Budget) -> Self {
        let engine = Mutex::new(Engine::new(Tuning::default()));
        Self { game: game.into(), probes: Probes::new(), budget: budget.clone(), engine }
    }

    /// The same search, with all that it has learnt, under another budget.
    #[must_use]
    pub fn rebudget(self, budget: &Budget) -> Self {
        Self { budget: budget.clone(), ..self }
    }

    /// Takes the value of each position that `solver` holds from there, as if it were final: from
    /// an endgame tablebase, say. Several solvers can be added.
    #[must_use]
    pub fn probing(mut self, solver: &'g (dyn Solver<G, P> + Sync)) -> Self {
        self.probes.add(solver);
        self
    }

    #[doc(hidden)]
    #[must_use]
    pub fn tuned(self, tuning: Tuning) -> Self {
        self.engine().tuning = tuning;
        self
    }

    /// What has been proven of `state` so far, with no further search. After a question was
    /// stopped, this is what it has to show.
    ///
    /// ```
    /// # #[cfg(feature = "games")] {
    /// use attractor::{Budget, Game, Minmax, Player, Solver, games::ConnectFour};
    ///
    /// let game = ConnectFour::new(7, 6)?;
    /// let minmax = Minmax::with_budget(&game, &Budget::new().positions(10_000));
    /// assert!(minmax.value(&game.start()).is_err());
    /// let best = minmax.proven(&game.start()).best_for(Player::One);
    /// assert!(best.plies() > Some(7), "there is no quick win");
    /// # }
    /// # Ok::<(), attractor::Error>(())
    /// ```
    pub fn proven(&self, state: &G::State) -> Bounds {
        let (image, one) = fold(&*self.game, state.clone());
        self.engine().known(self.facts(), &image).seen_by(one)
    }

    /// How many positions all questions so far have expanded: the measure of a knowledge hook.
    pub fn expanded(&self) -> u64 {
        self.engine().expanded()
    }

    /// What all questions so far have taken, method by method.
    pub fn statistics(&self) -> Statistics {
        self.engine().statistics()
    }

    fn facts(&self) -> Facts<'_, G, P> {
        Facts { game: &self.game, probes: &self.probes }
    }

    fn engine(&self) -> MutexGuard<'_, Engine<G, P>> {
        self.engine.lock().unwrap_or_else(|poisoned| {
            // The table holds only what was proven, even after a panic in the rules.
            let mut engine = poisoned.into_inner();
            engine.end_question();
            self.engine.clear_poison();
            engine
        })
    }

    fn ask(&self, state: &G::State, question: Question) -> Result<Bounds> {
        let ((root, one), mut engine) = (fold(&*self.game, state.clone()), self.engine());
        engine.test_symmetry(&self.game, state)?;
        let answer = engine.answer(self.facts(), &root, question.seen_by(one), &self.budget);
        if answer.as_ref().is_err_and(|error| !matches!(error, Error::Stopped { .. })) {
            engine.end_question();
        }
        Ok(answer?.seen_by(one))
    }
}

impl<G: Game<P>, P: Payoff> Solver<G, P> for Minmax<'_, G, P> {
    fn game(&self) -> &G {
        &self.game
    }

    fn budget(&self) -> &Budget {
        &self.budget
    }

    fn positions(&self) -> u64 {
        self.statistics().stored
    }

    fn value(&self, state: &G::State) -> Result<Value> {
        Ok(self.ask(state, Question::Value)?.lower)
    }

    fn look_up(&self, state: &G::State) -> Result<Option<Value>> {
        let known = self.proven(state);
        Ok(known.is_exact().then_some(known.lower))
    }

    fn score(&self, state: &G::State) -> Result<i32> {
        Ok(self.ask(state, Question::Score)?.lower.score())
    }

    fn wins(&self, state: &G::State, player: Player) -> Result<bool> {
        let window = Window::above_score(0).seen_by(player);
        Ok(self.ask(state, Question::Side(window))?.seen_by(player).lower > Value::DRAW)
    }

    fn is_at_least(&self, state: &G::State, player: Player, value: Value) -> Result<bool> {
        let window = Window::for_value(player, value).seen_by(player);
        Ok(self.ask(state, Question::at_least(player, value))?.seen_by(player).lower >= window.beta)
    }
}

impl<G: Game<P>, P: Payoff> fmt::Debug for Minmax<'_, G, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Minmax").field("budget", &self.budget).finish_non_exhaustive()
    }
}
