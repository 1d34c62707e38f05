//! Memory limits hold for the real process. Each case runs in a process of its own.

use std::hash::{Hash, Hasher};
use std::process::Command;

use attractor::{Budget, Error, Game, Limit, Minmax, Outcome, Player, Result, Solver, solve_from};

/// An infinite game whose states carry a load that their `Hash` may skip.
struct Ternary<Load> {
    load: Load,
    heap_size: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Unhashed<Load>(Load);

impl<Load> Hash for Unhashed<Load> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl<Load: Clone + Eq + Hash + std::fmt::Debug + Send + Sync> Game for Ternary<Load> {
    type State = (u64, Load);
    type Move = u64;

    fn start(&self) -> Self::State {
        (0, self.load.clone())
    }

    fn player(&self, _: &Self::State) -> Player {
        Player::One
    }

    fn successors(&self, (n, load): &Self::State) -> impl Iterator<Item = (u64, Self::State)> {
        (1..=3).map(move |step| (step, (n.wrapping_mul(3).wrapping_add(step), load.clone())))
    }

    fn outcome(&self, _: &Self::State) -> Option<Outcome> {
        None
    }

    fn heap_size(&self, _: &Self::State) -> Option<usize> {
        self.heap_size
    }
}

fn ternary<Load>(load: Load) -> Ternary<Load> {
    Ternary { load, heap_size: None }
}

#[track_caller]
fn assert_out_of_memory<T: std::fmt::Debug>(result: Result<T>) {
    assert!(matches!(result, Err(Error::Stopped { limit: Limit::Memory, .. })), "{result:?}");
}

fn both_run_out(game: &impl Game, budget: &Budget) {
    assert_out_of_memory(solve_from(game, [game.start()], budget));
    assert_out_of_memory(Minmax::with_budget(game, budget).value(&game.start()));
}

/// Runs `case` as the test `name` in a new process, after `ulimit` with these options.
fn in_own_process(name: &str, ulimit: &str, case: impl FnOnce()) {
    const MARK: &str = "ATTRACTOR_TEST_IS_ALONE";
    if std::env::var_os(MARK).is_some() {
        return case();
    }
    let script = format!("ulimit {ulimit} && exec \"$0\" --exact process_limits::{name}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script]).arg(std::env::current_exe().unwrap()).env(MARK, "");
    let output = shell.output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("ok. 1 passed"), "{output:?}");
}

fn kibibytes(field: &str) -> usize {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix(field)).unwrap();
    line.trim_end_matches("kB").trim().parse().unwrap()
}

fn peak_mebibytes() -> usize {
    kibibytes("VmHWM:") >> 10
}

#[test]
fn little_address_space() {
    in_own_process("little_address_space", "-v 200000", || {
        both_run_out(&ternary(String::from("load")), &Budget::new().threads(2));
    });
}

#[test]
fn many_threads() {
    in_own_process("many_threads", "-v 1000000", || {
        both_run_out(&ternary(String::from("load")), &Budget::new().threads(16));
    });
}

#[test]
fn a_process_that_is_half_full() {
    in_own_process("a_process_that_is_half_full", "-v 500000", || {
        let ballast = std::hint::black_box(vec![0u8; 300 << 20]);
        both_run_out(&ternary(()), &Budget::new());
        both_run_out(&ternary(()), &Budget::new().memory(usize::MAX));
        drop(ballast);
    });
}

#[test]
fn three_jobs_at_once() {
    in_own_process("three_jobs_at_once", "-v 600000", || {
        std::thread::scope(|scope| {
            for _ in 0..3 {
                scope.spawn(|| both_run_out(&ternary(()), &Budget::new()));
            }
        });
    });
}

#[cfg(target_env = "gnu")]
#[test]
fn heap_that_the_hash_does_not_show() {
    in_own_process("heap_that_the_hash_does_not_show", "-c 0", || {
        let (budget, before) = (Budget::new().threads(1).memory(16 << 20), peak_mebibytes());
        both_run_out(&ternary(Unhashed(vec![0u8; 361])), &budget);
        both_run_out(&ternary(vec![None::<u64>; 100]), &budget);
        assert!(peak_mebibytes() - before < 36, "{} MiB", peak_mebibytes() - before);
    });
}

#[test]
fn large_states_do_not_overrun_the_limit_between_checks() {
    in_own_process("large_states_do_not_overrun_the_limit_between_checks", "-c 0", || {
        // The pages of this program's own code would outweigh so small a limit.
        let peak_data = || (kibibytes("VmHWM:") - kibibytes("RssFile:")) >> 10;
        let (game, before) = (ternary(vec![0u8; 64_000]), peak_data());
        for threads in [1, 2] {
            let budget = Budget::new().threads(threads).memory(16 << 20).positions(50_000);
            let result = Minmax::with_budget(&game, &budget).value(&game.start());
            assert!(matches!(result, Err(Error::Stopped { .. })), "{result:?}");
        }
        assert!(peak_data() - before <= 16, "{} MiB", peak_data() - before);
    });
}

#[test]
fn a_stated_heap_counts() {
    let game = Ternary { load: Box::new(0), heap_size: Some(1 << 16) };
    let result = solve_from(&game, [game.start()], &Budget::new().memory(16 << 20));
    let Err(Error::Stopped { progress, .. }) = result else { panic!("{result:?}") };
    assert!((200..300).contains(&progress.positions), "{progress}");
}

#[test]
fn endless_starts_are_stopped() {
    let game = ternary(());
    let result = solve_from(&game, (0..).map(|n| (n, ())), &Budget::new().positions(10));
    assert!(
        matches!(result, Err(Error::Stopped { progress, .. }) if progress.positions < 100),
        "{result:?}"
    );
}
