"""The swap loop."""

import sys
from dataclasses import dataclass, replace

import numpy as np

from course_lib.selection.result import Selection, Swap, as_selection
from course_lib.selection.swap_state import Subset
from course_lib.validation import as_count, as_number

ROUNDING = 1e-13  # a gain below this fraction of the error is a tie
MAX_REFUTED = 5  # after so many false gains in a row, what is left of the error is rounding


@dataclass
class SwapOptions:
    """The arguments of `select_columns` that steer the loop."""

    max_swaps: int | None
    candidates: int | None
    tol: float
    patience: int | None
    refactor_every: int
    progress: bool

    def __post_init__(self) -> None:
        self.tol = as_number(self.tol, "tol", below=1)
        as_count(self.refactor_every, "refactor_every", 1)
        for name, least in [("max_swaps", 0), ("candidates", 1), ("patience", 1)]:
            if getattr(self, name) is not None:
                setattr(self, name, as_count(getattr(self, name), name, least))


def improve(
    subset: Subset, start: str, options: SwapOptions, rng: np.random.Generator
) -> Selection:
    """Make the best swap again and again, from a freshly factorised `subset` to another.

    Each refactorisation must confirm that the error fell, or the swaps since the last one are
    taken back. So rounding can neither make the result worse nor keep the loop going.
    """
    problem = subset.route.problem
    start_columns, start_error = list(subset.columns), subset.error
    history: list[Swap] = []
    refuted: list[Swap] = []
    interval, weak_sweeps, converged = options.refactor_every, 0, False
    while True:
        if options.progress:
            error = problem.unscale(subset.error)
            line = f"{start} start, {len(history)} swaps, error {error:.6g}"
            print(f"\r{line:60}", end="", file=sys.stderr, flush=True)
        stop = len(history) == options.max_swaps or len(refuted) == MAX_REFUTED
        if not stop:
            # With no patience set, a sample that finds nothing is followed by a full sweep.
            sample = None if weak_sweeps and not options.patience else options.candidates
            gain, i, j, saw_all = _best_swap(subset, sample, refuted, rng)
            weak = gain <= max(options.tol, ROUNDING) * subset.error
            tie = gain <= ROUNDING * subset.error
            weak_sweeps = weak_sweeps + 1 if weak else 0
            out_of_patience = weak_sweeps >= options.patience if options.patience else saw_all
            stop = weak and (out_of_patience or (tie and saw_all))
            converged = stop and saw_all
            if not stop and not tie:
                removed = subset.columns[i]
                subset.swap(i, j)
                history.append(Swap(i, removed, j, problem.unscale(subset.error)))
        if subset.updates and (stop or subset.updates >= interval or subset.has_lost_digits()):
            unconfirmed, before = history[-subset.updates :], subset.base.error
            subset.refactor()
            converged = False
            if subset.error < before:
                history[-1] = history[-1]._replace(error=problem.unscale(subset.error))
                refuted = []
            else:
                for _ in unconfirmed:
                    undone = history.pop()
                    subset.columns[undone.position] = undone.removed
                subset.refactor()
                refuted += unconfirmed if len(unconfirmed) == 1 else []
                interval = 1
        elif stop:
            selection = as_selection(problem, subset.columns, subset.base, start)
            return replace(
                selection,
                converged=converged,
                start_columns=start_columns,
                start_error=problem.unscale(start_error),
                history=history,
            )


def _best_swap(
    subset: Subset, sample: int | None, refuted: list[Swap], rng: np.random.Generator
) -> tuple[float, int, int, bool]:
    """The best gain, its position and column, and whether every candidate was looked at."""
    candidates = subset.candidates()
    saw_all = True
    if sample and sample < len(candidates):
        candidates, saw_all = rng.choice(candidates, sample, replace=False), False
    gains, candidates = subset.gains(candidates)
    if not len(candidates):
        return 0.0, 0, 0, saw_all
    for swap in refuted:
        gains[swap.position, candidates == swap.added] = 0
    i, c = divmod(int(gains.argmax()), len(candidates))
    return float(gains[i, c]), i, int(candidates[c]), saw_all
