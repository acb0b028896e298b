"""Chapter 11's counterexamples, and the claims that none of its cells prints."""

from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose

import course_lib
from course_lib import datasets, select_columns
from course_lib.demos.guarantees import BendAColumn, ManyStarts, subset_errors
from course_lib.textbook.greedy import greedy, pivoting
from course_lib.textbook.projection import brute_force, reconstruction_error, svd_floor
from course_lib.textbook.swaps import swap_gains, swap_search
from tests.message_data import assert_contains


def f(A, S):
    return np.sum(A**2) - reconstruction_error(A, list(S))


def crowd_and_pair(N, b, short, long):
    u, w, *private = np.eye(N + 2)
    return np.column_stack([*(3 * u + b * e for e in private), short * w, long * w + u])


@pytest.mark.parametrize("seed", range(10))
def test_f_is_monotone(seed):
    A = np.random.default_rng(seed).normal(size=(5, 7))
    assert np.diff([f(A, range(count)) for count in range(8)]).min() > -1e-9


def test_f_is_not_submodular():
    A = np.array([[1.0, 1, 0], [0, 1, 2]])
    assert (f(A, [1]), f(A, [0, 1]) - f(A, [0])) == pytest.approx((9 / 2, 5))


def test_greedy_misses_one_minus_one_over_e():
    A = crowd_and_pair(16, 5, 1, 7)
    ratio = f(A, greedy(A, 2)) / f(A, brute_force(A, 2))
    assert ratio == pytest.approx(0.6266, abs=5e-5) and ratio < 1 - 1 / np.e
    first, second = greedy(A, 2)
    assert first < 16 and second == 17 and swap_search(A, [first, second]) == [16, 17]


def test_a_swap_optimum_misses_a_half():
    A = crowd_and_pair(33, 7, 2, 9)
    S = greedy(A, 2)
    assert max(S) < 33 and swap_gains(A, S).max() < 1e-9 and brute_force(A, 2) == [33, 34]
    assert f(A, S) / f(A, [33, 34]) == pytest.approx(0.4993, abs=5e-5)


@pytest.mark.parametrize("b", [3, 4])
def test_the_proof_that_the_share_tends_to_zero(b):
    N = b**4
    A = crowd_and_pair(N, b, 1, b)
    for S in ([0], [N], [N + 1], [0, 1], [0, N], [0, N + 1]):
        a, Q = np.sum(A[0, S] ** 2), np.linalg.qr(A[:, S]).Q
        assert Q[0] @ Q[0] == pytest.approx(a / (b**2 + a))
        assert (N - 2) * 9 * Q[0] @ Q[0] <= f(A, S) <= N * 9 * Q[0] @ Q[0] + 3 * b**2 + 20
    S = greedy(A, 2)
    assert max(S) < N and swap_gains(A, S).max() < 1e-6 and f(A, [N, N + 1]) > 9 * N


def test_the_submodularity_ratio():
    A = np.array([[1.0, 1, 0], [0, 1, 2]])
    assert (f(A, [0]) + f(A, [1]), f(A, [0, 1])) == pytest.approx((6.5, 7))
    A = crowd_and_pair(16, 5, 1, 7)
    S = greedy(A, 2)
    gamma = min(
        (f(A, [*L, i]) + f(A, [*L, j]) - 2 * f(A, L)) / (f(A, [*L, i, j]) - f(A, L))
        for L in ([], S[:1], S[1:], S)
        for i, j in combinations(set(range(18)) - set(L), 2)
    )
    assert (gamma, 1 - np.exp(-gamma)) == pytest.approx((0.533, 0.413), abs=5e-4)
    assert gamma == pytest.approx((f(A, [16]) + f(A, [17])) / f(A, [16, 17]))
    assert max(f(A, [j]) for j in range(18)) < f(A, [16, 17]) / 2
    assert (np.e, 1 - 1 / np.e) == pytest.approx((2.718, 0.632), abs=5e-4)


def test_the_answers_that_are_numbers(accepts):
    A = np.diag(np.sqrt([988, 8, 2, 2]))
    best, yours = [0, 1, 2], [0, 2]
    assert (np.sum(A**2), f(A, best), f(A, yours)) == pytest.approx((1000, 998, 990))
    assert accepts(
        "from f to error", reconstruction_error(A, yours) / reconstruction_error(A, best)
    )
    gaps = 27 * (1 - 1 / 3) ** np.arange(1, 4)
    assert gaps == pytest.approx([18, 12, 8]) and accepts("three picks", 27 - gaps[-1])


def test_the_small_kahan_matrix():
    A = datasets.kahan(3, 0.6)
    assert_allclose(A, [[1, -0.6, -0.6], [0, 0.8, -0.48], [0, 0, 0.64]])
    assert A[:, 1] ** 2 == pytest.approx([0.36, 0.64, 0]) and pivoting(A, 2) == [0, 1]
    assert np.linalg.norm(A[1:, 1:], axis=0) == pytest.approx([0.8, 0.8])
    errors = [reconstruction_error(A, S) for S in ([0, 1], [1, 2])]
    assert errors == pytest.approx([0.41, 0.26], abs=0.005)


@pytest.mark.parametrize("n", [5, 8, 12, 30])
def test_pivoting_leaves_out_the_worst_column_of_kahans_matrix(n):
    A = datasets.kahan(n)
    errors = [reconstruction_error(A, np.delete(range(n), j)) for j in range(n)]
    assert A[0, 1] == pytest.approx(-0.285) and pivoting(A, n - 1) == list(range(n - 1))
    assert np.argmin(errors) == 0 and errors[-1] == pytest.approx(max(errors))


@pytest.mark.slow
def test_how_often_each_method_finds_the_best_set():
    methods = [
        {"start": "pivoting", "max_swaps": 0},
        {"start": "greedy", "max_swaps": 0},
        {"start": "greedy"},
        {"restarts": 4},  # besides pivoting's and greedy's starts
    ]
    rng, wins = np.random.default_rng(0), np.zeros(4)
    for _ in range(100):
        A = rng.normal(size=(20, 4)) @ rng.normal(size=(4, 11)) + rng.normal(size=(20, 11))
        A *= rng.uniform(0.5, 2, 11)
        best = set(course_lib.brute_force(A, 4).columns)
        wins += [set(select_columns(A, 4, **method).columns) == best for method in methods]
    assert wins.tolist() == [66, 62, 94, 100]


def test_a_good_f_hides_a_bad_error():
    A = np.array([[200.0, 0, 12], [0, 200, 12], [0, 0, 1]])
    S, best = greedy(A, 2), brute_force(A, 2)
    assert S[0] == 2 and f(A, S) / f(A, best) == pytest.approx(0.9966, abs=5e-5)
    assert round(reconstruction_error(A, S) / reconstruction_error(A, best)) == 276


def test_greedy_and_a_swap_optimum_break_the_bound():
    tilted = np.array([[6.0, 0, 2], [0, 6, 2], [0, 0, 1]])
    stuck = np.array([[1.0, 1, 3, 3], [1, -1, 0, 0], [0, 0, 2, -2]])
    assert_allclose(8 - swap_gains(stuck, [0, 1])[:, 2:], 9.4, atol=0.05)
    for A, S, errors in [(tilted, greedy(tilted, 2), (36 / 5, 1)), (stuck, [0, 1], (8, 2))]:
        assert [reconstruction_error(A, T) for T in (S, brute_force(A, 2))] == pytest.approx(errors)
        assert errors[0] > 3 * svd_floor(A, 2)


@pytest.mark.parametrize(
    "x, y, angle, length", [(-2, 2, 135, 2.82), (1, -1, 0, 1), (-3.2, -1, 180, 3)]
)
def test_dragging_the_tip_turns_and_stretches_column_2(drag, x, y, angle, length):
    demo = BendAColumn()
    drag(demo, (demo.column.x[1], demo.column.y[1]), (x, y))
    assert demo.values == {"angle": angle, "length": length}


def test_the_band_where_returns_grow():
    angles = np.arange(181)
    alone, after = BendAColumn.gains(angles, 2)
    assert angles[after > alone].tolist() == list(range(84, 141 + 1))
    assert set(BendAColumn().band.x) == set(range(84, 141 + 1))
    assert len(BendAColumn(length=1).band.x) == 0
    assert BendAColumn.gains(0, 0) == (2.5, 1)
    assert np.greater(*BendAColumn.gains(angles, 1)).all()
    for angle in (20, 90, 150):
        A = np.array([[1, 1, 2 * np.cos(np.radians(angle))], [0, 1, 2 * np.sin(np.radians(angle))]])
        assert (alone[angle], after[angle]) == pytest.approx((f(A, [1]), f(A, [0, 1]) - f(A, [0])))


def test_many_starts_endpoints_match_swap_search():
    demo = ManyStarts()
    assert_contains(demo.text, 2002, 5, "50%", "18%")
    A, subsets = demo.matrix(0.3, 0), demo.graphs[5][0]
    errors = subset_errors(A, subsets)
    assert_allclose(errors[::50], [reconstruction_error(A, S) for S in subsets[::50]])
    yours = subsets[np.random.default_rng(0).permutation(len(subsets))[:4]]
    ends = [reconstruction_error(A, swap_search(A, S)) / errors.min() for S in yours]
    assert_allclose(1 + demo.ends.y / 100, ends)
    misses = np.mean(demo.excess[demo.visited[:, -1]] > 0)
    assert (misses**4, misses**10) == pytest.approx((1 / 16, 1 / 1024), rel=0.1)


def test_many_starts_has_fewer_optima_with_heavy_noise():
    demo = ManyStarts()

    def optima(noise, seed):
        demo.draw(1, 5, noise, seed)
        return len(set(demo.visited[:, -1]))

    light, heavy = (np.array([optima(noise, seed) for seed in range(11)]) for noise in (0.3, 2))
    assert heavy[0] == 1 and np.sum(light[1:] < 5) >= 6 and np.sum(heavy < light) >= 7
