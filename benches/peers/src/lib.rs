//! The workloads that both sides of a race are given.

pub mod dobutsu;
pub mod endings;
pub mod outside;
pub mod six_mens_morris;

use std::fmt::Debug;
use std::time::{Duration, Instant};

use attractor::{Dice, Game, Outcome, Payoff, Player};

/// Takes the lowest cell out of a set.
#[inline(always)]
fn pop_cell(cells: &mut u64) -> Option<usize> {
    let cell = (*cells != 0).then(|| cells.trailing_zeros() as usize)?;
    *cells &= *cells - 1;
    Some(cell)
}

/// `iter::from_fn`, but always inlined, so that a long closure gets the solver's instruction set.
struct Generator<F>(F);

impl<T, F: FnMut() -> Option<T>> Iterator for Generator<F> {
    type Item = T;

    #[inline(always)]
    fn next(&mut self) -> Option<T> {
        self.0()
    }
}

/// Nim with its heaps in a `Vec`: a state that owns heap memory.
pub struct Nim(pub u8);

impl Game for Nim {
    type State = (Vec<u8>, Player);
    type Move = (usize, u8);

    fn start(&self) -> Self::State {
        ((1..=self.0).collect(), Player::One)
    }

    fn player(&self, state: &Self::State) -> Player {
        state.1
    }

    fn successors(
        &self,
        (heaps, mover): &Self::State,
    ) -> impl Iterator<Item = (Self::Move, Self::State)> {
        let moves =
            (0..heaps.len()).flat_map(|heap| (0..heaps[heap]).map(move |left| (heap, left)));
        moves.map(|(heap, left)| {
            let mut heaps = heaps.clone();
            heaps[heap] = left;
            ((heap, left), (heaps, !*mover))
        })
    }

    fn outcome(&self, (heaps, mover): &Self::State) -> Option<Outcome> {
        heaps.iter().all(|&left| left == 0).then_some(Outcome::win(!*mover))
    }
}

/// Evaluates `$body` with `$game` bound to the game that `$words` name, such as `kalah 6 3`.
#[macro_export]
macro_rules! with_game {
    ($words:expr, $game:ident => $body:expr) => {{
        use attractor::games::*;
        let number = |index: usize| $words[index].parse::<u32>().unwrap();
        match $words[0] {
            "connect_four" => $crate::with_game!(@ $game = ConnectFour::new(number(1), number(2)).unwrap(), $body),
            "dominoes" => $crate::with_game!(@ $game = Dominoes::new(number(1), number(2)).unwrap(), $body),
            "kalah" => $crate::with_game!(@ $game = Kalah::new(number(1), number(2)).unwrap(), $body),
            "matchsticks" => $crate::with_game!(@ $game = Matchsticks::new(number(1), [1, 2, 3]).unwrap(), $body),
            "nim" => $crate::with_game!(@ $game = $crate::Nim(number(1) as u8), $body),
            "tic_tac_toe" => $crate::with_game!(@ $game = TicTacToe::new(), $body),
            other => panic!("no game is called {other}"),
        }
    }};
    (@ $game:ident = $new:expr, $body:expr) => {{
        let $game = &$new;
        $body
    }};
}

/// `count` random openings of `plies` moves, each with the position that it leads to. None ends the
/// game or leaves a move that does.
pub fn openings<G: Game<P>, P: Payoff>(
    game: &G,
    count: usize,
    plies: usize,
    seed: u64,
) -> Vec<(Vec<G::Move>, G::State)> {
    let mut dice = Dice::new(seed);
    let is_quiet = |state: &G::State| {
        game.outcome(state).is_none()
            && game.successors(state).all(|(_, next)| game.outcome(&next).is_none())
    };
    let mut attempt = || {
        (0..plies).try_fold((Vec::new(), game.start()), |(mut line, state), _| {
            let (action, next) =
                dice.pick(game.successors(&state).filter(|(_, next)| is_quiet(next)).collect())?;
            line.push(action);
            Some((line, next))
        })
    };
    std::iter::repeat_with(&mut attempt).flatten().take(count).collect()
}

/// The positions for `COUNT PLIES`.
pub fn positions<G: Game<P>, P: Payoff>(game: &G, words: &[&str]) -> Vec<G::State> {
    openings(game, words[0].parse().unwrap(), words[1].parse().unwrap(), 1)
        .into_iter()
        .map(|(_, state)| state)
        .collect()
}

/// A random arena of two million vertices: each one's owner and successors. One in a hundred is a
/// target of player One, with none.
pub fn random_arena() -> Vec<(Player, Vec<u32>)> {
    let (mut random, count) = (fastrand::Rng::with_seed(1), 2_000_000);
    let mut vertex = || {
        let degree = if random.u8(..100) == 0 { 0 } else { 4 };
        (
            if random.bool() { Player::One } else { Player::Two },
            (0..degree).map(|_| random.u32(..count)).collect(),
        )
    };
    (0..count).map(|_| vertex()).collect()
}

/// Prints `work`'s answer and then its best time, repeating it while that is short.
pub fn report<Answer: Debug>(mut work: impl FnMut() -> Answer) {
    report_after(|| (), |()| work());
}

/// The same, with a fresh `set_up` for each run that is not timed.
pub fn report_after<Tool, Answer: Debug>(
    set_up: impl Fn() -> Tool,
    mut work: impl FnMut(&mut Tool) -> Answer,
) {
    let (started, mut best) = (Instant::now(), Duration::MAX);
    loop {
        let (mut tool, lap) = (set_up(), Instant::now());
        let answer = std::hint::black_box(work(&mut tool));
        best = best.min(lap.elapsed());
        if started.elapsed() > Duration::from_millis(300) {
            return println!("{answer:?}\nseconds {}", best.as_secs_f64());
        }
    }
}
