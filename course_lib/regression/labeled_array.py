"""An array that remembers the labels and the precision of the data that it was made from."""

from typing import Any

import numpy as np

from course_lib.precision import EPS
from course_lib.textbook import Array
from course_lib.validation import as_series, in_column_order


class AnnotatedArray(np.ndarray):
    """Indexing, copying and pickling keep the annotations. Arithmetic gives a plain array.

    The labels are forgotten once the numbers change, as in a shuffle or a sort in place. A vector
    has one row for each entry, unless it has column labels, as the means of a table do.
    """

    epsilon: Any = None  # for each column, as `rank.precision` gives it
    _rows: Any = None  # a pandas Index
    _columns: Any = None  # an array of objects, with None for a column that has no name
    _fingerprint: Any = None

    @property
    def row_labels(self) -> Any:
        return self._rows if self._fingerprint == _fingerprint(self) else None

    @property
    def column_labels(self) -> Any:
        return self._columns if self._fingerprint == _fingerprint(self) else None

    def __getitem__(self, key: Any) -> Any:
        part = np.asarray(self)[key]
        keys: Any = (*key, ..., ...) if isinstance(key, tuple) else (key, ...)
        rows: Any = list(keys[0]) if isinstance(keys[0], tuple) else keys[0]
        columns: Any = slice(None) if keys[1] is ... else keys[1]
        is_slice = isinstance(rows, slice)
        if not (is_slice or np.ndim(rows) == 1) or part.ndim > self.ndim or np.ndim(columns) > 1:
            return part
        index, names = self.row_labels, self.column_labels
        if self.ndim == 1 and names is not None:
            return annotate(part, columns=names[rows,])
        if not is_slice and np.ndim(columns) == 1:  # single cells, in neither rows nor columns
            return part
        return annotate(
            part,
            None if index is None else index[rows],
            None if names is None or part.ndim == 1 else names[columns,],
            None if self.epsilon is None else np.atleast_1d(self.epsilon[columns,]),
        )

    def __setitem__(self, key: Any, value: Any) -> None:
        self._rows = None  # an exchange of two rows could escape the fingerprint
        super().__setitem__(key, value)

    def copy(self, order: Any = "C") -> Any:
        values = np.asarray(self).copy(order)
        return annotate(values, self.row_labels, self.column_labels, self.epsilon)

    def __copy__(self, memo: Any = None) -> Any:
        return self.copy("K")

    __deepcopy__ = __copy__

    def __reduce__(self) -> Any:
        return annotate, (np.asarray(self), self.row_labels, self.column_labels, self.epsilon)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else np.asarray(array)

    def __repr__(self) -> str:
        return repr(np.asarray(self))


def annotate(values: Array, rows: Any = None, columns: Any = None, epsilon: Any = None) -> Array:
    """`values` with these annotations, or as a plain array if there is nothing to remember."""
    if rows is None and columns is None and (epsilon is None or np.all(epsilon < 16 * EPS)):
        return values
    array = values.view(AnnotatedArray)
    array.epsilon, array._rows, array._fingerprint = epsilon, rows, _fingerprint(values)
    array._columns = None if columns is None else np.fromiter(columns, dtype=object)
    return array


def _fingerprint(values: Any) -> bytes:
    """Up to 256 cells. A prime stride scatters them over the rows and the columns."""
    places = np.arange(min(values.size, 256)) * 1_000_003 % max(values.size, 1)
    return np.asarray(values).flat[places].tobytes()


def label_if_reordered(result: Array, theta: Any, names: list[Any] | None) -> Any:
    """`result` is in the order of `names`. If the Series `theta` was not, say which is which."""
    theta = as_series(theta)
    ordered = in_column_order(theta, names, "theta")
    if ordered is theta or not hasattr(theta, "iloc"):
        return result
    return type(ordered)(result, ordered.index)
