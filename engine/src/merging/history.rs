//! The way back from the kinds that were handed over to the whole problem, for samples and marginals.
//!
//! A merge has put a representative in the place of a child. Labelling both again gives the
//! isomorphism between their remainders, which carries a solution of one over to the other.

use foldhash::HashMap;
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::labeller::Labeller;
use super::remainder::Remainder;
use super::{Branch, MergeContext, Node};
use crate::problem::{OptionId, Subproblem};
use crate::run::{Budget, Stop};
use crate::symmetry::orbit_means;

/// A kind that was expanded, and the representative that each of its branches led to.
pub(super) struct Expansion {
    pub(super) weight: BigUint,
    pub(super) node: Node,
    pub(super) children: Vec<(Branch, Node)>,
}

/// It starts from the base alone, so the first expansion is that of the base, with one child.
pub(crate) struct History {
    context: MergeContext,
    /// Each kind comes after all that lead to it.
    expansions: Vec<Expansion>,
    terms: Vec<Node>,
}

/// A solution of a term, with a number below that term's weight.
pub(crate) struct Draw {
    pub(crate) term: usize,
    pub(crate) rank: BigUint,
    pub(crate) options: Vec<OptionId>,
}

/// The number of solutions, and of those that have each of some options.
pub(crate) type Counts = (BigUint, Vec<BigUint>);

fn key(node: &Node) -> *const Subproblem {
    Node::as_ptr(node)
}

impl History {
    pub(super) fn new(context: MergeContext, expansions: Vec<Expansion>, terms: Vec<Node>) -> Self {
        Self { context, expansions, terms }
    }

    /// Turns draws into solutions of the base, one to one.
    pub(crate) fn lift(&self, draws: &mut [Draw], budget: &Budget) -> Result<(), Stop> {
        let labeller = &mut Labeller::new(&self.context, budget);
        let mut waiting: HashMap<_, Vec<&mut Draw>> = HashMap::default();
        draws
            .iter_mut()
            .for_each(|it| waiting.entry(key(&self.terms[it.term])).or_default().push(it));
        for Expansion { weight, node, children } in self.expansions.iter().rev() {
            let mut parent = None;
            for (branch, child) in children {
                let Some(draws) = waiting.get_mut(&key(child)) else { continue };
                let share = weight * branch.times();
                let mut leaving = Vec::from_iter(draws.extract_if(.., |it| it.rank < share));
                draws.iter_mut().for_each(|draw| draw.rank -= &share);
                if leaving.is_empty() {
                    continue;
                }
                let representative = Remainder::new(labeller, child, &Branch::Stay)?;
                let actual = Remainder::new(labeller, node, branch)?;
                let images = representative.images_in(&actual);
                for Draw { options, .. } in &mut leaving {
                    let places = options.iter().filter_map(|&it| representative.place(it));
                    *options = places.map(|it| images[it]).chain(actual.chosen.clone()).collect();
                }
                if let Branch::Take { option, item, times: 2.. } = *branch {
                    let parent = match &mut parent {
                        Some(parent) => parent,
                        none => none.insert(Remainder::new(labeller, node, &Branch::Stay)?),
                    };
                    let siblings = parent.siblings(option, item, &self.context.matrix);
                    for Draw { rank, options, .. } in &mut leaving {
                        let (sibling, rest) = rank.div_rem(weight);
                        *rank = rest;
                        siblings.turn(sibling.to_usize().expect("it is below `times`"), options);
                    }
                }
                waiting.entry(key(node)).or_default().extend(leaving);
            }
        }
        Ok(())
    }

    /// The counts of the base, for all options of the problem, from those of each term.
    pub(crate) fn marginals(
        &self,
        of_term: &mut dyn FnMut(usize) -> Result<Counts, Stop>,
        budget: &Budget,
    ) -> Result<Counts, Stop> {
        let labeller = &mut Labeller::new(&self.context, budget);
        let terms: HashMap<_, usize> = self.terms.iter().map(key).zip(0..).collect();
        let mut parents: HashMap<_, usize> = HashMap::default();
        let children = self.expansions.iter().flat_map(|it| &it.children);
        children.for_each(|(_, child)| *parents.entry(key(child)).or_default() += 1);
        // For each kind with a parent to come, its counts in the order of its form.
        let mut known: HashMap<_, Counts> = HashMap::default();
        let mut own = Counts::default();
        for (place, Expansion { node, children, .. }) in self.expansions.iter().enumerate().rev() {
            own = (BigUint::ZERO, vec![BigUint::ZERO; self.context.matrix.option_count()]);
            for (branch, child) in children {
                let (total, counts) = match known.remove(&key(child)) {
                    Some(known) => known,
                    None => {
                        let (total, counts) = of_term(terms[&key(child)])?;
                        (total, Remainder::new(labeller, child, &Branch::Stay)?.in_order(&counts))
                    }
                };
                let (actual, times) = (Remainder::new(labeller, node, branch)?, branch.times());
                let chosen = actual.chosen.iter().copied().zip(std::iter::repeat(&total));
                for (option, count) in actual.ordered().zip(&counts).chain(chosen) {
                    own.1[option.index()] += count * times;
                }
                own.0 += &total * times;
                let left = parents.entry(key(child)).and_modify(|left| *left -= 1).or_default();
                if *left > 0 {
                    known.insert(key(child), (total, counts));
                }
            }
            if place > 0 {
                let remainder = Remainder::new(labeller, node, &Branch::Stay)?;
                let mut counts = remainder.in_order(&own.1);
                orbit_means(&mut counts, &remainder.ordered_orbits());
                known.insert(key(node), (std::mem::take(&mut own.0), counts));
            }
        }
        Ok(own)
    }
}
