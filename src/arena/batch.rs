//! Asking the rules about many positions, so that the lookups of their moves overlap.

use crate::error::Result;
use crate::game::Game;
use crate::moves::for_each_move;
use crate::payoff::Payoff;
use crate::platform::with_best_instructions;
use crate::storage::{Edges, PREFETCH_AHEAD, Role, States, Values, hash_of, target, threshold};
use crate::symmetry::fold;
use crate::value::{Player, Value};

/// A batch of this many moves fits the first-level cache, with their buckets.
pub(super) const CACHED_MOVES: usize = threshold(256, 8);
/// A batch that reaches this size ends early, because the budget sees it only afterwards.
pub(super) const MAX_BYTES: usize = threshold(1 << 20, 160);

/// Gives a value to the states that count as finals, though they are none.
pub(crate) type Settled<'a, State> = Option<&'a (dyn Fn(&State) -> Option<Value> + Sync)>;

/// A position's role and number of moves. `visit` is given where each move leads, [folded](fold).
#[inline(always)]
pub(super) fn ask_rules<G: Game<P>, P: Payoff>(
    game: &G,
    state: &G::State,
    settled: Settled<G::State>,
    mut visit: impl FnMut(G::State, Player),
) -> Result<(Role, u32)> {
    let role = Role::of(game, state);
    if let Role::Settled(_) = role {
        return Ok((role, 0));
    } else if let Some(value) = settled.and_then(|value_of| value_of(state)) {
        return Ok((Role::Settled(value), 0));
    }
    let count = for_each_move(
        game,
        state,
        #[inline(always)]
        |_, next| {
            let (image, one) = fold(game, next);
            visit(image, one);
        },
    )?;
    Ok((role, count as u32))
}

/// The moves of some consecutive positions, on their way into the graph.
#[repr(align(128))]
pub(super) struct Batch<State> {
    /// Each position's role and number of moves.
    roles: Vec<(Role, u32)>,
    /// Where each move leads, except for those in `pending`.
    targets: Vec<u32>,
    pending: Vec<Pending<State>>,
    /// Moves that lead where an earlier one does, each with that one.
    repeats: Vec<(u32, u32)>,
    /// Who has One's part after each move, if the game exchanges players.
    ones: Vec<Player>,
    bytes: usize,
}

/// A move to a state whose number is not known yet.
struct Pending<State> {
    edge: usize,
    hash: u64,
    state: State,
}

impl<State: Eq + std::hash::Hash + std::fmt::Debug> Batch<State> {
    pub fn new() -> Self {
        Self {
            roles: Vec::new(),
            targets: Vec::new(),
            pending: Vec::new(),
            repeats: Vec::new(),
            ones: Vec::new(),
            bytes: 0,
        }
    }

    /// How many positions it has expanded.
    pub fn len(&self) -> usize {
        self.roles.len()
    }

    pub fn move_count(&self) -> usize {
        self.targets.len()
    }

    /// The most states that it can add.
    pub fn unknown_count(&self) -> usize {
        self.pending.len()
    }

    pub fn memory(&self) -> usize {
        self.bytes
    }

    /// How many positions like its own have about `moves` moves, and fit in a batch.
    pub fn positions_for(&self, moves: usize) -> usize {
        let each = |total: usize| total / self.len().max(1) + 1;
        (moves / each(self.move_count())).min(MAX_BYTES / 2 / each(self.bytes)).max(1)
    }

    /// Asks the rules about `positions`, or about as many of them as fit.
    pub fn expand<G: Game<P, State = State>, P: Payoff>(
        &mut self,
        game: &G,
        positions: &[State],
        settled: Settled<State>,
        heap_of: &impl Fn(&State) -> usize,
        to_prefetch: Option<&States<State>>,
    ) -> Result<()> {
        self.roles.clear();
        self.pending.clear();
        self.repeats.clear();
        self.ones.clear();
        with_best_instructions(
            #[inline(always)]
            || {
                let mut bytes = 0;
                for state in positions {
                    let role = ask_rules(
                        game,
                        state,
                        settled,
                        #[inline(always)]
                        |state, one| {
                            if G::EXCHANGES_PLAYERS {
                                self.ones.push(one);
                            }
                            let (edge, hash) = (self.pending.len(), hash_of(&state));
                            if let Some(known) = to_prefetch.filter(|_| edge < CACHED_MOVES) {
                                known.prefetch(hash);
                            }
                            bytes += size_of::<Pending<State>>() + heap_of(&state);
                            self.pending.push(Pending { edge, hash, state });
                        },
                    )?;
                    self.roles.push(role);
                    if bytes > MAX_BYTES {
                        break;
                    }
                }
                self.bytes = bytes;
                self.targets.resize(self.pending.len(), 0);
                Ok(())
            },
        )
    }

    /// Numbers most of the moves to known states, with no write access and so in parallel. Each
    /// lookup is two dependent reads, so all the first ones go before all the second.
    pub fn look_up(&mut self, known: &States<State>) {
        for (index, pending) in self.pending.iter().enumerate() {
            self.pending.get(index + PREFETCH_AHEAD).inspect(|ahead| known.prefetch(ahead.hash));
            self.targets[pending.edge] = known.guess(pending.hash);
        }
        let mut unknown = 0;
        for index in 0..self.pending.len() {
            let Pending { edge, state, .. } = &self.pending[index];
            let is_unknown = known.as_slice()[self.targets[*edge] as usize] != *state;
            self.pending.swap(unknown, index);
            unknown += usize::from(is_unknown);
        }
        self.pending.truncate(unknown);
    }

    /// Sets aside moves to a state that an earlier one of the batch leads to. Transpositions lie
    /// close together, so this takes most of them off the one thread that adds states.
    pub fn merge_repeats(&mut self) {
        let (mut latest, mut kept) = ([0u32; 1 << 13], 0);
        self.repeats.resize(self.pending.len(), (0, 0));
        for index in 0..self.pending.len() {
            let slot = &mut latest[(self.pending[index].hash >> 40) as usize % (1 << 13)];
            let (earlier, this) = (&self.pending[*slot as usize], &self.pending[index]);
            let is_repeat =
                (index > 0) & (earlier.hash == this.hash) & (earlier.state == this.state);
            self.repeats[index - kept] = (this.edge as u32, earlier.edge as u32);
            *slot = std::hint::select_unpredictable(is_repeat, *slot, kept as u32);
            self.pending.swap(kept, index);
            kept += usize::from(!is_repeat);
        }
        self.repeats.truncate(self.pending.len() - kept);
        self.pending.truncate(kept);
    }

    /// Numbers the remaining moves, which adds the states that are new.
    pub fn add_states(&mut self, states: &mut States<State>) {
        let mut pending = self.pending.drain(..);
        while let Some(Pending { edge, hash, state }) = pending.next() {
            if let Some(ahead) = pending.as_slice().get(..=PREFETCH_AHEAD) {
                states.prefetch(ahead[PREFETCH_AHEAD].hash);
                states.guess(ahead[PREFETCH_AHEAD / 2].hash);
            }
            self.targets[edge] = states.add_hashed(hash, state);
        }
    }

    /// Appends the positions' moves and roles to a graph's.
    pub fn append_to(&mut self, moves: &mut Edges, values: &mut Values) {
        debug_assert!(self.pending.is_empty());
        for &(edge, earlier) in &self.repeats {
            self.targets[edge as usize] = self.targets[earlier as usize];
        }
        for (next, &one) in self.targets.iter_mut().zip(&self.ones) {
            *next = target(*next, one);
        }
        moves.extend(self.roles.iter().map(|&(_, moves)| moves), &self.targets);
        self.roles.iter().for_each(|&(role, _)| values.push(role));
    }
}
