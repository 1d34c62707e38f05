//! The 24 points, as the bits of a `u32`. Each of the three squares is a byte, read clockwise from a
//! corner, so the lines between the squares join odd points.

pub const POINTS: u32 = 0xff_ffff;
const SIDES: u32 = 0xaa_aaaa;

/// A quarter turn, a mirror, and turning the board inside out. Together they give 16 symmetries.
pub const SYMMETRIES: [fn(usize) -> usize; 3] = [
    |point| point / 8 * 8 + (point + 2) % 8,
    |point| point / 8 * 8 + (24 - point) % 8,
    |point| (2 - point / 8) * 8 + point % 8,
];

#[inline(always)]
const fn clockwise(points: u32) -> u32 {
    (points << 1 & 0xfe_fefe) | (points >> 7 & 0x01_0101)
}

#[inline(always)]
const fn anticlockwise(points: u32) -> u32 {
    (points >> 1 & 0x7f_7f7f) | (points << 7 & 0x80_8080)
}

#[inline(always)]
pub fn neighbours(points: u32) -> u32 {
    let sides = points & SIDES;
    clockwise(points) | anticlockwise(points) | (sides << 8 | sides >> 8) & POINTS
}

#[inline(always)]
pub fn can_slide(stones: u32, empty: u32) -> bool {
    // Mostly this quick look along the squares finds a step.
    let borders = (stones & empty >> 1) | (empty & stones >> 1);
    borders & 0x7f_7f7f != 0 || neighbours(stones) & empty != 0
}

/// The points at which one more stone would stand in a mill with two of `stones`.
#[inline(always)]
pub fn completions(stones: u32) -> u32 {
    let (next, previous) = (clockwise(stones), anticlockwise(stones));
    let corners = clockwise(stones & next & SIDES) | anticlockwise(stones & previous & SIDES);
    let across = (stones << 8 | stones >> 16) & (stones << 16 | stones >> 8) & POINTS;
    corners | (next & previous | across) & SIDES
}

/// Those of `stones` that stand in a mill.
#[inline(always)]
pub fn in_mills(stones: u32) -> u32 {
    stones & completions(stones)
}

/// Whether `point`, which is one of `stones`, stands in a mill.
#[inline(always)]
pub fn is_in_mill(point: u32, stones: u32) -> bool {
    /// The two mills through each point.
    static MILLS: [[u32; 2]; 32] = {
        let (mut mills, mut point) = ([[0; 2]; 32], 0);
        while point < 24 {
            let (here, across) = (1 << point, 0x01_0101 << (point % 8));
            mills[point] = match point % 2 {
                0 => [side(clockwise(here)), side(anticlockwise(here))],
                _ => [side(here), across],
            };
            point += 1;
        }
        mills
    };
    const fn side(middle: u32) -> u32 {
        anticlockwise(middle) | middle | clockwise(middle)
    }
    let [first, second] = MILLS[point.trailing_zeros() as usize % 32];
    (first & !stones == 0) | (second & !stones == 0)
}

/// Takes the lowest member out of a set.
#[inline(always)]
pub fn pop(set: &mut u32) -> Option<u32> {
    let lowest = set.isolate_lowest_one();
    *set ^= lowest;
    (lowest != 0).then_some(lowest)
}

/// The points that each step changes. Steps 0 to 23 are along the line that goes clockwise from a
/// point, 24 to 39 along the line that goes inward, and 40 to 63 put a stone on a point.
static STEPS: [u32; 64] = {
    let (mut steps, mut point) = ([0; 64], 0);
    while point < 24 {
        steps[point] = 1 << point | clockwise(1 << point);
        steps[24 + point % 16] = 0x101 << (point % 16);
        steps[40 + point] = 1 << point;
        point += 1;
    }
    steps
};

#[derive(Clone, Copy)]
pub enum Gait {
    Place,
    Slide,
    Fly,
}

/// Each way to bring one of `stones`, or a new one, to an `empty` point, as the points that change.
#[inline(always)]
pub fn steps(stones: u32, empty: u32, gait: Gait) -> impl Iterator<Item = u32> {
    let around = (stones & anticlockwise(empty)) | (empty & anticlockwise(stones));
    let inward = ((stones & empty >> 8) | (empty & stones >> 8)) & SIDES;
    let landings = u64::from(empty) << 40;
    let (mut pending, mut fliers) = match gait {
        Gait::Place => (landings, 0),
        Gait::Fly => (0, stones),
        Gait::Slide => (u64::from(around) | u64::from(inward) << 24, 0),
    };
    let mut lifted = 0;
    std::iter::from_fn(
        #[inline(always)]
        move || {
            if pending == 0 {
                (lifted, pending) = (pop(&mut fliers)?, landings);
            }
            let step = STEPS[pending.trailing_zeros() as usize % 64];
            pending &= pending - 1;
            Some(step | lifted)
        },
    )
}
