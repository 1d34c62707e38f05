//! Saved files give the right answer or an error that names the cause.

use std::fs;
use std::path::Path;
use std::time::Instant;

use attractor::games::{Dominoes, Kalah, Matchsticks, Quixo, TicTacToe};
use attractor::{
    Budget, Error, FileProblem, Game, Result, SavedSolution, SavedTablebase, Score, Solver,
    Tablebase, Value, solve, solve_from,
};
use proptest::prelude::*;

use crate::solvers::assert_solves;
use crate::support::{TestArena, arenas, cases};

fn problem<T: std::fmt::Debug>(result: Result<T>) -> FileProblem {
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
    assert!(matches!(edited(&|bytes| bytes[8] = 2), FileProblem::NewerVersion(2)));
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
fn a_failed_save_leaves_the_old_file_whole() {
    #[derive(Clone, Debug, PartialEq, Eq, Hash)]
    struct Unsavable(u32);
    impl serde::Serialize for Unsavable {
        fn serialize<S: serde::Serializer>(
            &self,
            serializer: S,
        ) -> std::result::Result<S::Ok, S::Error> {
            if self.0 == 50 {
                Err(serde::ser::Error::custom("no"))
            } else {
                serializer.serialize_u32(self.0)
            }
        }
    }
    struct Countdown;
    impl Game for Countdown {
        type State = Unsavable;
        type Move = ();
        fn start(&self) -> Unsavable {
            Unsavable(1000)
        }
        fn player(&self, _: &Unsavable) -> attractor::Player {
            attractor::Player::One
        }
        fn successors(&self, state: &Unsavable) -> impl Iterator<Item = ((), Unsavable)> {
            [((), Unsavable(state.0 - 1))].into_iter()
        }
        fn outcome(&self, state: &Unsavable) -> Option<attractor::Outcome> {
            (state.0 == 0).then_some(attractor::Outcome::win(attractor::Player::One))
        }
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    fs::write(&path, "old").unwrap();
    assert!(matches!(
        problem(solve(&Countdown).unwrap().save(&path, "")),
        FileProblem::Unserialisable(_)
    ));
    assert_eq!(
        (fs::read_to_string(&path).unwrap(), fs::read_dir(&folder).unwrap().count()),
        ("old".into(), 1)
    );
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

/// These two files must open in every release. Never write them again.
#[test]
fn files_of_format_version_1_open() {
    let (files, budget) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files"), Budget::new());
    let kalah = Kalah::new(3, 2).unwrap();
    let saved = SavedSolution::open(
        &kalah,
        files.join("kalah.v1.solution"),
        "Kalah with 3 pits of 2 seeds",
        &budget,
    )
    .unwrap();
    assert!(
        solve(&kalah).unwrap().iter().all(|(board, value)| saved.value(board).unwrap() == value)
    );

    let quixo = Quixo::new(3).unwrap();
    let saved =
        SavedTablebase::open(&quixo, files.join("quixo.v1.tablebase"), "Quixo 3x3", &budget)
            .unwrap();
    assert!(
        solve(&quixo).unwrap().iter().all(|(board, value)| saved.value(board).unwrap() == value)
    );
    assert_eq!(saved.value(&quixo.start()).unwrap(), Value::win(attractor::Player::One, 7));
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

    assert!(solution.best_line(&start).is_err() && tablebase.best_line(&start).is_err());
    assert_solves(&solution.rebudget(&Budget::new()), &arena);
}
