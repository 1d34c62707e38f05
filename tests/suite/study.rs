//! Statistics, best moves and puzzles, against brute force.

use std::collections::{BTreeMap, HashMap, HashSet};

use attractor::study::{Games, PuzzleSearch, Stats};
use attractor::{
    Counts, Game, Minmax, Outcome, Payoff, Player, Score, Solver, Value, replay, solve,
};
use proptest::prelude::{any, proptest};

use crate::support::{Doubled, cases, doubled, reference_values};

/// A game with the value of every position that it can reach, none folded.
struct BruteForce<'g, G: Game<P>, P: Payoff> {
    game: &'g G,
    values: HashMap<G::State, Value>,
}

impl<'g, G: Game<P>, P: Payoff> BruteForce<'g, G, P> {
    fn new(game: &'g G) -> Self {
        Self { game, values: reference_values(game, [game.start()]) }
    }

    fn moves(&self, state: &G::State) -> Vec<(G::Move, G::State)> {
        let is_open = self.game.outcome(state).is_none();
        if is_open { self.game.successors(state).collect() } else { Vec::new() }
    }

    fn best(&self, state: &G::State) -> Vec<(G::Move, G::State)> {
        let (value, mut moves) = (self.values[state], self.moves(state));
        let needed = Value::new(value.score(), value.plies().unwrap_or(0).saturating_sub(1));
        moves.retain(|(_, next)| self.values[next] == needed);
        moves
    }

    /// Walks the whole tree. `None` if a line comes back to a position.
    fn games(&self, line: &mut Vec<G::State>) -> Option<u64> {
        let (mut count, moves) = (0, self.moves(line.last()?));
        for (_, next) in &moves {
            line.push(Some(next.clone()).filter(|next| !line.contains(next))?);
            count += self.games(line)?;
            line.pop();
        }
        Some(if moves.is_empty() { 1 } else { count })
    }

    fn has_one_way(&self, state: &G::State, is_strict: bool) -> bool {
        let best = self.best(state);
        (best.len() <= 1 || self.values[state].winner() != Some(self.game.player(state)))
            && (!is_strict || best.iter().all(|(_, next)| self.has_one_way(next, true)))
    }

    fn compare_stats(&self) {
        let (game, start) = (self.game, self.game.start());
        let stats = Stats::of(&Minmax::new(game), &start).unwrap();
        let families = self.values.keys().map(|state| game.canonical(state.clone()));
        let families: HashSet<_> = families.collect();
        let values = reference_values(game, families.iter().cloned());
        assert_eq!(stats.results, families.iter().map(|it| values[it]).collect::<Counts>());

        let (mut distances, mut branching, mut only_one) = (BTreeMap::new(), BTreeMap::new(), 0);
        for state in &families {
            let (value, moves) = (values[state], self.moves(state));
            if let Some(winner) = value.winner() {
                distances.entry(value.plies().unwrap()).or_insert([0; 2])[winner as usize] += 1;
            }
            *branching.entry(moves.len()).or_insert(0) += 1;
            let good = moves.iter().filter(|(_, next)| values[next].score() == value.score());
            only_one += u64::from(moves.len() > 1 && good.count() == 1);
        }
        assert_eq!(stats.longest(), distances.keys().last().copied());
        let found = (0..).zip(stats.distances.clone()).filter(|(_, wins)| *wins != [0; 2]);
        assert_eq!(found.collect::<BTreeMap<_, _>>(), distances);
        let found = (0..).zip(stats.branching.clone()).filter(|(_, count)| *count > 0);
        assert_eq!(found.collect::<BTreeMap<_, _>>(), branching);
        assert_eq!(stats.only_one_good_move, only_one);
        let games = self.games(&mut vec![start]).map(|count| Games::Exactly(count.to_string()));
        assert_eq!(stats.games, games.unwrap_or(Games::Endless));
        assert!(stats.to_string().ends_with(&stats.games.to_string()));
    }

    fn compare_puzzles(&self, seed: u64) {
        let (game, start) = (self.game, self.game.start());
        let (solution, minmax) = (solve::<G, P>(game).unwrap(), Minmax::new(game));
        for state in self.values.keys() {
            let best = Vec::from_iter(self.best(state).into_iter().map(|(action, _)| action));
            assert_eq!(solution.best_moves(state).unwrap(), best);
            assert_eq!(minmax.best_moves(state).unwrap(), best);
        }
        for (plies, is_strict) in (1..6).flat_map(|plies| [(plies, false), (plies, true)]) {
            let is_puzzle = |(state, value): &(&G::State, &Value)| {
                (value.winner(), value.plies()) == (Some(game.player(state)), Some(plies))
                    && self.has_one_way(state, is_strict)
            };
            let expected = self.values.iter().filter(is_puzzle);
            let mut expected: HashSet<_> =
                expected.map(|it| game.canonical(it.0.clone())).collect();

            let search = PuzzleSearch::new(plies).strict(is_strict).seed(seed);
            let found = search.find(&solution, &start, usize::MAX).unwrap();
            assert_eq!(search.find(&Minmax::new(game), &start, usize::MAX).unwrap(), found);
            let first = search.find(&solution, &start, 1).unwrap().puzzles;
            assert_eq!(first, found.puzzles[..expected.len().min(1)]);
            for puzzle in found.puzzles {
                assert_eq!(replay(game, start.clone(), puzzle.moves).unwrap(), puzzle.state);
                assert_eq!(puzzle.solution, solution.best_line(&puzzle.state).unwrap().moves);
                assert!(expected.remove(&game.canonical(puzzle.state)));
            }
            assert!(expected.is_empty() && found.is_complete);
        }
    }
}

/// The same game, where only the winner counts.
fn unscored(game: &Doubled<Score>) -> Doubled<Outcome> {
    let payoff = |score| Player::ahead_at(score).map_or(Outcome::DRAW, Outcome::win);
    Doubled { arena: game.arena.clone(), salt: game.salt, payoff }
}

proptest! {
    #![proptest_config(cases(300))]

    #[test]
    fn statistics_equal_brute_force(game in doubled::<true>(20)) {
        BruteForce::new(&game).compare_stats();
        BruteForce::new(&unscored(&game)).compare_stats();
    }

    #[test]
    fn best_moves_and_puzzles_equal_brute_force(game in doubled::<true>(30), seed in any::<u64>()) {
        BruteForce::new(&game).compare_puzzles(seed);
        BruteForce::new(&unscored(&game)).compare_puzzles(seed);
    }
}

#[cfg(feature = "games")]
mod bundled {
    use attractor::games::{ConnectFour, Matchsticks, TicTacToe};

    use super::*;

    fn games_of(game: &impl Game) -> Games {
        Stats::of(&Minmax::new(game), &game.start()).unwrap().games
    }

    #[test]
    fn tic_tac_toe_equals_brute_force() {
        let game = TicTacToe::new();
        assert_eq!(games_of(&game), Games::Exactly("255168".into()));
        BruteForce::new(&game).compare_puzzles(1);
    }

    #[test]
    fn threads_change_no_statistic() {
        let game = ConnectFour::new(4, 4).unwrap().fold_symmetry(false);
        let [alone, shared] = [1, 3].map(|threads| {
            let solver = Minmax::with_budget(&game, &attractor::Budget::new().threads(threads));
            Stats::of(&solver, &game.start()).unwrap()
        });
        assert_eq!(alone.results, Counts { one: 36_499, drawn: 90_120, two: 34_410 });
        assert_eq!(alone, shared);
    }

    /// Taking one or two, the counts are Fibonacci's numbers.
    #[test]
    fn long_counts_are_exact_and_vast_ones_say_so() {
        let games = |matches| games_of(&Matchsticks::new(matches, [1, 2]).unwrap());
        let (mut count, mut next) = (1u128, 1u128);
        for matches in 0..180 {
            assert_eq!(games(matches), Games::Exactly(count.to_string()));
            (count, next) = (next, count + next);
        }
        let Games::Exactly(digits) = games(999) else { panic!("it is affordable") };
        assert!(digits.len() == 209 && digits.starts_with("4346655") && digits.ends_with("228875"));
        assert_eq!(games(99_999), Games::Huge { digits: 20_899 });
    }

    #[test]
    fn a_search_finds_puzzles_in_a_game_too_large_for_a_table_or_gives_up() {
        let game = ConnectFour::new(7, 6).unwrap();
        let find =
            |search: PuzzleSearch| search.find(&Minmax::new(&game), &game.start(), 3).unwrap();
        let found = find(PuzzleSearch::new(5).strict(true));
        assert_eq!(found.puzzles.len(), 3);
        for puzzle in &found.puzzles {
            assert_eq!(Minmax::new(&game).value(&puzzle.state).unwrap().plies(), Some(5));
        }
        assert_ne!(find(PuzzleSearch::new(5).strict(true).seed(1)), found);
        // The mover's last stone is never on an even ply.
        let none = find(PuzzleSearch::new(2).limit(500));
        assert!(none.puzzles.is_empty() && !none.is_complete);
    }
}
