"""Warm-up exercises on arrays."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from course_lib.checks import Exercise, Mistake
from course_lib.checks.problems import SHAPES
from course_lib.textbook import Array

_SCALES = [1.0, 1e6, 1.0, 1e-3]


def _vectors(rng: Generator) -> Iterator[tuple[Array]]:
    yield (np.array([1.0, -2.0, 4.0]),)
    for (m, _), scale in zip(SHAPES, _SCALES):
        yield (rng.normal(0, scale, m),)
    yield (np.array([-3.0, 0.0, -3.0, 5.0]),)


def _tables(rng: Generator) -> Iterator[tuple[Array]]:
    yield (np.array([[1.0, 10.0], [2.0, 30.0], [6.0, 20.0]]),)
    for shape, scale in zip(SHAPES, _SCALES):
        yield (rng.normal(0, scale, shape),)
    yield (np.array([[0.0, -4.0, 7.0], [3.0, -4.0, 0.0]]),)


squared_length = Exercise(
    "squared_length(v)",
    inputs=_vectors,
    hints=["`v**2` squares every entry.", "Square first, then add up with `np.sum`."],
    mistakes=[
        Mistake(
            "square of the sum",
            "This adds the entries up and then squares the total. Square each entry first.",
            lambda v: np.sum(v) ** 2,
        ),
        Mistake("not added up", "These are the squares. Now add them up.", lambda v: v**2),
        Mistake(
            "the length itself",
            "This is the length. The exercise asks for its square.",
            lambda v: np.linalg.norm(v),
        ),
        Mistake(
            "* for **",
            "This doubles each entry. One `*` multiplies, and a power takes two.",
            lambda v: np.sum(v * 2),
        ),
        Mistake(
            "only the first entry",
            "Only the first entry counts. A `return` inside a loop ends it on the first round.",
            lambda v: v[0] ** 2,
        ),
        Mistake(
            "only the last entry",
            "Only the last entry counts. Inside a loop, `total = ...` forgets the earlier ones.",
            lambda v: v[-1] ** 2,
        ),
        Mistake(
            "^ for **",
            "In Python, `^` is not a power. That operator is `**`.",
            lambda v: np.sum(v ^ 2),
        ),
    ],
)

column_means = Exercise(
    "column_means(table)",
    inputs=_tables,
    hints=[
        "`table.mean(axis=...)` averages along one axis, and that axis disappears.",
        "The shape is (rows, columns), and you want the rows to disappear. Axes count from 0.",
    ],
    mistakes=[
        Mistake(
            "no axis",
            "This is one mean for the whole table. Tell `mean` which axis to run along.",
            lambda table: table.mean(),
        ),
        Mistake(
            "totals for means",
            "These are the totals of the columns. Each must still be divided by its count.",
            lambda table: table.sum(axis=0),
        ),
        Mistake(
            "rows for columns",
            "This is one mean for each row. You want one for each column.",
            lambda table: table.mean(axis=1),
        ),
    ],
)

differences = Exercise(
    "differences(column, vector)",
    inputs=lambda rng: ((2 * np.flip(v)[:, None], v) for (v,) in _vectors(rng)),
    hints=[
        "Print the shape of `column - vector`. Is it what you expected?",
        "`.ravel()` turns shape (m, 1) into shape (m,).",
    ],
    mistakes=[
        Mistake(
            "(m,1) minus (m,)",
            "That is the trap: an m × m table of every entry minus every other. Give the two "
            "arrays the same shape before you subtract.",
            lambda column, vector: column - vector,
        ),
        Mistake(
            "flattened too late",
            "This is the whole m × m table, laid out flat. Flatten before you subtract.",
            lambda column, vector: (column - vector).ravel(),
        ),
        Mistake(
            "the wrong way round",
            "Every sign is flipped. It is `column` minus `vector`.",
            lambda column, vector: vector - column.ravel(),
        ),
        Mistake(
            "a column for a vector",
            "The right numbers, as a column of shape (m, 1). Return shape (m,).",
            lambda column, vector: column - vector[:, None],
        ),
    ],
)


def _tables_and_points(rng: Generator) -> Iterator[tuple[Array, Array]]:
    yield np.array([[4.0, 6.0], [1.0, 2.0], [1.0, 0.0]]), np.array([1.0, 2.0])
    for (table,) in _tables(rng):
        yield table, rng.normal(0, table.std(), size=(table.shape[1],))


row_distances = Exercise(
    "row_distances(table, point)",
    inputs=_tables_and_points,
    practice=True,
    hints=[
        "Step 2: `**` works on every entry of an array. Begin the line with `squares =`.",
        "Step 3: `.sum(axis=...)` makes the axis that you name disappear.",
        "`squares` has shape (m, p), and you want (m,). The axes are numbered 0 and 1.",
    ],
    mistakes=[
        Mistake(
            "columns for rows",
            "This gives one distance for each column. In step 3, add along the other axis.",
            lambda table, point: np.linalg.norm(table - point, axis=0),
        ),
        Mistake(
            "no axis",
            "This is one number for the whole table. In step 3, tell `sum` which axis to use.",
            lambda table, point: np.linalg.norm(table - point),
        ),
        Mistake(
            "not added up",
            "Every entry still has its own result. Step 3 must add up each row.",
            lambda table, point: np.abs(table - point),
        ),
        Mistake(
            "square of the sum",
            "The gaps are added first and squared after, so they can cancel. Square each one.",
            lambda table, point: np.abs((table - point).sum(axis=1)),
        ),
        Mistake(
            "the table for the gaps",
            "These are the lengths of the rows themselves. In step 2, square `gaps`.",
            lambda table, point: np.linalg.norm(table, axis=1),
        ),
    ],
)
