"""The claims of chapter 7b that none of its cells prints."""

import numpy as np
import pytest
from pytest import approx
from sklearn.neural_network import MLPRegressor

import course_lib as lib
from course_lib import datasets
from course_lib.demos.solvers import CountTheWork, NameTheFault, OptimiserRace, optimiser_path
from course_lib.textbook.descent import numerical_gradient
from course_lib.textbook.optimisers import adam_step, momentum_step, rmsprop_step
from course_runtime.paths import MATERIAL
from tests.message_data import assert_contains, extract_numbers

AMES = datasets.ames()
Z = lib.standardize(AMES.features)[0]
CURVATURES = np.array([1.0, 100.0])


def examine(features, y=AMES.y, **settings):
    return lib.gradient_descent(lib.add_intercept(features), y, max_iters=2000, **settings)


def test_two_momentum_steps(accepts):
    theta = velocity = 0.0
    for grad in (4, 2):
        theta, velocity = momentum_step(theta, velocity, grad, 0.1, 0.5)
    assert accepts("two momentum steps", -theta)


def test_rmsprop_and_adam_by_hand():
    square, rows = 0.0, []
    for _ in range(200):
        moved, square = rmsprop_step(0.0, square, CURVATURES, 1.0)
        rows.append([*square, *np.sqrt(square), *-moved])
    assert rows[0] == approx([0.1, 1000, 0.316, 31.6, 3.16, 3.16], rel=2e-3)
    assert rows[1] == approx([0.19, 1900, 0.436, 43.6, 2.29, 2.29], rel=2e-3)
    assert rows[-1] == approx([1, 10000, 1, 100, 1, 1])

    mean = square = 0.0
    for t, average, share in [(1, 5, 0.1), (2, 9.5, 0.19)]:
        moved, mean, square = adam_step(0.0, mean, square, 50.0, t, 1.0)
        assert (mean, mean / share, moved) == approx((average, 50, -1))
    assert adam_step(0.0, 0.0, 0.0, np.array([1000.0, 1.0]), 1, 1.0)[0] == approx([-1, -1])


@pytest.mark.parametrize(
    ("gradients", "velocities", "limit"),
    [([1, 1], [1, 1.9, 2.71], 10), ([1, -1], [1, -0.1, 0.91], 1 / 1.9)],
)
def test_velocities_by_hand(gradients, velocities, limit):
    seen = [0.0]
    for grad in gradients * 100:
        seen.append(momentum_step(0.0, seen[-1], grad, 1.0)[1])
    assert seen[1:4] == approx(velocities) and abs(seen[-1]) == approx(limit)


def test_the_limit_and_the_best_rate_of_momentum():
    def gaps(alpha, beta):
        return np.linalg.norm(
            optimiser_path("momentum", np.diag([1, 0.01]), np.ones(2), alpha, beta, 300), axis=1
        )

    assert gaps(2.99, 0.5)[-1] < 1 < gaps(3.01, 0.5)[-1]
    tuned = gaps((1 + 9 / 11) ** 2, (9 / 11) ** 2)
    assert tuned[-1] / tuned[-2] == approx(9 / 11, rel=0.01)


def test_adaptive_steps_mend_units_but_not_a_tilt():
    demo = OptimiserRace()

    def distances(preset="Reset", **values):
        demo.press(preset)
        demo.set(**values)
        return np.array([np.hypot(path.x[-1], path.y[-1]) for path in demo.paths])

    for name in ("momentum", "RMSProp", "Adam"):
        straight, tilted = (distances(f"Adam, tilt {n}°", optimiser=name) for n in (0, 30))
        assert straight[0] > 4.4 and tilted[0] == approx(straight[0])
        if name == "momentum":
            assert straight[1] > 4.4 and tilted[1] == approx(straight[1])
        else:
            assert straight[1] < 0.2 and tilted[1] > 4.5 / 2
    assert distances(beta=0.0)[1] > 2 and distances(beta=0.87)[1] < 0.1
    distances("β = 0.98")
    assert demo.paths[1].x.max() > 2


def test_optimizer_race_starts_both_paths_at_dragged_point(drag):
    demo = OptimiserRace()
    drag(demo, (0, 0), (2, -3))
    for path in demo.paths:
        assert (path.x[0], path.y[0]) == approx((2, -3), abs=0.01)
    along = np.array([np.sqrt(3) / 2, 1 / 2])
    end = (1 - 0.5 / 100) ** 80 * (along @ [2, -3]) * along  # plain descent, in closed form
    assert (demo.paths[0].x[-1], demo.paths[0].y[-1]) == approx(end, abs=0.01)
    assert extract_numbers(demo.text)[-1] == approx(np.linalg.norm(end), abs=0.01)


def test_momentum_is_over_ten_times_as_quick_on_the_floors():
    sales = datasets.ames("area", "first_floor_area", "second_floor_area", "rooms", "age")
    X = lib.add_intercept(lib.standardize(sales.features)[0])
    plain, momentum = (
        lib.gradient_descent(X, sales.y, tol=1e-4, optimizer=name) for name in ("plain", "momentum")
    )
    assert plain.converged and plain.steps > 10 * momentum.steps
    assert lib.gradient_descent(X, sales.y, tol=1e-4, max_iters=8000, optimizer="rmsprop").converged

    adam, rmsprop = (
        lib.gradient_descent(X, sales.y, k=0, tol=1e-4, max_iters=8000, optimizer=name)
        for name in ("adam", "rmsprop")
    )
    assert momentum.steps < adam.steps < plain.steps and not rmsprop.converged

    flattest, *_, steepest = np.linalg.eigvalsh(X.T @ X / len(X))
    root = np.sqrt(steepest / flattest)
    beta = ((root - 1) / (root + 1)) ** 2
    best = {"beta": beta, "alpha_0": (1 + beta**0.5) ** 2 / steepest}
    tuned = lib.gradient_descent(X, sales.y, tol=1e-4, optimizer="momentum", **best)
    assert (round(root**2), round(tuned.steps, -2)) == (738, 200)


def test_name_the_fault_run_is_fixed_by_exactly_one_diagnosis():
    demo = NameTheFault()
    diagnoses = demo.controls[1].options[1:]
    cases = [("jagged", 2), ("crawls", 1), ("grows", 0), ("singular", 4), ("plateaus", 3)]
    for run_number, (symptom, correct_index) in enumerate(cases, 1):
        for index, diagnosis in enumerate(diagnoses):
            readout = demo.draw(run_number, diagnosis)
            remaining_symptom = demo.treated[run_number - 1][diagnosis][2]
            assert remaining_symptom == (None if index == correct_index else symptom)
            assert_contains(readout, remaining_symptom or diagnosis)
    demo.press("Run 2, smaller step")
    assert demo.after.y[-1] > demo.before.y[-1]
    demo.press("Run 4")
    assert demo.second.y[-1] - demo.first.y[-1] > 400
    assert demo.before.y[-1] < 1e-10 and np.all(np.diff(demo.before.y) < 0)
    for number, ratio in [(2, 0.8), (5, 0.25)]:
        demo.press(f"Run {number}")
        falls = np.diff(np.log(demo.before.y))
        assert falls[-1] / falls[50] == approx(ratio, abs=0.1)  # a straight line has 1


def test_name_the_fault_clears_diagnosis_when_run_changes():
    no_diagnosis, diagnosis, *_ = NameTheFault.controls[1].options
    demo = NameTheFault(diagnosis=diagnosis)
    assert len(demo.after.y) > 0
    demo.set(patient=2)
    assert demo.values["diagnosis"] == no_diagnosis and len(demo.after.y) == 0


def test_the_runs_to_repair():
    source = (MATERIAL / "notebooks/src/07b_better_steps.py").read_text("utf-8")
    folded = source.split("```python")[1].split("```")[0].replace("\n# ", "\n")
    runs = dict(globals(), ames=AMES, add_intercept=lib.add_intercept)
    exec(folded, runs)
    assert [runs[name].symptom for name in "ABCD"] == ["grows", "plateaus", "jagged", "singular"]

    momentum = examine(Z, optimizer="momentum", beta=0.5, alpha_0=1.0)
    assert momentum.symptom is None and momentum.limit == approx(2.41, abs=0.005)

    scaled, mean, std = lib.standardize(datasets.ames("area", "year_built").features)
    assert (round(mean[1], -1), round(std[1])) == (1970, 30) and examine(scaled).symptom is None

    early = examine(Z, AMES.y / 1e6, alpha_0=0.01, stop="loss_change")
    assert early.path[-1, 0] < 0.96 * AMES.y.mean() / 1e6
    assert examine(Z, AMES.y / 1e6, alpha_0=0.01).symptom is None

    batches = {"alpha_0": 0.5, "batch_size": 293, "stop": "none"}
    symptoms = [examine(Z, k=k, **batches).symptom for k in (0, 0.1, 5)]
    assert symptoms == ["jagged", None, "plateaus"]

    garages = datasets.ames("garage_cars").features.clip(0, 3) == [1, 2, 3]
    assert examine(np.column_stack([Z, garages])).symptom is None


def steps_to_arrive(name, curvatures, alpha, beta):
    path = optimiser_path(name, np.diag(curvatures), np.ones(2), alpha, beta, 2000)
    return 1 + np.flatnonzero(np.linalg.norm(path, axis=1) > 1e-6)[-1]


def test_the_valley_by_hand():
    assert CountTheWork(m=100_000, p=100_000, steps=1).marker.y[1] == approx(40e9)
    assert round(steps_to_arrive("plain", CURVATURES, 0.01, 0), -2) == 1400
    assert steps_to_arrive("momentum", CURVATURES, 0.01, 0.9) < 300
    theta, velocity = np.ones(2), np.zeros(2)
    for across in [(0, 100), (-0.9, 90)]:
        theta, velocity = momentum_step(theta, velocity, CURVATURES * theta, 0.01)
        assert (theta[1], velocity[1]) == approx(across)


def test_a_hundred_times_the_condition_number_takes_about_ten_times_the_steps():
    steps = []
    for kappa in (100, 10_000):
        root_beta = (kappa**0.5 - 1) / (kappa**0.5 + 1)
        best = (1 + root_beta) ** 2 / kappa, root_beta**2
        steps.append(steps_to_arrive("momentum", [1, kappa], *best))
    assert steps[1] / steps[0] == approx(10, rel=0.2)


def test_rotation_puts_steep_curvature_in_both_gradient_entries():
    cos, sin = np.cos(np.pi / 6), np.sin(np.pi / 6)
    turn = np.array([[cos, sin], [-sin, cos]])
    assert turn[0] == approx([0.866, 0.5], abs=5e-4)
    start = np.ones(2) @ turn
    slope = numerical_gradient(lambda theta: CURVATURES @ (turn @ theta) ** 2 / 2, start, 1e-3)
    assert slope.round().tolist() == [-49, 87]


def test_only_rmsprop_ignores_the_size_of_the_cost():
    for name in ("plain", "momentum", "RMSProp"):
        small, large = (
            optimiser_path(name, size * np.diag(CURVATURES), np.ones(2), 0.01, 0.9, 20)
            for size in (1, 1000)
        )
        assert np.allclose(small, large) == (name == "RMSProp")


def test_the_linear_network_by_hand():
    def gradient(*w):
        return numerical_gradient(lambda w: (w.prod() - 1) ** 2, np.array(w, float), 1e-5)

    after = [2, 1] - 0.1 * gradient(2, 1)
    assert (*after, after.prod()) == approx((1.8, 0.6, 1.08))
    assert gradient(0, 2) == approx([-4, 0])


@pytest.mark.parametrize("seed_count", [2, pytest.param(20, marks=pytest.mark.slow)])
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_linear_network_matches_least_squares_only_with_scaled_target(seed_count):
    def rmse(unit, seed):
        settings = {"activation": "identity", "learning_rate_init": 0.01, "random_state": seed}
        network = MLPRegressor(hidden_layer_sizes=[1], **settings).fit(Z, AMES.y / unit)
        return np.sqrt(np.mean((unit * network.predict(Z) - AMES.y) ** 2))

    lowest = np.std(AMES.X @ lib.least_squares(AMES.X, AMES.y) - AMES.y)
    assert round(lowest, -3) == 47_000
    assert max(rmse(100_000, seed) for seed in range(seed_count)) < 1.01 * lowest
    assert rmse(1, 1) > 3 * lowest
