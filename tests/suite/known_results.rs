//! Results that other programs have computed or that are published.

use Player::{One, Two};
use attractor::games::dominoes::Direction;
use attractor::games::matchsticks::Pile;
use attractor::games::race::Tally;
use attractor::games::{ConnectFour, Dominoes, Kalah, Matchsticks, Quixo, Race, TicTacToe};
use attractor::{
    Arena, Budget, Counts, Error, Game, Indexed, Lookahead, Minmax, Odds, OddsOptions, Payoff,
    Plain, Player, Sheet, Solver, Style, Tablebase, Value, Verdict, Viewpoint, solve,
};

fn value_of<G: Game<P>, P: Payoff>(game: &G) -> Value {
    let value = solve(game).unwrap().value(&game.start()).unwrap();
    assert_eq!(Minmax::new(game).value(&game.start()).unwrap(), value);
    value
}

fn sticks(matches: u32) -> Matchsticks {
    Matchsticks::new(matches, [1, 2, 3]).unwrap()
}

#[test]
fn matchsticks() {
    for n in 0..40 {
        let is_lost = |takes: &[u32], misere| {
            value_of(&Matchsticks::new(n, takes.to_vec()).unwrap().misere(misere)).score() < 0
        };
        for k in 1..=4 {
            let takes: Vec<_> = (1..=k).collect();
            assert_eq!(
                (is_lost(&takes, false), is_lost(&takes, true)),
                (n % (k + 1) == 0, n % (k + 1) == 1)
            );
        }
        assert_eq!(
            (is_lost(&[1, 3, 4], false), is_lost(&[1, 3, 4], true)),
            (matches!(n % 7, 0 | 2), matches!(n % 7, 1 | 3))
        );
    }
    assert_eq!(
        [21, 24, 30].map(|n| value_of(&sticks(n))),
        [Value::win(One, 11), Value::win(Two, 12), Value::win(One, 15)]
    );
    assert_eq!(
        [21, 30].map(|n| Minmax::new(&sticks(n)).winning_moves(&sticks(n).start()).unwrap()),
        [[1], [2]]
    );
}

#[test]
fn the_attractor_of_all_44_matchstick_states() {
    let (game, piles) =
        (sticks(21), (0..=21).flat_map(|left| [One, Two].map(|mover| Pile { left, mover })));
    let arena = Arena::explore(&game, piles, &Budget::new()).unwrap();
    let attractor = arena.attractor(One, |&pile| pile == Pile { left: 0, mover: Two }).unwrap();
    assert_eq!((arena.states().len(), attractor.iter().count()), (44, 22));
    assert!(attractor.iter().all(|(pile, _)| (pile.left % 4 == 0) == (pile.mover == Two)));
}

#[test]
fn odds_from_24_matchsticks() {
    let game = sticks(24);
    for (style, chance) in [(Style::Random, 4363.0 / 4374.0), (Style::Trapping, 728.0 / 729.0)] {
        let minmax = Minmax::new(&game);
        let odds = Odds::compute(
            &minmax,
            &game.start(),
            One,
            OddsOptions { style, tolerance: 1e-12, ..OddsOptions::default() },
        );
        assert!((odds.unwrap().chance() - chance).abs() <= 1e-12);
    }
}

#[test]
fn vast_sheets_are_refused_with_their_size() {
    let refusal = |matches| {
        Sheet::smallest(&solve(&sticks(matches)).unwrap(), &sticks(matches).start())
            .unwrap()
            .lines()
            .unwrap_err()
    };
    assert!(
        matches!(refusal(161), Error::SheetTooLarge(size) if size.starts_with(&format!("{} lines", 3u64.pow(40))))
    );
    assert!(matches!(refusal(165), Error::SheetTooLarge(size) if size == "at least 2^64 lines"));
}

#[test]
fn races() {
    let scores = |game: &Race, totals: u32| {
        (0..totals)
            .map(|total| Minmax::new(game).score(&Tally { total, mover: One }).unwrap())
            .collect::<Vec<_>>()
    };
    let to_ten = Race::new(10, [1, 2]).unwrap();
    assert_eq!(
        (value_of(&to_ten), scores(&to_ten, 10)),
        (Value::win(One, 7), vec![1, -1, 1, 1, -1, 1, 1, -1, 1, 1])
    );
    assert_eq!(scores(&to_ten.draw_at(9).unwrap(), 9), [0, 0, 0, 0, 0, 0, 0, 0, 1]);
    let to_21 = Race::new(21, [1, 2, 3]).unwrap();
    assert!(
        scores(&to_21, 21)
            .into_iter()
            .enumerate()
            .all(|(total, score)| (score < 0) == (total % 4 == 1))
    );
    assert_eq!(solve(&to_21).unwrap().best_move(&to_21.start()).unwrap(), 1);
}

#[test]
fn a_greedy_heuristic_needs_depth_10_in_the_race_to_21() {
    let game = Race::new(21, [1, 2, 3]).unwrap();
    let lookahead = Lookahead::new(&game, Viewpoint::Player(One), |tally| tally.total as i32);
    let step =
        |total, depth| lookahead.to_depth(&Tally { total, mover: One }, depth).unwrap().best_move;
    let blunders = |depth| {
        (0..21)
            .filter(|&total| total % 4 != 1 && (total + step(total, depth)) % 4 != 1)
            .collect::<Vec<_>>()
    };
    assert!((0..=18).all(|total| step(total, 1) == 3));
    assert_eq!(blunders(4), [0, 3, 4, 7, 8]);
    assert_eq!((1..).find(|&depth| blunders(depth).is_empty()), Some(10));
}

#[test]
fn tic_tac_toe() {
    let game = TicTacToe::new();
    assert_eq!(
        solve(&Plain(&game)).unwrap().counts(),
        Counts { one: 2936, drawn: 1068, two: 1474 }
    );
    assert_eq!(solve(&game).unwrap().counts(), Counts { one: 412, drawn: 151, two: 202 });
    assert_eq!(Tablebase::solve(&game, &Budget::new()).unwrap().positions(), 765);
    assert!(
        Minmax::new(&game)
            .move_values(&game.start())
            .unwrap()
            .iter()
            .all(|&(_, value)| value == Value::DRAW)
    );

    let (mut games, mut nodes, mut waiting) = (0, 0, vec![game.start()]);
    while let Some(board) = waiting.pop() {
        nodes += 1;
        if game.outcome(&board).is_some() {
            games += 1
        } else {
            waiting.extend(game.successors(&board).map(|(_, next)| next))
        }
    }
    assert_eq!((games, nodes), (255_168, 549_946));

    let lookahead = Lookahead::new(&game, Viewpoint::Player(One), |board| game.open_lines(board));
    for (depth, corner, edge) in [(1, 3, 2), (2, 1, 0)] {
        for (cell, verdict) in
            lookahead.move_verdicts(&game.position([5, 1]).unwrap(), depth).unwrap()
        {
            assert_eq!(verdict, Verdict::Estimate(if cell % 2 == 1 { corner } else { edge }));
        }
    }
}

#[test]
fn small_dominoes() {
    let table = [
        [(One, 3, 1), (One, 8, 1), (Two, 24, 4), (One, 66, 5)],
        [(One, 10, 3), (One, 46, 3), (Two, 238, 4), (Two, 1252, 6)],
        [(One, 28, 3), (One, 255, 5), (One, 2443, 7), (One, 24_007, 9)],
        [(Two, 77, 4), (One, 1358, 7), (Two, 24_663, 8), (Two, 455_317, 12)],
    ];
    for (rows, row) in (2..).zip(table) {
        for (columns, (winner, positions, plies)) in (2..).zip(row) {
            let game = Dominoes::new(rows, columns).unwrap();
            assert_eq!(
                (value_of(&game), solve(&Plain(&game)).unwrap().positions()),
                (Value::win(winner, plies), positions)
            );
        }
    }
}

/// Nathan Bullock's outcome classes: for each number of rows, boards from the square one up.
fn assert_domineering_classes(cells: std::ops::RangeInclusive<u32>) {
    let table =
        ["2HHHHHHH", "11HV11HV11H211", "1HHHHHHHHHH", "1V1VHVHVH", "2HHHHH", "1VH", "1H", "1"];
    for (rows, classes) in (1..).zip(table) {
        for (columns, class) in
            (rows..).zip(classes.chars()).filter(|(columns, _)| cells.contains(&(rows * columns)))
        {
            let wins_first = |direction| {
                let game = Dominoes::new(rows, columns).unwrap().first(direction);
                Minmax::new(&game).wins(&game.start(), One).unwrap()
            };
            let expected = [matches!(class, '1' | 'V'), matches!(class, '1' | 'H')];
            assert_eq!(
                [Direction::Vertical, Direction::Horizontal].map(wins_first),
                expected,
                "{rows}x{columns}"
            );
        }
    }
}

#[test]
fn domineering_outcome_classes() {
    assert_domineering_classes(1..=49);
}

#[test]
#[ignore = "slow without optimisation"]
fn large_domineering_outcome_classes() {
    assert_domineering_classes(50..=64);
}

/// John Tromp's counts, by columns and rows.
fn assert_connect_four_counts(table: &[(u32, u32, u64)]) {
    for &(columns, rows, positions) in table {
        let game = ConnectFour::new(columns, rows).unwrap().fold_symmetry(false);
        assert_eq!(solve(&game).unwrap().positions(), positions);
    }
}

#[test]
fn small_connect_four() {
    assert_connect_four_counts(&[(4, 3, 12_031), (5, 3, 158_911), (4, 5, 1_706_255)]);
    let game = ConnectFour::new(4, 4).unwrap();
    assert_eq!(
        solve(&Plain(&game)).unwrap().counts(),
        Counts { one: 36_499, drawn: 90_120, two: 34_410 }
    );
    for (columns, rows, score) in
        [(4, 5, 0), (4, 6, 0), (5, 4, 0), (5, 5, 0), (5, 6, 0), (6, 4, -1), (6, 5, 0), (7, 4, 0)]
    {
        let game = ConnectFour::new(columns, rows).unwrap();
        assert_eq!(Minmax::new(&game).score(&game.start()).unwrap(), score);
    }
}

#[test]
#[ignore = "takes minutes and 4 GB"]
fn large_connect_four() {
    assert_connect_four_counts(&[
        (6, 3, 2_087_325),
        (7, 3, 27_441_956),
        (5, 4, 3_945_711),
        (6, 4, 94_910_577),
        (5, 5, 69_763_700),
        (4, 6, 15_835_683),
    ]);
    for (columns, rows, score) in [(7, 5, 0), (6, 6, -1), (7, 6, 1)] {
        let game = ConnectFour::new(columns, rows).unwrap();
        assert_eq!(Minmax::new(&game).score(&game.start()).unwrap(), score);
    }
}

#[test]
fn benchmark_scores_count_the_winners_stones() {
    let game = ConnectFour::new(7, 6).unwrap();
    // One's fourth stone wins: 22 - 4, for One to move and then for Two.
    for (moves, score) in [("4455", 18), ("44553", -18)] {
        let board = game.position(moves).unwrap();
        assert_eq!(game.benchmark_score(&board, Minmax::new(&game).value(&board).unwrap()), score);
    }
}

#[test]
fn kalah() {
    for (pits, seeds, lead) in [(2, 2, -2), (3, 2, 4), (3, 3, 2), (4, 2, 6), (6, 1, 2)] {
        assert_eq!(value_of(&Kalah::new(pits, seeds).unwrap()).score(), lead);
    }
}

/// Counts with `one` for the wins of the mover.
fn for_the_mover<G: Game<P>, P: Payoff>(
    game: &G,
    positions: impl Iterator<Item = (G::State, Value)>,
) -> Counts {
    positions
        .map(|(state, value)| Value::new(value.score() * game.player(&state).sign(), 0))
        .collect()
}

fn assert_quixo(game: &Quixo, plies: u32, positions: u64, longest: u32) {
    let (solution, tablebase) =
        (solve(game).unwrap(), Tablebase::solve(game, &Budget::new()).unwrap());
    assert_eq!((value_of(game), solution.positions()), (Value::win(One, plies), positions));
    assert_eq!(solution.longest_win().unwrap().1.plies(), Some(longest));
    assert!(solution.iter().all(|(board, value)| tablebase.value(board).unwrap() == value));
}

fn unfolded_counts(game: &Quixo) -> Counts {
    for_the_mover(game, solve(&Plain(game)).unwrap().iter().map(|(&board, value)| (board, value)))
}

#[test]
fn quixo_3() {
    let game = Quixo::new(3).unwrap();
    assert_quixo(&game, 7, 4433, 8);
    assert_eq!(unfolded_counts(&game), Counts { one: 20_247, drawn: 0, two: 11_780 });
}

#[test]
#[ignore = "takes minutes and 2 GB"]
fn quixo_4() {
    let game = Quixo::new(4).unwrap();
    assert_quixo(&game, 21, 10_339_244, 22);

    // François Bonnet counts all boards, with a fixed mover.
    let (tablebase, unfolded) =
        (Tablebase::solve(&game, &Budget::new()).unwrap(), game.clone().fold_symmetry(false));
    let boards = (0..unfolded.index_count()).map(|index| unfolded.state_at(index).unwrap());
    let counts =
        for_the_mover(&game, boards.map(|board| (board, tablebase.value(&board).unwrap())));
    assert_eq!((counts.one, counts.two), (26_434_489, 15_003_736));

    // GamesmanOne counts reachable pairs of board and mover.
    let (mut seen, mut waiting) = (
        vec![[false; 2]; unfolded.index_count() as usize],
        std::collections::VecDeque::from([game.start()]),
    );
    seen[0][0] = true;
    let reachable = std::iter::from_fn(|| {
        let board = waiting.pop_front()?;
        for (_, next) in game.successors(&board).filter(|_| game.outcome(&board).is_none()) {
            if !std::mem::replace(
                &mut seen[unfolded.index(&next) as usize][game.player(&next) as usize],
                true,
            ) {
                waiting.push_back(next);
            }
        }
        Some((board, tablebase.value(&board).unwrap()))
    });
    assert_eq!(
        for_the_mover(&game, reachable),
        Counts { one: 49_953_979, drawn: 3_213_236, two: 29_330_646 }
    );
}
