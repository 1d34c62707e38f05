//! One thread's proof-number search.
//!
//! It descends with thresholds, as df-pn does, so it stays in a subtree for as long as that looks
//! best. A move back into the path counts as a failure for that choice, never as a fact: only
//! [`ProofGraph::close`] refutes by repetition.

use std::hash::Hash;

use super::Record;
use super::follow::{Expansion, Found, expand, follow};
use super::graph::{Edge, Lead, Numbers, ProofGraph, ROOT, UNFOLLOWED};
use super::target::Target;
use crate::budget::Meter;
use crate::error::Result;
use crate::game::Game;
use crate::knowledge::{Bounds, Goal};
use crate::minmax::facts::Facts;
use crate::minmax::handle::Handle;
use crate::minmax::proven::Proven;
use crate::minmax::table::{Table, Usage};
use crate::payoff::Payoff;

/// The search leaves a child only when it looks worse than the runner-up by one part in this many,
/// or it would switch between the two at every step.
const PATIENCE: u32 = 16;
/// What following a move costs, in moves listed, beyond those that it lists.
const FOLLOWING_EFFORT: u64 = 8;
/// Reading this many known edges costs about as much as listing one move.
const EDGES_PER_EFFORT: u64 = 32;
/// A first move that belongs to another thread looks this many times harder.
const OTHERS_MOVE_PENALTY: u64 = 3;
/// Before it enters a node with this much work, it asks whether another thread has settled it.
const SHARED_FROM: u32 = 16;
/// Loops are closed when no new move has been chosen for this effort plus that of closing them.
const IDLE_EFFORT: u64 = 1024;
/// The most moves that [`Prover::widen`] follows between two looks at the budget.
const MOST_WIDENED: usize = 256;

/// A thread's place in its team.
#[derive(Clone, Copy)]
pub(super) struct Seat {
    pub number: usize,
    pub seats: usize,
}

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

#[repr(align(128))]
pub(super) struct Prover<State> {
    graph: ProofGraph<State>,
    path: Vec<Step>,
    /// Loops are closed when the graph has this many nodes, if one has been met.
    close_at: usize,
    most_nodes: usize,
    pub has_met_loop: bool,
    /// Whether it has followed a new move since it last closed the loops.
    has_followed: bool,
    /// Its effort when it last followed a move or closed the loops.
    last_progress: u64,
    pub seat: Seat,
    pub record: Record,
    pub usage: Usage,
}

impl<State: Clone + Eq + Hash> Prover<State> {
    pub fn new() -> Self {
        let (path, record, usage) = Default::default();
        let (graph, seat) = (ProofGraph::new(), Seat { number: 0, seats: 1 });
        Self {
            graph,
            path,
            close_at: 0,
            most_nodes: 0,
            has_met_loop: false,
            has_followed: false,
            last_progress: 0,
            seat,
            record,
            usage,
        }
    }

    pub fn nodes(&self) -> usize {
        self.graph.nodes.len()
    }

    /// Includes what closing or pruning the graph takes for a moment.
    pub fn memory(&self) -> usize {
        if self.graph.edges.len() > ProofGraph::<State>::MAX_EDGES {
            // No budget holds this, so the graph is pruned.
            return usize::MAX >> 16;
        }
        self.graph.memory() * 3 / 2 + self.path.capacity() * size_of::<Step>()
    }

    pub fn latest_state(&self) -> Option<&State> {
        Some(&self.graph.positions.as_slice().last()?.0)
    }

    pub fn weigh_states<G: Game<P, State = State>, P: Payoff>(&mut self, game: &G, meter: &Meter) {
        self.graph.positions.calibrate(|(state, _)| meter.heap_of(game, state));
    }

    /// Lets the graph take about `bytes` more before [`run`](Self::run) pauses.
    pub fn allow_growth(&mut self, bytes: usize) {
        let bytes_per_node = self.memory() / (self.nodes() + 1) + 1;
        self.most_nodes = self.nodes() + 1 + bytes / bytes_per_node;
    }

    /// Whether it must pause until its memory has been checked.
    pub fn needs_check(&self) -> bool {
        self.nodes() > self.most_nodes
    }

    /// Works for about `effort`, and returns the root's bounds if that settles it. Every call must
    /// have the same root and target.
    pub fn run<G: Game<P, State = State>, P: Payoff>(
        &mut self,
        facts: Facts<G, P>,
        proven: &Proven<G, P>,
        (root, target): (&State, Target),
        effort: u64,
    ) -> Result<Option<Bounds>> {
        let end = self.record.effort + effort;
        if self.graph.nodes.is_empty() {
            let mut first = expand(facts.game, (root.clone(), target))?;
            // So each thread owns some of the most promising first moves.
            first.edges.sort_by_key(|edge| edge.numbers.proof);
            self.add(first);
        }
        while self.graph.node(ROOT).answer().is_none() && self.may_go_on(end) {
            let is_due = self.has_met_loop && self.nodes() >= self.close_at;
            // Around a loop, numbers can drive each other up with no new move ever being chosen.
            let is_idle =
                self.record.effort - self.last_progress > self.closing_effort() + IDLE_EFFORT;
            if is_due || is_idle || !self.graph.node(ROOT).numbers.has_hope() {
                if !std::mem::take(&mut self.has_followed) {
                    self.widen(facts, proven)?;
                }
                self.close();
            } else {
                self.descend(facts, proven, end)?;
            }
        }
        self.store_settled(facts.game, &proven.table);
        Ok(self.graph.node(ROOT).answer().map(|answer| target.bounds(answer)))
    }

    fn may_go_on(&self, end: u64) -> bool {
        self.record.effort < end && !self.needs_check()
    }

    /// Searches until its effort reaches `end`, or until it leaves the root.
    fn descend<G: Game<P, State = State>, P: Payoff>(
        &mut self,
        facts: Facts<G, P>,
        proven: &Proven<G, P>,
        end: u64,
    ) -> Result<()> {
        if self.path.is_empty() {
            self.enter(ROOT, 0, Numbers { proof: u32::MAX, disproof: u32::MAX });
        }
        while let Some(&Step { node: number, limits, .. }) = self.path.last()
            && self.may_go_on(end)
        {
            let (mut lead, node) = (self.graph.update(number), self.graph.node(number));
            self.record.effort += 1 + node.edges.len() as u64 / EDGES_PER_EFFORT;
            if node.numbers.proof >= limits.proof || node.numbers.disproof >= limits.disproof {
                self.leave();
                continue;
            } else if number == ROOT && self.seat.seats > 1 {
                lead = self.own_lead();
            }
            let edge = self.graph.edges[lead.edge as usize];
            if edge.child == UNFOLLOWED {
                let found = follow(facts, proven, &self.graph, (number, lead.edge))?;
                self.attach((number, lead.edge), found);
            } else if self.graph.node(edge.child).is_on_path {
                self.graph.edges[lead.edge as usize].numbers = Numbers::HOPELESS;
                self.has_met_loop = true;
            } else {
                let [limits, own, childs] = [limits, node.numbers, edge.numbers]
                    .map(|it| it.for_mover(node.attacker_moves));
                let runner_up = lead.runner_up.saturating_add(lead.runner_up / PATIENCE + 1);
                let limits = Numbers {
                    proof: limits.proof.min(runner_up),
                    disproof: match limits.disproof {
                        u32::MAX => u32::MAX,
                        limit => limit - own.disproof + childs.disproof,
                    },
                };
                self.enter(edge.child, lead.edge, limits.for_mover(node.attacker_moves));
                if self.seat.seats > 1 && self.graph.node(edge.child).work >= SHARED_FROM {
                    self.take_others_answer(facts.game, proven, edge.child);
                }
            }
        }
        Ok(())
    }

    /// Follows a new move of the oldest open nodes. Failures by repetition can hide all such moves
    /// from a descent, which would then fail in the same way after every closure.
    fn widen<G: Game<P, State = State>, P: Payoff>(
        &mut self,
        facts: Facts<G, P>,
        proven: &Proven<G, P>,
    ) -> Result<()> {
        self.unwind();
        let is_new = |edge: &Edge| edge.child == UNFOLLOWED && !edge.numbers.is_settled();
        let new_move = |parent: u32| {
            let node = self.graph.node(parent);
            let place = self.graph.edges_of(parent).iter().position(is_new)?;
            node.answer().is_none().then_some((parent, node.edges.start + place as u32))
        };
        let links: Vec<_> =
            (0..self.nodes() as u32).filter_map(new_move).take(MOST_WIDENED).collect();
        for link in links {
            let found = follow(facts, proven, &self.graph, link)?;
            self.attach(link, found);
        }
        self.has_followed = false;
        Ok(())
    }

    /// The most promising first move, where those of other threads look harder than they are.
    fn own_lead(&self) -> Lead {
        let root = self.graph.node(ROOT);
        let looks = |edge: u32| {
            let number =
                self.graph.edges[edge as usize].numbers.for_mover(root.attacker_moves).proof;
            let is_own = edge as usize % self.seat.seats == self.seat.number;
            let penalty = if is_own { 1 } else { OTHERS_MOVE_PENALTY };
            if number == u32::MAX { (u64::MAX, 1) } else { (u64::from(number) * penalty, penalty) }
        };
        let edge = root.edges.clone().min_by_key(|&edge| looks(edge)).unwrap_or_default();
        let others = root.edges.clone().filter(|&other| other != edge);
        let runner_up =
            others.map(|other| looks(other).0).min().unwrap_or(u64::MAX) / looks(edge).1;
        Lead { edge, runner_up: runner_up.try_into().unwrap_or(u32::MAX) }
    }

    fn take_others_answer<G: Game<P, State = State>, P: Payoff>(
        &mut self,
        game: &G,
        proven: &Proven<G, P>,
        number: u32,
    ) {
        let (state, target) = &self.graph.positions.as_slice()[number as usize];
        if let Some(answer) = target.judge(proven.stored(game, state)) {
            self.graph.nodes[number as usize].settle(answer);
        }
    }

    #[inline(always)]
    fn enter(&mut self, node: u32, edge: u32, limits: Numbers) {
        self.graph.nodes[node as usize].is_on_path = true;
        self.path.push(Step { node, edge, limits, began: self.record.expanded });
    }

    #[inline(always)]
    fn leave(&mut self) {
        let Some(Step { node, edge, began, .. }) = self.path.pop() else { return };
        let (node, work) = (&mut self.graph.nodes[node as usize], self.record.expanded - began);
        (node.is_on_path, node.work) = (false, node.work.saturating_add(work as u32));
        if let Some(parent) = self.path.last() {
            self.graph.report(parent.node, edge);
        }
    }

    fn unwind(&mut self) {
        while let Some(step) = self.path.last() {
            self.graph.update(step.node);
            self.leave();
        }
    }

    fn attach(&mut self, (parent, edge): (u32, u32), found: Found<State>) {
        self.has_followed = true;
        // The moves of the parent were listed again, up to this one.
        self.record.effort += FOLLOWING_EFFORT + self.graph.node(parent).edges.len() as u64 / 4;
        self.last_progress = self.record.effort;
        self.graph.edges[edge as usize].child = match found {
            Found::Node(child) => child,
            Found::New(expansion) => self.add(expansion),
            Found::Settled(answer) => {
                let numbers = self.graph.nodes[parent as usize].absorb(answer);
                return self.graph.edges[edge as usize].numbers = numbers;
            }
        };
        self.graph.report(parent, edge);
    }

    fn add(&mut self, Expansion { position, node, mut edges, effort }: Expansion<State>) -> u32 {
        self.record.count(&node, &edges, effort);
        if !node.attacker_moves && !self.graph.nodes.is_empty() {
            // All replies need a proof, so threads that meet here start at different ones.
            let first = edges.len() * self.seat.number / self.seat.seats;
            edges.rotate_left(first);
        }
        let number = self.graph.add(position, node, &edges);
        self.graph.update(number);
        number
    }

    /// What a pass over the whole graph costs.
    fn closing_effort(&self) -> u64 {
        FOLLOWING_EFFORT * self.nodes() as u64
    }

    fn close(&mut self) {
        self.unwind();
        self.graph.close();
        self.record.closures += 1;
        self.record.effort += self.closing_effort();
        self.last_progress = self.record.effort;
        self.close_at = 4 * self.nodes();
    }

    fn store_settled<G: Game<P, State = State>, P: Payoff>(
        &mut self,
        game: &G,
        table: &Table<G, P>,
    ) {
        for number in std::mem::take(&mut self.graph.newly_settled) {
            let (node, (state, target)) =
                (self.graph.node(number), &self.graph.positions.as_slice()[number as usize]);
            let Some(answer) = node.answer() else { continue };
            self.record.has_proven_any |= node.numbers.proof == 0;
            // A node here has cost several of alpha-beta's.
            let (place, work) = (Table::locate(game, state), (node.work / 2 + 1).ilog2() as u8 + 4);
            let result = (target.bounds(answer), Goal::Value);
            Handle::Shared(table).put(game, place, state.clone(), result, work, &mut self.usage);
        }
    }

    /// Makes room, and keeps what it has proven in `table`.
    pub fn prune<G: Game<P, State = State>, P: Payoff>(&mut self, game: &G, table: &Table<G, P>) {
        self.unwind();
        self.store_settled(game, table);
        self.record.effort += self.closing_effort();
        if self.nodes() > 0 {
            self.graph.prune();
            self.close_at = self.close_at.min(2 * self.nodes());
        }
    }
}
