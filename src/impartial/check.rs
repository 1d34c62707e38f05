//! Tests an impartial game's knowledge against its rules.

use super::Impartial;
use super::job::Job;
use super::memo::Memo;
use crate::budget::Budget;
use crate::error::{Error, Fault, Result};

/// The rules with no knowledge.
struct Bare<'r, R>(&'r R);

impl<R: Impartial> Impartial for Bare<'_, R> {
    type Part = R::Part;
    type Move = R::Move;

    fn moves(
        &self,
        part: &R::Part,
    ) -> impl Iterator<Item = (R::Move, impl IntoIterator<Item = R::Part>)> {
        self.0.moves(part)
    }
}

/// Tests that [`canonical`](Impartial::canonical) and [`simplify`](Impartial::simplify) keep the
/// Grundy value of every part that play can reach from `start`, and that there is no loop. Returns
/// how many parts that is. It uses no knowledge, so start small.
///
/// # Errors
///
/// [`Error::Refuted`] names a part that a hook gets wrong. Also [`Error::Loop`] and
/// [`Error::Stopped`].
pub fn check<R: Impartial>(rules: &R, start: R::Part, budget: &Budget) -> Result<u64> {
    let (bare, mut memo) = (Bare(rules), Memo::new());
    let mut job = Job::new(&bare, &mut memo, budget.start()?);
    job.exhaust(start)?;
    let mut reachable: Vec<_> = job.memo.parts().cloned().collect();
    reachable.sort_unstable();
    for part in &reachable {
        let value = job.value(part)?;
        for (fault, hook, parts) in [
            (Fault::Canonical, "canonical", vec![rules.canonical(part.clone())]),
            (Fault::Simplify, "simplify", rules.simplify(part.clone()).into_iter().collect()),
        ] {
            if !job.has_value(&parts, value)? {
                let reason = format!(
                    "`{hook}` turns {part:?}, whose Grundy value is {value}, \
                     into {parts:?}, which has another"
                );
                return Err(Error::slip(fault, reason));
            }
        }
    }
    Ok(reachable.len() as u64)
}
