"""How wrong results stand to the right ones, where one relation holds on every input."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from course_runtime.arrays import Array
from course_runtime.checker.comparison import has_parts, numbers, same
from course_runtime.checker.exercise import Case, Exercise
from course_runtime.text import join_words

ORDINALS = ["first", "second", "third", "fourth", "fifth"]
type Relation = tuple[str, str, Callable[[Array, Case], Any]]  # from the right result to this one

RELATIONS: list[Relation] = [
    ("result negated", "has the wrong sign throughout", lambda right, _: -right),
    (
        "result off by one",
        "is always 1 too large",
        lambda right, _: right + 1,
    ),
    ("result off by one", "is always 1 too small", lambda right, _: right - 1),
    ("power of the result", "is the square of the right one", lambda right, _: right**2),
    ("power of the result", "is the square root of the right one", lambda right, _: np.sqrt(right)),
    ("power of the result", "is one over the right one", lambda right, _: 1 / right),
    ("result transposed", "has its rows and columns the wrong way round", lambda right, _: right.T),
    ("result out of order", "has the right entries in reverse order", lambda right, _: right[::-1]),
    ("result out of order", "has the right entries, but sorted", lambda right, _: np.sort(right)),
    ("result cut short", "is right, but lacks its first entry or row", lambda right, _: right[1:]),
    ("result cut short", "is right, but lacks its last entry or row", lambda right, _: right[:-1]),
    (
        "result cut short",
        "is only the last entry or row of the right one",
        lambda right, _: right[-1],
    ),
    (
        "result cut short",
        "is only the first entry or row of the right one",
        lambda right, _: right[0],
    ),
    (
        "result in another shape",
        "has the right numbers, as a column",
        lambda right, _: right[..., None],
    ),
    (
        "result in another shape",
        "has the right numbers, inside one more list",
        lambda right, _: right[None],
    ),
]


def describe(exercise: Exercise, cases: list[Case], values: list[Any]) -> tuple[str, str] | None:
    """A kind and a sentence, if the results show a pattern."""
    rights = [case.expected for case in cases]
    if not isinstance(rights[0], tuple):
        found = _relation(exercise, cases, values, rights)
        return found and (found[0], f"Your result {found[1]}.")
    count = len(rights[0])
    if count > len(ORDINALS) or not all(has_parts(value, count) for value in values):
        return None
    good, remarks = [], []
    for place, name in enumerate(ORDINALS[:count]):
        got, wanted = ([whole[place] for whole in each] for each in (values, rights))
        if all(same(a, b, exercise.tolerance, exercise.unordered) for a, b in zip(got, wanted)):
            good.append(name)
        else:
            found = _relation(exercise, cases, got, wanted)
            remarks.append(f"The {name} {found[1] if found else 'is wrong'}.")
    if not good or not remarks:
        return None
    verb = "are" if len(good) > 1 else "is"
    return "one part wrong", " ".join(
        [f"Of the things that it returns, the {join_words(good)} {verb} right.", *remarks]
    )


def right_only_for(
    exercise: Exercise, cases: list[Case], passed: list[bool]
) -> tuple[str, str] | None:
    """Whether it is right on just those inputs that are as narrow as the example."""
    for place, name in enumerate(exercise.parameters[: len(cases[0].arguments)]):
        tables = [case.arguments[place] for case in cases]
        if all(isinstance(table, np.ndarray) and table.ndim == 2 for table in tables):
            widths = {table.shape[1] for table, right in zip(tables, passed) if right}
            heights = {len(table) for table, right in zip(tables, passed) if right}
            is_narrow = [table.shape[1] in widths for table in tables]
            if widths in ({1}, {2}) and len(heights) > 1 and passed == is_narrow:
                columns = "1 column" if 1 in widths else "2 columns"
                words = f"It is right only when `{name}` has {columns}."
                return "fixed size", f"{words} It must work for any number."
    return None


def _relation(
    exercise: Exercise, cases: list[Case], values: list[Any], rights: list[Any]
) -> tuple[str, str] | None:
    got, wanted = ([a for a in map(numbers, each) if a is not None] for each in (values, rights))
    if not len(got) == len(wanted) == len(cases):
        return None
    for kind, words, change in [*RELATIONS, *_factors(exercise, cases[0])]:
        with suppress(IndexError, ValueError):
            changed = map(change, wanted, cases)
            if all(same(a, b, exercise.tolerance) for a, b in zip(got, changed)):
                return kind, words
    return _entries(got, wanted, exercise.tolerance)


def _factors(exercise: Exercise, first: Case) -> Iterator[Relation]:
    constants = (1, 2, 0.5, 4, 0.25, -1, -2, -0.5)
    factors = [(f"{constant:g}", partial(_times, constant, 0, 0)) for constant in constants]
    for place, (name, given) in enumerate(zip(exercise.parameters, first.arguments)):
        if isinstance(given, np.ndarray) and given.ndim:
            for power, constant in product((1, -1, 2, -2), constants):
                size = f"{'×' if power > 0 else '/'} `len({name})`{'²' * (abs(power) > 1)}"
                factors += [(f"{constant:g} {size}", partial(_times, constant, place, power))]
    for factor, change in factors:
        words = f"is always the right one times {factor.removeprefix('1 × ')}"
        yield "result off by a factor", words, change


def _times(constant: float, place: int, power: int, right: Array, case: Case) -> Array:
    return right * constant * (float(len(case.arguments[place])) ** power if power else 1)


def _entries(got: list[Array], wanted: list[Array], tolerance: float) -> tuple[str, str] | None:
    """Whether one entry is missing, extra or wrong."""
    if any(a.ndim != b.ndim or not a.ndim for a, b in zip(got, wanted)):
        return None
    unit = "entry" if wanted[0].ndim == 1 else "row"
    if (extra := {len(a) - len(b) for a, b in zip(got, wanted)}) in ({1}, {-1}):
        return "length off by one", f"always has one {unit} too {'many' if 1 in extra else 'few'}"
    if any(a.shape != b.shape for a, b in zip(got, wanted)):
        return None
    if sum(len(b) > 2 for b in wanted) < 2:
        return None
    for part, words in (
        (np.s_[1:], f"is right except for its first {unit}"),
        (np.s_[:-1], f"is right except for its last {unit}"),
    ):
        if all(same(a[part], b[part], tolerance) for a, b in zip(got, wanted)):
            return "one part wrong", words
    return None
