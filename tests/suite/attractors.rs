//! Attractors of arbitrary targets, and arenas in petgraph.

use attractor::{Arena, Budget, Game, Player};
use proptest::prelude::*;

use crate::arenas::SEVEN;
use crate::support::{TestArena, arenas, cases};

#[test]
fn ranks_in_the_seven_position_arena() {
    let game = TestArena::parse(SEVEN);
    let arena = Arena::explore(&game, [game.start()], &Budget::new()).unwrap();
    let ranks = |player, target| {
        let attractor = arena.attractor(player, |&spot| spot == game.named(target)).unwrap();
        let mut ranks: Vec<_> =
            attractor.iter().map(|(spot, rank)| (rank, game.names[spot.0].as_str())).collect();
        ranks.sort();
        ranks
    };
    assert_eq!(ranks(Player::One, "f"), [(0, "f"), (1, "e")]);
    assert_eq!(ranks(Player::Two, "g"), [(0, "g"), (1, "d"), (2, "c"), (3, "b"), (4, "a")]);
}

#[test]
fn an_arena_works_with_petgraph() {
    let game = TestArena::parse("r One b lost; b Two r won; lost -1; won +1");
    let arena = Arena::explore(&game, [game.start()], &Budget::new()).unwrap();
    let (graph, node) = (arena.to_petgraph(), |name| arena.node(&game.named(name)).unwrap());
    assert_eq!(petgraph::algo::kosaraju_scc(&graph).len(), 3);
    assert_eq!(petgraph::algo::dijkstra(&graph, node("r"), None, |_| 1)[&node("won")], 2);
    assert_eq!(
        (graph[node("b")], graph[graph.find_edge(node("b"), node("won")).unwrap()]),
        (game.named("b"), 1)
    );
}

proptest! {
    #![proptest_config(cases(400))]

    #[test]
    fn attractors_follow_their_definition(game in arenas(30), targets in any::<[u32; 2]>(), is_one: bool) {
        let player = if is_one { Player::One } else { Player::Two };
        let is_target = |number: usize| (targets[0] & targets[1]) >> number & 1 == 1;
        let mut ranks: Vec<_> = (0..game.nodes.len()).map(|number| is_target(number).then_some(0)).collect();
        for rank in 1..=ranks.len() as u32 {
            let before = ranks.clone();
            for spot in game.spots().into_iter().filter(|spot| game.outcome(spot).is_none()) {
                let mut inside = game.nexts(spot.0).iter().map(|&next| before[next].is_some());
                let is_forced = if game.player(&spot) == player { inside.any(|it| it) } else { inside.all(|it| it) };
                ranks[spot.0] = ranks[spot.0].or(is_forced.then_some(rank));
            }
        }

        let arena = Arena::explore(&game, game.spots(), &Budget::new()).unwrap();
        let attractor = arena.attractor(player, |spot| is_target(spot.0)).unwrap();
        for spot in game.spots() {
            let (rank, is_ours) = (ranks[spot.0], game.player(&spot) == player);
            let first_to = |rank| game.nexts(spot.0).iter().position(|&next| ranks[next] == rank);
            assert_eq!(attractor.rank(&spot), rank);
            assert_eq!(attractor.witness(&spot), if is_ours && rank > Some(0) { first_to(rank.map(|it| it - 1)) } else { None });
            assert_eq!(attractor.escape(&spot), if !is_ours && rank.is_none() { first_to(None) } else { None });
        }
    }
}
