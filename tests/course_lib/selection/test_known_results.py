"""The figures and counterexamples that the chapters on selection rest on."""

import numpy as np
import pytest
from pytest import approx

from course_lib import (
    brute_force,
    explained_energy,
    reconstruction_error,
    select_columns,
    svd_floor,
)
from course_lib.datasets import digits, kahan, toy_matrix
from course_lib.textbook import greedy, swaps


def start_only(A, k, start):
    return select_columns(A, k, start=start, max_swaps=0)


def decoys(count, own, short, long):
    """`count` columns 3u + own·e_j, then short·w and long·w + u."""
    A = np.zeros((count + 2, count + 2))
    A[0, :count], A[2:, :count] = 3, own * np.eye(count)
    A[:2, count:] = [[0, 1], [short, long]]
    return A


def share_of_best_energy(A, columns):
    return explained_energy(A, columns) / explained_energy(A, brute_force(A, len(columns)).columns)


def test_greedy_can_beat_pivoting():
    A = [[4, 0, 0], [0, 3, 3]]
    assert start_only(A, 1, "pivoting").error == approx(18)
    assert start_only(A, 1, "greedy").error == approx(16)


@pytest.mark.parametrize(
    ("start", "before", "after"), [("pivoting", 7.7356, 7.6563), ("greedy", 8.9593, 7.8884)]
)
def test_pivoting_beats_greedy_on_the_toy_matrix(start, before, after):
    result = select_columns(toy_matrix(), 12, start=start)
    norms = np.sqrt([result.start_error, result.error, svd_floor(toy_matrix(), 12)])
    assert norms == approx([before, after, 5.5821], abs=5e-5)


@pytest.mark.parametrize(
    ("k", "ratios"),
    [(10, [1.5496, 1.5779, 1.4489, 1.5015]), (20, [1.6147, 1.6681, 1.5992, 1.7201])],
)
def test_errors_on_the_digits(k, ratios):
    A = digits().features
    swapped = select_columns(A, k, start="greedy")
    errors = [start_only(A, k, "pivoting").error, swapped.start_error, swapped.error]
    errors.append(start_only(A, k, "guaranteed").error)
    assert np.array(errors) / svd_floor(A, k) == approx(ratios, abs=5e-5)


def test_kahan_defeats_pivoting_but_not_the_guaranteed_start():
    A = kahan(30, 0.285)
    assert start_only(A, 29, "pivoting").error / svd_floor(A, 29) == approx(5.8e5, rel=0.01)
    assert start_only(A, 29, "guaranteed").error / svd_floor(A, 29) == approx(2.54, abs=0.005)


def test_r_b_and_residual_norms_do_not_determine_the_gain():
    pair = np.array([[4.0, 0, 0], [0, 3, 3], [0, 0, 0]]), np.diag([4.0, 3, 3])
    assert [swaps.swap_gains(A, [0])[0, 1] for A in pair] == approx([2, -7])
    assert [len(select_columns(A, 1, start=[0]).history) for A in pair] == [1, 0]


def test_the_plausible_shortcut_cycles():
    A, columns, errors = np.diag([3.0, 2, 1]), [0, 1], []
    for _ in range(4):
        errors.append(reconstruction_error(A, columns))
        Q = np.linalg.qr(A[:, columns]).Q
        B = Q.T @ A
        shortcut = np.sum((A - Q @ B) ** 2, axis=0) / (1 + np.sum(B**2, axis=1, keepdims=True))
        i, j = np.unravel_index(shortcut.argmax(), shortcut.shape)
        columns[i] = j
    assert errors == approx([1, 4, 1, 4])
    assert select_columns(A, 2, start=[0, 1]).history == []


def test_the_first_pick_must_be_deflated():
    A = np.array([[3.0, 2, 0], [0, 0, 1]])
    two_longest = np.argsort(-np.linalg.norm(A, axis=0))[:2]
    assert reconstruction_error(A, two_longest) == approx(1)
    assert greedy.pivoting(A, 2) == start_only(A, 2, "pivoting").columns == [0, 2]


def test_deleting_a_row_and_column_of_r_is_wrong():
    A = toy_matrix()[:, :3]
    Q, R = np.linalg.qr(A)
    assert not np.allclose(Q[:, 1:] @ R[1:, 1:], A[:, 1:])
    Q, R, _ = swaps.delete_column(Q, R, Q.T @ A, 0)
    assert np.allclose(Q @ R, A[:, 1:])


def test_explained_energy_is_not_submodular():
    A = [[1, 1, 0], [0, 1, 2]]
    assert explained_energy(A, [1]) - explained_energy(A, []) == approx(9 / 2)
    assert explained_energy(A, [0, 1]) - explained_energy(A, [0]) == approx(5)


def test_greedy_can_miss_one_minus_one_over_e():
    A = decoys(16, own=5, short=1, long=7)
    assert share_of_best_energy(A, start_only(A, 2, "greedy").columns) == approx(0.6266, abs=5e-5)


def test_a_swap_optimum_can_miss_one_half():
    A = decoys(33, own=7, short=2, long=9)
    result = select_columns(A, 2, start="greedy")
    assert result.history == []
    assert share_of_best_energy(A, result.columns) == approx(0.4993, abs=5e-5)


def test_good_energy_is_not_good_error():
    A = [[200, 0, 12], [0, 200, 12], [0, 0, 1]]
    result = start_only(A, 2, "greedy")
    assert share_of_best_energy(A, result.columns) == approx(0.9966, abs=5e-5)
    assert result.error / brute_force(A, 2).error == approx(276, abs=0.5)


def test_greedy_can_break_the_bound():
    A = [[6, 0, 2], [0, 6, 2], [0, 0, 1]]
    assert start_only(A, 2, "greedy").error == approx(36 / 5)
    assert select_columns(A, 2).error == approx(1)
    assert 3 * svd_floor(A, 2) < 36 / 5


def test_a_strict_swap_optimum_can_break_the_bound():
    A = np.array([[1.0, 1, 3, 3], [1, -1, 0, 0], [0, 0, 2, -2]])
    assert swaps.swap_gains(A, [0, 1])[:, 2:].max() < 0
    assert select_columns(A, 2, start=[0, 1]).error == approx(8)
    assert select_columns(A, 2).error == approx(2)
    assert 3 * svd_floor(A, 2) < 8


def test_an_empty_sample_proves_nothing():
    A = toy_matrix()
    result = select_columns(A, 12, start="pivoting", candidates=1, patience=1)
    assert not result.converged
    assert 0 < np.mean(swaps.swap_gains(A, result.columns) > 1e-9) < 0.03
