//! The attractor proper: values flow backward along each edge once.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::levels::{LevelCodes, Seeds, descend};
use crate::arena::{Edges, Ledger, Role};
use crate::budget::Meter;
use crate::error::Result;
use crate::platform::prefetch;
use crate::value::Player;

/// The positions of a level that a thread takes at a time.
const CHUNK: usize = 4096;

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
        let counter = |(position, moves): (usize, u32)| match ledger.role(position) {
            Role::Open(mover) => AtomicU32::new(moves << 1 | mover as u32),
            Role::Settled(_) => AtomicU32::new(0),
        };
        Self(move_counts.into_iter().enumerate().map(counter).collect())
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
pub(crate) fn seeds_of(ledger: &Ledger) -> Seeds<Won> {
    let mut seeds = Seeds::new();
    for position in 0..ledger.len() {
        let value = ledger.value(position);
        if let Some(winner) = value.winner() {
            seeds.entry(value.magnitude()).or_default().push((position as u32, winner));
        }
    }
    seeds
}

/// Settles every open position that is not a draw, given all the moves.
/// `held` is the caller's memory apart from `moves` and `ledger`.
pub(super) fn propagate(
    moves: &Edges,
    ledger: &mut Ledger,
    held: usize,
    meter: &Meter,
) -> Result<()> {
    let held = held + moves.memory();
    meter.check(ledger.len() as u64, held + moves.memory() + working_memory(ledger))?;
    let counters = Counters::new(ledger, moves.lengths());
    propagate_along(&moves.reversed(meter.budget), &counters, ledger, held, meter)
}

pub(super) fn propagate_along(
    predecessors: &Edges,
    counters: &Counters,
    ledger: &mut Ledger,
    held: usize,
    meter: &Meter,
) -> Result<()> {
    let (mut settled, mut steps) = (Vec::new(), 0);
    descend(seeds_of(ledger), |level, frontier| {
        // A narrow level is too quick to be worth a look at the clock.
        steps += 1;
        if frontier.len() > CHUNK || steps % 256 == 0 {
            meter.check(
                ledger.len() as u64,
                held + predecessors.memory() + working_memory(ledger),
            )?;
        }
        let codes = LevelCodes::before(level, ledger);
        let step = |chunk: &[Won], settled: &mut Vec<Won>, access| {
            attract(chunk, predecessors, counters, access, settled);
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
    ledger.memory() + ledger.len() * (size_of::<AtomicU32>() + size_of::<Won>() / 2)
}

/// Appends to `settled` the predecessors that `frontier` settles.
#[inline]
fn attract(
    frontier: &[Won],
    predecessors: &Edges,
    counters: &Counters,
    access: Access,
    settled: &mut Vec<Won>,
) {
    for (index, &(position, winner)) in frontier.iter().enumerate() {
        // Each of the three reads depends on the one before, so each is fetched a stage earlier.
        if let Some(ahead) = frontier.get(index..=index + 18) {
            predecessors.prefetch_offset(ahead[18].0);
            predecessors.of(ahead[12].0).first().map(prefetch);
            predecessors.of(ahead[6].0).iter().for_each(|&before| counters.prefetch(before));
        }
        for &before in predecessors.of(position) {
            if counters.settles(before, winner, access) {
                settled.push((before, winner));
            }
        }
    }
}
