//! One worker's end of the dataflow. Work goes in rounds: each worker posts letters, timely carries
//! them to their addressees, and its frontier says when the round is complete.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use timely::container::CapacityContainerBuilder;
use timely::dataflow::channels::pact::Exchange;
use timely::dataflow::operators::Probe;
use timely::dataflow::operators::generic::operator::Operator;
use timely::dataflow::{InputHandle, ProbeHandle};
use timely::worker::Worker;

use crate::error::{Error, Result};
use crate::progress::{Limit, Progress};

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Letter<State> {
    /// Moves into the addressee's states, each with the sender's position that it leaves.
    Found(Vec<(State, u32)>),
    /// The addressee's positions that have a move won by One, and by Two.
    Won([Vec<u32>; 2]),
    Numbers(Vec<i64>),
    Text(String),
    /// Read as soon as it comes, whatever the round.
    Failure(Failure),
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Failure {
    Stuck(String),
    Stopped(Limit, Progress),
    Other(String),
}

#[derive(Clone, Serialize, Deserialize)]
struct Envelope<State> {
    round: u64,
    from: usize,
    to: usize,
    letter: Letter<State>,
}

/// A worker's letters of one round, with their senders, in order of sender.
pub(super) type Mail<State> = Vec<(usize, Letter<State>)>;

/// Runs on a timely worker. The rules run on another thread, so that they may borrow from the
/// caller, and so that timely's panics, which are how it reports a lost peer, stay apart from
/// theirs.
pub(super) struct Courier<State> {
    outgoing: Receiver<Vec<Envelope<State>>>,
    incoming: Sender<Vec<Envelope<State>>>,
}

impl<State: Clone + Send + Serialize + DeserializeOwned + 'static> Courier<State> {
    pub fn run(self, worker: &mut Worker) {
        let (inbox, probe) = (Rc::new(RefCell::new(Vec::new())), ProbeHandle::new());
        let mut input = InputHandle::<u64, CapacityContainerBuilder<Vec<Envelope<State>>>>::new();
        worker.dataflow(|scope| {
            let (inbox, to_addressee) =
                (Rc::clone(&inbox), Exchange::new(|it: &Envelope<State>| it.to as u64));
            let delivered =
                input.to_stream(scope).unary::<CapacityContainerBuilder<Vec<()>>, _, _, _>(
                    to_addressee,
                    "deliver",
                    |_, _| {
                        move |input, _| {
                            input.for_each(|_, envelopes| inbox.borrow_mut().append(envelopes))
                        }
                    },
                );
            delivered.probe_with(&probe);
        });
        let is_failure = |envelope: &Envelope<State>| matches!(envelope.letter, Letter::Failure(_));
        for (next_round, mut envelopes) in (1..).zip(self.outgoing) {
            input.send_batch(&mut envelopes);
            input.advance_to(next_round);
            worker.step_or_park_while(None, || {
                probe.less_than(&next_round) && !inbox.borrow().iter().any(is_failure)
            });
            envelopes = inbox
                .borrow_mut()
                .extract_if(.., |it| it.round < next_round || is_failure(it))
                .collect();
            // Go on even if the link is gone: it may have queued a failure that must still be sent.
            let _ = self.incoming.send(envelopes);
        }
    }
}

pub(super) struct Link<State> {
    outgoing: Sender<Vec<Envelope<State>>>,
    incoming: Receiver<Vec<Envelope<State>>>,
    outbox: Vec<Envelope<State>>,
    round: u64,
    patience: Duration,
    has_heard_of_failure: bool,
    pub me: usize,
    pub workers: usize,
}

impl<State: Clone> Link<State> {
    pub fn new(me: usize, workers: usize, patience: Duration) -> (Self, Courier<State>) {
        let ((outgoing, to_carry), (carried, incoming)) = (channel(), channel());
        let link = Self {
            outgoing,
            incoming,
            outbox: Vec::new(),
            round: 0,
            patience,
            has_heard_of_failure: false,
            me,
            workers,
        };
        (link, Courier { outgoing: to_carry, incoming: carried })
    }

    pub fn post(&mut self, to: usize, letter: Letter<State>) {
        self.outbox.push(Envelope { round: self.round, from: self.me, to, letter });
    }

    pub fn post_to_all(&mut self, letter: &Letter<State>) {
        (0..self.workers).for_each(|to| self.post(to, letter.clone()));
    }

    /// Ends the round, and returns the letters of the oldest round that has not been read.
    pub fn exchange(&mut self) -> Result<Mail<State>> {
        self.send();
        self.receive()
    }

    pub fn receive(&mut self) -> Result<Mail<State>> {
        let mut envelopes = self.incoming.recv_timeout(self.patience).map_err(|error| {
            Error::Cluster(match error {
                RecvTimeoutError::Timeout => {
                    format!("a peer has been silent for {:?}", self.patience)
                }
                RecvTimeoutError::Disconnected => "the connection to a peer was lost".into(),
            })
        })?;
        envelopes.sort_by_key(|envelope| envelope.from);
        let open = |Envelope { from, letter, .. }| {
            let Letter::Failure(failure) = letter else { return Ok((from, letter)) };
            self.has_heard_of_failure = true;
            Err(match failure {
                Failure::Stuck(state) => Error::Stuck(state),
                Failure::Stopped(limit, progress) => Error::Stopped { limit, progress },
                Failure::Other(reason) => Error::Cluster(reason),
            })
        };
        envelopes.into_iter().map(open).collect()
    }

    /// Tells all workers of a failure here.
    pub fn abort(mut self, error: &Error) {
        if !self.has_heard_of_failure {
            self.post_to_all(&Letter::Failure(match error {
                Error::Stuck(state) => Failure::Stuck(state.clone()),
                Error::Stopped { limit, progress } => Failure::Stopped(*limit, *progress),
                Error::Cluster(reason) => Failure::Other(reason.clone()),
                other => Failure::Other(format!("worker {}: {other}", self.me)),
            }));
            self.send();
        }
    }

    /// Ends the round without waiting for the others.
    pub fn send(&mut self) {
        self.round += 1;
        // If the courier is gone, the next `receive` reports it.
        let _ = self.outgoing.send(std::mem::take(&mut self.outbox));
    }
}
