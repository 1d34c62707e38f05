//! A game graph typed in TOML.

#[path = "../common/mod.rs"]
mod common;
mod file;

use std::collections::HashSet;
use std::path::PathBuf;
use std::process::ExitCode;

use attractor::{Arena, Game, Player, Score, Solver};
use clap::Parser;
use common::{Flags, Job, Report, Show};
use file::{ArenaFile, Position};
use serde_json::Map;

const SEVEN_POSITIONS: &str = r#"
start = "a"
one = { a = ["b", "d"], c = ["d"], e = ["f"] }
two = { b = ["c", "e"], d = ["e", "g"] }
finals = { f = 1, g = -1 }
"#;

/// Solves a game graph. [one] and [two] list each player's positions with their successors,
/// [finals] gives scores for One, and `start` names the first position.
#[derive(Parser)]
struct Args {
    /// The arena, in TOML [default: one of seven positions]
    file: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

/// A state is a position's place in the file, and a move is the position that it leads to.
struct TypedArena {
    file: ArenaFile,
}

impl Game<Score> for TypedArena {
    type State = usize;
    type Move = usize;

    fn start(&self) -> usize {
        self.file.start
    }

    fn player(&self, &position: &usize) -> Player {
        match self.file.positions[position] {
            Position::Turn(player, _) => player,
            Position::Final(_) => Player::One,
        }
    }

    fn successors(&self, &position: &usize) -> impl Iterator<Item = (usize, usize)> {
        let nexts = if let Position::Turn(_, nexts) = &self.file.positions[position] {
            &nexts[..]
        } else {
            &[]
        };
        let mut seen = HashSet::new();
        nexts.iter().filter(move |&&next| seen.insert(next)).map(|&next| (next, next))
    }

    fn outcome(&self, &position: &usize) -> Option<Score> {
        if let Position::Final(outcome) = self.file.positions[position] {
            Some(outcome)
        } else {
            None
        }
    }
}

impl Show<Score> for TypedArena {
    fn board(&self, position: &usize) -> String {
        self.write(position)
    }

    /// The file gives each position one mover.
    fn name(&self, position: &usize) -> String {
        self.write(position)
    }

    fn write(&self, &position: &usize) -> String {
        self.file.names[position].clone()
    }

    /// Each player's attractor of the finals that they win.
    fn extend_report(
        &self,
        solver: &dyn Solver<Self, Score>,
        _: &usize,
        report: &mut Report,
    ) -> common::Result {
        let arena = Arena::explore(self, 0..self.file.names.len(), solver.budget())?;
        let mut attractors = Map::new();
        for player in [Player::One, Player::Two] {
            let winner = |it: &usize| Player::ahead_at(self.outcome(it)?.0);
            let attractor = arena.attractor(player, |position| winner(position) == Some(player))?;
            let mut ranks: Vec<_> =
                attractor.iter().map(|(it, rank)| (self.write(it), rank)).collect();
            ranks.sort_by_key(|&(_, rank)| rank);
            let words: Vec<_> = ranks.iter().map(|(name, rank)| format!("{name} {rank}")).collect();
            let list = if words.is_empty() { "empty".into() } else { words.join(", ") };
            report.lines.push(format!("{player}'s attractor, with ranks: {list}"));
            attractors.insert(player.to_string().to_lowercase(), ranks.into_iter().collect());
        }
        report.json.insert("attractors".into(), attractors.into());
        Ok(())
    }
}

fn run(Args { file, flags }: Args) -> common::Result {
    let text = file.map_or(Ok(SEVEN_POSITIONS.into()), |file| flags.read_input(&file))?;
    let game = TypedArena { file: ArenaFile::parse(&text)? };
    let count = game.file.names.len();
    let mut label = format!("An arena of {count} positions");
    if flags.save.is_some() || flags.load.is_some() {
        label += &format!(" ({})", common::fingerprint([game.file.outline().as_str()]));
    }
    // A saved arena holds every position, so that --all works when it is loaded.
    let other_starts =
        if flags.study.all || flags.save.is_some() { (0..count).collect() } else { Vec::new() };
    Job { other_starts, ..Job::new(&game, label) }.run(&flags)
}

fn main() -> ExitCode {
    common::exit(run(Args::parse()))
}
