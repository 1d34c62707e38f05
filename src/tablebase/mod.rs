//! Dense solving of indexed games, with no hash table and no stored moves.

mod census;
mod frontier;
mod induction;

use std::fmt;
use std::marker::PhantomData;

use crate::arena::{Code, Ledger};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::held::Held;
use crate::indexed::Indexed;
use crate::payoff::{Outcome, Payoff};
use crate::solver::Solver;
use crate::value::Value;

/// The value of every position that an [`Indexed`] game numbers. Query it through [`Solver`].
///
/// It takes a byte for each index while the game has up to about 120 pairs of margin and distance, and widens
/// to two or four bytes beyond that. Solving takes up to half a byte more.
///
/// ```
/// # #[cfg(feature = "games")] {
/// use attractor::{Budget, Game, Player, Solver, Tablebase, Value, games::Quixo};
///
/// let game = Quixo::new(3)?;
/// let tablebase = Tablebase::solve(&game, &Budget::new())?;
/// assert_eq!(tablebase.value(&game.start())?, Value::win(Player::One, 7));
/// # }
/// # Ok::<(), attractor::Error>(())
/// ```
pub struct Tablebase<'g, G, P = Outcome> {
    game: Held<'g, G>,
    payoff: PhantomData<P>,
    /// Values as the mover sees them.
    pub(crate) ledger: Ledger,
    /// The code of an index that is not used.
    pub(crate) unused: Code,
    positions: u64,
    budget: Budget,
}

impl<'g, G: Indexed<P>, P: Payoff> Tablebase<'g, G, P> {
    /// Solves every index in use.
    ///
    /// # Errors
    ///
    /// [`Error::Stuck`], [`Error::Stopped`], or [`Error::Invalid`] if an index is out of range.
    pub fn solve(game: impl Into<Held<'g, G>>, budget: &Budget) -> Result<Self> {
        let (game, meter) = (game.into(), budget.start()?);
        let count = usize::try_from(game.index_count()).unwrap_or(usize::MAX);
        meter.check(0, count.saturating_add(frontier::working_memory(count)))?;
        let mut ledger = Ledger::new(count);
        let unused = ledger.new_code(Value::DRAW);
        let mut tablebase = Self {
            game,
            payoff: PhantomData,
            ledger,
            unused,
            positions: 0,
            budget: budget.clone(),
        };
        let finals = tablebase.take_census(&meter)?;
        tablebase.induce(finals, &meter)?;
        Ok(tablebase)
    }

    /// The same values under another budget, such as one whose deadline has not passed.
    #[must_use]
    pub fn rebudget(self, budget: &Budget) -> Self {
        Self { budget: budget.clone(), ..self }
    }

    /// One state of each index in use, with its value.
    pub fn iter(&self) -> impl Iterator<Item = (G::State, Value)> {
        let used = (0..self.ledger.len()).filter(|&index| self.ledger.code(index) != self.unused);
        used.filter_map(|index| {
            let state = self.game.state_at(index as u64)?;
            let value = self.ledger.value(index).seen_by(self.game.player(&state));
            Some((state, value))
        })
    }

    #[inline(always)]
    fn index_of(&self, state: &G::State) -> Result<usize> {
        let index = self.game.index(state);
        if index < self.ledger.len() as u64 { Ok(index as usize) } else { Err(misnumbered(state)) }
    }

    #[inline(always)]
    fn state_at(&self, index: usize) -> Result<G::State> {
        self.game.state_at(index as u64).ok_or_else(|| misnumbered(&index))
    }

    fn memory(&self) -> usize {
        self.ledger.memory() + frontier::working_memory(self.ledger.len())
    }
}

#[cold]
fn misnumbered(what: &impl fmt::Debug) -> Error {
    Error::Invalid(format!("{what:?} has no index in use: `check_index` can say more"))
}

impl<G: Indexed<P>, P: Payoff> Solver<G, P> for Tablebase<'_, G, P> {
    fn game(&self) -> &G {
        &self.game
    }

    fn budget(&self) -> &Budget {
        &self.budget
    }

    fn positions(&self) -> u64 {
        self.positions
    }

    #[inline]
    fn value(&self, state: &G::State) -> Result<Value> {
        let index =
            self.index_of(state).ok().filter(|&index| self.ledger.code(index) != self.unused);
        let index = index.ok_or_else(|| Error::unsolved(state))?;
        Ok(self.ledger.value(index).seen_by(self.game.player(state)))
    }
}

impl<G, P> fmt::Debug for Tablebase<'_, G, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tablebase").field("positions", &self.positions).finish_non_exhaustive()
    }
}
