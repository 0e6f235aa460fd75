"""The built-in puzzles. Rows and columns count from 0, and 0 stands for an empty cell."""

import os
import warnings
from collections.abc import Iterable, Mapping
from typing import Any, SupportsIndex, TypeAlias

from . import _native
from ._arguments import listed, size, sizes
from ._questions import Path, Questions
from ._results import Assignment, Grid

Rows: TypeAlias = Iterable[Iterable[SupportsIndex]]


def _rows(rows: Rows) -> list[list[int]]:
    return [sizes(row, f"row {number}") for number, row in enumerate(listed(rows, "the grid"))]


def _box(box: tuple[int, int] | None) -> tuple[int, int] | None:
    if box is None:
        return None
    if len(lengths := sizes(box, "box")) != 2:
        raise ValueError(f"box must be its rows and its columns, not {box!r}")
    return lengths[0], lengths[1]


class _Board(Questions[Grid, Any]):
    """A puzzle that prints as its grid, and shows as a picture in a notebook."""

    _puzzle: _native.Puzzle

    def __str__(self) -> str:
        drawn = self._puzzle.draw()
        return drawn.text().rstrip("\n") if drawn else repr(self)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"

    def _repr_svg_(self) -> str | None:
        drawn = self._puzzle.draw()
        return drawn.svg() if drawn else None

    def _native(self) -> _native.Puzzle:
        return self._puzzle

    def _solution(self, found: Any) -> Grid:
        return Grid(found)

    def _key(self, key: Any) -> Any:
        return key


class Sudoku(_Board):
    """A Sudoku, as a puzzle file would have it or as rows of numbers.

    `box` is the rows and the columns of a box. Marginals and candidates speak of `(row, column, number)`.
    """

    def __init__(self, text: str | Rows, *, box: tuple[int, int] | None = None) -> None:
        self._puzzle, notes = _native.sudoku(text if isinstance(text, str) else _rows(text), _box(box))
        for line, note in notes:
            warnings.warn(f"line {line}: {note}", stacklevel=2)


class Survo(_Board):
    """Put 1 to mn into a table whose rows and columns have given sums.

    Candidates speak of `(row, column, number)`, and marginals of the sets of numbers in whole lines.
    """

    def __init__(
        self, row_sums: Iterable[int], column_sums: Iterable[int], givens: Rows | None = None
    ) -> None:
        sums = sizes(row_sums, "row_sums"), sizes(column_sums, "column_sums")
        self._puzzle = _native.survo(*sums, None if givens is None else _rows(givens))


class Kings(_Board):
    """Chinese kings: each layer has one king in each row, column and box, and no two layers share a cell.

    The default is one layer with boxes of 3x3. In a `board`, `.` is free, `x` is barred, and `2` is a king of
    layer 2. Marginals and candidates speak of `(row, column, layer)`.
    """

    def __init__(
        self, box: tuple[int, int] | None = None, layers: int | None = None, *, board: str | None = None
    ) -> None:
        self._puzzle = _native.kings(_box(box), None if layers is None else size(layers, "layers"), board)


class Latin(_Board):
    """The Latin squares of some order, or those that complete a grid, which is text or rows of numbers."""

    def __init__(self, grid: int | str | Rows) -> None:
        if isinstance(grid, Iterable):
            self._puzzle = _native.latin(grid if isinstance(grid, str) else _rows(grid), 0)
        else:
            self._puzzle = _native.latin(None, size(grid, "the order"))


class Queens(_Board):
    """n queens on an n x n board, none attacking another."""

    def __init__(self, n: int) -> None:
        self._puzzle = _native.queens(size(n, "n"))


class ProductSum(_Board):
    """Put 1 to n in a grid. `best` finds the greatest sum of the products of neighbours."""

    def __init__(self, rows: int, columns: int) -> None:
        self._puzzle = _native.product_sum(size(rows, "rows"), size(columns, "columns"))


class Tiling(_Board):
    """Fill a board with polyominoes, or a solid with polycubes.

    `board` is a size such as `(6, 10)`, or a drawing with `#` for each cell. `pieces` is a set such as
    `"pentominoes"`, or drawings. With `reuse`, each is used any number of times.
    Up to `spare` cells may stay empty.
    """

    def __init__(
        self,
        board: str | Iterable[int],
        pieces: str,
        *,
        reuse: bool = False,
        one_sided: bool = False,
        spare: int = 0,
    ) -> None:
        outline = board if isinstance(board, str) else sizes(board, "the board's size")
        choices = bool(reuse), bool(one_sided), size(spare, "spare")
        self._puzzle, warning = _native.tiling(outline, pieces, *choices)
        if warning:
            warnings.warn(warning, stacklevel=2)


class MiniZinc(Questions[Assignment, tuple[str, int]]):
    """A model in MiniZinc, from its `.mzn` and `.dzn` files or from a `.fzn` file.

    `data` gives parameters by name, as MiniZinc writes them, such as `{"n": 8}`. A solution has its
    variables by name. A `.mzn` file needs the program `minizinc`.
    """

    def __init__(self, *files: Path, data: Mapping[str, object] | None = None) -> None:
        def written(value: object) -> str:
            return str(value).lower() if isinstance(value, bool) else str(value)

        definitions = [f"{name} = {written(value)};" for name, value in (data or {}).items()]
        self._puzzle, remarks = _native.minizinc([os.fspath(it) for it in files], definitions)
        if remarks:
            warnings.warn(f"MiniZinc says: {remarks}", stacklevel=2)

    def _native(self) -> _native.Puzzle:
        return self._puzzle

    def _solution(self, found: Any) -> Assignment:
        return Assignment(found)

    def _key(self, key: tuple[str, int]) -> tuple[str, int]:
        return key
