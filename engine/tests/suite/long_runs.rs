//! However a count is stopped, resumed, split and merged, it comes to the oracle's number.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use proptest::prelude::*;
use quadrille_engine::{
    BigUint, Builder, Cancel, Count, Job, LongRun, Memo, Orbits, Problem, Settings, Shard, Solver,
    Stop, Subtotal, Symmetries, merge_checkpoints,
};
use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use tempfile::tempdir;

use crate::methods::{memos, methods, random_policies, trees};
use crate::oracle;
use crate::problems::{Features, Spec, coloured_tree, dominoes, graphs, queens, seeded};

fn part(file: &Path, number: u32, shards: u32) -> LongRun {
    LongRun::new().shard(Shard::new(number, shards).unwrap()).checkpoint(file)
}

fn count(problem: &Problem, settings: Settings, run: &LongRun) -> Result<Subtotal, String> {
    Solver::with_settings(problem, settings).count_long(run, || None).map_err(|it| it.to_string())
}

/// Counts in random shards, each in runs with random methods and limits, and merges them.
pub fn at_random(seed: u64, nodes: u64, count: impl Fn(Settings, &LongRun) -> Subtotal) -> BigUint {
    let (rng, folder) = (&mut ChaCha8Rng::seed_from_u64(seed), tempdir().unwrap());
    let shards = *[1, 1, 1, 2, 3, 7].choose(rng).unwrap();
    let mut files: Vec<PathBuf> =
        (1..=shards).map(|it| folder.path().join(it.to_string())).collect();
    for (number, file) in (1..).zip(&files) {
        let mut proved = BigUint::ZERO;
        for round in 0.. {
            let all = [methods(), random_policies(rng.random()).into(), memos(rng.random()).into()]
                .concat();
            let mut settings = all.choose(rng).unwrap().clone();
            settings = settings.node_limit(rng.random_range(0..=nodes << (round / 4)));
            if rng.random_bool(0.1) {
                settings = settings.solution_limit(1 + u64::try_from(&proved).unwrap());
            }
            let own = count(settings, &part(file, number, shards).every(Duration::ZERO));
            assert!(own.unsaved.is_none() && *own.count.found() >= &proved * &own.divisor);
            proved = own.count.found() / &own.divisor;
            if own.count.stop().is_none() {
                break;
            }
        }
    }
    files.shuffle(rng);
    merge_checkpoints(files).unwrap()
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn tiny_stops_splits_and_merges_give_the_oracles_count(seed: u64) {
        let spec = match seed % 5 {
            4 => Spec::tree_like(seed),
            0 => Spec::tiny(seed, Features::ALL),
            1 => Spec::tiny(seed, Features::ALL).beside(Spec::small(!seed)),
            2 => Spec::small(seed),
            _ => Spec::planted(seed, Features::ALL),
        };
        let Some(all) = oracle::by_backtracking(&spec) else { return Ok(()) };
        let count = |settings, run: &LongRun| spec.solver(settings).count_long(run, || None).unwrap();
        prop_assert_eq!(at_random(seed, 1 + all.len() as u64 / 8, count), all.len().into());
    }
}

#[test]
fn stops_in_sweeps_and_restarts_give_the_known_counts() {
    let problems =
        [(queens(12), 14_200_u32), (graphs(8, "3"), 19_355), (dominoes(6, 8, &[]), 167_089)];
    for ((problem, known), seed) in problems.iter().cycle().zip(0..12) {
        let count = |settings, run: &LongRun| count(problem, settings, run).unwrap();
        assert_eq!(at_random(seed, 10_000, count), (*known).into());
    }
}

#[test]
fn short_runs_finish_a_product_of_parts() {
    let board = || Spec {
        bounds: vec![(1, 1); 10],
        secondary: 0,
        options: (0..10)
            .flat_map(|high| (0..high).map(move |low| vec![(low, 0), (high, 0)]))
            .collect(),
        costs: vec![0; 45],
        forced: vec![],
        forbidden: vec![],
    };
    let (spec, folder) = ((1..8).fold(board(), |all, _| all.beside(board())), tempdir().unwrap());
    let run = LongRun::new().checkpoint(folder.path().join("file"));
    let settings = Settings::new().memo(Memo::Off).node_limit(300);
    let counts =
        (0..200).map(|_| spec.solver(settings.clone()).count_long(&run, || None).unwrap().count);
    let counts: Vec<Count> = counts.collect();
    assert!(counts[10].exact().is_none());
    assert_eq!(counts[199].exact(), Some(&BigUint::from(945_u32).pow(8)));
}

#[test]
fn a_resumed_count_still_has_its_memo() {
    let (problem, folder) = (dominoes(14, 14, &[]), tempdir().unwrap());
    let run = LongRun::new().checkpoint(folder.path().join("file")).every(Duration::ZERO);
    let searching = Settings::new().memo(Memo::Off).node_limit(100_000);
    assert!(count(&problem, searching, &run).unwrap().count.exact().is_none());
    let resumed = count(&problem, Settings::new().node_limit(2_000_000), &run).unwrap();
    assert_eq!(resumed.to_string(), "112202208776036178000000");
}

/// The runs that a count takes if each may have so many nodes, and the count.
fn in_short_runs(file: &Path, mut count: impl FnMut(&LongRun, u64) -> Subtotal) -> (u64, Count) {
    let counts = (1..2000).map(|runs| (runs, count(&LongRun::new().checkpoint(file), runs).count));
    let finished = counts.into_iter().find(|(_, count)| count.stop().is_none()).unwrap();
    assert_eq!(fs::read_dir(file.parent().unwrap()).unwrap().count(), 1, "a file is left over");
    finished
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_memo_that_is_stopped_at_random_goes_on_to_the_oracles_count(seed: u64) {
        let spec = if seed % 2 == 0 { Spec::tree_like(seed) } else { Spec::small(seed) };
        let Some(all) = oracle::by_backtracking(&spec) else { return Ok(()) };
        let (rng, folder) = (&mut ChaCha8Rng::seed_from_u64(seed), tempdir().unwrap());
        let settings = [&memos(seed)[..4], &trees(seed)].concat();
        let (_, count) = in_short_runs(&folder.path().join("file"), |run, runs| {
            let own = settings.choose(rng).unwrap().clone().node_limit(rng.random_range(0..8 * runs * runs));
            spec.solver(own).count_long(run, || None).unwrap()
        });
        prop_assert_eq!(count, Count::Exact(all.len().into()));
    }
}

#[test]
fn short_runs_of_the_memo_add_up() {
    for (problem, known, nodes) in [
        (dominoes(14, 14, &[]), "112202208776036178000000".parse::<BigUint>().unwrap(), 30_000),
        (coloured_tree(400), BigUint::from(3_u8) << 399, 1000),
    ] {
        let (folder, on) = (tempdir().unwrap(), Settings::new().memo(Memo::On).threads(1));
        let mut whole = Solver::with_settings(&problem, on.clone());
        assert_eq!(whole.count(), Count::Exact(known.clone()));
        let (runs, count) = in_short_runs(&folder.path().join("file"), |run, _| {
            count(&problem, on.clone().node_limit(nodes), run).unwrap()
        });
        assert_eq!(count, Count::Exact(known));
        assert!((3..=3 + 3 * whole.stats().nodes / nodes).contains(&runs), "{runs}");
    }
}

#[test]
fn a_damaged_memo_is_told_and_costs_only_time() {
    let (problem, folder) = (dominoes(8, 8, &[]), tempdir().unwrap());
    let (file, memo) = (folder.path().join("file"), folder.path().join(".file.memo"));
    let (on, alarms) = (Settings::new().memo(Memo::On), Arc::new(Mutex::new(0)));
    let seen = Arc::clone(&alarms);
    let run = LongRun::new().checkpoint(&file).on_failure(move |_| *seen.lock().unwrap() += 1);
    assert!(count(&problem, on.clone().node_limit(700), &run).unwrap().count.exact().is_none());
    let (record, good) = (fs::read(&file).unwrap(), fs::read(&memo).unwrap());
    // A change to the problem's fingerprint only makes it the work on another problem.
    let places = Vec::from_iter((0..good.len()).step_by(37).filter(|at| !(17..57).contains(at)));
    for &at in &places {
        let mut changed = good.clone();
        changed[at] ^= 1;
        for bytes in [&changed[..], &good[..at]] {
            fs::write(&file, &record).and_then(|()| fs::write(&memo, bytes)).unwrap();
            assert_eq!(count(&problem, on.clone(), &run).unwrap().to_string(), "12988816");
        }
    }
    assert_eq!(*alarms.lock().unwrap(), 2 * places.len());
}

#[test]
fn shards_do_not_repeat_the_memos_work() {
    let (problem, folder) = (dominoes(16, 16, &[]), tempdir().unwrap());
    let files = [1, 2, 3].map(|number| folder.path().join(number.to_string()));
    for (number, file) in (1..).zip(&files) {
        let settings =
            if number == 1 { Settings::new() } else { Settings::new().memo(Memo::Off).memory(1) };
        let own = count(&problem, settings, &part(file, number, 3)).unwrap();
        assert!(own.is_undivided && (number == 1 || own.count == Count::Exact(BigUint::ZERO)));
    }
    assert_eq!(merge_checkpoints(files).unwrap().to_string(), "2444888770250892795802079170816");
}

#[test]
fn a_shard_does_not_depend_on_the_method() {
    let (problem, run) = (queens(10), LongRun::new().shard(Shard::new(2, 5).unwrap()));
    let all = [methods(), random_policies(1).into(), memos(1).into()].concat();
    let parts: Vec<_> =
        all.into_iter().map(|settings| count(&problem, settings, &run).unwrap()).collect();
    assert!(parts.iter().all(|part| *part == parts[0]) && parts[0].count.found() < &300_u32.into());
}

#[test]
fn a_damaged_foreign_or_newer_file_is_refused_and_left() {
    let (problem, folder) = (queens(8), tempdir().unwrap());
    let (file, settings) = (folder.path().join("file"), || Settings::new().node_limit(50));
    assert!(count(&problem, settings(), &part(&file, 1, 2)).is_ok());
    let good = fs::read_to_string(&file).unwrap();
    let assert_refused = |text: &str, problem: &Problem, run: LongRun, cause: &str| {
        fs::write(&file, text).unwrap();
        let error = count(problem, settings(), &run).unwrap_err();
        assert!(error.contains(cause) && error.contains("file: "), "{error}");
        assert_eq!(fs::read_to_string(&file).unwrap(), text);
    };
    assert_refused(&good, &queens(9), part(&file, 1, 2), "another problem");
    assert_refused(&good, &problem, part(&file, 2, 2), "is part 1/2, not 2/2");
    assert_refused(&good, &problem, LongRun::new().checkpoint(&file), "is part 1/2, not 1/1");
    assert_refused(&good.replacen(" 1\n", " 99\n", 1), &problem, part(&file, 1, 2), "version 99");
    assert_refused(&good.repeat(2), &problem, part(&file, 1, 2), "damaged");
    for at in (0..good.len() - 1).step_by(7) {
        assert_refused(&good[..at], &problem, part(&file, 1, 2), "damaged");
        let changed = format!("{}#{}", &good[..at], &good[at + 1..]);
        assert_refused(&changed, &problem, part(&file, 1, 2), "damaged");
    }
    fs::write(&file, format!("\u{feff}{}", good.replace('\n', "\r\n"))).unwrap();
    assert!(count(&problem, settings(), &part(&file, 1, 2)).is_ok());
}

#[test]
fn merge_names_the_parts_at_fault() {
    let folder = tempdir().unwrap();
    let make = |name: &str, size: usize, number: u32, shards: u32, nodes: u64| {
        let (file, settings) = (folder.path().join(name), Settings::new().node_limit(nodes));
        count(&queens(size), settings, &part(&file, number, shards)).map(|_| file).unwrap()
    };
    let [a, b, c] = [("a", 1), ("b", 2), ("c", 3)].map(|(name, it)| make(name, 8, it, 3, u64::MAX));
    let (unfinished, unsplit) = (make("u", 8, 2, 3, 5), make("v", 8, 2, 3, 0));
    let (foreign, finer) = (make("f", 7, 2, 3, u64::MAX), make("g", 8, 2, 4, u64::MAX));
    assert_eq!(merge_checkpoints([&c, &a, &b]), Ok(92_u8.into()));
    let cases: [(&[&PathBuf], &str); 9] = [
        (&[], "no parts"),
        (&[&a, &c], "part 2/3 is missing"),
        (&[&b], "parts 1/3, 3/3 are missing; finished so far: 1 of 3"),
        (&[&make("many", 8, 2, 50, u64::MAX)], "parts 1/50, 3/50 to 50/50 are missing"),
        (&[&a, &b, &c, &b], "part 2/3 is there twice"),
        (&[&a, &unfinished, &c], "u is unfinished"),
        (&[&unsplit, &a, &c], "v is unfinished"),
        (&[&a, &foreign, &c], "f: part 2/3 belongs to another problem"),
        (&[&a, &finer, &c], "g: part 2/4 has another number of shards"),
    ];
    for (files, cause) in cases {
        let error = merge_checkpoints(files).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_checkpoint_in_use_is_refused_and_a_failed_save_is_told() {
    let (folder, switch) = (tempdir().unwrap(), Cancel::new());
    let (inner, moved) = (folder.path().join("inner"), folder.path().join("moved"));
    fs::create_dir(&inner).unwrap();
    let run = LongRun::new().checkpoint(inner.join("file")).every(Duration::from_millis(20));
    let (second, away) = (run.clone(), moved.clone());
    // By the second report the file has been replaced several times.
    let settings = Settings::new().cancel(&switch).progress(move |progress| {
        if progress.stats.nodes > 0 && inner.exists() {
            let error = count(&queens(30), Settings::new().node_limit(1), &second).unwrap_err();
            assert!(error.contains("another run is using"), "{error}");
            fs::rename(&inner, &away).unwrap();
        }
    });
    let stopped = count(&queens(30), settings, &run.on_failure(move |_| switch.cancel())).unwrap();
    assert!(stopped.unsaved.unwrap().to_string().contains("cannot save"));
    let last_good = LongRun::new().checkpoint(moved.join("file"));
    assert!(count(&queens(30), Settings::new().node_limit(1), &last_good).is_ok());
}

#[test]
fn progress_rises_and_claims_only_what_is_proved() {
    let (reports, switch) = (Arc::new(Mutex::new(Vec::new())), Cancel::new());
    let (seen, cancel) = (Arc::clone(&reports), switch.clone());
    let searching = Settings::new().memo(Memo::Off).orbits(Orbits::Off);
    let settings = searching.cancel(&switch).progress(move |progress| {
        let mut seen = seen.lock().unwrap();
        seen.push(progress.clone());
        if seen.len() == 4 {
            cancel.cancel();
        }
    });
    let found = Solver::with_settings(&queens(18), settings).count().found().clone();
    let reports = reports.lock().unwrap();
    assert!(reports.is_sorted_by_key(|report| &report.solutions) && reports[3].solutions <= found);
    let (early, late) = (reports[1].share.unwrap(), reports[3].share.unwrap());
    assert!(0.0 <= early && early < late && late < 0.5 && reports[3].time_left.is_some());
}

/// The sum of the first triangular numbers.
struct Triangles(u64);

impl Job for Triangles {
    fn name(&self) -> String {
        "triangles".into()
    }

    fn pieces(&self) -> u64 {
        self.0
    }

    fn divisor(&self) -> u64 {
        2
    }

    fn count(&self, piece: u64, spend: &dyn Fn(u64) -> Result<(), Stop>) -> Result<BigUint, Stop> {
        spend(piece % 3).map(|()| (piece * piece + piece).into())
    }
}

#[test]
fn a_job_counts_each_piece_once() {
    for pieces in (0..200).step_by(7) {
        let count = |settings, run: &LongRun| run.count(&Triangles(pieces), &settings).unwrap().0;
        assert_eq!(at_random(pieces, 9, count), ((pieces.pow(3) - pieces) / 6).into());
    }
    let folder = tempdir().unwrap();
    let run = LongRun::new().checkpoint(folder.path().join("file"));
    assert_eq!(run.count(&Triangles(4), &Settings::new()).unwrap().0.to_string(), "10");
    assert!(run.count(&Triangles(5), &Settings::new()).is_err());
    assert!(count(&queens(4), Settings::new(), &run).unwrap_err().contains("counts triangles"));
}

#[test]
fn a_job_whose_sum_its_divisor_does_not_divide_is_an_error() {
    struct Uneven(u64);
    impl Job for Uneven {
        fn name(&self) -> String {
            "uneven".into()
        }

        fn pieces(&self) -> u64 {
            3
        }

        fn divisor(&self) -> u64 {
            self.0
        }

        fn count(&self, _: u64, _: &dyn Fn(u64) -> Result<(), Stop>) -> Result<BigUint, Stop> {
            Ok(1_u8.into())
        }
    }
    let is_counted = |divisor| LongRun::new().count(&Uneven(divisor), &Settings::new()).is_ok();
    assert_eq!([0, 1, 2, 3].map(is_counted), [false, true, false, true]);
}

#[test]
fn a_checkpoint_does_not_mistake_two_groups_with_the_same_order_and_orbits() {
    let mut builder = Builder::new();
    for bead in 0..4 {
        let item = builder.primary(format!("bead{bead}")).unwrap();
        for is_black in [false, true] {
            builder.option((bead, is_black), [item]).unwrap();
        }
    }
    let (problem, folder) = (builder.build(), tempdir().unwrap());
    let classes = |generators: &[[usize; 4]]| {
        let maps =
            generators.iter().map(|to| |&(bead, is_black): &(usize, bool)| (to[bead], is_black));
        let symmetries = Symmetries::from_maps(&problem, maps).unwrap();
        let run = LongRun::new().checkpoint(folder.path().join("file"));
        Solver::new(&problem).count_classes_long(&run, &symmetries).unwrap().to_string()
    };
    let (turns, swaps) = (&[[1, 2, 3, 0]][..], &[[1, 0, 3, 2], [2, 3, 0, 1]][..]);
    assert_eq!([turns, swaps, swaps, turns].map(classes), ["6", "7", "7", "6"]);
}

#[test]
fn a_slow_listener_leaves_the_search_its_time() {
    let calls = Arc::new(Mutex::new(Vec::new()));
    let seen = Arc::clone(&calls);
    let settings =
        Settings::new().threads(1).time_limit(Duration::from_secs(1)).progress(move |it| {
            seen.lock().unwrap().push(it.stats.elapsed);
            std::thread::sleep(Duration::from_millis(260));
        });
    assert!(Solver::with_settings(&queens(30), settings).count().exact().is_none());
    let calls = calls.lock().unwrap();
    assert!(!calls.is_empty() && calls.windows(2).all(|it| (it[1] - it[0]).as_millis() >= 500));
}
