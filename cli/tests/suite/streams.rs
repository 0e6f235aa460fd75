//! Batches, pipes and full disks.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::run::{output, quadrille, text};

#[test]
fn a_batch_answers_in_input_order_on_any_threads() {
    let cases = [
        ("................", "288"),
        ("1...............", "72"),
        ("11..............", "0"),
        ("1..............", "error"),
    ];
    let chosen = || (0..3000_u32).map(|place| cases[place.count_ones() as usize % 4]);
    let input: String = chosen().map(|(puzzle, _)| format!("{puzzle}\n")).collect();
    for threads in [1, 2, 5] {
        let run = output(&format!("sudoku count --box 2x2 --threads {threads}"), &input);
        assert!(
            text(&run.stdout).lines().eq(chosen().map(|(_, count)| count)),
            "{threads} threads"
        );
        assert_eq!(run.status.code(), Some(2));
    }
}

#[test]
fn listings_of_steps_are_the_same_on_any_threads() {
    let puzzles = output("sudoku generate -n 40 --seed 1", "").stdout;
    let [one, many] = [1, 3]
        .map(|threads| output(&format!("sudoku steps --threads {threads}"), text(&puzzles)).stdout);
    assert_eq!((text(&one).matches("solved").count(), text(&one)), (40, text(&many)));
}

#[test]
fn an_answer_comes_before_the_input_ends() {
    let mut command = quadrille("sudoku count --box 2x2");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (puzzle, count) in [("1...............", "72"), ("12..............", "24")] {
        writeln!(child.stdin.as_mut().unwrap(), "{puzzle}").unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), count);
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_closed_pipe_ends_an_endless_listing_silently() {
    let mut command = quadrille("queens solve --size 24 --all");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let run = child.wait_with_output().unwrap();
    assert_eq!(
        (first.split(' ').count(), run.status.code(), text(&run.stderr)),
        (24, Some(141), "")
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    for arguments in [
        "count rota.dlx",
        "export rota.dlx",
        "completions bash",
        "man",
        "sudoku generate",
        "queens solve --size 24 --all",
    ] {
        let full = std::fs::File::create("/dev/full").unwrap();
        let run = quadrille(arguments).stdout(full).output().unwrap();
        assert!(run.status.code() == Some(2) && text(&run.stderr).contains("cannot write"));
    }
}
