//! The priorities and bounds of several moves at once, laid out for vector registers.

use crate::{Bounds, Candidate, Game, Goal, Player, Value};

/// How many moves are judged at once.
pub(super) const LANES: usize = 8;

/// A game that ranks its moves by a weighted sum. It is public only so that `fit`, in
/// `benches/peers`, can try other weights, and may change in any release.
pub trait Ranked: Game {
    /// The weights that [`Game::candidates`] uses.
    const WEIGHTS: &[i64];

    /// The candidates, ranked with `weight(n)` for the term `n`. Where that is a constant, it is
    /// compiled in.
    fn candidates_by(
        &self,
        state: &Self::State,
        goal: Goal,
        weight: impl Fn(usize) -> i64,
    ) -> impl Iterator<Item = Candidate<Self::Move, Self::State>>;
}

#[inline(always)]
pub(super) fn weigh<const N: usize>(terms: [i64; N], weight: impl Fn(usize) -> i64) -> i64 {
    // An iterator's `sum` might not be inlined, and a call would keep this out of vector registers.
    let mut sum = 0;
    for (term, amount) in terms.iter().enumerate() {
        sum += weight(term) * amount;
    }
    sum
}

/// A move's priority, and the least and the most that its mover gets.
pub(super) type Judgement = (i64, Value, Value);

#[derive(Clone, Copy)]
pub(super) struct Judgements {
    priority: [i64; LANES],
    worst: [Value; LANES],
    best: [Value; LANES],
}

impl Judgements {
    /// Every move leads to `value`.
    #[inline(always)]
    pub fn all(value: Value) -> Self {
        Self { priority: [0; LANES], worst: [value; LANES], best: [value; LANES] }
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, judgement: Judgement) {
        (self.priority[lane], self.worst[lane], self.best[lane]) = judgement;
    }

    #[inline(always)]
    pub fn candidate<Move, State>(
        &self,
        lane: usize,
        mover: Player,
        successor: (Move, State),
    ) -> Candidate<Move, State> {
        Candidate::from(successor)
            .bounds(Bounds::for_player(mover, self.worst[lane], self.best[lane]))
            .priority(self.priority[lane] as i32)
    }
}
