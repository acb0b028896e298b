"""The one place where users' arrays are checked and turned into float64."""

import math
import warnings
from collections.abc import Iterable
from numbers import Integral, Real
from typing import Any

import numpy as np

from course_lib.textbook import Array


def as_array(values: Any, name: str, ndim: int, *, finite: bool = True) -> Array:
    """`values` as a float64 vector (ndim 1) or matrix (ndim 2), or a ValueError naming the fault.

    A single column counts as a vector and a vector as a single column. The result may share
    memory with `values`, so never write to it. `finite=False` leaves the scan for NaN to the
    caller, who may get it free from a later product.
    """
    array = _as_floats(values, name)
    if ndim == 1 and (array.ndim == 0 or array.shape[1:] == (1,)):
        array = array.reshape(-1)
    elif ndim == 2 and array.ndim == 1:
        array = array[:, None]
    if array.ndim != ndim:
        wanted = "a vector" if ndim == 1 else "a table of rows and columns"
        raise ValueError(f"{name} must be {wanted}, but its shape is {array.shape}.")
    if array.size == 0:
        raise ValueError(f"{name} has no {'columns' if len(array) else 'rows'}.")
    if finite:
        require_finite(array, name, values)
    return array


def require_finite(array: Array, name: str, source: Any, first_row: int = 0) -> None:
    """Refuse a NaN or an infinity in `array`, which holds the rows of `source` from `first_row`."""
    if not np.isfinite(array).all():
        index = np.argwhere(~np.isfinite(array))[0].tolist()
        fault = "a missing value (NaN)" if np.isnan(array[*index]) else "an infinite value"
        raise ValueError(
            f"{name} has {fault} at {_place(source, first_row + index[0], *index[1:])}."
        )


def as_problem(X: Any, y: Any, *, finite: bool = True) -> tuple[Array, Array]:
    """A design matrix and a target with one value for each of its rows."""
    require_same_rows(X, y, "X", "y")
    X, y = as_array(X, "X", 2, finite=finite), as_array(y, "y", 1)
    if len(X) != len(y):
        raise ValueError(f"X has {len(X)} rows, but y has {len(y)}.")
    return X, y


def as_coefficients(values: Any, name: str, X: Any) -> Array:
    """A vector with one value for each column of X, matched by name if both have names."""
    theta = as_array(in_column_order(as_series(values), column_labels(X), name), name, 1)
    p = np.shape(X)[1] if np.ndim(X) > 1 else 1
    if len(theta) != p:
        advice = " (is the column of ones missing?)" if len(theta) == p + 1 else ""
        raise ValueError(f"{name} has {len(theta)} values, but X has {p} columns{advice}.")
    return theta


def as_series(values: Any) -> Any:
    """The only column of a DataFrame that stands for a vector. Anything else is left alone."""
    return values.iloc[:, 0] if hasattr(values, "iterrows") and values.shape[1] == 1 else values


def as_number(value: Any, name: str, *, positive: bool = False, below: float = math.inf) -> float:
    """A finite number that is at least 0, or above 0 if `positive`."""
    if not (isinstance(value, Real) and 0 <= float(value) < below) or (positive and value == 0):
        wanted = "above 0" if positive else "of at least 0"
        limit = f" and below {below:g}" if below < math.inf else ""
        raise ValueError(f"{name} must be a finite number {wanted}{limit}, not {value!r}.")
    return float(value)


def as_count(value: Any, name: str, least: int, most: float = math.inf) -> int:
    """A whole number from `least` to `most`. It may be written as a float, such as 1e4."""
    whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    if isinstance(value, bool) or not (whole and least <= value <= most):
        wanted = f"from {least} to {most}" if most < math.inf else f"of at least {least}"
        raise ValueError(f"{name} must be a whole number {wanted}, not {value!r}.")
    return int(value)


def column_names(labels: list[Any] | None, count: int) -> list[str]:
    """How messages refer to each column: by its label, or else by position."""
    labels = labels or [None] * count
    return [f"column {j if label is None else label!r}" for j, label in enumerate(labels)]


def row_labels(values: Any) -> Any:
    """The index of a pandas object, or of an array that remembers one; otherwise None."""
    return values.index if hasattr(values, "iloc") else getattr(values, "row_labels", None)


def column_labels(values: Any) -> list[Any] | None:
    """The column names of a DataFrame, or of an array that remembers them; otherwise None."""
    labels = getattr(values, "columns" if hasattr(values, "iterrows") else "column_labels", None)
    return None if labels is None else list(labels)


def last_axis_labels(values: Any) -> list[Any] | None:
    """As `column_labels`, but a Series counts as one row, with an entry for each column."""
    return list(values.axes[-1]) if hasattr(values, "iloc") else column_labels(values)


def require_same_rows(first: Any, second: Any, first_name: str, second_name: str) -> None:
    """Refuse two pandas objects of equal length whose rows are labelled differently.

    Matching by label would be a guess: after `reset_index`, equal labels are different rows. An
    array whose rows were only shifted, as in X[:-1] beside y[1:], gets a warning instead.
    """
    ours, theirs = row_labels(first), row_labels(second)
    if ours is None or theirs is None or len(ours) != len(theirs) or ours.equals(theirs):
        return
    differ = (i for i in range(len(ours)) if not ours[i : i + 1].equals(theirs[i : i + 1]))
    if (row := next((i for i in differ if str(ours[i]) != str(theirs[i])), None)) is None:
        return
    text = (
        f"{first_name} and {second_name} do not have the same index: row {row} is labelled "
        f"{ours.tolist()[row]!r} in {first_name}, but {theirs.tolist()[row]!r} in {second_name}. "
        "Take both from the same table, after any sorting. If the rows already match by "
        f"position, pass np.asarray({second_name})."
    )
    both_pandas = hasattr(first, "iloc") and hasattr(second, "iloc")
    if both_pandas or not (ours.is_monotonic_increasing and theirs.is_monotonic_increasing):
        raise ValueError(text)
    warnings.warn(text, stacklevel=4)


def in_column_order(values: Any, expected: Iterable[Any] | None, name: str) -> Any:
    """A DataFrame's columns, or a Series' entries, in the order of the names `expected`.

    Other names are refused. Values that have no names, or only the default 0, 1, 2, ..., are
    returned as they are. An expected name of None stands for any label that is left over.
    """
    if expected is None or (found := last_axis_labels(values)) is None:
        return values
    wanted = list(expected)
    if found == wanted or (set(found) != set(wanted) and any(map(_unnamed, (found, wanted)))):
        return values
    places, known = {label: j for j, label in enumerate(found)}, set(wanted)
    spare = [label for label in found if label not in known]
    wanted = [spare.pop(0) if label is None and spare else label for label in wanted]
    missing = [label for label in wanted if label not in places and label is not None]
    if missing or spare:
        faults = [f"lacks {missing[:8]}"] * bool(missing) + [f"has {spare[:8]}"] * bool(spare)
        raise ValueError(f"{name} does not have the expected columns: it {' and '.join(faults)}.")
    if found == wanted or (None in wanted and None not in places):  # the caller checks the size
        return values
    if len(places) < len(found) or len(found) != len(wanted):
        raise ValueError(f"{name} cannot be matched by name, because a column name is repeated.")
    order, cells = [places[label] for label in wanted], getattr(values, "iloc", values)
    return cells[:, order] if values.ndim > 1 else cells[order]


def _unnamed(labels: list[Any]) -> bool:
    given = [label for label in labels if label is not None]
    return given == list(range(len(given)))


def _as_floats(values: Any, name: str) -> Array:
    if hasattr(values, "iterrows") and all(dtype.kind in "biuf" for dtype in values.dtypes):
        # Left to numpy, a DataFrame that mixes booleans and numbers becomes Python objects.
        return values.to_numpy(np.float64, na_value=np.nan)
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(f"The rows of {name} differ in length.") from None
    if array.dtype.kind in "biuf":
        array = array.astype(np.float64, copy=False)
        return np.where(values.mask, np.nan, array) if np.ma.isMaskedArray(values) else array
    if array.ndim == 0:
        raise ValueError(f"{name} must be an array of numbers, not {type(values).__name__}.")
    cells = np.asarray(values, dtype=object)
    for index, cell in np.ndenumerate(cells):
        if isinstance(cell, str | bytes | complex) or not hasattr(cell, "__float__"):
            raise ValueError(f"{name} has {cell!r} at {_place(values, *index)}: not a real number.")
    if array.dtype.kind != "O":
        raise ValueError(f"{name} holds {array.dtype} values, not real numbers.")
    return cells.astype(np.float64)


def _place(values: Any, row: int, *columns: int) -> str:
    names = [column_names(column_labels(values), j + 1)[j] for j in columns[:1]]
    return ", ".join([f"row {row}", *names])
