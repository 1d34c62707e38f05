//! Agents, matches and odds.

use attractor::{
    Agent, Budget, Dice, Ending, Error, Game, Match, Odds, OddsOptions, Perfect, Player, Random,
    Style, solve, solve_from,
};
use proptest::prelude::*;

use crate::support::{Node, Spot, TestArena, arenas, cases};

/// Plain value iteration against a uniformly random Two, with One's moves given by `allowed`.
fn chances(arena: &TestArena, allowed: impl Fn(Spot) -> Vec<usize>, is_choosy: bool) -> Vec<f64> {
    let (values, mut chances) = (arena.values(), vec![0.0; arena.nodes.len()]);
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
    fn odds_equal_value_iteration_and_their_agent_achieves_them(arena in arenas(12)) {
        let (solution, values) = (solve_from(&arena, arena.spots(), &Budget::new()).unwrap(), arena.values());
        let keeps_result = |spot: Spot| {
            arena.nexts(spot.0).iter().copied().filter(|&next| values[next].winner() == values[spot.0].winner()).collect()
        };
        for style in [Style::Random, Style::Trapping] {
            let expected = chances(&arena, keeps_result, style == Style::Trapping);
            for spot in arena.spots() {
                let options = OddsOptions { style, ..OddsOptions::default() };
                let mut odds = Odds::compute(&solution, &spot, Player::One, options).unwrap();
                assert!((odds.chance() - expected[spot.0]).abs() < 2e-9, "{} {}", odds.chance(), expected[spot.0]);
                if style == Style::Trapping && spot == arena.start() {
                    let mut choose = |spot: Spot| odds.choose(&arena, &spot, &mut Dice::new(0)).map(|it| arena.nexts(spot.0)[it]);
                    let chosen: Vec<Vec<_>> = arena.spots().into_iter().map(|spot| choose(spot).into_iter().collect()).collect();
                    assert!((chances(&arena, |spot| chosen[spot.0].clone(), true)[0] - expected[0]).abs() < 2e-9);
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

#[test]
fn odds_that_cannot_be_proven_are_refused_not_guessed() {
    // Two must pick the same move 80 times running to lose, but has for ever to do it.
    let mut nodes: Vec<_> = (1..=80).map(|next| Node::Turn(Player::Two, vec![0, next])).collect();
    nodes.push(Node::Final(1));
    let arena = TestArena { nodes, ..TestArena::default() };
    let solution = solve_from(
        &arena,
        [arena.start()],
        &Budget::new().time(std::time::Duration::from_millis(300)),
    )
    .unwrap();
    let result = Odds::compute(&solution, &arena.start(), Player::One, OddsOptions::default())
        .map(|odds| odds.chance());
    assert!(matches!(result, Err(Error::TooLarge { .. } | Error::Stopped { .. })), "{result:?}");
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
