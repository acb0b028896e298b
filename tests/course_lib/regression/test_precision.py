"""Rounding is never a feature, and a real feature is never rounding."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import course_lib as lib
from course_lib.regression.dependence import CENTRE_FIRST, RoundingWarning
from tests.message_data import assert_contains, assert_raises_with

FITS = {
    "least_squares": lib.least_squares,
    "fit_by_blocks": lambda X, y: lib.fit_by_blocks([(X[:50], y[:50]), (X[50:], y[50:])]),
    "ridge": lambda X, y: lib.ridge(X, y, 1e-20),
    "ridge_path": lambda X, y: lib.ridge_path(X, y, [0, 1e-20])[1],
    "pca_regression": lambda X, y: lib.pca_regression(X, y, X.shape[1] - 1),
}
each_fit = pytest.mark.parametrize("fit", FITS.values(), ids=FITS)


def rounded_sums(rows):
    """Ways to reach (1, a, b, a + b) in a narrow type."""
    rng = np.random.default_rng(0)
    a, b = rng.random((2, rows))
    y = a + 2 * b + 0.1 * rng.standard_normal(rows)
    table = pd.DataFrame({"one": 1.0, "a": a, "b": b, "total": a + b})
    for narrow in "float32", "float16":
        X = table.to_numpy(narrow)
        yield from (
            (design, y) for design in (X, lib.add_intercept(X[:, 1:]), lib.standardize(X)[0])
        )
        yield table.astype({"b": narrow}), y


@each_fit
@pytest.mark.parametrize("rows", [100, 10_000])
def test_a_sum_in_a_narrow_type_gets_modest_slopes(fit, rows):
    for X, y in rounded_sums(rows):
        theta = fit(X, y)
        assert np.abs(theta).max() < 2
        assert lib.cost(X, y, theta) < 0.007


@pytest.mark.parametrize("rows", [100, 10_000])
def test_low_precision_sum_is_diagnosed_as_dependent_and_descent_converges(rows):
    for X, y in rounded_sums(rows):
        assert lib.diagnose(X).findings[0][:2] == ("dependent", [1, 2, 3])
        with assert_raises_with(np.linalg.LinAlgError, lib.diagnose(X).findings[0].text):
            lib.normal_equation(X, y)
        run = lib.gradient_descent(X, y)
        assert (run.status, run.symptom) == ("converged", "singular")


def test_millions_of_float32_rows_keep_a_faint_feature():
    a, faint = np.random.default_rng(0).standard_normal((2, 2_000_000))
    X = lib.add_intercept(np.column_stack([a, a + 1e-5 * faint]).astype(np.float32))
    assert_allclose(lib.least_squares(X, faint)[1:], [-1e5, 1e5], rtol=1e-3)


def test_whole_numbers_in_a_narrow_type_are_exact():
    year = np.tile([2006, 2007, 2008], 5).astype(np.float16)
    assert_allclose(lib.least_squares(lib.add_intercept(year), year - 2000), [-2000, 1])
    assert lib.standardize(year)[2] == pytest.approx((2 / 3) ** 0.5)


@each_fit
@pytest.mark.parametrize("seconds", [3600, 86_400, 3e7])
def test_start_end_and_duration_in_unix_seconds(fit, seconds):
    rng = np.random.default_rng(0)
    start, duration = 1.7e9 + seconds * rng.random(200), 60 * rng.random(200)
    features = np.column_stack([start, start + duration, duration])
    y = duration / 60 + 0.1 * rng.standard_normal(200)
    Z, mean, std = lib.standardize(features)
    again = lib.apply_scaling(features, mean, std)
    assert_allclose(again, Z, atol=1e-6)
    designs = [lib.add_intercept(features), lib.add_intercept(again), np.c_[np.ones(200), Z]]
    for X in designs:
        assert np.abs(fit(X, y)[1:]).max() < 1


def parabola(seconds, degree=2):
    u = np.random.default_rng(0).uniform(-1, 1, 200)
    return np.vander(1.7e9 + seconds * u / 2, degree + 1, increasing=True), u**degree


@each_fit
def test_a_parabola_over_an_hour_of_unix_time_is_fitted(fit):
    X, y = parabola(3600)
    assert (X @ fit(X, y) - y).std() < 3e-4


@each_fit
@pytest.mark.parametrize(("seconds", "degree"), [(60, 2), (600, 2), (86_400, 3)])
def test_fit_warns_when_rounding_makes_powers_dependent(fit, seconds, degree):
    with pytest.warns(RoundingWarning) as caught:
        fit(*parabola(seconds, degree))
    assert_contains(str(caught[0].message), 1, 2, CENTRE_FIRST)


def test_standardize_warns_when_rounding_makes_powers_dependent():
    with pytest.warns(RoundingWarning):
        lib.standardize(parabola(30)[0])


@pytest.mark.parametrize("seconds", [60, 3600, 3e7])
def test_diagnose_recommends_centering_for_powers_and_centered_fit_is_exact(seconds):
    X, y = parabola(seconds)
    texts = [f.text for f in lib.diagnose(X).findings if f.kind in ("dependent", "collinear")]
    assert texts and all(CENTRE_FIRST in text for text in texts)
    centred = np.vander(X[:, 1] - X[:, 1].mean(), 3)
    assert_allclose(centred @ lib.least_squares(centred, y), y, atol=1e-7)


@pytest.mark.parametrize("dtype", [np.float64, np.float32, np.float16])
@pytest.mark.parametrize("parts", [3, 7, 50])
def test_shares_that_add_up_to_one_are_constant(dtype, parts):
    shares = np.random.default_rng(0).random((5000, parts)).astype(dtype)
    total = (shares / shares.sum(axis=1, keepdims=True)).sum(axis=1)
    assert np.ptp(total) > 0
    assert_array_equal(lib.standardize(total)[0], 0)
    assert lib.diagnose(lib.add_intercept(total)).findings[0][:2] == ("constant", [1])
