//! Solving a petgraph graph in place, with no exploration and no hashing.

use std::fmt::{self, Debug};
use std::hash::Hash;

use petgraph::visit::{
    EdgeRef, GraphBase, GraphProp, IntoEdgeReferences, IntoNeighbors, IntoNodeIdentifiers,
    NodeIndexable,
};

use super::propagate::{Counters, propagate_along, working_memory};
use crate::arena::{Edges, GraphGame, Ledger, Role, States};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::memory;
use crate::payoff::{Outcome, Payoff};
use crate::solver::Solver;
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

        let (mut ledger, mut nodes) = (Ledger::new(graph.node_bound()), 0);
        let mut is_node = vec![false; ledger.len()];
        for node in graph.node_identifiers() {
            let role = match self.outcome(&node) {
                Some(outcome) => Role::Settled(outcome.into()),
                None if move_counts[graph.to_index(node)] == 0 => return Err(Error::stuck(&node)),
                None => Role::Open(self.player(&node)),
            };
            let code = ledger.code_of(role);
            ledger.set(graph.to_index(node), code);
            is_node[graph.to_index(node)] = true;
            nodes += 1;
        }
        meter.check(nodes, (moves + ledger.len()) * size_of::<u32>() + working_memory(&ledger))?;
        let counters = Counters::new(&ledger, move_counts);
        let predecessors = Edges::group(ledger.len(), backward, budget);
        propagate_along(&predecessors, &counters, &mut ledger, 0, &meter)?;
        Ok(GraphSolution { game: self, ledger, is_node, nodes, budget: budget.clone() })
    }
}

/// The value of every node of a graph, from [`GraphGame::solve`]. Query it through [`Solver`].
pub struct GraphSolution<'g, Graph: GraphBase, P = Outcome> {
    game: &'g GraphGame<'g, Graph, P>,
    ledger: Ledger,
    /// A stable graph has holes among its indices.
    is_node: Vec<bool>,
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
        let position = self.game.graph.to_index(*node);
        let value =
            (self.is_node.get(position) == Some(&true)).then(|| self.ledger.value(position));
        value.ok_or_else(|| Error::unsolved(node))
    }
}

impl<Graph: GraphBase, P> Debug for GraphSolution<'_, Graph, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GraphSolution").field("nodes", &self.nodes).finish_non_exhaustive()
    }
}
