//! Seeded matches between agents.

use std::io::{ErrorKind, Write};

use attractor::games::dominoes::Board;
use attractor::games::race::Tally;
use attractor::games::{Dominoes, Matchsticks, Race};
use attractor::{
    Agent, DepthLimited, Game, Lookahead, Match, Odds, OddsOptions, Perfect, Player, Random,
    Viewpoint,
};
use clap::Parser;

type Result = std::result::Result<(), Box<dyn std::error::Error>>;

/// Plays perfect against random on matchsticks, and depth against depth on the race and dominoes.
#[derive(Parser)]
struct Args {
    /// The games in each match
    #[arg(long, default_value_t = 100)]
    games: u64,
    /// The same seed gives the same table
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

impl Args {
    /// Plays a match, and prints its row.
    fn row<G: Game>(
        &self,
        name: &str,
        game: &G,
        opening: usize,
        one: (&str, &mut dyn Agent<G>),
        two: (&str, &mut dyn Agent<G>),
    ) -> Result {
        let results =
            Match::new(game, self.seed).random_opening(opening).series(self.games, one.1, two.1)?;
        print_row([&name, &one.0, &two.0, &results.one, &results.drawn, &results.two])
    }

    fn matchsticks(&self, matches: u32) -> Result {
        let (game, name) =
            (Matchsticks::new(matches, [1, 2, 3])?, format!("{matches} matchsticks"));
        let solution = attractor::solve(&game)?;
        let mut trapper =
            Odds::compute(&solution, &game.start(), Player::One, OddsOptions::default())?;
        self.row(&name, &game, 0, ("perfect", &mut Perfect(&solution)), ("random", &mut Random))?;
        self.row(&name, &game, 0, ("trapping", &mut trapper), ("random", &mut Random))?;
        self.row(&name, &game, 0, ("random", &mut Random), ("perfect", &mut Perfect(&solution)))
    }

    fn race(&self, one: u32, two: u32) -> Result {
        let game = Race::new(21, [1, 2, 3])?;
        let higher_is_better = |tally: &Tally| tally.total as i32;
        let agent = |player, depth| DepthLimited {
            lookahead: Lookahead::new(&game, Viewpoint::Player(player), higher_is_better),
            depth,
        };
        let names = [one, two].map(|depth| format!("depth {depth}"));
        self.row(
            "race to 21",
            &game,
            2,
            (&names[0], &mut agent(Player::One, one)),
            (&names[1], &mut agent(Player::Two, two)),
        )
    }

    fn dominoes(&self, one: (&str, u32), two: (&str, u32)) -> Result {
        let game = &Dominoes::new(8, 8)?;
        let agent = |(heuristic, depth)| {
            let judge =
                if heuristic == "mobility" { Dominoes::mobility } else { Dominoes::safe_moves };
            DepthLimited {
                lookahead: Lookahead::new(game, Viewpoint::Mover, move |board: &Board| {
                    judge(game, board)
                }),
                depth,
            }
        };
        let names = [one, two].map(|(heuristic, depth)| format!("{heuristic}, depth {depth}"));
        self.row(
            "dominoes 8x8",
            game,
            2,
            (&names[0], &mut agent(one)),
            (&names[1], &mut agent(two)),
        )
    }

    fn run(&self) -> Result {
        print_row([&"game", &"One", &"Two", &"One wins", &"draws", &"Two wins"])?;
        [21, 24].into_iter().try_for_each(|matches| self.matchsticks(matches))?;
        [(1, 4), (4, 1), (4, 10), (10, 4)]
            .into_iter()
            .try_for_each(|(one, two)| self.race(one, two))?;
        for heuristic in ["mobility", "safe moves"] {
            self.dominoes((heuristic, 1), (heuristic, 3))?;
            self.dominoes((heuristic, 3), (heuristic, 1))?;
        }
        self.dominoes(("mobility", 3), ("safe moves", 3))?;
        self.dominoes(("safe moves", 3), ("mobility", 3))?;
        Ok(writeln!(std::io::stdout(), "\nRaces and dominoes open with two random plies.")?)
    }
}

fn print_row([game, one, two, wins, draws, losses]: [&dyn std::fmt::Display; 6]) -> Result {
    Ok(writeln!(std::io::stdout(), "{game:<16}{one:<21}{two:<21}{wins:>8}{draws:>7}{losses:>10}")?)
}

fn main() -> Result {
    match Args::parse().run() {
        Err(error)
            if error
                .downcast_ref()
                .is_some_and(|it: &std::io::Error| it.kind() == ErrorKind::BrokenPipe) =>
        {
            Ok(())
        }
        result => result,
    }
}
