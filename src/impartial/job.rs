//! The work on one question: what the search and the exhaustive method share.

use std::hash::Hash;

use super::Impartial;
use super::memo::Memo;
use crate::budget::Meter;
use crate::error::Result;
use crate::memory::heap_of;
use crate::moves::ensure_listable;

pub(super) struct Job<'j, R: Impartial> {
    pub rules: &'j R,
    pub memo: &'j mut Memo<R::Part>,
    /// The memory of unfinished work.
    pub stack_bytes: usize,
    meter: Meter<'j>,
    /// How many parts have had their moves listed.
    expanded: usize,
    steps: usize,
}

impl<'j, R: Impartial> Job<'j, R> {
    pub fn new(rules: &'j R, memo: &'j mut Memo<R::Part>, meter: Meter<'j>) -> Self {
        Self { rules, memo, stack_bytes: 0, meter, expanded: 0, steps: 0 }
    }

    /// Visits the *pieces* of `parts`: the simplified and canonical forms that the memo knows.
    #[inline(always)]
    pub fn for_each_piece(
        &self,
        parts: impl IntoIterator<Item = R::Part>,
        mut visit: impl FnMut(R::Part),
    ) -> Result<()> {
        let mut count = 0;
        for part in parts {
            for piece in self.rules.simplify(part) {
                count += 1;
                ensure_listable(count, &piece)?;
                visit(self.rules.canonical(piece));
            }
        }
        Ok(())
    }

    /// Checks the budget and the limit on moves. `count` is the moves of `part` listed so far.
    #[inline(always)]
    pub fn count_move(&mut self, count: usize, part: &R::Part) -> Result<()> {
        if count.is_multiple_of(256) {
            self.tick()?;
        }
        ensure_listable(count, part)
    }

    /// Counts a part as expanded, and checks the budget.
    #[inline(always)]
    pub fn count_part(&mut self) -> Result<()> {
        self.expanded += 1;
        self.tick()
    }

    /// The memo, once the budget is sure to allow it one more entry.
    #[inline(always)]
    pub fn memo_with_room(&mut self) -> Result<&mut Memo<R::Part>> {
        if self.memo.is_full() {
            self.meter.check(self.expanded as u64, self.bytes())?;
        }
        Ok(self.memo)
    }

    #[inline(always)]
    pub fn tick(&mut self) -> Result<()> {
        self.steps += 1;
        self.meter.tick(self.steps, self.expanded, self.bytes())
    }

    #[inline(always)]
    fn bytes(&self) -> usize {
        self.memo.bytes() + self.stack_bytes
    }
}

/// The memory that `parts` take on a stack, whose `Vec` may be half empty.
#[inline]
pub(super) fn bytes_of<Part: Hash>(parts: &[Part]) -> usize {
    2 * size_of_val(parts) + parts.iter().map(heap_of).sum::<usize>()
}
