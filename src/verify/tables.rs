//! How the tables in memory are proven, and what tablebases in files share with them.

use super::{MakeRoom, PAGE, Reach, TableView, Visit, verify};
use crate::error::{Fault, Result};
use crate::game::Game;
use crate::indexed::Indexed;
use crate::payoff::Payoff;
use crate::retrograde::Solution;
use crate::solver::Solver;
use crate::tablebase::{Table, Tablebase, position};
use crate::value::Value;

impl<G: Game<P>, P: Payoff> Solution<'_, G, P> {
    /// Proves from the four rules alone that every value is right, at the stored positions and at
    /// all that play reaches from them or from the start. It runs on the budget's threads.
    ///
    /// It remembers each state that was folded into another, so with symmetry it takes several
    /// times the table's memory. [`verify_stored`](Self::verify_stored) takes none.
    ///
    /// # Errors
    ///
    /// [`Error::Refuted`](crate::Error::Refuted), which names a position, or
    /// [`Error::Stopped`](crate::Error::Stopped) under the solver's budget.
    pub fn verify(&self) -> Result<()> {
        self.prove(Reach::WithTwins)
    }

    /// [`verify`](Self::verify) at the stored positions only. That is a proof if the states that
    /// are folded together do play alike.
    ///
    /// # Errors
    ///
    /// As [`verify`](Self::verify).
    pub fn verify_stored(&self) -> Result<()> {
        self.prove(Reach::Stored)
    }

    fn prove(&self, reach: Reach) -> Result<()> {
        let states = self.states.as_slice();
        let table = TableView {
            pages: states.len().div_ceil(PAGE),
            read: |page, visit: Visit<'_, G::State>| {
                let mut positions = page * PAGE..states.len().min((page + 1) * PAGE);
                positions.try_for_each(|it| visit(&states[it], self.values.value(it)))
            },
            is_twin: |state: &G::State| self.game().canonical(state.clone()) != *state,
            folded_by: (Fault::Canonical, "canonical"),
            memory: &|_| self.states.memory_with(0) + self.values.memory(),
        };
        verify(self, table, reach)
    }
}

impl<G: Indexed<P>, P: Payoff> Tablebase<'_, G, P> {
    /// Proves every value, as [`Solution::verify`] does.
    ///
    /// # Errors
    ///
    /// As [`Solution::verify`].
    pub fn verify(&self) -> Result<()> {
        self.prove(Reach::WithTwins)
    }

    /// Proves every value if states that share an index play alike, as [`Solution::verify_stored`]
    /// does.
    ///
    /// # Errors
    ///
    /// As [`Solution::verify`].
    pub fn verify_stored(&self) -> Result<()> {
        self.prove(Reach::Stored)
    }

    fn prove(&self, reach: Reach) -> Result<()> {
        let memory = self.tables.iter().map(Table::memory).sum();
        verify_tablebase(self, |index| Ok(Table::stored(&self.tables, index)), &|_| memory, reach)
    }
}

/// `stored` gives the value of an index for the mover, if it is in use.
pub(crate) fn verify_tablebase<G: Indexed<P>, P: Payoff>(
    solver: &(impl Solver<G, P> + Sync),
    stored: impl Fn(u64) -> Result<Option<Value>> + Sync,
    memory: MakeRoom<'_>,
    reach: Reach,
) -> Result<()> {
    let (game, count) = (solver.game(), solver.game().index_count());
    let table = TableView {
        pages: count.div_ceil(PAGE as u64) as usize,
        read: |page, visit: Visit<'_, G::State>| {
            for index in (page as u64 * PAGE as u64..count).take(PAGE) {
                let entry = stored(index)?.and_then(|value| position(game, (index, value)));
                entry.map_or(Ok(()), |(state, value)| visit(&state, value))?;
            }
            Ok(())
        },
        // A final's value is never looked up.
        is_twin: |state: &G::State| {
            let stored = |index| (index < count).then(|| game.state_at(index)).flatten();
            game.outcome(state).is_none() && stored(game.index(state)).as_ref() != Some(state)
        },
        folded_by: (Fault::Index, "index"),
        memory,
    };
    verify(solver, table, reach)
}
