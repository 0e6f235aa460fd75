//! The solutions that have given places among all, found from the last step to the first.
//!
//! The ways to reach a key are numbered parent by parent. So a rank among them picks a parent, and
//! leaves a rank among the ways to reach that.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashMap;
use num_bigint::BigUint;

use super::layer::{Layer, Portion};
use super::retrace::Pass;
use super::row;
use super::slots::MAX_WORDS;
use super::step::Step;
use super::work::Work;
use crate::problem::OptionId;

/// The solutions that pass through one key.
#[derive(Debug, Default)]
pub(crate) struct Seekers {
    /// Each one's rank, and its place in the answer.
    waiting: BinaryHeap<Reverse<(BigUint, usize)>>,
    /// The ways that have been numbered.
    passed: BigUint,
}

impl Seekers {
    /// Numbers so many more ways, and gives those who take one of them, each with its new rank.
    fn pass(&mut self, ways: &BigUint) -> impl Iterator<Item = Reverse<(BigUint, usize)>> {
        let start = self.passed.clone();
        self.passed += ways;
        std::iter::from_fn(move || {
            self.waiting.peek().filter(|Reverse((rank, _))| *rank < self.passed)?;
            self.waiting.pop().map(|Reverse((rank, place))| Reverse((rank - &start, place)))
        })
    }
}

#[derive(Debug)]
pub(crate) struct Unranking {
    /// For each rank, its solution's options.
    pub(crate) solutions: Vec<Vec<OptionId>>,
    all: Seekers,
}

impl Unranking {
    /// Each rank is below the count.
    pub(crate) fn new(ranks: impl Iterator<Item = BigUint>) -> Self {
        let waiting: BinaryHeap<_> = ranks.zip(0..).map(Reverse).collect();
        Self {
            solutions: vec![Vec::new(); waiting.len()],
            all: Seekers { waiting, passed: BigUint::ZERO },
        }
    }
}

impl Pass for Unranking {
    /// By key, without those that nobody passes.
    type Findings = HashMap<Box<[u64]>, Seekers>;

    fn at_end(&mut self, layer: &Layer) -> Self::Findings {
        let waiting: BinaryHeap<_> = self.all.pass(&layer.total()).collect();
        let seekers = (!waiting.is_empty()).then_some(Seekers { waiting, passed: BigUint::ZERO });
        seekers.map(|seekers| (vec![0; layer.shape.key].into(), seekers)).into_iter().collect()
    }

    fn blank(&self, _: &Layer) -> Self::Findings {
        HashMap::default()
    }

    fn step_back(
        &mut self,
        step: &Step<'_>,
        (layer, portion): (&Layer, &Portion),
        children: &mut Self::Findings,
        own: &mut Self::Findings,
        _: usize,
    ) -> Work {
        let (shape, mut scratch, mut nodes) = (layer.shape, [0; MAX_WORDS], 0);
        let rows = portion.iter().enumerate().map(|(bucket, rows)| layer.rows(bucket, rows));
        for row in rows.flat_map(|rows| rows.chunks_exact(shape.stride())) {
            if children.is_empty() {
                break;
            }
            nodes += 1;
            let (key, weight) = row.split_at(shape.key);
            let mut arrived = Vec::new();
            step.children(key, &mut scratch, |place, child| {
                let Some(seekers) = children.get_mut(child) else { return };
                for seeker @ Reverse((_, solution)) in seekers.pass(&row::number(weight)) {
                    self.solutions[solution].extend(place.map(|place| step.options[place]));
                    arrived.push(seeker);
                }
                if seekers.waiting.is_empty() {
                    children.remove(child);
                }
            });
            if !arrived.is_empty() {
                own.insert(key.into(), Seekers { waiting: arrived.into(), passed: BigUint::ZERO });
            }
        }
        Work::of(step, shape, nodes, nodes)
    }
}
