//! Examining the positions around one root.

use foldhash::{HashMap, HashSet};

use super::{Finding, Inspection, ensure, hooks, rules};
use crate::arena::Graph;
use crate::budget::{Budget, Meter};
use crate::error::{Error, Fault, Result};
use crate::game::Game;
use crate::knowledge::{Bounds, INFINITE};
use crate::moves::moves;
use crate::payoff::Payoff;
use crate::retrograde::settle;
use crate::storage::{Role, Values};
use crate::value::{Player, Value};

/// Once a region has found more positions than its limit, it also stops at this many moves for each
/// position of the limit.
const MOVES_PER_POSITION: usize = 40;
/// Equal states that hash differently only show when compared directly. A new state is compared
/// with this many of the latest, since transpositions are found close together.
const NEIGHBOURS: usize = 256;

/// A state that is reached again is compared with the stored one: in all its moves the first
/// `FULL_COMPARISONS` times, and then in only `MOVES_COMPARED`, or else a dense game would take
/// cubic time.
const FULL_COMPARISONS: u8 = 8;
const MOVES_COMPARED: usize = 64;

/// Positions in breadth-first order. Those past `graph.moves` are found but not expanded.
pub(super) struct Region<'a, G: Game<P>, P: Payoff> {
    game: &'a G,
    graph: Graph<G::State>,
    /// The moves from the game's start to the root.
    line_to_root: &'a [G::Move],
    /// For each position but the root, the position and the move that first led to it.
    origins: Vec<(usize, G::Move)>,
    /// For each position, how often it has been reached again, up to a cap.
    revisits: Vec<u8>,
}

impl<'a, G: Game<P>, P: Payoff> Region<'a, G, P> {
    /// Runs every check on up to `limit` positions from `root` on, and adds them to `examined`.
    /// Returns whether they are all that `root` can reach.
    pub fn examine(
        game: &'a G,
        (root, line_to_root): (G::State, &'a [G::Move]),
        limit: usize,
        inspect: &impl Fn(&G::State) -> Inspection,
        examined: &mut HashSet<G::State>,
    ) -> Result<bool> {
        let budget = Budget::new().threads(1);
        let meter = budget.start()?;
        let mut region = Self {
            game,
            graph: Graph::new([root]),
            line_to_root,
            origins: Vec::new(),
            revisits: vec![0],
        };
        while region.expanded() < region.graph.states.len().min(limit)
            && (region.graph.states.len() <= limit
                || region.graph.moves.edge_count() < limit.saturating_mul(MOVES_PER_POSITION))
        {
            meter.tick(region.expanded(), region.expanded(), region.graph.memory_with(0))?;
            region.expand_next(inspect)?;
        }
        let is_whole = region.expanded() == region.graph.states.len();
        examined.extend(region.graph.states.as_slice()[..region.expanded()].iter().cloned());
        region.inspect_keys()?;
        region.inspect_values(&meter)?;
        Ok(is_whole)
    }

    fn expanded(&self) -> usize {
        self.graph.values.len()
    }

    fn expand_next(&mut self, inspect: &impl Fn(&G::State) -> Inspection) -> Result<()> {
        let (game, position) = (self.game, self.expanded());
        let state = &self.graph.states.as_slice()[position];
        let role = Role::of(game, state);
        let moves = match moves(game, state) {
            // The inspection reports this with its line.
            Err(Error::Stuck(_)) => Vec::new(),
            moves => moves?,
        };
        rules::inspect(game, state, &moves)
            .and_then(|()| hooks::inspect_symmetry(game, state))
            .and_then(|()| inspect(state))
            .map_err(|finding| self.refuted(finding, position, None))?;

        let mut targets = Vec::new();
        for (action, next) in moves {
            let known = self.graph.states.as_slice();
            let number = self.graph.states.number_of(&next);
            match number {
                Some(number) => {
                    let revisits = &mut self.revisits[number as usize];
                    *revisits = revisits.saturating_add(1);
                    let most =
                        if *revisits <= FULL_COMPARISONS { usize::MAX } else { MOVES_COMPARED };
                    rules::play_alike(game, &known[number as usize], &next, most)
                }
                None => known
                    .iter()
                    .rev()
                    .take(NEIGHBOURS)
                    .try_for_each(|other| rules::hashes_agree(other, &next)),
            }
            .map_err(|finding| self.refuted(finding, position, Some(&action)))?;
            targets.push(number.unwrap_or_else(|| {
                self.origins.push((position, action));
                self.revisits.push(0);
                self.graph.states.add(next)
            }));
        }
        targets.into_iter().for_each(|target| self.graph.moves.push(target));
        self.graph.moves.end_list();
        self.graph.values.push(role);
        Ok(())
    }

    fn inspect_keys(&self) -> Result<()> {
        let mut owners = HashMap::default();
        for (position, state) in self.graph.states.as_slice().iter().enumerate() {
            let Some(key) = self.game.wide_key(state) else { continue };
            let owner = *owners.entry(key).or_insert(state);
            ensure(owner == state, Fault::Key, || {
                format!("{owner:?} and {state:?} share the key {key:#x}")
            })
            .map_err(|finding| self.refuted(finding, position, None))?;
        }
        Ok(())
    }

    /// Solves the region twice, with all that lies beyond it won by one player and then by the
    /// other. The true values lie between, and in a whole game the two agree.
    fn inspect_values(mut self, meter: &Meter) -> Result<()> {
        let (states, expanded) = (self.graph.states.as_slice(), self.expanded());
        (expanded..states.len()).for_each(|_| self.graph.moves.end_list());
        let solve_for = |favoured: Player| {
            let unknown = Value::new(i32::MAX, 0).seen_by(favoured);
            let role = |(position, state)| match self.game.outcome(state) {
                _ if position < expanded => self.graph.values.role(position),
                outcome => Role::Settled(outcome.map_or(unknown, P::into)),
            };
            let mut values: Values = states.iter().enumerate().map(role).collect();
            settle(&self.graph.moves, &mut values, 0, meter)?;
            let is_unknown = move |value: Value| {
                expanded < states.len() && value.wide_score().abs() >= i32::MAX.into()
            };
            Ok(move |position| {
                Some(values.value(position))
                    .filter(|&value| !is_unknown(value))
                    .unwrap_or(INFINITE.seen_by(favoured))
            })
        };
        let (lower, upper) = (solve_for(Player::Two)?, solve_for(Player::One)?);
        let proven = |state: &G::State| match self.graph.states.number_of(state) {
            Some(position) => {
                Bounds { lower: lower(position as usize), upper: upper(position as usize) }
            }
            None => Bounds::UNKNOWN,
        };
        for position in (0..expanded).filter(|&position| self.graph.values.is_open(position)) {
            hooks::inspect_search(self.game, &states[position], proven)
                .map_err(|finding| self.refuted(finding, position, None))?;
        }
        Ok(())
    }

    fn refuted(&self, finding: Finding, mut position: usize, last: Option<&G::Move>) -> Error {
        let mut backward = Vec::from_iter(last);
        while let Some((before, action)) = position.checked_sub(1).map(|index| &self.origins[index])
        {
            backward.push(action);
            position = *before;
        }
        Error::refuted(
            finding.0,
            finding.1,
            self.line_to_root.iter().chain(backward.into_iter().rev()),
        )
    }
}
