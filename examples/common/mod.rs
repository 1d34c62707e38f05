//! What all the examples share: their flags, and what is done with a game.

#![allow(dead_code, reason = "no example needs all of it")]

#[cfg(feature = "games")]
pub mod connect_four;
pub mod files;
mod flags;
mod handouts;
mod questions;
mod report;
mod show;

use std::fmt::Display;
use std::io::{ErrorKind, stdin, stdout};
use std::process::ExitCode;
use std::time::Instant;

use attractor::play::{Level, Session};
use attractor::{
    Budget, Error, FileProblem, Game, Indexed, Minmax, Outcome, Payoff, SavedSolution,
    SavedTablebase, Solver, Tablebase,
};

#[allow(unused_imports, reason = "no example needs all of it")]
pub use flags::{Flags, Limits, Method, number, seconds};
use questions::Questions;
pub use report::Report;
pub use show::{Heuristic, Show};
use show::{counted, title};

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

type AnySolver<'g, G, P> = Box<dyn Solver<G, P> + 'g>;

/// The solver that the flags choose.
pub enum Chosen<'g, G: Game<P>, P: Payoff> {
    Table(AnySolver<'g, G, P>),
    Search(Box<Minmax<'g, G, P>>),
}

impl<G: Game<P>, P: Payoff> Chosen<'_, G, P> {
    pub fn get(&self) -> &dyn Solver<G, P> {
        match self {
            Self::Table(table) => &**table,
            Self::Search(minmax) => &**minmax,
        }
    }
}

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
        let (start, other_starts) =
            (self.game.after(&self.start, &flags.moves)?, self.other_starts.clone());
        let job = &Job { start, other_starts, label: self.label.clone(), ..*self };
        let (began, (budget, spinner)) = (Instant::now(), flags.limits.budget(flags.play));
        let solver = job.solver(flags, &budget, tablebase)?;
        let search = if let Chosen::Search(minmax) = &solver { Some(&**minmax) } else { None };
        let questions = Questions { job, solver: solver.get(), flags, began };
        let report = Report::new(&questions, search);
        spinner.finish_and_clear();
        report?.print(flags.json)?;
        if flags.play { job.play(solver.get(), flags) } else { Ok(()) }
    }

    fn play(&self, solver: &dyn Solver<G, P>, flags: &Flags) -> Result {
        let mut session = Session::new(solver)
            .state_labels(|state| self.game.board(state))
            .move_labels(|action| self.game.write(action))
            .spelling(|typed| self.game.read(typed));
        if flags.level.is_some() || flags.seed.is_some() {
            let opponent = Level::new(solver, flags.level.unwrap_or(10))?;
            session = session.against(opponent, flags.seed.unwrap_or_else(|| fastrand::u64(..)));
        }
        match session.run(&self.start, stdin().lock(), stdout()) {
            Err(Error::Io(error)) => Err(error.into()),
            outcome => Ok(outcome.map(drop)?),
        }
    }

    fn starts(&self) -> impl Iterator<Item = G::State> {
        [&self.start].into_iter().chain(&self.other_starts).cloned()
    }

    pub fn solver(
        &self,
        flags: &Flags,
        budget: &Budget,
        tablebase: impl Fn(&Budget) -> Result<AnySolver<'g, G, P>>,
    ) -> Result<Chosen<'g, G, P>> {
        flags.protect_files()?;
        if let Some(path) = &flags.load {
            return match SavedSolution::open_parts(
                self.game,
                files::files_at(path)?,
                &self.file_label(flags),
                budget,
            ) {
                Err(Error::File { problem: FileProblem::OtherKind(_), .. }) => {
                    tablebase(budget).map(Chosen::Table)
                }
                saved => Ok(Chosen::Table(Box::new(saved?))),
            };
        }
        match self.method(flags) {
            Method::Minmax if flags.save.is_some() => {
                Err("minmax has no table to save: choose another --solver".into())
            }
            Method::Minmax => Ok(Chosen::Search(Box::new(Minmax::with_budget(self.game, budget)))),
            Method::Tablebase => tablebase(budget).map(Chosen::Table),
            Method::Attractor => {
                let solution = attractor::solve_from(self.game, self.starts(), budget)?;
                flags
                    .save
                    .iter()
                    .try_for_each(|path| solution.save(path, &self.file_label(flags)))?;
                Ok(Chosen::Table(Box::new(solution)))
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
