//! Move order for games that give none, learnt from the search's mistakes.
//!
//! A mistake is a move that refutes only after others have failed. It rises, and they sink. A
//! first move that refutes teaches nothing, since any other might have done as well.

use std::hash::Hash;

use crate::arena::hash_of;
use crate::value::Player;

const KINDS: usize = 1 << 12;
const SLOTS: usize = 1 << 14;
/// Smaller searches end before a history could pay for itself.
const WAKES_AT: u64 = 128;
const TOP_MERIT: i32 = 1 << 14;

/// Where a move's merits are kept. Moves that collide share them, which can only affect the order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Tag {
    /// The same for equal moves, whoever makes them.
    kind: u16,
    /// By its mover, and how often it has been played: in a column, that is a cell.
    as_repeat: u16,
    /// By its mover, and the move before.
    as_reply: u16,
}

impl Tag {
    pub const NONE: Self = Self { kind: u16::MAX, as_repeat: 0, as_reply: 0 };
}

/// Where the failed moves of one position start.
#[derive(Clone, Copy, Default)]
pub(super) struct Mark(usize);

#[derive(Default)]
pub(super) struct History {
    merits: Vec<i16>,
    /// How often each kind of move lies on the path.
    played: Vec<u8>,
    /// The moves that have failed, at each position on the path in turn.
    failures: Vec<Tag>,
    /// Whether it has learnt anything.
    pub is_in_use: bool,
}

impl History {
    pub fn wake_after(&mut self, expanded: u64) {
        if expanded >= WAKES_AT {
            self.merits.resize(SLOTS, 0);
            self.played.resize(KINDS, 0);
        }
    }

    /// The move's priority, and the tag to learn by.
    #[inline(always)]
    pub fn rank(&self, action: &impl Hash, mover: Player, previous: Tag) -> (i32, Tag) {
        let hash = hash_of(action) as usize;
        let kind = (hash >> 16) % KINDS;
        let Some(&played) = self.played.get(kind) else { return (0, Tag::NONE) };
        let slot = |context: usize| ((hash ^ mover as usize).wrapping_add(context) % SLOTS) as u16;
        let tag = Tag {
            kind: kind as u16,
            as_repeat: slot(usize::from(played) * 7_919),
            as_reply: slot(2 + usize::from(previous.kind) * 12_347),
        };
        let merit = |slot: u16| i32::from(self.merits[usize::from(slot)]);
        (3 * merit(tag.as_repeat) + merit(tag.as_reply), tag)
    }

    /// The path grows by this move.
    #[inline(always)]
    pub fn enter(&mut self, tag: Tag) -> Mark {
        if let Some(played) = self.played.get_mut(usize::from(tag.kind)) {
            *played = played.wrapping_add(1);
        }
        Mark(self.failures.len())
    }

    /// Undoes [`enter`](Self::enter).
    #[inline(always)]
    pub fn leave(&mut self, tag: Tag, Mark(failures): Mark) {
        if let Some(played) = self.played.get_mut(usize::from(tag.kind)) {
            *played = played.wrapping_sub(1);
        }
        self.failures.truncate(failures);
    }

    /// Notes how a move from the position of `mark` did. `work` is the logarithm of its search.
    #[inline(always)]
    pub fn learn(&mut self, tag: Tag, Mark(first): Mark, has_refuted: bool, work: u8) {
        if tag == Tag::NONE {
        } else if !has_refuted {
            self.failures.push(tag);
        } else if first < self.failures.len() {
            self.is_in_use = true;
            let failures = self.failures[first..].iter().map(|&failed| (failed, -TOP_MERIT));
            for (tag, target) in failures.chain([(tag, TOP_MERIT)]) {
                // A running average, so that old lessons fade. Large searches move it the most.
                for slot in [tag.as_repeat, tag.as_reply] {
                    let merit = &mut self.merits[usize::from(slot)];
                    *merit += (((target - i32::from(*merit)) * (1 + i32::from(work))) >> 9) as i16;
                }
            }
        }
    }
}
