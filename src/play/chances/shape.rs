//! What follows from the moves alone, whatever their probabilities.

use super::{MAX_VISITS, MIN_SWEEPS, Turn, unproven};
use crate::budget::Budget;
use crate::error::Result;
use crate::storage::Edges;

const NONE: u32 = u32::MAX;

/// A graph with the same chances, in which play ends whatever the player chooses.
///
/// An *end component* is a set of positions that the player can keep play in for ever, and within
/// which the player can reach any from any other. All share the chance of its best exit.
pub(super) struct Shape<'a> {
    /// A certain win is `Won`, a hopeless position is `Over`, and those of an end component are
    /// `Choice`.
    pub turns: Vec<Turn>,
    /// The moves, except that one position of each end component, its *leader*, has all the exits,
    /// and the others lead only to the leader.
    pub links: Edges,
    backward_links: Edges,
    original_turns: &'a [Turn],
    backward_moves: Edges,
    /// For each position, the leader of its end component, or else itself.
    leaders: Vec<u32>,
}

impl<'a> Shape<'a> {
    pub fn of(
        moves: &Edges,
        original_turns: &'a [Turn],
        budget: &Budget,
        check: &impl Fn(usize) -> Result<()>,
    ) -> Result<Self> {
        let (backward_moves, positions) = (moves.reversed(budget), 0..moves.len() as u32);
        let ways = ways_to_win(&backward_moves, original_turns, |_, _| true);
        let unless_hopeless = |(&turn, &way)| if way == NONE { Turn::Over } else { turn };
        let mut turns: Vec<_> = original_turns.iter().zip(&ways).map(unless_hopeless).collect();
        let end_components = end_components(moves, &backward_moves, &turns, check)?;

        let leader =
            |it: u32| Some(end_components[it as usize]).filter(|&it| it != NONE).unwrap_or(it);
        let leaders: Vec<_> = positions.clone().map(leader).collect();
        let links_for = |position: u32| {
            let (end_component, own_leader) = (end_components[position as usize], leader(position));
            let end_components = &end_components;
            let exits = moves.of(position).iter().filter(move |&&next| {
                end_component == NONE || end_components[next as usize] != end_component
            });
            let to_leader = (own_leader != position).then_some((position, own_leader));
            exits.map(move |&next| (own_leader, next)).chain(to_leader)
        };
        let links = Edges::group(moves.len(), || positions.clone().flat_map(links_for), budget);
        let backward_links = links.reversed(budget);
        for (turn, _) in turns.iter_mut().zip(&end_components).filter(|&(_, &it)| it != NONE) {
            *turn = Turn::Choice;
        }
        check(0)?;

        // Play now always ends, so the win is certain unless a hopeless position is forced or
        // risked.
        let needed = |position: u32| match turns[position as usize] {
            Turn::Over => 0,
            Turn::Choice => links.of(position).len() as u32,
            _ => 1,
        };
        let risks = attract(&backward_links, positions.map(needed).collect(), |_, _| true);
        for (turn, _) in turns.iter_mut().zip(risks).filter(|&(_, risk)| risk == NONE) {
            *turn = Turn::Won;
        }
        Ok(Self { turns, links, backward_links, original_turns, backward_moves, leaders })
    }

    /// The strongly connected components whose chances are not known yet, the last first.
    pub fn open_components(&self) -> Edges {
        components(&self.links, &self.backward_links, self.turns.iter().map(is_open).collect())
    }

    /// The links of a position of chance, with their probabilities.
    pub fn weighted(&self, position: u32) -> impl Iterator<Item = (u32, f64)> {
        let Turn::Chance { best, randomness } = self.turns[position as usize] else {
            unreachable!("only chance has probabilities")
        };
        let links = self.links.of(position);
        // No probability may round to 0, since the graph's analysis took every link to be possible.
        let each = (randomness / links.len() as f64).max(f64::MIN_POSITIVE);
        let extra = (1.0 - randomness) / f64::from(best);
        (0..)
            .zip(links)
            .map(move |(place, &next)| (next, if place < best { each + extra } else { each }))
    }

    /// Turns the link `picked` at each choice into moves of the original graph. Each is a step
    /// toward the win, so that they never go round in circles.
    pub fn choices(&self, picked: impl Fn(u32) -> u32) -> Vec<Option<u32>> {
        let leader = |position: u32| self.leaders[position as usize];
        let is_allowed = |from: u32, to: u32| match self.turns[from as usize] {
            _ if self.original_turns[from as usize] != Turn::Choice => true,
            Turn::Won => self.turns[to as usize] == Turn::Won,
            _ => leader(from) == leader(to) || picked(leader(from)) == to,
        };
        let ways = ways_to_win(&self.backward_moves, self.original_turns, is_allowed);
        ways.into_iter().map(|next| (next != NONE).then_some(next)).collect()
    }
}

fn is_open(turn: &Turn) -> bool {
    !matches!(turn, Turn::Won | Turn::Over)
}

/// For each position, the first step of a shortest way to a win by allowed moves.
fn ways_to_win(
    backward: &Edges,
    turns: &[Turn],
    is_allowed: impl Fn(u32, u32) -> bool,
) -> Vec<u32> {
    attract(backward, turns.iter().map(|&turn| u32::from(turn != Turn::Won)).collect(), is_allowed)
}

/// An attractor: a position joins once `needed` of its moves that pass `counts` lead into the set.
/// Returns for each the successor that made it join, itself if it needed none, or else `NONE`.
fn attract(backward: &Edges, mut needed: Vec<u32>, counts: impl Fn(u32, u32) -> bool) -> Vec<u32> {
    let mut causes: Vec<_> =
        (0..).zip(&needed).map(|(it, &n)| if n == 0 { it } else { NONE }).collect();
    let mut queue: std::collections::VecDeque<_> =
        causes.iter().copied().filter(|&it| it != NONE).collect();
    while let Some(to) = queue.pop_front() {
        for &from in backward.of(to) {
            if needed[from as usize] > 0 && counts(from, to) {
                needed[from as usize] -= 1;
                if needed[from as usize] == 0 {
                    causes[from as usize] = to;
                    queue.push_back(from);
                }
            }
        }
    }
    causes
}

/// For each position, the leader of its maximal end component, or `NONE`. Components lose the
/// positions from which play can slip out, and split anew, until none is lost.
fn end_components(
    moves: &Edges,
    backward: &Edges,
    turns: &[Turn],
    check: &impl Fn(usize) -> Result<()>,
) -> Result<Vec<u32>> {
    let mut is_candidate: Vec<_> = turns.iter().map(is_open).collect();
    for _ in 0..(MAX_VISITS / 4 / (moves.edge_count() + 1)).max(MIN_SWEEPS) {
        check(0)?;
        let (parts, mut leaders) =
            (components(moves, backward, is_candidate.clone()), vec![NONE; turns.len()]);
        for members in (0..parts.len() as u32).map(|part| parts.of(part)) {
            members.iter().for_each(|&member| leaders[member as usize] = members[0]);
        }
        let stays = |from: u32, to: u32| {
            is_candidate[to as usize] && leaders[from as usize] == leaders[to as usize]
        };
        let needed = |(position, &turn): (u32, &Turn)| {
            let staying = moves.of(position).iter().filter(|&&next| stays(position, next)).count();
            let all_stay = staying > 0 && staying == moves.of(position).len();
            if turn == Turn::Choice { staying as u32 } else { all_stay.into() }
        };
        let leaks = attract(backward, (0..).zip(turns).map(needed).collect(), stays);
        let remaining: Vec<_> = leaks.into_iter().map(|leak| leak == NONE).collect();
        if std::mem::replace(&mut is_candidate, remaining) == is_candidate {
            return Ok(leaders);
        }
    }
    Err(unproven())
}

/// The strongly connected components among the positions that are `included`, each after all that
/// it leads to (Kosaraju's algorithm).
fn components(forward: &Edges, backward: &Edges, included: Vec<bool>) -> Edges {
    let take = |is_new: &mut [bool], position: u32| std::mem::take(&mut is_new[position as usize]);
    let (mut is_new, mut finished, mut path) = (included.clone(), Vec::new(), Vec::new());
    for root in 0..forward.len() as u32 {
        path.extend(take(&mut is_new, root).then(|| (root, backward.of(root).iter())));
        while let Some((position, befores)) = path.last_mut() {
            if let Some(&before) = befores.find(|&&before| take(&mut is_new, before)) {
                path.push((before, backward.of(before).iter()));
            } else {
                finished.push(*position);
                path.pop();
            }
        }
    }
    let (mut is_new, mut components, mut stack) = (included, Edges::new(), Vec::new());
    for root in finished.into_iter().rev() {
        if take(&mut is_new, root) {
            stack.push(root);
            while let Some(position) = stack.pop() {
                components.push(position);
                stack.extend(forward.of(position).iter().filter(|&&next| take(&mut is_new, next)));
            }
            components.end_list();
        }
    }
    components
}
