//! Connect Four, one position at a time or in batches.

mod common;

use std::io::{BufRead, Write};
use std::process::ExitCode;

use attractor::Game;
use attractor::games::ConnectFour;
use clap::Parser;
use common::connect_four::{Size, Width};
use common::{Flags, Job, Method};

/// Solves Connect Four. One is X. A move is a column, and --moves needs no commas: 4453.
#[derive(Parser)]
struct Args {
    /// Columns x rows [default: 7x6 with --moves or --batch, otherwise 4x4]
    #[arg(long)]
    size: Option<Size>,
    /// Read a position from each line of standard input, and print it with its benchmark score
    #[arg(long, conflicts_with_all = ["moves", "json", "play", "Study", "Handouts"])]
    batch: bool,
    #[command(flatten)]
    flags: Flags,
}

fn run(args: Args) -> common::Result {
    let is_usual = args.batch || !args.flags.moves.is_empty();
    let size = args.size.unwrap_or(if is_usual { Size::USUAL } else { Size::SMALL });
    match size.game(args.flags.no_symmetry) {
        Ok(narrow) => solve(narrow, size, args),
        Err(_) => solve(size.wide_game(args.flags.no_symmetry)?, size, args),
    }
}

fn solve(
    (game, label): (ConnectFour<impl Width>, String),
    size: Size,
    Args { batch, flags, .. }: Args,
) -> common::Result {
    let method = if size.columns * size.rows <= 16 { Method::Attractor } else { Method::Minmax };
    let job = Job { method, ..Job::new(&game, label) };
    if batch { solve_batch(&job, &flags) } else { job.run(&flags) }
}

fn solve_batch(job: &Job<ConnectFour<impl Width>>, flags: &Flags) -> common::Result {
    let (budget, spinner) = flags.limits.budget(false);
    let solver = job.solver(flags, &budget, |_| Err("Connect Four has no tablebase".into()))?;
    let solver = solver.get();
    for (number, line) in (1..).zip(lines(std::io::stdin().lock())) {
        let on_line = |error: &dyn std::fmt::Display| format!("line {number}: {error}");
        let line = line.map_err(|error| on_line(&error))?;
        let line = line.trim_start_matches('\u{feff}').trim_end();
        // An empty row is no question, and a space and a score is the empty board.
        let is_score = |text: &str| text.parse().is_ok_and(|score: i32| score.abs() <= 64);
        let moves = match line.split_whitespace().next() {
            None => continue,
            Some(_) if line.strip_prefix(' ').is_some_and(is_score) => "",
            Some(moves) => moves,
        };
        let board = job.game.position(moves).map_err(|error| on_line(&error))?;
        let score = if flags.score_only {
            solver.score(&board)? * job.game.player(&board).sign()
        } else {
            job.game.benchmark_score(&board, solver.value(&board)?)
        };
        spinner.suspend(|| writeln!(std::io::stdout(), "{moves} {score}"))?;
    }
    Ok(())
}

/// Lines that end in LF, CRLF or CR, each as soon as it has come, so that a program can converse.
fn lines(input: impl BufRead) -> impl Iterator<Item = common::Result<String>> {
    let (mut bytes, mut previous) = (input.bytes().peekable(), 0);
    std::iter::from_fn(move || {
        if previous == b'\r' {
            bytes.next_if(|byte| matches!(byte, Ok(b'\n')));
        }
        bytes.peek()?;
        let is_in_line = |byte: &std::io::Result<u8>| {
            previous = *byte.as_ref().unwrap_or(&0);
            !matches!(previous, b'\r' | b'\n')
        };
        let line = bytes.by_ref().take_while(is_in_line).collect::<Result<Vec<u8>, _>>();
        Some(line.map_err(Into::into).and_then(|line| {
            Ok(String::from_utf8(line).map_err(|_| "not valid UTF-8 text: save it as UTF-8")?)
        }))
    })
}

fn main() -> ExitCode {
    common::exit(run(Args::parse()))
}
