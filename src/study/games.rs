//! Counting the ways in which a game can be played.

use std::fmt;

use crate::budget::Meter;
use crate::error::Result;
use crate::memory::filled;
use crate::storage::{Edges, parts_of};
use crate::wording::grouped;

/// The counts are added up this many decimal digits at a time.
const DIGITS_PER_PASS: usize = 18;
const BASE: u128 = 10u128.pow(DIGITS_PER_PASS as u32);
/// A count that needs over [`FREE_PASSES`] is exact only if its passes visit at most this many
/// moves.
const MOST_WORK: usize = 1 << 28;
const FREE_PASSES: usize = 8;
/// Of a longer count, only the length is printed.
const DIGITS_SHOWN: usize = 30;

/// How many different games can be played from a position. No symmetry is folded.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Games {
    /// The exact number, in decimal digits.
    Exactly(String),
    /// Finitely many, but too many to count digit by digit.
    Huge {
        /// About how many digits the number has.
        digits: u64,
    },
    /// Play can loop.
    Endless,
}

impl fmt::Display for Games {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exactly(count) if count.len() <= DIGITS_SHOWN => f.pad(&grouped(count)),
            Self::Exactly(count) => f.pad(&format!("a number of {} digits", grouped(count.len()))),
            Self::Huge { digits } => {
                f.pad(&format!("a huge number, of about {} digits", grouped(digits)))
            }
            Self::Endless => f.pad("endless, since play can loop"),
        }
    }
}

/// The paths from position 0 to a final. Folding keeps every move, and so keeps their number.
pub(super) fn count(moves: &Edges, held: usize, meter: &Meter) -> Result<Games> {
    let memory = held + moves.len() * size_of::<(u64, f64, u32, u32)>();
    let tick = |step| meter.tick(step, moves.len(), memory);
    meter.check(moves.len() as u64, memory)?;
    // In many games every move leads to a position that was found later, so try without sorting.
    let last_first = (0..moves.len() as u32).rev();
    if let Some(games) = add_up(moves, last_first, |position, next| next > position, tick)? {
        return Ok(games);
    }
    let Some(order) = finals_first(moves, tick)? else { return Ok(Games::Endless) };
    Ok(add_up(moves, order.iter().copied(), |_, _| true, tick)?.expect("nothing is refused"))
}

/// Counts the paths from each position in `order`, unless it meets a move that `is_in_order`
/// refuses.
///
/// Each pass finds the next digits of every position's count, lowest first, as in long addition.
/// So the memory does not grow with the length of the numbers.
fn add_up(
    moves: &Edges,
    order: impl Iterator<Item = u32> + Clone,
    is_in_order: impl Fn(usize, usize) -> bool,
    tick: impl Fn(usize) -> Result<()>,
) -> Result<Option<Games>> {
    let (mut digits, mut carries) = (filled(moves.len(), || 0u64), filled(moves.len(), || 0u32));
    let mut groups = Vec::new();
    loop {
        for (step, position) in order.clone().enumerate() {
            tick(step)?;
            let ends_here = groups.is_empty() & moves.of(position).is_empty();
            let mut total = u128::from(carries[position as usize] + u32::from(ends_here));
            for next in nexts(moves, position) {
                if !is_in_order(position as usize, next) {
                    return Ok(None);
                }
                total += u128::from(digits[next]);
            }
            let carry = if total < BASE { 0 } else { total / BASE };
            digits[position as usize] = (total - carry * BASE) as u64;
            carries[position as usize] = carry as u32;
        }
        groups.push(format!("{:0DIGITS_PER_PASS$}", digits[0]));
        if carries.iter().all(|&carry| carry == 0) {
            groups.reverse();
            return Ok(Some(Games::Exactly(groups.concat().trim_start_matches('0').into())));
        }
        if groups.len() == FREE_PASSES {
            let digits = logarithm(moves, order.clone(), &tick)? as u64 + 1;
            if digits / DIGITS_PER_PASS as u64 > (MOST_WORK / moves.edge_count()) as u64 {
                return Ok(Some(Games::Huge { digits }));
            }
        }
    }
}

fn nexts(moves: &Edges, position: u32) -> impl Iterator<Item = usize> + Clone {
    moves.of(position).iter().map(|&target| parts_of(target).0 as usize)
}

/// Every position after all that it leads to, unless there is a loop.
fn finals_first(moves: &Edges, tick: impl Fn(usize) -> Result<()>) -> Result<Option<Vec<u32>>> {
    let mut ways_in = vec![0u32; moves.len()];
    (0..moves.len() as u32).flat_map(|it| nexts(moves, it)).for_each(|next| ways_in[next] += 1);
    let (mut order, mut done) = (Vec::with_capacity(moves.len()), 0);
    order.extend((ways_in[0] == 0).then_some(0));
    while let Some(&position) = order.get(done) {
        tick(done)?;
        for next in nexts(moves, position) {
            ways_in[next] -= 1;
            if ways_in[next] == 0 {
                order.push(next as u32);
            }
        }
        done += 1;
    }
    order.reverse();
    Ok((done == moves.len()).then_some(order))
}

/// The decimal logarithm of the count.
fn logarithm(
    moves: &Edges,
    order: impl Iterator<Item = u32>,
    tick: impl Fn(usize) -> Result<()>,
) -> Result<f64> {
    let mut logs = vec![0.0; moves.len()];
    for (step, position) in order.enumerate() {
        tick(step)?;
        let parts = nexts(moves, position).map(|next| logs[next]);
        if let Some(largest) = parts.clone().reduce(f64::max) {
            let shares: f64 = parts.map(|part| f64::exp(part - largest)).sum();
            logs[position as usize] = largest + shares.ln();
        }
    }
    Ok(logs[0] / std::f64::consts::LN_10)
}
