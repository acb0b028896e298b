"""Batch descent without the loop, for pictures that follow a slider.

Along an eigenvector of H = XᵀX/m, a step of size α multiplies the error by 1 − αλ, so a whole run
is one cumulative product. A run that overflows gives infinite values, and no warning.
"""

import numpy as np
from numpy.typing import ArrayLike

from course_lib.textbook import Array
from course_lib.validation import as_array, as_coefficients, as_problem


def descent_path(
    X: ArrayLike, y: ArrayLike, alphas: ArrayLike, theta_0: ArrayLike | None = None
) -> Array:
    """Row t is theta after the first t of the steps `alphas`, from `theta_0` or zero.

    A table of step sizes, with one run in each row, gives one path for each run.
    """
    X, y, alphas, start = _as_run(X, y, alphas, theta_0)
    U, s, Vt = np.linalg.svd(X, full_matrices=False)
    eigenvalues = s[:, None] ** 2 / len(X)
    downhill = s * ((y - X @ start) @ U) / len(X)
    with np.errstate(all="ignore"):
        left = _error_left(eigenvalues, alphas)
        # Two forms of the same total step. The sum avoids 0/0 where an eigenvalue is nearly 0.
        summed = np.zeros_like(left)
        summed[..., 1:] = np.cumsum(alphas * left[..., :-1], axis=-1)
        flat = eigenvalues * np.abs(alphas).sum(axis=-1, keepdims=True) < 1
        total = np.where(flat, summed, (1 - left) / eigenvalues)
        path = start + total.swapaxes(-1, -2) @ (downhill[:, None] * Vt)
    return np.where(np.isnan(path), np.inf, path)


def descent_costs(
    X: ArrayLike, y: ArrayLike, alphas: ArrayLike, theta_0: ArrayLike | None = None
) -> Array:
    """The cost at each point of `descent_path`."""
    X, y, alphas, start = _as_run(X, y, alphas, theta_0)
    U, s, _ = np.linalg.svd(X, full_matrices=False)
    residual = y - X @ start
    along = residual @ U
    unexplained = np.sum((residual - U @ along) ** 2)
    with np.errstate(all="ignore"):
        left = _error_left(s[:, None] ** 2 / len(X), alphas)
        costs = (unexplained + along**2 @ left**2) / (2 * len(X))
    return np.where(np.isnan(costs), np.inf, costs)


def _error_left(eigenvalues: Array, alphas: Array) -> Array:
    """The share of the first error that remains, by run, eigenvector and step."""
    factors = 1 - eigenvalues * alphas
    left = np.ones((*factors.shape[:-1], factors.shape[-1] + 1))
    np.cumprod(factors, axis=-1, out=left[..., 1:])
    return left


def _as_run(
    X: ArrayLike, y: ArrayLike, alphas: ArrayLike, theta_0: ArrayLike | None
) -> tuple[Array, Array, Array, Array]:
    matrix, y = as_problem(X, y)
    ndim = 2 if np.ndim(alphas) > 1 else 1
    steps = as_array(alphas, "alphas", ndim) if np.size(alphas) else np.zeros(0)
    start = np.zeros(matrix.shape[1]) if theta_0 is None else as_coefficients(theta_0, "theta_0", X)
    return matrix, y, np.expand_dims(steps, -2), start
