"""Checks of arguments, whose errors name what is wrong."""

import operator
from collections.abc import Iterable
from typing import Any, TypeVar

T = TypeVar("T")

MAX_INT = 2**63 - 1
MAX_SIZE = 2**32 - 1


def integer(value: Any, what: str, least: int = -MAX_INT, most: int = MAX_INT) -> int:
    """An `int` within a range, from anything that stands for one exactly, such as NumPy's integers."""
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{what} must be an integer, not {value!r}") from None
    if not least <= number <= most:
        raise ValueError(f"{what} must be from {least} to {most}, not {number}")
    return number


def size(value: Any, what: str) -> int:
    """A number of things."""
    return integer(value, what, 0, MAX_SIZE)


def listed(values: Iterable[T], what: str) -> list[T]:
    """A list. A string is refused, since it would read as a list of its letters."""
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise TypeError(f"{what} must be a list, not {values!r}")
    return list(values)


def sizes(values: Iterable[Any], what: str) -> list[int]:
    """A list of numbers that are not negative."""
    return [size(value, f"each of {what}") for value in listed(values, what)]
