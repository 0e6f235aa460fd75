//! Keeping a long run's record up to date, and on disk.

use std::time::Duration;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::CheckedSub;

use super::memo_saves::MemoState;
use super::{
    Big, CheckpointError, CheckpointFile, Identity, Listing, LongRun, SavedCount, Shard, Subtotal,
    UNDIVIDED_VERSION,
};
use crate::run::{Budget, Clock, Count, Stop, Timer};

/// Between two saves a run works for at least so many times as long as the last took, and this long.
const WORK_PER_SAVE: u32 = 4;
const LEAST_INTERVAL: Duration = Duration::from_millis(1);

#[derive(Debug)]
pub(crate) struct Checkpointer {
    pub(crate) record: SavedCount,
    run: LongRun,
    pub(super) store: Option<CheckpointFile>,
    listing: Option<Listing>,
    pub(super) memo: MemoState,
    next_save: Timer,
    failure: Option<CheckpointError>,
    was_finished: bool,
    /// The solution limit. No search is told of it, since that would drop solutions that a record needs.
    limit: Option<u64>,
}

impl Checkpointer {
    /// Takes up the checkpoint of a count with so many options, or starts it.
    pub(crate) fn open(
        run: &LongRun,
        identity: Identity,
        options: usize,
        budget: &Budget,
    ) -> Result<Self, CheckpointError> {
        let shard = run.shard.unwrap_or(Shard::WHOLE);
        let (store, saved) =
            run.checkpoint.as_deref().map(CheckpointFile::open).transpose()?.unzip();
        let is_new = saved.as_ref().is_none_or(Option::is_none);
        let record = saved.flatten().unwrap_or_else(|| SavedCount::new(identity.clone(), shard));
        let was_finished = record.is_finished();
        if let Some(store) = &store {
            let (own, saved) = (&identity.job, &record.identity.job);
            let difference = if own != saved {
                Some(format!("counts {saved}, not {own}"))
            } else if identity != record.identity || !record.fits(options) {
                Some("belongs to another problem".into())
            } else {
                (shard != record.shard).then(|| format!("is part {}, not {shard}", record.shard))
            };
            if let Some(difference) = difference {
                return Err(store.refusal(format_args!(
                    "this checkpoint {difference}; repeat the command that made it, or name another file"
                )));
            }
            // A run that could not save should fail now, and not after hours.
            if !was_finished {
                store.save(&record)?;
            }
        }
        let (run, next_save, limit) =
            (run.clone(), Timer::default(), budget.settings().limits().solutions);
        let mut checkpointer = Self {
            record,
            run,
            store,
            listing: None,
            memo: MemoState::default(),
            next_save,
            failure: None,
            was_finished,
            limit,
        };
        checkpointer.next_save = checkpointer.timer(Duration::ZERO);
        checkpointer.open_memo(is_new);
        budget.report_from(checkpointer.proved(), identity.divisor.0);
        Ok(checkpointer)
    }

    /// Takes back the solutions that symmetries fix, unless these very generators counted them.
    /// Nothing else in a record tells two groups with the same order and orbits apart.
    pub(crate) fn trust_only(&mut self, generators: &str) {
        let record = &mut self.record;
        if let Some((_, Big(fixed))) = record.fixed.take_if(|(theirs, _)| theirs != generators) {
            record.sum.0 = record.sum.0.checked_sub(&fixed).unwrap_or_default();
            record.numbered = std::iter::once(0..1).collect();
            self.was_finished = false;
        }
    }

    /// Takes up the listing beside the checkpoint. If that lacks the lines of the finished pieces, as
    /// it does in version 1 of the format, the work starts again.
    pub(crate) fn open_listing(&mut self) -> Result<(), CheckpointError> {
        let Some(store) = &self.store else { return Ok(()) };
        let saved = self.record.listing.as_ref().map(|it| Listing::open(store.listing_path(), it));
        self.listing = saved.transpose()?.flatten();
        if self.listing.is_none() {
            if self.record.finished > 0 {
                self.sound_alarm(&CheckpointError::NoListing(store.listing_path()));
            }
            self.record = SavedCount::new(self.record.identity.clone(), self.record.shard);
            (self.listing, self.was_finished) = (Some(Listing::new(store.listing_path())), false);
        }
        Ok(())
    }

    /// Adds the lines of a piece, which is then to be struck off.
    pub(crate) fn list(&mut self, lines: &[String]) -> Result<(), CheckpointError> {
        self.listing.iter_mut().try_for_each(|listing| listing.append(lines))
    }

    pub(crate) fn is_due(&self) -> bool {
        self.next_save.is_due()
    }

    pub(crate) fn save_if_due(&mut self) {
        if self.is_due() {
            let (started, had_failed) = (Clock::start(), self.failure.is_some());
            self.save();
            if let (Some(failure), false) = (&self.failure, had_failed) {
                self.sound_alarm(failure);
            }
            self.next_save = self.timer(WORK_PER_SAVE * started.elapsed());
        }
    }

    /// Saves for the last time, and gives the answer.
    pub(crate) fn close(&mut self, stop: Option<Stop>) -> Subtotal {
        if !self.was_finished {
            self.save();
        }
        let (is_finished, total) = (self.record.is_finished(), self.proved());
        if is_finished && self.failure.is_none() {
            self.remove_memo();
        }
        let (divisor, one) = (&self.record.identity.divisor.0, BigUint::from(1_u8));
        let (found, divisor) = match self.run.shard {
            Some(_) if is_finished => (&total / total.gcd(divisor), divisor / total.gcd(divisor)),
            Some(_) => (total / divisor, one),
            None => (total.div_ceil(divisor), one),
        };
        let count = match self.limit.filter(|&limit| found >= limit * &divisor) {
            Some(limit) => Count::AtLeast(limit * &divisor, Stop::SolutionLimit),
            None if is_finished => Count::Exact(found),
            None => Count::AtLeast(found, stop.unwrap_or(Stop::Cancelled)),
        };
        let unsaved = self.failure.take().or(self.memo.failure.take());
        let is_undivided = matches!(self.record.split, Some((UNDIVIDED_VERSION, _)));
        Subtotal { count, shard: self.run.shard, divisor, is_undivided, unsaved }
    }

    pub(crate) fn listing(&self) -> Option<&Listing> {
        self.listing.as_ref()
    }

    /// The total so far, before it is divided.
    pub(crate) fn proved(&self) -> BigUint {
        (&self.record.proved.0).max(&self.record.sum.0).clone()
    }

    /// Notes that the current term has at least so many solutions.
    pub(crate) fn prove(&mut self, found: BigUint) {
        self.prove_total(self.total_with(found));
    }

    pub(crate) fn prove_total(&mut self, total: BigUint) {
        self.record.proved = Big(self.proved().max(total));
    }

    /// Whether so many solutions of the current term bring the total to the solution limit.
    pub(crate) fn has_reached_limit(&self, found: u128) -> bool {
        let divisor = &self.record.identity.divisor.0;
        self.limit.is_some_and(|limit| self.total_with(found.into()) >= limit * divisor)
    }

    fn total_with(&self, found: BigUint) -> BigUint {
        let weighted = self.record.terms.last().map(|term| &term.weight.0 * found);
        &self.record.sum.0 + weighted.unwrap_or_default()
    }

    pub(crate) fn save(&mut self) {
        self.record.listing = self.listing.as_ref().map(Listing::state);
        let synced = self.listing.iter().try_for_each(Listing::sync);
        self.failure =
            synced.and_then(|()| self.store.iter().try_for_each(|it| it.save(&self.record))).err();
    }

    pub(super) fn sound_alarm(&self, error: &CheckpointError) {
        self.run.alarm.iter().for_each(|alarm| alarm(error));
    }

    /// When a save is next due, if not sooner than after some time.
    pub(super) fn timer(&self, least: Duration) -> Timer {
        let wait = self.run.interval.max(least).max(LEAST_INTERVAL);
        self.store.as_ref().map_or(Timer::default(), |_| Timer::after(wait))
    }
}
