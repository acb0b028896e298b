"""Exercises on deflation, pivoting and greedy selection."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import Generator

from course_lib.checks import Exercise, Mistake
from course_lib.checks.problems import selection_problems
from course_lib.textbook import Array
from course_lib.textbook import greedy as textbook

type Scores = Callable[[Array], Array]


def _energies(E: Array) -> Array:
    return np.sum(E**2, axis=0)


def _deflations(rng: Generator) -> Iterator[tuple[Array, int]]:
    yield np.array([[5.0, 3.0, 0.0], [0.0, 4.0, 10.0]]), 1
    for A, _ in selection_problems(rng):
        yield A, int(rng.integers(min(A.shape)))
    yield 1e3 * rng.normal(size=(15, 12)), 11
    yield 10 * rng.normal(size=(4, 3)), 0


def _column_by_column(E: Array, j: int) -> Array:
    for column in (E := E.copy()).T:
        column -= (E[:, j] @ column) / (E[:, j] @ E[:, j]) * E[:, j]
    return E


deflate = Exercise(
    "deflate(E, j)",
    inputs=_deflations,
    reference=textbook.deflate,
    hints=[
        "Scale column j to length 1, and call it q. Then `q @ E` says how much of q each column "
        "holds.",
        "The shadows form a matrix like E, whose column i is q times entry i of `q @ E`. "
        "`np.outer` builds it.",
    ],
    mistakes=[
        Mistake(
            "not normalised",
            "Too much or too little is taken away, by a factor of the column's energy. The "
            "formula qqᵀ needs a q of length 1.",
            lambda E, j: E - np.outer(E[:, j], E[:, j] @ E),
        ),
        Mistake(
            "the norm for its square",
            "The column appears twice in the product, but is divided by its length only once.",
            lambda E, j: E - np.outer(E[:, j], E[:, j] @ E) / np.linalg.norm(E[:, j]),
        ),
        Mistake(
            "the square for the norm",
            "The column is divided by its squared length, so q does not have length 1.",
            lambda E, j: E - np.outer(E[:, j], E[:, j] @ E) / _energies(E)[j] ** 2,
        ),
        Mistake(
            "the shadow for the residual",
            "These are the shadows on column j. Return what is left when they are taken away.",
            lambda E, j: E - textbook.deflate(E, j),
        ),
        Mistake(
            "only column j cleared",
            "Column j is now zero, but the others still hold its direction. Each loses its shadow.",
            lambda E, j: E * (np.arange(E.shape[1]) != j),
        ),
        Mistake(
            "column j wiped while in use",
            "The columns after j come out as NaN. Your loop turns column j to zeros, and then "
            "still divides by its length. A slice is a view: copy that column before the loop.",
            _column_by_column,
        ),
        Mistake(
            "earlier columns skipped",
            "The columns before j keep their shadows. Any column may be picked next, so deflate "
            "them all.",
            lambda E, j: np.hstack([E[:, :j], textbook.deflate(E, j)[:, j:]]),
        ),
        Mistake(
            "a dot product for the outer product",
            "Everything vanishes. For a one-dimensional q, `q @ q.T` is the dot product, which is "
            "1. A column times a row needs `np.outer`.",
            lambda E, j: 0 * E,
        ),
        Mistake(
            "column j deleted",
            "The result has lost a column, so later indices would shift. Leave column j in, as "
            "zeros.",
            lambda E, j: np.delete(textbook.deflate(E, j), j, axis=1),
        ),
        Mistake(
            "rows for columns",
            "This takes the direction of row j out of every row. `E[j]` is a row.",
            lambda E, j: textbook.deflate(E.T, j).T,
        ),
    ],
)


def _selections(rng: Generator) -> Iterator[tuple[Array, int]]:
    yield from selection_problems(rng)
    # One fixed draw, with many picks, tells the known mistakes apart however the others fall.
    fixed = np.random.default_rng(1)
    related = fixed.normal(size=(11, 3)) @ fixed.normal(size=(3, 12))
    yield related + fixed.normal(size=(11, 12)), 7
    for m, n, k, scale in [(16, 13, 5, 1e6), (7, 9, 5, 0.01)]:
        yield scale * rng.normal(size=(m, n)), k


def _pick_by(
    scores: Scores,
    A: Array,
    k: int,
    update: Callable[[Array, Array, list[int]], Array] = lambda A, E, S: textbook.deflate(E, S[-1]),
    repeats: bool = False,
) -> list[int]:
    """The selection loop, with its two parts open to mistakes."""
    E, columns = A, list[int]()
    for _ in range(k):
        allowed = np.setdiff1d(range(A.shape[1]), [] if repeats else columns)
        columns.append(int(allowed[np.argmax(scores(E)[allowed])]))
        E = update(A, E, columns)
    return columns


def _from_the_start(A: Array, E: Array, columns: list[int]) -> Array:
    return textbook.deflate(A, columns[-1])


def _by_original_column(A: Array, E: Array, columns: list[int]) -> Array:
    return textbook.deflate(np.column_stack([A[:, columns[-1]], E]), 0)[:, 1:]


def _loop_mistakes(scores: Scores) -> list[Mistake]:
    """What goes wrong in the loop that pivoting and greedy selection share."""
    return [
        Mistake(
            "an index twice",
            "The same column is picked every time, so the scores never change. `deflate` returns "
            "a new matrix: do you keep it, and score that one?",
            lambda A, k: [int(np.argmax(scores(A)))] * k,
        ),
        Mistake(
            "no deflation",
            "The columns are ranked once, on A itself, so near-copies of a pick are picked too. "
            "Each round should score what the earlier picks left.",
            lambda A, k: np.argsort(-scores(A))[:k],
        ),
        Mistake(
            "the first pick not deflated",
            "The first pick is never taken out of the other columns. It needs deflating like "
            "every later one.",
            lambda A, k: _pick_by(
                scores, A, k, lambda A, E, S: textbook.deflate(E, S[-1]) if S[1:] else E
            ),
        ),
        Mistake(
            "only the last pick deflated",
            "The first two picks are right. After that the earlier deflations are lost, because "
            "each one starts again from A.",
            lambda A, k: _pick_by(scores, A, k, _from_the_start),
        ),
        Mistake(
            "an earlier pick comes back",
            "A column that was picked earlier is picked again, because each deflation starts from "
            "A and undoes the others. Deflate the residual.",
            lambda A, k: _pick_by(scores, A, k, _from_the_start, repeats=True),
        ),
        Mistake(
            "deflated by the original column",
            "The direction taken out is a column of A, which is not orthogonal to the earlier "
            "picks and so puts some of them back. Use the column's residual.",
            lambda A, k: _pick_by(scores, A, k, _by_original_column),
        ),
        Mistake(
            "sorted",
            "The right columns, but sorted. Return them in the order in which they were picked.",
            lambda A, k: sorted(_pick_by(scores, A, k)),
        ),
    ]


def _longest_rows(A: Array, k: int) -> list[int]:
    E, columns = A, []
    for _ in range(k):
        columns.append(int(np.argmax(np.sum(E**2, axis=1))))
        E = textbook.deflate(E, columns[-1])
    return columns


pivoting = Exercise(
    "pivoting(A, k)",
    inputs=_selections,
    reference=textbook.pivoting,
    forbidden=("qr", "interp_decomp", "select_columns"),
    hints=[
        "Start with `E = A`. Each round scores the columns of E, picks one, and deflates E.",
        "`np.sum(E**2, axis=0)` gives each column's energy, and `np.argmax` finds the largest.",
    ],
    mistakes=[
        *_loop_mistakes(_energies),
        Mistake(
            "largest gain for largest norm",
            "These are the picks of greedy selection. Pivoting looks only at each residual's own "
            "length.",
            textbook.greedy,
        ),
        Mistake(
            "rows for columns",
            "The lengths that you compare are those of the rows. Check the `axis` of your sum.",
            _longest_rows,
        ),
    ],
)


def _residuals(rng: Generator) -> Iterator[tuple[Array]]:
    yield (np.array([[4.0, 0.0, 0.0], [0.0, 3.0, 3.0]]),)
    yield from ((E,) for E, _ in selection_problems(rng))
    yield (1e4 * rng.normal(size=(9, 12)),)
    # One column is merely short, or it is used up: exactly zero, or nearly.
    for factor in (0.02, 0.0, 1e-16, 1e-11):
        E = rng.normal(3, 1, (8, 5)) * rng.choice([-1, 1], (8, 5))
        E[:, rng.integers(5)] *= factor
        yield (E,)


def _gains(E: Array, formula: Callable[[Array, Array], Array], used_up: float = 1e-12) -> Array:
    """`formula(‖M_j‖², M_jj)` for each column j that is not used up."""
    g = _energies(E)
    return np.where(g > used_up, formula(_energies(E.T @ E), g), 0.0)


greedy_gains = Exercise(
    "greedy_gains(E)",
    inputs=_residuals,
    reference=textbook.greedy_gains,
    hints=[
        "Form M = EᵀE. Its diagonal holds the denominators.",
        "Each numerator is the sum of the squares of one column of M.",
        "Start from an array of zeros, and fill in only the columns whose energy is above 1e-12.",
    ],
    mistakes=[
        Mistake(
            "largest norm for largest gain",
            "These are the columns' own energies. A pick also gains from every other column that "
            "is not orthogonal to it.",
            _energies,
        ),
        Mistake(
            "the error left for the gain",
            "This is the error that each deflation would leave. The gain is how far the error "
            "falls.",
            lambda E: _gains(E, lambda a, g: g.sum() - a / g),
        ),
        Mistake(
            "not divided by the energy",
            "The numerators are right, but the division is missing: q must have length 1.",
            lambda E: _gains(E, lambda a, g: a),
        ),
        Mistake(
            "divided by the norm",
            "It divides by the column's length. The gain is a square, so q's scaling is squared "
            "too.",
            lambda E: _gains(E, lambda a, g: a / np.sqrt(g)),
        ),
        Mistake(
            "the norm for its square",
            "The numerator is the length of a column of M. It should be the squared length.",
            lambda E: _gains(E, lambda a, g: np.sqrt(a) / g),
        ),
        Mistake(
            "divided by the energy twice",
            "The denominator is squared, but the diagonal of M holds squared lengths already.",
            lambda E: _gains(E, lambda a, g: a / g**2),
        ),
        Mistake(
            "zero divided by zero",
            "Right until a column is all zeros, which gives 0/0. `np.argmax` would pick that NaN. "
            "A used-up column gains 0.",
            lambda E: _gains(E, np.divide, used_up=-1),
        ),
        Mistake(
            "rounding error taken for a direction",
            "Exact zeros are handled, but a column of size 1e-16 gets a full gain. That is "
            "rounding error left by deflation: use the statement's threshold.",
            lambda E: _gains(E, np.divide, used_up=0),
        ),
    ],
)

greedy = Exercise(
    "greedy(A, k)",
    inputs=_selections,
    reference=textbook.greedy,
    forbidden=("fast_greedy", "select_columns"),
    hints=[
        "The loop is that of `pivoting`. Only the score changes.",
        "Call `greedy_gains` on the present residual in every round, and deflate after each pick.",
    ],
    mistakes=[
        *_loop_mistakes(textbook.greedy_gains),
        Mistake(
            "largest norm for largest gain",
            "These are the picks of pivoting. The longest residual need not be the one that "
            "lowers the error most.",
            textbook.pivoting,
        ),
        Mistake(
            "scores not divided",
            "Each score lacks its division by the column's own energy, so long columns win too "
            "easily. `greedy_gains` has the whole formula.",
            lambda A, k: _pick_by(lambda E: np.sum((E.T @ E) ** 2, axis=0), A, k),
        ),
    ],
)


def _ordered_picks(rng: Generator) -> Iterator[tuple[Array, list[int]]]:
    yield np.array([[1.0, 1.0, 1.0], [0.0, 1.0, 1.0], [0.0, 0.0, 1.0]]), [0, 1, 2]
    yield rng.normal(1, 2, (7, 5)), [4, 0, 3, 1]
    for m, n, k, scale in [(5, 9, 3, 1e4), (12, 6, 5, 0.01), (4, 3, 1, 1), (6, 4, 2, 1)]:
        yield scale * rng.normal(1, 2, (m, n)), rng.choice(n, k, replace=False).tolist()


def _directions(
    A: Array,
    columns: list[int],
    update: Callable[[Array, Array], Array] = lambda E, q: E - np.outer(q, q @ E),
) -> Array:
    """Gram–Schmidt, with its deflation open to mistakes."""
    E, directions = A, []
    for j in columns:
        directions.append(E[:, j] / np.linalg.norm(E[:, j]))
        E = update(E, directions[-1])
    return np.column_stack(directions)


picked_directions = Exercise(
    "picked_directions(A, columns)",
    inputs=_ordered_picks,
    practice=True,
    forbidden=("qr",),
    hints=[
        "Run the example, and print `E` after each round. A picked column should stay zero.",
        "Column 0 of `E` is zero after the first round, but not after the second. Which line "
        "brings it back?",
        "Each deflation must start from the residual that the one before it left.",
    ],
    mistakes=[
        Mistake(
            "each deflation starts from A",
            "The bug is still there: only the latest direction is removed. Look at the last line "
            "of the loop. Which matrix does it start from?",
            lambda A, S: _directions(A, S, lambda E, q: A - np.outer(q, q @ A)),
        ),
        Mistake(
            "no deflation",
            "These are the columns of A, scaled to length 1. Take each direction from the "
            "residual E, and store the deflated matrix in E.",
            lambda A, S: _directions(A, S, lambda E, q: E),
        ),
        Mistake(
            "the projection added",
            "Each projection is added to E. Deflation subtracts it.",
            lambda A, S: _directions(A, S, lambda E, q: E + np.outer(q, q @ E)),
        ),
        Mistake(
            "sorted",
            "The directions are orthonormal, but the picks were sorted. Keep the order given.",
            lambda A, S: _directions(A, sorted(S)),
        ),
    ],
)
