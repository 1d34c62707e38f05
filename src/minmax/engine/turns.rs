//! One turn of one method. It runs in short bursts, between which the budget is looked after.

use super::{Engine, Job};
use crate::arena::Graph;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::knowledge::Bounds;
use crate::minmax::depth_first::Report;
use crate::minmax::halt::Halt;
use crate::minmax::policy::{self, Method, Turn};
use crate::minmax::proven::Proven;
use crate::minmax::question::Test;
use crate::minmax::solved::Solved;
use crate::payoff::Payoff;
use crate::platform;
use crate::progress::Limit;
use crate::retrograde::Exploration;
use crate::window::Window;

impl<G: Game<P>, P: Payoff> Engine<G, P> {
    pub(super) fn take_turn(&mut self, job: &Job<G, P>, turn: Turn) -> Result<Halt> {
        let Turn { method, test, effort } = turn;
        let end = self.effort().saturating_add(effort);
        loop {
            let effort = end - self.effort();
            let mut halt = match method {
                Method::Deepening | Method::DepthFirst => {
                    self.alpha_beta(job, method, test, effort)?
                }
                Method::BestFirst => self.proof_numbers(job, test.window, effort)?,
                Method::BreadthFirst => self.list_root(job, effort)?,
            };
            if !self.share_memory(job, method) {
                self.drop_method(method);
                self.fit_table(job);
                platform::release_free_memory();
                if !job.meter.has_room_for(self.memory()) {
                    // The limit has been lowered since the others ran.
                    self.drop_methods();
                    self.proven.solved = Solved::new();
                    self.fit_table(job);
                }
                if !matches!(halt, Halt::Settled(_)) {
                    halt = Halt::OutOfRoom;
                }
            }
            job.meter.check(self.spent(), self.memory())?;
            job.facts.probes.check()?;
            self.test_hooks(job.facts, job.root)?;
            if halt != Halt::Paused || self.effort() >= end {
                return Ok(halt);
            }
        }
    }

    /// Bounds that settle `test`, by alpha-beta alone, in a game with no loop.
    pub fn settle_depth_first(&mut self, job: &Job<G, P>, test: Test) -> Result<Bounds> {
        loop {
            let report = self.burst(job, Method::DepthFirst, test, u64::MAX)?;
            self.fit_table(job);
            job.meter.check(self.spent(), self.memory())?;
            if let Report::Settled(bounds) = report {
                return Ok(bounds);
            }
        }
    }

    fn burst(
        &mut self,
        job: &Job<G, P>,
        method: Method,
        test: Test,
        effort: u64,
    ) -> Result<Report<G::State>> {
        let work = (effort, self.spent());
        let search = &mut self.alpha_beta[method as usize];
        search.burst(job.facts, &mut self.proven, (job.root, test), work, &self.tuning, job.meter)
    }

    fn alpha_beta(
        &mut self,
        job: &Job<G, P>,
        method: Method,
        test: Test,
        effort: u64,
    ) -> Result<Halt> {
        let long_from = self.tuning.long_from + test.horizon as usize;
        Ok(match self.burst(job, method, test, effort)? {
            Report::Settled(bounds) => Halt::Settled(bounds),
            Report::Deep(depth) if depth >= long_from => Halt::Long,
            Report::Paused | Report::Deep(_) => Halt::Paused,
            Report::Loop(state) => {
                let allowance =
                    self.tuning.loop_allowance(self.alpha_beta[method as usize].taken());
                let list = &mut Some(list_from::<_, P>(state.clone()));
                _ = self.list(job, list, allowance).or_else(|error| self.halt_for(job, error))?;
                let is_solved = |state: &G::State| self.proven.solved.value(state).is_some();
                if is_solved(&state) {
                    self.alpha_beta[method as usize].leave_solved(is_solved);
                    Halt::Paused
                } else {
                    self.drop_method(method);
                    Halt::Loop
                }
            }
        })
    }

    fn proof_numbers(&mut self, job: &Job<G, P>, window: Window, effort: u64) -> Result<Halt> {
        let (test, work) = ((job.root, window), (effort, self.spent()));
        let (proven, team_from) = (&mut self.proven, self.tuning.provers_from);
        let found = self.best_first.burst(job.facts, proven, test, work, team_from, job.meter)?;
        Ok(found.map_or(Halt::Paused, Halt::Settled))
    }

    fn list_root(&mut self, job: &Job<G, P>, effort: u64) -> Result<Halt> {
        let mut list =
            self.breadth_first.take().or_else(|| Some(list_from::<_, P>(job.root.clone())));
        let effort_each = list.as_ref().map_or(1, |list| 1 + list.moves_listed() / list.listed());
        let mut result = self.list(job, &mut list, effort / effort_each + 1);
        if matches!(result, Err(Error::Stopped { limit: Limit::Memory, .. }))
            && list.as_ref().is_none_or(|list| policy::deserves_all_memory(list.maturity()))
        {
            result = self.list_alone(job, &mut list);
        }
        self.breadth_first = list;
        let halt = result.or_else(|error| self.halt_for(job, error))?;
        self.breadth_first.take_if(|_| halt == Halt::OutOfRoom);
        Ok(halt)
    }

    /// Gives the attractor all the memory, to go on with `list` or else to start at the root.
    pub(super) fn list_alone(
        &mut self,
        job: &Job<G, P>,
        list: &mut Option<Exploration<G::State>>,
    ) -> Result<Halt> {
        self.drop_methods();
        self.proven = Proven::new();
        platform::release_free_memory();
        list.get_or_insert_with(|| list_from::<_, P>(job.root.clone()));
        self.list(job, list, u64::MAX)
    }

    /// Lists up to `allowance` more positions. If that completes the list, it is solved and gone.
    fn list(
        &mut self,
        job: &Job<G, P>,
        list: &mut Option<Exploration<G::State>>,
        allowance: u64,
    ) -> Result<Halt> {
        let Some(growing) = list else { return Ok(Halt::Paused) };
        // The list reports all its positions and its memory to its meter.
        let (before, moves_before, held) =
            (growing.listed(), growing.moves_listed(), self.memory());
        let others = self.spent().saturating_sub(before);
        let allowance = allowance.min(job.meter.positions_left(self.spent()));
        let meter = job.meter.side_job(others, held, before.saturating_add(allowance));
        let settled =
            |it: &G::State| self.proven.solved.value(it).or_else(|| job.facts.probes.value(it));
        let result = growing.finish(job.facts.game, Some(&settled), &meter);
        self.listed += growing.listed() - before;
        self.moves_listed += growing.moves_listed() - moves_before;
        result?;
        let meter = job.meter.side_job(others, held, u64::MAX);
        if let Some(list) = list.take() {
            let solved = list.solve(job.facts.game, &meter)?;
            meter.check(solved.0.len() as u64, self.proven.solved.memory_to_add(&solved))?;
            self.proven.solved.add(solved);
        }
        let value = self.proven.solved.value(job.root);
        Ok(value.map_or(Halt::Paused, |value| Halt::Settled(Bounds::exactly(value))))
    }

    /// Turns the error that stopped a list into a halt, unless the whole question is out of budget.
    fn halt_for(&self, job: &Job<G, P>, error: Error) -> Result<Halt> {
        match error {
            Error::Stopped { limit: Limit::Positions, .. } => {
                job.meter.check(self.spent(), 0).map(|()| Halt::Paused)
            }
            Error::Stopped { limit: Limit::Memory, .. } => Ok(Halt::OutOfRoom),
            error => Err(error),
        }
    }
}

fn list_from<State: Eq + std::hash::Hash + Send + Sync, P: Payoff>(
    start: State,
) -> Exploration<State> {
    Exploration::new::<P>(Graph::new([start]))
}
