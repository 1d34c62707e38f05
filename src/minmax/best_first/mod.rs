//! Proof-number search on a graph: it always expands the position that looks cheapest to settle.
//! That finds narrow forced wins with no move order, and copes with loops.
//!
//! Each thread has a graph of its own. They share out the first moves, and what they settle.

mod closure;
mod follow;
mod graph;
mod prover;
mod target;

use std::hash::Hash;

use super::facts::Facts;
use super::proven::Proven;
use super::table::Table;
use super::teamwork::{self, Status};
use crate::budget::Meter;
use crate::error::Result;
use crate::game::Game;
use crate::knowledge::Bounds;
use crate::payoff::Payoff;
use crate::window::Window;
use graph::{Edge, Node};
use prover::{Prover, Seat};
use target::Target;

/// The most effort of a thread in a team before it shares what it has settled.
const SHARE_EVERY: u64 = 2048;

/// What proof-number search has done and seen.
#[derive(Clone, Copy, Default)]
pub(super) struct Record {
    pub expanded: u64,
    pub closures: u64,
    pub effort: u64,
    /// Sums over the positions where the attacker moves: of their moves, and of the fewest and of
    /// the mean replies to one.
    attacks: [f64; 3],
    pub has_proven_any: bool,
}

impl Record {
    fn count(&mut self, node: &Node, edges: &[Edge], effort: u64) {
        (self.expanded, self.effort) = (self.expanded + 1, self.effort + effort);
        let replies = edges.iter().map(|edge| edge.numbers.proof);
        if let Some(fewest) = replies.clone().min().filter(|&it| node.attacker_moves && it > 0) {
            let moves = edges.len() as f64;
            self.add_attacks([moves, fewest.into(), replies.map(f64::from).sum::<f64>() / moves]);
        }
    }

    fn add_attacks(&mut self, terms: [f64; 3]) {
        self.attacks.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
    }

    fn absorb(&mut self, other: Self) {
        self.expanded += other.expanded;
        self.closures += other.closures;
        self.effort += other.effort;
        self.add_attacks(other.attacks);
        self.has_proven_any |= other.has_proven_any;
    }

    /// How many times fewer replies the attacker's most forcing move leaves than is usual. This
    /// search excels where that is large.
    pub fn unevenness(&self) -> f64 {
        let [moves, fewest_replies, replies] = self.attacks;
        moves.max(replies) / fewest_replies.max(1.0)
    }
}

pub(super) struct BestFirst<State> {
    /// One for each thread at work on the test.
    provers: Vec<Prover<State>>,
    test: Option<Window>,
    /// The work of the provers of earlier tests.
    past: Record,
    pub prunings: u64,
    /// Whether it has pruned for the test at hand.
    pub has_pruned: bool,
}

impl<State: Clone + Eq + Hash + Send + Sync> BestFirst<State> {
    pub fn new() -> Self {
        Self {
            provers: Vec::new(),
            test: None,
            past: Record::default(),
            prunings: 0,
            has_pruned: false,
        }
    }

    pub fn record(&self) -> Record {
        let mut total = self.past;
        self.provers.iter().for_each(|prover| total.absorb(prover.record));
        total
    }

    /// Drops the test at hand, as is needed before one about another root.
    pub fn abandon(&mut self) {
        (self.past, self.test, self.has_pruned) = (self.record(), None, false);
        self.provers.clear();
    }

    pub fn memory(&self) -> usize {
        self.provers.iter().map(Prover::memory).sum()
    }

    pub fn has_met_loop(&self) -> bool {
        self.provers.iter().any(|prover| prover.has_met_loop)
    }

    pub fn latest_state(&self) -> Option<&State> {
        self.provers.first()?.latest_state()
    }

    /// Works on `window` for a short while, and returns the root's bounds if that settles it: alone
    /// for about `effort` at most, or else in a team. `spent` is what the question has taken of the
    /// budget's positions.
    pub fn burst<G: Game<P, State = State>, P: Payoff>(
        &mut self,
        facts: Facts<G, P>,
        proven: &mut Proven<G, P>,
        (root, window): (&State, Window),
        (effort, spent): (u64, u64),
        team_from: u64,
        meter: &Meter,
    ) -> Result<Option<Bounds>> {
        if self.test != Some(window) {
            self.abandon();
            self.test = Some(window);
        }
        let is_large = self.provers.first().is_some_and(|it| it.nodes() as u64 >= team_from);
        let is_for_team = is_large || self.provers.len() > 1;
        let seats = if is_for_team { teamwork::team_size(meter, spent) } else { 1 };
        self.provers.resize_with(seats.max(self.provers.len()), Prover::new);
        for (number, prover) in self.provers[..seats].iter_mut().enumerate() {
            prover.seat = Seat { number, seats };
            prover.weigh_states(facts.game, meter);
            prover.allow_growth(meter.growth_between_checks() / seats);
        }

        let Record { effort: total, expanded, .. } = self.record();
        let stride = meter.stride(spent) as u64 * (total / (expanded + 1) + 1);
        let (job, shared) = ((root, Target::of(window)), &*proven);
        let found = if seats == 1 {
            self.provers[0].run(facts, shared, job, effort.min(stride))
        } else {
            teamwork::run_shift(&mut self.provers[..seats], meter.budget, |prover| {
                Ok(match prover.run(facts, shared, job, stride.min(SHARE_EVERY))? {
                    Some(bounds) => Status::Settled(bounds),
                    None if prover.needs_check() => Status::Ends,
                    None => Status::GoesOn,
                })
            })
        };
        self.record_usage(&mut proven.table);
        found
    }

    /// Makes room, and keeps what it has proven in `table`.
    pub fn prune<G: Game<P, State = State>, P: Payoff>(
        &mut self,
        game: &G,
        table: &mut Table<G, P>,
    ) {
        self.provers.iter_mut().for_each(|prover| prover.prune(game, table));
        self.record_usage(table);
        (self.has_pruned, self.prunings) = (true, self.prunings + 1);
    }

    fn record_usage<G: Game<P, State = State>, P: Payoff>(&mut self, table: &mut Table<G, P>) {
        self.provers.iter_mut().for_each(|prover| table.record(std::mem::take(&mut prover.usage)));
    }
}
