//! The solutions that have given places among all, found from the last step to the first.
//!
//! The ways to reach a key are numbered parent by parent. So a rank among them picks a parent, and
//! leaves a rank among the ways to reach that.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use foldhash::HashMap;
use num_bigint::BigUint;

use super::backward::{Query, answer};
use super::layer::{Layer, Portion};
use super::plan::Plan;
use super::row;
use super::slots::MAX_WORDS;
use super::transition::Transition;
use super::work::Work;
use crate::problem::OptionId;
use crate::run::{Budget, Stop};

/// The solutions that go through one key.
#[derive(Debug, Default)]
struct Ranks {
    /// Each one's rank, and its place in the answer.
    waiting: BinaryHeap<Reverse<(BigUint, usize)>>,
    /// The ways that have been numbered.
    passed: BigUint,
}

impl Ranks {
    /// Numbers so many more ways, and gives those who take one of them, each with its new rank.
    fn advance(&mut self, ways: &BigUint) -> impl Iterator<Item = Reverse<(BigUint, usize)>> {
        let start = self.passed.clone();
        self.passed += ways;
        std::iter::from_fn(move || {
            self.waiting.peek().filter(|Reverse((rank, _))| *rank < self.passed)?;
            self.waiting.pop().map(|Reverse((rank, place))| Reverse((rank - &start, place)))
        })
    }
}

#[derive(Debug)]
struct Unranking {
    /// For each rank, its solution's options.
    solutions: Vec<Vec<OptionId>>,
    all: Ranks,
}

impl Plan {
    /// The options of the solution with each rank. The ranks are below the count.
    pub(crate) fn unrank(
        self: &Arc<Self>,
        ranks: Vec<BigUint>,
        budget: &Budget,
    ) -> Result<Vec<Vec<OptionId>>, Stop> {
        let solutions = vec![Vec::new(); ranks.len()];
        let waiting = ranks.into_iter().zip(0..).map(Reverse).collect();
        let query = Unranking { solutions, all: Ranks { waiting, passed: BigUint::ZERO } };
        Ok(answer(self, query, budget)?.solutions)
    }
}

impl Query for Unranking {
    /// By key, without those that nobody passes.
    type Findings = HashMap<Box<[u64]>, Ranks>;

    fn at_end(&mut self, layer: &Layer) -> Self::Findings {
        let waiting: BinaryHeap<_> = self.all.advance(&layer.total()).collect();
        let ranks = (!waiting.is_empty()).then_some(Ranks { waiting, passed: BigUint::ZERO });
        ranks.map(|ranks| (vec![0; layer.shape.key].into(), ranks)).into_iter().collect()
    }

    fn blank(&self, _: &Layer) -> Self::Findings {
        HashMap::default()
    }

    fn step_back(
        &mut self,
        step: &Transition<'_>,
        (layer, portion): (&Layer, &Portion),
        children: &mut Self::Findings,
        own: &mut Self::Findings,
        _: usize,
    ) -> Work {
        let (shape, mut scratch, mut nodes) = (layer.shape, [0; MAX_WORDS], 0);
        for row in layer.rows_of(portion) {
            if children.is_empty() {
                break;
            }
            nodes += 1;
            let (key, weight) = row.split_at(shape.key);
            let mut arrived = Vec::new();
            step.children(key, &mut scratch, |place, child| {
                let Some(ranks) = children.get_mut(child) else { return };
                for rank @ Reverse((_, solution)) in ranks.advance(&row::number(weight)) {
                    self.solutions[solution].extend(place.map(|place| step.options[place]));
                    arrived.push(rank);
                }
                if ranks.waiting.is_empty() {
                    children.remove(child);
                }
            });
            if !arrived.is_empty() {
                own.insert(key.into(), Ranks { waiting: arrived.into(), passed: BigUint::ZERO });
            }
        }
        Work::of(step, shape, nodes, nodes)
    }
}
