from itertools import permutations

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.preprocessing import StandardScaler

from course_lib import add_intercept, apply_scaling, least_squares, standardize, unscale_theta
from course_lib.textbook import scaling
from tests.message_data import assert_raises_with


def test_standardize_equals_scikit_learn_and_the_textbook(raw):
    features = raw[0][:, 1:]
    scaler = StandardScaler().fit(features)
    expected = scaler.transform(features), scaler.mean_, scaler.scale_
    for ours, plain, theirs in zip(standardize(features), scaling.standardize(features), expected):
        assert_allclose(ours, theirs)
        assert_allclose(plain, theirs)


@pytest.mark.parametrize(("unit", "offset"), [(1e-300, 0), (1e300, 0), (1, 1e15)])
def test_units_and_offsets_do_not_matter(unit, offset):
    x = np.tile([1.0, 2, 6], 1000)
    assert_allclose(standardize(x * unit + offset)[0], (x - 3) / x.std(), strict=True)


def test_new_rows_use_the_training_statistics(raw):
    X = raw[0]
    Z, mean, std = standardize(X)
    assert_allclose(apply_scaling(X[:2], mean, std), Z[:2], strict=True)
    assert_allclose(apply_scaling(X[0], mean, std), Z[0], strict=True)
    assert_allclose(apply_scaling([1, 5], 1, 2), [0, 2])


def test_theta_returns_to_the_original_units_wherever_the_ones_were(raw):
    X, y = raw
    Z, mean, std = standardize(X[:, 1:])
    theta = least_squares(add_intercept(Z), y)
    assert_allclose(unscale_theta(theta, mean, std), least_squares(X, y))
    for design in X, X[:, ::-1]:
        Z, mean, std = standardize(design)
        assert_allclose(unscale_theta(least_squares(Z, y), mean, std), least_squares(design, y))


@pytest.mark.parametrize(
    ("function", "arguments", "expected_data"),
    [
        (apply_scaling, ([[1, 2, 3]], [0, 0], [1, 1]), ["features", 3, "mean", 2]),
        (apply_scaling, ([[1, 2]], [0, 0], [1, 0]), ["std", 0, 1]),
        (apply_scaling, ([[1, 2]], [0, 0], [1]), ["mean", 2, "std", 1]),
        (unscale_theta, ([1, 2], [3, 4], [1, 1]), ["theta", "add_intercept"]),
        (unscale_theta, ([1], [3, 4], [1, 1]), ["theta", 1, "mean", 2]),
    ],
)
def test_scaling_rejects_mismatched_arguments_by_name(function, arguments, expected_data):
    with assert_raises_with(ValueError, *expected_data):
        function(*arguments)


@pytest.mark.parametrize("order", list(permutations(range(4))))
def test_a_column_that_is_already_standard_is_not_the_intercept(order):
    X = np.column_stack([np.tile([-1, 1], 5), np.arange(10.0) ** 2, np.ones(10), np.zeros(10)])
    X, theta = X[:, order], np.array([3, 2, 5, 0])[list(order)]
    Z, mean, std = standardize(X)
    fitted = least_squares(Z, X @ theta)
    assert_allclose(unscale_theta(fitted, mean.tolist(), std.tolist()), theta, atol=1e-12)


def test_unscale_theta_rejects_missing_or_ambiguous_intercept():
    _, mean, std = standardize([[-1, 3], [1, 4]])
    with assert_raises_with(ValueError, "add_intercept"):
        unscale_theta([1, 2], mean, std)
    with assert_raises_with(ValueError, "[0, 2]"):
        unscale_theta([1, 2, 3], [0, 5, 0], [1, 2, 1])
