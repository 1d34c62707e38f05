//! Chess over `cozy-chess`, with no draw by the move count.

use attractor::{Bounds, Game, Outcome, Player, Value};
use cozy_chess::{Board, Color, Move, Piece};

/// The four rules, and with `KNOWING` a little chess knowledge.
pub struct Chess<const KNOWING: bool>;

impl<const KNOWING: bool> Game for Chess<KNOWING> {
    type State = Board;
    type Move = Move;

    fn start(&self) -> Board {
        Board::default()
    }

    fn player(&self, board: &Board) -> Player {
        if board.side_to_move() == Color::White { Player::One } else { Player::Two }
    }

    fn successors(&self, board: &Board) -> impl Iterator<Item = (Move, Board)> {
        let mut moves = Vec::with_capacity(64);
        board.generate_moves(|of_one_piece| {
            moves.extend(of_one_piece);
            false
        });
        moves.into_iter().map(|action| {
            let mut next = board.clone();
            next.play_unchecked(action);
            (action, without_counters(next))
        })
    }

    fn outcome(&self, board: &Board) -> Option<Outcome> {
        if board.generate_moves(|_| true) {
            None
        } else if board.checkers().is_empty() {
            Some(Outcome::DRAW)
        } else {
            Some(Outcome::win(!self.player(board)))
        }
    }

    /// A bare king cannot mate, and nobody is mated by their own move.
    fn bounds(&self, board: &Board) -> Bounds {
        if !KNOWING {
            return Bounds::UNKNOWN;
        }
        let (mover, side) = (self.player(board), board.side_to_move());
        let best_for = |player, colour, plies| {
            let is_bare = board.colors(colour).is_subset(board.pieces(Piece::King));
            if is_bare { Value::DRAW } else { Value::win(player, plies) }
        };
        Bounds::for_player(mover, best_for(!mover, !side, 2), best_for(mover, side, 1))
    }
}

/// With the counters in the state, no two paths would meet.
pub fn without_counters(mut board: Board) -> Board {
    board.set_halfmove_clock(0);
    board.set_fullmove_number(1);
    board
}
