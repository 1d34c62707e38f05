//! Depth-limited minmax with a heuristic.

mod horizon;
mod probe;
mod verdict;

use std::cmp::Reverse;
use std::fmt;
use std::time::{Duration, Instant};

pub use horizon::Viewpoint;
pub use verdict::{Choice, Verdict};

use crate::budget::{Budget, Limit, Meter};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::moves::moves;
use crate::payoff::{Outcome, Payoff};
use crate::value::{Player, Value};
use horizon::{Horizon, Reading, lifted};
use probe::Probe;

/// A game that can be searched deeper than this is so narrow that hints would not pay.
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
/// The result is that of plain minmax at the same depth, whatever was asked before.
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
    payoff: std::marker::PhantomData<P>,
    game: &'g G,
    viewpoint: Viewpoint,
    heuristic: Heuristic,
    budget: Budget,
}

impl<'g, G: Game<P>, P: Payoff, Heuristic: Fn(&G::State) -> i32 + Sync>
    Lookahead<'g, G, Heuristic, P>
{
    /// `heuristic` is never asked about a final state.
    pub fn new(game: &'g G, viewpoint: Viewpoint, heuristic: Heuristic) -> Self {
        Self { payoff: std::marker::PhantomData, game, viewpoint, heuristic, budget: Budget::new() }
    }

    /// Keeps each call within `budget`.
    #[must_use]
    pub fn with_budget(self, budget: &Budget) -> Self {
        Self { budget: budget.clone(), ..self }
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
    /// search that it completed. The first ply is searched however short the time.
    ///
    /// # Errors
    ///
    /// As [`to_depth`](Self::to_depth), except that running out of time is no error.
    pub fn for_time(&self, state: &G::State, time: Duration) -> Result<Choice<G::Move>> {
        let started = Instant::now();
        let choose = |depth, hint: Option<&Best<G::Move>>, meter: &Meter| {
            let horizon = self.horizon(depth)?;
            let best = self.best(&horizon, state, hint, meter)?;
            Ok((self.choice(&horizon, state, &best, meter)?, best))
        };
        let (mut choice, mut hint) = choose(1, None, &self.budget.clone().untimed().start()?)?;
        let budget = self.budget.clone().ending_within(started, time);
        let meter = budget.start()?;
        while !matches!(choice.verdict, Verdict::Exact(_)) && choice.depth < Value::MAX_PLIES {
            match choose(choice.depth + 1, Some(&hint), &meter) {
                Err(Error::Stopped { limit: Limit::Time, .. }) => break,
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
        let (mut probe, mut readings) = (Probe::new(&horizon, &meter), Vec::new());
        for (action, next) in moves(self.game, state)? {
            let position = (next, depth - 1);
            let reading = Reading::of(probe.value(&position, Value::DRAW)?.before_move());
            readings.push((action, reading, position));
        }
        // The proofs need its memory.
        drop(probe);
        let judge = |(action, reading, position)| {
            Ok((action, self.verdict(&horizon, reading, &position, &meter)?))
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
        Ok(Horizon::new(self.game, &self.heuristic, self.viewpoint, depth))
    }

    /// `hint` comes from a shallower search. It changes only the work.
    fn best(
        &self,
        horizon: &Horizon<G, Heuristic, P>,
        state: &G::State,
        hint: Option<&Best<G::Move>>,
        meter: &Meter,
    ) -> Result<Best<G::Move>> {
        let (mut probe, mover) = (Probe::new(horizon, meter), self.game.player(state));
        let mut options: Vec<_> = moves(self.game, state)?.into_iter().enumerate().collect();
        options.sort_by_cached_key(|(index, (_, next))| {
            let looks = horizon.bounds_at(&(next.clone(), 0)).lower.seen_by(mover);
            Reverse((hint.is_some_and(|hint| hint.index == *index), looks))
        });

        // Only the likeliest move is valued outright. The others need only fail to beat it.
        let mut best: Option<Best<G::Move>> = None;
        for (index, (action, next)) in options {
            let position = (next, horizon.depth - 1);
            let guess = match &best {
                None => hint.map_or(Value::DRAW, |hint| hint.value),
                Some(best) if index < best.index => best.value,
                Some(best) => Value(best.value.0 + i64::from(mover.sign())),
            };
            if best.is_none() || probe.is_at_least(&position, mover, guess)? {
                best = Some(Best { index, action, value: probe.value(&position, guess)? });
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
        let verdict = self.verdict(horizon, reading, &(state.clone(), depth), meter)?;
        Ok(Choice { best_move: best.action.clone(), verdict, depth })
    }

    /// How much of a reading is proven. It is the value of `position`, or of the move into it.
    fn verdict(
        &self,
        horizon: &Horizon<G, Heuristic, P>,
        reading: Reading,
        position: &(G::State, u32),
        meter: &Meter,
    ) -> Result<Verdict> {
        // Whether `player` can force `value` even if all that lies past the horizon is a disaster.
        let holds = |player: Player, value: Value| {
            let value = if position.1 < horizon.depth { value.after_move() } else { value };
            let gloomy = horizon.disastrous_for(player);
            Probe::new(&gloomy, meter).is_at_least(position, player, lifted(value))
        };
        Ok(match reading {
            Reading::Result(value) => {
                let winner = value.winner().unwrap_or(Player::One);
                let most =
                    self.game.outcome(&position.0).is_none().then(|| self.game.bounds(&position.0));
                let is_top_score = most.is_some_and(|most| {
                    most.seen_by(winner).upper.wide_score() <= value.wide_score().abs()
                });
                if is_top_score || holds(!winner, value)? {
                    Verdict::Exact(value)
                } else {
                    Verdict::AtLeast(value)
                }
            }
            Reading::Estimate(0)
                if horizon.has_seen_draw()
                    && holds(Player::One, Value::DRAW)?
                    && holds(Player::Two, Value::DRAW)? =>
            {
                Verdict::Exact(Value::DRAW)
            }
            Reading::Estimate(estimate) => Verdict::Estimate(estimate),
        })
    }
}

impl<G, Heuristic, P> fmt::Debug for Lookahead<'_, G, Heuristic, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Lookahead").field("viewpoint", &self.viewpoint).finish_non_exhaustive()
    }
}
