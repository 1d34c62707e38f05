//! The probability of reaching a win, to a tolerance, however rarely a loop is left.
//!
//! The shape of the graph alone shows where the chance is 0 or 1, and where the player could stay
//! for ever. With those places gone the equations have one solution. It is found one strongly
//! connected component at a time, the last first: by sweeps from below and above where these
//! close in quickly, and otherwise by [elimination](policy).

mod policy;
mod scaled;
mod shape;

use crate::budget::Meter;
use crate::error::{Error, Result};
use crate::storage::Edges;
use policy::Component;
use shape::Shape;

/// A loop is given up after about this many visits to moves, but not before [`MIN_SWEEPS`] sweeps.
const MAX_VISITS: usize = 1 << 30;
const MIN_SWEEPS: usize = 1 << 10;
/// The sweeps before elimination is first tried.
const FIRST_SWEEPS: usize = 64;
/// One step of elimination takes about as long as this many visits to moves.
const VISITS_PER_STEP: usize = 8;
/// The most memory that the analysis takes for a position, besides two more copies of the moves.
const BYTES_PER_POSITION: usize = 80;

/// What happens in a position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Turn {
    Won,
    /// The player can no longer win.
    Over,
    /// The player takes the move with the highest chance of winning.
    Choice,
    /// With probability `randomness` any move is played, and otherwise one of the first `best`.
    Chance {
        best: u32,
        randomness: f64,
    },
}

impl Turn {
    pub const UNIFORM: Self = Self::Chance { best: 0, randomness: 1.0 };
}

/// A lower and an upper bound on a chance.
type Interval = [f64; 2];

/// The chance at position 0, and for each position the choice that achieves its chance.
pub(super) fn solve(
    moves: &Edges,
    turns: &[Turn],
    tolerance: f64,
    (meter, held): (&Meter, usize),
) -> Result<(f64, Vec<Option<u32>>)> {
    let held = held + 2 * moves.memory() + turns.len() * BYTES_PER_POSITION;
    let check = |more: usize| meter.check(turns.len() as u64, held + more);
    check(0)?;
    let shape = Shape::of(moves, turns, meter.budget, &check)?;
    let mut chances = Chances::new(&shape);
    let components = shape.open_components();
    let lists = || (0..components.len() as u32).map(|number| components.of(number));
    // Each loop may widen the interval by a share of the tolerance, in proportion to its size.
    let share = tolerance / 2.0 / components.edge_count() as f64;
    for (number, members) in lists().enumerate() {
        meter.tick(number, turns.len(), held)?;
        match *members {
            [position] if !shape.links.of(position).contains(&position) => chances.update(position),
            _ => chances.solve_loop(members, share * members.len() as f64, &check)?,
        }
    }
    let [lower, upper] = chances.intervals[0];
    if upper - lower > tolerance {
        // Only rounding leaves such a gap, in a loop whose choices are nearly equally good.
        let limit = (1.0 / (upper - lower)) as u64;
        return Err(Error::TooLarge {
            what: "for 1 / tolerance, where close choices recur so often",
            limit,
        });
    }
    Ok((lower, shape.choices(|position| chances.picks[position as usize])))
}

fn unproven() -> Error {
    Error::TooLarge { what: "steps to prove the odds to this tolerance", limit: MAX_VISITS as u64 }
}

struct Chances<'a> {
    shape: &'a Shape<'a>,
    intervals: Vec<Interval>,
    /// Where the player has a choice, a link that achieves the lower bound.
    picks: Vec<u32>,
}

impl<'a> Chances<'a> {
    fn new(shape: &'a Shape<'a>) -> Self {
        let interval = |turn: &Turn| match turn {
            Turn::Won => [1.0; 2],
            Turn::Over => [0.0; 2],
            _ => [0.0, 1.0],
        };
        let intervals = shape.turns.iter().map(interval).collect();
        Self { shape, intervals, picks: vec![0; shape.turns.len()] }
    }

    /// Computes a position's interval from those of its successors.
    fn update(&mut self, position: u32) {
        let (links, mut interval) = (self.shape.links.of(position), [0.0; 2]);
        if self.shape.turns[position as usize] == Turn::Choice {
            for &next in links.iter().rev() {
                let [lower, upper] = self.intervals[next as usize];
                if lower >= interval[0] {
                    self.picks[position as usize] = next;
                }
                interval = [lower.max(interval[0]), upper.max(interval[1])];
            }
        } else {
            for (next, weight) in self.shape.weighted(position) {
                interval = [0, 1]
                    .map(|side| interval[side] + weight * self.intervals[next as usize][side]);
            }
        }
        self.intervals[position as usize] = interval.map(|chance| chance.min(1.0));
    }

    /// Gives sweeps and elimination ever more time in turn, until one of them has made the
    /// intervals of `members` at most `slack` wider than those of the loop's exits.
    fn solve_loop(
        &mut self,
        members: &[u32],
        slack: f64,
        check: &impl Fn(usize) -> Result<()>,
    ) -> Result<()> {
        let (shape, component) = (self.shape, Component::new(self.shape, members));
        let links = || members.iter().flat_map(|&member| shape.links.of(member));
        let width = |intervals: &[Interval], position: u32| {
            intervals[position as usize][1] - intervals[position as usize][0]
        };
        let exits = links().filter(|&&next| !component.contains(next));
        let allowed = slack + exits.map(|&exit| width(&self.intervals, exit)).fold(0.0, f64::max);
        let (visits, mut sweeps) = (links().count(), FIRST_SWEEPS);
        loop {
            for _ in 0..sweeps {
                members.iter().rev().for_each(|&member| self.update(member));
                if members.iter().all(|&member| width(&self.intervals, member) <= allowed) {
                    return Ok(());
                }
                check(0)?;
            }
            let steps = sweeps * visits / VISITS_PER_STEP;
            if component.solve(&mut self.intervals, &mut self.picks, steps, check)? {
                return Ok(());
            }
            if sweeps >= MIN_SWEEPS && sweeps * visits >= MAX_VISITS / 2 {
                return Err(unproven());
            }
            sweeps *= 2;
        }
    }
}
