import tracemalloc

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import approx_fprime

from course_lib import (
    add_intercept,
    cost,
    gradient,
    gradient_descent,
    learning_rate,
    least_squares,
    standardize,
    step_limit,
)
from course_lib.datasets import ames
from course_lib.regression import objective
from course_lib.regression.descent import OPTIMIZERS
from course_lib.regression.result import ConvergenceWarning
from course_lib.textbook.decay import minibatch_epoch
from course_lib.textbook.descent import descend
from tests.message_data import assert_contains, assert_raises_with, contains_value, extract_numbers

seeds = st.integers(0, 10**6)
quickly = settings(max_examples=60, derandomize=True, deadline=None)


def test_the_gradient_is_the_slope_of_the_cost(scaled):
    theta = np.array([1.0, 2, 3])
    slope = approx_fprime(theta, lambda point: cost(*scaled, point), 1e-6)
    assert_allclose(gradient(*scaled, theta), slope, rtol=1e-5)


def test_learning_rate_decays_and_rejects_negative_t():
    assert learning_rate(0.1, 0.01, 100) == 0.05
    assert_allclose(learning_rate(6, 1, [0, 1, 2]), [6, 3, 2])
    with assert_raises_with(ValueError, "t"):
        learning_rate(0.1, 1, -1)


@pytest.mark.parametrize("shape", [(9, 3), (3, 9)])
def test_step_limit(shape):
    X = np.random.default_rng(0).standard_normal(shape)
    assert step_limit(X) == pytest.approx(2 * len(X) / np.linalg.norm(X, 2) ** 2)
    assert step_limit(0 * X) == np.inf


@pytest.mark.parametrize("shape", [(50, 4), (8000, 4), (4, 50), (150, 200), (900, 400)])
@pytest.mark.parametrize("gap", [1, 1e-7, 0])
def test_iterates_and_costs_are_those_of_the_textbook_loop(shape, gap):
    rng = np.random.default_rng(0)
    X, y, start = rng.standard_normal(shape), rng.random(shape[0]), rng.random(shape[1])
    X[:, 1] = X[:, 0] + gap * X[:, 1]
    run = gradient_descent(X, y, 0.01, max_iters=150, theta_0=start, stop="none")
    assert_allclose(run.path, descend(X, y, start, 0.01, 150), atol=1e-13)
    assert_allclose(run.costs, [cost(X, y, theta) for theta in run.path], atol=1e-12)


@pytest.mark.parametrize(("batch_size", "steps"), [(1, 100), (32, 4), (1000, 1)])
def test_batches_are_those_of_the_textbook_epoch(scaled, batch_size, steps):
    run = gradient_descent(*scaled, 0.05, max_iters=2 * steps, batch_size=batch_size, seed=7)
    theta, rng = np.zeros(3), np.random.default_rng(7)
    for _ in range(2):
        theta = minibatch_epoch(*scaled, theta, 0.05, batch_size, rng)
    assert_allclose(run.path[-1], theta)
    assert run.costs[-1] == pytest.approx(cost(*scaled, theta))


def test_decay_removes_the_noise_floor(scaled):
    least = cost(*scaled, least_squares(*scaled))
    fixed, decayed = (gradient_descent(*scaled, 0.1, k, 3000, batch_size=1) for k in (0, 0.02))
    assert decayed.costs[-500:].mean() - least < (fixed.costs[-500:].mean() - least) / 50


@pytest.mark.parametrize(
    ("optimizer", "expected"),
    [
        ("momentum", [1, 0.9, 0.72]),
        ("rmsprop", [1, 0.683772, 0.498871]),
        ("adam", [1, 0.9, 0.800412]),
    ],
)
def test_two_steps_down_a_parabola(optimizer, expected):
    run = gradient_descent([[1]], [0], 0.1, max_iters=2, theta_0=[1], optimizer=optimizer)
    assert_allclose(run.path[:, 0], expected, atol=1e-6)


@pytest.mark.parametrize(("optimizer", "k"), [("momentum", 0), ("rmsprop", 0.002), ("adam", 0)])
def test_optimisers_arrive(scaled, optimizer, k):
    run = gradient_descent(*scaled, k=k, tol=1e-2, optimizer=optimizer)
    assert_allclose(run.theta, least_squares(*scaled), atol=1)


@pytest.mark.parametrize("batch_size", [1, 7, 32, None])
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_gradient_descent_converges_with_default_settings(scaled, optimizer, batch_size):
    sales = ames("area", "age")
    for X, y in scaled, (add_intercept(standardize(sales.features)[0]), sales.y):
        run = gradient_descent(X, y, batch_size=batch_size, optimizer=optimizer)
        best = np.linalg.lstsq(X, y)[0]
        assert (run.status, run.symptom) == ("converged", None)
        assert cost(X, y, run.theta) <= 1.00005 * cost(X, y, best)
        assert_allclose(run.theta, best, atol=y.std() * (1e-2 if batch_size else 1e-6))
        assert contains_value(run.message, "1%") == bool(batch_size)


def test_batches_wait_for_a_flat_direction():
    sales = ames("area", "first_floor_area", "second_floor_area", "rooms", "age")
    X, y = add_intercept(standardize(sales.features)[0]), sales.y
    theta = gradient_descent(X, y, batch_size=32).theta
    assert_allclose(theta, np.linalg.lstsq(X, y)[0], atol=y.std() / 100)


def test_a_given_tolerance_holds_for_batches_too(scaled):
    run = gradient_descent(*scaled, max_iters=2000, tol=1e-9, batch_size=8)
    assert (run.status, run.steps) == ("max_iters", 2000)


def large_problem(shape):
    rng = np.random.default_rng(0)
    X = rng.standard_normal(shape)
    return X, X @ rng.standard_normal(shape[1]), rng.standard_normal(shape[0])


@pytest.mark.parametrize("shape", [(3000, 800), (650, 2600)])
def test_a_large_run_stops_at_the_right_step_without_a_direct_solve(shape, monkeypatch):
    X, signal, noise = large_problem(shape)
    for name in "quick_fit", "qr_fit", "triangle":
        monkeypatch.setattr(objective, name, None)
    run = gradient_descent(X, signal + noise, max_iters=150)
    best = np.linalg.lstsq(X, signal + noise)[0]
    before, last = np.abs(run.path[-2:] - best).max(axis=1) / np.abs(best).max()
    assert run.converged and last <= 1e-6 < before
    assert run.limit == pytest.approx(step_limit(X))
    assert run.alpha_0 == pytest.approx(run.limit / 2, rel=0.1)


@pytest.mark.parametrize("gap", [1e-3, 1e-7, 1e-10, 0])
@pytest.mark.parametrize("noisy", [0, 1])
def test_a_hidden_flat_direction_is_not_taken_for_convergence(gap, noisy, monkeypatch):
    monkeypatch.setattr(objective.Bowl, "summarise", lambda *_: False)
    X, _, noise = large_problem((1500, 310))
    X[:, 1] = X[:, 0] + gap * X[:, 1]
    run = gradient_descent(X, X[:, 1:].sum(axis=1) + noisy * noise, max_iters=300)
    assert run.converged == (gap == 0)


def test_gradient_descent_on_wide_matrix_allocates_no_square_matrix():
    X, y, _ = large_problem((50, 5000))
    tracemalloc.start()
    run = gradient_descent(X, y)
    assert run.symptom == "singular"
    assert_contains(run.message, "diagnose")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 5000**2 / 10


def test_momentum_has_its_own_limit(scaled):
    limit = 1.9 * step_limit(scaled[0])
    assert gradient_descent(*scaled, 0.99 * limit, optimizer="momentum").converged
    run = gradient_descent(*scaled, 1.01 * limit, optimizer="momentum")
    assert (run.status, run.limit) == ("diverged", pytest.approx(limit))


@quickly
@given(seeds, st.sampled_from([None, 1, 4, 20]), st.sampled_from(["plain", "momentum", "adam"]))
def test_the_default_step_is_stable(seed, batch_size, optimizer):
    rng = np.random.default_rng(seed)
    X, y = rng.standard_cauchy((21, 5)) * 10 ** rng.uniform(-6, 6, 5), rng.standard_normal(21)
    run = gradient_descent(X, y, max_iters=200, batch_size=batch_size, optimizer=optimizer)
    assert run.status != "diverged"
    assert run.costs.max() < 10 * run.costs[0]


@quickly
@given(seeds, st.sampled_from([0, 0.5, 8]), st.sampled_from([0, 1e3, 1e9]))
@example(seed=160, decades=0.5, offset=1e9)
def test_converged_means_at_the_minimiser(seed, decades, offset):
    rng = np.random.default_rng(seed)
    X = add_intercept(rng.standard_normal((30, 2)) * 10 ** rng.uniform(-decades, decades, 2))
    X *= 10 ** rng.uniform(-20, 20)
    unit = 10 ** rng.uniform(-20, 20)
    y = (rng.standard_normal(30) + offset) * unit
    # The step count grows with cond(XᵀX), which reaches a few hundred for half a decade.
    max_iters = 20_000 if decades <= 0.5 else 1500
    run, best = gradient_descent(X, y, max_iters=max_iters), least_squares(X, y)
    # With an offset of 1e9, rounding can make the path repeat just short of the tolerance.
    is_stalled = offset == 1e9 and (run.path[:-1] == run.path[-1]).all(axis=1).any()
    assert run.converged or is_stalled or decades > 0.5
    if run.converged or decades <= 0.5:
        assert np.abs(run.path[-1] - best).max() < 1e-5 * np.abs(best).max()
        assert np.abs(X @ (run.path[-1] - best)).max() < 1e-4 * unit


@pytest.mark.parametrize("copies", [1, 100])
@pytest.mark.parametrize("offset", [1e6, 1e12, 1e14])
def test_an_offset_in_y_does_not_hide_the_slopes(scaled, offset, copies):
    X, y = np.tile(scaled[0], (copies, 1)), np.tile(scaled[1], copies)
    run = gradient_descent(X, y + offset)
    assert_allclose(run.theta[1:], least_squares(X, y)[1:], atol=1e-4 + 1e-15 * offset)


def test_targets_with_nothing_to_fit(scaled):
    X, y = scaled
    assert gradient_descent(X, 0 * y).steps == 0
    assert_allclose(gradient_descent(X, 0 * y, theta_0=[1, 2, 3]).theta, 0, atol=1e-5)
    assert_allclose(gradient_descent(X, 0 * y + 0.1).theta, [0.1, 0, 0], atol=1e-6)
    assert_allclose(gradient_descent(X, y - X @ least_squares(X, y)).theta, 0, atol=1e-12)
    assert gradient_descent(0 * X, y).symptom == "singular"
    assert not gradient_descent(np.diag([1, 1e-9]), [0, 0], theta_0=[1, 1]).converged


@pytest.mark.parametrize("optimizer", ["plain", "adam"])
def test_any_minimiser_of_a_singular_problem_counts(scaled, optimizer):
    X, y = scaled
    doubled = np.column_stack([X, 2 * X[:, 1]])
    run = gradient_descent(doubled, y, theta_0=[0, 50, 0, -9], optimizer=optimizer)
    assert_allclose(doubled @ run.theta, X @ least_squares(X, y), atol=1e-3)
    assert run.symptom == "singular"


def test_decay_can_rescue_a_run_from_a_great_height(scaled):
    run = gradient_descent(*scaled, 20, 0.1)
    assert run.converged
    assert run.costs.max() > 1e60


@pytest.mark.parametrize(
    "settings",
    [
        {"alpha_0": 1e300},
        {"alpha_0": 1e3, "k": 1e-3},
        {"alpha_0": 1.94, "max_iters": 300},
        {"alpha_0": 1.5, "batch_size": 1},
        {"alpha_0": 1.5, "batch_size": 1, "k": 1e-5, "max_iters": 100},
    ],
)
def test_diverged_run_is_finite_and_reports_step_limit(scaled, settings):
    run = gradient_descent(*scaled, **settings)
    assert (run.status, run.symptom) == ("diverged", "grows")
    assert np.isfinite(run.costs).all() and np.isfinite(run.path).all()
    assert len(run.costs) == len(run.path)
    assert_contains(run.message, 1.93)


@pytest.mark.parametrize(
    ("settings", "symptom", "parameter", "direction"),
    [
        ({"alpha_0": 1e-5}, "crawls", "alpha_0", 1),
        ({"alpha_0": 1.9335}, "crawls", "alpha_0", -1),
        ({"alpha_0": 0.1, "batch_size": 2}, "jagged", "batch_size", 1),
        ({"alpha_0": 0.1, "k": 1}, "plateaus", "k", -1),
        ({"optimizer": "rmsprop", "k": 0}, "plateaus", "alpha_0", -1),
    ],
)
def test_unconverged_run_reports_symptom_and_parameter_change(
    scaled, settings, symptom, parameter, direction
):
    run = gradient_descent(*scaled, max_iters=1000, **settings)
    value = run.suggestions[0].arguments[parameter]
    assert run.symptom == symptom
    assert np.sign(value - getattr(run.settings, parameter)) == direction
    assert_contains(run.message, f"{parameter}={value}")


def test_converged_run_has_no_symptom_or_suggestions(scaled):
    run = gradient_descent(*scaled)
    assert (run.status, run.symptom, run.suggestions) == ("converged", None, [])
    assert extract_numbers(run.message) == [run.steps]


def test_theta_of_unconverged_run_warns_at_the_call_site(raw):
    run = gradient_descent(*raw)
    with pytest.warns(ConvergenceWarning) as caught:
        assert_array_equal(run.theta, run.path[-1])
    assert [warning.filename for warning in caught] == [__file__]
    assert_contains(str(caught[0].message), run.steps, ".message")
    with pytest.warns(ConvergenceWarning) as caught:
        assert gradient_descent(*raw, 1.5).theta.shape == (3,)
    assert_contains(str(caught[0].message), "alpha_0", 1.5)


def test_convergence_warning_differs_for_unscaled_features(raw, scaled):
    with pytest.warns(ConvergenceWarning) as caught:
        for problem in (raw, scaled):
            assert gradient_descent(*problem, 1e-5, max_iters=10).theta.shape == (3,)
    assert str(caught[0].message) != str(caught[1].message)


def test_repr_of_unconverged_run_shows_status_and_labels_theta_differently(scaled):
    runs = gradient_descent(*scaled), gradient_descent(*scaled, max_iters=1)
    assert [run.status for run in runs] == ["converged", "max_iters"]
    for run in runs:
        assert_contains(repr(run), repr(run.status), *run.message.split())
    labels = {repr(run).splitlines()[-1].partition("[")[0] for run in runs}
    assert len(labels) == 2


@pytest.mark.parametrize("steps", [0, 1, 700])
def test_stop_none_takes_max_iters_steps_without_warning(scaled, steps):
    run = gradient_descent(*scaled, max_iters=steps, stop="none")
    assert run.path.shape == (steps + 1, 3)
    assert_array_equal(run.theta, run.path[-1])
    assert_contains(run.message, steps)


def test_the_gradient_rule_stops_at_the_first_small_gradient(scaled):
    path = gradient_descent(*scaled, 0.1, tol=1e-3, stop="gradient_norm").path
    before, last = (np.linalg.norm(gradient(*scaled, theta)) for theta in path[-2:])
    assert last < 1e-3 <= before


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("alpha_0", 0),
        ("k", -1),
        ("max_iters", 2.5),
        ("tol", np.nan),
        ("theta_0", [1]),
        ("theta_0", [1e200] * 3),
        ("stop", "loss"),
        ("batch_size", 0),
        ("optimizer", "sgd"),
        ("beta", 1),
    ],
)
def test_gradient_descent_rejects_invalid_setting_by_name(scaled, name, value):
    with assert_raises_with(ValueError, name):
        gradient_descent(*scaled, **{name: value})


def test_gradient_descent_rejects_values_whose_squares_overflow(scaled):
    with assert_raises_with(ValueError, "X", 2e200):
        gradient_descent(scaled[0] * 1e200, scaled[1])
