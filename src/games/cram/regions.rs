//! Cutting a set of free cells down to the regions that decide its Grundy value.

use super::Cram;

/// The regions of a set of cells. `joined` is first split at the `needless` slots, since that can
/// make more cells spare. Each piece then loses those and goes to `parted`, to be split again.
pub(super) struct Regions<'g> {
    game: &'g Cram,
    needless: u64,
    joined: u64,
    parted: u64,
}

impl Iterator for Regions<'_> {
    type Item = u64;

    #[inline(always)]
    fn next(&mut self) -> Option<u64> {
        let game = self.game;
        loop {
            if self.parted != 0 {
                let region = game.any_region(self.parted, game.has_next);
                self.parted ^= region;
                if !game.can_be_mirrored(region) {
                    return Some(region);
                }
            } else if self.joined != 0 {
                let region = game.any_region(self.joined, game.has_next & !self.needless);
                self.joined ^= region;
                self.parted = game.without_spare_cells(region);
            } else {
                return None;
            }
        }
    }
}

impl Cram {
    /// `cells` moved one step in each of the four directions. Directions 0 and 1 are opposite, and
    /// so are 2 and 3.
    #[inline(always)]
    fn steps(&self, cells: u64) -> [u64; 4] {
        let (width, has_next) = (self.width, self.has_next);
        [(cells & has_next) << 1, cells >> 1 & has_next, cells << width, cells >> width]
    }

    #[inline(always)]
    fn neighbours(&self, cells: u64) -> u64 {
        self.steps(cells).into_iter().fold(0, |all, step| all | step)
    }

    /// Call a cell with one free neighbour a leaf, and that neighbour a hub. Any other cell that
    /// touches only hubs is spare: whatever a domino on it does, one on the hub's leaf does too.
    #[inline(always)]
    fn without_spare_cells(&self, free: u64) -> u64 {
        let [a, b, c, d] = self.steps(free);
        let leaves = free & (a ^ b ^ c ^ d) & !(a & b | c & d);
        // Each hub keeps its first leaf.
        let (mut hubs, mut kept) = (0, 0);
        for direction in 0..4 {
            let new_hubs = self.steps(leaves)[direction] & free & !hubs;
            hubs |= new_hubs;
            kept |= self.steps(new_hubs)[direction ^ 1];
        }
        let others = free & !hubs & !kept;
        hubs | kept | others & self.neighbours(others)
    }

    /// Where a square of four has two opposite corners that touch nothing else, each of the other
    /// two cells may as well have one of them to itself. Returns the first cells of the square's
    /// slots along lines, which are then not needed.
    #[inline(always)]
    fn needless_slots(&self, free: u64) -> u64 {
        let [before, after, above, below] = self.steps(free);
        let (first, last) = (free & after & !before, (free & before & !after) >> 1);
        let (top, bottom) = (below & !above, above & !below);
        let squares = first & top & (last & bottom >> 1) >> self.width
            | last & top >> 1 & (first & bottom) >> self.width;
        squares | squares << self.width
    }

    /// One connected region of `free`. Slots along lines connect only if they start in `along`.
    #[inline(always)]
    fn any_region(&self, free: u64, along: u64) -> u64 {
        // From the middle it takes fewer steps to reach every cell.
        let later = free & u64::MAX << free.ilog2().midpoint(free.trailing_zeros());
        let (along, mut region) = (free & free >> 1 & along, later.isolate_lowest_one());
        let grown = |region: u64| {
            let across = (region << self.width | region >> self.width) & free;
            region | across | (region & along) << 1 | region >> 1 & along
        };
        for _ in 0..3 {
            region = grown(region);
        }
        loop {
            let smaller = grown(grown(region));
            region = grown(smaller);
            if region == free || region == smaller {
                return region;
            }
        }
    }

    /// The independent regions, without their spare cells. Those that a mirror strategy shows to
    /// have the value 0 are left out.
    #[inline(always)]
    pub(super) fn regions(&self, free: u64) -> Regions<'_> {
        let free = self.without_spare_cells(free);
        let needless = self.needless_slots(free);
        let (joined, parted) = if needless == 0 { (0, free) } else { (free, 0) };
        Regions { game: self, needless, joined, parted }
    }

    /// Whether every domino can be answered by its image under a half turn, which wins.
    #[inline(always)]
    fn can_be_mirrored(&self, region: u64) -> bool {
        let (first, last) = (region.trailing_zeros(), region.ilog2());
        let is_palindrome =
            |bits: u64, last: u32| bits.reverse_bits() >> (63 - last) == bits >> first;
        if !is_palindrome(region, last) {
            return false;
        }
        // The half turn takes cell `i` to `first + last - i`. It must not overlap a domino's image.
        let is_own_image = |starts: u64, step: u32| {
            (first + last)
                .checked_sub(step)
                .is_some_and(|it| it % 2 == 0 && starts >> (it / 2) & 1 == 1)
        };
        let (along, across) = self.slots(region);
        !is_own_image(region, 0)
            && !is_own_image(along, 1)
            && !is_own_image(across, self.width)
            && is_palindrome(along, last - 1)
    }
}
