//! The order in which every backward solver settles values.
//!
//! A *level* is a value as its winner sees it, so it holds a win for One and the same win for Two.
//! Levels are settled from the best down: the largest score first, and within a score the shortest
//! distance first. When a level's turn comes, everything that either player would rather have is
//! known. So a mover who can reach the level takes it, and a mover whose last escape turns out to
//! be this level has nothing better.

use std::collections::BTreeMap;

use crate::error::{Error, Result};
use crate::storage::{Code, Values};
use crate::value::{Player, Value};

/// The positions whose values are given, such as finals, by level.
pub(crate) type Seeds<Item> = BTreeMap<Value, Vec<Item>>;

/// Calls `step` on each level in order, with the positions of that level. `step` replaces them
/// with the positions that they settle, one ply further from the end, and returns
/// zero once no later level can follow from this one.
pub(crate) fn descend<Item>(
    mut seeds: Seeds<Item>,
    mut step: impl FnMut(Value, &mut Vec<Item>) -> Result<usize>,
) -> Result<()> {
    while let Some((mut level, mut frontier)) = seeds.pop_last() {
        while step(level, &mut frontier)? > 0 {
            level = level.before_move();
            let plies = level.plies().unwrap_or_default();
            Error::ensure_at_most(plies as usize, Value::MAX_PLIES as usize, "plies")?;
            if let Some(more) = seeds.last_entry().filter(|more| *more.key() == level) {
                frontier.extend(more.remove());
            }
        }
    }
    Ok(())
}

/// The codes of the positions that one step settles.
#[derive(Clone, Copy)]
pub(crate) struct LevelCodes([Code; 2]);

impl LevelCodes {
    /// Codes for the values one ply before `level`.
    #[inline]
    pub fn before(level: Value, values: &mut Values) -> Self {
        let code = |winner| values.new_code(level.before_move().seen_by(winner));
        Self([Player::One, Player::Two].map(code))
    }

    #[inline]
    pub fn won_by(self, winner: Player) -> Code {
        self.0[winner as usize]
    }
}
