"""The claims of chapter 1 that none of its cells prints."""

import numpy as np
import pytest
from scipy.special import huber
from sklearn.metrics import mean_squared_error, root_mean_squared_error

from course_lib import datasets
from course_lib.demos.loss import ChaseTheOutlier, FitALine, TruthAndEstimate
from course_lib.textbook.loss import cost
from course_lib.textbook.validation import rmse
from course_runtime.checker.registry import COURSE
from tests.message_data import extract_numbers


def test_the_sizes_of_the_data():
    assert len(datasets.ames().y) == 2930
    assert len(datasets.toy_houses().y) == 100 and 50 < 120 < datasets.toy_houses().X[:, 1].max()


def test_fit_a_line_cost_is_lower_along_flat_direction():
    demo, costs = FitALine(), {}
    for preset in demo.presets:
        demo.press(preset)
        costs[preset] = extract_numbers(demo.text)[0]
    assert costs["Best fit"] < costs["Along the valley"] < costs["Too steep"] / 10


def test_without_the_square_the_contours_are_straight_and_the_readout_objects():
    demo = FitALine(cost=lambda X, y, theta: np.mean(X @ theta - y) / 2)
    across, up = (np.diff(v.reshape(-1, 3))[:, 0] for v in (demo.contours.x, demo.contours.y))
    mean_area = datasets.toy_houses().X[:20, 1].mean()
    assert len(across) > 100 and "check(cost)" in demo.text
    assert across == pytest.approx(-mean_area * up, abs=1e-6)


def test_an_outlier_at_the_end_turns_the_line_and_one_in_the_middle_lowers_it():
    demo, turned = ChaseTheOutlier(), {}
    for preset in demo.presets:
        demo.press(preset)
        slope = np.polyfit(demo.houses.x, demo.houses.y, 1)[0]
        assert np.diff(demo.fit.y) / np.diff(demo.fit.x) == pytest.approx(slope)
        turned[preset] = abs(slope - demo.first_fit[1])
    assert turned["An end house"] > 5 * turned["A middle house"]


def test_the_end_of_the_line_follows_a_house_at_the_far_right():
    demo, ends = ChaseTheOutlier(), []
    for price in (100, 500):
        demo.set(**demo.move_house(260, price, 4))
        ends.append(demo.fit.y[-1])
    assert ends[1] - ends[0] > 400 / 3


def test_huber_cost_matches_worked_example():
    huber_cost = COURSE.find("huber_cost").reference
    assert huber_cost(np.ones((1, 1)), np.array([7.0]), np.zeros(1), 4) == huber(4, -7) == 20


def test_the_cloud_is_centred_tilted_and_halves_with_four_times_the_houses():
    demo, spread = TruthAndEstimate(), {}
    for noise, m in [(30, 10), (30, 40), (60, 10)]:
        demo.set(noise=noise, m=m)
        intercepts, slopes = demo.all_fits.x, demo.all_fits.y
        assert len(slopes) == 150 and abs(slopes.mean() - 2) < 3 * slopes.std() / 150**0.5
        assert np.corrcoef(intercepts, slopes)[0, 1] < -0.9
        spread[noise, m] = slopes.std()
    assert spread[30, 10] / spread[30, 40] == pytest.approx(2, rel=0.2)
    assert spread[60, 10] / spread[30, 10] == pytest.approx(2)


def test_half_the_miss_takes_about_four_times_the_houses_over_many_samples(accepts):
    rng = np.random.default_rng(0)
    areas, noise = rng.uniform(50, 200, (20_000, 50)), rng.normal(0, 30, (20_000, 50))

    def miss(m):
        centred = areas[:, :m] - areas[:, :m].mean(axis=1, keepdims=True)
        return np.std(np.sum(centred * noise[:, :m], axis=1) / np.sum(centred**2, axis=1))

    needed = next(m for m in range(10, 50) if miss(m) <= miss(10) / 2)
    assert accepts("halve the miss", needed) and 33 <= needed <= 37


def test_cost_along_any_direction_is_quadratic():
    X, y = np.array([[1, 1], [1, 2], [1, 3]]), np.array([2, 3, 5])
    e, steps = X @ [1, 1] - y, np.linspace(-2, 2, 9)

    def parabola(d):
        costs = [cost(X, y, 1 + s * d) for s in steps]
        return 6 * np.polyfit(steps, costs, 2)

    assert parabola(np.array([0, 1])) == pytest.approx([14, -6, 1])
    d = np.array([0.8, -0.6])
    assert parabola(d) == pytest.approx([np.sum((X @ d) ** 2), 2 * e @ X @ d, e @ e])


def test_the_answers_that_are_numbers(accepts):
    y, predicted = np.array([2, 3, 5]), 2 + np.array([1, 2, 3])
    mse = mean_squared_error(y, predicted)
    assert accepts("cost by hand", mse / 2) and mse / 2 == pytest.approx(0.33, abs=0.005)
    assert accepts("predict a price", np.dot([10, 2, -1], [1, 30, 5]))
    assert accepts("new units", mean_squared_error(10 * y, 10 * predicted) / mse)
    wrong = y + np.sqrt(54) * (predicted - y)
    assert mean_squared_error(y, wrong) / 2 == pytest.approx(18)
    assert accepts("typical error", root_mean_squared_error(y, wrong))


def test_mean_absolute_error_equals_rmse_only_for_equal_magnitudes():
    for errors, buggy in [([2, -2, 2, -2], 2), ([0, 0, 0, -4], 1)]:
        assert np.mean(np.sqrt(np.square(errors))) == buggy
        assert rmse(np.zeros(4), np.array(errors)) == 2
