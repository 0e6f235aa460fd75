//! One line of progress at the foot of the terminal. It is wiped before anything else is written.

use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use quadrille_engine::Progress;
use quadrille_engine::parallel::lock;
use quadrille_models::ask::numbers::{progress, rate};

/// The time before the first line, between two, and after other output.
const DELAY: Duration = Duration::from_secs(1);
const REFRESH: Duration = Duration::from_millis(200);
/// Wipes the cursor's line.
const WIPE: &str = "\r\x1b[2K";

/// Since when progress has been shown, if it is.
static STARTED: OnceLock<Instant> = OnceLock::new();
static LATEST: Mutex<Latest> = Mutex::new(Latest { search: None, puzzles: 0 });
static SCREEN: Mutex<Screen> =
    Mutex::new(Screen { is_drawn: false, is_busy: false, is_shut: false });

struct Latest {
    /// The latest report on the current puzzle.
    search: Option<Progress>,
    puzzles: u64,
}

struct Screen {
    is_drawn: bool,
    /// Whether there has been other output since the last refresh.
    is_busy: bool,
    is_shut: bool,
}

/// Shows progress from now on, if standard error is a terminal that can wipe a line.
pub fn show() {
    if !io::stderr().is_terminal() || std::env::var_os("TERM").is_some_and(|term| term == "dumb") {
        return;
    }
    let started = *STARTED.get_or_init(Instant::now);
    let _ = thread::Builder::new().spawn(move || {
        thread::sleep(DELAY);
        let mut puzzles = 0;
        loop {
            let text = {
                let latest = lock(&LATEST);
                // A run that waits for its input has nothing to say, and the user may be typing.
                let has_moved = std::mem::replace(&mut puzzles, latest.puzzles) < latest.puzzles;
                (has_moved || latest.search.is_some()).then(|| line(&latest, started.elapsed()))
            };
            draw(text);
            thread::sleep(REFRESH);
        }
    });
}

/// Wipes the line for good.
pub fn hide() {
    lock(&SCREEN).is_shut = true;
    aside(|| ());
}

/// Writes something else to the terminal.
pub fn aside<R>(write: impl FnOnce() -> R) -> R {
    let mut screen = lock(&SCREEN);
    if std::mem::take(&mut screen.is_drawn) {
        let _ = io::stderr().write_all(WIPE.as_bytes());
    }
    screen.is_busy = true;
    write()
}

pub fn report(progress: &Progress) {
    lock(&LATEST).search = Some(progress.clone());
}

pub fn puzzle_done() {
    if STARTED.get().is_some() {
        let mut latest = lock(&LATEST);
        latest.search = None;
        latest.puzzles += 1;
    }
}

fn draw(text: Option<String>) {
    let mut screen = lock(&SCREEN);
    let is_free = !std::mem::take(&mut screen.is_busy) && !screen.is_shut;
    let text = text.filter(|_| is_free);
    if text.is_some() || screen.is_drawn {
        // A line that wrapped could not be wiped.
        let size = terminal_size::terminal_size_of(io::stderr());
        let width = size.map_or(80, |(width, _)| usize::from(width.0)).saturating_sub(1);
        screen.is_drawn = text.is_some();
        let _ = io::stderr()
            .write_all(format!("{WIPE}{:.width$}\r", text.unwrap_or_default()).as_bytes());
    }
}

fn line(Latest { search, puzzles }: &Latest, elapsed: Duration) -> String {
    let mut phrases = Vec::new();
    if *puzzles > 0 {
        phrases.push(format!("{puzzles} puzzles done"));
    }
    match search {
        None => phrases.push(format!("{} a second", rate(*puzzles, elapsed))),
        Some(search) => {
            phrases.push(progress(search, if *puzzles > 0 { "of the next" } else { "done" }))
        }
    }
    phrases.join(", ")
}
