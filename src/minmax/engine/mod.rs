//! Running a search within its budget: between bursts, the table is resized, threads join in, and
//! what a search cannot do well is handed over.

mod loops;
mod walks;

use super::handle::Handle;
use super::scratch::Scratch;
use super::search::{Search, Shared};
use super::solved::Solved;
use super::table::Table;
use super::teamwork::{Claims, run_shift};
use super::walk::Walk;
use crate::budget::{Budget, Meter};
use crate::error::Result;
use crate::game::Game;
use crate::knowledge::{Bounds, Goal};
use crate::payoff::Payoff;
use crate::window::Window;

/// A search that learns its move order starts over after this many positions, and then each time
/// that they quadruple: it chose its first moves when it knew least.
const FIRST_RESTART: u64 = 1 << 12;
/// Threads join a search that has expanded this many positions alone.
const TEAM_FROM: u64 = 1 << 14;
/// Roughly the most that a team expands between two checks of the budget.
const SHIFT_POSITIONS: u64 = 1 << 20;

pub(super) struct Engine<'g, G: Game<P>, P: Payoff> {
    shared: Shared<'g, G, P>,
    /// One for each thread that has ever been needed.
    searches: Vec<Search<G::State>>,
    /// Positions that the attractor and the walks have expanded.
    handed_over: u64,
    expanded_before_question: u64,
    heap_per_state: usize,
    paused_walk: Option<Walk<G::State>>,
    is_new: bool,
    is_long: bool,
    may_be_narrow: bool,
    may_restart: bool,
    // These two start afresh with each question.
    has_room_to_walk: bool,
    may_forget_solved: bool,
}

impl<'g, G: Game<P>, P: Payoff> Engine<'g, G, P> {
    pub fn new(game: &'g G) -> Self {
        Self {
            shared: Shared {
                game,
                table: Table::new(game),
                solved: Solved::new(),
                claims: Claims::default(),
            },
            searches: Vec::new(),
            handed_over: 0,
            expanded_before_question: 0,
            heap_per_state: 0,
            paused_walk: None,
            is_new: true,
            is_long: false,
            may_be_narrow: true,
            may_restart: true,
            has_room_to_walk: true,
            may_forget_solved: false,
        }
    }

    /// For a horizon: only a search can read its endings, and its first moves are ranked.
    pub fn searching_only(game: &'g G) -> Self {
        Self { may_be_narrow: false, may_restart: false, ..Self::new(game) }
    }

    pub fn expanded(&self) -> u64 {
        self.handed_over + self.searches.iter().map(|search| search.expanded).sum::<u64>()
    }

    pub fn stored(&self) -> u64 {
        (self.shared.table.len() + self.shared.solved.len()) as u64
    }

    pub fn is_long(&self) -> bool {
        self.is_long
    }

    pub fn known(&mut self, state: &G::State) -> Bounds {
        let evident = self.shared.evident(state);
        let mut table = Handle::Alone(&mut self.shared.table);
        if table.is_open() { table.get(table.locate(state), state).and(evident) } else { evident }
    }

    pub fn start_question<'b>(&mut self, root: &G::State, budget: &'b Budget) -> Result<Meter<'b>> {
        self.expanded_before_question = self.expanded();
        self.searches.iter_mut().for_each(Search::unwind);
        self.paused_walk.take_if(|walk| walk.root() != root);
        // What earlier questions have solved must not squeeze out the table.
        if !budget.has_room_for(2 * self.shared.solved.memory()) {
            self.shared.solved = Solved::new();
        }
        (self.has_room_to_walk, self.may_forget_solved) = (true, self.shared.solved.len() > 0);
        budget.start()
    }

    /// Bounds on `root` that settle `window`. Gives up, with `None`, when it has used up `effort`
    /// or has found out that the game is long, which calls for a walk or another window.
    pub fn search(
        &mut self,
        root: &G::State,
        window: Window,
        goal: Goal,
        effort: &mut u64,
        meter: &Meter,
    ) -> Result<Option<Bounds>> {
        let (began, was_long) = (self.expanded(), self.is_long);
        let (mut active, mut restart_at) = (0, FIRST_RESTART);
        self.shared.table.open();
        let found = loop {
            let spent = self.expanded() - began;
            if spent >= restart_at && self.gains_from_restart() {
                (active, restart_at) = (0, spent.saturating_mul(4));
            }
            let threads = self.threads_worth_using(spent, meter);
            for thread in active..threads {
                self.begin(thread, root, window, goal);
            }
            active = threads;
            let found = self.burst(threads, effort.saturating_sub(spent), meter)?;
            self.keep_within(meter)?;
            if found.is_some() {
                break found;
            }
            for thread in 0..threads {
                let allowance = effort.saturating_sub(self.expanded() - began);
                self.answer_alarm(thread, allowance, meter)?;
            }
            if self.expanded() - began >= *effort || self.is_long != was_long {
                break None;
            }
        };
        *effort = effort.saturating_sub(self.expanded() - began);
        Ok(found)
    }

    fn gains_from_restart(&self) -> bool {
        self.may_restart && !self.is_long && self.searches[0].history.is_in_use
    }

    /// In a long game threads would only repeat each other, and a limit on positions that is nearly
    /// used up has no room for a shift.
    fn threads_worth_using(&self, spent: u64, meter: &Meter) -> usize {
        let has_room = meter.positions_left(self.expanded_for_question()) > SHIFT_POSITIONS;
        if spent >= TEAM_FROM && !self.is_long && has_room {
            meter.budget.thread_count()
        } else {
            1
        }
    }

    /// Runs the searches for a short while. One that is alone expands at most `effort` positions.
    fn burst(&mut self, threads: usize, effort: u64, meter: &Meter) -> Result<Option<Bounds>> {
        let stride = meter.stride(self.expanded_for_question()) as u64;
        if threads > 1 {
            self.shared.claims.open();
            return run_shift(&mut self.searches[..threads], &self.shared, stride, meter.budget);
        }
        // The table grows only between bursts.
        let quota = stride.min(effort).min(self.shared.table.len() as u64 + 16);
        self.searches[0].run(&mut Handle::Alone(&mut self.shared), quota)
    }

    fn expanded_for_question(&self) -> u64 {
        self.expanded() - self.expanded_before_question
    }

    fn begin(&mut self, thread: usize, root: &G::State, window: Window, goal: Goal) {
        if thread == self.searches.len() {
            self.searches.push(Search::new());
        }
        if thread == 0 {
            self.shared.claims.close();
        }
        let place = self.shared.table.locate(root);
        self.searches[thread].begin(root, place, window, goal);
    }

    /// What the table must leave room for.
    fn fixed_memory(&self) -> usize {
        let stacks = self.searches.iter().map(|search| search.memory(self.heap_per_state));
        let walk = self.paused_walk.as_ref().map_or(0, Walk::memory);
        stacks.sum::<usize>() + walk + self.shared.solved.memory()
    }

    fn memory(&self) -> usize {
        self.fixed_memory() + self.shared.table.memory(self.heap_per_state)
    }

    /// Gives the table what memory is left, and checks the budget.
    fn keep_within(&mut self, meter: &Meter) -> Result<()> {
        // Scratch tables are never evicted, so they may take only a small part of the budget.
        let scratch = self.searches.len() * Scratch::<G::State>::full_size(self.heap_per_state);
        let wants_scratch = self.shared.table.is_large() && meter.budget.has_room_for(8 * scratch);
        for search in &mut self.searches {
            search.scratch.adapt(wants_scratch);
            self.shared.table.record(std::mem::take(&mut search.usage));
            // Quick to rise and slow to fall, so that it errs on the safe side.
            let heap = search.latest_state().map_or(0, |it| meter.heap_of(self.shared.game, it));
            self.heap_per_state = heap.max(self.heap_per_state - self.heap_per_state / 64);
        }
        let fixed = self.fixed_memory();
        self.shared
            .table
            .resize(self.heap_per_state, |table| meter.budget.has_room_for(fixed + table));
        if !meter.budget.has_room_for(self.memory()) {
            self.make_room();
        }
        meter.check(self.expanded_for_question(), self.memory())
    }

    /// Gives up all that the question can do without. False if that frees nothing.
    fn make_room(&mut self) -> bool {
        let held = self.memory();
        self.shared.table.clear();
        (self.paused_walk, self.has_room_to_walk) = (None, false);
        if std::mem::take(&mut self.may_forget_solved) {
            self.shared.solved = Solved::new();
        }
        self.memory() < held
    }
}
