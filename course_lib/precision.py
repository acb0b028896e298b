"""How precise the data are, which decides what counts as rounding error and what as rank."""

from typing import Any

import numpy as np

from course_lib.textbook import Array

EPS = float(np.finfo(np.float64).eps)
# A few hundred roundings. It does not grow with the rows: more data must not lower the rank.
RANK_TOLERANCE = 1e-13


def precision(values: Any) -> Array:
    """Machine epsilon for the type of each column: 1.2e-7 for float32, and at best float64's."""
    if hasattr(values, "iterrows"):
        return np.array([_epsilon(dtype) for dtype in values.dtypes])
    if isinstance(values, np.ndarray) and getattr(values, "epsilon", None) is not None:
        return values.epsilon.copy()  # type: ignore[attr-defined]
    array = values if hasattr(values, "dtype") else np.asarray(values)
    return np.full(array.shape[1] if array.ndim > 1 else 1, _epsilon(array.dtype))


def data_precision(values: Any, table: Array) -> Array:
    """The `precision` of `values`, whose numbers are `table`. Small whole numbers are exact."""
    epsilon, first = precision(values), 0
    whole = np.flatnonzero(epsilon > EPS)
    while len(whole) and first < len(table):  # by blocks, since most columns fail at once
        block = table[first : first + 8 + 8192 // len(whole), whole]
        whole = whole[((block.round() == block) & (abs(block) <= 2 / epsilon[whole])).all(axis=0)]
        first += len(block)
    epsilon[whole] = EPS
    return epsilon


def rounding_share(epsilon: Array | float) -> Array:
    """The share of a column's length that may be rounding error, at the precision `epsilon`."""
    return np.maximum(2 * epsilon, 4 * EPS)


def _epsilon(dtype: Any) -> float:
    dtype = getattr(dtype, "numpy_dtype", getattr(dtype, "subtype", dtype))  # pandas' own types
    narrow = getattr(dtype, "kind", "") == "f" and dtype.itemsize < 8
    return float(np.finfo(dtype).eps) if narrow else EPS
