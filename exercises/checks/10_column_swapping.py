"""Exercises on column swapping."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from course_lib.checks import Case, Exercise, Mistake
from course_lib.checks.problems import selection_problems
from course_lib.textbook import Array, swaps
from course_lib.textbook.projection import reconstruction_error
from course_runtime.checker.comparison import form, has_parts, numbers, same

type Factors = tuple[Array, Array, Array]
SMALL = np.array([[5.0, 3, 2, 6], [0, 4, 1, -2], [0, 0, 1, 2]])  # the chapter's example


def _selections(rng: Generator) -> Iterator[tuple[Array, list[int]]]:
    """Matrices with some columns chosen, in falling order so that positions and columns differ."""
    yield SMALL, [0, 1]
    for A, k in list(selection_problems(rng))[1:]:
        yield A, sorted(rng.choice(range(1, A.shape[1]), k, replace=False).tolist(), reverse=True)


def _single_swaps(rng: Generator) -> Iterator[tuple[Array, list[int], int, int]]:
    for A, columns in _selections(rng):
        yield A, columns, (len(columns) - 1) // 2, max(set(range(A.shape[1])) - set(columns))
    yield 1e5 * rng.normal(size=(14, 12)), [7, 11, 2, 5, 9], 4, 0
    yield 0.03 * rng.normal(size=(6, 4)), [3, 1], 1, 2


def _fall(A: Array, before: list[int], after: list[int], power: float = 1) -> float:
    return reconstruction_error(A, before) ** power - reconstruction_error(A, after) ** power


naive_swap_gain = Exercise(
    "naive_swap_gain(A, columns, i, j)",
    inputs=_single_swaps,
    reference=swaps.naive_swap_gain,
    forbidden=("swap_gains",),
    hints=[
        "You need two errors: that of `columns`, and that of a list that differs in one place.",
        "`list(columns)` makes a copy that you may change. Then take before minus after.",
    ],
    mistakes=[
        Mistake(
            "sign flipped",
            "The size is right and the sign is not. A fall in the error is a positive gain.",
            lambda *swap: -swaps.naive_swap_gain(*swap),
        ),
        Mistake(
            "nothing leaves",
            "Column j joins, but no column leaves. The new list should be as long as the old.",
            lambda A, columns, i, j: _fall(A, columns, [*columns, j]),
        ),
        Mistake(
            "i taken for a column",
            "This removes column i of `A`. But i is a position in the list `columns`.",
            lambda A, columns, i, j: _fall(A, columns, [j if c == i else c for c in columns]),
        ),
        Mistake(
            "the norm for its square",
            "This is the fall in the norm of the residual. The error is that norm squared.",
            lambda A, S, i, j: _fall(A, S, [*S[:i], j, *S[i + 1 :]], power=0.5),
        ),
        Mistake(
            "the list is not copied",
            "The gain is always 0, so the two lists are the same. `swapped = columns` makes no "
            "copy: it gives one list a second name.",
            lambda A, columns, i, j: 0.0,
        ),
        Mistake(
            "the new error",
            "This is the error after the swap. The gain is how far the error fell.",
            lambda A, S, i, j: reconstruction_error(A, [*S[:i], j, *S[i + 1 :]]),
        ),
    ],
)


def _pairs(rng: Generator) -> Iterator[tuple[float, float]]:
    yield from [(3.0, 4.0), (0.0, 2.0), (-2.0, 0.0), (0.0, 0.0), (0.0, -3.0), (7.0, 0.0), (5, 12)]
    for scales in [(1, -1), (-1, 1), (-1, -1), (1e6, -1e5), (0.02, 0.02)]:
        yield tuple((scales * rng.uniform(1, 5, 2)).round(6).tolist())


givens = Exercise(
    "givens(a, b)",
    inputs=_pairs,
    reference=swaps.givens,
    hints=[
        "Write out the two equations: c·a + s·b is the length, and −s·a + c·b is 0.",
        "The first row of G is the unit vector along (a, b). `np.hypot(a, b)` is the length.",
    ],
    mistakes=[
        Mistake(
            "turns the wrong way",
            "This is the transpose, which turns the other way. Multiply it by (3, 4) and look at "
            "the second entry.",
            lambda a, b: swaps.givens(a, b).T,
        ),
        Mistake(
            "not scaled",
            "It makes the zero, but it also stretches. The rows of a rotation have length 1.",
            lambda a, b: swaps.givens(a, b) * (np.hypot(a, b) or 1),
        ),
        Mistake(
            "the squared length",
            "The rows are divided by a² + b², which is the square of the length.",
            lambda a, b: swaps.givens(a, b) / (np.hypot(a, b) or 1),
        ),
        Mistake(
            "a reflection",
            "It makes the zero, but it is a mirror and not a rotation. Check the signs in the "
            "second row.",
            lambda a, b: swaps.givens(a, b) * [[1], [-1 if a or b else 1]],
        ),
        Mistake(
            "nothing to clear",
            "Right except when b is 0 and a is negative. There is then nothing to clear, but the "
            "first entry must still come out as the length, which is positive.",
            lambda a, b: swaps.givens(a, b) if b else np.eye(2),
        ),
        Mistake(
            "half a turn out",
            "For a negative a, the vector ends up pointing backwards along the axis. The ratio b "
            "/ a cannot tell (a, b) from (−a, −b), and you do not need an angle at all.",
            lambda a, b: swaps.givens(a, b) * (-1 if a < 0 else 1),
        ),
        Mistake(
            "division by zero",
            "It stops with a division by zero when a and b are both 0. The statement says what to "
            "return there.",
            lambda a, b: [[c := a / math.hypot(a, b), s := b / math.hypot(a, b)], [-s, c]],
        ),
        Mistake(
            "zero over zero",
            "Right except when a and b are both 0, where it divides by zero. The statement says "
            "what to return there.",
            lambda a, b: np.array([[a, b], [-b, a]]) / np.hypot(a, b),
        ),
    ],
)


def _factorisations(rng: Generator) -> Iterator[Case]:
    yield Case((np.eye(3)[:, :2], SMALL[:2, :2], SMALL[:2], 0), held_back=(SMALL,))
    for m, n, k, i, scale in [
        (6, 5, 3, 0, 1),
        (12, 9, 8, 1, 1),
        (7, 8, 4, 3, 1),
        (8, 6, 4, 2, 1e3),
    ]:
        A = scale * rng.normal(size=(m, n))
        Q, R = np.linalg.qr(A[:, rng.permutation(n)[:k]])
        yield Case((Q, R, Q.T @ A, i), held_back=(A,))


def _is_a_deletion(value: Any, Q: Array, R: Array, B: Array, i: int, A: Array) -> str | None:
    """Any factorisation will do, whatever the signs of Q's columns."""
    (m, n), k = A.shape, len(R) - 1
    shapes = [(m, k), (k, k), (k, n)]
    if not has_parts(value, 3) or [np.shape(part) for part in value] != shapes:
        return f"It returns {form(value)}. Q, R and B should have the shapes {shapes} here."
    new_Q, new_R, new_B = (np.asarray(part, dtype=float) for part in value)
    requirements = [
        (
            new_R,
            np.triu(new_R),
            "R is not an upper triangle. Something is left below its diagonal.",
        ),
        (new_Q.T @ new_Q, np.eye(k), "The columns of Q are no longer orthonormal."),
        (new_Q @ new_R, np.delete(Q @ R, i, axis=1), "Q @ R is not the columns that stay."),
        (new_B, new_Q.T @ A, "Q and R are right, but B is not Q.T @ A for the new Q."),
    ]
    return next((text for got, wanted, text in requirements if not same(got, wanted, 1e-6)), None)


def _deleted(Q: Array, R: Array, B: Array, i: int, fault: str) -> Factors:
    Q, R, B = Q.copy(), np.delete(R, i, axis=1), B.copy()
    for row in range(i, len(R) - 1)[: 1 if fault == "one rotation" else None]:
        pair, G = [row, row + 1], swaps.givens(R[row, row], R[row + 1, row])
        R[pair] = G @ R[pair]
        B[pair] = B[pair] if fault == "B still" else G @ B[pair]
        Q[:, pair] = Q[:, pair] @ {"Q still": np.eye(2), "no transpose": G}.get(fault, G.T)
    return (Q, R, B) if fault == "untrimmed" else (Q[:, :-1], R[:-1], B[:-1])


def _struck_out(Q: Array, R: Array, B: Array, i: int) -> Factors:
    return np.delete(Q, i, 1), np.delete(np.delete(R, i, 0), i, 1), np.delete(B, i, 0)


delete_column = Exercise(
    "delete_column(Q, R, B, i)",
    inputs=_factorisations,
    reference=swaps.delete_column,
    verify=_is_a_deletion,
    forbidden=("qr", "qr_delete"),
    hints=[
        "Start with `np.delete(R, i, axis=1)`, and print it. Which entries are below the diagonal?",
        "For each row from i on, `givens(R[row, row], R[row + 1, row])` clears one of them. Apply "
        "it to the two rows `R[row : row + 2]`.",
        "QR = (QGᵀ)(GR), and B turns as R does. At the end, drop the last row of R and of B, and "
        "the last column of Q.",
    ],
    mistakes=[
        Mistake(
            "row and column struck out",
            "Row i of R has gone along with column i, but it held parts of the columns that stay. "
            "Delete the column alone, then repair the triangle.",
            _struck_out,
        ),
        Mistake(
            "Q not rotated",
            "R is right, but Q has not turned with it, so Q @ R is no longer the chosen columns.",
            partial(_deleted, fault="Q still"),
        ),
        Mistake(
            "Q rotated the wrong way",
            "R is right, but Q turns the wrong way. What must stand beside G for the product QR "
            "to stay the same?",
            partial(_deleted, fault="no transpose"),
        ),
        Mistake(
            "B not rotated",
            "Q and R are right, but B still holds coordinates for the old Q.",
            partial(_deleted, fault="B still"),
        ),
        Mistake(
            "one rotation only",
            "One rotation repairs one column. Every column after the deleted one needs its own.",
            partial(_deleted, fault="one rotation"),
        ),
        Mistake(
            "the lost direction is kept",
            "The rotations are right. Now R ends in a row of zeros: drop it, with its partners in "
            "Q and B.",
            partial(_deleted, fault="untrimmed"),
        ),
    ],
)


def _losses(A: Array, columns: list[int], fault: str = "") -> Array:
    Q, R = np.linalg.qr(A[:, columns])
    B, inverse = Q.T @ A, np.linalg.inv(R)
    power = {"unscaled": 0, "squared length": 2}.get(fault, 1)
    lengths = np.linalg.norm(inverse, axis=1, keepdims=True) ** power
    return np.sum((B if fault == "rows of B" else inverse @ B / lengths) ** 2, axis=1)


def _scaled_selections(rng: Generator) -> Iterator[tuple[Array, list[int]]]:
    yield from _selections(rng)
    yield 1e3 * rng.normal(size=(14, 12)), [7, 11, 2, 5, 9]
    yield 0.1 * rng.normal(size=(3, 6)), [4]


removal_losses = Exercise(
    "removal_losses(A, columns)",
    inputs=_scaled_selections,
    practice=True,
    hints=[
        "In numpy, wᵀB is `w @ B`, and the length of w is `np.linalg.norm(w)`.",
        "On the chapter's example, the first z is ±(4, 0, 1, 6). Print yours to compare.",
        "An energy is a sum of squares, which is the dot product of a vector with itself.",
    ],
    mistakes=[
        Mistake(
            "z not scaled",
            "In the first gap, w does not have length 1. Divide by its length.",
            partial(_losses, fault="unscaled"),
        ),
        Mistake(
            "divided by the squared length",
            "In the first gap you divide by the energy of w. Divide by its length instead.",
            partial(_losses, fault="squared length"),
        ),
        Mistake(
            "rows of B for z",
            "Only the last position is right. In the first gap, z is not row i of B: it mixes the "
            "rows of B, using w.",
            partial(_losses, fault="rows of B"),
        ),
        Mistake(
            "the norm for its square",
            "In the second gap you store the length of z. The loss is its energy, the square.",
            lambda A, columns: np.sqrt(_losses(A, columns)),
        ),
    ],
)


def _gain_tables(rng: Generator) -> Iterator[tuple[Array, list[int]]]:
    yield from _selections(rng)
    # Column 0 is a copy of a chosen column, and column 1 is close to another.
    A = 10 * rng.normal(size=(14, 12))
    A[:, 0], A[:, 1] = A[:, 4], A[:, 7] + 0.2 * rng.normal(size=14)
    yield A, [7, 11, 4, 2, 9]


def _is_the_table(value: Any, A: Array, columns: list[int]) -> str | None:
    """Says where a table goes wrong, since an unguarded 0/0 gives different noise every time."""
    got, wanted = numbers(value), swaps.swap_gains(A, columns)
    if got is None or got.shape != wanted.shape:
        return f"It returns {form(value)}, where {form(wanted)} is expected."
    wrong = np.argwhere(~np.isclose(got, wanted, rtol=1e-6, atol=1e-7)).tolist()
    if not wrong:
        return None
    i, j = min(wrong, key=lambda entry: entry[1] in columns)
    entry = f"Entry ({i}, {j}) is {got[i, j]:.7g}, and should be {wanted[i, j].round(7) + 0:.7g}."
    if j not in columns:
        return f"{entry} Work it by hand, and find where your code differs."
    return (
        f"Every real swap is right, but not those where column j is already chosen. {entry} For a "
        "column that stays, the fraction is 0/0, or rounding error over rounding error."
    )


def _table(A: Array, columns: list[int], fault: str) -> Array:
    Q, R = np.linalg.qr(A[:, columns])
    B, inverse = Q.T @ A, np.linalg.inv(R)
    M = (A - Q @ B).T @ (A - Q @ B)
    lengths = np.linalg.norm(inverse, axis=0 if fault == "column lengths" else 1)[:, None]
    Z = {"rows of B": B, "unscaled": inverse @ B}.get(fault, inverse @ B / lengths)
    loss = np.sum(Z**2, axis=1, keepdims=True)
    cross = {"no cross term": 0, "no 2": 1}.get(fault, 2) * Z * (Z @ M)
    top, bottom = np.sum(M**2, axis=0) + cross + Z**2 * loss, np.diag(M) + Z**2
    if fault == "old M":
        top, bottom = np.sum(M**2, axis=0), np.diag(M)
    regained = np.where(bottom > 1e-10, top / bottom, 0)
    return regained if fault == "no loss" else regained - loss


swap_gains = Exercise(
    "swap_gains(A, columns)",
    inputs=_gain_tables,
    reference=swaps.swap_gains,
    verify=_is_the_table,
    forbidden=("reconstruction_error",),
    hints=[
        "First get Q, R, B, E and M. Then make Z, of shape (k, n), whose row i is z. On the "
        "chapter's example its first row is ±(4, 0, 1, 6).",
        "Two loops over i and j are fine. To do without them, note that row i of `Z @ M` is Mz, "
        "and keep the losses as a (k, 1) column with `keepdims=True`.",
        "Fill an array of zeros with the fraction only where the denominator is above 1e-10. "
        "Subtract the loss everywhere.",
    ],
    mistakes=[
        Mistake(
            "rows of B for z",
            "Only the last position is right. Row i of B is what that column added when it was "
            "picked, not what is lost when it leaves. See step 5 of chapter 10b.",
            partial(_table, fault="rows of B"),
        ),
        Mistake(
            "z not scaled",
            "Your z is a row of regression coefficients. It still has to be divided by a length, "
            "so that the lost direction is a unit vector.",
            partial(_table, fault="unscaled"),
        ),
        Mistake(
            "columns for rows of the inverse",
            "Each z is divided by the length of a column of R⁻¹. Check the `axis` of your norm.",
            partial(_table, fault="column lengths"),
        ),
        Mistake(
            "no cross term",
            "The square of M_j + z_j·z has three terms, and the middle one is missing.",
            partial(_table, fault="no cross term"),
        ),
        Mistake(
            "no 2 in the cross term",
            "The middle term of the numerator is half what it should be. Expand (a + b)² again.",
            partial(_table, fault="no 2"),
        ),
        Mistake(
            "the loss is not subtracted",
            "No entry is negative: this is what each newcomer wins back. What did the leaver cost?",
            partial(_table, fault="no loss"),
        ),
        Mistake(
            "the halves judged apart",
            "Each newcomer is judged on the old M, as if the leaver were still there. See step 3 "
            "of chapter 10b.",
            partial(_table, fault="old M"),
        ),
        Mistake(
            "sign flipped",
            "The sizes are right and the signs are not. A fall in the error is a positive gain.",
            lambda A, columns: -swaps.swap_gains(A, columns),
        ),
    ],
)


def _searches(rng: Generator) -> Iterator[tuple[Array, list[int], float]]:
    yield SMALL, [0, 1], 1e-9
    for n, k, tol in [(8, 3, 1e-9), (10, 4, 1e-9), (9, 4, 0.15), (12, 4, 1e-9)]:
        yield *_random_start(rng, n, k), tol
    # Many routes end at the right set. On this problem, no known mistake does.
    yield *_random_start(np.random.default_rng(11), 12, 5), 0.15
    yield np.diag([3.0, 4, 5, 2]), [1], 0.25  # the gain is just too small
    yield 0.001 * np.diag([1, 1.0001, 3]), [2, 0], 1e-9  # a tiny gain, which is still enough
    # Seven swaps among huge errors. Powers of two keep the arithmetic exact.
    yield np.diag(2.0 ** np.arange(7, 21)), list(range(7)), 1e-9


def _random_start(rng: Generator, n: int, k: int) -> tuple[Array, list[int]]:
    A = rng.normal(size=(15, k)) @ rng.normal(size=(k, n)) + 0.4 * rng.normal(size=(15, n))
    return A, rng.permutation(n)[:k].tolist()


def _search(
    A: Array,
    columns: list[int],
    tol: float,
    most: int = 50,
    scale: Callable[[Array, list[int]], float] = reconstruction_error,
    first: bool = False,
) -> list[int]:
    columns = list(columns)
    for _ in range(most):
        gains = swaps.swap_gains(A, columns)
        enough = gains > tol * scale(A, columns)
        if not enough.any():
            break
        i, j = divmod(int((enough if first else gains).argmax()), A.shape[1])
        columns[i] = j
    return columns


def _one_swap_too_many(A: Array, columns: list[int], tol: float) -> list[int]:
    columns = _search(A, columns, tol)
    gains = swaps.swap_gains(A, columns)
    gains[:, columns] = -np.inf
    i, j = divmod(int(gains.argmax()), A.shape[1])
    return [*columns[:i], j, *columns[i + 1 :]]


swap_search = Exercise(
    "swap_search(A, columns, tol=1e-09)",
    inputs=_searches,
    reference=swaps.swap_search,
    unordered=True,
    forbidden=("select_columns",),
    hints=[
        "Copy the list. Then, in a `while True` loop: get the table, find its largest entry, and "
        "either return or make that swap.",
        "`np.argmax` of a table counts along the flattened rows. `np.unravel_index(that, "
        "gains.shape)` turns the count into (i, j).",
        "Test before you swap, and compare the gain with `tol` times the error of the current set.",
    ],
    mistakes=[
        Mistake(
            "no swap made",
            "The columns come back as they went in. Check the direction of your stopping test, and "
            "that you return the list that you changed.",
            lambda A, columns, tol: columns,
        ),
        Mistake(
            "one swap only",
            "The first swap is right, and then it stops. Each swap changes the table, so compute "
            "it again and carry on.",
            partial(_search, most=1),
        ),
        Mistake(
            "a swap that raises the error",
            "It reaches the right set and then makes one swap more, even if that raises the error. "
            "Test the gain before you make the swap.",
            _one_swap_too_many,
        ),
        Mistake(
            "the swap before the test",
            "It also makes the swap whose gain was too small. Test the gain before you make it.",
            lambda A, columns, tol: _search(A, _search(A, columns, tol), 1e-9, most=1),
        ),
        Mistake(
            "tolerance not relative",
            "It goes on past the point where `tol` should stop it. The gain must be compared with "
            "`tol` times the current error.",
            partial(_search, scale=lambda A, columns: 1.0),
        ),
        Mistake(
            "tolerance relative to the whole matrix",
            "It stops too soon when `tol` is large. Measure the gain against the current error, "
            "not against the energy of A.",
            partial(_search, scale=lambda A, columns: np.sum(A**2)),
        ),
        Mistake(
            "tolerance relative to the first error",
            "It stops too soon when `tol` is large, because the gain is measured against the "
            "error of the start. The error changes with every swap.",
            lambda A, S, tol: _search(A, S, tol, scale=lambda A, _: reconstruction_error(A, S)),
        ),
        Mistake(
            "the first helpful swap",
            "It makes the first helpful swap that it meets. That is a fair algorithm, but this one "
            "looks at them all and makes the best.",
            partial(_search, first=True),
        ),
    ],
)
