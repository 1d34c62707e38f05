//! The errors for hooks of [`Indexed`] that contradict the rules.

use std::fmt::Debug;

use crate::error::{Error, Fault};
use crate::indexed::Indexed;
use crate::payoff::Payoff;

/// `next` follows `state`, but its index is past the end of the stage of `state`.
#[cold]
pub(super) fn misplaced<G: Indexed<P>, P: Payoff>(
    game: &G,
    state: &G::State,
    next: &G::State,
) -> Error {
    let index = game.index(next);
    if index >= game.index_count() {
        return leads_to_unused(state, index);
    }
    let reason = format!("`stages` puts {state:?} in an earlier stage than its successor {next:?}");
    Error::slip(Fault::Index, reason)
}

#[cold]
pub(super) fn leads_to_unused(state: &impl Debug, index: u64) -> Error {
    let reason = format!("`index` of a successor of {state:?} is {index}, which is not in use");
    Error::slip(Fault::Index, reason)
}

#[cold]
pub(super) fn overlooked(state: &impl Debug) -> Error {
    Error::slip(
        Fault::Predecessors,
        format!("`predecessors` of a successor of {state:?} misses it"),
    )
}

#[cold]
pub(super) fn unsteady(index: u64) -> Error {
    Error::slip(Fault::Unstable, format!("`state_at({index})` gives a state only some of the time"))
}
