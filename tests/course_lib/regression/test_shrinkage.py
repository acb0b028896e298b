import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.pipeline import make_pipeline

from course_lib import add_intercept, least_squares, pca_regression, ridge, ridge_path
from course_lib.textbook import shrinkage
from tests.message_data import assert_raises_with


@pytest.fixture(params=[(30, 4), (3000, 5), (8, 20), (8, 7), (8, 8)], ids=str)
def problem(request):
    rng = np.random.default_rng(0)
    features = 3 + rng.standard_normal(request.param)
    return features, features.sum(axis=1) + rng.standard_normal(len(features))


@pytest.mark.parametrize("unit", [1, 1e5])
def test_ridge_and_its_path_equal_scikit_learn(problem, unit):
    features, y = problem
    features[:, 1] *= unit
    X, lams = add_intercept(features), [1e-3, 1, 1e4]
    for lam, on_path in zip(lams, ridge_path(X, y, lams)):
        model = Ridge(lam, solver="svd").fit(features, y)
        expected = [model.intercept_, *model.coef_]
        assert_allclose(ridge(X, y, lam), expected, rtol=1e-7)
        assert_allclose(on_path, expected, rtol=1e-7)


def test_ridge_without_ones_penalises_every_column(problem):
    assert_allclose(ridge(*problem, 2), Ridge(2, fit_intercept=False).fit(*problem).coef_)


def test_the_ones_may_stand_anywhere(problem):
    X, y = add_intercept(problem[0]), problem[1]
    assert_allclose(ridge(X[:, ::-1], y, 2)[::-1], shrinkage.ridge(X, y, 2))
    assert_allclose(pca_regression(X[:, ::-1], y, 2)[::-1], shrinkage.pca_regression(X, y, 2))


def test_the_ends_of_the_path(problem):
    X, y = add_intercept(problem[0]), problem[1]
    free, crushed = ridge_path(X, y, [0, 1e300])
    assert_allclose(free, least_squares(X, y))
    assert_allclose(ridge(X, y, 0), free)
    assert_allclose(crushed, np.eye(X.shape[1])[0] * y.mean(), atol=1e-200)
    assert_allclose(pca_regression(X, y, 0), crushed, atol=1e-200)


def test_offsets_and_constants_leave_the_slopes_alone(raw):
    X, y = raw
    awkward = np.column_stack([X + [0, 0, 1.7e9], np.full(100, 0.1), np.ones(100)])
    assert_allclose(ridge(awkward, y, 10)[1:], [*ridge(X, y, 10)[1:], 0, 0], rtol=1e-6)


def test_nothing_but_an_intercept():
    assert_allclose(ridge_path([[1], [1]], [1, 3], [0, 5]), [[2], [2]])
    assert_allclose(pca_regression([[1, 7], [1, 7]], [1, 3], 1), [2, 0])


@pytest.mark.parametrize("n", [1, 3, 4])
def test_pca_regression_equals_scikit_learn(problem, n):
    features, y = problem
    model = make_pipeline(PCA(n, svd_solver="full"), LinearRegression()).fit(features, y)
    new = np.random.default_rng(1).standard_normal((5, features.shape[1]))
    theta = pca_regression(add_intercept(features), y, n)
    assert_allclose(add_intercept(new) @ theta, model.predict(new))


def test_shrinkage_rejects_out_of_range_parameter_by_name(raw):
    with assert_raises_with(ValueError, "lam", -1):
        ridge(*raw, -1)
    with assert_raises_with(ValueError, "lams"):
        ridge_path(*raw, [1, -1])
    with assert_raises_with(ValueError, "n_components", 0, 2, 3):
        pca_regression(*raw, 3)


@pytest.mark.parametrize("shape", [(40, 400), (400, 40)])
@pytest.mark.parametrize("lam", [1e-4, 1, 1e4])
def test_ridge_with_offset_and_duplicate_column_matches_reference_without_qr(
    shape, lam, monkeypatch
):
    rng = np.random.default_rng(0)
    features, y = rng.standard_normal(shape), rng.standard_normal(shape[0])
    features[:, 0], features[:, 1] = 1.7e9 + 1e4 * features[:, 0], features[:, 2]
    monkeypatch.setattr("course_lib.regression.shrinkage.ridge_path", None)
    # Ridge gives each duplicate the weight w / √2, where w is the weight of one copy scaled by √2.
    # Fitting both copies would let rounding in the reference's SVD split the weight unevenly.
    merged = np.delete(features, 1, axis=1)
    merged[:, 1] *= np.sqrt(2)
    model = Ridge(lam, solver="svd").fit(merged, y)
    first, shared, *rest = model.coef_
    expected = [first, shared / np.sqrt(2), shared / np.sqrt(2), *rest, model.intercept_]
    theta = ridge(np.column_stack([features, np.ones(len(y))]), y, lam)
    assert_allclose(theta, expected, rtol=1e-5, atol=1e-6)
