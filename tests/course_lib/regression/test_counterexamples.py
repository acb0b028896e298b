"""What is true in place of each tempting belief about regression."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pytest import approx
from sklearn.decomposition import PCA

import course_lib as lib
from course_lib import gradient_descent
from course_lib.regression.closed_form import descent_costs, descent_path
from course_lib.textbook import normal, scaling, shrinkage
from tests.message_data import assert_raises_with, mask_numbers


def test_the_toy_houses(raw):
    X, y = raw
    theta = lib.least_squares(X, y)
    assert_allclose(np.linalg.eigvalsh(X.T @ X / 100), [0.08295, 101.63, 16707.2], rtol=1e-4)
    assert_allclose(theta, [4.998573, 1.988609, -1.375981], atol=1e-6)
    assert lib.cost(X, y, theta) == approx(11.820898)
    variance = 200 * lib.cost(X, y, theta) / 97
    assert_allclose(
        np.sqrt(variance * np.linalg.inv(X.T @ X).diagonal()), [1.71, 0.011, 0.058], 0.04
    )


def test_no_step_is_safe_for_all_data(raw):
    limit = lib.step_limit(raw[0])
    assert limit == approx(1.197e-4, rel=1e-3)
    assert gradient_descent(*raw, 1.001 * limit).status == "diverged"
    assert gradient_descent(*raw, 0.999 * limit).status == "max_iters"
    costs = descent_costs(*raw, lib.learning_rate(0.01, 0.001, np.arange(100)))
    assert np.isinf(costs).argmax() == 69
    assert gradient_descent(*raw, 0.01, 0.001).status == "diverged"
    assert gradient_descent(*raw, 0.001, 0.001).status == "diverged"
    assert gradient_descent(*raw, 0.0001, 0.001).path[10_000, 0] == approx(0.085, abs=1e-3)


def test_decay_slows_a_safe_step_and_rescues_a_large_one(scaled):
    assert gradient_descent(*scaled, 0.01, 0.001, stop="loss_change").steps == 1607
    assert gradient_descent(*scaled, 0.01, stop="loss_change").steps == 1005
    assert gradient_descent(*scaled, 2.5).status == "diverged"
    assert gradient_descent(*scaled, 2.5, 0.1).status == "converged"


def test_the_batch_loss_ignores_row_order_and_cannot_zigzag(scaled):
    X, y = scaled
    run = gradient_descent(X, y, 1.8, max_iters=30, stop="none")
    assert_allclose(gradient_descent(X[::-1], y[::-1], 1.8).path[:31], run.path, atol=1e-9)
    best = lib.least_squares(X, y)
    values, vectors = np.linalg.eigh(X.T @ X / 100)
    excess = (1 - 1.8 * values) ** (2 * np.arange(31)[:, None]) @ (values * (best @ vectors) ** 2)
    assert_allclose(run.costs - lib.cost(X, y, best), excess / 2)
    assert np.all(np.diff(run.costs) < 0)
    assert np.all((run.path[1:, 0] - best[0]) * (run.path[:-1, 0] - best[0]) < 0)


def test_without_the_mean_alpha_is_divided_by_m(scaled):
    X, y = scaled
    assert_allclose(gradient_descent(X, y, 0.1).path[1], 0.1 / 100 * X.T @ y)


def test_shrinking_a_feature_helps_only_with_a_larger_step():
    rng = np.random.default_rng(0)
    X = lib.add_intercept(rng.uniform([0, 1], [300, 30], (100, 2)))
    y = X @ [5, 2, -1.5]

    def steps(X, alpha):
        errors = descent_path(X, y, np.full(600_000, alpha)) - lib.least_squares(X, y)
        distance = np.linalg.norm(errors, axis=1)
        return np.sum(distance > 1e-3 * np.abs(errors[0, 0]))

    shrunk, Z = X / [1, 100, 1], lib.standardize(X)[0]
    small, large = lib.step_limit(X) / 2, lib.step_limit(shrunk) / 2
    assert steps(shrunk, small) >= steps(X, small) > 10 * steps(shrunk, large)
    assert gradient_descent(Z, y, tol=1e-3).steps < 10


def test_centring_matters_and_a_large_condition_number_is_not_redundancy(raw, scaled):
    X, Z = raw[0], scaled[0]
    assert X[:, 1].std() / X[:, 2].std() == approx(5.2, abs=0.05)
    assert np.linalg.cond(X.T @ X) == approx(2.0e5, rel=0.01)
    assert np.corrcoef(X[:, 1:].T)[0, 1] == approx(-0.03, abs=0.005)
    assert np.linalg.cond(Z.T @ Z) == approx(1.07, abs=0.005)
    assert [finding.kind for finding in lib.diagnose(X).findings] == ["scale"]


def test_zeroing_the_ones_loses_the_intercept(raw):
    X, y = raw
    Z = np.column_stack([np.zeros(100), scaling.standardize(X[:, 1:])[0]])
    assert gradient_descent(Z, y).costs[-1] == approx(24974, abs=1)


def test_normal_equation_accepts_large_scale_and_rejects_large_offset(raw):
    X, y = raw
    theta, units = lib.least_squares(X, y), np.array([1, 1e12, 1])
    assert_allclose(normal.normal_equation(X * units, y) * units, theta)
    assert_allclose(lib.normal_equation(X * units, y) * units, theta)
    shifted = X + [0, 0, 1.7e9]
    assert lib.least_squares(shifted, y)[2] == approx(theta[2])
    [finding] = [f for f in lib.diagnose(shifted).findings if f.kind == "offset"]
    assert finding.columns == [2]
    with assert_raises_with(np.linalg.LinAlgError, finding.text):
        lib.normal_equation(shifted, y)
    assert lib.ridge(X * [1, 1, 0.01], y, 10)[2] * 0.01 != approx(lib.ridge(X, y, 10)[2], rel=0.5)


def test_singular_matrix_is_missed_by_textbook_solver_and_correlation():
    raised = 0
    for X in np.random.default_rng(0).standard_normal((100, 5, 10)):
        try:
            normal.normal_equation(X, np.ones(5))
        except np.linalg.LinAlgError:
            raised += 1
        with assert_raises_with(np.linalg.LinAlgError, 10, 5):
            lib.normal_equation(X, np.ones(5))
    assert raised < 20
    dummies = np.tile(np.eye(10), (3, 1))
    assert np.abs(np.corrcoef(dummies.T) - np.eye(10)).max() < 0.12
    assert lib.diagnose(lib.add_intercept(dummies)).findings[0].columns == list(range(11))


@pytest.mark.parametrize("stop", ["loss_change", "gradient_norm"])
def test_early_stop_on_flat_direction_is_reported_as_plateau(stop):
    X, y = np.diag([1, 0.001]), [1, 0.01]
    assert np.linalg.norm(lib.gradient(X, y, [1, 0])) == approx(5e-6)
    fooled = gradient_descent(X, y, tol=1e-5, stop=stop)
    assert (fooled.status, fooled.symptom) == ("converged", "plateaus")
    assert fooled.suggestions
    accurate = gradient_descent(np.eye(2), y, tol=1e-12, stop=stop)
    assert accurate.symptom is None
    assert not mask_numbers(fooled.message).startswith(mask_numbers(accurate.message))
    assert gradient_descent(X, y).status == "max_iters"


def test_ridge_must_leave_the_intercept_free(raw):
    X, y = raw
    slopes = [np.linalg.solve(X.T @ X + 10 * np.eye(3), X.T @ (y + c))[2] for c in (0, 1000)]
    assert slopes == approx([-1.32, 8.96], abs=0.005)
    assert_allclose(lib.ridge(X, y + 1000, 10), lib.ridge(X, y, 10) + [1000, 0, 0])


def test_the_pseudoinverse_is_not_the_projector(scaled):
    X = scaled[0]
    pseudoinverse = np.linalg.solve(X.T @ X, X.T)
    assert_allclose(shrinkage.pseudoinverse(X), pseudoinverse, atol=1e-14)
    P = X @ pseudoinverse
    assert_allclose(P @ P, P, atol=1e-14)


def test_wide_problems_have_a_shortest_solution_and_descent_finds_it():
    X, y = np.random.default_rng(0).standard_normal((5, 10)), np.arange(5.0)
    shortest = np.linalg.pinv(X) @ y
    assert_allclose(X @ shortest, y, atol=1e-13)
    assert_allclose(lib.least_squares(X, y), shortest)
    assert_allclose(gradient_descent(X, y).theta, shortest, atol=1e-5)


def test_rows_can_come_in_blocks(raw):
    X, y = raw
    blocks = zip(np.split(X, 10), np.split(y, 10))
    assert_allclose(lib.fit_by_blocks(blocks), lib.normal_equation(X, y))


def test_pca_drops_nothing_unless_told(raw):
    X, y = raw
    assert PCA().fit(X[:, 1:]).n_components_ == 2
    assert_allclose(lib.pca_regression(X, y, 2), lib.least_squares(X, y))


def test_a_linear_network_has_a_loss_that_is_not_convex():
    def loss(a, b):
        return 2 * lib.cost([[1]], [1], [a * b])

    assert loss(0, 0) > (loss(1, 1) + loss(-1, -1)) / 2
