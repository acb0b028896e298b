"""Several starts, swaps from each, and the guarantee."""

import math
import sys
from typing import Any

import numpy as np

from course_lib.selection.backends import (
    FactorRoute,
    PartialGramRoute,
    PrecisionLost,
    Residual,
    Route,
    quickest_route,
)
from course_lib.selection.initialization import STARTS, pivots, start_subset
from course_lib.selection.local_search import SwapOptions, improve
from course_lib.selection.objective import tail
from course_lib.selection.problem import Problem
from course_lib.selection.result import Selection
from course_lib.validation import as_count


def select_columns(
    A: Any,
    k: int,
    *,
    target: Any = None,
    keep: Any = None,
    center: bool = False,
    start: Any = "auto",
    restarts: int | None = None,
    max_swaps: int | None = None,
    candidates: int | None = None,
    tol: float = 1e-10,
    patience: int | None = None,
    refactor_every: int = 50,
    seed: int | None = 0,
    progress: bool = False,
) -> Selection:
    """Choose k columns of A that rebuild all its columns, or a target, with a small error.

    By default the result is repeatable, no single swap improves it, and it is no worse than greedy
    selection. With no target it is no worse than pivoting either, and if no columns are kept, its
    error is at most k + 1 times the SVD floor.

    target: a vector, or a table of several, with A's rows. Their squared errors are added up.
    keep: columns that must stay, as numbers, labels or a mask. They count towards k.
    center: subtract every column's mean first, which gives the fit an intercept.
    start: "auto", one of "pivoting", "greedy", "random_pivoting", "random", "leverage" and
        "guaranteed", or a list of k columns.
    restarts: further starts, by random pivoting. Unless given, only "auto" makes any.
    max_swaps: the most swaps from each start; 0 returns the start as it is.
    candidates: look at only this many columns, drawn at random, in each sweep.
    tol: a sweep is weak if its best swap gains at most this fraction of the current error.
    patience: stop after this many weak sweeps in a row, not at the first weak full sweep.
    refactor_every: the most swaps between fresh factorisations.
    seed: for the random starts and samples; None gives new ones each time.
    progress: keep a line on standard error up to date.
    """
    problem = A if isinstance(A, Problem) else Problem(A, target, keep, center)
    k = problem.size(k)
    options = SwapOptions(max_swaps, candidates, tol, patience, refactor_every, progress)
    if seed is not None:
        seed = as_count(seed, "seed", 0)
    if not isinstance(start, str):
        start = problem.A.indices(start, "start")
        if not len(start) == len(set(start)) == k:
            raise ValueError(f"start must hold k = {k} different columns, not {start}.")
        if not set(problem.keep) <= set(start):
            raise ValueError(f"start must include the kept columns {problem.keep}.")
    elif start != "auto" and start not in STARTS:
        raise ValueError(f"start must be a list or one of {('auto', *STARTS)}, not {start!r}.")
    if restarts is not None:
        restarts = as_count(restarts, "restarts", 0)
    try:
        best = _search(quickest_route(problem, k), k, start, restarts, options, seed)
    except PrecisionLost:
        best = _search(FactorRoute(problem), k, start, restarts, options, seed)
    if progress:
        print(f"\r{f'best error {best.error:.6g}, from {best.start}':60}", file=sys.stderr)
    return best


def _affordable_restarts(route: Route, k: int) -> int:
    """Many where a start costs next to nothing, and none where the first takes long."""
    m, n = route.problem.m, route.problem.n
    if not route.problem.has_target:
        return min(8, int(200 / math.sqrt(n * k)))
    count, rereads_A = 20_000 // (n * k), isinstance(route, PartialGramRoute)
    return min(count, 4_000_000 // (m * n)) if rereads_A else count


def _search(
    route: Route, k: int, first: Any, restarts: int | None, options: SwapOptions, seed: int | None
) -> Selection:
    """The best result of swaps from each start."""
    problem, auto, rng = route.problem, first == "auto", np.random.default_rng(seed)
    starts = [first] if not auto else ["greedy"] if problem.has_target else ["greedy", "pivoting"]
    count = auto * _affordable_restarts(route, k) if restarts is None else restarts
    starts += ["random_pivoting"] * count
    # How many local optima a target has varies widely, so its restarts go by the number seen.
    per_optimum = 4 * k if problem.has_target and restarts is None else math.inf
    # The bound is for rebuilding A from a free choice of columns.
    needs_proof = auto and not problem.has_target and not problem.keep
    least, optima = math.inf, set()  # the error is in the matrix's own unit, so it cannot overflow
    for made, start in enumerate([*starts, "guaranteed"]):
        if made == len(starts) and not needs_proof:
            break
        subset = start_subset(start, route, k, rng)
        selection = improve(subset, start if isinstance(start, str) else "given", options, rng)
        optima.add(frozenset(selection.columns))
        if subset.error < least * (1 - 1e-12):  # a tie goes to the earlier start
            least, best = subset.error, selection
        one_pick = auto and k <= len(problem.keep) + 1  # greedy's is the best there is
        if least == 0 or one_pick or made >= per_optimum * len(optima):
            break
        needs_proof = needs_proof and not _within_bound(route, subset.base, k)
        del subset  # frees its residual before the next is made
    return best


def _within_bound(route: Route, residual: Residual, k: int) -> bool:
    """Whether a cheap lower bound on the SVD floor proves that error ≤ (k + 1) · floor.

    Projecting A cannot raise a singular value, so the floor of any projection is such a bound.
    """
    needed = residual.error / (k + 1)
    # First project out the row space V of B, which leaves K = (I − VVᵀ)M(I − VVᵀ) of AᵀA.
    # The top k eigenvalues of K add up to at most √k‖K‖.
    V = np.linalg.qr(residual.B.T).Q
    VM = residual.times(V.T)
    VMV = VM @ V
    trace = residual.error - np.trace(VMV)
    norm_squared = residual.a.sum() - 2 * np.sum(VM**2) + np.sum(VMV**2)
    if trace - math.sqrt(k * abs(norm_squared)) >= needed:
        return True
    # That fails when a few directions hold most of the error, and a few more pivots catch those.
    return tail(np.vstack([residual.B, pivots(residual, route, k + 10)[1]]), k) >= needed
