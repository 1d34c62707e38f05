//! Extracting, minimising, folding and verifying strategies.

use attractor::{
    Budget, Error, Fault, Game, Minmax, Outcome, Player, Score, Sheet, Solver, Strategy, solve_from,
};
use proptest::prelude::{prop_assert_eq, proptest};

use crate::support::{Doubled, Spot, TestArena, Twin, arenas, cases, doubled};

fn refutation(
    arena: &TestArena,
    start: &str,
    moves: &[(&str, usize)],
    promise: i32,
) -> (Fault, String) {
    let strategy = Strategy::new(
        Player::One,
        arena.named(start),
        moves.iter().map(|&(name, action)| (arena.named(name), action)),
    );
    match strategy.verify(arena, Score(promise), &Budget::new()) {
        Err(Error::Refuted { fault, line, .. }) => (fault, line.join(" ")),
        other => panic!("{other:?}"),
    }
}

#[test]
fn false_proofs_are_refuted_with_their_line() {
    let arena = TestArena::parse("r Two a lost; a One b won; b Two a; lost -1; won +1");
    assert_eq!(refutation(&arena, "r", &[("a", 1)], 1), (Fault::WorseResult, "1".into()));
    assert_eq!(refutation(&arena, "a", &[("a", 0)], 1), (Fault::Endless, "0 0".into()));
    assert_eq!(refutation(&arena, "b", &[], 0), (Fault::Uncovered, "0".into()));
    assert_eq!(refutation(&arena, "b", &[("a", 2)], 0), (Fault::IllegalMove, "0".into()));
    assert_eq!(refutation(&arena, "a", &[("a", 1)], 2), (Fault::WorseResult, "1".into()));
    let looping = Strategy::new(Player::One, arena.named("a"), [(arena.named("a"), 0)]);
    assert!(looping.verify(&arena, Outcome::DRAW, &Budget::new()).is_ok());
}

/// Lines, positions, and the lines themselves.
type Tree = (usize, usize, Vec<Vec<usize>>);

/// Tries every tree that repeats no position along a line.
fn smallest_by_brute_force(
    arena: &TestArena,
    winner: Player,
    spot: Spot,
    path: &[Spot],
) -> Option<Tree> {
    if let Some(outcome) = arena.outcome(&spot) {
        return (Player::ahead_at(outcome.0) == Some(winner)).then(|| (1, 1, vec![Vec::new()]));
    } else if path.contains(&spot) {
        return None;
    }
    let subtrees = arena.successors(&spot).map(|(action, next)| {
        let (lines, positions, all) =
            smallest_by_brute_force(arena, winner, next, &[path, &[spot]].concat())?;
        Some((lines, positions, all.iter().map(|line| [&[action], &line[..]].concat()).collect()))
    });
    let join = |a: Tree, b: Option<Tree>| b.map(|b| (a.0 + b.0, a.1 + b.1, [a.2, b.2].concat()));
    let root = (0, 1, Vec::new());
    if arena.player(&spot) == winner {
        join(root, subtrees.flatten().min())
    } else {
        subtrees.into_iter().try_fold(root, join)
    }
}

proptest! {
    #![proptest_config(cases(300))]

    #[test]
    fn extracted_strategies_verify_and_spoiled_ones_do_not(arena in arenas(20)) {
        let (solution, values) = (solve_from(&arena, arena.spots(), &Budget::new()).unwrap(), arena.values());
        for (start, player) in arena.spots().into_iter().flat_map(|spot| [(spot, Player::One), (spot, Player::Two)]) {
            let value = values[start.0];
            let Ok(strategy) = Strategy::extract(&solution, &start, player) else {
                prop_assert_eq!(value.winner(), Some(!player));
                continue;
            };
            let verify = |strategy: &Strategy<_, _>, promise| strategy.verify(&arena, promise, &Budget::new()).is_ok();
            assert!(verify(&strategy, Score(value.score())));
            assert!(value.score().checked_add(player.sign()).is_none_or(|more| !verify(&strategy, Score(more))));

            for (&spot, _) in strategy.iter() {
                let others = || strategy.iter().filter(|&(other, _)| *other != spot).map(|(&other, &action)| (other, action));
                // Every position that it covers is one that it can reach, so none can be spared.
                assert!(!verify(&Strategy::new(player, start, others()), Score(value.score())));
                let is_worse = |&next: &usize| i64::from(player.sign()) * (i64::from(values[next].score()) - i64::from(value.score())) < 0;
                if let Some(blunder) = arena.nexts(spot.0).iter().position(is_worse) {
                    assert!(!verify(&Strategy::new(player, start, others().chain([(spot, blunder)])), Score(value.score())));
                }
            }
        }
    }

    #[test]
    fn the_smallest_sheet_equals_brute_force(arena in arenas(9)) {
        let (minmax, values) = (Minmax::new(&arena), arena.values());
        for start in arena.spots() {
            let Some(winner) = values[start.0].winner() else {
                assert!(matches!(Sheet::smallest(&minmax, &start), Err(Error::NoStrategy { winner: None })), "a draw has no sheet");
                continue;
            };
            let sheet = Sheet::smallest(&minmax, &start).unwrap();
            let found = (sheet.line_count().unwrap() as usize, sheet.position_count().unwrap() as usize, sheet.lines().unwrap());
            prop_assert_eq!(Some(found), smallest_by_brute_force(&arena, winner, start, &[]));
            sheet.strategy().verify(&arena, Outcome::win(winner), &Budget::new()).unwrap();
        }
    }

    #[test]
    fn a_folded_strategy_keeps_its_promise_with_one_move_a_family(game in doubled::<true>(12)) {
        let (budget, minmax) = (Budget::new(), Minmax::new(&game));
        for start in game.twins() {
            let player = Player::ahead_at(minmax.score(&start).unwrap()).unwrap_or(Player::Two);
            let (strategy, promise) = minmax.strategy(&start, player).unwrap();
            let folded = strategy.fold(&game, &budget).unwrap();
            folded.unfold(&game, &budget).unwrap().verify(&game, Score(promise.score()), &budget).unwrap();
            let families: std::collections::HashSet<_> = folded.iter().map(|(twin, _)| (twin.spot, twin.is_exchanged)).collect();
            prop_assert_eq!(families.len(), folded.iter().len());
        }
    }
}

/// Keeping the first move seen in each family would go from `a` to `b` and back for ever.
#[test]
fn folding_adds_no_loop_to_a_strategy_that_treats_twins_differently() {
    let (arena, budget) = (TestArena::parse("a One b won; b One a won; won +1"), Budget::new());
    let twin =
        |name, is_mirrored| Twin { spot: arena.named(name), is_mirrored, is_exchanged: false };
    // The salt makes the first move of `a` cross to the mirror image.
    let game = Doubled::<_, false> { arena: arena.clone(), salt: 1, payoff: Score };
    let moves = [(twin("a", false), 0), (twin("b", true), 1), (twin("a", true), 0)];
    let strategy = Strategy::new(Player::One, twin("a", false), moves);
    strategy.verify(&game, Score(1), &budget).unwrap();
    let folded = strategy.fold(&game, &budget).unwrap();
    folded.unfold(&game, &budget).unwrap().verify(&game, Score(1), &budget).unwrap();
    assert_eq!(folded.iter().len(), 1);
}
