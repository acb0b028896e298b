"""Choosing columns for a target, beside abess, forward selection and scikit-learn.

Rivals are compared with an intercept. `python -m benchmarks.selection` ends with these tables.
"""

import sys
import time
from functools import partial
from itertools import combinations
from typing import Any

import abess
import numpy as np
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import LinearRegression

from benchmarks.measurement import best_time, print_table
from course_lib import ColumnSwapSelector, datasets, reconstruction_error, select_columns
from course_lib.textbook import Array
from course_lib.textbook.validation import forward_selection

STRUCTURES = ["neighbours", "all alike", "blocks", "few factors", "random walk"]


def generated(structure: str, m: int, n: int, k: int, seed: int = 0) -> tuple[Array, Array]:
    """Columns with the named correlations, and a noisy target that depends on k of them."""
    rng = np.random.default_rng(seed)
    A = rng.standard_normal((m, n))
    if structure == "neighbours":
        for j in range(1, n):
            A[:, j] = 0.8 * A[:, j - 1] + 0.6 * A[:, j]
    elif structure == "all alike":
        A += 2 * rng.standard_normal((m, 1))
    elif structure == "blocks":
        A += 3 * rng.standard_normal((m, n))[:, np.arange(n) // 4]
    elif structure == "few factors":
        A += 2 * rng.standard_normal((m, k)) @ rng.standard_normal((k, n))
    elif structure == "random walk":
        A = A.cumsum(axis=1)
    signal = A[:, rng.choice(n, k, replace=False)] @ rng.standard_normal(k)
    return A, signal + 0.5 * signal.std() * rng.standard_normal(m)


def ours(A: Array, y: Array, k: int) -> Any:
    return select_columns(A, k, target=y, center=True).columns


def estimator(A: Array, y: Array, k: int) -> Any:
    return ColumnSwapSelector(k, use_target=True).fit(A, y).columns_


def by_abess(A: Array, y: Array, k: int) -> Any:
    return np.flatnonzero(abess.LinearRegression(support_size=[k]).fit(A, y).coef_)


def forward(A: Array, y: Array, k: int) -> Any:
    return forward_selection(A - A.mean(axis=0), y, k)


def sequential(A: Array, y: Array, k: int) -> Any:
    selector = SequentialFeatureSelector(LinearRegression(), n_features_to_select=k)
    return selector.fit(A, y).get_support(indices=True)


def error(A: Array, y: Array, columns: Any) -> float:
    return reconstruction_error(A, columns, target=y, center=True)


def optimum_found() -> None:
    methods = {"select_columns": ours, "forward selection": forward, "abess": by_abess}
    subsets, rows = np.array(list(combinations(range(20), 5))), []
    for structure in STRUCTURES:
        found = np.zeros(len(methods), int)
        for seed in range(100):
            A, y = generated(structure, 60, 20, 5, seed)
            Z = A - A.mean(axis=0)
            G, b = (Z.T @ Z)[subsets[:, :, None], subsets[:, None]], (y @ Z)[subsets, None]
            best = error(A, y, subsets[np.sum(b * np.linalg.solve(G, b), axis=(1, 2)).argmax()])
            found += [error(A, y, f(A, y, 5)) <= best * (1 + 1e-9) for f in methods.values()]
        rows.append([structure, *found])
    title = "Best subset found, of 100 problems of 60×20 with k = 5 (target: 97)"
    print_table(title, ["correlations", *methods], rows)


def race(peer: Any, structure: str, m: int, n: int, k: int) -> list[object]:
    A, y = generated(structure, m, n, k)
    seconds = [best_time(partial(method, A, y, k)) for method in (ours, estimator)]
    answers = []
    theirs = best_time(lambda: answers.append(peer(A, y, k)), 1 if peer is sequential else 2)
    ratio = f"{error(A, y, ours(A, y, k)) / error(A, y, answers[0]):.5f}"
    return [f"{structure} {m}×{n}", k, seconds[0], *(theirs / s for s in seconds), ratio]


def speed(full: bool) -> None:
    header = ["matrix", "k", "seconds", "function", "estimator", "error ratio"]
    shapes = [(20_000, 500, 20), (100_000, 200, 20), (20_000, 1000, 10), (10_000, 2000, 20)]
    shapes += [(1_000_000, 100, 10)] * full
    structures = STRUCTURES if full else ["neighbours", "few factors"]
    rows = [race(by_abess, structure, *shape) for shape in shapes for structure in structures]
    print_table("Times as fast as abess (target: 3, with no higher error)", header, rows)
    rows = [race(sequential, "neighbours", 2000, 100, k) for k in (5, 10)]
    print_table("Times as fast as SequentialFeatureSelector (target: 100)", header, rows)


def best_after_a_swap(Z: Array, y: Array, columns: list[int]) -> float:
    """The least error after any one swap, from a fresh QR factorisation for each leaver."""
    errors = []
    for stay in combinations(columns, len(columns) - 1):
        Q = np.linalg.qr(Z[:, list(stay)]).Q
        E, r = (X - Q @ (Q.T @ X) for X in (np.delete(Z, stay, axis=1), y))
        errors.append(r @ r - np.max((r @ E) ** 2 / np.sum(E**2, axis=0)))
    return min(errors)


def meat_spectra() -> None:
    data, rows = datasets.meat_spectra(), []
    A, y = data.features, data.y
    standardised = (A - A.mean(axis=0)) / A.std(axis=0)
    for name, Z, target in [("raw", A, y), ("standardised", standardised, y - y.mean())]:
        right, times = 0, []
        for k in range(1, A.shape[1] + 1):
            start = time.perf_counter()
            result = select_columns(Z, k, target=target)
            times.append(time.perf_counter() - start)
            best = best_after_a_swap(Z, target, result.columns)
            right += result.converged and abs(result.error / best - 1) < 1e-6
        rows.append([name, right, max(times)])
    title = "Meat spectra at k = 1 to 100: a true error that no swap lowers (target: 100)"
    print_table(title, ["columns", "right", "slowest, in seconds"], rows)


def main(full: bool = False) -> None:
    optimum_found()
    speed(full)
    meat_spectra()


if __name__ == "__main__":
    main("--full" in sys.argv)
