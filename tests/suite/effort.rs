//! Minmax does little work. These count positions, with a wide margin, and time nothing.

use std::collections::HashSet;
use std::sync::Mutex;
use std::thread::{self, ThreadId};

use attractor::games::{ConnectFour, Dominoes, Kalah};
use attractor::{
    Budget, Candidate, Game, Goal, Minmax, Outcome, Payoff, Plain, Player, Solver, Value,
};

fn alone<G: Game<P>, P: Payoff>(game: &G) -> Minmax<'_, G, P> {
    Minmax::with_budget(game, &Budget::new().threads(1))
}

#[track_caller]
fn assert_takes_at_most<G: Game<P>, P: Payoff>(
    game: &G,
    start: &G::State,
    value: Value,
    positions: u64,
) {
    let minmax = alone(game);
    assert_eq!(minmax.value(start).unwrap(), value);
    let expanded = minmax.expanded();
    assert!((1..=positions).contains(&expanded), "{expanded}");
    assert!((1..=expanded).contains(&minmax.positions()), "{}", minmax.positions());

    assert_eq!(minmax.score(start).unwrap(), value.score());
    assert_eq!(minmax.expanded(), expanded, "it forgot the answer");
}

#[test]
fn a_quick_win_is_quick_with_no_hook() {
    let game = ConnectFour::new(7, 6).unwrap();
    let (start, value) = (game.position("4455").unwrap(), Value::win(Player::One, 3));
    assert_takes_at_most(&Plain(&game), &start, value, 200);
}

#[test]
fn a_game_without_hooks_is_pruned() {
    let game = Dominoes::new(5, 5).unwrap();
    assert_takes_at_most(&Plain(&game), &game.start(), Value::win(Player::Two, 12), 20_000);
    let game = Kalah::new(3, 3).unwrap();
    assert_takes_at_most(&Plain(&game), &game.start(), Value::new(2, 18), 4_000);
}

#[test]
fn a_learnt_order_saves_most_of_the_work() {
    // The order of the rules takes 3.7 million.
    let game = Dominoes::new(5, 6).unwrap();
    assert_takes_at_most(&Plain(&game), &game.start(), Value::win(Player::Two, 12), 100_000);
}

#[test]
fn hooks_are_put_to_use() {
    let game = ConnectFour::new(5, 4).unwrap();
    assert_takes_at_most(&game, &game.start(), Value::DRAW, 8_000);
    let game = Dominoes::new(6, 6).unwrap();
    assert_takes_at_most(&game, &game.start(), Value::win(Player::One, 17), 40_000);
    let game = ConnectFour::new(7, 6).unwrap();
    assert_takes_at_most(&game, &game.position("4455").unwrap(), Value::win(Player::One, 3), 400);
}

/// Of a thousand moves only one wins, and it has the highest priority.
struct Haystack;

impl Game for Haystack {
    type State = (u32, u8);
    type Move = u32;

    fn start(&self) -> (u32, u8) {
        (1000, 2)
    }

    fn player(&self, _: &(u32, u8)) -> Player {
        Player::One
    }

    fn successors(&self, &(straw, left): &(u32, u8)) -> impl Iterator<Item = (u32, (u32, u8))> {
        let straws = if left == 2 { 0..straw } else { straw..straw + 1 };
        straws.map(move |straw| (straw, (straw, left - 1)))
    }

    fn outcome(&self, &(straw, left): &(u32, u8)) -> Option<Outcome> {
        (left == 0).then_some(if straw == 400 { Outcome::win(Player::One) } else { Outcome::DRAW })
    }

    fn candidates(
        &self,
        state: &(u32, u8),
        _: Goal,
    ) -> impl Iterator<Item = Candidate<u32, (u32, u8)>> {
        self.successors(state).map(|it| Candidate::from(it).priority(-(it.0 as i32 - 400).abs()))
    }
}

#[test]
fn the_highest_priority_goes_first_among_many_moves() {
    let minmax = alone(&Haystack);
    assert!(minmax.wins(&Haystack.start(), Player::One).unwrap());
    assert!(minmax.expanded() <= 4, "{}", minmax.expanded());
}

#[test]
fn threads_share_the_work() {
    let game = Nim::default();
    let minmax = Minmax::with_budget(&game, &Budget::new().threads(3));
    assert_eq!(minmax.value(&game.start()).unwrap(), Value::win(Player::Two, 28));
    assert!(minmax.expanded() < 300_000, "{}", minmax.expanded());
    assert!(game.threads.lock().unwrap().len() > 1);
}

/// Very many paths lead to each position, at many depths.
#[derive(Default)]
struct Nim {
    /// Those that have asked for moves.
    threads: Mutex<HashSet<ThreadId>>,
}

impl Game for Nim {
    type State = ([u8; 7], Player);
    type Move = (usize, u8);

    fn start(&self) -> Self::State {
        ([1, 2, 3, 4, 5, 6, 7], Player::One)
    }

    fn player(&self, state: &Self::State) -> Player {
        state.1
    }

    fn successors(
        &self,
        &(heaps, mover): &Self::State,
    ) -> impl Iterator<Item = (Self::Move, Self::State)> {
        self.threads.lock().unwrap().insert(thread::current().id());
        let moves = (0..7).flat_map(move |heap| (0..heaps[heap]).map(move |left| (heap, left)));
        moves.map(move |(heap, left)| {
            let mut heaps = heaps;
            heaps[heap] = left;
            ((heap, left), (heaps, !mover))
        })
    }

    fn outcome(&self, &(heaps, mover): &Self::State) -> Option<Outcome> {
        (heaps == [0; 7]).then_some(Outcome::win(!mover))
    }
}

#[test]
fn transpositions_are_not_searched_again_and_again() {
    // There are 80,000 positions, and a leaf table that stayed in use would expand 400,000.
    let game = Nim::default();
    assert_takes_at_most(&game, &game.start(), Value::win(Player::Two, 28), 130_000);
}
