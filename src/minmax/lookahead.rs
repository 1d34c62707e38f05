//! Depth-limited minmax with a heuristic.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::engine::Engine;
use super::horizon::{Horizon, Reading, lifted};
use super::window::{Gallop, Window};
use crate::budget::{Budget, Limit, Meter};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::knowledge::{Bounds, Goal};
use crate::moves::moves;
use crate::solver::inconsistent;
use crate::value::{Player, Value};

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
        self.choose(state, depth, &self.budget)
    }

    /// Searches ever deeper until `time` is up or the value is exact, and returns the deepest
    /// search that it completed. The first ply is searched however short the time.
    ///
    /// # Errors
    ///
    /// As [`to_depth`](Self::to_depth), except that running out of time is no error.
    pub fn for_time(&self, state: &G::State, time: Duration) -> Result<Choice<G::Move>> {
        let started = Instant::now();
        let mut choice = self.choose(state, 1, &self.budget.clone().untimed())?;
        let budget = self.budget.clone().ending_within(started, time);
        while !matches!(choice.verdict, Verdict::Exact(_)) && choice.depth < Value::MAX_PLIES {
            match self.choose(state, choice.depth + 1, &budget) {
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
            let reading = Reading::of(probe.value(&position)?.before_move());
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

    fn choose(&self, state: &G::State, depth: u32, budget: &Budget) -> Result<Choice<G::Move>> {
        if self.game.outcome(state).is_some() {
            return Err(Error::game_over(state));
        }
        let (horizon, root) = (self.horizon(depth)?, (state.clone(), depth));
        let mut probe = Probe::new(&horizon, budget)?;
        let (moves, mover) = (moves(self.game, state)?, self.game.player(state));
        let value = probe.value(&root)?;
        let verdict =
            self.verdict(Reading::of(value), &root, |value| value, &horizon.has_seen_draw, budget)?;
        for (best_move, next) in moves {
            if probe.is_at_least(&(next, depth - 1), mover, value.after_move())? {
                return Ok(Choice { best_move, verdict, depth });
            }
        }
        Err(inconsistent(state))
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

/// The search core at work on one horizon.
struct Probe<'h, G: Game, Leaf: Fn(&G::State) -> Value + Sync> {
    horizon: &'h Horizon<'h, G, Leaf>,
    engine: Engine<'h, Horizon<'h, G, Leaf>>,
    meter: Meter<'h>,
}

impl<'h, G: Game, Leaf: Fn(&G::State) -> Value + Sync> Probe<'h, G, Leaf> {
    fn new(horizon: &'h Horizon<'h, G, Leaf>, budget: &'h Budget) -> Result<Self> {
        Ok(Self { horizon, engine: Engine::searching_only(horizon), meter: budget.start()? })
    }

    fn narrow(
        &mut self,
        position: &(G::State, u32),
        known: &mut Bounds,
        window: Window,
    ) -> Result<()> {
        while !window.is_settled_by(*known) {
            let mut effort = u64::MAX;
            let found =
                self.engine.search(position, window, Goal::Value, &mut effort, &self.meter)?;
            *known = known.and(found.unwrap_or(Bounds::UNKNOWN));
        }
        Ok(())
    }

    fn is_at_least(
        &mut self,
        position: &(G::State, u32),
        player: Player,
        value: Value,
    ) -> Result<bool> {
        let (mut known, value) = (self.horizon.bounds_at(position), value.seen_by(player));
        self.narrow(position, &mut known, Window::at_least(value).seen_by(player))?;
        Ok(known.seen_by(player).lower >= value)
    }

    fn value(&mut self, position: &(G::State, u32)) -> Result<Value> {
        let (mut known, mut gallop) = (self.horizon.bounds_at(position), Gallop::default());
        while !known.is_exact() {
            let threshold = Value(gallop.next(0, known.lower.0, known.upper.0));
            self.narrow(position, &mut known, Window::at_least(threshold))?;
        }
        Ok(known.lower)
    }
}
