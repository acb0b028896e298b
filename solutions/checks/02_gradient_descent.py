"""Transfer tasks on gradient descent."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np
from numpy.random import Generator

from course_lib.checks import Exercise, Formula, Mistake, Solutions
from course_lib.checks.problems import huber_problems, varied_problems
from course_lib.textbook import Array
from course_lib.textbook.descent import gradient

solution = Solutions(__file__)


def _chain_rule(X: Array, derivatives: Array) -> Array:
    return X.T @ derivatives / len(X)


huber_gradient = Exercise(
    "huber_gradient(X, y, theta, delta)",
    inputs=huber_problems,
    forbidden=("numerical_gradient", "approx_fprime"),
    hints=[
        "Repeat the chain rule. The inner derivative is still the feature; only the outer one, "
        "the derivative of the penalty with respect to e, is new.",
        "Sketch that derivative against e. It has three pieces: below −δ, between, and above δ.",
        "`np.where` or `np.clip` turns the errors into those derivatives. Then carry on as in "
        "`gradient`.",
    ],
    mistakes=[
        Mistake(
            "the gradient of J",
            "This is the gradient of the ordinary cost. Beyond δ, the penalty gets no steeper.",
            lambda X, y, theta, delta: gradient(X, y, theta),
        ),
        Mistake(
            "the sign of a large error lost",
            "An error below −δ pulls the wrong way. What is the derivative of |e| when e < 0?",
            lambda X, y, theta, delta: _chain_rule(
                X, np.where(np.abs(X @ theta - y) <= delta, X @ theta - y, delta)
            ),
        ),
        Mistake(
            "the factor delta lost",
            "A large error pulls with a strength of 1. What is the slope of δ|e|?",
            lambda X, y, theta, delta: _chain_rule(
                X, np.where(np.abs(X @ theta - y) <= delta, X @ theta - y, np.sign(X @ theta - y))
            ),
        ),
        Mistake(
            "sign flipped",
            "This points downhill. Is your error the prediction minus the price?",
            lambda *given: -solution.huber_gradient(*given),
        ),
        Mistake(
            "limited on one side",
            "Large positive errors are limited, but large negative ones are not.",
            lambda X, y, theta, delta: _chain_rule(X, np.minimum(X @ theta - y, delta)),
        ),
        Mistake(
            "large errors dropped",
            "Rows with large errors have no pull at all. Their penalty is straight, but not flat.",
            lambda X, y, theta, delta: _chain_rule(
                X, np.where(np.abs(X @ theta - y) <= delta, X @ theta - y, 0)
            ),
        ),
        Mistake(
            "the gradient clipped",
            "The limit is applied after averaging. It belongs to each row's own error.",
            lambda X, y, theta, delta: np.clip(gradient(X, y, theta), -delta, delta),
        ),
        Mistake(
            "no 1/m",
            "Exactly m times too large. The loss is a mean over the rows, and so is its gradient.",
            lambda X, y, theta, delta: solution.huber_gradient(X, y, theta, delta) * len(y),
        ),
    ],
)


def _starts(rng: Generator) -> Iterator[tuple[Array, Array, Array]]:
    problems = list(islice(varied_problems(rng), 6))  # a tiny gradient would punish an added 1e-8
    yield from problems
    # Errors that no step can reduce make J so large that a search cannot see where it is lowest.
    for X, y, theta in problems[1:3]:
        residual = y - X @ np.linalg.lstsq(X, y)[0]
        yield X, y + 3e4 * residual / residual.std(), theta


ideal_alpha = Exercise(
    "ideal_alpha(X, y, theta)",
    inputs=_starts,
    forbidden=("minimize", "minimize_scalar", "line_search", "fminbound", "brentq"),
    hints=[
        "Call the gradient g. After the step the errors are e − αXg. Write J as a function of α.",
        "It is a parabola in α, like the slices of chapter 1. Where is its derivative zero?",
        "The term in α holds eᵀXg/m, which you can write with g alone.",
    ],
    mistakes=[
        Mistake(
            "the same step everywhere",
            "This is 1/λ_max, which suits the steepest direction. The step goes along the "
            "gradient, so it is the curvature in that direction that counts.",
            lambda X, y, theta: len(y) / np.linalg.norm(X, 2) ** 2,
        ),
        Mistake(
            "twice too far",
            "This step crosses the parabola and ends as high as it began. Look at the factor 2.",
            lambda X, y, theta: 2 * solution.ideal_alpha(X, y, theta),
        ),
        Mistake(
            "half as far",
            "Exactly half the ideal step. The term in α² has a half, which its derivative uses up.",
            lambda X, y, theta: solution.ideal_alpha(X, y, theta) / 2,
        ),
        Mistake(
            "the gradient's length ignored",
            "gᵀHg is a curvature only when g has length 1, and the gradient can have any length.",
            lambda X, y, theta: 1 / np.mean((X @ gradient(X, y, theta)) ** 2),
        ),
        Mistake(
            "m missing",
            "Exactly m times too small. H is XᵀX divided by m.",
            lambda X, y, theta: solution.ideal_alpha(X, y, theta) / len(y),
        ),
        Mistake(
            "upside down",
            "This is the curvature along the gradient. Should more curvature mean a longer step?",
            lambda X, y, theta: 1 / solution.ideal_alpha(X, y, theta),
        ),
        Mistake(
            "sign flipped",
            "The size is right, but α should be positive: the update already has its minus sign.",
            lambda X, y, theta: -solution.ideal_alpha(X, y, theta),
        ),
    ],
)

type Slope = Callable[[Array], Array]


def _gradient_functions(rng: Generator) -> Iterator[tuple[Formula, int]]:
    yield Formula("lambda theta: np.array([[5, 2], [2, 2]]) @ theta - np.array([3, 4])"), 2
    for n, scale in [(3, 1.0), (4, 1e5), (5, 1e-5)]:  # 1e5 overflows a vector left to grow
        directions = np.linalg.qr(rng.normal(size=(n, n)))[0]
        curvatures = rng.uniform(3, 9) * np.array([1, 0.7, *rng.uniform(0.05, 0.6, n - 2)])
        H = (directions * curvatures @ directions.T).round(3).tolist()
        offset = rng.uniform(1, 5, n).round(1).tolist()
        yield Formula(f"lambda theta: {scale} * (np.array({H}) @ theta - np.array({offset}))"), n
    # The steepest direction, (0, 1, −1), is perpendicular to the ones, to the first axis and to
    # the gradient at zero. The symmetry is exact, so rounding cannot rescue those starts.
    yield Formula("lambda theta: np.array([[1, 0, 0], [0, 2, -1], [0, -1, 2]]) @ theta - 1"), 3


def _hessian(slope: Slope, n: int) -> Array:
    return np.array([slope(unit) - slope(np.zeros(n)) for unit in np.eye(n)])


def _power_iteration(multiply: Slope, v: Array) -> float:
    for _ in range(60):
        v = multiply(v / np.linalg.norm(v))
    return float(np.linalg.norm(v))


limit_in_fog = Exercise(
    "limit_in_fog(slope, n)",
    inputs=_gradient_functions,
    tolerance=1e-3,
    forbidden=("eig", "eigh", "eigvals", "eigvalsh", "eigs", "eigsh", "svd", "schur"),
    hints=[
        "`slope(theta)` is H(θ − θ*), and you do not know θ*. Can two calls make it cancel?",
        "`slope(v) - slope(np.zeros(n))` is Hv. Multiplying by H stretches each eigenvector's part "
        "of v by its eigenvalue. Which part is left after many multiplications?",
        "Multiply, rescale to length 1, and repeat. Once v settles, how much does H stretch it?",
    ],
    mistakes=[
        Mistake(
            "the gradient taken for Hv",
            "`slope(v)` is not Hv: it is H(v − θ*), so it holds a constant part as well. Remove "
            "that part.",
            lambda slope, n: 2 / _power_iteration(slope, np.sqrt(np.arange(1, n + 1))),
        ),
        Mistake(
            "the curvature for the limit",
            "You have found λ_max, which is the hard part. Now turn it into the limit.",
            lambda slope, n: np.linalg.norm(_hessian(slope, n), 2),
        ),
        Mistake(
            "half the limit",
            "Exactly half the limit. This step lands on the bottom of the steepest parabola; a "
            "longer one can overshoot and still converge.",
            lambda slope, n: 1 / np.linalg.norm(_hessian(slope, n), 2),
        ),
        Mistake(
            "only along the axes",
            "This takes the largest curvature along one parameter at a time. The steepest "
            "direction mixes them.",
            lambda slope, n: 2 / _hessian(slope, n).diagonal().max(),
        ),
        Mistake(
            "a start that misses the steepest direction",
            "This fails when the first v is perpendicular to the steepest direction: there is no "
            "part along it to stretch. A simple start, such as all ones, can be. What kind of "
            "start almost never is?",
            lambda slope, n: 2 / _power_iteration(_hessian(slope, n).dot, np.ones(n)),
        ),
    ],
)
