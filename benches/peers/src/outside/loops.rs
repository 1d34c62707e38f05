//! Small games of loops.

use attractor::{Game, Outcome, Player};

/// Mu Torere, on a star of this many points and its centre.
pub struct MuTorere(pub u8);

impl Game for MuTorere {
    /// The mover's stones, the empty place, and the mover. The centre has the number after the points.
    type State = (u32, u8, Player);
    type Move = u8;

    fn start(&self) -> Self::State {
        ((1 << (self.0 / 2)) - 1, self.0, Player::One)
    }

    fn player(&self, state: &Self::State) -> Player {
        state.2
    }

    fn successors(
        &self,
        &(own, empty, mover): &Self::State,
    ) -> impl Iterator<Item = (u8, Self::State)> {
        let (centre, theirs) = (self.0, ((2 << self.0) - 1) & !own & !(1 << empty));
        let beside =
            move |point: u8| 1u32 << ((point + 1) % centre) | 1 << ((point + centre - 1) % centre);
        let may_move = move |&from: &u8| match from {
            _ if own >> from & 1 == 0 => false,
            _ if empty == centre => beside(from) & theirs != 0,
            _ => from == centre || beside(from) >> empty & 1 == 1,
        };
        (0..=centre).filter(may_move).map(move |from| (from, (theirs, from, !mover)))
    }

    fn outcome(&self, state: &Self::State) -> Option<Outcome> {
        self.successors(state).next().is_none().then_some(Outcome::win(!state.2))
    }
}

/// Add 1 to 3 to a pile, or empty it. Whoever brings it to the goal wins.
pub struct Reset(pub u64);

impl Game for Reset {
    type State = (u64, Player);
    type Move = u64;

    fn start(&self) -> Self::State {
        (0, Player::One)
    }

    fn player(&self, state: &Self::State) -> Player {
        state.1
    }

    fn successors(&self, &(pile, mover): &Self::State) -> impl Iterator<Item = (u64, Self::State)> {
        [pile + 1, pile + 2, pile + 3, 0].into_iter().map(move |pile| (pile, (pile, !mover)))
    }

    fn outcome(&self, &(pile, mover): &Self::State) -> Option<Outcome> {
        (pile >= self.0).then_some(Outcome::win(!mover))
    }
}
