//! The attractor proper: values flow backward along each edge once.

use std::sync::atomic::AtomicU32;

use super::chains::Chains;
use super::counters::{Access, Counters, Predecessors, Won};
use super::levels::{LevelCodes, Seeds, descend};
use crate::budget::Meter;
use crate::error::Result;
use crate::platform::prefetch;
use crate::storage::{Edges, Values, parts_of, threshold};
use crate::value::Player;

/// The positions of a level that a thread takes at a time.
const CHUNK: usize = threshold(4096, 2);
/// Moves are reversed into a copy up to this many in all, or else for each position.
const FEW_MOVES: usize = threshold(1 << 20, 8);
const FEW_MOVES_EACH: usize = threshold(3, 0);

/// The settled positions that are not draws.
#[cfg(feature = "cluster")]
pub(crate) fn seeds_of(values: &Values) -> Seeds<Won> {
    seeds_among(values, |_| true)
}

fn seeds_among(values: &Values, matters: impl Fn(u32) -> bool) -> Seeds<Won> {
    let mut seeds = Seeds::new();
    for position in 0..values.len() {
        let value = values.value(position);
        if let Some(winner) = value.winner().filter(|_| matters(position as u32)) {
            seeds.entry(value.magnitude()).or_default().push((position as u32, winner));
        }
    }
    seeds
}

/// Settles every open position that is not a draw, given all the moves.
/// `held` is the caller's memory apart from `moves` and `values`.
pub(super) fn propagate(
    moves: &Edges,
    values: &mut Values,
    held: usize,
    meter: &Meter,
) -> Result<()> {
    meter.check(values.len() as u64, held + memory_with_a_copy(moves, values))?;
    let held = held + moves.memory();
    let counters = Counters::new(values, moves.lengths());
    propagate_along(&moves.reversed(meter.budget), &counters, values, held, meter)
}

fn memory_with_a_copy(moves: &Edges, values: &Values) -> usize {
    2 * moves.memory() + working_memory(values)
}

/// Whether to use [`propagate`] rather than [`propagate_in_place`]. It is the faster where moves are
/// few, and then its copy of them is small.
pub(super) fn is_worth_a_copy(moves: &Edges, values: &Values, held: usize, meter: &Meter) -> bool {
    moves.edge_count() <= FEW_MOVES.max(FEW_MOVES_EACH * moves.len())
        && meter.has_room_for(held + memory_with_a_copy(moves, values))
}

pub(super) fn propagate_along(
    predecessors: &Edges,
    counters: &Counters,
    values: &mut Values,
    held: usize,
    meter: &Meter,
) -> Result<()> {
    let held = held + predecessors.memory() + values.len() * size_of::<AtomicU32>();
    flow_back(&Reversed { predecessors, counters }, values, held, meter)
}

/// The same as [`propagate`], with no second copy of the moves.
pub(super) fn propagate_in_place(
    moves: Edges,
    values: &mut Values,
    held: usize,
    meter: &Meter,
) -> Result<()> {
    let held = held + Chains::memory_for(&moves);
    meter.check(values.len() as u64, held + flow_memory(values))?;
    flow_back(&Chains::new(moves, values), values, held, meter)
}

fn flow_back(
    predecessors: &impl Predecessors,
    values: &mut Values,
    held: usize,
    meter: &Meter,
) -> Result<()> {
    let (mut settled, mut steps) = (Vec::new(), 0);
    descend(seeds_among(values, |seed| predecessors.has_any(seed)), |level, frontier| {
        // A narrow level is too quick to be worth a look at the clock.
        steps += 1;
        if frontier.len() > CHUNK || steps % 256 == 0 {
            meter.check(values.len() as u64, held + flow_memory(values))?;
        }
        let codes = LevelCodes::before(level, values);
        let step = |chunk: &[Won], settled: &mut Vec<Won>, access| {
            predecessors.attract(chunk, access, settled);
            for &(position, winner) in settled.iter() {
                values.set(position as usize, codes.won_by(winner));
            }
        };
        if frontier.len() > CHUNK && meter.budget.thread_count() > 1 {
            let parts = meter.budget.map(frontier.chunks(CHUNK).collect(), |chunk| {
                let mut part = Vec::new();
                step(chunk, &mut part, Access::Shared);
                part
            });
            *frontier = parts.concat();
        } else {
            settled.clear();
            step(frontier, &mut settled, Access::Alone);
            std::mem::swap(frontier, &mut settled);
        }
        Ok(frontier.len())
    })
}

/// The values, the counters and a generous frontier.
pub(super) fn working_memory(values: &Values) -> usize {
    flow_memory(values) + values.len() * size_of::<AtomicU32>()
}

/// The values and a generous frontier.
fn flow_memory(values: &Values) -> usize {
    values.memory() + values.len() * size_of::<Won>() / 2
}

/// A list of predecessors for each position.
struct Reversed<'a> {
    predecessors: &'a Edges,
    counters: &'a Counters,
}

impl Predecessors for Reversed<'_> {
    fn has_any(&self, position: u32) -> bool {
        !self.predecessors.of(position).is_empty()
    }

    #[inline]
    fn attract(&self, frontier: &[Won], access: Access, settled: &mut Vec<Won>) {
        let Self { predecessors, counters } = self;
        let befores = |position| predecessors.of(position).iter().map(|&before| parts_of(before));
        for (index, &(position, winner)) in frontier.iter().enumerate() {
            // Each of the three reads depends on the one before, so each is fetched a stage earlier.
            if let Some(ahead) = frontier.get(index..=index + 18) {
                predecessors.prefetch_offset(ahead[18].0);
                predecessors.of(ahead[12].0).first().map(prefetch);
                befores(ahead[6].0).for_each(|(before, _)| counters.prefetch(before));
            }
            for (before, one) in befores(position) {
                let winner = if one == Player::One { winner } else { !winner };
                if counters.settles(before, winner, access) {
                    settled.push((before, winner));
                }
            }
        }
    }
}
