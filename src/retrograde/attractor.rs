//! The attractor of any set of states.

use super::propagate::propagate;
use crate::arena::Arena;
use crate::error::Result;
use crate::game::Game;
use crate::payoff::{Outcome, Payoff};
use crate::storage::{Role, Values};
use crate::value::{Player, Value};

impl<G: Game<P>, P: Payoff> Arena<'_, G, P> {
    /// The states from which `player` can force play into a target, in time linear in the moves.
    /// Outcomes play no part: a final that is no target lies outside.
    ///
    /// ```
    /// # #[cfg(feature = "games")] {
    /// use attractor::{Arena, Budget, Game, Player, games::Matchsticks};
    ///
    /// let game = Matchsticks::new(21, [1, 2, 3])?;
    /// let arena = Arena::explore(&game, [game.start()], &Budget::new())?;
    /// let attractor = arena.attractor(Player::One, |pile| pile.left == 12)?;
    /// assert_eq!(attractor.rank(&game.start()), Some(5));
    /// assert_eq!(attractor.witness(&game.start()), Some(1));
    /// # }
    /// # Ok::<(), attractor::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`](crate::Error::Stopped), under the arena's budget.
    pub fn attractor(
        &self,
        player: Player,
        mut is_target: impl FnMut(&G::State) -> bool,
    ) -> Result<Attractor<'_, G, P>> {
        let role = |(position, state)| match self.graph.values.role(position) {
            _ if is_target(state) => Role::Settled(Value::win(player, 0)),
            Role::Settled(_) => Role::Settled(Value::DRAW),
            open => open,
        };
        let mut ranks: Values = self.states().iter().enumerate().map(role).collect();
        let held = self.graph.states.memory_with(0) + self.graph.values.memory();
        propagate(&self.graph.moves, &mut ranks, held, &self.budget.start()?)?;
        Ok(Attractor { arena: self, player, ranks })
    }
}

/// The states from which one player can force play into a set of targets, from
/// [`Arena::attractor`].
pub struct Attractor<'a, G: Game<P>, P: Payoff = Outcome> {
    arena: &'a Arena<'a, G, P>,
    player: Player,
    ranks: Values,
}

impl<G: Game<P>, P: Payoff> Attractor<'_, G, P> {
    /// The plies needed to reach a target against the best defence, or `None` outside the
    /// attractor.
    pub fn rank(&self, state: &G::State) -> Option<u32> {
        self.ranks.value(self.arena.node(state)?.index()).plies()
    }

    /// Every state of the attractor with its rank.
    pub fn iter(&self) -> impl Iterator<Item = (&G::State, u32)> {
        let states = self.arena.states().iter().enumerate();
        states.filter_map(|(position, state)| Some((state, self.ranks.value(position).plies()?)))
    }

    /// Where the attracting player moves inside the attractor: the first move that lowers the rank.
    pub fn witness(&self, state: &G::State) -> Option<G::Move> {
        let closer = self.rank(state)?.checked_sub(1)?;
        self.first_move(state, self.player, Some(closer))
    }

    /// Where the opponent moves outside the attractor: the first move that stays outside.
    pub fn escape(&self, state: &G::State) -> Option<G::Move> {
        self.rank(state).is_none().then(|| self.first_move(state, !self.player, None))?
    }

    fn first_move(&self, state: &G::State, mover: Player, rank: Option<u32>) -> Option<G::Move> {
        if self.arena.graph.values.role(self.arena.node(state)?.index()) != Role::Open(mover) {
            return None;
        }
        let mut moves = self.arena.game.successors(state);
        moves.find(|(_, next)| self.rank(next) == rank).map(|(action, _)| action)
    }
}

impl<G: Game<P>, P: Payoff> std::fmt::Debug for Attractor<'_, G, P> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Attractor").field("player", &self.player).finish_non_exhaustive()
    }
}
