//! A game cut off at a depth, so that the one search core can also look ahead.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::game::Game;
use crate::knowledge::{Bounds, Candidate, Goal};
use crate::minmax::facts::{Facts, stated_bounds};
use crate::payoff::{Payoff, Score};
use crate::value::{POINT, Player, Value};
use crate::window::Window;

/// Estimates take the middle of the number line, and real results are pushed out past them by this
/// much. That leaves a point's gap for the plies that shift both.
const ESTIMATE_ROOM: i64 = 2 * POINT;
/// With this many plies left, ranking moves by the heuristic saves more than it costs.
const RANKED_FROM: u32 = 3;

/// Whom a high heuristic favours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Viewpoint {
    /// This player, whoever is to move.
    Player(Player),
    /// The player to move in the state being judged.
    Mover,
}

/// What the search says about a position, for player One, with real results beyond any estimate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reading {
    Result(Value),
    Estimate(i32),
}

impl Reading {
    pub fn of(value: Value) -> Self {
        if value.0.abs() > ESTIMATE_ROOM {
            Self::Result(Value(value.0 - value.0.signum() * ESTIMATE_ROOM))
        } else {
            Self::Estimate(value.0.clamp(i32::MIN.into(), i32::MAX.into()) as i32)
        }
    }
}

/// A real result on the horizon's number line.
pub(super) fn lifted(value: Value) -> Value {
    Value(value.0 + value.0.signum() * ESTIMATE_ROOM)
}

/// A state, and the plies that are left.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Position<State>(pub State, pub u32);

/// Errors name the user's own state.
impl<State: fmt::Debug> fmt::Debug for Position<State> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The rules alone, since a heuristic may not respect a game's knowledge. A state carries the plies
/// that are left, so a search equals plain minmax at that depth whatever the table holds.
pub(super) struct Horizon<'g, G, Heuristic, P> {
    pub facts: Facts<'g, G, P>,
    heuristic: &'g Heuristic,
    viewpoint: Viewpoint,
    pub depth: u32,
    /// This player gets the worst that is possible at the horizon, in place of the heuristic.
    pessimist: Option<Player>,
    has_seen_draw: AtomicBool,
}

impl<'g, G: Game<P>, P: Payoff, Heuristic: Fn(&G::State) -> i32 + Sync>
    Horizon<'g, G, Heuristic, P>
{
    pub fn new(
        facts: Facts<'g, G, P>,
        heuristic: &'g Heuristic,
        viewpoint: Viewpoint,
        depth: u32,
    ) -> Self {
        Self { facts, heuristic, viewpoint, depth, pessimist: None, has_seen_draw: false.into() }
    }

    /// The same horizon, past which all goes as badly for `player` as it can. What `player` can
    /// force here is proven.
    pub fn worst_case_for(&self, player: Player) -> Self {
        Self { pessimist: Some(player), has_seen_draw: true.into(), ..*self }
    }

    pub fn has_seen_draw(&self) -> bool {
        self.has_seen_draw.load(Relaxed)
    }

    /// The value, on this number line, of a state at the horizon.
    #[inline(always)]
    fn leaf(&self, state: &G::State) -> Value {
        match self.pessimist {
            None => self.estimate(state),
            Some(player) => self.worst_case(state, player),
        }
    }

    #[inline(never)]
    fn worst_case(&self, state: &G::State, player: Player) -> Value {
        let worst = stated_bounds(self.facts.game, state, Window::FULL).seen_by(player).lower;
        lifted(worst.max(Value::new(i32::MIN, 0).after_move())).seen_by(player)
    }

    #[inline(always)]
    fn estimate(&self, state: &G::State) -> Value {
        let favoured = match self.viewpoint {
            Viewpoint::Player(player) => player,
            Viewpoint::Mover => self.facts.game.player(state),
        };
        // Every ply back to the root takes a step toward zero, so the steps are added here.
        let estimate = i64::from((self.heuristic)(state)) * i64::from(favoured.sign());
        Value(estimate + estimate.signum() * i64::from(self.depth))
    }

    /// The value of a state where the search stops.
    #[inline(always)]
    fn ending(&self, Position(state, plies_left): &Position<G::State>) -> Option<Value> {
        match self.facts.game.outcome(state).map(P::into).or_else(|| self.facts.probes.value(state))
        {
            Some(Value::DRAW) => {
                if !self.has_seen_draw() {
                    self.has_seen_draw.store(true, Relaxed);
                }
                Some(Value::DRAW)
            }
            Some(value) => Some(lifted(value)),
            None if *plies_left == 0 => Some(self.leaf(state)),
            None => None,
        }
    }

    /// Exact where the search stops, and unknown elsewhere.
    #[inline(always)]
    pub fn bounds_at(&self, position: &Position<G::State>) -> Bounds {
        self.ending(position).map_or(Bounds::UNKNOWN, Bounds::exactly)
    }
}

impl<G: Game<P>, P: Payoff, Heuristic: Fn(&G::State) -> i32 + Sync> Game<Score>
    for Horizon<'_, G, Heuristic, P>
{
    type State = Position<G::State>;
    type Move = G::Move;

    fn start(&self) -> Self::State {
        Position(self.facts.game.start(), 0)
    }

    #[inline(always)]
    fn player(&self, Position(state, _): &Self::State) -> Player {
        self.facts.game.player(state)
    }

    #[inline(always)]
    fn successors(
        &self,
        Position(state, plies_left): &Self::State,
    ) -> impl Iterator<Item = (G::Move, Self::State)> {
        self.facts
            .game
            .successors(state)
            .map(move |(action, next)| (action, Position(next, plies_left - 1)))
    }

    /// An `i32` cannot hold both results and estimates, so endings come as exact bounds instead.
    #[inline(always)]
    fn outcome(&self, _: &Self::State) -> Option<Score> {
        None
    }

    fn heap_size(&self, Position(state, _): &Self::State) -> Option<usize> {
        self.facts.game.heap_size(state)
    }

    #[inline(always)]
    fn candidates(
        &self,
        position: &Self::State,
        _: Goal,
    ) -> impl Iterator<Item = Candidate<G::Move, Self::State>> {
        let ranked_for = (position.1 >= RANKED_FROM).then(|| self.player(position));
        Judged { horizon: self, successors: self.successors(position), ranked_for }
    }
}

/// Not a `map`, whose `next` would be too large to inline into the search.
struct Judged<'h, G, Heuristic, P, Successors> {
    horizon: &'h Horizon<'h, G, Heuristic, P>,
    successors: Successors,
    ranked_for: Option<Player>,
}

impl<G, Heuristic, P, Successors> Iterator for Judged<'_, G, Heuristic, P, Successors>
where
    G: Game<P>,
    P: Payoff,
    Heuristic: Fn(&G::State) -> i32 + Sync,
    Successors: Iterator<Item = (G::Move, Position<G::State>)>,
{
    type Item = Candidate<G::Move, Position<G::State>>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let (action, next) = self.successors.next()?;
        let (bounds, mut priority) = (self.horizon.ending(&next).map(Bounds::exactly), None);
        if let (Some(mover), None) = (self.ranked_for, bounds) {
            let Value(estimate) = self.horizon.estimate(&next.0).seen_by(mover);
            priority = Some(estimate.clamp(i32::MIN.into(), i32::MAX.into()) as i32);
        }
        Some(Candidate { action, next, priority, bounds })
    }
}
