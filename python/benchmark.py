"""Times the Python package. Usage: benchmark.py PATH_TO_QUADRILLE. It needs the package `xcover`."""

import _thread
import subprocess
import sys
import tempfile
import threading
import time
import timeit
from collections.abc import Callable
from pathlib import Path

import xcover  # type: ignore[import-not-found, import-untyped, unused-ignore]

import quadrille as q


def seconds(job: Callable[[], object], calls: int = 1, runs: int = 5) -> float:
    """The best time of one call."""
    return min(timeit.repeat(job, number=calls, repeat=runs)) / calls


def calls() -> None:
    options = {"Ann": ["fri", "sun"], "Ben": ["fri"], "Cyd": ["sun"]}
    problem = q.Problem(options)
    jobs: dict[str, Callable[[], object]] = {
        "count": problem.count,
        "solve": problem.solve,
        "verdict": problem.verdict,
        "building and counting": lambda: q.Problem(options).count(),
    }
    for name, job in jobs.items():
        print(f"a tiny problem, {name}: {1e6 * seconds(job, 2000):.0f} microseconds")


def building() -> None:
    options = [[(0, a, b), (1, a, c), (2, b, c)] for a in range(100) for b in range(100) for c in range(100)]
    print(f"building a million options: {seconds(lambda: q.Problem(options), runs=3):.2f} s")


def counting(binary: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name, puzzle in [
            ("16 queens", q.Queens(16)),
            ("22x22 dominoes", q.Tiling((22, 22), "domino", reuse=True)),
        ]:
            file = Path(folder, "problem.dlx")
            file.write_text(puzzle.export())
            pairs = [_pair(binary, file) for _ in range(5)]
            own, other = min(it[0] for it in pairs), min(it[1] for it in pairs)
            print(
                f"counting {name}: {own:.3f} s, and {other:.3f} s on the command line: {own / other - 1:+.1%}"
            )


def _pair(binary: str, file: Path) -> tuple[float, float]:
    command = [binary, "count", "--threads", "1", str(file)]
    own = seconds(lambda: q.Problem.read(file).count(threads=1), runs=1)
    return own, seconds(lambda: subprocess.run(command, check=True, capture_output=True), runs=1)


def listing() -> None:
    options = [line.split() for line in q.Tiling((6, 10), "pentominoes").export().splitlines()[1:]]
    list(xcover.covers([["a"], ["b"]]))
    own = seconds(lambda: list(q.Problem(options).solutions(threads=1)), runs=3)
    started = time.perf_counter()
    theirs = sorted(map(sorted, xcover.covers(options)))
    other = time.perf_counter() - started
    if theirs != sorted(q.Problem(options).solutions()):
        sys.exit("xcover has other tilings")
    print(
        f"listing {len(theirs)} pentomino tilings: {own:.2f} s, and xcover {other:.2f} s: {other / own:.1f}x"
    )


def interrupting() -> None:
    def delay() -> float:
        started = time.perf_counter()
        threading.Timer(0.5, _thread.interrupt_main).start()
        try:
            q.Queens(40).count()
        except KeyboardInterrupt:
            return time.perf_counter() - started - 0.5
        sys.exit("the count has ended by itself")

    print(f"the longest wait after Ctrl-C: {max(delay() for _ in range(5)):.3f} s")


if __name__ == "__main__":
    calls()
    building()
    counting(sys.argv[1])
    listing()
    interrupting()
