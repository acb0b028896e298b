"""Facts about single columns, right in any units."""

import numpy as np
from numpy.typing import NDArray

from course_lib.precision import EPS, rounding_share
from course_lib.textbook import Array


def binary_scales(A: Array) -> Array:
    """The power of two that brings each column's peak into [1, 2). Dividing by it is exact."""
    return np.ldexp(0.5, np.frexp(np.abs(A).max(axis=0))[1])


def lengths(A: Array) -> Array:
    """The length of each column, even where its squares would overflow or vanish."""
    scales = binary_scales(A)
    return np.linalg.norm(A / scales, axis=0) * scales


def is_constant(A: Array, epsilon: Array | float = EPS) -> NDArray[np.bool_]:
    """Which columns vary by no more than a few roundings, at the precision `epsilon`."""
    top, bottom = A.max(axis=0), A.min(axis=0)
    rounding = rounding_share(epsilon) * np.abs(top)
    constant = top - bottom <= 8 * rounding
    for j in np.flatnonzero(constant & (top > bottom)):
        constant[j] = np.std((A[:, j] - top[j]) / rounding[j]) <= 1
    return constant


def ones_columns(A: Array) -> list[int]:
    """The positions of the columns that hold nothing but ones."""
    return [j for j in np.flatnonzero(A[0] == 1).tolist() if (A[:, j] == 1).all()]


def intercept_column(X: Array) -> list[int]:
    """The position of the first column of ones, in a list that is empty if there is none."""
    return ones_columns(X)[:1]


def centre(A: Array, epsilon: Array | float = EPS) -> tuple[Array, Array]:
    """A less its column means, and those means. A constant column becomes exactly zero."""
    mean = A[0] + (A - A[0]).mean(axis=0)  # summing differences keeps a large offset harmless
    return np.where(is_constant(A, epsilon), 0.0, A - mean), mean
