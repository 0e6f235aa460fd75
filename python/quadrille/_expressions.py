"""Expressions and conditions, made by operators and by functions of lists."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from typing import Any, NoReturn, SupportsIndex, TypeAlias

from ._arguments import integer, listed
from ._native import Term, apply


class Expression:
    """An integer that depends on variables. `//` and `%` round down, and no solution divides by 0."""

    # NumPy's numbers then leave the operators to this class.
    __array_ufunc__ = None

    def __init__(self, term: Term) -> None:
        self._term = term

    def __add__(self, other: Operand) -> Expression:
        return _Sum([self._term, operand(other)])

    def __radd__(self, other: Operand) -> Expression:
        return self + other

    def __sub__(self, other: Operand) -> Expression:
        return self + _integer("-", 0, other)

    def __rsub__(self, other: Operand) -> Expression:
        return _integer("-", other, self)

    def __mul__(self, other: Operand) -> Expression:
        return _integer("*", self, other)

    def __rmul__(self, other: Operand) -> Expression:
        return self * other

    def __floordiv__(self, other: Operand) -> Expression:
        return _integer("//", self, other)

    def __rfloordiv__(self, other: Operand) -> Expression:
        return _integer("//", other, self)

    def __mod__(self, other: Operand) -> Expression:
        return _integer("%", self, other)

    def __rmod__(self, other: Operand) -> Expression:
        return _integer("%", other, self)

    def __pow__(self, exponent: Operand) -> Expression:
        return _integer("**", self, exponent)

    def __rpow__(self, base: Operand) -> Expression:
        return _integer("**", base, self)

    def __neg__(self) -> Expression:
        return 0 - self

    def __abs__(self) -> Expression:
        return _integer("abs", self)

    def __eq__(self, other: Operand) -> Condition:  # type: ignore[override]
        return _condition("==", [self, other])

    def __ne__(self, other: Operand) -> Condition:  # type: ignore[override]
        return _condition("!=", [self, other])

    def __lt__(self, other: Operand) -> Condition:
        return _condition("<", [self, other])

    def __le__(self, other: Operand) -> Condition:
        return _condition("<=", [self, other])

    def __gt__(self, other: Operand) -> Condition:
        return _condition("<", [other, self])

    def __ge__(self, other: Operand) -> Condition:
        return _condition("<=", [other, self])

    __hash__ = object.__hash__

    def is_in(self, values: Iterable[SupportsIndex]) -> Condition:
        """That it is one of some numbers."""
        return _condition("is_in", [self], [integer(it, "a value") for it in listed(values, "the values")])

    def __bool__(self) -> NoReturn:
        raise TypeError(
            "an expression has no truth value until the model is solved; write & | ~ for and, or, not,"
            " (1 <= x) & (x <= 3) for a chain, x.is_in(values) for `in`, and q.minimum for min"
        )

    def __repr__(self) -> str:
        return f"<{type(self).__name__.strip('_')}>"


Operand: TypeAlias = Expression | SupportsIndex


class _Sum(Expression):
    """A sum that is added up when it is used, so that `sum` of n terms takes n steps and not n squared.

    Longer sums share the list, and each knows how much of it is its own.
    """

    def __init__(self, terms: list[Term | int]) -> None:
        self._terms, self._length = terms, len(terms)

    @cached_property
    def _term(self) -> Term:  # type: ignore[override]
        return apply("sum", self._terms[: self._length])

    def __add__(self, other: Operand) -> Expression:
        term = operand(other)
        terms = self._terms if len(self._terms) == self._length else self._terms[: self._length]
        terms.append(term)
        return _Sum(terms)


class Condition(Expression):
    """A condition on variables. In arithmetic it is 1 if it holds, and 0 if not."""

    def __and__(self, other: Condition | bool) -> Condition:
        return _condition("all", [self, other])

    def __or__(self, other: Condition | bool) -> Condition:
        return _condition("any", [self, other])

    def __xor__(self, other: Condition | bool) -> Condition:
        return _condition("xor", [self, other])

    __rand__, __ror__, __rxor__ = __and__, __or__, __xor__

    def __invert__(self) -> Condition:
        return _condition("not", [self])

    def implies(self, other: Condition | bool) -> Condition:
        """That another holds if this does."""
        return ~self | other


def operand(value: Operand) -> Term | int:
    """An operand as the native part takes it."""
    if isinstance(value, Expression):
        return value._term
    return value if isinstance(value, bool) else integer(value, "an operand that is no expression")


def _integer(operation: str, *operands: Operand) -> Expression:
    return Expression(apply(operation, [operand(it) for it in operands]))


def _condition(operation: str, operands: Iterable[Operand], data: object = None) -> Condition:
    return Condition(apply(operation, [operand(it) for it in listed(operands, "the operands")], data))


def minimum(values: Iterable[Operand]) -> Expression:
    """The least of some values."""
    return _integer("min", *listed(values, "the values"))


def maximum(values: Iterable[Operand]) -> Expression:
    """The greatest of some values."""
    return _integer("max", *listed(values, "the values"))


def element(values: Iterable[Operand], index: Operand) -> Expression:
    """The value at an index, from 0. In every solution the index is within the list."""
    return _integer("element", index, *listed(values, "the values"))


def all_of(conditions: Iterable[Condition | bool]) -> Condition:
    """That all of some conditions hold."""
    return _condition("all", conditions)


def any_of(conditions: Iterable[Condition | bool]) -> Condition:
    """That at least one of some conditions holds."""
    return _condition("any", conditions)


def all_different(values: Iterable[Operand]) -> Condition:
    """That no two values are equal."""
    return _condition("all_different", values)


def table(values: Iterable[Operand], tuples: Iterable[Iterable[SupportsIndex]]) -> Condition:
    """That the values are one of some tuples."""
    rows = [[integer(it, "a table's entry") for it in listed(row, "a tuple")] for row in tuples]
    return _condition("table", values, rows)


def automaton(
    values: Iterable[Operand],
    start: Hashable,
    finals: Iterable[Hashable],
    transitions: Iterable[tuple[Hashable, SupportsIndex, Hashable]],
) -> Condition:
    """That reading the values in order can lead from the state `start` to one of `finals`.

    A transition is a state, the value that it reads, and the next state.
    """
    states = {start: 0}

    def number(state: Hashable) -> int:
        return states.setdefault(state, len(states))

    moves = [(number(a), integer(value, "a transition's value"), number(b)) for a, value, b in transitions]
    return _condition("automaton", values, ([number(it) for it in listed(finals, "finals")], moves))


def lex_le(one: Iterable[Operand], other: Iterable[Operand]) -> Condition:
    """That one list does not come after another in a dictionary."""
    first = list(one)
    return _condition("lex_le", [*first, *other], len(first))


def circuit(successors: Iterable[Operand]) -> Condition:
    """That the successors of the vertices 0, 1, ... make one cycle through them all."""
    return _condition("circuit", successors)


Vertices: TypeAlias = Mapping[Any, Condition | bool] | Iterable[Condition | bool]


def connected(chosen: Vertices, edges: Iterable[tuple[Any, Any]]) -> Condition:
    """That the chosen vertices of a graph are connected. The empty set is.

    `chosen` maps each vertex to its condition, or lists those of the vertices 0, 1, ...
    """
    conditions = dict(chosen) if isinstance(chosen, Mapping) else dict(enumerate(chosen))
    places = {vertex: place for place, vertex in enumerate(conditions)}
    try:
        ends = [(places[one], places[other]) for one, other in edges]
    except KeyError as error:
        raise ValueError(f"an edge ends at {error}, which is no vertex") from None
    return _condition("connected", conditions.values(), ends)


def connected_edges(chosen: Mapping[tuple[Any, Any], Condition | bool]) -> Condition:
    """That the chosen edges of a graph are connected. Each edge is given as the pair of its ends."""
    places: dict[Hashable, int] = {}
    ends = [(places.setdefault(a, len(places)), places.setdefault(b, len(places))) for a, b in chosen]
    return _condition("connected_edges", chosen.values(), ends)
