//! Solving a loop directly: policy iteration, where each policy is judged by eliminating positions.
//!
//! Elimination only adds, multiplies and divides (Grassmann, Taksar and Heyman), so it loses no
//! digits however rarely the loop is left. Comparing two choices does: a gain too small to see can
//! add up over many rounds. So the upper bounds come from a second iteration, in which each
//! departure from the best policy found earns a bonus larger than any rounding error.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use foldhash::HashMap;

use super::scaled::Scaled;
use super::shape::Shape;
use super::{Interval, Turn};
use crate::error::Result;

/// A relative gain below this may be a rounding error.
const NOISE: f64 = 4.0 * f64::EPSILON;
const BONUS: f64 = 2.0 * NOISE;
/// The memory that elimination takes for a position and a link, and how often it checks the budget.
const BYTES_PER_ROW: usize = 512;
const BYTES_PER_LINK: usize = 48;
const STEPS_PER_CHECK: usize = 1 << 14;

/// A strongly connected component. A position's *place* is its index in `members`.
pub(super) struct Component<'a> {
    shape: &'a Shape<'a>,
    members: &'a [u32],
    places: HashMap<u32, usize>,
}

/// A position's chance is `(gain + the weighted chances of its links) / (exit + the weights)`.
/// A link to itself would cancel out, and is never stored.
#[derive(Default)]
struct Row {
    links: BTreeMap<usize, Scaled>,
    sources: BTreeSet<usize>,
    exit: Scaled,
    gain: Scaled,
}

/// The search for the lower bounds or for the upper bounds, and the steps that it may still take.
struct Attempt<'a> {
    intervals: &'a [Interval],
    /// For the upper bounds, the policy found for the lower. Departing from it earns [`BONUS`].
    base: Option<&'a [u32]>,
    steps: usize,
    check: &'a dyn Fn(usize) -> Result<()>,
}

impl Attempt<'_> {
    fn chance_at(&self, exit: u32) -> f64 {
        self.intervals[exit as usize][usize::from(self.base.is_some())]
    }

    fn bonus(&self, place: usize, pick: u32) -> f64 {
        if self.base.is_some_and(|base| base[place] != pick) { BONUS } else { 0.0 }
    }
}

impl<'a> Component<'a> {
    pub fn new(shape: &'a Shape<'a>, members: &'a [u32]) -> Self {
        Self { shape, members, places: members.iter().copied().zip(0..).collect() }
    }

    pub fn contains(&self, position: u32) -> bool {
        self.places.contains_key(&position)
    }

    /// Sets the members' intervals and picks. Returns `false` if either bound takes over `steps`.
    pub fn solve(
        &self,
        intervals: &mut [Interval],
        picks: &mut [u32],
        steps: usize,
        check: &dyn Fn(usize) -> Result<()>,
    ) -> Result<bool> {
        let mut policy: Vec<_> = self.members.iter().map(|&it| picks[it as usize]).collect();
        let attempt = Attempt { intervals, base: None, steps, check };
        let Some(lower) = self.improve(&mut policy, attempt)? else { return Ok(false) };
        let attempt = Attempt { intervals, base: Some(&policy), steps, check };
        // With no choice and exact exits, the upper bounds equal the lower.
        let is_plain = |&member: &u32| {
            let is_exact = |&next: &u32| intervals[next as usize][0] == intervals[next as usize][1];
            !self.is_choice(member)
                && self
                    .shape
                    .links
                    .of(member)
                    .iter()
                    .all(|next| self.contains(*next) || is_exact(next))
        };
        let upper = if self.members.iter().all(is_plain) {
            Some(lower.clone())
        } else {
            self.improve(&mut policy.clone(), attempt)?
        };
        let Some(upper) = upper else { return Ok(false) };
        for (place, &member) in self.members.iter().enumerate() {
            intervals[member as usize] = [lower[place], upper[place]];
            picks[member as usize] = policy[place];
        }
        Ok(true)
    }

    fn is_choice(&self, member: u32) -> bool {
        self.shape.turns[member as usize] == Turn::Choice
    }

    /// Improves `policy` until no gain exceeds [`NOISE`]. Returns its chances, or `None` if the
    /// steps run out.
    fn improve(&self, policy: &mut [u32], mut attempt: Attempt) -> Result<Option<Vec<f64>>> {
        let is_above = |chance: f64, other: f64| chance > other * (1.0 + NOISE);
        let mut records = vec![-1.0; policy.len()];
        while let Some(chances) = self.eliminate(self.rows(policy, &attempt), &mut attempt)? {
            // Stop unless some chance beats its best so far, or else rounding could make two equal
            // choices alternate for ever.
            if !chances.iter().zip(&records).any(|(&chance, &record)| is_above(chance, record)) {
                return Ok(Some(chances));
            }
            records.iter_mut().zip(&chances).for_each(|(it, &chance)| *it = chance.max(*it));
            let mut has_changed = false;
            for (place, &member) in self.members.iter().enumerate() {
                let worth = |next: u32| {
                    let inside = self.places.get(&next).map(|&place| chances[place]);
                    (inside.unwrap_or(attempt.chance_at(next)) + attempt.bonus(place, next))
                        .min(1.0)
                };
                for &next in self.shape.links.of(member).iter().filter(|_| self.is_choice(member)) {
                    if is_above(worth(next), worth(policy[place])) {
                        (policy[place], has_changed) = (next, true);
                    }
                }
            }
            if !has_changed {
                return Ok(Some(chances));
            }
        }
        Ok(None)
    }

    fn rows(&self, policy: &[u32], attempt: &Attempt) -> Vec<Row> {
        let mut rows: Vec<Row> = self.members.iter().map(|_| Row::default()).collect();
        for (place, &member) in self.members.iter().enumerate() {
            rows[place].gain = attempt.bonus(place, policy[place]).into();
            let mut add = |(next, weight): (u32, f64)| match self.places.get(&next) {
                Some(&to) => drop(link(&mut rows, place, to, weight.into())),
                None => {
                    let (row, weight) = (&mut rows[place], Scaled::from(weight));
                    row.exit = row.exit + weight;
                    row.gain = row.gain + weight * attempt.chance_at(next).into();
                }
            };
            if self.is_choice(member) {
                add((policy[place], 1.0));
            } else {
                self.shape.weighted(member).for_each(add);
            }
        }
        rows
    }

    /// Takes out one position at a time, the one that makes the fewest new links first.
    fn eliminate(&self, mut rows: Vec<Row>, attempt: &mut Attempt) -> Result<Option<Vec<f64>>> {
        let cost = |row: &Row| row.links.len() * row.sources.len();
        let mut queue: BinaryHeap<_> = rows.iter().map(cost).zip(0..).map(Reverse).collect();
        let (mut order, mut is_out) = (Vec::new(), vec![false; rows.len()]);
        let mut links: usize = rows.iter().map(|row| row.links.len()).sum();
        let mut checked_at = usize::MAX;
        while let Some(Reverse((queued_cost, place))) = queue.pop() {
            if is_out[place] || queued_cost != cost(&rows[place]) {
                continue;
            }
            let Some(steps) = attempt.steps.checked_sub(queued_cost + 1) else { return Ok(None) };
            attempt.steps = steps;
            if checked_at - steps >= STEPS_PER_CHECK {
                (attempt.check)(
                    rows.len() * BYTES_PER_ROW + (links + queued_cost) * BYTES_PER_LINK,
                )?;
                checked_at = steps;
            }
            let Row { links: nexts, sources, exit, gain } = std::mem::take(&mut rows[place]);
            let total = nexts.values().fold(exit, |total, &weight| total + weight);
            for &source in &sources {
                let row = &mut rows[source];
                let share = row.links.remove(&place).unwrap_or_default() / total;
                (row.exit, row.gain) = (row.exit + share * exit, row.gain + share * gain);
                for (&next, &weight) in &nexts {
                    links += usize::from(link(&mut rows, source, next, share * weight));
                }
            }
            for &next in nexts.keys() {
                rows[next].sources.remove(&place);
            }
            queue.extend(
                sources.iter().chain(nexts.keys()).map(|&it| Reverse((cost(&rows[it]), it))),
            );
            is_out[place] = true;
            order.push((place, nexts, gain, total));
        }
        let mut chances = vec![Scaled::default(); rows.len()];
        for (place, nexts, gain, total) in order.into_iter().rev() {
            let sum =
                nexts.into_iter().fold(gain, |sum, (next, weight)| sum + weight * chances[next]);
            chances[place] = sum / total;
        }
        Ok(Some(chances.into_iter().map(Scaled::to_chance).collect()))
    }
}

/// Adds to the weight of a link. Returns whether it is new.
fn link(rows: &mut [Row], from: usize, to: usize, weight: Scaled) -> bool {
    if from == to {
        return false;
    }
    let total = rows[from].links.entry(to).or_default();
    *total = *total + weight;
    rows[to].sources.insert(from)
}
