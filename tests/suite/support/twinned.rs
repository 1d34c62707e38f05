//! An arena without scores, in which every position has a twin with the players exchanged.

use attractor::{Game, Outcome, Player};

use super::{Spot, TestArena};

/// Some moves cross over to the twins, so play can return to a position with the other colours.
#[derive(Clone, Debug)]
pub struct Twinned {
    pub arena: TestArena,
    /// Keys are shifted up this far, or there are none.
    pub key_shift: Option<u32>,
}

impl Twinned {
    pub fn states(&self) -> Vec<(Spot, bool)> {
        self.arena.spots().into_iter().flat_map(|spot| [(spot, false), (spot, true)]).collect()
    }
}

impl Game for Twinned {
    type State = (Spot, bool);
    type Move = usize;
    const EXCHANGES_PLAYERS: bool = true;

    fn start(&self) -> Self::State {
        (self.arena.start(), false)
    }

    fn player(&self, (spot, is_twin): &Self::State) -> Player {
        if *is_twin { !self.arena.player(spot) } else { self.arena.player(spot) }
    }

    fn successors(
        &self,
        (spot, is_twin): &Self::State,
    ) -> impl Iterator<Item = (usize, Self::State)> {
        let crosses = move |next: Spot| (spot.0 + next.0).is_multiple_of(3);
        self.arena
            .successors(spot)
            .map(move |(action, next)| (action, (next, is_twin ^ crosses(next))))
    }

    fn outcome(&self, (spot, is_twin): &Self::State) -> Option<Outcome> {
        let winner = Player::ahead_at(self.arena.outcome(spot)?.0);
        Some(winner.map_or(Outcome::DRAW, |it| Outcome::win(if *is_twin { !it } else { it })))
    }

    fn canonical(&self, (spot, _): Self::State) -> Self::State {
        (spot, false)
    }

    fn wide_key(&self, (spot, is_twin): &Self::State) -> Option<u128> {
        Some((2 * spot.0 as u128 + u128::from(*is_twin)) << self.key_shift?)
    }
}
