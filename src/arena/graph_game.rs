//! A petgraph graph as a game.

use std::fmt::{self, Debug};
use std::hash::Hash;

use foldhash::HashSet;
use petgraph::visit::{GraphBase, IntoNeighbors};

use crate::game::Game;
use crate::payoff::{Outcome, Payoff};
use crate::value::Player;

/// The game of pushing a token along the edges of your own petgraph graph.
///
/// States are the graph's node ids, and a move is named by the node that it leads to, in the order
/// of the graph's `neighbors`. Parallel edges are one move. Every solver accepts it;
/// [`GraphGame::solve`] is the fastest way to the value of every node.
///
/// ```
/// use attractor::{Budget, GraphGame, Outcome, Player, Solver, Value};
/// use petgraph::graph::{DiGraph, NodeIndex};
///
/// let graph = DiGraph::<(), ()>::from_edges([(0, 1), (1, 0), (0, 2)]);
/// let [start, detour, goal] = [0, 1, 2].map(NodeIndex::new);
/// let owner = |node| if node == detour { Player::Two } else { Player::One };
/// let outcome = |node| (node == goal).then_some(Outcome::win(Player::One));
///
/// let game = GraphGame::new(&graph, start, owner, outcome);
/// let solution = game.solve(&Budget::new())?;
/// assert_eq!(solution.value(&detour)?, Value::win(Player::One, 2));
/// assert_eq!(solution.best_move(&start)?, goal);
/// # Ok::<(), attractor::Error>(())
/// ```
pub struct GraphGame<'f, Graph: GraphBase, P = Outcome> {
    pub(crate) graph: Graph,
    start: Graph::NodeId,
    owner: Box<dyn Fn(Graph::NodeId) -> Player + Sync + 'f>,
    outcome: Box<dyn Fn(Graph::NodeId) -> Option<P> + Sync + 'f>,
}

impl<'f, Graph: GraphBase, P: Payoff> GraphGame<'f, Graph, P> {
    /// `owner` says who moves at a node, and `outcome` which nodes are final. Edges that leave a
    /// final are ignored.
    pub fn new(
        graph: Graph,
        start: Graph::NodeId,
        owner: impl Fn(Graph::NodeId) -> Player + Sync + 'f,
        outcome: impl Fn(Graph::NodeId) -> Option<P> + Sync + 'f,
    ) -> Self {
        Self { graph, start, owner: Box::new(owner), outcome: Box::new(outcome) }
    }
}

impl<Graph, P: Payoff> Game<P> for GraphGame<'_, Graph, P>
where
    Graph: IntoNeighbors<NodeId: Eq + Hash + Debug + Send + Sync> + Sync,
{
    type State = Graph::NodeId;
    type Move = Graph::NodeId;

    fn start(&self) -> Self::State {
        self.start
    }

    fn player(&self, &node: &Self::State) -> Player {
        (self.owner)(node)
    }

    fn successors(&self, &node: &Self::State) -> impl Iterator<Item = (Self::Move, Self::State)> {
        // Most nodes have few neighbours, and then nothing is allocated.
        let (mut first, mut rest) = ([None; 8], HashSet::default());
        let is_new = move |&next: &Self::State| match first
            .iter_mut()
            .find(|slot| slot.is_none_or(|seen| seen == next))
        {
            Some(slot) => slot.replace(next).is_none(),
            None => rest.insert(next),
        };
        self.graph.neighbors(node).filter(is_new).map(|next| (next, next))
    }

    fn outcome(&self, &node: &Self::State) -> Option<P> {
        (self.outcome)(node)
    }
}

impl<Graph: GraphBase<NodeId: Debug>, P> Debug for GraphGame<'_, Graph, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GraphGame").field("start", &self.start).finish_non_exhaustive()
    }
}
