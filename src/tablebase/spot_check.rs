//! Holding a seeded sample of [`Indexed`] against the four rules, before anything is solved.
//!
//! Values cannot show every slip: an index that collides gives a table that agrees with itself. So
//! this compares moves. Work is counted in states generated, and never by the clock.

use std::marker::PhantomData;
use std::ops::Range;

use foldhash::HashSet;

use super::gauge::Gauge;
use super::slips;
use crate::error::{Error, Fault, Result};
use crate::indexed::Indexed;
use crate::moves::for_each_move;
use crate::payoff::Payoff;
use crate::value::Value;

/// A game is tested whole if that takes at most this work: a millisecond or two with quick rules.
const WHOLE_WORK: u64 = 120_000;
/// The work for play from the start, and the least for all stages together.
const LEAST_WORK: u64 = 12_000;
/// The most work for one stage.
const MOST_WORK: u64 = 4_000_000;
/// Between those, a stage gets one part in this many of the work that solving it will take.
const SHARE: u64 = 48;

pub(super) fn spot_check<G: Indexed<P>, P: Payoff>(
    game: &G,
    stages: &[Range<u64>],
    gauge: &Gauge<'_>,
) -> Result<()> {
    let random = fastrand::Rng::with_seed(0);
    let mut check = SpotCheck { game, gauge, random, work: 0, steps: 0, payoff: PhantomData };
    check.play()?;
    stages.iter().try_for_each(|stage| check.sample(stage, stages.len() as u64))
}

/// All that a tablebase sees of a move.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Link {
    /// It ends the game, with this value for the mover.
    Final(Value),
    To {
        index: u64,
        keeps_turn: bool,
    },
}

impl Link {
    pub fn of<G: Indexed<P>, P: Payoff>(game: &G, from: &G::State, to: &G::State) -> Self {
        let mover = game.player(from);
        match game.outcome(to) {
            Some(outcome) => Self::Final(outcome.into().seen_by(mover)),
            None => Self::To { index: game.index(to), keeps_turn: game.player(to) == mover },
        }
    }
}

struct SpotCheck<'a, G, P> {
    game: &'a G,
    gauge: &'a Gauge<'a>,
    random: fastrand::Rng,
    work: u64,
    steps: usize,
    payoff: PhantomData<P>,
}

impl<G: Indexed<P>, P: Payoff> SpotCheck<'_, G, P> {
    /// Compares states that play really reaches with the ones that stand for them. It dives to the
    /// end of a game, and then goes on from a random position on the way.
    fn play(&mut self) -> Result<()> {
        let game = self.game;
        let (mut waiting, mut seen) = (vec![game.start()], HashSet::default());
        while let Some(state) = waiting.pop().filter(|_| self.work < LEAST_WORK) {
            self.tick()?;
            let known = waiting.len();
            // A table need not hold the opening.
            let is_held = game.outcome(&state).is_none() && self.stand_in(&state).is_some();
            if is_held {
                self.compare(&state)?;
            }
            for next in self.ongoing(&state)? {
                if is_held && self.stand_in(&next).is_none() {
                    return Err(slips::leads_to_unused(&state, game.index(&next)));
                } else if seen.insert(crate::storage::hash_of(&next)) {
                    waiting.push(next);
                }
            }
            if let Some(last) = waiting.len().checked_sub(1) {
                let first = if last >= known { known } else { 0 };
                waiting.swap(self.random.usize(first..=last), last);
            }
        }
        Ok(())
    }

    /// Inspects indices spread evenly over a stage, and all of them if the work allows.
    fn sample(&mut self, stage: &Range<u64>, stage_count: u64) -> Result<()> {
        let len = stage.end - stage.start;
        // Steps of the golden ratio spread evenly, and if coprime they visit each index once.
        let golden = (len as f64 * 0.618_033_988_749_895) as u64;
        let step = (golden..).find(|&step| len == 0 || gcd(step, len) == 1).unwrap_or(1);
        let (mut offset, mut solving_work) = (len / 2, 0);
        self.work = 0;
        for drawn in 1..=len {
            self.tick()?;
            offset = (offset + step) % len;
            self.work += 1;
            // Solving looks at each move about twice: forward and backward.
            solving_work += 1 + 2 * self.inspect(stage.start + offset, stage)? as u64;
            let share = (solving_work / SHARE).saturating_mul(len) / drawn;
            let is_small = self.work.saturating_mul(self.game.index_count()) / drawn <= WHOLE_WORK;
            if !is_small && self.work > share.clamp(LEAST_WORK / stage_count, MOST_WORK) {
                break;
            }
        }
        Ok(())
    }

    /// Tests the hooks around one index, and returns how many moves it has.
    fn inspect(&mut self, index: u64, stage: &Range<u64>) -> Result<usize> {
        let game = self.game;
        let Some(state) = game.state_at(index).filter(|state| game.outcome(state).is_none()) else {
            return Ok(0);
        };
        if game.index(&state) != index {
            let found = game.index(&state);
            let reason = format!("`state_at({index})` is {state:?}, whose `index` is {found}");
            return Err(Error::slip(Fault::Index, reason));
        }
        let successors = self.ongoing(&state)?;
        for next in &successors {
            let next_index = game.index(next);
            if next_index >= stage.end {
                return Err(slips::misplaced(game, &state, next));
            }
            let stand_in =
                self.stand_in(next).ok_or_else(|| slips::leads_to_unused(&state, next_index))?;
            let back = self.link(next, &state);
            if next_index >= stage.start
                && let Some(mut listed) = game.predecessors(&stand_in)
                && !listed.any(|before| self.link(&stand_in, &before) == back)
            {
                // The slip may be that `stand_in` is not like `next`.
                self.compare(next)?;
                let reason = format!("`predecessors` of {next:?} misses {state:?}");
                return Err(Error::slip(Fault::Predecessors, reason));
            }
        }
        if let Some(next) = self.random.choice(&successors) {
            self.compare(next)?;
        }
        self.ensure_none_invented(&state, stage)?;
        Ok(successors.len())
    }

    fn ensure_none_invented(&mut self, state: &G::State, stage: &Range<u64>) -> Result<()> {
        let game = self.game;
        for before in game.predecessors(state).into_iter().flatten() {
            if game.outcome(&before).is_some() || !stage.contains(&game.index(&before)) {
                continue;
            }
            let Some(stand_in) = self.stand_in(&before) else { continue };
            let forth = self.link(&before, state);
            if game.outcome(&stand_in).is_some()
                || !game.successors(&stand_in).any(|(_, next)| self.link(&stand_in, &next) == forth)
            {
                self.compare(&before)?;
                let reason = format!(
                    "`predecessors` of {state:?} gives {before:?}, which has no move to it"
                );
                return Err(Error::slip(Fault::Predecessors, reason));
            }
        }
        Ok(())
    }

    /// Fails unless `state`, which is not final, plays like the state that stands for it.
    fn compare(&mut self, state: &G::State) -> Result<()> {
        let Some(other) = self.stand_in(state).filter(|other| other != state) else {
            return Ok(());
        };
        if self.game.outcome(&other).is_none() && self.links(state)? == self.links(&other)? {
            return Ok(());
        }
        let reason =
            format!("`index` is the same for {state:?} and {other:?}, which play differently");
        Err(Error::slip(Fault::Index, reason))
    }

    /// The state that a tablebase solves in place of `state`, which is not final.
    fn stand_in(&mut self, state: &G::State) -> Option<G::State> {
        self.work += 2;
        let index = self.game.index(state);
        (index < self.game.index_count()).then(|| self.game.state_at(index))?
    }

    fn link(&mut self, from: &G::State, to: &G::State) -> Link {
        self.work += 1;
        Link::of(self.game, from, to)
    }

    fn links(&mut self, state: &G::State) -> Result<Vec<Link>> {
        let mut links = Vec::new();
        for_each_move(self.game, state, |_, next| links.push(self.link(state, &next)))?;
        links.sort_unstable();
        links.dedup();
        self.work += links.len() as u64;
        Ok(links)
    }

    /// The successors that are not final.
    fn ongoing(&mut self, state: &G::State) -> Result<Vec<G::State>> {
        let (game, mut successors) = (self.game, Vec::new());
        if game.outcome(state).is_none() {
            self.work += for_each_move(game, state, |_, next| {
                successors.extend(game.outcome(&next).is_none().then_some(next));
            })? as u64;
        }
        Ok(successors)
    }

    fn tick(&mut self) -> Result<()> {
        self.steps += 1;
        self.gauge.meter().tick(self.steps, 0, 0)
    }
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}
