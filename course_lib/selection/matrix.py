"""One input table: dense, sparse or memory-mapped, checked once, read by blocks of rows."""

import math
from typing import Any

import numpy as np
from scipy import sparse

from course_lib.precision import data_precision, rounding_share
from course_lib.textbook import Array
from course_lib.validation import as_array, as_count, column_labels, in_column_order, require_finite

BLOCK_ENTRIES = 2**18


class Matrix:
    """A table divided by `unit`, so that fourth powers of its entries stay in range.

    If it is centred, `mean` holds the column means in that unit. Of those, `shift` is the part
    that `data` still holds, which is subtracted as the rows are read.
    """

    def __init__(self, A: Any, name: str = "A", center: bool = False) -> None:
        self.name = name
        self.labels = list(A.columns) if hasattr(A, "columns") else column_labels(A)
        self.is_sparse = sparse.issparse(A)
        if self.is_sparse and _is_plain_table(A):
            self.data = sparse.csr_array(A, dtype=np.float64, copy=True)
            self.data.sum_duplicates()
        elif isinstance(A, np.ndarray) and _is_plain_table(A):
            self.data = np.asarray(A)  # converted a block at a time: it may not fit in memory
        else:
            self.data = as_array(A.toarray() if self.is_sparse else A, name, 2, finite=False)
            self.is_sparse = False
        self.m, self.n = self.data.shape
        self.unit, self.mean, self.shift = 1.0, np.zeros(self.n), np.zeros(self.n)
        largest = max(float(self.data.max()), -float(self.data.min()))
        if not math.isfinite(largest):
            for rows in slices(self.m, self.n):
                require_finite(self.rows(rows), name, A, rows.start)
        if self.is_sparse:  # its stored values are judged together
            epsilon = data_precision(np.zeros(1, A.dtype), self.data.data[:, None]).repeat(self.n)
        else:
            epsilon = data_precision(A, self.data)
        self.tolerance = rounding_share(epsilon)
        if not 1e-9 < largest < 1e9:
            self.unit = 2.0 ** (math.frexp(largest)[1] - 1)  # a power of two divides exactly
        if self.is_sparse:
            self.data.data /= self.unit
        if center:
            self._find_means()

    def rows(self, rows: slice, centred: bool = True) -> Array:
        """Some rows as a dense float64 block, which may be a view of the caller's array."""
        block = self.data[rows]
        if self.is_sparse:
            block = block.toarray()
        elif self.unit != 1:
            block = np.divide(block, self.unit, dtype=np.float64)
        if centred and self.shift.any():
            return block - self.shift
        return block.astype(np.float64, copy=False)

    def indices(self, columns: Any, name: str) -> list[int]:
        """Column numbers from numbers, a boolean mask or a DataFrame's text labels."""
        if isinstance(columns, str) or not np.iterable(columns):
            raise ValueError(f"{name} must be a list of columns, not {columns!r}.")
        items = list(columns)
        if items and all(isinstance(j, bool | np.bool_) for j in items):
            if len(items) != self.n:
                raise ValueError(f"{name} is a mask of {len(items)} values for {self.n} columns.")
            return np.flatnonzero(in_column_order(columns, self.labels, name)).tolist()
        for place, j in enumerate(items):
            if not isinstance(j, str):
                items[place] = as_count(j, f"{name}[{place}]", 0, self.n - 1)
            elif self.labels and self.labels.count(j) == 1:
                items[place] = self.labels.index(j)
            else:
                count = "more than one column" if j in (self.labels or []) else "no column"
                raise ValueError(f"{name} holds {j!r}, but {self.name} has {count} of that name.")
        return items

    def _find_means(self) -> None:
        if not self.is_sparse:
            first = self.rows(slice(1))[0]  # summing differences keeps a large offset harmless
            blocks = map(self.rows, slices(self.m, self.n))
            total = sum(np.ones(len(block)) @ (block - first) for block in blocks)
            self.mean = self.shift = first + total / self.m
            return
        # Only a column that is over half full can have a mean larger than its deviation. Centring
        # those now at most doubles their entries, and the rest can wait at a cost of one bit.
        full = 2 * np.bincount(self.data.indices, minlength=self.n) > self.m
        removed = full * self.data.sum(axis=0) / self.m
        self.data = self.data - sparse.csr_array(np.ones((self.m, 1))) @ sparse.csr_array([removed])
        self.shift = self.data.sum(axis=0) / self.m
        self.mean = removed + self.shift


def _is_plain_table(A: Any) -> bool:
    return A.ndim == 2 and min(A.shape) > 0 and A.dtype.kind in "biuf" and not np.ma.is_masked(A)


def slices(count: int, width: int, at_least: int = 1) -> list[slice]:
    """Cut `count` rows of `width` entries into blocks of a few megabytes."""
    step = max(BLOCK_ENTRIES // width, at_least)
    return [slice(first, first + step) for first in range(0, count, step)]


def squares(X: Array) -> Array:
    """The squared length of each column."""
    return np.einsum("ij,ij->j", X, X)
