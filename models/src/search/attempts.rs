//! Generating puzzles by trial, on all threads and yet the same for a seed.

use std::collections::{BTreeMap, HashSet};
use std::hash::Hash;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use quadrille_engine::{Cancel, Count, Settings, Stats, Stop};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::search::Campaign;

/// A run gives up after so many attempts in a row that bring nothing new, or after the fewer ones
/// if those have taken so many nodes.
const MAX_FAILURES: u64 = 5000;
const MAX_COSTLY_FAILURES: (u64, u64) = (50, 50_000_000);
/// The time between two looks at the limits.
const POLL: Duration = Duration::from_millis(10);

/// Passes `visit` the different results of numbered attempts, in order, until there are `wanted`.
/// The count is exact if it ends there or gives up.
pub(crate) fn gather<T: Clone + Eq + Hash + Send>(
    wanted: u64,
    seed: u64,
    settings: &Settings,
    attempt: impl Fn(&mut ChaCha8Rng, &mut Campaign) -> Result<Option<T>, Stop> + Sync,
    mut visit: impl FnMut(T) -> ControlFlow<()>,
) -> (Count, Stats) {
    let (mut campaign, switch, next) = (Campaign::new(settings), Cancel::new(), AtomicU64::new(0));
    let own_settings = settings.clone().threads(1).cancel(&switch).progress(|_| ());
    let make = || {
        let (number, mut rng) =
            (next.fetch_add(1, Ordering::Relaxed), ChaCha8Rng::seed_from_u64(seed));
        rng.set_stream(number);
        let mut own = Campaign::new(&own_settings);
        (number, (attempt(&mut rng, &mut own), own.stats().nodes))
    };
    let mut seen = HashSet::new();
    let outcome = thread::scope(|scope| {
        let (sender, receiver) = mpsc::sync_channel(settings.thread_count());
        let spawn = |sender: mpsc::SyncSender<_>| {
            thread::Builder::new().spawn_scoped(scope, move || while sender.send(make()).is_ok() {})
        };
        let threads =
            (0..settings.thread_count()).filter(|_| spawn(sender.clone()).is_ok()).count();
        campaign.used_threads(threads);
        let (mut early, mut failures, mut wasted) = (BTreeMap::new(), 0, 0);
        let outcome = (0..).try_for_each(|number| {
            let is_hopeless = failures >= MAX_FAILURES
                || (failures >= MAX_COSTLY_FAILURES.0 && wasted >= MAX_COSTLY_FAILURES.1);
            if seen.len() as u64 == wanted || is_hopeless {
                return Err(Stop::SolutionLimit);
            }
            let (found, nodes) = loop {
                campaign.spend(0)?;
                match early.remove(&number) {
                    Some(outcome) => break outcome,
                    None if threads == 0 => early.extend([make()]),
                    None => early.extend(receiver.recv_timeout(POLL)),
                }
            };
            let _ = campaign.spend(nodes);
            (failures, wasted) = (failures + 1, wasted + nodes);
            if let Some(found) = found?.filter(|found| seen.insert(found.clone())) {
                (failures, wasted) = (0, 0);
                visit(found).continue_value().ok_or(Stop::Cancelled)?;
            }
            Ok(())
        });
        switch.cancel();
        outcome
    });
    let count = match outcome {
        Ok(()) | Err(Stop::SolutionLimit) => Count::Exact(seen.len().into()),
        Err(stop) => Count::AtLeast(seen.len().into(), stop),
    };
    (count, campaign.stats())
}
