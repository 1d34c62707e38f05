//! The explicit graph of a game.

mod batch;
mod explore;
mod graph;
mod graph_game;
mod pipeline;
mod selection;

use petgraph::graph::{DiGraph, NodeIndex};

pub(crate) use batch::Settled;
pub(crate) use explore::{explore, explore_on, unexplored};
pub(crate) use graph::Graph;
pub use graph_game::GraphGame;
pub(crate) use selection::{Positions, Selection};

use crate::budget::Budget;
use crate::error::Result;
use crate::game::{Game, Plain};
use crate::payoff::{Outcome, Payoff};

/// Every position that some start states can reach, and the moves between them.
///
/// Use it to ask for the [attractor](Arena::attractor) of any set of states, or to hand a game
/// to [petgraph](Arena::to_petgraph). It folds no symmetry, since a set of targets may have none.
#[derive(Debug)]
pub struct Arena<'g, G: Game<P>, P: Payoff = Outcome> {
    pub(crate) game: &'g G,
    pub(crate) graph: Graph<G::State>,
    pub(crate) budget: Budget,
}

impl<'g, G: Game<P>, P: Payoff> Arena<'g, G, P> {
    /// Explores from `starts`, breadth first.
    ///
    /// # Errors
    ///
    /// [`Error::Stuck`](crate::Error::Stuck) or [`Error::Stopped`](crate::Error::Stopped).
    pub fn explore(
        game: &'g G,
        starts: impl IntoIterator<Item = G::State>,
        budget: &Budget,
    ) -> Result<Self> {
        let graph = explore(&Plain(game), starts, &budget.start()?)?;
        Ok(Self { game, graph, budget: budget.clone() })
    }

    /// The states, in the order that they were found.
    pub fn states(&self) -> &[G::State] {
        self.graph.states.as_slice()
    }

    /// The node that stands for `state` in [`to_petgraph`](Self::to_petgraph).
    pub fn node(&self, state: &G::State) -> Option<NodeIndex> {
        self.graph.states.number_of(state).map(NodeIndex::from)
    }

    /// A copy for petgraph's algorithms, with a state on each node and a move on each edge.
    ///
    /// Prefer `kosaraju_scc` to `tarjan_scc`, which recurses and overflows on long games.
    pub fn to_petgraph(&self) -> DiGraph<G::State, G::Move> {
        let mut graph = DiGraph::with_capacity(self.states().len(), self.graph.moves.edge_count());
        for state in self.states() {
            graph.add_node(state.clone());
        }
        for (source, state) in (0..).zip(self.states()) {
            if self.graph.values.is_open(source as usize) {
                let targets = self.graph.moves.of(source);
                for ((action, _), &target) in self.game.successors(state).zip(targets) {
                    graph.add_edge(source.into(), target.into(), action);
                }
            }
        }
        graph
    }
}
