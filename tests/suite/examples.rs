//! The examples' command line. `cargo test` builds the examples before it runs these.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

/// `line` is the example's name and its arguments.
pub fn command(line: &str) -> Command {
    let (mut words, test) = (line.split_whitespace(), std::env::current_exe().unwrap());
    // How deep a test lies in the profile's folder is Cargo's own affair.
    let examples = test.ancestors().map(|folder| folder.join("examples")).find(|it| it.is_dir());
    let mut command = Command::new(examples.unwrap().join(words.next().unwrap()));
    command.args(words).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// Standard output if the example succeeds, and otherwise standard error.
pub fn run(line: &str, input: &str) -> Result<String, String> {
    let mut child =
        command(line).spawn().expect("run `cargo build --examples --all-features` first");
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

pub fn json_of(line: &str) -> Value {
    serde_json::from_str(&run(&format!("{line} --json"), "").unwrap()).unwrap()
}

fn with_file<T>(bytes: impl AsRef<[u8]>, action: impl FnOnce(&str) -> T) -> T {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    action(file.path().to_str().unwrap())
}

#[test]
fn every_example_explains_its_default() {
    for (name, sentence) in [
        ("word_game", "Two answers A with ARBRES"),
        ("matchsticks", "One wins in 11 plies"),
        ("race", "One wins in 7 plies"),
        ("tic_tac_toe", "it is a draw"),
        ("dominoes", "One wins in 7 plies"),
        ("connect_four", "it is a draw"),
        ("kalah", "One wins by 2"),
        ("quixo", "One wins in 7 plies"),
        ("arena", "Two wins in 4 plies"),
        ("hexapawn", "Different games: 134"),
        ("own_game", "One wins in 11"),
        (
            "tournament --games 3",
            "21 matchsticks  perfect              random                      3      0         0",
        ),
    ] {
        let output = run(name, "").unwrap();
        assert!(output.contains(sentence), "{output}");
    }
}

#[test]
fn the_readme_shows_the_own_game_example() {
    let program = include_str!("../../examples/own_game.rs").split_once("\n\n").unwrap().1;
    assert!(include_str!("../../README.md").contains(program));
}

#[test]
fn json_has_the_documented_keys() {
    let expected = json!({"winner": "one", "score": 1, "plies": 3, "winning": ["B"], "sheet": ["BIS", "BOB"], "positions": 14});
    assert_eq!(json_of("word_game --sheet"), expected);
    let expected =
        json!({"winner": null, "score": 0, "plies": null, "winning": [], "positions": 5478});
    assert_eq!(json_of("tic_tac_toe --no-symmetry"), expected);
    assert_eq!(json_of("matchsticks 5 --take 1,2 --sheet")["sheet"], json!(["2 1 2", "2 2 1"]));
    assert_eq!(json_of("race 21")["winning"], json!(["1"]));
    assert_eq!(json_of("dominoes 2 3")["winning"], json!(["b1"]));
    assert_eq!(json_of("connect_four --moves 4455")["plies"], 3);
    assert_eq!(json_of("arena --all")["all"]["e"], json!({"score": 1, "plies": 1}));
    for solver in ["attractor", "minmax", "tablebase"] {
        let answer = json_of(&format!("dominoes 3 4 --solver {solver} --score-only"));
        assert_eq!((&answer["winner"], &answer["plies"]), (&json!("two"), &Value::Null));
    }
}

#[test]
fn a_batch_keeps_going_past_blank_lines_and_names_a_bad_one() {
    assert_eq!(
        run("connect_four --batch", "\u{feff}4455 0\r\n\r\n44553\n").unwrap(),
        "4455 18\n44553 -18\n"
    );
    assert_eq!(run("connect_four --batch --size 4x4", " 0\n 1122 9\n").unwrap(), " 0\n1122 0\n");
    assert_eq!(run("connect_four --batch --size 5x4", "4455\r445\r").unwrap(), "4455 0\n445 1\n");
    for end in ["\n", "\r\n", "\r"] {
        let error = run("connect_four --batch", &format!("4455{end}{end}49")).unwrap_err();
        assert!(error.contains("line 3: move 2"), "{error}");
    }
}

#[test]
fn bad_input_gets_a_message_that_names_the_cause() {
    let error = |line: &str| run(line, "").unwrap_err();
    let arena = |text: &str| with_file(text, |path| error(&format!("arena {path}")));
    for (message, cause) in [
        (with_file(b"caf\xe9", |path| error(&format!("word_game {path}"))), "not valid UTF-8"),
        (with_file("", |path| error(&format!("word_game {path}"))), "empty"),
        (arena("start = 'a'\n[one]\na = ['b']"), "\"a\" moves to the unknown position \"b\""),
        (arena("start = 'a'\n[one]\na = ['a']\n[finals]\na = 1"), "\"a\" is repeated"),
        (arena("start = 'a'\n[one]\na = ['a']\na = ['a']"), "duplicate key"),
        (arena("start = 'a'\n[one]\na = []"), "\"a\" is stuck"),
        (arena("start = 'a'\n[finals]\na = 0.5"), "whole number"),
        (arena("start = 'a'\n[final]\na = 1"), "unknown key `final`"),
        (error("matchsticks --solver tablebase"), "no tablebase"),
        (error("matchsticks --threads 0"), "threads"),
        (error("matchsticks 100000000 --memory 1"), "memory limit"),
        (error("connect_four --size 7x6 --time 0.01"), "time limit"),
        (error("matchsticks 165 --sheet"), "at least 2^64 lines"),
        (error("connect_four --moves 4455 --sheet --sheet-time 0.05"), "out of reach"),
        (
            error("tic_tac_toe --moves 5,5"),
            "move 2 of --moves, \"5\", is illegal: the legal moves are 1 2",
        ),
        (error("race 2 --moves 2,1"), "already over"),
        (error("dominoes --depth 1 --heuristic luck"), "it has mobility, safe-moves, none"),
        (error("race --depth 0"), "the depth must be"),
        (error("race --puzzles 1 --plies 0"), "a puzzle takes"),
        (error("race --play --level 11"), "0..=10"),
        (error("race --dot /dev/null --html /dev/null"), "the same file"),
        (error("connect_four --batch --stats"), "cannot be used with"),
    ] {
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn files_as_people_save_them_give_the_clean_result() {
    let utf16: Vec<u8> = "\u{feff}Bob\r\nbis".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(
        with_file(utf16, |path| json_of(&format!("word_game {path} --sheet")))["sheet"],
        json!(["BIS", "BOB"])
    );
    let arena =
        "\u{feff}Start = 1\r\n\r\n[ONE]\r1 = [2, 'a \"b\"']\r\n[Finals]\n2 = 0\n'a \"b\"' = 3.0\n";
    assert_eq!(
        with_file(arena, |path| json_of(&format!("arena {path}")))["winning"],
        json!(["a \"b\""])
    );
}

#[test]
fn what_is_saved_loads_and_only_for_its_own_game() {
    for (game, other) in [
        ("kalah 2 2", "kalah 2 3"),
        ("quixo --solver tablebase", "quixo 4"),
        ("word_game", "word_game --ghost"),
    ] {
        with_file("", |path| {
            let saved = json_of(&format!("{game} --save {path}"));
            assert_eq!(
                json_of(&format!("{} --load {path}", game.replace("--solver tablebase", ""))),
                saved
            );
            assert!(run(&format!("{other} --load {path}"), "").unwrap_err().contains("saved for"));
        });
    }
}

#[test]
fn a_move_that_an_arena_lists_twice_is_one() {
    let arena = "start = 'a'\none = { a = ['b', 'b'] }\nfinals = { b = 1 }";
    assert_eq!(with_file(arena, |path| json_of(&format!("arena {path}")))["winning"], json!(["b"]));
}

#[test]
fn a_word_game_says_what_it_made_of_the_list() {
    let notes = with_file("word,uses\nål,1\nit's,2", |path| {
        command(&format!("word_game {path}")).output().unwrap().stderr
    });
    let notes = String::from_utf8(notes).unwrap();
    assert!(
        ["\"word,uses\"", ": Å", "1 (\"it's\")"].iter().all(|it| notes.contains(it)),
        "{notes}"
    );
    with_file("ål\napa\nBob", |path| {
        let winning = |flags| json_of(&format!("word_game {path} {flags}"))["winning"].clone();
        assert_eq!(winning(""), json!(["A", "B"]));
        assert_eq!(winning("--no-names"), json!(["A"]));
        assert_eq!(winning("--letters Ñ"), json!(["B"]));
    });
}

#[cfg(unix)]
#[test]
fn no_input_is_overwritten_under_any_name() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    let output = |line: &str| command(line).current_dir(&folder).output().unwrap();
    std::fs::write(at("words"), "bob").unwrap();
    std::fs::write(at("arena"), "start = 'a'\nfinals = { a = 1 }").unwrap();
    std::fs::create_dir(at("parts")).unwrap();
    assert!(output("race --save parts/a.solution").status.success());
    for (line, input) in [
        ("word_game words --save", "words"),
        ("word_game words --dot", "words"),
        ("arena arena --save", "arena"),
        ("arena arena --dot", "arena"),
        ("arena arena --html", "arena"),
        ("race --load parts/a.solution --dot", "parts/a.solution"),
        ("race --load parts --dot", "parts/a.solution"),
        ("connect_four --size 3x3 --batch --save", "words"),
    ] {
        let before = std::fs::read(at(input)).unwrap();
        std::os::unix::fs::symlink(input, at("soft")).unwrap();
        std::fs::hard_link(at(input), at("hard")).unwrap();
        for name in [input, &format!("parts/../{input}"), "soft", "hard"] {
            let mut command = command(&format!("{line} {name}"));
            if line.contains("--batch") {
                command.stdin(std::fs::File::open(at(input)).unwrap());
            }
            let message = String::from_utf8(command.current_dir(&folder).output().unwrap().stderr);
            assert!(message.unwrap().contains("would overwrite an input"), "{line} {name}");
            assert_eq!(std::fs::read(at(input)).unwrap(), before);
        }
        ["soft", "hard"].iter().for_each(|name| std::fs::remove_file(at(name)).unwrap());
    }
    assert!(!output("race --save new --dot parts/../new").status.success() && !at("new").exists());
}

#[cfg(unix)]
#[test]
fn a_picture_is_written_through_links_and_keeps_the_mode() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let [file, link] = ["file", "link"].map(|name| folder.path().join(name));
    symlink("file", &link).unwrap();
    run(&format!("race --dot {}", link.display()), "").unwrap();
    std::fs::write(&file, "old").unwrap();
    std::fs::set_permissions(&file, PermissionsExt::from_mode(0o600)).unwrap();
    run(&format!("race --dot {}", link.display()), "").unwrap();
    assert!(link.is_symlink() && std::fs::read_to_string(&file).unwrap().starts_with("digraph"));
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert!(run("race --dot /dev/stdout", "").unwrap().starts_with("digraph"));
}

#[test]
fn play_forgives_typos_gives_hints_and_undoes() {
    let output = run("matchsticks 5 --play", "three\nOne\n7\nundo\n2\nundo\n2\n").unwrap();
    assert!(
        output.contains("Type one or two")
            && output.contains("\"7\" is not a legal move")
            && output.contains("The solver wins")
    );
    let output = run("matchsticks 9 --play", "1\n2\nundo\nhint\n1\n3\n3\n").unwrap();
    assert!(output.contains("  1: One wins in 5") && output.ends_with("You win.\n"), "{output}");
    assert!(run("dominoes --play", "1\nB2\n").unwrap().contains("The solver plays"));
}

#[test]
fn play_keeps_the_result_to_itself_and_varies_with_the_seed() {
    for game in ["word_game", "arena", "race"] {
        let output = run(&format!("{game} --play"), "1\nhelp\n").unwrap();
        assert!(
            output.contains("undo") && !output.contains("One wins") && !output.contains("Two wins"),
            "{output}"
        );
        assert!(["Winning", "Best", "answers", "attractor"].iter().all(|it| !output.contains(it)));
    }
    let opening = |seed| run(&format!("tic_tac_toe --play --seed {seed}"), "two\n").unwrap();
    assert_eq!(opening(1), opening(1));
    assert!((2..6).any(|seed| opening(seed) != opening(1)));
}

#[test]
fn every_game_answers_every_question() {
    let mut puzzles = 0;
    for (game, first) in [
        ("word_game", "b"),
        ("matchsticks 9", "2"),
        ("race", "2"),
        ("tic_tac_toe", "5"),
        ("dominoes 3 3", "B1"),
        ("connect_four --size 3x3", "2"),
        ("kalah 2 2", "2"),
        ("quixo", "a1-a3"),
        ("arena", "b"),
        ("cram 2 4", "a1b1"),
        ("octal 0.77 6", "6>5"),
    ] {
        let flags = "--values --all --depth 2 --odds --stats --puzzles 1 --plies 1 --strategy";
        let answer = json_of(&format!("{game} --moves {first} {flags}"));
        let keys = |key: &str| Vec::from_iter(answer[key].as_object().unwrap().keys().cloned());
        assert_eq!(keys("values"), keys("estimates"), "{game}");
        assert_eq!(answer["positions"], keys("all").len(), "{game}");
        let best = json!({"score": answer["score"], "plies": answer["plies"]});
        assert!(answer["values"].as_object().unwrap().values().any(|it| *it == best), "{game}");
        assert!(answer["odds"]["random"].as_f64() <= answer["odds"]["likeliest_mistake"].as_f64());
        assert_eq!(answer["stats"]["games"].is_null(), game == "quixo");
        assert!(answer["strategy"].is_object());

        for puzzle in answer["puzzles"].as_array().unwrap() {
            let names = puzzle["moves"].as_array().unwrap().iter();
            let moves = names.fold(first.to_string(), |all, it| all + "," + it.as_str().unwrap());
            assert_eq!(json_of(&format!("{game} --moves {moves}"))["plies"], 1, "{game}");
            puzzles += 1;
        }
    }
    assert!(puzzles >= 8, "{puzzles}");
}

#[test]
fn a_sheet_that_cannot_be_listed_gives_way_to_the_strategy() {
    for game in ["matchsticks 100", "connect_four --moves 4455 --sheet-time 0.05"] {
        assert!(run(&format!("{game} --sheet"), "").unwrap_err().contains("--strategy"));
        with_file("", |path| {
            assert!(json_of(&format!("{game} --sheet --html {path}"))["sheet"].is_null());
            let page = crate::pictures::game_in(&std::fs::read_to_string(path).unwrap());
            assert!(page["guided"] != 0 && page["cut"].is_null());
        });
    }
}

#[test]
fn one_of_a_thing_is_not_plural() {
    assert!(
        with_file("a", |path| run(&format!("word_game {path}"), ""))
            .unwrap()
            .contains("on 1 word\n")
    );
    assert!(run("dominoes 1 11", "").unwrap().starts_with("Dominoes on 1 row and 11 columns"));
    assert!(run("race 2 --moves 2", "").unwrap().contains("The game is over: One has won."));
}

#[test]
fn a_closed_output_pipe_is_no_panic() {
    let mut child = command("matchsticks 45 --sheet").spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}
