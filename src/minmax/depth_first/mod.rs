//! Alpha-beta. It excels where games fill a board or moves are well ordered, and at proving a
//! distance. It never scores a repetition, so it cannot pass a loop on its own.
//!
//! Threads all start at the root and share the table. Each leaves for last the moves that another is
//! working on.

mod backup;
mod claims;
mod history;
mod leaf_table;
mod loop_check;
mod node;
mod playouts;
mod search;

use std::fmt::Debug;
use std::hash::Hash;

use super::facts::Facts;
use super::handle::Handle;
use super::policy::{
    EXPANSION_EFFORT, LEAF_TABLE_PARTS, MOST_PLAYOUT_EFFORT, PLAYOUT_PARTS, Tuning,
};
use super::proven::Proven;
use super::question::Test;
use super::table::Table;
use super::teamwork::{self, Status};
use crate::budget::Meter;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::knowledge::Bounds;
use crate::payoff::Payoff;
use crate::value::Value;
use crate::window::Window;
use claims::Claims;
use leaf_table::LeafTable;
use loop_check::{LoopCheck, find_repeat};
use playouts::Playouts;
use search::Search;

/// The most positions that a thread expands between looks at what the others have done.
const SYNCHRONISE_EVERY: u64 = 128;

/// The state of a test after a burst of work on it.
pub(super) enum Report<State> {
    Settled(Bounds),
    Paused,
    /// A path has reached this length with no loop on it.
    Deep(usize),
    /// This state lies on a loop. The search can go on once it is solved.
    Loop(State),
}

pub(super) struct DepthFirst<State> {
    /// One for each thread that has ever been needed.
    searches: Vec<Search<State>>,
    claims: Claims,
    /// The test at hand, and how many of the searches have begun it.
    test: Option<(Test, usize)>,
    /// The count of expansions when the test began.
    began: u64,
    /// It starts over when the test has taken this many.
    restart_at: u64,
    pub restarts: u64,
    /// What random games from the root have shown.
    pub playouts: Playouts,
}

impl<State: Clone + Eq + Hash + Debug + Send + Sync> DepthFirst<State> {
    pub fn new() -> Self {
        let (searches, claims) = Default::default();
        Self {
            searches,
            claims,
            test: None,
            began: 0,
            restart_at: 0,
            restarts: 0,
            playouts: Playouts::default(),
        }
    }

    pub fn expanded(&self) -> u64 {
        self.searches.iter().map(|search| search.expanded).sum()
    }

    pub fn effort(&self) -> u64 {
        let listed: u64 = self.searches.iter().map(|search| search.moves_listed).sum();
        listed + EXPANSION_EFFORT * self.expanded()
    }

    pub fn effort_each(&self) -> u64 {
        self.effort() / (self.expanded() + 1) + 1
    }

    /// The expansions of the test at hand.
    pub fn taken(&self) -> u64 {
        self.expanded() - self.began
    }

    pub fn memory(&self, heap_per_state: usize) -> usize {
        self.searches.iter().map(|search| search.memory(heap_per_state)).sum()
    }

    /// The states on the first thread's path.
    pub fn path(&self) -> impl DoubleEndedIterator<Item = &State> {
        self.searches.first().into_iter().flat_map(Search::path)
    }

    /// Whether a state comes twice on a short path.
    pub fn is_repeating(&self) -> bool {
        find_repeat(self.path().take(LoopCheck::FIRST_CHECK), 1).is_some()
    }

    /// Drops the test at hand, as is needed before one about another root.
    pub fn abandon(&mut self) {
        (self.test, self.playouts) = (None, Playouts::default());
        self.searches.iter_mut().for_each(Search::unwind);
    }

    /// Works on `test` for a short while: alone for about `effort` at most, or else in a team.
    /// `spent` is what the question has taken of the budget's positions.
    pub fn burst<G: Game<P, State = State>, P: Payoff>(
        &mut self,
        facts: Facts<G, P>,
        proven: &mut Proven<G, P>,
        (root, test): (&State, Test),
        (effort, spent): (u64, u64),
        tuning: &Tuning,
        meter: &Meter,
    ) -> Result<Report<State>> {
        let mut active = self.resume(test, tuning);
        let is_deep = active > 0 && self.searches[0].depth() >= tuning.long_from;
        if self.taken() >= self.restart_at && !is_deep && self.has_learnt() {
            self.restart_at = self.taken().saturating_mul(4);
            (active, self.restarts) = (0, self.restarts + 1);
            let effort =
                (self.taken() * self.effort_each() / PLAYOUT_PARTS).min(MOST_PLAYOUT_EFFORT);
            if self.taken() >= tuning.playouts_from && effort > 2 * self.playouts.moves_listed {
                self.playouts = Playouts::play(facts.game, root, effort, meter);
            }
        }
        // On a long path threads would only repeat each other.
        let is_for_team =
            self.taken() >= tuning.team_from && test.window != Window::FULL && !is_deep;
        let threads = if is_for_team { teamwork::team_size(meter, spent) } else { 1 };
        if active == 0 || threads == 1 {
            self.claims.close();
        }
        self.searches.resize_with(threads.max(self.searches.len()), Search::new);
        for search in &mut self.searches[active.min(threads)..threads] {
            search.history.set_priors(&self.playouts.gains);
            search.begin(root, Table::locate(facts.game, root), test);
        }

        for search in &mut self.searches[..threads] {
            let heap = meter.heap_of(facts.game, search.path().next_back().unwrap_or(root));
            search.allow_growth(meter.growth_between_checks() / threads, heap);
        }

        let stride = meter.stride(spent) as u64;
        let found = if threads > 1 {
            self.claims.open();
            let (shared, claims) = (&*proven, &self.claims);
            teamwork::run_shift(&mut self.searches[..threads], meter.budget, |search| {
                let proven = &mut Handle::Shared(shared);
                search.synchronise(facts.game, proven, claims);
                Ok(match search.run(facts, proven, claims, stride.min(SYNCHRONISE_EVERY))? {
                    Some(bounds) => Status::Settled(bounds),
                    None if search.needs_check() => Status::Ends,
                    None => Status::GoesOn,
                })
            })
        } else {
            // The table grows only between bursts.
            let quota =
                stride.min(effort.div_ceil(self.effort_each())).min(proven.table.len() as u64 + 16);
            self.searches[0].run(facts, &mut Handle::Alone(&mut *proven), &self.claims, quota)
        };
        for search in &mut self.searches {
            proven.table.record(std::mem::take(&mut search.usage));
        }
        if let Some(bounds) = found? {
            return Ok(Report::Settled(bounds));
        }
        self.test = Some((test, threads));
        self.check_for_loop()
    }

    /// How many searches are in the middle of `test`.
    fn resume(&mut self, test: Test, tuning: &Tuning) -> usize {
        match self.test.take() {
            Some((paused, active)) if paused == test => active,
            _ => {
                (self.began, self.restart_at) = (self.expanded(), tuning.first_restart);
                0
            }
        }
    }

    /// Whether the game leaves the order of moves to it.
    pub fn has_learnt(&self) -> bool {
        self.searches.first().is_some_and(|search| search.history.is_in_use)
    }

    fn active(&mut self) -> &mut [Search<State>] {
        &mut self.searches[..self.test.map_or(0, |(_, active)| active)]
    }

    fn check_for_loop(&mut self) -> Result<Report<State>> {
        let Some(search) = self.active().iter_mut().find(|it| it.depth() >= it.loop_check.depth)
        else {
            return Ok(Report::Paused);
        };
        if let Some(state) = search.loop_check.find_loop(search.path()) {
            return Ok(Report::Loop(state.clone()));
        }
        Error::ensure_at_most(search.depth() + 1, Value::MAX_PLIES as usize, "plies")?;
        search.loop_check.postpone();
        Ok(Report::Deep(search.depth()))
    }

    /// Backs out of the positions at the end of each path that have been solved meanwhile.
    pub fn leave_solved(&mut self, is_solved: impl Fn(&State) -> bool) {
        let Some((test, active)) = self.test else { return };
        for search in &mut self.searches[..active] {
            let solved = search.path().rev().take_while(|state| is_solved(state)).count();
            if solved > 0 {
                let floor = search.depth() - solved;
                search.retreat_to(floor, &self.claims);
                search.loop_check = LoopCheck::below(floor.max(test.horizon as usize));
            }
        }
    }

    /// Gives each search a leaf table if one `is_wanted` and the memory allows it.
    pub fn adapt_leaf_table(&mut self, is_wanted: bool, heap_per_state: usize, meter: &Meter) {
        let bytes = self.searches.len() * LeafTable::<State>::full_size(heap_per_state);
        let is_wanted = is_wanted && meter.budget.has_room_for(LEAF_TABLE_PARTS * bytes);
        self.searches.iter_mut().for_each(|search| search.leaf_table.adapt(is_wanted));
    }
}
