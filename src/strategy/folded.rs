//! Strategies with one move for each family of symmetric positions.

use std::fmt::Debug;
use std::hash::Hash;

use foldhash::{HashMap, HashSet};

use super::Strategy;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::moves::moves;
use crate::payoff::Payoff;
use crate::symmetry::fold;
use crate::value::Player;

/// A canonical form, and who has One's part in it.
type Family<State> = (State, Player);

/// A [`Strategy`] that plays alike in symmetric positions, and so has less to remember. It comes
/// from [`Strategy::fold`].
///
/// ```
/// # #[cfg(feature = "games")] {
/// use attractor::{Budget, Game, Outcome, Player, Strategy, games::TicTacToe};
///
/// let (game, budget) = (TicTacToe::new(), Budget::new());
/// let strategy = Strategy::extract(&attractor::solve(&game)?, &game.start(), Player::Two)?;
/// let folded = strategy.fold(&game, &budget)?;
/// assert!(folded.iter().len() < strategy.iter().len() / 2);
/// assert_eq!(folded.get(&game, &game.position([9])?), Some(5));
/// folded.unfold(&game, &budget)?.verify(&game, Outcome::DRAW, &budget)?;
/// # }
/// # Ok::<(), attractor::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct FoldedStrategy<State, Move> {
    player: Player,
    start: State,
    /// For each family that is covered, the family to move to.
    targets: HashMap<Family<State>, Family<State>>,
    entries: Vec<(State, Move)>,
}

impl<State: Clone + Eq + Hash + Debug, Move: Eq> Strategy<State, Move> {
    /// Keeps one move for each family that [`Game::canonical`] folds. A strategy that wins or holds
    /// a draw still does.
    ///
    /// # Errors
    ///
    /// [`Error::Stuck`] or [`Error::Stopped`].
    pub fn fold<G: Game<P, State = State, Move = Move>, P: Payoff>(
        &self,
        game: &G,
        budget: &Budget,
    ) -> Result<FoldedStrategy<State, Move>> {
        let meter = budget.start()?;
        let bytes_each = 3 * (size_of::<Family<State>>() + meter.heap_of(game, &self.start));
        // A family takes the move of its first position in depth-first postorder. That position's
        // lines pass only through families that already have a move, so no loop is added.
        let (mut targets, mut seen) = (HashMap::default(), HashSet::default());
        let mut waiting = vec![(self.start.clone(), None)];
        while let Some((state, target)) = waiting.pop() {
            if let Some(target) = target {
                targets.entry(fold(game, state)).or_insert(target);
            } else if seen.insert(state.clone()) {
                meter.tick(seen.len(), seen.len(), (seen.len() + waiting.len()) * bytes_each)?;
                let mut options = moves(game, &state)?.into_iter();
                if game.player(&state) != self.player {
                    waiting.extend(options.rev().map(|(_, next)| (next, None)));
                } else if let Some((_, next)) = options.find(|it| Some(&it.0) == self.get(&state)) {
                    waiting.extend([(state, Some(fold(game, next.clone()))), (next, None)]);
                }
            }
        }

        let (player, start) = (self.player, self.start.clone());
        let mut folded = FoldedStrategy { player, start, targets, entries: Vec::new() };
        let (mut waiting, mut seen) = (vec![self.start.clone()], HashSet::default());
        while let Some(state) = waiting.pop() {
            if !seen.insert(fold(game, state.clone())) {
                continue;
            }
            meter.tick(seen.len(), seen.len(), (seen.len() + waiting.len()) * bytes_each)?;
            if game.player(&state) != player {
                waiting.extend(moves(game, &state)?.into_iter().rev().map(|(_, next)| next));
            } else if let Some((action, next)) = folded.successor(game, &state) {
                folded.entries.push((state, action));
                waiting.push(next);
            }
        }
        folded.targets.retain(|family, _| seen.contains(family));
        Ok(folded)
    }
}

impl<State: Clone + Eq + Hash + Debug, Move> FoldedStrategy<State, Move> {
    /// The move to play in `state`, in its own orientation, if its family is covered.
    pub fn get<G: Game<P, State = State, Move = Move>, P: Payoff>(
        &self,
        game: &G,
        state: &State,
    ) -> Option<Move> {
        Some(self.successor(game, state)?.0)
    }

    /// One position of each family with its move, line by line from the start.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&State, &Move)> {
        self.entries.iter().map(|(state, action)| (state, action))
    }

    /// The move for every position that can come up, as [`Strategy::verify`] needs.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if a position is not covered, [`Error::Stuck`] or [`Error::Stopped`].
    pub fn unfold<G: Game<P, State = State, Move = Move>, P: Payoff>(
        &self,
        game: &G,
        budget: &Budget,
    ) -> Result<Strategy<State, Move>> {
        let uncovered =
            |state: &G::State| Error::Invalid(format!("the strategy has no move at {state:?}"));
        Strategy::follow(game, self.player, &self.start, &budget.start()?, |state| {
            self.successor(game, state).ok_or_else(|| uncovered(state))
        })
    }

    fn successor<G: Game<P, State = State, Move = Move>, P: Payoff>(
        &self,
        game: &G,
        state: &State,
    ) -> Option<(Move, State)> {
        let target = self.targets.get(&fold(game, state.clone()))?;
        game.successors(state).find(|(_, next)| fold(game, next.clone()) == *target)
    }
}
