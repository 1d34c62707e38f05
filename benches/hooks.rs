//! What each knowledge hook gains on Connect Four: the table in `docs/fast-games.md`.

use std::time::Instant;

use attractor::games::connect_four::{Board, ConnectFour};
use attractor::{Budget, Candidate, Game, Goal, Minmax, Outcome, Player, Solver};

/// Connect Four with only its first `STEP` pieces of knowledge.
struct Partly<const STEP: usize>(ConnectFour);

impl<const STEP: usize> Game for Partly<STEP> {
    type State = Board;
    type Move = u8;

    fn start(&self) -> Board {
        self.0.start()
    }

    #[inline(always)]
    fn player(&self, board: &Board) -> Player {
        self.0.player(board)
    }

    #[inline(always)]
    fn successors(&self, board: &Board) -> impl Iterator<Item = (u8, Board)> {
        self.0.successors(board)
    }

    #[inline(always)]
    fn outcome(&self, board: &Board) -> Option<Outcome> {
        self.0.outcome(board)
    }

    #[inline(always)]
    fn canonical(&self, board: Board) -> Board {
        if STEP >= 1 { self.0.canonical(board) } else { board }
    }

    #[inline(always)]
    fn key(&self, board: &Board) -> Option<u64> {
        self.0.key(board).filter(|_| STEP >= 2)
    }

    #[inline(always)]
    fn candidates(&self, board: &Board, _: Goal) -> impl Iterator<Item = Candidate<u8, Board>> {
        let centre_first = |(column, next): (u8, Board)| {
            Candidate::from((column, next)).priority(-(2 * i32::from(column) - 7).abs())
        };
        self.successors(board).map(move |it| if STEP >= 3 { centre_first(it) } else { it.into() })
    }
}

fn row(hook: &str, game: &impl Game) {
    let (minmax, started) = (Minmax::with_budget(game, &Budget::new().threads(1)), Instant::now());
    assert_eq!(minmax.value(&game.start()).unwrap().score(), 0);
    println!("| {hook} | {} | {:.2} s |", minmax.expanded(), started.elapsed().as_secs_f64());
}

fn main() {
    let game = ConnectFour::new(6, 5).unwrap();
    println!("| knowledge | positions expanded | time |\n|---|--:|--:|");
    row("the four rules", &Partly::<0>(game.clone()));
    row("+ `canonical`: the mirror image", &Partly::<1>(game.clone()));
    row("+ `key`", &Partly::<2>(game.clone()));
    row("+ `candidates`: centre first", &Partly::<3>(game.clone()));
    row("+ `candidates`: drop, bound and rank by threats", &game);
}
