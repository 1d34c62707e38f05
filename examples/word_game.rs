//! Quart de singe and Ghost, on any word list.

mod common;

use std::path::PathBuf;
use std::process::ExitCode;

use attractor::games::word_game::{Accents, ListOptions, Prefix, WordGame, WordList};
use attractor::{Game, Sheet, Solver};
use clap::Parser;
use common::{Flags, Job, Method, Report, Show};

const FIVE_WORDS: &str = "arbre, arbres, bob, boum, bis";

/// Solves a word game: players add a letter in turn, and whoever cannot loses.
#[derive(Parser)]
struct Args {
    /// The words, split by line ends, commas, semicolons or tabs [default: five French words]
    file: Option<PathBuf>,
    /// The letters played so far
    #[arg(long, value_name = "LETTERS", default_value = "")]
    prefix: String,
    /// Play Ghost: completing a word of four letters or more loses
    #[arg(long)]
    ghost: bool,
    /// Tell É from E
    #[arg(long)]
    keep_accents: bool,
    /// The letters that are not accented forms of others, as in ÅÄÖ [default: judged from the list]
    #[arg(long)]
    letters: Option<String>,
    /// Leave out proper nouns and abbreviations: the entries with a capital letter
    #[arg(long)]
    no_names: bool,
    #[command(flatten)]
    flags: Flags,
}

impl Show for WordGame {
    fn board(&self, prefix: &Prefix) -> String {
        format!("{}_", self.spell(prefix))
    }

    fn read(&self, typed: &str) -> String {
        self.fold(typed)
    }

    /// Letters need no commas.
    fn after(&self, start: &Prefix, typed: &[String]) -> common::Result<Prefix> {
        let letters = typed.iter().map(|letters| letters.trim());
        Ok(self.position(&letters.fold(self.spell(start), |word, letters| word + letters))?)
    }

    fn write_line(&self, start: &Prefix, line: &[char]) -> String {
        self.spell(start).chars().chain(line.iter().copied()).collect()
    }

    /// How to punish each letter that loses.
    fn extend_report(
        &self,
        solver: &dyn Solver<Self>,
        start: &Prefix,
        report: &mut Report,
    ) -> common::Result {
        if !report.json.contains_key("winning") {
            report.set_winning(self, start, &solver.winning_moves(start)?);
        }
        if !report.is_text || self.outcome(start).is_some() {
            return Ok(());
        }
        let opponent = !self.player(start);
        for (letter, next) in self.successors(start) {
            if solver.wins(&next, opponent)? {
                let lines = Sheet::smallest(solver, &next)?.lines()?;
                let words: Vec<_> = lines.iter().map(|line| self.write_line(&next, line)).collect();
                report.lines.push(format!("{opponent} answers {letter} with {}", words.join(" ")));
            }
        }
        Ok(())
    }
}

/// Says what was made of the file, where that could surprise.
fn describe(list: &WordList) {
    if let Some(header) = list.header() {
        common::note(format_args!("Left out as a table's header: {header:?}"));
    }
    if !list.own_letters().is_empty() {
        common::note(format_args!("Letters of their own (see --letters): {}", list.own_letters()));
    }
    let (count, first) = (list.skipped(), list.first_skipped());
    if count > 0 {
        let named: Vec<_> = first.iter().map(|entry| format!("{entry:?}")).collect();
        common::note(format_args!(
            "Entries skipped for holding more than letters: {count} ({}{})",
            named.join(", "),
            if count > first.len() { ", ..." } else { "" }
        ));
    }
}

fn run(args: Args) -> common::Result {
    let Args { file, prefix, ghost, keep_accents, letters, no_names, mut flags } = args;
    let text = file.map_or(Ok(FIVE_WORDS.into()), |file| flags.read_input(&file))?;
    let accents = if keep_accents { Accents::Keep } else { Accents::Fold };
    let mut options = ListOptions::new(accents).names(!no_names);
    if let Some(letters) = letters {
        options = options.letters(letters);
    }
    let list = WordList::parse_with(&text, &options)?;
    drop(text);
    describe(&list);
    let (name, game) = if ghost {
        ("Ghost", WordGame::ghost(&list)?)
    } else {
        ("Quart de singe", WordGame::new(&list))
    };

    let mut label = format!("{name} on {} words", game.words());
    if flags.save.is_some() || flags.load.is_some() {
        label += &format!(" ({})", common::fingerprint(list.iter()));
    }
    // The sheet is part of the usual answer, but would spoil a game and narrow a picture.
    let is_drawn = flags.handouts.dot.is_some() || flags.handouts.html.is_some();
    flags.handouts.sheet |= !flags.json && !flags.play && !is_drawn;
    // A search of a word list always ends soon.
    flags.handouts.sheet_time = std::time::Duration::MAX;
    let method = if game.words() < 1000 { Method::Attractor } else { Method::Minmax };
    Job { start: game.position(&prefix)?, method, ..Job::new(&game, label) }.run(&flags)
}

fn main() -> ExitCode {
    common::exit(run(Args::parse()))
}
