"""The claims of chapter 3 and its solutions that no cell prints."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score

import course_lib
from course_lib import datasets
from course_lib.demos.normal import ClosingIn, MissedPattern
from course_lib.textbook.loss import add_intercept, cost
from course_lib.textbook.normal import fit_by_centring, normal_equation, r_squared
from tests.message_data import assert_contains, assert_raises_with, contains_value


@settings(derandomize=True, deadline=None, max_examples=20)
@given(st.integers(0, 999), st.integers(1, 5))
def test_ones_centring_and_scikit_learn_agree(seed, p):
    rng = np.random.default_rng(seed)
    features, y = rng.normal(3, 2, (15, p)), rng.normal(5, 2, 15)
    X, model = add_intercept(features), LinearRegression().fit(features, y)
    theta = normal_equation(X, y)
    assert theta == approx([model.intercept_, *model.coef_])
    assert theta == approx(np.hstack(fit_by_centring(features, y)))
    assert X.mean(axis=0) @ theta == approx(y.mean())
    assert r_squared(y, X @ theta) == approx(model.score(features, y))
    assert r_squared(y, X @ theta) == approx(np.corrcoef(y, X @ theta)[0, 1] ** 2)
    assert r_squared(y, X @ theta) == approx(np.var(X @ theta) / np.var(y))


def test_scikit_learn_given_a_column_of_ones():
    X, y = add_intercept(np.array([1.0, 2.0, 3.0])), np.array([2.0, 3.0, 5.0])
    model = LinearRegression().fit(X, y)
    assert [model.intercept_, *model.coef_] == approx([1 / 3, 0, 3 / 2])
    assert LinearRegression(fit_intercept=False).fit(X, y).coef_ == approx([1 / 3, 3 / 2])
    assert normal_equation(X[:, 1:], y) == approx([23 / 14])


def test_normal_equation_names_dependent_columns():
    a, b = np.array([0.1, 0.2, 0.3, 0.4]), np.array([0.3, 0.1, 0.7, 0.2])
    with assert_raises_with(np.linalg.LinAlgError, 0, 1, 2):
        course_lib.normal_equation(np.column_stack([a, b, a + b]), a + 2 * b)


def test_the_inverse_misses_by_far_more():
    powers = np.vander(np.linspace(0, 1, 50), 10, increasing=True)
    target = powers.sum(axis=1)
    by_inverse = np.linalg.inv(powers.T @ powers) @ (powers.T @ target)
    misses = np.abs([by_inverse, normal_equation(powers, target)] @ powers.T - target).max(axis=1)
    assert misses[0] > 1000 * misses[1]


def test_the_toy_fit_and_its_standard_errors():
    toy = datasets.toy_houses()
    X, y = toy.X, toy.y
    best = normal_equation(X, y)
    assert best == approx([4.998573, 1.988609, -1.375981], abs=1e-6)
    assert cost(X, y, best) == approx(11.820898)
    variance = np.sum((y - X @ best) ** 2) / (100 - 3)
    errors = np.sqrt(variance * np.linalg.inv(X.T @ X).diagonal())
    assert [round(errors[0], 2), *errors[1:].round(3)] == [1.71, 0.011, 0.058]
    assert round((best[2] + 1.5) / errors[2]) == 2
    assert np.corrcoef(X[:, 2], y - X @ datasets.TRUE_THETA)[0, 1] > 0


def test_closing_in_converges_to_fit_and_not_to_true_model():
    demo = ClosingIn()
    assert demo.to_truth.y.min() > 5000  # the opening picture keeps the answer back
    demo.press("100 steps")
    to_exact, level = demo.to_exact.y, demo.to_truth.y[-1]
    assert to_exact[1:] / to_exact[:-1] == approx(0.85, abs=0.01) and to_exact[-1] < 0.1
    assert level == approx(1300, abs=50)
    toy = datasets.toy_houses()
    miss = toy.X @ (np.linalg.lstsq(toy.X, toy.y)[0] - datasets.TRUE_THETA)
    assert level == approx(1000 * np.sqrt(np.mean(miss**2)), rel=1e-4)
    demo.set(alpha=1.0)
    assert demo.to_truth.y[-1] == approx(level, rel=1e-4)
    demo.press("Noisier prices")
    assert demo.to_truth.y[-1] == approx(6 * level, rel=1e-4)
    demo.press("No noise")
    assert demo.to_truth.y == approx(demo.to_exact.y)
    demo.press("α = 2")
    assert contains_value(demo.text, round(demo.max_alpha, 3)) and demo.to_exact.y[-1] > to_exact[0]


def test_missed_pattern_residuals_show_curvature_until_square_is_added():
    demo, likeness = MissedPattern(), {}
    for preset in demo.presets:
        demo.press(preset)
        likeness[preset] = np.corrcoef(demo.residuals.y, (demo.areas - 125) ** 2)[0, 1]
    assert likeness["Curvature 0.6"] > 0.85 and abs(likeness["Less bend, more noise"]) < 0.2
    assert likeness["Add area²"] == approx(0, abs=1e-9)
    demo.press("Curvature 0.6")
    assert_contains(demo.text, 0.986)
    assert r_squared(demo.houses.y, demo.fit.y) > 0.98
    assert np.polyfit(demo.areas, demo.residuals.y, 1) == approx([0, 0], abs=1e-9)
    for curvature in (0.6, -0.6):  # a U, and a hill
        demo.set(curvature=curvature)
        assert list(np.sign(curvature * demo.residuals.y[[0, 50, -1]])) == [1, -1, 1]


def test_a_typical_sample_is_closer_to_the_truth_than_ours():
    X = datasets.toy_houses().X
    noise = np.random.default_rng(1).normal(0, 5000, (100, 2000))
    distances = np.sqrt(np.mean((X @ normal_equation(X, noise)) ** 2, axis=0))
    assert np.median(distances) == approx(800, abs=50)


def test_random_columns_overfit_on_other_houses_too():
    rng, errors = np.random.default_rng(1), []
    for seed in range(300):
        old, new = datasets.toy_houses(seed=2 * seed), datasets.toy_houses(seed=2 * seed + 1)
        train, test = (np.hstack([d.X, rng.normal(size=(100, 95))]) for d in (old, new))
        theta = normal_equation(train, old.y)
        errors.append(np.sqrt([2 * cost(train, old.y, theta), 2 * cost(test, new.y, theta)]))
    on_train, on_test = np.median(errors, axis=0)
    assert on_train < 1 and 30 < on_test < 40
    assert np.min(errors, axis=0)[1] > 10


def test_a_fit_that_sees_the_test_set_seems_to_gain_from_random_columns():
    for seed in range(30):
        toy, junk = datasets.toy_houses(seed=seed), np.random.default_rng(seed).random((100, 60))
        tables = toy.X, np.hstack([toy.X, junk])
        plain, padded = (cost(X[80:], toy.y[80:], normal_equation(X, toy.y)) for X in tables)
        assert padded < plain


def test_the_sums_by_hand_and_the_questions(accepts):
    X, y = add_intercept(np.array([1.0, 2.0, 3.0])), np.array([2.0, 3.0, 5.0])
    assert r_squared(y, X @ normal_equation(X, y)) == approx(27 / 28)
    slope, score = np.linalg.lstsq([[1], [2]], [3, 4])[0][0], r2_score([2, 4, 6], [3, 4, 5])
    assert accepts("one column", slope) and slope == approx(2.2)
    assert accepts("a score by hand", score) and score == approx(0.75)
    options = np.array([[-1, 0, 1], [1, 1, -1], [2, -4, 2]])
    assert list((options @ X).any(axis=1)) == [True, True, False]


def test_the_ames_residuals_fan_and_bend():
    sales = datasets.ames("area", "age")
    predicted = sales.X @ normal_equation(sales.X, sales.y)
    fifths = (sales.y - predicted)[np.argsort(predicted)].reshape(5, -1)
    assert list(np.sign(fifths.mean(axis=1))[[0, 2, 4]]) == [1, -1, 1]
    assert fifths[4].std() > 2 * fifths[0].std()


def test_the_ames_story():
    sales = datasets.ames("area", "age")
    X, y, area = sales.X, sales.y, sales.features[:, 0]
    alone = normal_equation(X[:, :2], y)
    assert len(y) == 2930 and round(alone[1]) == 112
    assert np.sqrt(2 * cost(X[:, :2], y, alone)) == approx(56_500, abs=50)
    assert np.corrcoef(sales.features.T)[0, 1] < -0.2
    strays = np.argsort(y - X @ normal_equation(X, y))[:3]
    assert set(strays) == set(np.argsort(area)[-3:]) and y[strays].max() < 200_000
