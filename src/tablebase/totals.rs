//! Counting the results in a range of indices, in memory or in files.

use std::cmp::Reverse;
use std::ops::{Bound, Range, RangeBounds};

use crate::budget::Budget;
use crate::error::Result;
use crate::shifts::Tasks;
use crate::value::Value;

/// Tables are read in pages of this many indices.
const PAGE: u64 = 1 << 18;

/// The results of a tablebase's positions, for the player to move. Finals count if they have an index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MoverCounts {
    /// The mover wins.
    pub won: u64,
    /// Nobody wins.
    pub drawn: u64,
    /// The mover loses.
    pub lost: u64,
    /// The plies of the longest win, by either player, unless all are drawn.
    pub longest: Option<u32>,
}

/// A tablebase that can be read in order of index.
pub(crate) trait Pages: Sync {
    /// Visits the used ones of `indices`, with their values for the mover.
    fn read(&self, indices: Range<u64>, visit: impl FnMut(u64, Value)) -> Result<()>;
}

/// The `number`th page of `indices`.
fn page(indices: &Range<u64>, number: usize) -> Range<u64> {
    let start = indices.start + number as u64 * PAGE;
    start..indices.end.min(start + PAGE)
}

fn page_count(indices: &Range<u64>) -> usize {
    indices.end.saturating_sub(indices.start).div_ceil(PAGE) as usize
}

#[derive(Default)]
pub(crate) struct Totals {
    /// Lost, drawn and won.
    counts: [u64; 3],
    /// The plies, the index and the value of the first of the longest wins.
    longest: Option<(u32, Reverse<u64>, Value)>,
}

impl Totals {
    /// Counts those of `indices` that are below `index_count`.
    pub fn of(
        pages: &impl Pages,
        (indices, index_count): (impl RangeBounds<u64>, u64),
        budget: &Budget,
    ) -> Result<Self> {
        let start = match indices.start_bound() {
            Bound::Included(&start) => start,
            Bound::Excluded(&start) => start.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let end = match indices.end_bound() {
            Bound::Included(&end) => end.saturating_add(1),
            Bound::Excluded(&end) => end,
            Bound::Unbounded => index_count,
        };
        let (indices, meter) = (start..end.min(index_count), budget.start()?);
        let (tasks, mut total) = (Tasks::new(page_count(&indices)), Self::default());
        while tasks.are_left() {
            meter.check(0, 0)?;
            for part in tasks.shift(budget, |shift| {
                let mut part = Self::default();
                for number in shift {
                    pages.read(page(&indices, number), |index, value| part.add(index, value))?;
                }
                Ok(part)
            })? {
                total.counts = [0, 1, 2].map(|result| total.counts[result] + part.counts[result]);
                total.longest = total.longest.max(part.longest);
            }
        }
        Ok(total)
    }

    /// Indices come in rising order.
    #[inline(always)]
    fn add(&mut self, index: u64, value: Value) {
        self.counts[(value.0.signum() + 1) as usize] += 1;
        // A draw, which may be every other value, gives 0 here with no branch.
        let plies = value.magnitude().0.wrapping_neg() as u32 % crate::value::POINT as u32;
        if self.longest.is_none_or(|longest| plies > longest.0) && value != Value::DRAW {
            self.longest = Some((plies, Reverse(index), value));
        }
    }

    pub fn counts(&self) -> MoverCounts {
        let [lost, drawn, won] = self.counts;
        MoverCounts { won, drawn, lost, longest: self.longest.map(|longest| longest.0) }
    }

    /// The index of the first of the longest wins, and its value for the mover.
    pub fn longest_win(&self) -> Option<(u64, Value)> {
        self.longest.map(|(_, Reverse(index), value)| (index, value))
    }
}
