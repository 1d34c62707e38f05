//! Proving a whole table by one pass over the rules.
//!
//! Values are right if each is its final's outcome, or else that of its best move. Along a win the
//! distance then falls with each ply, so the winner does reach a final of that score; and from any
//! position, each player can keep the value from getting worse. Loops cannot hide a false win.
//!
//! That must hold at every state that play reaches, and not only at those that are stored. A false
//! symmetry gives a table that agrees with itself, and shows only at a *twin*: a state that takes
//! its value from another. So twins are collected, and their moves followed, until no more turn up.

mod tables;

use crate::error::{Error, Fault, Result};
use crate::game::Game;
use crate::moves::for_each_move;
use crate::payoff::Payoff;
use crate::shifts::Tasks;
use crate::solver::Solver;
use crate::storage::States;
use crate::value::Value;

#[cfg(feature = "store")]
pub(crate) use tables::verify_tablebase;

/// The states that a thread takes at a time.
pub(crate) const PAGE: usize = 256;

/// A callback for each stored state of a page, with its stored value.
pub(crate) type Visit<'v, State> = &'v mut dyn FnMut(&State, Value) -> Result<()>;

/// Asks a table to make room for the bytes that a proof needs. Returns the bytes of its own that
/// the table cannot free.
pub(crate) type MakeRoom<'m> = &'m dyn Fn(usize) -> usize;

/// Which states a proof covers.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reach {
    Stored,
    WithTwins,
}

/// A table, as a proof needs it.
pub(crate) struct TableView<'a, Read, IsTwin> {
    pub pages: usize,
    /// Visits the stored states of a page.
    pub read: Read,
    pub is_twin: IsTwin,
    /// The hook that makes twins.
    pub folded_by: (Fault, &'static str),
    pub memory: MakeRoom<'a>,
}

pub(crate) fn verify<G: Game<P>, P: Payoff>(
    solver: &(impl Solver<G, P> + Sync),
    table: TableView<
        '_,
        impl Fn(usize, Visit<'_, G::State>) -> Result<()> + Sync,
        impl Fn(&G::State) -> bool + Sync,
    >,
    reach: Reach,
) -> Result<()> {
    let TableView { pages, read, is_twin, folded_by: (fault, hook), memory } = table;
    let (game, meter, mut twins) = (solver.game(), solver.budget().start()?, States::new());
    let check = |proven, bytes| meter.check(proven, bytes + memory(bytes));
    let is_followed = |state: &G::State| reach == Reach::WithTwins && is_twin(state);
    if solver.value(&game.start()).is_ok() && is_followed(&game.start()) {
        twins.add(game.start());
    }
    // The stored pages come first, and then each generation of twins.
    let (mut tasks, mut generation, mut proven) = (Tasks::new(pages), None, 0);
    loop {
        check(proven, twins.memory_with(0))?;
        if !tasks.are_left() {
            let next = generation.map_or(0, |(_, end)| end)..twins.len();
            if next.is_empty() {
                return Ok(());
            }
            (tasks, generation) =
                (Tasks::new(next.len().div_ceil(PAGE)), Some((next.start, next.end)));
        }
        let found = tasks.shift(solver.budget(), |shift| {
            let (mut count, mut found) = (0, Vec::new());
            let mut visit_next = |next: G::State| {
                if is_followed(&next) && twins.number_of(&next).is_none() {
                    found.push(next);
                }
            };
            for page in shift {
                let Some((start, end)) = generation else {
                    read(page, &mut |state, stored| {
                        count += 1;
                        let reason = contradiction(solver, state, stored, &mut visit_next)?;
                        reason.map_or(Ok(()), |reason| Err(Error::slip(Fault::Value, reason)))
                    })?;
                    continue;
                };
                for twin in twins.as_slice()[start + page * PAGE..end].iter().take(PAGE) {
                    if let Some(reason) =
                        contradiction(solver, twin, solver.value(twin)?, &mut visit_next)?
                    {
                        let reason = format!("`{hook}` folds states that differ: {reason}");
                        return Err(Error::slip(fault, reason));
                    }
                }
            }
            Ok((count, found))
        })?;
        for (count, found) in found {
            proven += count;
            Error::ensure_at_most(twins.len() + found.len(), States::<G::State>::MAX, "twins")?;
            check(proven, twins.memory_with(found.len()))?;
            found.into_iter().for_each(|twin| _ = twins.add(twin));
            twins.calibrate(|twin| meter.heap_of(game, twin));
        }
    }
}

/// Says how the value `stored` for `state` contradicts the rules, if it does. Each successor is
/// handed to `visit_next`.
pub(crate) fn contradiction<G: Game<P>, P: Payoff>(
    solver: &impl Solver<G, P>,
    state: &G::State,
    stored: Value,
    mut visit_next: impl FnMut(G::State),
) -> Result<Option<String>> {
    let (game, mover) = (solver.game(), solver.game().player(state));
    let mut by_rules = || {
        if let Some(outcome) = game.outcome(state) {
            return Ok(outcome.into());
        }
        let mut best = Ok(Value(i64::MIN));
        for_each_move(game, state, |_, next| {
            if let Ok(so_far) = best {
                best = solver.value(&next).map(|value| so_far.max(value.seen_by(mover)));
                visit_next(next);
            }
        })?;
        best.map(|best| best.seen_by(mover).before_move())
    };
    Ok(match solver.value(state).and_then(|found| Ok((found, by_rules()?))) {
        Ok((_, value)) if value != stored => {
            Some(format!("the table has \"{stored}\" at {state:?}, and the rules give \"{value}\""))
        }
        Ok((found, _)) if found != stored => {
            Some(format!("the table has \"{stored}\" at {state:?}, but looks up \"{found}\""))
        }
        Ok(_) => None,
        Err(error @ (Error::Unsolved(_) | Error::Stuck(_))) => Some(error.to_string()),
        Err(error) => return Err(error),
    })
}
