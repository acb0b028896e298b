import numpy as np
import pytest

from course_lib import add_intercept, gradient_descent, standardize, step_limit
from course_lib.datasets import ames
from tests.message_data import assert_contains

DEFAULT_STOP = {"stop": "distance", "tol": None}


def test_loss_falling_from_above_its_start_suggests_more_iterations():
    sales = ames()
    X = add_intercept(sales.features)
    low, *_, high = np.linalg.svdvals(X) / np.sqrt(len(X))
    alpha, beta = 4 / (high + low) ** 2, ((high - low) / (high + low)) ** 2
    run = gradient_descent(X, sales.y, alpha, max_iters=20_000, optimizer="momentum", beta=beta)
    assert run.costs[0] < run.costs[-1] < run.costs[10_000]
    assert run.symptom == "crawls"
    assert run.suggestions[0].arguments == {"max_iters": 80_000}
    assert (
        gradient_descent(X, sales.y, alpha, optimizer="momentum", beta=beta).status == "max_iters"
    )


def test_a_loss_that_stays_above_its_start_has_grown(raw):
    assert gradient_descent(*raw, 100, max_iters=1000, optimizer="rmsprop").symptom == "grows"


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"optimizer": "rmsprop", "stop": "gradient_norm", "tol": 50}, [DEFAULT_STOP]),
        ({"alpha_0": 0.1, "k": 1}, [{"k": 0.1}]),
        ({"alpha_0": 0.1, "k": 1, "stop": "loss_change", "tol": 10}, [{"k": 0.1}, DEFAULT_STOP]),
    ],
)
def test_plateau_suggests_changing_only_settings_in_use(scaled, settings, expected):
    run = gradient_descent(*scaled, max_iters=1000, **settings)
    assert run.symptom == "plateaus"
    assert [suggestion.arguments for suggestion in run.suggestions] == expected
    assert_contains(run.message, *(name for arguments in expected for name in arguments))


def test_minibatch_run_with_excess_decay_suggests_lower_k():
    sales = ames("area", "age")
    X = add_intercept(standardize(sales.features)[0])
    run = gradient_descent(X, sales.y, 0.5, 1, 2000, batch_size=293, stop="none")
    assert run.symptom == "plateaus"
    assert [suggestion.arguments for suggestion in run.suggestions] == [{"k": 0.1}]


def apply_suggestion(suggestion, X, settings):
    """Return `X` and `settings` as changed by a user who follows `suggestion.text`."""
    if "X" in suggestion.arguments:
        assert_contains(suggestion.text, "alpha_0=None")
        return standardize(X)[0], settings | {"alpha_0": None}
    if suggestion.arguments != DEFAULT_STOP:
        [(name, value)] = suggestion.arguments.items()
        assert_contains(suggestion.text, f"{name}={value!r}")
    return X, settings | suggestion.arguments


@pytest.mark.parametrize(
    "seed", [*range(20), *(pytest.param(n, marks=pytest.mark.slow) for n in range(20, 120))]
)
def test_every_suggestion_reduces_excess_cost(seed):
    rng = np.random.default_rng(seed)
    features = rng.standard_normal((120, 3)) + rng.choice([0, 0, 2]) * rng.standard_normal((120, 1))
    X = add_intercept(features * rng.choice([1, 1, 1, 20], 3) + rng.choice([0, 0, 0, 10]))
    y = X @ rng.standard_normal(4) + rng.standard_normal(120)
    settings = {
        "alpha_0": step_limit(X) * 10 ** rng.uniform(-3, 0.7),
        "k": rng.choice([0, 0, 0.01, 1]),
        "max_iters": 300,
        "batch_size": [None, None, 1, 12][rng.integers(4)],
        "optimizer": rng.choice(["plain", "plain", "momentum", "rmsprop", "adam"]),
        "stop": rng.choice(["distance", "none", "loss_change"]),
    }
    run = gradient_descent(X, y, **settings)
    least = np.linalg.lstsq(X, y)[1][0] / 240
    if run.symptom is None:
        assert run.costs[-1] < 1.05 * least
    elif not (suggestions := run.suggestions):
        assert_contains(run.message, "least_squares")
    else:
        for suggestion in suggestions:
            assert suggestion.text in run.message
            new_X, new_settings = apply_suggestion(suggestion, X, settings)
            after = gradient_descent(new_X, y, **new_settings)
            assert after.status != "diverged", suggestion.text
            assert after.costs[-1] - least < 0.96 * (run.costs[-1] - least), suggestion.text
