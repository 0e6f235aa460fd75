//! Ctrl-C and SIGTERM.
//!
//! A signal cancels the search, which then ends as it would at a limit. Reading, building and waiting
//! for input heed no token; so if the run is still there a moment later, it is ended from here, with
//! the count so far. Only a search that has a checkpoint to save is waited for.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, OnceLock};
use std::thread;
use std::time::Duration;

use quadrille_engine::parallel::lock;
use quadrille_engine::{BigUint, Cancel, Count, Progress, Stop, Subtotal};
use quadrille_models::ask::{Answer, AnswerSink};
use signal_hook::consts::{SIGABRT, SIGINT, SIGTERM};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

use crate::args::LongRunFlags;
use crate::origin::Origin;
use crate::output::{self, Printer, Style, progress};
use crate::status::Status;

const POLL: Duration = Duration::from_millis(10);
/// The time for a run to end by itself, and then for its partial answer.
const GRACE: Duration = Duration::from_millis(120);
const PARTING: Duration = Duration::from_millis(30);

const SHELLS: [&str; 9] = ["bash", "busybox", "csh", "dash", "fish", "mksh", "sh", "tcsh", "zsh"];

pub static TOKEN: LazyLock<Cancel> = LazyLock::new(Cancel::new);
static STATUS: OnceLock<Status> = OnceLock::new();
static PENDING: Mutex<Option<Pending>> = Mutex::new(None);

/// An answer that is due.
struct Pending {
    /// Prints what is known of it, given its solutions.
    print_partial: Box<dyn FnOnce(BigUint) + Send>,
    /// The solutions so far, once its search has reported.
    solutions: Option<BigUint>,
    has_checkpoint: bool,
}

/// Starts to watch for signals. If the system grants no thread, they keep their usual effect.
pub fn watch() {
    // An allocation that fails says so, and then aborts. That is an error like any other.
    let always = Arc::new(AtomicBool::new(true));
    let _ = signal_hook::flag::register_conditional_shutdown(SIGABRT, Status::Bad as i32, always);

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

/// Notes what to print if a count, after so many others, cannot end by itself.
pub fn expect_count(style: Style, flags: &LongRunFlags, answered: u64, origin: &Origin) {
    let (origin, shard) = (origin.clone(), flags.shard);
    let print_partial = Box::new(move |solutions| {
        let total = Subtotal::new(Count::AtLeast(solutions, Stop::Cancelled), shard);
        let mut printer = Printer::new(style).after(answered);
        let _ = printer.answer(&origin, |sink| sink.send_all([Answer::Subtotal(total.into())]));
    });
    *pending() = Some(Pending {
        print_partial,
        solutions: None,
        has_checkpoint: flags.checkpoint.is_some(),
    });
}

/// Notes that a run has nothing to print at its end, but perhaps a checkpoint to save.
pub fn expect_save(has_checkpoint: bool) {
    *pending() = Some(Pending { print_partial: Box::new(drop), solutions: None, has_checkpoint });
}

/// Notes how far the answer that is due has got.
pub fn note(progress: &Progress) {
    pending().iter_mut().for_each(|pending| pending.solutions = Some(progress.solutions.clone()));
}

/// Passes on the parts of the answer that is due, unless the watcher gets there first.
pub fn settling(sink: &mut AnswerSink<'_>, produce: impl FnOnce(&mut AnswerSink<'_>)) {
    produce(&mut AnswerSink::new(sink.form(), &mut |answer| {
        let mut pending = pending();
        pending.take_if(|_| !matches!(answer, Answer::Warning(_) | Answer::Note(_)));
        sink.send(answer)
    }));
}

/// The answer that is due. Whoever prints it holds this meanwhile and empties it, so it comes once.
fn pending() -> MutexGuard<'static, Option<Pending>> {
    lock(&PENDING)
}

fn wait(signal: &AtomicUsize) {
    while signal.load(Ordering::Relaxed) == 0 {
        thread::sleep(POLL);
    }
    let is_ctrl_c = signal.load(Ordering::Relaxed) == SIGINT as usize;
    let status =
        *STATUS.get_or_init(|| if is_ctrl_c { Status::Interrupted } else { Status::Terminated });
    TOKEN.cancel();
    thread::sleep(GRACE);

    // A second signal ends even a run that is saving. Its last checkpoint is still whole.
    signal.store(0, Ordering::Relaxed);
    let saves = |pending: &Pending| pending.has_checkpoint && pending.solutions.is_some();
    let is_saving = || {
        // A report holds the lock for a moment, and a full pipe for ever.
        let mut tries = (0..3).map(|wait| {
            thread::sleep(POLL * wait);
            PENDING.try_lock().ok()
        });
        tries.find_map(|pending| pending).is_some_and(|pending| pending.as_ref().is_some_and(saves))
    };
    while is_saving() && signal.load(Ordering::Relaxed) == 0 {
        thread::sleep(POLL);
    }
    // A full pipe would keep these waiting for ever, so they get a thread and a deadline.
    let _ = thread::Builder::new().spawn(move || {
        let mut pending = pending();
        progress::hide();
        pending
            .take()
            .into_iter()
            .for_each(|pending| (pending.print_partial)(pending.solutions.unwrap_or_default()));
        output::exit(status);
    });
    thread::sleep(PARTING);
    exit(status);
}

/// Ends the process at once.
///
/// A shell goes on with its loop or script after Ctrl-C unless the command has died of that signal,
/// which it then reports as 130 too. Other parents would report such a death otherwise.
pub fn exit(status: Status) -> ! {
    if status == Status::Interrupted && parent().is_some_and(|name| SHELLS.contains(&&*name)) {
        let _ = signal_hook::low_level::emulate_default_handler(SIGINT);
    }
    std::process::exit(status as i32)
}

/// The name of the program that started this one, without a version or an extension.
fn parent() -> Option<String> {
    let mut system = System::new().ok()?;
    let mut look_up = |id| {
        let wanted = ProcessRefreshKind::nothing().with_exe(UpdateKind::Always).without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, wanted);
        system.process(id).map(|it| (it.parent(), it.exe().map(PathBuf::from)))
    };
    let parent = look_up(sysinfo::get_current_pid().ok()?)?.0?;
    let program = look_up(parent)?.1?;
    Some(program.file_name()?.to_str()?.chars().take_while(char::is_ascii_alphabetic).collect())
}
