"""Convert an answer's result to plain data, which can be compared, stored and sent as JSON."""

import sys
from collections.abc import Hashable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

MAX_ENTRIES = 200_000
MAX_TEXT_LENGTH = 1_000


@dataclass(frozen=True, repr=False)
class Opaque:
    """A result whose contents were not captured. It never matches any value, itself included."""

    description: str

    def __repr__(self) -> str:
        return f"<{self.description}>"


@dataclass(frozen=True, eq=False)
class Labeled:
    """A pandas Series or DataFrame. Where no labels are expected it acts as its `values`."""

    values: Any  # an array, or nested lists if not all entries are numbers
    index: list[Hashable]
    columns: list[Hashable] | None = None

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.values, dtype, copy=copy)

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, position: Any) -> Any:
        return self.values[position]

    def __iter__(self) -> Iterator[Any]:
        return iter(self.values)


def convert_to_plain(value: Any) -> Any:
    """Copy `value` as plain data.

    Parameters
    ----------
    value : object
        What an answer or a solution returned.

    Returns
    -------
    object
        None, a number, a string, a numeric array, a `Labeled`, or a list, tuple or dict of
        those. Any other part, and any part over the size limits, becomes an `Opaque`.
    """
    if value is None or value is Ellipsis:
        return None
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, complex) and not value.imag:  # as `eig` returns real eigenvalues
        value = value.real
    if isinstance(value, int) and value.bit_length() > 63:  # too large for numpy's int64
        return float(max(-sys.float_info.max, min(value, sys.float_info.max)))
    if isinstance(value, bool | int | float):
        return value
    if isinstance(value, str):
        is_short = len(value) <= MAX_TEXT_LENGTH
        return value if is_short else Opaque(f"text of over {MAX_TEXT_LENGTH:,} characters")
    if isinstance(value, list | tuple | range | set | frozenset | Mapping):
        return _convert_collection(value)
    if hasattr(value, "__array__"):
        return _convert_array(value)
    return Opaque(f"an object of type {type(value).__name__}")


def _convert_collection(collection: Any) -> Any:
    if len(collection) > MAX_ENTRIES:
        return Opaque(f"a {type(collection).__name__} of over {MAX_ENTRIES:,} items")
    if isinstance(collection, Mapping):
        items = {_convert_label(key): convert_to_plain(item) for key, item in collection.items()}
        is_complete = len(items) == len(collection)
        return items if is_complete else Opaque("a dict with keys that cannot be told apart")
    if isinstance(collection, set | frozenset):
        with suppress(TypeError):  # iteration order depends on the process's hash seed
            collection = sorted(collection)
    parts = [convert_to_plain(item) for item in collection]
    return tuple(parts) if isinstance(collection, tuple) else parts


def _convert_array(value: Any) -> Any:
    array = np.asarray(value)
    if array.size > MAX_ENTRIES:
        return Opaque(f"an array of over {MAX_ENTRIES:,} entries")
    if array.dtype.kind == "c" and not array.imag.any():
        array = array.real
    values = array.copy() if array.dtype.kind in "biuf" else convert_to_plain(array.tolist())
    pandas = sys.modules.get("pandas")  # never imported here: the checker needs only numpy
    if pandas and isinstance(value, pandas.Series | pandas.DataFrame):
        return Labeled(values, *([_convert_label(label) for label in axis] for axis in value.axes))
    return values


def _convert_label(label: Any) -> Hashable:
    """Return a dict key or a pandas label as plain data. A date or NaN becomes its text."""
    if isinstance(label, tuple):
        return tuple(map(_convert_label, label))
    plain = convert_to_plain(label)
    is_comparable = isinstance(plain, int | float | str | None) and plain == plain
    return plain if is_comparable else str(label)


def iterate_parts(value: Any) -> Iterator[Any]:
    """Yield a plain `value` and everything nested in it, dict keys and labels included."""
    yield value
    match value:
        case list() | tuple():
            children = value
        case dict():
            children = [*value, *value.values()]
        case Labeled():
            children = [value.values, value.index, value.columns]
        case _:
            return
    for child in children:
        yield from iterate_parts(child)


def strip_labels(value: Any) -> Any:
    """Return a plain `value` with each `Labeled` in its lists and tuples replaced by its values."""
    if isinstance(value, list | tuple):
        return type(value)(map(strip_labels, value))
    return value.values if isinstance(value, Labeled) else value
