//! Races Grundy values against `igsolve` and `ogsolve`, by Piotr Beling, on one thread.

#[allow(dead_code, reason = "only some of it is needed here")]
#[path = "race/run.rs"]
mod run;

use std::path::{Path, PathBuf};
use std::time::Instant;

use attractor::Budget;
use attractor::games::Cram;
use attractor::impartial::{Grundy, HeapGame, HeapTable};
use clap::Parser;
use run::Run;

/// No run of a peer may take longer than this, in seconds.
const PATIENCE: f64 = 600.0;

#[derive(Parser)]
struct Race {
    #[arg(long, value_name = "PROGRAM")]
    igsolve: Option<PathBuf>,
    #[arg(long, value_name = "PROGRAM")]
    ogsolve: Option<PathBuf>,
    /// The Cram boards
    #[arg(long, value_delimiter = ',', default_value = "4x9,5x7,3x13,5x8,4x11")]
    boards: Vec<String>,
    /// The octal games, each with its largest heap. None has a known period to stop at
    #[arg(
        long,
        value_delimiter = ',',
        default_value = "0.6:1000000,0.161:1000000,0.007:100000,0.106:5000000"
    )]
    codes: Vec<String>,
    /// Solves one board or game, as our side of a race
    #[arg(long, hide = true)]
    ours: Option<String>,
}

fn solve(work: &str) -> attractor::Result<String> {
    if let Some((rows, columns)) = work.split_once('x') {
        let rules = Cram::new(rows.parse().unwrap(), columns.parse().unwrap())?;
        return Ok(Grundy::new(&rules).value(&[rules.board()])?.to_string());
    }
    let (code, up_to) = work.split_once(':').unwrap();
    let up_to = up_to.parse().unwrap();
    let table = HeapTable::solve(&HeapGame::octal(code)?, up_to, &Budget::new())?;
    // Fletcher's checksum of all the values, which `ogsolve` prints too.
    let (mut low, mut high) = (0u16, 0u16);
    for heap in 0..=up_to {
        low = low.wrapping_add(table.value(&[heap])? as u16);
        high = high.wrapping_add(low);
    }
    Ok(format!("{:X}", u32::from(high) << 16 | u32::from(low)))
}

/// The peer's best run over `settings`. Its answer is the word after `label`.
fn race(work: &str, peer: &Path, settings: &[String], label: &str) {
    let (folder, peer) = (tempfile::tempdir().unwrap(), std::path::absolute(peer).unwrap());
    let run = |program: &Path, arguments: &str, most| {
        run::run(folder.path(), program, arguments, "", most)
    };
    let mut best: Option<(Run, &String)> = None;
    for setting in settings {
        let most_seconds = best.as_ref().map_or(PATIENCE, |(run, _)| run.seconds);
        let run = run(&peer, setting, most_seconds);
        if best.is_none() || !run.was_stopped && run.seconds < most_seconds {
            best = Some((run, setting));
        }
    }
    let (mut theirs, setting) = best.unwrap();
    let answer = theirs.output.split_once(label).and_then(|it| it.1.split_whitespace().next());
    theirs.output = answer.unwrap_or_default().into();
    let ours = run(&std::env::current_exe().unwrap(), &format!("--ours {work}"), PATIENCE);
    let name = format!("`{} {setting}`", peer.file_name().unwrap().display());
    run::print_checked_row(work, &name, &theirs, &ours);
}

fn time_kayles() -> attractor::Result<()> {
    let (kayles, rows) = (HeapGame::octal("0.77")?, Vec::from_iter(1..=1000));
    let started = Instant::now();
    let by_table = HeapTable::solve(&kayles, 1000, &Budget::new())?.winning_moves(&rows)?;
    let (table_time, started) = (started.elapsed(), Instant::now());
    assert_eq!(Grundy::new(&kayles).winning_moves(&rows)?, by_table);
    println!(
        "\nKayles rows of 1 to 1000 pins have {} winning moves: {table_time:.1?} by HeapTable, {:.1?} by Grundy",
        by_table.len(),
        started.elapsed()
    );
    Ok(())
}

fn main() -> attractor::Result<()> {
    let Race { igsolve, ogsolve, boards, codes, ours } = Race::parse();
    if let Some(work) = ours {
        print!("{}", solve(&work)?);
        return Ok(());
    }
    run::print_header();
    for (igsolve, board) in
        igsolve.iter().flat_map(|it| boards.iter().map(move |board| (it, board)))
    {
        let (rows, columns) = board.split_once('x').unwrap();
        let mut settings = Vec::new();
        for method in ["br-asp-set", "lvb"] {
            for table in ["hash-map", "succinct --tt_size 1"] {
                for (a, b) in [(columns, rows), (rows, columns)] {
                    settings.push(format!("-m {method} --tt {table} cram {a} {b}"));
                }
            }
        }
        race(board, igsolve, &settings, "Nimber of initial position:");
    }
    for (ogsolve, game) in ogsolve.iter().flat_map(|it| codes.iter().map(move |game| (it, game))) {
        let (code, up_to) = game.split_once(':').unwrap();
        let settings =
            ["rc2", "rc2s", "rc", "rcs", "naive"].map(|it| format!("{code} -n {up_to} -m {it}"));
        race(game, ogsolve, &settings, "checksum:");
    }
    time_kayles()
}
