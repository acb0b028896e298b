"""Inputs on which widely used tools go wrong, through every function that they can reach."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import course_lib as lib
from course_lib.regression.closed_form import descent_costs, descent_path
from tests.message_data import assert_raises_with

ANY_RANK = {
    "least_squares": lib.least_squares,
    "fit_by_blocks": lambda X, y: lib.fit_by_blocks([(X, y)]),
    "ridge": lambda X, y: lib.ridge(X, y, 1e-24),
    "ridge_path": lambda X, y: lib.ridge_path(X, y, [1e-24])[0],
    "pca_regression": lambda X, y: lib.pca_regression(X, y, np.shape(X)[1] - 1),
}
SOLVERS = {**ANY_RANK, "normal_equation": lib.normal_equation}
TAKE_X_AND_Y = {
    **SOLVERS,
    "pca_regression": lambda X, y: lib.pca_regression(X, y, 1),
    "cost": lambda X, y: lib.cost(X, y, [1, 2]),
    "gradient": lambda X, y: lib.gradient(X, y, [1, 2]),
    "gradient_descent": lambda X, y: lib.gradient_descent(X, y, max_iters=5).path,
    "descent_path": lambda X, y: descent_path(X, y, [0.1]),
    "descent_costs": lambda X, y: descent_costs(X, y, [0.1]),
}


def each(functions):
    return pytest.mark.parametrize("function", functions.values(), ids=functions)


@each(SOLVERS)
@pytest.mark.parametrize("unit", [1e15, 1e200])
def test_units_are_not_rank_deficiency(function, unit):
    X = lib.add_intercept(np.array([1, 2, 3, 4]) * unit)
    assert_allclose(function(X, [5, 7, 9, 11]), [3, 2 / unit], rtol=1e-12)


@each(ANY_RANK)
def test_one_quantity_in_two_units(function):
    celsius = np.array([10.1, 10.4, 10.2, 10.9, 10.7])
    X = lib.add_intercept(np.column_stack([celsius, celsius + 273.15]))
    theta = function(X, [1, 3, 2, 5, 3])
    assert np.abs(theta[1:]).max() < 5
    assert theta @ [1, 10.5, 283.65] == pytest.approx(2.9646, abs=1e-4)


def test_solvers_with_dependent_column_return_minimum_norm_or_name_columns():
    a, b = np.array([0.1, 0.2, 0.3, 0.4]), np.array([0.3, 0.1, 0.7, 0.2])
    X, y = pd.DataFrame({"a": a, "b": b, "total": a + b}), a + 2 * b
    for function in ANY_RANK.values():
        assert_allclose(function(X, y), [0, 1, 1], atol=1e-12)
    assert_allclose(lib.gradient_descent(X, y).theta, [0, 1, 1], atol=1e-5)
    with assert_raises_with(np.linalg.LinAlgError, "'total'", "'a'", "'b'"):
        lib.normal_equation(X, y)


def test_constant_columns_become_zeros_but_tiny_ones_do_not():
    tiny = np.array([1, 2, 3]) * 1e-200
    Z, mean, std = lib.standardize(np.c_[[0.1] * 3, [2] * 3, [0.3, 0.1 + 0.2, 0.3], [1] * 3, tiny])
    assert_array_equal(Z[:, :4], [[0, 0, 0, 1]] * 3)
    assert_allclose(Z[:, 4], np.array([-1, 0, 1]) * 1.5**0.5, atol=1e-15)
    assert_allclose(mean[:4], [0.1, 2, 0.3, 0])
    assert_array_equal(std[:4], 1)


@each(SOLVERS)
def test_narrow_number_types(function):
    X = np.array([[1, 30000], [1, 40000], [1, 50000]], dtype=np.int32)
    assert_allclose(function(X, np.array([65, 85, 105], dtype=np.int8)), [5, 0.002], rtol=1e-12)


def test_y_as_a_column_costs_nothing():
    X, y = [[1, 0], [1, 1], [1, 2]], [[1], [3], [5]]
    assert lib.cost(X, y, [1, 2]) == 0
    assert_array_equal(lib.gradient(X, y, [[1], [2]]), [0.0, 0.0], strict=True)


def test_one_row():
    assert_array_equal(lib.add_intercept([[4, 7]]), [[1, 4, 7]])
    assert_array_equal(lib.standardize([[4, 7]])[0], [[0, 0]])
    assert_allclose(lib.least_squares([[3, 4]], [25]), [3, 4])
    assert_allclose(lib.ridge([[1, 4]], [25], 1), [25, 0])
    assert_allclose(lib.gradient_descent([[3, 4]], [25]).theta, [3, 4])


def test_unscaled_descent():
    X, y = lib.add_intercept([1000, 2000, 3000]), [150, 250, 350]
    run = lib.gradient_descent(X, y, 0.01)
    assert run.status == "diverged"
    assert "4.29e-7" in run.message
    assert lib.gradient_descent(X, y).status == "max_iters"


@each(TAKE_X_AND_Y)
def test_any_container_gives_the_same_answer_and_is_left_alone(function):
    X, y = np.array([[1.0, 0], [1, 1], [1, 3]]), np.array([1.0, 3, 4])
    X.flags.writeable = y.flags.writeable = False
    expected = function(X, y)
    assert_allclose(function(X.astype(np.int16), y[:, None]), expected, strict=True)
    assert_allclose(function(X.tolist(), y.tolist()), expected, strict=True)
    assert_allclose(function(pd.DataFrame(X), pd.Series(y)), expected, strict=True)


@each(TAKE_X_AND_Y)
@pytest.mark.parametrize(
    ("X", "y", "expected_data"),
    [
        (pd.DataFrame({"a": [1, 1], "b": [0, np.nan]}), [1, 2], ["X", 1, "'b'"]),
        ([[1, 0], [1, 1]], [1, np.inf], ["y", 1]),
        ([[1, "a"], [1, 1]], [1, 2], ["X", "'a'", 0, 1]),
        (np.zeros((0, 2)), [], ["X"]),
        ([[1, 0], [1, 1]], [1, 2, 3], ["X", 2, "y", 3]),
    ],
)
def test_solvers_reject_invalid_input_and_name_its_location(function, X, y, expected_data):
    with assert_raises_with(ValueError, *expected_data):
        function(X, y)


@pytest.mark.parametrize(
    "function", [lib.add_intercept, lib.standardize, lib.step_limit, lib.diagnose]
)
def test_feature_functions_reject_nan_and_name_its_location(function):
    with assert_raises_with(ValueError, "NaN", 0, 1):
        function([[1, np.nan]])
