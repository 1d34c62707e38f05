//! Reading a strategy off what a search has proven.

use foldhash::HashMap;

use super::Minmax;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::moves::moves;
use crate::payoff::Payoff;
use crate::solver::{Solver, inconsistent};
use crate::strategy::Strategy;
use crate::value::{Player, Value};

impl<G: Game<P>, P: Payoff> Minmax<'_, G, P> {
    /// The strategy with which `player` wins from `start`, or else holds the draw, and the value
    /// that it guarantees. [`Strategy::verify_value`] checks both.
    ///
    /// It follows the proof that the search has, so it costs little after [`wins`](Solver::wins)
    /// or [`is_at_least`](Solver::is_at_least), and is perfect after [`value`](Solver::value). Its
    /// moves depend on that proof. [`Strategy::extract`] gives the first best move everywhere, but
    /// needs the exact value of each position for that.
    ///
    /// # Errors
    ///
    /// [`Error::NoStrategy`] if the opponent wins, or any error of the search.
    #[allow(clippy::type_complexity, reason = "a pair reads better than a new type")]
    pub fn strategy(
        &self,
        start: &G::State,
        player: Player,
    ) -> Result<(Strategy<G::State, G::Move>, Value)> {
        let (game, meter) = (self.game(), self.budget.start()?);
        let promise = self.promise(start, player)?;
        // For each position met, what the strategy gets from there, and its own move if it has one.
        let mut covered: HashMap<G::State, (Value, Option<G::Move>)> = HashMap::default();
        let (mut waiting, mut steps) = (vec![(start.clone(), promise)], 0);
        while let Some((state, needed)) = waiting.pop() {
            let is_covered = covered.get(&state).is_some_and(|it| it.0.is_at_least(player, needed));
            if is_covered || game.outcome(&state).is_some() {
                continue;
            }
            let bytes_each = size_of::<(G::State, G::Move, Value)>() + meter.heap_of(game, &state);
            meter.tick(steps, covered.len(), (covered.capacity() + waiting.len()) * bytes_each)?;
            steps += 1;

            // Aiming at all that is proven spares a second visit by a longer line.
            let proven = self.proven(&state).worst_for(player);
            let is_better = needed != Value::DRAW && proven.has_distance();
            let aim = if is_better && proven.is_at_least(player, needed) { proven } else { needed };
            // Without a distance to shorten, the moves could go round in a loop.
            let aim =
                if aim == Value::DRAW || aim.has_distance() { aim } else { self.value(&state)? };
            let (mut options, mut chosen) = (moves(game, &state)?, None);
            if game.player(&state) == player {
                let place = self.move_that_keeps(&options, player, aim.after_move())?;
                options = vec![options.swap_remove(place.ok_or_else(|| inconsistent(&state))?)];
                chosen = Some(options[0].0.clone());
            }
            waiting.extend(options.into_iter().map(|(_, next)| (next, aim.after_move())));
            covered.insert(state, (aim, chosen));
        }
        let own_moves =
            covered.into_iter().filter_map(|(state, (_, chosen))| Some((state, chosen?)));
        Ok((Strategy::new(player, start.clone(), own_moves), promise))
    }

    /// A win with a distance that `player` is sure of, or else a draw.
    fn promise(&self, start: &G::State, player: Player) -> Result<Value> {
        if !self.wins(start, player)? {
            let is_lost = self.wins(start, !player)?;
            return if is_lost {
                Err(Error::NoStrategy { winner: Some(!player) })
            } else {
                Ok(Value::DRAW)
            };
        }
        let proven = self.proven(start).worst_for(player);
        if proven.has_distance() { Ok(proven) } else { self.value(start) }
    }

    /// The place of a move after which `player` is sure of `needed`. One that is proven comes first.
    fn move_that_keeps(
        &self,
        options: &[(G::Move, G::State)],
        player: Player,
        needed: Value,
    ) -> Result<Option<usize>> {
        let proven = options.iter().position(|(_, next)| self.proven(next).assures(player, needed));
        if proven.is_none() {
            for (place, (_, next)) in options.iter().enumerate() {
                if self.is_at_least(next, player, needed)? {
                    return Ok(Some(place));
                }
            }
        }
        Ok(proven)
    }
}
