//! Extracting, minimising, verifying and drawing strategies.

use attractor::{
    Budget, Error, Fault, Game, Minmax, Outcome, Picture, Player, Score, Sheet, Solver, Strategy,
    solve, solve_from,
};
use proptest::prelude::{prop_assert_eq, proptest};

use crate::arenas::SEVEN;
use crate::support::{Spot, TestArena, arenas, cases};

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
}

#[test]
fn pictures_show_owners_winners_and_the_moves_to_play() {
    let arena = TestArena::parse(SEVEN);
    let solution = solve(&arena).unwrap();
    let picture = Picture::new(&solution).state_labels(|spot| arena.names[spot.0].clone());
    let dot = picture.arena(&arena.start()).unwrap();
    let count = |dot: &str, text| dot.matches(text).count();
    assert_eq!(
        ["ellipse", "box", "octagon", "lightskyblue", "->", "bold"].map(|text| count(&dot, text)),
        [3, 2, 2, 2, 8, 3]
    );
    assert!(dot.contains(r#"label = "a\lTwo wins in 4\l""#) && !dot.contains("cut at"), "{dot}");

    let strategy = Strategy::extract(&solution, &arena.start(), Player::Two).unwrap();
    assert_eq!(
        ["->", "bold"].map(|text| count(&picture.strategy(&strategy).unwrap(), text)),
        [5, 2]
    );
    let cut = picture.limit(3).arena(&arena.start()).unwrap();
    assert_eq!(["shape", "dashed", "cut at 3 positions"].map(|text| count(&cut, text)), [3, 2, 1]);
}

#[test]
fn labels_stay_text() {
    let arena = TestArena::parse("r One won; won +1");
    let solution = solve(&arena).unwrap();
    let nasty = || "\"] a -> b \\N\r\n&lt;\0\\".to_string();
    let dot = Picture::new(&solution)
        .state_labels(|_| nasty())
        .move_labels(|_| nasty())
        .arena(&arena.start())
        .unwrap();
    assert_eq!(dot.matches(r#"label = "\"] a -> b \\N\l&amp;lt; \\"#).count(), 3, "{dot}");
    assert_eq!(solution.positions(), 2);
}
