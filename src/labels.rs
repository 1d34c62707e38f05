//! The text of positions and moves.

use std::fmt::Debug;

pub(crate) type Labeller<'a, T> = Box<dyn Fn(&T) -> String + 'a>;

/// The label that a position or a move has until the caller gives another.
pub(crate) fn by_debug<'a, T: Debug>() -> Labeller<'a, T> {
    Box::new(|item| format!("{item:?}"))
}
