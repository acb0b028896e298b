"""pandas labels that disagree, directly and through the functions that return arrays."""

import copy
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.model_selection import train_test_split

import course_lib as lib
from course_lib.regression.closed_form import descent_costs, descent_path
from tests.message_data import assert_raises_with

TABLE = pd.DataFrame(np.random.default_rng(0).random((12, 2)), columns=["area", "age"])
Y = 5 + 2 * TABLE.area - TABLE.age
THETA = pd.Series({"age": -1.0, "const": 5, "area": 2})

FITS = {
    "least_squares": lib.least_squares,
    "normal_equation": lib.normal_equation,
    "fit_by_blocks": lambda X, y: lib.fit_by_blocks([(X, y)]),
    "ridge": lambda X, y: lib.ridge(X, y, 1),
    "ridge_path": lambda X, y: lib.ridge_path(X, y, [1]),
    "pca_regression": lambda X, y: lib.pca_regression(X, y, 1),
    "cost": lambda X, y: lib.cost(X, y, np.ones(X.shape[1])),
    "gradient": lambda X, y: lib.gradient(X, y, np.ones(X.shape[1])),
    "gradient_descent": lambda X, y: lib.gradient_descent(X, y, max_iters=3).path,
    "descent_path": lambda X, y: descent_path(X, y, [0.1]),
    "descent_costs": lambda X, y: descent_costs(X, y, [0.1]),
}
PREPARATIONS = {
    "as it is": lambda table: table,
    "add_intercept": lib.add_intercept,
    "of a Series": lambda table: lib.add_intercept(table.area),
    "standardize": lambda table: lib.add_intercept(lib.standardize(table)[0]),
    "apply_scaling": lambda table: lib.apply_scaling(table, [0, 1], [2, 3]),
    "sliced and copied": lambda table: lib.add_intercept(table)[:, [0, 2]][np.arange(12)].copy(),
}


@pytest.mark.parametrize("fit", FITS.values(), ids=FITS)
@pytest.mark.parametrize("prepare", PREPARATIONS.values(), ids=PREPARATIONS)
def test_fit_rejects_x_and_y_with_different_index(fit, prepare):
    ordered = TABLE.sort_values("area")
    y = Y[ordered.index]
    for table, target in (ordered, Y), (ordered, Y.to_frame()), (ordered.reset_index(drop=True), y):
        with assert_raises_with(ValueError, "X", "np.asarray(y)"):
            fit(prepare(table), target)
    expected = fit(prepare(TABLE), Y)
    assert_allclose(fit(prepare(ordered), y), expected)
    assert_allclose(fit(prepare(ordered), np.asarray(y)), expected)
    assert_allclose(fit(prepare(TABLE.set_axis([1, 2] * 6)), Y.set_axis([1, 2] * 6)), expected)


def test_apply_scaling_matches_columns_by_name():
    Z, mean, std = lib.standardize(TABLE)
    swapped = TABLE[["age", "area"]]
    assert_allclose(lib.apply_scaling(swapped, mean, std), Z)
    assert_allclose(lib.apply_scaling(swapped.iloc[3], mean, std), Z[3])
    assert_allclose(lib.apply_scaling(swapped, TABLE.mean(), swapped.std(ddof=0)), Z)
    assert_allclose(lib.apply_scaling(swapped, *pickle.loads(pickle.dumps((mean, std)))), Z)
    assert_allclose(lib.apply_scaling(TABLE, mean[::-1], std), Z[:, ::-1])
    X, mean, std = lib.standardize(lib.add_intercept(TABLE))
    assert_allclose(lib.apply_scaling(lib.add_intercept(swapped), mean, std), X)
    with assert_raises_with(ValueError, "features", "'age'", "'rooms'"):
        lib.apply_scaling(TABLE.rename(columns={"age": "rooms"}), TABLE.mean(), TABLE.std())


@pytest.mark.parametrize("X", [lib.add_intercept(TABLE), TABLE.assign(const=1)])
def test_theta_is_matched_by_name(X):
    assert lib.cost(X, Y, THETA) == pytest.approx(0)
    assert lib.gradient_descent(X, Y, theta_0=THETA).steps == 0
    assert_allclose(descent_costs(X, Y, [0.1], THETA), 0, atol=1e-20)
    slope = lib.gradient(X, Y - 1, THETA)
    assert_allclose(slope[["const", "area", "age"]], [1, *TABLE.mean()])


def test_a_labelled_theta_is_unscaled_by_name():
    Z, mean, std = lib.standardize(TABLE)
    fitted = pd.Series(lib.least_squares(lib.add_intercept(Z), Y), ["const", "area", "age"])
    assert_allclose(lib.unscale_theta(fitted, mean, std), [5, 2, -1])
    assert_allclose(lib.unscale_theta(fitted[THETA.index], mean, std)[THETA.index], THETA)


def test_blocks_are_matched_by_name():
    X = TABLE.assign(const=1)
    blocks = [(X[:6], Y[:6]), (X[6:][THETA.index], Y[6:])]
    assert_allclose(lib.fit_by_blocks(blocks), [2, -1, 5])


def test_labeled_array_indexes_like_ndarray_and_keeps_names():
    X = lib.add_intercept(TABLE)
    plain = np.asarray(X)
    keys = [0, -1, (1, 2), ([0, 1], [1, 2]), plain > 0.5, plain[:, 1] > 0.5, (..., 1), None, []]
    keys += [((0, 1), slice(None)), (slice(None), (0, 1)), (slice(None), None, 1), True]
    for key in [*keys, np.ix_([0], [1]), (slice(2), [1]), ([3, 1], 1), np.array(2), ()]:
        assert repr(X[key]) == repr(plain[key])
    assert type(X @ [1, 2, 3]) is type(X + 1) is np.ndarray and type(X.sum()) is np.float64
    assert_allclose(lib.least_squares(X[3:9], Y[3:9]), [5, 2, -1])
    assert "'area'" in repr(lib.diagnose(lib.add_intercept(TABLE.assign(twin=TABLE.area))))


@pytest.mark.parametrize(
    "reorder",
    [
        lambda X: np.random.default_rng(0).shuffle(X),
        lambda X: np.random.RandomState(0).shuffle(X),
        lambda X: np.copyto(np.asarray(X), X[::-1]),
        lambda X: X.__setitem__([3, 4], X[[4, 3]]),
        lambda X: X.sort(axis=0),
    ],
)
@pytest.mark.parametrize("rows", [12, 5000])
def test_rows_reordered_in_place_are_paired_by_position(reorder, rows):
    x = pd.Series(np.random.default_rng(1).random(rows))
    X, order = lib.add_intercept(x), x.to_numpy(copy=True)[:, None]
    reorder(X)
    reorder(order)
    y = (5 + 2 * x).iloc[pd.Index(x).get_indexer(order[:, 0])]
    assert_allclose(lib.least_squares(X, y), [5, 2])


def test_columns_exchanged_in_place_are_paired_by_position():
    X = lib.add_intercept(TABLE)
    X[:, [1, 2]] = X[:, [2, 1]]
    assert lib.cost(X, Y, THETA[["const", "age", "area"]]) == pytest.approx(0)


def test_least_squares_warns_on_shifted_index():
    series = pd.Series(0.5 ** np.arange(9))
    with pytest.warns(UserWarning, match=r"np\.asarray\(y\)"):
        theta = lib.least_squares(lib.add_intercept(series)[:-1], series[1:])
    assert_allclose(theta, [0, 0.5], atol=1e-12)


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy])
def test_copies_keep_their_names(duplicate):
    Z, mean, std = map(duplicate, lib.standardize(TABLE))
    assert_allclose(lib.apply_scaling(TABLE[["age", "area"]], mean, std), Z)


def test_labels_and_precision_survive_train_test_split():
    X = lib.add_intercept(TABLE.assign(total=TABLE.sum(axis=1)).astype(np.float32))
    X, _, y, _ = train_test_split(X, Y + np.sin(np.arange(12)), random_state=0)
    assert np.abs(lib.least_squares(X, y)).max() < 10
    selector = lib.ColumnSwapSelector(3, use_target=True, keep=["age"])
    assert selector.fit(X[:, 1:], y).selection_.rank == 2
    with assert_raises_with(ValueError, "X", "np.asarray(y)"):
        selector.fit(X, y.sort_index())
