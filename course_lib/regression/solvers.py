"""Direct solvers: the normal equation, least squares for any X, and a fit by blocks of rows."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import lapack

from course_lib.precision import data_precision
from course_lib.regression.columns import binary_scales
from course_lib.regression.dependence import (
    Dependence,
    find_dependence,
    row_space,
    warn_of_lost_powers,
)
from course_lib.regression.diagnostics import diagnose
from course_lib.regression.factorizations import SMALL, cholesky, quick_fit, solve_gram, triangle
from course_lib.textbook import Array
from course_lib.validation import as_array, as_problem, column_labels, in_column_order

# Past this condition number of the scaled XᵀX, fewer than about six digits of theta are right.
TRUSTED_CONDITION = 1e10


def normal_equation(X: ArrayLike, y: ArrayLike) -> Array:
    """Solve XᵀXθ = Xᵀy, or raise a LinAlgError that names the columns which prevent it."""
    matrix, y = as_problem(X, y)
    scales, y_scale = binary_scales(matrix), binary_scales(y)
    scaled = matrix / scales
    gram = scaled.T @ scaled
    R = cholesky(gram, data_precision(X, matrix) ** 2 * gram.diagonal(), TRUSTED_CONDITION)
    if R is not None and len(scaled) >= len(R):
        return solve_gram(R, (y / y_scale) @ scaled) * y_scale / scales
    causes = [finding.text for finding in diagnose(X).findings if finding.kind != "scale"]
    raise np.linalg.LinAlgError(
        " ".join(["XᵀX is singular, or too nearly so to trust the normal equation.", *causes[:3]])
        + " least_squares(X, y) accepts any X."
    )


def least_squares(X: ArrayLike, y: ArrayLike) -> Array:
    """The theta of least cost, for any X. Where there are many, the shortest.

    A large, well-conditioned problem goes by Cholesky with one correction. Any other goes by QR,
    with corrections computed in extra precision.
    """
    matrix, y = as_problem(X, y, finite=False)
    epsilon = data_precision(X, matrix)
    if matrix.size > SMALL and (fit := quick_fit(matrix, y, epsilon)):
        return fit[1]
    theta, dependence = qr_fit(as_array(X, "X", 2), y, epsilon)
    warn_of_lost_powers(dependence, matrix, column_labels(X), len(y))
    return theta


def fit_by_blocks(blocks: Iterable[tuple[ArrayLike, ArrayLike]]) -> Array:
    """Least squares over pairs (X, y) of rows, in one pass, holding one pair at a time."""
    triangles: list[Array] = []
    labels, count = None, 0
    for number, block in enumerate(blocks):
        try:
            X, y = block
            X = in_column_order(X, labels, "X")
            matrix, y = as_problem(X, y)
        except (TypeError, ValueError) as error:
            raise ValueError(f"Block {number} of blocks is no valid pair (X, y): {error}") from None
        rows = np.asfortranarray(np.column_stack([matrix, y]))
        if number == 0:
            recent, low, high, epsilon = rows[:0], rows[0], rows[0], np.zeros(matrix.shape[1])
        if len(epsilon) != matrix.shape[1]:
            raise ValueError(f"Block {number} of blocks does not have the columns of block 0.")
        labels, count = labels or column_labels(X), count + len(rows)
        low, high = np.minimum(low, rows.min(axis=0)), np.maximum(high, rows.max(axis=0))
        epsilon = np.maximum(epsilon, data_precision(X, matrix))
        recent = triangle(np.vstack([recent, triangle(rows)]))
        if number % 256 == 0:  # merging in two stages keeps rounding from passing for rank
            triangles, recent = [triangle(np.vstack([*triangles, recent]))], rows[:0]
    if not triangles:
        raise ValueError("blocks has no rows.")
    summary = np.vstack([*triangles, recent])
    theta, dependence = qr_fit(summary[:, :-1], summary[:, -1], epsilon)
    warn_of_lost_powers(dependence, np.array([low[:-1], high[:-1]]), labels, count)
    return theta


def qr_fit(X: Array, y: Array, epsilon: Array) -> tuple[Array, Dependence]:
    """The shortest least-squares solution, and the relations found among the columns."""
    A = np.empty((len(X), X.shape[1] + 1), order="F")
    A[:, :-1], A[:, -1] = X, y
    scales = binary_scales(A)
    A /= scales
    R = triangle(A)
    basis, others, weights = find_dependence(R[:, :-1], epsilon)
    dependence = Dependence(basis, others, weights * scales[others] / scales[basis, None])
    theta = np.zeros(X.shape[1])
    if len(others):
        A, R = A[:, [*basis, -1]], triangle(R[:, [*basis, -1]])
    if len(basis):
        theta[basis] = _solve_and_refine(A, R) * scales[-1] / scales[basis]
    if len(others):
        Q = row_space(dependence)
        theta = Q @ (theta @ Q)
    return theta, dependence


def _solve_and_refine(A: Array, R: Array) -> Array:
    """Theta for A = [X y] with triangle R, where X has full rank and A's entries are below 2."""
    p = A.shape[1] - 1
    R, theta = R[:p, :p], lapack.dtrtrs(R[:p, :p], R[:p, p])[0]
    # Sums of products of numbers this short are exact; what is left over is small.
    bits = (52 - max(A.shape).bit_length()) // 2
    head = _leading_bits(A, 2.0, bits)
    tail = A - head
    for _ in range(4):
        exact, rest = _split_product(head, tail, np.append(-theta, 1), bits)
        residual = exact + rest
        rounded_off = (exact - residual) + rest
        exact, rest = _split_product(head.T, tail.T, residual, bits)
        correction = solve_gram(R, (exact + (rest + rounded_off @ A))[:p])
        theta += correction
        if (np.abs(correction) <= 1e-11 * np.abs(theta)).all():
            break
    return theta


def _split_product(head: Array, tail: Array, v: Array, bits: int) -> tuple[Array, Array]:
    """(head + tail) @ v, as a part free of rounding error and a small remainder."""
    v_head = _leading_bits(v, np.abs(v).max(), bits)
    return head @ v_head, head @ (v - v_head) + tail @ v


def _leading_bits(values: Array, peak: float, bits: int) -> Array:
    """Round to `bits` binary places below `peak`, by adding and removing a large number."""
    large = math.ldexp(1.5, math.frexp(peak)[1] + 52 - bits)
    return (values + large) - large
