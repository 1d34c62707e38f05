//! Solvers that are too simple to be wrong. They compare values by their own rule.

use std::collections::{HashMap, HashSet};

use attractor::{Game, Payoff, Player, Value};

fn reachable<G: Game<P>, P: Payoff>(
    game: &G,
    starts: impl IntoIterator<Item = G::State>,
) -> Vec<G::State> {
    let (mut states, mut seen) = (Vec::new(), HashSet::new());
    let mut waiting: Vec<_> = starts.into_iter().collect();
    while let Some(state) = waiting.pop() {
        if seen.insert(state.clone()) {
            if game.outcome(&state).is_none() {
                waiting.extend(game.successors(&state).map(|(_, next)| next));
            }
            states.push(state);
        }
    }
    states
}

fn best<Key: Ord>(player: Player, options: impl Iterator<Item = Key>) -> Key {
    if player == Player::One { options.max() } else { options.min() }.unwrap()
}

/// Looks one ply further each round, counting unfinished play as a draw, until nothing changes.
pub fn reference_values<G: Game<P>, P: Payoff>(
    game: &G,
    starts: impl IntoIterator<Item = G::State>,
) -> HashMap<G::State, Value> {
    let states = reachable(game, starts);
    // A score, and the plies signed so that One likes more.
    let mut values: HashMap<_, (i32, i64)> =
        states.iter().map(|state| (state.clone(), (0, 0))).collect();
    loop {
        let look = |state: &G::State| match game.outcome(state) {
            Some(outcome) => (outcome.score(), 0),
            None => {
                let options = game.successors(state).map(|(_, next)| values[&next]);
                best(
                    game.player(state),
                    options.map(|(score, haste)| (score, haste - i64::from(score.signum()))),
                )
            }
        };
        let next: HashMap<_, _> = states.iter().map(|state| (state.clone(), look(state))).collect();
        if next == values {
            let value = |(state, (score, haste)): (_, (i32, i64))| {
                (state, Value::new(score, haste.unsigned_abs() as u32))
            };
            return values.into_iter().map(value).collect();
        }
        values = next;
    }
}

/// Minmax with no pruning and no table: the score, the signed plies, and the heuristic for One.
pub fn plain_minmax<G: Game<P>, P: Payoff>(
    game: &G,
    state: &G::State,
    depth: u32,
    heuristic: &impl Fn(&G::State) -> i32,
) -> (i32, i64, i32) {
    match game.outcome(state) {
        Some(outcome) => (outcome.score(), 0, 0),
        None if depth == 0 => (0, 0, heuristic(state)),
        None => {
            let options = game
                .successors(state)
                .map(|(_, next)| plain_minmax(game, &next, depth - 1, heuristic));
            let (score, haste, estimate) = best(game.player(state), options);
            (score, haste - i64::from(score.signum()), estimate)
        }
    }
}
