//! How a solver keeps its game.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

/// A solver's game. Pass `&game` to lend it, or `Arc::new(game)` for a solver that owns its game,
/// and so can be returned from a function or kept in a struct.
///
/// ```
/// # #[cfg(feature = "games")] {
/// use attractor::{Game, Solution, Solver, games::Matchsticks};
/// use std::sync::Arc;
///
/// fn solved(matches: u32) -> attractor::Result<Solution<'static, Matchsticks>> {
///     attractor::solve(Arc::new(Matchsticks::new(matches, [1, 2, 3])?))
/// }
///
/// let solution = solved(21)?;
/// assert_eq!(solution.best_move(&solution.game().start())?, 1);
/// # }
/// # Ok::<(), attractor::Error>(())
/// ```
pub struct Held<'g, G>(Holder<'g, G>);

enum Holder<'g, G> {
    Lent(&'g G),
    /// Not a bare `Arc`, with which only games that are `Send` would have solvers that are `Sync`.
    Shared(Box<dyn Deref<Target = G> + Send + Sync>),
}

impl<'g, G> From<&'g G> for Held<'g, G> {
    fn from(game: &'g G) -> Self {
        Self(Holder::Lent(game))
    }
}

impl<G: Send + Sync + 'static> From<Arc<G>> for Held<'_, G> {
    fn from(game: Arc<G>) -> Self {
        Self(Holder::Shared(Box::new(game)))
    }
}

impl<G> Deref for Held<'_, G> {
    type Target = G;

    #[inline(always)]
    fn deref(&self) -> &G {
        match &self.0 {
            Holder::Lent(game) => game,
            Holder::Shared(game) => game,
        }
    }
}

impl<G: fmt::Debug> fmt::Debug for Held<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        G::fmt(self, f)
    }
}
