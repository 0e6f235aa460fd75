//! The parallel map.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use quadrille_engine::parallel::map_in_order;

#[test]
fn results_come_in_order_and_items_are_taken_only_a_little_ahead() {
    for threads in [1, 2, 7] {
        let (taken, mut results) = (AtomicU64::new(0), Vec::new());
        let items = (0_u64..).inspect(|_| _ = taken.fetch_add(1, Relaxed));
        let work = |(): &mut (), item| {
            std::thread::sleep(Duration::from_millis(if item % 100 == 0 { 20 } else { 0 }));
            item
        };
        map_in_order(
            threads,
            items,
            || (),
            work,
            |result| {
                results.push(result);
                assert!(taken.load(Relaxed) <= result + 8 * threads as u64);
                if result < 300 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            },
        );
        assert!(results.into_iter().eq(0..=300));
    }
}

#[test]
#[should_panic]
fn a_panic_on_one_thread_ends_the_others() {
    map_in_order(3, 0_u64.., || (), |(), item| assert_ne!(item, 5), ControlFlow::Continue);
}
