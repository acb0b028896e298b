"""The regression solvers beside their peers: correct digits, speed and peak memory.

Run `python -m benchmarks.solvers`, with `--full` for inputs of ten times the usual size.
"""

import sys
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.linear_model import LinearRegression, Ridge

from benchmarks import nist
from benchmarks.measurement import best_time, peak_megabytes, print_table
from course_lib import (
    add_intercept,
    cost,
    fit_by_blocks,
    gradient_descent,
    least_squares,
    ridge,
    standardize,
)
from course_lib.datasets import ames, toy_houses
from course_lib.regression.descent import OPTIMIZERS
from course_lib.textbook import Array
from course_lib.textbook.descent import descend
from course_lib.textbook.normal import normal_equation

NIST_FOLDER = Path(__file__).resolve().parents[2] / "shared" / "nist"


def numpy_lstsq(X: Array, y: Array) -> Array:
    return np.linalg.lstsq(X, y)[0]


def scikit_learn(X: Array, y: Array) -> Array:
    """As it is normally used: it fits the intercept itself, by centring."""
    if not np.all(X[:, 0] == 1):
        return LinearRegression(fit_intercept=False).fit(X, y).coef_
    model = LinearRegression().fit(X[:, 1:], y)
    return np.append(model.intercept_, model.coef_)


def problem(m: int, p: int, seed: int = 0) -> tuple[Array, Array]:
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((m, p))
    X[:, 0] = 1
    return X, X @ rng.standard_normal(p) + rng.standard_normal(m)


def milliseconds(action: Callable[[], object], entries: int) -> float:
    return 1e3 * best_time(action, 50 if entries < 1e5 else 3 if entries < 1e8 else 1)


def digits_table() -> None:
    if not NIST_FOLDER.is_dir():
        print("\nNo digits table: NIST's reference problems are not in ../shared/nist.")
        return
    solvers = {
        "least_squares": least_squares,
        "inv": lambda X, y: np.linalg.inv(X.T @ X) @ X.T @ y,
        "solve": normal_equation,
        "lstsq": numpy_lstsq,
        "scikit-learn": scikit_learn,
    }
    try:
        from statsmodels.regression.linear_model import OLS

        solvers["statsmodels"] = lambda X, y: OLS(y, X).fit().params
    except ImportError:
        print("\nstatsmodels is left out: it comes with the `benchmarks` extra.")
    rows = []
    for name, ceiling in nist.CEILINGS.items():
        X, y, certified = nist.load(NIST_FOLDER, name)
        with warnings.catch_warnings(action="ignore"):
            digits = [nist.correct_digits(solve(X, y), certified) for solve in solvers.values()]
        rows.append([name, *(f"{count:.1f}" for count in [ceiling, *digits])])
    print_table("Correct digits on NIST's problems", ["problem", "ceiling", *solvers], rows)


def least_squares_rows(full: bool) -> Iterator[list[object]]:
    cases = [(100, 3, ""), (3_000, 10, ""), (1_000_000, 20, ""), (100_000, 200, "")]
    cases += [(10_000, 1_000, ""), (100_000, 20, ", nearly collinear")]
    cases += [(10_000_000, 20, ""), (1_000_000, 200, ""), (100_000, 1_000, "")] * full
    for m, p, collinear in cases:
        X, y = problem(m, p)
        if collinear:
            X[:, 2] = X[:, 1] + 1e-7 * X[:, 2]
        fits = [partial(solve, X, y) for solve in (least_squares, numpy_lstsq, scikit_learn)]
        ours, *peers = (milliseconds(fit, X.size) for fit in fits)
        memory = [X.nbytes / 1e6, peak_megabytes(fits[0]), peak_megabytes(fits[2])]
        yield [f"{m:,}×{p:,}{collinear}", ours, *(peer / ours for peer in peers), *memory]


def time_ratio(
    ours: Callable[[], object], peer: Callable[[], object], turn: int = 1
) -> tuple[float, float]:
    """Our best time in ms, and its ratio to the peer's. They take turns, to meet the same load."""
    times, start = [], time.perf_counter()
    while len(times) < 2 or (time.perf_counter() - start < 0.3 and len(times) < 100):
        times.append([best_time(ours, turn), best_time(peer, turn)])
    our_best, peer_best = np.min(times, axis=0)
    return 1e3 * our_best, our_best / peer_best


def descent_rows(full: bool) -> Iterator[list[object]]:
    shapes = [(100, 3), (1_000, 20), (100_000, 20), (1_000, 300), (5_000, 1_000), (20, 20)]
    shapes += [(50, 50), (200, 200), (1_000, 1_000), (20, 50), (100, 1_000)]
    shapes += (
        [(290, 1_000), (1_000, 3_500), (1_000, 10_000)]
        + [(8_000, 4_000)]
        + [(1_000_000, 20)] * full
    )
    for m, p in shapes:
        X, y = problem(m, p)
        default = gradient_descent(X, y, max_iters=0).alpha_0
        # Each case keeps the default stopping rule, and the loop takes as many steps as it did.
        cases = [(None, 100), (default / 20, 100), (None, 1_000), (default / 20, 500)]
        row: list[object] = [f"{m:,}×{p:,}"]
        for alpha, allowed in cases:
            if allowed > 100 and X.size > 2e7 and not full:
                row.append("with --full")
                continue
            descent = partial(gradient_descent, X, y, alpha, max_iters=allowed)
            run = descent()
            loop = partial(descend, X, y, np.zeros(p), run.alpha_0, max(100, run.steps))
            np.testing.assert_allclose(run.path[-1], loop()[run.steps], atol=1e-9)
            ratio = time_ratio(descent, loop)[1]
            row.append(f"{ratio:.3g}" + f" (converged in {run.steps})" * run.converged)
        yield [*row, X.nbytes / 1e6, peak_megabytes(partial(gradient_descent, X, y, max_iters=100))]


def noisy_rows() -> Iterator[list[object]]:
    tables = {"toy houses": toy_houses(), "Ames": ames("area", "rooms", "bedrooms", "bathrooms")}
    for name, table in tables.items():
        X, y = add_intercept(standardize(table.features)[0]), table.y
        least = cost(X, y, least_squares(X, y))
        for size in (1, 32, None):
            runs = [gradient_descent(X, y, batch_size=size, optimizer=o) for o in OPTIMIZERS]
            ends = [f"{r.status}, {r.steps:,}, {r.costs[-1] / least - 1:.4%}" for r in runs]
            yield [name, size or "all", *ends]


def ridge_rows(full: bool) -> Iterator[list[object]]:
    shapes = [(100, 3), (100_000, 20), (5_000, 1_000), (50, 50), (1_000, 1_000), (20, 200)]
    for m, p in shapes + [(200, 20_000), (1_000, 3_000)] + [(1_000_000, 20), (8_000, 4_000)] * full:
        X, y = problem(m, p)
        uneven, collinear = X.copy(), X.copy()
        uneven[:, 1], uneven[:, 2] = 1.7e9 + 1e4 * X[:, 1], 2000 + 30 * X[:, 2]
        collinear[:, 2] = X[:, 1]
        # Long turns let the threads of the other side, numpy's or scipy's, go to sleep.
        timed = [
            time_ratio(partial(ridge, A, y, 1.0), partial(Ridge(1.0).fit, A[:, 1:], y), turn=5)
            for A in (X, uneven, collinear, X.astype(np.float32))
        ]
        yield [f"{m:,}×{p:,}", timed[0][0], *(ratio for _, ratio in timed)]


def block_rows(full: bool) -> Iterator[list[object]]:
    block = problem(10_000, 20)
    for count in [10, 100] + [1_000] * full:
        fit = partial(fit_by_blocks, [block] * count)
        yield [f"{10_000 * count:,}", 1e3 * best_time(fit, 1), peak_megabytes(fit)]


def main(full: bool = False) -> None:
    digits_table()
    print_table(
        "least_squares (lstsq copies X where the memory tracer cannot see it)",
        ["X", "ms", "times lstsq", "times scikit-learn", "X, MB", "peak MB", "scikit-learn's MB"],
        least_squares_rows(full),
    )
    print_table(
        "gradient_descent's time over the textbook loop's, for 100 steps or more (target: 1.5)",
        [
            "X",
            "default α, 100",
            "given α, 100",
            "default α, 1,000",
            "given α, 500",
            "X, MB",
            "peak MB",
        ],
        descent_rows(full),
    )
    print_table(
        "Default runs on standardised data: status, steps, and cost above the minimum",
        ["data", "batch", *OPTIMIZERS],
        noisy_rows(),
    )
    print_table(
        "ridge's time over scikit-learn's (target: 1)",
        ["X", "ms", "standardised", "with offsets", "with a duplicate", "float32"],
        ridge_rows(full),
    )
    print_table("fit_by_blocks, 20 columns", ["rows", "ms", "peak MB"], block_rows(full))


if __name__ == "__main__":
    main(full="--full" in sys.argv)
