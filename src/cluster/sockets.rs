//! Connecting every process to every other. timely can do that itself, but it waits for ever,
//! keeps its port meanwhile, and does not ask whether its peers agree on the cluster.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream, ToSocketAddrs};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use timely::communication::allocator::zero_copy::stream::Stream;

use super::{Cluster, POLL};
use crate::budget::Meter;
use crate::error::{Error, Result};

const MAGIC: [u8; 4] = *b"attr";
/// The longest wait for one address to answer a call.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(1);

/// What each end of a connection says first.
#[derive(Clone, Copy, PartialEq)]
struct Greeting {
    process: usize,
    processes: usize,
    workers: usize,
}

impl Greeting {
    fn send(self, mut stream: TcpStream) -> io::Result<TcpStream> {
        let numbers =
            [self.process, self.processes, self.workers].map(|it| (it as u32).to_le_bytes());
        stream.set_nodelay(true)?;
        stream.set_nonblocking(true)?;
        stream.write_all(&[&MAGIC, numbers.as_flattened()].concat())?;
        Ok(stream)
    }

    /// `None` until the whole greeting has arrived, and an error if the other end is not a process
    /// of a cluster.
    fn receive(mut stream: &TcpStream) -> io::Result<Option<Self>> {
        let mut words = [[0; 4]; 4];
        let bytes = words.as_flattened_mut();
        match stream.peek(bytes) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => return Ok(None),
            Ok(length) if (1..bytes.len()).contains(&length) => return Ok(None),
            _ => stream.read_exact(bytes)?,
        }
        let [_, process, processes, workers] = words.map(|word| u32::from_le_bytes(word) as usize);
        if words[0] != MAGIC || process >= processes {
            return Err(io::Error::other("another program answers there"));
        }
        Ok(Some(Self { process, processes, workers }))
    }
}

impl Cluster {
    /// A connection to each other process: this one calls those before it, and is called by the
    /// rest. On return nothing listens any more.
    pub(super) fn meet_peers(&self, meter: &Meter) -> Result<Vec<Option<TcpStream>>> {
        let me =
            Greeting { process: self.process, processes: self.hosts.len(), workers: self.workers };
        let failed =
            |error| Error::Cluster(format!("cannot listen on {}: {error}", self.hosts[me.process]));
        let listener = TcpListener::bind(&self.hosts[me.process]).map_err(failed)?;
        listener.set_nonblocking(true).map_err(failed)?;

        let mut peers: Vec<_> = self.hosts.iter().map(|_| None).collect();
        let mut last_errors = vec![String::new(); peers.len()];
        // Connections whose greeting is awaited, each with the process called, if this one called.
        let mut awaited: Vec<(TcpStream, Option<usize>)> = Vec::new();
        let (started, mut disagreement) = (Instant::now(), None);
        loop {
            for peer in (0..me.process).filter(|&peer| peers[peer].is_none()) {
                meter.check(0, 0)?;
                let wait =
                    self.patience.saturating_sub(started.elapsed()).clamp(POLL, CONNECT_TIMEOUT);
                if awaited.iter().all(|&(_, called)| called != Some(peer)) {
                    match call(&self.hosts[peer], wait).and_then(|stream| me.send(stream)) {
                        Ok(stream) => awaited.push((stream, Some(peer))),
                        Err(error) => last_errors[peer] = format!(" ({error})"),
                    }
                }
            }
            let callers = listener.incoming().take(peers.len()).map_while(io::Result::ok);
            awaited.extend(callers.filter_map(|stream| Some((me.send(stream).ok()?, None))));

            for (stream, called) in std::mem::take(&mut awaited) {
                match (Greeting::receive(&stream), called) {
                    (Ok(None), _) => awaited.push((stream, called)),
                    (Ok(Some(other)), _) => {
                        me.ensure_same_hosts(other, called, &peers)?;
                        // The error waits until all have met, so that all of them learn of it.
                        disagreement =
                            disagreement.or((other.workers != me.workers).then_some(other));
                        peers[other.process] = Some(stream);
                    }
                    (Err(error), Some(peer)) => last_errors[peer] = format!(" ({error})"),
                    (Err(_), None) => {}
                }
            }

            let missing: Vec<_> = (0..peers.len())
                .filter(|&peer| peer != me.process && peers[peer].is_none())
                .map(|peer| format!("{}{}", self.hosts[peer], last_errors[peer]))
                .collect();
            if missing.is_empty() || started.elapsed() >= self.patience {
                return match disagreement {
                    Some(other) => Err(me.differs(other, "workers", |it| it.workers)),
                    None if missing.is_empty() => Ok(peers),
                    None => Err(Error::Cluster(format!(
                        "not every process came within {:?}: missing {}",
                        self.patience,
                        missing.join(", ")
                    ))),
                };
            }
            meter.check(0, 0)?;
            std::thread::sleep(POLL);
        }
    }
}

impl Greeting {
    fn ensure_same_hosts(
        self,
        other: Self,
        called: Option<usize>,
        peers: &[Option<TcpStream>],
    ) -> Result<()> {
        if other.processes != self.processes {
            return Err(self.differs(other, "hosts", |it| it.processes));
        }
        let is_expected = called.map_or(other.process > self.process, |it| it == other.process);
        if !is_expected || peers[other.process].is_some() {
            return Err(Error::Cluster(format!(
                "an unexpected peer says that it is process {}: \
                 each needs its own number, and the same hosts in the same order",
                other.process
            )));
        }
        Ok(())
    }

    fn differs(self, other: Self, what: &str, count: impl Fn(Self) -> usize) -> Error {
        Error::Cluster(format!(
            "the processes differ in their number of {what}: \
             process {} has {}, and process {} has {}",
            self.process,
            count(self),
            other.process,
            count(other)
        ))
    }
}

fn call(host: &str, wait: Duration) -> io::Result<TcpStream> {
    let mut failure = ErrorKind::AddrNotAvailable.into();
    for address in host.to_socket_addrs()? {
        match TcpStream::connect_timeout(&address, wait) {
            // A call to a free port of the same machine is now and then connected to itself.
            Ok(stream) if stream.local_addr()? == address => {}
            Ok(stream) => return Ok(stream),
            Err(error) => failure = error,
        }
    }
    Err(failure)
}

/// A connection that counts the bytes written to it.
pub(super) struct Counted {
    pub stream: TcpStream,
    pub bytes_sent: Arc<AtomicU64>,
}

impl Read for Counted {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.stream.read(bytes)
    }
}

impl Write for Counted {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let length = self.stream.write(bytes)?;
        self.bytes_sent.fetch_add(length as u64, Relaxed);
        Ok(length)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}

impl Stream for Counted {
    fn try_clone(&self) -> io::Result<Self> {
        Ok(Self { stream: self.stream.try_clone()?, bytes_sent: Arc::clone(&self.bytes_sent) })
    }

    fn set_nonblocking(&self, is_nonblocking: bool) -> io::Result<()> {
        self.stream.set_nonblocking(is_nonblocking)
    }

    fn shutdown(&self, how: Shutdown) -> io::Result<()> {
        self.stream.shutdown(how)
    }
}
