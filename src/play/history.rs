//! Telling a game that is endless from one that is only long.

use foldhash::{HashMap, HashSet};

use super::agent::Roll;
use crate::budget::Meter;
use crate::error::Result;
use crate::game::Game;
use crate::moves::moves;
use crate::payoff::Payoff;
use crate::storage::States;
use crate::value::Player;

/// The positions of one game, and what the agents have done where play came back.
pub(super) struct History<G: Game<P>, P: Payoff> {
    states: States<G::State>,
    visits: Vec<u32>,
    habits: HashMap<u32, Habit<G::Move>>,
    replies: usize,
    /// The players who have made different moves in the same position on the same roll.
    unpredictable: HashSet<Player>,
}

struct Habit<Move> {
    replies: HashMap<Roll, Move>,
    /// The total probability of the rolls in `replies`.
    seen: f64,
}

impl<G: Game<P>, P: Payoff> History<G, P> {
    pub fn new() -> Self {
        let (habits, unpredictable) = Default::default();
        Self { states: States::new(), visits: Vec::new(), habits, replies: 0, unpredictable }
    }

    /// The number of a state, and how often it has now been reached.
    pub fn visit(&mut self, state: &G::State) -> (u32, u32) {
        let position = self.states.add(state.clone());
        self.visits.resize(self.states.len(), 0);
        self.visits[position as usize] += 1;
        (position, self.visits[position as usize])
    }

    pub fn record(&mut self, position: u32, mover: Player, roll: Roll, action: &G::Move) {
        let new = || Habit { replies: HashMap::default(), seen: 0.0 };
        let habit = self.habits.entry(position).or_insert_with(new);
        let reply = habit.replies.entry(roll).or_insert_with(|| {
            habit.seen += roll.probability();
            self.replies += 1;
            action.clone()
        });
        if reply != action {
            self.unpredictable.insert(mover);
        }
    }

    /// The moves that the agent can make in `state`, if every roll has been seen there.
    fn known_moves(&self, game: &G, state: &G::State) -> Option<HashSet<&G::Move>> {
        let habit = self.habits.get(&self.states.number_of(state)?)?;
        let rounding = habit.replies.len() as f64 * f64::EPSILON;
        (habit.seen + rounding >= 1.0 && !self.unpredictable.contains(&game.player(state)))
            .then(|| habit.replies.values().collect())
    }

    /// Whether a search of up to `most` moves shows that play cannot get from `state` to a final.
    pub fn is_endless(
        &self,
        game: &G,
        state: &G::State,
        most: usize,
        meter: &Meter,
    ) -> Result<bool> {
        let (mut found, mut expanded, mut followed) = (States::new(), 0, 0);
        found.add(state.clone());
        while let Some(state) = found.as_slice().get(expanded) {
            let (known, moves) = (self.known_moves(game, state), moves(game, state)?);
            if moves.is_empty() || followed > most {
                return Ok(false);
            }
            let heap = meter.heap_of(game, state);
            meter.tick(
                expanded,
                expanded,
                self.memory(heap) + found.len() * (size_of::<G::State>() + heap),
            )?;
            for (action, next) in moves {
                if known.as_ref().is_none_or(|known| known.contains(&action)) {
                    found.add(next);
                    followed += 1;
                }
            }
            expanded += 1;
        }
        Ok(true)
    }

    /// Tables are counted at twice their contents, since they grow by doubling.
    pub fn memory(&self, heap_per_state: usize) -> usize {
        self.states.len() * (2 * size_of::<(G::State, u64)>() + heap_per_state)
            + 2 * self.habits.len() * size_of::<(u32, Habit<G::Move>)>()
            + 4 * self.replies * size_of::<(Roll, G::Move)>()
    }
}
