//! Each public operation on a small and a larger job. The races against peers are in `peers/`.

use attractor::games::{ConnectFour, Dominoes, Kalah, Matchsticks, Quixo};
use attractor::{
    Budget, Game, Lookahead, Minmax, Odds, OddsOptions, Outcome, Picture, Player, SavedSolution,
    Sheet, Solver, Strategy, Tablebase, Viewpoint, check, solve,
};
use divan::Bencher;

const PILES: [u32; 3] = [100, 10_000, 1_000_000];

fn main() {
    divan::main();
}

fn pile(matches: u32) -> Matchsticks {
    Matchsticks::new(matches, [1, 2, 3]).unwrap()
}

#[divan::bench(args = [3, 4, 5], max_time = 2)]
fn solve_connect_four(rows: u32) -> u64 {
    solve(&ConnectFour::new(4, rows).unwrap()).unwrap().positions()
}

#[divan::bench(args = [4, 5, 6], max_time = 2)]
fn minmax_connect_four(rows: u32) -> i32 {
    let game = ConnectFour::new(6, rows).unwrap();
    Minmax::new(&game).value(&game.start()).unwrap().score()
}

#[divan::bench(args = [3, 4, 5], max_time = 2)]
fn minmax_kalah(pits: u32) -> i32 {
    let game = Kalah::new(pits, 3).unwrap();
    Minmax::new(&game).score(&game.start()).unwrap()
}

#[divan::bench(args = [2, 4, 6], max_time = 2)]
fn lookahead_dominoes(depth: u32) -> u32 {
    let game = Dominoes::new(8, 8).unwrap();
    Lookahead::new(&game, Viewpoint::Mover, |board| game.mobility(board))
        .to_depth(&game.start(), depth)
        .unwrap()
        .depth
}

#[divan::bench(args = [3, 4], max_time = 2)]
fn tablebase_quixo(size: u32) -> u64 {
    Tablebase::solve(&Quixo::new(size).unwrap(), &Budget::new()).unwrap().positions()
}

#[divan::bench(args = PILES, max_time = 2)]
fn check_matchsticks(matches: u32) -> u64 {
    check(&pile(matches)).unwrap().positions
}

/// Times `work` on a pile that is already solved.
fn on_solution<T>(
    bencher: Bencher,
    matches: u32,
    work: impl Fn(&attractor::Solution<Matchsticks>, &<Matchsticks as Game>::State) -> T,
) {
    let game = pile(matches);
    let solution = solve(&game).unwrap();
    bencher.bench_local(|| work(&solution, &game.start()));
}

#[divan::bench(args = PILES, max_time = 2)]
fn best_line(bencher: Bencher, matches: u32) {
    on_solution(bencher, matches, |solution, start| solution.best_line(start).unwrap());
}

#[divan::bench(args = PILES, max_time = 2)]
fn extract_and_verify(bencher: Bencher, matches: u32) {
    on_solution(bencher, matches, |solution, start| {
        let strategy = Strategy::extract(solution, start, Player::Two).unwrap();
        strategy.verify(solution.game(), Outcome::win(Player::Two), &Budget::new()).unwrap();
    });
}

#[divan::bench(args = PILES, max_time = 2)]
fn smallest_sheet(bencher: Bencher, matches: u32) {
    on_solution(bencher, matches, |solution, start| {
        Sheet::smallest(solution, start).unwrap().line_count()
    });
}

#[divan::bench(args = PILES, max_time = 2)]
fn odds(bencher: Bencher, matches: u32) {
    on_solution(bencher, matches, |solution, start| {
        Odds::compute(solution, start, Player::One, OddsOptions::default()).unwrap().chance()
    });
}

#[divan::bench(args = PILES, max_time = 2)]
fn picture(bencher: Bencher, matches: u32) {
    on_solution(bencher, matches, |solution, start| Picture::new(solution).arena(start).unwrap());
}

#[divan::bench(args = PILES, max_time = 2)]
fn save_and_open(bencher: Bencher, matches: u32) {
    let file = tempfile::NamedTempFile::new().unwrap();
    on_solution(bencher, matches, |solution, start| {
        solution.save(&file, "pile").unwrap();
        SavedSolution::open(solution.game(), &file, "pile", &Budget::new())
            .unwrap()
            .value(start)
            .unwrap()
    });
}
