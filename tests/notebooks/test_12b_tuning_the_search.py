"""The tuning algorithms against independent answers, and the claims that no cell prints."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.stats import hypergeom
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from course_lib import datasets, select_columns
from course_lib.demos.tuning import SampledSweep
from course_lib.textbook.applications import rebuild_rows, share_missed
from course_lib.textbook.greedy import errors_pick_by_pick, greedy, pivoting
from course_lib.textbook.projection import reconstruction_error, svd_floor
from course_lib.textbook.swaps import swap_gains, swap_search
from course_lib.textbook.tuning import (
    best_of_starts,
    chance_of_missing,
    cross_validated_miss,
    elbow,
    sampled_swaps,
    triangle_by_blocks,
)
from tests.message_data import assert_contains, extract_numbers

many = settings(derandomize=True, deadline=None, max_examples=15)
seeds = st.integers(0, 10**6)
TRAIN, TEST = np.split(datasets.ozone().readings, [48])
A = TRAIN - TRAIN.mean(axis=0)


def swaps(rows, k):
    return list(select_columns(rows, k, center=True, start="greedy").columns)


def test_the_elbow_by_hand(accepts):
    assert elbow(np.array([9, 3, 2, 1.5, 1])) == 2
    assert accepts("elbow by hand", elbow(np.array([20, 12, 6, 5, 4])))


def test_the_elbow_on_other_toy_matrices():
    bends = []
    for seed in range(30):
        rng = np.random.RandomState(seed)
        toy = rng.randn(100, 10) @ rng.randn(10, 50) + 0.1 * rng.randn(100, 50)
        errors = errors_pick_by_pick(toy, greedy(toy, 40))
        bends.append([elbow(errors[:end]) for end in (15, 25, 40)])
    assert np.median(bends, axis=0).tolist() == [8, 10, 10]


def test_five_digit_rounding_example_matches_lesson():
    error, gain = 10_000.4, 9_999
    assert (float(f"{error:.5g}") - gain, error - gain) == pytest.approx((1, 1.4))


def test_the_chances_by_listing_every_sample(accepts):
    samples = list(combinations(range(5), 2))
    assert np.mean([min(sample) >= 1 for sample in samples]) == pytest.approx(3 / 5)
    assert accepts("two helpful of five", np.mean([min(sample) >= 2 for sample in samples]))
    assert accepts("one helpful place", 100 * hypergeom.pmf(0, 566, 1, 25))


def test_patience_by_hand_and_in_the_library(accepts):
    def swaps_made(gains, tol, patience):
        sweeps = "".join("w" if gain <= tol else "s" for gain in gains)
        return sweeps.index("w" * patience) + patience - 1

    assert accepts("count the swaps", swaps_made([3, 0.4, 2, 0.3, 0.2, 5], 1, 2))
    errors = np.array([error for _, error in select_columns(A, 10, start="greedy").replay()])
    run = select_columns(A, 10, start="greedy", tol=0.007, patience=2)
    assert len(run.history) == swaps_made(-np.diff(errors) / errors[:-1], 0.007, 2)


@pytest.mark.slow
def test_cross_validation_on_every_choice_of_test_years():
    years, folds, found = datasets.ozone().readings.reshape(6, 12, -1), np.arange(48) // 12, []
    for pair in combinations(range(6), 2):
        train, test = np.vstack(np.delete(years, pair, axis=0)), np.vstack(years[list(pair)])
        S, fair = swaps(train, 12), cross_validated_miss(train, folds, swaps, 12)
        assert cross_validated_miss(train, folds, lambda rows, k, S=S: S, 12) < fair
        found.append([fair, np.sqrt(np.mean((rebuild_rows(train, S, test[:, S]) - test) ** 2))])
    assert_allclose(np.median(found, axis=0), [4.4, 4.0], atol=0.05)


@pytest.mark.slow
def test_batches_of_columns_give_a_good_start():
    errors = []
    for seed in range(30):
        batches = np.array_split(np.random.RandomState(seed).permutation(576), 6)
        winners = np.concatenate([batch[swaps(A[:, batch], 10)] for batch in batches])
        run = select_columns(A, 10, start=winners[swaps(A[:, winners], 10)].tolist())
        errors.append([run.start_error, run.error])
    assert_allclose(np.median(errors, axis=0) / svd_floor(A, 10), [1.57, 1.40], atol=0.005)


def test_twelve_updates_can_lose_every_digit():
    def drift(noise, fresh_after):
        toy = datasets.toy_matrix(noise)
        columns = pivoting(toy, 12)
        Q = np.linalg.qr(toy[:, columns[:fresh_after]]).Q
        E = toy - Q @ (Q.T @ toy)
        M = E.T @ E
        for j in columns[fresh_after:]:
            M = M - np.outer(M[j], M[j]) / M[j, j]
        return abs(np.trace(M) / reconstruction_error(toy, columns) - 1)

    assert max(drift(0.1, 0), drift(1e-9, 10)) < 0.01 and drift(1e-9, 0) > 0.5


def test_the_triangle_of_one_column():
    column = np.array([[3.0], [4], [12]])
    assert abs(triangle_by_blocks([column[:2], column[2:]], 1).item()) == pytest.approx(13)
    assert_allclose(column.ravel() ** 2, [9, 16, 144])


def test_cross_validation_matches_scikit_learn_and_hides_each_fold():
    rows, folds, shown = TRAIN[:, ::50], np.arange(48) // 12, []

    def choose(train, k):
        shown.append(len(train))
        return [7, 2]

    guess = cross_val_predict(LinearRegression(), rows[:, [7, 2]], rows, cv=PredefinedSplit(folds))
    miss = cross_validated_miss(rows, folds, choose, 2)
    assert miss == pytest.approx(np.sqrt(np.mean((guess - rows) ** 2)))
    assert shown == [36] * 4


def test_a_second_start_escapes_a_false_bottom():
    stuck = np.array([[1.0, 1, 3, 3], [1, -1, 0, 0], [0, 0, 2, -2]])
    assert best_of_starts(stuck, [[0, 1], [2, 3], [1, 0]]) == [2, 3]


def test_what_restarts_buy():
    starts = [np.random.RandomState(seed).permutation(576)[:10].tolist() for seed in range(40)]
    runs = [select_columns(A, 10, start=start) for start in starts]
    errors = np.array([run.error for run in runs])
    assert errors[6] == pytest.approx(errors.min()) and errors[:6].min() > 1.001 * errors[6]
    leverage = select_columns(A, 10, start="leverage").start_error
    assert leverage > 3 * np.median([run.start_error for run in runs])
    assert round(100 * (errors.max() / errors.min() - 1)) == 6
    rebuilt = [rebuild_rows(TRAIN, run.columns, TEST[:, run.columns]) for run in runs]
    best_on_test = np.argmin([share_missed(TRAIN, TEST, rows) for rows in rebuilt])
    assert errors[best_on_test] > np.quantile(errors, 0.75)


def test_the_highest_leverage_scores_come_in_clumps():
    places = np.column_stack(np.divmod(select_columns(A, 10, start="leverage").start_columns, 24))
    neighbours = np.abs(places[:, None] - places).max(axis=2) == 1
    assert neighbours.any(axis=1).sum() >= 8


@many
@given(seeds)
def test_samples_of_everything_are_the_full_search(seed):
    matrix = np.random.default_rng(seed).normal(size=(7, 10))
    everything = [list(range(10))] * 30
    assert sampled_swaps(matrix, [0, 1, 2], everything, 1) == swap_search(matrix, [0, 1, 2])


@pytest.mark.parametrize("matrix", [A, datasets.digits().features], ids=["ozone", "digits"])
def test_a_fruitless_sample_proves_no_optimum(matrix):
    start = greedy(matrix, 10)
    helps = swap_gains(matrix, start) > 1e-9 * reconstruction_error(matrix, start)
    assert 0.005 < helps.mean() < 0.015
    duds = np.flatnonzero(~helps.any(axis=0)).tolist()
    assert len(duds) > 0.9 * matrix.shape[1]
    assert sampled_swaps(matrix, start, [duds], 1) == start != swap_search(matrix, start)


@many
@given(st.integers(0, 20), st.integers(1, 20))
def test_the_chance_of_missing_is_hypergeometric(helpful, size):
    assert chance_of_missing(20, helpful, size) == pytest.approx(
        hypergeom.pmf(0, 20, helpful, size)
    )


def test_sampled_sweep_miss_probability_rises_as_search_converges():
    demo = SampledSweep()
    for swap, helpful, chance in [(0, 42, 14), (3, 6, 76), (10, 1, 96)]:
        demo.set(swap=swap)
        assert len(demo.helpful.x) == helpful
        assert_contains(demo.text, 566, helpful, f"{chance}%")
    demo.set(swap=11)
    assert len(demo.helpful.x) == 0 and extract_numbers(demo.text) == []
    assert chance_of_missing(566, 1, 25) ** 67 < 0.05 < chance_of_missing(566, 1, 25) ** 66


def test_sampled_sweep_slider_ends_at_swap_optimum():
    demo = SampledSweep(swap=99)
    last = len(select_columns(A, 10, start="greedy").history)
    assert demo.values["swap"] == demo.ranges["swap"].high == last
    assert len(demo.helpful.x) == 0


def test_dragging_the_dot_sets_the_sample_size():
    demo = SampledSweep(swap=10)
    demo.picture()
    [place] = demo.marker.box.place(np.array([283.0]), np.array([10.0]))
    demo.point({"grip": 0, "at": place, "first": True})
    size = demo.values["size"]
    assert size == pytest.approx(283, rel=0.03) and np.nansum(demo.sample.values) == size
    assert demo.marker.y == pytest.approx(100 * hypergeom.pmf(0, 566, 1, size))
    demo.press("10 swaps, c = 283")
    assert_contains(demo.text, "50%")


@many
@given(seeds, st.integers(1, 12))
def test_the_triangle_keeps_every_dot_product(seed, blocks):
    matrix = np.random.default_rng(seed).normal(size=(12, 5))
    R = triangle_by_blocks(np.array_split(matrix, blocks), 5)
    assert R.shape == (5, 5)
    assert_allclose(R.T @ R, matrix.T @ matrix, atol=1e-12)
