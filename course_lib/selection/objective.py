"""How good a set of columns is, and how good it could be."""

from math import comb
from typing import Any

import numpy as np

from course_lib.selection.backends import FactorRoute, Route, independent_span
from course_lib.selection.matrix import squares
from course_lib.selection.problem import Problem
from course_lib.selection.result import Selection, as_selection
from course_lib.textbook import Array
from course_lib.textbook.greedy import deflate

MAX_BRUTE_FORCE_WORK = 2 * 10**10  # entries touched: about a minute


def reconstruction_error(
    A: Any, columns: Any, *, target: Any = None, center: bool = False
) -> float:
    """‖Y − PY‖², where P projects onto the columns, dependent or not, and Y is the target or A."""
    return _split_energy(Problem(A, target, center=center), columns)[1]


def explained_energy(A: Any, columns: Any, *, target: Any = None, center: bool = False) -> float:
    """f(S) = ‖PY‖²: the part of ‖Y‖² that the reconstruction error leaves over."""
    return _split_energy(Problem(A, target, center=center), columns)[0]


def svd_floor(A: Any, k: int, *, center: bool = False) -> float:
    """The squared error of the best rank-k approximation, which no k columns can beat."""
    problem = Problem(A, center=center)
    k = problem.size(k)
    return problem.unscale(tail(problem.factor(), k))


def tail(W: Array, k: int) -> float:
    """The sum of W's squared singular values after the first k."""
    # With the long columns first, their rounding errors do not swamp the short ones.
    singular_values = np.linalg.svd(W.T[np.argsort(-squares(W))], compute_uv=False)
    return np.sum(singular_values[k:] ** 2)


def brute_force(
    A: Any, k: int, *, target: Any = None, keep: Any = None, center: bool = False
) -> Selection:
    """The best k columns of all. Subsets that begin alike share the work of deflation."""
    problem = Problem(A, target, keep, center)
    k = problem.size(k) - len(problem.keep)
    free = np.setdiff1d(np.arange(problem.n), problem.keep)
    n, width, targets = len(free), problem.width, problem.targets
    if comb(n + 1, k) * (min(problem.m, width) * width + 4000) > MAX_BRUTE_FORCE_WORK:
        count = f"{comb(n, k):,}" if comb(n, k) < 10**18 else "over 10^18"
        raise ValueError(
            f"There are {count} ways to choose {k} of {n} columns: too many to try on a "
            "matrix of this size. Use select_columns."
        )
    route = FactorRoute(problem)
    columns = problem.keep + free[:k].tolist()
    best = route.residual(columns)
    # Each entry is a list of places in `free`, the residual of all but the last of those columns,
    # and a lower bound on their error.
    first: Any = route.residual(problem.keep).E
    stack = [([place], first, 0.0) for place in reversed(range(n - k + 1)) if k]
    while stack and best.error > 0:
        places, E, at_least = stack.pop()
        if at_least >= best.error:
            continue
        j = free[places[-1]]
        if E[:, j] @ E[:, j] > route.noise[j]:
            E = deflate(E, j)
        g = squares(E)
        error = (g * (g > route.noise))[targets].sum()
        if len(places) < k:
            later = np.arange(n - k + len(places), places[-1], -1)
            bounds = np.zeros(len(later))
            if len(places) == k - 1:  # the greedy gain rules most last columns out unseen
                last = free[later]
                gains = squares(E[:, targets].T @ E[:, last]) / np.maximum(g, route.noise)[last]
                bounds = error * (1 - 1e-9) - gains
            hopeful = bounds < best.error
            stack += [([*places, int(p)], E, b) for p, b in zip(later[hopeful], bounds[hopeful])]
        elif error < best.error:
            subset = problem.keep + free[places].tolist()
            if (found := route.residual(subset)).error < best.error:
                columns, best = subset, found
    return as_selection(problem, columns, best, "brute force")


def _split_energy(problem: Problem, columns: Any) -> tuple[float, float]:
    """The energy inside and outside the span of the columns, in one pass over the rows.

    The outside is summed from residuals, because ‖A‖² − ‖QᵀA‖² would cancel to nothing. Rows
    already seen live on in B = QᵀA, which has only as many rows as there are columns chosen.
    """
    columns = problem.A.indices(columns, "columns")
    B, outside = np.zeros((0, problem.width)), np.zeros(problem.width)
    for block in problem.blocks(4 * len(columns)):
        rows = np.vstack([B, block])
        Q = np.linalg.qr(rows[:, columns]).Q
        B = Q.T @ rows
        rows -= Q @ B
        outside += squares(rows)
    route = Route(problem, squares(B) + outside)
    Q = independent_span(B[:, columns], columns, route)[0]  # QR gives spare columns directions too
    inside = Q.T @ B
    outside += squares(B - Q @ inside)
    outside[columns] = 0
    parts = squares(inside) * (route.energies > route.noise), outside * (outside > route.noise)
    explained, error = (problem.unscale(part[problem.targets].sum()) for part in parts)
    return explained, error
