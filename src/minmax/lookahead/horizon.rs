//! A game cut off at a depth, so that the one search core can also look ahead.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::game::Game;
use crate::knowledge::{Bounds, Candidate, Goal};
use crate::payoff::{Payoff, Score};
use crate::value::{POINT, Player, Value};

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

/// The rules alone, since a heuristic may not respect a game's knowledge. A state carries the plies
/// that are left, so a search equals plain minmax at that depth whatever the table holds.
pub(super) struct Horizon<'g, G, Heuristic, P> {
    payoff: std::marker::PhantomData<P>,
    game: &'g G,
    heuristic: &'g Heuristic,
    viewpoint: Viewpoint,
    pub depth: u32,
    /// A value for all states at the horizon, in place of the heuristic.
    disaster: Option<Value>,
    has_seen_draw: AtomicBool,
}

impl<'g, G: Game<P>, P: Payoff, Heuristic: Fn(&G::State) -> i32 + Sync>
    Horizon<'g, G, Heuristic, P>
{
    pub fn new(game: &'g G, heuristic: &'g Heuristic, viewpoint: Viewpoint, depth: u32) -> Self {
        Self {
            payoff: std::marker::PhantomData,
            game,
            heuristic,
            viewpoint,
            depth,
            disaster: None,
            has_seen_draw: false.into(),
        }
    }

    /// The same horizon, past which `player` loses by more than any real result.
    pub fn disastrous_for(&self, player: Player) -> Self {
        let disaster = Some(lifted(Value::new(i32::MIN, 0)).after_move().seen_by(player));
        Self { disaster, has_seen_draw: true.into(), ..*self }
    }

    pub fn has_seen_draw(&self) -> bool {
        self.has_seen_draw.load(Relaxed)
    }

    /// The value, on this number line, of a state at the horizon.
    #[inline(always)]
    fn leaf(&self, state: &G::State) -> Value {
        if let Some(disaster) = self.disaster {
            return disaster;
        }
        let favoured = match self.viewpoint {
            Viewpoint::Player(player) => player,
            Viewpoint::Mover => self.game.player(state),
        };
        // Every ply back to the root takes a step toward zero, so the steps are added here.
        let estimate = i64::from((self.heuristic)(state)) * i64::from(favoured.sign());
        Value(estimate + estimate.signum() * i64::from(self.depth))
    }

    /// The value of a state where the search stops.
    #[inline(always)]
    fn ending(&self, (state, plies_left): &(G::State, u32)) -> Option<Value> {
        match self.game.outcome(state) {
            Some(outcome) if outcome == P::DRAW => {
                if !self.has_seen_draw() {
                    self.has_seen_draw.store(true, Relaxed);
                }
                Some(Value::DRAW)
            }
            Some(outcome) => Some(lifted(outcome.into())),
            None if *plies_left == 0 => Some(self.leaf(state)),
            None => None,
        }
    }

    /// Exact where the search stops, and unknown elsewhere.
    #[inline(always)]
    pub fn bounds_at(&self, position: &(G::State, u32)) -> Bounds {
        self.ending(position).map_or(Bounds::UNKNOWN, Bounds::exactly)
    }
}

impl<G: Game<P>, P: Payoff, Heuristic: Fn(&G::State) -> i32 + Sync> Game<Score>
    for Horizon<'_, G, Heuristic, P>
{
    type State = (G::State, u32);
    type Move = G::Move;

    fn start(&self) -> Self::State {
        (self.game.start(), 0)
    }

    #[inline(always)]
    fn player(&self, (state, _): &Self::State) -> Player {
        self.game.player(state)
    }

    #[inline(always)]
    fn successors(
        &self,
        (state, plies_left): &Self::State,
    ) -> impl Iterator<Item = (G::Move, Self::State)> {
        self.game.successors(state).map(move |(action, next)| (action, (next, plies_left - 1)))
    }

    /// An `i32` cannot hold both results and estimates, so endings come as exact bounds instead.
    #[inline(always)]
    fn outcome(&self, _: &Self::State) -> Option<Score> {
        None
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
    Successors: Iterator<Item = (G::Move, (G::State, u32))>,
{
    type Item = Candidate<G::Move, (G::State, u32)>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let (action, next) = self.successors.next()?;
        let (bounds, mut priority) = (self.horizon.ending(&next).map(Bounds::exactly), None);
        if let (Some(mover), None) = (self.ranked_for, bounds) {
            let Value(estimate) = self.horizon.leaf(&next.0).seen_by(mover);
            priority = Some(estimate.clamp(i32::MIN.into(), i32::MAX.into()) as i32);
        }
        Some(Candidate { action, next, priority, bounds })
    }
}
