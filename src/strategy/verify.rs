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

/// A step of a depth-first walk.
enum Step<State, Move> {
    Enter(Option<Move>, State),
    Leave(State),
}

#[derive(PartialEq)]
enum Visit {
    OnLine,
    Proven,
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
        let meter = budget.start()?;
        let promise = promise.score();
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
                    visits.insert(state, Visit::Proven);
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
            for (action, next) in game.successors(&state) {
                if chosen.is_none_or(|chosen| *chosen == action) {
                    pushed += 1;
                    steps.push(Step::Enter(Some(action), next));
                    meter.tick(
                        pushed,
                        visits.len(),
                        (visits.capacity() + steps.len()) * per_state,
                    )?;
                }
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
        Ok(())
    }
}
