//! A stopped search says so.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use quadrille_engine::{Cancel, Count, Settings, Solver, Stop, Verdict};

use crate::methods::methods;
use crate::problems::{colouring, graphs, parse, queens};

fn all_settings() -> impl Iterator<Item = Settings> {
    methods().into_iter().chain([Settings::new().threads(4)])
}

#[test]
fn a_solution_limit_is_met_exactly() {
    let problem = queens(10);
    for (settings, limit) in all_settings()
        .flat_map(|settings| [0_u64, 1, 5, 700, 724].map(|limit| (settings.clone(), limit)))
    {
        let mut solver = Solver::with_settings(&problem, settings.solution_limit(limit));
        let expected = Count::AtLeast(limit.into(), Stop::SolutionLimit);
        assert_eq!(solver.count(), expected);
        let mut visits = 0;
        let count = solver.for_each(|_| {
            visits += 1;
            ControlFlow::Continue(())
        });
        assert_eq!((count, visits), (expected, limit));
        let drawn: Vec<_> = solver.solutions().collect();
        assert_eq!(
            (drawn.len() as u64, drawn.last()),
            (limit + 1, Some(&Err(Stop::SolutionLimit)))
        );
    }
    let count = Solver::with_settings(&problem, Settings::new().solution_limit(725)).count();
    assert_eq!(count, Count::Exact(724_u32.into()));
}

#[test]
fn no_node_limit_makes_a_wrong_answer() {
    // The second problem has no solution: its degrees have an odd sum.
    for (problem, solutions) in [(queens(8), 92_u32), (graphs(7, "3"), 0)] {
        for settings in methods() {
            let mut unlimited = Solver::with_settings(&problem, settings.clone());
            assert_eq!(unlimited.count(), Count::Exact(solutions.into()));
            let nodes = unlimited.stats().nodes;
            for limit in (0..nodes).step_by(97).chain([nodes - 1]) {
                let mut solver =
                    Solver::with_settings(&problem, settings.clone().node_limit(limit));
                let count = solver.count();
                assert_eq!((count.stop(), solver.stats().nodes), (Some(Stop::NodeLimit), limit));
                assert!(count.found() <= &solutions.into());
                // Other questions take other steps than counting, so they may just finish.
                match solver.verdict() {
                    Verdict::None => assert!(solutions == 0 && limit > 0),
                    verdict => assert!(matches!(
                        verdict,
                        Verdict::Unknown(Stop::NodeLimit) | Verdict::Multiple(..)
                    )),
                }
                match solver.solutions().collect::<Result<Vec<_>, _>>() {
                    Ok(all) => assert!(all.len() == solutions as usize && 2 * limit > nodes),
                    Err(stop) => assert_eq!(stop, Stop::NodeLimit),
                }
            }
        }
    }
}

#[test]
fn a_time_limit_ends_an_endless_search() {
    for settings in all_settings() {
        let settings = settings.time_limit(Duration::from_millis(20));
        let mut solver = Solver::with_settings(&colouring(2000), settings);
        assert_eq!(solver.count(), Count::AtLeast(0_u32.into(), Stop::TimeLimit));
        assert_eq!(solver.verdict(), Verdict::Unknown(Stop::TimeLimit));
    }
    let for_ever = Settings::new().time_limit(Duration::MAX);
    assert_eq!(Solver::with_settings(&queens(6), for_ever).count().to_string(), "4");
}

#[test]
fn a_search_is_cancelled_from_another_thread() {
    let switch = Cancel::new();
    let mut solver = Solver::with_settings(&queens(30), Settings::new().threads(3).cancel(&switch));
    let search = std::thread::spawn(move || solver.count());
    std::thread::sleep(Duration::from_millis(20));
    switch.cancel();
    assert_eq!(search.join().unwrap().stop(), Some(Stop::Cancelled));
}

#[test]
fn a_visitor_that_breaks_is_not_called_again() {
    let mut visits = 0_u32;
    let count =
        Solver::with_settings(&graphs(30, "1"), Settings::new().threads(4)).for_each(|_| {
            visits += 1;
            if visits == 50_000 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
    assert_eq!((count, visits), (Count::AtLeast(50_000_u32.into(), Stop::Cancelled), 50_000));
}

#[test]
fn a_visitor_that_panics_does_not_hang_the_other_threads() {
    let mut solver = Solver::with_settings(&graphs(30, "1"), Settings::new().threads(4));
    let mut visits = 0;
    let visit = |_| {
        visits += 1;
        assert!(visits < 50_000);
        ControlFlow::Continue(())
    };
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| solver.for_each(visit)));
    assert!(outcome.is_err() && visits >= 50_000);
}

#[test]
fn a_trace_tells_each_step() {
    let steps = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&steps);
    let settings = Settings::new()
        .trace(move |step| log.lock().unwrap().push(format!("{} {step}", step.depth())));
    let _ = Solver::with_settings(&parse("a b c\na b\na c\nb c\nc\n"), settings).count();
    let expected = [
        "0 branch on a, 2 ways",
        "1 try option 1: a b",
        "1 c forces option 4: c",
        "1 solution",
        "1 try option 2: a c",
        "1 dead end: b cannot be covered",
    ];
    assert_eq!(*steps.lock().unwrap(), expected);
}
