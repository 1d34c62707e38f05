//! Shifting, mirroring and turning a set of cells, by looking up a few of them at a time.

use std::fmt;

use wide::u64x4;

/// So many cells are looked up at once. More would take the tables out of the fastest cache.
const CHUNK: u32 = 6;

/// A set as it is, mirrored within its lines, transposed, and mirrored and then transposed.
#[derive(Clone, Copy, Default)]
struct Images {
    /// Lane 0 would be the set itself, so instead it has the cells projected onto the first line.
    forward: u64x4,
    /// With the order of the bits reversed, which is a half turn.
    backward: u64x4,
}

impl Images {
    #[inline(always)]
    fn union(self, other: Self) -> Self {
        Self { forward: self.forward | other.forward, backward: self.backward | other.backward }
    }
}

#[derive(Clone)]
pub(super) struct Symmetry {
    width: u32,
    /// For each chunk of the board, the images of each set of its cells.
    tables: Vec<[Images; 1 << CHUNK]>,
    line_of: [u8; 64],
}

impl Symmetry {
    pub fn new(width: u32, cells: u32) -> Self {
        let cell = |line: u32, place: u32| 1u64.unbounded_shl(line * width + place);
        let images_of = |bit: u32| {
            let (line, place, mirror) = (bit / width, bit % width, width - 1 - bit % width);
            let [own, a, b, c] =
                [cell(line, place), cell(line, mirror), cell(place, line), cell(mirror, line)];
            let backward = [own, a, b, c].map(u64::reverse_bits).into();
            Images { forward: [cell(0, place), a, b, c].into(), backward }
        };
        let table = |first: u32| {
            let mut table = [Images::default(); 1 << CHUNK];
            for set in 1..table.len() {
                table[set] = table[set & (set - 1)].union(images_of(first + set.trailing_zeros()));
            }
            table
        };
        let tables = (0..cells).step_by(CHUNK as usize).map(table).collect();
        Self { width, tables, line_of: std::array::from_fn(|bit| bit as u8 / width as u8) }
    }

    /// The least of the images of `cells` that fit the board, each pushed into the first corner.
    #[inline(always)]
    pub fn least_image(&self, cells: u64) -> u64 {
        let width = self.width;
        let Some(last) = cells.checked_ilog2() else { return 0 };
        let [top, bottom] = [cells.trailing_zeros(), last].map(|bit| self.line_of[bit as usize]);
        let (cells, lines) = (cells >> (u32::from(top) * width), u32::from(bottom - top) + 1);
        let (mut images, mut rest) = (Images::default(), cells);
        for table in &self.tables {
            images = images.union(table[rest as usize % table.len()]);
            rest >>= CHUNK;
        }
        let (mut forward, backward) = (images.forward.to_array(), images.backward.to_array());
        let places = std::mem::replace(&mut forward[0], cells);
        let (before, after) = (places.trailing_zeros(), places.leading_zeros() + width - 64);
        let places = width - before - after;

        // An image's bounding box starts at bit `start`, and spans `length` bits.
        let least = |image: usize, start: u32, length: u32| {
            (forward[image] >> start).min(backward[image] >> (64 - start - length))
        };
        let length = (lines - 1) * width + places;
        let upright = least(0, before, length).min(least(1, after, length));
        let length = (places - 1) * width + lines.min(width);
        let sideways = least(2, before * width, length).min(least(3, after * width, length));
        std::hint::select_unpredictable(lines <= width, upright.min(sideways), upright)
    }
}

impl fmt::Debug for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Symmetry").finish_non_exhaustive()
    }
}
