//! Checks of an indexed game's numbering and predecessors.

use std::cell::RefCell;
use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::{Coverage, Finding, Inspection, USUAL_POSITIONS, ensure, successors, survey};
use crate::error::{Error, Fault, Result};
use crate::indexed::Indexed;
use crate::payoff::Payoff;
use crate::tablebase::{Link, stages_of};

/// A longer list of links is remembered instead of being searched again.
const SHORT_LIST: usize = 128;
const MOST_LINKS_REMEMBERED: usize = 1 << 24;

/// [`check`](crate::check()), and also a test of everything that a
/// [`Tablebase`](crate::Tablebase) relies on: that states which share an index play alike, that
/// `state_at` undoes `index`, and that `predecessors` neither misses nor invents a state, and is
/// given for all states or none; and that no move leads to a later stage. It covers the positions
/// that `check` does, and up to 50,000 indices besides.
///
/// # Errors
///
/// [`Error::Refuted`]. If play does not reach the fault, it names the index instead of moves.
pub fn check_index<G: Indexed<P>, P: Payoff>(game: &G) -> Result<Coverage> {
    check_index_up_to(game, USUAL_POSITIONS)
}

/// [`check_index`], exhaustive up to this many `positions`, and as many indices.
///
/// # Errors
///
/// As [`check_index`].
pub fn check_index_up_to<G: Indexed<P>, P: Payoff>(game: &G, positions: usize) -> Result<Coverage> {
    let (lists, has_predecessors) =
        (RefCell::new(LongLists::new()), game.predecessors(&game.start()).is_some());
    let stages = stages_of(game)?;
    let inspect = |state: &G::State| inspect(game, state, (&stages, has_predecessors), &lists);
    let coverage = survey(game, positions, inspect)?;
    let (count, most, mut random) =
        (game.index_count(), positions as u64, fastrand::Rng::with_seed(0));
    for index in
        (0..count.min(most)).map(|index| if count > most { random.u64(..count) } else { index })
    {
        let state = game.state_at(index).filter(|state| game.outcome(state).is_none());
        let Some(state) = state else { continue };
        let is_stuck = game.successors(&state).next().is_none();
        ensure(game.index(&state) == index, Fault::Index, || {
            format!("{state:?} has another index")
        })
        .and_then(|()| ensure(!is_stuck, Fault::Stuck, || Error::stuck(&state).to_string()))
        .and_then(|()| inspect(&state))
        .map_err(|(fault, reason)| {
            Error::slip(fault, format!("{reason} (from `state_at({index})`)"))
        })?;
    }
    Ok(coverage)
}

fn inspect<G: Indexed<P>, P: Payoff>(
    game: &G,
    state: &G::State,
    (stages, has_predecessors): (&[Range<u64>], bool),
    lists: &RefCell<LongLists<G::State>>,
) -> Inspection {
    // Finals need no index, and a table need not hold the opening.
    if game.outcome(state).is_some() || game.index(state) >= game.index_count() {
        return Ok(());
    }
    let (mut lists, stored) = (lists.borrow_mut(), representative(game, state)?);
    let stage = &stages[stages.partition_point(|stage| stage.end <= game.index(state))];
    let link = |from: &G::State, to: &G::State| Link::of(game, from, to);
    let links = |from: &G::State| {
        HashSet::from_iter(successors(game, from).iter().map(|(_, to)| link(from, to)))
    };
    let plays_alike = stored == *state || links(&stored) == links(state);
    ensure(plays_alike, Fault::Index, || {
        format!("{state:?} shares its index with {stored:?}, which plays differently")
    })?;

    let predecessors = |state| {
        let all = game.predecessors(state);
        ensure(all.is_some() == has_predecessors, Fault::Predecessors, || {
            let (start, place) = (game.start(), usize::from(has_predecessors));
            let states = [&start, state];
            format!(
                "`predecessors` gives `None` for {:?}, but not for {:?}",
                states[place],
                states[1 - place]
            )
        })
        .map(|()| all)
    };
    let moves = successors(game, state);
    for (_, next) in moves.iter().filter(|(_, next)| game.outcome(next).is_none()) {
        representative(game, next)?;
        ensure(game.index(next) < stage.end, Fault::Index, || {
            format!("{state:?} has a move to {next:?}, which `stages` puts in a later stage")
        })?;
        let is_listed = !has_predecessors || game.index(next) < stage.start || {
            // Lazy, since `predecessors` may build its whole list before giving the first.
            let list = || {
                predecessors(next)
                    .map(|all| all.into_iter().flatten().map(|before| link(next, &before)))
            };
            lists.contains((Direction::Backward, next), list, link(next, state))?
        };
        ensure(is_listed, Fault::Predecessors, || {
            format!("`predecessors` of {next:?} misses {state:?}")
        })?;
    }
    for before in predecessors(state)?.into_iter().flatten() {
        let is_ignored = game.outcome(&before).is_some()
            || !stage.contains(&game.index(&before))
            || representative(game, &before).is_err();
        let list = || Ok(game.successors(&before).map(|(_, next)| link(&before, &next)));
        let leads_here = is_ignored
            || lists.contains((Direction::Forward, &before), list, link(&before, state))?;
        ensure(leads_here, Fault::Predecessors, || {
            format!("`predecessors` of {state:?} gives {before:?}, which has no move to it")
        })?;
    }
    Ok(())
}

#[derive(Clone, Copy)]
enum Direction {
    Forward,
    Backward,
}

/// The links of states that have many, in each direction. Searching such a list for each of its
/// items would take quadratic time.
struct LongLists<State> {
    lists: [HashMap<State, HashSet<Link>>; 2],
    links: usize,
}

impl<State: Clone + Eq + std::hash::Hash> LongLists<State> {
    fn new() -> Self {
        Self { lists: Default::default(), links: 0 }
    }

    fn contains<Links: Iterator<Item = Link>>(
        &mut self,
        (direction, state): (Direction, &State),
        list: impl Fn() -> Result<Links, Finding>,
        wanted: Link,
    ) -> Result<bool, Finding> {
        if let Some(links) = self.lists[direction as usize].get(state) {
            return Ok(links.contains(&wanted));
        }
        if list()?.take(SHORT_LIST).any(|link| link == wanted) {
            return Ok(true);
        }
        if self.links > MOST_LINKS_REMEMBERED {
            *self = Self::new();
        }
        let links: HashSet<_> = list()?.take(MOST_LINKS_REMEMBERED).collect();
        self.links += links.len();
        let is_listed = links.contains(&wanted);
        self.lists[direction as usize].insert(state.clone(), links);
        Ok(is_listed)
    }
}

/// The state that a tablebase solves in place of `state`.
fn representative<G: Indexed<P>, P: Payoff>(
    game: &G,
    state: &G::State,
) -> Result<G::State, Finding> {
    let index = game.index(state);
    let stored = (index < game.index_count()).then(|| game.state_at(index)).flatten();
    let fault = || {
        (
            Fault::Index,
            format!("{state:?} has the index {index}, which is out of range or not in use"),
        )
    };
    stored.filter(|stored| game.index(stored) == index).ok_or_else(fault)
}
