"""Transfer tasks on projection."""

import operator
from collections.abc import Callable, Iterator
from itertools import combinations
from typing import Any

import numpy as np
from numpy.random import Generator

from course_lib.checks import Exercise, Mistake, Solutions
from course_lib.textbook import Array
from course_lib.textbook.projection import projector, reconstruction_error

solution = Solutions(__file__)


def _flats(rng: Generator) -> Iterator[tuple[Array, Array]]:
    yield np.array([3.0, 4.0, 2.0]), np.array([[1.0, 5.0], [1.0, 1.0], [1.0, 1.0]])
    for m, k, scale in [(4, 2, 1), (6, 3, 1), (9, 5, 1), (3, 3, 1), (14, 7, 30)]:
        yield scale * rng.normal(0, 2, m), scale * rng.normal(1, 2, (m, k))


def _along_flat(anchors: Array) -> Array:
    return projector(anchors[:, 1:] - anchors[:, :1])


nearest_on_flat = Exercise(
    "nearest_on_flat(point, anchors)",
    inputs=_flats,
    hints=[
        "A span always passes through the origin, and this flat need not. Can you move things so "
        "that it does?",
        "Subtract one anchor from everything. The other anchors become directions along the flat.",
        "Project the shifted point onto those k − 1 directions, and then undo the shift.",
    ],
    mistakes=[
        Mistake(
            "the span of the anchors",
            "This projects onto the span of the anchors, which also holds the origin. Two anchors "
            "should give a line, and their span is a whole plane.",
            lambda point, anchors: projector(anchors) @ point,
        ),
        Mistake(
            "not shifted back",
            "The projection is right, but it is still measured from the first anchor.",
            lambda point, anchors: solution.nearest_on_flat(point, anchors) - anchors[:, 0],
        ),
        Mistake(
            "the point not shifted",
            "The result lies on the flat, but is not the nearest place. You moved the anchors: "
            "did the point move with them?",
            lambda point, anchors: anchors[:, 0] + _along_flat(anchors) @ point,
        ),
        Mistake(
            "a direction of length zero",
            "The directions are dependent, so there is no inverse. An anchor minus itself is a "
            "column of zeros: k points give only k − 1 directions.",
            lambda point, anchors: projector(anchors - anchors[:, :1]) @ point,
        ),
        Mistake(
            "a parallel flat",
            "The directions are right, but this lands on the parallel flat through the origin.",
            lambda point, anchors: _along_flat(anchors) @ point,
        ),
    ],
)


def _priced_columns(rng: Generator) -> Iterator[tuple[Array, list[int], int]]:
    A: Array = np.diag([6.0, 5.0, 4.0, 1.0])
    yield A, [3, 2, 2, 4], 4
    yield A, [4, 3, 3, 2], 5
    yield A, [4, 3, 5, 1], 4
    yield A, [1, 2, 1, 2], 6
    yield 1e6 * A, [150, 120, 90, 130], 100
    yield 0.001 * np.diag([2.0, 7, 6, 5, 4, 3]), [30, 10, 20, 20, 10, 30], 95
    for m, n, budget, scale in [(9, 6, 8, 1), (12, 7, 10, 1e6), (8, 5, 7, 0.01)]:
        A = rng.normal(size=(m, 3)) @ rng.normal(size=(3, n)) + rng.normal(size=(m, n))
        yield scale * A, rng.integers(2, 7, n).tolist(), budget


def _affordable(
    prices: list[int], budget: int, fits: Callable[[int, int], bool] = operator.le
) -> list[list[int]]:
    n = len(prices)
    subsets = (list(subset) for k in range(1, n + 1) for subset in combinations(range(n), k))
    return [subset for subset in subsets if fits(sum(prices[j] for j in subset), budget)]


def _best(A: Array, subsets: list[list[int]]) -> Any:
    return min(subsets, key=lambda subset: reconstruction_error(A, subset), default=None)


def _most_columns(A: Array, prices: list[int], budget: int) -> list[int]:
    subsets = _affordable(prices, budget)
    return _best(A, [subset for subset in subsets if len(subset) == len(subsets[-1])])


def _one_at_a_time(A: Array, prices: list[int], budget: int) -> list[int]:
    subsets, chosen = _affordable(prices, budget), set[int]()
    while larger := [S for S in subsets if len(S) == len(chosen) + 1 and chosen < set(S)]:
        chosen = set(_best(A, larger))
    return sorted(chosen)


best_within_budget = Exercise(
    "best_within_budget(A, prices, budget)",
    unordered=True,
    inputs=_priced_columns,
    hints=[
        "You do not know how many columns the best set has. Loop over the sizes too.",
        "Skip each subset whose prices add up to more than the budget. Among the rest, keep the "
        "one with the lowest reconstruction error.",
    ],
    mistakes=[
        Mistake(
            "the budget may not be reached",
            "This passes over a set that costs exactly the budget. You may spend all of it.",
            lambda A, prices, budget: _best(A, _affordable(prices, budget, operator.lt)),
        ),
        Mistake(
            "the budget must be spent",
            "This looks only at sets that cost exactly the budget. The best may leave some change.",
            lambda A, prices, budget: _best(A, _affordable(prices, budget, operator.eq)),
        ),
        Mistake(
            "never all the columns",
            "Right until the budget buys everything. Does your loop over the sizes reach n?",
            lambda A, prices, budget: _best(
                A, [S for S in _affordable(prices, budget) if len(S) < len(prices)]
            ),
        ),
        Mistake(
            "prices not added up",
            "This buys every column that is affordable on its own. The budget is for their total.",
            lambda A, prices, budget: np.flatnonzero(np.array(prices) <= budget),
        ),
        Mistake(
            "as many columns as possible",
            "This is the best of the largest affordable sets. One costly column can beat two cheap "
            "ones, so compare across all sizes.",
            _most_columns,
        ),
        Mistake(
            "one column at a time",
            "This buys the best single column first, which can leave too little for the best set. "
            "Compare whole sets.",
            _one_at_a_time,
        ),
    ],
)


def _overlapping_spans(rng: Generator) -> Iterator[tuple[Array, Array]]:
    yield np.array([[1.0, 0.0], [1.0, 2.0], [0.0, 0.0]]), np.array([[0, 1.0], [1, 1], [1, 1]])
    yield 100 * np.eye(4)[:, 1:], np.eye(4)[:, :3]
    for m, shared, in_x, in_y in [(6, 1, 2, 1), (9, 2, 1, 3), (12, 3, 2, 2), (7, 2, 2, 0)]:
        basis = np.linalg.qr(rng.normal(size=(m, shared + in_x + in_y))).Q
        common, of_x, of_y = np.split(basis, [shared, shared + in_x], axis=1)
        of_y = of_y + of_x @ rng.uniform(0.3, 0.8, (in_x, in_y))  # at an oblique angle
        X, Y = np.hstack([common, of_x]), np.hstack([common, of_y])
        yield _mixed(X, rng), _mixed(Y, rng)


def _mixed(X: Array, rng: Generator) -> Array:
    """Other columns with the same span."""
    k = X.shape[1]
    return X @ np.linalg.qr(rng.normal(size=(k, k))).Q * rng.uniform(0.5, 2, k)


def _onto_both_together(X: Array, Y: Array) -> Array:
    both = np.hstack([X, Y])
    return both @ np.linalg.pinv(both, 1e-8)


shared_projector = Exercise(
    "shared_projector(X, Y)",
    inputs=_overlapping_spans,
    hints=[
        "Find a basis of the shared vectors first. Then the usual formula makes the projector.",
        "A vector lies in a span exactly when its residual, (I − P)v, is zero. A shared vector has "
        "two zero residuals.",
        "Stack the two matrices I − P, one above the other. The right singular vectors with "
        "singular value zero span all that this tall matrix sends to zero.",
    ],
    mistakes=[
        Mistake(
            "one projection after the other",
            "This projects onto one span and then the other. The second step can carry a vector "
            "out of the first span again. Is your matrix equal to its own square?",
            lambda X, Y: projector(X) @ projector(Y),
        ),
        Mistake(
            "one projection after the other, X first",
            "After landing in the span of X and then of Y, a vector is usually outside the span of "
            "X again. Is your matrix equal to its own square?",
            lambda X, Y: projector(Y) @ projector(X),
        ),
        Mistake(
            "both spans together",
            "This projects onto all that X and Y can build together, which is larger than either "
            "span. What they share is smaller than either.",
            _onto_both_together,
        ),
        Mistake(
            "counted like sets",
            "Adding the two projectors and subtracting the joint one gives the right trace, but "
            "not a projector, unless the unshared parts are orthogonal.",
            lambda X, Y: projector(X) + projector(Y) - _onto_both_together(X, Y),
        ),
    ],
)
