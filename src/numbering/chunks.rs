//! Cutting a set of cells into parts that are small enough to look up in a table.

/// A board of up to `SMALL` cells has chunks of 12, and one of up to 32 has chunks of 8. A larger
/// board can be solved only with few pieces, so there each piece is a chunk.
///
/// A table has an *entry* for each chunk and each set of cells within it.
pub(super) struct Chunks<const CELLS: usize, const SMALL: usize>;

impl<const CELLS: usize, const SMALL: usize> Chunks<CELLS, SMALL> {
    pub const IS_SPARSE: bool = CELLS > 32;
    const WIDTH: usize = if CELLS <= SMALL { 12 } else { 8 };
    const COUNT: usize = CELLS.div_ceil(Self::WIDTH);

    pub const ENTRIES: usize =
        if Self::IS_SPARSE { 65 } else { Self::COUNT.next_power_of_two() << Self::WIDTH };
    /// The most members of a set that can lie below one of its chunks.
    pub const MOST_BELOW: usize =
        if Self::IS_SPARSE { 63 } else { Self::COUNT.saturating_sub(1) * Self::WIDTH };

    /// The cells that an entry stands for.
    pub fn cells(entry: usize) -> u64 {
        if Self::IS_SPARSE {
            1u64.unbounded_shl(entry as u32)
        } else {
            ((entry % (1 << Self::WIDTH)) as u64) << ((entry >> Self::WIDTH) * Self::WIDTH)
        }
    }

    /// Adds up `term` over the chunks of `set`. It is given each chunk's entry, and how many
    /// members lie below the chunk.
    #[inline(always)]
    pub fn sum(set: u64, term: impl Fn(usize, usize) -> u64) -> u64 {
        let mut sum = 0;
        if Self::IS_SPARSE {
            // An empty set needs no branch, since entry 64 stands for no cell.
            sum = term(set.trailing_zeros() as usize, 0);
            let (mut rest, mut below) = (set & set.wrapping_sub(1), 1);
            while rest != 0 {
                sum += term(rest.trailing_zeros() as usize, below);
                (rest, below) = (rest & (rest - 1), below + 1);
            }
        } else {
            for chunk in 0..Self::COUNT {
                let first = chunk * Self::WIDTH;
                let within = (set >> first) as usize % (1 << Self::WIDTH);
                let below = (set % (1 << first)).count_ones() as usize;
                sum += term((chunk << Self::WIDTH) + within, below);
            }
        }
        sum
    }
}
