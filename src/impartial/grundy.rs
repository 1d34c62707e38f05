//! Grundy values and winning moves, for any impartial game.

use super::job::Job;
use super::memo::Memo;
use super::search::search;
use super::sum::winning_plays;
use super::value_set::ValueSet;
use super::{Impartial, Play};
use crate::budget::Budget;
use crate::error::Result;

/// Solves sums of parts where the last move wins, and remembers each part for later questions.
///
/// The budget is for each question, and one thread is used.
pub struct Grundy<'r, R: Impartial> {
    rules: &'r R,
    budget: Budget,
    memo: Memo<R::Part>,
}

impl<'r, R: Impartial> Grundy<'r, R> {
    /// A solver with the default budget.
    pub fn new(rules: &'r R) -> Self {
        Self::with_budget(rules, &Budget::new())
    }

    /// A solver that stays within `budget`.
    pub fn with_budget(rules: &'r R, budget: &Budget) -> Self {
        Self { rules, budget: budget.clone(), memo: Memo::new() }
    }

    /// The Grundy value of the sum of `parts`. The mover wins unless it is 0.
    ///
    /// # Errors
    ///
    /// [`Error::Loop`](crate::Error::Loop) if a part can come back,
    /// [`Error::Stopped`](crate::Error::Stopped) at a limit of the budget, or
    /// [`Error::TooLarge`](crate::Error::TooLarge) if a part has too many moves to list.
    pub fn value(&mut self, parts: &[R::Part]) -> Result<u32> {
        let mut job = self.job()?;
        parts.iter().try_fold(0, |sum, part| Ok(sum ^ job.value(part)?))
    }

    /// Whether the sum of `parts` has this value. In a game with [sizes](Impartial::size) that is
    /// quicker than finding the value, so ask about 0 to learn only whether the mover loses.
    ///
    /// # Errors
    ///
    /// As [`value`](Self::value).
    pub fn has_value(&mut self, parts: &[R::Part], value: u32) -> Result<bool> {
        self.job()?.has_value(parts, value)
    }

    /// Every move that wins the sum of `parts`, in the order of [`Sum`](super::Sum)'s moves.
    ///
    /// # Errors
    ///
    /// As [`value`](Self::value).
    pub fn winning_moves(&mut self, parts: &[R::Part]) -> Result<Vec<Play<R::Part, R::Move>>> {
        let mut job = self.job()?;
        let values = match parts {
            // A move must match the value of the other parts, so a lone part's own is not needed.
            [_] => vec![0],
            _ => parts.iter().map(|part| job.value(part)).collect::<Result<_>>()?,
        };
        winning_plays(job.rules, parts, &values, |left, value| job.has_value(left, value))
    }

    /// How many parts have a known value.
    pub fn positions(&self) -> u64 {
        self.memo.parts().len() as u64
    }

    fn job(&mut self) -> Result<Job<'_, R>> {
        Ok(Job::new(self.rules, &mut self.memo, self.budget.start()?))
    }
}

impl<R: Impartial> Job<'_, R> {
    pub(super) fn value(&mut self, part: &R::Part) -> Result<u32> {
        let mut pieces = Vec::new();
        self.for_each_piece([part.clone()], |piece| pieces.push(piece))?;
        self.value_of_pieces(&pieces)
    }

    pub(super) fn has_value(&mut self, parts: &[R::Part], value: u32) -> Result<bool> {
        let mut pieces = Vec::new();
        self.tick()?;
        self.for_each_piece(parts.iter().cloned(), |piece| pieces.push(piece))?;
        pieces.sort_by_key(|piece| self.rules.size(piece));
        let Some((largest, others)) = pieces.split_last() else { return Ok(value == 0) };
        let needed = value ^ self.value_of_pieces(others)?;
        Ok(search(self, largest, ValueSet::only(0).xor(needed))? == Some(needed))
    }

    fn value_of_pieces(&mut self, pieces: &[R::Part]) -> Result<u32> {
        pieces.iter().try_fold(0, |sum, piece| {
            Ok(sum ^ search(self, piece, None)?.expect("the exact value was asked for"))
        })
    }
}
