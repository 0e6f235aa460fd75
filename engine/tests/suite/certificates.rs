//! True certificates are accepted, and false ones never: by our checker, and by `rate`.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::Mutex;

use proptest::prelude::*;
use quadrille_engine::{
    Count, Learning, Settings, Solver, Stop, Subproblem, Verdict, Verification,
};
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use tempfile::{TempDir, tempdir};

use crate::methods::{learners, methods};
use crate::oracle::{self, Solutions};
use crate::problems::{Features, Spec, dominoes, queens, seeded};

const FILES: [&str; 3] = ["formula.cnf", "proof.drat", "solutions.txt"];

pub fn certify(spec: &Spec, settings: Settings) -> (TempDir, u64) {
    let folder = tempdir().unwrap();
    let count = spec.solver(settings).certified_count(folder.path()).unwrap();
    (folder, count.exact().unwrap().try_into().unwrap())
}

pub fn verify(spec: &Spec, folder: &TempDir) -> Verification {
    let (problem, settings) = (spec.problem(), Settings::new());
    problem.verify(&spec.subproblem(), folder.path(), &settings, |_| Ok(())).unwrap().0
}

fn rate_accepts(folder: &TempDir) -> bool {
    let mut rate = Command::new("rate");
    let run = rate.args(&FILES[..2]).current_dir(folder).output().expect("rate is on the path");
    String::from_utf8(run.stdout).unwrap().lines().any(|line| line == "s VERIFIED")
}

pub fn lines(folder: &TempDir, file: &str) -> Vec<String> {
    fs::read_to_string(folder.path().join(file)).unwrap().lines().map(String::from).collect()
}

pub fn edit(folder: &TempDir, file: &str, change: impl FnOnce(&mut Vec<String>)) {
    let mut lines = lines(folder, file);
    change(&mut lines);
    let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
    fs::write(folder.path().join(file), text).unwrap();
}

pub fn names(folder: &Path) -> Vec<String> {
    let name = |entry: std::io::Result<fs::DirEntry>| entry.unwrap().file_name().into_string();
    let mut names: Vec<String> = fs::read_dir(folder).unwrap().flat_map(name).collect();
    names.sort();
    names
}

/// Removes every trace of one solution, so that only the proof can give the forgery away.
fn hide_solution(folder: &TempDir, count: u64, place: usize) {
    edit(folder, "solutions.txt", |lines| drop(lines.remove(place)));
    edit(folder, "formula.cnf", |lines| {
        lines.remove(lines.len() - count as usize + place);
        let variables = lines[2].split(' ').nth(2).unwrap().to_owned();
        lines[1] = format!("c solutions: exactly {}", count - 1);
        lines[2] = format!("p cnf {variables} {}", lines.len() - 3);
    });
}

/// A problem that the oracle can finish, with at most some thousands of solutions.
/// Several tests ask for the same seeds.
pub fn solved(seed: u64) -> Option<(Spec, Solutions)> {
    static KNOWN: Mutex<BTreeMap<u64, Option<Solutions>>> = Mutex::new(BTreeMap::new());
    let spec = match seed % 6 {
        0 | 1 => Spec::tiny(seed, Features::ALL),
        2 => Spec::small(seed),
        3 | 4 => Spec::tables(seed),
        _ => Spec::planted(seed, Features::ALL),
    };
    let known = KNOWN.lock().unwrap().get(&seed).cloned();
    let all =
        known.unwrap_or_else(|| oracle::by_backtracking(&spec).filter(|all| all.len() < 3000));
    KNOWN.lock().unwrap().insert(seed, all.clone());
    Some((spec, all?))
}

/// The search or the learner.
fn either(seed: u64) -> Settings {
    Settings::new().learning([Learning::Off, Learning::On][(seed >> 40) as usize % 2])
}

#[track_caller]
pub fn assert_rejected(verification: Verification, reason: &str) {
    let is_it = matches!(&verification, Verification::Rejected(given) if given.contains(reason));
    assert!(is_it, "{verification:?}, and not `{reason}`");
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_certificate_lists_the_oracles_solutions_and_verifies(seed: u64) {
        let Some((spec, all)) = solved(seed) else { return Ok(()) };
        for settings in methods().into_iter().chain(learners(seed)) {
            let (folder, count) = certify(&spec, settings);
            let indices = |line: &String| line.split_whitespace().map(|it| it.parse::<usize>().unwrap() - 1).collect();
            let mut listed: Solutions = lines(&folder, "solutions.txt").iter().map(indices).collect();
            listed.sort();
            prop_assert_eq!(&listed, &all);
            prop_assert_eq!((verify(&spec, &folder), count), (Verification::Exactly(count), all.len() as u64));
            prop_assert_eq!(names(folder.path()), FILES);
        }
    }

    #[test]
    fn no_proof_hides_a_solution(seed: u64) {
        let Some((spec, all)) = solved(seed).filter(|(_, all)| !all.is_empty()) else { return Ok(()) };
        let (rng, (folder, count)) = (&mut ChaCha8Rng::seed_from_u64(seed), certify(&spec, either(seed)));
        hide_solution(&folder, count, rng.random_range(0..all.len()));
        // Each false lemma is struck out in turn, and the rest is scrambled a little more.
        for _ in 0..20 {
            let Verification::Rejected(reason) = verify(&spec, &folder) else { panic!("accepted") };
            let line: usize = reason.split("proof.drat:").nth(1).unwrap().split(':').next().unwrap().parse().unwrap();
            edit(&folder, "proof.drat", |lines| {
                lines.remove(line - 1);
                for line in lines.iter_mut().filter(|line| line.starts_with('-')) {
                    let mut words: Vec<&str> = line.split(' ').filter(|&word| word != "0").collect();
                    if rng.random_bool(0.3) {
                        words.push(["1", "-1", words[0]][rng.random_range(0..3)]);
                        words.shuffle(rng);
                    }
                    *line = words.join(" ") + " 0";
                }
                lines.push("0".into());
            });
        }
    }

    #[test]
    fn a_proof_verifies_with_its_literals_in_any_order(seed: u64) {
        let Some((spec, _)) = solved(seed) else { return Ok(()) };
        let (rng, (folder, count)) = (&mut ChaCha8Rng::seed_from_u64(seed), certify(&spec, Settings::new()));
        edit(&folder, "solutions.txt", |lines| lines.shuffle(rng));
        edit(&folder, "proof.drat", |lines| {
            for line in lines.iter_mut().filter(|line| line.starts_with('-')) {
                let mut words: Vec<&str> = line.split(' ').filter(|&word| word != "0").collect();
                words.shuffle(rng);
                *line = words.join(" ") + " 0";
            }
        });
        prop_assert_eq!(verify(&spec, &folder), Verification::Exactly(count));
    }
}

proptest! {
    // Starting `rate` takes a tenth of a second.
    #![proptest_config(seeded(50))]

    #[test]
    #[ignore = "needs rate"]
    fn rate_accepts_true_certificates_and_no_forged_one(seed: u64) {
        let Some((spec, all)) = solved(seed) else { return Ok(()) };
        for settings in [Settings::new().learning(Learning::Off)].into_iter().chain(learners(seed)) {
            let (folder, count) = certify(&spec, settings);
            prop_assert!(rate_accepts(&folder));
            if count > 0 {
                hide_solution(&folder, count, (seed >> 8) as usize % all.len());
                prop_assert!(!rate_accepts(&folder));
            }
        }
    }
}

fn queens_certificate(size: usize) -> (TempDir, impl Fn(&TempDir) -> Verification) {
    let (folder, problem) = (tempdir().unwrap(), queens(size));
    assert!(Solver::new(&problem).certified_count(folder.path()).unwrap().exact().is_some());
    let verify = move |folder: &TempDir| {
        problem.verify(&Subproblem::new(), folder.path(), &Settings::new(), |_| Ok(())).unwrap().0
    };
    (folder, verify)
}

#[test]
fn damage_is_rejected_with_its_place_and_reason() {
    type Change = fn(&mut Vec<String>);
    let cases: [(&str, Change, &str); 13] = [
        ("solutions.txt", |lines| drop(lines.remove(0)), "rules out more than solutions.txt"),
        (
            "solutions.txt",
            |lines| lines.push(lines[2].clone()),
            "txt:93: this repeats the solution of line 3",
        ),
        ("solutions.txt", |lines| lines.push("1 2 3".into()), "txt:93: this is not a solution"),
        ("solutions.txt", |lines| lines[1] += " 64", "txt:2: this is not a solution"),
        ("solutions.txt", |lines| lines[1] += " 65", "txt:2: `65` is not a number up to 64"),
        ("solutions.txt", |lines| lines[1] += " 0", "txt:2: the numbers of options start at 1"),
        ("formula.cnf", |lines| drop(lines.remove(9)), "cnf:10: the formula is not this input's"),
        ("formula.cnf", |lines| lines.push("0".into()), "rules out more"),
        ("formula.cnf", |lines| drop(lines.pop()), "txt:92: the formula has no clause"),
        ("formula.cnf", |lines| lines[1] = "c solutions: exactly 1".into(), "should say 92"),
        ("proof.drat", |lines| drop(lines.pop()), "ends before the empty clause"),
        ("proof.drat", |lines| drop(lines.drain(..100)), "does not follow"),
        ("proof.drat", |lines| lines[4] = "-1 -2".into(), "drat:5: the line is not one clause"),
    ];
    for (file, change, reason) in cases {
        let (folder, verify) = queens_certificate(8);
        edit(&folder, file, change);
        assert_rejected(verify(&folder), reason);
    }
    for file in FILES {
        let (folder, verify) = queens_certificate(8);
        fs::remove_file(folder.path().join(file)).unwrap();
        assert_rejected(verify(&folder), &format!("{file}: the file is missing"));
    }
    assert_rejected(queens_certificate(7).1(&queens_certificate(8).0), "another puzzle's");
}

#[test]
#[ignore = "needs rate"]
fn rate_rejects_a_cut_proof() {
    for learning in [Learning::Off, Learning::On] {
        let (folder, settings) = (tempdir().unwrap(), Settings::new().learning(learning));
        let count = Solver::with_settings(&queens(9), settings).certified_count(folder.path());
        assert!(count.unwrap().to_string() == "352" && rate_accepts(&folder));
        edit(&folder, "proof.drat", |lines| drop(lines.drain(..lines.len() / 2)));
        assert!(!rate_accepts(&folder));
        edit(&folder, "proof.drat", |lines| lines.truncate(lines.len() / 2));
        assert!(!rate_accepts(&folder));
    }
}

#[test]
fn a_puzzles_own_rules_can_reject_a_solution() {
    let ((folder, _), rules) = (queens_certificate(6), |_: &_| Err("no queens allowed".into()));
    let checked = queens(6).verify(&Subproblem::new(), folder.path(), &Settings::new(), rules);
    assert_rejected(checked.unwrap().0, "txt:1: this is not a solution: no queens allowed");
}

#[test]
fn a_newer_version_is_neither_accepted_nor_rejected() {
    let (folder, _) = queens_certificate(4);
    edit(&folder, "formula.cnf", |lines| lines[0] = "c quadrille certificate 3".into());
    let checked = queens(4).verify(&Subproblem::new(), folder.path(), &Settings::new(), |_| Ok(()));
    assert!(checked.unwrap_err().to_string().contains("version 3"));
}

#[test]
fn several_solutions_are_shown_without_a_proof() {
    let (folder, verify) = queens_certificate(8);
    let verdict = Solver::new(&queens(8)).certified_verdict(folder.path()).unwrap();
    assert!(matches!(verdict, Verdict::Multiple(..)));
    assert_eq!(verify(&folder), Verification::AtLeast(2));
    assert_eq!(names(folder.path()), ["formula.cnf", "solutions.txt"]);
    edit(&folder, "formula.cnf", |lines| lines[1] = "c solutions: exactly 2".into());
    assert_rejected(verify(&folder), "proof.drat: the file is missing");
}

#[test]
fn a_stopped_run_writes_nothing_and_keeps_what_was_there() {
    let ((old, verify), new) = (queens_certificate(8), tempdir().unwrap());
    for folder in [&old, &new] {
        let mut solver = Solver::with_settings(&queens(9), Settings::new().node_limit(500));
        let count = solver.certified_count(folder.path());
        assert!(matches!(count, Ok(Count::AtLeast(_, Stop::NodeLimit))));
    }
    assert_eq!((verify(&old), names(new.path())), (Verification::Exactly(92), vec![]));
}

#[test]
fn no_file_but_a_certificates_is_replaced() {
    for file in FILES {
        let folder = tempdir().unwrap();
        fs::write(folder.path().join(file), "mine").unwrap();
        let error = Solver::new(&queens(4)).certified_count(folder.path()).unwrap_err();
        assert!(error.to_string().contains(file));
        assert_eq!(
            (lines(&folder, file), names(folder.path())),
            (vec!["mine".into()], vec![file.into()])
        );
    }
}

#[test]
fn too_many_solutions_are_refused_long_before_they_are_written() {
    let (folder, settings) = (tempdir().unwrap(), Settings::new().node_limit(100_000_000));
    let count =
        Solver::with_settings(&dominoes(12, 12, &[]), settings).certified_count(folder.path());
    assert!(count.unwrap_err().to_string().contains("which is the limit"));
    assert!(names(folder.path()).is_empty());
}
