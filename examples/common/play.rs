//! Playing against the solver in a terminal.

use std::io::{BufRead, Write, stdin, stdout};

use attractor::{Payoff, Player, Solver};

use super::{Result, Show};

pub fn play<G: Show<P>, P: Payoff>(solver: &dyn Solver<G, P>, start: &G::State) -> Result {
    let game = solver.game();
    let Some(person) = choose_side(game.player(start))? else { return Ok(()) };
    // The positions in which the person has moved, for undo.
    let (mut state, mut past) = (start.clone(), Vec::new());
    loop {
        writeln!(stdout(), "\n{}", game.board(&state))?;
        if let Some(outcome) = game.outcome(&state) {
            let margin = outcome.score().unsigned_abs();
            let margin = if margin > 1 { format!(" by {margin}") } else { String::new() };
            return Ok(match outcome.into().winner() {
                Some(winner) if winner == person => writeln!(stdout(), "You win{margin}."),
                Some(_) => writeln!(stdout(), "The solver wins{margin}."),
                None => writeln!(stdout(), "It is a draw."),
            }?);
        }
        let action = if game.player(&state) == person {
            match take_turn(solver, &state, !past.is_empty())? {
                Turn::Move(action) => {
                    past.push(state.clone());
                    action
                }
                Turn::Undo => {
                    state = past.pop().unwrap_or(state);
                    continue;
                }
                Turn::Quit => return Ok(()),
            }
        } else {
            let action = solver.best_move(&state)?;
            writeln!(stdout(), "The solver plays {}.", game.write(&action))?;
            action
        };
        state = attractor::replay(game, state, [action])?;
    }
}

fn choose_side(first: Player) -> Result<Option<Player>> {
    while let Some(answer) = ask(&format!("Play as One or Two? {first} moves first."))? {
        match answer.to_lowercase().as_str() {
            "1" | "one" => return Ok(Some(Player::One)),
            "2" | "two" => return Ok(Some(Player::Two)),
            "quit" => break,
            _ => writeln!(stdout(), "Type one or two.")?,
        }
    }
    Ok(None)
}

enum Turn<Move> {
    Move(Move),
    Undo,
    Quit,
}

fn take_turn<G: Show<P>, P: Payoff>(
    solver: &dyn Solver<G, P>,
    state: &G::State,
    can_undo: bool,
) -> Result<Turn<G::Move>> {
    let game = solver.game();
    let moves: Vec<_> =
        game.successors(state).map(|(action, _)| (game.write(&action), action)).collect();
    let names = moves.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(" ");
    while let Some(answer) = ask(&format!("Your move ({names}), or hint, undo or quit?"))? {
        let lowercase = answer.to_lowercase();
        let exact = moves.iter().find(|(name, _)| *name == game.read(&answer));
        if let Some((_, action)) =
            exact.or_else(|| moves.iter().find(|(name, _)| name.to_lowercase() == lowercase))
        {
            return Ok(Turn::Move(action.clone()));
        }
        match lowercase.as_str() {
            "hint" | "?" => {
                for (action, value) in solver.move_values(state)? {
                    writeln!(stdout(), "  {}: {value}", game.write(&action))?;
                }
            }
            "undo" if can_undo => return Ok(Turn::Undo),
            "undo" => writeln!(stdout(), "There is nothing to undo.")?,
            "quit" => break,
            _ => writeln!(stdout(), "{answer:?} is not a legal move.")?,
        }
    }
    Ok(Turn::Quit)
}

/// A line of input, or `None` at its end.
fn ask(question: &str) -> Result<Option<String>> {
    write!(stdout(), "{question} ")?;
    stdout().flush()?;
    let mut line = Vec::new();
    if stdin().lock().read_until(b'\n', &mut line)? == 0 {
        writeln!(stdout())?;
        return Ok(None);
    }
    Ok(Some(String::from_utf8_lossy(&line).trim().into()))
}
