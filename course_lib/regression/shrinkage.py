"""Ridge regression and PCA regression. Both leave the intercept free."""

import numpy as np
from numpy.typing import ArrayLike

from course_lib.precision import EPS, data_precision
from course_lib.regression.columns import centre, intercept_column, lengths
from course_lib.regression.dependence import (
    Dependence,
    find_dependence,
    row_space,
    warn_of_lost_powers,
)
from course_lib.regression.factorizations import quick_fit, triangle
from course_lib.regression.solvers import least_squares, qr_fit
from course_lib.textbook import Array
from course_lib.validation import as_array, as_count, as_number, as_problem, column_labels


def ridge(X: ArrayLike, y: ArrayLike, lam: float) -> Array:
    """Solve (XᵀX + lam·D)θ = Xᵀy, where D is I with 0 at the column of ones, if there is one.

    With lam = 0 this is `least_squares`.
    """
    matrix, target = as_problem(X, y, finite=False)
    if as_number(lam, "lam") == 0:
        return least_squares(X, y)
    with np.errstate(all="ignore"):  # a NaN or an infinity is reported by ridge_path
        theta = _quick_ridge(matrix, target, data_precision(X, matrix), lam)
    return ridge_path(X, y, [lam])[0] if theta is None else theta


def _quick_ridge(X: Array, y: Array, epsilon: Array, lam: float) -> Array | None:
    """Ridge by Cholesky on the shorter side of X, or None where that cannot be trusted."""
    (m, p), ones = X.shape, intercept_column(X)
    shift, y_shift, penalty = np.zeros(p), 0.0, np.full(p if m >= p else 1, lam, dtype=float)
    if ones and m < p:
        # A Householder reflection turns the column of ones into the first axis. The other rows
        # then hold the centred problem, and unlike centred rows they are independent.
        shift, y_shift, root = np.ones(m) @ X / m, y.mean(), m**0.5
        X = X[1:] - (X[0] + root * shift) / (1 + root)
        y = y[1:] - (y[0] + root * y_shift) / (1 + root)
    elif ones:
        spread = np.ptp(X[:: max(1, m // 32)], axis=0)
        far = np.abs(X[0]) > 10 * spread
        far[ones], penalty[ones] = False, 0
        if far.any():  # moving a large offset into the intercept keeps the digits
            shift[far] = X[0, far]
            epsilon = epsilon * (1 + np.abs(shift) / np.where(spread > 0, spread / 4, np.inf))
            X = X - shift
    if not len(X) or not (fit := quick_fit(X, y, epsilon, penalty)):
        return None
    theta = fit[1]
    theta[ones] += y_shift - theta @ shift
    return theta


def ridge_path(X: ArrayLike, y: ArrayLike, lams: ArrayLike) -> Array:
    """Row i is `ridge(X, y, lams[i])`. One factorisation serves them all."""
    lams = as_array(lams, "lams", 1)
    as_number(float(lams.min()), "Each of lams")
    problem = _FullRankProblem(X, y)
    R, z = problem.R, problem.z
    if len(R) and lengths(R).max() > 1e4 * lengths(R).min():
        # An SVD would blur the short columns. Add a row for each weight, which pulls it to 0.
        identity, target = np.eye(len(R)), np.append(z, np.zeros(len(R)))
        weights = [_solve(np.vstack([R, lam**0.5 * identity]), target) for lam in lams]
    else:
        U, s, Vt = np.linalg.svd(R)
        weights = z @ U / (s + lams[:, None] / s) @ Vt
    path = problem.theta(np.array(weights))
    if lams.min() == 0:
        path[lams == 0] = least_squares(X, y)
    return path


def pca_regression(X: ArrayLike, y: ArrayLike, n_components: int) -> Array:
    """Theta from the first principal components of the features. Those past the rank add nothing.

    The features are centred if X has a column of ones. They are not scaled.
    """
    matrix = as_array(X, "X", 2)
    n = as_count(n_components, "n_components", 0, matrix.shape[1] - len(intercept_column(matrix)))
    problem = _FullRankProblem(X, y)
    if n >= len(problem.R) > 0:  # nothing is dropped, and an SVD would blur the short columns
        return problem.theta(_solve(problem.R, problem.z))
    U, s, Vt = np.linalg.svd(problem.R)
    return problem.theta(problem.z @ U[:, :n] / s[:n] @ Vt[:n])


def _solve(A: Array, b: Array) -> Array:
    return qr_fit(A, b, np.full(A.shape[1], EPS))[0]


class _FullRankProblem:
    """A square problem R w ≈ z of full rank, whose weights w give the slopes Q w.

    Centring takes out the intercept, and Q leaves out the directions that change no prediction.
    """

    def __init__(self, source: ArrayLike, target: ArrayLike) -> None:
        X, y = as_problem(source, target)
        self.ones, epsilon = intercept_column(X), data_precision(source, X)
        data = np.column_stack([X, y])
        if self.ones:
            # Rank is judged before centring, which magnifies the rounding in the data.
            with_ones = np.column_stack([np.ones(len(X)), X])
            basis, others, weights = find_dependence(with_ones, np.append(EPS, epsilon))
            dependence = Dependence(basis[1:] - 1, others - 1, weights[1:])
            data, self.mean = centre(data)
        else:
            dependence, self.mean = find_dependence(X, epsilon), np.zeros(data.shape[1])
        warn_of_lost_powers(dependence, X, column_labels(source), len(X))
        self.Q = row_space(dependence)
        square = triangle(np.column_stack([data[:, :-1] @ self.Q, data[:, -1]]))[: len(self.Q.T)]
        self.R, self.z = square[:, :-1], square[:, -1]

    def theta(self, weights: Array) -> Array:
        theta = weights @ self.Q.T
        theta[..., self.ones] = (self.mean[-1] - theta @ self.mean[:-1])[..., None]
        return theta
