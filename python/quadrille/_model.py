"""Constraint models."""

from __future__ import annotations

import builtins
import itertools
import sys
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, SupportsIndex, TypeVar, overload

from . import _expressions as kit
from ._arguments import integer, size, sizes
from ._expressions import Condition, Expression, Operand, Vertices, operand
from ._native import Constraints, Drawn, Puzzle, Term
from ._questions import Questions
from ._results import Assignment

# A model has methods with these types' names.
Int = builtins.int
Bool = builtins.bool


class Variable(Expression):
    """An integer variable of a `Model`. It prints as its `name`."""

    def __init__(self, term: Term, name: str) -> None:
        super().__init__(term)
        self.name = name

    def __repr__(self) -> str:
        return self.name


class BoolVariable(Variable, Condition):
    """A Boolean variable of a `Model`."""


V = TypeVar("V", bound=Variable)


class Model(Questions[Assignment, tuple[Variable, int]]):
    """Variables, and constraints on them. A solution is a value for each variable.

    A variable may have a `name` for output and explanations. One that is `hidden` must have a value, but
    solutions that differ only in it are one. Marginals and candidates speak of pairs `(variable, value)`.
    """

    def __init__(self) -> None:
        self._constraints = Constraints()
        self._variables: dict[str, Variable] = {}
        self._names: set[str] = set()

    def int(self, least: Int, most: Int, *, name: str | None = None, hidden: Bool = False) -> Variable:
        """An integer variable, from `least` to `most` inclusive."""
        variable: Variable = self._declare(Variable, (), (least, most), name, hidden)
        return variable

    def bool(self, *, name: str | None = None, hidden: Bool = False) -> BoolVariable:
        """A Boolean variable."""
        variable: BoolVariable = self._declare(BoolVariable, (), None, name, hidden)
        return variable

    @overload
    def ints(
        self, shape: Int, least: Int, most: Int, *, name: str | None = None, hidden: Bool = False
    ) -> list[Variable]: ...
    @overload
    def ints(
        self, shape: tuple[Int, ...], least: Int, most: Int, *, name: str | None = None, hidden: Bool = False
    ) -> list[Any]: ...
    def ints(
        self,
        shape: Int | tuple[Int, ...],
        least: Int,
        most: Int,
        *,
        name: str | None = None,
        hidden: Bool = False,
    ) -> Any:
        """A list of integer variables. A tuple as the shape gives nested lists."""
        return self._declare(Variable, shape, (least, most), name, hidden)

    @overload
    def bools(self, shape: Int, *, name: str | None = None, hidden: Bool = False) -> list[BoolVariable]: ...
    @overload
    def bools(
        self, shape: tuple[Int, ...], *, name: str | None = None, hidden: Bool = False
    ) -> list[Any]: ...
    def bools(self, shape: Int | tuple[Int, ...], *, name: str | None = None, hidden: Bool = False) -> Any:
        """A list of Boolean variables. A tuple as the shape gives nested lists."""
        return self._declare(BoolVariable, shape, None, name, hidden)

    def add(self, condition: Condition | Bool, *, name: str | None = None) -> None:
        """Requires a condition. Explanations call it by its `name`, or else by its number and its line."""
        if not isinstance(condition, Expression | Bool):
            raise TypeError(f"a constraint must be one condition, not {condition!r}; q.all_of joins several")
        self._require(condition, name)

    def all_different(self, values: Iterable[Operand], *, name: str | None = None) -> None:
        """Requires that no two values are equal."""
        self._require(kit.all_different(values), name)

    def table(
        self,
        variables: Iterable[Operand],
        tuples: Iterable[Iterable[SupportsIndex]],
        *,
        name: str | None = None,
    ) -> None:
        """Requires that the variables are one of some tuples."""
        self._require(kit.table(variables, tuples), name)

    def automaton(
        self,
        variables: Iterable[Operand],
        start: Hashable,
        finals: Iterable[Hashable],
        transitions: Iterable[tuple[Hashable, SupportsIndex, Hashable]],
        *,
        name: str | None = None,
    ) -> None:
        """Requires that an automaton accepts the variables. A transition is (state, value, next state)."""
        self._require(kit.automaton(variables, start, finals, transitions), name)

    def circuit(self, successors: Iterable[Operand], *, name: str | None = None) -> None:
        """Requires that the successors of the vertices 0, 1, ... make one cycle through them all."""
        self._require(kit.circuit(successors), name)

    def connected(
        self, chosen: Vertices, edges: Iterable[tuple[Any, Any]], *, name: str | None = None
    ) -> None:
        """Requires that the chosen vertices are connected. `chosen` is a list, or a mapping from vertices."""
        self._require(kit.connected(chosen, edges), name)

    def connected_edges(
        self, chosen: Mapping[tuple[Any, Any], Condition | Bool], *, name: str | None = None
    ) -> None:
        """Requires that the chosen edges are connected. Each edge is given as the pair of its ends."""
        self._require(kit.connected_edges(chosen), name)

    def minimize(self, cost: Operand) -> None:
        """Makes an expression the cost of a solution, and the least cost the best."""
        self._constraints.optimise(operand(cost), False)

    def maximize(self, cost: Operand) -> None:
        """The same with the greatest as the best."""
        self._constraints.optimise(operand(cost), True)

    def __repr__(self) -> str:
        return f"<Model with {len(self._variables)} variables>"

    def _declare(
        self, kind: type[V], shape: Any, bounds: tuple[Int, Int] | None, name: str | None, hidden: Bool
    ) -> Any:
        lengths = sizes(shape, "the shape") if isinstance(shape, Iterable) else [size(shape, "the shape")]
        if bounds is not None:
            bounds = integer(bounds[0], "the least value"), integer(bounds[1], "the greatest value")
        if name is None:
            names = (f"x{number}" for number in itertools.count(len(self._names)))
            name = next(it for it in names if it not in self._names)
        declared = self._constraints.declare(name, lengths, bounds, Bool(hidden))
        self._names.add(name)
        variables = [kind(term, own) for term, own in declared]
        self._variables.update((variable.name, variable) for variable in variables)
        return _nested(iter(variables), lengths)

    def _require(self, condition: Expression | Bool, name: str | None) -> None:
        caller = sys._getframe(2)
        self._constraints.add(operand(condition), name, caller.f_code.co_filename, caller.f_lineno or 0)

    def _native(self) -> Puzzle:
        return self._constraints.puzzle()

    def _solution(self, found: Drawn) -> Assignment:
        return Assignment(found)

    def _key(self, key: tuple[str, Int]) -> tuple[Variable, Int]:
        variable = self._variables[key[0]]
        return variable, Bool(key[1]) if isinstance(variable, Condition) else key[1]


def _nested(variables: Iterable[Variable], lengths: list[int]) -> Any:
    return [_nested(variables, lengths[1:]) for _ in range(lengths[0])] if lengths else next(iter(variables))
