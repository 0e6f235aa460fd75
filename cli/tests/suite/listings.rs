//! A census that is listed with a checkpoint loses no puzzle.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use tempfile::tempdir;

use crate::run::{ROOT, quadrille, text};

fn listing(arguments: &str, checkpoint: &Path) -> Command {
    let mut command = quadrille(&format!("survo census --list {arguments}"));
    command.arg("--checkpoint").arg(checkpoint);
    command
}

fn sorted(list: &[u8]) -> Vec<&str> {
    let mut lines = Vec::from_iter(text(list).lines());
    lines.sort_unstable();
    lines
}

fn whole(size: &str) -> Vec<u8> {
    quadrille(&format!("survo census {size} --list")).output().unwrap().stdout
}

#[test]
fn appended_runs_give_each_puzzle_once_after_stops_and_kills() {
    let folder = tempdir().unwrap();
    let (list, checkpoint) = (folder.path().join("list"), folder.path().join("state"));
    let run = |flags: &str| {
        let file = File::options().create(true).append(true).open(&list).unwrap();
        listing(&format!("2x9 --quiet {flags}"), &checkpoint).stdout(file).spawn().unwrap()
    };
    assert_eq!(run("--node-limit 500000").wait().unwrap().code(), Some(3));
    for pause in (0..12).map(|kill| Duration::from_millis(10 + 3 * kill)) {
        let mut child = run("--checkpoint-every 0 --node-limit 100000 --threads 1");
        sleep(pause);
        child.kill().and_then(|()| child.wait()).unwrap();
    }
    assert!(run("").wait().unwrap().success());
    assert!(sorted(&fs::read(&list).unwrap()) == sorted(&whole("2x9")));
}

#[test]
fn a_finished_listing_is_printed_again_in_any_form() {
    let folder = tempdir().unwrap();
    let checkpoint = folder.path().join("state");
    let mut unread = listing("3x5", &checkpoint).stdout(Stdio::piped()).spawn().unwrap();
    drop(unread.stdout.take());
    assert_eq!(unread.wait().unwrap().code(), Some(141));
    for arguments in ["3x5", "5x3", "3x5 --format json"] {
        let again = listing(&format!("{arguments} --node-limit 0"), &checkpoint).output().unwrap();
        assert!(again.status.success() && sorted(&again.stdout) == sorted(&whole(arguments)));
    }
}

#[test]
fn a_listing_starts_again_if_its_lines_are_damaged_and_is_refused_if_they_are_elsewhere() {
    let folder = tempdir().unwrap();
    let (checkpoint, lines) = (folder.path().join("state"), folder.path().join(".state.listing"));
    let good =
        listing("3x4", &checkpoint).output().map(|_| fs::read_to_string(&lines)).unwrap().unwrap();
    let saved = fs::remove_file(&lines).and_then(|()| fs::read(&checkpoint)).unwrap();
    let refused = listing("3x4", &checkpoint).output().unwrap();
    assert!(refused.status.code() == Some(2) && text(&refused.stderr).contains("move it here"));
    assert_eq!(fs::read(&checkpoint).unwrap(), saved);
    for damaged in [&good[..good.len() / 2], &good.replacen('1', "2", 1)] {
        fs::write(&lines, damaged).unwrap();
        let run = listing("3x4", &checkpoint).output().unwrap();
        assert!(text(&run.stderr).contains("starts again"));
        assert_eq!(sorted(&run.stdout), sorted(&whole("3x4")));
    }
}

/// These files must never be made again: they stand for those that users keep.
#[test]
fn stored_listings_of_both_versions_are_printed_whole() {
    for (version, size, starts_again) in [(1, "2x9", true), (2, "2x7", false)] {
        let folder = tempdir().unwrap();
        for file in fs::read_dir(format!("{ROOT}/cli/tests/stored/checkpoints-{version}")).unwrap()
        {
            let file = file.unwrap();
            fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
        }
        let run = listing(size, &folder.path().join(format!("listing-{size}"))).output().unwrap();
        assert_eq!(text(&run.stderr).contains("starts again"), starts_again);
        assert!(sorted(&run.stdout) == sorted(&whole(size)));
    }
}
