//! Pictures and pages.

use attractor::{Game, Picture, Player, Solver, Strategy, solve};
use proptest::prelude::{any, prop_assert_eq, proptest};
use serde_json::{Value, json};

use crate::arenas::SEVEN;
use crate::support::{TestArena, cases, doubled};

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

/// The game in a page, read as a browser would.
pub fn game_in(page: &str) -> Value {
    let rest = page.split_once(r#"type="application/json">"#).unwrap().1;
    serde_json::from_str(rest.split_once('<').unwrap().0).unwrap()
}

#[test]
fn labels_on_a_page_stay_text() {
    let arena = TestArena::parse("r One won; won +1");
    let solution = solve(&arena).unwrap();
    let nasty = "</script><!--<b>\"\\ &lt; {GAME}\r\n\0é";
    let picture =
        Picture::new(&solution).state_labels(|_| nasty.into()).move_labels(|_| nasty.into());
    let game = game_in(&picture.page(nasty, &arena.start()).unwrap());
    let start = &game["positions"][0];
    assert_eq!([&game["title"], &start[0], &start[3][0][0]], [nasty; 3]);
}

#[test]
fn a_cut_is_stated() {
    let arena = TestArena::parse(SEVEN);
    let (solution, start) = (solve(&arena).unwrap(), arena.start());
    let cut =
        |picture: Picture<_, _, _>| game_in(&picture.page("", &start).unwrap())["cut"].clone();
    assert_eq!(cut(Picture::new(&solution).depth(1)), "1 ply");
    assert_eq!(cut(Picture::new(&solution).limit(4)), "4 positions");
    assert_eq!(cut(Picture::new(&solution).depth(3).limit(7)), Value::Null);
    let dot = Picture::new(&solution).depth(2).arena(&start).unwrap();
    assert_eq!(["shape", "dashed", "cut at 2 plies"].map(|it| dot.matches(it).count()), [6, 1, 1]);
}

#[cfg(feature = "games")]
#[test]
fn the_openings_of_tic_tac_toe_fold_into_three() {
    let game = attractor::games::TicTacToe::new();
    let solution = solve(&game).unwrap();
    let dot = Picture::new(&solution).fold_symmetry(true).depth(1).arena(&game.start()).unwrap();
    let texts = ["shape", "->", "\"1, 3, 7, 9\"", "bold", "drawn once"];
    assert_eq!(texts.map(|text| dot.matches(text).count()), [4, 3, 1, 1, 1], "{dot}");
}

proptest! {
    #![proptest_config(cases(100))]

    #[test]
    fn a_page_has_every_move_with_its_value(game in doubled::<true>(12), is_folded in any::<bool>(), limit in 1..60usize) {
        let (solution, twins) = (solve(&game).unwrap(), game.twins());
        let number = |twin: &_| twins.iter().position(|it| it == twin).unwrap().to_string();
        let picture = Picture::new(&solution).state_labels(number).fold_symmetry(is_folded).limit(limit);
        let page = game_in(&picture.page("", &game.start()).unwrap());
        let positions = page["positions"].as_array().unwrap();
        let state_of = |position: &Value| twins[position[0].as_str().unwrap().parse::<usize>().unwrap()];
        let value_at = |number: &Value| page["values"][number.as_u64().unwrap() as usize].clone();
        for position in positions {
            let (state, moves) = (state_of(position), position[3].as_array().unwrap());
            let values = solution.move_values(&state).unwrap();
            prop_assert_eq!(moves.len(), values.len());
            for (shown, (action, value)) in moves.iter().zip(values) {
                prop_assert_eq!(value_at(&shown[1]), json!([value.to_string(), value.score()]));
                let Some(target) = shown[2].as_u64() else {
                    prop_assert_eq!((positions.len(), page["cut"].is_string()), (limit, true));
                    continue;
                };
                let (next, target) = (attractor::replay(&game, state, [action]).unwrap(), state_of(&positions[target as usize]));
                prop_assert_eq!((next.spot, next.is_exchanged), (target.spot, target.is_exchanged));
                prop_assert_eq!(next != target, shown[3] == true);
                assert!(is_folded || next == target);
            }
        }
    }
}

#[test]
fn a_picture_keeps_every_reply_and_refuses_an_illegal_move() {
    let arena = TestArena::parse("r One x; x Two a b; a +1; b +1");
    let (solution, [r, x]) = (solve(&arena).unwrap(), ["r", "x"].map(|name| arena.named(name)));
    let first_move = |spot| (spot, arena.successors(&spot).next().unwrap().0);
    let for_both = Strategy::new(Player::One, r, [first_move(r), first_move(x)]);
    let dot = Picture::new(&solution).strategy(&for_both).unwrap();
    assert_eq!(["->", "bold"].map(|text| dot.matches(text).count()), [3, 1]);

    let illegal = Strategy::new(Player::One, r, [(r, 99)]);
    let error = Picture::new(&solution).strategy(&illegal).unwrap_err();
    assert!(matches!(error, attractor::Error::IllegalMove { .. }), "{error}");
}
