//! The children of some rows, sorted by the bucket that they go to.

use super::row::{RowShape, Weight};
use super::slots::MAX_WORDS;
use super::transition::Transition;
use super::work::Work;
use crate::bits::{DeadKeyFilter, KeyBlock};

#[derive(Debug, Default)]
pub(super) struct Successors {
    pub(super) rows: Vec<u64>,
    /// Where the rows for each bucket start, in words, and last their end.
    pub(super) starts: Vec<usize>,
    pub(super) work: Work,
}

/// One thread's buffers.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    unsorted: Vec<u64>,
    survivors: Vec<usize>,
    block: KeyBlock,
}

impl Successors {
    /// Lists the children of the first rows in `scratch`, until they fill `quota` words.
    #[inline(always)]
    pub(super) fn list(
        &mut self,
        step: &Transition<'_>,
        shape: RowShape,
        rows: &[u64],
        filter: Option<&DeadKeyFilter>,
        quota: usize,
        Scratch { unsorted, survivors, block }: &mut Scratch,
    ) {
        unsorted.clear();
        let (stride, mut child) = (shape.stride(), [0; MAX_WORDS]);
        let (mut nodes, mut parents, mut ticks, mut spared) = (0, 0, 0, 0);
        'blocks: for rows in rows.chunks(DeadKeyFilter::BLOCK * stride) {
            survivors.clear();
            match filter {
                Some(filter) => survivors.extend(filter.survivors(rows, stride, block)),
                None => survivors.extend(0..rows.len() / stride),
            }
            ticks += filter.map_or(0, DeadKeyFilter::ticks);
            for &place in survivors.iter() {
                let (key, weight) = rows[place * stride..][..stride].split_at(shape.key);
                spared += step.children(
                    key,
                    &mut child,
                    #[inline(always)]
                    |place, child| {
                        unsorted.extend_from_slice(child);
                        match shape.weight {
                            Weight::Loss => {
                                unsorted.push(weight[0].wrapping_add_signed(step.loss(place)));
                            }
                            _ => unsorted.extend_from_slice(weight),
                        }
                    },
                );
                parents += 1;
                if unsorted.len() > quota {
                    nodes += place + 1;
                    break 'blocks;
                }
            }
            nodes += rows.len() / stride;
        }
        let work = Work::of(step, shape, parents, unsorted.len() / stride);
        self.work = Work { nodes: nodes as u64, ticks: ticks + work.ticks - spared as u64, ..work };
    }

    /// Takes over the listed rows, by a counting sort.
    #[inline(always)]
    pub(super) fn sort(
        &mut self,
        shape: RowShape,
        buckets: usize,
        Scratch { unsorted, .. }: &mut Scratch,
    ) {
        self.starts.clear();
        self.starts.resize(buckets + 1, 0);
        if buckets == 1 {
            self.starts[1] = unsorted.len();
            return std::mem::swap(&mut self.rows, unsorted);
        }
        let (stride, rows) = (shape.stride(), unsorted.chunks_exact(shape.stride()));
        rows.clone().for_each(|row| self.starts[shape.bucket(row, buckets)] += stride);
        (1..=buckets).for_each(|bucket| self.starts[bucket] += self.starts[bucket - 1]);
        self.rows.resize(unsorted.len(), 0);
        for row in rows.rev() {
            let start = &mut self.starts[shape.bucket(row, buckets)];
            *start -= stride;
            self.rows[*start..][..stride].copy_from_slice(row);
        }
    }
}
