"""Exercises on gradient descent."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from course_lib.checks import Exercise, Formula, Mistake
from course_lib.checks.problems import varied_problems
from course_lib.textbook import Array, descent

gradient = Exercise(
    "gradient(X, y, theta)",
    inputs=varied_problems,
    reference=descent.gradient,
    forbidden=("numerical_gradient",),
    hints=[
        "Start with the errors, prediction minus price, of shape (m,).",
        "Entry j is the dot product of the errors with column j of `X`, divided by m.",
        "The columns of `X` are the rows of `X.T`, so one product gives all those dot products.",
    ],
    mistakes=[
        Mistake(
            "no 1/m",
            "Exactly m times too large. J is a mean over the houses, and so is its gradient.",
            lambda X, y, theta: descent.gradient(X, y, theta) * len(y),
        ),
        Mistake(
            "sign flipped",
            "This points downhill, and the gradient points uphill. Is your error the prediction "
            "minus the price?",
            lambda X, y, theta: -descent.gradient(X, y, theta),
        ),
        Mistake(
            "a stray 2",
            "Exactly twice too large. The 2 that the square brings down cancels the half in J.",
            lambda X, y, theta: descent.gradient(X, y, theta) * 2,
        ),
        Mistake(
            "the half kept",
            "Exactly half the right value. Differentiating the square uses up the half in J.",
            lambda X, y, theta: descent.gradient(X, y, theta) / 2,
        ),
        Mistake(
            "divided by the number of columns",
            "It divides by the number of parameters. The mean is over the houses: m is `len(y)`.",
            lambda X, y, theta: descent.gradient(X, y, theta) * len(y) / len(theta),
        ),
        Mistake(
            "* for @",
            "The products of error and feature are right, but `*` does not add them up over the "
            "houses. The result should have one entry for each parameter.",
            lambda X, y, theta: X.T * (X @ theta - y) / len(y),
        ),
        Mistake(
            "* for @ in the predictions",
            "`X * theta` is a table, of the same shape as `X`. The predictions are a vector.",
            lambda X, y, theta: X.T @ (X * theta - y) / len(y),
        ),
        Mistake(
            "no transpose",
            "The shapes do not meet: `X` is (m, p + 1) and the errors are (m,). The sum runs over "
            "the houses, so m must be the inner size of the product.",
            lambda X, y, theta: X @ (X @ theta - y) / len(y),
        ),
        Mistake(
            "no factor x",
            "This is the mean error, which is the slope for the intercept alone. The chain rule "
            "gives each parameter a factor of its own.",
            lambda X, y, theta: np.mean(X @ theta - y),
        ),
        Mistake(
            "no factor x in any entry",
            "Every entry is the mean error, which is right for the intercept alone. The chain rule "
            "gives each parameter a factor of its own.",
            lambda X, y, theta: np.full(len(theta), np.mean(X @ theta - y)),
        ),
        Mistake(
            "mean error times mean feature",
            "This averages first and multiplies after. Each house's error must meet that house's "
            "own feature before the mean is taken.",
            lambda X, y, theta: np.mean(X @ theta - y) * X.mean(axis=0),
        ),
        Mistake(
            "summed over everything",
            "The slopes of all the parameters are added into one number. Sum over the houses only: "
            "`np.sum` and `np.mean` take an `axis`.",
            lambda X, y, theta: descent.gradient(X, y, theta).sum(),
        ),
    ],
)

type Objective = Callable[[Array], float]


def _objectives(rng: Generator) -> Iterator[tuple[Formula, Array, float]]:
    """Binary fractions, so that adding h in place and subtracting it again is exact."""
    yield Formula("lambda t: t[0] ** 2 * t[1]"), np.array([3.0, 2.0]), 0.5
    for source, n, h in [
        ("lambda t: np.sum(np.power(t, 3)) + np.prod(t)", 3, 1 / 4),
        ("lambda t: np.exp(t[0])", 1, 1 / 8),
        ("lambda t: np.sqrt(1 + np.dot(t, t))", 5, 1 / 64),
    ]:
        yield Formula(source), rng.integers(2, 17, n) / 8, h
    for scale, h in [(1e6, 2.0), (1e-4, 1 / 1024)]:
        yield Formula(f"lambda t: {scale} * np.sum(np.sin(t))"), np.array([-2.5, 0.0, 1.0, 3.0]), h


def _one_sided(f: Objective, theta: Array, h: float) -> Array:
    return np.array([f(theta + nudge) - f(theta) for nudge in h * np.eye(len(theta))]) / h


def _nudges_pile_up(f: Objective, theta: Array, h: float) -> Array:
    nudges = h * np.tri(len(theta))
    return np.array([f(theta + nudge) - f(theta - nudge) for nudge in nudges]) / (2 * h)


numerical_gradient = Exercise(
    "numerical_gradient(f, theta, h)",
    inputs=_objectives,
    reference=descent.numerical_gradient,
    forbidden=("approx_fprime", "jacobian"),
    hints=[
        "Loop over the parameters. Each one needs two calls of `f`.",
        "Make a vector of zeros with h in place j. Add it to `theta` for the point ahead, and "
        "subtract it for the point behind.",
    ],
    mistakes=[
        Mistake(
            "one-sided",
            "This compares the point ahead with `theta` itself. That is a valid estimate, but a "
            "rougher one. Use a point on each side.",
            _one_sided,
        ),
        Mistake(
            "sign flipped",
            "Every sign is flipped. A slope is the height ahead minus the height behind.",
            lambda f, theta, h: -descent.numerical_gradient(f, theta, h),
        ),
        Mistake(
            "divided by h",
            "Exactly twice too large. How far apart are the two points?",
            lambda f, theta, h: 2 * descent.numerical_gradient(f, theta, h),
        ),
        Mistake(
            "/2*h",
            "It multiplies by h where it should divide. Python reads `a / 2 * h` as `(a / 2) * h`.",
            lambda f, theta, h: h**2 * descent.numerical_gradient(f, theta, h),
        ),
        Mistake(
            "all nudged at once",
            "`theta + h` moves every parameter at once. Move one, and hold the others still.",
            lambda f, theta, h: (f(theta + h) - f(theta - h)) / (2 * h),
        ),
        Mistake(
            "nudges pile up",
            "The first entry is right, but its nudge is still there when the next is made. Start "
            "from a fresh copy for each parameter.",
            _nudges_pile_up,
        ),
        Mistake(
            "one array under two names",
            "Every slope is zero, so `f` saw the same point twice. `ahead = theta` gives the array "
            "a second name; `theta.copy()` makes a second array.",
            lambda f, theta, h: np.zeros(len(theta)),
        ),
    ],
)


def _descents(rng: Generator) -> Iterator[tuple[Array, Array, Array, float, int]]:
    for (X, y, theta), steps in zip(varied_problems(rng), [2, 5, 1, 12, 8, 3, 25]):
        alpha = float(f"{descent.step_limit(X) / 3:.1g}")
        yield X, y, theta.round().astype(int) if steps == 5 else theta, alpha, steps


def _in_place(
    X: Array, y: Array, theta: Array, alpha: float, steps: int, record: Any, dtype: Any = float
) -> Array:
    theta = np.array(theta, dtype)
    path = [record(theta)]
    for _ in range(steps):
        theta -= alpha * descent.gradient(X, y, theta)
        path.append(record(theta))
    return np.array(path)


def _entry_by_entry(
    X: Array, y: Array, theta: Array, alpha: float, steps: int, seen: Any, dtype: Any = float
) -> Array:
    """`seen` is np.copy if each entry sees the old theta, or np.asarray for the half-moved one."""
    path = [np.array(theta, dtype)]
    for _ in range(steps):
        theta = path[-1].copy()
        here = seen(theta)
        for j in range(len(theta)):
            theta[j] -= alpha * descent.gradient(X, y, here)[j]
        path.append(theta)
    return np.array(path)


_NOT_COPIED = (
    "`theta -= ...` changes one array in place, and the list holds that same array again and "
    "again. Make a new array at each step."
)
_ONE_AT_A_TIME = (
    "Each parameter moves before the next one's slope is measured. Find the whole gradient first, "
    "then move them all together."
)

descend = Exercise(
    "descend(X, y, theta, alpha, steps)",
    inputs=_descents,
    reference=descent.descend,
    forbidden=("gradient_descent", "descent_path", "descend_without_rows"),
    hints=[
        "Keep a list that begins with the starting `theta`, and add one entry for each step.",
        "Inside the loop, call `gradient` at the current point and build a new `theta` from it.",
        "`np.array(path)` turns a list of vectors into a table, with one of them in each row.",
    ],
    mistakes=[
        Mistake(
            "climbing",
            "This walks uphill. The gradient points the way in which J rises.",
            lambda X, y, theta, alpha, steps: descent.descend(X, y, theta, -alpha, steps),
        ),
        Mistake(
            "the start left out",
            "The steps are right, but the start is missing. Row 0 is `theta` before any step.",
            lambda *run: descent.descend(*run)[1:],
        ),
        Mistake(
            "one step ahead",
            "Every row is one step ahead. Row 0 is `theta` before any step.",
            lambda X, y, theta, alpha, steps: descent.descend(X, y, theta, alpha, steps + 1)[1:],
        ),
        Mistake(
            "the start ignored",
            "This path starts from zeros. It should start from `theta`.",
            lambda X, y, theta, alpha, steps: descent.descend(X, y, 0 * theta, alpha, steps),
        ),
        Mistake(
            "theta never replaced",
            "After the first step it stands still. Each step must start where the last one ended.",
            lambda X, y, theta, alpha, steps: descent.descend(X, y, theta, alpha, 1)[
                [0] + [1] * steps
            ],
        ),
        Mistake(
            "one step short",
            "The last point is missing. With the start, `steps` steps make `steps + 1` rows.",
            lambda *run: descent.descend(*run)[:-1],
        ),
        Mistake(
            "only the end",
            "This is the right end point. The exercise asks for every point on the way.",
            lambda *run: descent.descend(*run)[-1],
        ),
        Mistake(
            "the gradient never updated",
            "Every step is the same as the first. Measure the slope again at each point.",
            lambda X, y, theta, alpha, steps: (
                theta - np.outer(np.arange(steps + 1), alpha * descent.gradient(X, y, theta))
            ),
        ),
        Mistake(
            "no 1/m",
            "Each step is m times too long. The gradient is a mean over the houses, not a sum.",
            lambda X, y, theta, alpha, steps: descent.descend(X, y, theta, alpha * len(y), steps),
        ),
        Mistake(
            "theta not copied into the history",
            f"Every row is the last point. {_NOT_COPIED}",
            partial(_in_place, record=np.asarray),
        ),
        Mistake(
            "theta not copied, and left as integers",
            f"Every row is the last point, and an integer start fails. {_NOT_COPIED}",
            partial(_in_place, record=np.asarray, dtype=None),
        ),
        Mistake(
            "integer theta",
            "It fails when the start holds integers, because `-=` must keep the array's type. "
            "Make a new array at each step, or convert the start to floats.",
            partial(_in_place, record=np.copy, dtype=None),
        ),
        Mistake(
            "integer theta truncated",
            "When the start holds integers, each step loses its decimals: a number stored in an "
            "integer array is cut to a whole one. Work in floats.",
            partial(_entry_by_entry, seen=np.copy, dtype=None),
        ),
        Mistake(
            "one coordinate at a time", _ONE_AT_A_TIME, partial(_entry_by_entry, seen=np.asarray)
        ),
        Mistake(
            "one coordinate at a time, in integers",
            f"{_ONE_AT_A_TIME} An integer start also needs converting to floats.",
            partial(_entry_by_entry, seen=np.asarray, dtype=None),
        ),
    ],
)

step_limit = Exercise(
    "step_limit(X)",
    inputs=lambda rng: ((X,) for X, _, _ in varied_problems(rng)),
    reference=descent.step_limit,
    hints=[
        "Build H from `X`. Its eigenvalues are the curvatures of the bowl.",
        "On a parabola of curvature λ, a step multiplies the gap by 1 − αλ. When is that −1?",
        "`np.linalg.eigvalsh(H)` lists the eigenvalues, smallest first. Which one sets the limit?",
    ],
    mistakes=[
        Mistake(
            "half the limit",
            "Exactly half the limit. Beyond this step descent overshoots, but overshooting is not "
            "yet diverging.",
            lambda X: descent.step_limit(X) / 2,
        ),
        Mistake(
            "no 1/m",
            "Exactly m times too small. These are the eigenvalues of XᵀX, and H is a mean.",
            lambda X: descent.step_limit(X) / len(X),
        ),
        Mistake(
            "the smallest eigenvalue",
            "This is the limit of the flattest direction. Another direction diverges sooner.",
            lambda X: 2 * len(X) / np.linalg.eigvalsh(X.T @ X)[0],
        ),
        Mistake(
            "a limit for each direction",
            "This is a limit for each direction. One α has to obey them all.",
            lambda X: 2 * len(X) / np.linalg.eigvalsh(X.T @ X),
        ),
        Mistake(
            "the largest entry",
            "This uses the largest entry of H, the curvature along one parameter alone. The "
            "steepest direction mixes the parameters.",
            lambda X: 2 * len(X) / (X.T @ X).max(),
        ),
        Mistake(
            "the curvature for the limit",
            "This is λ_max itself. The more sharply the bowl curves, the smaller the limit.",
            lambda X: 2 / descent.step_limit(X),
        ),
    ],
)


def _bowls(rng: Generator) -> Iterator[tuple[Array, Array, float, int]]:
    yield np.array([[2.0, 1.0], [1.0, 2.0]]), np.array([0.0, 32.0]), 0.25, 2
    shares_of_limit = [0.9, 0.3, 0.95, 0.5, 1.1, 0.7, 0.2]
    for (X, _, gap), share, steps in zip(
        varied_problems(rng), shares_of_limit, [3, 1, 7, 0, 5, 12, 4]
    ):
        yield X.T @ X / len(X), gap, float(f"{share * descent.step_limit(X):.2g}"), steps


def _scaled_parts(H: Array, gap: Array, scale: Callable[[Array], Array]) -> Array:
    eigenvalues, V = np.linalg.eigh(H)
    return V @ (scale(eigenvalues) * (V.T @ gap))


def _rebuilt_with(
    rebuild: Callable[[Array], Array], H: Array, gap: Array, alpha: float, steps: int
) -> Array:
    eigenvalues, V = np.linalg.eigh(H)
    return rebuild(V) @ ((1 - alpha * eigenvalues) ** steps * (V.T @ gap))


gap_after = Exercise(
    "gap_after(H, gap, alpha, steps)",
    inputs=_bowls,
    practice=True,
    hints=[
        "One step multiplies a part by 1 − αλ, where λ is that part's eigenvalue.",
        "`1 - alpha * eigenvalues` holds all the factors. Raise them to the power `steps` with "
        "`**`, and multiply by `parts` with `*`.",
        "`V.T @ gap` split the gap. `V @ parts` adds the parts up again. Return that.",
    ],
    mistakes=[
        Mistake(
            "one step only",
            "This is the gap after one step. Every step multiplies by the factor again.",
            lambda H, gap, alpha, steps: gap - alpha * H @ gap,
        ),
        Mistake(
            "times the steps",
            "The factor is multiplied by `steps`. It should be raised to that power, with `**`.",
            lambda H, gap, alpha, steps: steps * (gap - alpha * H @ gap),
        ),
        Mistake(
            "the share removed",
            "αλ is the share of a part that a step removes. The factor is the share left.",
            lambda H, gap, alpha, steps: _scaled_parts(H, gap, lambda e: (alpha * e) ** steps),
        ),
        Mistake(
            "no brackets",
            "The power applies to the eigenvalue alone. Put brackets round the whole factor.",
            lambda H, gap, alpha, steps: _scaled_parts(H, gap, lambda e: 1 - alpha * e**steps),
        ),
        Mistake(
            "the parts returned",
            "These are the right sizes of the parts. Step 4 must turn them back into a gap.",
            partial(_rebuilt_with, lambda V: np.eye(len(V))),
        ),
        Mistake(
            "split twice",
            "Look at step 4. `V.T` splits a vector into parts, and `V` adds them up again.",
            partial(_rebuilt_with, np.transpose),
        ),
    ],
)
