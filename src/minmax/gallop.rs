//! Choosing the threshold of the next test.

/// Picks thresholds that close in on a number. Tests close to it reuse most of each other's work,
/// so the first few creep outward from a guess; later ones stride, and at worst bisect.
#[derive(Default)]
pub(super) struct Gallop {
    tests: u32,
}

impl Gallop {
    const CREEPING_TESTS: u32 = 8;

    /// A threshold in `low + 1..=high`.
    pub fn next(&mut self, guess: i64, low: i64, high: i64) -> i64 {
        debug_assert!(low < high);
        let stride = 1 << self.tests.saturating_sub(Self::CREEPING_TESTS).min(60);
        self.tests += 1;
        let middle = (low + 1).midpoint(high);
        if guess <= low {
            (low + stride).min(middle)
        } else if guess > high {
            (high + 1 - stride).max(middle)
        } else {
            guess
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Gallop;

    #[test]
    fn a_gallop_finds_near_numbers_at_once_and_far_ones_soon() {
        for (number, most_tests) in [(0, 2), (3, 5), (-3, 4), (1 << 30, 80), (-987_654_321, 80)] {
            let (mut gallop, mut low, mut high) = (Gallop::default(), -1 << 31, 1 << 31);
            while low < high {
                let threshold = gallop.next(0, low, high);
                assert!((low + 1..=high).contains(&threshold) && gallop.tests <= most_tests);
                if number >= threshold { low = threshold } else { high = threshold - 1 }
            }
            assert_eq!(low, number);
        }
    }
}
