//! A game of your own, with its statistics, a page to hand out, and play in the terminal.
//!
//! In Hexapawn each side has three pawns on a board of three by three. A pawn steps forward, or
//! takes diagonally. Reaching the far row wins, and whoever cannot move loses.

use std::io::{stdin, stdout};

use attractor::moves::Moves;
use attractor::play::{Level, Session};
use attractor::study::Stats;
use attractor::{Game, Outcome, Picture, Player};

struct Hexapawn;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Board {
    /// From One's home row up.
    pawns: [[Option<Player>; 3]; 3],
    mover: Player,
}

/// The row and column that a pawn leaves, and those that it enters.
type Step = [(usize, usize); 2];

impl Board {
    fn after(mut self, [from, to]: Step) -> Self {
        self.pawns[to.0][to.1] = self.pawns[from.0][from.1].take();
        Self { mover: !self.mover, ..self }
    }
}

impl Game for Hexapawn {
    type State = Board;
    type Move = Step;

    fn start(&self) -> Board {
        let pawns = [Some(Player::One), None, Some(Player::Two)].map(|owner| [owner; 3]);
        Board { pawns, mover: Player::One }
    }

    fn player(&self, board: &Board) -> Player {
        board.mover
    }

    fn successors(&self, board: &Board) -> impl Iterator<Item = (Step, Board)> {
        let mut moves = Moves::new();
        let advances = if board.mover == Player::One { [(0, 1), (1, 2)] } else { [(2, 1), (1, 0)] };
        for (row, ahead) in advances {
            for from in (0..3).filter(|&column| board.pawns[row][column] == Some(board.mover)) {
                for to in from.saturating_sub(1)..=(from + 1).min(2) {
                    let needed = if to == from { None } else { Some(!board.mover) };
                    if board.pawns[ahead][to] == needed {
                        let step = [(row, from), (ahead, to)];
                        moves.push(step, board.after(step));
                    }
                }
            }
        }
        moves.into_iter()
    }

    fn outcome(&self, board: &Board) -> Option<Outcome> {
        let home = board.pawns[if board.mover == Player::One { 0 } else { 2 }];
        let is_lost = home.contains(&Some(!board.mover)) || self.successors(board).next().is_none();
        is_lost.then_some(Outcome::win(!board.mover))
    }
}

fn draw(board: &Board) -> String {
    let pawn = |owner: Option<Player>| owner.map_or(" .", |player| [" X", " O"][player as usize]);
    let rows = [2, 1, 0].map(|row| format!("{}{}\n", row + 1, board.pawns[row].map(pawn).concat()));
    rows.concat() + "  a b c"
}

fn write(step: &Step) -> String {
    step.map(|(row, column)| format!("{}{}", ["a", "b", "c"][column], row + 1)).concat()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (solution, start) = (attractor::solve(&Hexapawn)?, Hexapawn.start());
    println!("{}", Stats::of(&solution, &start)?);
    if let Some(path) = std::env::args_os().nth(1) {
        let picture = Picture::new(&solution).state_labels(draw).move_labels(write);
        std::fs::write(path, picture.page("Hexapawn", &start)?)?;
    }
    let session = Session::new(&solution).state_labels(draw).move_labels(write);
    session.against(Level::new(&solution, 8)?, 1).run(&start, stdin().lock(), stdout())?;
    Ok(())
}
