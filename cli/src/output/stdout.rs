//! Standard output: buffered, but never for long.

use std::io::{self, BufWriter, ErrorKind, IsTerminal, Seek, Write};
use std::sync::{LazyLock, Mutex, MutexGuard, Once};
use std::thread;
use std::time::Duration;

use same_file::Handle;

use super::progress;

const FLUSH_EVERY: Duration = Duration::from_millis(50);

static BUFFER: LazyLock<Mutex<BufWriter<Outlet>>> = LazyLock::new(|| {
    let file =
        Handle::stdout().ok().filter(|it| it.as_file().metadata().is_ok_and(|it| it.is_file()));
    let outlet = Outlet { is_terminal: io::stdout().is_terminal(), file, failure: None, torn: 0 };
    Mutex::new(BufWriter::with_capacity(1 << 16, outlet))
});

/// Standard output, which on a terminal must not run into the line of progress.
#[derive(Debug)]
pub(super) struct Outlet {
    is_terminal: bool,
    /// Present if standard output is a file on a disk.
    file: Option<Handle>,
    /// After a failure nothing more is written, since it would start within a line.
    failure: Option<io::Error>,
    /// The bytes that have been written since the last line ended.
    torn: u64,
}

impl Outlet {
    /// Takes the start of a line back from a file that has no room for its end.
    fn cut_torn_line(&mut self) -> io::Result<()> {
        let Some(handle) = &mut self.file else { return Ok(()) };
        let (file, torn) = (handle.as_file_mut(), std::mem::take(&mut self.torn));
        let length = file.metadata()?.len();
        if file.stream_position()? == length {
            file.set_len(length.saturating_sub(torn))?;
        }
        Ok(())
    }
}

impl Write for Outlet {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Some(failure) = &self.failure {
            return Err(io::Error::new(failure.kind(), failure.to_string()));
        }
        let outcome = match self.is_terminal {
            true => progress::aside(|| io::stdout().write(bytes)),
            // Past the standard library's own buffer, it is known how much has been written.
            false if let Some(file) = &mut self.file => file.as_file_mut().write(bytes),
            false => io::stdout().write(bytes),
        };
        match outcome {
            Ok(written) => {
                let end = bytes[..written].iter().rev().position(|&byte| byte == b'\n');
                self.torn = end.map_or(self.torn + written as u64, |torn| torn as u64);
                Ok(written)
            }
            Err(error) if error.kind() == ErrorKind::Interrupted => Err(error),
            Err(error) => {
                let _ = self.cut_torn_line();
                self.failure = Some(error);
                self.write(bytes)
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

pub(super) fn lock() -> MutexGuard<'static, BufWriter<Outlet>> {
    quadrille_engine::parallel::lock(&BUFFER)
}

/// Is called where a line ends. It flushes before the buffer would run over within a line, so that a
/// run that is killed leaves whole lines; and it reports a flush that has failed meanwhile.
pub(super) fn make_room(buffer: &mut BufWriter<Outlet>) -> io::Result<()> {
    let is_due =
        2 * buffer.buffer().len() >= buffer.capacity() || buffer.get_ref().failure.is_some();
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
        });
    });
}
