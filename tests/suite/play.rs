//! Agents, matches and odds.

use attractor::{
    Agent, Budget, Dice, Ending, Error, Game, Match, Odds, OddsOptions, Perfect, Player, Random,
    Style, Value, solve, solve_from,
};
use proptest::prelude::*;

use crate::support::{Node, Spot, TestArena, arenas, cases};

/// Plain value iteration against a uniformly random Two, with One's moves given by `allowed`.
fn chances(
    arena: &TestArena,
    values: &[Value],
    allowed: impl Fn(Spot) -> Vec<usize>,
    is_choosy: bool,
) -> Vec<f64> {
    let mut chances = vec![0.0; arena.nodes.len()];
    let options = |spot: Spot| {
        if arena.player(&spot) == Player::One {
            allowed(spot)
        } else {
            arena.nexts(spot.0).to_vec()
        }
    };
    let options: Vec<_> = arena.spots().into_iter().map(options).collect();
    for spot in arena.spots().into_iter().cycle().take(5000 * arena.nodes.len()) {
        let nexts = options[spot.0].iter().map(|&next| chances[next]);
        chances[spot.0] = match arena.player(&spot) {
            _ if values[spot.0].score() > 0 => 1.0,
            Player::One if is_choosy => nexts.fold(0.0, f64::max),
            _ => nexts.sum::<f64>() / options[spot.0].len().max(1) as f64,
        };
    }
    chances
}

proptest! {
    #![proptest_config(cases(150))]

    #[test]
    fn the_perfect_agent_never_does_worse_than_the_value(arena in arenas(20), seed: u64) {
        let solution = solve_from(&arena, arena.spots(), &Budget::new()).unwrap();
        for (spot, value) in arena.spots().into_iter().zip(arena.values()) {
            let mut games = Match::new(&arena, seed).starting_at(spot);
            let mut score = |one: &mut dyn Agent<_, _>, two: &mut dyn Agent<_, _>| games.play(one, two).unwrap().ending.outcome().0;
            assert!(score(&mut Perfect(&solution), &mut Random) >= value.score());
            assert!(score(&mut Random, &mut Perfect(&solution)) <= value.score());
            assert_eq!(score(&mut Perfect(&solution), &mut Perfect(&solution)), value.score());
        }
    }

    #[test]
    fn odds_do_not_change_when_two_dawdles(arena in arenas(12)) {
        // Before each real move Two wanders in a maze, so that sweeps get nowhere.
        let mut slow = arena.clone();
        for (spot, node) in arena.nodes.iter().enumerate() {
            if let Node::Turn(Player::Two, _) = node {
                let first = slow.nodes.len();
                slow.nodes[spot] = two([first]);
                slow.nodes.extend(maze(first, 40, first).chain([node.clone()]));
            }
        }
        // Where Two can dawdle for ever, One can force no win, and so has other moves that keep the result.
        let values = slow.values();
        let keeps_result = |spot: Spot| {
            arena.nexts(spot.0).iter().copied().filter(|&next| values[next].winner() == values[spot.0].winner()).collect()
        };
        assert_odds(&slow, 0, chances(&arena, &values, keeps_result, true)[0]);
    }

    #[test]
    fn odds_equal_value_iteration_and_their_agent_achieves_them(arena in arenas(12)) {
        let (solution, values) = (solve_from(&arena, arena.spots(), &Budget::new()).unwrap(), arena.values());
        let keeps_result = |spot: Spot| {
            arena.nexts(spot.0).iter().copied().filter(|&next| values[next].winner() == values[spot.0].winner()).collect()
        };
        for style in [Style::Random, Style::Trapping] {
            let expected = chances(&arena, &values, keeps_result, style == Style::Trapping);
            for spot in arena.spots() {
                let options = OddsOptions { style, ..OddsOptions::default() };
                let mut odds = Odds::compute(&solution, &spot, Player::One, options).unwrap();
                assert!((odds.chance() - expected[spot.0]).abs() < 2e-9, "{} {}", odds.chance(), expected[spot.0]);
                if style == Style::Trapping && spot == arena.start() {
                    let mut choose = |spot: Spot| odds.choose(&arena, &spot, &mut Dice::new(0)).map(|it| arena.nexts(spot.0)[it]);
                    let chosen: Vec<Vec<_>> = arena.spots().into_iter().map(|spot| choose(spot).into_iter().collect()).collect();
                    assert!((chances(&arena, &values, |spot| chosen[spot.0].clone(), true)[0] - expected[0]).abs() < 2e-9);
                }
            }
        }
    }
}

#[test]
fn a_partly_random_opponent_errs_in_proportion() {
    let arena = TestArena::parse("r Two won lost tie; won +1; lost -1; tie 0");
    let solution = solve(&arena).unwrap();
    let chance = |randomness| {
        let options = OddsOptions { randomness, ..OddsOptions::default() };
        Odds::compute(&solution, &arena.start(), Player::One, options).map(|odds| odds.chance())
    };
    for randomness in [0.0, 0.3, 1.0] {
        assert!((chance(randomness).unwrap() - randomness / 3.0).abs() < 1e-9);
    }
    assert!(matches!(chance(f64::NAN), Err(Error::Invalid(_))));
}

fn arena_of(nodes: impl IntoIterator<Item = Node>) -> TestArena {
    TestArena { nodes: nodes.into_iter().collect(), ..TestArena::default() }
}

fn two(nexts: impl Into<Vec<usize>>) -> Node {
    Node::Turn(Player::Two, nexts.into())
}

fn odds_from(arena: &TestArena, start: usize) -> attractor::Result<f64> {
    let solution = solve_from(arena, arena.spots(), &Budget::new())?;
    Ok(Odds::compute(&solution, &arena.spot(start), Player::One, OddsOptions::default())?.chance())
}

fn assert_odds(arena: &TestArena, start: usize, expected: f64) {
    let chance = odds_from(arena, start).unwrap();
    assert!((chance - expected).abs() < 1e-9, "{chance}, not {expected}");
}

/// Two leaves `first`, for the position `length` further on, only by the same move so many times running.
fn maze(first: usize, length: usize, home: usize) -> impl Iterator<Item = Node> {
    (first..first + length).map(move |spot| two([home, spot + 1]))
}

#[test]
fn odds_hold_in_corridors() {
    let corridor = |left, length: usize, width: usize| {
        let steps = (1..length).map(|spot| two([vec![spot - 1], vec![spot + 1; width]].concat()));
        arena_of([left].into_iter().chain(steps).chain([Node::Final(1)]))
    };
    assert_odds(&corridor(two([0, 1]), 300, 1), 0, 1.0);
    assert_odds(&corridor(Node::Final(-1), 1000, 1), 500, 0.5);
    assert_odds(&corridor(Node::Final(-1), 10_000, 1), 1234, 0.1234);
    assert_odds(&corridor(Node::Final(-1), 3000, 2), 1, 0.5);
}

#[test]
fn odds_hold_on_a_grid() {
    // Play ends at the left or the right, and rows wrap around.
    let node = |spot: usize| match spot % 31 {
        0 => Node::Final(-1),
        30 => Node::Final(1),
        _ => two([spot - 1, spot + 1, (spot + 31) % 620, (spot + 589) % 620]),
    };
    assert_odds(&arena_of((0..620).map(node)), 10, 1.0 / 3.0);
}

#[test]
fn odds_hold_where_a_loop_is_left_too_rarely_for_floating_point() {
    for length in [80, 2000] {
        assert_odds(&arena_of(maze(0, length, 0).chain([Node::Final(1)])), 0, 1.0);
        let ends = [two([length + 1, length + 2, length + 2]), Node::Final(1), Node::Final(-1)];
        assert_odds(&arena_of(maze(0, length, 0).chain(ends)), 0, 1.0 / 3.0);
    }
}

#[test]
fn odds_choose_well_in_a_slow_loop() {
    // At each step it may wait, gamble at 1 in 3, or let Two walk on.
    const LENGTH: usize = 200;
    let (gamble, end) = (2 * LENGTH + 2, 2 * LENGTH);
    let node = |spot: usize| match spot {
        0 | 1 => Node::Final(0),
        _ if spot == gamble => two([0, 0, end]),
        _ if spot >= end => Node::Final(1),
        _ if spot.is_multiple_of(2) => Node::Turn(Player::One, vec![spot, gamble, spot + 1]),
        _ => two([spot - 3, spot + 1]),
    };
    // It gambles only next to the draw, and from there the chance rises in a straight line.
    let expected = 1.0 / 3.0 + 2.0 / 3.0 * 99.0 / 199.0;
    assert_odds(&arena_of((0..=gamble).map(node)), LENGTH, expected);
}

#[test]
fn odds_that_cannot_be_proven_are_refused_not_guessed() {
    // One may gamble at 1 in 2, or wait for a gamble at 2 in 3 that comes once in 2^80 rounds.
    let start = [Node::Turn(Player::One, vec![82, 1])];
    let ends = [two([83, 83, 84]), two([83, 84]), Node::Final(1), Node::Final(0)];
    let result = odds_from(&arena_of(start.into_iter().chain(maze(1, 80, 0)).chain(ends)), 0);
    assert!(
        matches!(result, Err(Error::TooLarge { what, .. }) if what.contains("close choices")),
        "{result:?}"
    );
}

#[test]
fn a_long_game_is_played_out_or_refused_but_never_drawn() {
    let arena = arena_of([two([vec![0; 99], vec![1]].concat()), Node::Final(1)]);
    let solution = solve(&arena).unwrap();
    let results = Match::new(&arena, 1).series(100, &mut Perfect(&solution), &mut Random).unwrap();
    assert_eq!(results.one, 100);

    let mut turns = 0..;
    let mut counter = |_: &Spot| turns.next().map_or(0, |turn| turn / 3);
    let line = Match::new(&arena, 1).play(&mut Random, &mut counter).unwrap();
    assert_eq!(line.moves.len(), 298);

    let arena = arena_of(maze(0, 80, 0).chain([Node::Final(1)]));
    let result = Match::new(&arena, 1).play(&mut Random, &mut Random);
    assert!(matches!(result, Err(Error::TooLarge { .. })));
}

#[test]
fn dice_do_not_keep_an_endless_game_going() {
    // One could end play, but neither of these agents ever would.
    let arena = TestArena::parse("r One a b lost; a Two r b; b Two r a; lost -1");
    let solution = solve(&arena).unwrap();
    let options = OddsOptions { style: Style::Random, ..OddsOptions::default() };
    let mut careful = Odds::compute(&solution, &arena.start(), Player::One, options).unwrap();
    for one in [&mut Perfect(&solution) as &mut dyn Agent<_, _>, &mut careful] {
        assert_eq!(Match::new(&arena, 1).series(20, one, &mut Random).unwrap().drawn, 20);
    }
}

#[test]
fn matches_are_seeded_and_an_endless_game_is_a_draw() {
    let arena = TestArena::parse("r One b lost; b Two r won; lost -1; won +1");
    let series = |seed| Match::new(&arena, seed).series(200, &mut Random, &mut Random).unwrap();
    assert!(series(1) == series(1) && series(1) != series(2));
    assert!((110..160).contains(&series(1).two));

    let line = Match::new(&arena, 0).play(&mut |_: &Spot| 0, &mut |_: &Spot| 0).unwrap();
    assert_eq!((line.ending, line.moves.len()), (Ending::Repetition, 98));
    assert!(matches!(
        Match::new(&arena, 0).play(&mut |_: &Spot| 9, &mut Random),
        Err(Error::IllegalMove { .. })
    ));
}
