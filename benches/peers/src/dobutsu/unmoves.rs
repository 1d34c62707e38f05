//! Taking a move back.

use super::*;

/// Origins below this are cells. Those above are the cells of a chick that was then promoted.
const FROM_HAND: usize = 12;
const FAR_RANK: u64 = HOME_RANK << 9;

impl Board {
    /// The boards before the last move, but for those on which the lion could have been taken.
    #[inline(always)]
    pub(super) fn unmoves(self) -> impl Iterator<Item = Self> {
        let board = self.turned();
        let (empty, (lion, attackers)) = (CELLS & !board.occupied(), board.checks());
        let mut arrivals = match attackers.count_ones() {
            0 => board.occupied() & !board.planes()[3],
            1 => attackers,
            _ => 0,
        };
        let origins_of = move |animal, to| {
            let steps = |animal| reach(animal, to) & empty & !reach(animal, lion);
            let far = if 1 << to & FAR_RANK == 0 { 0 } else { CELLS };
            match animal {
                LION => steps(LION) & !FAR_RANK,
                HEN => steps(HEN) | (steps(CHICK) & far) << (FROM_HAND + 1),
                CHICK => (steps(CHICK) & !far) | 1 << FROM_HAND,
                _ => steps(animal) | 1 << FROM_HAND,
            }
        };
        // What the move may have taken, as a set of animals. Animal 0 is nothing.
        let held = |animal: usize| u64::from(board.0 & (3 * TAKEN[animal]) != 0) << animal;
        let all_victims = 1 | held(GIRAFFE) | held(ELEPHANT) | held(CHICK) | held(HEN);
        let (mut to, mut animal, mut origins, mut before, mut victims) = (0, 0, 0, 0, 0);
        Generator(
            #[inline(always)]
            move || {
                if victims == 0 {
                    while origins == 0 {
                        to = pop_cell(&mut arrivals)?;
                        animal = board.animal(to);
                        origins = origins_of(animal, to);
                    }
                    let lifted = board.0 & !(COLUMN << to);
                    (before, victims) = match pop_cell(&mut origins)? {
                        FROM_HAND => (lifted + TAKEN[animal], 1),
                        from @ ..FROM_HAND => (lifted | planes_of(animal) << from, all_victims),
                        from => (lifted | planes_of(CHICK) << (from - FROM_HAND - 1), all_victims),
                    };
                }
                let victim = pop_cell(&mut victims)? % 8;
                let piece = if victim == 0 { 0 } else { planes_of(victim) | THEIRS };
                Some(Self((before - TAKEN[victim]) | piece << to))
            },
        )
    }
}
