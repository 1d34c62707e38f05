//! Depth-limited search equals plain minmax, and calls proven only what is.

use std::time::Duration;

use attractor::{
    Budget, Error, Game, Limit, Lookahead, Plain, Player, Solver, Value, Verdict, Viewpoint,
    replay, solve_from,
};
use proptest::prelude::*;

use crate::support::{
    Node, Spot, TestArena, Twinned, arenas, cases, plain_minmax, reference_values,
};

fn assert_agrees(verdict: Verdict, (score, haste, estimate): (i32, i64, i32), truth: Value) {
    let found = Value::new(score, haste.unsigned_abs() as u32);
    match verdict {
        Verdict::Exact(value) => assert_eq!((value, value, estimate), (found, truth, 0)),
        Verdict::AtLeast(value) => {
            assert!(value == found && truth.is_at_least(value.winner().unwrap(), value))
        }
        Verdict::Estimate(guess) => assert_eq!((0, guess), (score, estimate)),
    }
}

proptest! {
    #![proptest_config(cases(300))]

    #[test]
    fn a_fixed_depth_equals_plain_minmax(arena in arenas(20), depth in 1..7u32, salt in 0..100usize, view in 0..3usize) {
        let judge = |spot: &Spot| [0, 1, -1, 7, -7, 40, i32::MAX, -i32::MAX][(spot.0 * 5 + salt) % 8];
        let viewpoint = [Viewpoint::Mover, Viewpoint::Player(Player::One), Viewpoint::Player(Player::Two)][view];
        let for_one = |spot: &Spot| judge(spot) * [arena.player(spot).sign(), 1, -1][view];
        let (game, values) = (if salt % 2 == 0 { arena.with_knowledge(salt) } else { arena.clone() }, arena.values());
        let lookahead = Lookahead::new(&game, viewpoint, judge);
        for spot in arena.spots().into_iter().filter(|spot| arena.outcome(spot).is_none()) {
            let (choice, expected) = (lookahead.to_depth(&spot, depth).unwrap(), plain_minmax(&arena, &spot, depth, &for_one));
            assert_agrees(choice.verdict, expected, values[spot.0]);

            let mut first_best = None;
            for ((action, next), (_, verdict)) in arena.successors(&spot).zip(lookahead.move_verdicts(&spot, depth).unwrap()) {
                let (score, haste, estimate) = plain_minmax(&arena, &next, depth - 1, &for_one);
                let reading = (score, haste - i64::from(score.signum()), estimate);
                assert_agrees(verdict, reading, Value::new(values[next.0].score(), values[next.0].plies().unwrap_or(0) + 1));
                first_best = first_best.or((reading == expected).then_some(action));
            }
            let next = arena.nexts(spot.0)[choice.best_move];
            if let Verdict::Exact(value) = choice.verdict {
                assert_eq!(Value::new(values[next].score(), values[next].plies().unwrap_or(0) + 1), value);
            } else {
                assert_eq!(Some(choice.best_move), first_best);
            }
        }
    }

    #[test]
    fn proofs_hold_without_scores_and_with_probes(arena in arenas(20), depth in 1..7u32, from in 0..40usize) {
        let game = Twinned { arena, key_shift: None };
        let (values, plain) = (reference_values(&game, game.states()), Plain(&game));
        let part = solve_from(&plain, game.states().into_iter().skip(from), &Budget::new()).unwrap();
        let bare = || Lookahead::new(&plain, Viewpoint::Mover, |(spot, _)| spot.0 as i32 % 3 - 1);
        for (lookahead, is_probing) in [(bare(), false), (bare().probing(&part), true)] {
            for state in game.states().into_iter().filter(|state| game.outcome(state).is_none()) {
                let (choice, truth) = (lookahead.to_depth(&state, depth).unwrap(), values[&state]);
                let next = values[&replay(&game, state, [choice.best_move]).unwrap()];
                match choice.verdict {
                    Verdict::Exact(value) => {
                        assert_eq!([value, Value::new(next.score(), next.plies().unwrap_or(0) + 1)], [truth; 2]);
                    }
                    Verdict::AtLeast(value) => assert!(is_probing && truth.is_at_least(value.winner().unwrap(), value)),
                    Verdict::Estimate(_) => assert!(truth.plies().is_none_or(|plies| plies > depth)),
                }
                assert!(!is_probing || part.value(&state).is_err() || choice.verdict == Verdict::Exact(truth));
            }
        }
    }
}

#[test]
fn what_is_not_proven_is_not_a_draw() {
    let arena = TestArena::parse(
        "r One tie p; q One lost won; s One won; p Two q s; tie 0; lost -1; won +1",
    );
    let lookahead = look_at(&arena, Viewpoint::Mover, |_| 0);
    let verdict = |depth| lookahead.to_depth(&arena.start(), depth).unwrap().verdict;
    assert_eq!(
        [verdict(1), verdict(3)],
        [Verdict::Estimate(0), Verdict::Exact(Value::win(Player::One, 3))]
    );

    let drawn = TestArena::parse("r One lost p; p Two tie won; tie 0; lost -1; won +1");
    let choice =
        look_at(&drawn, Viewpoint::Mover, |_| 5).for_time(&drawn.start(), Duration::MAX).unwrap();
    assert_eq!(
        (choice.verdict, choice.depth, choice.best_move),
        (Verdict::Exact(Value::DRAW), 2, 1)
    );
}

#[test]
fn a_move_whose_every_line_ends_in_sight_is_exact() {
    let arena = TestArena::parse(
        "r One p q far; p Two won big; q Two lost; far Two r; won +1; big +5; lost -2",
    );
    let verdicts = look_at(&arena, Viewpoint::Mover, |_| 0).move_verdicts(&arena.start(), 2);
    let [won, lost] = [1, -2].map(|score| Verdict::Exact(Value::new(score, 2)));
    assert_eq!(verdicts.unwrap(), [(0, won), (1, lost), (2, Verdict::Estimate(0))]);
    assert_eq!(Verdict::Estimate(3).to_string(), "unproven, estimated at +3 for One");
}

#[test]
fn a_timed_search_always_gives_a_move_and_reports_its_depth() {
    let arena = TestArena::parse("r One lost b; b Two r won; lost -1; won +1");
    let lookahead = look_at(&arena, Viewpoint::Player(Player::One), |spot| spot.0 as i32 + 1);
    assert_eq!(lookahead.for_time(&arena.start(), Duration::ZERO).unwrap().depth, 1);
    let choice = lookahead.for_time(&arena.start(), Duration::from_millis(30)).unwrap();
    assert_eq!(choice, lookahead.to_depth(&arena.start(), choice.depth).unwrap());
    assert!(matches!(lookahead.to_depth(&arena.start(), 0), Err(Error::Invalid(_))));
    assert!(matches!(lookahead.to_depth(&arena.named("won"), 1), Err(Error::GameOver(_))));
}

#[test]
fn great_depths_work_on_long_games_and_on_loops() {
    let mut nodes: Vec<_> =
        (1..=80).map(|next| Node::Turn(Player::One, vec![next, next.max(3) - 2])).collect();
    nodes.push(Node::Final(1));
    let arena = TestArena { nodes, ..TestArena::default() };
    let lookahead = look_at(&arena, Viewpoint::Mover, |_| 4);
    let win = Verdict::AtLeast(Value::win(Player::One, 80));
    let verdicts =
        [64, 79, 80, 300].map(|depth| lookahead.to_depth(&arena.start(), depth).unwrap().verdict);
    assert_eq!(verdicts, [Verdict::Estimate(4), Verdict::Estimate(4), win, win]);
}

#[test]
fn the_searches_of_one_call_share_its_limit() {
    // Each search expands one position a ply, but the shallower ones come first.
    let arena = TestArena::parse("r One b; b Two r");
    let lookahead = |positions| {
        let judge: fn(&Spot) -> i32 = |_| 0;
        look_at(&arena, Viewpoint::Mover, judge).with_budget(&Budget::new().positions(positions))
    };
    let result = lookahead(100).to_depth(&arena.start(), 20);
    assert!(matches!(result, Err(Error::Stopped { limit: Limit::Positions, .. })));
    assert_eq!(
        lookahead(100).move_verdicts(&arena.start(), 20).unwrap(),
        [(0, Verdict::Estimate(0))]
    );
    assert_eq!(lookahead(300).to_depth(&arena.start(), 20).unwrap().depth, 20);
}

#[test]
fn a_false_proof_is_not_given() {
    let choose = |text: &str| {
        let arena = TestArena::parse(text);
        let choice = look_at(&arena, Viewpoint::Mover, |_| 0).to_depth(&arena.start(), 2);
        choice.map(|choice| (choice.verdict, choice.best_move))
    };
    let [quick, slow] = [1, 2].map(|plies| Value::win(Player::One, plies));
    assert_eq!(
        choose("r Two w x; x One w y; y Two big; w +1; big +2").unwrap().0,
        Verdict::AtLeast(slow)
    );
    assert_eq!(choose("r Two w x; x One big; w +1; big +2").unwrap(), (Verdict::Exact(quick), 0));
    assert_eq!(
        choose("r One x tie; x Two tie y; y Two lost; tie 0; lost -1").unwrap(),
        (Verdict::Exact(Value::DRAW), 1)
    );
    assert_eq!(
        choose("r Two x y; x One w z; y One w; z Two big; w +1; big +2").unwrap(),
        (Verdict::Exact(slow), 1)
    );
    assert!(matches!(choose("r One x; x One"), Err(Error::Stuck(state)) if state == "spot 1"));
}

#[test]
fn any_limit_ends_a_timed_search_with_a_move() {
    let arena = TestArena::parse("r One lost b; b Two r won; lost -1; won +1");
    for budget in [Budget::new().positions(100), Budget::new().memory(0)] {
        let lookahead = look_at(&arena, Viewpoint::Mover, |_| 0).with_budget(&budget);
        assert_eq!(lookahead.for_time(&arena.start(), Duration::MAX).unwrap().best_move, 1);
    }
}

/// With one type of heuristic, the search is compiled once for all these tests.
fn look_at<'g>(
    arena: &'g TestArena,
    viewpoint: Viewpoint,
    heuristic: fn(&Spot) -> i32,
) -> Lookahead<'g, TestArena, fn(&Spot) -> i32, attractor::Score> {
    Lookahead::new(arena, viewpoint, heuristic)
}
