//! Players take matches from a pile in turn.

use crate::impartial::HeapGame;
use crate::{Game, Outcome, Player, Result};

/// Whoever cannot take loses, so the last match wins; in misère play it is the other way round.
#[derive(Clone, Debug)]
pub struct Matchsticks {
    matches: u32,
    takes: Vec<u32>,
    is_misere: bool,
}

/// The matches that are left, and who takes next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "store", derive(serde::Serialize, serde::Deserialize))]
pub struct Pile {
    /// How many matches are left.
    pub left: u32,
    /// The player to move.
    pub mover: Player,
}

impl Matchsticks {
    /// A pile of `matches`, from which a move removes one of `takes`.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`](crate::Error::Invalid) if there is no take, or one is 0.
    pub fn new(matches: u32, takes: impl IntoIterator<Item = u32>) -> Result<Self> {
        Ok(Self { matches, takes: super::amounts("takes", takes)?, is_misere: false })
    }

    /// With `true`, whoever cannot take wins.
    #[must_use]
    pub fn misere(self, is_misere: bool) -> Self {
        Self { is_misere, ..self }
    }

    /// The same rules for any number of piles. `None` in misère play, which has no Grundy values.
    pub fn impartial(&self) -> Option<HeapGame> {
        HeapGame::subtraction(self.takes.iter().copied()).ok().filter(|_| !self.is_misere)
    }
}

impl Game for Matchsticks {
    type State = Pile;
    /// How many matches are taken.
    type Move = u32;

    fn start(&self) -> Pile {
        Pile { left: self.matches, mover: Player::One }
    }

    #[inline]
    fn player(&self, pile: &Pile) -> Player {
        pile.mover
    }

    #[inline]
    fn successors(&self, &Pile { left, mover }: &Pile) -> impl Iterator<Item = (u32, Pile)> {
        let takes = self.takes.iter().filter(move |&&take| take <= left);
        takes.map(move |&take| (take, Pile { left: left - take, mover: !mover }))
    }

    #[inline]
    fn outcome(&self, pile: &Pile) -> Option<Outcome> {
        let winner = if self.is_misere { pile.mover } else { !pile.mover };
        self.takes.iter().all(|&take| take > pile.left).then_some(Outcome::win(winner))
    }
}
