//! Every solver agrees with a naive reference, on every position of random arenas.

use attractor::{
    Budget, Ending, Error, Game, GraphGame, Limit, Minmax, Player, Score, Solver, Tablebase, Value,
    replay, solve_from,
};
use petgraph::graph::{DiGraph, NodeIndex, UnGraph};
use petgraph::stable_graph::StableDiGraph;
use proptest::prelude::*;

use crate::support::{Node, TestArena, arenas, cases};

/// Holds all that a solver says about each position against the true values.
pub fn assert_solves(solver: &dyn Solver<TestArena, Score>, arena: &TestArena) {
    let values = arena.values();
    for spot in arena.spots() {
        let (value, mover) = (values[spot.0], arena.player(&spot));
        // The cheap questions come first, so that their traces in a table are tested too.
        assert_eq!(solver.wins(&spot, mover).unwrap(), value.winner() == Some(mover));
        assert_eq!(solver.score(&spot).unwrap(), value.score());
        assert_eq!(solver.value(&spot).unwrap(), value);

        let before_move = |next: Value| Value::new(next.score(), next.plies().unwrap_or(0) + 1);
        let moves: Vec<_> =
            arena.nexts(spot.0).iter().map(|&next| before_move(values[next])).enumerate().collect();
        let winning = moves
            .iter()
            .filter(|(_, value)| value.winner() == Some(mover))
            .map(|&(action, _)| action);
        assert_eq!(solver.best_move(&spot).ok(), moves.iter().position(|&(_, it)| it == value));
        assert_eq!(solver.winning_moves(&spot).unwrap(), winning.collect::<Vec<_>>());
        assert_eq!(solver.move_values(&spot).unwrap(), moves);

        let line = solver.best_line(&spot).unwrap();
        assert_eq!(line.ending.outcome().0, value.score());
        assert!(value.plies().is_none_or(|plies| plies as usize == line.moves.len()));
        let visited: Vec<_> = (0..=line.moves.len())
            .map(|n| replay(arena, spot, line.moves[..n].to_vec()).unwrap())
            .collect();
        let first_repeat = (0..visited.len()).find(|&n| visited[..n].contains(&visited[n]));
        assert_eq!(first_repeat, (line.ending == Ending::Repetition).then_some(line.moves.len()));
    }
}

/// Large enough for threads to start. With `back` above zero it has loops.
pub fn wide_arena(seed: u64, count: usize, back: usize, scores: i32) -> TestArena {
    let mut random = fastrand::Rng::with_seed(seed);
    let (layer, layers) = (count / 24, 24);
    let mut node = |number: usize| {
        let depth = number / layer;
        if depth + 1 >= layers || (depth > 12 && random.u8(..20) == 0) {
            return Node::Final(random.i32(-scores..=scores));
        }
        let player = if depth.is_multiple_of(2) == (random.u8(..10) > 0) {
            Player::One
        } else {
            Player::Two
        };
        let mut next =
            || (depth + 1 - random.usize(..=back.min(depth))) * layer + random.usize(..layer);
        Node::Turn(player, (0..5).map(|_| next()).collect())
    };
    TestArena { nodes: (0..count).map(&mut node).collect(), ..TestArena::default() }
}

fn owner_and_outcome(
    arena: &TestArena,
) -> (impl Fn(NodeIndex) -> Player, impl Fn(NodeIndex) -> Option<Score>) {
    (
        |node: NodeIndex| arena.player(&arena.spot(node.index())),
        |node: NodeIndex| arena.outcome(&arena.spot(node.index())),
    )
}

fn to_graph(arena: &TestArena) -> DiGraph<(), ()> {
    let mut graph = DiGraph::new();
    let nodes: Vec<_> = arena.nodes.iter().map(|_| graph.add_node(())).collect();
    graph.extend_with_edges(nodes.iter().flat_map(|&node| {
        arena.nexts(node.index()).iter().map(move |&next| (node, NodeIndex::new(next)))
    }));
    graph
}

proptest! {
    #![proptest_config(cases(400))]

    #[test]
    fn the_attractor_is_exact(arena in arenas(40)) {
        assert_solves(&solve_from(&arena, arena.spots(), &Budget::new()).unwrap(), &arena);
    }

    #[test]
    fn the_tablebase_is_exact(arena in arenas(40)) {
        let tablebase = Tablebase::solve(&arena, &Budget::new()).unwrap();
        assert_solves(&tablebase, &arena);
        assert_eq!(tablebase.iter().map(|(_, value)| value).collect::<Vec<_>>(), arena.values());
    }

    #[test]
    fn a_petgraph_graph_is_solved_by_node(arena in arenas(40)) {
        let (graph, (owner, outcome)) = (to_graph(&arena), owner_and_outcome(&arena));
        let game = GraphGame::new(&graph, NodeIndex::new(0), owner, outcome);
        let (solution, minmax) = (game.solve(&Budget::new()).unwrap(), Minmax::new(&game));
        for (node, value) in graph.node_indices().zip(arena.values()) {
            assert_eq!((solution.value(&node).unwrap(), minmax.value(&node).unwrap()), (value, value));
            assert_eq!(solution.best_move(&node).ok(), minmax.best_move(&node).ok());
        }
    }
}

#[test]
fn threads_change_nothing_on_large_arenas() {
    for (seed, back, scores) in [(1, 0, 1), (2, 0, 5), (3, 1, 200)] {
        let arena = wide_arena(seed, 240_000, back, scores);
        let alone = solve_from(&arena, arena.spots(), &Budget::new().threads(1)).unwrap();
        let values: Vec<_> = alone.iter().map(|(_, value)| value).collect();
        let budget = Budget::new().threads(5);

        let from_start =
            |threads| solve_from(&arena, [arena.start()], &Budget::new().threads(threads)).unwrap();
        let (serial, parallel) = (from_start(1), from_start(5));
        assert!(serial.iter().eq(parallel.iter()));
        assert!(parallel.iter().all(|(spot, value)| values[spot.0] == value));

        let (graph, (owner, outcome)) = (to_graph(&arena), owner_and_outcome(&arena));
        let game = GraphGame::new(&graph, NodeIndex::new(0), owner, outcome);
        let solution = game.solve(&budget).unwrap();
        assert!(
            graph.node_indices().all(|node| solution.value(&node).unwrap() == values[node.index()])
        );

        let tiny = budget.clone().memory(if back == 0 { 12 << 20 } else { 1 << 30 });
        let minmax = Minmax::with_budget(&arena, &tiny);
        for spot in arena.spots().into_iter().step_by(80_021) {
            assert_eq!(minmax.value(&spot).unwrap(), values[spot.0]);
            assert_eq!(minmax.best_move(&spot).ok(), alone.best_move(&spot).ok());
        }
        if scores == 1 {
            let tablebase = Tablebase::solve(&arena, &budget).unwrap();
            assert!(tablebase.iter().map(|(_, value)| value).eq(values));
        }
    }
}

#[test]
fn cells_widen_for_many_values() {
    // A chain of forced moves to a final: every position has its own value.
    for count in [300, 70_000] {
        let mut nodes: Vec<_> =
            (1..count).map(|next| Node::Turn(Player::Two, vec![next])).collect();
        nodes.push(Node::Final(-5));
        let arena = TestArena { nodes, ..TestArena::default() };
        let expected =
            |(spot, value): (usize, Value)| value == Value::new(-5, (count - 1 - spot) as u32);
        for starts in [vec![arena.start()], arena.spots().into_iter().rev().collect()] {
            assert!(
                solve_from(&arena, starts, &Budget::new())
                    .unwrap()
                    .iter()
                    .map(|(spot, value)| (spot.0, value))
                    .all(expected)
            );
        }
        if count < 1000 {
            assert!(
                Tablebase::solve(&arena, &Budget::new())
                    .unwrap()
                    .iter()
                    .map(|(spot, value)| (spot.0, value))
                    .all(expected)
            );
        }
    }
}

#[test]
fn many_separate_loops_take_linear_work() {
    // Two may step off a long spine into a loop at every turn, and One can leave each loop to win.
    let teeth = 3000;
    let mut nodes = Vec::new();
    for tooth in 0..teeth {
        let (spine, inside) = (3 * tooth, 3 * tooth + 1);
        nodes.push(Node::Turn(Player::Two, vec![spine + 3, inside]));
        nodes.push(Node::Turn(Player::One, vec![inside + 1, 3 * teeth]));
        nodes.push(Node::Turn(Player::Two, vec![inside]));
    }
    nodes.push(Node::Final(1));
    let arena = TestArena { nodes, ..TestArena::default() };
    let minmax = Minmax::new(&arena);
    assert_eq!(minmax.value(&arena.start()).unwrap(), Value::win(Player::One, teeth as u32 + 1));
    assert!(minmax.expanded() < 200 * teeth as u64, "{}", minmax.expanded());
}

#[test]
fn undirected_and_stable_graphs_work() {
    let outcome = |node: NodeIndex| (node.index() == 3).then_some(Score(2));
    let path = UnGraph::<(), ()>::from_edges([(3, 2), (2, 1), (1, 0)]);
    let game = GraphGame::new(&path, 0.into(), |_| Player::One, outcome);
    assert_eq!(game.solve(&Budget::new()).unwrap().value(&0.into()).unwrap(), Value::new(2, 3));

    let mut holed = StableDiGraph::<(), ()>::from_edges([(0, 1), (0, 2), (2, 3)]);
    let stuck = GraphGame::new(&holed, 0.into(), |_| Player::Two, outcome)
        .solve(&Budget::new())
        .unwrap_err();
    assert!(stuck.to_string().starts_with("NodeIndex(1) is not final"));
    holed.remove_node(1.into());
    let game = GraphGame::new(&holed, 0.into(), |_| Player::Two, outcome);
    let solution = game.solve(&Budget::new()).unwrap();
    assert_eq!((solution.value(&0.into()).unwrap(), solution.positions()), (Value::new(2, 2), 3));
    assert!(matches!(solution.value(&9.into()), Err(Error::Unsolved(_))));
    assert!(matches!(solution.value(&1.into()), Err(Error::Unsolved(_))));
}

#[test]
fn a_graph_is_solved_within_its_budget() {
    let outcome = |node: NodeIndex| (node.index() == 10_000).then_some(Score(1));
    let path = DiGraph::<(), ()>::from_edges((0..10_000).map(|node| (node, node + 1)));
    let game = GraphGame::new(&path, 0.into(), |_| Player::One, outcome);
    // Four bytes each for a node's edge, offset and counter, and more for its value.
    let result = game.solve(&Budget::new().memory(150_000));
    assert!(matches!(result, Err(Error::Stopped { limit: Limit::Memory, .. })));

    let solution = game.solve(&Budget::new().memory(350_000)).unwrap();
    assert_eq!(solution.best_line(&0.into()).unwrap().moves.len(), 10_000);
    assert!(solution.rebudget(&Budget::new().positions(100)).best_line(&0.into()).is_err());
}
