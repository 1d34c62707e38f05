//! A person playing against a solver, by lines of text.

use std::fmt;
use std::io::{BufRead, Write};

use foldhash::HashMap;

use super::agent::{Agent, Dice, Perfect};
use crate::error::{Error, Result};
use crate::game::{Game, replay};
use crate::labels::{Labeller, by_debug};
use crate::moves::moves;
use crate::payoff::{Outcome, Payoff};
use crate::solver::Solver;
use crate::value::Player;
use crate::wording::margin;

/// The game is drawn if the opponent reaches a position more often, with no turn for the person.
const MOST_VISITS: u32 = 50;

const HELP: &str = "Type one of the moves listed, or:
  hint    the value of each move
  result  who wins from here with perfect play
  undo    take back your last move
  help    this list
  quit    stop playing";

/// A game between a person and a solver, over any reader and writer. It says who is winning only
/// when it is asked.
///
/// ```
/// # #[cfg(feature = "games")] {
/// use attractor::play::{Level, Session};
/// use attractor::{Game, games::Matchsticks};
///
/// let game = Matchsticks::new(3, [1, 2, 3])?;
/// let solution = attractor::solve(&game)?;
/// // In a terminal, pass `stdin().lock()` and `stdout()`.
/// let (typed, mut screen) = ("one\n3\n".as_bytes(), Vec::new());
/// Session::new(&solution)
///     .against(Level::new(&solution, 7)?, 42)
///     .state_labels(|pile| "|".repeat(pile.left as usize))
///     .run(&game.start(), typed, &mut screen)?;
/// assert!(screen.ends_with(b"You win.\n"));
/// # }
/// # Ok::<(), attractor::Error>(())
/// ```
pub struct Session<'a, G: Game<P>, S: ?Sized, P: Payoff = Outcome> {
    solver: &'a S,
    opponent: Box<dyn Agent<G, P> + 'a>,
    dice: Dice,
    state_label: Labeller<'a, G::State>,
    move_label: Labeller<'a, G::Move>,
    spelling: Box<dyn Fn(&str) -> String + 'a>,
}

enum Turn<Move> {
    Move(Move),
    Undo,
    Quit,
}

impl<'a, G: Game<P>, P: Payoff, S: Solver<G, P> + ?Sized> Session<'a, G, S, P> {
    /// A session whose opponent plays the first best move, with positions and moves written by
    /// `Debug`.
    pub fn new(solver: &'a S) -> Self {
        Self {
            solver,
            opponent: Box::new(Perfect(solver)),
            dice: Dice::new(0),
            state_label: by_debug(),
            move_label: by_debug(),
            spelling: Box::new(str::to_owned),
        }
    }

    /// Sets the opponent, such as a [`Level`](super::Level), and the seed of its dice.
    #[must_use]
    pub fn against(self, opponent: impl Agent<G, P> + 'a, seed: u64) -> Self {
        Self { opponent: Box::new(opponent), dice: Dice::new(seed), ..self }
    }

    /// Sets the text of a position.
    #[must_use]
    pub fn state_labels(self, label: impl Fn(&G::State) -> String + 'a) -> Self {
        Self { state_label: Box::new(label), ..self }
    }

    /// Sets the text of a move, as it is shown and typed.
    #[must_use]
    pub fn move_labels(self, label: impl Fn(&G::Move) -> String + 'a) -> Self {
        Self { move_label: Box::new(label), ..self }
    }

    /// Rewrites what the person types before it is [read as a move](read_move), say to drop
    /// accents.
    #[must_use]
    pub fn spelling(self, rewrite: impl Fn(&str) -> String + 'a) -> Self {
        Self { spelling: Box::new(rewrite), ..self }
    }

    /// Asks for a side, and plays one game from `start`. It gives the outcome, or `None` if the
    /// person quits or the input ends.
    ///
    /// # Errors
    ///
    /// [`Error::Io`], [`Error::IllegalMove`] if the opponent makes one, or any error of the solver
    /// or the opponent.
    pub fn run(
        &mut self,
        start: &G::State,
        input: impl BufRead,
        output: impl Write,
    ) -> Result<Option<P>> {
        let (game, mut console) = (self.solver.game(), Console { input, output });
        let Some(person) = console.choose_side(game.player(start))? else { return Ok(None) };
        // `past` holds the positions in which the person has moved, for undo.
        let (mut state, mut past, mut visits) = (start.clone(), Vec::new(), HashMap::default());
        let outcome = loop {
            console.say(format_args!("\n{}", (self.state_label)(&state)))?;
            if let Some(outcome) = game.outcome(&state) {
                break outcome;
            }
            let action = if game.player(&state) == person {
                visits.clear();
                match self.take_turn(&mut console, &state, !past.is_empty())? {
                    Turn::Move(action) => {
                        past.push(state.clone());
                        action
                    }
                    Turn::Undo => {
                        state = past.pop().unwrap_or(state);
                        continue;
                    }
                    Turn::Quit => return Ok(None),
                }
            } else if *visits.entry(state.clone()).and_modify(|n| *n += 1).or_insert(1)
                > MOST_VISITS
            {
                console.say("The solver keeps the move and goes round in circles.")?;
                break P::DRAW;
            } else {
                let action = self.opponent.choose(game, &state, &mut self.dice)?;
                console.say(format_args!("The solver plays {}.", (self.move_label)(&action)))?;
                action
            };
            state = replay(game, state, [action])?;
        };
        let margin = margin(outcome.score().into());
        console.say(match Player::ahead_at(outcome.score()) {
            Some(winner) if winner == person => format!("You win{margin}."),
            Some(_) => format!("The solver wins{margin}."),
            None => "It is a draw.".into(),
        })?;
        Ok(Some(outcome))
    }

    fn take_turn(
        &self,
        console: &mut Console<impl BufRead, impl Write>,
        state: &G::State,
        can_undo: bool,
    ) -> Result<Turn<G::Move>> {
        let (game, label) = (self.solver.game(), &self.move_label);
        let names: Vec<_> = moves(game, state)?.iter().map(|(action, _)| label(action)).collect();
        while let Some(typed) = console.ask(format!("Your move ({}), or help?", names.join(" ")))? {
            if let Ok((action, _)) = read_move(game, state, &(self.spelling)(&typed), label) {
                return Ok(Turn::Move(action));
            }
            match typed.to_lowercase().as_str() {
                "hint" | "?" => {
                    for (action, value) in self.solver.move_values(state)? {
                        console.say(format_args!("  {}: {value}", label(&action)))?;
                    }
                }
                "result" => {
                    console.say(format!("With perfect play: {}.", self.solver.value(state)?))?
                }
                "undo" if can_undo => return Ok(Turn::Undo),
                "undo" => console.say("There is nothing to undo.")?,
                "help" => console.say(HELP)?,
                "quit" => break,
                _ => console.say(format_args!("{typed:?} is not a legal move."))?,
            }
        }
        Ok(Turn::Quit)
    }
}

impl<G: Game<P>, P: Payoff, S: ?Sized> fmt::Debug for Session<'_, G, S, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").finish_non_exhaustive()
    }
}

/// The move whose `label` a person typed, and the state that it leads to. Where no label matches
/// exactly, letter case, spaces and quotes do not count, as long as that leaves one move.
///
/// # Errors
///
/// [`Error::IllegalMove`], or [`Error::GameOver`] in a final state.
pub fn read_move<G: Game<P>, P: Payoff>(
    game: &G,
    state: &G::State,
    typed: &str,
    label: impl Fn(&G::Move) -> String,
) -> Result<(G::Move, G::State)> {
    let mut options = moves(game, state)?;
    if options.is_empty() {
        return Err(Error::game_over(state));
    } else if let Some(exact) = options.iter().position(|(action, _)| label(action) == typed) {
        return Ok(options.swap_remove(exact));
    }
    let loose = |text: &str| text.to_lowercase().replace([' ', '"', '\''], "");
    options.retain(|(action, _)| loose(&label(action)) == loose(typed));
    let illegal =
        || Error::IllegalMove { action: format!("{typed:?}"), state: format!("{state:?}") };
    options.pop().filter(|_| options.is_empty()).ok_or_else(illegal)
}

struct Console<Input, Output> {
    input: Input,
    output: Output,
}

impl<Input: BufRead, Output: Write> Console<Input, Output> {
    fn say(&mut self, text: impl fmt::Display) -> Result<()> {
        writeln!(self.output, "{text}").map_err(Error::Io)
    }

    /// A line of input, or `None` at its end.
    fn ask(&mut self, question: String) -> Result<Option<String>> {
        write!(self.output, "{question} ").and_then(|()| self.output.flush()).map_err(Error::Io)?;
        let mut line = Vec::new();
        if self.input.read_until(b'\n', &mut line).map_err(Error::Io)? == 0 {
            self.say("")?;
            return Ok(None);
        }
        Ok(Some(String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').trim().into()))
    }

    fn choose_side(&mut self, first: Player) -> Result<Option<Player>> {
        while let Some(typed) = self.ask(format!("Play as One or Two? {first} moves first."))? {
            match typed.to_lowercase().as_str() {
                "1" | "one" => return Ok(Some(Player::One)),
                "2" | "two" => return Ok(Some(Player::Two)),
                "quit" => break,
                _ => self.say("Type one or two, or quit.")?,
            }
        }
        Ok(None)
    }
}
