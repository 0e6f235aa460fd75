"""What the questions give."""

import json
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Generic, Literal, TypeVar

from ._expressions import Condition, Expression
from ._native import Drawn

S = TypeVar("S")


@dataclass(frozen=True)
class Verdict(Generic[S]):
    """Whether there is no solution, one, or more, with up to two of them."""

    kind: Literal["none", "unique", "multiple"]
    solutions: list[S]

    def __bool__(self) -> bool:
        raise TypeError("a verdict has no truth value; compare its `kind` with 'unique'")


@dataclass(frozen=True)
class Best(Generic[S]):
    """One of the best solutions, with its cost."""

    cost: int
    solution: S


@dataclass(frozen=True)
class Estimate:
    """What `count` would give and take. The count and its standard error may be too large for a float."""

    count: Decimal
    error: Decimal
    seconds: float
    megabytes: float


@dataclass(frozen=True)
class Explanation:
    """A verdict with its reasons. It prints as sentences, and `data` is the command line's JSON."""

    kind: Literal["none", "unique", "multiple"]
    sentences: list[str]
    data: dict[str, Any]

    def __str__(self) -> str:
        return "\n".join(self.sentences)


class Shown:
    """A solution that prints as text, and shows as a picture in a notebook."""

    def __init__(self, drawn: Drawn) -> None:
        self._drawn = drawn

    @property
    def line(self) -> str:
        """The solution on one line."""
        return self._drawn.line()

    def __str__(self) -> str:
        return self._drawn.text().rstrip("\n")

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.line!r}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Shown) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def _identity(self) -> str:
        return self.line

    def _repr_svg_(self) -> str:
        return self._drawn.svg()


class Grid(Shown):
    """A solution of a built-in puzzle."""

    @property
    def rows(self) -> list[list[Any]]:
        """Each cell's number, with 0 for an empty one.

        Queens and tilings have names or None, and a solid has a list of rows for each layer.
        """
        if (numbers := self._drawn.numbers()) is not None:
            return numbers
        data = json.loads(self._drawn.json())
        return list(data.get("rows") or data["layers"])

    def _identity(self) -> str:
        # Two tilings by copies of one piece differ only in their outlines.
        return self.line if self._drawn.numbers() else self._drawn.svg()


class Assignment(Shown):
    """A solution of a constraint model.

    `solution[x]` is the value of a variable, or a list for a list of variables. A name works too.
    """

    @property
    def values(self) -> dict[str, Any]:
        """The value of each visible variable or array, by its name."""
        return dict(json.loads(self._drawn.json())["values"])

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str):
            return self.values[key]
        if isinstance(key, dict):
            return {name: self[part] for name, part in key.items()}
        if not isinstance(key, Expression):
            if not hasattr(key, "__iter__"):
                raise TypeError(f"a solution has values for variables, not for {key!r}")
            return [self[part] for part in key]
        value = self._drawn.value(key._term)
        if value is None:
            raise ValueError(f"{key!r} is not a variable of this solution")
        return bool(value) if isinstance(key, Condition) else value
