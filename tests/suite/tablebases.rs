//! Tablebases are exact however they are cut into stages, refuse hooks that slip, and stop in time.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use attractor::{
    Budget, Error, Fault, Game, Indexed, Limit, Outcome, Payoff, Player, Result, Solver, Tablebase,
    Value, solve, solve_from,
};
use proptest::prelude::*;

use crate::support::{Coins, Node, Pile, Spot, Staged, TestArena, Unscored, cases, staged_arenas};

pub fn assert_equals_attractor<G: Game<P, State = Spot>, P: Payoff>(
    solver: &impl Solver<G, P>,
    arena: &TestArena,
) {
    let solution = solve_from(solver.game(), arena.spots(), &Budget::new()).unwrap();
    for (spot, value) in solution.iter() {
        assert_eq!(solver.value(spot).unwrap(), value, "{spot:?}");
    }
}

/// Won, drawn and lost for the mover, and the first of the longest wins.
pub fn tally(game: &Staged, indices: Range<u64>) -> ([u64; 3], Option<(Spot, Value)>) {
    let values = game.arena.values();
    let spots = indices.filter_map(|index| game.state_at(index));
    let count = |winner: fn(Player) -> Option<Player>| {
        spots.clone().filter(|spot| values[spot.0].winner() == winner(game.player(spot))).count()
            as u64
    };
    let wins = spots.clone().map(|spot| (spot, values[spot.0])).filter(|it| it.1 != Value::DRAW);
    let longest = wins.min_by_key(|(_, value)| std::cmp::Reverse(value.plies()));
    ([count(Some), count(|_| None), count(|mover| Some(!mover))], longest)
}

/// Four stages, each one large loop, with many moves, many scores, and exits to all earlier ones.
pub fn large_arena(per_stage: usize, scores: i32) -> Staged {
    let mut random = fastrand::Rng::with_seed(1);
    let mut node = |number: usize| {
        let first = number / per_stage * per_stage;
        if random.u8(..8) == 0 {
            return Node::Final(random.i32(-scores..=scores));
        }
        let moves = if number.is_multiple_of(100) { 70 } else { random.usize(1..4) };
        let next = |_| {
            let from = if random.u8(..6) == 0 { 0 } else { first };
            random.usize(from..first + per_stage)
        };
        let nexts = (0..moves).map(next).collect();
        Node::Turn(if random.bool() { Player::One } else { Player::Two }, nexts)
    };
    let arena =
        TestArena { nodes: (0..4 * per_stage).map(&mut node).collect(), ..TestArena::default() };
    let game = Staged::new(arena, (0..4 * per_stage).collect(), |place| {
        place > 0 && place % per_stage == 0
    });
    assert_eq!(game.stages().len(), 4);
    game
}

proptest! {
    #![proptest_config(cases(600))]

    #[test]
    fn stages_change_no_value(game in staged_arenas(40)) {
        // `check_index` refuses predecessors that are given for only some states.
        if game.silent.is_none_or(|every| every == 1) {
            attractor::check_index(&game).unwrap();
        }
        let tablebase = Tablebase::solve(&game, &Budget::new()).unwrap();
        assert_equals_attractor(&tablebase, &game.arena);
        assert_equals_attractor(&Tablebase::solve(&Unscored(&game), &Budget::new()).unwrap(), &game.arena);
        assert_eq!(tablebase.positions(), game.order.len() as u64);
        assert!(tablebase.iter().map(|(spot, _)| spot.0).eq(game.order.iter().copied()));
        tablebase.verify().unwrap();
        for indices in game.stages().into_iter().take(3).chain(Some(game.index_count() / 3..game.index_count())) {
            let (counts, longest) = (tablebase.counts(indices.clone()).unwrap(), tablebase.longest_win(indices.clone()).unwrap());
            assert_eq!(([counts.won, counts.drawn, counts.lost], longest), tally(&game, indices));
            assert_eq!(counts.longest, longest.and_then(|(_, value)| value.plies()));
        }
    }
}

#[test]
fn large_stages_are_exact_on_threads_and_with_wide_cells() {
    let budget = Budget::new().threads(3);
    let game = Staged { spread: 16, ..large_arena(10_000, 1) };
    assert_equals_attractor(&Tablebase::solve(&Unscored(&game), &budget).unwrap(), &game.arena);
    let game = Staged { silent: Some(5000), ..large_arena(10_000, 400) };
    let tablebase = Tablebase::solve(&game, &budget).unwrap();
    assert_equals_attractor(&tablebase, &game.arena);
    tablebase.verify().unwrap();
}

#[test]
fn progress_gives_the_stage_and_the_share_done() {
    let stopped =
        Tablebase::solve(&large_arena(100, 1), &Budget::new().positions(250)).unwrap_err();
    let Error::Stopped { progress, .. } = stopped else { panic!("{stopped}") };
    let stage = progress.stage.unwrap();
    assert_eq!((progress.positions, stage.number, stage.count, stage.level), (300, 2, 4, None));
    assert!((0.5..0.75).contains(&stage.share_done()));
}

#[test]
fn widening_takes_little_memory() {
    // 300 values, and so one bit more than a byte for each index.
    let nodes = (0..300)
        .map(|n| if n == 0 { Node::Final(1) } else { Node::Turn(Player::Two, vec![n - 1]) });
    let arena = TestArena { nodes: nodes.collect(), ..TestArena::default() };
    let game = Staged { spread: 10_000, ..Staged::new(arena, (0..300).collect(), |_| false) };
    let within = |bytes| Tablebase::solve(&game, &Budget::new().memory(bytes));
    assert_equals_attractor(&within(3_600_000).unwrap(), &game.arena);
    assert!(matches!(within(3_200_000), Err(Error::Stopped { limit: Limit::Memory, .. })));
}

fn refutation<T: std::fmt::Debug>(result: Result<T>) -> (Fault, String) {
    match result {
        Err(Error::Refuted { fault, reason, .. }) => (fault, reason),
        other => panic!("{other:?}"),
    }
}

fn assert_refuted(game: Coins, fault: Fault, hook: &str) {
    let (found, reason) = refutation(Tablebase::solve(&game, &Budget::new()));
    assert!(
        found == fault
            && reason.contains(hook)
            && (reason.contains(", One)") || reason.contains(", Two)")),
        "{reason}"
    );
}

#[test]
fn predecessors_that_are_given_only_sometimes_are_made_up_for() {
    let game = Coins { undoes: |left| (left >= 10).then_some(&[1, 3, 4]), ..Coins::new(20) };
    let tablebase = Tablebase::solve(&game, &Budget::new()).unwrap();
    assert_eq!(tablebase.value(&game.start()).unwrap(), Value::win(Player::One, 11));
    tablebase.verify().unwrap();
}

#[test]
fn slips_in_predecessors_are_refuted() {
    let refuted = |count, undoes| {
        assert_refuted(
            Coins { undoes, ..Coins::new(count) },
            Fault::Predecessors,
            "`predecessors`",
        );
    };
    refuted(20, |_| Some(&[1, 3]));
    refuted(20, |_| Some(&[1, 2, 3, 4]));
    refuted(1500, |left| Some(if left == 177 { &[1, 3] } else { &[1, 3, 4] }));
    refuted(1500, |left| Some(if left == 1001 { &[1, 3] } else { &[1, 3, 4] }));
    refuted(500_000, |left| Some(if left % 97 == 5 { &[1, 3] } else { &[1, 3, 4] }));
    refuted(500_000, |left| Some(if left / 5000 == 31 { &[1, 2, 3, 4] } else { &[1, 3, 4] }));
}

#[test]
fn slips_in_the_index_are_refuted() {
    let refuted = |count, index| {
        assert_refuted(
            Coins { index, undoes: |_| None, ..Coins::new(count) },
            Fault::Index,
            "`index`",
        );
    };
    refuted(20, |left| left % 16);
    refuted(20, |left| if left == 7 { 21 } else { left });
    refuted(500_000, |left| left % 490_000);
    refuted(500_000, |left| if left / 5000 == 31 { left - 7000 } else { left });
}

/// Coins whose hooks are replaced.
struct Rehooked {
    coins: Coins,
    stages: Vec<Range<u64>>,
    state_at: fn(u32) -> Option<Pile>,
}

impl Game for Rehooked {
    type State = Pile;
    type Move = u32;

    fn start(&self) -> Pile {
        self.coins.start()
    }

    fn player(&self, pile: &Pile) -> Player {
        pile.1
    }

    fn successors(&self, pile: &Pile) -> impl Iterator<Item = (u32, Pile)> {
        self.coins.successors(pile)
    }

    fn outcome(&self, pile: &Pile) -> Option<Outcome> {
        self.coins.outcome(pile)
    }
}

impl Indexed for Rehooked {
    fn index_count(&self) -> u64 {
        self.coins.index_count()
    }

    fn index(&self, pile: &Pile) -> u64 {
        self.coins.index(pile)
    }

    fn state_at(&self, index: u64) -> Option<Pile> {
        (self.state_at)(index as u32)
    }

    fn stages(&self) -> Vec<Range<u64>> {
        self.stages.clone()
    }
}

#[test]
fn a_collision_that_agrees_with_itself_is_found_by_play() {
    let coins = Coins { index: |left| left % 16, ..Coins::new(20) };
    let state_at = |left| (left < 16).then_some((left, Player::One));
    let game = Rehooked { coins, stages: coins.stages(), state_at };
    let (fault, reason) = refutation(Tablebase::solve(&game, &Budget::new()));
    assert!(fault == Fault::Index && reason.contains("(20, One) and (4, One)"), "{reason}");
}

#[test]
fn wrong_stages_are_refuted() {
    let coins = Coins { index: |left| 20 - left, ..Coins::new(20) };
    let state_at = |index| Some((20 - index, Player::One));
    let backward = Range { start: 30, end: 21 };
    for stages in
        [vec![], vec![0..9, 10..21], vec![0..9, 8..21], vec![0..30, backward], vec![0..9, 9..21]]
    {
        let game = Rehooked { coins, stages, state_at };
        let (fault, reason) = refutation(Tablebase::solve(&game, &Budget::new()));
        assert!(fault == Fault::Index && reason.contains("`stages`"), "{reason}");
    }
}

#[test]
fn verify_finds_slips_that_are_too_rare_for_the_sample() {
    // 100,002 is lost, so 100,006 is won by the take that is forgotten there.
    let undoes = |left| Some(if left == 100_002 { &[1, 3][..] } else { &[1, 3, 4] });
    let game = Coins { undoes, ..Coins::new(100_050) };
    let tablebase = Tablebase::solve(&game, &Budget::new().threads(2)).unwrap();
    for result in [tablebase.verify(), tablebase.verify_stored()] {
        let (fault, reason) = refutation(result);
        assert!(fault == Fault::Value && reason.contains("(100006, One)"), "{reason}");
    }
}

#[test]
fn verify_finds_a_false_symmetry_that_agrees_with_itself() {
    // Two may not take 4 from 50,000, but shares the index with One, who may.
    struct Uneven(Coins);
    impl Game for Uneven {
        type State = Pile;
        type Move = u32;
        fn start(&self) -> Pile {
            self.0.start()
        }
        fn player(&self, pile: &Pile) -> Player {
            pile.1
        }
        fn successors(&self, pile: &Pile) -> impl Iterator<Item = (u32, Pile)> {
            self.0
                .successors(pile)
                .filter(move |&(take, _)| (*pile, take) != ((50_000, Player::Two), 4))
        }
        fn outcome(&self, pile: &Pile) -> Option<Outcome> {
            self.0.outcome(pile)
        }
    }
    impl Indexed for Uneven {
        fn index_count(&self) -> u64 {
            self.0.index_count()
        }
        fn index(&self, pile: &Pile) -> u64 {
            self.0.index(pile)
        }
        fn state_at(&self, index: u64) -> Option<Pile> {
            self.0.state_at(index)
        }
        fn predecessors(&self, pile: &Pile) -> Option<impl Iterator<Item = Pile>> {
            self.0.predecessors(pile)
        }
    }
    let game = Uneven(Coins::new(100_000));
    // This one has the same winner, but sooner.
    let canonical = |pile| if pile == (50_000, Player::Two) { (49_993, Player::Two) } else { pile };
    let folded = Coins { canonical, ..game.0 };
    let (tablebase, solution) =
        (Tablebase::solve(&game, &Budget::new()).unwrap(), solve(&folded).unwrap());
    tablebase.verify_stored().and(solution.verify_stored()).unwrap();
    for (result, hook) in
        [(tablebase.verify(), Fault::Index), (solution.verify(), Fault::Canonical)]
    {
        let (fault, reason) = refutation(result);
        assert!(fault == hook && reason.contains("(50000, Two)"), "{reason}");
    }
}

/// Each odd index has one move, to the even one below, which has one move to a final.
struct Pairs<Hook> {
    count: u64,
    on_predecessors: Hook,
}

impl<Hook: Fn() + Sync> Game for Pairs<Hook> {
    type State = Option<u64>;
    type Move = ();

    fn start(&self) -> Option<u64> {
        Some(1)
    }

    fn player(&self, _: &Option<u64>) -> Player {
        Player::One
    }

    fn successors(&self, state: &Option<u64>) -> impl Iterator<Item = ((), Option<u64>)> {
        [((), state.filter(|n| n % 2 == 1).map(|n| n - 1))].into_iter()
    }

    fn outcome(&self, state: &Option<u64>) -> Option<Outcome> {
        state.is_none().then_some(Outcome::win(Player::One))
    }
}

impl<Hook: Fn() + Sync> Indexed for Pairs<Hook> {
    fn index_count(&self) -> u64 {
        self.count
    }

    fn index(&self, state: &Option<u64>) -> u64 {
        state.unwrap()
    }

    fn state_at(&self, index: u64) -> Option<Option<u64>> {
        Some(Some(index))
    }

    fn predecessors(&self, state: &Option<u64>) -> Option<impl Iterator<Item = Option<u64>>> {
        (self.on_predecessors)();
        Some(state.filter(|n| n % 2 == 0).map(|n| Some(n + 1)).into_iter())
    }
}

#[test]
fn slow_rules_are_cancelled_promptly() {
    let (flag, calls) = (Arc::new(AtomicBool::new(false)), AtomicU64::new(0));
    // The rules turn slow only after the solver has seen them quick.
    let on_predecessors = || {
        if calls.fetch_add(1, Relaxed) >= 200_000 {
            flag.store(true, Relaxed);
            std::thread::sleep(Duration::from_micros(20));
        }
    };
    let budget = Budget::new().threads(2).cancel_on(flag.clone());
    let error =
        Tablebase::solve(&Pairs { count: 4_000_000, on_predecessors }, &budget).unwrap_err();
    let Error::Stopped { limit: Limit::Cancelled, progress } = error else { panic!("{error}") };
    assert!(progress.to_string().contains(" in stage 1 of 1, level 1, 4"), "{progress}");
    // A shift of 20 ms has room for 1,000 calls on each thread, which then finishes its line.
    assert!(calls.into_inner() < 204_000);
}

#[test]
fn time_runs_out_before_a_large_table_is_even_cleared() {
    let budget = Budget::new().memory(usize::MAX).time(Duration::from_millis(10));
    let error = Tablebase::solve(&Pairs { count: 2_000_000_000, on_predecessors: || () }, &budget)
        .unwrap_err();
    assert!(
        matches!(error, Error::Stopped { limit: Limit::Time, progress } if progress.positions == 0),
        "{error}"
    );
}
