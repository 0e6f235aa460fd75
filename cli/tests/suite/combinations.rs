//! Every verb, with every model and every flag, answers or is refused with a reason.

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

/// The verbs of single models that take a puzzle, and those with other arguments.
const OWN: [(&str, &str); 2] = [
    ("sudoku", "state steps rate minimize normalize canon automorphisms"),
    ("survo", "rate steps swap partitions"),
];
const APART: [(&str, &str, &str); 11] = [
    ("sudoku", "equivalent", "12343412..2...4. 21433412..1...4."),
    ("sudoku", "generate", "--box 2x2"),
    ("sudoku", "census", "--box 2x2"),
    ("survo", "partitions", "--sum 7 --parts 2 --max 6"),
    ("survo", "generate", "2x3"),
    ("survo", "play", "2x3"),
    ("survo", "census", "2x3"),
    ("latin", "mate", "FOLDER/square.txt"),
    ("latin", "pair", "3"),
    ("latin", "field", "4"),
    ("minizinc", "flatzinc", "FOLDER/pair.fzn"),
];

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
const MODEL_FLAGS: [&str; 32] = [
    "--box 1x4",
    "--symbols 1234",
    "--diagonal",
    "--windoku",
    "--anti-king",
    "--anti-knight",
    "--regions regions.txt",
    "--cages cages.txt",
    "--rules FOLDER/rules.txt",
    "--grid linear",
    "--value 1",
    "--depth 1",
    "--up-to singles",
    "--level singles",
    "--symmetry half-turn",
    "--pattern FOLDER/pattern.txt",
    "--givens 5",
    "--full",
    "--from-kings",
    "--row-sums 3,7 --col-sums 4,6",
    "--swaps 1:2",
    "--sum 7 --parts 2 --max 6",
    "--except 1",
    "--open",
    "--stars 1",
    "--list",
    "--layers 2",
    "--one-sided",
    "--spare 2",
    "--reuse",
    "--first-row-fixed",
    "--size 2",
];
const FILES: [(&str, &str); 4] = [
    ("pair.fzn", FLATZINC),
    ("rules.txt", "thermo r3c1 r4c1"),
    ("pattern.txt", "xx..\n..xx\nx..x\n.xx.\n"),
    ("square.txt", "1 2 3\n2 3 1\n3 1 2\n"),
];

fn all_flags() -> impl Iterator<Item = &'static str> {
    METHODS.into_iter().chain(FLAGS).chain(MODEL_FLAGS)
}

fn verbs_of(model: &str) -> impl Iterator<Item = &'static str> {
    let own = OWN.into_iter().filter(move |it| it.0 == model).flat_map(|it| it.1.split(' '));
    EXACT.into_iter().chain(OTHERS).chain(own)
}

/// The long flags that a verb's help lists.
fn flags_of(model: &str, verb: &str) -> BTreeSet<String> {
    let help = output(&format!("{model} {verb} --help"), "").stdout;
    let firsts =
        text(&help).lines().filter_map(|line| line.strip_prefix("      --")?.split(' ').next());
    firsts.map(|name| format!("--{name}")).collect()
}

fn try_all<'a>(model: &str, verbs: impl IntoIterator<Item = &'a str>, puzzle: &str) {
    let folder = tempfile::tempdir().unwrap();
    FILES.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    let run = |verb: &str, flags: &str| {
        let needs_proof = verb == "verify" && !flags.contains("--certificate");
        let proof = if needs_proof { "--certificate FOLDER/proof" } else { "" };
        let words = format!("{model} {verb} {puzzle} {flags} {proof}");
        let words = words
            .split_whitespace()
            .map(|it| it.replace("FOLDER", folder.path().to_str().unwrap()));
        quadrille("").args(words).stdin(Stdio::null()).output().unwrap()
    };
    for verb in verbs {
        if verb == "verify" {
            assert!(run("count", "--certificate FOLDER/proof").status.success());
        }
        let (plain, known) = (run(verb, ""), flags_of(model, verb));
        for flags in all_flags().filter(|it| it.split(' ').take(1).any(|it| known.contains(it))) {
            let Output { status, stdout, stderr } = run(verb, flags);
            let (stdout, stderr) = (text(&stdout), text(&stderr));
            let all = format!("{model} {verb} {puzzle} {flags}: {status}\n{stdout}{stderr}");
            if status.code() == Some(2) {
                assert!(stderr.contains("error: ") && !stderr.contains("at fault"), "{all}");
                continue;
            }
            assert!(matches!(status.code(), Some(0 | 1 | 3)), "{all}");
            let may_be_empty = verb == "lint"
                || !stderr.is_empty() && MODEL_FLAGS.contains(&flags)
                || ["--force 1", "--forbid 1", "--node-limit 0"].contains(&flags);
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
    PUZZLES.into_iter().for_each(|(model, puzzle)| try_all(model, verbs_of(model), puzzle));
    APART.into_iter().for_each(|(model, verb, arguments)| try_all(model, [verb], arguments));
}

#[test]
fn no_verb_or_flag_is_left_out() {
    let arguments = PUZZLES.map(|it| it.1).into_iter().chain(all_flags());
    let tried = BTreeSet::from_iter(arguments.flat_map(|it| it.split(' ')));
    for (model, _) in PUZZLES {
        let apart = APART.into_iter().filter(|it| it.0 == model).map(|it| it.1);
        let verbs = BTreeSet::from_iter(verbs_of(model).chain(apart));
        for flag in verbs.iter().flat_map(|verb| flags_of(model, verb)) {
            assert!(tried.contains(&*flag), "{model} {flag}");
        }
        let help = output(&format!("{model} --help"), "").stdout;
        let listed = text(&help).lines().skip_while(|it| *it != "Commands:").skip(1);
        let names =
            listed.take_while(|it| !it.is_empty()).filter_map(|it| it[2..].split(' ').next());
        for name in names.filter(|it| !["", "help", "register"].contains(it)) {
            assert!(verbs.contains(name), "{model} {name}");
        }
    }
}
