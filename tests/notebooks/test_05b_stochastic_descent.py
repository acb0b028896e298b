"""The claims of chapter 5b that none of its cells prints."""

import re
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import SGDRegressor

from course_lib import datasets, gradient_descent
from course_lib.demos.decay import DecayAndNoise
from course_lib.textbook import decay
from course_lib.textbook.descent import descend, gradient
from course_lib.textbook.loss import add_intercept, cost
from course_lib.textbook.scaling import curvature_range, standardize
from course_runtime.checker.registry import COURSE

HOUSES, AMES = datasets.toy_houses(), datasets.ames()
X = add_intercept(standardize(HOUSES.features)[0])


@pytest.fixture(scope="module")
def noisy():
    return DecayAndNoise()


def place_of(mark):
    return np.append(mark.x, mark.y)


@settings(derandomize=True, deadline=None, max_examples=20)
@given(st.integers(1, 120), st.floats(0, 1), st.integers(0, 100))
def test_the_textbook_loops_take_the_steps_of_the_library(size, k, seed):
    path = decay.minibatch_descent(X, HOUSES.y, 0.1, k, size, 2, np.random.default_rng(seed))
    options = {"batch_size": size, "seed": seed, "stop": "none"}
    assert np.allclose(path, gradient_descent(X, HOUSES.y, 0.1, k, len(path) - 1, **options).path)


def test_steps_of_one_over_t_give_the_mean_after_every_epoch():
    prices = np.array([2.0, 6, 4])
    path = decay.minibatch_descent(np.ones((3, 1)), prices, 1, 1, 1, 3, np.random.default_rng(0))
    assert np.allclose(path[3::3], prices.mean())


def test_the_main_demo_shows_what_the_real_loop_does(drawn, noisy):
    drawn(noisy, seed=5, batch_size=7, noise=20, alpha_0=0.5, k=0.03)
    y, theta = noisy.Z @ noisy.truth + 20 * noisy.unit_noise, np.zeros(2)
    for t, places in enumerate(noisy.ranks[:, np.random.default_rng(5).permutation(100)]):
        rows = places < 7
        theta = theta - decay.learning_rate(0.5, 0.03, t) * gradient(noisy.Z[rows], y[rows], theta)
    assert np.allclose(place_of(noisy.marker), theta)
    lowest = cost(noisy.Z, y, np.linalg.lstsq(noisy.Z, y)[0])
    assert noisy.decayed[1].y[-1] == pytest.approx(cost(noisy.Z, y, theta) - lowest)


def extract_verdict(readout):
    """Return the first clause of a `DecayAndNoise` readout, which classifies the run."""
    return re.split(r"[:.] ", readout)[0]


@pytest.fixture(scope="module")
def verdicts(drawn, noisy):
    """The verdict of one reference run per outcome, after verifying that outcome on the curves."""

    def run_reference(preset=None, **values):
        verdict = extract_verdict(drawn(noisy, preset, **values))
        decayed, fixed = (curves[1].y for curves in (noisy.decayed, noisy.fixed))
        return verdict, decayed[-50:].mean(), fixed[-50:].mean(), fixed[0]

    found = {}
    found["settling"], decayed, fixed, initial = run_reference()
    assert decayed < fixed / 2
    found["noise floor"], decayed, fixed, initial = run_reference("k = 0.0001")
    assert decayed == pytest.approx(fixed, rel=0.1)
    found["stalled"], decayed, fixed, initial = run_reference("k = 3")
    assert decayed > max(fixed, initial / 40)
    found["slowed"], decayed, fixed, initial = run_reference("No noise")
    assert 2 * fixed < decayed < initial / 1000
    found["rescued"], decayed, fixed, initial = run_reference("Full batch", alpha_0=1.6)
    assert decayed < initial < fixed / 10
    assert len(set(found.values())) == len(found)
    return found


@pytest.mark.parametrize(
    ("preset", "outcome"),
    [
        (None, "settling"),
        ("k = 0.0001", "noise floor"),
        ("k = 3", "stalled"),
        ("One row a step", "settling"),
        ("No noise", "slowed"),
        ("Full batch", "slowed"),
    ],
)
def test_decay_and_noise_preset_has_same_verdict_for_any_seed(
    drawn, noisy, verdicts, preset, outcome
):
    found = {extract_verdict(drawn(noisy, preset, seed=seed)) for seed in range(2, 14)}
    assert found == {verdicts[outcome]}


def test_decay_and_noise_classifies_runs_away_from_presets(drawn, noisy, verdicts):
    assert extract_verdict(drawn(noisy, k=0.2)) == verdicts["settling"]
    assert extract_verdict(drawn(noisy, k=10, alpha_0=1)) == verdicts["stalled"]
    for seed in range(2, 14):
        readout = drawn(noisy, "Full batch", alpha_0=1.6, seed=seed)
        assert extract_verdict(readout) == verdicts["rescued"]


def test_noise_floor_requires_both_batch_and_label_noise(drawn, noisy):
    for preset, misses_truth in [("Full batch", True), ("No noise", False)]:
        drawn(noisy, preset)
        assert noisy.fixed[1].y[-50:].mean() < 1e-6
        assert (np.linalg.norm(place_of(noisy.minimum) - noisy.truth) > 1) == misses_truth


def test_decay_and_noise_gives_no_noise_verdict_without_noise(drawn, noisy, verdicts):
    for quiet, k, alpha_0, step in product(
        ["Full batch", "No noise"], [1e-4, 0.03, 3], [0.02, 0.2, 1.2], [3, 30, 200]
    ):
        readout = drawn(noisy, quiet, k=k, alpha_0=alpha_0, step=step)
        assert extract_verdict(readout) not in (verdicts["settling"], verdicts["noise floor"])


def test_decay_and_noise_uses_student_schedule(drawn, noisy, verdicts):
    own = DecayAndNoise(schedule=lambda alpha_0, k, t: alpha_0 / (1 + k * t))
    assert own.text == drawn(noisy)
    own.own_function = lambda alpha_0, k, t: alpha_0 + k * t
    assert extract_verdict(drawn(own)) not in verdicts.values()
    assert own.decayed[1].y[-1] > own.decayed[1].y[0]
    own.own_function = lambda alpha_0, k, t: alpha_0 / (1 + k) ** t
    assert extract_verdict(drawn(own, k=0.02)) == verdicts["settling"]
    assert extract_verdict(drawn(own, k=0.3)) == verdicts["stalled"]


def test_the_figures_about_ames():
    scaled = add_intercept(standardize(AMES.features)[0])
    assert curvature_range(scaled)[0] == pytest.approx(0.76, abs=0.005)
    assert 0.3 * curvature_range(scaled)[0] == pytest.approx(0.23, abs=0.005)
    lowest = cost(scaled, AMES.y, np.linalg.lstsq(scaled, AMES.y)[0])
    assert np.sqrt(2 * lowest) == pytest.approx(47_000, abs=500)


@pytest.mark.parametrize("size", [1, 3, 7])
def test_the_noise_of_a_batch_by_brute_force(size):
    rows, y, theta = X[:7], HOUSES.y[:7], np.ones(3)
    batches = [list(batch) for batch in combinations(range(7), size)]
    misses = [gradient(rows[b], y[b], theta) - gradient(rows, y, theta) for b in batches]
    formula = COURSE.find("batch_noise").reference(rows, y, theta, size)
    assert formula == pytest.approx(np.sum(np.square(misses)) / len(batches))


@pytest.mark.parametrize(("alpha", "size"), [(0.2, 1), (0.1, 1), (0.2, 4)])
def test_noise_floor_variance_matches_formula(alpha, size):
    rng, thetas = np.random.default_rng(1), np.zeros(10_000)
    for _ in range(50):  # each entry of `thetas` is an independent run that estimates a mean
        thetas -= (
            alpha * gradient(np.ones((size, 1)), rng.normal(size=(size, 10_000)), thetas[None])[0]
        )
    assert np.mean(thetas**2) == pytest.approx(alpha / (2 - alpha) / size, rel=0.05)


def test_one_epoch_reaches_the_floor_and_a_smaller_rate_or_larger_batch_lowers_it():
    lowest = cost(X, HOUSES.y, np.linalg.lstsq(X, HOUSES.y)[0])

    def heights(alpha, size):
        runs = (
            decay.minibatch_descent(X, HOUSES.y, alpha, 0, size, 8, np.random.default_rng(seed))
            for seed in range(30)
        )
        costs = [[cost(X, HOUSES.y, theta) for theta in path[:: 100 // size]] for path in runs]
        return np.median(costs, axis=0)[1:] - lowest

    floor = heights(0.3, 5)
    assert floor.min() > 0.5 and floor.max() < 1.5
    assert max(heights(0.15, 5)[-1], heights(0.3, 10)[-1]) < 0.7 * floor[-1]


@pytest.mark.slow
def test_the_runs_on_ames_are_typical_of_thirty_seeds():
    Z, y = standardize(AMES.features)[0], AMES.y
    scaled, seeds = add_intercept(Z), range(30)
    best, H = np.linalg.lstsq(scaled, y)[0], scaled.T @ scaled / len(y)

    def off(path):
        return np.sqrt(np.sum((path - best) @ H * (path - best), axis=-1))

    def run(alpha_0, k, epochs, seed):
        rng = np.random.default_rng(seed)
        return off(decay.minibatch_descent(scaled, y, alpha_0, k, 32, epochs, rng))

    for k in (0, 0.1, 3):
        ends = [run(0.3, k, 10, seed)[-92:].mean() for seed in seeds]
        assert ends[1] == pytest.approx(np.median(ends), rel=0.2)
    shuffled = [run(0.1, 0, 1, seed)[-1] for seed in seeds]
    assert shuffled[1] == pytest.approx(np.median(shuffled), rel=0.2) and max(shuffled) < 30_000
    models = [SGDRegressor(penalty=None, random_state=seed).fit(Z, y) for seed in seeds]
    ends = [off(np.append(model.intercept_, model.coef_)) for model in models]
    assert ends[2] == pytest.approx(np.median(ends), rel=0.2)
    assert (models[0].power_t, models[0].n_iter_no_change) == (0.25, 5)


def test_waiting_three_epochs_stops_the_toy_run_after_the_fifth():
    path = decay.minibatch_descent(X, HOUSES.y, 0.3, 0, 5, 8, np.random.default_rng(0))
    costs = [cost(X, HOUSES.y, theta) for theta in path[::20]]
    assert COURSE.find("patient_stop").reference(costs, 3, 0) == (5, 2)


def test_the_answers_that_are_numbers(accepts):
    step = descend(np.ones((1, 1)), np.array([6.0]), np.array([4.0]), 0.5, 1)[-1]
    assert accepts("one SGD step", step.item())
    path = decay.minibatch_descent(X, HOUSES.y, 0.6, 0.1, 10, 2, np.random.default_rng(0))
    assert accepts("rate after epochs", decay.learning_rate(0.6, 0.1, len(path) - 1))
