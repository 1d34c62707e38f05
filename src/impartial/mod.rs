//! Games in which both players have the same moves, and which fall apart into independent parts.
//!
//! Each part has a *Grundy value*. If the last move wins, the mover loses a sum of parts exactly
//! when the XOR of their values is 0, so parts are solved one by one and never multiplied out.
//!
//! | to | use |
//! |---|---|
//! | write the rules | [`Impartial`], or a ready [`HeapGame`] |
//! | find values and winning moves | [`Grundy`], or a [`HeapTable`] for huge heaps and periods |
//! | use the rest of the crate, or play misère | [`Sum`], which is a [`Game`](crate::Game) |

mod check;
mod exhaustive;
mod grundy;
mod heaps;
mod job;
mod memo;
mod search;
mod sum;
mod value_set;

use std::fmt::Debug;
use std::hash::Hash;

pub use check::check;
pub use grundy::Grundy;
pub use heaps::{HeapGame, HeapTable, Period, Remains};
pub use sum::{Play, Position, Sum};

/// The rules of an impartial game: whoever cannot move loses, and play cannot loop.
///
/// Only [`moves`](Self::moves) must be written. The other methods are knowledge: they make solving
/// faster and never change an answer. [`check`](check()) tests them against the rules.
///
/// ```
/// use attractor::impartial::{Grundy, Impartial};
///
/// /// Split a heap into two of different sizes.
/// struct Unequal;
///
/// impl Impartial for Unequal {
///     type Part = u32;
///     type Move = u32;
///
///     fn moves(&self, &heap: &u32) -> impl Iterator<Item = (u32, impl IntoIterator<Item = u32>)> {
///         (1..heap.div_ceil(2)).map(move |small| (small, [small, heap - small]))
///     }
/// }
///
/// assert_eq!(Grundy::new(&Unequal).value(&[13])?, 3);
/// # Ok::<(), attractor::Error>(())
/// ```
pub trait Impartial: Sync {
    /// A piece of a position that no move elsewhere can affect. It does not say whose turn it is.
    type Part: Clone + Ord + Hash + Debug + Send + Sync;
    /// How a move within a part is named in answers.
    type Move: Clone + Eq + Hash + Debug + Send + Sync;

    /// Each move in `part`, always in the same order, with the parts that it leaves in its place:
    /// none, one or several.
    fn moves(
        &self,
        part: &Self::Part,
    ) -> impl Iterator<Item = (Self::Move, impl IntoIterator<Item = Self::Part>)>;

    /// One representative of all the parts that mirror, rotate or shift into this one.
    #[inline]
    fn canonical(&self, part: Self::Part) -> Self::Part {
        part
    }

    /// Simpler parts whose sum has the same Grundy value: none at all, if that is known to be 0.
    /// Only [`Grundy`] uses them, so they need not have the same moves.
    #[inline]
    fn simplify(&self, part: Self::Part) -> impl IntoIterator<Item = Self::Part> {
        [part]
    }

    /// How hard the part is to solve, roughly, such as its count of free cells.
    ///
    /// With a size above 0, [`Grundy`] searches, small parts first, instead of visiting every part.
    /// It skips most of the game, and so may miss a loop. That suits boards, whose parts are too
    /// many to list, and not heaps.
    #[inline]
    fn size(&self, part: &Self::Part) -> u32 {
        let _ = part;
        0
    }
}
