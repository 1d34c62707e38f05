//! Connect Four in 128 bits: the rules against a grid, the knowledge against the rules, and all of it
//! against the 64-bit type.

use attractor::games::ConnectFour;
use attractor::games::connect_four::{Bits, Board};
use attractor::{
    Budget, Dice, Game, Goal, Minmax, Outcome, Plain, Player, Solver, Value, replay, solve_from,
};

/// The usual large boards, and those that use the last bit or the longest shifts.
const SIZES: [(u32, u32); 10] =
    [(8, 8), (9, 7), (10, 6), (8, 15), (16, 7), (25, 4), (4, 31), (2, 63), (1, 127), (64, 1)];

/// The columns of a random game that goes on for as long as it can.
fn long_game<B: Bits>(game: &ConnectFour<B>, dice: &mut Dice) -> Vec<u8> {
    let (mut board, mut line) = (game.start(), Vec::new());
    while game.outcome(&board).is_none() {
        let (going_on, ending): (Vec<_>, _) =
            game.successors(&board).partition(|(_, next)| game.outcome(next).is_none());
        let (column, next) = dice.pick(going_on).unwrap_or_else(|| ending[0]);
        line.push(column);
        board = next;
    }
    line
}

fn after<B: Bits>(game: &ConnectFour<B>, line: &[u8]) -> Board<B> {
    replay(game, game.start(), line.iter().copied()).unwrap()
}

/// Whether `player` has four in a line, in columns listed from the bottom up.
fn has_line(grid: &[Vec<Player>], player: Player) -> bool {
    let owner = |column: usize, row: isize| grid.get(column)?.get(usize::try_from(row).ok()?);
    let cells =
        grid.iter().enumerate().flat_map(|(x, stones)| (0..stones.len()).map(move |y| (x, y)));
    cells.into_iter().any(|(x, y)| {
        [(0, 1), (1, 0), (1, 1), (1, -1)].into_iter().any(|(across, up)| {
            (0..4).all(|n| owner(x + across * n, y as isize + up * n as isize) == Some(&player))
        })
    })
}

#[test]
fn the_rules_are_those_of_a_grid() {
    let mut dice = Dice::new(1);
    for (columns, rows) in SIZES.repeat(3) {
        let game = ConnectFour::wide(columns, rows).unwrap();
        let (mut board, mut mirrored) = (game.start(), game.start());
        let (mut grid, mut mover) = (vec![Vec::new(); columns as usize], Player::One);
        for played in long_game(&game, &mut dice) {
            assert_eq!(game.player(&board), mover);
            let mut successors = game.successors(&board);
            for column in 0..grid.len() {
                grid[column].push(mover);
                if grid[column].len() <= rows as usize {
                    let is_full = grid.iter().all(|stones| stones.len() == rows as usize);
                    let outcome = has_line(&grid, mover).then_some(Outcome::win(mover));
                    let (name, next) = successors.next().unwrap();
                    assert_eq!(usize::from(name), column + 1);
                    assert_eq!(game.outcome(&next), outcome.or(is_full.then_some(Outcome::DRAW)));
                }
                grid[column].pop();
            }
            assert_eq!(successors.count(), 0);

            grid[usize::from(played) - 1].push(mover);
            mover = !mover;
            board = replay(&game, board, [played]).unwrap();
            mirrored = replay(&game, mirrored, [columns as u8 + 1 - played]).unwrap();
            let folded = game.canonical(board);
            assert!([board, mirrored].contains(&folded) && folded == game.canonical(mirrored));
            assert_eq!(game.wide_key(&board) == game.wide_key(&mirrored), board == mirrored);
        }
    }
}

#[test]
fn the_knowledge_holds_on_late_positions() {
    let mut dice = Dice::new(2);
    for (columns, rows) in SIZES.repeat(6) {
        let game = ConnectFour::wide(columns, rows).unwrap();
        // Nine free cells make a few thousand positions at most.
        let (plain, plies) = (Plain(&game), (columns * rows) as usize - 9);
        let line =
            std::iter::repeat_with(|| long_game(&game, &mut dice)).find(|it| it.len() > plies);
        let start = after(&game, &line.unwrap()[..plies]);
        let (solution, minmax) =
            (solve_from(&plain, [start], &Budget::new()).unwrap(), Minmax::new(&game));
        for (board, value) in solution.iter().filter(|(board, _)| game.outcome(board).is_none()) {
            assert_eq!(minmax.value(board).unwrap(), value, "\n{}", game.draw(board));
            for candidate in game.candidates(board, Goal::Value) {
                let value = solution.value(&candidate.next).unwrap();
                assert!(
                    candidate.bounds.is_none_or(|it| it.contains(value)),
                    "\n{}",
                    game.draw(board)
                );
            }
        }
    }
}

#[test]
fn both_widths_say_the_same_of_a_small_board() {
    fn account<B: Bits>(game: &ConnectFour<B>, line: &[u8]) -> String {
        let board = after(game, line);
        let candidates: Vec<_> = game.candidates(&board, Goal::Value).collect();
        format!("{} {:?} {candidates:?}", game.draw(&board), game.canonical(board))
    }
    let mut dice = Dice::new(3);
    for (columns, rows) in [(4, 4), (7, 6), (8, 7), (12, 4), (4, 15), (1, 63), (32, 1)].repeat(5) {
        let narrow = ConnectFour::new(columns, rows).unwrap();
        let (wide, line) =
            (ConnectFour::wide(columns, rows).unwrap(), long_game(&narrow, &mut dice));
        for plies in 0..line.len() {
            assert_eq!(account(&wide, &line[..plies]), account(&narrow, &line[..plies]));
        }
    }
}

#[test]
fn a_quick_win_is_found_on_a_board_of_up_to_128_bits() {
    let game = ConnectFour::wide(9, 7).unwrap();
    let value = Minmax::new(&game).value(&game.position("7766").unwrap()).unwrap();
    assert_eq!(value, Value::win(Player::One, 3));
    assert!(ConnectFour::wide(43, 2).unwrap_err().to_string().contains("at most 128"));
}

#[test]
fn a_column_of_two_digits_is_one_move() {
    let game = ConnectFour::new(11, 4).unwrap();
    assert_eq!(game.position("11").unwrap(), attractor::replay(&game, game.start(), [11]).unwrap());
}
