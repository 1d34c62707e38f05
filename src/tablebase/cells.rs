//! An array of small numbers, packed into words that threads can change at once.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::error::Result;
use crate::platform::{prefer_huge_pages, prefetch};
use crate::storage::Code;

/// The words that are written between two checks of the budget.
const WORDS_PER_CHECK: usize = 1 << 18;

/// How cells lie in a word: 8 of 8 bits at first, then 7 of 9 bits, 6 of 10, and so on to 2 of 32.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Packing {
    per_word: usize,
    bits: u32,
    /// The lowest bit of each cell.
    ones: u64,
}

impl Packing {
    /// The tightest that can tell this many `codes` apart.
    pub fn for_codes(codes: usize) -> Self {
        let per_word = 64 / codes.next_power_of_two().ilog2().clamp(8, 32);
        let bits = 64 / per_word;
        let ones = (0..per_word).map(|cell| 1 << (cell * bits)).sum();
        Self { per_word: per_word as usize, bits, ones }
    }

    /// The bytes that `len` cells take.
    pub fn memory(self, len: usize) -> usize {
        len.div_ceil(self.per_word).saturating_mul(size_of::<u64>())
    }

    /// A cell's word, and its shift within it.
    #[inline(always)]
    fn locate(self, cell: usize) -> (usize, u32) {
        // Nearly all games take this branch, which needs no division.
        if self.per_word == 8 {
            (cell / 8, cell as u32 % 8 * 8)
        } else {
            (cell / self.per_word, (cell % self.per_word) as u32 * self.bits)
        }
    }

    #[inline(always)]
    fn mask(self) -> u64 {
        (1 << self.bits) - 1
    }

    #[inline(always)]
    fn extract(self, word: u64, shift: u32) -> Code {
        (word >> shift & self.mask()) as Code
    }
}

pub(crate) struct Cells {
    words: Vec<AtomicU64>,
    len: usize,
    packing: Packing,
}

impl Cells {
    /// `len` zeros. It calls `check` with the memory that it will take, before and while it works.
    pub fn new(len: usize, packing: Packing, check: impl Fn(usize) -> Result<()>) -> Result<Self> {
        let mut cells = Self { words: Vec::new(), len, packing };
        cells.grow(packing, check)?;
        Ok(cells)
    }

    fn grow(&mut self, packing: Packing, check: impl Fn(usize) -> Result<()>) -> Result<()> {
        let (words, memory) = (self.len.div_ceil(packing.per_word), packing.memory(self.len));
        check(memory)?;
        self.words.reserve_exact(words - self.words.len());
        prefer_huge_pages(&self.words);
        while self.words.len() < words {
            let len = words.min(self.words.len() + WORDS_PER_CHECK);
            self.words.resize_with(len, AtomicU64::default);
            check(memory)?;
        }
        Ok(())
    }

    /// Whether `code` fits in a cell.
    pub fn can_hold(&self, code: Code) -> bool {
        u64::from(code) <= self.packing.mask()
    }

    /// Repacks in place, so that `code` fits. If `check` fails, the contents are lost.
    pub fn widen(&mut self, code: Code, check: impl Fn(usize) -> Result<()>) -> Result<()> {
        let wider = Packing::for_codes(code as usize + 1);
        self.grow(wider, &check)?;
        // Cells only move up, so going down overwrites none that is still to be read.
        for word in (0..self.words.len()).rev() {
            let cells = word * wider.per_word..self.len.min((word + 1) * wider.per_word);
            let codes = cells.rev().map(|cell| u64::from(self.get(cell)));
            self.words[word] = codes.fold(0, |word, code| word << wider.bits | code).into();
            if word % WORDS_PER_CHECK == 0 {
                check(self.memory())?;
            }
        }
        self.packing = wider;
        Ok(())
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn memory(&self) -> usize {
        size_of_val(self.words.as_slice())
    }

    #[inline(always)]
    pub fn get(&self, cell: usize) -> Code {
        let (word, shift) = self.packing.locate(cell);
        self.packing.extract(self.words[word].load(Relaxed), shift)
    }

    #[inline(always)]
    pub fn prefetch(&self, cell: usize) {
        prefetch(&self.words[self.packing.locate(cell).0]);
    }

    /// Replaces a cell by what `change` makes of it, if anything, and returns the new code.
    #[inline(always)]
    pub fn update(&self, cell: usize, change: impl Fn(Code) -> Option<Code>) -> Option<Code> {
        let (word, shift) = self.packing.locate(cell);
        let (word, mut seen) = (&self.words[word], self.words[word].load(Relaxed));
        loop {
            let old = self.packing.extract(seen, shift);
            let new = change(old)?;
            debug_assert!(self.can_hold(new));
            let changed = seen ^ u64::from(old ^ new) << shift;
            match word.compare_exchange_weak(seen, changed, Relaxed, Relaxed) {
                Ok(_) => return Some(new),
                Err(now) => seen = now,
            }
        }
    }

    /// Writes `codes` to the cells from `first` on, which must hold zeros.
    #[inline(always)]
    pub fn fill(&self, first: usize, codes: impl Iterator<Item = Code>) {
        let ((mut word, mut shift), mut packed) = (self.packing.locate(first), 0);
        let flush = |word: usize, packed| {
            if packed != 0 {
                self.words[word].fetch_or(packed, Relaxed);
            }
        };
        for (cell, code) in (first..).zip(codes) {
            debug_assert!(self.can_hold(code) && self.get(cell) == 0);
            packed |= u64::from(code) << shift;
            shift += self.packing.bits;
            if shift + self.packing.bits > 64 {
                flush(word, packed);
                (word, shift, packed) = (word + 1, 0, 0);
            }
        }
        flush(word, packed);
    }

    /// Adds those of `cells` that hold `code` to `found`, nearly in order. It compares a whole word
    /// at a time.
    pub fn find(&self, cells: Range<usize>, code: Code, found: &mut Vec<usize>) {
        let Packing { per_word, bits, ones } = self.packing;
        let (pattern, tops) = (ones * u64::from(code), ones << (bits - 1));
        let rest = tops - ones;
        let words = self.packing.locate(cells.start).0..self.packing.locate(cells.end - 1).0 + 1;
        // A cell has room for the matches of eight words, which then share one hard branch.
        for (first, words) in words.clone().step_by(8).zip(self.words[words].chunks(8)) {
            let mut matches = words.iter().rfold(0, |matches, word| {
                let differences = word.load(Relaxed) ^ pattern;
                // The sum carries into a cell's top bit if any lower bit differs.
                let equal = !(((differences & rest) + rest) | differences) & tops;
                matches << 1 | equal >> (bits - 1)
            });
            while matches != 0 {
                let bit = matches.trailing_zeros();
                let cell = (first + (bit % bits) as usize) * per_word + (bit / bits) as usize;
                if cells.contains(&cell) {
                    found.push(cell);
                }
                matches &= matches - 1;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn widening_keeps_every_cell_and_adds_little_memory() {
        let mut expected: Vec<Code> = (0..1001).map(|cell| cell * 37 % 256).collect();
        let mut cells = Cells::new(1001, Packing::for_codes(0), |_| Ok(())).unwrap();
        cells.fill(500, expected[500..].iter().copied());
        cells.fill(0, expected[..500].iter().copied());
        for (bits, memory) in [(8, 1144), (9, 1336), (10, 1608), (12, 2008), (16, 2672), (21, 4008)]
        {
            let code = 1 << bits;
            assert!(cells.can_hold(code - 1) && !cells.can_hold(code));
            cells.widen(code, |_| Ok(())).unwrap();
            assert_eq!(cells.memory(), memory);
            expected[bits] = cells.update(bits, |_| Some(code)).unwrap();
            assert!((0..1001).map(|cell| cells.get(cell)).eq(expected.iter().copied()));
            for code in [0, 111, code] {
                let mut found = Vec::new();
                cells.find(3..1001, code, &mut found);
                found.sort_unstable();
                assert!((3..1001).filter(|&cell| expected[cell] == code).eq(found));
            }
        }
    }
}
