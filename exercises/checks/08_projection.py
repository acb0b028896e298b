"""Exercises on projection and on scoring a set of columns."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
from numpy.random import Generator

from course_lib.checks import Exercise, Mistake
from course_lib.checks.problems import selection_problems
from course_lib.textbook import Array, projection


def _spans(rng: Generator) -> Iterator[tuple[Array]]:
    yield (np.array([[1.0, 1.0], [1.0, 2.0], [1.0, 6.0]]),)
    for m, n, scale in [(7, 3, 1), (5, 1, 1), (12, 5, 1e4), (25, 6, 1)]:
        yield (scale * rng.normal(1, 2, (m, n)),)


projector = Exercise(
    "projector(X)",
    inputs=_spans,
    reference=projection.projector,
    hints=[
        "The shadow of y is Xθ*. Put in the θ* of the normal equation, and see what multiplies y.",
        "`np.linalg.solve(M, B)` gives M⁻¹B, and B may be a matrix.",
    ],
    mistakes=[
        Mistake(
            "the pseudoinverse",
            "This is the pseudoinverse: it turns y into coefficients. A projector turns y into "
            "predictions, so it must be m × m. One factor is missing.",
            lambda X: np.linalg.solve(X.T @ X, X.T),
        ),
        Mistake(
            "XXᵀ",
            "XXᵀ is a projector only when the columns are orthogonal and of length 1. For other "
            "columns, something must go in the middle.",
            lambda X: X @ X.T,
        ),
        Mistake(
            "no inverse",
            "XᵀX is in the right place, but it multiplies where it should divide.",
            lambda X: X @ (X.T @ X) @ X.T,
        ),
        Mistake(
            "reciprocals for the inverse",
            "`1 / M` and `M**-1` take the reciprocal of each entry. The inverse of a matrix is "
            "something else.",
            lambda X: X @ (1 / (X.T @ X)) @ X.T,
        ),
        Mistake(
            "one column at a time",
            "This adds up the shadows on each column separately, which counts twice whatever the "
            "columns have in common. It would be right for orthogonal columns.",
            lambda X: X / np.sum(X**2, axis=0) @ X.T,
        ),
        Mistake(
            "factors in the wrong order",
            "This is the small identity matrix: (XᵀX)⁻¹ has met XᵀX and cancelled it. The result "
            "should be m × m.",
            lambda X: np.eye(X.shape[1]),
        ),
        Mistake(
            "the residual maker",
            "This matrix keeps the residual and throws away the shadow. You want the opposite.",
            lambda X: np.eye(len(X)) - projection.projector(X),
        ),
    ],
)


def _subsets(rng: Generator) -> Iterator[tuple[Array, list[int]]]:
    yield np.array([[3.0, 0.0, 3.0], [0.0, 2.0, 2.0], [0.0, 0.0, 1.0]]), [0]
    for A, k in selection_problems(rng):
        yield A, [int(j) for j in rng.choice(A.shape[1], k, replace=False)]
    for m, n, k, scale in [(16, 12, 6, 1e5), (7, 4, 2, 0.03)]:
        yield scale * rng.normal(size=(m, n)), rng.choice(n, k, replace=False).tolist()
    # Exactly dependent, so that no wrong answer's result is left to rounding.
    yield np.array([[1.0, 2.0, 0.0, 1.0], [0.0, 0.0, 1.0, 2.0], [0.0, 0.0, 0.0, 3.0]]), [0, 1]
    yield np.array([[1.0, 0, 1, 2], [0, 1, 1, 1], [0, 0, 0, 3], [0, 0, 0, 1]]), [0, 1, 2]


def _residual(A: Array, C: Array) -> Array:
    return A - C @ np.linalg.lstsq(C, A)[0]


reconstruction_error = Exercise(
    "reconstruction_error(A, columns)",
    inputs=_subsets,
    reference=projection.reconstruction_error,
    forbidden=("explained_energy", "brute_force", "select_columns"),
    hints=[
        "`A[:, columns]` is C. You need the shadow of every column of A on the span of C.",
        "`np.linalg.lstsq(C, A)[0]` runs all n regressions at once, even for dependent columns.",
        "Subtract the rebuilt matrix from A, square every entry, and add them all up.",
    ],
    mistakes=[
        Mistake(
            "the norm for its square",
            "This is the Frobenius norm of the residual. The error is its square.",
            lambda A, S: projection.reconstruction_error(A, S) ** 0.5,
        ),
        Mistake(
            "a mean for the sum",
            "The squared residuals are averaged. Unlike the cost J, this error is a plain total.",
            lambda A, S: projection.reconstruction_error(A, S) / A.size,
        ),
        Mistake(
            "the explained energy",
            "This is the energy that the columns explain. The error is what they leave over.",
            lambda A, S: np.sum(A**2) - projection.reconstruction_error(A, S),
        ),
        Mistake(
            "rows for columns",
            "`A[columns]` takes rows. To take columns, the list goes after a comma.",
            lambda A, S: np.sum(_residual(A, A[S]) ** 2),
        ),
        Mistake(
            "the spectral norm",
            "For a matrix, `norm(E, 2)` is the largest singular value. The Frobenius norm takes "
            "in every entry, and is what `norm` gives by default.",
            lambda A, S: np.linalg.norm(_residual(A, A[:, S]), 2) ** 2,
        ),
        Mistake(
            "only the last column",
            "Only the last column's residual is counted. Does your loop add to the total, or "
            "overwrite it?",
            lambda A, S: np.sum(_residual(A, A[:, S])[:, -1] ** 2),
        ),
        Mistake(
            "the second result of lstsq",
            "Right for independent columns. For dependent ones the second result of `lstsq` is "
            "empty, and its sum is 0. Work out the residuals from the coefficients.",
            lambda A, S: np.linalg.lstsq(A[:, S], A)[1].sum(),
        ),
        Mistake(
            "no regression",
            "This counts every unchosen column as lost altogether. Part of each can be rebuilt "
            "from the chosen ones.",
            lambda A, S: np.sum(np.delete(A, S, axis=1) ** 2),
        ),
        Mistake(
            "inverting a singular matrix",
            "Right for independent columns, but CᵀC has no inverse when one chosen column is a "
            "multiple of another. Which numpy solver accepts such columns?",
            lambda A, S: np.sum((A - projection.projector(A[:, S]) @ A) ** 2),
        ),
        Mistake(
            "plain QR on dependent columns",
            "Right for independent columns, but too low for dependent ones: `qr` always returns k "
            "directions, and invents those that the columns do not supply.",
            lambda A, S: np.sum(A**2) - projection.explained_energy(A, S),
        ),
    ],
)


def _spectra(rng: Generator) -> Iterator[tuple[Array, int]]:
    yield np.diag([3.0, 5.0, 1.0, 2.0]), 2
    yield from selection_problems(rng)
    for m, n, k, scale in [(12, 16, 7, 1e5), (7, 4, 3, 0.03)]:
        yield scale * rng.normal(size=(m, n)), k


svd_floor = Exercise(
    "svd_floor(A, k)",
    inputs=_spectra,
    reference=projection.svd_floor,
    hints=[
        "`np.linalg.svd(A, compute_uv=False)` gives the singular values, largest first.",
        "The best rank-k matrix keeps the first k. Each one that it drops costs its square.",
    ],
    mistakes=[
        Mistake(
            "the norm for its square",
            "This is the square root of the floor. All errors in this part are squared.",
            lambda A, k: projection.svd_floor(A, k) ** 0.5,
        ),
        Mistake(
            "no square",
            "The right singular values are added, but energy is a sum of squares.",
            lambda A, k: np.sum(np.linalg.svdvals(A)[k:]),
        ),
        Mistake(
            "square of the sum",
            "The singular values are added first and squared after. Square each one.",
            lambda A, k: np.sum(np.linalg.svdvals(A)[k:]) ** 2,
        ),
        Mistake(
            "the head for the tail",
            "This is the energy that the top k singular values keep. The floor is what they lose.",
            lambda A, k: np.sum(np.linalg.svdvals(A)[:k] ** 2),
        ),
        Mistake(
            "one too many kept",
            "This is the floor for k + 1. The formula counts from σ₁, and Python from 0.",
            lambda A, k: projection.svd_floor(A, k + 1),
        ),
        Mistake(
            "one too few kept",
            "This is the floor for k − 1. How many singular values does your slice skip?",
            lambda A, k: projection.svd_floor(A, k - 1),
        ),
        Mistake(
            "only the next singular value",
            "Only the largest of the dropped singular values is counted. All of them are lost.",
            lambda A, k: np.linalg.svdvals(A)[k] ** 2,
        ),
    ],
)


def _searches(rng: Generator) -> Iterator[tuple[Array, int]]:
    yield np.array([[2.0, 7.0, 0.0], [2.0, 0.0, 6.0], [1.0, 0.0, 0.0]]), 2
    # Here the longest columns, the best single columns and the best pair are all different.
    yield np.array([[0.0, 6, 5, 5, 0, 0], [0, 1, 0, 2, 4, 5], [5.5, 0, 1, 0, 3, -1]]), 2
    yield from selection_problems(rng)
    # On this draw, swaps from the greedy or the pivoting start miss the best set.
    A = np.random.RandomState(2991).normal(size=(5, 7))
    yield 1e6 * A, 3
    yield 0.01 * A[:, ::-1], 3


def _errors(A: Array, k: int) -> dict[tuple[int, ...], float]:
    subsets = combinations(range(A.shape[1]), k)
    return {subset: projection.reconstruction_error(A, list(subset)) for subset in subsets}


def _best_alone(A: Array, k: int) -> list[int]:
    return np.argsort(list(_errors(A, 1).values()))[:k].tolist()


brute_force = Exercise(
    "brute_force(A, k)",
    inputs=_searches,
    reference=projection.brute_force,
    unordered=True,
    forbidden=("select_columns",),
    hints=[
        "`combinations(range(n), k)` yields every subset once, as a tuple. Here n is `A.shape[1]`.",
        "Score each with `reconstruction_error(A, list(subset))`, and keep the lowest so far.",
    ],
    mistakes=[
        Mistake(
            "the worst subset",
            "This subset has the highest error. Explained energy should be high, and error low.",
            lambda A, k: list(max(_errors(A, k).items(), key=lambda pair: pair[1])[0]),
        ),
        Mistake(
            "the last subset",
            "This is always the last subset tried. Is the lowest error so far ever updated?",
            lambda A, k: list(range(A.shape[1]))[-k:],
        ),
        Mistake(
            "the error for the subset",
            "That is the lowest error. Return the columns that reach it.",
            lambda A, k: min(_errors(A, k).values()),
        ),
        Mistake(
            "the subset with its error",
            "The subset is right, but its error comes back with it. Return the subset alone.",
            lambda A, k: min(_errors(A, k).items(), key=lambda pair: pair[1]),
        ),
        Mistake(
            "the columns for their indices",
            "These are the right columns themselves. Return their indices.",
            lambda A, k: A[:, projection.brute_force(A, k)],
        ),
        Mistake(
            "the longest columns",
            "These are the k longest columns, which may all say the same thing. Score whole sets.",
            lambda A, k: np.argsort(-np.sum(A**2, axis=0))[:k],
        ),
        Mistake(
            "the best single columns",
            "These are the k columns that do best alone. They may explain the same thing, so "
            "score whole sets.",
            _best_alone,
        ),
        Mistake(
            "rows for columns",
            "The subsets are drawn from as many indices as A has rows. `len(A)` counts rows.",
            lambda A, k: min(
                map(list, combinations(range(len(A)), k)),
                key=lambda subset: projection.reconstruction_error(A, subset),
            ),
        ),
    ],
)


def _sets_to_share(rng: Generator) -> Iterator[tuple[Array, list[int]]]:
    yield np.array([[3.0, 0.0, 3.0], [0.0, 2.0, 2.0], [0.0, 0.0, 1.0]]), [0]
    for m, n, k, scale in [(9, 6, 3, 1), (5, 8, 2, 1e4), (14, 4, 1, 0.01), (7, 7, 4, 1)]:
        A = scale * rng.normal(1, 2, (m, n)) * rng.uniform(0.5, 3, n)
        yield A, rng.choice(n, k, replace=False).tolist()


def _explained(A: Array, columns: list[int]) -> Array:
    return np.sum((A - _residual(A, A[:, columns])) ** 2, axis=0)


rebuilt_shares = Exercise(
    "rebuilt_shares(A, columns)",
    inputs=_sets_to_share,
    practice=True,
    hints=[
        "Step 2 is like `X @ theta`. Here the features are `C`, and each target has its own "
        "column of coefficients.",
        "Step 4 needs one energy for each column of `A`. Step 3 shows how to get those.",
        "Divide `explained` by `np.sum(A**2, axis=0)`, and remember the `return`.",
    ],
    mistakes=[
        Mistake(
            "the residual for the projection",
            "These are the shares that are lost. In step 2, `rebuilt` is the fit itself, not what "
            "the fit leaves.",
            lambda A, S: 1 - _explained(A, S) / np.sum(A**2, axis=0),
        ),
        Mistake(
            "the energy of the whole table",
            "Step 4 divides by the energy of all of A. Each column needs its own: give the sum an "
            "`axis`.",
            lambda A, S: _explained(A, S) / np.sum(A**2),
        ),
        Mistake(
            "the length for the energy",
            "Step 4 divides by each column's length. Its energy is the length squared.",
            lambda A, S: _explained(A, S) / np.linalg.norm(A, axis=0),
        ),
        Mistake(
            "not divided",
            "These are the explained energies of step 3. Step 4 must turn them into shares.",
            _explained,
        ),
    ],
)
