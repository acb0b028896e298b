"""The claims of chapter 6 that none of its cells prints."""

from contextlib import suppress

import numpy as np
from numpy.linalg import matrix_rank
from numpy.testing import assert_allclose
from pytest import approx
from sklearn.linear_model import LinearRegression

import course_lib as lib
from course_lib import datasets
from course_lib.demos.shrinkage import BowlToTrough
from course_lib.textbook.normal import normal_equation
from tests.message_data import assert_contains


def test_duplicate_columns_have_many_exact_fits():
    twins, y = np.array([[10.0, 10], [20, 20], [30, 30]]), np.array([40, 80, 120])
    assert matrix_rank(twins) == 1
    for theta in [(4, 0), (0, 4), (2, 2), (3, 1), (104, -100)]:
        assert_allclose(twins @ theta, y)
    assert np.all(twins.T @ twins == 1400) and np.all(twins.T @ y == 5600)
    assert np.linalg.det(twins.T @ twins) == approx(0, abs=1e-6)
    assert lib.least_squares(twins, y) == approx([2, 2])
    assert matrix_rank([[1, 0, 2], [0, 1, 3], [1, 1, 5]]) == 2


def test_bowl_to_trough_variance_grows_only_along_flat_direction():
    demo, spread = BowlToTrough(), {}
    for preset in ["r = 0.99", "r = 0.9999", "r = 0.9999, no noise"]:
        demo.press(preset)
        door, checkout = demo.all_fits.x, demo.all_fits.y
        spread[preset] = np.array([door.std(), checkout.std(), (door + checkout).std()])
    assert_contains(demo.text, 0.9999)
    assert spread["r = 0.9999"] / spread["r = 0.99"] == approx([10, 10, 1], rel=0.03)
    assert spread["r = 0.99"][0] == approx(2 / np.sqrt(25 * (1 - 0.99**2)), rel=0.1)
    assert spread["r = 0.9999, no noise"].max() < 1e-8


def test_most_singular_problems_raise_no_error():
    solved = 0
    for X in np.random.default_rng(1).standard_normal((1000, 20, 10)):
        X[:, 9] = X[:, 0] + X[:, 1]
        with suppress(np.linalg.LinAlgError):
            normal_equation(X, np.ones(20))
            solved += 1
    assert solved > 500


def test_standardising_removes_the_toy_houses_condition_number():
    houses = datasets.toy_houses()
    scaled = lib.add_intercept(lib.standardize(houses.features)[0])
    assert np.linalg.cond(houses.X) ** 2 == approx(200_000, rel=0.02)
    assert np.linalg.cond(scaled) ** 2 == approx(1.07, abs=0.005)


def test_the_glucose_spectra_fit_any_target():
    glucose = datasets.glucose_spectra()
    assert glucose.features.shape == (21, 1047)
    targets = np.random.default_rng(0).uniform(0, 40, (21, 30))
    assert_allclose(glucose.X @ np.linalg.lstsq(glucose.X, targets)[0], targets, atol=1e-6)


def test_scikit_learn_minimum_norm_fit_excludes_intercept():
    one_hot = np.eye(3)[[0, 1, 2, 0]]
    assert matrix_rank(lib.add_intercept(one_hot)) == 3
    assert LinearRegression().fit(one_hot, [50, 70, 40, 50]).coef_.sum() == approx(0, abs=1e-9)


def test_the_quiz(accepts):
    floors = np.random.default_rng(0).uniform(30, 90, (20, 2))
    total = floors.sum(axis=1)
    areas = np.column_stack([floors, total, total / 0.3048**2])
    assert accepts("rank of four columns", matrix_rank(areas))
    x = floors[:, :1]
    rest = np.hstack([x, 2 * x]) @ [5, 1] - 3 * 2 * x[:, 0]
    assert accepts("another best fit", np.linalg.lstsq(x, rest)[0].round(9)[0])
    days = np.arange(365)
    calendar = np.column_stack([np.ones(365), np.eye(7)[days % 7], np.eye(4)[days // 92]])
    assert accepts("days and seasons", matrix_rank(calendar))
