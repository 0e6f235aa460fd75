//! The builder refuses what is invalid, and stays usable.

use quadrille_engine::{BuildError, Builder, OptionId, Solver, Subproblem, Use};

#[test]
fn a_refused_option_leaves_no_trace() {
    let mut builder = Builder::new();
    let (a, x) = (builder.primary("a").unwrap(), builder.secondary("x").unwrap());
    assert_eq!(builder.option(1, [a, x, a]), Err(BuildError::UsedTwice("a".into())));
    assert_eq!(
        builder.option(2, [a.coloured("red")]),
        Err(BuildError::ColouredPrimary("a".into()))
    );
    assert_eq!(builder.option(3, [x.coloured("a b")]), Err(BuildError::BadName("a b".into())));
    assert_eq!(builder.option_by_names(4, ["a", "y:red"]), Err(BuildError::Undeclared("y".into())));
    let option = builder.option(5, [Use::from(a), x.coloured("red")]).unwrap();

    let problem = builder.build();
    assert_eq!((problem.option_count(), problem.value(option)), (1, &5));
    assert_eq!(problem.spell(option).to_string(), "a x:red");
}

#[test]
fn bad_items_are_refused() {
    let mut builder = Builder::<()>::new();
    builder.primary("a").unwrap();
    assert_eq!(builder.secondary("a"), Err(BuildError::DeclaredTwice("a".into())));
    for name in ["", "a b", "a:b", "a|b", "a\u{a0}b"] {
        assert_eq!(builder.primary(name), Err(BuildError::BadName(name.into())));
    }
    for (lower, upper) in [(1, 0), (3, 2), (0, u32::MAX)] {
        assert_eq!(
            builder.primary_within("b", lower..=upper),
            Err(BuildError::BadBounds("b".into()))
        );
    }
}

#[test]
fn costs_whose_sum_could_overflow_are_refused() {
    let mut builder = Builder::new();
    let a = builder.primary("a").unwrap();
    assert_eq!(builder.option_with_cost((), [a], i64::MIN), Err(BuildError::CostOverflow));
    for cost in [i64::MAX, -i64::MAX] {
        builder.option_with_cost((), [a], cost).unwrap();
        assert_eq!(builder.option_with_cost((), [a], cost.signum()), Err(BuildError::CostOverflow));
    }
}

#[test]
fn an_empty_problem_has_the_empty_solution() {
    let mut solver = Solver::new(&Builder::<()>::new().build());
    assert_eq!(solver.count().to_string(), "1");
    let error = solver.restrict(&Subproblem::new().force([OptionId::new(4)])).unwrap_err();
    assert_eq!(error.to_string(), "there is no option 5: the problem has 0");
}

#[test]
fn primary_and_secondary_items_may_be_declared_in_any_order() {
    let mut builder = Builder::new();
    let [x, a] = [builder.secondary("x"), builder.primary("a")].map(Result::unwrap);
    let [y, b] = [builder.secondary("y"), builder.primary("b")].map(Result::unwrap);
    for items in [[a, x], [a, y], [b, x], [b, y]] {
        builder.option((), items).unwrap();
    }
    let problem = builder.build();
    for settings in crate::methods::methods() {
        assert_eq!(Solver::with_settings(&problem, settings).count().to_string(), "2");
    }
}
