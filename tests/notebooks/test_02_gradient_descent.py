"""The claims of chapter 2 and its solutions that no cell prints."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from course_lib import datasets
from course_lib.demos.descent import DescentPath, OneParabola
from course_lib.textbook.descent import descend, gradient, numerical_gradient, step_limit
from course_lib.textbook.loss import add_intercept, cost
from tests.message_data import assert_contains, extract_numbers, mask_numbers

quick = settings(derandomize=True, deadline=None, max_examples=25)


def problem(seed):
    rng = np.random.default_rng(seed)
    return add_intercept(rng.normal(1, 2, (12, 3))), rng.normal(size=12), rng.normal(size=4)


ROOMS, PRICES = np.array([[1.0], [2.0], [3.0]]), np.array([2.0, 3.0, 5.0])


def test_the_three_houses_by_hand():
    X, theta = add_intercept(ROOMS), np.ones(2)
    assert gradient(X, PRICES, theta) @ [0.03, 0.01] == approx(-0.02)
    fall = cost(X, PRICES, theta) - cost(X, PRICES, theta + [0.03, 0.01])
    assert fall == approx(0.019, abs=5e-4)
    for slope, squares, height in [(1.1, 0.54, 0.09), (0.9, 1.74, 0.29)]:
        assert np.sum((X @ [1, slope] - PRICES) ** 2) == approx(squares)
        assert cost(X, PRICES, np.array([1, slope])) == approx(height)
    assert X @ descend(X, PRICES, theta, 0.3, 1)[1] - PRICES == approx([0.4, 0.7, 0])


def test_the_three_houses_with_no_intercept():
    for theta in (0.0, 1.0, 5.0):
        assert gradient(ROOMS, PRICES, np.array([theta])) == approx(14 / 3 * (theta - 23 / 14))
    assert step_limit(ROOMS) == approx(3 / 7) == approx(0.43, abs=0.005)


def test_the_popular_rate_suits_the_three_houses_and_not_ames():
    ames = datasets.ames("area")
    assert step_limit(ames.X) < step_limit(ames.features) < 0.01 < step_limit(add_intercept(ROOMS))


@quick
@given(st.integers(0, 999), st.floats(1e-4, 10))
def test_central_differences_of_the_cost_are_exact_for_any_h(seed, h):
    X, y, theta = problem(seed)
    estimate = numerical_gradient(lambda point: cost(X, y, point), theta, h)
    assert estimate == approx(gradient(X, y, theta), abs=1e-8)


def test_elsewhere_they_are_off_by_h_squared_until_rounding_takes_over():
    def miss(h):
        return abs(numerical_gradient(lambda point: np.exp(point[0]), np.ones(1), h)[0] - np.e)

    assert miss(0.1) / miss(0.01) == approx(100, rel=0.01)
    assert miss(1e-5) < min(miss(1e-3), miss(1e-13)) / 100


def test_the_questions(accepts):
    X, y = add_intercept(np.array([2.0, 4.0])), np.array([-7.0, 1.0])
    slopes = numerical_gradient(lambda theta: cost(X, y, theta), np.zeros(2), 1e-3)
    assert accepts("a partial derivative", slopes[1])
    assert accepts("largest step", step_limit(np.array([[np.sqrt(2)]])))
    X = np.array([[2.0]])
    assert descend(X, np.zeros(1), np.array([10.0]), 0.1, 1)[1] == approx(6)
    assert accepts("limit from one step", step_limit(X))
    widths = np.array([[2.0], [14.0]])
    assert step_limit(widths) == approx(0.02)
    assert accepts("limit in new units", step_limit(widths / 10))


def test_the_dropped_mean():
    X, y, theta = problem(0)
    assert theta - 0.01 / len(y) * X.T @ (X @ theta - y) == approx(descend(X, y, theta, 0.01, 1)[1])


def drag(demo, start, end, grip=0):
    """Press at one point of the data, and pull to another."""
    demo.picture()
    for first, point in [(True, start), (False, end)]:
        [place] = demo.grips[grip].box.place(*np.array(point, float)[:, None])
        demo.point({"grip": grip, "at": place, "first": first})


def test_one_parabola_presets_show_five_distinct_outcomes():
    demo, factors, templates = OneParabola(), [], []
    X = np.array([[np.sqrt(2)]])  # a curvature of 2
    for preset in demo.presets:
        demo.press(preset)
        path = descend(X, np.zeros(1), np.array([-1.4]), demo.values["alpha"], 15)
        assert demo.gaps.y == approx(path[:, 0])
        factors.append(round(path[1, 0] / path[0, 0], 6))
        assert_contains(demo.text, factors[-1])
        templates.append(mask_numbers(demo.text))
    assert factors[0] > factors[1] == 0 > factors[2] > factors[3] == -1 > factors[4]
    assert len(set(templates)) == 5
    demo.press("α = 0.88")
    demo.set(curvature=2.5)
    assert mask_numbers(demo.text) == templates[-1]
    assert_contains(demo.text, -1.2, 0.8)


def test_the_parabolas_question():
    demo = OneParabola()
    for alpha, factor in [(0.5, 0), (0.98, -0.96), (1, -1)]:
        demo.set(alpha=alpha)
        assert demo.gaps.y[1] == approx(factor * demo.gaps.y[0])
    assert descend(np.array([[np.sqrt(2)]]), np.zeros(1), np.ones(1), 2, 1)[1] == approx(-3)


def test_one_parabola_drag_sets_alpha_and_start_independently():
    demo = OneParabola()
    for landing, alpha, factor in [(0, 0.5, 0), (0.7, 0.75, -0.5), (1.68, 1.1, -1.2)]:
        drag(demo, (demo.iterates.x[1], demo.iterates.y[1]), (landing, 1))
        assert demo.values["alpha"] == alpha and demo.gaps.y[1] == approx(landing)
        assert_contains(demo.text, factor)
    diverging_readout = demo.text
    drag(demo, (-1.4, 1.96), (0.5, 3))
    assert (demo.start_point.x[0], demo.start_point.y[0]) == approx((0.5, 0.25))
    assert demo.values["alpha"] == 1.1 and demo.text == diverging_readout
    drag(demo, (0.5, 0.25), (0, 0))
    assert not demo.gaps.y.any() and extract_numbers(demo.text) == [0]


def test_descent_path_converges_below_step_limit_at_any_noise():
    demo, excess = DescentPath(), {}
    for preset in demo.presets:
        demo.press(preset)
        losses, floor = demo.losses.y, demo.min_cost.y[0]
        excess[preset] = (losses[-1] - floor) / (losses[0] - floor)
    assert excess["α = 0.72"] < 1e-5 and excess["α = 0.02"] > 0.01
    assert 0.8 < excess["α = 0.79"] < 1 < excess["α = 0.8"]
    assert 0.8 < excess["Noisier prices"] < 1
    assert demo.max_alpha == approx(2 * 20 / np.linalg.norm(demo.X, 2) ** 2)
    floors, stars = [], set()
    for noise in (0, 15, 60):
        demo.set(noise=noise, alpha=0.79)
        assert np.all(np.diff(demo.losses.y) < 0)
        demo.set(alpha=0.8)
        assert demo.losses.y[-1] > demo.losses.y[0] and extract_numbers(demo.text)[-1] < -1
        floors.append(demo.min_cost.y[0])
        stars.add(demo.minimum.x[0])
    assert floors == approx([0, floors[1], 16 * floors[1]]) and len(stars) == 3


@pytest.mark.parametrize("start", [(200, 350), (-180, 20), (250, 200)])
def test_from_any_start_descent_drops_into_the_valley_and_follows_it(start):
    demo = DescentPath()
    drag(demo, start, start)
    path, y = np.column_stack([demo.path.x, demo.path.y]), demo.X @ [5, 200] + 15 * demo.unit_noise
    assert path == approx(descend(demo.X, y, np.array(start), 0.3, 80))
    step, to_star = path[1] - start, np.linalg.lstsq(demo.X, y)[0] - start
    along = np.array([-step[1], step[0]])  # the contour: J is the same on both sides
    assert cost(demo.X, y, start + along) == approx(cost(demo.X, y, start - along))
    assert abs(along @ to_star) > 1
    assert demo.losses.y[2] < demo.losses.y[0] / 10 and demo.losses.y[11] > 0.9 * demo.losses.y[10]


def test_descent_path_drag_past_limit_reports_growth_factor():
    demo = DescentPath()
    drag(demo, (0.3, 0), (0.85, 0), grip=1)
    assert demo.values["alpha"] == demo.knob.x[0] == 0.85
    assert_contains(demo.text, -1.1507)


@pytest.mark.filterwarnings("error")
def test_descent_path_uses_student_gradient_and_flags_errors():
    factor = 1
    demo = DescentPath(gradient=lambda X, y, theta: factor * gradient(X, y, theta))
    right = np.array([demo.path.x[1], demo.path.y[1]])
    assert demo.text == DescentPath().text
    factor = 20  # no 1/m
    demo.set(alpha=0.03)
    assert demo.losses.y[-1] < 200 and "check(gradient)" in demo.text
    demo.set(alpha=0.04)
    assert demo.losses.y[-1] > demo.losses.y[0]
    factor = -1
    demo.press("Reset")
    assert [demo.path.x[1], demo.path.y[1]] == approx(-right)
    factor = np.nan
    demo.press("Reset")
    assert "check(gradient)" in demo.text


def test_the_answers_on_paper():
    X, y = add_intercept(np.array([1.0, 3.0])), np.array([2.0, 4.0])
    path = descend(X, y, np.zeros(2), 0.1, 1)
    assert path[1] == approx([0.3, 0.7]) and [cost(X, y, p) for p in path] == approx([5, 0.89])
    assert step_limit(np.vstack([X, X])) == approx(step_limit(X)) == 100 * step_limit(10 * X)
    alphas = np.linspace(0, 0.3, 301)
    slower = np.maximum(abs(1 - alphas), abs(1 - 9 * alphas))
    assert (alphas[slower.argmin()], slower.min()) == approx((0.2, 0.8))
