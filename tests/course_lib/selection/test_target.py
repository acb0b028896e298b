"""`target=`, `keep=` and `center=`, against plain regressions."""

import tracemalloc
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pytest import approx
from scipy import sparse
from sklearn.linear_model import LinearRegression

from course_lib import (
    ColumnSwapSelector,
    brute_force,
    explained_energy,
    select_columns,
    svd_floor,
)
from course_lib.datasets import meat_spectra
from course_lib.selection import matrix
from course_lib.selection.initialization import STARTS
from course_lib.textbook.validation import forward_selection
from tests.message_data import assert_raises_with, get_error_message


def problem(m, n, targets=(), seed=0):
    rng = np.random.default_rng(seed)
    A = rng.standard_normal((m, 4)) @ rng.standard_normal((4, n)) + rng.random((m, n))
    return A, 5 + A[:, :6] @ rng.standard_normal((6, *targets)) + rng.standard_normal((m, *targets))


def plain_error(A, columns, Y):
    Q = np.linalg.qr(A[:, list(columns)]).Q
    return np.sum((Y - Q @ (Q.T @ Y)) ** 2)


@pytest.mark.parametrize("shape", [(40, 12), (900, 30), (500, 400), (30, 250), (30, 2100)], ids=str)
@pytest.mark.parametrize("targets", [(), (1,), (3,), (260,)], ids=str)
@pytest.mark.parametrize("form", [np.array, sparse.csc_array])
@pytest.mark.parametrize("center", [False, True])
def test_the_fit_is_scikit_learns(shape, targets, form, center):
    A, Y = problem(*shape, targets)
    A[A < 0.7] = 0
    result = select_columns(form(A), 4, target=Y, center=center, restarts=1)
    C = A[:, result.columns]
    fit = LinearRegression(fit_intercept=center).fit(C, Y)
    assert_allclose(result.coefficients, fit.coef_.T, atol=1e-9, strict=True)
    assert_allclose(result.intercept, fit.intercept_, atol=1e-9)
    assert result.error == approx(np.sum((fit.predict(C) - Y) ** 2))
    explained = explained_energy(form(A), result.columns, target=Y, center=center)
    assert explained + result.error == approx(np.sum((Y - center * Y.mean(axis=0)) ** 2))


@pytest.mark.parametrize("shape", [(40, 12), (900, 30), (500, 400), (30, 2100)], ids=str)
def test_the_greedy_start_is_forward_selection(shape):
    A, y = problem(*shape)
    result = select_columns(A, 6, target=y, start="greedy")
    assert result.start_columns == forward_selection(A, y, 6)
    for columns, error in result.replay():
        assert error == approx(plain_error(A, columns, y))


def test_a_matrix_as_its_own_target_changes_nothing():
    A = problem(50, 20)[0]
    aimed, plain = (select_columns(A, 5, target=Y, start="greedy") for Y in (A, None))
    assert (aimed.columns, aimed.error) == (plain.columns, approx(plain.error))
    assert svd_floor(A, 3, center=True) == approx(svd_floor(A - A.mean(axis=0), 3))


@pytest.mark.parametrize(
    "seed", [0, 1, 6, *(pytest.param(n, marks=pytest.mark.slow) for n in (2, 3, 4, 5, 7))]
)
@pytest.mark.parametrize("keep", [[], [9], [3, 0, 7, 8]], ids=str)
def test_the_search_and_brute_force_find_the_best_subset(seed, keep):
    A, Y = problem(30, 11, [(), (2,)][seed % 2], seed)
    target = Y if seed < 6 else None
    subsets = [S for S in combinations(range(11), 4) if set(keep) <= set(S)]
    best = min(subsets, key=lambda S: plain_error(A, S, A if target is None else Y))
    for function in (select_columns, brute_force):
        assert sorted(function(A, 4, target=target, keep=keep).columns) == list(best)


@pytest.mark.parametrize("start", ["auto", *STARTS])
def test_every_start_keeps_columns_even_if_they_are_useless(start):
    A, y = problem(30, 11)
    A[:, 8], A[:, 9], A[:, 10] = 0, A[:, 0], A[:, 0]
    result = select_columns(A, 5, target=y, keep=[8, 9, 10], start=start)
    assert (result.columns[:3], result.rank) == ([8, 9, 10], 3)


def test_a_copy_of_a_kept_column_gives_way():
    A, y = problem(30, 11)
    A[:, 9] = A[:, 0]
    for keep in (0, 9):
        assert select_columns(A, 2, target=y, keep=[keep], start=[0, 9]).rank == 2


def test_kept_columns_may_be_numbers_labels_or_a_mask():
    A, y = problem(30, 6)
    table = pd.DataFrame(A, columns=list("abcdef"))
    mask = pd.Series(table.columns.isin(["b", "f"]), table.columns)
    for keep in [[1, 5, 1], ["b", "f"], mask.to_numpy(), mask[::-1]]:
        assert select_columns(table, 3, target=y, keep=keep).columns[:2] == [1, 5]


def test_units_have_no_bearing_on_a_targets_columns():
    A, y = problem(60, 20)
    units = np.logspace(-20, 20, 20)
    plain, scaled = select_columns(A, 5, target=y), select_columns(A * units, 5, target=y * 1e-100)
    assert (scaled.columns, scaled.error * 1e200) == (plain.columns, approx(plain.error))
    assert_allclose(scaled.coefficients * units[plain.columns] * 1e100, plain.coefficients)


@pytest.mark.parametrize("shape", [(40, 12), (900, 30), (60, 400)], ids=str)
def test_a_target_with_nothing_left_to_explain(shape):
    A = problem(*shape)[0]
    for y in [A[:, 3] + 7, np.full(len(A), 0.1), np.zeros(len(A))]:
        result = select_columns(A, 3, target=y, center=True)
        assert (len(set(result.columns)), result.error, result.converged) == (3, 0, True)
        assert_allclose(A[:, result.columns] @ result.coefficients + result.intercept, y, atol=1e-9)


@pytest.mark.parametrize("standardised", [False, True])
@pytest.mark.parametrize(
    "k", [1, 5, 100, *(pytest.param(k, marks=pytest.mark.slow) for k in (2, 10, 20, 50, 99))]
)
def test_the_meat_spectra_end_at_a_swap_optimum(k, standardised):
    A, y = meat_spectra().features, meat_spectra().y
    if standardised:
        A, y = (A - A.mean(axis=0)) / A.std(axis=0), y - y.mean()
    result = select_columns(A, k, target=y)
    assert result.converged and result.error == approx(plain_error(A, result.columns, y))
    for stay in combinations(result.columns, k - 1):
        Q = np.linalg.qr(A[:, list(stay)]).Q
        E, r = (X - Q @ (Q.T @ X) for X in (np.delete(A, stay, axis=1), y))
        assert r @ r - np.max((r @ E) ** 2 / np.sum(E**2, axis=0)) > result.error * (1 - 1e-6)


@pytest.mark.parametrize("form", ["memory map", "broad memory map", "sparse"])
def test_centring_makes_no_dense_copy(form, tmp_path, monkeypatch):
    monkeypatch.setattr(matrix, "BLOCK_ENTRIES", 5000)
    rng = np.random.default_rng(0)
    if form == "sparse":
        A = sparse.random(5000, 5000, 0.0005, random_state=rng)
    else:
        shape = (8000, 400) if "broad" in form else (50_000, 40)
        np.save(tmp_path / "A.npy", rng.random(shape, dtype=np.float32))
        A = np.load(tmp_path / "A.npy", mmap_mode="r")
    y = rng.standard_normal(A.shape[0])
    tracemalloc.start()
    ColumnSwapSelector(3, use_target=True, restarts=0).fit(A, y).score(A, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < np.prod(A.shape) * 8 / 8


def test_whole_numbers_in_a_narrow_type_are_exact():
    year = np.tile([2006, 2007, 2008], 10)
    A = np.column_stack([np.arange(30) % 2, year]).astype(np.float16)
    result = select_columns(A, 1, target=year, center=True)
    assert (result.columns, result.error) == ([1], 0)


TABLE = pd.DataFrame(np.eye(3), columns=["a", "b", "b"])


@pytest.mark.parametrize("function", [select_columns, brute_force])
@pytest.mark.parametrize(
    ("options", "expected_data"),
    [
        ({"target": [1, 2]}, [3, 2]),
        ({"target": [1, np.nan, 2]}, ["NaN", 1]),
        ({"target": np.ma.masked_equal([1, 2, 0], 0)}, ["NaN", 2]),
        ({"target": ["no", "yes", "no"]}, ["'no'", 0]),
        ({"target": "a"}, ["str"]),
        ({"target": pd.Series([1, 2, 3], [2, 1, 0])}, ["np.asarray(target)"]),
        ({"keep": [0, 1, 2]}, [3, "k", 2]),
        ({"keep": ["c"]}, ["'c'"]),
        ({"keep": ["b"]}, ["'b'"]),
        ({"keep": [True, False]}, [2, 3]),
        ({"keep": [3]}, ["keep[0]", 2, 3]),
        ({"center": "no"}, ["'no'"]),
    ],
)
def test_selection_rejects_invalid_target_keep_or_center_by_name(function, options, expected_data):
    with assert_raises_with(ValueError, *options, *expected_data):
        function(TABLE, 2, **options)


def test_keep_error_distinguishes_unknown_from_duplicate_label():
    messages = {
        get_error_message(ValueError, select_columns, table, 2, keep=["b"])
        for table in (TABLE, TABLE.set_axis(["a", "c", "d"], axis=1))
    }
    assert len(messages) == 2


def test_select_columns_rejects_start_without_kept_columns():
    with assert_raises_with(ValueError, "start", "[2]"):
        select_columns(TABLE, 2, keep=[2], start=[0, 1])
