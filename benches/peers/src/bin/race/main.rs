//! Builds both sides, races them one at a time, and prints a Markdown table.

mod plain;
mod reachability;
mod run;
mod searches;
mod tables;
mod whole_games;

use std::path::{Path, PathBuf};
use std::process::Command;

use clap::Parser;
use run::{Run, run};

/// No run may take longer than this, in seconds.
const PATIENCE: f64 = 600.0;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Group {
    ConnectFour,
    Dominoes,
    NoHooks,
    Kalah,
    Lookahead,
    Memo,
    Words,
    Plain,
    Quixo,
    Morris,
    Dobutsu,
    Chess,
    Graph,
    Cluster,
}

/// Races attractor against its peers. Those that are not on crates.io race only if given by path.
#[derive(Parser)]
struct Race {
    /// The races to run [default: all]
    groups: Vec<Group>,
    /// The seed of the random Connect Four positions
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The folder of Pascal Pons's test sets, such as Test_L1_R1
    #[arg(long, value_name = "FOLDER")]
    test_sets: Option<PathBuf>,
    /// A folder of builds of c4, named as in c4-7x6-64m-1t, that read moves and print `MOVES SCORE`
    #[arg(long, value_name = "FOLDER")]
    c4: Option<PathBuf>,
    /// Pascal Pons's solver, with no opening book
    #[arg(long, value_name = "PROGRAM")]
    pons: Option<PathBuf>,
    #[arg(long, value_name = "PROGRAM")]
    obsequi: Option<PathBuf>,
    #[arg(long, value_name = "PROGRAM")]
    gamesman: Option<PathBuf>,
    #[arg(long, value_name = "PROGRAM")]
    oink: Option<PathBuf>,
    /// Malom's solver, built for strong solutions, with its tables of moves in the working folder
    #[arg(long, value_name = "PROGRAM")]
    malom: Option<PathBuf>,
    #[arg(long, value_name = "PROGRAM")]
    gentb: Option<PathBuf>,
    #[arg(long, value_name = "PROGRAM")]
    rtbgen: Option<PathBuf>,
    /// A Python script that solves the word list given as its argument
    #[arg(long, value_name = "SCRIPT")]
    word_baseline: Option<PathBuf>,
    #[arg(long, value_name = "FILE", default_value = "/usr/share/dict/french")]
    words: PathBuf,
    #[arg(skip)]
    scratch: PathBuf,
}

fn package() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

impl Race {
    /// `line` is the example's name and its arguments.
    fn example(&self, line: &str, input: &str) -> Run {
        let (name, arguments) = line.split_once(' ').unwrap();
        run(
            &self.scratch,
            &package().join("../../target/release/examples").join(name),
            arguments,
            input,
            PATIENCE,
        )
    }

    fn ours(&self, job: &str) -> Run {
        run(&self.scratch, &package().join("target/release/ours"), job, "", PATIENCE)
    }

    fn rival(&self, job: &str, input: &str, most_seconds: f64) -> Run {
        run(
            &self.scratch,
            &package().join("target/native/release/rivals"),
            job,
            input,
            most_seconds,
        )
    }

    fn program(&self, path: &Path, arguments: &str, input: &str) -> Run {
        run(&self.scratch, &absolute(path), arguments, input, PATIENCE)
    }
}

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap()
}

/// We are built as a user would build us, and the peers for this very CPU.
fn build() {
    for (arguments, flags) in [
        (
            "--manifest-path ../../Cargo.toml --target-dir ../../target --features cluster \
             --example cluster --example connect_four --example dominoes --example morris \
             --example quixo --example word_game",
            "",
        ),
        ("--target-dir target --bin ours --bin plain --bin tables", ""),
        ("--target-dir target/native --bin rivals", "-C target-cpu=native"),
    ] {
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args(["build", "--release", "--quiet"])
            .args(arguments.split(' '))
            .env("RUSTFLAGS", flags);
        assert!(cargo.current_dir(package()).status().unwrap().success());
    }
}

fn main() {
    let scratch = tempfile::tempdir().unwrap();
    let race = Race { scratch: scratch.path().into(), ..Race::parse() };
    build();
    run::print_header();
    let all = <Group as clap::ValueEnum>::value_variants();
    for group in if race.groups.is_empty() { all } else { &race.groups } {
        match group {
            Group::ConnectFour => race.connect_four(),
            Group::Dominoes => race.dominoes(),
            Group::NoHooks => race.no_hooks(),
            Group::Kalah => race.kalah(),
            Group::Lookahead => race.lookahead(),
            Group::Memo => race.memo(),
            Group::Words => race.word_game(),
            Group::Plain => race.plain(),
            Group::Quixo => race.quixo(),
            Group::Morris => race.morris(),
            Group::Dobutsu => race.dobutsu(),
            Group::Chess => race.chess(),
            Group::Graph => race.graph(),
            Group::Cluster => race.cluster(),
        }
    }
}
