//! Our side of the races of `solve`. Prints the start's value, the counts, and the positions.

use std::time::Instant;

use attractor::games::{ConnectFour, Quixo};
use attractor::{Budget, Game, Plain, Solver, solve_from};
use peers::six_mens_morris::SixMensMorris;

fn solve(game: &impl Game, budget: &Budget) {
    let started = Instant::now();
    let solution = solve_from(game, [game.start()], budget).unwrap();
    let (seconds, value) =
        (started.elapsed().as_secs_f64(), solution.value(&game.start()).unwrap());
    println!("{value}\n{:?}\n{}\nseconds {seconds}", solution.counts(), solution.positions());
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [job, threads] = &arguments[..] else { panic!("give a job, and the number of threads") };
    let budget = Budget::new().threads(threads.parse().unwrap());
    match job.as_str() {
        "connect-four" => solve(&ConnectFour::new(5, 5).unwrap(), &budget),
        "connect-four-unfolded" => solve(&Plain(&ConnectFour::new(5, 5).unwrap()), &budget),
        "morris" => solve(&SixMensMorris, &budget),
        "morris-unfolded" => solve(&Plain(&SixMensMorris), &budget),
        "quixo" => solve(&Quixo::new(4).unwrap(), &budget),
        _ => panic!("there is no job {job}"),
    }
}
