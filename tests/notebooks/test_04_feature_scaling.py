"""The claims of chapter 4 that none of its cells prints."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import StandardScaler

import course_lib
from course_lib import datasets
from course_lib.demos.labels import format_steps
from course_lib.demos.scaling import AmesDescent, StepsAndCondition, ValleyToBowl
from course_lib.textbook import scaling
from course_lib.textbook.descent import descend, step_limit
from course_lib.textbook.loss import add_intercept, cost
from course_lib.textbook.normal import normal_equation
from tests.message_data import assert_contains, extract_numbers, mask_numbers

HOUSES, AMES = datasets.toy_houses(), datasets.ames()


def kappa(features):
    flattest, steepest = scaling.curvature_range(add_intercept(features))
    return steepest / flattest


def scaled_fit(houses):
    return np.linalg.lstsq(add_intercept(scaling.standardize(houses.features)[0]), houses.y)[0]


def drag(demo, x, y, grip=0):
    demo.picture()
    [place] = demo.grips[grip].box.place(np.array([x]), np.array([y]))
    demo.point({"grip": grip, "at": place, "first": True})


@pytest.fixture(scope="module")
def ames_demo():
    return AmesDescent()


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.integers(0, 10_000), st.integers(1, 4))
def test_the_recipe_agrees_with_scikit_learn_in_any_units(seed, p):
    rng = np.random.default_rng(seed)
    features = (rng.normal(size=(40, p)) + rng.uniform(-9, 9, p)) * 10 ** rng.uniform(-2, 2, p)
    y = rng.normal(size=40)
    model = LinearRegression().fit(features, y)
    assert np.allclose(scaling.standardize(features)[0], StandardScaler().fit_transform(features))
    theta = scaling.scaled_descent(features, y, 1 / p, 400)
    assert np.allclose(theta, [model.intercept_, *model.coef_])


@pytest.mark.parametrize("alpha", [0.003, 0.012, 0.0199])
def test_steps_needed_is_the_count_that_the_loop_takes_from_the_worst_start(alpha):
    X = add_intercept(np.array([-10.0, 10.0]))
    assert scaling.curvature_range(X) == pytest.approx((1, 100))
    needed = int(scaling.steps_needed(1, 100, alpha))
    gaps = np.abs(descend(X, np.zeros(2), np.ones(2), alpha, needed)).max(axis=1)
    assert gaps[-1] <= 1e-6 < gaps[-2]


def test_the_figures_about_the_toy_houses():
    assert 0.0001 < step_limit(HOUSES.X) < 0.0001 * 1.2
    assert np.divide(*HOUSES.features.std(axis=0)) == pytest.approx(5.2, abs=0.05)
    assert (HOUSES.features[:, 1] + 1.7e9).mean() ** 2 == pytest.approx(3e18, rel=0.05)
    assert HOUSES.features[:, 1].var() == pytest.approx(72, abs=0.5)
    lowest = cost(HOUSES.X, HOUSES.y, np.linalg.lstsq(HOUSES.X, HOUSES.y)[0])
    no_ones = cost(scaling.standardize(HOUSES.features)[0], HOUSES.y, scaled_fit(HOUSES)[1:])
    assert no_ones / lowest == pytest.approx(2000, rel=0.1)
    assert np.all(course_lib.standardize(HOUSES.X)[0][:, 0] == 1)


def test_steps_follow_kappa_and_tuning_only_halves_them():
    demo, steps = StepsAndCondition(), {}
    for preset in ["Reset", "κ = 1,000", "κ = 1,000, longest step"]:
        demo.press(preset)
        steps[preset] = demo.marker.y[0]
    assert steps["κ = 1,000"] == pytest.approx(14_000, abs=500)
    assert steps["κ = 1,000"] / steps["Reset"] == pytest.approx(10, rel=0.01)
    assert steps["κ = 1,000, longest step"] / steps["κ = 1,000"] == pytest.approx(0.5, abs=0.02)
    assert steps["κ = 1,000, longest step"] == pytest.approx(7000, abs=100)
    drag(demo, 1e6, 10)
    assert demo.values["kappa"] == 1e6


def test_offset_raises_kappa_more_than_scale_and_only_for_raw_features():
    demo = ValleyToBowl()
    _, path, minimum, _ = demo.panels[1]
    demo.press("Multiply by 2")
    assert extract_numbers(demo.text)[0] == 4
    scaled_path = path.x, path.y
    demo.press("Add 2")
    assert extract_numbers(demo.text)[0] == 34
    assert np.linalg.cond([[1, 2], [2, 5]]) == pytest.approx(34, abs=0.05)
    assert np.array_equal((path.x, path.y), scaled_path)
    demo.press("One step")
    assert np.allclose([path.x[1], path.y[1]], [*minimum.x, *minimum.y])


@pytest.mark.parametrize(("grip", "start"), [(0, (9.0, -5.0)), (1, (2.0, 2.0))])
def test_start_point_changes_remaining_error_only_for_raw_features(grip, start):
    demo = ValleyToBowl(offset=0.5)
    before = extract_numbers(demo.text)
    drag(demo, *start, grip)
    X, path = add_intercept(np.array([-1.5, 4.5])), demo.panels[0][1]
    loop = descend(X, demo.y, np.array(start), 0.75 * step_limit(X), 10)
    assert np.allclose(np.column_stack([path.x, path.y]), loop)
    after = extract_numbers(demo.text)
    assert after[1] != before[1] and after[-1] == before[-1]  # the raw and standardized errors
    demo.press("Start above the star")
    assert demo.text.count(f"{0.5**10:.1%}") == 2


def test_shrinking_one_feature_pays_only_with_a_larger_step():
    flats = np.random.default_rng(0).uniform([0, 1], [300, 30], (1000, 2))  # area and floor
    raw, shrunk, scaled = (
        scaling.curvature_range(add_intercept(features))
        for features in [flats, flats / [100, 1], scaling.standardize(flats)[0]]
    )
    before = scaling.steps_needed(*raw, 1 / raw[1])
    assert scaling.steps_needed(*shrunk, 1 / raw[1]) >= before
    assert scaling.steps_needed(*shrunk, 1 / shrunk[1]) < before / 15
    assert scaling.steps_needed(*scaled, 1 / scaled[1]) < 10


def test_ames_descent_presets_progress_from_divergence_to_exact_fit(ames_demo):
    readouts, fits, errors, step_counts = [], [], [], []
    for preset in ames_demo.presets:
        ames_demo.press(preset)
        readouts.append(ames_demo.text)
        fits.append(ames_demo.equation.text)
        errors.append(np.abs(ames_demo.fit.y - ames_demo.ends @ ames_demo.exact / 1000).max())
        run = ames_demo.runs[ames_demo.values["features"]]
        step_counts.append(run.needed(ames_demo.values["alpha"]))
    assert len(AMES.y) == 2930 and np.isinf(step_counts[0])
    assert_contains(readouts[0], f"{ames_demo.runs['raw'].limit * 1e7:.3g}")
    assert_contains(readouts[1], 379e6)
    assert_contains(fits[1], 1, 126.2)
    assert_contains(fits[2], 33, 0.1)
    assert step_counts[2] > 1000 and errors[2] > 5 * errors[1]
    for fit in fits[3:]:
        assert_contains(fit, 76_514, 95.9, 1085.8)
    assert_contains(readouts[3], 15)
    limits = {name: run.limit for name, run in ames_demo.runs.items()}
    assert limits["standardised"] / limits["raw"] == pytest.approx(2e6, rel=0.02)


def test_ames_descent_reports_convergence_only_at_exact_fit(ames_demo):
    converged = mask_numbers(ames_demo.draw(1.0, "standardised", 1000))
    for alpha in ames_demo.controls[0].sweep(40):
        assert ames_demo.runs["raw"].needed(alpha) > 10_000
        assert mask_numbers(ames_demo.draw(alpha, "raw", 1000)) != converged
        for features, run in ames_demo.runs.items():
            if np.isfinite(needed := run.needed(alpha)):
                assert mask_numbers(ames_demo.draw(alpha, features, int(needed))) == converged
                theta = run.thetas(alpha, needed[None])[0]
                assert theta == pytest.approx(ames_demo.exact, rel=1e-5)


def test_ames_descent_readout_distinguishes_equal_from_unequal_equations(ames_demo):
    ames_demo.press("4. Raise α")
    templates = {True: set(), False: set()}
    for steps in range(1, 20):
        ames_demo.set(steps=steps)
        is_equal = extract_numbers(ames_demo.equation.text) == [76_514, 95.9, 1085.8]
        templates[is_equal].add(mask_numbers(ames_demo.text))
    assert len(templates[True]) == 2  # equal in the digits shown, and converged
    assert len(templates[False]) == 1 and templates[False].isdisjoint(templates[True])


def test_ames_descent_drag_to_stable_alpha_converges(ames_demo):
    ames_demo.press("3. Standardise")
    assert ames_demo.marker.y[0] > ames_demo.in_time.y.max() == 1000
    drag(ames_demo, 0.1, 1e6)
    assert ames_demo.values["alpha"] == 0.1
    assert_contains(ames_demo.equation.text, 76_514, 95.9, 1085.8)
    assert ames_demo.marker.y[0] < 1000


def test_the_ames_demo_shows_what_the_real_loop_does(ames_demo):
    for alpha in [5e-7, 9e-7]:
        shown = ames_demo.runs["raw"].thetas(alpha, np.arange(41))
        assert np.allclose(shown, descend(AMES.X, AMES.y, np.zeros(3), alpha, 40), atol=1e-3)
    shown = ames_demo.runs["standardised"].thetas(0.3, np.array([4]))[0]
    assert np.allclose(shown, scaling.scaled_descent(AMES.features, AMES.y, 0.3, 4))


def test_correlation_lowers_the_limit_but_never_below_two_over_p():
    Z = scaling.standardize(datasets.ames("area", "rooms", "bedrooms", "bathrooms").features)[0]
    assert 2 / 4 < step_limit(add_intercept(Z)) < 1
    area, first, second = datasets.ames("area", "first_floor_area", "second_floor_area").features.T
    assert np.mean(area == first + second) > 0.98


def test_a_step_of_one_is_the_quickest_on_two_standardised_features(ames_demo):
    run = ames_demo.runs["standardised"]
    assert run.needed(1.0) == run.needed(np.linspace(0.1, 1.5, 141)).min() < run.needed(0.8)


def test_an_offset_breaks_the_normal_equation_and_units_change_ridge():
    with pytest.raises(np.linalg.LinAlgError):
        course_lib.normal_equation(HOUSES.X + [0, 0, 1.7e9], HOUSES.y)
    fits = [X @ course_lib.ridge(X, HOUSES.y, 10) for X in (HOUSES.X, HOUSES.X / [1, 100, 1])]
    assert np.abs(fits[0] - fits[1]).max() > 10


@pytest.mark.parametrize(("r", "expected"), [(0.5, 3), (0.99, 199)])
def test_what_correlation_costs(r, expected):
    signs = np.array([[1.0, 1], [1, -1], [-1, 1], [-1, -1]])
    assert kappa(signs @ [[1, r], [0, np.sqrt(1 - r**2)]]) == pytest.approx(expected)


def test_format_steps_rounds_large_counts():
    texts = [format_steps(count) for count in (1, 1250, 2.78e6, 3.79e8, 1.9e10)]
    assert extract_numbers(" ".join(texts)) == pytest.approx([1, 1250, 2.8e6, 379e6, 19e9])
    assert mask_numbers(texts[0]) != mask_numbers(texts[1])  # singular and plural


def test_kappa_steps_leave_over_a_third_of_the_gap():
    X = add_intercept(np.array([-10.0, 10.0]))
    gaps = descend(X, np.zeros(2), np.ones(2), 0.01, 1400)[:, 0]
    assert gaps[[1, 100]] == pytest.approx([0.99, 0.37], abs=0.005)
    assert gaps[-1] == pytest.approx(1e-6, rel=0.25)


def test_counting_area_in_hundreds():
    raw, shrunk = (scaling.curvature_range(HOUSES.X / [1, unit, 1]) for unit in (1, 100))
    assert scaling.steps_needed(*raw, 0.0001) == pytest.approx(1.7e6, abs=5e4)
    assert scaling.steps_needed(*shrunk, 0.0001) == pytest.approx(2.2e6, abs=5e4)
    assert scaling.steps_needed(*shrunk, 1 / shrunk[1]) == pytest.approx(68_000, abs=500)


def test_other_toy_houses_tell_the_same_story():
    for seed in range(30):
        houses = datasets.toy_houses(seed=seed)
        Z, mean, std = scaling.standardize(houses.features)
        assert kappa(houses.features) > 1e5 and kappa(Z) < 2
        assert min(kappa(houses.features / std), kappa(houses.features - mean)) > 100
        path = descend(add_intercept(Z), houses.y, np.zeros(3), 1.0, 10)
        assert path[-1] == pytest.approx(scaled_fit(houses), abs=1e-3)


def test_the_answers_that_are_numbers(accepts):
    X = np.diag(np.sqrt([4, 200]))
    gaps = np.abs(descend(X, np.zeros(2), np.ones(2), 0.01, 1000)).max(axis=1)
    assert accepts("count the steps", np.argmax(gaps < 1e-6))
    assert accepts("longest step", scaling.steps_needed(1, 1000, 1.99 / 1000))
    assert accepts("one new house", StandardScaler().fit([[80], [120]]).transform([[140]]).item())
    x = np.array([[4.0], [8.0]])
    prices = 50 + 10 * StandardScaler().fit_transform(x).ravel()
    assert accepts("convert back", LinearRegression().fit(x, prices).intercept_)


def test_the_optional_table_of_correlated_features():
    floors = ["first_floor_area", "second_floor_area"]
    tables = [datasets.ames("area", *names).features for names in (["age"], ["rooms"], floors)]
    kappas = [kappa(scaling.standardize(table)[0]) for table in tables]
    assert kappas == pytest.approx([1.64, 9.40, 485], rel=0.003)


def test_a_tiny_number_added_to_the_deviation_loses_the_intercept():
    X, y = HOUSES.X, HOUSES.y
    all_scaled = (X - X.mean(axis=0)) / (X.std(axis=0) + 1e-8)
    theta = descend(all_scaled, y, np.zeros(3), 1.0, 100)[-1]
    assert not all_scaled[:, 0].any() and round(cost(all_scaled, y, theta)) == 24_974


def test_the_normal_equation_survives_a_scale_and_a_centred_offset():
    stretched = normal_equation(HOUSES.X * [1, 1e12, 1], HOUSES.y)
    Z, mean, std = scaling.standardize(HOUSES.features + [0, 1.7e9])
    centred = scaling.unscale_theta(normal_equation(add_intercept(Z), HOUSES.y), mean, std)
    assert [stretched[2], centred[2]] == pytest.approx([-1.376, -1.376], abs=0.0005)
