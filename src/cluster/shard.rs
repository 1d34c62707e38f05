//! One worker's share of the positions, and the phases that solve it.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::link::{Letter, Link, Mail};
use super::origins::Origins;
use super::{POLL, Summary};
use crate::budget::Meter;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::memory;
use crate::moves::{for_each_move, moves};
use crate::payoff::Payoff;
use crate::retrograde::{Access, Counters, LevelCodes, descend, seeds_of};
use crate::storage::{PREFETCH_AHEAD, Role, States, Values, hash_of, target};
use crate::store::{Part, save_part, stable_hash};
use crate::symmetry::fold;
use crate::value::{Player, Value};

/// The most moves that a worker posts in a round, give or take one position's.
const MOVES_PER_ROUND: usize = 1 << 17;

pub(super) struct Shard<'a, G: Game<P, State: 'static>, P: Payoff> {
    game: &'a G,
    link: &'a mut Link<G::State>,
    meter: Meter<'a>,
    workers_per_process: usize,
    states: States<G::State>,
    values: Values,
    origins: Origins,
    /// The positions of the whole cluster, as of the last round.
    positions: u64,
}

impl<'a, G: Game<P, State: Serialize + DeserializeOwned + 'static>, P: Payoff> Shard<'a, G, P> {
    pub fn new(
        game: &'a G,
        link: &'a mut Link<G::State>,
        meter: Meter<'a>,
        workers_per_process: usize,
    ) -> Self {
        let (states, values, origins) = (States::new(), Values::new(0), Origins::default());
        Self { game, link, meter, workers_per_process, states, values, origins, positions: 0 }
    }

    pub fn solve(
        mut self,
        label: &str,
        folder: Option<&Path>,
        bytes_sent: &AtomicU64,
    ) -> Result<Summary<G::Move>> {
        let run = self.greet(label)?;
        let move_counts = self.explore()?;
        let counters = Counters::new(&self.values, move_counts);
        self.propagate(&counters)?;
        let totals = self.gather(vec![self.memory() as i64, bytes_sent.load(Relaxed) as i64])?;
        let total = |index: usize| totals.iter().map(|numbers| numbers[index] as u64).sum();
        self.origins = Origins::default();

        let start = self.game.start();
        let (actions, nexts): (Vec<_>, Vec<_>) = moves(self.game, &start)?.into_iter().unzip();
        let found = self.values_of([start].into_iter().chain(nexts))?;
        let move_values =
            actions.into_iter().zip(found[1..].iter().map(|value| value.before_move())).collect();
        let parts =
            folder.map(|folder| self.save(folder, label, run)).transpose()?.into_iter().collect();
        Ok(Summary {
            value: found[0],
            move_values,
            positions: self.positions,
            bytes_stored: total(0),
            bytes_sent: total(1),
            parts,
        })
    }

    /// Makes sure that all workers have the same job, and agrees on a number for this run.
    fn greet(&mut self, label: &str) -> Result<u64> {
        let job = format!("{label:?}");
        self.link.post_to_all(&Letter::Text(job.clone()));
        for (from, letter) in self.link.exchange()? {
            if let Letter::Text(other) = letter
                && other != job
            {
                return Err(Error::Cluster(format!(
                    "worker {from} solves {other}, but worker {} solves {job}",
                    self.link.me
                )));
            }
        }
        Ok(self.gather(vec![fastrand::i64(..)])?[0][0] as u64)
    }

    fn owner_of(&self, state: &G::State) -> usize {
        (stable_hash(state) % self.link.workers as u64) as usize
    }

    /// Finds this worker's positions and the moves into them. Returns how many moves leave each.
    fn explore(&mut self) -> Result<Vec<u32>> {
        let (game, start) = (self.game, self.game.canonical(self.game.start()));
        if self.owner_of(&start) == self.link.me {
            self.states.add(start);
        }
        let (mut move_counts, mut idle_rounds) = (Vec::new(), 0);
        self.begin_rounds();
        loop {
            let (mut found, mut count) = (vec![Vec::new(); self.link.workers], 0);
            let waiting = &self.states.as_slice()[self.values.len()..];
            for state in waiting.iter().take(self.meter.stride(self.positions) * 4) {
                let (position, before, role) =
                    (self.values.len() as u32, count, Role::of(game, state));
                if let Role::Open(_) = role {
                    count += for_each_move(game, state, |_, next| {
                        let (next, one) = fold(game, next);
                        found[self.owner_of(&next)].push((next, target(position, one)));
                    })?;
                }
                self.values.push(role);
                memory::push(&mut move_counts, (count - before) as u32);
                if count >= MOVES_PER_ROUND {
                    break;
                }
            }
            let is_busy = count > 0 || self.values.len() < self.states.len();
            let (letters, anyone_is_busy) =
                self.round(found.into_iter().map(Letter::Found), is_busy)?;
            for (from, letter) in letters {
                if let Letter::Found(moves) = letter {
                    self.admit(from, moves)?;
                }
            }
            // Each round is sent before the previous one is read, so work may still be in flight
            // after one idle round.
            idle_rounds = if anyone_is_busy { 0 } else { idle_rounds + 1 };
            if idle_rounds == 2 {
                self.link.receive()?;
                return Ok(move_counts);
            }
        }
    }

    fn admit(&mut self, from: usize, moves: Vec<(G::State, u32)>) -> Result<()> {
        Error::ensure_at_most(
            self.states.len() + moves.len(),
            States::<G::State>::MAX,
            "positions on one worker",
        )?;
        Error::ensure_at_most(
            self.origins.len() + moves.len(),
            Origins::MAX,
            "moves on one worker",
        )?;
        let hashes: Vec<u64> = moves.iter().map(|(state, _)| hash_of(state)).collect();
        for (index, (state, source)) in moves.into_iter().enumerate() {
            hashes.get(index + PREFETCH_AHEAD).inspect(|&&hash| self.states.prefetch(hash));
            hashes
                .get(index + PREFETCH_AHEAD / 2)
                .inspect(|&&hash| self.origins.prefetch(self.states.guess(hash)));
            self.origins.add(self.states.add_hashed(hashes[index], state), from, source);
        }
        Ok(())
    }

    fn propagate(&mut self, counters: &Counters) -> Result<()> {
        // Every worker must go through every level, also those where it has no final.
        let mut seeds = seeds_of(&self.values);
        for level in self.gather(seeds.keys().map(|level| level.0).collect())?.into_iter().flatten()
        {
            seeds.entry(Value(level)).or_default();
        }
        descend(seeds, |level, frontier| {
            let (codes, settled) =
                (LevelCodes::before(level, &mut self.values), std::mem::take(frontier));
            let (mut chunks, mut busy_rounds) = (settled.chunks(MOVES_PER_ROUND / 2), 0);
            self.begin_rounds();
            loop {
                let chunk = chunks.next().unwrap_or_default();
                let won = self.origins.predecessors(chunk, self.link.workers);
                let (letters, anyone_is_busy) =
                    self.round(won.into_iter().map(Letter::Won), !chunk.is_empty())?;
                if !anyone_is_busy {
                    self.link.receive()?;
                    // The round from `begin_rounds` is always busy, but does no work.
                    return Ok(busy_rounds - 1);
                }
                busy_rounds += 1;
                for (_, letter) in letters {
                    let Letter::Won(lists) = letter else { continue };
                    for (winner, positions) in [Player::One, Player::Two].into_iter().zip(lists) {
                        for (index, &position) in positions.iter().enumerate() {
                            positions
                                .get(index + PREFETCH_AHEAD)
                                .inspect(|&&ahead| counters.prefetch(ahead));
                            if counters.settles(position, winner, Access::Alone) {
                                self.values.set(position as usize, codes.won_by(winner));
                                frontier.push((position, winner));
                            }
                        }
                    }
                }
            }
        })
    }

    fn values_of(&mut self, states: impl Iterator<Item = G::State>) -> Result<Vec<Value>> {
        let own_value = |state| {
            let (image, one) = fold(self.game, state);
            self.states
                .number_of(&image)
                .map_or(0, |it| self.values.value(it as usize).seen_by(one).0)
        };
        let answers = self.gather(states.map(own_value).collect())?;
        // Only the owner's answer is not zero.
        Ok((0..answers[0].len())
            .map(|index| Value(answers.iter().filter_map(|it| it.get(index)).sum()))
            .collect())
    }

    /// Writes on another thread while this one keeps in touch, so that a slow disk does not look
    /// like a lost peer.
    fn save(&mut self, folder: &Path, label: &str, run: u64) -> Result<PathBuf> {
        let part = Part { number: self.link.me as u32, count: self.link.workers as u32, run };
        let path = folder.join(format!("part-{}-of-{}.solution", part.number, part.count));
        let (positions, budget, (sender, written)) =
            ((&self.states, &self.values), self.meter.budget, mpsc::channel());
        let draft = std::thread::scope(|scope| {
            let (game, path) = (self.game, &path);
            scope.spawn(move || {
                drop(sender.send(save_part(game, path, label, (part, true), positions, budget)))
            });
            let mut draft = None;
            loop {
                match written.recv_timeout(POLL) {
                    Ok(written) => draft = Some(written?),
                    // The writer has panicked, and the scope will pass that on.
                    Err(RecvTimeoutError::Disconnected) if draft.is_none() => return Ok(None),
                    Err(RecvTimeoutError::Disconnected) => std::thread::sleep(POLL),
                    Err(RecvTimeoutError::Timeout) => {}
                }
                self.link.post_to_all(&Letter::Numbers(vec![draft.is_some().into()]));
                let is_ready =
                    |(_, letter): &_| matches!(letter, Letter::Numbers(numbers) if numbers == &[1]);
                if self.link.exchange()?.iter().all(is_ready) {
                    return Ok(draft);
                }
            }
        })?;
        draft.map(|draft| draft.publish()).transpose()?;
        Ok(path)
    }

    /// Sends each worker its letter. Returns the letters of the round before, and whether any
    /// worker was busy then: with a round always in flight, a worker seldom waits for a slower one.
    fn round(
        &mut self,
        letters: impl Iterator<Item = Letter<G::State>>,
        is_busy: bool,
    ) -> Result<(Mail<G::State>, bool)> {
        letters.enumerate().for_each(|(to, letter)| self.link.post(to, letter));
        self.report(is_busy);
        let (letters, mut busy) = (self.link.exchange()?, 0);
        self.positions = 0;
        for (_, letter) in &letters {
            if let Letter::Numbers(numbers) = letter {
                (busy, self.positions) = (busy + numbers[0], self.positions + numbers[1] as u64);
            }
        }
        self.meter.check(self.positions, self.memory() * self.workers_per_process)?;
        Ok((letters, busy > 0))
    }

    /// Sends an empty round that claims to be busy, so that the first `round` has one to read.
    fn begin_rounds(&mut self) {
        self.report(true);
        self.link.send();
    }

    fn report(&mut self, is_busy: bool) {
        self.link.post_to_all(&Letter::Numbers(vec![is_busy.into(), self.states.len() as i64]));
    }

    /// Every worker's numbers, in order of worker.
    fn gather(&mut self, numbers: Vec<i64>) -> Result<Vec<Vec<i64>>> {
        self.link.post_to_all(&Letter::Numbers(numbers));
        let numbers =
            |(_, letter)| if let Letter::Numbers(numbers) = letter { Some(numbers) } else { None };
        Ok(self.link.exchange()?.into_iter().filter_map(numbers).collect())
    }

    /// The bytes held, including the counter that propagation needs for each position.
    fn memory(&self) -> usize {
        self.states.memory_with(0)
            + self.values.memory()
            + self.origins.memory()
            + self.states.len() * size_of::<u32>()
    }
}
