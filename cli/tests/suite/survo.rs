//! The verbs that only Survo has.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::thread::sleep;
use std::time::Duration;

use crate::answers::assert_in_all_formats;
use crate::run::{assert_runs, output, quadrille, text};

#[test]
fn answers() {
    assert_in_all_formats(
        "survo",
        &[
            "survo rate survo.txt",
            "survo rate survo.txt --node-limit 0",
            "survo swap survo.txt",
            "survo swap --row-sums 3,7 --col-sums 4,7",
            "survo partitions survo.txt",
            "survo partitions --sum 10 --parts 3 --max 6",
            "survo generate 2x3 -n 2 --seed 1",
            "survo generate 2x3 --seed 1 --node-limit 0",
            "survo census 2x2 --list",
            "survo census 3x3 --shard 1/2",
            "survo census 3x3 --node-limit 9",
        ],
    );
}

#[test]
fn refusals_and_games() {
    assert_runs(
        "survo-refusals-and-games",
        &[
            ("survo census 1x5", ""),
            ("survo census 6x6", ""),
            ("survo census 3x3 --format svg", ""),
            ("survo swap survo.txt --swaps 1:3", ""),
            ("survo swap survo.txt --swaps 1:7", ""),
            ("survo partitions --sum 3 --parts 3 --max 9", ""),
            ("survo partitions --sum 900 --parts 3 --max 401", ""),
            ("survo generate 7x7 --open --seed 1", ""),
            ("survo generate 3x3 --givens 9", ""),
            ("survo generate 2x2 --stars 5 --seed 1", ""),
            ("survo play 1x2 --seed 1", "what\nr1c1 1\n1 1 2\n1 2 1\n1 2 2\n"),
            ("survo play 2x2 --seed 1", ""),
        ],
    );
}

#[test]
fn whatever_is_printed_as_a_puzzle_reads_back() {
    let listings = [("generate 4x5 -n 6 --seed 1", 6), ("census 4x2 --list", 62)];
    for ((verb, puzzles), format) in
        listings.into_iter().flat_map(|it| [(it, "text"), (it, "line")])
    {
        let printed = output(&format!("survo {verb} --format {format}"), "").stdout;
        let solved = output("survo unique --format text", &printed).stdout;
        for input in [printed, solved] {
            assert_eq!(text(&output("survo unique", input).stdout), "unique\n".repeat(puzzles));
        }
    }
}

#[test]
fn a_listing_loses_no_puzzle_to_stops_or_kills() {
    let folder = tempfile::tempdir().unwrap();
    let list = |name: &str, flags: &str| {
        let mut command = quadrille(&format!("survo census 2x9 --list --quiet {flags}"));
        let file = File::options().create(true).append(true).open(folder.path().join(name));
        command.arg("--checkpoint").arg(folder.path().join(format!("{name}.state")));
        command.stdout(file.unwrap()).spawn().unwrap()
    };
    let runs =
        (1..).take_while(|_| !list("stopped", "--node-limit 1500000").wait().unwrap().success());
    assert!(runs.take(20).count() > 1);
    for pause in (0..12).map(|kill| Duration::from_millis(10 + 3 * kill)) {
        let mut child = list("killed", "--checkpoint-every 0");
        sleep(pause);
        child.kill().and_then(|()| child.wait()).unwrap();
    }
    assert!(list("killed", "").wait().unwrap().success());
    let [stopped, killed] =
        ["stopped", "killed"].map(|name| fs::read_to_string(folder.path().join(name)).unwrap());
    let [all, others] = [&stopped, &killed].map(|text| BTreeSet::from_iter(text.lines()));
    assert_eq!([stopped.lines().count(), all.len()], [154_587; 2]);
    assert!(all.is_subset(&others));
}
