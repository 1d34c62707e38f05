//! Solving a petgraph graph in place, with no exploration and no hashing.

use std::fmt::{self, Debug};
use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

use foldhash::HashMap;
use petgraph::visit::{
    EdgeRef, GraphBase, GraphProp, IntoEdgeReferences, IntoNeighbors, IntoNodeIdentifiers,
    NodeIndexable,
};

use super::counters::Counters;
use super::propagate::{propagate_along, working_memory};
use crate::arena::GraphGame;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::memory;
use crate::moves::moves;
use crate::payoff::{Outcome, Payoff};
use crate::solver::{Solver, best_successor};
use crate::storage::{Edges, Role, States, Values};
use crate::value::Value;

impl<Graph, P: Payoff> GraphGame<'_, Graph, P>
where
    Graph: IntoNeighbors<NodeId: Eq + Hash + Debug + Send + Sync> + Sync,
    Graph: IntoEdgeReferences + IntoNodeIdentifiers + NodeIndexable + GraphProp,
{
    /// Solves every node, reachable or not. An undirected edge is a move each way.
    ///
    /// # Errors
    ///
    /// [`Error::Stuck`] if a node is not final and has no edge, or [`Error::Stopped`].
    pub fn solve(&self, budget: &Budget) -> Result<GraphSolution<'_, Graph, P>> {
        let (graph, meter) = (self.graph, budget.start()?);
        Error::ensure_at_most(graph.node_bound(), States::<()>::MAX, "positions")?;
        let number = |node| graph.to_index(node) as u32;
        let both_ways = |edge: Graph::EdgeRef| {
            let (source, target) = (number(edge.source()), number(edge.target()));
            let directions = if graph.is_directed() { 1 } else { 2 };
            [(target, source), (source, target)].into_iter().take(directions)
        };
        let backward = || graph.edge_references().flat_map(both_ways);

        let (mut move_counts, mut moves) = (memory::filled(graph.node_bound(), || 0u32), 0);
        backward().for_each(|(_, source)| {
            move_counts[source as usize] += 1;
            moves += 1;
        });
        Error::ensure_at_most(moves, Edges::MAX / 2, "moves")?;

        let (mut values, mut nodes) = (Values::new(graph.node_bound()), 0);
        let mut is_node = vec![false; values.len()];
        for node in graph.node_identifiers() {
            let role = match self.outcome(&node) {
                Some(outcome) => Role::Settled(outcome.into()),
                None if move_counts[graph.to_index(node)] == 0 => return Err(Error::stuck(&node)),
                None => Role::Open(self.player(&node)),
            };
            let code = values.code_of(role);
            values.set(graph.to_index(node), code);
            is_node[graph.to_index(node)] = true;
            nodes += 1;
        }
        meter.check(nodes, (moves + values.len()) * size_of::<u32>() + working_memory(&values))?;
        let counters = Counters::new(&values, move_counts);
        let predecessors = Edges::group(values.len(), backward, budget);
        propagate_along(&predecessors, &counters, &mut values, 0, &meter)?;
        Ok(GraphSolution {
            game: self,
            values,
            is_node,
            places: OnceLock::new(),
            nodes,
            budget: budget.clone(),
        })
    }
}

/// The value of every node of a graph, from [`GraphGame::solve`]. Query it through [`Solver`].
pub struct GraphSolution<'g, Graph: GraphBase, P = Outcome> {
    game: &'g GraphGame<'g, Graph, P>,
    values: Values,
    /// A stable graph has holes among its indices.
    is_node: Vec<bool>,
    /// The index of each node, made when an id first turns out not to be one.
    places: OnceLock<HashMap<Graph::NodeId, usize>>,
    nodes: u64,
    budget: Budget,
}

impl<Graph: GraphBase, P> GraphSolution<'_, Graph, P> {
    /// The same values under another budget, such as one whose deadline has not passed.
    #[must_use]
    pub fn rebudget(self, budget: &Budget) -> Self {
        Self { budget: budget.clone(), ..self }
    }
}

impl<'g, Graph, P: Payoff> Solver<GraphGame<'g, Graph, P>, P> for GraphSolution<'g, Graph, P>
where
    Graph: IntoNeighbors<NodeId: Eq + Hash + Debug + Send + Sync> + NodeIndexable + Sync,
{
    fn game(&self) -> &GraphGame<'g, Graph, P> {
        self.game
    }

    fn budget(&self) -> &Budget {
        &self.budget
    }

    fn positions(&self) -> u64 {
        self.nodes
    }

    fn value(&self, node: &Graph::NodeId) -> Result<Value> {
        // `to_index` may panic on a node that is not in the graph, so it cannot be asked.
        let node_at = |place: usize| {
            (self.is_node.get(place) == Some(&true)).then(|| self.game.graph.from_index(place))
        };
        let places = || (0..self.is_node.len()).filter_map(|it| Some((node_at(it)?, it))).collect();
        let place = Some(Number::within(node))
            .filter(|&guess| node_at(guess) == Some(*node))
            .or_else(|| self.places.get_or_init(places).get(node).copied());
        Ok(self.values.value(place.ok_or_else(|| Error::unsolved(node))?))
    }

    // The rest make sure of the node before the caller's closures see it.

    fn move_values(&self, node: &Graph::NodeId) -> Result<Vec<(Graph::NodeId, Value)>> {
        self.value(node)?;
        let value_of = |(next, _)| Ok((next, self.value(&next)?.before_move()));
        moves(self.game(), node)?.into_iter().map(value_of).collect()
    }

    fn winning_moves(&self, node: &Graph::NodeId) -> Result<Vec<Graph::NodeId>> {
        let wins = |(_, value): &(_, Value)| value.winner() == Some(self.game.player(node));
        Ok(self.move_values(node)?.into_iter().filter(wins).map(|(next, _)| next).collect())
    }

    fn best_move(&self, node: &Graph::NodeId) -> Result<Graph::NodeId> {
        self.value(node)?;
        Ok(best_successor(self, node)?.0)
    }
}

/// The number that an id hashes as. In most of petgraph's graphs that is the node's index.
struct Number(u64);

impl Number {
    fn within(id: &impl Hash) -> usize {
        let mut number = Self(0);
        id.hash(&mut number);
        number.finish() as usize
    }
}

impl Hasher for Number {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte));
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}

impl<Graph: GraphBase, P> Debug for GraphSolution<'_, Graph, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GraphSolution").field("nodes", &self.nodes).finish_non_exhaustive()
    }
}
