//! The same retrograde analysis over several processes, on timely dataflow.

mod link;
mod origins;
mod shard;
mod sockets;

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::PathBuf;
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use timely::CommunicationConfig;
use timely::communication::Hooks;
use timely::communication::allocator::zero_copy::initialize::initialize_networking_from_sockets;
use timely::communication::allocator::{AllocatorBuilder, ProcessBuilder};

use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::payoff::Payoff;
use crate::value::Value;
use link::Link;
use shard::Shard;
use sockets::Counted;

const MAX_WORKERS: usize = 1 << 12;
const _: () = assert!(MAX_WORKERS <= 1 << u16::BITS, "an `Origin` has 16 bits for its worker");
/// How often a wait for other processes looks at the budget and the clock.
const POLL: Duration = Duration::from_millis(20);
/// How long a process that has failed waits for its error to reach the others.
const ABORT_TIMEOUT: Duration = Duration::from_secs(1);

/// One process's place in a cluster. Every process calls [`solve`](Self::solve) with the same
/// game, label, hosts and number of workers.
///
/// timely neither authenticates nor encrypts, so a cluster belongs on a trusted network.
///
/// ```
/// # #[cfg(feature = "games")] {
/// use attractor::{Budget, Cluster, Value, games::TicTacToe};
///
/// // On two machines: Cluster::new(["10.0.0.1:2101", "10.0.0.2:2101"], process_index)
/// let cluster = Cluster::new(["127.0.0.1:2101"], 0).workers(3);
/// let summary = cluster.solve(&TicTacToe::new(), "tic-tac-toe", &Budget::new())?;
/// assert_eq!((summary.value, summary.positions), (Value::DRAW, 765));
/// # }
/// # Ok::<(), attractor::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Cluster {
    hosts: Vec<String>,
    process: usize,
    workers: usize,
    patience: Duration,
    folder: Option<PathBuf>,
}

/// What every process of a cluster learns.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary<Move> {
    /// The value of the start.
    pub value: Value,
    /// The value of each first move.
    pub move_values: Vec<(Move, Value)>,
    /// The positions of all processes together.
    pub positions: u64,
    /// The bytes that all workers together held for them.
    pub bytes_stored: u64,
    /// The bytes that all processes together had written to their sockets when the last position
    /// was solved. Workers of one process send each other none.
    pub bytes_sent: u64,
    /// The files that this process saved, one for each of its workers.
    pub parts: Vec<PathBuf>,
}

impl Cluster {
    /// Process number `process` of those at `hosts`, each a `host:port`. It listens only on its own
    /// address, and a lone process on none.
    pub fn new(hosts: impl IntoIterator<Item: Into<String>>, process: usize) -> Self {
        let hosts = hosts.into_iter().map(Into::into).collect();
        Self { hosts, process, workers: 1, patience: Duration::from_secs(30), folder: None }
    }

    /// The worker threads in each process: one by default.
    pub fn workers(self, workers: usize) -> Self {
        Self { workers, ..self }
    }

    /// How long to wait for a peer that does not come or falls silent: 30 seconds by default.
    pub fn patience(self, patience: Duration) -> Self {
        Self { patience, ..self }
    }

    /// Saves this process's parts in `folder`, for
    /// [`SavedSolution::open_parts`](crate::SavedSolution::open_parts). No part appears until every
    /// worker has written its own.
    pub fn save_in(self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), ..self }
    }

    /// Solves every position that the start can reach. The budget's positions are for the whole
    /// cluster, and its memory for this process. What stops one process stops all.
    ///
    /// # Errors
    ///
    /// As [`solve`](crate::solve), [`Error::File`], or [`Error::Cluster`] if a peer is lost, or
    /// differs in its label or its number of hosts or workers. [`Error::Invalid`] if this process
    /// has no host, or there are not 1 to 4,096 workers in all.
    ///
    /// # Panics
    ///
    /// If the rules panic in this process. The other processes are told first.
    pub fn solve<G, P>(&self, game: &G, label: &str, budget: &Budget) -> Result<Summary<G::Move>>
    where
        G: Game<P, State: Serialize + DeserializeOwned + 'static>,
        P: Payoff,
    {
        let bytes_sent = Arc::default();
        let (builders, network) = self.connect(budget, &bytes_sent)?;
        let (first, total) = (self.process * self.workers, self.hosts.len() * self.workers);
        let (links, couriers): (Vec<_>, Vec<_>) = (first..first + self.workers)
            .map(|me| Link::new(me, total, self.patience))
            .map(|(link, courier)| (link, Some(courier)))
            .unzip();

        // timely returns once its last messages are sent, but with a lost peer it panics or waits
        // for ever. So it runs on a detached thread, which is waited for only for a limited time.
        let (couriers, (running, has_ended)) = (Mutex::new(couriers), mpsc::channel::<()>());
        thread::spawn(move || {
            let carry = move |worker: &mut timely::worker::Worker| {
                let courier = couriers
                    .lock()
                    .ok()
                    .and_then(|mut couriers| couriers[worker.index() - first].take());
                courier.into_iter().for_each(|courier| courier.run(worker));
            };
            drop(
                timely::execute::execute_from(builders, network, Default::default(), carry)
                    .map(|workers| workers.join()),
            );
            drop(running);
        });

        let results: Vec<_> = thread::scope(|scope| {
            let spawn = |link: Link<G::State>| {
                let budget =
                    if link.me == first { budget.clone() } else { budget.clone().silent() };
                // Only the first worker reports the process's bytes, so that they count once.
                let bytes_sent =
                    if link.me == first { Arc::clone(&bytes_sent) } else { Arc::default() };
                scope.spawn(move || self.work(link, game, label, &budget, &bytes_sent))
            };
            let threads: Vec<_> = links.into_iter().map(spawn).collect();
            threads.into_iter().map(|thread| thread.join()).collect()
        });
        let has_failed = results.iter().any(|result| !matches!(result, Ok(Ok(_))));
        let _ = has_ended.recv_timeout(if has_failed { ABORT_TIMEOUT } else { self.patience });

        let mut summaries: Vec<_> = results
            .into_iter()
            .map(|result| result.unwrap_or_else(|panic| resume_unwind(panic)))
            .collect();
        // Prefer the original error to the `Error::Cluster` that the other workers got from it.
        summaries.sort_by_key(|summary| matches!(summary, Err(Error::Cluster(_))));
        let mut summaries = summaries.into_iter().collect::<Result<Vec<_>>>()?;
        let parts =
            summaries.iter_mut().flat_map(|summary| std::mem::take(&mut summary.parts)).collect();
        Ok(Summary { parts, ..summaries.swap_remove(0) })
    }

    fn work<G, P>(
        &self,
        mut link: Link<G::State>,
        game: &G,
        label: &str,
        budget: &Budget,
        bytes_sent: &AtomicU64,
    ) -> Result<Summary<G::Move>>
    where
        G: Game<P, State: Serialize + DeserializeOwned + 'static>,
        P: Payoff,
    {
        let result = catch_unwind(AssertUnwindSafe(|| {
            Shard::new(game, &mut link, budget.start()?, self.workers).solve(
                label,
                self.folder.as_deref(),
                bytes_sent,
            )
        }));
        match &result {
            Ok(Ok(_)) => {}
            Ok(Err(error)) => link.abort(error),
            Err(_) => link.abort(&Error::Invalid("the rules panicked".into())),
        }
        result.unwrap_or_else(|panic| resume_unwind(panic))
    }

    fn connect(
        &self,
        budget: &Budget,
        bytes_sent: &Arc<AtomicU64>,
    ) -> Result<(Vec<AllocatorBuilder>, Box<dyn std::any::Any + Send>)> {
        let (processes, process, threads) = (self.hosts.len(), self.process, self.workers);
        if process >= processes || !(1..=MAX_WORKERS).contains(&processes.saturating_mul(threads)) {
            return Err(Error::Invalid(format!(
                "a cluster needs 1 to {MAX_WORKERS} workers in all and a host for each process, \
                 not process {process} of {processes} with {threads} workers each"
            )));
        }
        if let Some(folder) = &self.folder {
            std::fs::create_dir_all(folder)
                .map_err(|error| Error::File { path: folder.clone(), problem: error.into() })?;
        }
        if processes == 1 {
            return CommunicationConfig::Process(threads).try_build().map_err(Error::Cluster);
        }
        let counted = |stream| Counted { stream, bytes_sent: Arc::clone(bytes_sent) };
        let peers = self.meet_peers(&budget.start()?)?.into_iter().map(|it| it.map(counted));
        let hooks = Hooks::default();
        let workers = ProcessBuilder::new_typed_vector(threads, hooks.refill.clone(), None);
        let (builders, network) =
            initialize_networking_from_sockets(workers, peers.collect(), process, threads, hooks)
                .map_err(|error| Error::Cluster(error.to_string()))?;
        Ok((builders.into_iter().map(AllocatorBuilder::Tcp).collect(), Box::new(network)))
    }
}
