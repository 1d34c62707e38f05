//! Which positions the threads of a search are working on.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::minmax::table::Place;
use crate::storage::hash_of;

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
