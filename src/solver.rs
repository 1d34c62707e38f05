//! The question that every solver answers, and what follows from the answer.

use foldhash::{HashSet, HashSetExt};

use crate::budget::{Budget, Meter};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::moves::{Successor, moves};
use crate::payoff::{Outcome, Payoff};
use crate::progress::Limit;
use crate::value::{Player, Value};

/// Anything that knows the value of a state: a [`Solution`](crate::Solution), a
/// [`Minmax`](crate::Minmax), a [`Tablebase`](crate::Tablebase) or a saved file.
///
/// All of them give the same values and the same moves. Moves are in the caller's orientation,
/// whatever symmetry was folded, and in the order of [`Game::successors`].
///
/// # Errors
///
/// A table fails with [`Error::Unsolved`] on a state that it does not hold, and a search with
/// [`Error::Stuck`] or [`Error::Stopped`].
pub trait Solver<G: Game<P>, P: Payoff = Outcome> {
    /// The game being solved.
    fn game(&self) -> &G;

    /// The budget, which also limits the best lines, strategies, odds and pictures built on this
    /// solver.
    fn budget(&self) -> &Budget;

    /// How many positions are stored.
    fn positions(&self) -> u64;

    /// The result of perfect play from `state`.
    fn value(&self, state: &G::State) -> Result<Value>;

    /// The value of `state` if the solver holds it, with no search. This is what a search that is
    /// [probing](crate::Minmax::probing) the solver calls.
    fn look_up(&self, state: &G::State) -> Result<Option<Value>> {
        match self.value(state) {
            Err(Error::Unsolved(_)) => Ok(None),
            value => value.map(Some),
        }
    }

    /// The score alone, which a search finds more cheaply.
    fn score(&self, state: &G::State) -> Result<i32> {
        Ok(self.value(state)?.score())
    }

    /// Whether `player` can force a win, which a search finds more cheaply still.
    fn wins(&self, state: &G::State, player: Player) -> Result<bool> {
        Ok(self.value(state)?.winner() == Some(player))
    }

    /// Whether `player` can force `value` or better.
    fn is_at_least(&self, state: &G::State, player: Player, value: Value) -> Result<bool> {
        Ok(self.value(state)?.is_at_least(player, value))
    }

    /// Every move with its exact value, whose distance counts the move itself.
    fn move_values(&self, state: &G::State) -> Result<Vec<(G::Move, Value)>> {
        let value_of = |(action, next)| Ok((action, self.value(&next)?.before_move()));
        moves(self.game(), state)?.into_iter().map(value_of).collect()
    }

    /// Every move after which the mover can force a win, however slow.
    fn winning_moves(&self, state: &G::State) -> Result<Vec<G::Move>> {
        let mut winning = Vec::new();
        for (action, next) in moves(self.game(), state)? {
            if self.wins(&next, self.game().player(state))? {
                winning.push(action);
            }
        }
        Ok(winning)
    }

    /// The first move that keeps both score and distance.
    ///
    /// # Errors
    ///
    /// [`Error::GameOver`] in a final state.
    fn best_move(&self, state: &G::State) -> Result<G::Move> {
        Ok(best_successor(self, state)?.0)
    }

    /// Every move that keeps both score and distance. A final has none.
    fn best_moves(&self, state: &G::State) -> Result<Vec<G::Move>> {
        moves_that_keep(self, state, self.value(state)?)?.map(|best| Ok(best?.0)).collect()
    }

    /// Best moves by both sides, up to a final or to the first position that repeats.
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`] under the solver's budget, from a table too.
    fn best_line(&self, state: &G::State) -> Result<Line<G::Move, P>> {
        let meter = self.budget().start()?;
        // Only a drawn line can repeat: along any other, the distance falls.
        let can_repeat = self.value(state)? == Value::DRAW;
        let (mut state, mut moves, mut seen) = (state.clone(), Vec::new(), HashSet::new());
        let ending = loop {
            if let Some(outcome) = self.game().outcome(&state) {
                break Ending::Final(outcome);
            }
            if can_repeat && !seen.insert(state.clone()) {
                break Ending::Repetition;
            }
            let memory =
                seen.capacity() * (size_of::<G::State>() + meter.heap_of(self.game(), &state));
            meter.tick(moves.len(), moves.len(), memory)?;
            let (action, next) = best_successor(self, &state).map_err(|it| timed_by(&meter, it))?;
            moves.push(action);
            state = next;
        };
        Ok(Line { moves, ending })
    }
}

/// A game played out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line<Move, P = Outcome> {
    /// The moves, in order.
    pub moves: Vec<Move>,
    /// Why there are no more.
    pub ending: Ending<P>,
}

/// Why a [`Line`] stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending<P = Outcome> {
    /// The game is over.
    Final(P),
    /// The last move returned to an earlier position: play goes on for ever, which is a draw.
    Repetition,
}

impl<P: Payoff> Ending<P> {
    /// The result of the game.
    pub fn outcome(self) -> P {
        match self {
            Self::Final(outcome) => outcome,
            Self::Repetition => P::DRAW,
        }
    }
}

/// The best move and the state that it leads to.
pub(crate) fn best_successor<G: Game<P>, P: Payoff>(
    solver: &(impl Solver<G, P> + ?Sized),
    state: &G::State,
) -> Result<(G::Move, G::State)> {
    if solver.game().outcome(state).is_some() {
        return Err(Error::game_over(state));
    }
    let first = moves_that_keep(solver, state, solver.value(state)?)?.next();
    first.unwrap_or_else(|| Err(inconsistent(state)))
}

/// The best moves of a state whose `value` is known. Each is tested only when it is asked for.
pub(crate) fn moves_that_keep<G: Game<P>, P: Payoff>(
    solver: &(impl Solver<G, P> + ?Sized),
    state: &G::State,
    value: Value,
) -> Result<impl Iterator<Item = Result<Successor<G, P>>>> {
    let (mover, needed) = (solver.game().player(state), value.after_move());
    Ok(moves(solver.game(), state)?.into_iter().filter_map(move |(action, next)| {
        let is_best = solver.is_at_least(&next, mover, needed);
        is_best.map(|is_best| is_best.then_some((action, next))).transpose()
    }))
}

/// A search times each question apart. When time runs out in one of a job's many questions, this
/// makes the error give the time of the whole job.
pub(crate) fn timed_by(meter: &Meter, error: Error) -> Error {
    match error {
        Error::Stopped { limit: Limit::Time, progress } => {
            meter.check(progress.positions, progress.memory).err().unwrap_or(error)
        }
        _ => error,
    }
}

/// The error for values that contradict the rules.
pub(crate) fn inconsistent(state: &impl std::fmt::Debug) -> Error {
    Error::Inconsistent(format!("{state:?}"))
}
