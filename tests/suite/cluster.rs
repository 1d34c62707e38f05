//! Clusters of threads and of real processes, all on loopback.

use std::net::TcpListener;
use std::time::Duration;

use attractor::{
    Budget, Cluster, Error, FileProblem, Game, Limit, SavedSolution, Solver, Summary, solve,
};
use proptest::prelude::*;

use crate::support::{TestArena, arenas, cases};

fn free_hosts(count: usize) -> Vec<String> {
    let listeners: Vec<_> = (0..count).map(|_| TcpListener::bind("127.0.0.1:0").unwrap()).collect();
    listeners.iter().map(|listener| listener.local_addr().unwrap().to_string()).collect()
}

fn lone(workers: usize) -> Cluster {
    Cluster::new(["unused"], 0).workers(workers)
}

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn a_cluster_equals_the_attractor(arena in arenas(40), workers in 1..=4usize) {
        let (folder, solution) = (tempfile::tempdir().unwrap(), solve(&arena).unwrap());
        let summary = lone(workers).save_in(folder.path()).solve(&arena, "arena", &Budget::new()).unwrap();
        assert_eq!((summary.value, summary.positions), (solution.value(&arena.start()).unwrap(), solution.positions()));
        assert_eq!(summary.move_values, solution.move_values(&arena.start()).unwrap());
        let saved = SavedSolution::open_parts(&arena, summary.parts.iter().rev(), "arena", &Budget::new()).unwrap();
        assert!(solution.iter().all(|(spot, value)| saved.value(spot).unwrap() == value));
    }
}

#[test]
fn missing_repeated_and_foreign_parts_are_refused_by_name() {
    let (arena, folder) = (TestArena::parse(crate::arenas::SEVEN), tempfile::tempdir().unwrap());
    let [a, b] = ["a", "b"].map(|name| {
        lone(3).save_in(folder.path().join(name)).solve(&arena, "", &Budget::new()).unwrap().parts
    });
    for (parts, cause) in [
        (vec![&a[0], &a[2]], "part 1 of this solution's 3 parts is missing"),
        (vec![&a[0], &a[1], &a[1], &a[2]], "part 1 is given twice"),
        (vec![&a[0], &a[1], &b[2]], "part 2 is from another run"),
    ] {
        let error = SavedSolution::open_parts(&arena, parts, "", &Budget::new()).unwrap_err();
        assert!(
            matches!(&error, Error::File { problem: FileProblem::Parts(reason), .. } if reason.contains(cause)),
            "{error}"
        );
    }
}

#[test]
fn what_stops_one_worker_stops_all_and_saves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let cluster = lone(3).save_in(folder.path());
    let stuck = cluster.solve(&TestArena::parse("r One tie s; s Two; tie 0"), "", &Budget::new());
    assert!(matches!(stuck, Err(Error::Stuck(state)) if state == "spot 1"));
    let stopped =
        cluster.solve(&TestArena::parse(crate::arenas::SEVEN), "", &Budget::new().positions(3));
    assert!(matches!(stopped, Err(Error::Stopped { limit: Limit::Positions, .. })));
    let broken = TestArena {
        nodes: vec![crate::support::Node::Turn(attractor::Player::One, vec![9])],
        ..TestArena::default()
    };
    assert!(
        std::panic::catch_unwind(|| cluster.solve(&broken, "", &Budget::new()).is_ok()).is_err()
    );
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

/// Runs each cluster's process on a thread, with its label.
fn run_together(processes: Vec<(Cluster, &str)>) -> Vec<attractor::Result<Summary<usize>>> {
    let arena = &TestArena::parse(crate::arenas::SEVEN);
    std::thread::scope(|scope| {
        let spawn = |(cluster, label): (Cluster, _)| {
            scope.spawn(move || cluster.solve(arena, label, &Budget::new()))
        };
        let threads: Vec<_> = processes.into_iter().map(spawn).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

#[test]
fn processes_that_differ_all_say_how() {
    let hosts = free_hosts(3);
    let process = |index| Cluster::new(&hosts, index);
    for (processes, causes) in [
        (
            vec![(process(0), "red"), (process(1), "blue"), (process(2), "red")],
            ["\"red\"", "\"blue\""],
        ),
        (
            vec![(process(0), ""), (process(1), ""), (process(2).workers(2), "")],
            ["number of workers", "2 has 2"],
        ),
        (
            vec![(Cluster::new(&hosts[..2], 0), ""), (process(1), "")],
            ["number of hosts", "1 has 3"],
        ),
    ] {
        for result in run_together(processes) {
            let message = result.unwrap_err().to_string();
            assert!(causes.iter().all(|cause| message.contains(cause)), "{message}");
        }
    }
}

#[test]
fn a_timeout_names_the_missing_peer_and_frees_the_port_for_another_try() {
    let hosts = free_hosts(2);
    let process = |index| Cluster::new(&hosts, index);
    for index in 0..2 {
        let result = run_together(vec![(process(index).patience(Duration::from_millis(50)), "")]);
        assert!(result[0].as_ref().unwrap_err().to_string().contains(&hosts[1 - index]));
    }
    for summary in run_together(vec![(process(0), ""), (process(1), "")]) {
        assert!(summary.unwrap().bytes_sent > 0);
    }
    assert_eq!(run_together(vec![(lone(2), "")]).remove(0).unwrap().bytes_sent, 0);
}

#[cfg(feature = "games")]
mod processes {
    use super::*;
    use crate::examples::{command, json_of};

    fn start(hosts: &[String], process: usize, arguments: &str) -> std::process::Child {
        command(&format!("cluster --hosts {} --process {process} {arguments}", hosts.join(",")))
            .spawn()
            .unwrap()
    }

    fn assert_fails(child: std::process::Child, cause: &str) {
        let output = child.wait_with_output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(
            output.status.code() == Some(1) && output.stdout.is_empty() && message.contains(cause),
            "{message}"
        );
    }

    #[test]
    fn two_processes_solve_and_their_parts_answer() {
        let folder = tempfile::tempdir().unwrap();
        let (path, expected) = (folder.path().display(), json_of("connect_four --size 4x4"));
        assert_eq!(json_of(&format!("cluster --local 2 --workers 2 --save {path}")), expected);
        let question = "connect_four --size 4x4 --moves 2313";
        assert_eq!(
            json_of(&format!("{question} --load {path}"))["plies"],
            json_of(question)["plies"]
        );
    }

    #[test]
    fn a_killed_process_ends_the_other_and_leaves_no_result() {
        let (hosts, folder) = (free_hosts(2), tempfile::tempdir().unwrap());
        let arguments = format!("--size 6x5 --patience 10 --save {}", folder.path().display());
        let (survivor, mut victim) = (start(&hosts, 0, &arguments), start(&hosts, 1, &arguments));
        std::thread::sleep(Duration::from_secs(4));
        victim.kill().unwrap();
        victim.wait().unwrap();
        assert_fails(survivor, "the cluster failed");
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }

    #[test]
    fn a_peer_that_never_comes_is_an_error() {
        for process in 0..2 {
            assert_fails(start(&free_hosts(2), process, "--patience 0.3"), "came within 300ms");
        }
    }
}
