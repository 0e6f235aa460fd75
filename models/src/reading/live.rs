//! Input from a pipe or a terminal, whose writer may be waiting for an answer.
//!
//! A reader that looks past a puzzle for its rules would wait for such a writer for ever. So it gives up
//! that look when the input pauses.

use std::io::{self, Cursor, ErrorKind, Read};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use quadrille_engine::parallel::lock;

use super::source::CHUNK_BYTES;

/// How long a read may wait before it fails with [`ErrorKind::TimedOut`]. With none, it waits for good.
#[derive(Clone, Debug, Default)]
pub(super) struct Timeout(Arc<Mutex<Option<Duration>>>);

impl Timeout {
    pub(super) fn replace(&self, time: Option<Duration>) -> Option<Duration> {
        std::mem::replace(&mut lock(&self.0), time)
    }
}

/// An input that a thread reads ahead.
pub(super) struct Live {
    chunks: Receiver<io::Result<Vec<u8>>>,
    rest: Cursor<Vec<u8>>,
    timeout: Timeout,
}

impl Live {
    pub(super) fn new(mut input: impl Read + Send + 'static, timeout: Timeout) -> Self {
        let (sender, chunks) = sync_channel(2);
        std::thread::spawn(move || {
            let mut buffer = vec![0; CHUNK_BYTES];
            loop {
                let chunk = input.read(&mut buffer).map(|length| buffer[..length].to_vec());
                let is_last = chunk
                    .as_ref()
                    .map_or_else(|it| it.kind() != ErrorKind::Interrupted, Vec::is_empty);
                if sender.send(chunk).is_err() || is_last {
                    break;
                }
            }
        });
        Self { chunks, rest: Cursor::default(), timeout }
    }
}

impl Read for Live {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.rest.position() == self.rest.get_ref().len() as u64 {
            match self.chunks.recv_timeout(self.timeout.replace(None).unwrap_or(Duration::MAX)) {
                Ok(chunk) => self.rest = Cursor::new(chunk?),
                Err(RecvTimeoutError::Timeout) => return Err(ErrorKind::TimedOut.into()),
                Err(RecvTimeoutError::Disconnected) => {}
            }
        }
        self.rest.read(buffer)
    }
}
