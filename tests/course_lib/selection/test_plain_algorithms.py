"""The textbook selection algorithms, against scipy and against their definitions."""

import numpy as np
import pytest
import scipy.linalg
from numpy.testing import assert_allclose

from course_lib.datasets import meat_spectra
from course_lib.textbook import greedy, guarantees, projection, swaps


@pytest.fixture(params=[(12, 8), (7, 11), (30, 9)], ids=str)
def A(request):
    rng = np.random.default_rng(request.param)
    return rng.standard_normal(request.param) * rng.uniform(0.3, 3, request.param[1])


def factors(A, columns):
    Q, R = np.linalg.qr(A[:, columns])
    return Q, R, Q.T @ A


def assert_same_factors(ours, theirs, A):
    (Q, R, B), (their_Q, their_R) = ours, theirs
    signs = np.sign(np.diag(R) * np.diag(their_R))
    assert_allclose(Q * signs, their_Q, atol=1e-12)
    assert_allclose(signs[:, None] * R, their_R, atol=1e-12)
    assert_allclose(B, Q.T @ A, atol=1e-12)


def test_projector_leaves_the_reconstruction_error(A):
    P = projection.projector(A[:, :3])
    assert_allclose(P @ P, P, atol=1e-12)
    assert np.sum((A - P @ A) ** 2) == pytest.approx(projection.reconstruction_error(A, [0, 1, 2]))


def test_brute_force_lies_between_the_floor_and_greedy(A):
    best = projection.reconstruction_error(A, projection.brute_force(A, 3))
    assert projection.svd_floor(A, 3) < best
    assert best <= projection.reconstruction_error(A, sorted(greedy.greedy(A, 3)))


def test_pivoting_is_pivoted_qr(A):
    assert greedy.pivoting(A, 6) == list(scipy.linalg.qr(A, pivoting=True)[2][:6])


def test_greedy_gains_are_the_falls_in_error(A):
    before = projection.reconstruction_error(A, [2])
    falls = [before - projection.reconstruction_error(A, [2, j]) for j in range(A.shape[1])]
    assert_allclose(greedy.greedy_gains(greedy.deflate(A, 2)), falls, atol=1e-10)


def test_fast_greedy_picks_what_greedy_picks(A):
    assert greedy.fast_greedy(A, 6) == greedy.greedy(A, 6)


@pytest.mark.parametrize("standardised", [False, True])
def test_fast_greedy_keeps_up_with_greedy_on_nearly_collinear_columns(standardised):
    A = meat_spectra().features
    A = (A - A.mean(axis=0)) / A.std(axis=0) if standardised else A
    assert greedy.fast_greedy(A, 30) == greedy.greedy(A, 30)


@pytest.mark.parametrize(("a", "b"), [(3, 4), (-1, 0), (0, 2), (0, 0)])
def test_givens_zeroes_the_second_entry(a, b):
    G = swaps.givens(a, b)
    assert_allclose(G @ [a, b], [np.hypot(a, b), 0], atol=1e-15)
    assert_allclose(G @ G.T, np.eye(2), atol=1e-15)


@pytest.mark.parametrize("i", range(4))
def test_deletion_matches_qr_delete(A, i):
    Q, R, B = factors(A, [5, 0, 3, 6])
    theirs = scipy.linalg.qr_delete(Q, R, i, which="col")
    assert_same_factors(swaps.delete_column(Q, R, B, i), theirs, A)


def test_insertion_matches_qr_insert(A):
    Q, R, B = factors(A, [5, 0, 3])
    theirs = scipy.linalg.qr_insert(Q, R, A[:, 1], 3, which="col")
    assert_same_factors(swaps.insert_column(Q, R, B, A, 1), theirs, A)


def test_the_only_column_can_be_swapped(A):
    emptied = swaps.delete_column(*factors(A, [2]), 0)
    assert_same_factors(swaps.insert_column(*emptied, A, 4), np.linalg.qr(A[:, [4]]), A)


def test_swap_gains_match_the_naive_gain(A):
    columns = [5, 0, 3]
    naive = [[swaps.naive_swap_gain(A, columns, i, j) for j in range(A.shape[1])] for i in range(3)]
    assert_allclose(swaps.swap_gains(A, columns), naive, atol=1e-10)


def test_swap_search_ends_where_no_swap_helps(A):
    columns = swaps.swap_search(A, [0, 1, 2])
    assert swaps.swap_gains(A, columns).max() < 1e-8


def test_swap_search_stops_at_zero_error():
    rng = np.random.default_rng(0)
    A = rng.standard_normal((9, 3)) @ rng.standard_normal((3, 8))
    assert projection.reconstruction_error(A, swaps.swap_search(A, [0, 1, 2])) < 1e-20


def test_leverage_scores_are_the_diagonal_of_a_projector(A):
    V = np.linalg.eigh(A.T @ A).eigenvectors[:, -3:]
    assert_allclose(guarantees.leverage_scores(A, 3), np.diag(projection.projector(V)), atol=1e-10)


@pytest.mark.parametrize("k", range(1, 7))
def test_guaranteed_selection_keeps_its_bound(A, k):
    columns = guarantees.guaranteed_selection(A, k)
    assert len(set(columns)) == k
    assert projection.reconstruction_error(A, columns) <= (k + 1) * projection.svd_floor(A, k)
