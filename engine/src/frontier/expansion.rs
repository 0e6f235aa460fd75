//! From one layer to the next, in batches, on all threads.
//!
//! A batch first lists the children of some rows from each bucket, sorted by the bucket that they go
//! to, and then merges them bucket by bucket. Neither half needs a lock, and neither the batches nor
//! the order of the rows depend on the number of threads.

use super::filtering::filter_for;
use super::layer::{Layer, Portion};
use super::plan::Plan;
use super::successors::{Scratch, Successors};
use super::transition::Transition;
use super::work::Work;
use crate::bits::DeadKeyFilter;
use crate::parallel;
use crate::run::{Allowance, Instructions, Policy, Settings};

pub(super) const BATCH_TICKS: u64 = 1500;
/// The most buckets whose children make a batch, and the most words from each. They bound the time
/// between two looks at the limits.
const MAX_BATCHES: usize = 32;
const BATCH_WORDS: usize = 1 << 17;
/// The most rows in a layer: they are numbered in 32 bits.
const MAX_ROWS: usize = 1 << 30;
const BUCKET_ROWS: usize = 1 << 13;
const MAX_BUCKETS: usize = 512;

/// What the memo may use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Resources {
    pub(crate) allowance: Allowance,
    pub(crate) instructions: Instructions,
    pub(crate) policy: Policy,
}

impl Resources {
    pub(crate) fn of(settings: &Settings) -> Self {
        let (instructions, policy) = (settings.method.instructions, settings.method.policy);
        Self { allowance: settings.allowance(), instructions, policy }
    }

    /// The rows that a bucket is meant for, which are also worth a thread.
    fn bucket_rows(self) -> usize {
        self.policy.bucket_rows(BUCKET_ROWS)
    }
}

/// A layer that is being made.
#[derive(Debug)]
pub(super) struct NextLayer {
    pub(super) layer: Layer,
    /// The rows that went into it, before merging.
    pub(super) children: u64,
    /// The bytes that it may take.
    pub(super) room: usize,
    filter: Option<DeadKeyFilter>,
    /// The ticks for preparing it, until they are reported.
    unpaid: u64,
}

impl NextLayer {
    /// Whether it should go on as it is, before more rows are added.
    pub(super) fn is_full(&self) -> bool {
        let rows = self.layer.len();
        (self.layer.bytes() >= self.room && rows > 0) || rows >= MAX_ROWS
    }
}

#[derive(Debug)]
pub(super) struct Expander {
    pub(super) resources: Resources,
    batches: Vec<Successors>,
}

impl Expander {
    pub(super) fn new(resources: Resources) -> Self {
        Self { resources, batches: Vec::new() }
    }

    /// The bytes that a new layer may take while others hold `held`. Some stay free for later ones.
    pub(super) fn room(&self, held: usize) -> usize {
        let bytes = self.resources.allowance.bytes;
        (bytes - (bytes / 4).min(32 * MAX_BATCHES * BATCH_WORDS)).saturating_sub(held) / 4 * 3
    }

    /// Prepares for the children of a layer before some step: about so many, in so many bytes.
    pub(super) fn begin(
        &self,
        plan: &Plan,
        step: usize,
        parents: &mut Layer,
        rows: usize,
        room: usize,
    ) -> NextLayer {
        let (filter, ticks) = filter_for(plan, step, parents, self.resources);
        let spare_bits = parents.make_room_for_sums(plan.step(step).options.len() + 1);
        let rows = rows.min(room / (12 * parents.shape.stride() + 16));
        let buckets = (rows / self.resources.bucket_rows()).clamp(1, MAX_BUCKETS);
        let layer = Layer::with_room(parents.shape, buckets, rows / buckets, spare_bits);
        NextLayer { layer, children: 0, room, filter, unpaid: ticks }
    }

    /// Takes up to `most` rows off the front of `todo`, and adds their children to `next`.
    pub(super) fn expand(
        &mut self,
        step: &Transition<'_>,
        parents: &Layer,
        todo: &mut Portion,
        next: &mut NextLayer,
        mut most: u64,
    ) -> Work {
        let (shape, buckets) = (parents.shape, next.layer.buckets.len());
        let words = (next.room.saturating_sub(next.layer.bytes()) / 16)
            .min(self.resources.allowance.bytes / 256);
        let threads = self.threads(todo.iter().map(|rows| rows.len()).sum());
        let unspent = todo.iter_mut().enumerate().filter(|(_, todo)| todo.start < todo.end);
        let taken: Vec<_> = unspent.take(MAX_BATCHES).collect();
        let quota = (words / taken.len().max(1)).min(BATCH_WORDS);
        self.batches.resize_with(taken.len(), Successors::default);
        let tasks = self.batches.iter_mut().zip(taken).map(|(batch, (bucket, todo))| {
            let rows = todo
                .len()
                .min(BATCH_WORDS / shape.stride())
                .min(most.try_into().unwrap_or(usize::MAX));
            most -= rows as u64;
            (parents.rows(bucket, &(todo.start..todo.start + rows)), batch, todo)
        });
        parallel::for_each(threads, tasks, Scratch::default, |scratch, (rows, batch, todo)| {
            shape.specialised(
                #[inline(always)]
                |shape| batch.list(step, shape, rows, next.filter.as_ref(), quota, scratch),
            );
            shape.specialised(
                #[inline(always)]
                |shape| batch.sort(shape, buckets, scratch),
            );
            todo.start += batch.work.nodes as usize;
        });

        let mut work =
            Work { ticks: BATCH_TICKS + std::mem::take(&mut next.unpaid), ..Work::default() };
        self.batches.iter().for_each(|batch| work += batch.work);
        next.children += work.children;
        let tasks = next.layer.buckets.iter_mut().enumerate();
        work.threads = parallel::for_each(
            threads,
            tasks,
            || (),
            |(), (number, bucket)| {
                for Successors { rows, starts, .. } in &self.batches {
                    let rows = &rows[starts[number]..starts[number + 1]];
                    shape.specialised(
                        #[inline(always)]
                        |shape| bucket.merge(shape, rows),
                    );
                }
            },
        );
        work
    }

    /// The threads that so many rows are worth.
    pub(super) fn threads(&self, rows: usize) -> usize {
        (rows / self.resources.bucket_rows()).clamp(1, self.resources.allowance.threads)
    }
}
