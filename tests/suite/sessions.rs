//! Play against a person, and the levels of the opponent.

use std::collections::HashSet;

use attractor::games::{Matchsticks, TicTacToe};
use attractor::play::{Level, Session, read_move};
use attractor::{Error, Game, Match, Outcome, Player, Score, solve};

use crate::support::TestArena;

#[test]
fn each_level_is_stronger_than_the_one_below() {
    let game = TicTacToe::new();
    let solution = solve(&game).unwrap();
    let level = |level| Level::new(&solution, level).unwrap();
    let lead = |one| {
        let results = Match::new(&game, 1).series(2000, &mut level(one), &mut level(5)).unwrap();
        results.one as i64 - results.two as i64
    };
    let leads: Vec<_> = (0..=10).map(lead).collect();
    assert!(leads.is_sorted_by(|weaker, stronger| weaker < stronger), "{leads:?}");

    let mut perfect = Match::new(&game, 1);
    let lines = (0..20).map(|_| perfect.play(&mut level(10), &mut level(10)).unwrap());
    let lines: Vec<_> = lines.collect();
    assert!(lines.iter().all(|line| line.ending.outcome() == Outcome::DRAW));
    assert!(lines.iter().map(|line| &line.moves).collect::<HashSet<_>>().len() > 15);
    assert!(matches!(Level::new(&solution, 11), Err(Error::Invalid(_))));
}

#[test]
fn a_session_tells_the_result_only_when_asked() {
    let game = Matchsticks::new(5, [1, 2, 3]).unwrap();
    let solution = solve(&game).unwrap();
    let play = |typed: &str| {
        let mut screen = Vec::new();
        let outcome = Session::new(&solution).run(&game.start(), typed.as_bytes(), &mut screen);
        (outcome.unwrap(), String::from_utf8(screen).unwrap())
    };
    let (outcome, screen) = play("\u{feff}ONE\r\nhelp\r\n 1 \r\n3");
    assert!(outcome == Some(Outcome::win(Player::One)) && !screen.contains("wins in"), "{screen}");
    let (outcome, screen) = play("1\nresult\nquit\n1\n3\n");
    assert!(outcome.is_none() && screen.contains("With perfect play: One wins in 3."), "{screen}");
    let full = Session::new(&solution).run(&game.start(), &b"1\n"[..], &mut [0; 8][..]);
    assert!(matches!(full, Err(Error::Io(_))));
}

#[test]
fn an_opponent_that_keeps_the_move_for_ever_ends_the_session() {
    let arena = TestArena::parse("a Two a won; won +1");
    let solution = solve(&arena).unwrap();
    let outcome = Session::new(&solution).run(&arena.start(), &b"one\n"[..], Vec::new());
    assert_eq!(outcome.unwrap(), Some(Score(0)));
}

#[test]
fn a_typed_move_may_be_loose_but_not_ambiguous() {
    let arena = TestArena::parse("a One won won won; won +1");
    let label = |action: &usize| ["Up", "UP", "('x', 2)"][*action].to_string();
    let read = |typed| read_move(&arena, &arena.start(), typed, label).ok().map(|it| it.0);
    assert_eq!(["Up", "UP", "up", "(X,2)", ""].map(read), [Some(0), Some(1), None, Some(2), None]);
}
