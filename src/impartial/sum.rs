//! Several parts played side by side.

use std::fmt;

use super::Impartial;
use crate::error::Result;
use crate::game::Game;
use crate::held::Held;
use crate::moves::ensure_listable;
use crate::{Outcome, Player};

/// A move in a sum. Equal parts have the same moves, which are listed once.
///
/// It is written as the part and the move: `10>3+5`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Play<Part, Move> {
    /// The part that is played in.
    pub part: Part,
    /// The move there.
    pub action: Move,
}

impl<Part: fmt::Display, Move: fmt::Display> fmt::Display for Play<Part, Move> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}>{}", self.part, self.action)
    }
}

/// A state of a [`Sum`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "store", derive(serde::Serialize, serde::Deserialize))]
pub struct Position<Part> {
    parts: Vec<Part>,
    mover: Player,
}

impl<Part: Ord> Position<Part> {
    /// These parts, in any order, with `mover` to play.
    pub fn new(parts: impl IntoIterator<Item = Part>, mover: Player) -> Self {
        let mut parts: Vec<_> = parts.into_iter().collect();
        parts.sort_unstable();
        Self { parts, mover }
    }

    /// The parts, in ascending order.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }
}

/// Impartial rules as an ordinary [`Game`], for distances, sheets, play, pictures, misère and
/// loops.
///
/// Its positions are the product of its parts. [`Grundy`](super::Grundy) avoids that product, but
/// knows only the game in which the last move wins.
#[derive(Debug)]
pub struct Sum<'r, R: Impartial> {
    rules: Held<'r, R>,
    start: Position<R::Part>,
    is_misere: bool,
    folds_symmetry: bool,
}

impl<'r, R: Impartial> Sum<'r, R> {
    /// The game that starts from `parts`, with player One to move.
    pub fn new(rules: impl Into<Held<'r, R>>, parts: impl IntoIterator<Item = R::Part>) -> Self {
        Self {
            rules: rules.into(),
            start: Position::new(parts, Player::One),
            is_misere: false,
            folds_symmetry: true,
        }
    }

    /// With `true`, whoever cannot move wins.
    #[must_use]
    pub fn misere(self, is_misere: bool) -> Self {
        Self { is_misere, ..self }
    }

    /// With `false`, [`Impartial::canonical`] is not used, and parts with no move are kept.
    #[must_use]
    pub fn fold_symmetry(self, folds_symmetry: bool) -> Self {
        Self { folds_symmetry, ..self }
    }

    /// Whether whoever cannot move wins. Grundy values then say nothing about this game.
    pub fn is_misere(&self) -> bool {
        self.is_misere
    }

    /// The rules of each part.
    pub fn rules(&self) -> &R {
        &self.rules
    }

    fn has_move(&self, part: &R::Part) -> bool {
        self.rules.moves(part).next().is_some()
    }
}

impl<R: Impartial> Game for Sum<'_, R> {
    type State = Position<R::Part>;
    type Move = Play<R::Part, R::Move>;

    fn start(&self) -> Self::State {
        self.start.clone()
    }

    fn player(&self, position: &Self::State) -> Player {
        position.mover
    }

    fn successors(
        &self,
        position: &Self::State,
    ) -> impl Iterator<Item = (Self::Move, Self::State)> {
        let Position { parts, mover } = position;
        let distinct = (0..parts.len()).filter(|&at| at == 0 || parts[at - 1] != parts[at]);
        distinct.flat_map(move |at| {
            self.rules.moves(&parts[at]).map(move |(action, left)| {
                let others = parts[..at].iter().chain(&parts[at + 1..]).cloned();
                let play = Play { part: parts[at].clone(), action };
                (play, Position::new(others.chain(left), !*mover))
            })
        })
    }

    fn outcome(&self, position: &Self::State) -> Option<Outcome> {
        let winner = if self.is_misere { position.mover } else { !position.mover };
        (!position.parts.iter().any(|part| self.has_move(part))).then_some(Outcome::win(winner))
    }

    fn canonical(&self, Position { parts, mover }: Self::State) -> Self::State {
        if !self.folds_symmetry {
            return Position { parts, mover };
        }
        let live = parts.into_iter().filter(|part| self.has_move(part));
        Position::new(live.map(|part| self.rules.canonical(part)), mover)
    }
}

/// The moves after which the XOR of all values is 0. `values` has one for each of `parts`, and
/// `has_value` tests what a move leaves.
pub(super) fn winning_plays<R: Impartial>(
    rules: &R,
    parts: &[R::Part],
    values: &[u32],
    mut has_value: impl FnMut(&[R::Part], u32) -> Result<bool>,
) -> Result<Vec<Play<R::Part, R::Move>>> {
    debug_assert_eq!(parts.len(), values.len());
    let total = values.iter().fold(0, |sum, value| sum ^ value);
    let mut distinct: Vec<_> = parts.iter().zip(values).collect();
    distinct.sort_unstable();
    distinct.dedup();
    let (mut plays, mut left) = (Vec::new(), Vec::new());
    for (part, value) in distinct {
        for (count, (action, parts)) in (1..).zip(rules.moves(part)) {
            ensure_listable(count, part)?;
            left.clear();
            for part in parts {
                ensure_listable(left.len(), &part)?;
                left.push(part);
            }
            if has_value(&left, total ^ value)? {
                plays.push(Play { part: part.clone(), action });
            }
        }
    }
    Ok(plays)
}
