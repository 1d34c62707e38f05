//! A search cannot value a loop, so it hands that to the attractor.

use super::Engine;
use crate::arena::{Graph, explore};
use crate::budget::{Limit, Meter};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::minmax::alarm::Alarm;
use crate::payoff::Payoff;
use crate::retrograde::settle;
use crate::value::Value;

/// A game with a path of this length and no loop on it is long.
const LONG_FROM: usize = 256;

impl<G: Game<P>, P: Payoff> Engine<'_, G, P> {
    /// If a search has paused deep down, hands over its loop, or else lets it go on. A hand-over
    /// stops after `allowance` positions.
    pub(super) fn answer_alarm(
        &mut self,
        thread: usize,
        allowance: u64,
        meter: &Meter,
    ) -> Result<()> {
        let search = &mut self.searches[thread];
        let depth = search.depth();
        if depth < search.alarm.depth {
            return Ok(());
        }
        let Some(state) = search.alarm.find_loop(search.path()).cloned() else {
            self.is_long |= depth >= LONG_FROM;
            search.alarm.postpone();
            return Error::ensure_at_most(depth + 1, Value::MAX_PLIES as usize, "plies");
        };
        self.solve_loop(&state, allowance, meter)?;
        let (search, shared) = (&mut self.searches[thread], &self.shared);
        let solved = search.path().rev().take_while(|state| shared.solved.value(state).is_some());
        let floor = depth - solved.count();
        search.retreat_to(floor, &shared.claims);
        search.alarm = Alarm::below(floor);
        Ok(())
    }

    /// Has the attractor solve all that `start` can reach, unless that takes more than
    /// `allowance` positions.
    fn solve_loop(&mut self, start: &G::State, allowance: u64, meter: &Meter) -> Result<()> {
        let expanded = self.expanded_for_question();
        let result = self.attract(start, &meter.side_job(expanded, self.memory(), allowance));
        let Err(Error::Stopped { limit, progress }) = result else { return result };
        self.handed_over += progress.positions - expanded;
        match limit {
            Limit::Memory if self.make_room() => self.solve_loop(start, allowance, meter),
            Limit::Positions => meter.check(progress.positions, 0),
            _ => result,
        }
    }

    fn attract(&mut self, start: &G::State, meter: &Meter) -> Result<()> {
        let (game, solved) = (self.shared.game, &mut self.shared.solved);
        let Graph { states, moves, mut ledger } =
            explore(game, [start.clone()], |state| solved.value(state), meter)?;
        settle(&moves, &mut ledger, states.memory_with(0), meter)?;
        drop(moves);
        let positions = states.len() as u64;
        meter.check(positions, solved.memory_to_add(&states))?;
        solved.add(states, (0..ledger.len()).map(|position| ledger.value(position)).collect());
        self.handed_over += positions;
        Ok(())
    }
}
