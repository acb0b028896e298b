"""The claims of chapter 2b that no cell prints."""

import matplotlib.pyplot as plt
import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from course_lib import datasets
from course_lib.demos.descent import DescentPath, OneStepLeaves, plot_two_bowls
from course_lib.textbook.descent import descend, gradient, step_limit
from course_lib.textbook.loss import add_intercept, cost
from tests.message_data import assert_contains, contains_value, extract_numbers

quick = settings(derandomize=True, deadline=None, max_examples=25)


def problem(seed):
    rng = np.random.default_rng(seed)
    return add_intercept(rng.normal(1, 2, (12, 3))), rng.normal(size=12), rng.normal(size=4)


def test_the_three_houses_by_hand():
    X, y = add_intercept(np.array([1.0, 2.0, 3.0])), np.array([2.0, 3.0, 5.0])
    H, best = X.T @ X / 3, np.linalg.lstsq(X, y)[0]
    assert H == approx(np.array([[1, 2], [2, 14 / 3]])) and best == approx([1 / 3, 3 / 2])
    assert H @ (1 - best) == approx([-1 / 3, -1]) == gradient(X, y, np.ones(2))
    assert step_limit(X[:, 1:]) == approx(0.43, abs=0.005)
    path = descend(X, y, np.ones(2), 0.4, 60)
    assert np.linalg.norm(path[-1] - best) / np.linalg.norm(path[-2] - best) - 1 == approx(
        0.22, abs=0.005
    )


@quick
@given(st.integers(0, 999))
def test_the_diagonal_gives_too_high_a_limit_and_a_rate_for_each_part_arrives_at_once(seed):
    X, y, theta = problem(seed)
    H = X.T @ X / len(X)
    assert 2 / H.diagonal().max() > step_limit(X)
    curvatures, V = np.linalg.eigh(H)
    step = V @ (V.T @ gradient(X, y, theta) / curvatures)
    assert theta - step == approx(np.linalg.lstsq(X, y)[0])


@quick
@given(st.integers(0, 999), st.floats(0.01, 1.3))
def test_the_loss_follows_its_formula_and_turns_at_most_once(seed, share):
    X, y, theta = problem(seed)
    alpha, best = share * step_limit(X), np.linalg.lstsq(X, y)[0]
    costs = np.array([cost(X, y, point) for point in descend(X, y, theta, alpha, 20)])
    curvatures, V = np.linalg.eigh(X.T @ X / len(y))
    left = (1 - alpha * curvatures) ** (2 * np.arange(21)[:, None])
    assert costs == approx(cost(X, y, best) + left @ (curvatures * ((theta - best) @ V) ** 2) / 2)
    assert np.all(np.diff(costs, 2) > -1e-9)
    assert share >= 1 or np.all(np.diff(costs) < 1e-12)


def test_in_a_trough_descent_still_reaches_the_floor():
    X, y, theta = problem(0)
    X[:, 3] = X[:, 1] + X[:, 2]
    end = descend(X, y, theta, step_limit(X) / 2, 2000)[-1]
    assert cost(X, y, end) == approx(cost(X, y, np.linalg.lstsq(X, y)[0]))
    assert (end - theta) @ [0, 1, 1, -1] == approx(0, abs=1e-9)


def gaps(H, start, alpha, steps):
    """The loop itself, on data whose Hessian is H and whose minimiser is zero."""
    X = np.sqrt(2) * np.linalg.cholesky(H).T
    return descend(X, np.zeros(2), np.array(start), alpha, steps)


UPRIGHT, TILTED = [[3, 0], [0, 1]], [[2, 1], [1, 2]]


def test_the_two_bowls_by_hand_and_in_the_picture():
    upright, tilted = gaps(UPRIGHT, (16, 16), 0.25, 12), gaps(TILTED, (0, 32), 0.25, 12)
    assert upright[1:3] == approx(np.array([[4, 12], [1, 9]]))
    assert tilted[1:3] == approx(np.array([[-8, 16], [-8, 10]]))
    assert gaps(UPRIGHT, (1, 1), 2 / 3, 1)[1, 0] == approx(-1)
    assert gaps(UPRIGHT, (16, 16), 1, 2)[1:] == approx(np.array([[-32, 0], [64, 0]]))
    assert gaps(TILTED, (16, 16), 0.25, 1)[1] == approx([4, 4])
    assert gaps(TILTED, (-16, 16), 0.25, 1)[1] == approx([-12, 12])
    plot_two_bowls()
    for axes, path in zip(plt.gcf().axes, [upright, tilted], strict=True):
        [drawn] = [line for line in axes.lines if line.get_label() == "descent"]
        assert drawn.get_xydata() == approx(path)
    plt.close()


def test_the_questions(accepts):
    assert accepts("tilted step", gaps(TILTED, (4, 12), 0.25, 1)[1].mean())
    alphas = np.arange(1, 200) / 200
    shrinks = [np.abs(gaps([[3, 2], [2, 3]], (1, 0), a, 60)[-1]).max() < 1 for a in alphas]
    assert accepts("limit of a tilted bowl", alphas[shrinks].max())
    assert gaps([[1, 0], [0, 100]], (1, 1), 0.01, 10)[-1] == approx([0.99**10, 0])
    left = [np.abs(gaps([[1, 0], [0, 4]], (1, 1), a, 10)[-1]).max() for a in alphas]
    assert accepts("fastest step", alphas[np.argmin(left)])


def test_only_the_ratio_of_the_curvatures_sets_the_speed():
    for flat, steep, factor in [(0.1, 1, 0.9), (40, 50, 0.2), (1, 2, 0.5), (100, 400, 0.75)]:
        assert gaps(np.diag([flat, steep]), (1, 1), 1 / steep, 1)[1] == approx([factor, 0])


def test_near_its_limit_the_path_demo_is_slower():
    demo = DescentPath()
    demo.set(alpha=0.72)
    quicker = demo.losses.y[-1]
    demo.set(alpha=0.79)
    assert quicker < demo.losses.y[-1] < demo.losses.y[0]


def test_row_order_changes_nothing():
    X, y, theta = problem(0)
    assert descend(X[::-1], y[::-1], theta, 0.01, 5) == approx(descend(X, y, theta, 0.01, 5))


def test_the_real_valleys():
    ames = datasets.ames("area")
    flat, steep = np.linalg.eigvalsh(ames.X.T @ ames.X)
    assert np.linalg.lstsq(ames.X, ames.y)[0] == approx([13_290, 111.7], rel=1e-4)
    assert steep / flat == approx(25e6, rel=0.02)
    assert ames.features.mean() == approx(1500, abs=1)
    path = descend(ames.X, ames.y, np.zeros(2), step_limit(ames.X) / 2, 1000)
    assert cost(ames.X, ames.y, path[1]) == approx(cost(ames.X, ames.y, path[-1]), rel=1e-5)
    assert np.linalg.lstsq(ames.X, ames.y)[0][0] - path[1, 0] == approx(13_000, abs=500)


def test_one_step_leaves_is_fastest_where_contraction_factors_cross(drag):
    demo, slower = OneStepLeaves(), {}
    X = np.sqrt(2 * np.diag([4.0, 1.0]))  # curvatures 4 and 1
    for alpha in demo.controls[0].notches:
        demo.set(alpha=alpha)
        parts = np.abs(descend(X, np.zeros(2), np.ones(2), alpha, 500))
        assert demo.shares.y == approx(parts[1])
        steps = np.argmax(parts.max(axis=1) <= 0.01)
        assert extract_numbers(demo.text)[2:3] == ([steps] if alpha < 0.5 else [])
        slower[alpha] = demo.shares.y.max()
    assert min(slower, key=slower.get) == 0.4 and slower[0.25] == 0.75
    drag(demo, (0.2, 1), (0.4, 1))
    assert demo.shares.y == approx([0.6, 0.6]) and contains_value(demo.text, 10)
    demo.press("α = 0.49")
    assert_contains(demo.text, 113)
    demo.press("Curvatures 0.1 and 4")
    demo.set(alpha=0.5)
    assert demo.shares.y[1] == approx(0.95)
