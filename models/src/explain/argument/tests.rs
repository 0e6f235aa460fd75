//! Each reason for "no solution" holds when it is checked on its own terms.

use std::time::Duration;

use proptest::prelude::*;
use quadrille_engine::{ItemId, Solver, Subproblem};

use super::{Argument, Implication, find};
use crate::explain::projection::projected;
use crate::oracle;
use crate::problems::{Features, Spec, dominoes, seeded};

/// What the reader of an argument knows: the problem, and the options that are in every solution.
struct Reader<'a> {
    spec: &'a Spec,
    chosen: Vec<usize>,
}

impl Reader<'_> {
    fn uses(&self, options: &[usize], item: usize) -> Vec<u8> {
        let uses = options.iter().flat_map(|&option| &self.spec.options[option]);
        uses.filter(|used| used.0 == item).map(|used| used.1).collect()
    }

    fn bounds(&self, item: usize) -> (i64, i64) {
        let (lower, upper) = self.spec.bounds.get(item).copied().unwrap_or((0, 1));
        let covers = self.uses(&self.chosen, item).len() as i64;
        ((i64::from(lower) - covers).max(0), (i64::from(upper) - covers).max(0))
    }

    fn fits(&self, options: &[usize], item: usize) -> bool {
        let uses = self.uses(options, item);
        uses.len() as u32 <= self.spec.bounds.get(item).map_or(1, |bounds| bounds.1)
            || uses.iter().all(|&colour| colour != 0 && colour == uses[0])
    }

    fn live(&self) -> Vec<usize> {
        let is_live = |&option: &usize| {
            let (items, with) =
                (&self.spec.options[option], [&self.chosen[..], &[option]].concat());
            !self.chosen.contains(&option)
                && !self.spec.forbidden.contains(&option)
                && items.iter().any(|used| used.0 < self.spec.bounds.len())
                && items.iter().all(|used| self.fits(&with, used.0))
        };
        (0..self.spec.options.len()).filter(is_live).collect()
    }

    /// The item's live options, less those that it needs.
    fn slack(&self, item: ItemId) -> i64 {
        self.uses(&self.live(), item.index()).len() as i64 - self.bounds(item.index()).0
    }

    fn follow(&mut self, steps: &[Implication]) {
        for step in steps {
            assert!(self.slack(step.item) <= 0);
            assert_eq!(self.uses(&[step.option.index()], step.item.index()).len(), 1);
            assert!(self.live().contains(&step.option.index()));
            self.chosen.push(step.option.index());
        }
    }
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn an_argument_convinces_a_reader(seed: u64) {
        let spec = if seed.is_multiple_of(2) { Spec::tiny(seed, Features::ALL) } else { Spec::small(seed) };
        let Some(argument) = find(&spec.problem(), &spec.subproblem(), Duration::MAX) else { return Ok(()) };
        prop_assert!(oracle::by_backtracking(&spec).is_none_or(|all| all.is_empty()));
        let mut reader = Reader { spec: &spec, chosen: spec.forced.clone() };
        reader.chosen.dedup();
        match argument {
            Argument::Unusable(option) => {
                reader.chosen.clear();
                prop_assert!(spec.forced.contains(&option.index()) && !reader.live().contains(&option.index()));
            }
            Argument::Clash(options, item) => {
                let options: Vec<usize> = options.iter().map(|option| option.index()).collect();
                prop_assert!(options.iter().all(|it| spec.forced.contains(it)) && !reader.fits(&options, item.index()));
            }
            Argument::DeadEnd(steps, item) => {
                reader.follow(&steps);
                prop_assert!(reader.slack(item) < 0);
            }
            Argument::Imbalance(steps, balance) => {
                reader.follow(&steps);
                let weighed = || balance.weights.iter().flat_map(|(weight, items)| items.iter().map(|item| (*weight, item.index())));
                let total = |option| weighed().map(|(weight, item)| weight * reader.uses(&[option], item).len() as i64).sum::<i64>();
                prop_assert!(reader.live().into_iter().all(|option| total(option) <= 0));
                let need: i64 = weighed().map(|(weight, item)| weight.max(0) * reader.bounds(item).0).sum();
                let room: i64 = weighed().map(|(weight, item)| (-weight).max(0) * reader.bounds(item).1).sum();
                prop_assert!(need > room && (need as u64, room as u64) == (balance.need, balance.room));
            }
            Argument::Weighted(steps, weighting) => {
                reader.follow(&steps);
                let weighed = || weighting.weights.iter().flat_map(|(weight, items)| items.iter().map(|item| (*weight, item.index())));
                let total = |option| weighed().map(|(weight, item)| weight * reader.uses(&[option], item).len() as i64).sum::<i64>();
                let need: i64 = weighed().map(|(weight, item)| weight * if weight > 0 { reader.bounds(item).0 } else { reader.bounds(item).1 }).sum();
                prop_assert_eq!(i128::from(need), weighting.need);
                let mut totals = reader.live().into_iter().map(total);
                match weighting.modulus.map(i64::from) {
                    Some(modulus) => {
                        prop_assert!(weighed().all(|(_, item)| reader.bounds(item).0 == reader.bounds(item).1));
                        prop_assert!(need % modulus != 0 && totals.all(|total| total % modulus == 0));
                    }
                    None => prop_assert!(need > totals.map(|total| total.max(0)).sum()),
                }
            }
        }
    }

    #[test]
    fn a_projection_is_solvable_exactly_when_its_items_can_be_met(seed: u64, kept: u16) {
        let mut spec = Spec::tiny(seed, Features { clues: false, ..Features::ALL });
        let (problem, is_kept) = (spec.problem(), |item: usize| kept >> item & 1 == 1);
        let items: Vec<ItemId> = problem.items().filter(|item| is_kept(item.index())).collect();
        let count = Solver::new(&projected(&problem, &items).unwrap()).count();
        spec.options.iter_mut().for_each(|option| option.retain(|used| is_kept(used.0)));
        (0..spec.bounds.len()).filter(|&item| !is_kept(item)).for_each(|item| spec.bounds[item].0 = 0);
        prop_assert_eq!(count.found().bits() == 0, oracle::by_backtracking(&spec).unwrap().is_empty());
    }
}

#[test]
fn a_mutilated_board_has_too_few_cells_of_one_colour() {
    for side in [4, 8, 30] {
        let problem = dominoes(side, side, &[0, side * side - 1]);
        let argument = find(&problem, &Subproblem::new(), Duration::MAX);
        let Some(Argument::Imbalance(steps, balance)) = argument else { panic!("{argument:?}") };
        let half = (side * side / 2) as u64;
        assert_eq!(
            (steps.len(), balance.weights.len(), balance.need, balance.room),
            (0, 2, half, half - 2)
        );
    }
}
