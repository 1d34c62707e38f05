//! Several threads on one search. All start at the root and share the table; each leaves for last
//! the moves that another is working on.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::handle::Handle;
use super::search::{Search, Shared};
use super::table::Place;
use crate::arena::hash_of;
use crate::budget::Budget;
use crate::error::Result;
use crate::game::Game;
use crate::knowledge::Bounds;
use crate::payoff::Payoff;

/// How long the threads run before the budget and the table are looked after.
const SHIFT: Duration = Duration::from_millis(10);
/// The most positions that a thread expands between looks at what the others have done.
const SYNCHRONISE_EVERY: u64 = 128;
const SLOTS: usize = 1 << 12;

/// The positions that some thread is inside. A wrong entry can only affect the order of moves.
#[derive(Default)]
pub(super) struct Claims(Vec<AtomicU32>);

impl Claims {
    /// Forgets all claims. Until they are opened again, none is possible and none costs anything.
    pub fn close(&mut self) {
        self.0.clear();
    }

    pub fn open(&mut self) {
        self.0.resize_with(SLOTS, AtomicU32::default);
    }

    #[inline(always)]
    fn slot(&self, place: Place) -> Option<(&AtomicU32, u32)> {
        let hash = hash_of(&place);
        Some((self.0.get(hash as usize % SLOTS)?, (hash >> 32) as u32))
    }

    #[inline(always)]
    pub fn contains(&self, place: Place) -> bool {
        self.slot(place).is_some_and(|(slot, mark)| slot.load(Relaxed) == mark)
    }

    pub fn claim(&self, place: Place) {
        self.slot(place).inspect(|(slot, mark)| slot.store(*mark, Relaxed));
    }

    pub fn release(&self, place: Place) {
        self.slot(place).inspect(|(slot, _)| slot.store(0, Relaxed));
    }
}

/// Runs all `searches` for a short while, or until one ends or reaches its alarm.
pub(super) fn run_shift<G: Game<P>, P: Payoff>(
    searches: &mut [Search<G::State>],
    shared: &Shared<G, P>,
    stride: u64,
    budget: &Budget,
) -> Result<Option<Bounds>> {
    let (end, is_over) = (Instant::now() + SHIFT, AtomicBool::new(false));
    let results = budget.map(searches.iter_mut().collect(), |search| {
        let (shared, mut result) = (&mut Handle::Shared(shared), Ok(None));
        while !is_over.load(Relaxed) {
            search.synchronise(shared);
            result = search.run(shared, stride.min(SYNCHRONISE_EVERY));
            if !matches!(result, Ok(None))
                || search.depth() >= search.alarm.depth
                || Instant::now() >= end
            {
                is_over.store(true, Relaxed);
            }
        }
        result
    });
    results.into_iter().find(|result| !matches!(result, Ok(None))).unwrap_or(Ok(None))
}
