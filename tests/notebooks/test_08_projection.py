"""The counterexamples of chapter 8, and the claims that none of its cells prints."""

from itertools import combinations
from math import comb

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import course_lib
from course_lib import datasets
from course_lib.demos.projection import (
    PickColumns,
    ShadowOnAPlane,
    TurnTheLine,
    subset_errors,
    twelve_sensors,
    two_groups,
)
from course_lib.textbook.greedy import greedy
from course_lib.textbook.projection import (
    brute_force,
    explained_energy,
    projector,
    reconstruction_error,
    svd_floor,
)
from tests.message_data import assert_contains, assert_raises_with, contains_value, extract_numbers


def press(demo, grip, x, y):
    demo.picture()
    [place] = demo.grips[grip].box.place(np.array([x], float), np.array([y], float))
    demo.point({"grip": grip, "at": place, "first": True})


def test_the_pseudoinverse_is_not_the_projector():
    X, y = np.array([[1.0, 1], [1, 2], [1, 3]]), np.array([2.0, 3, 5])
    pseudoinverse, P = np.linalg.solve(X.T @ X, X.T), projector(X)
    assert_allclose(pseudoinverse, np.linalg.pinv(X), atol=1e-12)
    assert (pseudoinverse.shape, P.shape) == ((2, 3), (3, 3))
    assert_allclose(6 * (y - P @ y), [1, -2, 1])
    assert_allclose(pseudoinverse @ y, [1 / 3, 3 / 2])


def test_plain_qr_flatters_a_dependent_subset():
    A = np.array([[1.0, 2, 0], [0, 0, 1], [0, 0, 0]])
    assert np.sum(A**2) - explained_energy(A, [0, 1]) == pytest.approx(0)
    assert reconstruction_error(A, [0, 1]) == pytest.approx(1)
    assert course_lib.reconstruction_error(A, [0, 1]) == pytest.approx(1)
    assert course_lib.explained_energy(A, [0, 1]) == pytest.approx(5)


@settings(derandomize=True, deadline=None, max_examples=25)
@given(seed=st.integers(0, 10**6), m=st.integers(4, 9), k=st.integers(1, 3))
def test_the_identities_of_projection(seed, m, k):
    A, S = np.random.default_rng(seed).standard_normal((m, 6)), list(range(k))
    P, error = projector(A[:, S]), reconstruction_error(A, S)
    assert_allclose([P @ P, P.T], [P, P], atol=1e-9)
    assert np.trace(P) == pytest.approx(k)
    assert error + explained_energy(A, S) == pytest.approx(np.sum(A**2))
    assert reconstruction_error(np.linalg.qr(A).R, S) == pytest.approx(error)
    assert reconstruction_error(A * [1000, 1, 1, 1, 1, 1], S) == pytest.approx(error)
    assert reconstruction_error(A, [*S, 5]) <= error and svd_floor(A, k) <= error


def test_projection_is_constant_until_columns_are_parallel():
    demo = ShadowOnAPlane()
    shadow = demo.shadows[1]
    for angle in (120, 60, 5, 1):
        demo.set(angle=angle)
        assert_allclose([*shadow.x, *shadow.y], demo.y[:2])
    demo.press("x₁ at 5°")
    assert_contains(demo.text, -17.80, 19.87)
    for preset in ("At the shadow", "x₁ at 90°", "x₁ at 0°"):
        demo.press(preset)
        total, to_projection, in_span = extract_numbers(demo.text)[:3]
        assert (total, in_span) == (to_projection, 0)
    assert_allclose([*shadow.x, *shadow.y], [2, 0])


def test_the_point_follows_the_pointer_in_either_panel():
    demo = ShadowOnAPlane()
    for grip, turn in [(0, -20), (0, 70), (1, 0)]:
        demo.set(theta_0=3, theta_1=-1, turn=turn)
        press(demo, grip, *demo.shadows[grip].x, *demo.shadows[grip].y)
        assert (demo.values["theta_0"], demo.values["theta_1"]) == (1, 2)
    demo.press("x₁ at 0°")
    press(demo, 1, 0.5, 2)
    assert_allclose([*demo.points[1].x, *demo.points[1].y], [0.5, 0])


def test_the_column_turns_by_its_tip_and_stops_at_the_nearer_end():
    demo = ShadowOnAPlane()
    for x, y, angle in [(0, 2, 90), (2, -0.5, 0), (-1, -0.2, 120), (2, 2, 45)]:
        press(demo, 2, x, y)
        assert demo.values["angle"] == angle


def test_the_line_turns_by_either_end_and_keeps_its_trace():
    demo = TurnTheLine()
    for x, y, angle in [(2, 2, 45), (2, -2, 135), (-2, -2, 45)]:
        press(demo, 0, x, y)
        assert demo.values["angle"] == angle
    assert demo.curves[0].x.tolist() == list(range(45, 136))


def test_pca_direction_mixes_groups_and_lda_direction_separates_them():
    demo = TurnTheLine()
    assert [demo.explained.argmax(), demo.gap.argmax()] == [
        p["angle"] for p in demo.presets.values()
    ]
    demo.press("37° (PCA)")
    assert_contains(demo.text, "81%", 0)
    demo.press("127° (LDA)")
    one, two = (group @ demo.directions[127] for group in demo.groups)
    assert "19%" in demo.text and one.min() > two.max()


def test_pick_columns_ranks_longest_columns_far_from_best():
    demo, A = PickColumns(), twelve_sensors(0.15)
    assert set(np.argsort(-np.sum(A**2, axis=0))[:4]) == {0, 4, 6, 10}
    assert_contains(demo.text, "[0, 4, 6, 10]", 204, 495)
    errors = [reconstruction_error(A, list(S)) for S in combinations(range(12), 4)]
    assert_allclose(subset_errors(0.15, 4), errors)
    assert sum(error < reconstruction_error(A, [0, 4, 6, 10]) for error in errors) == 203
    assert min(errors) < reconstruction_error(A, [0, 4, 6, 10]) / 5
    demo.press("The best four")
    assert_contains(demo.text, str(brute_force(A, 4)), 1, 495)
    assert_allclose(subset_errors(0, 4), 0, atol=1e-9)
    demo.press("No noise")
    assert_contains(demo.text, "[0, 4, 6, 10]", "0.00%")
    alike, varied = (np.linalg.lstsq(A[:, S], A)[0] for S in ([0, 4, 6, 10], [0, 5, 6, 8]))
    assert np.sum(alike**2) > 2 * np.sum(varied**2)


def test_pick_columns_click_toggles_column():
    demo = PickColumns()
    for j, columns in [(5, [4, 5, 6, 10]), (6, [4, 5, 10]), (4, [5, 10]), (1, [1, 5, 10])]:
        press(demo, 0, j, 20)
        assert str(columns) in demo.text and demo.values["k"] == len(columns)
    demo.set(k=4)
    assert len(set(demo.traces.chosen.x.round())) == 4
    duplicate_pick = PickColumns(first=4).text
    assert "[4, 6, 10]" in duplicate_pick and not contains_value(duplicate_pick, 495)  # no rank


def test_pick_columns_best_subset_narrowly_beats_greedy_at_high_noise():
    demo, A = PickColumns(noise=0.5, k=0), twelve_sensors(0.5)
    for j in brute_force(A, 4):
        press(demo, 0, j, 20)
    best, rival = (
        100 * reconstruction_error(A, method(A, 4)) / np.sum(A**2)
        for method in (brute_force, greedy)
    )
    assert best < rival < 1.01 * best
    assert_contains(demo.text, f"{best:.2f}%", f"{rival:.2f}%")


def test_the_sensors_fall_into_four_families():
    unit = (A := twelve_sensors(0.1)) / np.linalg.norm(A, axis=0)
    families = [np.flatnonzero(unit[:, j] @ unit > 0.8).tolist() for j in (0, 5, 6, 8)]
    assert families == [[0, 2, 4, 7, 10], [1, 5, 9], [6], [3, 8, 11]]


def test_the_surveyors_table():
    names = [name for name in datasets.ames_columns() if "year" not in name]
    houses = datasets.ames(*names).features
    assert houses.shape == (2930, 12)
    R = np.linalg.qr((houses - houses.mean(axis=0)) / houses.std(axis=0)).R
    one, pair, three = (brute_force(R, k) for k in (1, 2, 3))
    assert one[0] not in pair
    runner_up = min(reconstruction_error(R, [*one, j]) for j in range(12))
    assert 1 < runner_up / reconstruction_error(R, pair) < 1.01
    lost = np.sum((R - projector(R[:, three]) @ R) ** 2, axis=0) / len(houses)
    assert lost[names.index("second_floor_area")] < 0.02 and lost[names.index("lot_area")] > 0.85


def test_one_column_can_be_twice_the_floor():
    A = np.array([[1, 1], [0.1, -0.1]])
    assert reconstruction_error(A, [0]) / svd_floor(A, 1) == pytest.approx(2 / 1.01)


@pytest.mark.slow
def test_the_surveyors_answer_holds_on_most_halves_of_the_sales():
    names = [name for name in datasets.ames_columns() if "year" not in name]
    houses, same, not_nested = datasets.ames(*names).features, 0, 0
    answer = {"area", "first_floor_area", "garage_cars"}
    for seed in range(30):
        half = np.random.default_rng(seed).permutation(houses)[: len(houses) // 2]
        R = np.linalg.qr((half - half.mean(axis=0)) / half.std(axis=0)).R
        same += {names[j] for j in brute_force(R, 3)} == answer
        not_nested += brute_force(R, 1)[0] not in brute_force(R, 2)
    assert min(same, not_nested) >= 27


def test_the_formulas_for_pca_and_lda_find_the_demos_angles():
    one, two = two_groups()
    pca = np.linalg.svd(np.vstack([one, two]), full_matrices=False).Vh[0]
    lda = np.linalg.solve(np.cov(one.T) + np.cov(two.T), one.mean(axis=0) - two.mean(axis=0))
    assert [round(np.degrees(np.arctan2(y, x)) % 180) for x, y in (pca, lda)] == [37, 127]


def test_brute_force_rejects_search_that_would_take_millions_of_years():
    with assert_raises_with(ValueError, 100, 20, "select_columns"):
        course_lib.brute_force(np.eye(100), 20)
    years = comb(100, 20) / 1e6 / (3600 * 24 * 365)
    assert years == pytest.approx(17e6, rel=0.01)


def test_the_questions(accepts):
    small = np.array([[3.0, 0, 3], [0, 2, 2], [0, 0, 1]])
    assert accepts("keep column 1", round(reconstruction_error(small, [1]), 9))
    y, P = np.array([0, 4.0, 3]), projector(np.eye(3)[:, :2])
    assert_allclose(np.linalg.norm([y, P @ y], axis=1), [5, 4])
    assert accepts("length of the residual", np.linalg.norm(y - P @ y))
    assert accepts("floor of two", round(svd_floor(np.diag([5.0, 4, 3, 1]), 2), 9))
