//! Games that the crate was not tuned to, written as a user would write them.

pub mod chess;
pub mod lines;
pub mod loops;
pub mod othello;
pub mod quixo;

/// The numbers of the set bits, lowest first.
#[inline]
pub fn cells(mut set: u64) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let cell = (set != 0).then(|| set.trailing_zeros() as u8);
        set &= set.wrapping_sub(1);
        cell
    })
}
