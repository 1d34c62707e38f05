//! Following a move for the first time. This is where the rules are asked.

use super::graph::{Edge, Node, Numbers, ProofGraph, UNFOLLOWED};
use super::target::{Answer, Target};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::knowledge::Goal;
use crate::minmax::facts::{Facts, stated_bounds};
use crate::minmax::proven::Proven;
use crate::moves::ensure_listable;
use crate::payoff::Payoff;
use crate::solver::inconsistent;
use crate::symmetry::fold;

/// Counting replies costs moves times replies, so neither is counted beyond this.
const MOST_COUNTED: usize = 1 << 9;

/// Stands in for the count of the attacker's moves, which would cost more than it tells.
const USUAL_ATTACKS: u32 = 8;

/// Where a move leads.
pub(super) enum Found<State> {
    Settled(Answer),
    Node(u32),
    New(Expansion<State>),
}

pub(super) struct Expansion<State> {
    pub position: (State, Target),
    pub node: Node,
    pub edges: Vec<Edge>,
    /// What it cost, in moves listed.
    pub effort: u64,
}

pub(super) fn follow<G: Game<P>, P: Payoff>(
    facts: Facts<G, P>,
    proven: &Proven<G, P>,
    graph: &ProofGraph<G::State>,
    (parent, edge): (u32, u32),
) -> Result<Found<G::State>> {
    let (state, target) = &graph.positions.as_slice()[parent as usize];
    let place = graph.edges[edge as usize].place as usize;
    let candidate = facts.game.candidates(state, Goal::Value).nth(place);
    let (next, one) = fold(facts.game, candidate.ok_or_else(|| inconsistent(state))?.next);
    let position = (next, target.after_move().seen_by(one));
    let (next, target) = &position;
    if let Some(number) = graph.positions.number_of(&position) {
        Ok(Found::Node(number))
    } else if let Some(answer) = target.judge(proven.known(facts, next, target.window())) {
        Ok(Found::Settled(answer))
    } else {
        expand(facts.game, position).map(Found::New)
    }
}

/// Lists the moves of a position that is not final. If one of them settles it, that is its only
/// edge. Otherwise each that is open gets an edge.
pub(super) fn expand<G: Game<P>, P: Payoff>(
    game: &G,
    position: (G::State, Target),
) -> Result<Expansion<G::State>> {
    let (state, target) = (&position.0, position.1.after_move());
    let (mut node, window) = (Node::new(game.player(state) == target.attacker), target.window());
    let candidates = game.candidates(state, Goal::Value);
    let mut open = Vec::with_capacity(candidates.size_hint().0.clamp(8, 256));
    let (mut edges, mut moves) = (Vec::new(), 0);
    for (place, candidate) in (0..).zip(candidates) {
        moves += 1;
        ensure_listable(moves, &candidate.next)?;
        let judged = candidate.bounds.and_then(|bounds| target.judge(bounds));
        let Some(answer) =
            judged.or_else(|| target.judge(stated_bounds(game, &candidate.next, window)))
        else {
            open.push((place, candidate.priority, candidate.next));
            continue;
        };
        let numbers = node.absorb(answer);
        if numbers.for_mover(node.attacker_moves).proof == 0 {
            open.clear();
            edges.push(Edge { numbers, child: UNFOLLOWED, place });
            break;
        }
    }
    if moves == 0 {
        return Err(Error::stuck(state));
    }

    // Ties go to the first edge.
    open.sort_by_key(|&(_, priority, _)| std::cmp::Reverse(priority));
    let mut effort = moves as u64 / 2;
    edges.extend(open.iter().map(|(place, _, next)| {
        let numbers = if game.player(next) == target.attacker {
            Numbers { proof: 1, disproof: USUAL_ATTACKS }
        } else if open.len() > MOST_COUNTED {
            Numbers { proof: MOST_COUNTED as u32, disproof: 1 }
        } else {
            // Every reply needs a proof of its own.
            Numbers { proof: count_moves(game, next, &mut effort).max(1) as u32, disproof: 1 }
        };
        Edge { numbers, child: UNFOLLOWED, place: *place }
    }));
    Ok(Expansion { position, node, edges, effort })
}

fn count_moves<G: Game<P>, P: Payoff>(game: &G, state: &G::State, effort: &mut u64) -> usize {
    let candidates = game.candidates(state, Goal::Value);
    let (count, effort_each) = match candidates.size_hint() {
        (least, Some(most)) if least == most => (least.min(MOST_COUNTED), 16),
        _ => (candidates.take(MOST_COUNTED).count(), 4),
    };
    *effort += 1 + (count / effort_each) as u64;
    count
}
