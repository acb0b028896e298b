import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.linear_model import LinearRegression, RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from course_lib import ColumnSwapSelector, select_columns
from course_lib.datasets import breast_cancer, ozone, toy_matrix
from course_lib.textbook.applications import rebuild_rows, share_missed
from tests.message_data import assert_raises_with


@pytest.mark.parametrize("options", [{}, {"center": False}, {"use_target": True}], ids=str)
def test_scikit_learn_checks(options):
    results = check_estimator(ColumnSwapSelector(2, **options), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


def test_it_chooses_what_the_function_chooses():
    A = toy_matrix()
    selector = ColumnSwapSelector(12, start="random", random_state=3).fit(A)
    assert selector.selection_ == select_columns(A, 12, start="random", seed=3, center=True)
    assert_allclose(selector.transform(A), A[:, sorted(selector.selection_.columns)])
    assert selector.score(A) == pytest.approx(1 - selector.error_ / np.sum((A - A.mean(0)) ** 2))


@pytest.mark.parametrize("form", [np.array, sparse.csr_matrix, pd.DataFrame])
def test_new_rows_are_rebuilt_by_regression_on_the_kept_columns(form):
    train, new = np.split(toy_matrix(), [80])
    selector = ColumnSwapSelector(12, restarts=0).fit(form(train))
    regression = LinearRegression().fit(train[:, selector.columns_], train)
    rebuilt = selector.inverse_transform(selector.transform(form(new)))
    assert_allclose(rebuilt, regression.predict(new[:, selector.columns_]), atol=1e-9)


def test_column_names_survive_a_pipeline_and_a_grid_search():
    data = breast_cancer()
    table = pd.DataFrame(data.features, columns=data.names)
    steps = make_pipeline(StandardScaler(), ColumnSwapSelector(restarts=0), RidgeClassifier())
    grid = {"columnswapselector__n_components": [1, 8]}
    search = GridSearchCV(steps.set_output(transform="pandas"), grid, cv=2).fit(table, data.y)
    assert search.best_score_ > 0.9
    best = search.best_estimator_
    assert list(best[-1].feature_names_in_) == [data.names[j] for j in best[1].columns_]


def test_selector_errors_use_estimator_parameter_names():
    with assert_raises_with(ValueError, "X", "NaN", 1, "'age'"):
        ColumnSwapSelector(1).fit(pd.DataFrame({"area": [1, 2], "age": [3, None]}))
    with assert_raises_with(ValueError, "X", "'old'", 0, "'age'"):
        ColumnSwapSelector(1).fit(pd.DataFrame({"area": [1, 2], "age": ["old", "new"]}))
    with assert_raises_with(ValueError, "n_components", 1, 3, 4):
        ColumnSwapSelector(4).fit(np.eye(3))
    with assert_raises_with(ValueError, "X", 3, 2):
        ColumnSwapSelector(2).fit(np.eye(3)).inverse_transform(np.eye(3))


@pytest.fixture
def table():
    return pd.DataFrame(toy_matrix()[:, :6] + 10 * np.arange(6), columns=list("abcdef"))


def test_the_score_is_one_minus_chapter_12s_share_missed():
    train, new = np.split(ozone().readings, [48])
    selector = ColumnSwapSelector(1).fit(train)
    rebuilt = rebuild_rows(train, list(selector.columns_), new[:, selector.columns_])
    assert selector.score(new) == pytest.approx(1 - share_missed(train, new, rebuilt) / 100)
    assert 0 < selector.score(new) < 0.5
    assert ColumnSwapSelector(1, center=False).fit(train).score(new) > 0.99


@pytest.mark.parametrize("scale", [1, 1e-30, 1e30])
def test_selector_uses_y_only_with_use_target(table, scale):
    X, y = table * scale, 3 + table["b"] - table["e"] + np.sin(np.arange(100))
    assert ColumnSwapSelector().fit(X, y).selection_ == ColumnSwapSelector().fit(X).selection_
    selector = ColumnSwapSelector(3, use_target=True, keep=["a"]).fit(X, y)
    assert list(selector.get_feature_names_out()) == ["a", "b", "e"]
    kept = selector.transform(X)
    assert selector.score(X, y) == pytest.approx(LinearRegression().fit(kept, y).score(kept, y))
    assert_allclose(selector.inverse_transform(kept), LinearRegression().fit(kept, X).predict(kept))
    for method in (selector.fit, selector.score):
        with assert_raises_with(ValueError, "X", "np.asarray(y)"):
            method(X.sort_values("a"), y)
        with assert_raises_with(ValueError, "use_target", "y"):
            method(X)


@pytest.mark.parametrize("labels", [list("abcdef"), range(6), range(2006, 2000, -1)], ids=str)
@pytest.mark.parametrize("output", ["default", "pandas"])
def test_reordered_frames_are_matched_by_name(table, labels, output):
    table.columns = labels
    selector = ColumnSwapSelector(3).set_output(transform=output).fit(table)
    kept, backwards = selector.transform(table), table.iloc[:, ::-1]
    rebuilt = selector.inverse_transform(kept)
    assert_allclose(selector.transform(backwards), kept)
    assert selector.score(backwards) == selector.score(table)
    assert_allclose(selector.inverse_transform(table.iloc[:, selector.columns_[::-1]]), rebuilt)
    if output == "pandas":
        assert_allclose(selector.inverse_transform(kept.iloc[:, ::-1]), rebuilt)


def test_selector_matches_targets_by_name_and_rejects_unknown_columns(table):
    X, Y = table.iloc[:, :4], table.iloc[:, 4:]
    selector = ColumnSwapSelector(use_target=True).fit(X, Y)
    assert selector.score(X, Y.iloc[:, ::-1]) == selector.score(X, Y)
    with assert_raises_with(ValueError, "'e'", "'f'"):
        selector.inverse_transform(Y)


@pytest.mark.parametrize(
    "method", ["fit", "fit_transform", "transform", "inverse_transform", "score"]
)
def test_selector_rejects_masked_entries(method):
    X = np.ma.masked_equal([[1.0, 2], [-999, 3], [4, 9]], -999)
    with assert_raises_with(ValueError, "X", "NaN", 1, 0):
        getattr(ColumnSwapSelector(2).fit(X.data), method)(X)


def test_rounding_is_no_variation_to_score():
    shares = np.random.default_rng(0).dirichlet(np.ones(5), 50)
    X = np.column_stack([1e20 * shares.sum(axis=1), shares[:, 0], 2 * shares[:, 0]])
    selector = ColumnSwapSelector(1).fit(X)
    assert np.ptp(X[:, 0]) > 1000 and selector.columns_ != [0]
    assert selector.score(X) == pytest.approx(1)
