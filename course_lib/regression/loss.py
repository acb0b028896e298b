"""The design matrix, the cost and its gradient."""

import numpy as np
from numpy.typing import ArrayLike

from course_lib.precision import EPS, data_precision
from course_lib.regression.labeled_array import annotate, label_if_reordered
from course_lib.textbook import Array, descent, loss
from course_lib.validation import as_array, as_coefficients, as_problem, column_labels, row_labels


def add_intercept(features: ArrayLike) -> Array:
    """The features with a column of ones in front. A vector counts as one feature."""
    table, names = as_array(features, "features", 2), column_labels(features)
    names = [None, *names] if names and np.ndim(features) == 2 else None
    epsilon = np.append(EPS, data_precision(features, table))
    return annotate(loss.add_intercept(table), row_labels(features), names, epsilon)


def cost(X: ArrayLike, y: ArrayLike, theta: ArrayLike) -> float:
    """J, half the mean of the squared errors."""
    return float(loss.cost(*as_problem(X, y), as_coefficients(theta, "theta", X)))


def gradient(X: ArrayLike, y: ArrayLike, theta: ArrayLike) -> Array:
    """The gradient of J, Xᵀ(Xθ − y)/m."""
    slopes = descent.gradient(*as_problem(X, y), as_coefficients(theta, "theta", X))
    return label_if_reordered(slopes, theta, column_labels(X))
