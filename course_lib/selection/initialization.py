"""The first k columns."""

import numpy as np

from course_lib.selection.backends import Residual, Route
from course_lib.selection.swap_state import Subset
from course_lib.textbook import Array
from course_lib.textbook.guarantees import guaranteed_selection, leverage_scores

STARTS = ("pivoting", "greedy", "random_pivoting", "random", "leverage", "guaranteed")


def start_subset(name: str | list[int], route: Route, k: int, rng: np.random.Generator) -> Subset:
    """The kept columns and then the named start's, k in all, in the order of choice."""
    if not isinstance(name, str):
        return Subset(route, name, k)
    problem = route.problem
    picks: list[int] = []
    if name == "greedy":
        picks = _greedy(route, k)
    elif name == "random":
        picks = rng.choice(problem.n, k, replace=False).tolist()
    elif name == "leverage":
        scores = leverage_scores(problem.factor()[:, : problem.n], k)
        picks = np.argsort(-scores, kind="stable")[:k].tolist()
    elif name == "guaranteed":
        picks = guaranteed_selection(problem.factor()[:, : problem.n], min(k, problem.m))
    columns = list(dict.fromkeys(problem.keep + picks))[:k]
    while len(columns) < k:
        residual = route.residual(columns) if columns else route.whole
        more = pivots(residual, route, k - len(columns), rng if name == "random_pivoting" else None)
        # With no residual left, k is above the rank and any columns will do.
        columns += more[0] or [j for j in range(k) if j not in columns][: k - len(columns)]
    return Subset(route, columns, k)


def pivots(
    residual: Residual, route: Route, count: int, rng: np.random.Generator | None = None
) -> tuple[list[int], Array]:
    """Up to `count` more columns, each with the longest residual, and their rows of B.

    With `rng`, each is drawn in proportion to its squared residual instead. The picks end early
    once the residuals have shrunk so far that they should be computed afresh.
    """
    g = residual.g * (np.arange(len(residual.g)) < route.problem.n)
    noise = np.maximum(route.noise, 1e-13 * g)  # what the subtractions leave of a duplicate
    # A column's units have no bearing on a target, so there each counts by the share that is left.
    weights = 1 / np.maximum(route.energies, route.noise) if route.problem.has_target else 1.0
    least = 1e-5 * np.max(weights * g)
    E, V = residual.E, np.zeros((count, len(g)))
    Qt = np.zeros((count, 0 if E is None else len(E)))
    columns: list[int] = []
    while len(columns) < count and len(live := np.flatnonzero(g > noise)):
        scores = (weights * g)[live]
        if columns and scores.max() <= least:
            break
        j = int(live[np.argmax(scores / rng.exponential(size=len(live)) if rng else scores)])
        step = len(columns)
        if E is None:  # Cholesky
            V[step] = (residual.row(j) - V[:, j] @ V) / np.sqrt(g[j])
        else:  # Gram-Schmidt, twice: unlike Cholesky, it can tell Kahan's near ties apart
            q = E[:, j] - V[:, j] @ Qt
            q -= (Qt @ q) @ Qt
            Qt[step] = q / np.sqrt(q @ q)
            V[step] = Qt[step] @ E
        g -= V[step] ** 2
        g[j] = 0
        columns.append(j)
    return columns, V[: len(columns)]


def _greedy(route: Route, k: int) -> list[int]:
    subset = Subset(route, route.problem.keep, k)
    for position in range(len(route.problem.keep), k):
        live = subset.candidates()
        if not len(live) or subset.error == 0:
            return subset.columns[:position]
        subset.swap(position, int(live[np.argmax(subset.a[live] / subset.g[live])]))
        if subset.has_lost_digits():
            subset.refactor()
    return subset.columns
