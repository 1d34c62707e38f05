//! Saved files give the right answer or an error that names the cause.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use attractor::games::{Dominoes, Kalah, Matchsticks, Quixo, TicTacToe};
use attractor::{
    Budget, Error, Fault, FileProblem, Game, Result, SavedSolution, SavedTablebase, Score, Solver,
    Tablebase, Value, solve, solve_from,
};
use proptest::prelude::*;

use crate::solvers::assert_solves;
use crate::support::{Coins, TestArena, arenas, cases};

pub fn problem<T: std::fmt::Debug>(result: Result<T>) -> FileProblem {
    match result {
        Err(Error::File { problem, .. }) => problem,
        other => panic!("{other:?}"),
    }
}

/// Saves `arena` as a tablebase or as a solution.
fn save(arena: &TestArena, path: &Path, is_tablebase: bool) {
    if is_tablebase {
        Tablebase::solve(arena, &Budget::new()).unwrap().save(path, "arena").unwrap();
    } else {
        solve_from(arena, arena.spots(), &Budget::new()).unwrap().save(path, "arena").unwrap();
    }
}

fn open<'g>(
    arena: &'g TestArena,
    path: &Path,
    is_tablebase: bool,
) -> Result<Box<dyn Solver<TestArena, Score> + 'g>> {
    Ok(if is_tablebase {
        Box::new(SavedTablebase::open(arena, path, "arena", &Budget::new())?)
    } else {
        Box::new(SavedSolution::open(arena, path, "arena", &Budget::new())?)
    })
}

proptest! {
    #![proptest_config(cases(100))]

    #[test]
    fn a_reopened_file_equals_the_original(arena in arenas(40), is_tablebase: bool) {
        let file = tempfile::NamedTempFile::new().unwrap();
        save(&arena, file.path(), is_tablebase);
        let saved = open(&arena, file.path(), is_tablebase).unwrap();
        assert_solves(&*saved, &arena);
        assert_eq!(saved.positions(), arena.nodes.len() as u64);
    }

    #[test]
    fn changed_bytes_give_an_error_or_the_right_answer(arena in arenas(40), is_tablebase: bool, edits in any::<[(usize, u8); 20]>()) {
        let file = tempfile::NamedTempFile::new().unwrap();
        save(&arena, file.path(), is_tablebase);
        let original = fs::read(file.path()).unwrap();
        for (place, byte) in edits {
            let (mut bytes, place) = (original.clone(), place % original.len());
            match byte % 4 {
                0 => bytes.truncate(place),
                1 => bytes.insert(place, byte),
                _ => bytes[place] = byte,
            }
            fs::write(file.path(), &bytes).unwrap();
            match open(&arena, file.path(), is_tablebase) {
                Ok(saved) => assert_solves(&*saved, &arena),
                Err(error) => assert!(bytes != original && matches!(error, Error::File { .. })),
            }
        }
    }
}

#[test]
fn each_kind_of_bad_file_is_refused_by_name() {
    let (folder, budget) = (tempfile::tempdir().unwrap(), Budget::new());
    let (path, game) = (folder.path().join("file"), TicTacToe::new());
    let reopen = || problem(SavedSolution::open(&game, &path, "ttt", &budget));
    assert!(matches!(reopen(), FileProblem::Io(_)));
    solve(&game).unwrap().save(&path, "ttt").unwrap();
    assert!(
        matches!(problem(SavedSolution::open(&game, &path, "other", &budget)), FileProblem::OtherLabel { saved, .. } if saved == "ttt")
    );
    assert!(matches!(
        problem(SavedTablebase::open(&game, &path, "ttt", &budget)),
        FileProblem::OtherKind(_)
    ));
    assert!(matches!(
        problem(SavedSolution::open(&Kalah::new(3, 3).unwrap(), &path, "ttt", &budget)),
        FileProblem::OtherRules(_)
    ));

    let original = fs::read(&path).unwrap();
    let edited = |edit: &dyn Fn(&mut Vec<u8>)| {
        let mut bytes = original.clone();
        edit(&mut bytes);
        fs::write(&path, bytes).unwrap();
        reopen()
    };
    assert!(matches!(edited(&|bytes| bytes.truncate(500)), FileProblem::Truncated));
    assert!(matches!(edited(&|bytes| bytes.clear()), FileProblem::Truncated));
    assert!(matches!(edited(&|bytes| bytes[0] = b'#'), FileProblem::Unrecognised));
    assert!(matches!(edited(&|bytes| bytes[8] = 3), FileProblem::NewerVersion(3)));
    assert!(matches!(edited(&|bytes| bytes[100] ^= 1), FileProblem::Corrupted));
    // A false length, under a checksum that vouches for it.
    let exabyte = |bytes: &mut Vec<u8>| {
        bytes[19] = 0x10;
        let checksum = crc32fast::hash(&bytes[..32]);
        bytes[32..36].copy_from_slice(&checksum.to_le_bytes());
    };
    assert!(matches!(edited(&exabyte), FileProblem::Truncated));
}

#[test]
fn other_parameters_under_the_same_label_are_refused() {
    let (file, budget) = (tempfile::NamedTempFile::new().unwrap(), Budget::new());
    let game = Matchsticks::new(5000, [1, 2, 3]).unwrap();
    solve(&game).unwrap().save(file.path(), "sticks").unwrap();
    for other in [
        game.clone().misere(true),
        Matchsticks::new(5000, [1, 2]).unwrap(),
        Matchsticks::new(5001, [1, 2, 3]).unwrap(),
    ] {
        assert!(matches!(
            problem(SavedSolution::open(&other, file.path(), "sticks", &budget)),
            FileProblem::OtherRules(_)
        ));
    }
    Tablebase::solve(&Dominoes::new(3, 4).unwrap(), &budget)
        .unwrap()
        .save(file.path(), "dominoes")
        .unwrap();
    for other in [Dominoes::new(4, 3).unwrap(), Dominoes::new(4, 4).unwrap()] {
        assert!(matches!(
            problem(SavedTablebase::open(&other, file.path(), "dominoes", &budget)),
            FileProblem::OtherRules(_)
        ));
    }
}

#[test]
fn a_rule_that_changed_in_few_positions_is_noticed() {
    let (folder, budget) = (tempfile::tempdir().unwrap(), Budget::new());
    let (solution, tablebase) = (folder.path().join("solution"), folder.path().join("tablebase"));
    for count in [5000, 60_000] {
        let game = Coins::new(count);
        solve(&game).unwrap().save(&solution, "coins").unwrap();
        Tablebase::solve(&game, &budget).unwrap().save(&tablebase, "coins").unwrap();
        assert_notices_changes(game, &solution, &tablebase);
    }
    assert_notices_changes(
        Coins::new(5000),
        &sample("coins.v1.solution"),
        &sample("coins.v1.tablebase"),
    );
}

fn assert_notices_changes(game: Coins, solution: &Path, tablebase: &Path) {
    let budget = Budget::new();
    SavedSolution::open(&game, solution, "coins", &budget).unwrap().verify().unwrap();
    SavedTablebase::open(&game, tablebase, "coins", &budget).unwrap().verify().unwrap();
    let changes: [fn(u32, u32) -> bool; 3] = [
        |left, take| take != 1 || left % 100 != 50,
        // Only the take of 1 wins from one more than a multiple of 7.
        |left, take| take != 1 || left % 497 != 8,
        |left, take| take != 1 || !(2000..2000 + 70).contains(&(left % 5000)),
    ];
    for allows in changes {
        let other = Coins { allows, ..game };
        let solution = problem(SavedSolution::open(&other, solution, "coins", &budget));
        let tablebase = problem(SavedTablebase::open(&other, tablebase, "coins", &budget));
        assert!(matches!(
            (solution, tablebase),
            (FileProblem::OtherRules(_), FileProblem::OtherRules(_))
        ));
    }
}

#[test]
fn verify_finds_a_change_that_is_too_rare_for_opening() {
    let (file, game, budget) =
        (tempfile::NamedTempFile::new().unwrap(), Coins::new(60_000), Budget::new());
    let other = Coins { allows: |left, take| (left, take) != (49_001, 1), ..game };
    solve(&game).unwrap().save(&file, "coins").unwrap();
    let solution = SavedSolution::open(&other, &file, "coins", &budget).unwrap().verify_stored();
    Tablebase::solve(&game, &budget).unwrap().save(&file, "coins").unwrap();
    let tablebase = SavedTablebase::open(&other, &file, "coins", &budget).unwrap().verify_stored();
    for error in [solution.unwrap_err(), tablebase.unwrap_err()] {
        assert!(
            matches!(&error, Error::Refuted { fault: Fault::Value, reason, .. } if reason.contains("(49001, ")),
            "{error}"
        );
    }
}

#[test]
fn many_blocks_are_read_within_a_small_budget() {
    let (file, game) = (tempfile::NamedTempFile::new().unwrap(), Kalah::new(3, 3).unwrap());
    let solution = solve(&game).unwrap();
    solution.save(file.path(), "kalah").unwrap();
    let saved =
        SavedSolution::open(&game, file.path(), "kalah", &Budget::new().memory(200_000)).unwrap();
    assert!(solution.iter().step_by(97).all(|(board, value)| saved.value(board).unwrap() == value));
    let mut count = 0;
    saved
        .for_each(|board, value| count += u64::from(solution.value(&board).unwrap() == value))
        .unwrap();
    assert_eq!(count, solution.positions());
}

fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files").join(name)
}

/// These files must open in every release. Never write them again.
#[test]
fn files_of_every_format_version_open() {
    let (kalah, quixo, budget) = (Kalah::new(3, 2).unwrap(), Quixo::new(3).unwrap(), Budget::new());
    for version in [1, 2] {
        let path = sample(&format!("kalah.v{version}.solution"));
        let saved =
            SavedSolution::open(&kalah, path, "Kalah with 3 pits of 2 seeds", &budget).unwrap();
        assert!(
            solve(&kalah)
                .unwrap()
                .iter()
                .all(|(board, value)| saved.value(board).unwrap() == value)
        );
        saved.verify().unwrap();

        let path = sample(&format!("quixo.v{version}.tablebase"));
        let saved = SavedTablebase::open(&quixo, path, "Quixo 3x3", &budget).unwrap();
        assert!(
            solve(&quixo)
                .unwrap()
                .iter()
                .all(|(board, value)| saved.value(board).unwrap() == value)
        );
        assert_eq!(saved.value(&quixo.start()).unwrap(), Value::win(attractor::Player::One, 7));
        assert_eq!(
            saved.counts(..).unwrap(),
            Tablebase::solve(&quixo, &budget).unwrap().counts(..).unwrap()
        );
        saved.verify().unwrap();
    }
}

#[test]
fn a_deadline_that_has_passed_loses_nothing() {
    let (arena, file) =
        (TestArena::parse("r One won; won +1"), tempfile::NamedTempFile::new().unwrap());
    let (late, start) = (Budget::new().deadline(Instant::now()), arena.start());
    let solution = solve(&arena).unwrap().rebudget(&late);
    let tablebase = Tablebase::solve(&arena, &Budget::new()).unwrap().rebudget(&late);
    solution.save(&file, "arena").unwrap();
    assert_solves(&*open(&arena, file.path(), false).unwrap(), &arena);
    tablebase.save(&file, "arena").unwrap();
    assert_solves(&*open(&arena, file.path(), true).unwrap(), &arena);

    let saved = SavedTablebase::open(&arena, &file, "arena", &late).unwrap();
    assert!(saved.best_line(&start).is_err());
    assert_solves(&saved.rebudget(&Budget::new()), &arena);
    solution.save(&file, "arena").unwrap();
    let saved = SavedSolution::open(&arena, &file, "arena", &late).unwrap();
    assert!(saved.best_line(&start).is_err());
    assert_solves(&saved.rebudget(&Budget::new()), &arena);

    assert!(solution.best_line(&start).is_err() && tablebase.best_line(&start).is_err());
    assert_solves(&solution.rebudget(&Budget::new()), &arena);
}

#[test]
fn a_rare_drawn_final_is_checked_on_opening() {
    use crate::support::Node;
    let (file, count) = (tempfile::NamedTempFile::new().unwrap(), 60_000);
    let mut nodes: Vec<_> =
        (1..count).map(|next| Node::Turn(attractor::Player::One, vec![next])).collect();
    nodes.push(Node::Final(0));
    let mut arena = TestArena { nodes, ..TestArena::default() };
    solve(&arena).unwrap().save(&file, "").unwrap();
    arena.nodes[count - 1] = Node::Final(1);
    let refusal = problem(SavedSolution::open(&arena, &file, "", &Budget::new()));
    assert!(matches!(refusal, FileProblem::OtherRules(_)));
}
