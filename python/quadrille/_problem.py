"""Exact-cover problems."""

from __future__ import annotations

import warnings
from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from typing import Any

from ._arguments import integer, listed, size
from ._native import Puzzle, build_problem, parse_problem
from ._questions import Path, Questions

Bounds = int | tuple[int, int | None]


class Problem(Questions[list[Any], Any]):
    """Choose options so that each item is covered exactly once.

    `options` maps labels to lists of items. If it is a sequence of such lists, the labels are 0, 1, ...
    Labels, items and colours are any hashable values. A solution is a list of labels.

    - `primary` adds items that no option may have.
    - `secondary` items are covered at most once, or many times if all uses are `coloured` alike.
    - `bounds` says how often an item is covered: a number, or the least and the most. None is no most.
    - `costs` gives each option's cost, by its label.
    """

    def __init__(
        self,
        options: Mapping[Any, Iterable[Hashable]] | Iterable[Iterable[Hashable]],
        *,
        primary: Iterable[Hashable] = (),
        secondary: Iterable[Hashable] = (),
        bounds: Mapping[Any, Bounds] | None = None,
        costs: Mapping[Any, int] | Iterable[int] | None = None,
    ) -> None:
        if isinstance(options, Mapping):
            self._labels, lists = list(options), list(options.values())
        else:
            lists = listed(options, "options")
            self._labels = list(range(len(lists)))
        declared: dict[Hashable, tuple[int, int | None] | None]
        declared = dict.fromkeys(listed(primary, "primary"), (1, 1))
        declared.update((item, _bounds(item, own)) for item, own in dict(bounds or {}).items())
        for item in listed(secondary, "secondary"):
            if declared.setdefault(item, None) is not None:
                raise ValueError(f"item {item!r} is secondary, so it cannot be primary or have bounds")
        totals = [] if costs is None else self._costs(costs)
        self._adopt(*build_problem(self._labels, lists, list(declared.items()), totals))

    @classmethod
    def from_matrix(cls, rows: Iterable[Iterable[Any]], *, secondary: Iterable[int] = ()) -> Problem:
        """The problem whose options are the rows of a 0/1 matrix. Rows and columns count from 0."""
        matrix = [listed(row, "a row") for row in getattr(rows, "tolist", lambda: listed(rows, "rows"))()]
        width = len(matrix[0]) if matrix else getattr(rows, "shape", (0,))[-1]
        for number, row in enumerate(matrix):
            if len(row) != width:
                raise ValueError(f"row {number} has {len(row)} entries, and row 0 has {width}")
            if row.count(0) + row.count(1) != width:
                column = next(column for column, entry in enumerate(row) if entry not in (0, 1))
                raise ValueError(f"row {number}, column {column} has {row[column]!r}, not 0 or 1")
        spare = {integer(it, "a secondary column", 0, width - 1) for it in listed(secondary, "secondary")}
        options = [[column for column, entry in enumerate(row) if entry] for row in matrix]
        return cls(options, primary=[it for it in range(width) if it not in spare], secondary=sorted(spare))

    @classmethod
    def read(cls, path: Path) -> Problem:
        """The problem in a file in the DLX format. Its labels are 0, 1, ..."""
        with open(path, "rb") as file:
            text = file.read()
        try:
            return cls.parse(text)
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None

    @classmethod
    def parse(cls, text: str | bytes) -> Problem:
        """The same from the text itself."""
        puzzle, options, idle = parse_problem(text.encode() if isinstance(text, str) else text)
        problem = cls.__new__(cls)
        problem._labels = list(range(options))
        problem._adopt(puzzle, idle)
        return problem

    def __repr__(self) -> str:
        return f"<Problem with {len(self._labels)} options>"

    def _adopt(self, puzzle: Puzzle, idle: list[int]) -> None:
        self._puzzle = puzzle
        if idle:
            others = f"; the same goes for {len(idle) - 1} more" if idle[1:] else ""
            message = f"option {self._labels[idle[0]]!r} has no primary item, so it is never chosen{others}"
            warnings.warn(message, stacklevel=3)

    def _costs(self, costs: Mapping[Any, int] | Iterable[int]) -> list[int]:
        totals = [0] * len(self._labels)
        if isinstance(costs, Mapping):
            given = zip(self._places(list(costs)), costs.values(), strict=True)
        elif len(values := listed(costs, "costs")) == len(totals):
            given = zip(range(len(totals)), values, strict=True)
        else:
            raise ValueError(f"there are {len(values)} costs for {len(totals)} options")
        for place, cost in given:
            is_plain = type(cost) is int and abs(cost) < 2**63
            totals[place] = cost if is_plain else integer(cost, f"the cost of {self._labels[place]!r}")
        return totals

    @cached_property
    def _numbers(self) -> dict[Hashable, int]:
        return {label: place for place, label in enumerate(self._labels)}

    def _places(self, labels: list[Any]) -> list[int]:
        try:
            return [self._numbers[label] for label in labels]
        except KeyError as error:
            raise ValueError(f"no option has the label {error}") from None

    def _native(self) -> Puzzle:
        return self._puzzle

    def _solution(self, found: list[int]) -> list[Any]:
        return [self._labels[place] for place in found]

    def _key(self, key: int) -> Any:
        return self._labels[key]


def _bounds(item: Hashable, bounds: Bounds) -> tuple[int, int | None]:
    pair = list(bounds) if isinstance(bounds, tuple | list) else [bounds, bounds]
    if len(pair) != 2:
        raise ValueError(f"the bounds of item {item!r} must be a number or a pair, not {bounds!r}")
    what = f"a bound of item {item!r}"
    return size(pair[0], what), None if pair[1] is None else size(pair[1], what)
