"""The built-in puzzles, and the manual's page."""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

import quadrille as q

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("page", ["docs/python.md", "python/README.md"])
def test_the_manuals_examples_run(page):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert blocks
    exec(compile("\n".join(blocks), page, "exec"), {})


@pytest.mark.parametrize(
    ("puzzle", "count"),
    [
        (q.Sudoku("12.. 34.. .... ...."), 12),
        (q.Sudoku([[0] * 4] * 4), 288),
        (q.Survo([6, 15], [5, 7, 9], [[1, 0, 0], [0, 0, 0]]), 1),
        (q.Kings((2, 2), 2), 112),
        (q.Kings(board="x... .... .... ...."), 12),
        (q.Latin(4), 576),
        (q.Latin([[1, 2, 3], [0, 0, 0]]), 2),
        (q.Queens(6), 4),
        (q.ProductSum(2, 2), 24),
        (q.Tiling((2, 4), "domino", reuse=True), 5),
        (q.Tiling("##\n#.", "L:\n##\n#."), 1),
    ],
)
def test_each_puzzle_is_counted_listed_and_drawn(puzzle, count):
    assert puzzle.count() == len(set(puzzle.solutions())) == count
    solution = puzzle.solve()
    assert len(solution.rows) <= len(str(solution).splitlines())
    for picture in [puzzle, solution]:
        assert ElementTree.fromstring(picture._repr_svg_()).tag.endswith("svg")
    if not isinstance(puzzle, q.Survo):
        assert set(puzzle.candidates()) == {key for key, times in puzzle.marginals().items() if times}


def test_a_minizinc_model_has_its_variables_by_name():
    assert q.MiniZinc(ROOT / "docs/examples/queens.mzn", data={"n": 8}).count() == 92
    assert q.MiniZinc(ROOT / "docs/examples/seating.mzn").solve()["seat"][2:] == [1, 4]


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: q.Sudoku("123"), "no puzzle"),
        (lambda: q.Sudoku([[1, 2], [3]]), "rows"),
        (lambda: q.Sudoku([[9] * 4] * 4), "r1c1"),
        (lambda: q.Kings(box=(0, 3)), "box"),
        (lambda: q.Survo([1, -2], [3]), "row_sums"),
        (lambda: q.Queens(10**6), "1000"),
        (lambda: q.Tiling((2, 2), "pentominos"), "pentominoes"),
        (lambda: q.MiniZinc(ROOT / "docs/examples/queens.mzn"), "`n'"),
    ],
)
def test_a_bad_puzzle_is_refused(make, words):
    with pytest.raises(ValueError, match=words):
        make()


def test_a_piece_that_is_not_connected_gets_a_warning():
    with pytest.warns(UserWarning, match="not connected"):
        assert q.Tiling((1, 4), "#.#", reuse=True).count() == 1


def test_rules_in_prose_get_a_warning():
    text = json.dumps({"size": 4, "grid": [[{}] * 4] * 4, "ruleset": "Digits a knight's move apart differ."})
    with pytest.warns(UserWarning, match="ruleset"):
        q.Sudoku(text)
