"""Exact-cover problems, against brute force and with bad input."""

import random
from collections import Counter
from itertools import chain, combinations

import numpy
import pytest

import quadrille as q


def subsets_that_solve(options, bounds):
    def solves(labels):
        uses = [used for label in labels for used in options[label]]
        covers = Counter(it for it in uses if not isinstance(it, q.coloured))
        colours = {it.colour for it in uses if isinstance(it, q.coloured)}
        return len(colours) <= 1 and all(low <= covers[it] <= high for it, (low, high) in bounds.items())

    every = chain.from_iterable(combinations(options, size) for size in range(len(options) + 1))
    return [list(labels) for labels in every if solves(labels)]


@pytest.mark.parametrize("seed", range(60))
def test_every_question_agrees_with_all_subsets(seed):
    rng = random.Random(seed)
    bounds = {item: rng.choice([(1, 1), (1, 2), (0, 1)]) for item in [1, "1", (1,), None]}
    options = {
        f"o{number}": rng.sample(list(bounds), rng.randint(1, 2))
        + [q.coloured("shade", rng.choice([0, "0"]))] * rng.randint(0, 1)
        for number in range(9)
    }
    costs = {label: rng.randint(-5, 5) for label in options}
    problem = q.Problem(options, bounds=bounds, secondary=["shade"], costs=costs)
    expected = subsets_that_solve(options, bounds)
    totals = sorted(sum(costs[label] for label in labels) for labels in expected)
    marginals = {label: sum(label in labels for labels in expected) for label in options}

    assert sorted(problem.solutions()) == sorted(expected)
    assert problem.count() == len(expected)
    assert problem.count(force=["o0"], forbid=["o1"]) == sum("o0" in it and "o1" not in it for it in expected)
    assert problem.verdict().kind == ["none", "unique", "multiple"][min(len(expected), 2)]
    assert problem.count_by_cost() == Counter(totals)
    assert [it.cost for it in problem.ranking(3, maximize=True)] == totals[::-1][:3]
    assert problem.marginals() == marginals
    assert problem.candidates() == [label for label in options if marginals[label]]
    assert all(draw in expected for draw in problem.sample(3, seed=seed))
    assert q.Problem.parse(problem.export()).count() == len(expected)


def test_counts_have_any_size():
    problem = q.Problem([[item] for item in range(20_000) for _ in range(2)])
    assert problem.count() == 2**20_000


def test_a_matrix_may_be_lists_or_an_array():
    rows = [[1, 0, 1], [0, 1, 1], [0, 1, 0], [1, 0, 0]]
    for matrix in [rows, numpy.array(rows), numpy.array(rows, dtype=bool), map(tuple, rows)]:
        assert q.Problem.from_matrix(matrix, secondary=numpy.array([2])).count() == 3
    assert q.Problem.from_matrix([[1, 0]]).solve() is None
    assert q.Problem.from_matrix(numpy.zeros((0, 2))).count() == 0


@pytest.mark.parametrize(
    ("make", "kind", "words"),
    [
        (lambda: q.Problem({"Ann": "fri"}), TypeError, "option 'Ann'.*list of items"),
        (lambda: q.Problem({"Ann": 5}), TypeError, "option 'Ann'"),
        (lambda: q.Problem({"Ann": [["fri"]]}), TypeError, "option 'Ann'.*unhashable"),
        (lambda: q.Problem({"Ann": ["fri", "fri"]}), ValueError, "option 'Ann'.*fri.*twice"),
        (lambda: q.Problem({"Ann": [q.coloured("van", 1)]}), ValueError, "'Ann'.*van.*secondary"),
        (lambda: q.Problem([["a"]], secondary="ab"), TypeError, "secondary must be a list"),
        (lambda: q.Problem([["a"]], secondary=["a"], bounds={"a": 2}), ValueError, "'a' is secondary"),
        (lambda: q.Problem([["a"]], bounds={"a": (2, 1)}), ValueError, "`a` needs bounds"),
        (lambda: q.Problem([["a"]], bounds={"a": -1}), ValueError, "item 'a'"),
        (lambda: q.Problem([["a"]], costs={"Zoe": 1}), ValueError, "'Zoe'"),
        (lambda: q.Problem({"Ann": ["a"]}, costs={"Ann": 1.5}), TypeError, "cost of 'Ann'"),
        (lambda: q.Problem({"Ann": ["a"]}, costs={"Ann": 2**70}), ValueError, "cost of 'Ann'"),
        (lambda: q.Problem([["a"]] * 2, costs=[2**62] * 2), ValueError, "option 1.*overflow"),
        (lambda: q.Problem([["a"]]).count(force=[7]), ValueError, "label 7"),
        (lambda: q.Problem([["a"]]).count(time_limt=1), TypeError, "time_limt"),
        (lambda: q.Problem([["a"]]).count(time_limit=-1), ValueError, "time_limit"),
        (lambda: q.Problem([["a"]]).count(threads=-1), ValueError, "threads"),
        (lambda: q.Problem.from_matrix([[1, 0], [1]]), ValueError, "row 1 has 1"),
        (lambda: q.Problem.from_matrix([[1, 2]]), ValueError, "row 0, column 1"),
        (lambda: q.Problem.from_matrix([[1, 0]], secondary=[2]), ValueError, "secondary column"),
        (lambda: q.Problem.parse("a b\nc"), ValueError, "line 2.*`c`"),
        (lambda: bool(q.Problem([["a"]]).verdict()), TypeError, "kind"),
    ],
)
def test_bad_input_names_its_cause(make, kind, words):
    with pytest.raises(kind, match=words):
        make()


def test_an_option_that_can_never_be_chosen_gets_a_warning():
    with pytest.warns(UserWarning, match="'Ben' has no primary item"):
        q.Problem({"Ann": ["fri"], "Ben": ["van"]}, secondary=["van"])


def test_an_explanation_uses_the_labels():
    problem = q.Problem({"Ann": ["fri", "sat"], "Ben": ["sat", "sun"]})
    explanation = problem.explain()
    assert explanation.kind == "none"
    assert "'Ann'" in str(explanation) or "'Ben'" in str(explanation)


def test_a_certificate_proves_only_its_own_problem(tmp_path):
    problem = q.Problem([["a"], ["b"], ["a", "b"]])
    assert problem.count(certificate=tmp_path / "proof") == 2
    assert problem.verify(tmp_path / "proof") == (2, True)
    with pytest.raises(ValueError, match="rejected"):
        q.Problem([["a"], ["b"]]).verify(tmp_path / "proof")
