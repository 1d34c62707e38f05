//! Listing a state's moves.

use std::hash::Hash;

use smallvec::SmallVec;

use crate::error::{Error, Result};
use crate::game::Game;
use crate::memory::heap_of;
use crate::payoff::Payoff;

const MAX_MOVES: usize = 1 << 24;
const MAX_BYTES: usize = 1 << 30;

/// A move, and the state that it leads to.
pub(crate) type Successor<G, P> = (<G as Game<P>>::Move, <G as Game<P>>::State);

/// A list to fill in plain loops, for [`Game::successors`]. It allocates nothing for up to `INLINE`
/// moves, and grows past that as a `Vec` does. [`new`](Self::new) makes room for 64, and
/// `Moves::<_, _, 200>::default()` for another number.
///
/// ```
/// use attractor::moves::Moves;
///
/// /// Take from one heap, or the same from both.
/// fn successors([a, b]: [u8; 2]) -> impl Iterator<Item = ([u8; 2], [u8; 2])> {
///     let mut moves = Moves::new();
///     for take in 1..=a.max(b) {
///         for [from_a, from_b] in [[take, 0], [0, take], [take, take]] {
///             if from_a <= a && from_b <= b {
///                 moves.push([from_a, from_b], [a - from_a, b - from_b]);
///             }
///         }
///     }
///     moves.into_iter()
/// }
/// assert_eq!(successors([2, 3]).count(), 7);
/// assert_eq!(successors([100, 100]).count(), 300);
/// ```
#[derive(Clone, Debug)]
pub struct Moves<Move, State, const INLINE: usize = 64>(SmallVec<(Move, State), INLINE>);

impl<Move, State> Moves<Move, State> {
    /// An empty list.
    #[inline]
    pub fn new() -> Self {
        Self::default()
    }
}

impl<Move, State, const INLINE: usize> Moves<Move, State, INLINE> {
    /// Adds a move, and the state that it leads to.
    #[inline]
    pub fn push(&mut self, action: Move, next: State) {
        self.0.push((action, next));
    }

    /// Whether there is no move yet, as when a player must pass or need not capture.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<Move, State, const INLINE: usize> Default for Moves<Move, State, INLINE> {
    #[inline]
    fn default() -> Self {
        Self(SmallVec::new())
    }
}

impl<Move, State, const INLINE: usize> IntoIterator for Moves<Move, State, INLINE> {
    type Item = (Move, State);
    type IntoIter = smallvec::IntoIter<(Move, State), INLINE>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

/// Refuses a state whose successors are too many or too large. `next` is the `count`th of them.
#[inline(always)]
pub(crate) fn ensure_listable<State: Hash>(count: usize, next: &State) -> Result<()> {
    #[cold]
    fn ensure(count: usize, bytes_each: usize) -> Result<()> {
        Error::ensure_at_most(count, MAX_MOVES, "moves from one state")?;
        Error::ensure_at_most(
            count.saturating_mul(bytes_each),
            MAX_BYTES,
            "bytes in the successors of one state",
        )
    }
    if count % 1024 == 1 && count > 1 {
        ensure(count, size_of::<State>() + heap_of(next))
    } else {
        Ok(())
    }
}

/// Visits the moves of a state that is not final, and returns how many there are.
#[inline(always)]
pub(crate) fn for_each_move<G: Game<P>, P: Payoff>(
    game: &G,
    state: &G::State,
    mut visit: impl FnMut(G::Move, G::State),
) -> Result<usize> {
    let mut count = 0;
    for (action, next) in game.successors(state) {
        count += 1;
        ensure_listable(count, &next)?;
        visit(action, next);
    }
    if count == 0 { Err(Error::stuck(state)) } else { Ok(count) }
}

/// The successors of any state. A final has none.
pub(crate) fn moves<G: Game<P>, P: Payoff>(
    game: &G,
    state: &G::State,
) -> Result<Vec<(G::Move, G::State)>> {
    let mut moves = Vec::new();
    if game.outcome(state).is_none() {
        for_each_move(game, state, |action, next| moves.push((action, next)))?;
    }
    Ok(moves)
}
