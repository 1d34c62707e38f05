//! Games on heaps of tokens, where a move takes some from one heap and may split the rest.

mod period;
mod sparse;
mod table;

use std::fmt;

pub use period::Period;
pub use table::HeapTable;

use super::Impartial;
use crate::error::{Error, Result};

/// A subtraction game or an octal game. Its parts are the sizes of heaps.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HeapGame {
    /// In ascending order of tokens.
    takes: Vec<Take>,
}

/// How many tokens a move may take, and how many heaps it may then leave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Take {
    tokens: u64,
    may_empty: bool,
    may_shrink: bool,
    may_split: bool,
}

impl Take {
    fn new(tokens: u64, digit: u32) -> Self {
        let [may_empty, may_shrink, may_split] = [1, 2, 4].map(|bit| digit & bit != 0);
        Self { tokens, may_empty, may_shrink, may_split }
    }

    /// What this leaves of `heap` without splitting it, if that is allowed.
    #[inline]
    fn unsplit(self, heap: u64) -> Option<u64> {
        let rest = heap.checked_sub(self.tokens)?;
        (if rest == 0 { self.may_empty } else { self.may_shrink }).then_some(rest)
    }
}

/// A move in a [`HeapGame`]: the smaller and the larger heap that it leaves, with 0 for none. It is
/// written `3+5`, `8` or `0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Remains(pub u64, pub u64);

impl fmt::Display for Remains {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self(0, heap) => write!(f, "{heap}"),
            Self(smaller, larger) => write!(f, "{smaller}+{larger}"),
        }
    }
}

impl HeapGame {
    /// The game with this code, such as `0.77` for Kayles.
    ///
    /// The k-th digit after the point is about taking k tokens. It adds up 1 if that may leave
    /// nothing, 2 if it may leave one heap, and 4 if it may leave two. A 4 before the point lets a
    /// move split a heap and take nothing.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if `code` is not of that form.
    pub fn octal(code: &str) -> Result<Self> {
        let digits = match code.trim().split_once('.') {
            Some(("" | "0", digits)) if !digits.is_empty() => Some(format!("0{digits}")),
            Some(("4", digits)) => Some(format!("4{digits}")),
            _ => None,
        };
        let takes = digits.and_then(|digits| {
            let take = |(tokens, digit): (u64, char)| Some(Take::new(tokens, digit.to_digit(8)?));
            (0..).zip(digits.chars()).map(take).collect::<Option<Vec<_>>>()
        });
        let mut takes = takes.ok_or_else(|| {
            Error::Invalid(format!(
                "{code:?} is not an octal code: \
                 write 0 or 4, a point, and digits from 0 to 7, as in 0.77"
            ))
        })?;
        takes.retain(|take| take.may_empty || take.may_shrink || take.may_split);
        Ok(Self { takes })
    }

    /// The game in which a move takes one of `takes` from a heap.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if there is no take, or one is 0.
    pub fn subtraction(takes: impl IntoIterator<Item = u32>) -> Result<Self> {
        let mut takes: Vec<_> = takes.into_iter().collect();
        takes.sort_unstable();
        takes.dedup();
        if takes.first().is_none_or(|&least| least == 0) {
            let reason = format!("the takes must be one or more numbers above 0, not {takes:?}");
            return Err(Error::Invalid(reason));
        }
        Ok(Self { takes: takes.into_iter().map(|take| Take::new(take.into(), 3)).collect() })
    }

    /// The numbers of tokens that a move may take as it splits a heap.
    fn splitting_takes(&self) -> impl Iterator<Item = usize> {
        self.takes.iter().filter(|take| take.may_split).map(|take| take.tokens as usize)
    }
}

impl Impartial for HeapGame {
    type Part = u64;
    type Move = Remains;

    #[inline]
    fn moves(&self, &heap: &u64) -> impl Iterator<Item = (Remains, impl IntoIterator<Item = u64>)> {
        let remains = self.takes.iter().flat_map(move |take| {
            let rest = if take.may_split { heap.saturating_sub(take.tokens) } else { 0 };
            let splits = (1..rest / 2 + 1).map(move |smaller| Remains(smaller, rest - smaller));
            take.unsplit(heap).map(|rest| Remains(0, rest)).into_iter().chain(splits)
        });
        remains.map(|it| (it, [it.0, it.1].into_iter().filter(|&heap| heap > 0)))
    }
}
