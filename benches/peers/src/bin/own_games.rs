//! The search on games that it was not made for, each beside what a user would do instead.

use std::fmt::Debug;
use std::time::Instant;

use attractor::{Budget, Dice, Game, Goal, Minmax, Payoff, Score, Solver, Value, solve_from};
use clap::Parser;
use peers::dobutsu::Dobutsu;
use peers::outside::lines::{hex, in_a_row};
use peers::outside::loops::{MuTorere, Reset};
use peers::outside::othello::{Discs, Othello};
use peers::outside::quixo::Quixo5;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Group {
    Dobutsu,
    Quixo5,
    Loops,
    Lines,
    Othello,
}

/// Prints a row of Markdown for each race, on one thread, with the answers compared.
#[derive(Parser)]
struct Race {
    /// The races to run [default: all]
    groups: Vec<Group>,
    /// The seed of the random positions
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[arg(long, default_value_t = 512)]
    mebibytes: usize,
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let started = Instant::now();
    (work(), started.elapsed().as_secs_f64())
}

fn print_row<T: PartialEq + Debug>(work: &str, peer: &str, theirs: (T, f64), ours: (T, f64)) {
    assert_eq!(theirs.0, ours.0, "{work}");
    println!(
        "| {work} | {peer} | {:.3} s | {:.3} s | {:.2} |",
        theirs.1,
        ours.1,
        theirs.1 / ours.1
    );
}

/// The position after `plies` random moves, none of which ends the game.
fn random_position<G: Game<P>, P: Payoff>(
    game: &G,
    plies: usize,
    dice: &mut Dice,
) -> Option<G::State> {
    (0..plies).try_fold(game.start(), |state, _| {
        let nexts = game.successors(&state).map(|(_, next)| next);
        dice.pick(nexts.filter(|next| game.outcome(next).is_none()).collect())
    })
}

/// Fail-soft alpha-beta with the game's order of moves, and no table. The score is the mover's.
fn plain_alpha_beta(discs: &Discs, mut alpha: i32, beta: i32) -> i32 {
    if let Some(Score(score)) = Othello.outcome(discs) {
        return score * discs.2.sign();
    }
    let (mut options, mut count) = ([(0, *discs); 32], 0);
    for candidate in Othello.candidates(discs, Goal::Score) {
        options[count] = (-candidate.priority.unwrap(), candidate.next);
        count += 1;
    }
    options[..count].sort_by_key(|option| option.0);
    let mut best = -64;
    for (_, next) in &options[..count] {
        best = best.max(-plain_alpha_beta(next, -beta, -alpha));
        alpha = alpha.max(best);
        if best >= beta {
            break;
        }
    }
    best
}

impl Race {
    fn minmax<'g, G: Game<P>, P: Payoff>(&self, game: &'g G) -> Minmax<'g, G, P> {
        Minmax::with_budget(game, &Budget::new().threads(1).memory(self.mebibytes << 20))
    }

    /// What a user who knows that the mover wins can write: ask for ever slower wins.
    fn by_loop<G: Game>(minmax: &Minmax<G>, state: &G::State, most: u32) -> Option<Value> {
        let mover = minmax.game().player(state);
        for value in (1..=most).map(|plies| Value::win(mover, plies)) {
            if minmax.is_at_least(state, mover, value).ok()? {
                return Some(value);
            }
        }
        None
    }

    fn forced_wins<G: Game>(&self, name: &str, game: &G, opening: usize, lengths: &[u32]) {
        let mut dice = Dice::new(self.seed);
        for &plies in lengths {
            let is_such_a_win = |state: &G::State| {
                let scout =
                    Minmax::with_budget(game, &Budget::new().threads(1).positions(3_000_000));
                Self::by_loop(&scout, state, plies).and_then(Value::plies) == Some(plies)
            };
            let positions = std::iter::repeat_with(|| random_position(game, opening, &mut dice));
            let states: Vec<_> = positions.flatten().filter(is_such_a_win).take(3).collect();
            let looping = |state| Self::by_loop(&self.minmax(game), state, plies).unwrap();
            let asking = |state| {
                let minmax = self.minmax(game);
                let value = minmax.value(state).unwrap();
                minmax.best_move(state).map(|_| value).unwrap()
            };
            print_row(
                &format!("{name}, 3 wins in {plies}: `value` and `best_move`"),
                "a loop over `is_at_least`",
                timed(|| states.iter().map(looping).collect::<Vec<_>>()),
                timed(|| states.iter().map(asking).collect()),
            );
        }
    }

    fn big_loop<G: Game>(&self, name: &str, game: &G) {
        let (start, budget) = (game.start(), Budget::new().threads(1));
        let solving =
            timed(|| solve_from(game, [start.clone()], &budget).unwrap().value(&start).unwrap());
        print_row(
            name,
            "`solve`",
            solving,
            timed(|| Minmax::with_budget(game, &budget).value(&start).unwrap()),
        );
    }

    fn alone<G: Game>(&self, name: &str, game: &G) {
        let (score, seconds) = timed(|| self.minmax(game).score(&game.start()).unwrap());
        println!("| {name}: the score, {score} | | | {seconds:.3} s | |");
        let (value, seconds) = timed(|| self.minmax(game).value(&game.start()).unwrap());
        println!("| {name}: the value, {value} | | | {seconds:.3} s | |");
    }

    fn othello(&self) {
        let mut dice = Dice::new(self.seed);
        for (empties, count) in [(18, 3), (20, 2), (22, 1)] {
            let positions =
                std::iter::repeat_with(|| random_position(&Othello, 60 - empties, &mut dice));
            let is_fit = |discs: &Discs| (discs.0 | discs.1).count_zeros() as usize == empties;
            let states: Vec<_> = positions.flatten().filter(is_fit).take(count).collect();
            let plain = |discs: &Discs| plain_alpha_beta(discs, -64, 64) * discs.2.sign();
            print_row(
                &format!("Othello, {count} endgames of {empties} empty squares"),
                "plain alpha-beta",
                timed(|| states.iter().map(plain).collect::<Vec<_>>()),
                timed(|| {
                    states.iter().map(|it| self.minmax(&Othello).score(it).unwrap()).collect()
                }),
            );
        }
    }
}

fn main() {
    let race = Race::parse();
    let all = <Group as clap::ValueEnum>::value_variants();
    for group in if race.groups.is_empty() { all } else { &race.groups } {
        match group {
            Group::Dobutsu => race.forced_wins("Dobutsu shogi", &Dobutsu, 8, &[7, 11, 15]),
            Group::Quixo5 => race.forced_wins("Quixo 5x5", &Quixo5::default(), 24, &[7, 9]),
            Group::Loops => {
                race.alone("a pile that can be reset", &Reset(1 << 40));
                race.big_loop("Mu Torere, 8 points", &MuTorere(8));
                race.big_loop("Mu Torere, 20 points", &MuTorere(20));
                race.big_loop("Quixo 4x4", &attractor::games::Quixo::new(4).unwrap());
            }
            Group::Lines => {
                race.alone("Hex 5x5", &hex(5));
                race.alone("four in a row on 5x5", &in_a_row(5, 4));
            }
            Group::Othello => race.othello(),
        }
    }
}
