//! Shifting, mirroring and turning a set of cells, a byte at a time.

use std::fmt;

use wide::u64x4;

#[derive(Clone)]
pub(super) struct Symmetry {
    width: u32,
    /// For each byte of a set, and each value of it: those cells mirrored within their lines, then
    /// transposed, then mirrored and transposed, and last all moved into the first line.
    images: Box<[[u64x4; 256]; 8]>,
    line_of: [u8; 64],
}

impl Symmetry {
    pub fn new(width: u32) -> Self {
        let cell = |line: u32, place: u32| 1u64.unbounded_shl(line * width + place);
        let mut images = Box::new([[u64x4::splat(0); 256]; 8]);
        for (byte, images) in (0..).zip(images.iter_mut()) {
            for cells in 1..256usize {
                let bit = 8 * byte + cells.trailing_zeros();
                let (line, place) = (bit / width, bit % width);
                let mirror = width - 1 - place;
                let own =
                    [cell(line, mirror), cell(place, line), cell(mirror, line), cell(0, place)];
                images[cells] = images[cells & (cells - 1)] | u64x4::from(own);
            }
        }
        Self { width, images, line_of: std::array::from_fn(|bit| bit as u8 / width as u8) }
    }

    /// The least of the images of `cells` that fit the board, each pushed into the first corner.
    #[inline(always)]
    pub fn least_image(&self, cells: u64) -> u64 {
        let width = self.width;
        let Some(last) = cells.checked_ilog2() else { return 0 };
        let [top, bottom] = [cells.trailing_zeros(), last].map(|bit| self.line_of[bit as usize]);
        let (cells, lines) = (cells >> (u32::from(top) * width), u32::from(bottom - top) + 1);
        let mut images = u64x4::splat(0);
        for (table, byte) in self.images.iter().zip(cells.to_le_bytes()) {
            images |= table[usize::from(byte)];
        }
        let [mirrored, transposed, both, places] = images.to_array();
        let (before, after) = (places.trailing_zeros(), places.leading_zeros() + width - 64);
        let places = width - before - after;

        let or_turned = |cells: u64, lines: u32, places: u32| {
            cells.min(cells.reverse_bits() >> (64 - (lines - 1) * width - places))
        };
        let upright = or_turned(cells >> before, lines, places).min(or_turned(
            mirrored >> after,
            lines,
            places,
        ));
        let sideways = or_turned(transposed >> (before * width), places, lines.min(width))
            .min(or_turned(both >> (after * width), places, lines.min(width)));
        std::hint::select_unpredictable(lines <= width, upright.min(sideways), upright)
    }
}

impl fmt::Debug for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Symmetry").finish_non_exhaustive()
    }
}
