//! Whether a board is coming on standard input, for a model that also works without one.

use std::io::{self, BufRead, IsTerminal};
use std::sync::mpsc;
use std::time::Duration;
use std::{fs, thread};

use crate::output::messages;

/// How long a pipe may stay silent. A parent may have left it open, and never write to it.
const PATIENCE: Duration = Duration::from_secs(2);

pub fn has_input(quiet: bool) -> bool {
    if io::stdin().is_terminal() {
        return false;
    }
    // What has arrived stays in standard input's buffer.
    let has_bytes = || !io::stdin().lock().fill_buf().is_ok_and(<[u8]>::is_empty);
    let (sender, receiver) = mpsc::channel();
    if thread::Builder::new().spawn(move || sender.send(has_bytes())).is_err() {
        return has_bytes();
    }
    receiver.recv_timeout(PATIENCE).unwrap_or_else(|_| {
        let waits = is_output_of_a_command();
        let note = match waits {
            true => "waiting for a board on standard input; for the empty one, add `< /dev/null`",
            false => "no board has come on standard input, so this is the empty one; `-` waits for a board",
        };
        if !quiet {
            messages::say("note", note);
        }
        // A command may have written its board, and ended, just as it was looked for.
        if waits { receiver.recv().ok() } else { receiver.try_recv().ok() }.unwrap_or(false)
    })
}

/// Whether standard input is a pipe that some process has as its standard output. Only Linux tells.
fn is_output_of_a_command() -> bool {
    let own = fs::read_link("/proc/self/fd/0")
        .ok()
        .filter(|it| it.to_string_lossy().starts_with("pipe:"));
    let mut processes = fs::read_dir("/proc").into_iter().flatten().flatten();
    own.is_some_and(|own| {
        processes.any(|it| fs::read_link(it.path().join("fd/1")).is_ok_and(|it| it == own))
    })
}
