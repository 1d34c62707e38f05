//! A `canonical` that exchanges the players changes no answer, whatever is asked.

use attractor::{
    Agent, Budget, Counts, Dice, Error, Fault, Game, Odds, OddsOptions, Picture, Plain, Player,
    Score, Sheet, Solution, Solver, Style, check, replay, solve, solve_from,
};
use proptest::prelude::*;

use crate::support::{Doubled, TestArena, Twin, cases, doubled, reference_values};

fn solve_all<'g, G: Game<Score, State = Twin>>(
    game: &'g G,
    twins: &[Twin],
) -> Solution<'g, G, Score> {
    solve_from(game, twins.to_vec(), &Budget::new()).unwrap()
}

proptest! {
    #![proptest_config(cases(100))]

    #[test]
    fn a_solution_holds_one_of_each_family(game in doubled::<true>(30)) {
        let (twins, values) = (game.twins(), reference_values(&game, game.twins()));
        let solution = solve_all(&game, &twins);
        assert!(twins.iter().all(|twin| solution.value(twin).unwrap() == values[twin]));
        let stored = twins.iter().filter(|&twin| game.canonical(*twin) == *twin);
        assert_eq!(solution.counts(), stored.map(|twin| values[twin]).collect::<Counts>());
        assert_eq!(solution.positions(), game.arena.nodes.len() as u64);
        solution.verify().unwrap();
        check(&game).unwrap();
    }

    #[test]
    fn sheets_and_pictures_are_those_of_the_plain_game(game in doubled::<true>(16)) {
        let (twins, plain) = (game.twins(), Plain(&game));
        let (folded, whole) = (solve_all(&game, &twins), solve_all(&plain, &twins));
        let start = game.start();
        assert_eq!(Picture::new(&folded).arena(&start).unwrap(), Picture::new(&whole).arena(&start).unwrap());
        for twin in twins.iter().filter(|twin| whole.score(twin).unwrap() != 0) {
            let (ours, theirs) = (Sheet::smallest(&folded, twin).unwrap(), Sheet::smallest(&whole, twin).unwrap());
            assert_eq!(ours.lines().unwrap(), theirs.lines().unwrap());
            assert_eq!((ours.line_count(), ours.position_count()), (theirs.line_count(), theirs.position_count()));
        }
    }

    #[test]
    fn odds_are_those_of_the_plain_game(game in doubled::<true>(12), traps: bool, randomness in 0..=2) {
        let (twins, plain) = (game.twins(), Plain(&game));
        let (folded, whole) = (solve_all(&game, &twins), solve_all(&plain, &twins));
        let style = if traps { Style::Trapping } else { Style::Random };
        let options = OddsOptions { style, randomness: f64::from(randomness) / 2.0, ..OddsOptions::default() };
        let chance = |twin: &Twin| Odds::compute(&whole, twin, Player::One, options).unwrap().chance();
        for twin in &twins {
            let mut odds = Odds::compute(&folded, twin, Player::One, options).unwrap();
            assert!((odds.chance() - chance(twin)).abs() < 1e-8);
            if traps && game.outcome(twin).is_none() && game.player(twin) == Player::One {
                let action = odds.choose(&game, twin, &mut Dice::new(0)).unwrap();
                assert!((chance(&replay(&game, *twin, [action]).unwrap()) - chance(twin)).abs() < 1e-8);
            }
        }
    }
}

#[cfg(feature = "store")]
proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn a_saved_solution_answers_for_every_twin(game in doubled::<true>(30)) {
        let (file, values) = (tempfile::NamedTempFile::new().unwrap(), reference_values(&game, game.twins()));
        solve_all(&game, &game.twins()).save(file.path(), "doubled").unwrap();
        let saved = attractor::SavedSolution::open(&game, file.path(), "doubled", &Budget::new()).unwrap();
        assert!(values.iter().all(|(twin, value)| saved.value(twin).unwrap() == *value));
        saved.verify().unwrap();
    }

    #[test]
    #[cfg(feature = "cluster")]
    fn a_cluster_answers_for_every_twin(game in doubled::<true>(30), workers in 1..=3usize) {
        let (folder, solution) = (tempfile::tempdir().unwrap(), solve(&game).unwrap());
        let cluster = attractor::Cluster::new(["unused"], 0).workers(workers).save_in(folder.path());
        let summary = cluster.solve(&game, "doubled", &Budget::new()).unwrap();
        let values = reference_values(&game, [game.start()]);
        assert_eq!((summary.value, summary.positions), (values[&game.start()], solution.positions()));
        assert_eq!(summary.move_values, solution.move_values(&game.start()).unwrap());
        let saved = attractor::SavedSolution::open_parts(&game, &summary.parts, "doubled", &Budget::new()).unwrap();
        assert!(values.iter().all(|(twin, value)| saved.value(twin).unwrap() == *value));
    }
}

/// The rules of a doubled arena, with a `canonical` and a promise about it that may be wrong.
struct Claimed<const EXCHANGES: bool>(Doubled<Score>, fn(Twin) -> Twin);

impl<const EXCHANGES: bool> Game<Score> for Claimed<EXCHANGES> {
    type State = Twin;
    type Move = usize;

    const EXCHANGES_PLAYERS: bool = EXCHANGES;

    fn start(&self) -> Twin {
        self.0.start()
    }

    fn player(&self, twin: &Twin) -> Player {
        self.0.player(twin)
    }

    fn successors(&self, twin: &Twin) -> impl Iterator<Item = (usize, Twin)> {
        self.0.successors(twin)
    }

    fn outcome(&self, twin: &Twin) -> Option<Score> {
        self.0.outcome(twin)
    }

    fn canonical(&self, twin: Twin) -> Twin {
        self.1(twin)
    }
}

#[test]
fn a_wrong_exchange_is_refuted() {
    fn assert_refuted(game: &impl Game<Score>, cause: &str) {
        for error in [check(game).unwrap_err(), solve(game).unwrap_err()] {
            let Error::Refuted { fault: Fault::Canonical, reason, .. } = &error else {
                panic!("{error}")
            };
            assert!(reason.contains(cause), "{reason}");
        }
    }
    // With this salt no move crosses between the copies.
    let game = |text| Doubled { arena: TestArena::parse(text), salt: 0, payoff: Score };
    let exchange =
        |twin: Twin| Twin { is_exchanged: twin.is_exchanged || twin.spot.0 == 1, ..twin };
    assert_refuted(&Claimed::<false>(game("r One a; a Two r"), exchange), "`EXCHANGES_PLAYERS`");

    // These pass position 1 off as position 2, which has the other mover.
    let confuse = |mut twin: Twin| {
        twin.spot.0 = if twin.spot.0 == 1 { 2 } else { twin.spot.0 };
        twin
    };
    assert_refuted(&Claimed::<true>(game("r One a; a +1; b +1"), confuse), "another outcome");
    let text = "r One a; a One won; b Two won; won +1";
    assert_refuted(&Claimed::<true>(game(text), confuse), "other moves");
}
