"""Constraint models, against what the same Python gives for plain integers."""

import operator
import random
from itertools import product

import numpy
import pytest

import quadrille as q

ARITHMETIC = [operator.add, operator.sub, operator.mul, operator.floordiv, operator.mod]
COMPARISONS = [operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge]
LOGIC = [operator.and_, operator.or_, operator.xor]


def random_integer(rng, depth):
    if depth == 0:
        return operator.itemgetter(rng.randrange(3))
    one, other, apply = random_integer(rng, depth - 1), random_integer(rng, 0), rng.choice(ARITHMETIC)
    number = rng.choice([-3, 2, 5])
    return rng.choice(
        [
            lambda v: apply(one(v), other(v)),
            lambda v: apply(number, one(v)),
            lambda v: apply(one(v), number),
            lambda v: -abs(one(v)) + other(v) ** 2,
        ]
    )


def random_comparison(rng):
    one, other, compare = random_integer(rng, 2), random_integer(rng, 1), rng.choice(COMPARISONS)
    return lambda v: compare(one(v), other(v))


@pytest.mark.parametrize("seed", range(200))
def test_operators_mean_what_they_do_for_integers(seed):
    rng = random.Random(seed)
    one, other, join = random_comparison(rng), random_comparison(rng), rng.choice(LOGIC)

    def holds(values):
        try:
            return join(one(values), other(values))
        except ZeroDivisionError:
            return False

    model = q.Model()
    x = model.ints(3, -3, 3)
    model.add(join(one(x), other(x)))
    expected = [list(values) for values in product(range(-3, 4), repeat=3) if holds(values)]
    assert sorted(solution[x] for solution in model.solutions()) == expected
    assert {(it.name, value) for it, value in model.candidates()} == {
        (f"x0[{place}]", value) for values in expected for place, value in enumerate(values)
    }


@pytest.mark.parametrize(
    ("make", "holds"),
    [
        (q.all_different, lambda v: len(set(v)) == 3),
        (q.circuit, lambda v: v in [(1, 2, 0), (2, 0, 1)]),
        (lambda x: q.table(x[:2], numpy.array([[0, 1], [2, 2]])), lambda v: v[:2] in [(0, 1), (2, 2)]),
        (lambda x: q.automaton(x, "a", ["b"], [("a", 0, "a"), ("a", 2, "b")]), lambda v: v == (0, 0, 2)),
        (lambda x: q.lex_le(x[:2], x[1:]), lambda v: v[:2] <= v[1:]),
        (lambda x: q.minimum(x) + q.maximum(x) == q.element(x, x[0]), lambda v: min(v) + max(v) == v[v[0]]),
        (
            lambda x: q.any_of(it.is_in({1}) for it in x).implies(~(x[0] > 1)),
            lambda v: 1 not in v or v[0] < 2,
        ),
        (lambda x: q.all_of([]) & (numpy.int64(1) < sum(it > 0 for it in x)), lambda v: v.count(0) < 2),
        (
            lambda x: q.connected(dict(zip("abc", (it > 0 for it in x), strict=True)), ["ab", "bc"]),
            lambda v: v[1] > 0 or 0 in v[::2],
        ),
        (
            lambda x: q.connected_edges({(i, i + 1): it > 0 for i, it in enumerate(x)}),
            lambda v: v[1] > 0 or 0 in v[::2],
        ),
    ],
)
def test_each_function_has_its_truth(make, holds):
    model = q.Model()
    x, truth = model.ints(3, 0, 2), model.bool()
    model.add(truth == make(x))
    found = {tuple(solution[x]): solution[truth] for solution in model.solutions()}
    assert found == {values: holds(values) for values in product(range(3), repeat=3)}


def test_sums_that_share_a_start_stay_apart():
    model = q.Model()
    a, b, c = model.ints(3, 0, 9)
    start = a + b
    one, other = start + c, start + 1
    model.add((one == 12) & (other == 4) & (start + start == 6) & (a == 1))
    assert [solution[a, b, c] for solution in model.solutions()] == [[1, 2, 9]]


def test_a_model_can_grow_between_questions():
    model = q.Model()
    x = model.int(1, 3, name="x1")
    before, listing = model.solve(), model.solutions()
    y, flags = model.int(1, 2, hidden=True), model.bools((1, 2), name="<flag>")
    model.add(x == 2 * y)
    model.add(flags[0][0] & ~flags[0][1])
    assert len(list(listing)) == 3
    assert model.marginals() == {(x, 2): 1, (flags[0][0], True): 1, (flags[0][1], False): 1}
    assert model.solve().values == {"x1": 2, "<flag>": [[True, False]]}
    assert "<flag>" not in model.solve()._repr_svg_()
    with pytest.raises(ValueError, match="not a variable of this solution"):
        before[y]


def test_constraints_that_clash_are_named():
    model = q.Model()
    x = model.ints(2, 1, 3)
    model.add(x[0] < x[1], name="the order")
    model.all_different(x)
    model.add(x[0] == 3)
    assert "the order and constraint 3 (test_models.py:" in str(model.explain())


@pytest.mark.parametrize(
    ("use", "kind", "words"),
    [
        (lambda m, x: 1 <= x <= 3, TypeError, "no truth value"),
        (lambda m, x: max(x, x + 1), TypeError, "q.minimum"),
        (lambda m, x: m.add(x + 1), TypeError, "where a condition must"),
        (lambda m, x: m.add([x == 1]), TypeError, "one condition"),
        (lambda m, x: (x == 1) | 2, TypeError, "brackets"),
        (lambda m, x: x * 0.5, TypeError, "0.5"),
        (lambda m, x: x + 2**70, ValueError, "must be from"),
        (lambda m, x: m.add(x * 2**62 * 4 == 0), ValueError, "overflows"),
        (lambda m, x: m.add(x // 0 == 1), ValueError, "divides by 0"),
        (lambda m, x: m.int(3, 1, name="gap"), ValueError, "`gap` has no values"),
        (lambda m, x: m.ints(-1, 0, 1), ValueError, "shape"),
        (lambda m, x: m.ints((10**5, 10**5), 0, 1), ValueError, "limit"),
        (lambda m, x: m.table([x], [[1, 2]]), ValueError, "wrong length"),
        (lambda m, x: m.connected([x == 1], [(0, 5)]), ValueError, "5, which is no vertex"),
        (lambda m, x: q.Model().add(x == 1), ValueError, "another model"),
        (lambda m, x: m.count(force=[x]), TypeError, "labels of a Problem"),
        (lambda m, x: m.solve()[x + 1], ValueError, "not a variable"),
    ],
)
def test_bad_input_names_its_cause(use, kind, words):
    model = q.Model()
    with pytest.raises(kind, match=words):
        use(model, model.int(0, 3))
