//! Running a search within its budget: between bursts, the table is resized, loops are handed to
//! the attractor, and threads join in.

use super::loops::{Loops, repeated};
use super::scratch::Scratch;
use super::search::{Search, Shared};
use super::table::Table;
use super::teamwork::{Claims, run_shift};
use super::window::Window;
use crate::budget::{Budget, Limit, Meter};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::knowledge::{Bounds, Goal};
use crate::memory::heap_of;
use crate::value::Value;

/// A path is first checked for a loop at this length, and then each time that it quadruples.
const FIRST_ALARM: usize = 64;
/// A game with a path of this length is long.
const LONG_FROM: usize = 256;
/// A game is narrow if exploring it never has more than this many positions waiting.
const NARROW: usize = 1024;
/// Threads join a search that has expanded this many positions alone.
const TEAM_FROM: u64 = 1 << 14;
/// Roughly the most that a team expands between two checks of the budget.
const SHIFT_POSITIONS: u64 = 1 << 20;

pub(super) struct Engine<'g, G: Game> {
    shared: Shared<'g, G>,
    /// One for each thread that has ever been needed.
    searches: Vec<Search<G::State>>,
    /// For each search, the depth above which its path has no loop left to find.
    floors: Vec<usize>,
    /// Positions that the attractor was handed.
    handed_over: u64,
    expanded_before_question: u64,
    heap_per_state: usize,
    is_long: bool,
    may_be_narrow: bool,
}

impl<'g, G: Game> Engine<'g, G> {
    pub fn new(game: &'g G) -> Self {
        Self {
            shared: Shared {
                game,
                table: Table::new(game),
                loops: Loops::new(),
                claims: Claims::default(),
            },
            searches: Vec::new(),
            floors: Vec::new(),
            handed_over: 0,
            expanded_before_question: 0,
            heap_per_state: 0,
            is_long: false,
            may_be_narrow: true,
        }
    }

    /// For a game that cannot loop, and whose endings only a search can read.
    pub fn searching_only(game: &'g G) -> Self {
        Self { may_be_narrow: false, ..Self::new(game) }
    }

    pub fn expanded(&self) -> u64 {
        self.handed_over + self.searches.iter().map(|search| search.expanded).sum::<u64>()
    }

    pub fn stored(&self) -> u64 {
        (self.shared.table.len() + self.shared.loops.len()) as u64
    }

    pub fn is_long(&self) -> bool {
        self.is_long
    }

    pub fn known(&self, state: &G::State) -> Bounds {
        let table = &self.shared.table;
        table.get(table.locate(state), state).and(self.shared.evident(state))
    }

    pub fn start_question<'b>(&mut self, budget: &'b Budget) -> Result<Meter<'b>> {
        self.expanded_before_question = self.expanded();
        self.searches.iter_mut().for_each(Search::unwind);
        budget.start()
    }

    /// Bounds on `root` that settle `window`. Gives up, with `None`, when it has used up `effort`
    /// or has found out that the game is long, which calls for another window.
    pub fn search(
        &mut self,
        root: &G::State,
        window: Window,
        goal: Goal,
        effort: &mut u64,
        meter: &Meter,
    ) -> Result<Option<Bounds>> {
        let (began, was_long, mut active) = (self.expanded(), self.is_long, 0);
        self.shared.claims.close();
        let found = loop {
            let spent = self.expanded() - began;
            let stride = meter.stride(self.expanded_for_question()) as u64;
            // In a long game threads would only repeat each other, and a limit on positions that
            // is nearly used up has no room for a shift.
            let is_worth_sharing = spent >= TEAM_FROM
                && !self.is_long
                && meter.positions_left(self.expanded_for_question()) > SHIFT_POSITIONS;
            let threads = if is_worth_sharing { meter.budget.thread_count() } else { 1 };
            for thread in active..threads {
                self.begin(thread, root, window, goal);
            }
            active = threads;
            let found = if threads == 1 {
                self.searches[0].run(&self.shared, stride.min(effort.saturating_sub(spent)))?
            } else {
                self.shared.claims.open();
                run_shift(&mut self.searches[..threads], &self.shared, stride, meter.budget)?
            };
            self.keep_within(meter)?;
            if found.is_some() {
                break found;
            }
            for thread in 0..threads {
                let allowance = effort.saturating_sub(self.expanded() - began);
                self.answer_alarm(thread, allowance, meter)?;
            }
            if self.expanded() - began >= *effort
                || (self.is_long != was_long && goal == Goal::Value)
            {
                break None;
            }
        };
        *effort = effort.saturating_sub(self.expanded() - began);
        Ok(found)
    }

    fn expanded_for_question(&self) -> u64 {
        self.expanded() - self.expanded_before_question
    }

    fn begin(&mut self, thread: usize, root: &G::State, window: Window, goal: Goal) {
        if thread == self.searches.len() {
            self.searches.push(Search::new());
            self.floors.push(0);
        }
        let place = self.shared.table.locate(root);
        self.searches[thread].begin(root, place, window, goal);
        (self.floors[thread], self.searches[thread].alarm) = (0, FIRST_ALARM);
    }

    /// What cannot be evicted.
    fn fixed_memory(&self) -> usize {
        let stacks = self.searches.iter().map(|search| search.memory(self.heap_per_state));
        stacks.sum::<usize>() + self.shared.loops.memory()
    }

    /// Gives the table what memory the stacks and the loops leave, and checks the budget.
    fn keep_within(&mut self, meter: &Meter) -> Result<()> {
        // Scratch tables are never evicted, so they may take only a small part of the budget.
        let scratch = self.searches.len() * Scratch::<G::State>::full_size(self.heap_per_state);
        let wants_scratch = self.shared.table.is_large() && meter.budget.has_room_for(8 * scratch);
        for search in &mut self.searches {
            search.scratch.adapt(wants_scratch);
            self.shared.table.record(std::mem::take(&mut search.usage));
            // Quick to rise and slow to fall, so that it errs on the safe side.
            let heap = search.latest_state().map_or(0, heap_of);
            self.heap_per_state = heap.max(self.heap_per_state - self.heap_per_state / 64);
        }
        let fixed = self.fixed_memory();
        self.shared
            .table
            .resize(self.heap_per_state, |table| meter.budget.has_room_for(fixed + table));
        meter.check(
            self.expanded_for_question(),
            fixed + self.shared.table.memory(self.heap_per_state),
        )
    }

    /// If a search has paused deep down, hands over its loop or its narrow game, or else lets it go on.
    fn answer_alarm(&mut self, thread: usize, allowance: u64, meter: &Meter) -> Result<()> {
        let (search, floor) = (&mut self.searches[thread], self.floors[thread]);
        let depth = search.depth();
        if depth < search.alarm {
            return Ok(());
        }
        let root = search.path(0).next().cloned();
        if let Some(state) = repeated(search.path(floor), depth - floor).cloned() {
            while let Err(error) = self.hand_over(&state, usize::MAX, allowance, meter) {
                if !(matches!(error, Error::Stopped { limit: Limit::Memory, .. })
                    && self.shared.table.give_way())
                {
                    return Err(error);
                }
            }
        } else if let Some(root) = root.filter(|_| self.may_be_narrow) {
            // A search has little to prune in a long and narrow game, and its stack is costly.
            let spare = meter.positions_left(self.expanded_for_question()) / 2;
            match self.hand_over(&root, NARROW, allowance.min(spare), meter) {
                Err(Error::TooLarge { .. } | Error::Stopped { limit: Limit::Memory, .. }) => {
                    self.may_be_narrow = false
                }
                result => self.may_be_narrow = result? || allowance <= spare,
            }
        } else {
            Error::ensure_at_most(depth + 1, Value::MAX_PLIES as usize, "plies")?;
            self.is_long |= depth >= LONG_FROM;
            search.alarm = (floor + (depth - floor) * 4).min(Value::MAX_PLIES as usize);
            return Ok(());
        }
        let (search, Shared { loops, claims, .. }) = (&mut self.searches[thread], &self.shared);
        let floor =
            depth - search.path(0).rev().take_while(|state| loops.value(state).is_some()).count();
        search.retreat_to(floor, claims);
        (self.floors[thread], search.alarm) = (floor, floor + FIRST_ALARM);
        Ok(())
    }

    /// Has the attractor solve `state`. False if that takes more than `allowance` positions.
    fn hand_over(
        &mut self,
        state: &G::State,
        widest: usize,
        allowance: u64,
        meter: &Meter,
    ) -> Result<bool> {
        let (expanded, stored) = (self.expanded_for_question(), self.shared.loops.len());
        let table_memory = self.shared.table.memory(self.heap_per_state);
        let side_job = meter.side_job(expanded, self.fixed_memory() + table_memory, allowance);
        let result = self.shared.loops.solve(self.shared.game, state.clone(), widest, &side_job);
        if let Err(Error::Stopped { limit: Limit::Positions, progress }) = result {
            meter.check(progress.positions, 0)?;
            self.handed_over += progress.positions - expanded;
            return Ok(false);
        }
        self.handed_over += (self.shared.loops.len() - stored) as u64;
        result.map(|()| true)
    }
}
