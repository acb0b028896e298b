import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from numpy.testing import assert_allclose
from pytest import approx
from scipy import sparse

from course_lib import (
    brute_force,
    explained_energy,
    reconstruction_error,
    select_columns,
    svd_floor,
)
from course_lib.datasets import toy_matrix
from course_lib.selection import matrix, select
from course_lib.selection.backends import FactorRoute
from course_lib.selection.initialization import STARTS, start_subset
from course_lib.selection.problem import Problem
from course_lib.selection.swap_state import Subset
from course_lib.textbook import greedy, guarantees, projection, swaps
from tests.message_data import assert_contains, assert_raises_with

TOY = toy_matrix()
TOY.flags.writeable = False


def correlated(m, n, seed=0):
    rng = np.random.default_rng(seed)
    return rng.standard_normal((m, 8)) @ rng.standard_normal((8, n)) + rng.standard_normal((m, n))


def peak_bytes(action):
    tracemalloc.start()
    try:
        action()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("shape", [(40, 25), (600, 30), (20, 250)], ids=str)
def test_every_route_follows_the_textbook(shape):
    A = correlated(*shape)
    for start, plain in [
        ("pivoting", greedy.pivoting(A, 6)),
        ("greedy", greedy.greedy(A, 6)),
        ("guaranteed", guarantees.guaranteed_selection(A, 6)),
        ("leverage", list(np.argsort(-guarantees.leverage_scores(A, 6))[:6])),
    ]:
        result = select_columns(A, 6, start=start)
        assert result.start_columns == plain
        assert result.columns == swaps.swap_search(A, plain)
        assert result.error == approx(projection.reconstruction_error(A, result.columns))
        assert_allclose(result.coefficients, np.linalg.lstsq(A[:, result.columns], A)[0], atol=1e-9)


def test_updated_gains_stay_equal_to_fresh_ones():
    rng = np.random.default_rng(0)
    subset = Subset(FactorRoute(Problem(TOY)), list(range(12)), 12)
    for _ in range(40):
        subset.swap(rng.integers(12), rng.choice(subset.candidates()))
    gains, others = subset.gains(subset.candidates())
    assert_allclose(gains, swaps.swap_gains(TOY, subset.columns)[:, others], rtol=1e-6, atol=1e-6)


@settings(derandomize=True, deadline=None, max_examples=80)
@given(
    A=arrays(
        np.int8, array_shapes(min_dims=2, max_dims=2, max_side=6), elements=st.integers(-3, 3)
    ),
    data=st.data(),
)
def test_promises_hold_on_small_integer_matrices(A, data):
    k = data.draw(st.integers(1, A.shape[1]))
    result = select_columns(A, k, start=data.draw(st.sampled_from(["auto", *STARTS])), restarts=0)
    default, best, A = select_columns(A, k, restarts=0), brute_force(A, k), A.astype(float)
    assert len(set(result.columns)) == k
    assert result.rank == min(k, np.linalg.matrix_rank(A))
    assert result.error == approx(projection.reconstruction_error(A, result.columns), abs=1e-9)
    for i, j in np.ndindex(k, A.shape[1]):
        assert swaps.naive_swap_gain(A, result.columns, i, j) < 1e-8
    plain_best = projection.reconstruction_error(A, projection.brute_force(A, k))
    assert best.error == approx(plain_best, abs=1e-9)
    assert default.error <= (k + 1) * projection.svd_floor(A, k) + 1e-9


def test_the_guaranteed_start_rescues_a_search_that_breaks_the_bound(monkeypatch):
    def trapped(name, *rest):
        return start_subset(name if name == "guaranteed" else [0, 1], *rest)

    monkeypatch.setattr(select, "start_subset", trapped)
    result = select_columns([[1, 1, 3, 3], [1, -1, 0, 0], [0, 0, 2, -2]], 2)
    assert (result.start, result.error) == ("guaranteed", approx(2))


@pytest.mark.parametrize("decay", [1, 0.9, 0.5, 0.1])
def test_the_cheap_proof_of_the_bound_is_sound_and_useful(decay):
    rng = np.random.default_rng(0)
    A = rng.standard_normal((40, 30)) * decay ** np.arange(30) @ rng.standard_normal((30, 30))
    route = FactorRoute(Problem(A))
    for columns in [greedy.greedy(A, 3), *(list(rng.permutation(30)[:3]) for _ in range(20))]:
        ratio = projection.reconstruction_error(A, columns) / projection.svd_floor(A, 3)
        proved = select._within_bound(route, route.residual(columns), 3)
        assert ratio <= 4 if proved else ratio > 2.5


def test_a_low_rank_with_noise_is_proved_without_singular_values():
    rng = np.random.default_rng(0)
    A = rng.standard_normal((400, 20)) @ rng.standard_normal((20, 150))
    A += 0.1 * rng.standard_normal(A.shape)
    route, columns = FactorRoute(Problem(A)), select_columns(A, 20, start="pivoting").columns
    assert select._within_bound(route, route.residual(columns), 20)


def test_the_default_restarts_beat_the_two_fixed_starts():
    errors = [select_columns(TOY, 12, restarts=count).error for count in (0, None)]
    assert errors[1] < 0.99 * errors[0]


@pytest.mark.parametrize("seed", range(6))
def test_the_default_finds_the_optimum_of_a_small_matrix(seed):
    A = correlated(30, 12, seed)
    assert sorted(select_columns(A, 4).columns) == brute_force(A, 4).columns


def test_history_replays_with_falling_true_errors():
    result = select_columns(TOY, 12, start=range(12))
    steps = result.replay()
    assert steps[0][0] == list(range(12))
    assert steps[-1] == (result.columns, result.error)
    for (before, error_before), swap, (after, error) in zip(steps, result.history, steps[1:]):
        assert (before[swap.position], after[swap.position]) == (swap.removed, swap.added)
        assert error_before > error == approx(projection.reconstruction_error(TOY, after))


def test_the_seed_decides_the_random_start():
    runs = [select_columns(TOY, 12, start="random", seed=seed) for seed in (1, 1, 2)]
    assert runs[0] == runs[1] != runs[2]


def test_options_that_stop_early():
    full = select_columns(TOY, 12, start="greedy")
    capped = select_columns(TOY, 12, start="greedy", max_swaps=2)
    assert [swap.added for swap in capped.history] == [swap.added for swap in full.history[:2]]
    assert full.converged and not capped.converged
    loose, patient = (select_columns(TOY, 12, start="greedy", tol=0.5, patience=p) for p in (1, 4))
    assert (len(loose.history), len(patient.history)) == (0, 3)


def test_sampled_candidates_still_end_at_a_swap_optimum():
    result = select_columns(TOY, 12, start="greedy", candidates=3)
    assert result.converged
    assert swaps.swap_gains(TOY, result.columns).max() < 1e-8


@pytest.mark.parametrize("interval", [1, 3, 10**9])
def test_the_refactorisation_interval_does_not_change_the_path(interval):
    result = select_columns(TOY, 12, start="greedy", refactor_every=interval)
    assert result.columns == select_columns(TOY, 12, start="greedy").columns


def test_swaps_that_a_refactorisation_refutes_are_taken_back(monkeypatch):
    A = np.diag([4.0, 3, 2, 1])
    monkeypatch.setattr(Subset, "gains", lambda self, some: (np.ones((2, len(some))), some))
    result = select_columns(A, 2, start=[0, 1], refactor_every=3)
    assert (result.columns, result.error, result.history) == ([0, 1], 5, [])


def test_select_columns_prints_progress_only_on_request(capsys):
    select_columns(TOY, 3)
    assert capsys.readouterr() == ("", "")
    result = select_columns(TOY, 12, start="greedy", progress=True)
    assert_contains(capsys.readouterr().err, "greedy", len(result.history), f"{result.error:.6g}")


@pytest.mark.parametrize("start", ["auto", *STARTS])
@pytest.mark.parametrize("form", [np.array, sparse.csr_array, lambda A: np.tile(A, (2000, 1))])
@pytest.mark.parametrize(
    ("A", "k", "rank"),
    [
        ([[1, 1, 0, 0], [0, 0, 2, 2], [1, 1, 0, 0]], 3, 2),
        (np.outer([1, 2, 3], [1, 2, 4]), 2, 1),
        ([[2, 6, 3]], 3, 1),
        (np.zeros((2, 3)), 2, 0),
    ],
)
def test_k_above_the_rank(A, k, rank, form, start):
    result = select_columns(form(A), k, start=start)
    assert (len(set(result.columns)), result.error, result.rank) == (k, 0, rank)
    assert_allclose(np.array(A)[:, result.columns] @ result.coefficients, A, atol=1e-12)


def test_integers_and_one_row():
    assert select_columns([[2, 6, 3], [1, 0, 0]], 1).error == approx(1)
    assert select_columns([[2, 6, 3]], 1).error == 0
    assert select_columns(np.diag([50_000, 60_000]).astype(np.int32), 1).error == approx(2.5e9)


def test_a_dependent_subset_gets_no_invented_direction():
    A = [[1, 2, 0], [0, 0, 1], [0, 0, 0]]
    assert (reconstruction_error(A, [0, 1]), explained_energy(A, [0, 1])) == approx((1, 5))
    assert select_columns(A, 2, start=[0, 1]).start_error == approx(1)


def test_columns_may_be_numbers_labels_or_a_mask():
    table = pd.DataFrame(TOY[:, :3], columns=["a", "b", "c"])
    expected = projection.reconstruction_error(TOY[:, :3], [0, 2])
    for columns in [{0, 2}, np.array([2, 0, 2]), ["a", "c"], np.array([True, False, True])]:
        assert reconstruction_error(table, columns) == approx(expected)
    assert reconstruction_error(table, []) == approx(np.sum(TOY[:, :3] ** 2))


@pytest.mark.parametrize("dtype", [np.float64, np.float32, np.int16])
@pytest.mark.parametrize("duplicates", [False, True])
def test_memory_maps_are_read_by_blocks(tmp_path, monkeypatch, dtype, duplicates):
    monkeypatch.setattr(matrix, "BLOCK_ENTRIES", 5000)
    A = (1000 * correlated(20_000, 12)).astype(dtype)
    if duplicates:  # these force the way over to the R factor
        A[:, 6:] = A[:, :6]
    np.save(tmp_path / "A.npy", A)
    mapped = np.load(tmp_path / "A.npy", mmap_mode="r")
    result = select_columns(mapped, 4, restarts=0)
    assert result.error == approx(projection.reconstruction_error(A.astype(float), result.columns))
    assert reconstruction_error(mapped, result.columns) == approx(result.error)
    assert svd_floor(mapped, 4) == approx(projection.svd_floor(A.astype(float), 4))
    assert peak_bytes(lambda: select_columns(mapped, 4, restarts=0)) < A.size * 8 / 5


@pytest.mark.parametrize("shape", [(3000, 40), (30, 300), (30, 2500)], ids=str)
@pytest.mark.parametrize("form", [sparse.csr_matrix, sparse.csc_array, sparse.coo_array])
def test_sparse_matrices_give_the_dense_answer(shape, form):
    A = correlated(*shape) * (np.random.default_rng(1).random(shape) < 0.2)
    ours, dense = (select_columns(B, 4, restarts=0) for B in (form(A), A))
    assert (ours.columns, ours.error) == (dense.columns, approx(dense.error))


def test_wide_and_large_sparse_matrices_need_no_square_array():
    wide = correlated(20, 10_000)
    assert peak_bytes(lambda: select_columns(wide, 3)) < 10 * wide.nbytes
    large = sparse.random(5000, 5000, 0.0005, random_state=np.random.default_rng(0))
    assert peak_bytes(lambda: select_columns(large, 3, restarts=0)) < 5000**2 * 8 / 10


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_the_callers_matrix_is_never_changed(form):
    A = form(TOY * 1e30)
    select_columns(A, 2), reconstruction_error(A, [0]), svd_floor(A, 2), brute_force(A, 2)
    assert abs(A - form(TOY * 1e30)).max() == 0


@pytest.mark.parametrize("function", [select_columns, svd_floor, brute_force])
@pytest.mark.parametrize(
    ("A", "k", "expected_data"),
    [
        (np.array([[1, 2], [np.nan, 4]]), 1, ["A", "NaN", 1, 0]),
        (sparse.csr_array([[1, -np.inf], [0, 4]]), 1, ["A", 0, 1]),
        (pd.DataFrame({"age": [1, None]}), 1, ["A", 1, "'age'"]),
        ([[1, "x"]], 1, ["A", "'x'", 0, 1]),
        (np.zeros((0, 3)), 1, ["A"]),
        ([[1, 2], [3]], 1, ["A"]),
        (np.eye(3), 0, ["k", 1, 3, 0]),
        (np.eye(3), 4, ["k", 1, 3, 4]),
        (np.eye(3), 1.5, ["k", 1, 3, 1.5]),
    ],
)
def test_selection_rejects_invalid_matrix_or_k_by_name(function, A, k, expected_data):
    with assert_raises_with(ValueError, *expected_data):
        function(A, k)


@pytest.mark.parametrize(
    "option",
    [
        {"start": "best"},
        {"start": [0, 0]},
        {"start": [0]},
        {"start": [0, 50]},
        {"start": 3},
        {"restarts": -1},
        {"max_swaps": -1},
        {"candidates": 0},
        {"tol": np.nan},
        {"patience": 0},
        {"refactor_every": 0},
        {"seed": "x"},
    ],
    ids=str,
)
def test_select_columns_rejects_invalid_option_by_name(option):
    with assert_raises_with(ValueError, *option):
        select_columns(TOY, 2, **option)


def test_oversized_problem_error_gives_size_or_limit():
    with assert_raises_with(ValueError, 121_399_651_100, "select_columns"):
        brute_force(TOY, 12)
    with assert_raises_with(ValueError, 100_000_000):
        svd_floor(sparse.eye_array(20_000), 2)


def test_selection_loads_neither_scikit_learn_nor_pandas():
    code = "import sys, course_lib.selection; sys.exit(len({'sklearn', 'pandas'} & {*sys.modules}))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
