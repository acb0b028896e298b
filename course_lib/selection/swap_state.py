"""A set of columns with the gain of every swap, kept up to date by rank-one changes."""

from typing import Any

import numpy as np

from course_lib.selection.backends import Route
from course_lib.selection.matrix import slices, squares
from course_lib.textbook import Array

EMPTY = -1  # a position that holds no column yet
MAX_CANCELLATION = 1e7  # an update may lose 7 digits before everything is computed afresh
MANY_CANDIDATES = 1000  # from here it pays to look at the signs of the gains first


class Subset:
    """k positions and the columns in them. T, H, g, a and N are as in `Residual`.

    U = T[:, targets] @ N. Every dot product that measures error runs over the targets alone.

    A position that is empty, or whose column is spare, has zero rows in T and U. Giving it up
    loses nothing, so a greedy pick is a swap like any other.
    """

    def __init__(self, route: Route, columns: list[int], k: int) -> None:
        self.route = route
        self.columns = columns + [EMPTY] * (k - len(columns))
        self.locked = [i for i, j in enumerate(columns) if j in route.problem.keep]
        self.refactor()

    def refactor(self) -> None:
        """Compute everything afresh, which clears the rounding errors that updates pile up."""
        chosen = [j for j in self.columns if j != EMPTY]
        k, filled, n = len(self.columns), len(chosen), len(self.route.noise)
        self.base = self.route.whole  # lets the old M go before the new one is made
        if chosen:
            self.base = self.route.residual(chosen)
        self.T, self.U, self.H = np.zeros((k, n)), np.zeros((k, n)), np.zeros((k, k))
        self.T[:filled], self.H[:filled, :filled] = self.base.T, self.base.H
        self.U[:filled] = self.base.times(self.base.T[:, self.route.targets])
        self.H += np.diag(self.H.diagonal() == 0)  # any positive number will do for a zero row
        self.g, self.a, self.error = self.base.g, self.base.a, self.base.error
        # M is the base's M plus sign · wwᵀ for each row w of `changes`.
        self.changes, self.signs = np.empty((16, n)), np.zeros(0)  # with rows to spare
        self.peak_g, self.peak_H = self.g, self.H.diagonal().copy()
        self.unchosen = np.arange(n) < self.route.problem.n
        self.unchosen[chosen] = False

    @property
    def updates(self) -> int:
        """How many swaps have been made since the last refactorisation."""
        return len(self.signs) // 2

    def candidates(self) -> Any:
        """The columns that reach outside the span. No other can lower the error."""
        live = self.unchosen & (self.g > self.route.noise)
        # A residual also holds the chosen columns' rounding errors, times its coefficients.
        # Since T_ij² ≤ H_ii ‖A_j‖², few columns need that sum.
        rounding = self.route.rounding[self.columns]
        doubtful = live & (self.g < (rounding @ self.H.diagonal()) * self.route.energies)
        if doubtful.any():
            live[doubtful] = self.g[doubtful] > rounding @ self.T[:, doubtful] ** 2
        return np.flatnonzero(live)

    def gains(self, candidates: Any) -> tuple[Array, Any]:
        """Entry (i, c) is the fall in error if the c-th of the returned columns takes position i.

        Of many candidates, those that gain nothing in any position are left out. The formula is
        the textbook's over one denominator. There z_j²‖z‖² cancels on paper, so the gain stays
        accurate when the loss ‖z‖² dwarfs the error.
        """
        h = self.H.diagonal()  # z is row i of T over √h
        weights = np.array([h, -squares(self.T[:, self.route.targets].T)]).T / 2
        ag = np.array([self.a, self.g])
        if len(candidates) > MANY_CANDIDATES:
            parts = [
                (self.T[:, j] * self.U[:, j] + weights @ ag[:, j]).max(axis=0)
                for j in slices(len(self.g), 8 * len(h))
            ]
            candidates = candidates[np.concatenate(parts)[candidates] > 0]
        T, U, ag = (X.take(candidates, axis=1) for X in (self.T, self.U, ag))
        gains = 2 * (T * U + weights @ ag) / (h[:, None] * ag[1] + T * T)
        gains[self.locked] = 0
        return gains, candidates

    def swap(self, i: int, j: int) -> None:
        """Put column j in position i."""
        self.route.prefetch(j, self.a, self.g)
        filled = i + 1 if self.columns[i] == EMPTY else len(self.columns)  # the rest stay zero
        T, U, H = self.T[:filled], self.U[:filled], self.H[:filled, :filled]
        changes, signs, targets = self.changes[: len(self.signs)], self.signs, self.route.targets
        length, root = np.sqrt(self.g[j]), np.sqrt(H[i, i])
        # v is the row of B for the residual of column j, and z the row lost with position i.
        v = (self.base.row(j) + (signs * changes[:, j]) @ changes) / length
        Nv = self.base.times(v[targets]) + (signs * (changes[:, targets] @ v[targets])) @ changes
        z, Nz, h = T[i] / root, U[i] / root, H[i] / root

        # A Givens rotation of z and v gives y, which the new set explains, and x, which it does
        # not. So M changes by xxᵀ − vvᵀ, and neither term is larger than the error.
        d = np.hypot(z[j], length)
        c, s = z[j] / d, length / d
        y, Ny = c * z + s * v, c * Nz + s * Nv
        x, Nx = c * v - s * z, c * Nv - s * Nz

        t = (T[:, j] - h * z[j]) / d  # column j's coefficients on the columns that stay
        t[i] = -1 / d
        T[i] = U[i] = H[i] = H[:, i] = h[i] = 0
        xt, vt = x[targets], v[targets]
        _subtract_product(T, [h, t], [z, y])
        _subtract_product(U, [h, t, T[:, targets] @ vt, T[:, targets] @ -xt], [Nz, Ny, v, x])
        _subtract_product(H, [h, t], [h, -t])
        self.a = self.a + x * (2 * Nx + (xt @ xt) * x - 2 * (xt @ vt) * v)
        self.a -= v * (2 * Nv - (vt @ vt) * v)
        self.g = self.g + x * x - v * v
        self.a[j] = self.g[j] = 0
        self.error = self.g[targets].sum()
        if len(signs) == len(self.changes):
            self.changes = np.concatenate([changes, changes])
        self.changes[len(signs) : len(signs) + 2] = x, v
        self.signs = np.concatenate([signs, [1, -1]])

        if self.columns[i] != EMPTY:
            self.unchosen[self.columns[i]] = True
        self.columns[i], self.unchosen[j] = j, False
        self.peak_H[i] = 0
        self.peak_g = np.maximum(self.peak_g, self.g)
        self.peak_H = np.maximum(self.peak_H, self.H.diagonal())

    def has_lost_digits(self) -> bool:
        """Whether something has shrunk so far that its old rounding errors could mislead."""
        shrunk = self.g * (MAX_CANCELLATION * abs(self.error)) <= self.peak_g * self.base.error
        return bool(
            self.error * MAX_CANCELLATION < self.base.error
            or (shrunk & self.unchosen & (self.peak_g > self.route.noise)).any()
            or (self.H.diagonal() * MAX_CANCELLATION < self.peak_H).any()
        )


def _subtract_product(X: Array, left: list[Array], right: list[Array]) -> None:
    """Subtract the outer products of these pairs from X, in blocks that stay in the cache."""
    L, R = np.array(left).T, np.array(right)
    for rows in slices(len(X), 4 * X.shape[1]):
        X[rows] -= L[rows] @ R
