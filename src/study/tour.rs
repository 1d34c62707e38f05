//! Visiting a game's positions in a seeded order that goes deep at once, and misses none.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::error::{Error, Result};
use crate::game::Game;
use crate::moves::moves;
use crate::payoff::Payoff;
use crate::storage::States;
use crate::symmetry::fold;

/// Random games that visit each family of positions once, finals aside.
pub(super) struct Tour<State, Move> {
    pub stops: Vec<Stop<State, Move>>,
    families: States<State>,
    /// The stops at which a new game can begin, as (plies, random tie-break, stop), least first.
    waiting: BinaryHeap<Reverse<(u32, u32, usize)>>,
    /// The next stop of the current game.
    onward: Option<usize>,
    random: fastrand::Rng,
}

pub(super) struct Stop<State, Move> {
    pub state: State,
    /// The stop before, and the move from there.
    origin: Option<(usize, Move)>,
    plies: u32,
}

impl<State: Clone + Eq + std::hash::Hash, Move: Clone> Tour<State, Move> {
    pub fn new<G: Game<P, State = State>, P: Payoff>(game: &G, start: &State, seed: u64) -> Self {
        let (random, families) = (fastrand::Rng::with_seed(seed), States::new());
        let mut tour =
            Self { stops: Vec::new(), families, waiting: BinaryHeap::new(), onward: None, random };
        tour.add(game, Stop { state: start.clone(), origin: None, plies: 0 });
        tour.waiting.extend((!tour.stops.is_empty()).then_some(Reverse((0, 0, 0))));
        tour
    }

    /// Keeps a stop that is neither final nor known.
    fn add<G: Game<P, State = State>, P: Payoff>(&mut self, game: &G, stop: Stop<State, Move>) {
        if game.outcome(&stop.state).is_none()
            && self.families.add(fold(game, stop.state.clone()).0) as usize == self.stops.len()
        {
            self.stops.push(stop);
        }
    }

    /// The next stop of the game that is at `latest`, or the first of a new game.
    pub fn next_after(&mut self, latest: Option<usize>) -> Option<usize> {
        match latest {
            Some(_) => self.onward.take(),
            None => self.waiting.pop().map(|Reverse((.., stop))| stop),
        }
    }

    pub fn expand<G: Game<P, State = State, Move = Move>, P: Payoff>(
        &mut self,
        game: &G,
        stop: usize,
    ) -> Result<()> {
        let (known, plies) = (self.stops.len(), self.stops[stop].plies + 1);
        let options = moves(game, &self.stops[stop].state)?;
        Error::ensure_at_most(known + options.len(), States::<State>::MAX, "positions")?;
        for (action, state) in options {
            self.add(game, Stop { state, origin: Some((stop, action)), plies });
        }
        let mut lots: Vec<_> =
            (known..self.stops.len()).map(|stop| (plies, self.random.u32(..), stop)).collect();
        lots.sort_unstable();
        self.onward = lots.pop().map(|(.., stop)| stop);
        self.waiting.extend(lots.into_iter().map(Reverse));
        Ok(())
    }

    pub fn path(&self, stop: usize) -> Vec<Move> {
        let origin = |stop: usize| self.stops[stop].origin.as_ref();
        let steps = std::iter::successors(origin(stop), |(before, _)| origin(*before));
        let mut moves: Vec<_> = steps.map(|(_, action)| action.clone()).collect();
        moves.reverse();
        moves
    }
}
