//! Random models against brute force, under random tunings, so that tiny ones reach every encoding.

mod random;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use std::sync::Arc;

use proptest::prelude::*;
use quadrille_engine::{Best, Count, Goal, Settings, Verdict};
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::compile::{Tuning, compile};
use super::{Assignment, ConstraintModel, IntVar};
use crate::problems::seeded;
use crate::{Candidates, Error, Model, Runner};
use random::{Function, Source};

struct Case {
    model: ConstraintModel,
    /// Each variable, with whether it is visible.
    variables: Vec<(IntVar, bool)>,
    goal: Goal,
    /// The visible values of each solution, with its best cost.
    solutions: BTreeMap<Vec<i64>, i64>,
}

impl Case {
    /// None if the model is past a limit of size.
    fn new(seed: u64, hides: bool) -> Option<Self> {
        let (rng, mut model) = (ChaCha8Rng::seed_from_u64(seed), ConstraintModel::new());
        let mut source = Source { rng, ints: Vec::new(), bools: Vec::new(), earlier: Vec::new() };
        let (mut variables, mut assignments) = (Vec::new(), vec![Vec::new()]);
        let (usual, size) = (source.rng.random_range(2..6), source.rng.random_range(20..2000));
        while assignments.len() < size {
            let (rng, name) = (&mut source.rng, format!("v{}", variables.len()));
            let (least, length) =
                *[(0, usual), (0, usual), (0, usual), (-2, 5), (1, 1), (-1, 2), (-3, 9)]
                    .choose(rng)?;
            let (variable, values) = if variables.is_empty() || rng.random_bool(0.65) {
                source
                    .ints
                    .push((model.int(&name, least..=least + length - 1).unwrap(), variables.len()));
                (source.ints.last()?.0, least..least + length)
            } else {
                source.bools.push((model.bool(&name).unwrap(), variables.len()));
                (source.bools.last()?.0.into(), 0..2)
            };
            variables.push((variable, !(hides && source.rng.random_bool(0.4))));
            let extended = |start: &Vec<i64>| {
                Vec::from_iter(values.clone().map(|it| [&start[..], &[it]].concat()))
            };
            assignments = assignments.iter().flat_map(extended).collect();
        }
        model.hide(variables.iter().filter(|it| !it.1).map(|it| it.0)).unwrap();

        // A constraint that leaves no solution is mostly passed over, so that several can meet.
        for _ in 0..source.rng.random_range(1..9) {
            let depth = source.rng.random_range(0..3);
            let (condition, value) = if source.rng.random_bool(0.3) {
                source.global(depth / 2)
            } else {
                source.condition(depth)
            };
            let holds = |it: &Vec<i64>| value(it) == Some(1);
            if assignments.iter().any(holds) || source.rng.random_bool(0.1) {
                model.add(condition).unwrap();
                assignments.retain(holds);
            }
        }
        let (goal, (objective, mut cost)) =
            (*[Goal::Least, Goal::Greatest].choose(&mut source.rng)?, source.int(2));
        match goal {
            _ if source.rng.random() => {
                cost = std::rc::Rc::new(|_: &[i64]| Some(0_i64)) as Function
            }
            Goal::Least => model.minimize(objective).unwrap(),
            Goal::Greatest => model.maximize(objective).unwrap(),
        }
        let mut solutions = BTreeMap::new();
        for (values, cost) in assignments.iter().filter_map(|it| Some((it, cost(it)?))) {
            let visible = values.iter().zip(&variables).filter(|it| it.1.1).map(|it| *it.0);
            let best = solutions.entry(visible.collect()).or_insert(cost);
            *best = if goal == Goal::Least { cost.min(*best) } else { cost.max(*best) };
        }

        let mut pick =
            |usual: usize, other: usize| if source.rng.random_bool(0.7) { usual } else { other };
        let tuning = Tuning {
            tuples: 30_000,
            many_values: pick(Tuning::DEFAULT.many_values, 3),
            compared_values: pick(Tuning::DEFAULT.compared_values, 1),
            sum_edges: pick(20_000, 0),
            graph_edges: pick(Tuning::DEFAULT.graph_edges, 0),
            narrowness: pick(0, Tuning::DEFAULT.narrowness),
            listed_paths: pick(0, Tuning::DEFAULT.listed_paths),
            has_value_tables: seed.is_multiple_of(5),
            joined_percent: [Tuning::DEFAULT.joined_percent, 0, 400]
                [pick(0, 1 + seed as usize % 2)],
        };
        match compile(&model.0.flat, tuning) {
            Err(Error::Invalid(cause))
                if cause.contains("the limit") || cause.contains("overflow") =>
            {
                None
            }
            compiled => {
                model.0.compiled.set(compiled.map(Arc::new)).unwrap();
                Some(Self { model, variables, goal, solutions })
            }
        }
    }

    fn visible(&self, solution: &Assignment) -> Vec<i64> {
        self.variables.iter().filter(|it| it.1).map(|it| solution[it.0]).collect()
    }

    fn check(&self) {
        let Self { model, goal, solutions, .. } = self;
        let (mut runner, mut listed) = (Runner::new(Settings::new().threads(1)), Vec::new());
        let count = runner.for_each(model, |it| {
            listed.push(self.visible(&it));
            ControlFlow::Continue(())
        });
        listed.sort();
        assert_eq!(count.unwrap(), Count::Exact(solutions.len().into()));
        assert!(listed.iter().eq(solutions.keys()));
        assert_eq!(runner.count(model).unwrap(), Count::Exact(solutions.len().into()));
        match runner.verdict(model).unwrap().map(|it| self.visible(&it)) {
            Verdict::Multiple(one, other) => assert!(one != other && solutions.len() > 1),
            Verdict::Unique(_) => assert_eq!(solutions.len(), 1),
            verdict => assert!(verdict == Verdict::None && solutions.is_empty()),
        }

        let mut costs = Vec::from_iter(solutions.values().copied());
        costs.sort_by_key(|&it| if *goal == Goal::Least { it } else { -it });
        let Best::Proved(best) = runner.best(model, *goal, 3).unwrap() else {
            panic!("it stopped")
        };
        let best = BTreeMap::from_iter(best.iter().map(|(cost, it)| (self.visible(it), *cost)));
        assert!(best.iter().all(|(values, cost)| solutions[values] == *cost));
        assert_eq!(best.values().sum::<i64>(), costs.iter().take(3).sum::<i64>());
        assert_eq!(best.len(), costs.len().min(3));
        let mut optima = 0;
        let _ = runner
            .for_each_best(model, *goal, |_, _| {
                optima += 1;
                ControlFlow::Continue(())
            })
            .unwrap();
        assert_eq!(optima, costs.iter().filter(|&it| *it == costs[0]).count());

        let names = (0..).zip(&self.variables).filter(|it| it.1.1).map(|it| format!("v{}", it.0));
        let names = Vec::from_iter(names);
        match runner.candidates(model).unwrap() {
            None => assert!(solutions.is_empty()),
            Some(Candidates::Values(values, omitted)) => {
                for (place, name) in names.iter().enumerate().filter(|it| !omitted.contains(it.1)) {
                    let own = values.iter().filter(|it| it.variable == *name).map(|it| it.number);
                    let expected = BTreeSet::from_iter(solutions.keys().map(|it| it[place]));
                    assert_eq!(BTreeSet::from_iter(own), expected);
                }
            }
            Some(other) => panic!("{other:?}"),
        }
        match runner.marginals(model) {
            Err(error) => {
                assert!(model.projection().is_some() && error.to_string().contains("hidden"))
            }
            Ok(usage) => {
                let variables = model.variables().unwrap();
                for value in variables.values.iter().filter(|it| it.options.is_some()) {
                    let place =
                        names.iter().position(|it| *it == variables.names[value.variable]).unwrap();
                    let number = value.value.parse().unwrap_or(i64::from(value.value == "true"));
                    let counts = value.options.iter().flatten().map(|&it| usage.marginals.of(it));
                    let expected = solutions.keys().filter(|it| it[place] == number).count();
                    assert_eq!(counts.sum::<quadrille_engine::BigUint>(), expected.into());
                }
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn a_model_has_the_solutions_of_brute_force_and_needs_no_projection(seed: u64) {
        let Some(case) = Case::new(seed, false) else { return Ok(()) };
        prop_assert!(case.model.projection().is_none());
        case.check();
    }

    #[test]
    fn solutions_that_differ_in_hidden_variables_are_one(seed: u64) {
        Case::new(seed, true).iter().for_each(Case::check);
    }
}

#[test]
fn the_random_models_are_not_trivial() {
    let cases = Vec::from_iter((0..200).filter_map(|seed| Case::new(seed, true)));
    assert!(cases.len() > 180);
    assert!(cases.iter().filter(|it| it.solutions.len() > 3).count() > 100);
    assert!(cases.iter().filter(|it| it.model.projection().is_some()).count() > 40);
}
