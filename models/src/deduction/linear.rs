//! What sums and differences of some items' equations show.
//!
//! Each open item says that its live options sum to 1. If a combination of those equations has no
//! negative coefficient, an option whose coefficient is above the right side is in no solution. A linear
//! program finds such a combination whenever there is one, whatever the order of the options; so it
//! finds all that any one row of any echelon form would. Whole numbers then confirm it.

use microlp::{ComparisonOp, OptimizationDirection, Problem};

use super::{Candidates, sorted};

/// The most that the program's weights are multiplied by, to make them whole.
const MAX_SCALE: u32 = 360;
/// The nodes of a search for a cover of the items, which spares most options the program.
const NODES: u32 = 2000;

#[derive(Debug)]
pub(crate) struct Combination {
    /// The items, each with its weight.
    pub(crate) weights: Vec<(usize, i64)>,
    /// The options whose coefficient is not 0, each with it.
    pub(crate) terms: Vec<(usize, i64)>,
    pub(crate) total: i64,
    pub(crate) struck: Vec<usize>,
}

/// Some open items and their live options, each option as places among the items.
struct Equations {
    items: Vec<usize>,
    options: Vec<usize>,
    places: Vec<Vec<usize>>,
}

impl Candidates<'_> {
    /// A combination of some items that strikes an option.
    pub(crate) fn combination(&self, items: &[usize]) -> Option<Combination> {
        let items: Vec<usize> =
            items.iter().copied().filter(|&it| self.open.contains(it)).collect();
        let options = sorted(items.iter().flat_map(|&item| self.options(item)));
        let place = |item: &usize| items.iter().position(|own| own == item);
        let places =
            options.iter().map(|&it| self.cover.items_of[it].iter().filter_map(place).collect());
        let system = Equations { places: places.collect(), items, options };

        let mut is_possible = vec![false; system.options.len()];
        (0..system.options.len()).find_map(|option| {
            let (mut chosen, mut nodes) = (vec![option], NODES);
            if is_possible[option] || system.complete(&mut chosen, &mut nodes) {
                chosen.into_iter().for_each(|option| is_possible[option] = true);
                return None;
            }
            system.refute(option)
        })
    }
}

impl Equations {
    /// Adds options until each item is covered once, if so many nodes can.
    fn complete(&self, chosen: &mut Vec<usize>, nodes: &mut u32) -> bool {
        let mut is_covered = vec![false; self.items.len()];
        chosen.iter().flat_map(|&it| &self.places[it]).for_each(|&item| is_covered[item] = true);
        let Some(item) = is_covered.iter().position(|&it| !it) else { return true };
        self.places.iter().enumerate().any(|(option, places)| {
            if *nodes == 0 || !places.contains(&item) || places.iter().any(|&it| is_covered[it]) {
                return false;
            }
            *nodes -= 1;
            chosen.push(option);
            self.complete(chosen, nodes) || chosen.pop().is_none()
        })
    }

    /// The combination with the least weights that strikes an option.
    fn refute(&self, option: usize) -> Option<Combination> {
        let mut program = Problem::new(OptimizationDirection::Minimize);
        let mut variable = || program.add_var(1.0, (0.0, f64::INFINITY));
        let signs: Vec<_> =
            self.items.iter().map(|_| [(variable(), 1.0), (variable(), -1.0)]).collect();
        for places in &self.places {
            program.add_constraint(
                places.iter().flat_map(|&item| signs[item]),
                ComparisonOp::Ge,
                0.0,
            );
        }
        // The option's coefficient, less the right side, is minus the weights of the items it lacks.
        let others = (0..signs.len()).filter(|item| !self.places[option].contains(item));
        program.add_constraint(others.flat_map(|item| signs[item]), ComparisonOp::Le, -1.0);
        let solution = program.solve().ok()?.into_solution().ok()?;
        let weight = |[(plus, _), (minus, _)]: [(_, f64); 2]| {
            solution.var_value(plus) - solution.var_value(minus)
        };
        (1..=MAX_SCALE).find_map(|scale| {
            let whole =
                signs.iter().map(|&it| i64::from((weight(it) * f64::from(scale)).round() as i32));
            self.confirm(&Vec::from_iter(whole))
        })
    }

    fn confirm(&self, weights: &[i64]) -> Option<Combination> {
        let coefficients =
            self.places.iter().map(|places| places.iter().map(|&it| weights[it]).sum());
        let terms = self.options.iter().copied().zip(coefficients);
        let total: i64 = weights.iter().sum();
        let struck: Vec<usize> =
            terms.clone().filter(|&(_, own)| own > total).map(|(it, _)| it).collect();
        (!struck.is_empty() && terms.clone().all(|(_, own)| own >= 0)).then(|| Combination {
            weights: self
                .items
                .iter()
                .copied()
                .zip(weights.iter().copied())
                .filter(|it| it.1 != 0)
                .collect(),
            terms: terms.filter(|&(_, own)| own != 0).collect(),
            total,
            struck,
        })
    }
}
