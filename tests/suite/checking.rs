//! Each kind of fault that `check` claims to find is planted in a game, and found.

use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use attractor::{
    Bounds, Candidate, Error, Fault, Game, Goal, Indexed, Outcome, Player, Score, Value, check,
    check_index,
};
use proptest::prelude::*;

use crate::support::{Node, TestArena, arenas, cases};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Bug {
    None,
    NoOutcome,
    Unstable,
    SameName,
    HashSeesMore,
    EqIgnoresMover,
    FalseSymmetry,
    FalseBounds,
    FalseCandidateBounds,
    InventedCandidate,
    DroppedBestMove,
    SharedKey,
    SharedIndex,
    MissingPredecessor,
    InventedPredecessor,
    SomePredecessors,
}

/// Take one or two from a pile, with a bug near the end.
struct Pile {
    size: u32,
    bug: Bug,
    calls: AtomicU32,
}

#[derive(Clone, Copy, Debug)]
struct State {
    left: u32,
    mover: Player,
    last_take: u32,
    bug: Bug,
}

impl PartialEq for State {
    fn eq(&self, other: &Self) -> bool {
        self.left == other.left && (self.mover == other.mover || self.bug == Bug::EqIgnoresMover)
    }
}

impl Eq for State {}

impl Hash for State {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.left, (self.bug == Bug::HashSeesMore).then_some(self.last_take)).hash(hasher);
    }
}

impl Pile {
    fn has(&self, bug: Bug, state: &State) -> bool {
        self.bug == bug && state.left == 4
    }
}

impl Game for Pile {
    type State = State;
    type Move = u32;

    fn start(&self) -> State {
        State { left: self.size, mover: Player::One, last_take: 0, bug: self.bug }
    }

    fn player(&self, state: &State) -> Player {
        state.mover
    }

    fn successors(&self, state: &State) -> impl Iterator<Item = (u32, State)> {
        let is_flipped =
            self.has(Bug::Unstable, state) && self.calls.fetch_add(1, Relaxed) % 2 == 1;
        let takes =
            if is_flipped { [2, 1] } else { [1, 2] }.into_iter().filter(|&take| take <= state.left);
        takes.map(|take| {
            let name = if self.has(Bug::SameName, state) { 1 } else { take };
            (
                name,
                State { left: state.left - take, mover: !state.mover, last_take: take, ..*state },
            )
        })
    }

    fn outcome(&self, state: &State) -> Option<Outcome> {
        (state.left == 0 && self.bug != Bug::NoOutcome).then_some(Outcome::win(!state.mover))
    }

    fn canonical(&self, state: State) -> State {
        if self.has(Bug::FalseSymmetry, &state) { State { left: 1, ..state } } else { state }
    }

    fn bounds(&self, state: &State) -> Bounds {
        if self.has(Bug::FalseBounds, state) {
            Bounds::exactly(Value::win(state.mover, 5))
        } else {
            Bounds::UNSCORED
        }
    }

    fn candidates(&self, state: &State, goal: Goal) -> impl Iterator<Item = Candidate<u32, State>> {
        let is_kept = move |&(take, _): &(u32, State)| match self.bug {
            Bug::DroppedBestMove => state.left != 4 || take == 2 || goal == Goal::Value,
            _ => true,
        };
        self.successors(state).filter(is_kept).map(|(take, next)| match self.bug {
            Bug::FalseCandidateBounds if next.left == 3 => {
                Candidate::from((take, next)).bounds(Bounds::scores(0..=0))
            }
            Bug::InventedCandidate if next.left == 3 => (take + 2, next).into(),
            _ => (take, next).into(),
        })
    }

    fn key(&self, state: &State) -> Option<u64> {
        Some(
            u64::from(state.left) * 2
                + if self.has(Bug::SharedKey, state) { 0 } else { state.mover as u64 },
        )
    }
}

impl Indexed for Pile {
    fn index_count(&self) -> u64 {
        u64::from(self.size) + 1
    }

    fn index(&self, state: &State) -> u64 {
        if self.has(Bug::SharedIndex, state) { 3 } else { state.left.into() }
    }

    fn state_at(&self, index: u64) -> Option<State> {
        Some(State { left: index as u32, ..self.start() })
    }

    fn predecessors(&self, state: &State) -> Option<impl Iterator<Item = State>> {
        let most = 2 + u32::from(self.has(Bug::InventedPredecessor, state))
            - u32::from(self.has(Bug::MissingPredecessor, state));
        (!self.has(Bug::SomePredecessors, state)).then_some((1..=most).map(|take| State {
            left: state.left + take,
            mover: !state.mover,
            ..*state
        }))
    }
}

fn pile(size: u32, bug: Bug) -> Pile {
    Pile { size, bug, calls: AtomicU32::new(0) }
}

const PLANTED: [(Bug, Fault); 15] = [
    (Bug::NoOutcome, Fault::Stuck),
    (Bug::Unstable, Fault::Unstable),
    (Bug::SameName, Fault::AmbiguousMove),
    (Bug::HashSeesMore, Fault::Hash),
    (Bug::EqIgnoresMover, Fault::Equality),
    (Bug::FalseSymmetry, Fault::Canonical),
    (Bug::FalseBounds, Fault::Bounds),
    (Bug::FalseCandidateBounds, Fault::Bounds),
    (Bug::InventedCandidate, Fault::Candidates),
    (Bug::DroppedBestMove, Fault::Candidates),
    (Bug::SharedKey, Fault::Key),
    (Bug::SharedIndex, Fault::Index),
    (Bug::MissingPredecessor, Fault::Predecessors),
    (Bug::InventedPredecessor, Fault::Predecessors),
    (Bug::SomePredecessors, Fault::Predecessors),
];

#[test]
fn every_planted_fault_is_found() {
    assert!(check_index(&pile(12, Bug::None)).unwrap().is_exhaustive);
    for (bug, expected) in PLANTED {
        let result = check_index(&pile(12, bug));
        assert!(
            matches!(result, Err(Error::Refuted { fault, .. }) if fault == expected),
            "{bug:?}: {result:?}"
        );
    }
}

#[test]
fn faults_at_the_far_end_of_a_large_game_are_found_with_their_moves() {
    for (bug, expected, left) in
        [(Bug::NoOutcome, Fault::Stuck, 0), (Bug::FalseBounds, Fault::Bounds, 4)]
    {
        let Err(Error::Refuted { fault, line, .. }) = check(&pile(60_000, bug)) else {
            panic!("{bug:?} was missed")
        };
        assert_eq!(
            (fault, line.iter().map(|take| take.parse::<u32>().unwrap()).sum()),
            (expected, 60_000 - left)
        );
    }
}

#[test]
fn a_check_can_be_made_exhaustive() {
    let coverage = attractor::check_index_up_to(&pile(30_000, Bug::None), 60_000).unwrap();
    assert_eq!((coverage.positions, coverage.is_exhaustive), (60_000, true));
}

/// Position 0 moves to each of `width` others, these all to one more, and that to the final.
/// It counts what is listed.
struct Fan {
    width: u32,
    forgotten: Option<u32>,
    listed: AtomicU32,
}

impl Fan {
    fn list(&self, range: std::ops::Range<u32>) -> impl Iterator<Item = u32> {
        range.inspect(|_| _ = self.listed.fetch_add(1, Relaxed))
    }

    fn layer(&self, layer: u32) -> std::ops::Range<u32> {
        let starts = [0, 0, 1, self.width + 1, self.width + 2, self.width + 3];
        starts[layer as usize]..starts[layer as usize + 1]
    }

    fn layer_of(&self, spot: u32) -> u32 {
        1 + u32::from(spot > 0) + u32::from(spot > self.width) + u32::from(spot > self.width + 1)
    }
}

impl Game for Fan {
    type State = u32;
    type Move = u32;

    fn start(&self) -> u32 {
        0
    }

    fn player(&self, _: &u32) -> Player {
        Player::One
    }

    fn successors(&self, &spot: &u32) -> impl Iterator<Item = (u32, u32)> {
        self.list(self.layer(self.layer_of(spot) + 1)).map(|next| (next, next))
    }

    fn outcome(&self, &spot: &u32) -> Option<Outcome> {
        (spot > self.width + 1).then_some(Outcome::DRAW)
    }
}

impl Indexed for Fan {
    fn index_count(&self) -> u64 {
        u64::from(self.width) + 3
    }

    fn index(&self, &spot: &u32) -> u64 {
        spot.into()
    }

    fn state_at(&self, index: u64) -> Option<u32> {
        Some(index as u32)
    }

    fn predecessors(&self, &spot: &u32) -> Option<impl Iterator<Item = u32>> {
        Some(
            self.list(self.layer(self.layer_of(spot) - 1)).filter(|&it| Some(it) != self.forgotten),
        )
    }
}

#[test]
fn long_lists_are_checked_in_linear_time() {
    let fan = Fan { width: 20_000, forgotten: None, listed: AtomicU32::new(0) };
    assert!(check_index(&fan).unwrap().is_exhaustive);
    assert!(fan.listed.load(Relaxed) < 50 * fan.width, "{:?}", fan.listed);
    let result = check_index(&Fan { forgotten: Some(15_000), ..fan });
    assert!(matches!(result, Err(Error::Refuted { fault: Fault::Predecessors, .. })));
}

#[test]
fn a_check_is_exhaustive_however_many_moves_there_are() {
    let to_later = |spot: usize| Node::Turn(Player::One, (spot + 1..=300).collect());
    let nodes = (0..300).map(to_later).chain([Node::Final(1)]).collect();
    let coverage =
        attractor::check_up_to(&TestArena { nodes, ..TestArena::default() }, 301).unwrap();
    assert_eq!((coverage.positions, coverage.is_exhaustive), (301, true));
}

#[test]
fn score_only_knowledge_may_not_decide_a_distance() {
    /// Keeps only a lost mover's first move, whatever the goal.
    struct Hasty(TestArena);
    impl Game<Score> for Hasty {
        type State = crate::support::Spot;
        type Move = usize;
        fn start(&self) -> Self::State {
            self.0.start()
        }
        fn player(&self, spot: &Self::State) -> Player {
            self.0.player(spot)
        }
        fn successors(&self, spot: &Self::State) -> impl Iterator<Item = (usize, Self::State)> {
            self.0.successors(spot)
        }
        fn outcome(&self, spot: &Self::State) -> Option<Score> {
            self.0.outcome(spot)
        }
        fn candidates(
            &self,
            spot: &Self::State,
            _: Goal,
        ) -> impl Iterator<Item = Candidate<usize, Self::State>> {
            self.successors(spot).take(1).map(Candidate::from)
        }
    }
    let error = check(&Hasty(TestArena::parse("r One lost p; p Two lost; lost -1"))).unwrap_err();
    assert_eq!(error.to_string(), "`candidates` drops every best move at spot 0 for Goal::Value");
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn right_knowledge_is_accepted(arena in arenas(30), salt in 0..1000usize) {
        assert!(check_index(&arena.with_knowledge(salt)).unwrap().is_exhaustive);
    }
}
