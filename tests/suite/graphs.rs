//! A petgraph graph with nodes and edges that no game would have.

use attractor::{Budget, Error, GraphGame, Outcome, Picture, Player, Sheet, Solver, Strategy};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::graphmap::DiGraphMap;

fn assert_unsolved<G: attractor::Game>(solver: &impl Solver<G>, node: &G::State) {
    for result in [
        solver.value(node).map(drop),
        solver.best_move(node).map(drop),
        solver.best_line(node).map(drop),
        solver.move_values(node).map(drop),
        solver.winning_moves(node).map(drop),
        Strategy::extract(solver, node, Player::One).map(drop),
        Sheet::smallest(solver, node).map(drop),
        Picture::new(solver).arena(node).map(drop),
    ] {
        assert!(matches!(result, Err(Error::Unsolved(_))), "{result:?}");
    }
}

#[test]
fn a_node_that_is_not_in_the_graph_is_unsolved() {
    let win = Outcome::win(Player::One);
    let map = DiGraphMap::<u32, ()>::from_edges([(7, 0)]);
    let game = GraphGame::new(&map, 7, |_| Player::One, |node| (node == 0).then_some(win));
    let solution = game.solve(&Budget::new()).unwrap();
    assert_eq!([7, 0].map(|node| solution.value(&node).unwrap().plies()), [Some(1), Some(0)]);
    assert_unsolved(&solution, &1);

    let mut graph = DiGraph::<_, ()>::new();
    let goal = graph.add_node((Player::One, Some(win)));
    let game = GraphGame::new(&graph, goal, |node| graph[node].0, |node| graph[node].1);
    assert_unsolved(&game.solve(&Budget::new()).unwrap(), &NodeIndex::new(9));
}

#[test]
fn parallel_edges_are_one_move() {
    let graph = DiGraph::<(), ()>::from_edges((0..40).map(|edge| (0, 1 + edge % 20)));
    let start = NodeIndex::new(0);
    let outcome = |node| (node != start).then_some(Outcome::win(Player::One));
    let game = GraphGame::new(&graph, start, |_| Player::One, outcome);
    let moves = game.solve(&Budget::new()).unwrap().winning_moves(&start).unwrap();
    assert!(moves.into_iter().eq((1..=20).rev().map(NodeIndex::new)));
}
