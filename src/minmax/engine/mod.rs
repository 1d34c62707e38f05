//! Running the methods in the turns that the policy gives them, within the budget.

mod room;
mod turns;

use super::best_first::{BestFirst, Record};
use super::depth_first::DepthFirst;
use super::facts::Facts;
use super::halt::Halt;
use super::policy::{self, Evidence, Method, Policy, Tuning};
use super::proven::Proven;
use super::question::{Inquiry, Question};
use super::sampler::Sampler;
use super::solved::Solved;
use super::statistics::Statistics;
use crate::budget::{Budget, Meter};
use crate::error::Result;
use crate::game::Game;
use crate::knowledge::Bounds;
use crate::payoff::Payoff;
use crate::retrograde::Exploration;
use crate::window::Window;

/// Hooks are tested from the last so many positions of a path, where the search spends its time.
const DEEPEST: usize = 16;

/// What all the work on one question needs.
pub(super) struct Job<'a, G: Game<P>, P: Payoff> {
    pub facts: Facts<'a, G, P>,
    /// The position that is asked about, in its canonical form.
    pub root: &'a G::State,
    pub meter: &'a Meter<'a>,
}

pub(super) struct Engine<G: Game<P>, P: Payoff> {
    proven: Proven<G, P>,
    /// For [`Method::Deepening`] and [`Method::DepthFirst`], so that each can go on where it was.
    alpha_beta: [DepthFirst<G::State>; 2],
    best_first: BestFirst<G::State>,
    breadth_first: Option<Exploration<G::State>>,
    /// The positions that all breadth-first searches have listed.
    listed: u64,
    /// The moves that they have listed.
    moves_listed: u64,
    policy: Policy,
    sampler: Sampler<G::State>,
    /// The root of the latest question, and what is known of it. The table might evict that.
    latest: Option<(G::State, Bounds)>,
    expanded_before_question: u64,
    heap_per_state: usize,
    /// Whether alpha-beta has run into a loop, in any question so far.
    has_met_loop: bool,
    pub tuning: Tuning,
}

impl<G: Game<P>, P: Payoff> Engine<G, P> {
    pub fn new(tuning: Tuning) -> Self {
        Self {
            proven: Proven::new(),
            alpha_beta: [DepthFirst::new(), DepthFirst::new()],
            best_first: BestFirst::new(),
            breadth_first: None,
            listed: 0,
            moves_listed: 0,
            policy: Policy::new(),
            sampler: Sampler::new(),
            latest: None,
            expanded_before_question: 0,
            heap_per_state: 0,
            has_met_loop: false,
            tuning,
        }
    }

    pub fn expanded(&self) -> u64 {
        let alpha_beta: u64 = self.alpha_beta.iter().map(DepthFirst::expanded).sum();
        alpha_beta + self.best_first.record().expanded + self.listed
    }

    pub fn statistics(&self) -> Statistics {
        let Record { expanded: best_first, closures, .. } = self.best_first.record();
        let [deepening, depth_first] = &self.alpha_beta;
        Statistics {
            deepening: deepening.expanded(),
            depth_first: depth_first.expanded(),
            best_first,
            breadth_first: self.listed,
            restarts: deepening.restarts + depth_first.restarts,
            closures,
            prunings: self.best_first.prunings,
            spot_checks: self.sampler.tests,
            stored: (self.proven.table.len() + self.proven.solved.len()) as u64,
            memory: self.memory(),
        }
    }

    /// What has been proven of a canonical state.
    pub fn known(&self, facts: Facts<G, P>, state: &G::State) -> Bounds {
        let latest = self.latest.as_ref().filter(|(root, _)| root == state);
        let stored = self.proven.known(facts, state, Window::FULL);
        latest.map_or(stored, |&(_, known)| stored.and(known))
    }

    /// Bounds on a canonical `root` that answer the question.
    pub fn answer(
        &mut self,
        facts: Facts<G, P>,
        root: &G::State,
        question: Question,
        budget: &Budget,
    ) -> Result<Bounds> {
        self.sampler.keys.attest(facts.game, root)?;
        self.test_hooks(facts, root)?;
        let known = self.known(facts, root);
        facts.probes.check()?;
        if question.is_answered_by(known) {
            return Ok(known);
        }
        let mut inquiry = Inquiry::new(question, facts.game.player(root), known);
        let job = Job { facts, root, meter: &budget.start()? };
        self.start_question(root, budget);
        while !inquiry.is_answered() {
            let halt = if let Some(turn) =
                self.policy.next_turn(&inquiry, &self.evidence(), (&self.tuning, budget))
            {
                let before = self.effort();
                let result = self.take_turn(&job, turn);
                // A turn that is stopped counts too, or asking again would never get past it.
                let halt = result.as_ref().map_or(Halt::Paused, |&halt| halt);
                self.has_met_loop |= halt == Halt::Loop;
                self.policy.record(turn, self.effort() - before, halt);
                result?
            } else {
                self.list_alone(&job, &mut None)?
            };
            if let Halt::Settled(found) = halt {
                inquiry.learn(found);
                self.latest = Some((root.clone(), inquiry.known));
            }
        }
        self.end_question();
        Ok(inquiry.known)
    }

    fn start_question(&mut self, root: &G::State, budget: &Budget) {
        self.expanded_before_question = self.expanded();
        // After a stop, the same root goes on with the work in progress.
        if self.latest.as_ref().is_none_or(|(latest, _)| latest != root) {
            self.end_question();
            self.latest = Some((root.clone(), Bounds::UNKNOWN));
        }
        self.policy.forget_shortage();
        if !policy::may_keep_solved(self.proven.solved.memory(), budget) {
            self.proven.solved = Solved::new();
        }
    }

    /// Forgets the work in progress, and keeps what is proven.
    pub fn end_question(&mut self) {
        self.drop_methods();
        self.policy = Policy::new();
    }

    fn drop_methods(&mut self) {
        Method::ALL.into_iter().for_each(|method| self.drop_method(method));
    }

    fn drop_method(&mut self, method: Method) {
        match method {
            Method::Deepening | Method::DepthFirst => self.alpha_beta[method as usize].abandon(),
            Method::BestFirst => self.best_first.abandon(),
            Method::BreadthFirst => self.breadth_first = None,
        }
    }

    /// The work of all methods, in moves listed or the like.
    fn effort(&self) -> u64 {
        let alpha_beta: u64 = self.alpha_beta.iter().map(DepthFirst::effort).sum();
        alpha_beta + self.best_first.record().effort + self.listed + self.moves_listed
    }

    fn spent(&self) -> u64 {
        self.expanded() - self.expanded_before_question
    }

    fn evidence(&self) -> Evidence {
        Evidence {
            has_repeated: self.has_met_loop
                || self.best_first.has_met_loop()
                || self.alpha_beta.iter().any(DepthFirst::is_repeating),
            unevenness: self.best_first.record().unevenness(),
            maturity: self.breadth_first.as_ref().map_or(0.0, Exploration::maturity),
            branching: self.alpha_beta[Method::Deepening as usize].effort_each() as f64,
            has_proven_any: self.best_first.record().has_proven_any,
            is_sudden_death: self
                .alpha_beta
                .iter()
                .any(|it| policy::is_sudden_death(it.playouts.drawn, it.playouts.choice_at_end)),
            learns_order: self.alpha_beta.iter().any(DepthFirst::has_learnt),
            has_pruned: self.best_first.has_pruned,
        }
    }

    /// Tests `canonical` on a state that is asked about, for as long as tests are free.
    pub fn test_symmetry(&mut self, game: &G, state: &G::State) -> Result<()> {
        self.sampler.test_symmetry(game, state)
    }

    fn test_hooks(&mut self, facts: Facts<G, P>, root: &G::State) -> Result<()> {
        // The attractor relies on no hook but `canonical`, which it tests itself.
        let effort = self.effort() - self.listed - self.moves_listed;
        if !self.sampler.is_due(effort) || facts.game.outcome(root).is_some() {
            return Ok(());
        }
        let mut origins = vec![root];
        origins.extend(self.alpha_beta.iter().flat_map(|search| search.path().rev().take(DEEPEST)));
        origins.extend(self.best_first.latest_state());
        self.sampler.catch_up(facts, &self.proven, &origins, effort)
    }
}
