//! A tablebase that is solved in a folder is exact, however often it is stopped on the way.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use attractor::{Budget, Error, FileProblem, Indexed, Limit, SavedTablebase, Solver, Tablebase};
use proptest::prelude::*;

use crate::store::problem;
use crate::support::{Node, Staged, cases, staged_arenas};
use crate::tablebases::{assert_equals_attractor, large_arena, tally};

fn files_in(folder: impl AsRef<Path>) -> BTreeMap<String, Vec<u8>> {
    let read = |entry: fs::DirEntry| {
        (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap())
    };
    fs::read_dir(folder).unwrap().map(|entry| read(entry.unwrap())).collect()
}

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn a_folder_is_exact_and_resumes_to_the_same_bytes(game in staged_arenas(30), stops in any::<[u8; 2]>(), lost: u64) {
        let (whole, stopped, budget) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap(), Budget::new());
        assert_equals_attractor(&Tablebase::solve_in(&game, &whole, "arena", &budget).unwrap(), &game.arena);
        let saved = SavedTablebase::open(&game, &whole, "arena", &budget).unwrap();
        assert_equals_attractor(&saved, &game.arena);
        assert_eq!(saved.positions(), game.order.len() as u64);
        saved.verify().unwrap();
        let (counts, longest) = (saved.counts(1..).unwrap(), saved.longest_win(1..).unwrap());
        assert_eq!(([counts.won, counts.drawn, counts.lost], longest), tally(&game, 1..game.index_count()));

        for stop in stops.map(usize::from).into_iter().filter(|_| !game.order.is_empty()) {
            let limited = Budget::new().positions((stop % game.order.len()) as u64);
            let error = Tablebase::solve_in(&game, &stopped, "arena", &limited).unwrap_err();
            assert!(matches!(error, Error::Stopped { limit: Limit::Positions, .. }));
        }
        // A kill leaves a draft behind, and a person may delete any stage.
        fs::write(stopped.path().join(".attractor-stageXYZ"), "half a stage").unwrap();
        let last = format!("stage-{:03}.tablebase", game.stages().len() - 1);
        for (number, name) in files_in(&stopped).into_keys().enumerate().skip(1) {
            if lost >> number & 1 == 1 || name == last {
                fs::remove_file(stopped.path().join(name)).unwrap();
            }
        }
        assert_equals_attractor(&Tablebase::solve_in(&game, &stopped, "arena", &budget).unwrap(), &game.arena);
        assert_eq!(files_in(&stopped), files_in(&whole));
    }

    #[test]
    fn stages_are_saved_as_one_file(game in staged_arenas(30)) {
        let file = tempfile::NamedTempFile::new().unwrap();
        Tablebase::solve(&game, &Budget::new()).unwrap().save(&file, "arena").unwrap();
        assert_equals_attractor(&SavedTablebase::open(&game, &file, "arena", &Budget::new()).unwrap(), &game.arena);
    }
}

#[test]
fn threads_change_no_byte_and_share_a_small_cache() {
    let game = Staged { spread: 8, ..large_arena(5000, 300) };
    let [one, three] = [1, 3].map(|threads| {
        let folder = tempfile::tempdir().unwrap();
        Tablebase::solve_in(&game, &folder, "arena", &Budget::new().threads(threads)).unwrap();
        folder
    });
    assert!(files_in(&one) == files_in(&three));

    let (saved, tablebase) = (
        SavedTablebase::open(&game, &three, "arena", &Budget::new()).unwrap(),
        Tablebase::solve(&game, &Budget::new()).unwrap(),
    );
    assert_equals_attractor(&saved, &game.arena);
    let (saved, spots) = (saved.rebudget(&Budget::new().memory(100_000)), game.arena.spots());
    std::thread::scope(|scope| {
        for spots in spots.chunks(7000) {
            scope.spawn(|| {
                spots.iter().for_each(|it| {
                    assert_eq!(saved.value(it).unwrap(), tablebase.value(it).unwrap())
                })
            });
        }
    });
}

/// A line of 8 stages of a million indices, each of which leads only to the one before.
fn chain() -> Staged {
    let mut nodes = vec![Node::Final(1)];
    nodes.extend((0..7).map(|next| Node::Turn(attractor::Player::One, vec![next])));
    let arena = crate::support::TestArena { nodes, ..Default::default() };
    Staged { spread: 1_000_000, ..Staged::new(arena, (0..8).collect(), |place| place > 0) }
}

#[test]
fn only_the_stage_at_hand_and_what_it_needs_are_in_memory() {
    let (game, folder, budget) =
        (chain(), tempfile::tempdir().unwrap(), Budget::new().memory(2_200_000));
    assert!(matches!(
        Tablebase::solve(&game, &budget),
        Err(Error::Stopped { limit: Limit::Memory, .. })
    ));
    let cramped = Tablebase::solve_in(&game, &folder, "chain", &Budget::new().memory(1_500_000));
    assert!(matches!(cramped, Err(Error::Stopped { limit: Limit::Memory, .. })));
    assert_equals_attractor(
        &Tablebase::solve_in(&game, &folder, "chain", &budget).unwrap(),
        &game.arena,
    );
}

#[test]
fn stages_that_are_foreign_damaged_or_missing_are_named_and_left_alone() {
    let (game, folder, budget) =
        (Staged { spread: 1, ..chain() }, tempfile::tempdir().unwrap(), Budget::new());
    Tablebase::solve_in(&game, &folder, "chain", &budget).unwrap();
    fs::remove_file(folder.path().join("stage-007.tablebase")).unwrap();
    let before = files_in(&folder);
    let error = SavedTablebase::open(&game, &folder, "chain", &budget).unwrap_err().to_string();
    assert!(error.contains("stage-007.tablebase: this one of 8 stages is missing"), "{error}");

    let resume = |game: &Staged, label| problem(Tablebase::solve_in(game, &folder, label, &budget));
    assert!(matches!(resume(&game, "other"), FileProblem::OtherLabel { .. }));
    let (mut other_score, mut other_move, mut other_stages) =
        (game.clone(), game.clone(), game.clone());
    other_score.arena.nodes[0] = Node::Final(2);
    other_move.arena.nodes[5] = Node::Turn(attractor::Player::One, vec![3]);
    other_stages.ends.remove(2);
    for other in [other_score, other_move, other_stages] {
        assert!(matches!(resume(&other, "chain"), FileProblem::OtherRules(_)));
    }
    assert_eq!(files_in(&folder), before);

    let mut damaged = before["stage-006.tablebase"].clone();
    damaged[36] ^= 1;
    fs::write(folder.path().join("stage-006.tablebase"), damaged).unwrap();
    assert!(matches!(resume(&game, "chain"), FileProblem::Corrupted));
}
