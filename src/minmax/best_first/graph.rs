//! The graph of a proof-number search.
//!
//! Only expanded positions are stored. A move that has not been followed yet is just its place in
//! the game's list and two numbers, so most of the graph takes 16 bytes a move.

use std::hash::Hash;
use std::ops::Range;

use super::target::{Answer, Target};
use crate::knowledge::INFINITE;
use crate::memory;
use crate::storage::States;
use crate::value::Value;

pub(super) const ROOT: u32 = 0;
/// The child of an edge that has not been followed.
pub(super) const UNFOLLOWED: u32 = u32::MAX;

/// Estimates of the work that it takes to prove and to refute the target. Only a zero is a fact.
/// Other numbers just choose what to expand, so loops and transpositions may distort them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Numbers {
    pub proof: u32,
    pub disproof: u32,
}

impl Numbers {
    /// Sums stop here.
    pub const LARGEST: u32 = u32::MAX - 1;
    pub const PROVEN: Self = Self { proof: 0, disproof: u32::MAX };
    pub const REFUTED: Self = Self { proof: u32::MAX, disproof: 0 };
    /// Failed only by returning to the path, which need not hold on another path.
    pub const HOPELESS: Self = Self { proof: u32::MAX, disproof: 1 };

    pub fn is_settled(self) -> bool {
        self.proof == 0 || self.disproof == 0
    }

    pub fn has_hope(self) -> bool {
        self.proof != u32::MAX
    }

    /// The mover's own number first: that of proof where the attacker moves. Doing it twice undoes
    /// it.
    #[inline(always)]
    pub fn for_mover(self, attacker_moves: bool) -> Self {
        if attacker_moves { self } else { Self { proof: self.disproof, disproof: self.proof } }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    /// The child's numbers, as of the last visit by this edge.
    pub numbers: Numbers,
    pub child: u32,
    /// The move's place among the game's candidates.
    pub place: u32,
}

#[derive(Clone)]
pub(super) struct Node {
    pub edges: Range<u32>,
    pub numbers: Numbers,
    /// The mover's best among the proven children, as the attacker sees it.
    pub proven: Value,
    /// The expansions made below it. Pruning keeps the nodes with the most.
    pub work: u32,
    pub attacker_moves: bool,
    pub is_on_path: bool,
}

impl Node {
    pub fn new(attacker_moves: bool) -> Self {
        let proven = if attacker_moves { INFINITE.swapped() } else { INFINITE };
        let numbers = Numbers { proof: 1, disproof: 1 };
        Self { edges: 0..0, numbers, proven, work: 0, attacker_moves, is_on_path: false }
    }

    /// Takes in the answer of a child, and returns the numbers for its edge.
    #[inline(always)]
    pub fn absorb(&mut self, answer: Answer) -> Numbers {
        let Answer::Proven(value) = answer else { return Numbers::REFUTED };
        self.proven =
            if self.attacker_moves { self.proven.max(value) } else { self.proven.min(value) };
        Numbers::PROVEN
    }

    /// Takes an answer on the node itself from elsewhere.
    pub fn settle(&mut self, answer: Answer) {
        (self.numbers, self.proven) = match answer {
            Answer::Proven(value) => (Numbers::PROVEN, value.after_move()),
            Answer::Refuted => (Numbers::REFUTED, self.proven),
        };
    }

    pub fn answer(&self) -> Option<Answer> {
        match self.numbers {
            Numbers { proof: 0, .. } => Some(Answer::Proven(self.proven.before_move())),
            Numbers { disproof: 0, .. } => Some(Answer::Refuted),
            _ => None,
        }
    }
}

/// The most promising edge of a node.
pub(super) struct Lead {
    pub edge: u32,
    /// The mover's number on the second most promising edge.
    pub runner_up: u32,
}

pub(super) struct ProofGraph<State> {
    /// A test with a distance has a node for each distance that is left, so it has no loops.
    pub positions: States<(State, Target)>,
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    /// Nodes that have been settled, and are still to be stored in the table.
    pub newly_settled: Vec<u32>,
}

impl<State: Eq + Hash> ProofGraph<State> {
    /// Below this, numbers of nodes and edges fit their types.
    pub const MAX_EDGES: usize = 1 << 30;

    pub fn new() -> Self {
        let (nodes, edges, newly_settled) = Default::default();
        Self { positions: States::new(), nodes, edges, newly_settled }
    }

    pub fn memory(&self) -> usize {
        let arrays = size_of_val(self.nodes.as_slice()) + size_of_val(self.edges.as_slice());
        arrays + self.positions.memory_with(0)
    }

    #[inline(always)]
    pub fn node(&self, number: u32) -> &Node {
        &self.nodes[number as usize]
    }

    #[inline(always)]
    pub fn edges_of(&self, number: u32) -> &[Edge] {
        let Range { start, end } = self.node(number).edges;
        &self.edges[start as usize..end as usize]
    }

    /// Returns the number of the position, and leaves it alone if it is there already.
    pub fn add(&mut self, position: (State, Target), node: Node, edges: &[Edge]) -> u32 {
        let number = self.positions.add(position);
        if number as usize == self.nodes.len() {
            let first = self.edges.len() as u32;
            memory::reserve(&mut self.edges, edges.len());
            self.edges.extend_from_slice(edges);
            memory::push(&mut self.nodes, Node { edges: first..self.edges.len() as u32, ..node });
        }
        number
    }

    /// Works out a node's numbers from its edges, unless it is settled.
    #[inline(always)]
    pub fn update(&mut self, number: u32) -> Lead {
        let node = self.node(number);
        let mut lead = Lead { edge: node.edges.start, runner_up: u32::MAX };
        if node.numbers.is_settled() {
            return lead;
        }
        let (mut least, mut sum, mut most) = (u32::MAX, 0u64, 0);
        for (index, edge) in node.edges.clone().zip(self.edges_of(number)) {
            let Numbers { proof: own, disproof: other } =
                edge.numbers.for_mover(node.attacker_moves);
            lead.runner_up = lead.runner_up.min(own.max(least));
            lead.edge = std::hint::select_unpredictable(own < least, index, lead.edge);
            (least, sum, most) = (least.min(own), sum + u64::from(other), most.max(other));
        }
        let sum = most.max(sum.min(Numbers::LARGEST.into()) as u32);
        self.set(number, Numbers { proof: least, disproof: sum }.for_mover(node.attacker_moves));
        lead
    }

    #[inline(always)]
    pub fn set(&mut self, number: u32, numbers: Numbers) {
        self.nodes[number as usize].numbers = numbers;
        if numbers.is_settled() {
            self.newly_settled.push(number);
        }
    }

    /// Brings an edge of `parent` up to date with its child.
    #[inline(always)]
    pub fn report(&mut self, parent: u32, edge: u32) {
        let child = self.node(self.edges[edge as usize].child);
        self.edges[edge as usize].numbers = match child.answer() {
            Some(answer) => self.nodes[parent as usize].absorb(answer),
            None => child.numbers,
        };
    }

    /// Keeps the open nodes below which most work was done, at most a third of all. An edge to
    /// any other keeps its numbers, and is followed anew if they call for it.
    pub fn prune(&mut self)
    where
        State: Clone,
    {
        debug_assert!(self.newly_settled.is_empty());
        let mut works: Vec<u32> = self.nodes.iter().map(|node| node.work).collect();
        let too_little = *works.select_nth_unstable(self.nodes.len() * 2 / 3).1;
        let (mut kept, mut order) = (Self::new(), vec![ROOT]);
        let mut renumbered = works;
        renumbered.fill(UNFOLLOWED);
        renumbered[ROOT as usize] = ROOT;
        while let Some(&old) = order.get(kept.nodes.len()) {
            // Its settled edges go, so it must have taken them in.
            self.update(old);
            let mut edges = self.edges_of(old).to_vec();
            edges.retain(|edge| !edge.numbers.is_settled());
            for edge in edges.iter_mut().filter(|edge| edge.child != UNFOLLOWED) {
                let (child, number) = (self.node(edge.child), &mut renumbered[edge.child as usize]);
                if *number == UNFOLLOWED && child.work > too_little {
                    *number = order.len() as u32;
                    order.push(edge.child);
                }
                edge.child = *number;
            }
            let position = self.positions.as_slice()[old as usize].clone();
            kept.positions.calibrate(|it| self.positions.heap_of(it));
            kept.add(position, self.node(old).clone(), &edges);
        }
        *self = kept;
    }
}
