"""What a selection hands back."""

from dataclasses import dataclass, field
from typing import NamedTuple

from course_lib.selection.backends import Residual
from course_lib.selection.problem import Problem
from course_lib.textbook import Array


class Swap(NamedTuple):
    """Column `added` took the position of column `removed`, which left this squared error."""

    position: int
    removed: int
    added: int
    error: float


@dataclass(frozen=True)
class Selection:
    """Chosen columns, and how they were reached.

    The target, or else A, is about A[:, columns] @ coefficients + intercept.
    """

    columns: list[int]
    error: float  # squared
    rank: int  # of the chosen columns
    converged: bool  # a look at every swap found none worth making
    start: str
    start_columns: list[int] = field(repr=False)
    start_error: float = field(repr=False)
    history: list[Swap] = field(repr=False)
    coefficients: Array = field(repr=False, compare=False)
    intercept: Array = field(repr=False, compare=False)  # zero unless the columns were centred
    components: Array = field(repr=False, compare=False)  # the coefficients for A itself

    def replay(self) -> list[tuple[list[int], float]]:
        """The columns and their error at the start, and then after each swap."""
        steps = [(list(self.start_columns), self.start_error)]
        for swap in self.history:
            columns = list(steps[-1][0])
            columns[swap.position] = swap.added
            steps.append((columns, swap.error))
        return steps


def as_selection(problem: Problem, columns: list[int], residual: Residual, start: str) -> Selection:
    """These columns and their fit in the caller's units, with no history of swaps."""
    A, target, T = problem.A, problem.target, residual.T
    intercept = (target.mean - A.mean[columns] @ T[:, problem.targets]) * target.unit
    coefficients = T[:, problem.targets] * (target.unit / A.unit)
    if problem.target_is_vector:
        coefficients, intercept = coefficients[:, 0], intercept[0]
    error, rank = problem.unscale(residual.error), len(residual.B)
    fit = coefficients, intercept, T[:, : problem.n]
    return Selection(list(columns), error, rank, True, start, list(columns), error, [], *fit)
