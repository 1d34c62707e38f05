//! The smallest winning strategy.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Strategy;
use crate::arena::Selection;
use crate::budget::Meter;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::moves::moves;
use crate::payoff::{Outcome, Payoff};
use crate::solver::{Solver, inconsistent, timed_by};
use crate::storage::Role;
use crate::value::Player;

/// The most lines, and the most moves over all lines, that a sheet lists.
const MAX_LINES: u64 = 1_000_000;
const MAX_LISTED_MOVES: usize = 50_000_000;

/// The cheat sheet: the winning strategy that leaves least to remember.
///
/// It is counted as a tree, so a position that two lines share counts twice. The smallest has the
/// fewest lines of play, then the fewest positions, then the first moves. It guarantees the win,
/// but not the best score or the shortest game.
///
/// ```
/// # #[cfg(feature = "games")] {
/// use attractor::games::word_game::{Accents, WordGame, WordList};
/// use attractor::{Game, Sheet};
///
/// let game = WordGame::new(&WordList::parse("arbre, arbres, bob, boum, bis", Accents::Fold)?);
/// let solution = attractor::solve(&game)?;
/// let sheet = Sheet::smallest(&solution, &game.start())?;
/// assert_eq!(sheet.lines()?, [['B', 'I', 'S'], ['B', 'O', 'B']]);
/// # }
/// # Ok::<(), attractor::Error>(())
/// ```
#[derive(Debug)]
pub struct Sheet<'g, G: Game<P>, P: Payoff = Outcome> {
    game: &'g G,
    strategy: Strategy<G::State, G::Move>,
    size: Size,
}

/// The size of a tree. Both counts saturate, far above the 2^64 up to which they are reported.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Size {
    lines: u128,
    positions: u128,
}

impl Size {
    const FINAL: Self = Self { lines: 1, positions: 1 };
    const ROOT: Self = Self { lines: 0, positions: 1 };

    fn plus(self, other: Self) -> Self {
        Self {
            lines: self.lines.saturating_add(other.lines),
            positions: self.positions.saturating_add(other.positions),
        }
    }
}

impl<'g, G: Game<P>, P: Payoff> Sheet<'g, G, P> {
    /// The smallest strategy for whoever wins `start`. It is exact also with loops.
    ///
    /// # Errors
    ///
    /// [`Error::NoStrategy`] for a draw, or any error of the solver.
    pub fn smallest(solver: &'g (impl Solver<G, P> + ?Sized), start: &G::State) -> Result<Self> {
        let (game, meter) = (solver.game(), solver.budget().start()?);
        let winner =
            Player::ahead_at(solver.score(start)?).ok_or(Error::NoStrategy { winner: None })?;
        let won = Selection::explore(game, start.clone(), &meter, |state, nexts| {
            let mover = game.player(state);
            for (_, next) in moves(game, state)? {
                if mover != winner || solver.wins(&next, winner)? {
                    nexts.push(next);
                }
            }
            Ok(Role::of(game, state))
        })
        .map_err(|error| timed_by(&meter, error))?;
        let trees = smallest_trees(&won, winner, &meter)?;

        let tree_of = |state: &G::State| trees[won.positions.number_of(game, state)? as usize];
        let size = tree_of(start).ok_or_else(|| inconsistent(start))?.size;
        let strategy = Strategy::follow(game, winner, start, &meter, |state| {
            let own = tree_of(state).ok_or_else(|| inconsistent(state))?;
            // Saturated sizes compare equal, so the order is needed to rule out a loop.
            let is_subtree =
                |tree: Tree| tree.size.plus(Size::ROOT) == own.size && tree.order < own.order;
            game.successors(state)
                .find(|(_, next)| tree_of(next).is_some_and(is_subtree))
                .ok_or_else(|| inconsistent(state))
        })?;
        Ok(Self { game, strategy, size })
    }

    /// The sheet as a move for each position, which stays small even where the tree is vast.
    pub fn strategy(&self) -> &Strategy<G::State, G::Move> {
        &self.strategy
    }

    /// How many lines of play it has, or `None` for at least 2^64.
    pub fn line_count(&self) -> Option<u64> {
        self.size.lines.try_into().ok()
    }

    /// How many positions its tree has, or `None` for at least 2^64.
    pub fn position_count(&self) -> Option<u64> {
        self.size.positions.try_into().ok()
    }

    /// Every line of play, with both players' moves, in move order.
    ///
    /// # Errors
    ///
    /// [`Error::SheetTooLarge`] above a million lines, or fifty million moves in all.
    pub fn lines(&self) -> Result<Vec<Vec<G::Move>>> {
        let too_large = || {
            let size = |lines| format!("{lines} lines and {} positions", self.size.positions);
            Error::SheetTooLarge(self.line_count().map_or("at least 2^64 lines".into(), size))
        };
        if self.size.lines > MAX_LINES.into() || self.size.positions > MAX_LISTED_MOVES as u128 {
            return Err(too_large());
        }
        let (mut lines, mut line, mut listed) = (Vec::new(), Vec::new(), 0);
        let mut waiting = vec![(0, None, self.strategy.start.clone())];
        while let Some((plies, action, state)) = waiting.pop() {
            line.truncate(plies);
            line.extend(action);
            let mut replies = moves(self.game, &state)?;
            if replies.is_empty() {
                listed += line.len();
                if listed > MAX_LISTED_MOVES {
                    return Err(too_large());
                }
                lines.push(line.clone());
            } else if let Some(chosen) = self.strategy.get(&state) {
                replies.retain(|(action, _)| action == chosen);
                replies.truncate(1);
            }
            waiting.extend(
                replies.into_iter().rev().map(|(action, next)| (line.len(), Some(action), next)),
            );
        }
        Ok(lines)
    }
}

/// A position's smallest winning tree.
#[derive(Clone, Copy)]
struct Tree {
    size: Size,
    /// How many trees were found before it.
    order: u32,
}

/// Knuth's generalisation of Dijkstra's algorithm. A tree is larger than its subtrees, so finding
/// them smallest first gives the winner the best move at once, and never closes a loop.
fn smallest_trees<State: Clone + Eq + std::hash::Hash>(
    won: &Selection<State>,
    winner: Player,
    meter: &Meter,
) -> Result<Vec<Option<Tree>>> {
    let count = won.moves.len();
    let memory = won.memory() + won.moves.memory() + count * 2 * size_of::<Option<Tree>>();
    meter.check(count as u64, memory)?;
    let predecessors = won.moves.reversed(meter.budget);
    let (mut trees, mut smallest) = (vec![None; count], BinaryHeap::new());
    // For each position, how many more subtrees it needs, and its size so far.
    let mut partial = Vec::with_capacity(count);
    for position in 0..count as u32 {
        let needed = match won.values.role(position as usize) {
            Role::Open(mover) if mover == winner => 1,
            Role::Open(_) => won.moves.of(position).len(),
            Role::Settled(_) => {
                smallest.push(Reverse((Size::FINAL, position)));
                0
            }
        };
        partial.push((needed, Size::ROOT));
    }
    let mut order = 0;
    while let Some(Reverse((size, position))) = smallest.pop() {
        meter.tick(order as usize, count, memory)?;
        trees[position as usize] = Some(Tree { size, order });
        order += 1;
        for &before in predecessors.of(position) {
            if let (needed @ 1.., total) = &mut partial[before as usize] {
                (*needed, *total) = (*needed - 1, total.plus(size));
                if *needed == 0 {
                    smallest.push(Reverse((*total, before)));
                }
            }
        }
    }
    Ok(trees)
}
