//! Move order for games that give none, learnt from the search's mistakes.
//!
//! A mistake is a move that refutes only after others have failed. It rises, and they sink, by
//! how much work their failure wasted. A first move that refutes teaches nothing, since any other
//! might have done as well. Nor does a move that fails at once: an order that stays the same leads
//! to the same positions again, which the table knows.

use std::hash::Hash;

use crate::storage::hash_of;
use crate::value::Player;

const KINDS: usize = 1 << 12;
/// Smaller searches end before a history could pay for itself.
const WAKES_AT: u64 = 128;
const TOP_MERIT: i32 = 1 << 14;
/// The priority of a move with which random games are won in place of drawn.
const PLAYOUT_WEIGHT: f32 = 32.0 * TOP_MERIT as f32;

/// Where a move's merits are kept. Moves that collide share them, which can only affect the order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Tag {
    /// The same for equal moves, whoever makes them.
    kind: u16,
    /// A slot for the move, its mover and how often it lies on the path: a column becomes a cell.
    as_repeat: u16,
    /// A slot for the move, its mover and the move before it.
    as_reply: u16,
}

impl Tag {
    pub const NONE: Self = Self { kind: u16::MAX, as_repeat: 0, as_reply: 0 };

    pub fn slot(self) -> usize {
        self.as_repeat.into()
    }

    /// Whether both stand for equal moves, whoever makes them.
    #[inline(always)]
    pub fn is_same_move_as(self, other: Self) -> bool {
        self.kind == other.kind
    }
}

/// Where one position's entries start in [`History::failures`].
#[derive(Clone, Copy, Default)]
pub(super) struct Mark(usize);

#[derive(Default)]
pub(super) struct History {
    merits: Vec<i16>,
    /// What random games say about each slot.
    priors: Vec<i32>,
    /// How often each kind of move lies on the path.
    played: Vec<u8>,
    /// The moves that have failed, at each position on the path in turn, and their work.
    failures: Vec<(Tag, u8)>,
    /// Whether it has learnt anything.
    pub is_in_use: bool,
}

impl History {
    pub const SLOTS: usize = 1 << 14;

    pub fn awake() -> Self {
        let mut history = Self::default();
        history.wake_after(WAKES_AT);
        history
    }

    pub fn set_priors(&mut self, gains: &[f32]) {
        self.priors = gains.iter().map(|gain| (gain * PLAYOUT_WEIGHT) as i32).collect();
    }

    pub fn wake_after(&mut self, expanded: u64) {
        if expanded >= WAKES_AT {
            self.merits.resize(Self::SLOTS, 0);
            self.played.resize(KINDS, 0);
        }
    }

    /// The move's priority, and the tag to learn by.
    #[inline(always)]
    pub fn rank(&self, action: &impl Hash, mover: Player, previous: Tag) -> (i32, Tag) {
        let hash = hash_of(action) as usize;
        let kind = (hash >> 16) % KINDS;
        let Some(&played) = self.played.get(kind) else { return (0, Tag::NONE) };
        let slot =
            |context: usize| ((hash ^ mover as usize).wrapping_add(context) % Self::SLOTS) as u16;
        let tag = Tag {
            kind: kind as u16,
            as_repeat: slot(usize::from(played) * 7_919),
            as_reply: slot(2 + usize::from(previous.kind) * 12_347),
        };
        let merit = |slot: u16| i32::from(self.merits[usize::from(slot)]);
        let prior = self.priors.get(tag.slot()).copied().unwrap_or(0);
        (3 * merit(tag.as_repeat) + merit(tag.as_reply) + prior, tag)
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
            self.failures.push((tag, work));
        } else if let Some(wasted) = self.failures[first..].iter().map(|it| it.1).max() {
            self.is_in_use = true;
            let failures = self.failures[first..].iter().map(|&(failed, _)| (failed, -TOP_MERIT));
            for (tag, target) in failures.chain([(tag, TOP_MERIT)]) {
                // A running average, so that old lessons fade.
                for slot in [tag.as_repeat, tag.as_reply] {
                    let merit = &mut self.merits[usize::from(slot)];
                    *merit += (((target - i32::from(*merit)) * i32::from(wasted)) >> 9) as i16;
                }
            }
        }
    }
}
