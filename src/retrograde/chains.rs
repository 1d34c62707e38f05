//! The moves turned around in the memory that they already have.
//!
//! Each move's cell, which named its target, names instead another move with the same target. So
//! the moves into a position form a chain. Where a move comes from shows in where its cell lies.

use super::counters::{Access, Counters, Predecessors, Won};
use crate::memory;
use crate::platform::prefetch;
use crate::storage::{Edges, Values, parts_of, threshold};
use crate::value::Player;

/// Ends a chain. No move has this number.
const END: u32 = Edges::MAX as u32;
const BLOCK: usize = u32::BITS as usize;
/// How many chains a thread follows at once, so that their reads overlap.
const CURSORS: usize = threshold(64, 3);
const PREFETCH_AHEAD: usize = threshold(32, 2);

pub(super) struct Chains {
    /// For each position, the first move of its chain.
    heads: Vec<u32>,
    /// For each move, the next of its chain.
    links: Vec<u32>,
    blocks: Vec<Block>,
    /// The positions that have moves, and a counter for each of these.
    sources: Vec<u32>,
    counters: Counters,
}

/// Where some consecutive moves come from, with a bit for each.
#[derive(Clone, Copy, Default)]
struct Block {
    /// How many sources have all their moves before the block.
    sources_before: u32,
    is_last_of_source: u32,
    exchanges_players: u32,
}

impl Chains {
    /// The bytes that the chains of `moves` take.
    pub fn memory_for(moves: &Edges) -> usize {
        let blocks = moves.edge_count().div_ceil(BLOCK);
        moves.memory() + blocks * size_of::<Block>() + moves.source_count() * 2 * size_of::<u32>()
    }

    pub fn new(moves: Edges, values: &Values) -> Self {
        let sources = moves.sources();
        let role_and_moves =
            |&source| (values.role(source as usize), moves.of(source).len() as u32);
        let counters = Counters::of(sources.iter().map(role_and_moves));

        let (mut offsets, mut links) = moves.into_arrays();
        let mut blocks = memory::filled(links.len().div_ceil(BLOCK), Block::default);
        for &source in &sources {
            let last = offsets[source as usize + 1] as usize - 1;
            blocks[last / BLOCK].is_last_of_source |= 1 << (last % BLOCK);
        }
        let mut sources_before = 0;
        for (block, nexts) in blocks.iter_mut().zip(links.chunks(BLOCK)) {
            let exchanges =
                nexts.iter().zip(0..).map(|(&next, bit)| (parts_of(next).1 as u32) << bit);
            (block.sources_before, block.exchanges_players) = (sources_before, exchanges.sum());
            sources_before += block.is_last_of_source.count_ones();
        }

        // One thread does this faster than two could with atomic instructions.
        offsets.fill(END);
        let mut heads = offsets;
        for edge in 0..links.len() {
            if let Some(&ahead) = links.get(edge + PREFETCH_AHEAD) {
                prefetch(&heads[parts_of(ahead).0 as usize]);
            }
            let head = &mut heads[parts_of(links[edge]).0 as usize];
            links[edge] = std::mem::replace(head, edge as u32);
        }
        Self { heads, links, blocks, sources, counters }
    }

    /// The source of a move, as a place in `sources`, and who wins there if `winner` does after it.
    #[inline(always)]
    fn before(&self, edge: u32, winner: Player) -> Won {
        let (block, bit) = (self.blocks[edge as usize / BLOCK], 1 << (edge as usize % BLOCK));
        let source = block.sources_before + (block.is_last_of_source & (bit - 1)).count_ones();
        (source, if block.exchanges_players & bit == 0 { winner } else { !winner })
    }

    /// Starts to fetch what is known of a move. False at the end of a chain.
    #[inline(always)]
    fn approach(&self, edge: u32) -> bool {
        let place = std::hint::select_unpredictable(edge == END, 0, edge as usize);
        self.links.get(place).map(prefetch);
        self.blocks.get(place / BLOCK).map(prefetch);
        edge != END
    }
}

impl Predecessors for Chains {
    fn has_any(&self, position: u32) -> bool {
        self.heads[position as usize] != END
    }

    fn attract(&self, mut frontier: &[Won], access: Access, settled: &mut Vec<Won>) {
        // Each cursor is at a move, and knows who wins after it.
        let (mut cursors, mut len) = ([(END, Player::One); CURSORS], 0);
        let (mut befores, first_settled) = (cursors, settled.len());
        while len > 0 || !frontier.is_empty() {
            let mut kept = 0;
            for index in 0..len {
                let (edge, winner) = cursors[index];
                befores[index] = self.before(edge, winner);
                self.counters.prefetch(befores[index].0);
                cursors[kept] = (self.links[edge as usize], winner);
                kept += usize::from(self.approach(cursors[kept].0));
            }
            while kept < CURSORS
                && let Some(&(position, winner)) = frontier.split_off_first()
            {
                frontier
                    .get(PREFETCH_AHEAD)
                    .inspect(|ahead| prefetch(&self.heads[ahead.0 as usize]));
                cursors[kept] = (self.heads[position as usize], winner);
                kept += usize::from(self.approach(cursors[kept].0));
            }
            for &(source, winner) in &befores[..len] {
                if self.counters.settles(source, winner, access) {
                    settled.push((source, winner));
                }
            }
            len = kept;
        }
        for (source, _) in &mut settled[first_settled..] {
            *source = self.sources[*source as usize];
        }
    }
}
