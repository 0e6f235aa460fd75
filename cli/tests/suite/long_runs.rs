//! Checkpoints, shards, signals and schedulers, through the binary.

use std::fs;
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use tempfile::tempdir;

use crate::run::{ROOT, output, quadrille, text};

fn with_checkpoint(arguments: &str, file: &Path) -> Command {
    let mut command = quadrille(arguments);
    command.arg("--checkpoint").arg(file).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn printed(mut command: Command) -> String {
    text(&command.output().unwrap().stdout).trim().into()
}

/// The solutions that a checkpoint has, without adding to them.
fn saved(arguments: &str, file: &Path) -> u64 {
    let count = printed(with_checkpoint(&format!("{arguments} --node-limit 0"), file));
    count.trim_start_matches(">=").parse().unwrap()
}

pub fn wait_until(holds: impl Fn() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(60), "waited in vain");
        sleep(Duration::from_millis(1));
    }
}

#[test]
fn fifty_kills_lose_nothing_and_count_nothing_twice() {
    let (rng, folder) = (&mut ChaCha8Rng::seed_from_u64(7), tempdir().unwrap());
    // The count must outlast all fifty runs, even where a busy machine makes each kill late.
    let (arguments, file) = ("queens count --size 17 --memo off", folder.path().join("file"));
    let mut history = vec![saved(arguments, &file)];
    for kill in 0..50 {
        let (before, threads) = (fs::read(&file).unwrap(), rng.random_range(1..4));
        let flags = format!("{arguments} --threads {threads} --checkpoint-every 0");
        let mut child = with_checkpoint(&flags, &file).spawn().unwrap();
        // Every other kill comes after a save, however slow the machine is.
        wait_until(|| kill % 2 == 0 || fs::read(&file).unwrap() != before);
        sleep(Duration::from_micros(rng.random_range(0..8000)));
        child.kill().unwrap();
        assert_eq!(text(&child.wait_with_output().unwrap().stdout), "", "it ended by itself");
        history.push(saved(arguments, &file));
    }
    assert!(history.is_sorted(), "{history:?}");
    history.dedup();
    assert!(history.len() > 10, "{history:?}");
    assert_eq!(printed(with_checkpoint(arguments, &file)), "95815104");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn every_model_resumes_and_merges_its_counts_and_classes() {
    let counts = [
        "count rota.dlx --forbid 1",
        "sudoku count 1...............",
        "sudoku count 11..............",
        "survo count --row-sums 15,15,15 --col-sums 15,15,15",
        "kings count --box 2x3 --layers 2",
        "queens count --size 11",
        "tiling count --board 6x6 --pieces domino --reuse",
        "latin count --size 5",
        "product-sum count --size 2x3",
    ];
    let classes = counts[1..].iter().map(|count| format!("{count} --classes"));
    for arguments in counts.map(String::from).into_iter().chain(classes) {
        let (folder, whole) = (tempdir().unwrap(), printed(quadrille(&arguments)));
        let finish = |name: &str, flags: &str| {
            let run = |nodes: u64| {
                let flags = format!("{arguments} {flags} --node-limit {nodes}");
                with_checkpoint(&flags, &folder.path().join(name)).output().unwrap()
            };
            let mut runs = (0..40).map(|round| run(20 << round));
            text(&runs.find(|run| run.status.success()).unwrap().stdout).trim().to_owned()
        };
        assert_eq!([finish("whole", ""), finish("whole", "")], [whole.clone(), whole.clone()]);
        let mut merge = quadrille("merge");
        for shard in ["3/3", "1/3", "2/3"] {
            assert!(
                finish(&shard[..1], &format!("--shard {shard}"))
                    .starts_with(&format!("part {shard}: "))
            );
            merge.arg(folder.path().join(&shard[..1]));
        }
        assert_eq!(printed(merge), whole, "{arguments}");
    }
}

/// These files must never be made again: they stand for those that users keep. Their merging with
/// new shards also shows that the splitter has not changed.
#[test]
fn checkpoints_of_version_1_resume_and_merge() {
    let (stored, folder) = (format!("{ROOT}/cli/tests/stored/checkpoints-1"), tempdir().unwrap());
    for (name, arguments, count) in [
        ("raw", "count rota.dlx", "5"),
        ("queens", "queens count --size 12", "14200"),
        ("census-2x9", "survo census 2x9", "154587"),
        ("census-3x6", "survo census 3x6", "55815"),
        ("classes", "queens count --size 10 --classes", "92"),
        ("parts", "tiling count --board - --pieces domino --reuse", "1296"),
    ] {
        let file = folder.path().join(name);
        fs::copy(format!("{stored}/{name}"), &file).unwrap();
        let arguments = format!("{arguments} --checkpoint {}", file.display());
        assert_eq!(text(&output(&arguments, "####.####\n".repeat(4)).stdout).trim(), count);
    }
    let file = folder.path().join("part-2");
    assert!(
        with_checkpoint("queens count --size 10 --shard 2/2", &file).status().unwrap().success()
    );
    let mut merge = quadrille("merge");
    merge.arg(format!("{stored}/part-1")).arg(file);
    assert_eq!(printed(merge), "724");
}

/// The split of a Latin square depends on the generators that its model finds.
#[test]
fn a_stored_shard_of_a_latin_square_merges_with_new_ones() {
    let (folder, mut merge) = (tempdir().unwrap(), quadrille("merge"));
    for number in [2, 3] {
        let (file, count) =
            (folder.path().join(number.to_string()), "latin count --size 4 --first-row-fixed");
        printed(with_checkpoint(&format!("{count} --shard {number}/3"), &file));
        merge.arg(file);
    }
    merge.arg(format!("{ROOT}/cli/tests/stored/checkpoints-1/latin-part-1"));
    assert_eq!(printed(merge), "24");
}

#[test]
fn stored_checkpoints_of_version_3_resume() {
    let (stored, folder) = (format!("{ROOT}/cli/tests/stored/checkpoints-3"), tempdir().unwrap());
    for (name, arguments, count) in [
        ("kinds", "latin count --size 7", "61479419904000"),
        ("sums", "count ../../cli/tests/stored/checkpoints-3/two-boards.dlx", "22791840"),
    ] {
        let file = folder.path().join(name);
        fs::copy(format!("{stored}/{name}"), &file).unwrap();
        assert!(fs::read_to_string(&file).unwrap().contains(&format!("\"{name}\":")));
        assert_eq!(printed(with_checkpoint(arguments, &file)), count);
    }
}

/// Each memo has less work left than the limit allows, and the whole count has more.
#[test]
fn stored_work_of_the_memo_is_taken_up() {
    let (stored, folder) = (format!("{ROOT}/cli/tests/stored/memo-1"), tempdir().unwrap());
    for (name, arguments, count) in [
        (
            "line",
            "tiling count --board 10x10 --pieces domino --reuse --node-limit 5000",
            "258584046368",
        ),
        ("tree", "count ../../cli/tests/stored/memo-1/tree.dlx --node-limit 500", "4237899595776"),
    ] {
        let (arguments, file) = (format!("{arguments} --memo on"), folder.path().join(name));
        assert!(text(&output(&arguments, "").stdout).starts_with(">="));
        for own in [name.into(), format!(".{name}.memo")] {
            fs::copy(format!("{stored}/{own}"), folder.path().join(own)).unwrap();
        }
        assert_eq!(printed(with_checkpoint(&arguments, &file)), count);
    }
}

#[test]
fn shards_of_a_model_and_of_its_export_do_not_mix() {
    let folder = tempdir().unwrap();
    let [problem, one, other] = ["problem", "one", "other"].map(|name| folder.path().join(name));
    fs::write(&problem, output("queens export --size 8", "").stdout).unwrap();
    with_checkpoint("queens count --size 8 --shard 1/2", &one).output().unwrap();
    with_checkpoint("count --shard 2/2", &other).arg(problem).output().unwrap();
    let merged = quadrille("merge").args([one, other]).output().unwrap();
    assert!(merged.status.code() == Some(2) && text(&merged.stderr).contains("cut otherwise"));
}

#[cfg(unix)]
fn signalled(mut command: Command, signal: &str, is_ready: impl Fn() -> bool) -> Output {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let _open_input = child.stdin.take();
    wait_until(is_ready);
    sleep(Duration::from_millis(500));
    let script = format!("kill -{signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
    child.wait_with_output().unwrap()
}

#[test]
#[cfg(unix)]
fn a_signal_prints_the_count_so_far_and_saves() {
    for (signal, status) in [("INT", 130), ("TERM", 143)] {
        let (folder, arguments) = (tempdir().unwrap(), "queens count --size 20");
        let file = folder.path().join("file");
        let run = signalled(with_checkpoint(arguments, &file), signal, || file.exists());
        let count = saved(arguments, &file);
        assert_eq!(
            (text(&run.stdout), run.status.code()),
            (&*format!(">={count}\n"), Some(status))
        );
        assert!(count > 0);
    }
}

#[test]
#[cfg(unix)]
fn a_signal_ends_a_run_that_is_not_searching() {
    let waiting = signalled(quadrille("count --format json"), "INT", || true);
    assert!(
        text(&waiting.stdout).contains(r#""count":"0","complete":false,"stopped":"cancelled""#)
    );
    assert_eq!(waiting.status.code(), Some(130));
    let blocked = signalled(quadrille("queens solve --size 16 --all"), "TERM", || true);
    assert_eq!(blocked.status.code(), Some(143));
}

/// A command that has the binary on its path.
fn outside(program: &str) -> Command {
    let (binary, path) = (insta_cmd::get_cargo_bin("quadrille"), std::env::var_os("PATH").unwrap());
    let folders = [binary.parent().unwrap().into()].into_iter().chain(std::env::split_paths(&path));
    let mut command = Command::new(program);
    command.env("PATH", std::env::join_paths(folders).unwrap());
    command
}

#[test]
#[ignore = "needs GNU parallel"]
fn the_recipe_for_parallel_counts_and_can_be_run_again() {
    let folder = tempdir().unwrap();
    let run = |limit: &str| {
        let mut recipe = outside(&format!("{ROOT}/docs/examples/parallel.sh"));
        recipe.arg("5").arg(folder.path().join("a folder"));
        recipe.args(["queens", "count", "--size", "12", "--node-limit", limit]).output().unwrap()
    };
    let (stopped, resumed) = (run("1000"), run("1000000000"));
    assert!(!stopped.status.success() && text(&stopped.stderr).contains("part 1/5: >="));
    assert_eq!(text(&resumed.stdout), "14200\n", "{}", text(&resumed.stderr));
}

#[test]
#[ignore = "needs Slurm, and root for a network namespace"]
fn the_script_for_slurm_survives_requeues_and_merges() {
    let (folder, mut cluster) = (tempdir().unwrap(), outside("unshare"));
    cluster.args(["--net", &format!("{ROOT}/cli/tests/cluster.sh")]).arg(folder.path());
    cluster.arg(format!("{ROOT}/docs/examples/slurm.sh"));
    cluster.args("tiling count --board 12x12 --pieces domino --reuse".split(' '));
    let run = cluster.output().unwrap();
    assert_eq!(text(&run.stdout), "53060477521960000\n", "{}", text(&run.stderr));
    for task in [1, 2] {
        let log = fs::read_to_string(folder.path().join(format!("parts/log-{task}.txt"))).unwrap();
        let parts: Vec<&str> = log.lines().filter(|line| line.starts_with("part")).collect();
        assert!(parts.len() == 2 && parts[0].contains(">=") && !parts[1].contains(">="), "{log}");
    }
}
