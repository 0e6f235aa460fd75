//! Checkpoints, shards, threads and progress for any count that is a sum of independent pieces.

use std::ops::ControlFlow;
use std::sync::{Mutex, OnceLock};

use num_bigint::BigUint;

use super::{Big, CheckpointError, Checkpointer, Fingerprint, Identity, LongRun, Subtotal};
use crate::parallel::{self, lock};
use crate::run::{Budget, Settings, Span, Stats, Stop};

/// What takes the lines of a kept listing.
type Replay<'a> = &'a mut dyn FnMut(&str) -> ControlFlow<()>;

/// The version of the rule that deals out pieces: in turn, the first to the first shard.
const DEALING_VERSION: u32 = 1;

type Spend<'a> = &'a dyn Fn(u64) -> Result<(), Stop>;
/// Gives a piece's count, and the lines to keep for it.
type CountPiece<'a> = &'a (dyn Fn(u64, Spend<'_>) -> Result<(BigUint, Vec<String>), Stop> + Sync);

/// A count that is a sum of numbered pieces, each of which takes seconds at most.
pub trait Job: Sync {
    /// What is counted, such as `primes below 1000, version 1`. A checkpoint is refused under any
    /// other name, so it must change whenever the pieces do.
    fn name(&self) -> String;

    /// The number of pieces.
    fn pieces(&self) -> u64;

    /// What the sum of all pieces is divided by. The division must come out even.
    fn divisor(&self) -> u64 {
        1
    }

    /// Counts a piece, numbered from 0. It should pass the nodes that it has searched since the last
    /// time to `spend` every few milliseconds, and give up with any error from that.
    fn count(&self, piece: u64, spend: &dyn Fn(u64) -> Result<(), Stop>) -> Result<BigUint, Stop>;
}

impl LongRun {
    /// Counts a job, and gives what that took. Of the settings, the threads, the limits and the
    /// listener matter. A piece that is stopped is done again by the next run.
    ///
    /// # Errors
    ///
    /// If the checkpoint is refused, or the job's divisor is 0 or does not divide its sum.
    pub fn count(
        &self,
        job: &(impl Job + ?Sized),
        settings: &Settings,
    ) -> Result<(Subtotal, Stats), CheckpointError> {
        let work = |piece, spend: Spend<'_>| Ok((job.count(piece, spend)?, Vec::new()));
        self.run(outline(job), settings, &work, None)
    }

    /// Like [`Self::count`], where `list` gives a line for each thing that a piece counts.
    ///
    /// Without a checkpoint, `visit` gets each piece's lines as it is finished. With one they are kept
    /// beside it, and only a run that ends with all pieces finished visits them: all, and each once.
    #[doc(hidden)]
    pub fn list(
        &self,
        job: &dyn Job,
        settings: &Settings,
        list: impl Fn(u64, Spend<'_>) -> Result<Vec<String>, Stop> + Sync,
        mut visit: impl FnMut(&str) -> ControlFlow<()> + Send,
    ) -> Result<(Subtotal, Stats), CheckpointError> {
        let work = |piece, spend: Spend<'_>| list(piece, spend).map(|it| (it.len().into(), it));
        if self.checkpoint.is_some() {
            return self.run(outline(job), settings, &work, Some(&mut visit));
        }
        let visit = Mutex::new(visit);
        let deliver = |piece, spend: Spend<'_>| {
            let ((count, lines), mut visit) = (work(piece, spend)?, lock(&visit));
            let flow = lines.iter().try_for_each(|line| visit(line));
            flow.continue_value().map(|()| (count, Vec::new())).ok_or(Stop::Cancelled)
        };
        self.run(outline(job), settings, &deliver, None)
    }

    fn run(
        &self,
        (name, pieces, divisor): (String, u64, u64),
        settings: &Settings,
        work: CountPiece<'_>,
        replay: Option<Replay<'_>>,
    ) -> Result<(Subtotal, Stats), CheckpointError> {
        let mut print = Fingerprint::default();
        print.line(&pieces.to_string());
        let uneven = |sum: &BigUint| CheckpointError::uneven(sum, &divisor.into());
        if divisor == 0 {
            return Err(uneven(&BigUint::ZERO));
        }
        let identity =
            Identity { job: name, fingerprint: print.finish(), divisor: Big(divisor.into()) };
        let budget = Budget::new(settings);
        let mut checkpointer = Checkpointer::open(self, identity, 0, &budget)?;
        if replay.is_some() {
            checkpointer.open_listing()?;
        }
        let record = &mut checkpointer.record;
        let (first, shards) = (u64::from(record.shard.number() - 1), record.shard.shards().into());
        let own = pieces.saturating_sub(first).div_ceil(shards);
        if record.split.is_none() {
            record.split = Some((DEALING_VERSION, String::new()));
            record.numbered.extend((own > 0).then_some(0..own));
        }
        let places = record.numbered.clone().into_iter().flatten().take_while(|&it| it < own);
        let (shared, unlisted) = (Mutex::new(&mut checkpointer), OnceLock::new());
        let spend = |nodes| {
            lock(&shared).save_if_due();
            budget.spend(nodes)
        };
        let count_piece = |(): &mut (), place| {
            // A panic must not wait for all other pieces.
            scopeguard::defer_on_unwind! { budget.halt(Stop::Cancelled); }
            let outcome = work(first + place * shards, &spend).and_then(|(count, lines)| {
                lock(&shared).finish_piece((place, own), count, &lines, &budget).map_err(|error| {
                    unlisted.get_or_init(|| error);
                    Stop::Cancelled
                })
            });
            outcome.unwrap_or_else(|stop| budget.halt(stop));
        };
        let threads = settings.threads_of(0).min(own.try_into().unwrap_or(usize::MAX));
        let places = places.take_while(|_| spend(0).is_ok());
        budget.used_threads(parallel::for_each(threads, places, || (), count_piece));

        let (record, is_whole) = (&checkpointer.record, self.shard.is_none());
        let has_rest = is_whole && record.is_finished() && (&record.sum.0 % divisor).bits() > 0;
        let fault = has_rest.then(|| uneven(&record.sum.0));
        let total = checkpointer.close(budget.stop());
        if let Some(fault) = fault.or(unlisted.into_inner()) {
            return Err(fault);
        }
        if let (Some(listing), Some(visit), None) =
            (checkpointer.listing(), replay, total.count.stop())
        {
            listing.replay(visit)?;
        }
        Ok((total, budget.stats()))
    }
}

fn outline(job: &(impl Job + ?Sized)) -> (String, u64, u64) {
    (job.name(), job.pieces(), job.divisor())
}

impl Checkpointer {
    /// Strikes off the piece at some place among so many.
    fn finish_piece(
        &mut self,
        (place, pieces): (u64, u64),
        count: BigUint,
        lines: &[String],
        budget: &Budget,
    ) -> Result<(), CheckpointError> {
        self.list(lines)?;
        let record = &mut self.record;
        record.strike(place);
        record.sum.0 += count;
        record.finished = record.finished.saturating_add(1);
        let (done, all) = (record.finished as usize, pieces as usize);
        budget.reporter().enter(Span::default().term(done, all, &record.sum.0, &BigUint::ZERO));
        if self.has_reached_limit(0) {
            budget.halt(Stop::SolutionLimit);
        }
        Ok(())
    }
}
