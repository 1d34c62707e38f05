//! Our side of the races that go through the library.

use std::fs::File;
use std::io::{BufWriter, Write};

use attractor::games::{Dominoes, Kalah, Quixo};
use attractor::{
    Budget, Game, GraphGame, Lookahead, Minmax, Outcome, Plain, Player, SavedTablebase, Solver,
    Verdict, Viewpoint, solve_from,
};
use peers::{positions, random_arena, report, with_game};
use petgraph::graph::{DiGraph, NodeIndex};

fn look_ahead<G: Game>(
    game: &G,
    states: &[G::State],
    depth: u32,
    judge: impl Fn(&G::State) -> i32 + Sync,
) {
    let budget = Budget::new().threads(1).memory(84 << 20);
    let lookahead = Lookahead::new(game, Viewpoint::Mover, judge).with_budget(&budget);
    let estimate = |state| match lookahead.to_depth(state, depth).unwrap().verdict {
        Verdict::Estimate(estimate) => estimate * game.player(state).sign(),
        proven => panic!("{proven}"),
    };
    report(|| states.iter().map(estimate).collect::<Vec<_>>());
}

/// Finds what Oink finds, and writes it to `path` in Oink's format. Two wins by holding the draw.
fn reachability(path: &str, budget: &Budget) -> std::io::Result<()> {
    let arena = random_arena();
    let mut graph = DiGraph::<_, ()>::new();
    for (owner, nexts) in &arena {
        graph.add_node((*owner, nexts.is_empty().then_some(Outcome::win(Player::One))));
    }
    for (source, (_, nexts)) in (0..).zip(arena) {
        for next in nexts {
            graph.add_edge(NodeIndex::new(source), next.into(), ());
        }
    }
    let game =
        GraphGame::new(&graph, NodeIndex::new(0), |node| graph[node].0, |node| graph[node].1);
    let winners_and_moves = || -> Vec<_> {
        let solution = game.solve(budget).unwrap();
        let answer = |node| {
            let winner = solution.value(&node).unwrap().winner().unwrap_or(Player::Two);
            let action = (graph[node].0 == winner).then(|| match graph[node].1 {
                Some(_) => node,
                None => solution.best_move(&node).unwrap(),
            });
            (winner, action)
        };
        graph.node_indices().map(answer).collect()
    };

    let mut file = BufWriter::new(File::create(path)?);
    writeln!(file, "paritysol {};", graph.node_count())?;
    for (vertex, (winner, action)) in winners_and_moves().into_iter().enumerate() {
        let action = action.map(|next| format!(" {}", next.index())).unwrap_or_default();
        writeln!(file, "{vertex} {}{action};", u8::from(winner == Player::Two))?;
    }
    report(|| std::hint::black_box(winners_and_moves()).len());
    file.flush()
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let words: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let one_thread = Budget::new().threads(1);
    match words[..] {
        ["solve", ref name @ ..] => with_game!(name, game => report(|| {
            solve_from(&Plain(game), [game.start()], &one_thread).and_then(|it| it.value(&game.start())).unwrap()
        })),
        ["minmax", ref name @ ..] => with_game!(name, game => report(|| {
            Minmax::with_budget(&Plain(game), &one_thread).value(&game.start()).unwrap()
        })),
        ["winners", count, plies, ref name @ ..] => with_game!(name, game => {
            let (plain, states) = (Plain(game), positions(game, &[count, plies]));
            report(|| {
                let minmax = Minmax::with_budget(&plain, &one_thread.clone().memory(84 << 20));
                states.iter().map(|state| minmax.value(state).unwrap().score() * game.player(state).sign()).collect::<Vec<_>>()
            })
        }),
        ["kalah-score", pits, seeds] => {
            let game = Kalah::new(pits.parse().unwrap(), seeds.parse().unwrap()).unwrap();
            report(|| Minmax::with_budget(&game, &one_thread).score(&game.start()).unwrap());
        }
        ["lookahead", heuristic, depth, count, plies] => {
            let game = Dominoes::new(8, 8).unwrap();
            let (boards, depth) = (positions(&game, &[count, plies]), depth.parse().unwrap());
            match heuristic {
                "mobility" => look_ahead(&game, &boards, depth, |board| game.mobility(board)),
                _ => look_ahead(&game, &boards, depth, |board| game.safe_moves(board)),
            }
        }
        ["graph", path] => reachability(path, &one_thread).unwrap(),
        ["open", path] => {
            let game = Quixo::new(4).unwrap();
            report(|| {
                SavedTablebase::open(&game, path, "Quixo 4x4", &one_thread)
                    .and_then(|it| it.value(&game.start()))
                    .unwrap()
            });
        }
        _ => panic!("there is no job {words:?}"),
    }
}
