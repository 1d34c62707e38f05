//! The rules, what the search of the opening knows, and the numbering of the endgames.

use std::ops::Range;

use attractor::numbering::{Description, Numbering, count, pieces};
use attractor::{Candidate, Game, Goal, Indexed, Outcome, Player, Result};

use crate::board::{
    Gait, POINTS, SYMMETRIES, can_slide, completions, in_mills, is_in_mill, neighbours, pop, steps,
};

pub struct Morris {
    start: Position,
    /// The side with more stones leads, whoever is to move. A move then changes only one of the two
    /// sets, so the indices that a stage reads together lie close together. The counter is 1 if the
    /// other side is to move.
    numbering: Numbering<24, 2, 1>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    /// The mover's stones.
    own: u32,
    other: u32,
    /// The stones in both hands together. If that is odd, the mover has the odd one.
    unplaced: u8,
    mover: Player,
}

impl Position {
    #[inline(always)]
    fn empty(self) -> u32 {
        POINTS ^ self.own ^ self.other
    }

    /// How the owner of `stones` moves.
    #[inline(always)]
    fn gait(self, stones: u32) -> Gait {
        match (self.unplaced, stones.count_ones()) {
            (1.., _) => Gait::Place,
            (0, 3) => Gait::Fly,
            (0, _) => Gait::Slide,
        }
    }
}

/// The stones of the two sides, larger first, in each stage that `many` against `few` needs.
fn stages(many: u32, few: u32) -> impl Iterator<Item = [u32; 2]> {
    (3..=many).flat_map(move |many| (3..=few.min(many)).map(move |few| [many, few]))
}

impl Morris {
    /// The game from the empty board, with this many stones in each hand.
    pub fn whole(stones: u32) -> Result<Self> {
        let start = Position { own: 0, other: 0, unplaced: 2 * stones as u8, mover: Player::One };
        Ok(Self { start, ..Self::endgame(stones, stones)? })
    }

    /// The game once all stones are placed, and `many` are left against `few`.
    pub fn endgame(many: u32, few: u32) -> Result<Self> {
        let stage = |[many, few]: [u32; 2]| {
            pieces(0, [many]) * pieces(1, [few]) * count(0, 0..=u32::from(many > few))
        };
        let board = SYMMETRIES.into_iter().fold(Description::new(24), Description::symmetry);
        let numbering = board.stages(stages(many, few).map(stage)).build()?;
        let (own, other) = ((1 << many) - 1, POINTS & !(POINTS >> few));
        Ok(Self { start: Position { own, other, unplaced: 0, mover: Player::One }, numbering })
    }

    /// The indices at which the mover has `own` stones, and the opponent `other`.
    pub fn indices_of(&self, own: u32, other: u32) -> Option<Range<u64>> {
        self.numbering.indices_of([own.max(other), own.min(other)], [(own < other).into()])
    }
}

impl Game for Morris {
    type State = Position;
    /// The points that change.
    type Move = u32;

    fn start(&self) -> Position {
        self.start
    }

    #[inline(always)]
    fn player(&self, position: &Position) -> Player {
        position.mover
    }

    #[inline(always)]
    fn successors(&self, position: &Position) -> impl Iterator<Item = (u32, Position)> {
        let Position { own, other, unplaced, mover } = *position;
        let mut steps = steps(own, position.empty(), position.gait(own));
        let loose = other ^ in_mills(other);
        let takeable = if loose == 0 { other } else { loose };
        let (mut step, mut victims) = (0, 0);
        std::iter::from_fn(
            #[inline(always)]
            move || {
                if victims == 0 {
                    step = steps.next()?;
                    victims = if is_in_mill(step & !own, own ^ step) { takeable } else { 0 };
                }
                let victim = pop(&mut victims).unwrap_or(0);
                let (own, other) = (other ^ victim, own ^ step);
                let next =
                    Position { own, other, unplaced: unplaced.saturating_sub(1), mover: !mover };
                Some((step | victim, next))
            },
        )
    }

    #[inline(always)]
    fn outcome(&self, position: &Position) -> Option<Outcome> {
        let stones = position.own.count_ones() + u32::from(position.unplaced).div_ceil(2);
        let must_slide = || stones > 3 && position.unplaced == 0;
        let is_lost = stones < 3 || !can_slide(position.own, position.empty()) && must_slide();
        is_lost.then_some(Outcome::win(!position.mover))
    }

    #[inline(always)]
    fn canonical(&self, position: Position) -> Position {
        let [own, other] = self.numbering.canonical([position.own.into(), position.other.into()]);
        Position { own: own as u32, other: other as u32, ..position }
    }

    /// Prefers to take a stone, then to leave no mill open, and then room to move.
    #[inline(always)]
    fn candidates(
        &self,
        position: &Position,
        _: Goal,
    ) -> impl Iterator<Item = Candidate<u32, Position>> {
        self.successors(position).map(
            #[inline(always)]
            |(action, next)| {
                let among_empty = |points: u32| (points & next.empty()).count_ones() as i32;
                let threats = [next.other, next.own].map(|it| among_empty(completions(it)));
                let room = [next.other, next.own].map(|it| among_empty(neighbours(it)));
                let priority =
                    -64 * next.own.count_ones() as i32 - 32 * threats[1] + room[0] - room[1];
                Candidate::from((action, next)).priority(priority)
            },
        )
    }

    #[inline(always)]
    fn key(&self, &Position { own, other, unplaced, mover }: &Position) -> Option<u64> {
        Some(
            u64::from(own)
                | u64::from(other) << 24
                | (mover as u64) << 48
                | u64::from(unplaced) << 49,
        )
    }
}

/// Numbers the positions in which all stones are placed.
impl Indexed for Morris {
    fn index_count(&self) -> u64 {
        self.numbering.index_count()
    }

    fn stages(&self) -> Vec<Range<u64>> {
        self.numbering.stages()
    }

    #[inline(always)]
    fn index(&self, &Position { own, other, unplaced, .. }: &Position) -> u64 {
        let is_behind = own.count_ones() < other.count_ones();
        let (many, few) = if is_behind { (other, own) } else { (own, other) };
        let index = self.numbering.index([many.into(), few.into()], [is_behind.into()]);
        if unplaced == 0 { index } else { u64::MAX }
    }

    #[inline(always)]
    fn state_at(&self, index: u64) -> Option<Position> {
        let ([many, few], [is_behind]) = self.numbering.position_at(index)?;
        let (own, other) = if is_behind == 1 { (few, many) } else { (many, few) };
        Some(Position { own: own as u32, other: other as u32, unplaced: 0, mover: Player::One })
    }

    /// A step that closed a mill took a stone, and so came from another stage.
    #[inline(always)]
    fn predecessors(&self, position: &Position) -> Option<impl Iterator<Item = Position>> {
        let Position { own, other, unplaced, mover } = *position;
        let steps = steps(other ^ in_mills(other), position.empty(), position.gait(other));
        Some(steps.map(move |step| Position {
            own: other ^ step,
            other: own,
            unplaced,
            mover: !mover,
        }))
    }
}
