//! Breadth-first exploration of a game into a graph.

use super::batch::{Batch, CACHED_MOVES, Settled, ask_rules};
use super::graph::Graph;
use super::pipeline::{Pipeline, most_round_memory};
use crate::budget::{CHECK_EVERY_BYTES, Meter};
use crate::error::Result;
use crate::game::Game;
use crate::payoff::Payoff;
use crate::storage::{target, threshold};

/// Fewer positions than this stay in the cache, where a plain lookup is quickest.
const CACHED_POSITIONS: usize = threshold(1 << 16, 4);
/// With fewer positions waiting, a batch has too few lookups to overlap.
const BATCHED_FROM: usize = threshold(16, 2);
/// Threads help once this many positions wait to be expanded.
const PARALLEL_FROM: usize = threshold(1 << 13, 4);

/// Explores all that `starts` can reach, folding symmetry. The numbering does not depend on the
/// threads. Each move is stored as a [`target`], which is just a position's number unless the game
/// exchanges players.
pub(crate) fn explore<G: Game<P>, P: Payoff>(
    game: &G,
    starts: impl IntoIterator<Item = G::State>,
    meter: &Meter,
) -> Result<Graph<G::State>> {
    let mut graph = unexplored(game, starts, meter)?;
    explore_on(game, &mut graph, None, &mut |_| (), meter)?;
    Ok(graph)
}

/// A graph in which `starts` wait to be expanded.
pub(crate) fn unexplored<G: Game<P>, P: Payoff>(
    game: &G,
    starts: impl IntoIterator<Item = G::State>,
    meter: &Meter,
) -> Result<Graph<G::State>> {
    let mut graph = Graph::new([]);
    for (count, start) in starts.into_iter().enumerate() {
        if meter.is_due(count) {
            graph.states.calibrate(|state| meter.heap_of(game, state));
            meter.check(graph.states.len() as u64, graph.memory_with(CACHED_MOVES.min(count)))?;
        }
        graph.ensure_room_for(1)?;
        graph.states.add(game.canonical(start));
    }
    Ok(graph)
}

/// Expands the positions of `graph` that wait for it. After [`Error::Stopped`](crate::Error) the
/// graph is sound, and another call goes on from there: minmax explores in turns. Now and then
/// `tidy` may drop moves from the graph so far.
pub(crate) fn explore_on<G: Game<P>, P: Payoff>(
    game: &G,
    graph: &mut Graph<G::State>,
    settled: Settled<G::State>,
    tidy: &mut dyn FnMut(&mut Graph<G::State>),
    meter: &Meter,
) -> Result<()> {
    let (mut batch, mut pipeline) = (Batch::new(), Pipeline::new());
    let (mut next_check, mut checked_memory, mut uses_threads) = (0, 0, false);
    loop {
        let (done, found) = (graph.moves.len(), graph.states.len());
        let coming = pipeline.unknown_count() + CACHED_MOVES.min(found);
        let memory = graph.memory_with(coming) + pipeline.memory();
        if done >= next_check
            || done == found
            || pipeline.is_busy()
            || memory > checked_memory + CHECK_EVERY_BYTES
        {
            meter.check(found as u64, memory)?;
            graph.states.calibrate(|state| meter.heap_of(game, state));
            (next_check, checked_memory) = (done + meter.stride(found as u64), memory);
            tidy(graph);
            uses_threads = found >= CACHED_POSITIONS
                && found - done >= PARALLEL_FROM
                && meter.budget.thread_count() > 1
                && meter.has_room_for(memory + most_round_memory(found, meter.budget));
        }
        let (waiting, stride) = (found - done, meter.stride(found as u64));
        if waiting == 0 {
            return Ok(());
        }
        if uses_threads {
            let most = meter.positions_left(found as u64).saturating_add(1).min(waiting as u64);
            pipeline.take_on(graph, most as usize, meter.budget);
        }
        if pipeline.is_busy() {
            pipeline.advance(game, graph, settled, meter.budget)?;
        } else if found < CACHED_POSITIONS || waiting < BATCHED_FROM {
            expand_directly(game, graph, next_check, settled)?;
        } else {
            let (known, len) = (&graph.states, batch.positions_for(CACHED_MOVES).min(stride));
            let positions = &known.as_slice()[done..found.min(done + len)];
            batch.expand(game, positions, settled, &known.heap_estimator(), Some(known))?;
            batch.look_up(known);
            graph.ensure_room_for(batch.move_count())?;
            batch.add_states(&mut graph.states);
            batch.append_to(&mut graph.moves, &mut graph.values);
        }
    }
}

/// Expands positions one by one, up to number `end`, or until the budget should see their states.
fn expand_directly<G: Game<P>, P: Payoff>(
    game: &G,
    graph: &mut Graph<G::State>,
    end: usize,
    settled: Settled<G::State>,
) -> Result<()> {
    let most_bytes = graph.states.bytes() + CHECK_EVERY_BYTES;
    while graph.moves.len() < end.min(graph.states.len()) && graph.states.bytes() <= most_bytes {
        let state = graph.states.as_slice()[graph.moves.len()].clone();
        let (role, _) = ask_rules(
            game,
            &state,
            settled,
            #[inline(always)]
            |next, one| graph.moves.push(target(graph.states.add(next), one)),
        )?;
        graph.moves.end_list();
        graph.values.push(role);
        graph.ensure_room_for(0)?;
    }
    Ok(())
}
