//! Our side of the races for whole tables. Each prints its answer as its peer counts it.

use std::time::Instant;

use attractor::{Budget, Game, Player, Solver, Tablebase, Value};
use peers::dobutsu::Dobutsu;
use peers::endings::Ending;

// Tanaka gives 78 and 173 plies, with the one that takes the lion.
const START: Value = Value::win(Player::Two, 77);
const LONGEST: Option<u32> = Some(172);

fn dobutsu_by_tablebase(budget: &Budget) {
    let started = Instant::now();
    let tablebase = Tablebase::solve(&Dobutsu, budget).unwrap();
    let seconds = started.elapsed().as_secs_f64();
    assert_eq!(tablebase.value(&Dobutsu.start()).unwrap(), START);
    assert_eq!(tablebase.counts(..).unwrap().longest, LONGEST);
    // Won, lost and drawn. `gentb` folds the mirror image only by where the lions stand.
    let mut counts = [0; 3];
    for (board, value) in tablebase.iter() {
        let is_twice = board.has_central_lions() && board != board.mirrored();
        counts[value.winner().map_or(2, |winner| winner as usize)] += 1 + u64::from(is_twice);
    }
    println!("{counts:?}\nseconds {seconds}");
}

/// From the rules and `canonical` alone, in which One is always to move.
fn dobutsu_by_solve(budget: &Budget) {
    let started = Instant::now();
    let solution = attractor::solve_from(&Dobutsu, [Dobutsu.start()], budget).unwrap();
    let (seconds, counts) = (started.elapsed().as_secs_f64(), solution.counts());
    assert_eq!(solution.value(&Dobutsu.start()).unwrap(), START);
    assert_eq!(solution.longest_win().unwrap().1.plies(), LONGEST);
    assert_eq!([counts.one, counts.two, counts.drawn], [196_773_087, 47_347_380, 2_682_700]);
    println!("{counts:?}\nseconds {seconds}");
}

fn ending<const N: usize>(name: &str, budget: &Budget) {
    let started = Instant::now();
    let game = Ending::<N>::new(name);
    let tablebase = Tablebase::solve(&game, budget).unwrap();
    let seconds = started.elapsed().as_secs_f64();
    let [white, black] =
        [Player::One, Player::Two].map(|mover| tablebase.counts(game.indices_for(mover)).unwrap());
    println!("mate in {}", white.longest.unwrap_or_default().div_ceil(2));
    println!("{:?}\nseconds {seconds}", [white, black].map(|it| [it.won, it.drawn, it.lost]));
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [job, threads] = &arguments[..] else { panic!("give a job, and the number of threads") };
    let budget = Budget::new().threads(threads.parse().unwrap());
    match job.as_str() {
        "dobutsu" => dobutsu_by_tablebase(&budget),
        "dobutsu-solve" => dobutsu_by_solve(&budget),
        name if name.len() == "KQvKR".len() => ending::<4>(name, &budget),
        name => ending::<5>(name, &budget),
    }
}
