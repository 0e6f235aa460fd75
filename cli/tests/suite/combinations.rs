//! Every common verb, with every model and every flag, answers or is refused with a reason.

use std::collections::BTreeSet;
use std::process::{Output, Stdio};

use crate::run::{output, quadrille, text};

/// Each model, with the arguments of a small puzzle.
const PUZZLES: [(&str, &str); 10] = [
    ("", "rota.dlx"),
    ("sudoku", "12343412..2...4."),
    ("sudoku", "variants.txt#small"),
    ("survo", "survo.txt"),
    ("kings", "kings.txt"),
    ("queens", "--size 5"),
    ("tiling", "--board 2x4 --pieces domino --reuse"),
    ("latin", "--size 3"),
    ("product-sum", "--size 2x2"),
    ("minizinc", "FOLDER/pair.fzn"),
];
const FLATZINC: &str = "var 1..3: x :: output_var; var 1..3: y :: output_var;
    constraint int_lt(x, y); solve satisfy;";

/// The verbs whose first line no method may change, and then the others.
const EXACT: [&str; 6] = ["count", "unique", "best", "candidates", "marginals", "symmetries"];
const OTHERS: [&str; 8] =
    ["solve", "explain", "draw", "sample", "estimate", "verify", "lint", "export"];

/// The flags that may change no answer, and then the others.
const METHODS: [&str; 13] = [
    "--threads 2",
    "--memory 1K",
    "--seed 3",
    "--time-limit 1h",
    "--backend links",
    "--backend bits",
    "--memo on",
    "--memo off",
    "--learning on",
    "--learning off",
    "--orbits off",
    "--trace",
    "--stats --quiet",
];
const FLAGS: [&str; 21] = [
    "--format text",
    "--format json",
    "--format svg",
    "--format html --per-page 2 --title Week",
    "--force 1",
    "--forbid 1",
    "--node-limit 0",
    "--limit 1",
    "--all",
    "--classes",
    "--by-cost",
    "--maximize",
    "--graded",
    "--probes 30",
    "--to cnf",
    "--to knuth",
    "--from text",
    "--secondary 1",
    "--certificate FOLDER/other",
    "--checkpoint FOLDER/saved --checkpoint-every 1s",
    "--shard 1/2",
];

/// The long flags that a verb's help lists.
fn flags_of(model: &str, verb: &str) -> BTreeSet<String> {
    let help = output(&format!("{model} {verb} --help"), "").stdout;
    let firsts =
        text(&help).lines().filter_map(|line| line.strip_prefix("      --")?.split(' ').next());
    firsts.map(|name| format!("--{name}")).collect()
}

fn try_all((model, puzzle): (&str, &str)) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("pair.fzn"), FLATZINC).unwrap();
    let run = |verb: &str, flags: &str| {
        let needs_proof = verb == "verify" && !flags.contains("--certificate");
        let proof = if needs_proof { "--certificate FOLDER/proof" } else { "" };
        let words = format!("{model} {verb} {puzzle} {flags} {proof}");
        let words = words
            .split_whitespace()
            .map(|it| it.replace("FOLDER", folder.path().to_str().unwrap()));
        quadrille("").args(words).stdin(Stdio::null()).output().unwrap()
    };
    assert!(run("count", "--certificate FOLDER/proof").status.success());
    for verb in EXACT.into_iter().chain(OTHERS) {
        let (plain, known) = (run(verb, ""), flags_of(model, verb));
        for flags in METHODS
            .into_iter()
            .chain(FLAGS)
            .filter(|it| it.split(' ').take(1).any(|it| known.contains(it)))
        {
            let Output { status, stdout, stderr } = run(verb, flags);
            let (stdout, stderr) = (text(&stdout), text(&stderr));
            let all = format!("{model} {verb} {puzzle} {flags}: {status}\n{stdout}{stderr}");
            if status.code() == Some(2) {
                assert!(stderr.contains("error: ") && !stderr.contains("at fault"), "{all}");
                continue;
            }
            assert!(matches!(status.code(), Some(0 | 1 | 3)), "{all}");
            let may_be_empty =
                verb == "lint" || ["--force 1", "--forbid 1", "--node-limit 0"].contains(&flags);
            assert!(!stdout.is_empty() || may_be_empty, "{all}");
            if flags == "--format json" {
                assert!(
                    stdout.lines().all(|it| serde_json::from_str::<serde_json::Value>(it).is_ok()),
                    "{all}"
                );
            } else if EXACT.contains(&verb) && METHODS.contains(&flags) {
                assert_eq!(stdout.lines().next(), text(&plain.stdout).lines().next(), "{all}");
            }
        }
    }
}

#[test]
fn each_answers_or_is_refused_and_no_method_changes_an_answer() {
    PUZZLES.into_iter().for_each(try_all);
}

#[test]
fn no_flag_of_the_common_verbs_is_left_out() {
    let tried = BTreeSet::from_iter(METHODS.into_iter().chain(FLAGS).flat_map(|it| it.split(' ')));
    for flag in EXACT.into_iter().chain(OTHERS).flat_map(|verb| flags_of("", verb)) {
        assert!(tried.contains(&*flag), "{flag}");
    }
}
