//! How many pieces of each kind there can be, and what the counters can show.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Add, Mul};

/// A combination's number must fit a `u16`, in which `u16::MAX` stands for none.
pub(super) const MAX_COMBINATIONS: usize = u16::MAX as usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Slot {
    Kind(usize),
    Counter(usize),
}

/// The amount in each slot that is not 0.
pub(super) type Combination = BTreeMap<Slot, u32>;

/// Some combinations of pieces on the board and of counts, wherever the pieces stand.
///
/// Start from [`pieces`] and [`count`]. `a + b` is either, and `a * b` is both at once. What is not
/// mentioned is 0, and what both factors mention is added up.
///
/// ```
/// use attractor::numbering::{count, pieces};
///
/// // Two stones, each of which is black, white or still in the box.
/// let stone = pieces(0, [1]) + pieces(1, [1]) + count(0, [1]);
/// assert_eq!(stone.clone() * stone.clone(), stone.times(2));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Material(
    /// `None` if there are too many, which is reported when the numbering is built.
    pub(super) Option<BTreeSet<Combination>>,
);

/// Any one of these `amounts` of a `kind` of piece, on the board.
pub fn pieces(kind: usize, amounts: impl IntoIterator<Item = u32>) -> Material {
    Material::of(Slot::Kind(kind), amounts)
}

/// Any one of these `values` on a `counter`, such as the pieces in a hand or whose turn it is.
pub fn count(counter: usize, values: impl IntoIterator<Item = u32>) -> Material {
    Material::of(Slot::Counter(counter), values)
}

impl Material {
    /// The product of this many copies.
    #[must_use]
    pub fn times(self, copies: u8) -> Self {
        let nothing = Self::listing([Combination::new()]);
        std::iter::repeat_n(self, copies.into()).fold(nothing, Mul::mul)
    }

    fn of(slot: Slot, amounts: impl IntoIterator<Item = u32>) -> Self {
        let combination = |amount| (amount > 0).then_some((slot, amount)).into_iter().collect();
        Self::listing(amounts.into_iter().map(combination))
    }

    fn listing(combinations: impl IntoIterator<Item = Combination>) -> Self {
        // Repeats count towards a limit too, so that an endless or huge list is refused quickly.
        const MAX_LISTED: usize = 16 * MAX_COMBINATIONS;
        let mut set = BTreeSet::new();
        let fits = combinations.into_iter().enumerate().all(|(listed, combination)| {
            set.insert(combination);
            set.len() <= MAX_COMBINATIONS && listed < MAX_LISTED
        });
        Self(fits.then_some(set))
    }
}

impl Add for Material {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let both = self.0.zip(other.0);
        both.map_or(Self(None), |(first, second)| Self::listing(first.into_iter().chain(second)))
    }
}

impl Mul for Material {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let Some((first, second)) = self.0.zip(other.0) else { return Self(None) };
        Self::listing(first.iter().flat_map(|a| second.iter().map(move |b| together(a, b))))
    }
}

fn together(first: &Combination, second: &Combination) -> Combination {
    let mut both = first.clone();
    for (&slot, &amount) in second {
        let total = both.entry(slot).or_default();
        *total = total.saturating_add(amount);
    }
    both
}
