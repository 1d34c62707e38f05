//! A whole game from scratch, as in the README.

use attractor::{Game, Outcome, Player, Solver};

/// Take 1, 3 or 4 coins in turn. Whoever takes the last one wins.
struct Coins;

impl Game for Coins {
    type State = (u32, Player); // the coins left, and whose turn it is
    type Move = u32;

    fn start(&self) -> Self::State {
        (20, Player::One)
    }
    fn player(&self, &(_, player): &Self::State) -> Player {
        player
    }
    fn successors(
        &self,
        &(left, player): &Self::State,
    ) -> impl Iterator<Item = (u32, Self::State)> {
        [1, 3, 4].into_iter().filter(move |&n| n <= left).map(move |n| (n, (left - n, !player)))
    }
    fn outcome(&self, &(left, player): &Self::State) -> Option<Outcome> {
        (left == 0).then_some(Outcome::win(!player))
    }
}

fn main() -> attractor::Result<()> {
    let solution = attractor::solve(&Coins)?;
    println!("{}", solution.value(&Coins.start())?); // One wins in 11
    println!("by taking {}", solution.best_move(&Coins.start())?);
    Ok(())
}
