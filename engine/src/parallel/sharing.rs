//! Work sharing: one round of a search on many threads (Finkel and Manber, TOPLAS 1987).
//!
//! A thread without work waits. A busy one sees that at its next pause, and gives up its untried
//! branches nearest the root as a *cube*: a subproblem that is yet to be searched.
//!
//! Invariant: the waiting cubes and what the searches have left are disjoint, and together they are
//! the unsearched part of the problem.

use std::sync::{Condvar, Mutex, PoisonError};
use std::thread;

use super::lock;
use crate::search::{Cube, Search};

/// Is called with each search that has paused or is about to start, one at a time. It takes the
/// search's results and sets its next pause, or returns false to end the round.
pub(crate) type AtPause<'a> = &'a mut (dyn FnMut(&mut Search) -> bool + Send + 'a);

struct Shared<'a> {
    at_pause: AtPause<'a>,
    cubes: &'a mut Vec<Cube>,
    busy: usize,
    waiting: usize,
    is_ended: bool,
}

pub(super) struct Pool<'a> {
    shared: Mutex<Shared<'a>>,
    /// Signals a new cube, or the end of the round.
    changed: Condvar,
}

impl<'a> Pool<'a> {
    /// A pool with one busy thread.
    pub(super) fn new(at_pause: AtPause<'a>, cubes: &'a mut Vec<Cube>) -> Self {
        let shared = Shared { at_pause, cubes, busy: 1, waiting: 0, is_ended: false };
        Self { shared: Mutex::new(shared), changed: Condvar::new() }
    }

    /// Runs `first` on this thread, and each helper on a thread of its own, to the end of the round.
    /// Gives the number of threads.
    pub(super) fn run(
        &self,
        first: &mut Search,
        helpers: &mut [Option<Search>],
        new_helper: impl Fn() -> Search + Sync,
    ) -> usize {
        thread::scope(|scope| {
            let mut threads = 1;
            for helper in helpers {
                lock(&self.shared).busy += 1;
                let help = || self.work(helper.get_or_insert_with(&new_helper));
                match thread::Builder::new().spawn_scoped(scope, help) {
                    Ok(_) => threads += 1,
                    Err(_) => lock(&self.shared).busy -= 1,
                }
            }
            self.work(first);
            threads
        })
    }

    /// Goes on with a search, and then with other cubes, until the round is over.
    fn work(&self, search: &mut Search) {
        // No other thread must wait for ever for one that has panicked.
        scopeguard::defer_on_unwind! {
            lock(&self.shared).is_ended = true;
            self.changed.notify_all();
        }
        loop {
            while self.pause(search) {
                search.advance();
            }
            let Some(cube) = self.next_cube() else { return };
            search.take_up([cube]);
        }
    }

    /// Reports on a busy thread's search, and shares its work. False if the thread is busy no longer.
    pub(super) fn pause(&self, search: &mut Search) -> bool {
        let shared = &mut *lock(&self.shared);
        shared.is_ended |= !(shared.at_pause)(search);
        if search.is_exhausted() || shared.is_ended {
            shared.busy -= 1;
            if shared.waiting > 0 && shared.is_over() {
                self.changed.notify_all();
            }
            return false;
        }
        while shared.cubes.len() < shared.waiting
            && let Some(cube) = search.give_away()
        {
            shared.cubes.push(cube);
            self.changed.notify_one();
        }
        true
    }

    fn next_cube(&self) -> Option<Cube> {
        let mut shared = lock(&self.shared);
        while !shared.is_over() {
            if let Some(cube) = shared.cubes.pop() {
                shared.busy += 1;
                return Some(cube);
            }
            shared.waiting += 1;
            shared = self.changed.wait(shared).unwrap_or_else(PoisonError::into_inner);
            shared.waiting -= 1;
        }
        None
    }
}

impl Shared<'_> {
    fn is_over(&self) -> bool {
        self.is_ended || (self.busy == 0 && self.cubes.is_empty())
    }
}
