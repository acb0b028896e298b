"""Two ways to a small triangle R with RᵀR = XᵀX: QR is always safe, Cholesky is quicker."""

from typing import Any

import numpy as np
from scipy.linalg import blas, lapack

from course_lib.textbook import Array

# Up to this condition number of the scaled XᵀX, one correction makes Cholesky as accurate as QR.
QUICK_CONDITION = 1e6
# Up to this many entries, the most careful route is quick enough.
SMALL = 5_000


def triangle(A: Array) -> Array:
    """The R of A = QR. Blocks of rows stay in the cache, and keep rounding from piling up."""
    block = max(1024, 16 * A.shape[1])
    if len(A) > block:
        return triangle(np.vstack([triangle(A[i : i + block]) for i in range(0, len(A), block)]))
    size = min(A.shape)
    return np.triu(lapack.dgeqrt(min(size, 32), A)[0][:size])


def cholesky(
    gram: Array, rounding: Array, max_condition: float = QUICK_CONDITION, lam: Any = 0.0
) -> Array | None:
    """The triangle of `gram` plus the diagonal `lam`, or None if that is too near singular.

    `rounding` is the squared rounding error in each of the vectors that made `gram`, which is
    overwritten.
    """
    length = np.sqrt(gram.diagonal() + lam)
    if not 1e-100 < length.min() <= length.max() < 1e100:  # also catches NaN and infinity in X
        return None
    gram.flat[:: len(gram) + 1] += lam
    least = max(1 / max_condition, 16 * (rounding / length**2).max())
    # Scaled to a unit diagonal, its eigenvalues lie between the least penalty and its size.
    proved = (lam / length**2).min() > least * len(gram)
    try:  # scipy has threads of its own, which would compete with numpy's
        R: Any = np.linalg.cholesky(gram.T).T
    except np.linalg.LinAlgError:
        return None
    if proved:
        return R
    norm = (np.abs(gram, out=gram) @ (1 / length) / length).max()
    return R if lapack.dpocon(R / length, norm)[0] >= least else None


def solve_gram(R: Array, b: Array) -> Array:
    """Solve RᵀR x = b."""
    return blas.dtrsv(R, blas.dtrsv(R, b, trans=True))


def quick_fit(
    X: Array, y: Array, epsilon: Array, lam: Any = 0.0, gram: Array | None = None
) -> tuple[Array, Array] | None:
    """R and theta for the penalty `lam`, by Cholesky on the shorter side of X. None if unsafe.

    `epsilon` is the precision of each column. For a tall X, `lam` may have a value for each too.
    `gram` is XᵀX or XXᵀ, whichever is smaller, if the caller has it.
    """
    (m, p), is_ridge = X.shape, np.any(lam)
    with np.errstate(all="ignore"):
        if gram is None:
            gram = X @ X.T if m < p else X.T @ X
        rounding = (epsilon.max() if m < p else epsilon) ** 2 * gram.diagonal()
        # Ridge repeats its correction, which gains three digits a time even at 1e13.
        limit = QUICK_CONDITION if not is_ridge else 1e13 if X.size > SMALL else 1e9
        R = cholesky(gram, rounding, limit, lam)
    if R is None or not 1e-100 < (max(y.max(), -y.min()) or 1) < 1e100:
        return None
    theta, weights, residual = np.zeros(p), np.zeros(min(m, p)), y
    for step in range(6):
        if m < p:  # theta = Xᵀw, where (XXᵀ + lam·I)w = y
            change = solve_gram(R, residual - lam * weights)
            weights, correction = weights + change, change @ X
        else:
            correction = solve_gram(R, residual @ X - lam * theta)
        theta += correction
        if step and (not is_ridge or np.abs(correction).max() <= 1e-9 * np.abs(theta).max()):
            return R, theta
        residual = X @ -theta
        residual += y
    return None
