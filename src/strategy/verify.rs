//! Checking a strategy against the four rules. So that a fault in a solver cannot hide itself,
//! nothing here calls a solver, a knowledge hook, or the order of values.

use std::collections::HashMap;
use std::fmt::Debug;
use std::hash::Hash;

use super::Strategy;
use crate::budget::Budget;
use crate::error::{Error, Fault, Result};
use crate::game::Game;
use crate::payoff::Payoff;
use crate::value::Value;

/// A step of a depth-first search.
enum Step<State, Move> {
    Enter(Option<Move>, State),
    Leave(State),
}

enum Visit {
    /// It is on the line being followed, so reaching it again closes a loop.
    OnLine,
    /// All its lines are checked. Holds the plies of the longest that ends in exactly the promised
    /// score, if any does.
    Proven(Option<u32>),
}

impl<State: Clone + Eq + Hash + Debug, Move: Clone + Eq + Debug> Strategy<State, Move> {
    /// Checks that the strategy gets `promise` or better for its player, whatever the opponent
    /// does. Promise an [`Outcome`](crate::Outcome) or a [`Score`](crate::Score). A promise
    /// is a floor, so promising the opponent's win holds for almost any strategy.
    ///
    /// # Errors
    ///
    /// [`Error::Refuted`], with the line of play that breaks the strategy, or [`Error::Stopped`].
    pub fn verify<G: Game<P, State = State, Move = Move>, P: Payoff>(
        &self,
        game: &G,
        promise: impl Payoff,
        budget: &Budget,
    ) -> Result<()> {
        self.follow_all(game, promise.score(), budget).map(drop)
    }

    /// [`verify`](Self::verify) for the score of `promise`. If that is a win for the player, it
    /// also checks the distance: every line ends with a larger score, or within that many plies.
    ///
    /// # Errors
    ///
    /// As [`verify`](Self::verify).
    pub fn verify_value<G: Game<P, State = State, Move = Move>, P: Payoff>(
        &self,
        game: &G,
        promise: Value,
        budget: &Budget,
    ) -> Result<()> {
        let visits = self.follow_all(game, promise.score(), budget)?;
        let plies_from = |state: &State| plies_from(game, &visits, state, promise.score());
        let (Some(plies), Some(most)) = (plies_from(&self.start), promise.plies()) else {
            return Ok(());
        };
        if plies <= most || promise.winner() != Some(self.player) {
            return Ok(());
        }
        let (mut line, mut state) = (Vec::new(), self.start.clone());
        for left in (0..plies).rev() {
            let step = self.steps(game, &state).find(|(_, next)| plies_from(next) == Some(left));
            let Some((action, next)) = step else { break };
            line.push(action);
            state = next;
        }
        let reason = format!("the win can take {plies} plies, not the {most} promised");
        Err(Error::refuted(Fault::TooSlow, reason, line))
    }

    /// The moves that can be played: the strategy's own, or any of the opponent's.
    fn steps<G: Game<P, State = State, Move = Move>, P: Payoff>(
        &self,
        game: &G,
        state: &State,
    ) -> impl Iterator<Item = (Move, State)> {
        let chosen = self.get(state).filter(|_| game.player(state) == self.player);
        game.successors(state)
            .filter(move |(action, _)| chosen.is_none_or(|chosen| chosen == action))
    }

    /// Follows every line, and fails at one that is worse than the score `promise`.
    fn follow_all<G: Game<P, State = State, Move = Move>, P: Payoff>(
        &self,
        game: &G,
        promise: i32,
        budget: &Budget,
    ) -> Result<HashMap<State, Visit>> {
        let meter = budget.start()?;
        let gain = |score: i32| i64::from(score) * i64::from(self.player.sign());
        let (mut visits, mut line, mut pushed) = (HashMap::new(), Vec::new(), 0);
        let mut steps = vec![Step::Enter(None, self.start.clone())];
        while let Some(step) = steps.pop() {
            let state = match step {
                Step::Enter(action, state) => {
                    line.extend(action);
                    state
                }
                Step::Leave(state) => {
                    let nexts = self.steps(game, &state);
                    let longest = nexts
                        .filter_map(|(_, next)| plies_from(game, &visits, &next, promise))
                        .max();
                    visits
                        .insert(state, Visit::Proven(longest.map(|plies| plies.saturating_add(1))));
                    line.pop();
                    continue;
                }
            };
            let refuted = |fault, reason| Err(Error::refuted(fault, reason, &line));
            match (game.outcome(&state), visits.get(&state)) {
                (Some(outcome), _) if gain(outcome.score()) < gain(promise) => {
                    return refuted(
                        Fault::WorseResult,
                        format!(
                            "the game ends with the score {}, not the {} promised",
                            outcome.score(),
                            promise
                        ),
                    );
                }
                (_, Some(Visit::OnLine)) if gain(promise) > 0 => {
                    return refuted(
                        Fault::Endless,
                        format!("play can come back to {state:?} for ever"),
                    );
                }
                (None, None) => {}
                _ => {
                    line.pop();
                    continue;
                }
            }

            let is_ours = game.player(&state) == self.player;
            let chosen = self.get(&state).filter(|_| is_ours);
            if is_ours && chosen.is_none() {
                return refuted(
                    Fault::Uncovered,
                    format!("the strategy has no move for {state:?}"),
                );
            }
            steps.push(Step::Leave(state.clone()));
            let (first, per_state) =
                (steps.len(), size_of::<Step<State, Move>>() + meter.heap_of(game, &state));
            for (action, next) in self.steps(game, &state) {
                pushed += 1;
                steps.push(Step::Enter(Some(action), next));
                meter.tick(pushed, visits.len(), (visits.capacity() + steps.len()) * per_state)?;
            }
            match chosen {
                _ if steps.len() > first => steps[first..].reverse(),
                Some(action) => {
                    return refuted(
                        Fault::IllegalMove,
                        format!("{action:?} is not legal at {state:?}"),
                    );
                }
                None => return refuted(Fault::Stuck, Error::stuck(&state).to_string()),
            }
            visits.insert(state, Visit::OnLine);
        }
        Ok(visits)
    }
}

/// The plies of the longest line from a visited `state` that ends in exactly `score`.
fn plies_from<G: Game<P>, P: Payoff>(
    game: &G,
    visits: &HashMap<G::State, Visit>,
    state: &G::State,
    score: i32,
) -> Option<u32> {
    match (game.outcome(state), visits.get(state)) {
        (Some(outcome), _) => (outcome.score() == score).then_some(0),
        (_, Some(&Visit::Proven(plies))) => plies,
        _ => None,
    }
}
