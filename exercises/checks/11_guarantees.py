"""Exercises on what is guaranteed."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.linalg import pinv
from numpy.random import Generator

from course_lib.checks import Exercise, Mistake
from course_lib.checks.problems import selection_problems
from course_lib.textbook import Array, guarantees
from course_lib.textbook.greedy import deflate
from course_runtime.checker.comparison import form, numbers

leverage_scores = Exercise(
    "leverage_scores(A, k)",
    inputs=lambda rng: [*selection_problems(rng), (1e4 * rng.normal(size=(15, 12)), 7)],
    reference=guarantees.leverage_scores,
    hints=[
        "`np.linalg.svd(A)` returns three things. The right singular vectors are the rows of the "
        "third, with the most important first.",
        "Keep k of those rows. Column j of what you kept is v_j. Your scores should add up to k.",
    ],
    mistakes=[
        Mistake(
            "rows for columns",
            "These are the scores of the rows of `A`, from the left singular vectors.",
            lambda A, k: guarantees.leverage_scores(A.T, k),
        ),
        Mistake(
            "Vh taken for V",
            "numpy returns V transposed, so the singular vectors are its rows, not its columns.",
            lambda A, k: np.sum(np.linalg.svd(A).Vh[:, :k] ** 2, axis=1),
        ),
        Mistake(
            "the thin Vh taken for V",
            "numpy returns V transposed: you keep k of its columns where you need k of its rows.",
            lambda A, k: np.sum(np.linalg.svd(A, full_matrices=False).Vh[:, :k] ** 2, axis=1),
        ),
        Mistake(
            "the norm for its square",
            "These are the lengths of the v_j. A score is a squared length.",
            lambda A, k: np.sqrt(guarantees.leverage_scores(A, k)),
        ),
        Mistake(
            "all the singular vectors",
            "Every score is 1, because all n singular vectors are used. Keep only the top k.",
            lambda A, k: np.ones(A.shape[1]),
        ),
        Mistake(
            "divided by k",
            "These add up to 1, which suits sampling. Here the scores should add up to k.",
            lambda A, k: guarantees.leverage_scores(A, k) / k,
        ),
        Mistake(
            "summed along the wrong axis",
            "This gives k ones, the lengths of the singular vectors. Sum the other way.",
            lambda A, k: np.ones(k),
        ),
    ],
)


def _returns_grow(value: Any, factor: float) -> str | None:
    A = numbers(value)
    if A is None or A.ndim != 2 or A.shape[1] != 3:
        return f"It returns {form(value)}, where a matrix with 3 columns is expected."
    if not np.isfinite(A).all() or not A[:, :2].any(axis=0).all():
        return "The entries must be finite, and neither column 0 nor column 1 may be all zeros."
    E = deflate(A, 0)
    if np.linalg.norm(E[:, 1]) <= 1e-12 * np.linalg.norm(A[:, 1]):
        return "Column 1 is parallel to column 0, or within rounding of it, so it adds nothing."
    alone, after = (np.sum((W[:, 1] @ W) ** 2) / np.sum(W[:, 1] ** 2) for W in (A, E))
    if after >= factor * alone * (1 - 1e-9):
        return None
    return (
        f"Column 1 adds {alone:.4g} alone and {after:.4g} after column 0. That is "
        f"{after / alone:.3g} times as much, and it should be at least {factor:g} times."
    )


growing_returns = Exercise(
    "growing_returns(factor)",
    inputs=lambda rng: [(2.0,), (10.0,), (float(rng.integers(50, 200)),), (10_000.0,)],
    verify=_returns_grow,
    hints=[
        "Two rows are enough. Alone, column 1 collects the shadows on its own direction. After "
        "column 0, it collects those on the direction at right angles to column 0.",
        "Column 2 should have a long shadow on the second of those directions, and none on the "
        "first. Chapter 11's first demo lets you look for the angle.",
        "Keep the columns (1, 0) and (1, 1), and put column 2 at right angles to column 1. Work "
        "out both gains in terms of its length. How must that length depend on `factor`?",
    ],
    mistakes=[
        Mistake(
            "the chapter's matrix",
            "This is the chapter's example, where the return grows only from 4.5 to 5. What made "
            "it grow at all? Make that effect stronger.",
            lambda factor: np.array([[1.0, 1, 0], [0, 1, 2]]),
        ),
        Mistake(
            "only column 2 grows",
            "A longer column 2 also has a longer shadow on column 1 itself, so the ratio never "
            "reaches 2. Something must turn as well.",
            lambda factor: np.array([[1.0, 1, 0], [0, 1, factor]]),
        ),
    ],
)


def _trades(rng: Generator) -> Iterator[tuple[Array, Array, int]]:
    yield np.array([[0.0, 0], [-3, 4]]), np.array([[0.8], [0.6]]), 0
    for m, n, k, scale in [(4, 5, 2, 1), (3, 7, 1, 0.05), (6, 6, 3, 1e4), (14, 11, 5, 1)]:
        A, V = scale * rng.normal(size=(m, n)), np.linalg.qr(rng.normal(size=(n, k))).Q
        yield A - A @ V @ V.T, V, int(rng.integers(1, n))


def _trade(
    E: Array, V: Array, j: int, power_in_E: int = 2, power_in_V: int = 2
) -> tuple[Array, Array]:
    """One trade, where each update divides c by its own power of the length of v_j."""
    dots, length = V @ V[j], np.linalg.norm(V[j])
    return (
        E - np.outer(E[:, j], dots / length**power_in_E),
        V - np.outer(dots / length**power_in_V, V[j]),
    )


trade_once = Exercise(
    "trade_once(E, V, j)",
    inputs=_trades,
    practice=True,
    hints=[
        "Column j of the new E is `E[:, j] - c[j] * E[:, j]`. What must `c[j]` be?",
        "In the example, entry 0 of `V @ v` is 0.64. What does the code divide it by?",
        "Compare the line that computes c with chapter 11b's formula. Look at the denominator.",
    ],
    mistakes=[
        Mistake(
            "the length for its square",
            "The bug is still there. Look at the line that computes c: `c[j]` should be 1.",
            partial(_trade, power_in_E=1, power_in_V=1),
        ),
        Mistake(
            "c not scaled",
            "Now c is not divided by anything, so `c[j]` is the leverage. It should be 1.",
            partial(_trade, power_in_E=0, power_in_V=0),
        ),
        Mistake(
            "only E corrected",
            "The new E is right, but row j of the new V is not zero. Correct c itself, so that "
            "both updates use it.",
            partial(_trade, power_in_V=1),
        ),
        Mistake(
            "column j set to zero",
            "Setting column j to zero hides the symptom, but the other columns are still wrong. "
            "Look at the line that computes c.",
            lambda E, V, j: (
                _trade(E, V, j, 1, 1)[0] * (np.arange(len(V)) != j),
                _trade(E, V, j, 1, 1)[1],
            ),
        ),
    ],
)


def _many_picks(rng: Generator) -> Iterator[tuple[Array, int]]:
    """The usual problems, and then some with enough picks for a missed update to show."""
    yield from selection_problems(rng)
    for m, n, k, scale in [(14, 20, 9, 1), (25, 16, 10, 1e6), (12, 24, 8, 0.01)]:
        yield scale * rng.normal(size=(m, n)), k
    # On this draw the last column is picked, though it is short and has very little leverage.
    yield np.random.RandomState(5).normal(size=(6, 7)) * [1, 1, 1, 1, 1, 1, 0.02], 3


def _selection(A: Array, k: int, fault: str) -> list[int]:
    V = np.linalg.svd(A).Vh[:k].T
    E, columns = A if fault == "E starts as A" else A - A @ V @ V.T, []
    for _ in range(k):
        weights = np.sum(V**2, axis=1)
        prices = np.sum(E**2, axis=0) / (1 if fault == "no leverage" else weights)
        prices = -prices if fault == "dearest" else prices
        j = int(np.argmin(np.where(weights > 1e-14, prices, np.inf)))
        columns.append(j)
        c = V @ V[j] / weights[j]
        E = E if fault == "E still" else E - np.outer(E[:, j], c)
        V = V if fault == "V still" else V - np.outer(c, V[j])
    return columns


guaranteed_selection = Exercise(
    "guaranteed_selection(A, k)",
    inputs=_many_picks,
    reference=guarantees.guaranteed_selection,
    forbidden=("select_columns",),
    hints=[
        "In each round, compute all n leverages and all n prices from the current V and E. Here "
        "v_j is `V[j]` and E_j is `E[:, j]`.",
        "A chosen column has leverage 0 and price 0/0. Start from an array of `np.inf`, and fill "
        "in prices only where the leverage is above 1e-14.",
        "Both updates are `np.outer` products with the same c, which has shape (n,). To test them: "
        "the leverages should add up to one less after each round.",
    ],
    mistakes=[
        Mistake(
            "the highest leverage scores",
            "These are the k highest leverage scores, which can all be of one kind. Each pick "
            "should go by price, and should change the prices of the rest.",
            lambda A, k: np.argsort(-guarantees.leverage_scores(A, k))[:k],
        ),
        Mistake(
            "the dearest column",
            "It picks the highest price. The price is what a pick adds to the error.",
            partial(_selection, fault="dearest"),
        ),
        Mistake(
            "leverage ignored",
            "It picks the shortest residual. The price also depends on the column's leverage.",
            partial(_selection, fault="no leverage"),
        ),
        Mistake(
            "E starts as A",
            "E starts as the whole of A, as in chapter 9. Here it starts as what the SVD misses.",
            partial(_selection, fault="E starts as A"),
        ),
        Mistake(
            "E not updated",
            "The first pick is right, but later ones go by the first E. Each trade changes it.",
            partial(_selection, fault="E still"),
        ),
        Mistake(
            "sorted",
            "The right columns, but sorted. Return them in the order in which they were picked.",
            lambda A, k: sorted(guarantees.guaranteed_selection(A, k)),
        ),
        Mistake(
            "an index twice",
            "One column is picked again and again. Its residual is now zero, so its leverage must "
            "fall to zero too. Check c and the update of V, and skip columns with no leverage.",
            partial(_selection, fault="V still"),
        ),
    ],
)


def _columns_and_rows(rng: Generator) -> Iterator[tuple[Array, list[int], list[int]]]:
    for A, k in selection_problems(rng):
        rows, columns = (rng.permutation(size)[:k].tolist() for size in A.shape)
        yield A, columns, rows
    yield rng.normal(size=(7, 6)), [4, 1], [5, 0, 2]
    yield 100 * rng.normal(size=(12, 14)), [13, 0, 6, 2, 9], [11, 3]


cur_core = Exercise(
    "cur_core(A, columns, rows)",
    inputs=_columns_and_rows,
    reference=guarantees.cur_core,
    hints=[
        "C is `A[:, columns]` and R is `A[rows]`. What shape must U have to fit between them?",
        "It takes two regressions. `np.linalg.pinv(C) @ A` gives the coefficients X with A ≈ CX. "
        "Then rebuild the rows of X from the rows of R, by a pseudoinverse on the right.",
    ],
    mistakes=[
        Mistake(
            "the crossing inverted",
            "This inverts the block where the rows and columns cross. That looks at those entries "
            "alone, while the best U takes the whole of A into account.",
            lambda A, columns, rows: pinv(A[rows][:, columns]),
        ),
        Mistake(
            "transposes for pseudoinverses",
            "A transpose undoes a matrix only if its columns are orthonormal, and real "
            "columns are not.",
            lambda A, columns, rows: A[:, columns].T @ A @ A[rows].T,
        ),
        Mistake(
            "CX only",
            "This is the X of A ≈ CX. The chosen rows have not been used yet.",
            lambda A, columns, rows: pinv(A[:, columns]) @ A,
        ),
        Mistake(
            "the whole product",
            "This is the approximation CUR itself. Return only the small matrix in the middle.",
            lambda A, columns, rows: (
                A[:, columns] @ guarantees.cur_core(A, columns, rows) @ A[rows]
            ),
        ),
    ],
)
