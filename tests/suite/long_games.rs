//! Depth of play is bounded by memory, not by the call stack, and work stays linear.

use attractor::games::matchsticks::{Matchsticks, Pile};
use attractor::{
    Budget, Game, Minmax, Odds, OddsOptions, Outcome, Plain, Player, Sheet, Solver, Strategy,
    Value, check, solve,
};

fn on_a_small_stack(work: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn a_million_matchsticks() {
    on_a_small_stack(|| {
        for takes in [[1, 2, 3], [3, 2, 1]] {
            let (game, value) =
                (Matchsticks::new(1_000_001, takes).unwrap(), Value::win(Player::One, 500_001));
            assert_eq!(solve(&game).unwrap().value(&game.start()).unwrap(), value);
            let minmax = Minmax::new(&game);
            assert_eq!(minmax.value(&game.start()).unwrap(), value);
            assert!(minmax.expanded() < 3_000_000, "{}", minmax.expanded());
        }
    });
}

#[test]
fn minmax_is_linear_whatever_the_takes() {
    for takes in [vec![1, 2, 3], vec![3, 2, 1], vec![1, 3, 4], vec![4, 3, 1], vec![2, 7, 1, 5]] {
        for matches in [300, 16_001, 50_000] {
            let game = Matchsticks::new(matches, takes.clone()).unwrap();
            let (plain, value) =
                (Plain(&game), solve(&game).unwrap().value(&game.start()).unwrap());
            let (tuned, bare) = (Minmax::new(&game), Minmax::new(&plain));
            assert_eq!(
                [tuned.value(&game.start()).unwrap(), bare.value(&game.start()).unwrap()],
                [value; 2]
            );
            assert_eq!(
                tuned.best_line(&game.start()).unwrap().moves.len() as u32,
                value.plies().unwrap()
            );
            let most = tuned.expanded().max(bare.expanded());
            assert!(most < 20_000 + 6 * u64::from(matches), "{most} for {matches} with {takes:?}");
        }
    }
}

#[test]
fn strategies_checks_and_odds_on_a_million_matchsticks() {
    on_a_small_stack(|| {
        let game = Matchsticks::new(1_000_000, [1, 2, 3]).unwrap();
        let (solution, start) = (solve(&game).unwrap(), game.start());
        assert_eq!(solution.best_line(&start).unwrap().moves.len(), 500_000);
        let strategy = Strategy::extract(&solution, &start, Player::Two).unwrap();
        assert_eq!(strategy.iter().len(), 750_000);
        strategy.verify(&game, Outcome::win(Player::Two), &Budget::new()).unwrap();
        let sheet = Sheet::smallest(&solution, &start).unwrap();
        assert_eq!(sheet.line_count(), None);
        sheet.strategy().verify(&game, Outcome::win(Player::Two), &Budget::new()).unwrap();
        assert!(
            Odds::compute(&solution, &start, Player::One, OddsOptions::default()).unwrap().chance()
                > 1.0 - 1e-9
        );
        assert!(check(&game).unwrap().positions > 50_000);
    });
}

/// Matchsticks with a way into an endless loop at the start. Minmax has to solve the loop,
/// and then search the rest.
struct WithALoop(Matchsticks);

const LOOP: Pile = Pile { left: u32::MAX, mover: Player::Two };

impl Game for WithALoop {
    type State = Pile;
    type Move = u32;

    fn start(&self) -> Pile {
        self.0.start()
    }

    fn player(&self, pile: &Pile) -> Player {
        pile.mover
    }

    fn successors(&self, pile: &Pile) -> impl Iterator<Item = (u32, Pile)> {
        let into_loop = [self.start(), LOOP].contains(pile).then_some((0, LOOP));
        self.0.successors(pile).filter(|_| *pile != LOOP).chain(into_loop)
    }

    fn outcome(&self, pile: &Pile) -> Option<Outcome> {
        self.0.outcome(pile)
    }
}

#[test]
fn a_long_search_is_linear_and_needs_no_stack() {
    on_a_small_stack(|| {
        for takes in [vec![1, 2, 3], vec![3, 2, 1], vec![1, 3, 4], vec![2, 7, 1, 5]] {
            for matches in [20_000, 200_000] {
                let game = WithALoop(Matchsticks::new(matches, takes.clone()).unwrap());
                let (minmax, solution) = (Minmax::new(&game), solve(&game).unwrap());
                assert_eq!(
                    minmax.value(&game.start()).unwrap(),
                    solution.value(&game.start()).unwrap()
                );
                assert!(
                    minmax.expanded() < 10 * solution.positions(),
                    "{} for {matches}, {takes:?}",
                    minmax.expanded()
                );
                assert!(
                    solution
                        .iter()
                        .step_by(101)
                        .all(|(pile, value)| minmax.value(pile).unwrap() == value)
                );
            }
        }
    });
}
