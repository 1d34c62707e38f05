//! Exploring on several threads.
//!
//! Only one thread can number new states in the order that they are found. So three rounds of
//! batches are under way at once: while one thread numbers the moves of a round, another appends the
//! round before it to the graph, and all that are free ask the rules about the round after it.

use std::fmt::Debug;
use std::hash::Hash;
use std::time::Duration;

use web_time::Instant;

use super::batch::{Batch, MAX_BYTES, Settled};
use super::graph::Graph;
use crate::budget::Budget;
use crate::error::Result;
use crate::game::Game;
use crate::payoff::Payoff;
use crate::storage::threshold;

/// A batch of this many moves is worth handing out.
const BATCH_MOVES: usize = threshold(8192, 8);
/// A round ends with a wait for the last thread, so it has up to this many batches for each.
const BATCHES_PER_THREAD: usize = 12;
/// A round has one batch for this many positions found, to keep its memory in proportion.
const POSITIONS_PER_BATCH: usize = threshold(48 * BATCH_MOVES, 8);
/// Rounds are kept shorter than this, since the budget is checked only between them.
const LONG_ROUND: Duration = Duration::from_millis(25);
/// With this many moves a position, most lead to known states.
const MANY_MOVES: usize = threshold(3, 2);

fn batches_in_round(found: usize, budget: &Budget) -> usize {
    let threads = budget.thread_count();
    (found / POSITIONS_PER_BATCH).clamp(2 * threads, BATCHES_PER_THREAD * threads)
}

/// The most that a new round takes, once this many positions are `found`.
pub(super) fn most_round_memory(found: usize, budget: &Budget) -> usize {
    batches_in_round(found, budget) * MAX_BYTES
}

pub(super) struct Pipeline<State> {
    to_append: Vec<Batch<State>>,
    to_number: Vec<Batch<State>>,
    /// Copies, since the graph's states may move as more are added.
    to_expand: Vec<State>,
    batch_len: usize,
    spare: Vec<Batch<State>>,
}

impl<State: Clone + Eq + Hash + Debug + Send + Sync> Pipeline<State> {
    pub fn new() -> Self {
        let (to_append, to_number, spare) = Default::default();
        Self { to_append, to_number, to_expand: Vec::new(), batch_len: 1, spare }
    }

    fn under_way(&self) -> impl Iterator<Item = &Batch<State>> {
        self.to_append.iter().chain(&self.to_number)
    }

    #[inline]
    pub fn is_busy(&self) -> bool {
        self.under_way().next().is_some() || !self.to_expand.is_empty()
    }

    /// The most states that the next [`advance`](Self::advance) can add.
    #[inline]
    pub fn unknown_count(&self) -> usize {
        self.to_number.iter().map(Batch::unknown_count).sum()
    }

    #[inline]
    pub fn memory(&self) -> usize {
        self.under_way().chain(&self.spare).map(Batch::memory).sum()
    }

    /// Chooses at most `most` positions for the next round.
    pub fn take_on(&mut self, graph: &Graph<State>, most: usize, budget: &Budget) {
        let taken = graph.moves.len() + self.under_way().map(Batch::len).sum::<usize>();
        let waiting = &graph.states.as_slice()[taken..];
        let batches = batches_in_round(graph.states.len(), budget);
        // Half are left for the next round, which would otherwise have to wait for this one.
        let count = (batches * self.batch_len).min(most).min(waiting.len().div_ceil(2));
        self.to_expand.extend_from_slice(&waiting[..count]);
    }

    /// Moves every round on by one stage.
    pub fn advance<G: Game<P, State = State>, P: Payoff>(
        &mut self,
        game: &G,
        graph: &mut Graph<State>,
        settled: Settled<State>,
        budget: &Budget,
    ) -> Result<()> {
        graph.ensure_room_for(self.under_way().map(Batch::move_count).sum())?;
        let Graph { states, moves, values } = graph;
        states.reserve(self.unknown_count(), budget);

        // Looking up known states and merging repeats both take work off the thread that numbers.
        // With two threads, only the better of them pays.
        let has_many_moves = moves.edge_count() >= MANY_MOVES * moves.len();
        let [looks_up, merges] =
            [has_many_moves, !has_many_moves].map(|it| it || budget.thread_count() > 2);
        let (started, heap_of) = (Instant::now(), states.heap_estimator());
        let batch_len =
            self.batch_len.min(self.to_expand.len().div_ceil(budget.thread_count())).max(1);
        let fresh = |_| (self.spare.pop().unwrap_or_else(Batch::new), Ok(()));
        let mut results: Vec<_> = self.to_expand.chunks(batch_len).map(fresh).collect();
        let mut tasks: Vec<Task> = vec![
            Box::new(|| self.to_number.iter_mut().for_each(|batch| batch.add_states(states))),
            Box::new(|| self.to_append.iter_mut().for_each(|batch| batch.append_to(moves, values))),
        ];
        for ((batch, result), positions) in results.iter_mut().zip(self.to_expand.chunks(batch_len))
        {
            tasks.push(Box::new(|| {
                *result = batch.expand(game, positions, settled, &heap_of, None);
                if merges {
                    batch.merge_repeats();
                }
            }));
        }
        // The two long tasks are at the front, so they start at once.
        budget.map(tasks, |task| task());
        self.to_expand.clear();

        let mut expanded: Vec<Batch<State>> = Vec::new();
        for (batch, result) in results {
            // After a batch that ended early, the rest no longer follow on.
            if expanded.last().is_none_or(|last| last.len() == batch_len) {
                expanded.push(result.map(|()| batch)?);
            }
        }
        if looks_up {
            budget.map(expanded.iter_mut().collect(), |batch| batch.look_up(states));
        }
        if let Some(last) = expanded.last() {
            let paced = if started.elapsed() < LONG_ROUND { 2 * batch_len } else { batch_len / 2 };
            self.batch_len = paced.clamp(1, last.positions_for(BATCH_MOVES));
        }
        self.spare.append(&mut self.to_append);
        self.to_append = std::mem::replace(&mut self.to_number, expanded);
        if !self.is_busy() {
            self.spare.clear();
        }
        Ok(())
    }
}

type Task<'a> = Box<dyn FnOnce() + Send + 'a>;
