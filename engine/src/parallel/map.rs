//! A parallel map over a stream of items.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::{Condvar, Mutex, MutexGuard};
use std::thread;
use std::time::Duration;

use super::lock;
use crate::run::Timer;

/// The results for each thread that may wait for an earlier one.
const AHEAD: usize = 8;
/// How long a thread stays awake for the next item, since sleeping and waking would take longer.
const SPIN: Duration = Duration::from_micros(300);

/// Does `work` for each item, on up to so many threads that each have a `state`. The calling thread
/// is one of them. Gives the number of threads.
pub fn for_each<T, S>(
    threads: usize,
    items: impl Iterator<Item = T> + Send,
    state: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, T) + Sync,
) -> usize {
    let threads = items.size_hint().1.map_or(threads, |most| threads.min(most));
    let items = Mutex::new(items);
    on_threads(threads, &|| {
        let mut state = state();
        std::iter::from_fn(|| spin_lock(&items).next()).for_each(|item| work(&mut state, item));
    })
}

/// Like [`for_each`], and passes the results to `consume` in the order of their items, until it
/// breaks. Items are taken only a little ahead of that, so they may be endless.
///
/// ```
/// use std::ops::ControlFlow::{Break, Continue};
///
/// let mut squares = Vec::new();
/// quadrille_engine::parallel::map_in_order(2, 1_u64.., || (), |(), n| n * n, |square| {
///     squares.push(square);
///     if square < 10 { Continue(()) } else { Break(()) }
/// });
/// assert_eq!(squares, [1, 4, 9, 16]);
/// ```
pub fn map_in_order<T, S, R: Send>(
    threads: usize,
    mut items: impl Iterator<Item = T> + Send,
    state: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, T) -> R + Sync,
    consume: impl FnMut(R) -> ControlFlow<()> + Send,
) -> usize {
    let queue = Queue { consume: Some(consume), results: VecDeque::new(), due: 0, is_over: false };
    let (queue, consumed) = (Mutex::new(queue), Condvar::new());
    let numbered = (0..).map_while(|number| {
        let ahead = AHEAD * threads.max(1);
        let is_full = |queue: &mut Queue<_, R>| number >= queue.due + ahead && !queue.is_over;
        consumed
            .wait_while(lock(&queue), is_full)
            .is_ok_and(|queue| !queue.is_over)
            .then_some(())?;
        Some((number, items.next()?))
    });
    for_each(threads, numbered.fuse(), state, |state, (number, item)| {
        // No other thread must wait for ever for one that has panicked.
        scopeguard::defer_on_unwind! {
            lock(&queue).is_over = true;
            consumed.notify_all();
        }
        let (result, mut own) = (work(state, item), lock(&queue));
        let place = number - own.due;
        while own.results.len() <= place {
            own.results.push_back(None);
        }
        own.results[place] = Some(result);
        let Some(mut consume) = own.consume.take() else { return };
        while !own.is_over
            && let Some(result) = own.results.front_mut().and_then(Option::take)
        {
            drop(own);
            let flow = consume(result);
            own = lock(&queue);
            own.results.pop_front();
            (own.due, own.is_over) = (own.due + 1, own.is_over || flow.is_break());
            consumed.notify_all();
        }
        own.consume = Some(consume);
    })
}

/// Invariant: `consume` is missing while a thread uses it, and that thread then consumes every
/// result that is due.
struct Queue<C, R> {
    consume: Option<C>,
    /// From the one that is due on, with gaps for those that are not finished.
    results: VecDeque<Option<R>>,
    due: usize,
    is_over: bool,
}

fn on_threads(threads: usize, work: &(dyn Fn() + Sync)) -> usize {
    if threads <= 1 {
        work();
        return 1;
    }
    thread::scope(|scope| {
        let spawned = (1..threads).map(|_| thread::Builder::new().spawn_scoped(scope, work));
        let threads = 1 + spawned.filter(Result::is_ok).count();
        work();
        threads
    })
}

fn spin_lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    let mut deadline = None;
    loop {
        match mutex.try_lock() {
            Ok(guard) => return guard,
            Err(_) if deadline.get_or_insert_with(|| Timer::after(SPIN)).is_due() => {
                return lock(mutex);
            }
            Err(_) => thread::yield_now(),
        }
    }
}
