//! Counting arguments settle what no search would, and their certificates prove nothing false.

use proptest::prelude::*;
use quadrille_engine::{
    Learning, Memo, Problem, Settings, Solver, Subproblem, Verdict, Verification,
};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use tempfile::{TempDir, tempdir};

use crate::certificates::{assert_rejected, certify, edit, lines, names, solved, verify};
use crate::problems::{dominoes, graphs, parse, seeded};

/// One pigeon too many, where each hole takes so many.
fn pigeons(holes: usize, each: usize) -> Problem {
    let pigeons = 0..=holes * each;
    let mut text = String::from_iter(pigeons.clone().map(|pigeon| format!("p{pigeon} ")));
    text.extend((0..holes).map(|hole| format!("0:{each}|h{hole} ")));
    text.extend(pigeons.flat_map(|it| (0..holes).map(move |hole| format!("\np{it} h{hole}"))));
    parse(&text)
}

/// Two of each number up to some size, with that many places between them.
fn langford(size: usize) -> Problem {
    let mut text = String::from_iter((0..3 * size).map(|item| format!("{item} ")));
    for (number, first) in
        (1..=size).flat_map(|it| (size..3 * size - it - 1).map(move |at| (it, at)))
    {
        text += &format!("\n{} {first} {}", number - 1, first + number + 1);
    }
    parse(&text)
}

/// The ways to part some points of a ring into progressions of one length.
fn stretches(points: usize, length: usize) -> Problem {
    let mut text = String::from_iter((0..points).map(|point| format!("{point} ")));
    for (first, step) in (0..points).flat_map(|first| (1..8).map(move |step| (first, step))) {
        text += "\n";
        text.extend((0..length).map(|place| format!("{} ", (first + place * step) % points)));
    }
    parse(&text)
}

fn settings() -> Settings {
    Settings::new().threads(1).memo(Memo::Off).node_limit(1_000_000)
}

fn checked(problem: &Problem, folder: &TempDir) -> Verification {
    problem.verify(&Subproblem::new(), folder.path(), &Settings::new(), |_| Ok(())).unwrap().0
}

#[test]
fn a_count_that_does_not_come_out_is_found_and_certified() {
    let cases = [
        (pigeons(20, 1), None),
        (pigeons(9, 4), None),
        (dominoes(24, 24, &[0, 24 * 24 - 1]), None),
        (langford(21), Some(2)),
        (langford(22), Some(2)),
        (graphs(31, "1"), Some(2)),
        (graphs(21, "3"), Some(2)),
        (stretches(100, 3), Some(3)),
        (stretches(151, 5), Some(5)),
        (stretches(211, 7), Some(7)),
    ];
    for (problem, modulus) in cases {
        let (mut solver, folder) =
            (Solver::with_settings(&problem, settings()), tempdir().unwrap());
        assert_eq!(solver.verdict(), Verdict::None);
        assert_eq!(solver.count().to_string(), "0");
        assert_eq!(solver.certified_count(folder.path()).unwrap().to_string(), "0");
        assert_eq!(checked(&problem, &folder), Verification::Exactly(0));
        assert_eq!(names(folder.path()), ["formula.cnf", "solutions.txt"]);
        let formula = lines(&folder, "formula.cnf");
        let stated = formula.iter().find_map(|line| line.strip_prefix("c modulus ")?.parse().ok());
        assert_eq!((formula[0].as_str(), stated), ("c quadrille certificate 2", modulus));
    }
}

#[test]
fn a_proof_that_any_checker_takes_is_preferred() {
    let (folder, off) = (tempdir().unwrap(), Settings::new().learning(Learning::Off));
    for (problem, settings) in [(pigeons(7, 1), Settings::new()), (pigeons(9, 1), off)] {
        let verdict = Solver::with_settings(&problem, settings).certified_verdict(folder.path());
        assert!(
            verdict == Ok(Verdict::None) && names(folder.path()).contains(&"proof.drat".into())
        );
    }
}

#[test]
fn damaged_weights_are_rejected() {
    type Change = fn(&mut Vec<String>);
    let cases: [(Change, &str); 5] = [
        (|lines| drop(lines.pop()), "leave room"),
        (|lines| lines.retain(|line| !line.starts_with("c modulus")), "leave room"),
        (|lines| lines.push("c modulus 1".into()), "is not a modulus"),
        (|lines| lines.push("c weight 64 1".into()), "is not a modulus"),
        (|lines| lines.push("1 0".into()), "is not a modulus"),
    ];
    for (change, reason) in cases {
        let (problem, folder) = (langford(21), tempdir().unwrap());
        assert!(
            Solver::with_settings(&problem, settings()).certified_verdict(folder.path())
                == Ok(Verdict::None)
        );
        edit(&folder, "formula.cnf", change);
        assert_rejected(checked(&problem, &folder), reason);
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_weights_refute_a_problem_that_has_a_solution(seed: u64) {
        let Some((spec, _)) = solved(seed).filter(|(spec, all)| !all.is_empty() && spec.options.len() < 40) else { return Ok(()) };
        let (rng, (folder, count)) = (&mut ChaCha8Rng::seed_from_u64(seed), certify(&spec, Settings::new()));
        edit(&folder, "solutions.txt", Vec::clear);
        let mut forged = lines(&folder, "formula.cnf");
        forged.truncate(forged.len() - count as usize);
        let sizes = format!("p cnf {} {}", forged[2].split(' ').nth(2).unwrap(), forged.len() - 3);
        forged.splice(..3, ["c quadrille certificate 2".into(), "c solutions: exactly 0".into(), sizes]);
        for modulus in (0..24).map(|it| it % 4).filter(|&it| it != 1) {
            let mut weights = Vec::from_iter((modulus > 0).then(|| format!("c modulus {modulus}")));
            for item in 1..=spec.bounds.len() + spec.secondary {
                weights.extend(rng.random_bool(0.3).then(|| format!("c weight {item} {}", rng.random_range(-2..3))));
            }
            edit(&folder, "formula.cnf", |lines| *lines = [forged.clone(), weights].concat());
            let verification = verify(&spec, &folder);
            assert_rejected(verification, "the weights leave room");
        }
    }
}
