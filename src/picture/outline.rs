//! The part of a game that a picture or a page shows.

use foldhash::HashMap;

use super::Picture;
use crate::error::Result;
use crate::game::{Game, replay};
use crate::moves::moves;
use crate::payoff::Payoff;
use crate::solver::{Solver, timed_by};
use crate::strategy::Strategy;
use crate::symmetry::fold;
use crate::value::{Player, Value};
use crate::wording::counted;

pub(super) struct Outline<State, Move> {
    /// Nearest to the start first.
    pub positions: Vec<Position<State, Move>>,
    /// The player whose strategy this is, unless it is the whole game.
    pub strategy_of: Option<Player>,
    /// The limit at which the outline was cut, if it was, such as "200 positions".
    pub cut: Option<String>,
}

pub(super) struct Position<State, Move> {
    pub state: State,
    pub value: Value,
    pub steps: Vec<Step<State, Move>>,
}

pub(super) struct Step<State, Move> {
    pub action: Move,
    pub next: State,
    /// The position that shows `next` or a symmetric copy of it, unless the outline is cut there.
    pub target: Option<usize>,
    /// Whether this is the strategy's move.
    pub is_chosen: bool,
}

impl<State: Eq, Move> Outline<State, Move> {
    /// Whether a step leads to a mirrored or turned copy of its true position.
    pub fn leads_to_twin(&self, step: &Step<State, Move>) -> bool {
        step.target.is_some_and(|target| self.positions[target].state != step.next)
    }
}

impl<G: Game<P>, P: Payoff, S: Solver<G, P> + ?Sized> Picture<'_, G, S, P> {
    pub(super) fn outline(
        &self,
        start: &G::State,
        strategy: Option<&Strategy<G::State, G::Move>>,
        usual_limit: usize,
    ) -> Result<Outline<G::State, G::Move>> {
        let (game, budget) = (self.solver.game(), self.solver.budget());
        let (meter, limit) = (budget.start()?, self.limit.unwrap_or(usual_limit));
        // A table refuses a start that it does not hold, before the rules are asked about it.
        self.solver.value(start).map_err(|error| timed_by(&meter, error))?;
        let folded = strategy.filter(|_| self.is_folded).map(|it| it.fold(game, budget));
        let folded = folded.transpose()?;
        let family = |state: &G::State| match self.is_folded {
            true => fold(game, state.clone()),
            false => (state.clone(), Player::One),
        };

        let (mut positions, mut cut, mut memory) = (Vec::new(), None, 0);
        let (mut found, mut numbers) = (vec![(start.clone(), 0)], HashMap::default());
        numbers.insert(family(start), 0);
        while let Some((state, plies)) = found.get(positions.len()).cloned() {
            meter.check(found.len() as u64, memory)?;
            let chosen = match &folded {
                Some(folded) => folded.get(game, &state),
                None => strategy.and_then(|strategy| strategy.get(&state).cloned()),
            };
            let is_own_turn = strategy.is_some_and(|it| it.player() == game.player(&state));
            let chosen = chosen.filter(|_| is_own_turn && game.outcome(&state).is_none());
            if let Some(action) = &chosen {
                replay(game, state.clone(), [action.clone()])?;
            }
            let mut steps = Vec::new();
            for (action, next) in moves(game, &state)? {
                if chosen.as_ref().is_some_and(|chosen| *chosen != action) {
                    continue;
                }
                let family = family(&next);
                let mut target = numbers.get(&family).copied();
                if target.is_some() {
                    // It is shown already.
                } else if plies >= self.depth {
                    cut.get_or_insert_with(|| counted(plies.into(), "ply", "plies"));
                } else if found.len() >= limit {
                    cut.get_or_insert_with(|| counted(found.len() as u64, "position", "positions"));
                } else {
                    target = Some(found.len());
                    numbers.insert(family, found.len());
                    found.push((next.clone(), plies + 1));
                }
                steps.push(Step { action, next, target, is_chosen: chosen.is_some() });
            }
            let bytes_each = size_of::<Step<G::State, G::Move>>() + meter.heap_of(game, &state);
            memory += (steps.capacity() + 4) * bytes_each;
            let value = self.solver.value(&state).map_err(|error| timed_by(&meter, error))?;
            positions.push(Position { state, value, steps });
        }
        Ok(Outline { positions, strategy_of: strategy.map(Strategy::player), cut })
    }
}
