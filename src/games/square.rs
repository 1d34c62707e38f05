//! The lines and the eight symmetries of a square board of up to 16 cells, numbered row by row.

/// Both players' cells: the first's in the low half, the second's in the high half.
pub(super) type Cells = u32;

/// The rows, columns and diagonals, padded to a fixed number by repeating one.
pub(super) fn lines(size: u8) -> [u16; 16] {
    let line = |first: u8, step: u8| (0..size).map(|n| 1 << (first + n * step)).sum::<u16>();
    let mut lines = [line(0, size + 1); 16];
    lines[1] = line(size - 1, size - 1);
    for n in 0..size {
        lines[2 + 2 * usize::from(n)..][..2].copy_from_slice(&[line(n * size, 1), line(n, size)]);
    }
    lines
}

#[inline(always)]
pub(super) fn has_line(lines: &[u16; 16], cells: u16) -> bool {
    lines.iter().fold(false, |found, &line| found | (cells & line == line))
}

/// For each byte of a board and each of its values, what it adds to each of the eight images.
type Images = Box<[[[u32; 8]; 256]; 4]>;

#[derive(Clone, Debug)]
pub(super) struct Symmetries {
    as_bits: Images,
    as_ternary: Images,
    /// The first eight cells that each eight-digit ternary number stands for.
    from_ternary: Vec<Cells>,
}

const EIGHT_DIGITS: u32 = 3u32.pow(8);

impl Symmetries {
    /// With `is_folded` off, every image of a board is the board itself.
    pub fn new(size: u8, is_folded: bool) -> Self {
        debug_assert!(size * size <= 16);
        let image = |cell: u32, symmetry: usize| {
            let (size, symmetry) = (u32::from(size), if is_folded { symmetry } else { 0 });
            let flip = |n, bit| if symmetry & bit == 0 { n } else { size - 1 - n };
            let (row, column) = (flip(cell / size, 1), flip(cell % size, 2));
            if symmetry & 4 == 0 { row * size + column } else { column * size + row }
        };
        let images = |weight: fn(u32, u32) -> u32| {
            let mut images: Images = Box::new([[[0; 8]; 256]; 4]);
            for bit in (0..32).filter(|bit| bit % 16 < u32::from(size * size)) {
                let weights: [u32; 8] =
                    std::array::from_fn(|symmetry| weight(image(bit % 16, symmetry), bit / 16));
                let (table, flag) = (&mut images[bit as usize / 8], 1 << (bit % 8));
                for byte in 0..flag {
                    table[byte + flag] =
                        std::array::from_fn(|symmetry| table[byte][symmetry] + weights[symmetry]);
                }
            }
            images
        };
        let mut from_ternary = vec![0];
        for cell in 0..8 {
            let with = |player: u32| {
                from_ternary.iter().map(move |cells| cells | 1 << (cell + 16 * player))
            };
            from_ternary.extend(with(0).chain(with(1)).collect::<Vec<_>>());
        }
        Self {
            as_bits: images(|cell, player| 1 << (cell + 16 * player)),
            as_ternary: images(|cell, player| (1 + player) * 3u32.pow(cell)),
            from_ternary,
        }
    }

    #[inline(always)]
    pub fn least_image(&self, cells: Cells) -> Cells {
        least(&self.as_bits, cells)
    }

    /// The least of a board's images, read as ternary numbers.
    #[inline(always)]
    pub fn index(&self, cells: Cells) -> u32 {
        least(&self.as_ternary, cells)
    }

    /// The board whose index this is, if there is one.
    #[inline(always)]
    pub fn board_at(&self, index: u32) -> Option<Cells> {
        let digits = |digits: u32| self.from_ternary.get(digits as usize);
        let cells = digits(index % EIGHT_DIGITS)? | digits(index / EIGHT_DIGITS)? << 8;
        (self.index(cells) == index).then_some(cells)
    }
}

#[inline(always)]
fn least(images: &Images, cells: Cells) -> u32 {
    let part = |byte: usize| &images[byte][(cells >> (8 * byte) & 0xff) as usize];
    let (a, b, c, d) = (part(0), part(1), part(2), part(3));
    let mut least = u32::MAX;
    for symmetry in 0..8 {
        least = least.min(a[symmetry] + b[symmetry] + c[symmetry] + d[symmetry]);
    }
    least
}
