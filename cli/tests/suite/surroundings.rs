//! What a run finds around it: its parent, other runs, files, and limits of memory and disk.

use std::fs;
use std::process::{Command, Output, Stdio};

use tempfile::tempdir;

use crate::long_runs::wait_until;
use crate::run::{output, quadrille, text};

/// Runs a script in a folder of its own, with the binary as `$0`. It heeds Ctrl-C even if the tests
/// run in the background.
#[cfg(target_os = "linux")]
fn bash(script: &str) -> Output {
    let (mut bash, folder) = (Command::new("env"), tempdir().unwrap());
    bash.args(["--default-signal=INT", "bash", "-c", script])
        .arg(insta_cmd::get_cargo_bin("quadrille"));
    std::os::unix::process::CommandExt::process_group(&mut bash, 0);
    bash.current_dir(folder.path()).stdin(Stdio::null()).output().unwrap()
}

#[test]
fn kings_reads_a_board_that_is_piped_in_and_does_not_wait_for_an_idle_pipe() {
    let board = "x...\n....\n....\n....";
    assert_eq!([board, ""].map(|it| output("kings count", it).stdout), [&b"12\n"[..], b"46656\n"]);
    assert_eq!(output("kings count x...............", "").stdout, b"12\n");

    let mut command = quadrille("kings count");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let _open_input = child.stdin.take();
    let run = child.wait_with_output().unwrap();
    assert!(run.stdout == b"46656\n" && text(&run.stderr).contains("the empty one"));
}

#[test]
#[cfg(target_os = "linux")]
fn kings_waits_for_a_slow_command_before_it_in_a_pipeline() {
    let run = bash("(sleep 2.5; echo x...............) | $0 kings count");
    assert_eq!(text(&run.stdout), "12\n");
}

#[test]
fn a_file_with_the_name_of_a_set_or_a_size_is_refused() {
    let folder = tempdir().unwrap();
    let count = |flags: &str| {
        quadrille(&format!("tiling count {flags}")).current_dir(&folder).output().unwrap()
    };
    for (name, drawing) in [("trominoes", "D: any\n##"), ("1x2", "####"), ("domino", "")] {
        fs::write(folder.path().join(name), drawing).unwrap();
    }
    for flags in ["--board 2x3 --pieces trominoes", "--board 1x2 --pieces domino"] {
        assert!(text(&count(flags).stderr).contains("and a file"), "{flags}");
    }
    assert_eq!(count("--board 2x3 --pieces ./trominoes").stdout, b"3\n");
    assert_eq!(count("--board 2x1 --pieces domino").stdout, b"1\n");
}

#[test]
fn a_certificates_folder_takes_one_run_at_a_time() {
    let folder = tempdir().unwrap();
    let certify = |arguments: &str| {
        let mut command = quadrille(arguments);
        command.arg("--certificate").arg(folder.path()).stdout(Stdio::null());
        command
    };
    let mut endless = certify("queens count --size 30 --time-limit 60").spawn().unwrap();
    wait_until(|| fs::read_dir(&folder).unwrap().count() > 1);
    let others = ["count rota.dlx", "sudoku unique sudokus.txt"].map(|it| certify(it).output());
    endless.kill().and_then(|()| endless.wait()).unwrap();
    assert!(others.into_iter().all(|run| text(&run.unwrap().stderr).contains("another run")));
    assert!(certify("count rota.dlx").status().unwrap().success());
    assert!(!folder.path().join(".quadrille-lock").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn ctrl_c_ends_a_shells_loop() {
    let run = bash(
        r#"(until [ -e state ]; do sleep 0.05; done; kill -INT -- -$$) &
        for round in 1 2; do "$0" queens count --size 30 --checkpoint state --time-limit 20; done"#,
    );
    let signal = std::os::unix::process::ExitStatusExt::signal(&run.status);
    assert_eq!((text(&run.stdout).lines().count(), signal), (1, Some(2)));
}

#[test]
#[cfg(target_os = "linux")]
fn too_little_memory_costs_time_or_is_an_error() {
    let status = |kilobytes: u32, arguments: &str| {
        bash(&format!("ulimit -c 0 -v {kilobytes}; \"$0\" {arguments}; echo $? >&2; true")).stderr
    };
    let memo = "tiling count --board 26x26 --pieces domino --reuse --memo on --node-limit 30000000";
    for flags in ["--threads 1", "--threads 8", "--threads 1 --memory 8G"] {
        let messages = status(120_000, &format!("{memo} {flags}"));
        assert!(messages.ends_with(b"\n3\n"), "{flags}: {}", text(&messages));
    }
    let crowded = status(1_000_000, "latin count --size 100 --threads 64 --node-limit 100000");
    assert!(crowded.ends_with(b"\n3\n"), "{}", text(&crowded));
    let too_large = status(60_000, "queens count --size 1000 --node-limit 1");
    assert!(text(&too_large).contains("memory") && too_large.ends_with(b"\n2\n"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_file_ends_with_a_whole_line() {
    let run = bash(
        r#"trap '' XFSZ; (ulimit -f 10; "$0" queens solve --size 11 --all > list); echo $?; cat list"#,
    );
    let (status, list) = text(&run.stdout).split_once('\n').unwrap();
    assert!(status == "2" && list.len() > 10_000 && list.ends_with('\n'));
    assert!(list.lines().all(|line| line.split(' ').count() == 11));
}
