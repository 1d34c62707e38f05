//! A slip in a hook gives the true value or an error that names the hook, with no call of `check`.

use attractor::{
    Bounds, Budget, Candidate, Error, Fault, Game, Goal, Minmax, Outcome, Player, Result, Solver,
    Value, Window, solve,
};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Slip {
    None,
    KeyWithoutMover,
    CanonicalMover,
    CanonicalHeap,
    Bounds,
    BoundsFor,
    CandidateBounds,
    DroppedWin,
}

/// Take 1, 3 or 4 from one of three heaps. The slip touches one state in `rarity`.
struct Heaps {
    start: [u8; 3],
    slip: Slip,
    rarity: u32,
}

type State = ([u8; 3], Player);

impl Heaps {
    fn slips(&self, slip: Slip, &([a, b, c], _): &State) -> bool {
        let scrambled = u32::from_le_bytes([a, b, c, 0]).wrapping_mul(0x9e37_79b9) >> 16;
        self.slip == slip && scrambled.is_multiple_of(self.rarity)
    }

    /// By the Grundy values of the heaps.
    fn winner(&(heaps, mover): &State) -> Player {
        let sum =
            heaps.iter().fold(0, |sum, heap| sum ^ [0, 1, 0, 1, 2, 3, 2][usize::from(heap % 7)]);
        if sum == 0 { !mover } else { mover }
    }

    /// That the loser wins at once.
    fn falsehood(state: &State) -> Bounds {
        Bounds::exactly(Value::win(!Self::winner(state), 1))
    }
}

impl Game for Heaps {
    type State = State;
    type Move = (usize, u8);

    fn start(&self) -> State {
        (self.start, Player::One)
    }

    fn player(&self, state: &State) -> Player {
        state.1
    }

    fn successors(&self, &(heaps, mover): &State) -> impl Iterator<Item = (Self::Move, State)> {
        let takes = (0..3).flat_map(|heap| [1, 3, 4].map(|take| (heap, take)));
        takes.filter_map(move |(heap, take)| {
            let mut heaps = heaps;
            heaps[heap] = heaps[heap].checked_sub(take)?;
            Some(((heap, take), (heaps, !mover)))
        })
    }

    fn outcome(&self, &(heaps, mover): &State) -> Option<Outcome> {
        (heaps == [0; 3]).then_some(Outcome::win(!mover))
    }

    fn canonical(&self, state @ ([a, b, c], mover): State) -> State {
        match self.slip {
            _ if self.slips(Slip::CanonicalMover, &state) => (state.0, Player::One),
            _ if self.slips(Slip::CanonicalHeap, &state) => ([a / 2, b, c], mover),
            _ => state,
        }
    }

    fn bounds(&self, state: &State) -> Bounds {
        if self.slips(Slip::Bounds, state) { Self::falsehood(state) } else { Bounds::UNKNOWN }
    }

    fn bounds_for(&self, state: &State, window: Window) -> Bounds {
        let is_test = window.enough_for(Player::One).score() < 2;
        if is_test && self.slips(Slip::BoundsFor, state) {
            Self::falsehood(state)
        } else {
            self.bounds(state)
        }
    }

    fn candidates(
        &self,
        state: &State,
        _: Goal,
    ) -> impl Iterator<Item = Candidate<Self::Move, State>> {
        let is_dropped = |next: &State| {
            self.slip == Slip::DroppedWin && next.0 == [0; 3] && state.0.contains(&4)
        };
        self.successors(state).filter(move |(_, next)| !is_dropped(next)).map(|(action, next)| {
            let is_false = self.slips(Slip::CandidateBounds, &next);
            Candidate::from((action, next)).bounds(if is_false {
                Self::falsehood(&next)
            } else {
                Bounds::UNKNOWN
            })
        })
    }

    fn key(&self, state @ &([a, b, c], mover): &State) -> Option<u64> {
        let mover = if self.slips(Slip::KeyWithoutMover, state) { 0 } else { mover as u8 };
        Some(u32::from_le_bytes([a, b, c, mover]).into())
    }
}

#[track_caller]
fn assert_names(result: Result<Value>, expected: Fault, hook: &str) {
    assert!(
        matches!(&result, Err(Error::Refuted { fault, reason, .. }) if *fault == expected && reason.contains(hook)),
        "{hook}: {result:?}"
    );
}

fn search(game: &Heaps) -> Result<Value> {
    Minmax::with_budget(game, &Budget::new().threads(1)).value(&game.start())
}

#[test]
fn right_hooks_pass() {
    let game = Heaps { start: [5, 6, 7], slip: Slip::None, rarity: 1 };
    assert_eq!(search(&game).unwrap(), Value::win(Player::One, 13));
}

#[test]
fn slips_are_named_in_small_and_large_games() {
    for (start, rarity) in [([5, 6, 7], 1), ([5, 6, 7], 8), ([50, 51, 53], 40)] {
        for (slip, fault, hook) in [
            (Slip::KeyWithoutMover, Fault::Key, "`key`"),
            (Slip::CanonicalMover, Fault::Canonical, "`canonical`"),
            (Slip::CanonicalHeap, Fault::Canonical, "`canonical`"),
            (Slip::Bounds, Fault::Bounds, "`bounds"),
            (Slip::BoundsFor, Fault::Bounds, "`bounds_for`"),
            (Slip::CandidateBounds, Fault::Bounds, "`candidates`"),
        ] {
            let game = Heaps { start, slip, rarity };
            assert_names(search(&game), fault, hook);
            if fault == Fault::Canonical {
                assert_names(solve(&game).and_then(|it| it.value(&game.start())), fault, hook);
            }
        }
    }
    let game = Heaps { start: [4, 4, 4], slip: Slip::DroppedWin, rarity: 1 };
    assert_names(search(&game), Fault::Candidates, "`candidates`");
}

#[cfg(feature = "games")]
#[test]
fn a_scored_game_cannot_pass_for_unscored() {
    use attractor::Score;
    use attractor::games::kalah::{Board, Kalah};
    struct Modest(Kalah);
    impl Game<Score> for Modest {
        type State = Board;
        type Move = u8;
        fn start(&self) -> Board {
            self.0.start()
        }
        fn player(&self, board: &Board) -> Player {
            self.0.player(board)
        }
        fn successors(&self, board: &Board) -> impl Iterator<Item = (u8, Board)> {
            self.0.successors(board)
        }
        fn outcome(&self, board: &Board) -> Option<Score> {
            self.0.outcome(board)
        }
        fn bounds(&self, _: &Board) -> Bounds {
            Bounds::UNSCORED
        }
    }
    let game = Modest(Kalah::new(4, 2).unwrap());
    assert_names(Minmax::new(&game).value(&game.start()), Fault::Bounds, "`bounds`");
    assert_eq!(
        Minmax::new(&attractor::Plain(&game)).value(&game.start()).unwrap(),
        Value::new(6, 12)
    );
}

#[test]
fn a_probed_table_that_takes_one_state_for_another_is_refuted() {
    /// Has solved the heaps up to 4, but looks up larger ones too, as if they were smaller.
    struct Careless<'g>(attractor::Solution<'g, Heaps>);
    impl Solver<Heaps> for Careless<'_> {
        fn game(&self) -> &Heaps {
            self.0.game()
        }
        fn budget(&self) -> &Budget {
            self.0.budget()
        }
        fn positions(&self) -> u64 {
            self.0.positions()
        }
        fn value(&self, &([a, b, c], mover): &State) -> Result<Value> {
            self.0.value(&([if a == 5 { 2 } else { a }, b, c], mover))
        }
    }
    let game = Heaps { start: [8, 4, 4], slip: Slip::None, rarity: 1 };
    let starts = [Player::One, Player::Two].map(|mover| ([4; 3], mover));
    let table = Careless(attractor::solve_from(&game, starts, &Budget::new()).unwrap());
    assert_names(Minmax::new(&game).probing(&table).value(&game.start()), Fault::Value, "`index`");
}
