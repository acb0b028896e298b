"""The claims of primer A's first page that none of its cells prints."""

import numpy as np
from pytest import approx

from course_lib.demos.linear_algebra import ReachAPoint, TurnTheAxes
from tests.message_data import assert_contains, mask_numbers


def tip(line):
    return np.array([line.x[-1], line.y[-1]])


def test_reach_a_point_spans_plane_only_with_independent_vectors(drag):
    demo = ReachAPoint()
    assert tip(demo.dot) == approx([3, 3])
    drag(demo, (3, 3), demo.star)
    assert (demo.values["theta_0"], demo.values["theta_1"]) == (-1, -2)
    assert tip(demo.dot) == approx(demo.star)
    on_target = mask_numbers(demo.text)
    demo.set(theta_0=-2)
    assert mask_numbers(demo.text) != on_target
    assert not np.isfinite(demo.span.x).any()
    for corner in [(5.5, 3.9), (-5.5, 3.9), (5.5, -3.9), (-5.5, -3.9)]:
        drag(demo, tip(demo.dot), corner)
        assert tip(demo.dot) == approx(corner, abs=0.16)
    demo.press("x₁ = (−2, −1)")
    drag(demo, tip(demo.dot), demo.star)
    x, y = tip(demo.dot)
    assert x == approx(2 * y) and x < 0 and np.isfinite(demo.span.x).any()


def test_combinations(accepts):
    rooms = np.array([[1, 2, 3], [2, 2, 4], [3, 4, 7]])
    assert not np.any(rooms @ [1, 1, -1]) and np.linalg.matrix_rank(rooms[:, :2]) == 2
    pairs = [(1, 0), (1, 1)], [(1, -2), (-3, 6)], [(1, 2, 3), (2, 4, 5)]
    assert [np.linalg.matrix_rank(pair) for pair in pairs] == [2, 1, 2]
    weights = np.linalg.solve(np.column_stack([(1, 1), (1, -1)]), [1, 5])
    assert weights[0] == approx(3) and accepts("missing weight", weights[1])


def test_products_and_transposes(accepts):
    A, X = np.array([[1, 2], [3, 4]]), np.array([[1, 1], [1, 2], [1, 3]])
    assert (A @ [[0, 1], [1, 0]]).tolist() == [[2, 1], [4, 3]]
    assert accepts("entry of a product", (A @ A)[0, 1])
    assert np.sum((X @ [1, 1]) ** 2) == 29 and list(X.T @ X @ [1, 1]) == [9, 20]
    X = np.column_stack([(1, 0, 3), (3, 1, 1)])
    assert accepts("dot products of columns", (X.T @ X)[0, 1])


def test_the_parts_of_u_and_the_drills_on_length(accepts):
    demo = TurnTheAxes()
    assert tip(demo.parts[0]) == approx([2.08, 1.56], abs=1e-4)
    assert tip(demo.parts[1]) == approx([-1.08, 1.44], abs=1e-4)
    assert tip(demo.arrows[0].line) * tip(demo.arrows[1].line) == approx([-0.48, 0.48], abs=1e-4)
    assert accepts("component", np.dot([5, 10], [3, 4]) / np.hypot(3, 4))
    assert accepts("other coordinate", 13 * np.sin(np.arccos(5 / 13)))


def test_turn_the_axes_preserves_sum_of_squares(drag):
    demo = TurnTheAxes()
    for angle in range(0, 361, 15):
        demo.set(angle=angle)
        assert sum(tip(part) @ tip(part) for part in demo.parts) == approx(10)
    for preset, expected in {"0°": (1, 3), "v₀ along u": (3.16, 0), "135°": (1.41, -2.83)}.items():
        demo.press(preset)
        assert_contains(demo.text, *expected)
    drag(demo, tip(demo.arrows[0].line), (0, -1))
    assert demo.values["angle"] == 270
