//! Othello, with bounds from stable discs on the edges, and moves ordered fastest first.

use attractor::{Bounds, Candidate, Game, Goal, Player, Score};

use super::cells;

pub struct Othello;

/// The mover's discs, the opponent's, and the mover.
pub type Discs = (u64, u64, Player);

const PASS: u8 = 64;
const INNER: u64 = 0x7e7e_7e7e_7e7e_7e7e;
/// Each direction's shift, and the cells that a line in it can pass through.
const DIRECTIONS: [(u32, u64); 4] = [(1, INNER), (7, INNER), (8, u64::MAX), (9, INNER)];

/// The runs of `through` that start beside `from`, upward and downward.
#[inline(always)]
fn runs(from: u64, through: u64, step: u32) -> (u64, u64) {
    let start = (from << step & through, from >> step & through);
    (0..5).fold(start, |(up, down), _| (up | up << step & through, down | down >> step & through))
}

#[inline(always)]
fn placements(own: u64, theirs: u64) -> u64 {
    let mut ends = 0;
    for (step, inner) in DIRECTIONS {
        let (up, down) = runs(own, theirs & inner, step);
        ends |= up << step | down >> step;
    }
    ends & !(own | theirs)
}

#[inline(always)]
fn flips(own: u64, theirs: u64, disc: u64) -> u64 {
    let mut flipped = 0;
    for (step, inner) in DIRECTIONS {
        let (up, down) = runs(disc, theirs & inner, step);
        flipped |= if up << step & own != 0 { up } else { 0 }
            | if down >> step & own != 0 { down } else { 0 };
    }
    flipped
}

/// The discs that a run along an edge joins to a corner of their colour.
#[inline(always)]
fn stable(discs: u64) -> i32 {
    let corners = discs & 0x8100_0000_0000_0081;
    let (across, down) = (runs(corners, discs & INNER, 1), runs(corners, discs, 8));
    (corners | across.0 | across.1 | down.0 | down.1).count_ones() as i32
}

impl Game<Score> for Othello {
    type State = Discs;
    type Move = u8;

    fn start(&self) -> Discs {
        (1 << 28 | 1 << 35, 1 << 27 | 1 << 36, Player::One)
    }

    #[inline(always)]
    fn player(&self, discs: &Discs) -> Player {
        discs.2
    }

    #[inline(always)]
    fn successors(&self, &(own, theirs, mover): &Discs) -> impl Iterator<Item = (u8, Discs)> {
        let legal = placements(own, theirs);
        let (mut legal, mut must_pass) = (cells(legal), legal == 0);
        std::iter::from_fn(
            #[inline(always)]
            move || {
                if std::mem::take(&mut must_pass) {
                    return Some((PASS, (theirs, own, !mover)));
                }
                let cell = legal.next()?;
                let flipped = flips(own, theirs, 1 << cell);
                Some((cell, (theirs ^ flipped, own | flipped | 1 << cell, !mover)))
            },
        )
    }

    /// The empty cells go to the winner.
    #[inline(always)]
    fn outcome(&self, &(own, theirs, mover): &Discs) -> Option<Score> {
        (placements(own, theirs) == 0 && placements(theirs, own) == 0).then(|| {
            let lead = own.count_ones() as i32 - theirs.count_ones() as i32;
            Score(mover.sign() * (lead + lead.signum() * (own | theirs).count_zeros() as i32))
        })
    }

    #[inline(always)]
    fn bounds(&self, &(own, theirs, mover): &Discs) -> Bounds {
        let (ones, twos) = if mover == Player::One { (own, theirs) } else { (theirs, own) };
        Bounds::scores(2 * stable(ones) - 64..=64 - 2 * stable(twos))
    }

    #[inline(always)]
    fn candidates(&self, discs: &Discs, _: Goal) -> impl Iterator<Item = Candidate<u8, Discs>> {
        let mut successors = self.successors(discs);
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let (cell, next) = successors.next()?;
                let replies = placements(next.0, next.1).count_ones() as i32;
                Some(Candidate::from((cell, next)).priority(-replies))
            },
        )
    }
}
