import tracemalloc
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from benchmarks import nist
from course_lib import (
    add_intercept,
    diagnose,
    fit_by_blocks,
    least_squares,
    normal_equation,
    ridge,
    ridge_path,
)
from course_lib.precision import precision
from course_lib.regression.factorizations import quick_fit
from course_lib.textbook import normal, optimisers
from tests.message_data import assert_raises_with

exactly = np.vectorize(Fraction, otypes=[object])


def solve_exactly(A, b):
    """Gauss-Jordan elimination in fractions, for a positive definite A."""
    rows = np.column_stack([A, b])
    for i in range(len(b)):
        pivot_row = rows[i] / rows[i, i]
        rows -= np.outer(rows[:, i], pivot_row)
        rows[i] = pivot_row
    return rows[:, -1]


def assert_close_in_norm(actual, exact, tolerance):
    expected = exact.astype(float)
    assert np.abs(actual - expected).max() <= tolerance * np.abs(expected).max()


@pytest.mark.parametrize("name", nist.CEILINGS)
def test_nist_in_any_row_order(shared, name):
    X, y, certified = nist.load(shared / "nist", name)
    rng = np.random.default_rng(0)
    for rows in [np.arange(len(y)), *(rng.permutation(len(y)) for _ in range(5))]:
        digits = nist.correct_digits(least_squares(X[rows], y[rows]), certified)
        assert digits > nist.CEILINGS[name] - 0.5


@pytest.mark.parametrize("name", nist.CEILINGS)
def test_nist_repeated_until_large(shared, name):
    X, y, certified = nist.load(shared / "nist", name)
    theta = least_squares(np.tile(X, (500, 1)), np.tile(y, 500))
    assert nist.correct_digits(theta, certified) > min(10, nist.CEILINGS[name] - 0.5)


@pytest.mark.parametrize("name", nist.CEILINGS)
def test_normal_equation_on_nist_is_accurate_or_raises(shared, name):
    X, y, certified = nist.load(shared / "nist", name)
    if name == "Filip":
        finding = diagnose(X).findings[0]
        assert finding.kind == "collinear"
        with assert_raises_with(np.linalg.LinAlgError, finding.text):
            normal_equation(X, y)
    else:
        assert nist.correct_digits(normal_equation(X, y), certified) > 5


def test_a_duplicate_in_an_ill_conditioned_problem_shares_its_coefficient(shared):
    X, y, certified = nist.load(shared / "nist", "Filip")
    theta = least_squares(np.column_stack([X, X[:, 4]]), y)
    certified[4] /= 2
    assert nist.correct_digits(theta, np.append(certified, certified[4])) > 7


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.integers(0, 10**6), st.integers(1, 7), st.integers(1, 7), st.sampled_from([1, 10, 25]))
def test_least_norm_and_ridge_match_exact_arithmetic_in_any_units(seed, m, p, spread):
    rng = np.random.default_rng(seed)
    rank = rng.integers(1, min(m, p) + 1)
    B = rng.integers(-9, 10, (m, rank)).astype(float)
    C = rng.integers(-3, 4, (rank, p)) * (rng.random((rank, p)) < 0.6)
    assume(np.linalg.matrix_rank(B @ C) == rank)
    C = C * 2.0 ** (spread * rng.integers(-2, 3, p))
    X, y = B @ C, rng.standard_normal(m)
    b, c, x = exactly(B), exactly(C), exactly(X)
    shortest = c.T @ solve_exactly(c @ c.T, solve_exactly(b.T @ b, b.T @ exactly(y)))
    theta = least_squares(X, y)
    assert_close_in_norm(theta, shortest, 1e-10)
    assert_allclose(X @ theta, (x @ shortest).astype(float), atol=1e-10)
    assume(not np.all(X == 1, axis=0).any())
    penalised = solve_exactly(x.T @ x + exactly(np.eye(p)), x.T @ exactly(y))
    assert_close_in_norm(ridge_path(X, y, [1])[0], penalised, 1e-9)
    assert_allclose(ridge(X, y, 1), penalised.astype(float), rtol=1e-9, atol=1e-13)


@pytest.mark.parametrize("gap", [1, 1e-2, 1e-3, 1e-5, 1e-8, 1e-11])
def test_the_route_never_shows_in_the_answer(gap):
    rng = np.random.default_rng(0)
    X = rng.standard_normal((40, 4))
    X[:, 1] = X[:, 0] + gap * X[:, 1]
    y = X @ [1, 2, 3, 4] + 1e-3 * rng.standard_normal(40)
    x = exactly(X)
    large = np.tile(X, (200, 1)), np.tile(y, 200)
    assert (quick_fit(*large, precision(X)) is not None) == (gap >= 1e-2)
    exact = solve_exactly(x.T @ x, x.T @ exactly(y))
    assert_close_in_norm(least_squares(*large), exact, 1e-12 if gap > 1e-6 else 1e-8)


@pytest.mark.parametrize("x_unit", [1e-170, 1e-90, 1e170])
@pytest.mark.parametrize("y_unit", [1e-120, 1, 1e120])
def test_large_problems_in_extreme_units(x_unit, y_unit):
    X = np.random.default_rng(0).standard_normal((3000, 2))
    theta = least_squares(X * x_unit, X @ [1, 2] * y_unit)
    assert_allclose(theta * x_unit / y_unit, [1, 2], rtol=1e-13)


@pytest.mark.parametrize("shape", [(2000, 24), (400, 60), (30, 400)])
def test_large_problems_match_numpy(shape):
    rng = np.random.default_rng(0)
    X, y = rng.standard_normal(shape), rng.standard_normal(shape[0])
    assert_allclose(least_squares(X, y), np.linalg.lstsq(X, y)[0], atol=1e-13)


@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_least_squares_on_large_matrix_locates_non_finite_value(bad):
    X = np.random.default_rng(0).standard_normal((5000, 3))
    X[4321, 2] = bad
    with assert_raises_with(ValueError, "X", 4321, 2):
        least_squares(X, np.zeros(5000))


@pytest.mark.parametrize("copies", [1, 50_000])
def test_rank_does_not_depend_on_the_rows(copies):
    x = np.tile([0.1, 0.2, 0.4, 0.7], copies)
    assert_allclose(least_squares(add_intercept(np.c_[x, 1 - x]), 3 * x), [1, 2, -1])
    close = np.tile([[1, 1], [1, 1 + 2.0**-36]], (copies, 1))
    assert_allclose(least_squares(close, close @ [1, 2]), [1, 2])


def test_zero_columns_get_zero_coefficients_and_normal_equation_names_them():
    assert least_squares(np.zeros((3, 2)), [1, 2, 3]).tolist() == [0, 0]
    assert least_squares(np.eye(2), [0, 0]).tolist() == [0, 0]
    assert_allclose(least_squares([[0, 1], [0, 2]], [2, 4]), [0, 2])
    with assert_raises_with(np.linalg.LinAlgError, "'blank'"):
        normal_equation(pd.DataFrame({"blank": [0, 0], "x": [1, 2]}), [2, 4])


def test_the_textbook_routes_agree(raw):
    X, y = raw
    blocks = list(zip(np.array_split(X, 7), np.array_split(y, 7)))
    assert_allclose(normal_equation(X, y), normal.normal_equation(X, y), rtol=1e-10)
    assert_allclose(fit_by_blocks(blocks), optimisers.blockwise_fit(blocks, 3), rtol=1e-10)


def test_single_rows_with_an_offset_and_a_dependent_column():
    x = np.random.default_rng(0).random(600)
    X, y = add_intercept(np.c_[x, x, 1e6 + x**2]), np.sin(x)
    theta = fit_by_blocks((X[i : i + 1], y[i : i + 1]) for i in range(600))
    assert_allclose(theta, least_squares(X, y), rtol=1e-6)


def test_memory_does_not_grow_with_the_blocks():
    def peak(count):
        rng = np.random.default_rng(0)
        tracemalloc.start()
        fit_by_blocks((rng.random((1000, 10)), rng.random(1000)) for _ in range(count))
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(300) < 1.2 * peak(10)


@pytest.mark.parametrize(
    ("blocks", "expected_data"),
    [
        ([], ["blocks"]),
        ([np.ones((3, 2))], ["blocks", 0, "(X, y)"]),
        ([([[1]], [1]), ([[1, 2]], [1])], ["blocks", 1, 0]),
        ([(pd.DataFrame([[1, 2]], columns=list(c)), [1]) for c in ("ab", "ac")], [1, "'b'", "'c'"]),
    ],
)
def test_fit_by_blocks_rejects_invalid_block_by_index(blocks, expected_data):
    with assert_raises_with(ValueError, *expected_data):
        fit_by_blocks(blocks)
