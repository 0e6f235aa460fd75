//! The two thread pools.
//!
//! Work that comes as a list goes through a parallel map: [`for_each`], or [`map_in_order`] if the
//! results must keep their order. One search tree is divided by work sharing, which is private to
//! the engine. Both pools go on with fewer threads if the system grants fewer.

mod map;
mod search;
mod sharing;

pub use map::{for_each, map_in_order};
pub(crate) use search::ParallelSearch;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic on one thread reaches the caller when the threads are joined. Until then, the others
/// may still take the lock, to find that they must stop.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
