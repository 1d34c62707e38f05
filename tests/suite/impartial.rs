//! Grundy values against the attractor, against their definition, and against published results.

use std::collections::BTreeSet;

use attractor::impartial::{
    self, Grundy, HeapGame, HeapTable, Impartial, Play, Position, Remains, Sum,
};
use attractor::{Budget, Error, Fault, Game, Limit, Player, Solver};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::cases;

/// Parts are numbers. A part with a size is searched, and one without is not.
#[derive(Clone, Debug)]
struct Listed {
    moves: Vec<Vec<Vec<usize>>>,
    sizes: Vec<u32>,
}

impl Impartial for Listed {
    type Part = usize;
    type Move = usize;

    fn moves(
        &self,
        &part: &usize,
    ) -> impl Iterator<Item = (usize, impl IntoIterator<Item = usize>)> {
        self.moves[part].iter().cloned().enumerate()
    }

    fn size(&self, &part: &usize) -> u32 {
        self.sizes[part]
    }
}

impl Listed {
    /// By the definition. Moves must lead to smaller numbers.
    fn reference_values(&self) -> Vec<u32> {
        let mut values: Vec<u32> = Vec::new();
        for moves in &self.moves {
            let sum = |parts: &Vec<usize>| parts.iter().fold(0, |sum, &part| sum ^ values[part]);
            let options: BTreeSet<_> = moves.iter().map(sum).collect();
            values.push((0..).find(|value| !options.contains(value)).unwrap());
        }
        values
    }

    fn of_heaps(game: &HeapGame, up_to: u64) -> Self {
        let numbers = |Remains(a, b)| vec![a as usize, b as usize];
        let moves = (0..=up_to).map(|heap| game.moves(&heap).map(|it| numbers(it.0)).collect());
        let moves = moves.collect();
        Self { moves, sizes: (0..=up_to as u32).collect() }
    }
}

/// Games with no loop. Sizes are random too, since they must never change an answer.
fn games(parts: usize, moves: usize, most_left: usize) -> impl Strategy<Value = Listed> {
    let part = (vec(vec(any::<usize>(), 0..=most_left), 0..=moves), 0..30u32);
    (vec(part, 1..=parts), any::<bool>()).prop_map(|(parts, has_sizes)| {
        let (mut moves, mut sizes) = (vec![Vec::new()], vec![0]);
        for (own, size) in parts {
            let below = |left: Vec<usize>| left.iter().map(|it| it % sizes.len()).collect();
            moves.push(own.into_iter().map(below).collect());
            sizes.push(size * u32::from(has_sizes));
        }
        Listed { moves, sizes }
    })
}

fn codes() -> impl Strategy<Value = String> {
    (any::<u8>(), vec(0..8u8, 1..=4)).prop_map(|(lead, digits)| {
        let digits: String = digits.iter().map(u8::to_string).collect();
        format!("{}.{digits}", if lead < 40 { 4 } else { 0 })
    })
}

fn table(code: &str, up_to: u64) -> HeapTable {
    HeapTable::solve(&HeapGame::octal(code).unwrap(), up_to, &Budget::new()).unwrap()
}

fn values(table: &HeapTable, up_to: u64) -> Vec<u32> {
    (0..=up_to).map(|heap| table.value(&[heap]).unwrap()).collect()
}

/// Compares every position that play can reach from the sum of `parts`.
fn assert_agrees_with_the_attractor<R: Impartial>(rules: &R, parts: Vec<R::Part>) {
    let game = Sum::new(rules, parts);
    let (solution, mut grundy) = (attractor::solve(&game).unwrap(), Grundy::new(rules));
    let (mut seen, mut stack) = (std::collections::HashSet::new(), vec![game.start()]);
    while let Some(position) = stack.pop() {
        let (parts, mover) = (position.parts(), game.player(&position));
        let loses = Player::ahead_at(solution.score(&position).unwrap()) != Some(mover);
        assert_eq!(grundy.has_value(parts, 0).unwrap(), loses, "{position:?}");
        assert_eq!(
            grundy.winning_moves(parts).unwrap(),
            solution.winning_moves(&position).unwrap()
        );
        assert_eq!(grundy.value(parts).unwrap() == 0, loses, "{position:?}");
        let next = game.successors(&position).map(|(_, next)| game.canonical(next));
        stack.extend(next.filter(|next| seen.insert(next.clone())));
    }
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn sums_agree_with_the_attractor(rules in games(6, 4, 2), parts in vec(any::<usize>(), 0..=3)) {
        let parts = parts.iter().map(|part| part % rules.moves.len()).collect();
        assert_agrees_with_the_attractor(&rules, parts);
    }

    #[test]
    fn values_follow_their_definition(rules in games(40, 12, 3), guess in 0..6u32) {
        let mut shared = Grundy::new(&rules);
        for (part, value) in rules.reference_values().into_iter().enumerate().rev() {
            prop_assert_eq!(Grundy::new(&rules).value(&[part])?, value);
            prop_assert!(Grundy::new(&rules).has_value(&[part], value)?);
            prop_assert_eq!(shared.has_value(&[part], guess)?, guess == value);
        }
    }
}

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn tables_and_their_periods_follow_the_definition(code in codes(), heaps in vec(0..400u64, 0..4)) {
        let rules = HeapGame::octal(&code)?;
        let expected = Listed::of_heaps(&rules, 400).reference_values();
        let whole = table(&code, 400);
        prop_assert_eq!(&values(&whole, 400), &expected);
        prop_assert_eq!(whole.winning_moves(&heaps)?, Grundy::new(&rules).winning_moves(&heaps)?);

        // The earliest proof is the likeliest to be wrong.
        if let Some(law) = (0..100).find_map(|up_to| table(&code, up_to).period()) {
            let holds = |from: u64, period: u64| {
                (from..=400 - period).all(|it| expected[it as usize] == expected[(it + period) as usize])
            };
            prop_assert!(holds(law.preperiod, law.period));
            prop_assert!(law.preperiod == 0 || !holds(law.preperiod - 1, law.period));
            prop_assert!((1..law.period).all(|shorter| !holds(200, shorter)));
        }
    }

    #[test]
    fn subtraction_games_follow_the_definition(takes in vec(1..20u32, 1..5)) {
        let rules = HeapGame::subtraction(takes)?;
        let table = HeapTable::solve(&rules, 1000, &Budget::new())?;
        prop_assert_eq!(values(&table, 1000), Listed::of_heaps(&rules, 1000).reference_values());
    }
}

#[test]
fn sparse_spaces_of_each_kind_follow_the_definition() {
    // Colours by value, by value and size, and by neither.
    for code in ["0.6", "0.16", "0.104", "0.106", "0.205", "0.007", "0.376"] {
        let expected = Listed::of_heaps(&HeapGame::octal(code).unwrap(), 1500).reference_values();
        assert_eq!(values(&table(code, 1500), 1500), expected, "{code}");
    }
}

#[test]
fn values_may_outgrow_the_search() {
    let mut nim = Listed::of_heaps(&HeapGame::subtraction(1..=70).unwrap(), 70);
    // A small piece of large value beside a large piece, and the other way round.
    nim.moves.push(vec![vec![40, 41], vec![33, 33], vec![2, 50], vec![34, 32]]);
    nim.sizes.push(100);
    for (part, value) in nim.reference_values().into_iter().enumerate().skip(30) {
        assert_eq!(Grundy::new(&nim).value(&[part]).unwrap(), value);
        assert_eq!(Grundy::new(&nim).has_value(&[part], 40).unwrap(), value == 40);
    }
}

#[test]
fn published_values_and_periods() {
    let kayles = table("0.77", 1000);
    assert_eq!(values(&kayles, 11), [0, 1, 2, 3, 1, 4, 3, 2, 1, 4, 2, 6]);
    assert_eq!(kayles.value(&[100]).unwrap(), 1);
    for (code, law) in [("0.77", (71, 12)), ("0.137", (52, 34)), ("0.16", (105_351, 149_459))] {
        let period = table(code, 1_000_000).period().unwrap();
        assert_eq!((period.preperiod, period.period), law);
    }
    let officers = table("0.6", 2000);
    assert_eq!(officers.period(), None);
    assert!(matches!(officers.value(&[2001]), Err(Error::Unsolved(_))));
}

#[test]
fn a_thousand_rows_cost_no_more_than_the_longest() {
    let (kayles, rows) = (HeapGame::octal("0.77").unwrap(), Vec::from_iter(1..=1000));
    let mut grundy = Grundy::with_budget(&kayles, &Budget::new().positions(1000).memory(1 << 20));
    grundy.value(&[1000]).unwrap();
    let (winning, table) = (grundy.winning_moves(&rows).unwrap(), table("0.77", 1000));
    assert_eq!(winning, table.winning_moves(&rows).unwrap());
    assert!(!winning.is_empty());
    let total = table.value(&rows).unwrap();
    for Play { part, action: Remains(a, b) } in winning {
        assert_eq!(table.value(&[part, a, b]).unwrap(), total);
    }
}

#[test]
fn a_long_game_needs_no_call_stack() {
    let moves = (0..200_000).map(|part| Vec::from_iter((part > 0).then(|| vec![part - 1])));
    let mut chain = Listed { moves: moves.collect(), sizes: vec![0; 200_000] };
    assert_eq!(Grundy::new(&chain).value(&[199_999]).unwrap(), 1);
    chain.sizes.fill(1);
    assert_eq!(Grundy::new(&chain).value(&[199_999]).unwrap(), 1);
}

#[test]
fn a_loop_is_named_and_left_to_the_ordinary_solvers() {
    for size in [0, 1] {
        let moves = vec![vec![vec![1]], vec![vec![2]], vec![vec![3]], vec![vec![2]]];
        let rules = Listed { moves, sizes: vec![size; 4] };
        let error = Grundy::new(&rules).value(&[0]).unwrap_err();
        assert!(matches!(&error, Error::Loop(part) if part == "2" || part == "3"), "{error}");
        let game = Sum::new(&rules, [0]);
        assert_eq!(attractor::solve(&game).unwrap().score(&game.start()).unwrap(), 0);
    }
}

#[test]
fn misere_nim_goes_to_the_ordinary_solvers() {
    let nim = HeapGame::subtraction(1..=3).unwrap();
    let game = Sum::new(&nim, [1, 2, 3]).misere(true);
    let solution = attractor::solve(&game).unwrap();
    for (heaps, score) in [(vec![1, 2, 3], -1), (vec![1, 1], 1), (vec![1], -1), (vec![2, 2], -1)] {
        let scores = [Player::One, Player::Two].map(|mover| {
            let score = solution.score(&Position::new(heaps.clone(), mover)).ok();
            score.map(|it| if mover == Player::One { it } else { -it })
        });
        assert_eq!(scores[0].or(scores[1]), Some(score), "{heaps:?}");
    }
}

#[test]
fn limits_stop_the_work_and_spoil_nothing() {
    let limit = |error| match error {
        Error::Stopped { limit, .. } => limit,
        other => panic!("{other}"),
    };
    let officers = HeapGame::octal("0.6").unwrap();
    for (budget, expected) in [
        (Budget::new().positions(100), Limit::Positions),
        (Budget::new().memory(1 << 16), Limit::Memory),
        (Budget::new().time(std::time::Duration::ZERO), Limit::Time),
    ] {
        assert_eq!(limit(HeapTable::solve(&officers, u64::MAX, &budget).unwrap_err()), expected);
        let mut grundy = Grundy::with_budget(&officers, &budget);
        assert_eq!(limit(grundy.value(&[u64::MAX]).unwrap_err()), expected);
    }
    let rules = Listed::of_heaps(&officers, 60);
    let mut grundy = Grundy::with_budget(&rules, &Budget::new().positions(50));
    assert!(grundy.value(&[60]).is_err());
    let value = (0..1000).find_map(|_| grundy.value(&[60]).ok());
    assert_eq!(value, Some(rules.reference_values()[60]));
}

#[test]
fn bad_rules_get_a_message() {
    for code in ["", "77", "0.", ".", "0.78", "1.7", "0.7.7", "0,77", "0.7٣", "-0.7"] {
        assert!(HeapGame::octal(code).unwrap_err().to_string().contains("as in 0.77"), "{code}");
    }
    assert_eq!(HeapGame::octal(" .770 ").unwrap(), HeapGame::octal("0.77").unwrap());
    assert!(HeapGame::subtraction([]).is_err() && HeapGame::subtraction([1, 0]).is_err());
    let error = table("0.77", 1000).winning_moves(&[1 << 40]).unwrap_err();
    assert!(matches!(error, Error::TooLarge { .. }));
}

#[test]
fn check_finds_a_wrong_hook() {
    struct Wrong(Fault);
    impl Impartial for Wrong {
        type Part = u8;
        type Move = u8;

        fn moves(&self, &heap: &u8) -> impl Iterator<Item = (u8, impl IntoIterator<Item = u8>)> {
            (0..heap).map(|left| (left, [left]))
        }

        fn canonical(&self, heap: u8) -> u8 {
            if self.0 == Fault::Canonical { heap.min(3) } else { heap }
        }

        fn simplify(&self, heap: u8) -> impl IntoIterator<Item = u8> {
            (self.0 != Fault::Simplify || heap != 2).then_some(heap)
        }
    }
    for wrong in [Fault::Canonical, Fault::Simplify] {
        let error = impartial::check(&Wrong(wrong), 5, &Budget::new()).unwrap_err();
        assert!(matches!(error, Error::Refuted { fault, .. } if fault == wrong), "{error}");
    }
    assert_eq!(impartial::check(&Wrong(Fault::Key), 5, &Budget::new()).unwrap(), 6);
}

#[test]
fn a_search_of_wide_parts_does_not_repeat_itself() {
    let treblecross = Listed::of_heaps(&HeapGame::octal("0.007").unwrap(), 500);
    let mut grundy = Grundy::with_budget(&treblecross, &Budget::new().positions(500 * 40));
    for (part, value) in treblecross.reference_values().into_iter().enumerate().rev() {
        assert_eq!(grundy.value(&[part]).unwrap(), value);
    }
}

#[cfg(all(feature = "games", feature = "store"))]
#[test]
fn the_examples_have_the_documented_keys() {
    use serde_json::json;
    for (line, expected) in [
        (
            "octal 0.77 5 --up-to 3",
            json!({"grundy": 4, "winning": ["5>2+2"], "values": [0, 1, 2, 3]}),
        ),
        ("octal 0.137 --period", json!({"preperiod": 52, "period": 34})),
        ("octal 0.77 200 --period --up-to 30", json!({"grundy": 1, "period": null})),
        ("octal 0.77 1000000000000", json!({"winner": "one", "winning": null})),
        ("cram 4 5", json!({"grundy": 2, "winner": "one"})),
        ("cram 2 3 --solver minmax", json!({"grundy": 1, "plies": 3})),
        ("matchsticks", json!({"grundy": 1, "plies": 11})),
        (
            "matchsticks 5 4000000000",
            json!({"grundy": 1, "winning": ["5>4", "4000000000>3999999997"]}),
        ),
        ("matchsticks 4000000000 1 --take 3000000000", json!({"grundy": 1, "plies": null})),
    ] {
        let answer = crate::examples::json_of(line);
        for (key, value) in expected.as_object().unwrap() {
            assert_eq!(answer.get(key), Some(value), "{line}: {key}");
        }
    }
    let misere = crate::examples::json_of("matchsticks 1 1 --misere");
    assert_eq!((misere.get("grundy"), &misere["winner"]), (None, &json!("one")));
}

#[cfg(feature = "games")]
mod cram {
    use attractor::games::Cram;

    use super::*;

    fn assert_values(boards: &[(u32, u32, u32)]) {
        for &(rows, columns, value) in boards {
            let rules = Cram::new(rows, columns).unwrap();
            assert_eq!(Grundy::new(&rules).value(&[rules.board()]).unwrap(), value, "{rules:?}");
        }
    }

    #[test]
    fn cells_beyond_the_board_are_ignored() {
        let rules = Cram::new(2, 3).unwrap();
        assert_eq!(rules.moves(&u64::MAX).count(), 7);
        assert_eq!(Grundy::new(&rules).value(&[u64::MAX]).unwrap(), 1);
    }

    #[test]
    fn its_knowledge_is_right() {
        for (rows, columns) in [(1, 1), (1, 12), (8, 2), (3, 6), (4, 4), (5, 4)] {
            let rules = Cram::new(rows, columns).unwrap();
            impartial::check(&rules, rules.board(), &Budget::new()).unwrap();
        }
        let rules = Cram::new(3, 4).unwrap();
        attractor::check(&Sum::new(&rules, [rules.board()])).unwrap();
        assert_agrees_with_the_attractor(&rules, vec![rules.board()]);
    }

    proptest! {
        #![proptest_config(cases(150))]

        #[test]
        fn its_knowledge_is_right_all_over_the_largest_boards(width in 1..=8u32, cells: [u64; 2], mirrored: bool) {
            let rules = Cram::new(64 / width, width).unwrap();
            let few = cells[0] & cells[1] & rules.board();
            let turned = few.reverse_bits() >> rules.board().leading_zeros();
            let free = if mirrored { few & u64::from(u32::MAX) | turned & !u64::from(u32::MAX) } else { few };
            impartial::check(&rules, free, &Budget::new())?;
        }
    }

    #[test]
    fn published_values() {
        assert_values(&[
            (4, 4, 0),
            (4, 5, 2),
            (4, 6, 0),
            (4, 7, 3),
            (5, 5, 0),
            (6, 5, 2),
            (8, 8, 0),
        ]);
        // One line of Cram is Dawson's Kayles.
        assert_values(&[(1, 64, table("0.07", 64).value(&[64]).unwrap())]);
    }

    #[test]
    #[ignore = "takes minutes"]
    fn published_values_of_large_boards() {
        assert_values(&[(4, 8, 0), (4, 9, 1), (4, 10, 0), (4, 11, 1), (5, 7, 1), (5, 8, 1)]);
        assert_values(&[(5, 9, 1), (6, 6, 0)]);
    }
}
