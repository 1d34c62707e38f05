//! What a search hands over: loops, which it cannot value, to the attractor, and tiny or narrow
//! games, where it would gain nothing, to a walk.

use std::hash::Hash;

use foldhash::HashSet;

use super::{Engine, FIRST_ALARM};
use crate::arena::{Graph, explore};
use crate::budget::{Limit, Meter};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::minmax::walk::{Halt, Walk};
use crate::retrograde::settle;
use crate::value::Value;

/// A game with a path of this length is long.
const LONG_FROM: usize = 256;

/// How far a walk may go.
struct Leash {
    positions_per_ply: usize,
    bytes: usize,
}

/// Before any search, when nothing says yet that a walk will pay.
const SHORT_LEASH: Leash = Leash { positions_per_ply: 8, bytes: 2 << 20 };
/// Once a search has gone deep.
const LONG_LEASH: Leash = Leash { positions_per_ply: 256, bytes: usize::MAX };

impl<G: Game> Engine<'_, G> {
    /// The value of the root of the first question, if a short walk finds it.
    pub fn walk_if_new(&mut self, root: &G::State, meter: &Meter) -> Result<Option<Value>> {
        if std::mem::take(&mut self.is_new) {
            self.walk_from(root, &SHORT_LEASH, u64::MAX, meter)?;
        }
        Ok(self.shared.solved.value(root))
    }

    /// If a search has paused deep down, hands over its loop or its narrow game, or else lets it
    /// go on. A hand-over stops after `allowance` positions.
    pub(super) fn answer_alarm(
        &mut self,
        thread: usize,
        root: &G::State,
        allowance: u64,
        meter: &Meter,
    ) -> Result<()> {
        let (search, floor) = (&mut self.searches[thread], self.floors[thread]);
        let depth = search.depth();
        if depth < search.alarm {
            return Ok(());
        }
        if let Some(state) = repeated(search.path(floor), depth - floor).cloned() {
            self.solve_loop(&state, allowance, meter)?;
        } else if self.may_be_narrow && depth >= LONG_FROM {
            let halt = self.walk_from(root, &LONG_LEASH, allowance, meter)?;
            self.may_be_narrow = matches!(halt, Halt::Solved | Halt::Paused);
        } else {
            Error::ensure_at_most(depth + 1, Value::MAX_PLIES as usize, "plies")?;
            self.is_long |= depth >= LONG_FROM;
            search.alarm = (floor + (depth - floor) * 4).min(Value::MAX_PLIES as usize);
            return Ok(());
        }
        let (search, shared) = (&mut self.searches[thread], &self.shared);
        let solved = search.path(0).rev().take_while(|state| shared.solved.value(state).is_some());
        let floor = depth - solved.count();
        search.retreat_to(floor, &shared.claims);
        (self.floors[thread], search.alarm) = (floor, floor + FIRST_ALARM);
        Ok(())
    }

    /// Starts or resumes a walk. It leaves the search half of a limit on positions.
    fn walk_from(
        &mut self,
        root: &G::State,
        leash: &Leash,
        allowance: u64,
        meter: &Meter,
    ) -> Result<Halt> {
        let mut walk = self.paused_walk.take().unwrap_or_else(|| Walk::new(root.clone()));
        let began = walk.expanded;
        let meter = meter.side_job(self.expanded_for_question(), self.memory(), u64::MAX);
        let fail_at = began.midpoint(meter.positions_left(0));
        let pause_at = began.saturating_add(allowance).min(fail_at);
        loop {
            let before = walk.expanded;
            let quota = (meter.stride(before - began) as u64).min(pause_at.saturating_sub(before));
            let (game, solved) = (self.shared.game, &self.shared.solved);
            let halt = walk.advance(game, solved, leash.positions_per_ply, quota)?;
            self.handed_over += walk.expanded - before;
            match meter.check(walk.expanded - began, walk.memory()) {
                Err(Error::Stopped { limit: Limit::Memory, .. }) => return Ok(Halt::Failed),
                checked => checked?,
            }
            match halt {
                Halt::Solved => walk.finish(&mut self.shared.solved),
                Halt::TooWide | Halt::Failed => {}
                _ if walk.expanded >= fail_at => return Ok(Halt::Failed),
                _ if walk.expanded < pause_at && walk.memory() < leash.bytes => continue,
                Halt::Paused => self.paused_walk = Some(walk),
            }
            return Ok(halt);
        }
    }

    /// Has the attractor solve all that `start` can reach, unless that takes more than
    /// `allowance` positions. The table gives up memory for it.
    fn solve_loop(&mut self, start: &G::State, allowance: u64, meter: &Meter) -> Result<()> {
        loop {
            let expanded = self.expanded_for_question();
            match self.attract(start, &meter.side_job(expanded, self.memory(), allowance)) {
                Err(Error::Stopped { limit: Limit::Memory, .. })
                    if self.shared.table.give_way() => {}
                Err(Error::Stopped { limit: Limit::Positions, progress }) => {
                    self.handed_over += progress.positions - expanded;
                    return meter.check(progress.positions, 0);
                }
                result => return result,
            }
        }
    }

    fn attract(&mut self, start: &G::State, meter: &Meter) -> Result<()> {
        let (game, solved) = (self.shared.game, &mut self.shared.solved);
        let Graph { states, moves, mut ledger } =
            explore(game, [start.clone()], |state| solved.value(state), meter)?;
        settle(&moves, &mut ledger, states.memory_with(0), meter)?;
        drop(moves);
        // Merging holds a copy for a moment.
        let copies = if solved.len() == 0 { 1 } else { 2 };
        let memory = states.memory_with(0) + states.len() * size_of::<Value>();
        meter.check(states.len() as u64, copies * memory)?;
        self.handed_over += states.len() as u64;
        solved.extend(states, (0..ledger.len()).map(|position| ledger.value(position)).collect());
        Ok(())
    }
}

/// A state that comes twice on a path of `len` states. Only a sample is remembered, so a loop may
/// have to go round a little longer before it shows.
fn repeated<'s, State: Eq + Hash>(
    path: impl Iterator<Item = &'s State>,
    len: usize,
) -> Option<&'s State> {
    let (mut sample, every) = (HashSet::default(), (len / 4096).next_power_of_two());
    let mut is_repeated = |depth: usize, state| {
        if depth & (every - 1) == 0 { !sample.insert(state) } else { sample.contains(state) }
    };
    path.enumerate().find(|&(depth, state)| is_repeated(depth, state)).map(|(_, state)| state)
}
