//! A set of solutions as sums and products: a decision-DNNF (Huang and Darwiche, JAIR 2007).
//!
//! A node's solutions are those of its branches, and no two branches share one. A branch's solutions have
//! its options, and a solution of each of its factors. Factors are earlier nodes that have solutions and
//! share no option. The last node is the whole.

use num_bigint::BigUint;
use num_integer::Integer;

use crate::cost::{Distribution, DistributionError};
use crate::problem::{Matrix, OptionId};
use crate::run::{Budget, Stop};

#[derive(Clone, Debug, Default)]
pub(crate) struct Branch {
    pub(crate) options: Box<[OptionId]>,
    pub(crate) factors: Vec<usize>,
}

#[derive(Debug)]
pub(super) struct Node {
    count: BigUint,
    pub(super) branches: Box<[Branch]>,
}

#[derive(Debug, Default)]
pub(crate) struct Circuit {
    pub(super) nodes: Vec<Node>,
}

impl Circuit {
    /// Adds a node, and gives its number.
    pub(crate) fn add(&mut self, branches: Vec<Branch>) -> usize {
        let count = branches.iter().map(|branch| self.count_of(branch)).sum();
        self.nodes.push(Node { count, branches: branches.into() });
        self.nodes.len() - 1
    }

    /// Adds a node that has just some solutions.
    pub(crate) fn add_list(&mut self, solutions: impl IntoIterator<Item = Vec<OptionId>>) -> usize {
        let branch = |options: Vec<_>| Branch { options: options.into(), factors: Vec::new() };
        self.add(solutions.into_iter().map(branch).collect())
    }

    pub(crate) fn has_solutions(&self, node: usize) -> bool {
        !self.nodes[node].branches.is_empty()
    }

    pub(crate) fn count(&self) -> &BigUint {
        &self.nodes[self.root()].count
    }

    /// The options of the solution that has some rank below the count.
    pub(crate) fn unrank(&self, rank: BigUint) -> Vec<OptionId> {
        let (mut options, mut waiting) = (Vec::new(), vec![(self.root(), rank)]);
        while let Some((node, mut rank)) = waiting.pop() {
            for branch in &self.nodes[node].branches {
                let count = self.count_of(branch);
                if rank >= count {
                    rank -= count;
                    continue;
                }
                options.extend(&branch.options);
                for &factor in &branch.factors {
                    let (rest, own) = rank.div_rem(&self.nodes[factor].count);
                    waiting.push((factor, own));
                    rank = rest;
                }
                break;
            }
        }
        options
    }

    /// The number of solutions that have each of so many options.
    pub(crate) fn marginals(&self, options: usize, budget: &Budget) -> Result<Vec<BigUint>, Stop> {
        let mut counts = vec![BigUint::ZERO; options];
        // For each node, the ways to make a solution of it one of the whole.
        let mut outside = vec![BigUint::ZERO; self.root()];
        outside.push(1_u8.into());
        while let Some(ways) = outside.pop() {
            budget.check()?;
            for branch in &self.nodes[outside.len()].branches {
                let through = &ways * self.count_of(branch);
                branch.options.iter().for_each(|option| counts[option.index()] += &through);
                branch
                    .factors
                    .iter()
                    .for_each(|&it| outside[it] += &through / &self.nodes[it].count);
            }
        }
        Ok(counts)
    }

    pub(crate) fn by_cost(
        &self,
        matrix: &Matrix,
        budget: &Budget,
    ) -> Result<Distribution, DistributionError> {
        let factors = |node: usize| self.nodes[node].branches.iter().flat_map(|it| &it.factors);
        // For each node that the whole needs, the last node to use it.
        let mut last_user = vec![None; self.root()];
        last_user.push(Some(usize::MAX));
        for node in (0..self.nodes.len()).rev() {
            for &factor in factors(node) {
                last_user[factor] = last_user[factor].or(last_user[node].map(|_| node));
            }
        }
        let mut known: Vec<Distribution> = Vec::new();
        for (node, Node { branches, .. }) in self.nodes.iter().enumerate() {
            let mut sum = Distribution::default();
            for Branch { options, factors } in branches.iter().filter(|_| last_user[node].is_some())
            {
                let first = Distribution::single(matrix.total_cost(options), 1_u8.into());
                let product =
                    factors.iter().try_fold(first, |own, &it| own.times(&known[it], budget))?;
                sum = sum.plus(product)?;
            }
            factors(node)
                .filter(|&&it| last_user[it] == Some(node))
                .for_each(|&it| known[it] = Distribution::default());
            known.push(sum);
        }
        Ok(known.pop().unwrap_or_default())
    }

    pub(super) fn root(&self) -> usize {
        self.nodes.len() - 1
    }

    fn count_of(&self, branch: &Branch) -> BigUint {
        branch.factors.iter().map(|&factor| &self.nodes[factor].count).product()
    }
}
