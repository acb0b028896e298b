import numpy as np
import pytest
from numpy.testing import assert_allclose

from course_lib import gradient_descent, learning_rate, least_squares, step_limit
from course_lib.regression.closed_form import descent_costs, descent_path


@pytest.mark.parametrize("shape", [(20, 3), (3, 6)])
@pytest.mark.parametrize("unit", [1, 1e-9, 0])
def test_it_matches_the_loop(shape, unit):
    rng = np.random.default_rng(0)
    X, y, start = rng.standard_normal(shape), rng.random(shape[0]), rng.random(shape[1])
    X[:, 0] *= unit
    alpha = 1.2 * step_limit(X)
    run = gradient_descent(X, y, alpha, 0.1, 50, theta_0=start, stop="none")
    alphas = learning_rate(alpha, 0.1, np.arange(50))
    assert_allclose(descent_path(X, y, alphas, start), run.path, atol=1e-12)
    assert_allclose(descent_costs(X, y, alphas, start), run.costs, atol=1e-12)


def test_a_rescue_from_a_great_height_loses_no_accuracy(scaled):
    path = descent_path(*scaled, learning_rate(20, 0.1, np.arange(400)))
    assert np.abs(path).max() > 1e30
    assert_allclose(path[-1], least_squares(*scaled))


@pytest.mark.parametrize("function", [descent_path, descent_costs])
def test_many_runs_at_once_overflow_and_no_steps(scaled, function):
    alphas = np.outer([0.01, 1, 1e6], np.ones(200))
    together = function(*scaled, alphas)
    assert_allclose(together[:2], [function(*scaled, run) for run in alphas[:2]])
    assert np.isinf(together[2, -1]).all()
    assert_allclose(function(*scaled, []), together[0, :1])
