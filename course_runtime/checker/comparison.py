"""Compare and describe the plain values that answers return."""

from itertools import islice
from typing import Any

import numpy as np

from course_runtime.arrays import Array
from course_runtime.checker.conversion import Labeled, Opaque, iterate_parts

ROUNDING = 1e-9  # inputs are of ordinary size, so anything smaller is zero


def same(actual: Any, expected: Any, tolerance: float, unordered: bool = False) -> bool:
    """Equal up to rounding. A list may stand for an array or a tuple, but shapes must agree."""
    if isinstance(expected, str):
        return isinstance(actual, str) and actual.strip().casefold() == expected.casefold()
    if expected is None:
        return actual is None
    if isinstance(expected, Opaque):
        return False
    if isinstance(expected, dict) or (isinstance(expected, Labeled) and not unordered):
        return _match_by_label(actual, expected, tolerance, unordered)
    wanted, got = numbers(expected), numbers(actual)
    if isinstance(expected, list) and any(isinstance(p, Labeled) for p in iterate_parts(expected)):
        wanted = None  # stacking the items into one array would drop their labels
    if wanted is None or (isinstance(expected, tuple) and not (unordered and wanted.ndim == 1)):
        return has_parts(actual, len(expected)) and all(
            same(part, right, tolerance, unordered) for part, right in zip(actual, expected)
        )
    if got is None or got.shape != wanted.shape:
        return False
    if unordered and wanted.ndim == 1:
        got, wanted = np.sort(got), np.sort(wanted)
    size = np.abs(wanted[np.isfinite(wanted)]).max(initial=0.0)
    return np.allclose(got, wanted, tolerance, tolerance * size / 100 + ROUNDING, equal_nan=True)


def _match_by_label(
    actual: Any, expected: dict[Any, Any] | Labeled, tolerance: float, unordered: bool
) -> bool:
    """Return whether both have the same labels, in any order, with matching entries."""
    actual_entries, expected_entries = map_labels(actual), map_labels(expected)
    if actual_entries is None or expected_entries is None:
        return False
    return actual_entries.keys() == expected_entries.keys() and all(
        same(actual_entries[label], entry, tolerance, unordered)
        for label, entry in expected_entries.items()
    )


def map_labels(value: Any) -> dict[Any, Any] | None:
    """Return the entries of a plain `value` by label, or None if it has no unique labels.

    A DataFrame's entries are its rows. A sequence is labeled by position, as pandas labels it.
    """
    if isinstance(value, dict):
        return value
    if not _is_sequence(value):
        return None
    entries = list(value.tolist() if isinstance(value, np.ndarray) else value)
    if not isinstance(value, Labeled):
        return dict(enumerate(entries))
    if any(len(set(labels)) < len(labels) for labels in (value.index, value.columns or ())):
        return None
    if value.columns is not None:
        entries = [dict(zip(value.columns, row)) for row in entries]
    return dict(zip(value.index, entries))


def numbers(value: Any) -> Array | None:
    """`value` as a float array, if it is a number or a regular block of numbers."""
    try:
        array = np.asarray(value)
    except ValueError:
        return None
    return array.astype(np.float64) if array.dtype.kind in "biuf" else None


def has_parts(value: Any, count: int) -> bool:
    return _is_sequence(value) and len(value) == count


def _is_sequence(value: Any) -> bool:
    is_array = isinstance(value, np.ndarray) and value.ndim > 0
    return is_array or isinstance(value, list | tuple | Labeled)


def form(value: Any) -> str:
    """The kind of a value, in words: "one number", "an array of shape (3, 1)"."""
    if isinstance(value, tuple):
        return f"{len(value)} things ({', '.join(form(part) for part in value[:5])})"
    if isinstance(value, bool):
        return "True or False"
    if isinstance(value, Opaque):
        return value.description
    if isinstance(value, dict):
        return f"a dict of {len(value)} items"
    if isinstance(value, Labeled):
        if value.columns is None:
            return f"a Series of {len(value)} entries"
        return f"a DataFrame of shape {len(value), len(value.columns)}"
    if (array := numbers(value)) is not None:
        return f"an array of shape {array.shape}" if array.ndim else "one number"
    if isinstance(value, list):
        return f"a list of {len(value)} items"
    return "None" if value is None else "text"


def show(value: Any) -> str:
    """A short printed form. Small values come out whole, so they can be worked by hand."""
    if isinstance(value, np.ndarray):
        digits = {"float_kind": lambda entry: f"{entry:z.7g}"}
        return np.array2string(value, 90, separator=", ", threshold=40, formatter=digits)  # type: ignore[arg-type, call-overload]
    if isinstance(value, dict | Labeled):
        if (entries := map_labels(value)) is None:
            return f"<{form(value)}, with a repeated label>"
        items = [f"{label!r}: {show(entry)}" for label, entry in islice(entries.items(), 12)]
        return "{" + ", ".join([*items, "..."] if len(entries) > 12 else items) + "}"
    if isinstance(value, list | tuple):
        parts = [show(part) for part in value[:12]] + ["..."] * (len(value) > 12)
        joined = (",\n" if any("\n" in part for part in parts) else ", ").join(parts)
        joined = joined.replace("\n", "\n ")
        return f"({joined})" if isinstance(value, tuple) else f"[{joined}]"
    return f"{value:z.7g}" if isinstance(value, float) else repr(value)
