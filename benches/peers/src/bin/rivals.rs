//! The peers from crates.io and a plain memo, all given the bundled games' own rules.

use std::convert::identity;
use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;

use attractor::games::{ConnectFour, Dominoes};
use attractor::{Game, Payoff, Player, Value};
use minimax::Strategy;
use peers::{positions, report, report_after, with_game};

fn memo<G: Game<P>, P: Payoff>(
    game: &G,
    state: &G::State,
    values: &mut foldhash::HashMap<G::State, Value>,
) -> Value {
    if let Some(outcome) = game.outcome(state) {
        return outcome.into();
    } else if let Some(&value) = values.get(state) {
        return value;
    }
    let options = game.successors(state).map(|(_, next)| memo(game, &next, values));
    let best =
        if game.player(state) == Player::One { options.max() } else { options.min() }.unwrap();
    let value = Value::new(best.score(), best.plies().unwrap_or(0) + 1);
    values.insert(state.clone(), value);
    value
}

/// A state that carries its rules, as both generic crates expect.
struct Position<'g, G: Game> {
    game: &'g G,
    state: G::State,
    /// The most plies that are left.
    plies: u32,
}

impl<G: Game> Clone for Position<'_, G> {
    fn clone(&self) -> Self {
        Self { state: self.state.clone(), ..*self }
    }
}

impl<G: Game> PartialEq for Position<'_, G> {
    fn eq(&self, other: &Self) -> bool {
        self.state == other.state
    }
}

impl<G: Game> Eq for Position<'_, G> {}

impl<G: Game> Hash for Position<'_, G> {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.state.hash(hasher);
    }
}

fn hash_of(item: &impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(item)
}

/// A move that carries where it leads, so that no peer works that out twice.
#[derive(Clone, Copy)]
struct Step<State>(u16, State);

impl<State> PartialEq for Step<State> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<State> Eq for Step<State> {}

impl<'g, G: Game<State: Copy>> minimax::Game for Position<'g, G> {
    type S = Self;
    type M = Step<G::State>;

    fn generate_moves(at: &Self, moves: &mut Vec<Self::M>) -> Option<minimax::Winner> {
        let winner = Self::get_winner(at);
        if winner.is_none() {
            let step = |(action, next)| Step(hash_of(&action) as u16, next);
            moves.extend(at.game.successors(&at.state).map(step));
        }
        winner
    }

    fn apply(at: &mut Self, step: Self::M) -> Option<Self> {
        Some(Self { state: step.1, ..*at })
    }

    fn get_winner(at: &Self) -> Option<minimax::Winner> {
        let is_drawn = at.game.outcome(&at.state)?.score() == 0;
        Some(if is_drawn { minimax::Winner::Draw } else { minimax::Winner::PlayerJustMoved })
    }

    fn zobrist_hash(at: &Self) -> u64 {
        hash_of(&at.state)
    }

    fn table_index(step: Self::M) -> u16 {
        step.0 % 1024
    }

    fn max_table_index() -> u16 {
        1023
    }
}

struct Heuristic<'g, G, Judge>(Judge, PhantomData<&'g G>);

impl<'g, G: Game<State: Copy>, Judge: Fn(&G::State) -> i32> minimax::Evaluator
    for Heuristic<'g, G, Judge>
{
    type G = Position<'g, G>;

    fn evaluate(&self, at: &Self::G) -> minimax::Evaluation {
        self.0(&at.state) as _
    }
}

/// Reports what `minimax` finds for the mover, with one of its sets of options. Allocating its
/// table is not timed.
fn report_minimax<G: Game<State: Copy>>(
    game: &G,
    states: &[G::State],
    (depth, variant): (u32, &str),
    judge: impl Fn(&G::State) -> i32,
    shown: fn(i32) -> i32,
) {
    let plain = minimax::IterativeOptions::new().with_table_byte_size(64 << 20);
    let learning =
        plain.with_countermoves().with_countermove_history().with_double_step_increment();
    let options = match variant {
        "default" => plain,
        "history" => learning,
        _ => learning.with_mtdf(),
    };
    report_after(
        || minimax::IterativeSearch::new(Heuristic(&judge, PhantomData), options),
        |search| {
            let value = |&state| {
                search.set_max_depth(depth as u8);
                search.choose_move(&Position { game, state, plies: depth });
                shown(search.root_value().into())
            };
            states.iter().map(value).collect::<Vec<_>>()
        },
    );
}

impl<G: Game<State: Copy>> game_solver::Game for Position<'_, G> {
    type Move = G::State;
    type Iter = std::vec::IntoIter<G::State>;

    fn player(&self) -> game_solver::Player {
        if self.game.player(&self.state) == Player::One {
            game_solver::Player::P1
        } else {
            game_solver::Player::P2
        }
    }

    /// The crate has no draws, so a drawn end is a "win" that is worth nothing.
    fn score(&self) -> u32 {
        let wins = |(_, next)| self.game.outcome(&next).is_some_and(|outcome| outcome.score() != 0);
        if self.game.successors(&self.state).any(wins) { self.plies.div_ceil(2) + 1 } else { 1 }
    }

    fn max_score(&self) -> u32 {
        self.plies.div_ceil(2)
    }

    fn min_score(&self) -> i32 {
        -(self.max_score() as i32)
    }

    fn make_move(&mut self, next: G::State) -> bool {
        (self.state, self.plies) = (next, self.plies - 1);
        true
    }

    fn possible_moves(&self) -> Self::Iter {
        self.game.successors(&self.state).map(|(_, next)| next).collect::<Vec<_>>().into_iter()
    }

    fn is_winning_move(&self, next: G::State) -> bool {
        self.game.outcome(&next).is_some()
    }
}

fn winners<G: Game<State: Copy>>(game: &G, solver: &str, workload: &[&str], longest_game: u32) {
    let (states, plies) =
        (positions(game, workload), longest_game - workload[1].parse::<u32>().unwrap());
    let by_game_solver = |&state| game_solver::solve(&Position { game, state, plies }).signum();
    match solver {
        "game-solver" => report(|| states.iter().map(by_game_solver).collect::<Vec<_>>()),
        variant => report_minimax(game, &states, (plies, variant), |_| 0, i32::signum),
    }
}

fn run(words: &[&str]) {
    let number = |word: &str| word.parse::<u32>().unwrap();
    match *words {
        ["memo", ref name @ ..] => {
            with_game!(name, game => report(|| memo(game, &game.start(), &mut Default::default())))
        }
        ["connect-four-ai"] => {
            let mut solver = connect_four_ai::Solver::empty();
            for moves in std::io::stdin().lines().map(Result::unwrap) {
                println!(
                    "{moves} {}",
                    solver.solve(&connect_four_ai::Position::from_moves(&moves).unwrap())
                );
            }
        }
        ["winners", solver, count, plies, name, across, down] => {
            let (across, down) = (number(across), number(down));
            match name {
                "dominoes" => winners(
                    &Dominoes::new(across, down).unwrap(),
                    solver,
                    &[count, plies],
                    across * down / 2,
                ),
                _ => winners(
                    &ConnectFour::new(across, down).unwrap(),
                    solver,
                    &[count, plies],
                    across * down,
                ),
            }
        }
        ["lookahead", variant, heuristic, depth, count, plies] => {
            let game = Dominoes::new(8, 8).unwrap();
            let (boards, search) = (positions(&game, &[count, plies]), (number(depth), variant));
            match heuristic {
                "mobility" => {
                    report_minimax(&game, &boards, search, |it| game.mobility(it), identity)
                }
                _ => report_minimax(&game, &boards, search, |it| game.safe_moves(it), identity),
            }
        }
        _ => panic!("there is no job {words:?}"),
    }
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    // The memo recurses once for each ply.
    let thread = std::thread::Builder::new().stack_size(8 << 30);
    thread
        .spawn(move || run(&arguments.iter().map(String::as_str).collect::<Vec<_>>()))
        .unwrap()
        .join()
        .unwrap();
}
