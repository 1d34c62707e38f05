//! Depth-limited minmax with a heuristic.

use std::cmp::Reverse;
use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::horizon::{Horizon, Reading, lifted};
use super::probe::Probe;
use crate::budget::{Budget, Limit};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::moves::moves;
use crate::value::{Player, Value};

/// A game that can be searched deeper than this is so narrow that hints would cost more than they save.
const MAX_HINT_DEPTH: u32 = 24;

/// Whom a high heuristic favours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Viewpoint {
    /// This player, whoever is to move.
    Player(Player),
    /// The player to move in the state being judged.
    Mover,
}

/// What a depth-limited search can say about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Proven: this is the value.
    Exact(Value),
    /// Proven: the winner can force this, and a deeper search could only find a larger score.
    /// A game whose [`Game::bounds`] rule out larger scores gets [`Exact`](Self::Exact) instead.
    AtLeast(Value),
    /// Not proven: the heuristic that minmax backs up, for player One. A drawn final counts as 0.
    Estimate(i32),
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exact(value) => write!(f, "{value}"),
            Self::AtLeast(value) => write!(f, "{value}, or by more"),
            Self::Estimate(estimate) => write!(f, "unproven, estimated at {estimate:+} for One"),
        }
    }
}

/// The move that a depth-limited search chose.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice<Move> {
    /// The first of the moves that look best.
    pub best_move: Move,
    /// What the search says about the position.
    pub verdict: Verdict,
    /// The plies that it looked ahead, in full.
    pub depth: u32,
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
pub struct Lookahead<'g, G, Heuristic> {
    game: &'g G,
    viewpoint: Viewpoint,
    heuristic: Heuristic,
    budget: Budget,
}

impl<'g, G: Game, Heuristic: Fn(&G::State) -> i32 + Sync> Lookahead<'g, G, Heuristic> {
    /// `heuristic` is never asked about a final state.
    pub fn new(game: &'g G, viewpoint: Viewpoint, heuristic: Heuristic) -> Self {
        Self { game, viewpoint, heuristic, budget: Budget::new() }
    }

    /// Keeps each search within `budget`.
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
        // Shallower searches cost little, and say where to look.
        let (budget, mut hint) =
            (self.budget.clone().ending_within(Instant::now(), Duration::MAX), None);
        for shallower in (2 + depth % 2..depth.min(MAX_HINT_DEPTH)).step_by(2) {
            hint = Some(self.choose(state, shallower, hint.as_ref(), &budget)?);
        }
        self.choose(state, depth, hint.as_ref(), &budget)
    }

    /// Searches ever deeper until `time` is up or the value is exact, and returns the deepest
    /// search that it completed. The first ply is searched however short the time.
    ///
    /// # Errors
    ///
    /// As [`to_depth`](Self::to_depth), except that running out of time is no error.
    pub fn for_time(&self, state: &G::State, time: Duration) -> Result<Choice<G::Move>> {
        let started = Instant::now();
        let mut choice = self.choose(state, 1, None, &self.budget.clone().untimed())?;
        let budget = self.budget.clone().ending_within(started, time);
        while !matches!(choice.verdict, Verdict::Exact(_)) && choice.depth < Value::MAX_PLIES {
            match self.choose(state, choice.depth + 1, Some(&choice), &budget) {
                Err(Error::Stopped { limit: Limit::Time, .. }) => break,
                deeper => choice = deeper?,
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
        let horizon = self.horizon(depth)?;
        let mut probe = Probe::new(&horizon, &self.budget)?;
        let judge = |(action, next)| {
            let position = (next, depth - 1);
            let reading = Reading::of(probe.value(&position, Value::DRAW)?.before_move());
            let verdict = self.verdict(
                reading,
                &position,
                Value::after_move,
                &horizon.has_seen_draw,
                &self.budget,
            )?;
            Ok((action, verdict))
        };
        moves(self.game, state)?.into_iter().map(judge).collect()
    }

    fn horizon(&self, depth: u32) -> Result<Horizon<'g, G, impl Fn(&G::State) -> Value + Sync>> {
        if !(1..=Value::MAX_PLIES).contains(&depth) {
            return Err(Error::Invalid(format!(
                "the depth must be 1 to {}, not {depth}",
                Value::MAX_PLIES
            )));
        }
        let leaf = std::convert::identity(
            #[inline(always)]
            move |state: &G::State| {
                let favoured = match self.viewpoint {
                    Viewpoint::Player(player) => player,
                    Viewpoint::Mover => self.game.player(state),
                };
                // Every ply back to the root takes a step toward zero, so the steps are added here.
                let estimate = i64::from((self.heuristic)(state)) * i64::from(favoured.sign());
                Value(estimate + estimate.signum() * i64::from(depth))
            },
        );
        Ok(Horizon { game: self.game, leaf, has_seen_draw: AtomicBool::new(false) })
    }

    /// `hint` is the choice of a shallower search. It changes only the work.
    fn choose(
        &self,
        state: &G::State,
        depth: u32,
        hint: Option<&Choice<G::Move>>,
        budget: &Budget,
    ) -> Result<Choice<G::Move>> {
        let (horizon, mover) = (self.horizon(depth)?, self.game.player(state));
        let mut probe = Probe::new(&horizon, budget)?;
        let mut options: Vec<_> = moves(self.game, state)?.into_iter().enumerate().collect();
        options.sort_by_cached_key(|(_, (action, next))| {
            let looks = horizon.bounds_at(&(next.clone(), 0)).lower.seen_by(mover);
            Reverse((hint.is_some_and(|hint| hint.best_move == *action), looks))
        });
        let guess = match hint {
            Some(Choice { verdict: Verdict::Estimate(estimate), .. }) => Value((*estimate).into()),
            _ => Value::DRAW,
        };

        // Only the likeliest move is valued outright. The others need only fail to beat it.
        let mut best: Option<(usize, G::Move, Value)> = None;
        for (index, (action, next)) in options {
            let (position, mut guess) = ((next, depth - 1), guess.after_move());
            if let Some((best_index, _, value)) = best {
                guess = Value(value.0 + i64::from(index > best_index) * i64::from(mover.sign()));
                if !probe.is_at_least(&position, mover, guess)? {
                    continue;
                }
            }
            best = Some((index, action, probe.value(&position, guess)?));
        }
        let (_, best_move, value) = best.ok_or_else(|| Error::game_over(state))?;
        let (reading, root) = (Reading::of(value.before_move()), (state.clone(), depth));
        let verdict =
            self.verdict(reading, &root, |value| value, &horizon.has_seen_draw, budget)?;
        Ok(Choice { best_move, verdict, depth })
    }

    /// How much of a reading is proven. `at_position` restates a value as that of `position`.
    fn verdict(
        &self,
        reading: Reading,
        position: &(G::State, u32),
        at_position: fn(Value) -> Value,
        has_seen_draw: &AtomicBool,
        budget: &Budget,
    ) -> Result<Verdict> {
        // Whether `player` can force `value` even if all that lies past the horizon is a disaster.
        let holds = |player: Player, value: Value| {
            let disaster = lifted(Value::new(i32::MIN, 0)).after_move().seen_by(player);
            let horizon = Horizon {
                game: self.game,
                leaf: |_: &G::State| disaster,
                has_seen_draw: true.into(),
            };
            Probe::new(&horizon, budget)?.is_at_least(position, player, lifted(at_position(value)))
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
                if has_seen_draw.load(Relaxed)
                    && holds(Player::One, Value::DRAW)?
                    && holds(Player::Two, Value::DRAW)? =>
            {
                Verdict::Exact(Value::DRAW)
            }
            Reading::Estimate(estimate) => Verdict::Estimate(estimate),
        })
    }
}

impl<G, Heuristic> fmt::Debug for Lookahead<'_, G, Heuristic> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Lookahead").field("viewpoint", &self.viewpoint).finish_non_exhaustive()
    }
}
