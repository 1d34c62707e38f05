//! Proof-number search on a graph: it always expands the position that looks cheapest to settle.
//! That finds narrow forced wins with no move order, and copes with loops.
//!
//! It descends with thresholds, as df-pn does, so it stays in a subtree for as long as that looks
//! best. A move back into the path counts as a failure for that choice, never as a fact: only
//! [`Graph::close`] refutes by repetition.

mod closure;
mod follow;
mod graph;
mod target;

use std::hash::Hash;

use super::facts::Facts;
use super::handle::Handle;
use super::proven::Proven;
use super::table::{Table, Usage};
use crate::budget::Meter;
use crate::error::Result;
use crate::game::Game;
use crate::knowledge::{Bounds, Goal};
use crate::payoff::Payoff;
use crate::window::Window;
use follow::{Expansion, Found, expand, follow};
use graph::{Graph, Numbers, PENDING, ROOT, UNFOLLOWED};
use target::Target;

/// The search leaves a child only when it looks worse than the runner-up by one part in this many,
/// or it would switch between the two at every step.
const PATIENCE: u32 = 16;
/// What following a move costs, in moves listed, beyond those that it lists.
const FOLLOWING_EFFORT: u64 = 8;
/// Reading this many known edges costs about as much as listing one move.
const EDGES_PER_EFFORT: u64 = 32;
/// Threads follow a batch of moves at once. A batch is chosen blind, so it stays at one part in
/// this many of the graph.
const NODES_PER_BATCHED_MOVE: usize = 32;
/// A move that waits for a thread looks this many times harder, so that others get their turn.
const PENDING_PENALTY: u32 = 4;
/// The moves that a thread takes at a time, and the most in a batch for each thread.
const CHUNK: usize = 16;
const BATCH_PER_THREAD: usize = 256;

/// A node on the path.
struct Step {
    node: u32,
    /// The edge that leads to it.
    edge: u32,
    /// The search goes back up when either number reaches its limit.
    limits: Numbers,
    /// The count of expansions when it was entered.
    began: u64,
}

/// What proof-number search has done and seen, over all its graphs.
#[derive(Clone, Copy, Default)]
pub(super) struct Record {
    pub expanded: u64,
    pub closures: u64,
    pub prunings: u64,
    pub effort: u64,
    /// Sums over the positions where the attacker moves: of their moves, and of the fewest and of
    /// the mean replies to one.
    attacks: [f64; 3],
    pub has_proven_any: bool,
}

impl Record {
    /// The mean effort of an expansion.
    pub fn effort_each(&self) -> u64 {
        self.effort / (self.expanded + 1) + 1
    }

    /// How many times fewer replies the attacker's most forcing move leaves than is usual. This
    /// search excels where that is large.
    pub fn unevenness(&self) -> f64 {
        let [moves, fewest_replies, replies] = self.attacks;
        moves.max(replies) / fewest_replies.max(1.0)
    }
}

pub(super) struct BestFirst<State> {
    graph: Graph<State>,
    path: Vec<Step>,
    /// Edges that wait to be followed by threads, each with its parent.
    batch: Vec<(u32, u32)>,
    /// The edges above those, each after all below it.
    trail: Vec<(u32, u32)>,
    /// Loops are closed when the graph has this many nodes, if one has been met.
    close_at: usize,
    has_met_loop: bool,
    pub has_pruned: bool,
    pub record: Record,
}

impl<State: Clone + Eq + Hash + Send + Sync> BestFirst<State> {
    pub fn new(record: Record) -> Self {
        let (path, batch, trail) = Default::default();
        Self {
            graph: Graph::new(),
            path,
            batch,
            trail,
            close_at: 0,
            has_met_loop: false,
            has_pruned: false,
            record,
        }
    }

    pub fn abandon(&mut self) {
        if !self.graph.nodes.is_empty() {
            *self = Self::new(self.record);
        }
    }

    /// Includes what closing or pruning the graph takes for a moment.
    pub fn memory(&self) -> usize {
        if self.graph.edges.len() > Graph::<State>::MAX_EDGES {
            return usize::MAX / 8;
        }
        self.graph.memory() * 3 / 2 + self.path.capacity() * size_of::<Step>()
    }

    pub fn has_met_loop(&self) -> bool {
        self.has_met_loop
    }

    pub fn latest_state(&self) -> Option<&State> {
        Some(&self.graph.positions.as_slice().last()?.0)
    }

    /// Works on `window` for about `effort`, and returns the root's bounds if that settles it. It
    /// goes on from the last call if that had the same root and window.
    pub fn burst<G: Game<P, State = State>, P: Payoff>(
        &mut self,
        facts: Facts<G, P>,
        proven: &mut Proven<G, P>,
        (root, window): (&State, Window),
        effort: u64,
        team_from: u64,
        meter: &Meter,
    ) -> Result<Option<Bounds>> {
        let (target, end) = (Target::of(window), self.record.effort + effort);
        if self.graph.positions.as_slice().first().is_none_or(|it| (&it.0, it.1) != (root, target))
        {
            self.abandon();
            self.add(expand(facts.game, (root.clone(), target))?);
        }
        self.graph.positions.calibrate(|(state, _)| meter.heap_of(facts.game, state));
        while self.graph.node(ROOT).verdict().is_none() && self.record.effort < end {
            let is_due = self.has_met_loop && self.graph.nodes.len() >= self.close_at;
            if is_due || !self.graph.node(ROOT).numbers.has_hope() {
                self.close();
            } else if self.graph.nodes.len() as u64 >= team_from && meter.budget.thread_count() > 1
            {
                self.descend_in_team(facts, proven, meter)?;
            } else {
                self.descend(
                    |search| search.record.effort >= end,
                    |search, link| {
                        let found = follow(facts, proven, &search.graph, link)?;
                        search.attach(link, found);
                        Ok(())
                    },
                )?;
            }
        }
        self.store_settled(facts.game, &mut proven.table);
        Ok(self.graph.node(ROOT).verdict().map(|verdict| target.bounds(verdict)))
    }

    /// Searches until it `should_pause`, or until it leaves the root. `on_unfollowed` deals
    /// with each new move that it chooses.
    fn descend(
        &mut self,
        should_pause: impl Fn(&Self) -> bool,
        mut on_unfollowed: impl FnMut(&mut Self, (u32, u32)) -> Result<()>,
    ) -> Result<()> {
        if self.path.is_empty() {
            self.enter(ROOT, 0, Numbers { proof: u32::MAX, disproof: u32::MAX });
        }
        while let Some(&Step { node: number, limits, .. }) = self.path.last()
            && !should_pause(self)
        {
            let (lead, node) = (self.graph.update(number), self.graph.node(number));
            self.record.effort += 1 + node.edges.len() as u64 / EDGES_PER_EFFORT;
            if node.numbers.proof >= limits.proof || node.numbers.disproof >= limits.disproof {
                self.leave();
                continue;
            }
            let edge = self.graph.edges[lead.edge as usize];
            match edge.child {
                UNFOLLOWED | PENDING => on_unfollowed(self, (number, lead.edge))?,
                child if self.graph.node(child).is_on_path => {
                    self.graph.edges[lead.edge as usize].numbers = Numbers::HOPELESS;
                    self.has_met_loop = true;
                }
                child => {
                    let [limits, own, childs] = [limits, node.numbers, edge.numbers]
                        .map(|it| it.for_mover(node.attacker_moves));
                    let runner_up = lead.runner_up.saturating_add(lead.runner_up / PATIENCE + 1);
                    let limits = Numbers {
                        proof: limits.proof.min(runner_up),
                        disproof: limits.disproof - own.disproof + childs.disproof,
                    };
                    self.enter(child, lead.edge, limits.for_mover(node.attacker_moves));
                }
            }
        }
        Ok(())
    }

    /// Chooses a batch of new moves, and has the threads follow them.
    fn descend_in_team<G: Game<P, State = State>, P: Payoff>(
        &mut self,
        facts: Facts<G, P>,
        proven: &Proven<G, P>,
        meter: &Meter,
    ) -> Result<()> {
        let most = BATCH_PER_THREAD * meter.budget.thread_count();
        let size = (self.graph.nodes.len() / NODES_PER_BATCHED_MOVE).clamp(2, most);
        // A narrow graph may not have that many moves to choose.
        let end = self.record.effort + 2 * FOLLOWING_EFFORT * size as u64;
        let is_full = |search: &Self| match search.batch.len() {
            0 => false,
            chosen => chosen >= size || search.record.effort >= end,
        };
        self.descend(is_full, |search, (parent, edge)| {
            let attacker_moves = search.graph.node(parent).attacker_moves;
            let chosen = &mut search.graph.edges[edge as usize];
            if std::mem::replace(&mut chosen.child, PENDING) == UNFOLLOWED {
                search.batch.push((parent, edge));
            }
            let mut numbers = chosen.numbers.for_mover(attacker_moves);
            numbers.proof = numbers.proof.saturating_mul(PENDING_PENALTY).min(Numbers::LARGEST);
            chosen.numbers = numbers.for_mover(attacker_moves);
            Ok(())
        })?;
        self.unwind();

        let (batch, graph) = (std::mem::take(&mut self.batch), &self.graph);
        let chunks = meter.budget.map(batch.chunks(CHUNK).collect(), |chunk| {
            chunk.iter().map(|&link| follow(facts, proven, graph, link)).collect::<Vec<_>>()
        });
        for (link, found) in batch.into_iter().zip(chunks.into_iter().flatten()) {
            self.attach(link, found?);
        }
        for (parent, edge) in std::mem::take(&mut self.trail) {
            self.graph.update(self.graph.edges[edge as usize].child);
            self.graph.report(parent, edge);
        }
        self.graph.update(ROOT);
        Ok(())
    }

    #[inline(always)]
    fn enter(&mut self, node: u32, edge: u32, limits: Numbers) {
        self.graph.nodes[node as usize].is_on_path = true;
        self.path.push(Step { node, edge, limits, began: self.record.expanded });
    }

    #[inline(always)]
    fn leave(&mut self) {
        let Some(Step { node, edge, began, .. }) = self.path.pop() else { return };
        let chosen = self.record.expanded - began + u64::from(!self.batch.is_empty());
        let node = &mut self.graph.nodes[node as usize];
        (node.is_on_path, node.work) = (false, node.work.saturating_add(chosen as u32));
        if let Some(parent) = self.path.last() {
            self.graph.report(parent.node, edge);
            if !self.batch.is_empty() {
                self.trail.push((parent.node, edge));
            }
        }
    }

    fn unwind(&mut self) {
        while let Some(step) = self.path.last() {
            self.graph.update(step.node);
            self.leave();
        }
    }

    fn attach(&mut self, (parent, edge): (u32, u32), found: Found<State>) {
        // The moves of the parent were listed again, up to this one.
        self.record.effort += FOLLOWING_EFFORT + self.graph.node(parent).edges.len() as u64 / 4;
        let child = match found {
            Found::Node(child) => child,
            Found::New(expansion) => self.add(expansion),
            Found::Settled(verdict) => {
                let edge = &mut self.graph.edges[edge as usize];
                edge.numbers = self.graph.nodes[parent as usize].absorb(verdict);
                return edge.child = UNFOLLOWED;
            }
        };
        self.graph.edges[edge as usize].child = child;
        self.graph.report(parent, edge);
    }

    fn add(&mut self, Expansion { position, node, edges, effort }: Expansion<State>) -> u32 {
        let record = &mut self.record;
        (record.expanded, record.effort) = (record.expanded + 1, record.effort + effort);
        let replies = edges.iter().map(|edge| edge.numbers.proof);
        if let Some(fewest) = replies.clone().min().filter(|&it| node.attacker_moves && it > 0) {
            let mean = replies.map(f64::from).sum::<f64>() / edges.len() as f64;
            for (sum, term) in
                record.attacks.iter_mut().zip([edges.len() as f64, fewest.into(), mean])
            {
                *sum += term;
            }
        }
        let number = self.graph.add(position, node, &edges);
        self.graph.update(number);
        number
    }

    fn close(&mut self) {
        self.unwind();
        self.graph.close();
        self.record.closures += 1;
        self.record.effort += FOLLOWING_EFFORT * self.graph.nodes.len() as u64;
        self.close_at = 4 * self.graph.nodes.len();
    }

    fn store_settled<G: Game<P, State = State>, P: Payoff>(
        &mut self,
        game: &G,
        table: &mut Table<G, P>,
    ) {
        let mut usage = Usage::default();
        for number in std::mem::take(&mut self.graph.newly_settled) {
            let (node, (state, target)) =
                (self.graph.node(number), &self.graph.positions.as_slice()[number as usize]);
            let Some(verdict) = node.verdict() else { continue };
            self.record.has_proven_any |= node.numbers.proof == 0;
            // A node here has cost several of alpha-beta's.
            let (place, work) = (Table::locate(game, state), (node.work / 2 + 1).ilog2() as u8 + 4);
            let result = (target.bounds(verdict), Goal::Value);
            Handle::Alone(&mut *table).put(game, place, state.clone(), result, work, &mut usage);
        }
        table.record(usage);
    }

    /// Makes room, and keeps what it has proven in `table`.
    pub fn prune<G: Game<P, State = State>, P: Payoff>(
        &mut self,
        game: &G,
        table: &mut Table<G, P>,
    ) {
        self.unwind();
        self.store_settled(game, table);
        self.record.effort += FOLLOWING_EFFORT * self.graph.nodes.len() as u64;
        self.graph.prune();
        (self.has_pruned, self.record.prunings) = (true, self.record.prunings + 1);
    }
}
