"""The column selector beside pivoted QR, interpolative decomposition and CUR; then with a target.

Run `python -m benchmarks.selection`, with `--full` for inputs of ten times the size.
"""

import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import scipy.linalg
from scipy import sparse
from scipy.linalg.interpolative import interp_decomp
from skmatter.feature_selection import CUR

from benchmarks import selection_for_a_target
from benchmarks.measurement import best_time, peak_megabytes, print_table
from course_lib import ColumnSwapSelector, datasets
from course_lib.selection import brute_force, reconstruction_error, select_columns
from course_lib.selection.backends import quickest_route
from course_lib.selection.problem import Problem
from course_lib.selection.swap_state import Subset
from course_lib.textbook import Array

KINDS = ["low rank", "decaying", "clustered", "uneven", "Gaussian"]


def generated(kind: str, m: int, n: int, k: int, seed: int = 0) -> Array:
    """A random matrix of one of five kinds, with structure on the scale of k columns."""
    rng = np.random.default_rng(seed)
    A = rng.standard_normal((m, n))
    if kind == "low rank":
        return rng.standard_normal((m, k)) @ rng.standard_normal((k, n)) + 0.1 * A
    if kind == "decaying":
        return A / np.arange(1, n + 1) @ np.linalg.qr(rng.standard_normal((n, n))).Q
    if kind == "clustered":
        return rng.standard_normal((m, 2 * k))[:, rng.integers(2 * k, size=n)] + 0.3 * A
    return A * rng.lognormal(size=n) if kind == "uneven" else A


def pivoted_qr(A: Array, k: int) -> Any:
    return scipy.linalg.qr(A, mode="raw", pivoting=True, check_finite=False)[2][:k]


def interpolative(A: Array, k: int) -> Any:
    return interp_decomp(A, k, rand=False)[0][:k]


def cur(A: Array, k: int) -> Any:
    with warnings.catch_warnings(action="ignore"):
        return CUR(n_to_select=k).fit(A).selected_idx_


def ours(A: Any, k: int) -> Any:
    return select_columns(A, k).columns


def estimator(A: Any, k: int) -> Any:
    return ColumnSwapSelector(k).fit(A).columns_  # it also centres, so only its time compares


PEERS = {"pivoted QR": pivoted_qr, "interp_decomp": interpolative, "CUR": cur}


def optimum_found() -> None:
    methods = {"select_columns": ours, **PEERS}
    found = dict.fromkeys(methods, 0)
    for seed in range(100):
        A = generated(KINDS[seed % len(KINDS)], 60, 20, 5, seed)
        best = brute_force(A, 5).error
        for name, method in methods.items():
            found[name] += reconstruction_error(A, method(A, 5)) <= best * (1 + 1e-9)
    title = "Brute-force optimum on 100 mixed 60×20 matrices, k = 5 (target: 95)"
    print_table(title, ["method", "found"], found.items())


def error_cases() -> Iterator[tuple[str, Array, list[int]]]:
    tables = {
        "digits": datasets.digits().features,
        "breast cancer": datasets.breast_cancer().features,
        "meat spectra": datasets.meat_spectra().features,
        "glucose spectra": datasets.glucose_spectra().features,
        "ozone": datasets.ozone().readings,
        "speeches": datasets.speeches().counts,
    }
    for name, A in tables.items():
        yield name, A, [2, 5, 10, 15]
        A = A[:, np.ptp(A, axis=0) > 0]
        yield f"{name}, standardised", (A - A.mean(axis=0)) / A.std(axis=0), [2, 5, 10, 15]
    yield "toy matrix", datasets.toy_matrix(), [5, 10, 12, 20]
    yield "Kahan", datasets.kahan(30), [10, 20, 29]
    for kind in KINDS:
        for m, n in [(500, 100), (60, 400)]:
            yield f"{kind} {m}×{n}", generated(kind, m, n, 10), [3, 10, 20]


def error_against_peers() -> None:
    rows, every_ratio = [], []
    for name, A, ks in error_cases():
        ratios = [
            reconstruction_error(A, ours(A, k))
            / min(reconstruction_error(A, peer(A, k)) for peer in PEERS.values())
            for k in ks
        ]
        rows.append([name, ks, min(ratios), max(ratios)])
        every_ratio += ratios
    wins = sum(ratio <= 1 + 1e-9 for ratio in every_ratio)
    title = f"Error over the best peer's: no higher in {wins} of {len(every_ratio)} (target: 95%)"
    print_table(title, ["matrix", "k", "lowest", "highest"], rows)


def measured(method: Callable[[Any, int], Any], A: Any, k: int, repeats: int) -> tuple[float, Any]:
    """The best time of a method, and the columns that it chose."""
    answers = []
    return best_time(lambda: answers.append(method(A, k)), repeats), answers[0]


def speed(full: bool) -> None:
    cases = [("low rank", 60, 20, 5, "none"), ("low rank", 2000, 100, 10, "none")]
    for kind in KINDS if full else KINDS[:2]:
        cases += [(kind, 20_000, 500, 50, "3x"), (kind, 100_000, 200, 20, "3x")]
        cases += [(kind, 5000, 2000, 50, "2x")]
    if full:
        cases += [("low rank", 200_000, 500, 50, "3x"), ("low rank", 1_000_000, 200, 20, "3x")]
    rows = []
    for kind, m, n, k, target in cases:
        A = generated(kind, m, n, k)
        seconds, columns = measured(ours, A, k, 3)
        estimator_seconds = measured(estimator, A, k, 3)[0]
        ratios: list[object] = []
        peer_errors = []
        for peer in PEERS.values():
            if peer is cur and (kind != "low rank" or A.size > 5e7):  # it takes minutes
                ratios.append("not run")
                continue
            peer_seconds, peer_columns = measured(peer, A, k, 2 if peer is pivoted_qr else 1)
            ratios.append(f"{peer_seconds / seconds:.2f} / {peer_seconds / estimator_seconds:.2f}")
            peer_errors.append(reconstruction_error(A, peer_columns))
        peak = max(peak_megabytes(partial(method, A, k)) for method in (ours, estimator))
        error = reconstruction_error(A, columns) / min(peer_errors)
        rows.append([f"{kind} {m}×{n}", k, seconds, target, *ratios, error, peak, A.nbytes / 1e6])
    print_table(
        "Times as fast as each peer, function / estimator (target against CUR: 10x)",
        ["matrix", "k", "seconds", "QR target", *PEERS, "error ratio", "peak MB", "matrix MB"],
        rows,
    )


def wide() -> None:
    rows = []
    for kind in ["low rank", "clustered", "uneven", "Gaussian"]:
        A = generated(kind, 200, 10_000, 50)
        seconds, columns = measured(ours, A, 50, 3)
        qr_seconds, qr_columns = measured(pivoted_qr, A, 50, 3)
        start = best_time(partial(select_columns, A, 50, start="pivoting", max_swaps=0))
        error = reconstruction_error(A, columns) / reconstruction_error(A, qr_columns)
        rows.append([kind, seconds, seconds / qr_seconds, start / qr_seconds, error])
    header = ["matrix", "seconds", "time ratio", "pivoting start alone", "error ratio"]
    print_table("Wide, 200×10,000 with k = 50: time and error over pivoted QR's", header, rows)


def swap_time() -> None:
    def thirty_swaps(subset: Subset) -> None:
        for turn in range(30):
            gains, candidates = subset.gains(subset.candidates())
            subset.swap(turn % 20, candidates[gains[turn % 20].argmax()])
            subset.has_lost_digits()
        subset.refactor()

    rows = []
    for m in [1000, 10_000, 100_000]:
        route = quickest_route(Problem(generated("clustered", m, 200, 20)), 20)
        subset = Subset(route, list(range(20)), 20)
        rows.append([m, best_time(partial(thirty_swaps, subset), 20) / 30 * 1e6])
    print_table("One sweep and swap, n = 200 and k = 20 (target: flat)", ["rows", "µs"], rows)


def other_shapes(full: bool) -> None:
    def row(name: str, A: Any, k: int) -> list[object]:
        run = partial(ours, A, k)
        return [f"{name} {A.shape[0]}×{A.shape[1]}", k, best_time(run, 1), peak_megabytes(run)]

    rng, size = np.random.default_rng(0), 10 if full else 1
    faint = generated("Gaussian", 20_000, 20, 0) @ rng.standard_normal((20, 200))
    rows = [
        row("noise of 1e-9", faint + 1e-9 * rng.standard_normal(faint.shape), 20),
        row("wide", generated("clustered", 200, 20_000, 20), 20),
    ]
    for m, n in [(100_000 * size, 500), (1000, 20_000 * size), (10_000 * size, 10_000)]:
        rows.append(row("sparse", sparse.random(m, n, 0.002, "csr", random_state=rng), 20))
    with tempfile.TemporaryDirectory() as folder:
        mapped = np.memmap(Path(folder) / "A", np.float32, "w+", shape=(500_000 * size, 100))
        rng.random(dtype=np.float32, out=mapped)
        rows.append(row("float32 memory map", mapped, 20))
        del mapped  # Windows cannot remove a file that is still mapped
    print_table("Other inputs", ["matrix", "k", "seconds", "peak MB"], rows)


def main(full: bool = False) -> None:
    optimum_found()
    error_against_peers()
    speed(full)
    wide()
    swap_time()
    other_shapes(full)
    selection_for_a_target.main(full)


if __name__ == "__main__":
    main("--full" in sys.argv)
