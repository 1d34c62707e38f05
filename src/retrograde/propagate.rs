//! The attractor proper: values flow backward along each edge once.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::chains::Chains;
use super::levels::{LevelCodes, Seeds, descend};
use crate::arena::{Edges, Ledger, Role, parts_of, threshold};
use crate::budget::Meter;
use crate::error::Result;
use crate::memory;
use crate::platform::prefetch;
use crate::value::Player;

/// The positions of a level that a thread takes at a time.
const CHUNK: usize = threshold(4096, 2);
/// Few moves, in all or for each position.
const FEW_MOVES: usize = threshold(1 << 20, 8);
const FEW_MOVES_EACH: usize = threshold(3, 0);

/// A settled position and its winner.
pub(crate) type Won = (u32, Player);

/// Whether other threads count at the same time, which takes slower instructions.
#[derive(Clone, Copy)]
pub(crate) enum Access {
    Alone,
    Shared,
}

/// For each position, twice its moves not yet known to lose, plus its mover. Zero once settled.
pub(crate) struct Counters(Vec<AtomicU32>);

impl Counters {
    /// Reuses the memory of `move_counts`, which has each position's number of moves.
    pub fn new(ledger: &Ledger, move_counts: Vec<u32>) -> Self {
        let counter = |(position, moves)| Self::counter((ledger.role(position), moves));
        Self(move_counts.into_iter().enumerate().map(counter).collect())
    }

    /// A counter for each role and number of moves.
    pub(super) fn of(positions: impl ExactSizeIterator<Item = (Role, u32)>) -> Self {
        let mut counters = Vec::new();
        memory::reserve(&mut counters, positions.len());
        counters.extend(positions.map(Self::counter));
        Self(counters)
    }

    fn counter((role, moves): (Role, u32)) -> AtomicU32 {
        AtomicU32::new(if let Role::Open(mover) = role { moves << 1 | mover as u32 } else { 0 })
    }

    /// Notes that one of the position's moves is won by `winner`. True if that settles it.
    #[inline(always)]
    pub fn settles(&self, position: u32, winner: Player, access: Access) -> bool {
        let is_decisive = |counter: u32| counter & 1 == winner as u32 || counter >> 1 == 1;
        let count =
            |counter| (counter != 0).then(|| if is_decisive(counter) { 0 } else { counter - 2 });
        let cell = &self.0[position as usize];
        match access {
            Access::Shared => cell.fetch_update(Relaxed, Relaxed, count).is_ok_and(is_decisive),
            Access::Alone => {
                let counted = count(cell.load(Relaxed));
                counted.inspect(|&counter| cell.store(counter, Relaxed)) == Some(0)
            }
        }
    }

    #[inline]
    pub fn prefetch(&self, position: u32) {
        prefetch(&self.0[position as usize]);
    }
}

/// The settled positions that are not draws.
#[cfg(feature = "cluster")]
pub(crate) fn seeds_of(ledger: &Ledger) -> Seeds<Won> {
    seeds_among(ledger, |_| true)
}

fn seeds_among(ledger: &Ledger, matters: impl Fn(u32) -> bool) -> Seeds<Won> {
    let mut seeds = Seeds::new();
    for position in 0..ledger.len() {
        let value = ledger.value(position);
        if let Some(winner) = value.winner().filter(|_| matters(position as u32)) {
            seeds.entry(value.magnitude()).or_default().push((position as u32, winner));
        }
    }
    seeds
}

/// The moves into each position, and the counters of the positions that they come from.
pub(super) trait Predecessors: Sync {
    fn has_any(&self, position: u32) -> bool;

    /// Appends to `settled` the predecessors that `frontier` settles.
    fn attract(&self, frontier: &[Won], access: Access, settled: &mut Vec<Won>);
}

/// Settles every open position that is not a draw, given all the moves.
/// `held` is the caller's memory apart from `moves` and `ledger`.
pub(super) fn propagate(
    moves: &Edges,
    ledger: &mut Ledger,
    held: usize,
    meter: &Meter,
) -> Result<()> {
    meter.check(ledger.len() as u64, held + memory_with_a_copy(moves, ledger))?;
    let held = held + moves.memory();
    let counters = Counters::new(ledger, moves.lengths());
    propagate_along(&moves.reversed(meter.budget), &counters, ledger, held, meter)
}

fn memory_with_a_copy(moves: &Edges, ledger: &Ledger) -> usize {
    2 * moves.memory() + working_memory(ledger)
}

/// Whether to use [`propagate`] rather than [`propagate_in_place`]. It is the faster where moves are
/// few, and then its copy of them is small.
pub(super) fn is_worth_a_copy(moves: &Edges, ledger: &Ledger, held: usize, meter: &Meter) -> bool {
    moves.edge_count() <= FEW_MOVES.max(FEW_MOVES_EACH * moves.len())
        && meter.has_room_for(held + memory_with_a_copy(moves, ledger))
}

pub(super) fn propagate_along(
    predecessors: &Edges,
    counters: &Counters,
    ledger: &mut Ledger,
    held: usize,
    meter: &Meter,
) -> Result<()> {
    let held = held + predecessors.memory() + ledger.len() * size_of::<AtomicU32>();
    flow_back(&Reversed { predecessors, counters }, ledger, held, meter)
}

/// The same as [`propagate`], with no second copy of the moves.
pub(super) fn propagate_in_place(
    moves: Edges,
    ledger: &mut Ledger,
    held: usize,
    meter: &Meter,
) -> Result<()> {
    let held = held + Chains::memory_for(&moves);
    meter.check(ledger.len() as u64, held + flow_memory(ledger))?;
    flow_back(&Chains::new(moves, ledger), ledger, held, meter)
}

fn flow_back(
    predecessors: &impl Predecessors,
    ledger: &mut Ledger,
    held: usize,
    meter: &Meter,
) -> Result<()> {
    let (mut settled, mut steps) = (Vec::new(), 0);
    descend(seeds_among(ledger, |seed| predecessors.has_any(seed)), |level, frontier| {
        // A narrow level is too quick to be worth a look at the clock.
        steps += 1;
        if frontier.len() > CHUNK || steps % 256 == 0 {
            meter.check(ledger.len() as u64, held + flow_memory(ledger))?;
        }
        let codes = LevelCodes::before(level, ledger);
        let step = |chunk: &[Won], settled: &mut Vec<Won>, access| {
            predecessors.attract(chunk, access, settled);
            for &(position, winner) in settled.iter() {
                ledger.set(position as usize, codes.won_by(winner));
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

/// The ledger, the counters and a generous frontier.
pub(super) fn working_memory(ledger: &Ledger) -> usize {
    flow_memory(ledger) + ledger.len() * size_of::<AtomicU32>()
}

/// The ledger and a generous frontier.
fn flow_memory(ledger: &Ledger) -> usize {
    ledger.memory() + ledger.len() * size_of::<Won>() / 2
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
