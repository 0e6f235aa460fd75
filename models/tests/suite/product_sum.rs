use quadrille_models::engine::{Backend, Best, Cancel, Count, Goal, Settings, Stop};
use quadrille_models::product_sum::ProductSum;
use quadrille_models::{Optima, Runner, Table};

use crate::ask::{count, permutations, table};

fn score(grid: &Table<u32>) -> i64 {
    let (values, columns) = (grid.values(), grid.columns());
    let across = values.chunks(columns).flat_map(|row| row.windows(2)).map(|two| two[0] * two[1]);
    let down = values.iter().zip(&values[columns..]).map(|(above, below)| above * below);
    across.chain(down).sum::<u32>().into()
}

fn best(grid: &ProductSum, settings: Settings, wanted: usize) -> Vec<i64> {
    let best = Runner::new(settings).best(grid, Goal::Greatest, wanted).unwrap();
    let Best::Proved(found) = best else { panic!("stopped") };
    assert!(found.iter().all(|(cost, grid)| *cost == score(grid)));
    found.into_iter().map(|(cost, _)| cost).collect()
}

#[test]
fn the_kernel_and_the_encoding_match_all_arrangements() {
    for (rows, columns) in [(1, 1), (1, 2), (5, 1), (1, 7), (2, 2), (2, 3), (4, 2), (3, 3)] {
        let grid = ProductSum::new(rows, columns).unwrap();
        let all = permutations((rows * columns) as u32);
        let mut scores: Vec<i64> =
            all.iter().map(|values| score(&table(columns, values))).collect();
        scores.sort_by_key(|&score| -score);
        assert_eq!(count(&grid), scores.len() as u64);
        for settings in [Settings::new(), Settings::new().backend(Backend::Bits)] {
            for wanted in [1, 30] {
                assert_eq!(
                    best(&grid, settings.clone(), wanted),
                    scores[..wanted.min(scores.len())]
                );
            }
            let optima = Runner::new(settings).for_each_best(&grid, Goal::Greatest, |cost, one| {
                assert_eq!((cost, score(&one)), (scores[0], scores[0]));
                std::ops::ControlFlow::Continue(())
            });
            let expected = scores.iter().filter(|&&score| score == scores[0]).count();
            assert_eq!(optima, Ok(Optima::Listed(Count::Exact(expected.into()))));
        }
    }
}

#[test]
fn a_listing_that_is_stopped_still_gives_the_optimum_that_it_proved() {
    let grid = ProductSum::new(2, 3).unwrap();
    let settings = Settings::new().backend(Backend::Links).threads(1);
    let mut runner = Runner::new(settings.clone());
    let Ok(Best::Proved(found)) = runner.best(&grid, Goal::Greatest, 1) else { panic!("stopped") };
    let (mut runner, mut costs) =
        (Runner::new(settings.node_limit(runner.stats().nodes + 1)), Vec::new());
    let optima = runner.for_each_best(&grid, Goal::Greatest, |cost, _| {
        costs.push(cost);
        std::ops::ControlFlow::Continue(())
    });
    assert_eq!(optima, Ok(Optima::Listed(Count::AtLeast(1_u8.into(), Stop::NodeLimit))));
    assert_eq!(costs, [found[0].0]);
}

#[test]
fn its_own_search_reports_progress() {
    let switch = Cancel::new();
    let settings = Settings::new().cancel(&switch).progress(move |_| switch.cancel());
    let best = Runner::new(settings).best(&ProductSum::new(5, 5).unwrap(), Goal::Greatest, 1);
    assert!(matches!(best, Ok(Best::Stopped { stop: Stop::Cancelled, .. })));
}

#[test]
fn four_by_four_has_the_published_maximum() {
    let grid = ProductSum::new(4, 4).unwrap();
    assert_eq!(best(&grid, Settings::new(), 1), [2345]);
    match Runner::new(Settings::new().node_limit(50)).best(&grid, Goal::Greatest, 1).unwrap() {
        Best::Stopped { bound, .. } => assert!(bound >= 2345),
        Best::Proved(_) => panic!("proved in 50 nodes"),
    }
    assert!(Runner::default().best(&grid, Goal::Least, 1).is_err());
}
