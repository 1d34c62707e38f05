//! How a game is put before a person.

use std::fmt::Display;

use attractor::{Game, Outcome, Payoff, Solver, Viewpoint};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Report, Result};

/// A way to judge a position, for `--depth`.
pub struct Heuristic<'g, State> {
    pub name: &'static str,
    pub viewpoint: Viewpoint,
    pub judge: Box<dyn Fn(&State) -> i32 + Sync + 'g>,
}

impl<'g, State> Heuristic<'g, State> {
    pub fn new(
        name: &'static str,
        viewpoint: Viewpoint,
        judge: impl Fn(&State) -> i32 + Sync + 'g,
    ) -> Self {
        Self { name, viewpoint, judge: Box::new(judge) }
    }
}

pub trait Show<P: Payoff = Outcome>:
    Game<P, Move: Display, State: Serialize + DeserializeOwned> + Sized
{
    /// A position as text.
    fn board(&self, state: &Self::State) -> String;

    /// A position on one line, with its mover.
    fn name(&self, state: &Self::State) -> String {
        let board = self.board(state);
        let rows = board.lines().map(|row| row.split_whitespace().collect::<Vec<_>>().join(" "));
        format!("{}, {} to move", rows.collect::<Vec<_>>().join(" / "), self.player(state))
    }

    /// The number that a position comes down to, in a game of counting.
    fn total(&self, _: &Self::State) -> Option<u64> {
        None
    }

    /// A move as it is typed.
    fn write(&self, action: &Self::Move) -> String {
        action.to_string()
    }

    /// What a person typed, as [`write`](Self::write) would put it.
    fn read(&self, typed: &str) -> String {
        typed.into()
    }

    /// The position that the moves of `--moves` lead to.
    fn after(&self, start: &Self::State, typed: &[String]) -> Result<Self::State> {
        let names = typed.iter().map(|name| name.trim()).filter(|name| !name.is_empty());
        (1..).zip(names).try_fold(start.clone(), |state, (turn, name)| {
            let read =
                attractor::play::read_move(self, &state, &self.read(name), |it| self.write(it));
            read.map(|(_, next)| next).map_err(|_| {
                let fault = if self.outcome(&state).is_some() {
                    "the game is already over".into()
                } else {
                    let legal = self.successors(&state).map(|(action, _)| action);
                    format!(
                        "the legal moves are {}",
                        self.write_all(&legal.collect::<Vec<_>>()).join(" ")
                    )
                };
                format!("move {turn} of --moves, {name:?}, is illegal: {fault}").into()
            })
        })
    }

    fn write_all(&self, moves: &[Self::Move]) -> Vec<String> {
        moves.iter().map(|action| self.write(action)).collect()
    }

    /// A line of play from `start`.
    fn write_line(&self, _start: &Self::State, line: &[Self::Move]) -> String {
        self.write_all(line).join(" ")
    }

    /// The heuristics for a search from `start`. The first is the default.
    fn heuristics(&self, _start: &Self::State) -> Vec<Heuristic<'_, Self::State>> {
        Vec::new()
    }

    /// Adds what is particular to this game.
    fn extend_report(
        &self,
        _: &dyn Solver<Self, P>,
        _start: &Self::State,
        _: &mut Report,
    ) -> Result {
        Ok(())
    }
}

/// "1 word", "2 words".
pub fn counted(count: impl Display, one: &str, several: &str) -> String {
    let count = count.to_string();
    format!("{count} {}", if count == "1" { one } else { several })
}

/// A job's label as a person would say it: "1 word" for "1 words". The label itself keeps one form,
/// since saved files are known by it.
pub fn title(label: &str) -> String {
    let nouns = ["word", "row", "column", "pit", "seed", "position", "matchstick"];
    let singular = |text: String, noun| text.replace(&format!(" 1 {noun}s"), &format!(" 1 {noun}"));
    nouns.into_iter().fold(format!(" {label}"), singular)[1..].into()
}
