"""The claims of chapter 7 that none of its cells prints."""

import numpy as np
from numpy.testing import assert_allclose
from pytest import approx
from sklearn.linear_model import SGDRegressor

import course_lib as lib
from course_lib import datasets
from course_lib.demos.solvers import CountTheWork
from course_lib.textbook.descent import descend, gradient
from course_lib.textbook.optimisers import descend_without_rows
from tests.message_data import assert_contains, mask_numbers

AMES = datasets.ames()
Z = lib.standardize(AMES.features)[0]


def test_count_the_work_reports_break_even_ratio_and_memory():
    demo = CountTheWork(m=1000, p=20, steps=1)
    assert demo.marker.y == approx([405_000, 80_000], rel=1e-3)
    demo.set(m=2000, p=200)
    assert_contains(demo.text, 53)
    demo.set(m=2930, p=5)
    assert_contains(demo.text, 1.3)
    for m in (100_000, 100_000_000):
        demo.set(m=m, p=4000, steps=1000)
        assert demo.marker.y[1] == approx(demo.marker.y[0], rel=0.05)
    for m in (100_000, 10_000_000, 100_000_000):
        demo.set(m=m, p=20)
        assert_contains(demo.text, 200)
    descent_slower = mask_numbers(demo.text)
    demo.press("p = 100,000")
    assert "80 GB" in demo.text and demo.marker.y[1] < demo.marker.y[0]
    demo.press("p = 4,000, T = 1 million")
    assert demo.marker.y[1] > demo.marker.y[0]
    demo.set(m=100_000_000, p=20, steps=1)
    assert demo.marker.y[1] < demo.marker.y[0] and mask_numbers(demo.text) != descent_slower


def test_count_the_work_drag_sets_feature_count(drag):
    demo = CountTheWork()
    drag(demo, (20, 1e6), (10_000, 1e6))
    assert demo.values["p"] == 10_000 and demo.marker.y[1] < demo.marker.y[0]


def test_lu_by_hand():
    X, y = lib.add_intercept([1.0, 2.0, 3.0]), np.array([2.0, 3.0, 5.0])
    assert_allclose(np.array([[1, 0], [2, 1]]) @ [[3, 6], [0, 2]], X.T @ X)
    assert_allclose(X.T @ y, [10, 23])
    assert_allclose(np.linalg.solve(X.T @ X, X.T @ y), [1 / 3, 1.5])


def test_lu_substitution_cost_is_negligible_in_demo_count():
    p = 1000
    right_sides = sum(2 * n for n in range(p))  # n entries change as each unknown is removed
    unknowns = sum(2 * n + 1 for n in range(p))  # n known terms to subtract, then one division
    assert right_sides + unknowns == approx(2 * p**2, rel=0.01)
    elimination = CountTheWork(m=10_000, p=p).marker.y[0] - 10_000 * p**2
    assert elimination == approx(sum(2 * n**2 for n in range(p)), rel=0.01)
    assert (right_sides + unknowns) / elimination == approx(0.003, rel=0.01)


def test_the_questions_on_work_and_memory(accepts):
    few, many = (np.ones((2, p)) for p in (500, 1500))
    assert accepts("three times the features", 2 * (many.T @ many).size / (few.T @ few).size)
    assert accepts("gigabytes", np.broadcast_to(0.0, (20_000, 20_000)).nbytes / 1e9)


def test_thirty_steps_are_six_times_the_operations():
    direct, descent = CountTheWork(m=20_000, p=20, steps=30).marker.y
    assert descent / direct == approx(6, abs=0.01)


def test_descent_without_the_rows_takes_the_same_path():
    houses = datasets.toy_houses()
    run = houses.X, houses.y, np.array([1.0, 2.0, 3.0]), 1e-4, 20
    assert_allclose(descend_without_rows(*run), descend(*run))


def compute_online_gradients(areas, prices, slopes):
    """Return the one-row gradient of each independent market, given one sale per market."""
    return len(areas) * gradient(np.diag(areas), prices, slopes)


def test_online_descent_tracks_slope_change_on_every_sample():
    rng = np.random.default_rng(1)
    areas = rng.uniform(50, 200, (600, 40))  # a column for each of 40 markets
    prices = np.repeat([2, 3], 300)[:, None] * areas + rng.normal(0, 20, areas.shape)
    path = [np.zeros(40)]
    for area, price in zip(areas, prices):
        path.append(path[-1] - 4e-6 * compute_online_gradients(area, price, path[-1]))
    assert np.abs(np.array(path[350:]) - 3).max() < 0.2
    assert_allclose((areas * prices).sum(axis=0) / (areas**2).sum(axis=0), 2.5, atol=0.06)


def test_sgd_regressor_comes_within_one_percent_on_any_shuffle():
    lowest = np.std(AMES.X @ np.linalg.lstsq(AMES.X, AMES.y)[0] - AMES.y)
    for seed in range(30):
        rng, model = np.random.default_rng(seed), SGDRegressor(penalty=None, shuffle=False)
        rows = np.concatenate([rng.permutation(len(Z)) for _ in range(5)])
        model.partial_fit(Z[rows], AMES.y[rows])
        assert np.sqrt(np.mean((model.predict(Z) - AMES.y) ** 2)) < 1.01 * lowest


def test_smaller_online_step_has_lower_variance_and_more_lag():
    rng = np.random.default_rng(2)
    areas = rng.uniform(50, 200, (600, 40))
    prices = np.repeat([2, 3], 300)[:, None] * areas + rng.normal(0, 20, areas.shape)
    path = [np.full((2, 40), 2.0)]
    for area, price in zip(areas, prices):
        gradients = [compute_online_gradients(area, price, slopes) for slopes in path[-1]]
        path.append(path[-1] - np.array([[4e-6], [4e-7]]) * gradients)
    usual, smaller = np.std(path[:300], axis=0)
    assert np.all(smaller < usual) and np.all(path[350][1] < path[350][0] - 0.5)


def test_one_online_step_by_hand():
    path = descend(np.array([[100.0]]), np.array([300.0]), np.array([2.0]), 0.000004, 1)
    assert path[-1] == approx([2.04])


def test_blocks_by_hand():
    X, y = lib.add_intercept([1.0, 2.0, 3.0]), np.array([2.0, 3.0, 5.0])
    table = np.column_stack([X, y])
    assert_allclose(X[:2].T @ table[:2], [[2, 3, 5], [3, 5, 8]])
    assert_allclose(X[2:].T @ table[2:], [[1, 3, 5], [3, 9, 15]])
    assert np.broadcast_to(0.0, (100_000_000, 20)).nbytes == 16e9


def test_the_questions_on_tall_tables(accepts):
    direct, step = CountTheWork(m=1_000_000, p=400, steps=1).marker.y
    assert accepts("steps for the same work", direct / step)
    sizes = [(1_000_000, 2000), (500_000, 2000), (1_000_000, 1000)]
    whole, *halves = (CountTheWork(m=m, p=p).marker.y[0] for m, p in sizes)
    assert np.array(halves) / whole == approx([0.5, 0.25], abs=0.01)
