"""The claims of the project, and of its exercise notebook, that none of their cells prints."""

from itertools import combinations_with_replacement

import numpy as np
import pytest
from numpy.testing import assert_allclose

from course_lib import datasets
from course_runtime.checker.registry import COURSE

SALES = datasets.ames(*datasets.ames_columns())
WANTED = SALES.features[:, 0] <= 4000
FEATURES, PRICES = SALES.features[WANTED], SALES.y[WANTED]
PRODUCTS = [a * b for a, b in combinations_with_replacement(FEATURES.T, 2)]
TABLE = np.column_stack([FEATURES, *PRODUCTS])
PENALTIES = [0.01, 0.1, 1, 10, 100, 1000, 10000]


def solution(name):
    return COURSE.find(name).reference


def split(seed):
    return solution("three_way_split")(np.random.default_rng(seed).permutation(len(PRICES)), 585)


def project(seed, columns):
    """The chosen penalty, and the errors on the validation rows and on the test rows."""
    train, valid, test = split(seed)
    X = solution("scaled_design")(TABLE[train, :columns], TABLE[:, :columns])
    sets = X[train], PRICES[train], X[valid], PRICES[valid]
    lam, theta = solution("choose_penalty")(*sets, PENALTIES)
    errors = X @ theta - PRICES
    return lam, errors[valid], errors[test]


def rms(errors):
    return np.sqrt(np.mean(errors**2))


def test_the_columns():
    assert (len(PRODUCTS), TABLE.shape[1]) == (120, 135)
    age, built, sold = datasets.ames("age", "year_built", "year_sold").features.T
    assert np.array_equal(age, sold - built)


def test_area_is_worth_more_in_a_new_house_on_every_split():
    for seed in range(40):
        train = split(seed)[0]
        area, age, y = FEATURES[train, 0], FEATURES[train, 1], PRICES[train]
        new, old = (np.polyfit(area[rows], y[rows], 1)[0] for rows in (age < 20, age > 50))
        assert new > 1.5 * old


def test_the_slope_at_fifty(accepts):
    smaller, larger = (np.array([area, area * 50]) @ [140, -1] for area in (1000, 1001))
    assert accepts("slope at fifty", larger - smaller)


@pytest.mark.slow
def test_the_result_is_typical_of_forty_shuffles():
    runs = [project(seed, 135) for seed in range(40)]
    scores = np.array([rms(tested) for _, _, tested in runs])
    assert np.mean((scores > 26_000) & (scores < 31_000)) >= 0.8
    assert abs(scores[0] - np.median(scores)) < 500
    assert sum(lam in (10, 100) for lam, _, _ in runs) > 20
    assert all(rms(run[1]) < rms(project(seed, 15)[1]) for seed, run in enumerate(runs))


def test_the_model_report():
    train, _, test = split(0)
    errors = project(0, 135)[2]
    assert round(rms(errors), -3) == 28_000
    assert round(solution("baseline_rmse")(PRICES[train], PRICES[test]), -3) == 79_000
    assert np.median(np.abs(errors)) < 15_000 and 2 <= np.sum(np.abs(errors) > 100_000) <= 10


def test_the_examples_in_the_statements():
    def first(name):
        return COURSE.find(name).cases(0)[0].expected

    assert [rows.tolist() for rows in first("three_way_split")] == [[5, 1, 3], [6, 2], [4, 0]]
    assert first("baseline_rmse") == 5
    assert_allclose(first("scaled_design"), [[1, 0], [1, 2], [1, 3]])
    assert_allclose(first("ridge_both_ways"), [[2, 1], [1.125, 1]])
    assert_allclose(np.hstack(first("choose_penalty")), [2, 2, 1])


def test_the_number_of_pairs_of_features():
    assert len(np.triu_indices(len(datasets.ames_columns()), 1)[0]) == 105
