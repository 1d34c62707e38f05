//! Pictures for Graphviz, and pages for a browser.

mod dot;
mod outline;
mod page;

use std::fmt;

use crate::error::Result;
use crate::game::Game;
use crate::labels::{Labeller, by_debug};
use crate::payoff::{Outcome, Payoff};
use crate::solver::Solver;
use crate::strategy::Strategy;

const DOT_POSITIONS: usize = 200;
const PAGE_POSITIONS: usize = 10_000;

/// Draws a game or a strategy as Graphviz DOT, or as a web page on which to play through it.
///
/// In DOT, One's positions are ellipses, Two's are boxes, and finals are octagons. Blue is won by
/// One, red by Two, and grey is drawn; each position shows its value. The moves to play are bold.
/// Where the picture is cut, positions that miss a move are dashed. Labels stay text, whatever they
/// hold.
///
/// ```
/// # #[cfg(feature = "games")] {
/// use attractor::{Game, Picture, games::Matchsticks};
///
/// let game = Matchsticks::new(5, [1, 2])?;
/// let solution = attractor::solve(&game)?;
/// let picture = Picture::new(&solution).state_labels(|pile| pile.left.to_string());
/// assert!(picture.arena(&game.start())?.starts_with("digraph"));
/// assert!(picture.page("Five matchsticks", &game.start())?.starts_with("<!doctype html>"));
/// # }
/// # Ok::<(), attractor::Error>(())
/// ```
pub struct Picture<'a, G: Game<P>, S: ?Sized, P: Payoff = Outcome> {
    solver: &'a S,
    limit: Option<usize>,
    depth: u32,
    is_folded: bool,
    state_label: Labeller<'a, G::State>,
    move_label: Labeller<'a, G::Move>,
}

impl<'a, G: Game<P>, P: Payoff, S: Solver<G, P> + ?Sized> Picture<'a, G, S, P> {
    /// A picture of up to 200 positions or a page of up to 10,000, labelled by `Debug`.
    pub fn new(solver: &'a S) -> Self {
        let (state_label, move_label) = (by_debug(), by_debug());
        Self { solver, limit: None, depth: u32::MAX, is_folded: false, state_label, move_label }
    }

    /// Draws only the `positions` that are nearest to the start.
    #[must_use]
    pub fn limit(self, positions: usize) -> Self {
        Self { limit: Some(positions), ..self }
    }

    /// Draws only the positions within `plies` of the start.
    #[must_use]
    pub fn depth(self, plies: u32) -> Self {
        Self { depth: plies, ..self }
    }

    /// With `true`, draws one position of each family that [`Game::canonical`] folds: the first to
    /// be reached. A move may then lead to a mirrored or turned board.
    #[must_use]
    pub fn fold_symmetry(self, is_folded: bool) -> Self {
        Self { is_folded, ..self }
    }

    /// Sets the text of a position.
    #[must_use]
    pub fn state_labels(self, label: impl Fn(&G::State) -> String + 'a) -> Self {
        Self { state_label: Box::new(label), ..self }
    }

    /// Sets the text of a move.
    #[must_use]
    pub fn move_labels(self, label: impl Fn(&G::Move) -> String + 'a) -> Self {
        Self { move_label: Box::new(label), ..self }
    }

    /// Every move from `start` on, with the best move in bold wherever the mover does not lose.
    ///
    /// # Errors
    ///
    /// Any error of the solver.
    pub fn arena(&self, start: &G::State) -> Result<String> {
        self.dot(&self.outline(start, None, DOT_POSITIONS)?)
    }

    /// The moves of `strategy`, in bold, and every reply.
    ///
    /// # Errors
    ///
    /// Any error of the solver.
    pub fn strategy(&self, strategy: &Strategy<G::State, G::Move>) -> Result<String> {
        self.dot(&self.outline(strategy.start(), Some(strategy), DOT_POSITIONS)?)
    }

    /// One HTML file on which to play through the game from `start`, with each move's value. It
    /// needs no server and no network.
    ///
    /// # Errors
    ///
    /// Any error of the solver.
    pub fn page(&self, title: &str, start: &G::State) -> Result<String> {
        self.html(title, &self.outline(start, None, PAGE_POSITIONS)?)
    }

    /// The same with only the moves of `strategy`, and every reply.
    ///
    /// # Errors
    ///
    /// Any error of the solver.
    pub fn strategy_page(
        &self,
        title: &str,
        strategy: &Strategy<G::State, G::Move>,
    ) -> Result<String> {
        self.html(title, &self.outline(strategy.start(), Some(strategy), PAGE_POSITIONS)?)
    }
}

impl<G: Game<P>, P: Payoff, S: ?Sized> fmt::Debug for Picture<'_, G, S, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Picture").field("limit", &self.limit).finish_non_exhaustive()
    }
}
