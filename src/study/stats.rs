//! The figures that say what a game is like to play.

use super::games::{self, Games};
use crate::arena::{Graph, explore};
use crate::error::Result;
use crate::game::Game;
use crate::payoff::Payoff;
use crate::retrograde::{Counts, settle};
use crate::shifts::Tasks;
use crate::solver::Solver;
use crate::storage::{Edges, Values, parts_of};

/// The positions that a thread counts at a time.
const PAGE: usize = 1 << 12;

/// What a game is like: who wins where, how fast, and how much the choices matter. It prints as a
/// table with bars.
///
/// Positions are those that the start can reach, finals included. As in a
/// [`Solution`](crate::Solution), those that [`Game::canonical`] folds count once.
///
/// ```
/// # #[cfg(feature = "games")] {
/// use attractor::{Game, games::TicTacToe, study::Stats};
///
/// let game = TicTacToe::new();
/// let stats = Stats::of(&attractor::solve(&game)?, &game.start())?;
/// assert_eq!(stats.games.to_string(), "255,168");
/// println!("{stats}");
/// # }
/// # Ok::<(), attractor::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The positions by their result under perfect play.
    pub results: Counts,
    /// For each number of plies to the end, the positions that One wins and that Two wins.
    pub distances: Vec<[u64; 2]>,
    /// For each number of moves, the positions that have so many. Finals have none.
    pub branching: Vec<u64>,
    /// The positions with several moves, of which only one keeps the score.
    pub only_one_good_move: u64,
    /// The different games that can be played.
    pub games: Games,
}

impl Stats {
    /// Measures the game from `start` on, within the solver's budget.
    ///
    /// This takes the time and memory of a [`solve`](crate::solve), and a little more, whatever the
    /// solver. It needs every move, which no table keeps, and with the moves at hand the values are
    /// found faster than they could be looked up.
    ///
    /// # Errors
    ///
    /// [`Error::Stuck`](crate::Error::Stuck) or [`Error::Stopped`](crate::Error::Stopped).
    pub fn of<G: Game<P>, P: Payoff>(
        solver: &(impl Solver<G, P> + ?Sized),
        start: &G::State,
    ) -> Result<Self> {
        let meter = solver.budget().start()?;
        let Graph { states, moves, mut values } = explore(solver.game(), [start.clone()], &meter)?;
        drop(states);
        settle(&moves, &mut values, 0, &meter)?;
        let held = moves.memory() + values.memory();

        let scores: Vec<_> = values.palette().iter().map(|value| value.wide_score()).collect();
        let (tasks, mut totals) = (Tasks::new(moves.len().div_ceil(PAGE)), Totals::default());
        while tasks.are_left() {
            meter.check(moves.len() as u64, held + size_of_val(scores.as_slice()))?;
            let parts = tasks.shift(meter.budget, |pages| {
                let mut part = Totals::default();
                for page in pages {
                    let positions = page * PAGE..moves.len().min((page + 1) * PAGE);
                    positions.for_each(|position| part.add(position, &moves, &values, &scores));
                }
                Ok(part)
            })?;
            parts.into_iter().for_each(|part| totals.merge(part));
        }

        let (Totals { codes, branching, only_one_good_move }, mut distances) = (totals, Vec::new());
        for (value, count) in values.palette().iter().zip(codes).filter(|(_, count)| *count > 0) {
            if let (Some(winner), Some(plies)) = (value.winner(), value.plies()) {
                entry::<[u64; 2]>(&mut distances, plies as usize)[winner as usize] += count;
            }
        }
        let [one, two] = [0, 1].map(|side| distances.iter().map(|wins| wins[side]).sum());
        let results = Counts { one, drawn: moves.len() as u64 - one - two, two };
        let games = games::count(&moves, held + size_of_val(distances.as_slice()), &meter)?;
        Ok(Self { results, distances, branching, only_one_good_move, games })
    }

    /// How many positions there are.
    pub fn positions(&self) -> u64 {
        self.branching.iter().sum()
    }

    /// The positions in which the mover has several moves.
    pub fn choices(&self) -> u64 {
        self.branching.iter().skip(2).sum()
    }

    /// The plies of the longest win, unless all positions are drawn.
    pub fn longest(&self) -> Option<u32> {
        (self.distances.len() as u32).checked_sub(1)
    }

    /// How many moves a position has on average, finals left out.
    pub fn mean_branching(&self) -> f64 {
        let moves: u64 = (0..).zip(&self.branching).map(|(moves, count)| moves * count).sum();
        moves as f64 / self.branching.iter().skip(1).sum::<u64>().max(1) as f64
    }
}

/// The counts over some of the positions.
#[derive(Default)]
struct Totals {
    /// The positions with each code of a value.
    codes: Vec<u64>,
    branching: Vec<u64>,
    only_one_good_move: u64,
}

impl Totals {
    /// `scores` has the score of each code.
    #[inline]
    fn add(&mut self, position: usize, moves: &Edges, values: &Values, scores: &[i64]) {
        let (code, targets) = (values.code(position) as usize, moves.of(position as u32));
        *entry(&mut self.codes, code) += 1;
        *entry(&mut self.branching, targets.len()) += 1;
        let keeps_score = |&&target: &&u32| {
            let (next, one) = parts_of(target);
            scores[values.code(next as usize) as usize] * i64::from(one.sign()) == scores[code]
        };
        let good_moves = targets.iter().filter(keeps_score).count();
        self.only_one_good_move += u64::from((targets.len() > 1) & (good_moves == 1));
    }

    fn merge(&mut self, part: Self) {
        for (totals, counts) in
            [(&mut self.codes, part.codes), (&mut self.branching, part.branching)]
        {
            counts.iter().enumerate().for_each(|(index, count)| *entry(totals, index) += count);
        }
        self.only_one_good_move += part.only_one_good_move;
    }
}

/// The entry of a histogram, which grows to hold it.
#[inline]
fn entry<T: Default>(histogram: &mut Vec<T>, index: usize) -> &mut T {
    if index >= histogram.len() {
        histogram.resize_with(index + 1, T::default);
    }
    &mut histogram[index]
}
