"""Plain values as JSON and back, exactly. Reading one never runs any code."""

import base64
import math
import re
from typing import Any

import numpy as np

from course_runtime.checker.comparison import has_parts
from course_runtime.checker.conversion import Labeled, Opaque, iterate_parts
from course_runtime.checker.execution import Formula, Outcome, Run

MAX_ARRAY = 5_000_000


def encode(value: Any) -> Any:
    """JSON has lists, numbers and text. Anything else becomes {kind: contents}."""
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "biuf":
        kind = "array" if isinstance(value, np.ndarray) else "scalar"
        return {kind: [value.dtype.str, value.shape, base64.b64encode(value.tobytes()).decode()]}
    if isinstance(value, list):
        return [encode(item) for item in value]
    if isinstance(value, tuple):
        return {"tuple": encode(list(value))}
    if isinstance(value, dict):
        return {"dict": [encode(list(value)), encode(list(value.values()))]}
    if isinstance(value, Labeled):
        return {"labeled": encode([value.values, value.index, value.columns])}
    if isinstance(value, Opaque):
        return {"opaque": value.description}
    if isinstance(value, Formula):
        return {"formula": value.source}
    if value is None or isinstance(value, bool | int | float | str):
        return value
    raise TypeError(f"{type(value).__name__} is not a plain value")


def decode(data: Any, formulas: bool = False) -> Any:
    """Undo `encode`. A formula is code, so it is refused unless asked for."""
    match data:
        case None | bool() | int() | float() | str():
            return data
        case list():
            return [decode(item, formulas) for item in data]
        case {"tuple": list(items)}:
            return tuple(decode(items, formulas))
        case {"array": [str(kind), list(shape), str(contents)]}:
            return _array(kind, shape, contents)
        case {"scalar": [str(kind), [], str(contents)]}:
            return _array(kind, [], contents)[()]
        case {"dict": [list(keys), list(items)]}:
            return dict(zip(_decode_labels(keys), decode(items, formulas), strict=True))
        case {"labeled": [values, list(index), list() | None as columns]}:
            return _decode_labeled(decode(values), index, columns)
        case {"opaque": str(description)}:
            return Opaque(description)
        case {"formula": str(source)} if formulas:
            return Formula(source)
    raise ValueError("not a plain value")


def encode_outcome(outcome: Outcome) -> list[Any]:
    return [encode(outcome.value), outcome.error, outcome.line, list(outcome.changed)]


def encode_run(run: Run) -> dict[str, Any]:
    return vars(run) | {"outcomes": [encode_outcome(outcome) for outcome in run.outcomes]}


def decode_outcome(data: Any) -> Outcome:
    match data:
        case [value, str(error), str(line), list(changed)] if all(type(i) is int for i in changed):
            return Outcome(decode(value), error, line, tuple(changed))
    raise ValueError("not an outcome")


def _decode_labels(data: list[Any]) -> list[Any]:
    labels = decode(data)
    parts = (part for label in labels for part in iterate_parts(label))
    if not all(isinstance(part, tuple | int | float | str | None) for part in parts):
        raise ValueError("a label is not a number, a string, None or a tuple of those")
    return labels


def _decode_labeled(values: Any, index: list[Any], columns: list[Any] | None) -> Labeled:
    if not has_parts(values, len(index)):
        raise ValueError("the values do not match the index")
    if columns is None:
        return Labeled(values, _decode_labels(index))
    if not all(has_parts(row, len(columns)) for row in values):
        raise ValueError("the rows do not match the columns")
    return Labeled(values, _decode_labels(index), _decode_labels(columns))


def _array(kind: str, shape: list[Any], contents: str) -> np.ndarray:
    sizes_are_sane = len(shape) <= 32 and all(type(size) is int and size >= 0 for size in shape)
    if not sizes_are_sane or math.prod(size or 1 for size in shape) > MAX_ARRAY:
        raise ValueError("not the shape of a plain array")
    if not re.fullmatch(r"[<>|](b1|[iu][1248]|f(2|4|8|16))", kind):
        raise ValueError("not an array of numbers")
    return np.frombuffer(base64.b64decode(contents), kind).reshape(shape).copy()
