//! Random games from the root. They give a search with no move order a first idea of which moves
//! are good, and the policy an idea of how the game ends.

use super::history::{History, Tag};
use crate::budget::Meter;
use crate::game::Game;
use crate::payoff::Payoff;
use crate::value::{Player, Value};

/// Fewer games than this tell nothing, and more than that add little.
const FEWEST_GAMES: u32 = 100;
const MOST_GAMES: u32 = 4000;
/// A game that lasts longer, or has more moves, is cut off and counts as drawn.
const MOST_PLIES: usize = 128;
const MOST_MOVES: usize = 1024;
/// Each move starts with this many average results, so that a rare one looks average.
const DOUBT: f32 = 8.0;

#[derive(Clone, Default)]
pub(in crate::minmax) struct Playouts {
    /// For each slot of a history, how much better than usual its mover did with that move: from
    /// about -1 to 1. It is empty if too few games were played.
    pub(super) gains: Vec<f32>,
    /// The part of the games that nobody won.
    pub drawn: f64,
    /// The moves to choose from at the last ply, as a part of those at the first.
    pub choice_at_end: f64,
    pub(super) moves_listed: u64,
}

impl Playouts {
    /// Plays until it has listed about `effort` moves. A player who can win at once does so.
    pub(super) fn play<G: Game<P>, P: Payoff>(
        game: &G,
        root: &G::State,
        effort: u64,
        meter: &Meter,
    ) -> Self {
        let (mut random, mut history) = (fastrand::Rng::with_seed(0), History::awake());
        // For each slot: the games with that move, the sum of their results for One, and its mover.
        let mut records = vec![(0.0, 0.0, Player::One); History::SLOTS];
        let (mut games, mut drawn, mut total, mut moves_listed) = (0, 0, 0.0, 0);
        let (mut line, mut options, mut choices) = (Vec::new(), Vec::new(), [0; 2]);
        while games < MOST_GAMES && moves_listed < effort && !meter.must_stop() {
            let (mut state, mut last_choice) = (root.clone(), 0);
            while game.outcome(&state).is_none() && line.len() < MOST_PLIES {
                options.clear();
                options.extend(game.successors(&state).take(MOST_MOVES));
                (last_choice, moves_listed) =
                    (options.len(), moves_listed + 1 + options.len() as u64);
                if options.is_empty() {
                    break;
                }
                choices[0] += if line.is_empty() { last_choice } else { 0 };
                let mover = game.player(&state);
                let win = options.iter().position(|(_, next)| winner(game, next) == Some(mover));
                let (action, next) =
                    options.swap_remove(win.unwrap_or_else(|| random.usize(..options.len())));
                let tag = history.rank(&action, mover, Tag::NONE).1;
                line.push((tag, history.enter(tag), mover));
                state = next;
            }
            let result = winner(game, &state).map_or(0.0, |winner| winner.sign() as f32);
            (games, drawn, total) = (games + 1, drawn + u32::from(result == 0.0), total + result);
            choices[1] += last_choice;
            for (tag, mark, mover) in line.drain(..) {
                history.leave(tag, mark);
                let record = &mut records[tag.slot()];
                *record = (record.0 + 1.0, record.1 + result, mover);
            }
        }
        if games < FEWEST_GAMES {
            return Self { moves_listed, ..Self::default() };
        }
        let gain = |(count, sum, mover): (f32, f32, Player)| {
            (sum - count * total / games as f32) / (count + DOUBT) * mover.sign() as f32
        };
        Self {
            gains: records.into_iter().map(gain).collect(),
            drawn: f64::from(drawn) / f64::from(games),
            choice_at_end: choices[1] as f64 / choices[0].max(1) as f64,
            moves_listed,
        }
    }
}

fn winner<G: Game<P>, P: Payoff>(game: &G, state: &G::State) -> Option<Player> {
    Value::winner(game.outcome(state)?.into())
}
