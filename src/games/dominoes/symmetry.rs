//! The mirror images of a rectangular board.

#[derive(Clone, Debug)]
pub(super) struct Mirrors {
    /// For each byte of a board and each of its values, what it adds to the three other images.
    images: Vec<[[u128; 3]; 256]>,
}

impl Mirrors {
    pub fn new(rows: u32, columns: u32) -> Self {
        let mut images = vec![[[0; 3]; 256]; (rows * columns).div_ceil(8) as usize];
        for cell in 0..rows * columns {
            let (row, column) = (cell / columns, cell % columns);
            let (far_row, far_column) = (rows - 1 - row, columns - 1 - column);
            let targets = [(far_row, column), (row, far_column), (far_row, far_column)];
            let (table, flag) = (&mut images[cell as usize / 8], 1 << (cell % 8));
            for byte in 0..flag {
                table[byte + flag] = std::array::from_fn(|n| {
                    table[byte][n] | 1 << (targets[n].0 * columns + targets[n].1)
                });
            }
        }
        Self { images }
    }

    #[inline(always)]
    pub fn least_image(&self, cells: u128) -> u128 {
        let mut images = [0; 3];
        for (table, byte) in self.images.iter().zip(cells.to_le_bytes()) {
            images = std::array::from_fn(|n| images[n] | table[usize::from(byte)][n]);
        }
        cells.min(images[0]).min(images[1].min(images[2]))
    }
}
