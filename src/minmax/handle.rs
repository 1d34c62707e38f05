//! A reference that knows whether other threads hold one too.

use std::ops::Deref;

/// A thread that is alone takes no locks, which are a tenth of the time of a search.
pub(super) enum Handle<'a, T> {
    Alone(&'a mut T),
    Shared(&'a T),
}

impl<T> Deref for Handle<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        match self {
            Self::Alone(item) => item,
            Self::Shared(item) => item,
        }
    }
}

/// A handle to a part, as in `part!(table, .whole)`, from a mutable reference to a handle.
macro_rules! part {
    ($handle:expr, $($path:tt)+) => {
        match $handle {
            Handle::Alone(all) => Handle::Alone(&mut all $($path)+),
            Handle::Shared(all) => Handle::Shared(&all $($path)+),
        }
    };
}

pub(super) use part;
