//! The value of the next heap, without trying every way to split it: the sparse-space method.
//!
//! Give each heap a colour: the parity of some bits of its value and perhaps of its size. In many
//! games the bits can be chosen so that one colour is *rare*. Two heaps of the same colour add up
//! to an even colour, so only the few splits with a rare heap can give an odd one. Trying those
//! settles every odd value. Each smaller even value is then looked for among the other splits, and
//! is nearly always found soon. Any choice of bits gives the right values; a good one is faster.

use super::HeapGame;
use crate::error::{Error, Result};

/// How many splits a scan tests at once, with vector instructions.
const LANES: usize = 64;
/// About how many splits a scan tests in the time that it takes to mark one.
const SCAN_SPEED: i64 = 8;
/// A heap that needs more scans than this makes the next ones mark more splits.
const SCANS_WORTH_MARKING: u32 = 3;
const VALUES: usize = 1 << u16::BITS;

/// A mask of [`features`]. A heap's colour is the parity of the bits under it.
#[derive(Clone, Copy, Default)]
struct Colouring(usize);

impl Colouring {
    #[inline]
    fn is_odd(self, heap: usize, value: u16) -> bool {
        (self.0 & features(heap, value)).count_ones() % 2 == 1
    }
}

#[inline]
fn features(heap: usize, value: u16) -> usize {
    usize::from(value) << 1 | heap & 1
}

pub(super) struct SparseSpace {
    /// Of heaps 0 and up.
    pub values: Vec<u16>,
    /// A power of two above every value, and so above the XOR of any two.
    bound: usize,
    splitting_takes: Vec<usize>,
    /// How many of the most uneven splits are always marked in `is_option`. A multiple of 4.
    marked: usize,
    colouring: Colouring,
    odd_is_rare: bool,
    /// The rare heaps in ascending order, with their values.
    rare: Vec<(u32, u16)>,
    /// For each value, whether an option of the next heap is known to have it.
    is_option: Box<[bool; VALUES]>,
}

impl SparseSpace {
    pub fn new(game: &HeapGame) -> Self {
        Self {
            values: vec![0],
            splitting_takes: game.splitting_takes().collect(),
            bound: 1,
            marked: 0,
            colouring: Colouring::default(),
            odd_is_rare: true,
            rare: Vec::new(),
            is_option: vec![false; VALUES].try_into().expect("the length is right"),
        }
    }

    pub fn bytes(&self) -> usize {
        VALUES + 2 * self.values.capacity() + 8 * self.rare.capacity()
    }

    /// Appends the value of the next heap.
    #[inline(always)]
    pub fn extend(&mut self, game: &HeapGame) -> Result<()> {
        let heap = self.values.len();
        self.is_option[..self.bound].fill(false);
        for take in &game.takes {
            if let Some(rest) = take.unsplit(heap as u64) {
                self.is_option[usize::from(self.values[rest as usize])] = true;
            }
        }
        for index in 0..self.splitting_takes.len() {
            self.mark_splits(heap.saturating_sub(self.splitting_takes[index]));
        }
        let (mut value, mut found) = (first_false(&self.is_option[..]), 0);
        while value < self.bound && self.scan_finds(value as u16) {
            value += 1 + first_false(&self.is_option[value + 1..]);
            found += 1;
        }
        debug_assert!(value <= self.bound, "every option is below the bound");
        Error::ensure_at_most(value, u16::MAX.into(), "as the Grundy value of a heap in a table")?;

        // Marking looks for all values at once, so it pays while many are missing.
        self.marked = if found > SCANS_WORTH_MARKING {
            self.marked + 4
        } else {
            self.marked.saturating_sub(4)
        };
        self.bound = self.bound.max((value + 1).next_power_of_two());
        crate::memory::push(&mut self.values, value as u16);
        self.note_if_rare(heap);
        Ok(())
    }

    /// Marks the splits of `rest` tokens that have a rare heap or a very small one.
    #[inline(always)]
    fn mark_splits(&mut self, rest: usize) {
        debug_assert!(self.marked.is_multiple_of(4));
        let Some(values) = self.values.get(1..rest) else { return };
        let is_option = &mut *self.is_option;
        for &(heap, value) in &self.rare {
            let Some(other) = values.get((rest - 1).wrapping_sub(heap as usize)) else { break };
            is_option[usize::from(value ^ other)] = true;
        }
        let (small, _) = values.as_chunks::<4>();
        let (_, large) = values.as_rchunks::<4>();
        for (small, large) in small.iter().zip(large.iter().rev()).take(self.marked / 4) {
            (0..4).for_each(|at| is_option[usize::from(small[at] ^ large[3 - at])] = true);
        }
    }

    /// Whether a split that is not marked gives the next heap an option of this value.
    #[inline(always)]
    fn scan_finds(&self, value: u16) -> bool {
        for take in &self.splitting_takes {
            let rest = self.values.len().saturating_sub(*take);
            let skipped = self.marked.min(rest.saturating_sub(1) / 4 * 4);
            if !self.colouring.is_odd(rest, value)
                && let Some(values) = self.values.get(1 + skipped..rest - skipped)
                && has_split(values, value)
            {
                return true;
            }
        }
        false
    }

    #[inline]
    fn note_if_rare(&mut self, heap: usize) {
        if self.colouring.is_odd(heap, self.values[heap]) == self.odd_is_rare {
            self.rare.push((heap as u32, self.values[heap]));
        }
    }

    /// Chooses the colouring that would have cost least for the heaps so far.
    pub fn recolour(&mut self) {
        let mut surplus = vec![0i64; 2 * self.bound];
        self.values.iter().enumerate().for_each(|(heap, &it)| surplus[features(heap, it)] += 1);
        walsh_hadamard(&mut surplus);
        // Now `surplus[bits]` is the count of even heaps less that of odd ones, in that colouring.
        let heaps = self.values.len() as i64;
        let cost = |bits: usize| {
            let (even, odd) = ((heaps + surplus[bits]) / 2, (heaps - surplus[bits]) / 2);
            // No split has the heap's own value, so a scan for it runs to the end. That scan is
            // made whenever the value's colour is even for the tokens that the take leaves.
            let scans = |take: &usize| if bits & take & 1 == 0 { even } else { odd };
            let of_take = |take| even.min(odd) + scans(take) / (2 * SCAN_SPEED);
            self.splitting_takes.iter().map(of_take).sum::<i64>()
        };
        let bits = (0..surplus.len()).min_by_key(|&bits| cost(bits)).unwrap_or(0);
        (self.colouring, self.odd_is_rare) = (Colouring(bits), surplus[bits] >= 0);
        self.rare.clear();
        (1..self.values.len()).for_each(|heap| self.note_if_rare(heap));
    }
}

/// The index of the first `false`, or the length if there is none.
#[inline(always)]
fn first_false(marks: &[bool]) -> usize {
    let words = marks.as_chunks::<8>().0.iter().map(|it| u64::from_le_bytes(it.map(u8::from)));
    for (index, word) in words.enumerate() {
        let unmarked = word ^ u64::from_le_bytes([1; 8]);
        if unmarked != 0 {
            return 8 * index + unmarked.trailing_zeros() as usize / 8;
        }
    }
    let checked = marks.len() / 8 * 8;
    checked + marks[checked..].iter().take_while(|&&mark| mark).count()
}

/// Whether two values that are equally far from the ends XOR to `value`.
#[inline(always)]
fn has_split(values: &[u16], value: u16) -> bool {
    #[inline(always)]
    fn any_pair(small: &[u16], large: &[u16], value: u16) -> bool {
        small.iter().zip(large.iter().rev()).fold(false, |found, (a, b)| found | (a ^ b == value))
    }
    let (small, small_end) = values[..values.len().div_ceil(2)].as_chunks::<LANES>();
    let (large_end, large) = values[values.len() / 2..].as_rchunks::<LANES>();
    for (small, large) in small.iter().zip(large.iter().rev()) {
        if any_pair(small, large, value) {
            return true;
        }
    }
    any_pair(small_end, large_end, value)
}

/// Replaces each entry by the sum of all, with a minus where two indices share an odd number of
/// bits.
fn walsh_hadamard(entries: &mut [i64]) {
    debug_assert!(entries.len().is_power_of_two());
    for half in (0..entries.len().ilog2()).map(|bit| 1 << bit) {
        for block in entries.chunks_mut(2 * half) {
            let (low, high) = block.split_at_mut(half);
            low.iter_mut().zip(high).for_each(|(a, b)| (*a, *b) = (*a + *b, *a - *b));
        }
    }
}
