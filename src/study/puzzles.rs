//! Positions that are won in exactly so many plies, in one way.

use foldhash::HashSet;

use super::tour::{Stop, Tour};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::payoff::Payoff;
use crate::solver::{Solver, inconsistent, moves_that_keep, timed_by};
use crate::symmetry::fold;
use crate::value::Value;

/// The least default limit on positions visited. It matters for a search, which stores few.
const USUAL_LIMIT: u64 = 200_000;

/// Looks for positions that the mover wins in exactly so many plies, with only one best move.
///
/// It plays seeded random games that keep to new positions, so it covers a small game whole and
/// samples a large one. It asks only about wins within those plies, which a
/// [`Minmax`](crate::Minmax) answers quickly in any game without scores.
///
/// ```
/// # #[cfg(feature = "games")] {
/// use attractor::{Game, Minmax, games::ConnectFour, study::PuzzleSearch};
///
/// let game = ConnectFour::new(7, 6)?;
/// let found = PuzzleSearch::new(5).seed(7).find(&Minmax::new(&game), &game.start(), 2)?;
/// for puzzle in &found.puzzles {
///     println!("{}\nWin in 5: {:?}", game.draw(&puzzle.state), puzzle.solution);
/// }
/// assert_eq!(found.puzzles.len(), 2);
/// # }
/// # Ok::<(), attractor::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct PuzzleSearch {
    plies: u32,
    is_strict: bool,
    seed: u64,
    limit: Option<u64>,
}

/// What a [`PuzzleSearch`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Puzzles<State, Move> {
    /// No two are symmetric.
    pub puzzles: Vec<Puzzle<State, Move>>,
    /// Whether every position was examined, so that there is no other puzzle.
    pub is_complete: bool,
}

/// A position to set, with its answer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Puzzle<State, Move> {
    /// The position.
    pub state: State,
    /// Moves that lead to it from the start.
    pub moves: Vec<Move>,
    /// The best line, replies included.
    pub solution: Vec<Move>,
}

impl PuzzleSearch {
    /// For wins in exactly `plies`, counting the moves of both players.
    pub fn new(plies: u32) -> Self {
        Self { plies, is_strict: false, seed: 0, limit: None }
    }

    /// With `true`, the winner must have only one best move at every turn, against every best
    /// defence.
    pub fn strict(self, is_strict: bool) -> Self {
        Self { is_strict, ..self }
    }

    /// The same seed gives the same puzzles, from any solver.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Gives up after so many positions: by default all that the solver holds, and at least
    /// 200,000.
    pub fn limit(self, positions: u64) -> Self {
        Self { limit: Some(positions), ..self }
    }

    /// Up to `count` puzzles that `start` can reach.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] for 0 plies or more than [`Value::MAX_PLIES`], or any error of the
    /// solver.
    pub fn find<G: Game<P>, P: Payoff>(
        &self,
        solver: &(impl Solver<G, P> + ?Sized),
        start: &G::State,
        count: usize,
    ) -> Result<Puzzles<G::State, G::Move>> {
        if !(1..=Value::MAX_PLIES).contains(&self.plies) {
            let (most, plies) = (Value::MAX_PLIES, self.plies);
            return Err(Error::Invalid(format!("a puzzle takes 1 to {most} plies, not {plies}")));
        }
        let (game, meter) = (solver.game(), solver.budget().start()?);
        let limit = self.limit.unwrap_or(solver.positions().max(USUAL_LIMIT));
        let mut tour = Tour::new(game, start, self.seed);
        let (mut puzzles, mut postponed, mut visited) = (Vec::new(), Vec::new(), 0);
        let bytes_each = 4 * (size_of::<Stop<G::State, G::Move>>() + meter.heap_of(game, start));
        while puzzles.len() < count {
            let mut line = Vec::new();
            while let Some(stop) = tour.next_after(line.last().copied()).filter(|_| visited < limit)
            {
                meter.tick(visited as usize, visited as usize, tour.stops.len() * bytes_each)?;
                tour.expand(game, stop)?;
                line.push(stop);
                visited += 1;
            }
            if line.is_empty() {
                match postponed.pop().filter(|_| tour.stops.len() as u64 == visited) {
                    Some(stop) => line.push(stop),
                    None => break,
                }
            }
            // Finding a score takes a search to the end of the game, so try late positions first.
            if P::IS_SCORED {
                postponed.extend(line.drain(..line.len().saturating_sub(2 * self.plies as usize)));
            }
            let mut line = line.into_iter();
            for stop in line.by_ref() {
                meter.tick(stop, visited as usize, tour.stops.len() * bytes_each)?;
                let state = &tour.stops[stop].state;
                let solution = self.solution(solver, state).map_err(|it| timed_by(&meter, it))?;
                if let Some(solution) = solution {
                    puzzles.push(Puzzle { state: state.clone(), moves: tour.path(stop), solution });
                    break;
                }
            }
            // Two puzzles from one game would look alike.
            postponed.extend(line);
        }
        let is_complete = tour.stops.len() as u64 == visited && postponed.is_empty();
        Ok(Puzzles { puzzles, is_complete })
    }

    /// The best line from `state`, if that is a puzzle.
    fn solution<G: Game<P>, P: Payoff>(
        &self,
        solver: &(impl Solver<G, P> + ?Sized),
        state: &G::State,
    ) -> Result<Option<Vec<G::Move>>> {
        let Some(mut value) = self.winning_value(solver, state)? else { return Ok(None) };
        let (game, winner) = (solver.game(), value.winner());
        // The positions that best play reaches at each ply. The first is on the best line.
        let (mut reached, mut line) = (vec![state.clone()], Vec::new());
        for ply in 0..self.plies {
            let (mut nexts, mut seen) = (Vec::new(), HashSet::default());
            for state in &reached {
                let best: Vec<_> = moves_that_keep(solver, state, value)?.collect::<Result<_>>()?;
                let must_be_alone =
                    (ply == 0 || self.is_strict) && Some(game.player(state)) == winner;
                if must_be_alone && best.len() > 1 {
                    return Ok(None);
                }
                if nexts.is_empty() {
                    line.push(best.first().ok_or_else(|| inconsistent(state))?.0.clone());
                }
                let is_new = |next: &G::State| seen.insert(fold(game, next.clone()));
                nexts.extend(best.into_iter().map(|(_, next)| next).filter(is_new));
            }
            nexts.truncate(if self.is_strict { usize::MAX } else { 1 });
            (reached, value) = (nexts, value.after_move());
        }
        Ok(Some(line))
    }

    /// The value of `state`, if the mover wins in exactly the plies wanted.
    fn winning_value<G: Game<P>, P: Payoff>(
        &self,
        solver: &(impl Solver<G, P> + ?Sized),
        state: &G::State,
    ) -> Result<Option<Value>> {
        let mover = solver.game().player(state);
        if P::IS_SCORED {
            let value = solver.wins(state, mover)?.then(|| solver.value(state)).transpose()?;
            return Ok(value.filter(|value| value.plies() == Some(self.plies)));
        }
        let value = Value::win(mover, self.plies);
        let wins_sooner = solver.is_at_least(state, mover, value.after_move())?;
        Ok((!wins_sooner && solver.is_at_least(state, mover, value)?).then_some(value))
    }
}
