"""Standardising features, scaling new rows alike, and the way back to the original units."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from course_lib.precision import EPS, RANK_TOLERANCE, data_precision
from course_lib.regression.columns import centre, lengths, ones_columns
from course_lib.regression.dependence import find_dependence, warn_of_lost_powers
from course_lib.regression.factorizations import cholesky
from course_lib.regression.labeled_array import annotate, label_if_reordered
from course_lib.textbook import Array, scaling
from course_lib.validation import (
    as_array,
    as_series,
    column_labels,
    in_column_order,
    last_axis_labels,
    row_labels,
)


def standardize(features: ArrayLike) -> tuple[Array, Array, Array]:
    """`(Z, mean, std)`, where Z = (features − mean)/std and std is the population deviation.

    A column of ones is kept (mean 0, std 1). Any other constant column becomes 0 (std 1).
    """
    table = as_array(features, "features", 2)
    epsilon, names = data_precision(features, table), column_labels(features)
    Z, mean = centre(table, epsilon)
    std = lengths(Z) / np.sqrt(len(Z))
    varying = std > 0
    std[~varying] = 1
    Z /= std
    epsilon = np.where(varying, _magnified(epsilon, mean, std), EPS)
    if 1 < varying.sum() < len(Z) - 1 and epsilon.max() > RANK_TOLERANCE / 100:
        _restore_relations(Z, varying, epsilon, table, names)
    ones = ones_columns(table)
    Z[:, ones], mean[ones] = 1, 0
    # A mean of -0.0 tells unscale_theta that a column with mean 0 and std 1 is not the intercept.
    mean[(mean == 0) & (std == 1)] = -0.0
    mean[ones[:1]] = 0.0
    Z = annotate(Z.reshape(np.shape(features)), row_labels(features), names, epsilon)
    return Z, annotate(mean, columns=names), annotate(std, columns=names)


def apply_scaling(features: ArrayLike, mean: ArrayLike, std: ArrayLike) -> Array:
    """Scale new rows, or a single new row, with the statistics of the training rows.

    Named columns are matched by name, and come back in the order of `mean`.
    """
    mean, std, names = _as_statistics(mean, std)
    one_row = np.ndim(features) == 1 and len(mean) > 1
    if one_row or np.ndim(features) == 2:
        features = in_column_order(features, names, "features")
    table = as_array(features, "features", 2)
    epsilon = data_precision(features, table)
    if one_row:
        table = table.T
    if table.shape[1] != len(mean):
        raise ValueError(f"features has {table.shape[1]} columns, but mean has {len(mean)} values.")
    Z = scaling.apply_scaling(table, mean, std).reshape(np.shape(features))
    if one_row:
        return Z
    epsilon = _magnified(epsilon, mean, std)
    return annotate(Z, row_labels(features), column_labels(features), epsilon)


def unscale_theta(theta: ArrayLike, mean: ArrayLike, std: ArrayLike) -> Array:
    """Coefficients for the original units, from those fitted to standardised features.

    The column of ones may have stood anywhere before standardising, or been put in front after it.
    """
    mean, std, names = _as_statistics(mean, std)
    count = len(as_array(theta, "theta", 1))
    if count == len(mean) + 1:
        mean, std, intercept = np.append(0, mean), np.append(1, std), 0
        names = names and [None, *names]
    elif count != len(mean):
        raise ValueError(f"theta has {count} values, but mean has {len(mean)}.")
    else:
        intercept = _intercept_place(mean, std)
    original = as_array(in_column_order(as_series(theta), names, "theta"), "theta", 1) / std
    original[intercept] -= original @ mean
    return label_if_reordered(original, theta, names)


def _intercept_place(mean: Array, std: Array) -> int:
    places = np.flatnonzero((mean == 0) & ~np.signbit(mean) & (std == 1)).tolist()
    if not places:
        raise ValueError("theta needs an intercept to absorb the means: fit with add_intercept.")
    if len(places) > 1 and mean.any():
        raise ValueError(
            f"Columns {places} all have mean 0 and std 1, so any of them could be the intercept. "
            "Pass mean and std as standardize gave them, or add the ones after scaling."
        )
    return places[0]


def _magnified(epsilon: Array, mean: Array, std: Array) -> Array:
    """The precision after scaling: centring shortens a column, but not its rounding errors."""
    return epsilon * np.hypot(mean / std, 1)


def _restore_relations(Z: Array, varying: Any, epsilon: Array, table: Array, names: Any) -> None:
    """Make exact, in Z, each relation that holds to the precision of the data.

    Otherwise its magnified rounding would pass for a feature, in whatever Z is given to.
    """
    columns = Z if varying.all() else Z[:, varying]
    if cholesky(columns.T @ columns, len(Z) * epsilon[varying] ** 2) is not None:
        return
    basis, others, weights = dependence = find_dependence(Z, epsilon)
    warn_of_lost_powers(dependence, table, names, len(Z))
    Z[:, others] = Z[:, basis] @ weights


def _as_statistics(mean: Any, std: Any) -> tuple[Array, Array, list[Any] | None]:
    """The means and deviations in one order, and their names if they have any."""
    mean, std = as_series(mean), as_series(std)
    names = last_axis_labels(mean) or last_axis_labels(std)
    mean, std = as_array(mean, "mean", 1), as_array(in_column_order(std, names, "std"), "std", 1)
    if len(mean) != len(std):
        raise ValueError(f"mean has {len(mean)} values, but std has {len(std)}.")
    if std.min() <= 0:
        raise ValueError(f"std must be above 0, but is {std.min():g} for column {std.argmin()}.")
    return mean, std, names
