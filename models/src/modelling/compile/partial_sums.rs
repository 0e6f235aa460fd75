//! A weighted sum as a diagram whose states are its partial sums.

use std::cmp::Reverse;

use num_integer::Integer;

use super::Compiler;
use super::diagram::Diagram;
use super::linear::Sum;
use crate::modelling::domain::Domain;
use crate::modelling::flat::Var;

/// The most edges of a diagram whose states also know which values have been used.
const DISTINCT_EDGES: usize = 6000;

impl Compiler<'_> {
    /// The sum with its terms in an order that makes a small diagram, and a bound on that one's edges.
    ///
    /// The variables' own order is preferred, since it keeps the diagrams of several sums in step.
    pub(super) fn in_best_order(&self, sum: Sum) -> (Sum, f64) {
        let (mut widest_last, mut heaviest_first) = (sum.clone(), sum.clone());
        heaviest_first.terms.sort_by_key(|it| Reverse(it.1.abs()));
        let mut both = heaviest_first.clone();
        for Sum { terms, .. } in [&mut widest_last, &mut both] {
            let widest = (0..terms.len()).max_by_key(|&it| self.network.domain(terms[it].0).size());
            widest.into_iter().for_each(|widest| terms[widest..].rotate_left(1));
        }
        // In an equation between digits, this leaves little more than a carry to remember.
        let mut odd_first = sum.clone();
        odd_first.terms.sort_by_key(|it| it.1.trailing_zeros());
        let orders =
            [(sum, 1.0), (widest_last, 1.5), (heaviest_first, 2.0), (both, 2.0), (odd_first, 3.0)];
        let sized = orders.map(|(sum, handicap)| (self.most_edges(&sum), handicap, sum));
        let best = sized.into_iter().min_by(|a, b| (a.0 * a.1).total_cmp(&(b.0 * b.1)));
        best.map(|(edges, _, sum)| (sum, edges)).expect("there are some orders")
    }

    fn most_edges(&self, Sum { terms, values, truth }: &Sum) -> f64 {
        let span = |terms: &[(Var, i64)]| {
            let (least, most) = self.bounds_of(terms);
            (most - least) as f64
        };
        let (mut before, mut after, mut divisor) = (0.0, span(terms), 0);
        let (low, high) = values.bounds();
        let (mut states, mut edges, rests) = (1.0_f64, 0.0, self.rests(terms));
        for (layer, &(variable, coefficient)) in terms.iter().enumerate() {
            let own = span(&terms[layer..=layer]);
            (before, after, divisor) = (before + own, after - own, coefficient.gcd(&divisor));
            let mut size = self.network.domain(variable).size() as f64;
            if truth.is_none() {
                size = size.min((after + (high - low) as f64) / coefficient.abs() as f64 + 1.0);
            }
            edges += states * size;
            let undecided = before.min(after * 2.0 * values.ranges().len() as f64);
            let reach = undecided.min(after + (high - low) as f64);
            let spacing = if low == high { divisor.max(rests[layer].2) } else { divisor };
            states = (states * size).min(reach / spacing as f64 + 2.0);
        }
        edges
    }

    /// The diagram of a short sum whose variables must all differ, which knows that they do.
    pub(super) fn distinct_diagram(&self, sum: &Sum) -> Option<Diagram> {
        let scope = Vec::from_iter(sum.terms.iter().map(|it| it.0));
        let has_all = |all: &[Var]| scope.iter().all(|it| all.binary_search(it).is_ok());
        self.distinct.get(&scope[0])?.iter().find(|all| scope.len() > 3 && has_all(all))?;
        scope.iter().all(|&it| self.network.domain(it).size() <= 16).then_some(())?;
        let distinct =
            Diagram::build(&scope, Vec::new(), 4 * DISTINCT_EDGES, |layer, used, found| {
                found.extend(self.network.domain(scope[layer]).values().filter_map(|value| {
                    let place = used.binary_search(&value).err()?;
                    Some((value, [&used[..place], &[value], &used[place..]].concat()))
                }));
            })?;
        self.diagram(sum, &[distinct], DISTINCT_EDGES)
    }

    /// After each term: the bounds of the rest, and what divides it.
    fn rests(&self, terms: &[(Var, i64)]) -> Vec<(i64, i64, i64)> {
        let mut rests = vec![(0, 0, 0); terms.len()];
        for layer in (1..terms.len()).rev() {
            let ((least, most, divisor), (low, high)) =
                (rests[layer], self.bounds_of(&terms[layer..=layer]));
            rests[layer - 1] = (least + low, most + high, terms[layer].1.gcd(&divisor));
        }
        rests
    }

    /// A state is the sum so far, or none once the rest cannot matter.
    pub(super) fn diagram(
        &self,
        Sum { terms, values, .. }: &Sum,
        sides: &[Diagram],
        limit: usize,
    ) -> Option<Diagram> {
        let rests = self.rests(terms);
        let (scope, (low, high)) = (Vec::from_iter(terms.iter().map(|it| it.0)), values.bounds());
        Diagram::build_beside(sides, &scope, Some(0), limit, |layer, &state, found| {
            let ((variable, coefficient), (least, most, divisor)) = (terms[layer], rests[layer]);
            let domain = self.network.domain(variable);
            let Some(so_far) = state else {
                return found.extend(domain.values().map(|it| (it, None)));
            };
            let apt = Domain::range(low - most, high - least).preimage(coefficient, so_far.into());
            let tried = apt.ranges().iter().flat_map(|&(first, last)| domain.within(first, last));
            let next = tried.flatten().filter_map(|value| {
                let sum = so_far + coefficient * value;
                let is_stray = low == high && divisor > 1 && (low - sum) % divisor != 0;
                let is_sure = values.covers(sum + least, sum + most);
                (values.meets(sum + least, sum + most) && !is_stray)
                    .then_some((value, (!is_sure).then_some(sum)))
            });
            found.extend(next);
        })
    }
}
