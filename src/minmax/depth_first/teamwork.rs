//! Several threads on one search. All start at the root and share the table; each leaves for last
//! the moves that another is working on.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use web_time::Instant;

use super::claims::Claims;
use super::search::Search;
use crate::budget::Budget;
use crate::error::Result;
use crate::game::Game;
use crate::knowledge::Bounds;
use crate::minmax::facts::Facts;
use crate::minmax::handle::Handle;
use crate::minmax::proven::Proven;
use crate::payoff::Payoff;

/// How long the threads run before the budget and the table are looked after.
const SHIFT: Duration = Duration::from_millis(10);
/// The most positions that a thread expands between looks at what the others have done.
const SYNCHRONISE_EVERY: u64 = 128;

/// Runs all `searches` for a short while, or until one ends or reaches its alarm.
pub(super) fn run_shift<G: Game<P>, P: Payoff>(
    searches: &mut [Search<G::State>],
    facts: Facts<G, P>,
    proven: &Proven<G, P>,
    claims: &Claims,
    stride: u64,
    budget: &Budget,
) -> Result<Option<Bounds>> {
    let (end, is_over) = (Instant::now() + SHIFT, AtomicBool::new(false));
    let results = budget.map(searches.iter_mut().collect(), |search| {
        let (proven, mut result) = (&mut Handle::Shared(proven), Ok(None));
        while !is_over.load(Relaxed) {
            search.synchronise(facts.game, proven, claims);
            result = search.run(facts, proven, claims, stride.min(SYNCHRONISE_EVERY));
            if !matches!(result, Ok(None))
                || search.depth() >= search.alarm.depth
                || Instant::now() >= end
            {
                is_over.store(true, Relaxed);
            }
        }
        result
    });
    results.into_iter().find(|result| !matches!(result, Ok(None))).unwrap_or(Ok(None))
}
