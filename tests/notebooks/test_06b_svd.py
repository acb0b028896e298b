"""The claims of chapter 6b that none of its cells prints."""

import numpy as np
from numpy.testing import assert_allclose
from pytest import approx

from course_lib.demos.svd import CircleToEllipse
from course_lib.textbook.normal import normal_equation
from course_lib.textbook.shrinkage import pseudoinverse, qr_fit, scaled_rank
from tests.message_data import extract_numbers

X = np.array([[3.0, 0.0], [4.0, 5.0]])


def tip(line):
    return np.array([line.x[-1], line.y[-1]])


def drag(demo, grip, start, end):
    demo.picture()
    places = demo.grips[grip].box.place(*np.transpose([start, end]))
    for place, first in zip(places, [True, False]):
        demo.point({"grip": grip, "at": place, "first": first})


def test_the_half_axes_are_the_longest_and_shortest_products():
    demo = CircleToEllipse()
    for preset, squared in [("θ at 45°", 45), ("θ at 315°", 5)]:
        demo.press(preset)
        assert np.sum(tip(demo.product) ** 2) == approx(squared)
    for preset in demo.presets:
        demo.press(preset)
        long, short = map(tip, demo.half_axes)
        radii = np.hypot(demo.ellipse.x, demo.ellipse.y)
        assert np.linalg.norm([long, short], axis=1) == approx([radii.max(), radii.min()], abs=0.05)
        assert long @ short == approx(0, abs=1e-9)


def test_circle_to_ellipse_is_degenerate_for_equal_columns():
    demo = CircleToEllipse()
    drag(demo, 1, (0, 5), (3, 4))
    assert demo.values["second"] == (3, 4) and extract_numbers(demo.text)[-1] == 0
    assert_allclose(4 * demo.ellipse.x, 3 * demo.ellipse.y, atol=1e-9)


def test_dragging_turns_theta_and_keeps_the_ellipse_in_the_frame():
    demo = CircleToEllipse(angle=0)
    drag(demo, 0, (1, 0), (0, 1))
    assert demo.values["angle"] == 90 and tip(demo.product) == approx([0, 5])
    drag(demo, 1, (3, 4), (9, 0))
    drag(demo, 1, (0, 5), (9, 0))
    assert 8 < demo.ellipse.x.max() < 9


def test_worked_svd_example_matches_demo():
    U, s, Vt = np.linalg.svd(X)
    assert np.linalg.norm([*map(tip, CircleToEllipse().half_axes)], axis=1) == approx(s)
    assert_allclose(X.T @ X, [[25, 20], [20, 25]])
    assert s**2 == approx([45, 5]) and np.linalg.cond(X) == approx(3)
    assert_allclose(np.abs(U), np.array([[1, 3], [3, 1]]) / np.sqrt(10))
    assert_allclose(s[0] * np.outer(U[:, 0], Vt[0]), [[1.5, 1.5], [4.5, 4.5]])
    assert_allclose(s[1] * np.outer(U[:, 1], Vt[1]), [[1.5, -1.5], [-0.5, 0.5]])


def test_qr_by_hand():
    Q, R = np.linalg.qr(X)
    Q = Q * np.sign(np.diag(R))
    assert_allclose(Q, [[0.6, -0.8], [0.8, 0.6]])
    assert X[:, 1] - 4 * Q[:, 0] == approx([-2.4, 1.8])
    assert Q.T @ [3, 9] == approx([9, 3]) and qr_fit(X, np.array([3, 9])) == approx([1, 1])


def test_a_hundredfold_condition_costs_qr_two_digits_and_the_others_four():
    def by_inverse(X, y):
        return np.linalg.inv(X.T @ X) @ (X.T @ y)

    draws = np.random.default_rng(0).standard_normal((100, 2, 50))
    for fit, digits in [(qr_fit, 2), (normal_equation, 4), (by_inverse, 4)]:
        errors = []
        for gap in (1e-2, 1e-4, 1e-6):
            tables = [np.column_stack([a, a + gap * b]) for a, b in draws]
            errors.append(np.mean([np.abs(fit(A, A @ [1, 2]) - [1, 2]).max() for A in tables]))
        assert np.diff(np.log10(errors)) == approx([digits, digits], abs=0.5)


def test_only_the_scaled_rank_ignores_units():
    tiny = X * [1, 1e-17]
    assert (scaled_rank(tiny), np.linalg.matrix_rank(tiny)) == (2, 1)


def test_the_pseudoinverse():
    tall = np.vstack([X, [1, 2]])
    assert_allclose(pseudoinverse(tall), np.linalg.inv(tall.T @ tall) @ tall.T)
    x = np.array([-1.0, 0.0, 1.0])  # question A of the exercises
    assert pseudoinverse(np.column_stack([x, 10 * x])) @ x == approx([1 / 101, 10 / 101])


def test_the_quiz(accepts):
    assert accepts("stretch of a diagonal matrix", np.linalg.norm(np.diag([2, -7]), 2))
    thin = np.diag([100, 0.001])
    assert accepts("digits left", 16 - np.log10(np.linalg.cond(thin.T @ thin)))
    assert accepts("corner of R", abs(np.linalg.qr([[2, 7], [0, 3], [0, 4]]).R[1, 1]).round(9))
