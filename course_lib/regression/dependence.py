"""Which columns are combinations of which others, whatever their units."""

import warnings
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import linalg

from course_lib.precision import RANK_TOLERANCE
from course_lib.regression.columns import lengths
from course_lib.regression.factorizations import triangle
from course_lib.textbook import Array
from course_lib.validation import column_names
from course_runtime.text import join_words

MOST_SHOWN = 8
CENTRE_FIRST = (
    "They look like powers of one quantity that is far from zero. Centre that quantity first "
    "(subtract its mean), and only then take the powers."
)


class RoundingWarning(UserWarning):
    """Rounding has erased the difference between columns, and centring would have kept it."""


class Dependence(NamedTuple):
    """X[:, others] = X[:, basis] @ weights, and the columns of the basis are independent."""

    basis: NDArray[np.intp]
    others: NDArray[np.intp]
    weights: Array

    def relations(self) -> list[list[int]]:
        """For each of the other columns, the positions of all the columns in its relation."""
        pairs = zip(self.others.tolist(), self.weights.T)
        return [sorted([other, *self.basis[weight != 0].tolist()]) for other, weight in pairs]


def find_dependence(X: Array, epsilon: Array) -> Dependence:
    """Split the columns of X, or of its triangle, into a basis and the rest.

    A relation counts if it holds to each column's precision, `epsilon`. The first column, where
    an intercept stands, leads the basis unless it is zero or less precise than another.
    """
    p = X.shape[1]
    R = triangle(X) if len(X) > p + 1 else X
    # The rounding in the data or in their QR, as a share of each column. More rows add none.
    share = np.maximum(2 * epsilon * max(1, p / len(R)) ** 0.5, 1e-14 * p**0.5)
    rounding = lengths(R) * share
    rounding[rounding == 0] = 1
    scaled = R / rounding  # in these units, whatever is shorter than 1 is rounding
    rank = int(np.sum(np.linalg.svdvals(scaled) > 1))
    if rank in (0, p):
        return Dependence(np.arange(rank), np.arange(rank, p), np.zeros((rank, p - rank)))
    scaled[:, 0] *= 2  # pivoting takes the longest column first
    rounding[0] /= 2
    R, order = linalg.qr(scaled, mode="r", pivoting=True)
    basis, others = order[:rank].astype(np.intp), order[rank:].astype(np.intp)
    weights = _clean_weights(R[:rank, :rank], R[:rank, rank:])
    return Dependence(basis, others, weights * rounding[others] / rounding[basis, None])


def look_like_powers(table: Array) -> bool:
    """Whether two columns seem to be powers of one quantity that stays far from zero.

    Only each column's extremes are used: squaring doubles the logarithm of their ratio.
    """
    with np.errstate(all="ignore"):
        spans = np.abs(np.log(table.max(axis=0) / table.min(axis=0)))
    spans = np.sort(spans[(spans > 1e-14) & (spans < 1)])
    if len(spans) < 2:
        return False
    # In a very narrow range, any other curve is lost to rounding as a square is.
    other_curve = 1.2 * spans[0] < spans[1] < 1e-5
    return bool(other_curve or (np.abs(spans / spans[0] - [[2], [3]]) < 1e-3).any())


def warn_of_lost_powers(dependence: Dependence, table: Array, labels: Any, rows: int) -> None:
    """Warn of a relation that rounding has made, in a table of so many `rows`."""
    if len(dependence.basis) >= rows - 1:  # so few rows explain every relation
        return
    for columns in dependence.relations():
        if look_like_powers(table[:, columns]):
            names = listed(column_names(labels, table.shape[1]), columns)
            text = f"Rounding has made {names} dependent, so the fit loses a term. {CENTRE_FIRST}"
            warnings.warn(text, RoundingWarning, stacklevel=3)
            return


def listed(names: list[str], columns: Iterable[int]) -> str:
    """The names of these columns, as part of a sentence."""
    chosen = [names[j] for j in columns]
    if len(chosen) > MOST_SHOWN:
        chosen[MOST_SHOWN - 1 :] = [f"{len(chosen) - MOST_SHOWN + 1} more"]
    return join_words(chosen)


def row_space(dependence: Dependence) -> Array:
    """Orthonormal columns that span the changes to theta which alter the predictions."""
    basis, others, weights = dependence
    rows = np.zeros((len(basis), len(basis) + len(others)))
    rows[np.arange(len(basis)), basis] = 1
    rows[:, others] = weights
    # Eliminate until no weight is large, so that columns in small units are not rounded away.
    while np.abs(rows).max(initial=0) > 10:
        i, j = np.unravel_index(np.abs(rows).argmax(), rows.shape)
        pivot_row = rows[i] / rows[i, j]
        change = np.outer(rows[:, j], pivot_row)
        rows -= change
        rows[np.abs(rows) < RANK_TOLERANCE * np.abs(change)] = 0
        rows[i] = pivot_row
    return np.linalg.solve(np.linalg.cholesky(rows @ rows.T), rows).T


def _clean_weights(R: Array, targets: Array) -> Array:
    """Solve R W = targets, with an exact 0 for each column that plays no part in a relation.

    Rounding would leave 1e-16 there, which a change of units can blow up to any size.
    """
    weights = linalg.solve_triangular(R, targets)
    noise = np.linalg.norm(linalg.lapack.dtrtri(R)[0], axis=1)
    clean = np.where(np.abs(weights) > noise[:, None], weights, 0.0)
    for j in np.flatnonzero(np.linalg.norm(R @ (clean - weights), axis=0) > 1):
        used = clean[:, j] != 0
        clean[used, j] = np.linalg.lstsq(R[:, used], targets[:, j], rcond=0)[0]
        if np.linalg.norm(R @ (clean[:, j] - weights[:, j])) > 1:
            clean[:, j] = weights[:, j]  # too ill-conditioned to tell which columns matter
    return clean
