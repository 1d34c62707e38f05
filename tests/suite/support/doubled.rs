//! Arenas with symmetries: each position also comes mirrored, and with the players exchanged.

use attractor::{Game, Payoff, Player, Score};
use proptest::prelude::*;

use super::{Spot, TestArena, arenas};

/// One of the four copies of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Twin {
    pub spot: Spot,
    pub is_mirrored: bool,
    pub is_exchanged: bool,
}

/// Moves cross between the copies. `canonical` folds the mirror image, and if `EXCHANGES` also the
/// exchange of the players.
#[derive(Clone, Debug)]
pub struct Doubled<P, const EXCHANGES: bool = true> {
    pub arena: TestArena,
    /// Decides which moves cross, and which copy is canonical.
    pub salt: u64,
    pub payoff: fn(i32) -> P,
}

impl<P, const EXCHANGES: bool> Doubled<P, EXCHANGES> {
    pub fn twins(&self) -> Vec<Twin> {
        let copies = |spot| {
            (0..4).map(move |copy| Twin {
                spot,
                is_mirrored: copy % 2 == 1,
                is_exchanged: copy > 1,
            })
        };
        self.arena.spots().into_iter().flat_map(copies).collect()
    }

    fn coin(&self, toss: usize) -> bool {
        self.salt >> (toss % 61) & 1 == 1
    }
}

impl<P: Payoff, const EXCHANGES: bool> Game<P> for Doubled<P, EXCHANGES> {
    type State = Twin;
    type Move = usize;

    const EXCHANGES_PLAYERS: bool = EXCHANGES;

    fn start(&self) -> Twin {
        Twin { spot: self.arena.start(), is_mirrored: self.coin(1), is_exchanged: self.coin(2) }
    }

    fn player(&self, twin: &Twin) -> Player {
        let mover = self.arena.player(&twin.spot);
        if twin.is_exchanged { !mover } else { mover }
    }

    fn successors(&self, twin: &Twin) -> impl Iterator<Item = (usize, Twin)> {
        let follow = |(action, spot): (usize, Spot)| Twin {
            spot,
            is_mirrored: twin.is_mirrored ^ self.coin(5 * twin.spot.0 + action),
            is_exchanged: twin.is_exchanged ^ self.coin(7 * twin.spot.0 + action + 3),
        };
        let mut nexts: Vec<_> = self.arena.successors(&twin.spot).map(follow).collect();
        if twin.is_mirrored {
            nexts.reverse();
        }
        nexts.into_iter().enumerate()
    }

    fn outcome(&self, twin: &Twin) -> Option<P> {
        // The lowest score has no opposite.
        let score = self.arena.outcome(&twin.spot)?.0.max(-i32::MAX);
        Some((self.payoff)(if twin.is_exchanged { -score } else { score }))
    }

    fn canonical(&self, twin: Twin) -> Twin {
        let is_exchanged = if EXCHANGES { self.coin(twin.spot.0) } else { twin.is_exchanged };
        Twin { is_mirrored: false, is_exchanged, ..twin }
    }
}

/// Scored games made from [`arenas`] of up to `most` positions.
pub fn doubled<const EXCHANGES: bool>(
    most: usize,
) -> impl Strategy<Value = Doubled<Score, EXCHANGES>> {
    (arenas(most), any::<u64>()).prop_map(|(arena, salt)| Doubled { arena, salt, payoff: Score })
}
