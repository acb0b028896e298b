"""The claims of chapter 6c that none of its cells prints."""

from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pytest import approx
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression, Ridge, RidgeCV
from sklearn.model_selection import KFold, PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline

import course_lib as lib
from course_lib import datasets
from course_lib.demos.shrinkage import TRUTH, RidgePath, TameTheSpectra
from course_lib.textbook.shrinkage import cross_validated_rmse, pca_regression, qr_fit, ridge
from tests.message_data import extract_numbers

COUNTS = [1, 2, 3, 5, 10, 20, 30, 50]


def drag(demo, x, y):
    """Press the demo's grip at this point of its axes."""
    demo.picture()
    [place] = demo.grips[0].box.place(np.array([x]), np.array([y]))
    demo.point({"grip": 0, "at": place, "first": True})


def split_meats(every):
    meats = datasets.meat_spectra()
    distinct = np.sort(np.unique(meats.features, axis=0, return_index=True)[1])
    parts = np.delete(distinct, np.s_[::every]), distinct[::every]
    return [(meats.X[rows], meats.y[rows]) for rows in parts]


def best_count(X, y):
    """The chapter's search, with one SVD for each fold so that it is quick."""
    squares = np.zeros(X.shape[1] - 1)
    for fold in range(10):
        hidden = np.arange(len(y)) % 10 == fold
        centred, target = X[:, 1:] - X[~hidden, 1:].mean(axis=0), y - y[~hidden].mean()
        U, s, Vt = np.linalg.svd(centred[~hidden], full_matrices=False)
        predictions = np.cumsum(centred[hidden] @ Vt.T * (target[~hidden] @ U / s), axis=1)
        squares += np.sum((predictions - target[hidden, None]) ** 2, axis=0)
    return min(COUNTS, key=lambda n: squares[n - 1])


def scores_on_random_splits(test_size):
    """The test RMSE of least squares, ridge and PCA regression: a row of 40 splits for each."""
    meats, rng, scores = datasets.meat_spectra(), np.random.default_rng(0), []
    distinct = np.sort(np.unique(meats.features, axis=0, return_index=True)[1])
    lams = 10.0 ** np.arange(-7, 2)
    for _ in range(40):
        test, train = np.split(rng.permutation(distinct), [test_size])
        X, y = meats.X[train], meats.y[train]
        errors = [cross_validated_rmse(partial(ridge, lam=lam), X, y, 10) for lam in lams]
        best = ridge(X, y, lams[np.argmin(errors)])
        fits = qr_fit(X, y), best, pca_regression(X, y, best_count(X, y))
        scores.append([np.sqrt(2 * lib.cost(meats.X[test], meats.y[test], fit)) for fit in fits])
    return np.transpose(scores)


@pytest.mark.slow
def test_ridge_beats_least_squares_on_most_splits():
    plain, penalised, _ = scores = scores_on_random_splits(65)
    assert np.all(penalised < plain)
    assert np.median(scores, axis=1) == approx([5.3, 2.6, 2.7], abs=0.05)
    plain_with_more_rows, penalised, _ = scores_on_random_splits(39)
    assert np.sum(penalised < plain_with_more_rows) == 37
    assert np.median(plain_with_more_rows) < np.median(plain)


def test_the_examples_by_hand():
    for lam, theta in [(0, 2), (5, 1)]:
        assert Ridge(lam, fit_intercept=False).fit([[1], [2]], [2, 4]).coef_ == approx([theta])
    s = np.linalg.svdvals([[10, 10], [20, 20], [30, 29]])
    assert s == approx([52.35, 0.43], abs=0.005)
    assert (s**2 / (s**2 + 10)).round(3) == approx([0.996, 0.018])
    score = cross_validated_rmse(qr_fit, np.ones((4, 1)), np.array([2, 4, 6, 8]), 2)
    assert score == approx(2.83, abs=0.005)
    pca = PCA().fit([[2, 2], [-2, -2], [1, -1], [-1, 1]])
    assert pca.singular_values_**2 == approx([16, 4])
    assert pca.explained_variance_ratio_[0] == approx(0.8)


def test_the_two_rules_on_the_toy_houses():
    houses = datasets.toy_houses()
    X, y = houses.X, houses.y
    for shift, slope in [(0, -1.32), (1000, 8.96)]:
        assert Ridge(10, fit_intercept=False).fit(X, y + shift).coef_[2] == approx(slope, abs=0.005)
        assert ridge(X, y + shift, 10)[2] == approx(-1.37, abs=0.005)
    assert ridge(X / [1, 1, 100], y, 10)[2] / 100 == approx(-0.09, abs=0.005)


def test_only_hidden_rows_tell_the_perfect_glucose_fits_apart():
    glucose = datasets.glucose_spectra()
    wavenumbers, spectra = np.array(glucose.names, dtype=float), glucose.features
    band = spectra[:, (950 <= wavenumbers) & (wavenumbers <= 1550)]
    assert band.shape[1] == 446
    assert np.diff(band, 2).std() < np.diff(spectra[:, wavenumbers < 950], 2).std() / 10
    for features, expected in [(spectra[:, :0], 12.7), (spectra, 15.7), (band, 1.3)]:
        X = np.column_stack([np.ones(21), features])
        assert round(cross_validated_rmse(lib.least_squares, X, glucose.y, 21), 1) == expected
    assert_allclose(X @ lib.least_squares(X, glucose.y), glucose.y, atol=1e-8)


def test_the_ridge_path_crosses_zero_and_trades_bias_for_variance():
    demo = RidgePath()
    assert (round(demo.marker.x[0]), round(demo.marker.y[0])) == (8, -4)
    assert demo.path.y.max() < -3  # the opening picture does not show where the path goes
    demo.set(lam=1000)
    door, checkout = demo.path.x, demo.path.y
    assert checkout.max() > 1.5 and door[checkout.argmax()] - checkout.max() < 0.6
    assert 0 < checkout[-1] < door[-1] < door[0] / 50
    demo.press("λ = 1.5")
    X = demo.data.counts(0.99)
    expected = Ridge(1.5, fit_intercept=False).fit(X, X @ TRUTH + 2 * demo.data.unit_noise[0])
    assert [*demo.marker.x, *demo.marker.y] == approx(expected.coef_)
    cloud, [total] = np.column_stack([demo.all_fits.x, demo.all_fits.y]), demo.knob.y
    assert np.mean(np.sum((cloud - TRUTH) ** 2, axis=1)) == approx(total, rel=0.15)
    assert total < demo.total.y[0] / 8
    assert np.linalg.norm(cloud.mean(axis=0) - TRUTH) > 1
    demo.press("λ = 1.5, no noise")
    assert np.all(np.diff(demo.total.y) > 0)


def test_dragging_moves_the_penalty_along_the_curve():
    demo = RidgePath()
    drag(demo, 10, 15)
    assert demo.values["lam"] == 10
    assert demo.knob.y == approx(np.interp(10, demo.total.x, demo.total.y))


def test_dragging_uncovers_the_error_curves_and_they_stay():
    demo = TameTheSpectra()
    assert demo.curves[0].x.min() == 10
    for lam in (1e-8, 0.01):
        drag(demo, lam, 11)
        assert demo.values["lam"] == lam and demo.curves[0].x.min() == 1e-8


def test_cross_validated_rmse_matches_scikit_learn_and_demo():
    (X, y), _ = split_meats(3)
    folds = PredefinedSplit(np.arange(len(y)) % 10)
    expected = np.sqrt(np.mean((cross_val_predict(Ridge(1e-3), X[:, 1:], y, cv=folds) - y) ** 2))
    assert cross_validated_rmse(partial(ridge, lam=1e-3), X, y, 10) == approx(expected, rel=1e-5)

    demo = TameTheSpectra(lam=1e-3)
    assert demo.marker.y[1] == approx(expected, rel=1e-5)
    assert np.all(np.diff(demo.scores[0]) > 0) and 1e6 < demo.s[0] / demo.s[-1] < 1e7
    assert np.abs(demo.Vt[0]) == approx(np.full(100, 0.1), abs=0.025)  # the overall height
    demo.press("λ = 1 × 10⁻¹⁰")
    fitted, validated = demo.marker.y
    assert round(fitted, 1) == 0.6 and validated > 10 * fitted
    assert 2e4 < np.abs(lib.ridge(X, y, 1e-10)).max() < 1e5
    demo.press("λ = 2 × 10⁻⁶")
    assert demo.marker.y[1] == approx(demo.scores[1].min(), rel=0.01)
    centred = X[:, 1:] - X[:, 1:].mean(axis=0)
    gram = centred.T @ centred
    kept = np.trace(np.linalg.solve(gram + 2e-6 * np.eye(100), gram))
    assert kept == approx(25, abs=2) and extract_numbers(demo.text)[-2:] == [round(kept), 100]
    demo.press("λ = 0.01")
    assert demo.marker.y[1] < 1.2 * demo.scores[1].min()  # the dip is broad on its right


def test_keeping_every_component_is_least_squares():
    (X, y), _ = split_meats(3)
    assert PCA().fit(X[:, 1:]).n_components_ == 100 and best_count(X, y) == 30
    assert_allclose(X @ pca_regression(X, y, 100), X @ qr_fit(X, y), atol=1e-5)


def test_the_pipeline_is_pca_regression():
    (X, y), _ = split_meats(3)
    pipeline = make_pipeline(PCA(n_components=30), LinearRegression()).fit(X[:, 1:], y)
    assert_allclose(pipeline.predict(X[:, 1:]), X @ pca_regression(X, y, 30), atol=0.001)


def test_ridge_is_least_squares_with_made_up_rows():
    houses = datasets.toy_houses()
    longer = np.vstack([houses.X, 3 * np.eye(3)[1:]]), np.append(houses.y, [0, 0])
    assert_allclose(qr_fit(*longer), ridge(houses.X, houses.y, 9))


def test_the_quiz(accepts):
    [weight] = Ridge(12, fit_intercept=False).fit([[2]], [2 * 8]).coef_
    assert accepts("shrunken weight", round(weight, 9))
    training, _ = next(KFold(5).split(np.arange(120)[20:]))
    assert accepts("rows in each fit", len(training))
    houses = datasets.toy_houses()
    assert houses.X @ ridge(houses.X, houses.y, 1e14) == approx(houses.y.mean())


def test_scikit_learn_finds_the_same_penalty():
    (X, y), _ = split_meats(3)
    lams, folds = 10.0 ** np.arange(-7, 2), PredefinedSplit(np.arange(len(y)) % 10)
    search = RidgeCV(alphas=lams, cv=folds, scoring="neg_mean_squared_error").fit(X[:, 1:], y)
    ours = min(lams, key=lambda lam: cross_validated_rmse(partial(ridge, lam=lam), X, y, 10))
    assert search.alpha_ == ours


def test_the_singular_values_fall_with_no_gap_after_the_first_few():
    (X, _), _ = split_meats(3)
    s = np.linalg.svdvals(X[:, 1:] - X[:, 1:].mean(axis=0))
    assert s.shape == np.arange(1, 101).shape  # the horizontal axis of the optional plot
    assert np.max(s[5:-1] / s[6:]) < 3
