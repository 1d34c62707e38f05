//! Minmax with no pruning, for games that are tiny, or long and narrow.
//!
//! A search has little to prune in those, and pays for its windows and its table at each position.
//! A walk visits each position once, depth first, and keeps only numbers on its stack.

use std::hash::Hash;

use super::solved::{Solved, memory_of};
use crate::arena::States;
use crate::budget::{CHECK_EVERY_BYTES, Meter};
use crate::error::Result;
use crate::game::Game;
use crate::memory;
use crate::moves::for_each_move;
use crate::payoff::Payoff;
use crate::value::{Player, Value};

// Marks for positions that have no value yet. They lie below all values.
const UNVISITED: Value = Value(i64::MIN);
const ON_PATH: Value = Value(i64::MIN + 1);

/// Why a walk has stopped.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Halt {
    Solved,
    /// It can go on.
    Paused,
    /// The game has a loop, or is too wide or too large.
    Unsuited,
}

/// How far a walk may go.
pub(super) struct Leash {
    /// It may find this many positions, however wide the game.
    pub positions: usize,
    /// Or this many for each ply of its longest path.
    pub positions_per_ply: usize,
    pub bytes: usize,
}

/// A position on the path.
struct Frame {
    number: u32,
    /// Its children that have no value yet lie in `waiting` from here up.
    children: u32,
    /// The best of its other children, as the mover sees it.
    best: Value,
    mover: Player,
}

impl Frame {
    #[inline(always)]
    fn absorb(&mut self, child: Value) {
        self.best = self.best.max(child.seen_by(self.mover));
    }
}

pub(super) struct Walk<State> {
    states: States<State>,
    values: Vec<Value>,
    waiting: Vec<u32>,
    path: Vec<Frame>,
    deepest: usize,
    pub expanded: u64,
}

impl<State: Clone + Eq + Hash> Walk<State> {
    /// `root` must not be final.
    pub fn new(root: State) -> Self {
        let (mut states, mut values) = (States::new(), Vec::with_capacity(64));
        states.add(root);
        values.push(UNVISITED);
        let (waiting, path) = (Vec::with_capacity(64), Vec::with_capacity(32));
        Self { states, values, waiting, path, deepest: 0, expanded: 0 }
    }

    pub fn root(&self) -> &State {
        &self.states.as_slice()[0]
    }

    /// Expands up to `allowance` more positions.
    pub fn run<G: Game<P, State = State>, P: Payoff>(
        &mut self,
        game: &G,
        solved: &Solved<State>,
        leash: &Leash,
        allowance: u64,
        meter: &Meter,
    ) -> Result<Halt> {
        let (began, mut spent) = (self.expanded, 0);
        loop {
            let quota = (meter.stride(spent) as u64).min(allowance - spent);
            let halt = self.advance(game, solved, leash, quota)?;
            self.states.calibrate(|state| meter.heap_of(game, state));
            spent = self.expanded - began;
            let memory = solved.memory_to_add(&self.states) + self.stack_memory();
            meter.check(spent, memory)?;
            if halt != Halt::Paused || spent == allowance || memory >= leash.bytes {
                return Ok(halt);
            }
        }
    }

    /// Expands up to `quota` positions.
    fn advance<G: Game<P, State = State>, P: Payoff>(
        &mut self,
        game: &G,
        solved: &Solved<State>,
        leash: &Leash,
        quota: u64,
    ) -> Result<Halt> {
        let most_bytes = self.states.bytes() + CHECK_EVERY_BYTES;
        for _ in 0..quota {
            let Some(number) = self.next_without_value() else { return Ok(Halt::Solved) };
            if self.values[number as usize] == ON_PATH {
                return Ok(Halt::Unsuited);
            }
            self.expand(game, solved, number)?;
            if self.states.len() > leash.positions.max(leash.positions_per_ply * self.deepest) {
                return Ok(Halt::Unsuited);
            } else if self.states.bytes() > most_bytes
                || self.waiting.len() > Value::MAX_PLIES as usize
            {
                break;
            }
        }
        // Below this, no distance is too long, and no number or index overflows.
        let is_in_range = self.states.len() + self.waiting.len() < Value::MAX_PLIES as usize / 2;
        Ok(if is_in_range { Halt::Paused } else { Halt::Unsuited })
    }

    /// Backs values up the path until a child is left that has none.
    #[inline(always)]
    fn next_without_value(&mut self) -> Option<u32> {
        while let Some(frame) = self.path.last_mut() {
            if let Some(&child) = self.waiting[frame.children as usize..].last() {
                if self.values[child as usize] <= ON_PATH {
                    return Some(child);
                }
                frame.absorb(self.values[child as usize]);
                self.waiting.pop();
            } else {
                self.values[frame.number as usize] = frame.best.seen_by(frame.mover).before_move();
                self.path.pop();
            }
        }
        (self.values[0] == UNVISITED).then_some(0)
    }

    #[inline(always)]
    fn expand<G: Game<P, State = State>, P: Payoff>(
        &mut self,
        game: &G,
        solved: &Solved<State>,
        number: u32,
    ) -> Result<()> {
        let state = self.states.as_slice()[number as usize].clone();
        let (children, mover) = (self.waiting.len() as u32, game.player(&state));
        let mut frame = Frame { number, children, mover, best: UNVISITED };
        self.values[number as usize] = ON_PATH;
        for_each_move(
            game,
            &state,
            #[inline(always)]
            |_, next| {
                let next = game.canonical(next);
                if let Some(value) = game.outcome(&next).map(P::into).or(solved.value(&next)) {
                    return frame.absorb(value);
                }
                let child = self.states.add(next);
                match self.values.get(child as usize) {
                    Some(&value) if value > ON_PATH => return frame.absorb(value),
                    Some(_) => {}
                    None => memory::push(&mut self.values, UNVISITED),
                }
                memory::push(&mut self.waiting, child);
            },
        )?;
        memory::push(&mut self.path, frame);
        self.deepest = self.deepest.max(self.path.len());
        self.expanded += 1;
        Ok(())
    }

    pub fn memory(&self) -> usize {
        memory_of(&self.states) + self.stack_memory()
    }

    fn stack_memory(&self) -> usize {
        self.waiting.capacity() * size_of::<u32>() + self.path.capacity() * size_of::<Frame>()
    }

    /// Hands in its values, once it has solved the root.
    pub fn finish(self, solved: &mut Solved<State>) {
        solved.add(self.states, self.values);
    }
}
