//! Fits the weights that rank the moves of Connect Four and dominoes to the sizes of searches.

use attractor::games::{ConnectFour, Dominoes, Ranked};
use attractor::{Budget, Candidate, Game, Goal, Minmax, Outcome, Player, Solver};
use clap::Parser;

/// A weight is moved by these shares of its size, in one round each.
const STEPS: [f64; 4] = [1.0, 0.5, 0.25, 0.125];
/// Smaller weights are moved as if they had this size, so that they can grow or change sign.
const LEAST_SIZE: i64 = 8;
/// A smaller gain than this is taken for luck.
const LEAST_GAIN: f64 = 0.003;
const MOST_WEIGHTS: usize = 16;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Subject {
    /// The value of 7x6 positions, by default after 14 to 17 random moves
    ConnectFour,
    /// The winner of 8x8 positions, by default after 8 to 11 random moves
    Dominoes,
}

/// Fits ranking weights on seeded random positions, and compares them with the shipped ones on
/// other positions. It counts positions expanded, and times nothing.
#[derive(Parser)]
struct Fit {
    subject: Subject,
    /// How many positions to fit on. Four times as many judge the result
    #[arg(long, default_value_t = 400, value_parser = clap::value_parser!(u32).range(4..))]
    positions: u32,
    /// The positions come after this many random moves, or up to three more
    #[arg(long, value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(..=20))]
    plies: Option<usize>,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Start from weights of equal size, which keep only the signs of the shipped ones
    #[arg(long)]
    from_signs: bool,
    /// Fit nothing, and judge these weights
    #[arg(long, value_delimiter = ',', allow_hyphen_values = true, conflicts_with = "from_signs")]
    compare: Option<Vec<i64>>,
}

/// `game`, with other weights.
struct Reweighted<'a, G> {
    game: &'a G,
    /// An array needs no bounds check, which would keep moves from being judged in vector registers.
    weights: [i64; MOST_WEIGHTS],
}

impl<G: Ranked> Game for Reweighted<'_, G> {
    type State = G::State;
    type Move = G::Move;

    fn start(&self) -> G::State {
        self.game.start()
    }

    #[inline(always)]
    fn player(&self, state: &G::State) -> Player {
        self.game.player(state)
    }

    #[inline(always)]
    fn successors(&self, state: &G::State) -> impl Iterator<Item = (G::Move, G::State)> {
        self.game.successors(state)
    }

    #[inline(always)]
    fn outcome(&self, state: &G::State) -> Option<Outcome> {
        self.game.outcome(state)
    }

    #[inline(always)]
    fn canonical(&self, state: G::State) -> G::State {
        self.game.canonical(state)
    }

    #[inline(always)]
    fn key(&self, state: &G::State) -> Option<u64> {
        self.game.key(state)
    }

    #[inline(always)]
    fn candidates(
        &self,
        state: &G::State,
        goal: Goal,
    ) -> impl Iterator<Item = Candidate<G::Move, G::State>> {
        let weights = self.weights;
        self.game.candidates_by(state, goal, move |term| weights[term])
    }
}

/// The positions that a fresh search of each state expands.
fn sizes<G: Ranked>(game: &G, weights: &[i64], states: &[G::State], goal: Goal) -> Vec<f64> {
    let mut game = Reweighted { game, weights: [0; MOST_WEIGHTS] };
    game.weights[..weights.len()].copy_from_slice(weights);
    let budget = Budget::new().threads(1).memory(84 << 20);
    let size = |state| {
        let minmax = Minmax::with_budget(&game, &budget);
        match goal {
            Goal::Score => _ = minmax.score(state).unwrap(),
            _ => _ = minmax.value(state).unwrap(),
        }
        minmax.expanded() as f64
    };
    states.iter().map(size).collect()
}

/// The square of the mean root. A plain mean would fit the few largest searches, and a geometric
/// one the many that take no time.
fn cost(sizes: &[f64]) -> f64 {
    (sizes.iter().map(|size| size.sqrt()).sum::<f64>() / sizes.len() as f64).powi(2)
}

/// Moves one weight at a time for as long as that lowers the cost, in ever smaller steps.
fn descend(mut weights: Vec<i64>, cost: impl Fn(&[i64]) -> f64) -> Vec<i64> {
    let mut least = cost(&weights);
    for share in STEPS {
        for term in 0..weights.len() {
            let step = (weights[term].abs().max(LEAST_SIZE) as f64 * share) as i64;
            let before = weights[term];
            for step in [step, -step] {
                loop {
                    weights[term] += step;
                    let tried = cost(&weights);
                    if tried >= least * (1.0 - LEAST_GAIN) {
                        weights[term] -= step;
                        break;
                    }
                    least = tried;
                }
                if weights[term] != before {
                    break;
                }
            }
        }
        eprintln!("{least:.0} {weights:?}");
    }
    weights
}

impl Fit {
    fn run<G: Ranked>(&self, game: &G, usual_plies: usize, goal: Goal) {
        let plies = self.plies.unwrap_or(usual_plies);
        let mut seeds = fastrand::Rng::with_seed(self.seed);
        let [fitted_on, fresh] = [self.positions / 4, self.positions].map(|each| {
            (plies..plies + 4)
                .flat_map(|plies| peers::openings(game, each as usize, plies, seeds.u64(..)))
                .map(|(_, state)| state)
                .collect::<Vec<_>>()
        });
        let other = self.compare.clone().unwrap_or_else(|| {
            let start = |weight: &i64| if self.from_signs { 16 * weight.signum() } else { *weight };
            descend(G::WEIGHTS.iter().map(start).collect(), |weights| {
                cost(&sizes(game, weights, &fitted_on, goal))
            })
        });
        assert_eq!(other.len(), G::WEIGHTS.len(), "the number of weights is wrong");

        println!(
            "| on {} fresh positions | cost | mean | weights |\n|---|--:|--:|---|",
            fresh.len()
        );
        for (name, weights) in [("shipped", G::WEIGHTS), ("new", &other)] {
            let sizes = sizes(game, weights, &fresh, goal);
            let mean = sizes.iter().sum::<f64>() / sizes.len() as f64;
            println!("| {name} | {:.0} | {mean:.0} | {weights:?} |", cost(&sizes));
        }
    }
}

fn main() {
    let fit = Fit::parse();
    match fit.subject {
        Subject::ConnectFour => fit.run(&ConnectFour::new(7, 6).unwrap(), 14, Goal::Value),
        Subject::Dominoes => fit.run(&Dominoes::new(8, 8).unwrap(), 8, Goal::Score),
    }
}
