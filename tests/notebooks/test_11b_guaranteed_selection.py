"""Chapter 11b's trades, its proof, and the claims that none of its cells prints."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from course_lib import datasets
from course_lib.demos.guarantees import KahanTrap
from course_lib.textbook.greedy import greedy, pivoting
from course_lib.textbook.guarantees import cur_core, guaranteed_selection, leverage_scores
from course_lib.textbook.projection import reconstruction_error, svd_floor
from course_lib.textbook.swaps import swap_search
from tests.message_data import extract_numbers

many = settings(derandomize=True, deadline=None, max_examples=30)
STUCK = np.array([[1.0, 1, 3, 3], [1, -1, 0, 0], [0, 0, 2, -2]])


@st.composite
def problems(draw):
    m, n = draw(st.integers(3, 8)), draw(st.integers(3, 7))
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    A = rng.normal(size=(m, n)) * 0.5 ** np.arange(m)[:, None] * rng.uniform(0.2, 3, n)
    return A, draw(st.integers(1, min(m, n) - 1))


@pytest.mark.parametrize("k, epsilon", [(1, 0.5), (4, 0.1), (9, 0.001)])
def test_the_proof_that_the_factor_cannot_be_improved(k, epsilon):
    A = np.eye(k + 1) - (1 - epsilon) / (k + 1)
    errors = [reconstruction_error(A, list(S)) for S in combinations(range(k + 1), k)]
    assert svd_floor(A, k) == pytest.approx(epsilon**2)
    assert_allclose(errors, epsilon**2 * (k + 1) / (1 + k * epsilon**2))


def test_the_trade_by_hand(accepts):
    A = np.array([[4.0, 2], [-1, 2]])
    V = np.linalg.svd(A).Vh[0]
    left = [A - np.outer(A[:, j], V / V[j]) for j in range(2)]
    assert_allclose(left[0], [[0, 0], [0, 2.5]], atol=1e-12)
    prices = np.sum(np.square(left), axis=(1, 2)) - svd_floor(A, 1)
    assert (np.sum(left[0] ** 2), prices[0]) == pytest.approx((6.25, 1.25))
    assert accepts("the other price", prices[1]) and guaranteed_selection(A, 1) == [0]
    assert reconstruction_error(A, [0]) == pytest.approx(5.88, abs=0.005)


def test_the_two_counterexamples_that_are_recalled():
    tilted = np.array([[6.0, 0, 2], [0, 6, 2], [0, 0, 1]])
    errors = reconstruction_error(tilted, greedy(tilted, 2)), reconstruction_error(STUCK, [0, 1])
    bounds = 3 * svd_floor(tilted, 2), 3 * svd_floor(STUCK, 2)
    assert (*errors, *bounds) == pytest.approx((7.2, 8, 2.4, 6), abs=0.05)


def test_the_first_pick_on_stuck():
    V = np.linalg.svd(STUCK).Vh[:2].T
    E, leverages = STUCK - STUCK @ V @ V.T, leverage_scores(STUCK, 2)
    assert_allclose(E, [[0, 0, 0, 0], [1, -1, 0, 0], [0, 0, 0, 0]], atol=1e-12)
    assert_allclose(leverages, [0.05, 0.05, 0.95, 0.95])
    assert_allclose(np.sum(E**2, axis=0) / leverages, [20, 20, 0, 0], atol=1e-12)


def test_the_small_cur():
    A = np.array([[1.0, 2], [3, 6]])
    assert_allclose(np.linalg.pinv(A[:, [0]]) @ A, [[1, 2]])
    assert_allclose(cur_core(A, [0], [1]), [[1 / 3]])


def test_the_cheapest_column_has_neither_the_shortest_residual_nor_the_highest_leverage():
    v = np.sqrt([0.1, 0.4, 0.5])
    parts = np.array([3, 4, 6]) * v**2  # the squared sides of a triangle, so that E @ v = 0
    x = (parts[2] - parts[0] - parts[1]) / (2 * np.sqrt(parts[0]))
    sides = np.array([[np.sqrt(parts[0]), x], [0, np.sqrt(parts[1] - x**2)]])
    E = np.column_stack([sides, -sides.sum(axis=1)]) / v
    A = np.vstack([10 * v, E])
    assert_allclose(np.sum(E**2, axis=0) / leverage_scores(A, 1), [30, 10, 12])
    assert guaranteed_selection(A, 1) == [1]


def test_a_copy_of_the_pick_has_no_leverage_left():
    A = np.array([[2.0, 2, 1, 1, 0], [0, 0, 0, 0, 1]])
    V = np.linalg.svd(A).Vh[:2].T
    assert_allclose(leverage_scores(A, 2)[:2], 0.4)
    assert_allclose((V - np.outer(V @ V[0] / 0.4, V[0]))[1], 0, atol=1e-12)


def test_the_answers_that_are_numbers(accepts):
    assert accepts("the bound in numbers", 3 * svd_floor(np.diag([5.0, 3, 2, 1]), 2))
    A, kept = np.random.default_rng(0).normal(size=(100, 40)), list(range(5))
    sizes = A[:, kept].size, cur_core(A, kept, kept).size, A[kept].size
    assert (A.size, sum(sizes)) == (4000, 725) and accepts("the size of CUR", sum(sizes))


def test_the_highest_leverage_scores_can_be_parallel_columns():
    A = np.array([[5.0, 4, 0, 0, 0], [0, 0, 3, 3, 3]])
    assert np.argsort(-leverage_scores(A, 2))[:2].tolist() == [0, 1]


def test_kahans_matrix():
    A, demo = datasets.kahan(30), KahanTrap()
    assert pivoting(A, 29) == list(range(29)) and swap_search(A, range(29))[0] == 29
    assert reconstruction_error(A, range(29)) == pytest.approx((1 - 0.285**2) ** 29)
    ratios = [
        reconstruction_error(A, choose(A, 29)) / svd_floor(A, 29)
        for choose in (pivoting, greedy, guaranteed_selection)
    ]
    assert ratios == pytest.approx([5.8e5, 5.5e5, 2.54], rel=0.01)
    assert demo.picks["pivoting"].y[0] == pytest.approx(72, abs=0.5)
    demo.set(n=30)
    assert [pick.y[0] for pick in demo.picks.values()] == pytest.approx(ratios)
    assert demo.ratios[30].max() == pytest.approx(ratios[0])
    assert demo.omitted["guaranteed", 30] == demo.ratios[30].argmin() == 0
    growth = dict(zip(demo.sizes, demo.curves["pivoting"].y))
    assert growth[20] < 5000 < growth[21]
    assert (1e9 / growth[12]) ** (1 / 18) == pytest.approx(2.5, abs=0.01)
    assert [growth[n + 1] / growth[n] for n in range(12, 30)] == pytest.approx(
        [1.65] * 18, abs=0.03
    )


@pytest.mark.parametrize("x, column", [(-1.4, 0), (3.2, 3), (25, 11)])
def test_kahan_trap_drag_selects_omitted_column(drag, x, column):
    A, demo = datasets.kahan(12), KahanTrap()
    drag(demo, (6, 100), (x, 100))
    ratio = reconstruction_error(A, np.delete(range(12), column)) / svd_floor(A, 11)
    assert (*demo.yours.x, *demo.yours.y) == pytest.approx((column, ratio))
    assert extract_numbers(demo.text)[-2:] == [column, pytest.approx(ratio, rel=0.05)]


@many
@given(problems())
def test_each_line_of_the_proof(problem):
    A, k = problem
    V = np.linalg.svd(A).Vh[:k].T
    E, columns = A - A @ V @ V.T, guaranteed_selection(A, k)
    assert_allclose(leverage_scores(A, k), np.sum(V**2, axis=1), atol=1e-9)
    for r, j in zip(range(k, 0, -1), columns):
        before, price = np.sum(E**2), E[:, j] @ E[:, j] / (V[j] @ V[j])
        assert np.sum(V**2) == pytest.approx(r) and price <= before / r * (1 + 1e-9)
        assert_allclose(E @ V, 0, atol=1e-9)
        c = V @ V[j] / (V[j] @ V[j])
        E, V = E - np.outer(E[:, j], c), V - np.outer(c, V[j])
        assert np.sum(E**2) == pytest.approx(before + price)
    assert reconstruction_error(np.column_stack([A[:, columns], A - E]), range(k)) < 1e-16
    assert reconstruction_error(A, columns) <= np.sum(E**2) * (1 + 1e-9)
    assert np.sum(E**2) <= (k + 1) * svd_floor(A, k)


@many
@given(problems())
def test_cur_is_a_least_squares_fit_within_the_sum_of_the_two_errors(problem):
    A, k = problem
    columns, rows = guaranteed_selection(A, k), guaranteed_selection(A.T, k)
    C, U, R = A[:, columns], cur_core(A, columns, rows), A[rows]
    assert_allclose(U.ravel(), np.linalg.lstsq(np.kron(C, R.T), A.ravel())[0], rtol=1e-6, atol=1e-8)
    both = reconstruction_error(A, columns) + reconstruction_error(A.T, rows)
    assert np.sum((A - C @ U @ R) ** 2) <= both <= 2 * (k + 1) * svd_floor(A, k)


@many
@given(problems())
def test_volume_sampling_keeps_the_bound_on_average(problem):
    A, k = problem
    subsets = [list(S) for S in combinations(range(A.shape[1]), k)]
    volumes = [np.linalg.det(A[:, S].T @ A[:, S]) for S in subsets]
    mean = np.average([reconstruction_error(A, S) for S in subsets], weights=volumes)
    assert mean <= (k + 1) * svd_floor(A, k)


def test_the_table_on_the_digits():
    A = np.linalg.qr(datasets.digits().features, mode="r")
    table = {10: [1.5496, 1.5779, 1.4489, 1.5015], 20: [1.6147, 1.6681, 1.5992, 1.7201]}
    for k, ratios in table.items():
        sets = (
            pivoting(A, k),
            greedy(A, k),
            swap_search(A, greedy(A, k)),
            guaranteed_selection(A, k),
        )
        errors = np.array([reconstruction_error(A, S) for S in sets])
        assert_allclose(errors / svd_floor(A, k), ratios, atol=5e-5)


def test_the_promise_can_worsen_as_k_grows():
    A = np.diag([9.0, 1, 1, 1, 1, 1, 1, 1])
    promises = [(k + 1) * svd_floor(A, k) for k in range(1, 9)]
    assert promises == pytest.approx([14, 18, 20, 20, 18, 14, 8, 0])
