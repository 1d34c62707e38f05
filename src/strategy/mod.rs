//! Strategies: extracting them, finding the smallest, and checking them.

mod folded;
mod sheet;
mod verify;

use foldhash::{HashMap, HashSet};

pub use folded::FoldedStrategy;
pub use sheet::Sheet;

use crate::budget::Meter;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::moves::moves;
use crate::payoff::Payoff;
use crate::solver::{Solver, best_successor, timed_by};
use crate::value::Player;

/// One player's move for each position that can come up from a start.
///
/// ```
/// # #[cfg(feature = "games")] {
/// use attractor::{Budget, Game, Outcome, Player, Strategy, games::TicTacToe};
///
/// let game = TicTacToe::new();
/// let solution = attractor::solve(&game)?;
/// let strategy = Strategy::extract(&solution, &game.start(), Player::Two)?;
/// assert_eq!(strategy.get(&game.position([1])?), Some(&5));
/// strategy.verify(&game, Outcome::DRAW, &Budget::new())?;
/// # }
/// # Ok::<(), attractor::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Strategy<State, Move> {
    player: Player,
    start: State,
    moves: HashMap<State, Move>,
}

impl<State: Clone + Eq + std::hash::Hash, Move> Strategy<State, Move> {
    /// A strategy of your own, to be [verified](Self::verify) or drawn.
    pub fn new(
        player: Player,
        start: State,
        moves: impl IntoIterator<Item = (State, Move)>,
    ) -> Self {
        Self { player, start, moves: moves.into_iter().collect() }
    }

    /// The best moves of `player` from `start`, against every reply. They win, or hold the draw.
    ///
    /// # Errors
    ///
    /// [`Error::NoStrategy`] if the opponent wins, or any error of the solver.
    pub fn extract<G: Game<P, State = State, Move = Move>, P: Payoff>(
        solver: &(impl Solver<G, P> + ?Sized),
        start: &State,
        player: Player,
    ) -> Result<Self> {
        if solver.wins(start, !player)? {
            return Err(Error::NoStrategy { winner: Some(!player) });
        }
        Self::follow(solver.game(), player, start, &solver.budget().start()?, |state| {
            best_successor(solver, state)
        })
    }

    /// Records what `choose` plays in every position that the opponent can bring about.
    fn follow<G: Game<P, State = State, Move = Move>, P: Payoff>(
        game: &G,
        player: Player,
        start: &State,
        meter: &Meter,
        mut choose: impl FnMut(&State) -> Result<(Move, State)>,
    ) -> Result<Self> {
        let mut strategy = Self::new(player, start.clone(), []);
        let (mut waiting, mut seen) = (vec![start.clone()], HashSet::default());
        while let Some(state) = waiting.pop() {
            if game.outcome(&state).is_some() || !seen.insert(state.clone()) {
                continue;
            }
            let held = seen.capacity() + strategy.moves.capacity() + waiting.len();
            meter.tick(
                seen.len(),
                seen.len(),
                held * (size_of::<(State, Move)>() + meter.heap_of(game, &state)),
            )?;
            if game.player(&state) == player {
                let (action, next) = choose(&state).map_err(|error| timed_by(meter, error))?;
                strategy.moves.insert(state, action);
                waiting.push(next);
            } else {
                waiting.extend(moves(game, &state)?.into_iter().map(|(_, next)| next));
            }
        }
        Ok(strategy)
    }

    /// Whose strategy it is.
    pub fn player(&self) -> Player {
        self.player
    }

    /// Where it begins.
    pub fn start(&self) -> &State {
        &self.start
    }

    /// The move to play in `state`, if the strategy covers it.
    pub fn get(&self, state: &State) -> Option<&Move> {
        self.moves.get(state)
    }

    /// Every position that it covers with its move, in no particular order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&State, &Move)> {
        self.moves.iter()
    }
}
