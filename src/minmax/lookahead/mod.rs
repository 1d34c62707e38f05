//! Depth-limited minmax with a heuristic.

mod horizon;
mod proof;
mod searcher;
mod verdict;

use std::cmp::Reverse;
use std::fmt;
use std::time::Duration;

use web_time::Instant;

pub use horizon::Viewpoint;
pub use verdict::{Choice, Verdict};

use crate::budget::{Budget, Meter};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::held::Held;
use crate::minmax::facts::Facts;
use crate::minmax::probes::Probes;
use crate::moves::moves;
use crate::payoff::{Outcome, Payoff};
use crate::progress::Limit;
use crate::solver::Solver;
use crate::value::Value;
use horizon::{Horizon, Position, Reading};
use proof::{move_that_keeps, verdict};
use searcher::Searcher;

/// Shallower searches order the first moves, up to this depth. A game that can be searched deeper
/// is so narrow that the order hardly matters.
const MAX_HINT_DEPTH: u32 = 24;

/// The first of the best moves at some depth, with the value of where it leads.
struct Best<Move> {
    /// Its place among the successors.
    index: usize,
    action: Move,
    value: Value,
}

/// Looks a number of plies ahead, and judges the positions there with a heuristic. Any win ranks
/// above any heuristic, and any loss below.
///
/// The result is that of plain minmax at the same depth, whatever was asked before. The move that
/// comes with [`Verdict::Exact`] is proven to keep that value.
///
/// ```
/// # #[cfg(feature = "games")] {
/// use attractor::{Lookahead, Player, Value, Verdict, Viewpoint, games::ConnectFour};
///
/// let game = ConnectFour::new(7, 6)?;
/// let puzzle = game.position("4455")?;
/// let choice = Lookahead::new(&game, Viewpoint::Mover, |_| 0).to_depth(&puzzle, 5)?;
/// assert_eq!(choice.verdict, Verdict::Exact(Value::win(Player::One, 3)));
/// assert_eq!(choice.best_move, 3);
/// # }
/// # Ok::<(), attractor::Error>(())
/// ```
pub struct Lookahead<'g, G, Heuristic, P = Outcome> {
    game: Held<'g, G>,
    probes: Probes<'g, G, P>,
    viewpoint: Viewpoint,
    heuristic: Heuristic,
    budget: Budget,
}

impl<'g, G: Game<P>, P: Payoff, Heuristic: Fn(&G::State) -> i32 + Sync>
    Lookahead<'g, G, Heuristic, P>
{
    /// `heuristic` is never asked about a final state.
    pub fn new(game: impl Into<Held<'g, G>>, viewpoint: Viewpoint, heuristic: Heuristic) -> Self {
        Self {
            game: game.into(),
            probes: Probes::new(),
            viewpoint,
            heuristic,
            budget: Budget::new(),
        }
    }

    /// Keeps each call within `budget`.
    #[must_use]
    pub fn with_budget(self, budget: &Budget) -> Self {
        Self { budget: budget.clone(), ..self }
    }

    /// The same as [`with_budget`](Self::with_budget), under the name that all solvers use.
    #[must_use]
    pub fn rebudget(self, budget: &Budget) -> Self {
        self.with_budget(budget)
    }

    /// Takes the value of each position that `solver` holds from there, as if it were final.
    #[must_use]
    pub fn probing(mut self, solver: &'g (dyn Solver<G, P> + Sync)) -> Self {
        self.probes.add(solver);
        self
    }

    /// Searches exactly `depth` plies.
    ///
    /// # Errors
    ///
    /// [`Error::GameOver`] in a final state, [`Error::Invalid`] at depth 0, [`Error::Stuck`] or
    /// [`Error::Stopped`].
    pub fn to_depth(&self, state: &G::State, depth: u32) -> Result<Choice<G::Move>> {
        let horizon = self.horizon(depth)?;
        // Shallower searches cost little, and say where to look.
        let (meter, mut hint) = (self.budget.start()?, None);
        for shallower in (2 + depth % 2..depth.min(MAX_HINT_DEPTH)).step_by(2) {
            hint = Some(self.best(&self.horizon(shallower)?, state, hint.as_ref(), &meter)?);
        }
        self.choice(&horizon, state, &self.best(&horizon, state, hint.as_ref(), &meter)?, &meter)
    }

    /// Searches ever deeper until `time` is up or the value is exact, and returns the deepest
    /// search that it completed. The first ply is searched whatever the limits.
    ///
    /// # Errors
    ///
    /// As [`to_depth`](Self::to_depth), except that only cancelling gives
    /// [`Error::Stopped`]. Any other limit just ends the search.
    pub fn for_time(&self, state: &G::State, time: Duration) -> Result<Choice<G::Move>> {
        let started = Instant::now();
        let choose = |depth, hint: Option<&Best<G::Move>>, meter: &Meter| {
            let horizon = self.horizon(depth)?;
            let best = self.best(&horizon, state, hint, meter)?;
            Ok((self.choice(&horizon, state, &best, meter)?, best))
        };
        let (mut choice, mut hint) = choose(1, None, &Budget::new().threads(1).start()?)?;
        let budget = self.budget.clone().ending_within(started, time);
        let meter = budget.start()?;
        while !matches!(choice.verdict, Verdict::Exact(_)) && choice.depth < Value::MAX_PLIES {
            match choose(choice.depth + 1, Some(&hint), &meter) {
                Err(Error::Stopped { limit, .. }) if limit != Limit::Cancelled => break,
                deeper => (choice, hint) = deeper?,
            }
        }
        Ok(choice)
    }

    /// Every move with the verdict of a search of `depth` plies that starts with it.
    ///
    /// # Errors
    ///
    /// As [`to_depth`](Self::to_depth), except that a final state simply has no moves.
    pub fn move_verdicts(&self, state: &G::State, depth: u32) -> Result<Vec<(G::Move, Verdict)>> {
        let (horizon, meter) = (self.horizon(depth)?, self.budget.start()?);
        let (mut searcher, mut readings) = (Searcher::new(&horizon, &meter), Vec::new());
        for (action, next) in moves(&*self.game, state)? {
            let position = Position(next, depth - 1);
            let reading = Reading::of(searcher.value(&position, Value::DRAW)?.before_move());
            readings.push((action, reading, position));
        }
        // The proofs need its memory.
        drop(searcher);
        let judge = |(action, reading, position)| {
            Ok((action, verdict(&horizon, reading, &position, &meter)?))
        };
        readings.into_iter().map(judge).collect()
    }

    fn horizon(&self, depth: u32) -> Result<Horizon<'_, G, Heuristic, P>> {
        if !(1..=Value::MAX_PLIES).contains(&depth) {
            return Err(Error::Invalid(format!(
                "the depth must be 1 to {}, not {depth}",
                Value::MAX_PLIES
            )));
        }
        Ok(Horizon::new(
            Facts { game: &self.game, probes: &self.probes },
            &self.heuristic,
            self.viewpoint,
            depth,
        ))
    }

    /// `hint` comes from a shallower search. It changes only the work.
    fn best(
        &self,
        horizon: &Horizon<G, Heuristic, P>,
        state: &G::State,
        hint: Option<&Best<G::Move>>,
        meter: &Meter,
    ) -> Result<Best<G::Move>> {
        let (mut searcher, mover) = (Searcher::new(horizon, meter), self.game.player(state));
        let mut options: Vec<_> = moves(&*self.game, state)?.into_iter().enumerate().collect();
        options.sort_by_cached_key(|(index, (_, next))| {
            let looks = horizon.bounds_at(&Position(next.clone(), 0)).lower.seen_by(mover);
            Reverse((hint.is_some_and(|hint| hint.index == *index), looks))
        });

        // Only the likeliest move is valued outright. The others need only fail to beat it.
        let mut best: Option<Best<G::Move>> = None;
        for (index, (action, next)) in options {
            let position = Position(next, horizon.depth - 1);
            let guess = match &best {
                None => hint.map_or(Value::DRAW, |hint| hint.value),
                Some(best) if index < best.index => best.value,
                Some(best) => Value(best.value.0 + i64::from(mover.sign())),
            };
            if best.is_none() || searcher.is_at_least(&position, mover, guess)? {
                best = Some(Best { index, action, value: searcher.value(&position, guess)? });
            }
        }
        best.ok_or_else(|| Error::game_over(state))
    }

    fn choice(
        &self,
        horizon: &Horizon<G, Heuristic, P>,
        state: &G::State,
        best: &Best<G::Move>,
        meter: &Meter,
    ) -> Result<Choice<G::Move>> {
        let (reading, depth) = (Reading::of(best.value.before_move()), horizon.depth);
        let verdict = verdict(horizon, reading, &Position(state.clone(), depth), meter)?;
        let best_move = match verdict {
            // A move that only looks as good may hide something worse past the horizon.
            Verdict::Exact(value) if value.winner() != Some(self.game.player(state)) => {
                move_that_keeps(horizon, state, value, meter)?
            }
            _ => best.action.clone(),
        };
        Ok(Choice { best_move, verdict, depth })
    }
}

impl<G, Heuristic, P> fmt::Debug for Lookahead<'_, G, Heuristic, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Lookahead").field("viewpoint", &self.viewpoint).finish_non_exhaustive()
    }
}
