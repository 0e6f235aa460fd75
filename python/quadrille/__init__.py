"""Count the solutions of exact-cover problems, puzzles and constraint models, or prove one unique.

`Problem` takes options and items, `Model` takes variables and constraints, and `Sudoku` and the other
puzzles are built in. All of them have the same questions, such as `count`, `solve` and `verdict`.
"""

from ._expressions import (
    Condition,
    Expression,
    all_different,
    all_of,
    any_of,
    automaton,
    circuit,
    connected,
    connected_edges,
    element,
    lex_le,
    maximum,
    minimum,
    table,
)
from ._model import BoolVariable, Model, Variable
from ._native import VERSION, Progress, Stopped, coloured
from ._problem import Problem
from ._puzzles import Kings, Latin, MiniZinc, ProductSum, Queens, Sudoku, Survo, Tiling
from ._questions import Questions
from ._results import Assignment, Best, Estimate, Explanation, Grid, Verdict

__version__ = VERSION
__all__ = [
    "Assignment",
    "Best",
    "BoolVariable",
    "Condition",
    "Estimate",
    "Explanation",
    "Expression",
    "Grid",
    "Kings",
    "Latin",
    "MiniZinc",
    "Model",
    "Problem",
    "ProductSum",
    "Progress",
    "Queens",
    "Questions",
    "Stopped",
    "Sudoku",
    "Survo",
    "Tiling",
    "Variable",
    "Verdict",
    "all_different",
    "all_of",
    "any_of",
    "automaton",
    "circuit",
    "coloured",
    "connected",
    "connected_edges",
    "element",
    "lex_le",
    "maximum",
    "minimum",
    "table",
]
