//! Dropping the moves that cannot matter while a game is still explored, to save their memory.
//!
//! Of a position's moves to settled positions, only the best matters. Without scores nothing beats
//! a move that wins at once, so that settles the position, which then needs no move at all.

use std::hash::Hash;
use std::hint::select_unpredictable;

use crate::arena::Graph;
use crate::budget::Budget;
use crate::storage::{Code, Edges, Role, Values, parts_of, threshold};
use crate::value::{Player, Value};

/// Fewer moves than this, in all or for each position, are left alone.
const FEWEST_MOVES: usize = threshold(1 << 20, 4);
const FEWEST_MOVES_EACH: usize = threshold(5, 1);
/// A run of positions is sieved if that drops at least 1/`RUN_SHARE` of its moves, and all such runs
/// together 1/`TOTAL_SHARE` of the graph's. So all the sieving takes linear time.
const RUN_SHARE: usize = 5;
const TOTAL_SHARE: usize = 14;
/// Samples are taken each time that the moves have grown by one part in this many.
const LOOK_SHARE: usize = 16;
/// The positions that are tried to estimate what sieving a run would drop.
const SAMPLE: usize = threshold(32, 2);

pub(super) struct Thinning {
    is_scored: bool,
    /// The number of moves at which to take the next sample.
    next_look: usize,
    pub dropped: usize,
}

impl Thinning {
    pub fn new(is_scored: bool) -> Self {
        Self { is_scored, next_look: FEWEST_MOVES, dropped: 0 }
    }

    /// Call this now and then on a growing graph.
    pub fn tidy<State: Eq + Hash>(&mut self, graph: &mut Graph<State>, budget: &Budget) {
        if graph.moves.edge_count() >= self.next_look.max(FEWEST_MOVES_EACH * graph.states.len()) {
            self.look(&mut graph.moves, &mut graph.values, budget);
        }
    }

    fn look(&mut self, moves: &mut Edges, values: &mut Values, budget: &Budget) {
        let (sieve, before) = (Sieve::new(values, self.is_scored), moves.edge_count());
        let (mut random, mut nexts) = (fastrand::Rng::with_seed(before as u64), Vec::new());
        let saving_in_run = |first: usize| {
            let (run, mut seen, mut kept) = (first..moves.len().min(first + Edges::RUN), 0, 0);
            for _ in 0..SAMPLE {
                let position = random.usize(run.clone());
                moves.of(position as u32).clone_into(&mut nexts);
                (seen, kept) = (seen + nexts.len(), kept + sieve.keep(position, &mut nexts));
            }
            let is_worthwhile = (seen - kept) * RUN_SHARE > seen;
            is_worthwhile.then(|| (seen - kept) * run.len() / SAMPLE)
        };
        let savings: Vec<_> = (0..moves.len()).step_by(Edges::RUN).map(saving_in_run).collect();
        if savings.iter().flatten().sum::<usize>() > before / TOTAL_SHARE {
            let chosen: Vec<_> = savings.iter().map(Option::is_some).collect();
            let keep = |position, nexts: &mut [u32]| sieve.keep(position, nexts);
            moves.shorten(&chosen, |next| sieve.prefetch(next), keep, budget);
        }
        self.dropped += before - moves.edge_count();
        self.next_look = moves.edge_count() + moves.edge_count() / LOOK_SHARE;
    }
}

/// A *liking* is a value as the mover sees it. This one stands for a position that is still open.
const OPEN: i64 = i64::MIN;

struct Sieve<'l> {
    values: &'l Values,
    /// For each code, how much each player likes it.
    likings: Vec<[i64; 2]>,
    /// The liking that settles a position, and the code that it then gets, by mover.
    unbeatable: i64,
    wins_in_one: [Code; 2],
}

impl<'l> Sieve<'l> {
    fn new(values: &'l mut Values, is_scored: bool) -> Self {
        let players = [Player::One, Player::Two];
        let wins_in_one =
            players.map(|winner| values.code_of(Role::Settled(Value::win(winner, 1))));
        let liking = |value: &Value| players.map(|player| value.seen_by(player).0);
        let mut likings: Vec<_> = values.palette().iter().map(liking).collect();
        for mover in players {
            likings[values.code_of(Role::Open(mover)) as usize] = [OPEN; 2];
        }
        let unbeatable = if is_scored { i64::MAX } else { Value::win(Player::One, 0).0 };
        Self { values, likings, unbeatable, wins_in_one }
    }

    #[inline(always)]
    fn prefetch(&self, next: u32) {
        self.values.prefetch((parts_of(next).0 as usize).min(self.values.len() - 1));
    }

    /// Puts first those of a position's moves that matter, and returns how many they are.
    #[inline(always)]
    fn keep(&self, position: usize, nexts: &mut [u32]) -> usize {
        let Role::Open(mover) = self.values.role(position) else { return 0 };
        let (mut best, mut kept) = ((OPEN, 0), 0);
        for index in 0..nexts.len() {
            let (next, one) = parts_of(nexts[index]);
            // One that is not expanded yet has no code, and is as open as this one.
            let has_code = (next as usize) < self.values.len();
            let code = self.values.code(select_unpredictable(has_code, next as usize, position));
            let liking = self.likings[code as usize][mover as usize ^ one as usize];
            best = select_unpredictable(liking > best.0, (liking, nexts[index]), best);
            nexts[kept] = nexts[index];
            kept += usize::from(liking == OPEN);
        }
        if best.0 == self.unbeatable {
            self.values.set(position, self.wins_in_one[mover as usize]);
            return 0;
        } else if kept < nexts.len() {
            nexts[kept] = best.1;
            kept += 1;
        }
        kept
    }
}
