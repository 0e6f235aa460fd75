"""The questions that every problem, model and puzzle can be asked."""

from __future__ import annotations

import json
import os
import secrets
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeAlias, TypedDict, TypeVar

from ._arguments import integer, listed, size
from ._native import Progress, Puzzle
from ._results import Best, Estimate, Explanation, Verdict

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._native import _Keywords

S = TypeVar("S")
K = TypeVar("K")
Path: TypeAlias = str | os.PathLike[str]

MAX_SEED = 2**64 - 1
KINDS: tuple[Literal["none", "unique", "multiple"], ...] = ("none", "unique", "multiple")


class Keywords(TypedDict, total=False):
    """What every question takes."""

    threads: int | None
    time_limit: float | None
    seed: int | None
    progress: bool | Callable[[Progress], object] | None
    force: Iterable[Any]
    forbid: Iterable[Any]


def _show(progress: Progress) -> None:
    print(f"{progress!s:79}", end="\r", file=sys.stderr, flush=True)


class Questions(Generic[S, K]):
    """The questions. Each takes these keywords:

    - `threads`: the most threads. The default is all cores.
    - `time_limit`: seconds, after which it raises `Stopped`.
    - `seed`: shuffles the search, or seeds the random draws of `sample` and `estimate`.
    - `progress`: True for a line on standard error, or a function that is given a `Progress`.
    - `force`, `forbid`: for a `Problem`, the labels of options that every solution has, or lacks.
    """

    def count(
        self,
        *,
        classes: bool = False,
        checkpoint: Path | None = None,
        certificate: Path | None = None,
        **keywords: Unpack[Keywords],
    ) -> int:
        """The exact number of solutions; with `classes`, up to symmetry.

        A `checkpoint` is a file that is saved every minute and at a stop, and that a later call goes on from.
        A `certificate` is a folder for a proof of the count.
        """
        return self._native().count(self._keywords(**keywords), (bool(classes), checkpoint, certificate))

    def count_by_cost(self, **keywords: Unpack[Keywords]) -> dict[int, int]:
        """For each total cost that occurs, the number of solutions that have it."""
        return dict(self._native().count_by_cost(self._keywords(**keywords)))

    def solve(self, **keywords: Unpack[Keywords]) -> S | None:
        """A solution, or None if there is none."""
        found = self._native().some(self._keywords(**keywords), 1, False, None)
        return self._solution(found[0]) if found else None

    def solutions(self, *, classes: bool = False, **keywords: Unpack[Keywords]) -> Iterator[S]:
        """The solutions, found as they are asked for. A time limit counts from the first request.

        With `classes` it gives one of each class, and finds them all in this call.
        """
        puzzle, run = self._native(), self._keywords(**keywords)
        return map(self._solution, puzzle.some(run, None, True, None) if classes else puzzle.solutions(run))

    def verdict(self, *, certificate: Path | None = None, **keywords: Unpack[Keywords]) -> Verdict[S]:
        """Whether there is no solution, exactly one, or more. A `certificate` is a folder for a proof."""
        found = self._native().verdict(self._keywords(**keywords), certificate)
        return Verdict(KINDS[len(found)], [self._solution(it) for it in found])

    def best(self, *, maximize: bool = False, **keywords: Unpack[Keywords]) -> Best[S] | None:
        """The solution of the least cost, or the best by a model's objective; None if there is none."""
        return next(iter(self.ranking(1, maximize=maximize, **keywords)), None)

    def ranking(self, n: int, *, maximize: bool = False, **keywords: Unpack[Keywords]) -> list[Best[S]]:
        """The `n` best solutions from the best down, or all if they are fewer."""
        found, stop = self._native().best(self._keywords(**keywords), bool(maximize), size(n, "n"))
        ranked = [Best(cost, self._solution(it)) for cost, it in found]
        if stop is not None:
            stop.best = next(iter(ranked), None)
            raise stop
        return ranked

    def sample(self, n: int = 1, **keywords: Unpack[Keywords]) -> list[S]:
        """`n` solutions, each drawn uniformly from all. The list is empty if there is none."""
        seed = _take_seed(keywords)
        found = self._native().some(self._keywords(**keywords), size(n, "n"), False, seed)
        return [self._solution(it) for it in found]

    def marginals(self, **keywords: Unpack[Keywords]) -> dict[K, int]:
        """For each option, or each value that a variable takes, the number of solutions that have it."""
        counts, omitted = self._native().marginals(self._keywords(**keywords))
        _warn_of(omitted)
        return {self._key(key): count for key, count in counts}

    def candidates(self, **keywords: Unpack[Keywords]) -> list[K]:
        """What occurs in at least one solution. This counts nothing, so it reaches further than marginals."""
        keys, omitted = self._native().candidates(self._keywords(**keywords))
        _warn_of(omitted)
        return [self._key(key) for key in keys]

    def estimate(self, **keywords: Unpack[Keywords]) -> Estimate | None:
        """The likely count, with its time and memory, in about two seconds. None if it cannot be known."""
        seed = _take_seed(keywords)
        figures = self._report("estimate", seed, keywords)["estimate"]
        if figures is None:
            return None
        count, seconds, megabytes = (figures[it] for it in ("count", "seconds", "megabytes"))
        return Estimate(
            Decimal(count["value"]),
            Decimal(count["error"]),
            float(seconds["value"]),
            float(megabytes["value"]),
        )

    def explain(self, **keywords: Unpack[Keywords]) -> Explanation:
        """Why there is no solution, where solutions differ, or which clues are not needed."""
        answer = self._report("explain", None, keywords)
        return Explanation(answer["verdict"], answer["sentences"], answer["explanation"])

    def verify(self, certificate: Path, **keywords: Unpack[Keywords]) -> tuple[int, bool]:
        """The count that a certificate proves, and whether that is all. A false one raises `ValueError`."""
        answer = self._report("verify", certificate, keywords)
        if not answer["verified"]:
            raise ValueError(f"the certificate is rejected: {answer['reason']}")
        return int(answer["count"]), answer["complete"]

    def symmetries(self, **keywords: Unpack[Keywords]) -> int:
        """The number of permutations of the options that map the problem to itself."""
        return int(Decimal(self._report("symmetries", None, keywords)["symmetries"]))

    def lint(self) -> list[str]:
        """Likely mistakes, found without a search."""
        return [finding["message"] for finding in self._report("lint", None, {})["findings"]]

    def export(self, to: Literal["dlx", "knuth", "cnf"] = "dlx") -> str:
        """The exact-cover problem, as text for other programs."""
        return str(self._report("export", to, {})["text"])

    def _native(self) -> Puzzle:
        raise NotImplementedError

    def _solution(self, found: Any) -> S:
        raise NotImplementedError

    def _key(self, key: Any) -> K:
        raise NotImplementedError

    def _places(self, labels: list[Any]) -> list[int]:
        raise TypeError("force and forbid take the labels of a Problem; give this one a clue or a constraint")

    def _report(self, verb: str, argument: object, keywords: Keywords) -> dict[str, Any]:
        answers = self._native().report(self._keywords(**keywords), verb, argument)
        return {key: value for answer in answers for key, value in json.loads(answer).items()}

    def _keywords(
        self,
        threads: int | None = None,
        time_limit: float | None = None,
        seed: int | None = None,
        progress: bool | Callable[[Progress], object] | None = None,
        force: Iterable[Any] | None = None,
        forbid: Iterable[Any] | None = None,
        **unknown: object,
    ) -> _Keywords:
        if unknown:
            raise TypeError(f"this question has no keyword {next(iter(unknown))!r}")
        if progress and progress is not True and not callable(progress):
            raise TypeError(f"progress must be True or a function, not {progress!r}")
        if time_limit is not None and not hasattr(time_limit, "__float__"):
            raise TypeError(f"time_limit must be a number of seconds, not {time_limit!r}")
        return (
            0 if threads is None else integer(threads, "threads", 1, 1024),
            time_limit,
            None if seed is None else integer(seed, "seed", 0, MAX_SEED),
            _show if progress is True else progress or None,
            [] if force is None else self._places(listed(force, "force")),
            [] if forbid is None else self._places(listed(forbid, "forbid")),
        )


def _take_seed(keywords: Keywords) -> int:
    seed = keywords.pop("seed", None)
    return secrets.randbits(64) if seed is None else integer(seed, "seed", 0, MAX_SEED)


def _warn_of(omitted: list[str]) -> None:
    if omitted:
        names = ", ".join(omitted)
        warnings.warn(f"left out, as having too many values or being the objective: {names}", stacklevel=3)
