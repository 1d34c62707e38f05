//! What all the examples share: their flags, and what is done with a game.

#![allow(dead_code, reason = "no example needs all of it")]

#[cfg(feature = "games")]
pub mod connect_four;
pub mod files;
mod flags;
mod play;
mod report;

use std::fmt::Display;
use std::io::ErrorKind;
use std::process::ExitCode;

use attractor::{
    Budget, Error, FileProblem, Game, Indexed, Minmax, Outcome, Payoff, SavedSolution,
    SavedTablebase, Solver, Tablebase,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

#[allow(unused_imports, reason = "no example needs all of it")]
pub use flags::{Flags, Limits, Method, number, seconds};
pub use report::Report;

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// How a game is put before a person.
pub trait Show<P: Payoff = Outcome>:
    Game<P, Move: Display, State: Serialize + DeserializeOwned>
{
    /// A position as text.
    fn board(&self, state: &Self::State) -> String;

    /// A move as it is typed.
    fn write(&self, action: &Self::Move) -> String {
        action.to_string()
    }

    /// What a person typed, as [`write`](Self::write) would put it.
    fn read(&self, typed: &str) -> String {
        typed.into()
    }

    /// A line of play from `start`.
    fn write_line(&self, _start: &Self::State, line: &[Self::Move]) -> String {
        line.iter().map(|action| self.write(action)).collect::<Vec<_>>().join(" ")
    }

    /// Adds what is particular to this game.
    fn extend_report(&self, _: &dyn Solver<Self, P>, _start: &Self::State, _: &mut Report) -> Result
    where
        Self: Sized,
    {
        Ok(())
    }
}

type AnySolver<'g, G, P> = Box<dyn Solver<G, P> + 'g>;

/// One position of one game.
pub struct Job<'g, G: Game<P>, P: Payoff = Outcome> {
    pub game: &'g G,
    /// Names the game and all its parameters: the title, and the label of a saved file.
    pub label: String,
    pub start: G::State,
    /// Further positions that the attractor should solve.
    pub other_starts: Vec<G::State>,
    /// The solver for when the flags name none.
    pub method: Method,
}

impl<'g, G: Show<P>, P: Payoff> Job<'g, G, P> {
    pub fn new(game: &'g G, label: String) -> Self {
        Self {
            game,
            label,
            start: game.start(),
            other_starts: Vec::new(),
            method: Method::Attractor,
        }
    }

    /// Does what the flags ask.
    pub fn run(&self, flags: &Flags) -> Result {
        self.run_with(flags, |_| {
            Err("this game has no tablebase: try quixo, dominoes or tic_tac_toe".into())
        })
    }

    /// The same, for a game that has a tablebase.
    pub fn run_indexed(&self, flags: &Flags) -> Result
    where
        G: Indexed<P>,
    {
        self.run_with(flags, |budget| {
            if let Some(path) = &flags.load {
                return Ok(Box::new(SavedTablebase::open(
                    self.game,
                    path,
                    &self.file_label(flags),
                    budget,
                )?));
            }
            let tablebase = Tablebase::solve(self.game, budget)?;
            flags.save.iter().try_for_each(|path| tablebase.save(path, &self.file_label(flags)))?;
            Ok(Box::new(tablebase))
        })
    }

    fn run_with(
        &self,
        flags: &Flags,
        tablebase: impl Fn(&Budget) -> Result<AnySolver<'g, G, P>>,
    ) -> Result {
        let (budget, spinner) = flags.limits.budget(flags.play);
        let solver = self.solver(flags, &budget, tablebase)?;
        let report = Report::new(self, &*solver, flags);
        spinner.finish_and_clear();
        report?.print(flags.json)?;
        if flags.play { play::play(&*solver, &self.start) } else { Ok(()) }
    }

    pub fn solver(
        &self,
        flags: &Flags,
        budget: &Budget,
        tablebase: impl Fn(&Budget) -> Result<AnySolver<'g, G, P>>,
    ) -> Result<AnySolver<'g, G, P>> {
        flags.protect_files()?;
        if let Some(path) = &flags.load {
            return match SavedSolution::open_parts(
                self.game,
                files::files_at(path)?,
                &self.file_label(flags),
                budget,
            ) {
                Err(Error::File { problem: FileProblem::OtherKind(_), .. }) => tablebase(budget),
                saved => Ok(Box::new(saved?)),
            };
        }
        match self.method(flags) {
            Method::Minmax if flags.save.is_some() => {
                Err("minmax has no table to save: choose another --solver".into())
            }
            Method::Minmax => Ok(Box::new(Minmax::with_budget(self.game, budget))),
            Method::Tablebase => tablebase(budget),
            Method::Attractor => {
                let starts = [&self.start].into_iter().chain(&self.other_starts).cloned();
                let solution = attractor::solve_from(self.game, starts, budget)?;
                flags
                    .save
                    .iter()
                    .try_for_each(|path| solution.save(path, &self.file_label(flags)))?;
                Ok(Box::new(solution))
            }
        }
    }

    fn method(&self, flags: &Flags) -> Method {
        let needs_table = flags.save.is_some() && self.method == Method::Minmax;
        flags.solver.unwrap_or(if needs_table { Method::Attractor } else { self.method })
    }

    fn file_label(&self, flags: &Flags) -> String {
        file_label(&self.label, flags.no_symmetry)
    }
}

pub fn file_label(label: &str, no_symmetry: bool) -> String {
    format!("{label}{}", if no_symmetry { ", no symmetry" } else { "" })
}

/// A short name for the contents of a file, so that a saved solution fits no other.
pub fn fingerprint<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    let mut checksum = crc32fast::Hasher::new();
    parts
        .into_iter()
        .flat_map(|part| [part, "\n"])
        .for_each(|part| checksum.update(part.as_bytes()));
    format!("{:08x}", checksum.finalize())
}

/// Prints an error, if there is one, and gives the exit code.
pub fn exit(result: Result) -> ExitCode {
    match result {
        // The reader has seen enough, as with `| head`.
        Err(error)
            if error
                .downcast_ref()
                .is_some_and(|it: &std::io::Error| it.kind() == ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            note(format_args!("error: {error}"));
            ExitCode::FAILURE
        }
        Ok(()) => ExitCode::SUCCESS,
    }
}

/// Writes to standard error. Unlike `eprintln!`, it does not panic if that is closed.
pub fn note(text: impl Display) {
    use std::io::Write;
    let _ = writeln!(std::io::stderr(), "{text}");
}
