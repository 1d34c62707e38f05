//! Breadth-first exploration of a game into a graph.

use super::graph::Graph;
use super::ledger::Role;
use super::states::{LOOKAHEAD, States, hash_of};
use crate::budget::{CHECK_EVERY_BYTES, Meter};
use crate::error::Result;
use crate::game::Game;
use crate::moves::for_each_move;
use crate::payoff::Payoff;
use crate::platform::with_best_instructions;
use crate::value::Value;

/// Threads help once this many positions wait to be expanded.
const PARALLEL_FROM: usize = 1 << 13;
/// The moves that a batch aims to hold: on one thread few enough to stay in the first cache, and
/// on several enough to be worth handing out.
const SERIAL_MOVES: usize = 256;
const PARALLEL_MOVES: usize = 8192;
/// Fewer positions than this stay in the cache, where a plain lookup is quickest.
const CACHED_POSITIONS: usize = 1 << 16;
/// With fewer positions waiting, a batch has too few lookups to overlap.
const BATCHED_FROM: usize = 16;
const BATCHES_PER_THREAD: usize = 4;
/// A batch that reaches this size ends early, because the budget does not see it.
const MAX_BATCH_BYTES: usize = 4 << 20;

/// Explores all that `starts` can reach, folding symmetry. A state to which `settled` gives a
/// value counts as a final. The numbering does not depend on the threads.
pub(crate) fn explore<G: Game<P>, P: Payoff>(
    game: &G,
    starts: impl IntoIterator<Item = G::State>,
    settled: impl Fn(&G::State) -> Option<Value> + Sync,
    meter: &Meter,
) -> Result<Graph<G::State>> {
    let mut graph = Graph::new([]);
    for (count, start) in starts.into_iter().enumerate() {
        if meter.is_due(count) {
            graph.states.calibrate(|state| meter.heap_of(game, state));
            meter.check(graph.states.len() as u64, graph.memory_with(SERIAL_MOVES.min(count)))?;
        }
        graph.ensure_room_for(1)?;
        graph.states.add(game.canonical(start));
    }
    explore_on(game, &mut graph, settled, meter)?;
    Ok(graph)
}

/// Expands the positions of `graph` that wait for it. After [`Error::Stopped`](crate::Error) the
/// graph is sound, and another call goes on from there: minmax explores in turns.
pub(crate) fn explore_on<G: Game<P>, P: Payoff>(
    game: &G,
    graph: &mut Graph<G::State>,
    settled: impl Fn(&G::State) -> Option<Value> + Sync,
    meter: &Meter,
) -> Result<()> {
    let mut batches = Vec::new();
    let (mut next_check, mut checked_memory) = (0, 0);
    let (mut moves_per_position, mut bytes_per_position) = (1, 1);
    loop {
        let (done, found) = (graph.moves.len(), graph.states.len());
        let memory = graph.memory_with(SERIAL_MOVES.min(found));
        if done >= next_check || done == found || memory > checked_memory + CHECK_EVERY_BYTES {
            meter.check(found as u64, memory)?;
            graph.states.calibrate(|state| meter.heap_of(game, state));
            (next_check, checked_memory) = (done + meter.stride(found as u64), memory);
        }
        let waiting = &graph.states.as_slice()[done..];
        if waiting.is_empty() {
            return Ok(());
        }
        if found < CACHED_POSITIONS || waiting.len() < BATCHED_FROM {
            expand_directly(game, graph, next_check, &settled)?;
            continue;
        }

        let threads = if waiting.len() < PARALLEL_FROM { 1 } else { meter.budget.thread_count() };
        let moves = if threads == 1 { SERIAL_MOVES } else { PARALLEL_MOVES };
        let fitting = (moves / moves_per_position).min(MAX_BATCH_BYTES / 2 / bytes_per_position);
        let batch_len = fitting.clamp(1, meter.stride(found as u64));
        let mut work = waiting.chunks(batch_len);
        let used = if threads == 1 { 1 } else { work.len().min(threads * BATCHES_PER_THREAD) };
        batches.resize_with(used.max(batches.len()), Batch::new);
        if used == 1 {
            batches[0].expand(game, work.next().unwrap_or_default(), &settled, &graph.states)?;
            batches[0].look_up(&graph.states);
        } else {
            let work = batches.iter_mut().zip(work).take(used).collect();
            let results = meter.budget.map(work, |(batch, positions)| {
                batch.expand(game, positions, &settled, &graph.states)?;
                batch.merge_repeats();
                batch.look_up(&graph.states);
                Ok(())
            });
            results.into_iter().collect::<Result<()>>()?;
        }

        for batch in &mut batches[..used] {
            moves_per_position = batch.targets.len() / batch.roles.len() + 1;
            bytes_per_position = batch.bytes / batch.roles.len() + 1;
            batch.commit(graph)?;
            if batch.roles.len() < batch_len {
                // It ended early, so the batches after it no longer follow on.
                break;
            }
        }
    }
}

/// A position's role and number of moves. `visit` is given the state that each move leads to.
#[inline(always)]
fn ask_rules<G: Game<P>, P: Payoff>(
    game: &G,
    state: &G::State,
    settled: &impl Fn(&G::State) -> Option<Value>,
    mut visit: impl FnMut(G::State),
) -> Result<(Role, u32)> {
    let role = Role::of(game, state);
    if let Role::Settled(_) = role {
        return Ok((role, 0));
    } else if let Some(value) = settled(state) {
        return Ok((Role::Settled(value), 0));
    }
    let count = for_each_move(
        game,
        state,
        #[inline(always)]
        |_, next| visit(game.canonical(next)),
    )?;
    Ok((role, count as u32))
}

/// Expands positions one by one, up to number `end`, or until the budget should see their states.
fn expand_directly<G: Game<P>, P: Payoff>(
    game: &G,
    graph: &mut Graph<G::State>,
    end: usize,
    settled: &impl Fn(&G::State) -> Option<Value>,
) -> Result<()> {
    let most_bytes = graph.states.bytes() + CHECK_EVERY_BYTES;
    while graph.moves.len() < end.min(graph.states.len()) && graph.states.bytes() <= most_bytes {
        let state = graph.states.as_slice()[graph.moves.len()].clone();
        let (role, _) = ask_rules(
            game,
            &state,
            settled,
            #[inline(always)]
            |next| graph.moves.push(graph.states.add(next)),
        )?;
        graph.moves.end_list();
        graph.ledger.push(role);
        graph.ensure_room_for(0)?;
    }
    Ok(())
}

/// The moves of some consecutive positions, on their way into the graph.
#[repr(align(128))]
struct Batch<State> {
    /// Each position's role and number of moves.
    roles: Vec<(Role, u32)>,
    /// Where each move leads, except for those in `pending`.
    targets: Vec<u32>,
    pending: Vec<Pending<State>>,
    /// Moves that lead where an earlier one does, each with that one.
    repeats: Vec<(u32, u32)>,
    bytes: usize,
}

/// A move to a state whose number is not known yet.
struct Pending<State> {
    edge: usize,
    hash: u64,
    state: State,
}

impl<State: Eq + std::hash::Hash + std::fmt::Debug> Batch<State> {
    fn new() -> Self {
        Self {
            roles: Vec::new(),
            targets: Vec::new(),
            pending: Vec::new(),
            repeats: Vec::new(),
            bytes: 0,
        }
    }

    /// Asks the rules about `positions`, or about as many of them as fit.
    fn expand<G: Game<P, State = State>, P: Payoff>(
        &mut self,
        game: &G,
        positions: &[State],
        settled: &impl Fn(&State) -> Option<Value>,
        known: &States<State>,
    ) -> Result<()> {
        self.roles.clear();
        self.pending.clear();
        self.repeats.clear();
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
                        |state| {
                            let (edge, hash) = (self.pending.len(), hash_of(&state));
                            if edge < SERIAL_MOVES {
                                known.prefetch(hash);
                            }
                            bytes += size_of::<Pending<State>>() + known.heap_of(&state);
                            self.pending.push(Pending { edge, hash, state });
                        },
                    )?;
                    self.roles.push(role);
                    if bytes > MAX_BATCH_BYTES {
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
    fn look_up(&mut self, known: &States<State>) {
        for (index, pending) in self.pending.iter().enumerate() {
            self.pending.get(index + LOOKAHEAD).inspect(|ahead| known.prefetch(ahead.hash));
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
    /// close together, so this takes most of them off the one thread that commits.
    fn merge_repeats(&mut self) {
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

    /// Numbers the remaining moves, and appends the batch to the graph.
    fn commit(&mut self, graph: &mut Graph<State>) -> Result<()> {
        graph.ensure_room_for(self.targets.len())?;
        let mut pending = self.pending.drain(..);
        while let Some(Pending { edge, hash, state }) = pending.next() {
            if let Some(ahead) = pending.as_slice().get(LOOKAHEAD) {
                graph.states.prefetch(ahead.hash);
            }
            self.targets[edge] = graph.states.add_hashed(hash, state);
        }
        for &(edge, earlier) in &self.repeats {
            self.targets[edge as usize] = self.targets[earlier as usize];
        }
        graph.moves.extend(self.roles.iter().map(|&(_, moves)| moves), &self.targets);
        self.roles.iter().for_each(|&(role, _)| graph.ledger.push(role));
        Ok(())
    }
}
