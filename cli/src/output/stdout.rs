//! Standard output: buffered, but never for long.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::{LazyLock, Mutex, MutexGuard, Once, PoisonError};
use std::thread;
use std::time::Duration;

use super::progress;

const FLUSH_EVERY: Duration = Duration::from_millis(50);

static BUFFER: LazyLock<Mutex<BufWriter<Outlet>>> = LazyLock::new(|| {
    let outlet = Outlet { is_terminal: io::stdout().is_terminal(), has_failed: false };
    Mutex::new(BufWriter::with_capacity(1 << 16, outlet))
});

/// Standard output, which on a terminal must not run into the line of progress.
#[derive(Debug)]
pub(super) struct Outlet {
    is_terminal: bool,
    has_failed: bool,
}

impl Write for Outlet {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let write = || io::stdout().write(bytes);
        if self.is_terminal { progress::aside(write) } else { write() }
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

pub(super) fn lock() -> MutexGuard<'static, BufWriter<Outlet>> {
    BUFFER.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Is called where a line ends. It flushes before the buffer would run over within a line, so that a
/// run that is killed leaves whole lines; and it reports a flush that has failed meanwhile.
pub(super) fn make_room(buffer: &mut BufWriter<Outlet>) -> io::Result<()> {
    let is_due = 2 * buffer.buffer().len() >= buffer.capacity() || buffer.get_ref().has_failed;
    if is_due { buffer.flush() } else { Ok(()) }
}

/// Starts a thread that flushes, so that what is written shows even if a long search follows.
pub(super) fn keep_flushed() {
    static STARTED: Once = Once::new();
    // If a flush fails, the bytes stay in the buffer. Without the thread, output is only late.
    STARTED.call_once(|| {
        let _ = thread::Builder::new().spawn(|| {
            while lock().flush().is_ok() {
                thread::sleep(FLUSH_EVERY);
            }
            lock().get_mut().has_failed = true;
        });
    });
}

/// Gets what has been flushed onto the disk, if standard output is a file.
pub fn sync() {
    let _ = same_file::Handle::stdout().and_then(|handle| handle.as_file().sync_data());
}
