"""Transfer tasks on the loss."""

from collections.abc import Callable

import numpy as np

from course_lib.checks import Exercise, Mistake, Solutions
from course_lib.checks.problems import huber_problems, varied_problems
from course_lib.textbook import Array

solution = Solutions(__file__)

weighted_cost = Exercise(
    "weighted_cost(X, y, theta, weights)",
    inputs=lambda rng: (
        (X, y, theta, 1 + rng.permutation(len(y))) for X, y, theta in varied_problems(rng)
    ),
    forbidden=("mean_squared_error",),
    hints=[
        "Write J for two houses, the first listed three times. What multiplies each squared error?",
        "In that example, how many rows does the long table have? That number takes m's place.",
    ],
    mistakes=[
        Mistake(
            "divided by the number of rows",
            "The sum is right, but it is averaged over the rows of `X`. How many sales do those "
            "rows stand for?",
            lambda X, y, theta, w: w @ (X @ theta - y) ** 2 / (2 * len(y)),
        ),
        Mistake(
            "weights squared",
            "The weights are inside the square, so a house listed 3 times counts 9 times.",
            lambda X, y, theta, w: w**2 @ (X @ theta - y) ** 2 / (2 * w.sum()),
        ),
        Mistake(
            "a sum for the mean",
            "This is a total over all the sales, where J is an average.",
            lambda X, y, theta, w: w @ (X @ theta - y) ** 2 / 2,
        ),
        Mistake(
            "divided twice",
            "It divides by the number of rows as well as the number of sales. `np.mean` has a "
            "division built in.",
            lambda X, y, theta, w: np.mean(w * (X @ theta - y) ** 2) / (2 * w.sum()),
        ),
        Mistake(
            "no half",
            "Exactly twice too large. With every weight 1, it should equal `cost`.",
            lambda X, y, theta, w: w @ (X @ theta - y) ** 2 / w.sum(),
        ),
    ],
)


def _mean_penalty(errors: Array, delta: float, straight: Array) -> float:
    return np.where(np.abs(errors) <= delta, errors**2 / 2, straight).mean()


def _penalize_one_side(errors: Array, delta: float) -> float:
    excess: Array = np.maximum(errors - delta, 0)
    return np.mean(errors**2 - excess**2) / 2


def _penalize_clipped_errors(errors: Array, delta: float) -> float:
    clipped: Array = np.clip(errors, -delta, delta)
    return np.mean(clipped**2) / 2


def _on_errors(loss: Callable[[Array, float], float]) -> Callable[..., float]:
    return lambda X, y, theta, delta: loss(X @ theta - y, delta)


huber_cost = Exercise(
    "huber_cost(X, y, theta, delta)",
    inputs=huber_problems,
    forbidden=("huber",),
    hints=[
        "At e = δ, how high is the parabola e²/2, and how steep? The straight part starts there.",
        "A line through height h at δ, with slope s, has height h + s(e − δ) at e. For negative "
        "errors, work with `np.abs`.",
        "`np.where(condition, a, b)` chooses between two arrays entry by entry.",
    ],
    mistakes=[
        Mistake(
            "a jump at delta",
            "The straight part has the right slope, but the penalty jumps where it begins. At "
            "e = δ both pieces must have the same height.",
            _on_errors(lambda e, delta: _mean_penalty(e, delta, delta * np.abs(e))),
        ),
        Mistake(
            "a drop at delta",
            "The straight part has the right slope, but it starts from zero. At e = δ both pieces"
            " must have the same height.",
            _on_errors(lambda e, delta: _mean_penalty(e, delta, delta * (np.abs(e) - delta))),
        ),
        Mistake(
            "a corner at delta",
            "The pieces meet, but at a corner. How steep is the parabola at e = δ?",
            _on_errors(lambda e, delta: _mean_penalty(e, delta, np.abs(e) - delta + delta**2 / 2)),
        ),
        Mistake(
            "straight on one side only",
            "Errors below −δ still get the parabola. Compare the size of the error with δ.",
            _on_errors(_penalize_one_side),
        ),
        Mistake(
            "a negative penalty",
            "Errors below −δ get a negative penalty. The straight part must rise on both sides.",
            _on_errors(lambda e, delta: _mean_penalty(e, delta, delta * e - delta**2 / 2)),
        ),
        Mistake(
            "if on a whole array",
            "An `if` makes one choice, and each error needs its own. Loop over the errors, or use"
            " `np.where`.",
            _on_errors(lambda e, delta: bool(np.abs(e) <= delta)),
        ),
        Mistake(
            "a sum for the mean",
            "Each penalty is right, but they are added up where they should be averaged.",
            lambda X, y, theta, delta: solution.huber_cost(X, y, theta, delta) * len(y),
        ),
        Mistake(
            "halved twice",
            "Exactly half the right value. The penalty e²/2 already holds the half.",
            lambda *given: solution.huber_cost(*given) / 2,
        ),
        Mistake(
            "errors clipped",
            "Beyond δ your penalty stays flat. It should keep rising, along a straight line.",
            _on_errors(_penalize_clipped_errors),
        ),
    ],
)
