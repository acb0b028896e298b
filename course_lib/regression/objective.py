"""The cost surface of one run of descent: its gradient, its curvature and its minimum.

Nothing here solves the problem until a point looks close enough to be worth checking.
"""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import lapack
from scipy.sparse.linalg import lsqr

from course_lib.precision import EPS, RANK_TOLERANCE
from course_lib.regression.columns import lengths
from course_lib.regression.dependence import row_space
from course_lib.regression.factorizations import SMALL, quick_fit, triangle
from course_lib.regression.solvers import qr_fit
from course_lib.textbook import Array

# With at most this many rows or columns, Cholesky costs no more than a few dozen steps.
QUICK_TO_SOLVE = 300


class Bowl:
    """`X` and `y` have the cost and gradient of the data, in as few rows as is worth while."""

    def __init__(self, X: Array, y: Array, epsilon: Array, start: Array) -> None:
        self.data = X, y
        self.X, self.y, self.epsilon, self.start = X, y, epsilon, start
        self.y_size = float(np.abs(y).max())
        deviations = y - y.sum() / len(y)
        spread = float(deviations @ deviations / len(y)) ** 0.5
        self.y_spread = spread if spread > 4 * EPS * self.y_size else self.y_size
        self.summarised, self._try_lsqr = False, X.size > SMALL

    def summarise(self, budget: float) -> bool:
        """Reduce tall data to p + 1 rows, if that costs at most `budget` steps. True if done."""
        m, p = self.X.shape
        # Rough costs in steps, as measured: a matrix product runs far faster than a step does.
        cholesky_steps, qr_steps = p / 25 * (1 + 3 * p / m), p / 2
        if self.summarised or m < 2 * p or m * p <= 4 * SMALL or budget < cholesky_steps:
            return False
        if self._quick_fit:
            R, theta = self._quick_fit
            unexplained = np.linalg.norm(self.y - self.X @ theta)
            summary = np.block([[R, (R @ theta)[:, None]], [np.zeros(p), unexplained]])
        elif budget >= qr_steps:
            summary = triangle(np.column_stack(self.data))
        else:
            return False
        summary *= np.sqrt((p + 1) / m)  # cost and gradient divide by the number of rows
        self.X, self.y, self.summarised = summary[:, :-1].copy(), summary[:, -1].copy(), True
        return True

    @property
    def quick_to_solve(self) -> bool:
        return self.summarised or min(self.X.shape) <= QUICK_TO_SOLVE

    def costs(self, path: Array) -> Array:
        errors = path @ self.X.T
        errors -= self.y
        return np.vecdot(errors, errors) / (2 * len(self.y))

    def gradients(self, path: Array) -> Array:
        return (path @ self.X.T - self.y) @ self.X / len(self.y)

    def may_be_near(self, theta: Array, tol: float, gradient: Array | None = None) -> bool:
        """A cheap test that rules out most points which are not within `tol` of a minimiser."""
        (m, p), gradient = self.X.shape, self.gradients(theta) if gradient is None else gradient
        # The factor p never rules out a near point. Where solving is slow, risk a few more steps.
        factor = p if self.quick_to_solve else max(1, p / m)
        bound = factor * self._allowed(theta, tol).max()
        return bool((np.abs(gradient) <= bound * self.column_sizes).all())

    def near(self, path: Array, minimiser: Array, tol: float) -> NDArray[np.bool_]:
        """Which points match `minimiser` in every coefficient.

        An error must be under `tol` twice over: beside the largest coefficient, and, in its effect
        on the predictions, beside the spread of y. No choice of units or offset fools both.
        """
        size, allowed = self.column_sizes, self._allowed(minimiser, tol)
        # Most points already fail in the first few columns.
        met = (np.abs(path[:, :8] - minimiser[:8]) * size[:8] <= allowed[:8]).all(axis=1)
        met[met] = (np.abs(path[met] - minimiser) * size <= allowed).all(axis=1)
        return met

    def _allowed(self, theta: Array, tol: float) -> Array:
        size = self.column_sizes
        if self.y_size:
            largest, spread = np.abs(theta).max(), self.y_spread
        else:  # with y = 0, only the start says what is small
            largest, spread = np.abs(self.start).max(), np.abs(self.start * size).max()
        return np.maximum(np.minimum(tol * largest * size, tol * spread), 4 * EPS * self.y_size)

    def nearest_minimiser(self, theta: Array, steps: int, has_gram: bool = False) -> Array:
        """The minimiser nearest to theta, which descent has reached in so many `steps`."""
        m, p = self.X.shape
        if m < p and (self.quick_to_solve or has_gram):
            residual = self.y - self.X @ theta
            if fit := quick_fit(self.X, residual, self.epsilon, gram=m * self.small_gram):
                return theta + fit[1]
        if m >= p and self.quick_to_solve and self._quick_fit:
            return self._quick_fit[1]
        if self._try_lsqr and (found := self._by_lsqr(theta, steps)) is not None:
            return found
        self._try_lsqr = False  # from now on, the direct solution is at hand
        shortest, directions = self._solution
        if directions is None:
            return shortest
        return theta - directions @ ((theta - shortest) @ directions)

    def _by_lsqr(self, theta: Array, steps: int) -> Array | None:
        """LSQR needs about √κ steps where descent needs κ, so it can run on to full precision."""
        size = self.column_sizes[self.column_sizes > 0]
        if not self.y_size or not len(size) or size.max() > 1e3 * size.min():
            return None  # its stopping test would overlook the short columns
        # In these units the absolute epsilon in scipy's test is harmless.
        unit = self.y_spread * size.max()
        tol = RANK_TOLERANCE / 10
        found, reason = lsqr(
            self.X, self.y / unit, 0, tol, tol, 0, 100 + 2 * steps, x0=theta / unit
        )[:2]
        # A long move means a nearly flat direction, and only the rank can say if that is rounding.
        close = np.abs(found * unit - theta).max() <= 0.1 * np.abs(theta).max()
        return found * unit if reason != 7 and close else None

    @cached_property
    def _quick_fit(self) -> tuple[Array, Array] | None:
        return quick_fit(self.X, self.y, self.epsilon)

    @cached_property
    def _solution(self) -> tuple[Array, Array | None]:
        """The shortest minimiser and, if there are others, a basis of the row space."""
        if len(self.X) >= self.X.shape[1] and self._quick_fit:
            return self._quick_fit[1], None
        theta, dependence = qr_fit(self.X, self.y, self.epsilon)
        return theta, row_space(dependence) if len(dependence.others) else None

    @cached_property
    def least_cost(self) -> float:
        theta = self._quick_fit[1] if self._quick_fit else self._solution[0]
        return float(self.costs(theta[None])[0])

    @property
    def singular(self) -> bool:
        return self.X.shape[1] > len(self.X) or self._solution[1] is not None

    @cached_property
    def column_sizes(self) -> Array:
        """The root mean square of each column. NaN or infinity in X shows here."""
        length = np.sqrt(np.einsum("ij,ij->j", self.X, self.X))
        if length.min() < 1e-140:
            length[length < 1e-140] = lengths(self.X[:, length < 1e-140])
        return length / len(self.X) ** 0.5

    @cached_property
    def max_curvature(self) -> float:
        """λmax of H = XᵀX/m: exact for a small X, and else an estimate from just below."""
        exact = min(self.X.shape) <= 32
        return float(self._eigenvalues[-1]) if exact else self._lanczos(10)

    @cached_property
    def limit(self) -> float:
        """2/λmax, the bound on a stable fixed step."""
        if not self.max_curvature:
            return np.inf
        return 2 / (float(self._eigenvalues[-1]) if self.quick_to_solve else self._lanczos(100))

    @property
    def min_curvature(self) -> float:
        """The least eigenvalue of H that stands clear of zero."""
        values = self._eigenvalues
        return float(values[values > 1e-10 * values[-1]].min(initial=np.inf))

    def is_unstable(self, alpha: float) -> bool:
        """Whether alpha reaches the limit. The estimate settles all but close cases."""
        return alpha * self.max_curvature > 1.5 and alpha >= self.limit

    @cached_property
    def small_gram(self) -> Array:
        """H or, for a wide X, the smaller K = XXᵀ/m."""
        return self._upright.T @ self._upright / len(self.X)

    @cached_property
    def _eigenvalues(self) -> Array:
        return np.linalg.eigvalsh(self.small_gram).astype(np.float64)

    @property
    def _upright(self) -> Array:
        """X or Xᵀ, whichever is tall: XXᵀ has the same eigenvalues as XᵀX, but for zeros."""
        return self.X if len(self.X) >= self.X.shape[1] else self.X.T

    def _lanczos(self, iterations: int) -> float:
        A = self._upright
        vector, unit = np.sin(np.arange(1.0, A.shape[1] + 1) ** 2), self.column_sizes.max() ** 2
        vector /= vector.dot(vector) ** 0.5
        previous, diagonal, off_diagonal = 0.0, [], []
        for _ in range(iterations):
            image = A.dot(vector).dot(A) / (unit or 1) - previous
            diagonal.append(image.dot(vector))
            image -= diagonal[-1] * vector
            off_diagonal.append(image.dot(image) ** 0.5)
            if off_diagonal[-1] <= 1e-10 * diagonal[0]:
                break
            previous, vector = off_diagonal[-1] * vector, image / off_diagonal[-1]
        ritz_values = lapack.dsterf([*diagonal, 0.0], [*off_diagonal[:-1], 0.0])[0]
        return float(ritz_values[-1] * unit) / len(self.X)
