//! Exploring for callers that choose which moves to follow, and that take one player's side.

use std::hash::Hash;

use super::graph::ensure_room;
use crate::budget::Meter;
use crate::error::Result;
use crate::game::Game;
use crate::payoff::Payoff;
use crate::storage::{Edges, Role, States, Values};
use crate::symmetry::fold;
use crate::value::Player;

/// Positions with their chosen moves. Symmetric states are one position only if each player has the
/// same part in both: the same board with the players exchanged is another matter for either.
pub(crate) struct Selection<State> {
    pub positions: Positions<State>,
    pub moves: Edges,
    pub values: Values,
}

/// The numbers of a [`Selection`]'s positions.
#[derive(Debug)]
pub(crate) struct Positions<State> {
    states: States<State>,
    /// Where a canonical form exchanges the players, the first state that had it stands in for it.
    /// These are such forms, and the numbers of their stand-ins.
    exchanged: States<State>,
    stand_ins: Vec<u32>,
}

impl<State: Clone + Eq + Hash> Selection<State> {
    /// Explores from `start`, which gets the number 0. `expand` gives a position's role, and pushes
    /// the states that its moves lead to.
    pub fn explore<G: Game<P, State = State>, P: Payoff>(
        game: &G,
        start: State,
        meter: &Meter,
        mut expand: impl FnMut(&State, &mut Vec<State>) -> Result<Role>,
    ) -> Result<Self> {
        let (states, moves, values) = (States::new(), Edges::new(), Values::new(0));
        let positions = Positions { states, exchanged: States::new(), stand_ins: Vec::new() };
        let (mut this, mut nexts) = (Self { positions, moves, values }, Vec::new());
        this.positions.add(game, start);
        while this.moves.len() < this.positions.states.len() {
            if meter.is_due(this.moves.len()) {
                for states in [&mut this.positions.states, &mut this.positions.exchanged] {
                    states.calibrate(|state| meter.heap_of(game, state));
                }
                meter.check(this.positions.states.len() as u64, this.memory())?;
            }
            let role = expand(&this.positions.states.as_slice()[this.moves.len()], &mut nexts)?;
            ensure_room(&this.positions.states, &this.moves, nexts.len())?;
            nexts.drain(..).for_each(|next| this.moves.push(this.positions.add(game, next)));
            this.moves.end_list();
            this.values.push(role);
        }
        Ok(this)
    }

    pub fn memory(&self) -> usize {
        let Positions { states, exchanged, stand_ins } = &self.positions;
        let positions = states.memory_with(0) + exchanged.memory_with(0);
        positions + size_of_val(stand_ins.as_slice()) + self.moves.memory() + self.values.memory()
    }
}

impl<State: Clone + Eq + Hash> Positions<State> {
    pub fn number_of<G: Game<P, State = State>, P: Payoff>(
        &self,
        game: &G,
        state: &State,
    ) -> Option<u32> {
        match fold(game, state.clone()) {
            (image, Player::One) => self.states.number_of(&image),
            (image, Player::Two) => {
                Some(self.stand_ins[self.exchanged.number_of(&image)? as usize])
            }
        }
    }

    fn add<G: Game<P, State = State>, P: Payoff>(&mut self, game: &G, state: State) -> u32 {
        let original = G::EXCHANGES_PLAYERS.then(|| state.clone());
        match (fold(game, state), original) {
            ((image, Player::Two), Some(state)) => {
                let form = self.exchanged.add(image) as usize;
                if form == self.stand_ins.len() {
                    self.stand_ins.push(self.states.add(state));
                }
                self.stand_ins[form]
            }
            ((image, _), _) => self.states.add(image),
        }
    }
}
