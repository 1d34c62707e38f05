//! Chess endings without pawns, castling or the fifty-move rule.

use std::ops::Range;

use attractor::numbering::{Description, Numbering, count, pieces};
use attractor::{Game, Indexed, Outcome, Player};
use cozy_chess::{BitBoard, Square, get_between_rays, get_bishop_moves, get_rook_moves};

use crate::{Generator, pop_cell};

/// An ending of `N` men, and all that captures leave of it. Men 0 and 1 are the kings of White, who
/// is One, and of Black.
pub struct Ending<const N: usize> {
    men: [Man; N],
    numbering: Numbering<64, N, 1, 2>,
}

struct Man {
    letter: char,
    owner: Player,
    /// For its owner, what it attacks from each square of an empty board. For the other player, and
    /// from square 64, which is off the board, nothing.
    rays: [[u64; 65]; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position<const N: usize> {
    /// Each is one square, or none.
    squares: [u64; N],
    mover: Player,
}

impl Man {
    fn new(letter: char, owner: Player) -> Self {
        let mut man = Self { letter, owner, rays: [[0; 65]; 2] };
        for square in Square::ALL {
            man.rays[owner as usize][square as usize] = match letter {
                'K' => cozy_chess::get_king_moves(square).0,
                'N' => cozy_chess::get_knight_moves(square).0,
                'B' | 'R' | 'Q' => man.attacks(square as usize, 0),
                _ => panic!("no man is called {letter}"),
            };
        }
        man
    }

    #[inline(always)]
    fn rays(&self, player: Player, square: u64) -> u64 {
        self.rays[player as usize][square.trailing_zeros() as usize]
    }

    #[inline(always)]
    fn attacks(&self, from: usize, occupied: u64) -> u64 {
        let (square, blockers) = (Square::index(from), BitBoard(occupied));
        match self.letter {
            'R' => get_rook_moves(square, blockers).0,
            'B' => get_bishop_moves(square, blockers).0,
            'Q' => get_rook_moves(square, blockers).0 | get_bishop_moves(square, blockers).0,
            _ => self.rays[self.owner as usize][from],
        }
    }
}

impl<const N: usize> Position<N> {
    #[inline(always)]
    fn occupied(&self) -> u64 {
        self.squares.iter().fold(0, |all, square| all | square)
    }

    #[inline(always)]
    fn king(&self, player: Player) -> u64 {
        if player == Player::One { self.squares[0] } else { self.squares[1] }
    }
}

impl<const N: usize> Ending<N> {
    /// `name` is such as `KQvKR`.
    pub fn new(name: &str) -> Self {
        let (white, black) = name.split_once('v').expect("a name such as KQvKR");
        let officers = |letters: &str, owner| {
            Vec::from_iter(letters.chars().skip(1).map(|it| Man::new(it, owner)))
        };
        let kings = [Player::One, Player::Two].map(|owner| Man::new('K', owner));
        let men = kings
            .into_iter()
            .chain(officers(white, Player::One))
            .chain(officers(black, Player::Two));
        let men: [Man; N] = Vec::from_iter(men).try_into().ok().expect("N men");

        // A stage for each set of men that can be left. Its subsets come before it.
        let stage = |set: u32| {
            (0..N).fold(count(0, 0..2), |stage, man| stage * pieces(man, [set >> man & 1]))
        };
        let numbering = Description::new(64)
            .symmetry(|square| square ^ 7)
            .symmetry(|square| square % 8 * 8 + square / 8)
            .stages((0b11..1 << N).step_by(4).map(stage))
            .build_where(|[white, black]| men[0].rays(Player::One, white) & black == 0);
        Self { men, numbering: numbering.unwrap() }
    }

    /// The indices at which no man has been taken.
    pub fn indices_for(&self, mover: Player) -> Range<u64> {
        self.numbering.indices_of([1; N], [mover as u32]).unwrap()
    }

    #[inline(always)]
    fn squares_of(&self, position: &Position<N>, player: Player) -> u64 {
        let men = self.men.iter().zip(position.squares);
        men.fold(0, |own, (man, square)| own | if man.owner == player { square } else { 0 })
    }

    /// The squares that the mover's king may not step to.
    #[inline(always)]
    fn danger(&self, position: &Position<N>) -> u64 {
        let (blockers, mut danger) = (position.occupied() ^ position.king(position.mover), 0);
        for (man, square) in self.men.iter().zip(position.squares) {
            if man.owner != position.mover && square != 0 {
                danger |= man.attacks(square.trailing_zeros() as usize, blockers);
            }
        }
        danger
    }

    /// The squares on which a man would end all checks to `player`'s king. With no check, all.
    #[inline(always)]
    fn remedies(&self, position: &Position<N>, player: Player, blockers: u64) -> u64 {
        let (king, mut remedies) = (position.king(player), u64::MAX);
        for (man, square) in self.men.iter().zip(position.squares).skip(2) {
            if man.rays(!player, square) & king != 0 {
                let [from, to] =
                    [square, king].map(|it| Square::index(it.trailing_zeros() as usize));
                let between = get_between_rays(from, to).0;
                remedies &= if between & blockers == 0 { between | square } else { u64::MAX };
            }
        }
        remedies
    }

    #[inline(always)]
    fn is_in_check(&self, position: &Position<N>, player: Player) -> bool {
        self.remedies(position, player, position.occupied()) != u64::MAX
    }

    /// Passes the turn, and moves each of `player`'s men to each square that it attacks and that is
    /// `allowed` to the man on its square.
    #[inline(always)]
    fn steps(
        &self,
        position: Position<N>,
        player: Player,
        allowed: impl Fn(u64) -> u64,
    ) -> impl Iterator<Item = ((u8, u8), Position<N>)> {
        let mut targets = [0; N];
        for ((man, square), targets) in self.men.iter().zip(position.squares).zip(&mut targets) {
            if man.owner == player && square != 0 {
                *targets = man.attacks(square.trailing_zeros() as usize, position.occupied())
                    & allowed(square);
            }
        }
        let mut men_left = (0..N).map(|man| u64::from(targets[man] != 0) << man).sum();
        let (mut moved, mut targets_left) = (0, 0);
        Generator(
            #[inline(always)]
            move || {
                if targets_left == 0 {
                    moved = pop_cell(&mut men_left)?;
                    targets_left = targets[moved];
                }
                let to = pop_cell(&mut targets_left)?;
                let mut next = Position { mover: !position.mover, ..position };
                for (man, square) in next.squares.iter_mut().enumerate() {
                    *square = if man == moved { 1 << to } else { *square & !(1 << to) };
                }
                Some(((moved as u8, to as u8), next))
            },
        )
    }

    #[cold]
    fn outcome_if_cornered(&self, position: Position<N>) -> Option<Outcome> {
        let mover = position.mover;
        let result = || {
            if self.is_in_check(&position, mover) { Outcome::win(!mover) } else { Outcome::DRAW }
        };
        self.successors(&position).next().is_none().then(result)
    }
}

impl<const N: usize> Game for Ending<N> {
    type State = Position<N>;
    /// A man, and where it goes.
    type Move = (u8, u8);

    fn start(&self) -> Position<N> {
        self.indices_for(Player::One).find_map(|index| self.state_at(index)).unwrap()
    }

    #[inline(always)]
    fn player(&self, position: &Position<N>) -> Player {
        position.mover
    }

    #[inline(always)]
    fn successors(&self, position: &Position<N>) -> impl Iterator<Item = ((u8, u8), Position<N>)> {
        let (mover, danger) = (position.mover, self.danger(position));
        let own = self.squares_of(position, mover);
        self.steps(
            *position,
            mover,
            #[inline(always)]
            move |square| {
                !own & if square == position.king(mover) {
                    !danger
                } else {
                    self.remedies(position, mover, position.occupied() ^ square)
                }
            },
        )
    }

    /// Mostly the king has a free square that no enemy even aims at.
    #[inline(always)]
    fn outcome(&self, position: &Position<N>) -> Option<Outcome> {
        let mut flights = self.men[0].rays(Player::One, position.king(position.mover));
        for (man, square) in self.men.iter().zip(position.squares) {
            flights &= !(square | man.rays(!position.mover, square));
        }
        if flights == 0 { self.outcome_if_cornered(*position) } else { None }
    }
}

impl<const N: usize> Indexed for Ending<N> {
    fn index_count(&self) -> u64 {
        self.numbering.index_count()
    }

    fn stages(&self) -> Vec<Range<u64>> {
        self.numbering.stages()
    }

    #[inline(always)]
    fn index(&self, position: &Position<N>) -> u64 {
        self.numbering.index(position.squares, [position.mover as u32])
    }

    #[inline(always)]
    fn state_at(&self, index: u64) -> Option<Position<N>> {
        let (squares, [turn]) = self.numbering.position_at(index)?;
        let position =
            Position { squares, mover: if turn == 0 { Player::One } else { Player::Two } };
        (!self.is_in_check(&position, !position.mover)).then_some(position)
    }

    #[inline(always)]
    fn predecessors(&self, position: &Position<N>) -> Option<impl Iterator<Item = Position<N>>> {
        let steps = self.steps(*position, !position.mover, |_| !position.occupied());
        Some(steps.map(|(_, before)| before))
    }
}
