//! Move order for games that give none: moves that refuted before are tried first.

use std::hash::Hash;

use crate::arena::hash_of;
use crate::value::Player;

const SLOTS: usize = 1 << 14;
/// Smaller searches end before a history could pay for itself.
const WAKES_AT: u64 = 128;

/// Where a move's record is kept: on its own, and as a reply to the move before. Moves that
/// collide share a record, which can only affect the order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Tag {
    alone: u16,
    as_reply: u16,
}

impl Tag {
    pub const NONE: Self = Self { alone: u16::MAX, as_reply: u16::MAX };
}

#[derive(Default)]
pub(super) struct History {
    merits: Vec<i16>,
}

impl History {
    pub fn wake_after(&mut self, expanded: u64) {
        if expanded >= WAKES_AT {
            self.merits.resize(SLOTS, 0);
        }
    }

    /// The move's priority, and the tag to learn by.
    #[inline(always)]
    pub fn rank(&self, action: &impl Hash, mover: Player, previous: Tag) -> (i32, Tag) {
        if self.merits.is_empty() {
            return (0, Tag::NONE);
        }
        let alone = (hash_of(action) as usize ^ mover as usize) % SLOTS;
        let as_reply = (alone + 1 + usize::from(previous.alone) * 12_347) % SLOTS;
        let priority = i32::from(self.merits[alone]) + i32::from(self.merits[as_reply]);
        (priority, Tag { alone: alone as u16, as_reply: as_reply as u16 })
    }

    /// `work` is the logarithm of the size of the move's search.
    #[inline(always)]
    pub fn learn(&mut self, tag: Tag, has_refuted: bool, work: u8) {
        if tag == Tag::NONE {
            return;
        }
        // A running average, so that old lessons fade, and which large searches move the most.
        let target = if has_refuted { 1 << 14 } else { -1 << 14 };
        for slot in [tag.alone, tag.as_reply] {
            let merit = &mut self.merits[usize::from(slot)];
            *merit += (((target - i32::from(*merit)) * (1 + i32::from(work))) >> 8) as i16;
        }
    }
}
