//! Ctrl-C and SIGTERM.
//!
//! A signal cancels the search, which then ends as it would at a limit. Reading, building and waiting
//! for input heed no switch; so if the run is still there a moment later, it is ended from here, with
//! the count so far. Only a search that has a checkpoint to save is waited for.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;
use std::time::Duration;

use quadrille_engine::Cancel;
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::output::{self, progress};
use crate::status::Status;

const POLL: Duration = Duration::from_millis(10);
/// The time for a run to end by itself, and then for its last words.
const GRACE: Duration = Duration::from_millis(120);
const PARTING: Duration = Duration::from_millis(30);

pub static SWITCH: LazyLock<Cancel> = LazyLock::new(Cancel::new);
static STATUS: OnceLock<Status> = OnceLock::new();
static OWED: Mutex<Option<Owed>> = Mutex::new(None);

/// An answer that is due.
pub struct Owed {
    /// Prints what is known of it.
    pub last_words: Box<dyn FnOnce() + Send>,
    pub has_checkpoint: bool,
}

/// Starts to watch for signals. If the system grants no thread, they keep their usual effect.
pub fn watch() {
    let signal = Arc::new(AtomicUsize::new(0));
    let seen = Arc::clone(&signal);
    if thread::Builder::new().spawn(move || wait(&seen)).is_ok() {
        for number in [SIGINT, SIGTERM] {
            let _ = signal_hook::flag::register_usize(number, Arc::clone(&signal), number as usize);
        }
    }
}

/// The exit status for the signal, if there has been one.
pub fn status() -> Option<Status> {
    STATUS.get().copied()
}

/// The answer that is due. Whoever prints it holds this meanwhile and empties it, so it comes once.
pub fn owed() -> MutexGuard<'static, Option<Owed>> {
    OWED.lock().unwrap_or_else(PoisonError::into_inner)
}

fn wait(signal: &AtomicUsize) {
    while signal.load(Ordering::Relaxed) == 0 {
        thread::sleep(POLL);
    }
    let is_ctrl_c = signal.load(Ordering::Relaxed) == SIGINT as usize;
    let status =
        *STATUS.get_or_init(|| if is_ctrl_c { Status::Interrupted } else { Status::Terminated });
    SWITCH.cancel();
    thread::sleep(GRACE);

    // A second signal ends even a run that is saving. Its last checkpoint is still whole.
    signal.store(0, Ordering::Relaxed);
    let is_saving = || {
        OWED.try_lock().is_ok_and(|owed| owed.as_ref().is_some_and(|owed| owed.has_checkpoint))
            && progress::solutions().is_some()
    };
    while is_saving() && signal.load(Ordering::Relaxed) == 0 {
        thread::sleep(POLL);
    }
    // A full pipe would keep these waiting for ever, so they get a thread and a deadline.
    let _ = thread::Builder::new().spawn(move || {
        let mut owed = owed();
        progress::hide();
        owed.take().into_iter().for_each(|owed| (owed.last_words)());
        output::exit(status);
    });
    thread::sleep(PARTING);
    std::process::exit(status as i32);
}
