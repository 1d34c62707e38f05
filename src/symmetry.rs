//! Folding a state into its canonical form, which may exchange the players.

use crate::game::Game;
use crate::payoff::Payoff;
use crate::value::Player;

/// The canonical form of `state`, and the player who has One's part in it. So `seen_by` that
/// player turns a value of either state into that of the other.
#[inline(always)]
pub(crate) fn fold<G: Game<P>, P: Payoff>(game: &G, state: G::State) -> (G::State, Player) {
    if !G::EXCHANGES_PLAYERS {
        return (game.canonical(state), Player::One);
    }
    let (mover, image) = (game.player(&state), game.canonical(state));
    let one = if game.player(&image) == mover { Player::One } else { Player::Two };
    (image, one)
}
