//! Random mixtures of all rules, against a plain filter of all grids.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use quadrille_models::engine::{Backend, Settings, Verdict, Verification};
use quadrille_models::sudoku::Sudoku;
use quadrille_models::{Candidates, Model, Runner, Table};
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::read;
use super::rule_oracle::{Case, KINDS, Place, spelt};
use crate::ask::{permutations, table};

fn cases(boxes: Place, givens: usize, count: u64) -> impl Iterator<Item = Case> {
    (0..count).map(move |seed| Case::random(boxes, givens, &mut ChaCha8Rng::seed_from_u64(seed)))
}

fn listed(puzzle: &Sudoku, settings: Settings) -> Vec<Vec<u32>> {
    let mut found = Vec::new();
    let keep = |grid: Table<u32>| {
        found.push(grid.values().to_vec());
        ControlFlow::Continue(())
    };
    assert!(Runner::new(settings.threads(1)).for_each(puzzle, keep).unwrap().exact().is_some());
    found.sort();
    found
}

/// Compares the search of the model's own, the engine, and the rules' checks with the oracle.
fn assert_agreement(case: &Case) -> usize {
    let (puzzle, expected, text) = (read(&case.text()), case.solutions(), case.text());
    assert_eq!(listed(&puzzle, Settings::new()), expected, "{text}");
    assert_eq!(listed(&puzzle, Settings::new().backend(Backend::Links)), expected, "{text}");
    assert_eq!(Runner::default().count(&puzzle).unwrap().to_string(), expected.len().to_string());
    for grid in case.fillings().iter().take(300) {
        assert_eq!(
            puzzle.check(&table(case.side(), grid)).is_ok(),
            expected.contains(grid),
            "{text}"
        );
    }
    assert_eq!(read(&puzzle.drawing().line()), puzzle);
    expected.len()
}

#[test]
fn the_solutions_are_the_grids_that_keep_each_rule() {
    let mut solvable = BTreeSet::new();
    for case in cases((2, 2), 0, 500).chain(cases((2, 3), 11, 150)).chain(cases((3, 3), 33, 25)) {
        if assert_agreement(&case) > 0 {
            solvable.extend(case.lines.iter().map(|it| it.split(' ').next().unwrap().to_owned()));
        }
    }
    // No planted grid is non-consecutive, so another test has that rule.
    let missing = KINDS.into_iter().filter(|&it| !solvable.contains(it) && it != "non-consecutive");
    assert_eq!(Vec::from_iter(missing), [""; 0]);
}

#[test]
fn so_they_are_without_consecutive_neighbours() {
    let mut givens = vec![0; 36];
    givens[..9].copy_from_slice(&[1, 3, 5, 2, 4, 6, 4, 6, 2]);
    assert!(
        assert_agreement(&Case { boxes: (2, 3), givens, lines: vec!["non-consecutive".into()] })
            > 0
    );
}

/// These have the sums that the search of the model's own derives from others.
#[test]
fn so_they_are_with_many_cages_and_little_killers() {
    for (seed, (boxes, givens)) in
        (0..120).zip([((2, 2), 0), ((2, 3), 8), ((3, 3), 31)].into_iter().cycle())
    {
        let (rng, side) = (&mut ChaCha8Rng::seed_from_u64(seed), boxes.0 * boxes.1);
        let mut case = Case { lines: Vec::new(), ..Case::random(boxes, side * side, rng) };
        let mut cells = Vec::from_iter((0..side * side).map(|it| (it / side, it % side)));
        cells.sort_by_cached_key(|it| (it.0 / 2, 2 * it.1 + rng.random_range(0..3)));
        let diagonal = |offset| Vec::from_iter((offset..side).map(|it| (it, it - offset)));
        let groups =
            cells.chunks(rng.random_range(2..=4)).map(Vec::from).chain((0..side - 1).map(diagonal));
        for cells in Vec::from_iter(groups).into_iter().filter(|_| rng.random_bool(0.8)) {
            let total: u32 = cells.iter().map(|it| case.givens[it.0 * side + it.1]).sum();
            let [cage, sum] =
                ["cage", "sum"].map(|kind| format!("{kind} {total}{}", spelt(&cells)));
            case.lines.push(if case.keeps(&case.givens, &cage) { cage } else { sum });
        }
        case.lines.shuffle(rng);
        case.keep(givens, rng);
        assert!(assert_agreement(&case) > 0);
    }
}

#[test]
fn candidates_samples_and_certificates_keep_the_rules() {
    for case in cases((2, 2), 1, 60).chain(cases((2, 3), 10, 15)) {
        let (puzzle, grids, folder) =
            (read(&case.text()), case.solutions(), tempfile::tempdir().unwrap());
        let digits =
            |cell: usize| Vec::from_iter(BTreeSet::from_iter(grids.iter().map(|it| it[cell])));
        for settings in [Settings::new(), Settings::new().backend(Backend::Links)] {
            match Runner::new(settings).candidates(&puzzle).unwrap() {
                Some(Candidates::Cells(cells, _)) => {
                    assert!(cells.values().iter().cloned().eq((0..case.givens.len()).map(digits)))
                }
                other => assert!(other.is_none() && grids.is_empty()),
            }
        }
        let mut runner = Runner::default();
        let is_solution = |grid: Table<u32>| {
            assert!(grids.iter().any(|it| it == grid.values()));
            ControlFlow::Continue(())
        };
        assert!(runner.sample(&puzzle, 3, 1, is_solution).unwrap().exact().is_some());
        let count = runner.certified_count(&puzzle, &folder).unwrap();
        assert_eq!(count.to_string(), grids.len().to_string());
        assert!(
            matches!(runner.verify(&puzzle, &folder).unwrap(), Verification::Exactly(it) if it == grids.len() as u64)
        );
    }
}

#[test]
fn a_minimised_puzzle_needs_each_given_and_a_spare_rule_is_spare() {
    for case in cases((2, 2), 16, 60).filter(|case| case.solutions().len() == 1) {
        let Verdict::Unique(minimal) =
            read(&case.text()).minimize(Some(1), &Settings::new()).unwrap().0
        else {
            panic!()
        };
        let case = Case { givens: minimal.givens().values().to_vec(), ..case };
        assert_eq!(case.solutions().len(), 1);
        for cell in (0..16).filter(|&it| case.givens[it] > 0) {
            let mut fewer = case.clone();
            fewer.givens[cell] = 0;
            assert!(fewer.solutions().len() > 1);
        }
        let explanation =
            serde_json::to_value(Runner::default().explain(&minimal).unwrap()).unwrap();
        let spare = Vec::from_iter(
            explanation["spare_clues"]
                .as_array()
                .unwrap()
                .iter()
                .map(|it| it["text"].as_str().unwrap()),
        );
        for clue in Model::rules(&minimal) {
            let mut fewer = case.clone();
            let sorted =
                |line: &str| Vec::from_iter(BTreeSet::from_iter(line.split(' ').map(String::from)));
            fewer.lines.remove(
                case.lines
                    .iter()
                    .position(|it| *it == clue)
                    .or(case.lines.iter().position(|it| sorted(it) == sorted(&clue)))
                    .unwrap(),
            );
            assert_eq!(
                spare.contains(&&*clue),
                fewer.solutions().len() == 1,
                "{clue} in {}",
                case.text()
            );
        }
    }
}

/// The orbits of some grids under all maps of a 4x4 grid's lines that keep its boxes, and keep a set of grids.
fn fewest_classes(grids: &[Vec<u32>]) -> usize {
    let orders = Vec::from_iter(
        permutations(4).into_iter().filter(|it| it[0].div_ceil(2) == it[1].div_ceil(2)),
    );
    let mut least = grids.to_vec();
    for (rows, columns) in orders.iter().flat_map(|a| orders.iter().map(move |b| (a, b))) {
        for (digits, is_transposed) in
            permutations(4).iter().flat_map(|it| [(it, false), (it, true)])
        {
            let from = |cell: usize| (rows[cell / 4] as usize - 1, columns[cell % 4] as usize - 1);
            let source = |cell| {
                if is_transposed {
                    from(cell).1 * 4 + from(cell).0
                } else {
                    from(cell).0 * 4 + from(cell).1
                }
            };
            let image = |grid: &Vec<u32>| {
                Vec::from_iter((0..16).map(|it| digits[grid[source(it)] as usize - 1]))
            };
            if grids.iter().all(|it| grids.binary_search(&image(it)).is_ok()) {
                least
                    .iter_mut()
                    .zip(grids)
                    .for_each(|(least, grid)| *least = image(grid).min(least.clone()));
            }
        }
    }
    BTreeSet::from_iter(least).len()
}

#[test]
fn classes_use_only_symmetries_that_keep_the_rules() {
    let classes = |text: &str| {
        usize::try_from(Runner::default().count_classes(&read(text)).unwrap().found()).unwrap()
    };
    for case in cases((2, 2), 0, 80)
        .filter(|it| !it.text().contains("no-boxes") && !it.text().contains("regions"))
    {
        let grids = case.solutions();
        assert!(
            (fewest_classes(&grids)..=grids.len()).contains(&classes(&case.text())),
            "{}",
            case.text()
        );
    }
    // Swapping the last two rows, or the last two columns, keeps a rule about r1c1 and r1c2, and fixes no grid.
    for (rule, expected) in [
        ("thermo r1c1 r1c2", 144 / 4),
        ("v r1c1 r1c2", 96 / 8),
        ("thermo r1c1 r1c2 r1c3 r1c4", 12 / 2),
    ] {
        assert_eq!(classes(&format!("................\n{rule}")), expected, "{rule}");
    }
}

#[test]
fn a_long_count_is_exact_whoever_finishes_it_and_a_stopped_one_says_so() {
    let count = |text: &str, settings| Runner::new(settings).count(&read(text)).unwrap();
    // Swapping rows 3 and 4 turns each grid that keeps the rule into one that breaks it.
    let (open, narrow) = (".".repeat(36), format!("......123456{}", ".".repeat(24)));
    let rule = "\ngreater r3c1 r4c1";
    assert_eq!(count(&(open + rule), Settings::new()).to_string(), (28_200_960 / 2).to_string());
    assert_eq!(
        count(&(narrow.clone() + rule), Settings::new()).to_string(),
        (39_168 / 2).to_string()
    );
    assert_eq!(
        count(&(narrow.clone() + rule), Settings::new().solution_limit(5000)).to_string(),
        ">=5000"
    );
    assert!(count(&(narrow + rule), Settings::new().node_limit(50_000)).exact().is_none());
}
