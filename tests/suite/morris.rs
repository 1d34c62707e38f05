//! The Morris example, against the counts of Gévay and Danner's solver, Malom.

use serde_json::{Value, json};

use crate::examples::{command, json_of};

fn table(won: u64, drawn: u64, lost: u64, longest: u32) -> Value {
    json!({"won": won, "drawn": drawn, "lost": lost, "longest": longest})
}

#[test]
fn the_small_endgames_have_their_known_counts() {
    let tables = json!({
        "3-3": table(140_621, 269, 28_736, 26),
        "3-4": table(102_281, 658_117, 0, 33),
        "4-3": table(75_397, 681_906, 3_095, 32),
    });
    assert_eq!(json_of("morris"), json!({"tables": tables}));
}

#[test]
#[ignore = "takes minutes in a debug build"]
fn the_larger_endgames_have_their_known_counts() {
    let tables = &json_of("morris --endgame 5-5")["tables"];
    assert_eq!(tables["4-4"], table(159, 3_225_409, 29, 9));
    assert_eq!(tables["5-5"], table(28_819, 30_881_316, 4_289, 57));
}

/// `solve` finds the same value from the rules alone.
#[test]
fn the_opening_is_searched_over_tables_in_memory_and_on_disk() {
    let folder = tempfile::tempdir().unwrap();
    let dir = format!("--dir {}", folder.path().display());
    for storage in ["", &dir, &dir] {
        let whole = json_of(&format!("morris --whole --stones 3 {storage}"));
        assert_eq!((&whole["score"], &whole["plies"]), (&json!(1), &json!(23)));
        assert_eq!(whole["tables"], json!({"3-3": table(140_621, 269, 28_736, 26)}));
    }
}

#[test]
fn bad_endgames_are_refused() {
    for (endgame, message) in
        [("4", "such as 4-3"), ("10-3", "from 3 to 9"), ("3-x", "from 3 to 9")]
    {
        let output = command(&format!("morris --endgame {endgame}")).output().unwrap();
        assert!(!output.status.success());
        assert!(String::from_utf8_lossy(&output.stderr).contains(message));
    }
}
