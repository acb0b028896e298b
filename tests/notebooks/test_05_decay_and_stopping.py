"""The claims of chapter 5 that none of its cells prints."""

from functools import partial

import numpy as np
import pytest
from matplotlib.path import Path
from scipy.optimize import minimize

from course_lib import datasets, gradient_descent
from course_lib.demos.decay import DecayOutcomes, FalseConvergence
from course_lib.textbook import decay
from course_lib.textbook.descent import gradient, step_limit
from course_lib.textbook.loss import add_intercept, cost
from course_lib.textbook.scaling import curvature_range, standardize
from course_runtime.checker.registry import COURSE
from tests.message_data import assert_contains, extract_numbers

HOUSES = datasets.toy_houses()
X = add_intercept(standardize(HOUSES.features)[0])


@pytest.fixture(scope="module")
def stopping():
    return FalseConvergence()


def drag(demo, x, y):
    demo.picture()
    [place] = demo.grips[0].box.place(np.array([x]), np.array([y]))
    demo.point({"grip": 0, "at": place, "first": True})


def place_of(mark):
    return np.append(mark.x, mark.y)


def test_decay_outcome_depends_on_k(drawn):
    demo = DecayOutcomes()
    assert all(curve.y[-1] > curve.y[0] for curve in (demo.decayed, demo.fixed))
    demo.press("k = 0.1")
    assert step_limit(X) == pytest.approx(1.93, abs=0.005)
    losses = demo.decayed.y
    run = gradient_descent(X, HOUSES.y, 2.5, 0.1)
    assert run.converged and gradient_descent(X, HOUSES.y, 2.5).status == "diverged"
    assert np.allclose(losses[:12], run.costs[:12] - run.costs[-1])
    assert losses.argmax() == 3
    assert_contains(drawn(demo, "k = 0.003"), 60)
    assert 1e20 < demo.decayed.y.max() < demo.decayed.artist.axes.get_ylim()[1]
    assert_contains(drawn(demo, "k = 10"), 3400)
    slowed = drawn(demo, "α₀ = 0.2, k = 0.015")
    assert extract_numbers(slowed) == [88, 55] == [demo.decayed.x[-1], demo.fixed.x[-1]]


def test_the_map_is_hidden_at_first_and_agrees_with_the_marks_that_dragging_leaves():
    demo = DecayOutcomes()
    assert not any(len(region.x) for region in demo.regions)
    runs = [(1.0, 0.01), (0.1, 1.0), (10.0, 0.002)]  # arrives, too slow, blows up
    for alpha_0, k in runs:
        drag(demo, alpha_0, k)
        assert (demo.values["alpha_0"], demo.values["k"]) == (alpha_0, k)
    demo.press("The whole map")
    for run, marks, region in zip(runs, demo.runs, demo.regions):
        assert run in zip(marks.x, marks.y)
        inside = Path(np.column_stack([region.x, region.y])).contains_points(runs)
        assert list(inside) == [other == run for other in runs]
    demo.press("Reset")
    assert [len(marks.x) for marks in demo.runs] == [0, 0, 1]


@pytest.mark.parametrize(("alpha_0", "k"), [(0.01, 0.001), (0.001, 0.01)])
def test_under_decay_the_gap_falls_like_a_power(alpha_0, k):
    left = np.prod(1 - decay.learning_rate(alpha_0, k, np.arange(5000)))
    assert left == pytest.approx((1 + k * 5000) ** (-alpha_0 / k), rel=0.06)


def test_the_bound_on_the_distance_is_met_exactly():
    flat, y = np.diag([1, 0.001]), np.array([1, 0.01])
    flattest = curvature_range(flat)[0]
    assert flattest == pytest.approx(5e-7)
    assert np.linalg.norm(gradient(flat, y, np.array([1.0, 0]))) / flattest == pytest.approx(10)


def test_how_each_rule_is_fooled(drawn, stopping):
    def distance(preset=None, **values):
        drawn(stopping, preset, **values)
        return np.linalg.norm(place_of(stopping.marker) - stopping.best)

    assert distance() > 9.9 and distance("Ten times stricter") == pytest.approx(5, abs=0.6)
    assert distance(tol=1e-8) / distance(tol=1e-10) == pytest.approx(10, rel=0.01)
    assert distance("Watch the gradient") < 0.02 and distance("Gradient, flatter valley") > 9.9
    assert distance("A tiny step") > 5
    assert max(distance("A round bowl", rule=rule) for rule in stopping.controls[1].options) < 1e-3


def test_false_convergence_reaches_minimizer_with_small_tolerance(drawn, stopping):
    drawn(stopping)
    drag(stopping, 100, 1e-12)
    assert stopping.values["tol"] == 1e-12 and extract_numbers(stopping.text)[-1] < 0.02
    assert np.linalg.norm(place_of(stopping.marker) - stopping.best) < 0.02
    assert list(stopping.tolerance.y) == [1e-12] * 3


@pytest.mark.parametrize(
    ("rule", "stop"), [("change in the loss", "loss_change"), ("gradient norm", "gradient_norm")]
)
def test_the_stopping_demo_stops_where_the_library_does(drawn, stopping, rule, stop):
    drawn(stopping, rule=rule, kappa=50, tol=1e-3)
    valley = np.diag(np.sqrt([2 / 50, 2]))
    run = gradient_descent(valley, valley @ stopping.best, 0.5, stop=stop, tol=1e-3)
    assert stopping.criterion.x[-1] == run.steps
    assert np.allclose(place_of(stopping.marker), run.path[-1])


def test_the_landing_schedule_lands():
    rows, theta = HOUSES.X / [1, 100, 10], np.zeros(3)
    for alpha in COURSE.find("landing_schedule").reference(rows):
        theta = theta - alpha * gradient(rows, HOUSES.y, theta)
    assert np.allclose(theta, np.linalg.lstsq(rows, HOUSES.y)[0])


def test_the_table_of_gaps():
    rates = decay.learning_rate(0.5, 0.5, np.arange(4))
    assert np.cumprod(1 - rates) == pytest.approx(1 / np.arange(2, 6))


def test_decay_cannot_replace_scaling():
    runs = [
        gradient_descent(HOUSES.X, HOUSES.y, alpha_0, k=0.001, max_iters=10_000)
        for alpha_0 in (0.01, 0.001, 0.0001)
    ]
    assert [run.status == "diverged" for run in runs] == [True, True, False]
    assert runs[-1].path[-1, 0] == pytest.approx(0.085, abs=0.0005)


def test_a_smaller_step_stops_the_loss_rule_further_away_but_not_the_gradient_rule():
    best = np.linalg.lstsq(X, HOUSES.y)[0]

    def distance(alpha, stop):
        run = gradient_descent(X, HOUSES.y, alpha, max_iters=20_000, stop=stop, tol=0.01)
        assert run.steps < 20_000
        return np.linalg.norm(run.path[-1] - best)

    assert distance(0.001, "loss_change") > 5 * distance(0.1, "loss_change")
    assert distance(0.001, "gradient_norm") == pytest.approx(
        distance(0.1, "gradient_norm"), rel=0.15
    )


def test_minimize_stops_on_largest_gradient_entry_as_lesson_states():
    def steps(entry):
        problem = 3 * np.eye(9), np.zeros(9)  # the gradient at theta is theta
        return minimize(
            partial(cost, *problem), np.full(9, entry), jac=partial(gradient, *problem)
        ).nit

    assert steps(0.99e-5) == 0 < steps(1.01e-5)


def test_the_answers_that_are_numbers(accepts):
    limit = step_limit(np.array([[2.0]]))  # one curvature, of 4
    rates = decay.learning_rate(2, 0.1, np.arange(100))
    assert accepts("down to the limit", np.argmax(rates <= limit))
    assert accepts("how far at most", np.linalg.solve(np.diag([0.002, 2]), [0.01, 0])[0])
