"""The counterexamples of chapter 9, and the claims that none of its cells prints."""

from math import comb

import nbformat
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from course_lib import datasets, select_columns
from course_lib.demos.greedy import ErrorAgainstK, ShrinkingResiduals
from course_lib.demos.projection import twelve_sensors
from course_lib.textbook.greedy import (
    deflate,
    errors_pick_by_pick,
    fast_greedy,
    greedy,
    greedy_gains,
    pivoting,
)
from course_lib.textbook.projection import brute_force, reconstruction_error, svd_floor
from course_tools.paths import notebooks
from tests.message_data import assert_contains, extract_numbers


def errors(A, k, methods=(pivoting, greedy)):
    A = np.array(A, dtype=float)
    return np.array([reconstruction_error(A, method(A, k)) for method in methods])


def from_the_chapter(name):
    cells = nbformat.read(notebooks(chapter=9)[0], 4).cells
    namespace = {"np": np, "deflate": deflate}
    exec(next(cell.source for cell in cells if cell.source.startswith(f"def {name}")), namespace)
    return namespace[name]


def test_the_example_by_hand(accepts):
    A = np.array([[3.0, 5, 6], [4, 0, 8]])
    E, M = deflate(A, 0), A.T @ A
    assert_allclose(A - E, [[3, 1.8, 6], [4, 2.4, 8]])
    assert_allclose([np.sum(A**2), np.sum(E**2), greedy_gains(A)[0]], [150, 16, 134])
    assert_allclose(M, [[25, 15, 50], [15, 25, 30], [50, 30, 100]])
    Q, R = np.linalg.qr(A[:, :2])
    signs = np.sign(np.diag(R))
    assert_allclose(Q * signs, [[0.6, 0.8], [0.8, -0.6]])
    assert_allclose(signs[:, None] * R, [[5, 3], [0, 4]])
    v = M[0] / np.sqrt(M[0, 0])
    assert_allclose(M - np.outer(v, v), E.T @ E, atol=1e-12)
    assert_allclose([M[1] @ M[1], M[1] @ v, np.sum((E.T @ E) ** 2)], [1750, 450, 256])
    assert accepts("gain of column 1", round(np.sum(A**2) - reconstruction_error(A, [1]), 9))


def test_the_questions(accepts):
    A = np.array([[2.0, 3], [0, 4]])
    assert accepts("energy after deflation", round(reconstruction_error(A, [0]), 9))
    A = np.linalg.cholesky([[4, 6], [6, 10]]).T
    assert accepts("update an entry", round(reconstruction_error(A, [0]), 9))
    A = np.array([[3.0, 0, 0, 0], [0, 2, 2, 2]])
    assert (pivoting(A, 1), greedy(A, 1)) == ([0], [1])


def test_both_fast_versions_make_greedys_picks():
    for method in (from_the_chapter("greedy_by_updates"), fast_greedy):
        for A in (datasets.toy_matrix(), datasets.meat_spectra().features):
            assert method(A, 12) == greedy(A, 12)
        seen, unseen = (np.array([[2.0, 1, 0], [0, e, 0], [0, 0, 1e-9]]) for e in (1e-5, 1e-7))
        assert (2 in method(seen, 2), 2 in method(unseen, 2)) == (False, True)


def test_skipping_the_first_deflation_picks_parallel_columns():
    A = np.array([[3.0, 2, 0], [0, 0, 1]])
    assert (from_the_chapter("buggy_pivoting")(A, 2), pivoting(A, 2)) == ([0, 1], [0, 2])


def test_greedy_can_beat_pivoting():
    assert_allclose(errors([[4, 0, 0], [0, 3, 3]], 1), [18, 16])
    assert_allclose(errors([[2] + [0] * 40, [0] + [1] * 40], 1), [40, 4])


def test_pivoting_can_beat_greedy():
    methods = pivoting, greedy, brute_force
    assert_allclose(errors([[6, 0, 2], [0, 6, 2], [0, 0, 1]], 2, methods), [1, 36 / 5, 1])


def test_a_gain_can_rise():
    A = np.array([[1.0, 1, 0], [0, 1, 2]])
    assert_allclose([greedy_gains(A)[1], greedy_gains(deflate(A, 0))[1]], [9 / 2, 5])


def test_the_lead_changes_hands_at_the_rank_of_the_toy_matrix():
    A = datasets.toy_matrix()
    assert A.shape == (100, 50)
    assert_allclose(np.sqrt([*errors(A, 12), svd_floor(A, 12)]), [7.7356, 8.9593, 5.5821], 1e-5)
    by_pivoting, by_greedy = (errors_pick_by_pick(A, pick(A, 16)) for pick in (pivoting, greedy))
    assert (by_greedy < by_pivoting).tolist() == [True] * 9 + [False] * 7


def coefficient_energies(A):
    return [np.sum(np.linalg.lstsq(A[:, pick(A, 10)], A)[0] ** 2) for pick in (pivoting, greedy)]


@pytest.mark.slow
def test_other_draws_tell_the_same_story():
    draws = [datasets.toy_matrix(seed=seed) for seed in range(40)]
    assert sum(errors(A, 8).argmin() == 1 for A in draws) >= 36
    by_pivoting, by_greedy = np.transpose([errors(A, 12) for A in draws])
    assert np.all(by_pivoting < by_greedy) and round(np.median(by_greedy / by_pivoting), 1) == 1.4
    assert_allclose(coefficient_energies(datasets.toy_matrix()), [56, 111], atol=0.5)
    by_pivoting, by_greedy = np.transpose([coefficient_energies(A) for A in draws])
    assert round(np.median(by_greedy / by_pivoting), 1) == 2.8
    assert sum(errors(datasets.toy_matrix(3, seed), 12).argmin() for seed in range(40)) >= 30


@pytest.mark.slow
def test_pivoting_wins_on_most_halves_of_the_digits():
    A, wins = datasets.digits().features, 0
    for seed in range(40):
        half = A[np.random.default_rng(seed).permutation(len(A))[:900]]
        wins += errors(np.linalg.qr(half).R, 10).argmin() == 0
    assert wins == 36


def test_past_the_cliff_the_error_is_noise_let_through_by_the_coefficients():
    A = datasets.toy_matrix(noise=0.1)
    for method in (pivoting, greedy):
        S = method(A, 10)
        passed_on = np.sum(np.linalg.lstsq(A[:, S], np.delete(A, S, axis=1))[0] ** 2)
        expected = 0.1**2 * (100 - 10) * (40 + passed_on)
        assert reconstruction_error(A, S) == pytest.approx(expected, rel=0.15)


def test_the_digits():
    A = datasets.digits().features
    assert A.shape == (1797, 64) and comb(A.shape[1], 10) == pytest.approx(151e9, abs=0.5e9)
    for k, ratios in {10: [1.5496, 1.5779], 20: [1.6147, 1.6681]}.items():
        assert_allclose(errors(A, k) / svd_floor(A, k), ratios, atol=5e-5)
    assert not {j % 8 for j in pivoting(A, 10) + greedy(A, 10)} & {0, 7}


@settings(derandomize=True, deadline=None, max_examples=25)
@given(seed=st.integers(0, 10**6), m=st.integers(6, 12), n=st.integers(6, 12))
def test_the_three_rules_keep_their_promises(seed, m, n):
    A = np.random.default_rng(seed).standard_normal((m, n))
    S = greedy(A, 4)
    assert fast_greedy(A, 4) == S and greedy(A, 2) == S[:2] and brute_force(A, 1) == S[:1]
    assert_allclose(
        errors_pick_by_pick(A, S), [reconstruction_error(A, S[:k]) for k in range(1, 5)]
    )
    assert np.all(greedy_gains(A) >= np.sum(A**2, axis=0))


@pytest.mark.parametrize("method", [pivoting, greedy])
def test_the_library_makes_the_same_picks(method):
    A = datasets.toy_matrix()
    picks = select_columns(A, 12, start=method.__name__, max_swaps=0).columns
    assert sorted(picks) == sorted(method(A, 12))
    assert select_columns(np.ones((3, 3)), 2, start=method.__name__, max_swaps=0).error == 0


def test_shrinking_residuals_pivoting_picks_outlier_and_greedy_picks_cluster():
    demo = ShrinkingResiduals()
    assert not any(character.isdigit() for character in demo.text + demo.advice.text)
    demo.set(step=1)
    assert_contains(demo.text, 6, "26%")
    demo.set(rule="largest gain (greedy)")
    assert_contains(demo.text, 0, "44%")
    own, gains = (bars.y[1::3] for bars in (demo.own_energy, demo.gains))
    assert own[[2, 4, 7, 10]].max() < 4 and np.argsort(-gains)[1] == 4
    for rule in demo.controls[1].options:
        demo.set(step=4, rule=rule)
        assert sorted(set(demo.traces.chosen.x.round())) == [0, 5, 6, 8]


@pytest.mark.parametrize("grip", [0, 1])
def test_shrinking_residuals_manual_picks_can_beat_both_methods(grip):
    demo, A = ShrinkingResiduals(), twelve_sensors(0.1)
    demo.picture()
    for j in [2, 4, 5, 2, 6]:  # the second click on 2 puts it back
        [place] = demo.grips[grip].box.place(np.array([j], float), np.array([20.0]))
        demo.point({"grip": grip, "at": place, "first": True})
    assert demo.columns == [4, 5, 6] and demo.values["step"] == 3
    yours, *rules = np.r_[reconstruction_error(A, [4, 5, 6]), errors(A, 3)] / np.sum(A**2)
    assert yours < min(rules) and f"{yours:.2%}" != f"{min(rules):.2%}"
    assert extract_numbers(demo.text)[-3:] == [round(100 * error, 2) for error in (yours, *rules)]
    demo.set(step=4)
    assert demo.columns == [4, 5, 6, 8]
    demo.set(rule="largest gain (greedy)")
    assert demo.columns == greedy(A, 4)


@pytest.mark.filterwarnings("error")
def test_shrinking_residuals_points_to_check_for_wrong_deflate():
    factor = 1
    demo = ShrinkingResiduals(deflate=lambda E, j: factor * E)
    for factor in (0, np.nan, 1e200, None):
        demo.set(step=2)
        assert "check(" in demo.text, factor


def test_error_against_k_matches_textbook_algorithms():
    demo, A = ErrorAgainstK(), datasets.toy_matrix()
    demo.press("k = 12")
    shown = [demo.panels[1][name].y[11] for name in ("pivoting", "greedy")]
    assert_allclose(shown, errors(A, 12) / svd_floor(A, 12))
    assert 1.5 < shown[0] < shown[1]
    assert_contains(demo.text, *np.round(shown, 2))
    floor = demo.panels[0]["SVD floor"]
    assert floor.y[9] < floor.y[8] / 20
    demo.set(k=16, noise=3)
    assert floor.y[9] > floor.y[8] / 1.5
    by_pivoting, by_greedy = (demo.panels[1][name].y for name in ("pivoting", "greedy"))
    assert np.all(by_greedy <= by_pivoting + 1e-9) and np.all(by_pivoting < 1.1 * by_greedy)
