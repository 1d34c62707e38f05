//! The trait that describes a game.

use std::fmt::Debug;
use std::hash::Hash;

use crate::error::{Error, Result};
use crate::knowledge::{Bounds, Candidate, Goal, Unranked};
use crate::payoff::{Outcome, Payoff};
use crate::value::Player;
use crate::window::Window;

/// The rules of a two-player game of perfect information.
///
/// The first four methods are the rules, and all that you must write; the [crate's front
/// page](crate) shows a whole game. Extra turns, passes, scores and loops need no tricks, and
/// endless play is a draw.
///
/// The others are *knowledge*: they make solving faster and never change an answer.
/// [`check`](crate::check()) tests them against the rules.
///
/// # Scored games
///
/// A game is won, drawn or lost, unless it is written `impl Game<Score> for ...` and its `outcome`
/// returns an `Option<`[`Score`](crate::Score)`>`. Code for both kinds takes
/// `<G: Game<P>, P: Payoff>`.
pub trait Game<P: Payoff = Outcome>: Sync {
    /// Everything that decides how play can go on, including whose turn it is.
    type State: Clone + Eq + Hash + Debug + Send + Sync;
    /// How a move is named in answers.
    type Move: Clone + Eq + Hash + Debug + Send + Sync;

    /// Whether [`canonical`](Self::canonical) may also exchange the players. Where it then returns
    /// a state with the other mover, One plays Two's part in it, and the value is swapped.
    const EXCHANGES_PLAYERS: bool = false;

    /// The position before the first move.
    fn start(&self) -> Self::State;

    /// The player to move.
    fn player(&self, state: &Self::State) -> Player;

    /// Each legal move with the state that it leads to, always in the same order. Ties between
    /// equally good moves go to the first.
    ///
    /// This is never asked about a final state, and must give a move for any other.
    fn successors(&self, state: &Self::State) -> impl Iterator<Item = (Self::Move, Self::State)>;

    /// The result, if the game is over.
    fn outcome(&self, state: &Self::State) -> Option<P>;

    /// One representative of all the states that mirror or rotate into this one, so that they are
    /// solved once.
    ///
    /// The representative has the same mover and outcome, and the same successors up to symmetry.
    /// With [`EXCHANGES_PLAYERS`](Self::EXCHANGES_PLAYERS) it may instead have the other mover, even
    /// in a final, and the opposite outcome.
    #[inline]
    fn canonical(&self, state: Self::State) -> Self::State {
        state
    }

    /// A range that is sure to hold the value of a state that is not final.
    ///
    /// [`Minmax`](crate::Minmax) asks before it expands a state, and skips the state if the range
    /// answers its question.
    #[inline]
    fn bounds(&self, state: &Self::State) -> Bounds {
        let _ = state;
        Bounds::UNKNOWN
    }

    /// [`bounds`](Self::bounds), for a search that only wants to know whether the value lies below,
    /// within or above `window`. Write this instead where knowing that saves work. Any true bounds
    /// are a right answer.
    #[inline(always)]
    fn bounds_for(&self, state: &Self::State, window: Window) -> Bounds {
        let _ = window;
        self.bounds(state)
    }

    /// The moves that [`Minmax`](crate::Minmax) should try, with their priorities.
    ///
    /// Any move may be left out as long as a best one stays. For [`Goal::Value`] that is a move
    /// that keeps the whole value; for [`Goal::Score`] one that keeps the score will do.
    #[inline]
    fn candidates(
        &self,
        state: &Self::State,
        goal: Goal,
    ) -> impl Iterator<Item = Candidate<Self::Move, Self::State>> {
        let _ = goal;
        Unranked(self.successors(state))
    }

    /// The state packed into 64 bits, without loss: no two states share a key.
    ///
    /// [`Minmax`](crate::Minmax) then stores a position in 8 bytes where its bounds are small
    /// numbers, and otherwise in 32. Keys that leave their high bits zero pack best.
    #[inline]
    fn key(&self, state: &Self::State) -> Option<u64> {
        let _ = state;
        None
    }

    /// [`key`](Self::key), for a state that needs up to 128 bits. Write one or the other.
    #[inline(always)]
    fn wide_key(&self, state: &Self::State) -> Option<u128> {
        self.key(state).map(u128::from)
    }

    /// The bytes of heap that a state owns, for the [memory limit](crate::Budget::memory).
    ///
    /// Without it they are estimated, from what the state's `Hash` visits and, under glibc's
    /// allocator, from what a clone allocates. State them where both would miss something.
    #[inline]
    fn heap_size(&self, state: &Self::State) -> Option<usize> {
        let _ = state;
        None
    }
}

/// A game stripped of its knowledge: only the four rules and `heap_size` are left. Use it to see
/// what a hook gains, or to count positions without folding symmetry.
#[derive(Clone, Copy, Debug)]
pub struct Plain<'g, G>(pub &'g G);

impl<G: Game<P>, P: Payoff> Game<P> for Plain<'_, G> {
    type State = G::State;
    type Move = G::Move;

    fn start(&self) -> G::State {
        self.0.start()
    }

    #[inline]
    fn player(&self, state: &G::State) -> Player {
        self.0.player(state)
    }

    #[inline]
    fn successors(&self, state: &G::State) -> impl Iterator<Item = (G::Move, G::State)> {
        self.0.successors(state)
    }

    #[inline]
    fn outcome(&self, state: &G::State) -> Option<P> {
        self.0.outcome(state)
    }

    #[inline]
    fn heap_size(&self, state: &G::State) -> Option<usize> {
        self.0.heap_size(state)
    }
}

/// The state that `moves` lead to from `state`.
///
/// # Errors
///
/// [`Error::IllegalMove`], or [`Error::GameOver`] if the game ends before the moves do.
pub fn replay<G: Game<P>, P: Payoff>(
    game: &G,
    state: G::State,
    moves: impl IntoIterator<Item = G::Move>,
) -> Result<G::State> {
    moves.into_iter().try_fold(state, |state, action| {
        if game.outcome(&state).is_some() {
            return Err(Error::game_over(&state));
        }
        let next =
            game.successors(&state).find(|(legal, _)| *legal == action).map(|(_, next)| next);
        next.ok_or_else(|| Error::IllegalMove {
            action: format!("{action:?}"),
            state: format!("{state:?}"),
        })
    })
}
