//! Chess mates from an EPD file, each within a time limit, against Matefish.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use attractor::{Budget, Error, Game, Minmax, Solver, Value};
use clap::Parser;
use cozy_chess::Board;
use peers::outside::chess::{Chess, without_counters};

/// Prints how many mates are proven. Any wrong answer ends the run.
#[derive(Parser)]
struct Args {
    /// Lines of a position and `bm #N`
    file: PathBuf,
    #[arg(long, default_value_t = 1.0)]
    seconds: f64,
    #[arg(long, default_value_t = 1)]
    threads: usize,
    #[arg(long, default_value_t = 512)]
    mebibytes: usize,
    /// Ask for a mate within the stated length, not for any
    #[arg(long)]
    stated: bool,
    /// Use the hooks
    #[arg(long)]
    knowing: bool,
    /// Have each proof's strategy verified, outside the time limit
    #[arg(long)]
    verify: bool,
    /// Run Matefish instead, which always looks for the stated length
    #[arg(long, value_name = "PROGRAM")]
    matefish: Option<PathBuf>,
}

impl Args {
    fn proves(&self, game: &impl Game<State = Board>, fen: &str, moves: u32) -> bool {
        let board = without_counters(fen.parse().unwrap());
        let budget = Budget::new().threads(self.threads).memory(self.mebibytes << 20);
        let minmax =
            Minmax::with_budget(game, &budget.clone().time(Duration::from_secs_f64(self.seconds)));
        let mover = game.player(&board);
        let answer = match self.stated {
            true => minmax.is_at_least(&board, mover, Value::win(mover, 2 * moves - 1)),
            false => minmax.wins(&board, mover),
        };
        if let Err(Error::Stopped { .. }) = answer {
            return false;
        }
        assert!(answer.unwrap(), "{fen} is a mate in {moves}");
        if self.verify {
            let (strategy, value) = minmax.rebudget(&budget).strategy(&board, mover).unwrap();
            strategy.verify_value(game, value, &budget).unwrap();
        }
        true
    }
}

fn matefish_proves(program: &Path, fen: &str, moves: u32, seconds: f64) -> bool {
    let mut child =
        Command::new(program).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let options = "setoption name ProofNumberSearch value true\nsetoption name PNS Hash value 128";
    let search = format!("position fen {fen}\ngo mate {moves} movetime {}", seconds * 1000.0);
    writeln!(child.stdin.as_ref().unwrap(), "{options}\n{search}").unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut thinking = lines.take_while(|line| !line.starts_with("bestmove"));
    let is_proven = thinking.any(|line| line.contains("score mate ") && !line.contains("mate -"));
    child.kill().and_then(|()| child.wait()).unwrap();
    is_proven
}

fn main() {
    let (args, started) = (Args::parse(), Instant::now());
    let text = std::fs::read_to_string(&args.file).unwrap();
    let is_proven = |line: &&str| {
        let (fen, rest) = line.split_once(" bm #").unwrap();
        let (fen, moves) = (format!("{fen} 0 1"), rest.split(';').next().unwrap().parse().unwrap());
        match &args.matefish {
            Some(program) => matefish_proves(program, &fen, moves, args.seconds),
            None if args.knowing => args.proves(&Chess::<true>, &fen, moves),
            None => args.proves(&Chess::<false>, &fen, moves),
        }
    };
    let (proven, all) = (text.lines().filter(is_proven).count(), text.lines().count());
    println!("{proven} of {all} proven, in {:.1} s", started.elapsed().as_secs_f64());
}
