"""Transfer tasks on choosing columns one at a time."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.random import Generator

from course_lib.checks import Exercise, Mistake, Solutions
from course_lib.textbook import Array
from course_lib.textbook.greedy import greedy, greedy_gains
from course_lib.textbook.projection import reconstruction_error

type Groups = list[list[int]]
solution = Solutions(__file__)


def _tall(rng: Generator) -> Iterator[Array]:
    """Independent columns of unlike lengths that have much in common."""
    # One fixed draw tells the known mistakes apart, however the others fall.
    fixed = np.random.default_rng(6)
    for source, m, n, scale in [(fixed, 14, 10, 1), (rng, 12, 8, 0.01), (rng, 16, 9, 1e6)]:
        related = source.normal(size=(m, 3)) @ source.normal(size=(3, n))
        yield scale * (related + 0.7 * source.normal(size=(m, n))) * source.uniform(0.5, 2, n)


def _eliminations(rng: Generator) -> Iterator[tuple[Array, int]]:
    yield np.array([[7.0, 0.0, 2.0], [0.0, 6.0, 2.0], [0.0, 0.0, 1.0]]), 2
    yield from zip(_tall(rng), [3, 2, 5])
    yield 0.001 * np.diag([7.0, 5, 4, 6, 1, 3, 2]), 5
    yield rng.normal(size=(5, 3)), 1


def _without(columns: list[int], j: int) -> list[int]:
    return [other for other in columns if other != j]


def _eliminate(A: Array, k: int, harm: Callable[[Array, list[int], int], float]) -> list[int]:
    kept = list(range(A.shape[1]))
    while len(kept) > k:
        kept.remove(min(kept, key=partial(harm, A, kept)))
    return kept


def _error_without(A: Array, kept: list[int], j: int) -> float:
    return reconstruction_error(A, _without(kept, j))


backward_elimination = Exercise(
    "backward_elimination(A, k)",
    unordered=True,
    inputs=_eliminations,
    forbidden=("SequentialFeatureSelector",),
    hints=[
        "Keep a list of the columns still in the set, and loop while it is longer than k.",
        "For each j in the list, work out the error of the list without j. Leave A itself whole: "
        "dropped columns still have to be rebuilt.",
    ],
    mistakes=[
        Mistake(
            "scored only once",
            "The columns are ranked once, at the start. Each of two twins is cheap to drop, but "
            "only while the other remains: score again after every drop.",
            lambda A, k: _eliminate(
                A, k, lambda A, kept, j: _error_without(A, list(range(A.shape[1])), j)
            ),
        ),
        Mistake(
            "dropped columns forgotten",
            "Once a column is dropped, its residual no longer counts in your error. The error is "
            "always over all the columns of the original A.",
            lambda A, k: _eliminate(
                A,
                k,
                lambda A, kept, j: _error_without(
                    A[:, kept], list(range(len(kept))), kept.index(j)
                ),
            ),
        ),
        Mistake(
            "the most useful column dropped",
            "Each round drops the column that is missed most. Check the direction of your "
            "comparison.",
            lambda A, k: _eliminate(A, k, lambda A, kept, j: -_error_without(A, kept, j)),
        ),
        Mistake(
            "the dropped columns returned",
            "These are the columns that were dropped. Return those that remain.",
            lambda A, k: np.setdiff1d(range(A.shape[1]), solution.backward_elimination(A, k)),
        ),
        Mistake(
            "forwards",
            "This is what greedy selection picks going forwards. Going backwards from the full "
            "set can end somewhere else.",
            lambda A, k: greedy(A, k),
        ),
    ],
)


def _grouped_columns(rng: Generator) -> Iterator[tuple[Array, Groups, int]]:
    A = np.array([[3.0, 3, 0, 0, 0, 0], [0, 0, 4, 0, 0, 0], [0, 0, 0, 2, 0, 0], [0, 0, 0, 0, 1, 2]])
    yield A, [[4, 5], [0, 1], [2, 3]], 2
    fixed, *drawn = _tall(rng)
    yield fixed, [[0, 5], [1, 6], [2, 7], [3, 8], [4, 9]], 3
    for A in drawn:
        parts = np.split(rng.permutation(A.shape[1]), [2, 3, 5, 6])
        yield A, [part.tolist() for part in parts], 3
    yield 0.001 * np.diag([2.0, 5, 1, 3, 6, 4, 7, 9]), [[1], [0, 2], [4], [3], [7], [5], [6]], 5
    yield rng.normal(size=(14, 12)), rng.permutation(12).reshape(6, 2).tolist(), 4


def _choose_groups(
    A: Array, groups: Groups, k: int, score: Callable[[Array, list[int]], float]
) -> list[int]:
    E, chosen = A, list[int]()
    for _ in range(k):
        scores = {g: score(E, group) for g, group in enumerate(groups) if g not in chosen}
        chosen.append(max(scores, key=scores.__getitem__))
        C = E[:, groups[chosen[-1]]]
        E = E - C @ np.linalg.lstsq(C, E)[0]
    return chosen


greedy_groups = Exercise(
    "greedy_groups(A, groups, k)",
    inputs=_grouped_columns,
    hints=[
        "Keep two lists: the groups chosen so far, and all the columns that they brought.",
        "To score a group, add all its columns to those you have, and measure the error. "
        "`reconstruction_error` copes with dependent columns.",
    ],
    mistakes=[
        Mistake(
            "gains added up",
            "A group is scored by the sum of its columns' separate gains. Two columns that say "
            "the same thing are then paid twice.",
            lambda A, groups, k: _choose_groups(
                A, groups, k, lambda E, S: greedy_gains(E)[S].sum()
            ),
        ),
        Mistake(
            "largest norm for largest gain",
            "A group is scored by its own energy. That leaves out what it explains of the other "
            "columns.",
            lambda A, groups, k: _choose_groups(A, groups, k, lambda E, S: np.sum(E[:, S] ** 2)),
        ),
        Mistake(
            "earlier groups forgotten",
            "Each group is scored as if it stood alone. It should get credit only for what it "
            "adds to the groups already chosen.",
            lambda A, groups, k: np.argsort([reconstruction_error(A, S) for S in groups])[:k],
        ),
        Mistake(
            "groups for positions",
            "These are the right groups themselves. Return their positions in `groups`.",
            lambda A, groups, k: [groups[g] for g in solution.greedy_groups(A, groups, k)],
        ),
        Mistake(
            "columns for groups",
            "These are the columns of the right groups. Return the groups' positions in `groups`.",
            lambda A, groups, k: [
                j for g in solution.greedy_groups(A, groups, k) for j in groups[g]
            ],
        ),
    ],
)


def _products(rng: Generator) -> Iterator[tuple[Array, Array, int]]:
    A = np.array([[1.0, 2.0, 0.0], [0.0, 1.0, 3.0], [0.0, 0.0, 3.0]])
    yield A.T @ A, A.T @ [-5.0, 1.0, -3.0], 2
    for A, k, scale in zip(_tall(rng), [6, 4, 3], [1, 0.01, 1e6]):
        y = scale * np.sin(np.arange(len(A)))
        yield A.T @ A, A.T @ y, k
    A = rng.normal(size=(20, 12)) + rng.normal(size=(20, 1))
    yield A.T @ A, A.T @ rng.normal(size=20), 8


def _forward(
    G: Array,
    c: Array,
    k: int,
    score: Callable[[Array, Array], Array] = lambda c, g: c**2 / g,
    updated: str = "G c",
) -> list[int]:
    columns: list[int] = []
    for _ in range(k):
        scores = score(c, np.diag(G))
        scores[columns] = -np.inf
        columns.append(p := int(np.argmax(scores)))
        shares = G[p] / G[p, p]
        c = c - shares * c[p] if "c" in updated else c
        G = G - np.outer(shares, G[p]) if "G" in updated else G
    return columns


forward_regression = Exercise(
    "forward_regression(G, c, k)",
    inputs=_products,
    forbidden=("forward_selection", "select_columns"),
    hints=[
        "Pretend first that you have the residual E of the features and the residual r of y. "
        "Picking column j lowers ‖r‖² by (qᵀr)², where q is that column scaled to length 1.",
        "That gain needs only Eᵀr and the diagonal of EᵀE. Before any pick they are `c` and the "
        "diagonal of `G`.",
        "The chapter shows how a pick changes EᵀE. Treat y as one more column, which may never be "
        "picked, and the same formula tells you how Eᵀr changes.",
    ],
    mistakes=[
        Mistake(
            "nothing deflated",
            "The features are ranked once, by how well each predicts y alone. After a pick, both "
            "`G` and `c` must change.",
            lambda G, c, k: _forward(G, c, k, updated=""),
        ),
        Mistake(
            "c not deflated",
            "`G` is brought up to date, but `c` is not. The part of y that a pick explains cannot "
            "be earned again.",
            lambda G, c, k: _forward(G, c, k, updated="G"),
        ),
        Mistake(
            "G not deflated",
            "`c` is brought up to date, but `G` is not. The features have residuals too.",
            lambda G, c, k: _forward(G, c, k, updated="c"),
        ),
        Mistake(
            "not divided by the energy",
            "Your score grows when a feature is merely written in smaller units. A gain depends "
            "on the feature's direction alone.",
            lambda G, c, k: _forward(G, c, k, lambda c, g: c**2),
        ),
        Mistake(
            "the sign counts",
            "A feature that goes down when y goes up is passed over, though it predicts just as "
            "well. A gain is never negative.",
            lambda G, c, k: _forward(G, c, k, lambda c, g: c / np.sqrt(g)),
        ),
    ],
)
