//! Quixo on the full board of five by five.

use attractor::{Game, Outcome, Player};

pub struct Quixo5 {
    /// For each move: the cube taken, where it comes back in, the cubes that shift, and by how far.
    slides: Vec<(u32, u32, u32, u32)>,
}

impl Default for Quixo5 {
    fn default() -> Self {
        let mut slides = Vec::new();
        for from in (0..25i32).filter(|cell| cell / 5 % 4 == 0 || cell % 5 % 4 == 0) {
            let (row_start, column) = (from / 5 * 5, from % 5);
            for (to, step) in [(row_start, 1), (row_start + 4, -1), (column, 5), (20 + column, -5)]
            {
                let shifted: u32 = (0..(from - to) / step).map(|n| 1 << (to + n * step)).sum();
                slides.extend((to != from).then_some((
                    1 << from,
                    1 << to,
                    shifted,
                    step as u32 % 32,
                )));
            }
        }
        Self { slides }
    }
}

fn has_line(cubes: u32) -> bool {
    let runs = |step: u32| (1..5).fold(cubes, |run, n| run & cubes >> (n * step));
    runs(1) & 0x10_8421 | runs(5) | runs(6) & 1 | runs(4) & 16 != 0
}

impl Game for Quixo5 {
    /// The mover's cubes, the opponent's, and the mover.
    type State = (u32, u32, Player);
    type Move = u8;

    fn start(&self) -> Self::State {
        (0, 0, Player::One)
    }

    fn player(&self, state: &Self::State) -> Player {
        state.2
    }

    fn successors(
        &self,
        &(own, theirs, mover): &Self::State,
    ) -> impl Iterator<Item = (u8, Self::State)> {
        let legal = (0..).zip(&self.slides).filter(move |(_, slide)| theirs & slide.0 == 0);
        legal.map(move |(name, &(from, to, shifted, by))| {
            let slide = |cubes: u32| cubes & !(shifted | from) | (cubes & shifted).rotate_left(by);
            (name, (slide(theirs), slide(own) | to, !mover))
        })
    }

    fn outcome(&self, &(own, theirs, mover): &Self::State) -> Option<Outcome> {
        if has_line(own) {
            Some(Outcome::win(mover))
        } else {
            has_line(theirs).then_some(Outcome::win(!mover))
        }
    }
}
