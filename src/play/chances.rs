//! The probability of reaching a win, proven to a tolerance even with loops.
//!
//! The true chances are the least solution of their equations, so iterating from zero gives lower
//! bounds. Slow progress does not show that these are close. But any guess that a sweep raises
//! nowhere is an upper bound, so a guess just above the lower bounds can prove them. Each side
//! rounds away from the other.

use crate::arena::Edges;
use crate::budget::Meter;
use crate::error::{Error, Result};

/// The work at which a proof is given up: so many visits to moves, but at least so many sweeps.
const MAX_VISITS: usize = 1 << 30;
const MIN_SWEEPS: usize = 1 << 10;

/// What happens in a position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Turn {
    Won,
    Over,
    /// The player takes the likeliest move.
    Choice,
    /// With probability `care` one of the first `best` moves is played, and otherwise any.
    Chance {
        best: u32,
        care: f64,
    },
}

impl Turn {
    pub const EVEN: Self = Self::Chance { best: 0, care: 0.0 };
}

pub(super) struct Chances<'a> {
    moves: &'a Edges,
    turns: &'a [Turn],
    /// Successors come first where they can, so one sweep settles a game with no loop.
    order: Vec<u32>,
}

impl<'a> Chances<'a> {
    pub fn new(moves: &'a Edges, turns: &'a [Turn]) -> Self {
        let (mut order, mut is_seen) = (Vec::with_capacity(turns.len()), vec![false; turns.len()]);
        let mut path = vec![(0, moves.of(0).iter())];
        is_seen[0] = true;
        while let Some((position, nexts)) = path.last_mut() {
            if let Some(&next) =
                nexts.find(|&&next| !std::mem::replace(&mut is_seen[next as usize], true))
            {
                path.push((next, moves.of(next).iter()));
            } else {
                order.push(*position);
                path.pop();
            }
        }
        Self { moves, turns, order }
    }

    /// The chance at position 0, and for each position the choice that achieves its chance.
    pub fn solve(
        &self,
        tolerance: f64,
        held: usize,
        meter: &Meter,
    ) -> Result<(f64, Vec<Option<u32>>)> {
        let count = self.turns.len();
        let check =
            || meter.check(count as u64, held + count * (size_of::<Turn>() + 4 * size_of::<f64>()));
        let most_sweeps = (MAX_VISITS / (self.moves.edge_count() + 64)).max(MIN_SWEEPS);
        let (mut lower, mut choices) = (vec![0.0; count], vec![None; count]);
        let mut sweeps = 1;
        loop {
            for _ in 0..sweeps {
                check()?;
                for &position in &self.order {
                    // Only a strict gain changes a choice, so choices never settle into a loop.
                    let (chance, likeliest) = self.evaluate(position, &lower, -1.0);
                    if chance > lower[position as usize] {
                        (lower[position as usize], choices[position as usize]) =
                            (chance, likeliest);
                    }
                }
            }
            let mut upper: Vec<f64> =
                lower.iter().map(|chance| (chance + tolerance / 2.0).min(1.0)).collect();
            for _ in 0..sweeps {
                check()?;
                let mut has_risen = false;
                for &position in &self.order {
                    let chance = self.evaluate(position, &upper, 1.0).0;
                    has_risen |= chance > std::mem::replace(&mut upper[position as usize], chance);
                }
                if !has_risen && upper[0] - lower[0] <= tolerance {
                    return Ok((lower[0], choices));
                }
            }
            sweeps *= 2;
            Error::ensure_at_most(
                sweeps * 4,
                most_sweeps,
                "sweeps to prove the odds to this tolerance",
            )?;
        }
    }

    /// A position's chance given those of its successors, and the first of the likeliest.
    /// `rounding` is the sign of the rounding error allowed.
    fn evaluate(&self, position: u32, chances: &[f64], rounding: f64) -> (f64, Option<u32>) {
        let (nexts, chance_at) = (self.moves.of(position), |&next: &u32| chances[next as usize]);
        let likeliest = nexts.iter().rev().max_by(|a, b| chance_at(a).total_cmp(&chance_at(b)));
        let most = likeliest.map_or(0.0, chance_at);
        let chance = match self.turns[position as usize] {
            Turn::Won => 1.0,
            Turn::Over | Turn::Choice => most,
            Turn::Chance { best, care } => {
                let mean = |nexts: &[u32]| {
                    nexts.iter().map(chance_at).sum::<f64>() / nexts.len().max(1) as f64
                };
                let mix = care * mean(&nexts[..best as usize]) + (1.0 - care) * mean(nexts);
                let error = (nexts.len() + 4) as f64 * f64::EPSILON;
                (mix * (1.0 + rounding * error))
                    .clamp(nexts.iter().map(chance_at).fold(most, f64::min), most)
            }
        };
        (chance, likeliest.copied())
    }
}
