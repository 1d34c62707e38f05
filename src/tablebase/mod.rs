//! Dense solving of indexed games, with no hash table and no stored moves.

mod backward;
mod cells;
mod census;
mod forward;
mod gauge;
mod induction;
mod plan;
mod slips;
mod spot_check;
mod stage;
mod table;
mod totals;

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Range, RangeBounds};

pub(crate) use plan::{Plan, stages_of};
pub(crate) use spot_check::Link;
pub(crate) use table::Table;
pub use totals::MoverCounts;
pub(crate) use totals::{Pages, Totals};
#[cfg(feature = "store")]
pub(crate) use {
    cells::{Cells, Packing},
    table::UNUSED,
};

use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::held::Held;
use crate::indexed::Indexed;
use crate::payoff::{Outcome, Payoff};
use crate::solver::Solver;
use crate::value::Value;

/// The value of every position that an [`Indexed`] game numbers. Query it through [`Solver`].
///
/// It takes a byte for each index while a stage has up to 220 different values, and little more
/// beyond that.
///
/// ```
/// # #[cfg(feature = "games")] {
/// use attractor::{Budget, Game, Player, Solver, Tablebase, Value, games::Quixo};
///
/// let game = Quixo::new(3)?;
/// let tablebase = Tablebase::solve(&game, &Budget::new())?;
/// assert_eq!(tablebase.value(&game.start())?, Value::win(Player::One, 7));
/// assert_eq!(tablebase.counts(..)?.longest, Some(8));
/// # }
/// # Ok::<(), attractor::Error>(())
/// ```
pub struct Tablebase<'g, G, P = Outcome> {
    game: Held<'g, G>,
    payoff: PhantomData<P>,
    /// One for each stage.
    pub(crate) tables: Vec<Table>,
    budget: Budget,
}

impl<'g, G: Indexed<P>, P: Payoff> Tablebase<'g, G, P> {
    /// Solves every index in use, stage by stage, and keeps all stages in memory. `solve_in` keeps
    /// them on disk.
    ///
    /// # Errors
    ///
    /// [`Error::Stuck`] or [`Error::Stopped`]. A sample of the hooks is tested against the rules
    /// first, and [`Error::Refuted`] names the hook and the position of a slip.
    pub fn solve(game: impl Into<Held<'g, G>>, budget: &Budget) -> Result<Self> {
        let (game, mut tables) = (game.into(), Vec::new());
        let plan = Plan::new(&*game, budget)?;
        plan.vet(game.index_count())?;
        for number in 0..plan.stages.len() {
            let table =
                plan.solve(number, &mut tables, |_, _| unreachable!("all are in memory"))?;
            plan.gauge.meter().spend(table.positions);
            plan.gauge.held.update(|held| held + table.memory());
            tables.push(table);
        }
        Ok(Self { game, payoff: PhantomData, tables, budget: budget.clone() })
    }

    /// The same values under another budget, such as one whose deadline has not passed.
    #[must_use]
    pub fn rebudget(self, budget: &Budget) -> Self {
        Self { budget: budget.clone(), ..self }
    }

    /// One state of each index in use, with its value.
    pub fn iter(&self) -> impl Iterator<Item = (G::State, Value)> {
        let entries = self.tables.iter().flat_map(|table| table.entries(0..table.cells.len()));
        entries.filter_map(|entry| position(&*self.game, entry))
    }

    /// How many positions are won, drawn and lost for the mover: in a stage, in any other range of
    /// indices, or with `..` in all.
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`] under the solver's budget.
    pub fn counts(&self, indices: impl RangeBounds<u64>) -> Result<MoverCounts> {
        Ok(Totals::of(self, (indices, self.game.index_count()), &self.budget)?.counts())
    }

    /// The first of the positions in `indices` whose win takes longest, unless all are drawn.
    ///
    /// # Errors
    ///
    /// As [`counts`](Self::counts).
    pub fn longest_win(&self, indices: impl RangeBounds<u64>) -> Result<Option<(G::State, Value)>> {
        let totals = Totals::of(self, (indices, self.game.index_count()), &self.budget)?;
        Ok(totals.longest_win().and_then(|entry| position(&*self.game, entry)))
    }
}

/// Turns an index and a value for the mover into a state and a value for player One.
pub(crate) fn position<G: Indexed<P>, P: Payoff>(
    game: &G,
    (index, value): (u64, Value),
) -> Option<(G::State, Value)> {
    let state = game.state_at(index)?;
    let value = value.seen_by(game.player(&state));
    Some((state, value))
}

/// The value of `state`, given what is stored for each index. A final needs no index.
#[inline(always)]
pub(crate) fn look_up<G: Indexed<P>, P: Payoff>(
    game: &G,
    state: &G::State,
    stored: impl FnOnce(u64) -> Result<Option<Value>>,
) -> Result<Option<Value>> {
    if let Some(outcome) = game.outcome(state) {
        return Ok(Some(outcome.into()));
    }
    Ok(stored(game.index(state))?.map(|value| value.seen_by(game.player(state))))
}

impl<G: Indexed<P>, P: Payoff> Pages for Tablebase<'_, G, P> {
    #[inline]
    fn read(&self, indices: Range<u64>, mut visit: impl FnMut(u64, Value)) -> Result<()> {
        for (number, cells) in Table::overlapping(&self.tables, indices) {
            self.tables[number].entries(cells).for_each(|(index, value)| visit(index, value));
        }
        Ok(())
    }
}

impl<G: Indexed<P>, P: Payoff> Solver<G, P> for Tablebase<'_, G, P> {
    fn game(&self) -> &G {
        &self.game
    }

    fn budget(&self) -> &Budget {
        &self.budget
    }

    fn positions(&self) -> u64 {
        self.tables.iter().map(|table| table.positions).sum()
    }

    #[inline]
    fn value(&self, state: &G::State) -> Result<Value> {
        self.look_up(state)?.ok_or_else(|| Error::unsolved(state))
    }

    #[inline]
    fn look_up(&self, state: &G::State) -> Result<Option<Value>> {
        look_up(&*self.game, state, |index| Ok(Table::stored(&self.tables, index)))
    }
}

impl<G, P> fmt::Debug for Tablebase<'_, G, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tablebase").field("stages", &self.tables.len()).finish_non_exhaustive()
    }
}
