//! A position in the search, and looking it up in the tables.

use super::backup::Backup;
use super::history::Tag;
use super::leaf_table::LeafTable;
use crate::game::Game;
use crate::knowledge::Bounds;
use crate::minmax::handle::Handle;
use crate::minmax::table::{Place, Table};
use crate::payoff::Payoff;
use crate::value::Player;

pub(super) struct Node<State> {
    pub state: State,
    pub place: Place,
    /// Its priority, and then how early it was listed.
    pub rank: i64,
    pub tag: Tag,
    /// Who has One's part in `state`, which is canonical.
    pub one: Player,
}

impl<State: Eq> Node<State> {
    /// The player who has One's part in the canonical state.
    #[inline(always)]
    pub fn one<G: Game<P>, P: Payoff>(&self) -> Player {
        if G::EXCHANGES_PLAYERS { self.one } else { Player::One }
    }

    /// What the table says about the move that leads here.
    #[inline(always)]
    pub fn stored<G: Game<P, State = State>, P: Payoff>(
        &self,
        game: &G,
        table: &mut Handle<Table<G, P>>,
    ) -> Bounds {
        table.get(game, self.place, &self.state).seen_by(self.one::<G, P>())
    }

    /// The same, from whichever table serves this depth.
    #[inline(always)]
    pub fn look_up<G: Game<P, State = State>, P: Payoff>(
        &self,
        game: &G,
        depth: usize,
        leaf_table: &LeafTable<State>,
        table: &mut Handle<Table<G, P>>,
    ) -> Bounds {
        if leaf_table.serves(depth) {
            leaf_table.get(self.place, &self.state).seen_by(self.one::<G, P>())
        } else {
            self.stored(game, table)
        }
    }
}

/// Looks up children in the main table some time after they were prefetched. Those before `probed`
/// are done, and the ones that still need a search have been moved to before `kept`.
pub(super) struct DelayedProbes {
    pub probed: usize,
    pub kept: usize,
}

impl DelayedProbes {
    /// Looks up all but the last `lag` children.
    #[inline(always)]
    pub fn catch_up<G: Game<P>, P: Payoff>(
        &mut self,
        game: &G,
        waiting: &mut [Node<G::State>],
        lag: usize,
        table: &mut Handle<Table<G, P>>,
        backup: &mut Backup,
    ) {
        while self.probed + lag < waiting.len() && !backup.is_cut_off() {
            let child = &waiting[self.probed];
            if !backup.absorb(child.stored(game, table)) {
                if self.kept != self.probed {
                    waiting.swap(self.kept, self.probed);
                }
                self.kept += 1;
            }
            self.probed += 1;
        }
    }
}
