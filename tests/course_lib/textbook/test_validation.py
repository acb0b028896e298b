import numpy as np
import pytest
from sklearn.metrics import root_mean_squared_error

from course_lib import datasets, standardize
from course_lib.textbook.validation import forward_selection, lasso, rmse, split_rows


@pytest.mark.parametrize("m", [10, 11, 13, 100])
def test_every_row_gets_exactly_one_job(m):
    parts = split_rows(m)
    assert sorted(np.concatenate(parts)) == list(range(m))
    assert [len(part) for part in parts] == pytest.approx([0.6 * m, 0.2 * m, 0.2 * m], abs=0.99)


def test_rmse_is_scikit_learns():
    y, predictions = np.random.default_rng(0).normal(size=(2, 9))
    assert rmse(y, predictions) == pytest.approx(root_mean_squared_error(y, predictions))


@pytest.mark.parametrize("seed", range(10))
def test_forward_selection_picks_what_refitting_every_candidate_would(seed):
    rng = np.random.default_rng(seed)
    Z = rng.normal(size=(20, 8)) @ rng.normal(size=(8, 8)) * 10.0 ** rng.integers(-3, 3, 8)
    Z, y = Z - Z.mean(axis=0), rng.normal(5, 1, 20)
    chosen = []

    def error(j):
        return np.linalg.lstsq(np.column_stack([np.ones(20), Z[:, [*chosen, j]]]), y)[1][0]

    for _ in range(5):
        chosen.append(min(set(range(8)) - set(chosen), key=error))
    assert forward_selection(Z, y, 5) == chosen


def test_forward_selection_stops_at_the_rank_and_gives_ties_to_the_first():
    a, b = np.array([[1.0, -1, 0, 0], [0, 0, 0.1, -0.1]])
    assert forward_selection(np.column_stack([0 * a, a, 3 * a, b, a + b]), 2 * a, 5) == [1, 3]


@pytest.mark.parametrize("rows", [20, 130])
@pytest.mark.parametrize("k", [1, 5])
def test_the_lasso_meets_its_optimality_conditions(rows, k):
    data = datasets.meat_spectra()
    Z, y = standardize(data.features[:rows])[0], data.y[:rows]
    slopes = lasso(Z, y, k)
    pull, chosen = (y - Z @ slopes) @ Z, np.flatnonzero(slopes)
    assert 0 < len(chosen) <= k
    assert pull[chosen] == pytest.approx(np.abs(pull).max() * np.sign(slopes[chosen]), rel=1e-4)
