"""What an exercise forbids: the words for its statement, and how a breach is recognised."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from course_runtime.arrays import Array
from course_runtime.text import join_words

FACTORISATIONS: tuple[str, ...] = (
    "solve",
    "inv",
    "pinv",
    "qr",
    "svd",
    "cholesky",
    "eigh",
    "lu_factor",
)
FACTORISATIONS += ("cho_factor", "least_squares", "normal_equation", "select_columns")


@dataclass
class Usage:
    """What an answer did during one call."""

    tables: list[Array] = field(default_factory=list)  # that it built or passed to a library
    # For each function, hashes of its matrices: a formula may invert one matrix again and again.
    factorised: defaultdict[str, set[int]] = field(default_factory=lambda: defaultdict(set))


def _builds_ones(usage: Usage, arguments: Any, result: Any) -> bool:
    return any(min(table.shape) > 1 and (table == 1).all(axis=0).any() for table in usage.tables)


def _stacks_rows(usage: Usage, arguments: Any, result: Any) -> bool:
    rows = sum(map(len, tables_in(arguments)))
    return any(len(table) == rows for table in usage.tables)


def _fits_each_entry(usage: Usage, arguments: Any, result: Any) -> bool:
    return 2 * max(map(len, usage.factorised.values()), default=0) > np.size(result) > 1


# An answer breaks one of these only if it does so on every input.
METHODS: dict[str, tuple[str, Callable[[Usage, Any, Any], bool]]] = {
    "a column of ones": ("build a column of ones", _builds_ones),
    "stacking": ("put all the rows into one array", _stacks_rows),
    "trial": ("solve a new regression for each entry", _fits_each_entry),
}


def tables_in(value: Any, depth: int = 3) -> Iterator[Array]:
    if isinstance(value, np.ndarray) and value.ndim == 2:
        yield value
    elif isinstance(value, list | tuple) and depth:
        for item in value[:50]:
            yield from tables_in(item, depth - 1)


def in_words(bans: Sequence[str]) -> str:
    """The sentence that ends an exercise's statement."""
    functions = [f"`{name}`" for name in bans if name not in METHODS]
    rules = [METHODS[name][0] for name in bans if name in METHODS]
    if not functions:
        return f"**Rules.** Do not {join_words(rules, 'or')}." if rules else ""
    rules.append(f"get your result from a ready-made {join_words(functions, 'or')}")
    uses = "that calls it" if len(functions) == 1 else "that calls one of them"
    return f"**Rules.** Do not {', and do not '.join(rules)}, or from anything {uses}."
