"""Exercises on decay, mini-batches and stopping."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from course_lib.checks import Exercise, Formula, Mistake
from course_lib.checks.problems import varied_problems
from course_lib.textbook import Array, decay
from course_lib.textbook.descent import descend, gradient, step_limit
from course_lib.textbook.loss import cost

type Rows = NDArray[np.int64]


def _schedules(rng: Generator) -> Iterator[tuple[float, float, int]]:
    yield 0.6, 0.5, 4
    yield 0.3, 0.2, 0
    yield 0.05, 0.0, 70
    yield 0.01, 0.003, 1_000_000
    yield 5000.0, 3.0, 1
    for t in rng.integers(2, 200, 3):
        yield round(rng.uniform(0.05, 2), 2), round(rng.uniform(0.01, 0.3), 3), int(t)


learning_rate = Exercise(
    "learning_rate(alpha_0, k, t)",
    inputs=_schedules,
    reference=decay.learning_rate,
    hints=[
        "Test your line in your head: t = 0 must give `alpha_0`, and so must k = 0.",
        "The whole of 1 + kt is under the fraction bar, so in code it needs brackets.",
    ],
    mistakes=[
        Mistake(
            "t off by one",
            "This is the step size of the next step. Steps count from 0, and step 0 uses "
            "`alpha_0` in full.",
            lambda alpha_0, k, t: decay.learning_rate(alpha_0, k, t + 1),
        ),
        Mistake(
            "t counted from 1",
            "This is the step size of the step before. `t` already counts from 0.",
            lambda alpha_0, k, t: decay.learning_rate(alpha_0, k, t - 1),
        ),
        Mistake(
            "no brackets",
            "The step grows with t. Python reads `a / 1 + b` as `(a / 1) + b`.",
            lambda alpha_0, k, t: alpha_0 + k * t,
        ),
        Mistake(
            "brackets closed early",
            "`t` has ended up outside the fraction, so step 0 has size 0.",
            lambda alpha_0, k, t: alpha_0 / (1 + k) * t,
        ),
        Mistake(
            "exponential decay",
            "This divides by 1 + k once for every step, which shrinks far faster than 1/(1 + kt).",
            lambda alpha_0, k, t: alpha_0 / (1 + k) ** t,
        ),
        Mistake(
            "multiplied",
            "The step grows with t. It is multiplied where it should be divided.",
            lambda alpha_0, k, t: alpha_0 * (1 + k * t),
        ),
    ],
)


def _batch_problems(rng: Generator) -> Iterator[tuple[Array, Array, Array, float, int, Formula]]:
    """Problems with a safe step, batches that mostly leave a remainder, and a seeded generator."""
    for (X, y, theta), size in zip(varied_problems(rng), [2, 3, 4, 1, 7, 5, 10]):
        alpha = float(f"{1 / np.max(np.sum(X**2, axis=1)):.1g}")
        yield X, y, theta, alpha, size, Formula(f"np.random.default_rng({rng.integers(100)})")


def _cut(order: Rows, size: int) -> list[Rows]:
    return [order[start : start + size] for start in range(0, len(order), size)]


def _epoch(
    order: Callable[[Generator, int], Any] = Generator.permutation,
    keep: Callable[[list[Rows], int], list[Rows]] = lambda batches, size: batches,
    divisor: Callable[[int, int, int], int] = lambda rows, size, m: rows,
) -> Callable[..., Array]:
    """An epoch in which one of three things can be got wrong."""

    def epoch(X: Array, y: Array, theta: Array, alpha: float, size: int, rng: Generator) -> Array:
        for rows in keep(_cut(order(rng, len(y)), size), size):
            total = X[rows].T @ (X[rows] @ theta - y[rows])
            theta = theta - alpha * total / divisor(len(rows), size, len(y))
        return theta

    return epoch


def _only_X_shuffled(
    X: Array, y: Array, theta: Array, alpha: float, size: int, rng: Generator
) -> Array:
    return _UNSHUFFLED(X[rng.permutation(len(y))], y, theta, alpha, size, rng)


_UNSHUFFLED = _epoch(order=lambda rng, m: np.arange(m))

minibatch_epoch = Exercise(
    "minibatch_epoch(X, y, theta, alpha, batch_size, rng)",
    inputs=_batch_problems,
    reference=decay.minibatch_epoch,
    forbidden=("minibatch_descent", "gradient_descent"),
    hints=[
        "`range(0, m, batch_size)` gives the place in `order` where each batch starts.",
        "A slice that runs past the end just comes out shorter, which suits the last batch.",
        "With `rows` a slice of `order`, the batch is `X[rows]` and `y[rows]`.",
    ],
    mistakes=[
        Mistake("no shuffle", "The rows are taken in their stored order.", _UNSHUFFLED),
        Mistake(
            "only X shuffled",
            "The rows of `X` are shuffled but `y` is not, so each house gets another's price.",
            _only_X_shuffled,
        ),
        Mistake(
            "the short batch dropped",
            "It is right only when `batch_size` divides m. The rows left over get no step.",
            _epoch(keep=lambda batches, size: [rows for rows in batches if len(rows) == size]),
        ),
        Mistake(
            "batches evened out",
            "The rows are shared evenly among the batches, as `np.array_split` does. Here every "
            "batch but the last has exactly `batch_size` rows.",
            _epoch(keep=lambda batches, size: np.array_split(np.hstack(batches), len(batches))),
        ),
        Mistake(
            "every row in each step",
            "Each step uses the gradient of all the rows. Give `gradient` only those of the batch.",
            _epoch(keep=lambda batches, size: [np.hstack(batches)] * len(batches)),
        ),
        Mistake(
            "only the first batch",
            "It takes one step and stops. Is the `return` inside the loop?",
            _epoch(keep=lambda batches, size: batches[:1]),
        ),
        Mistake(
            "only the last batch",
            "Only the last batch has any effect. Each step must start where the one before ended.",
            _epoch(keep=lambda batches, size: batches[-1:]),
        ),
        Mistake(
            "the short batch divided by batch_size",
            "It is right only when `batch_size` divides m. The last batch can be shorter, and its "
            "gradient is a mean over the rows that it really has.",
            _epoch(divisor=lambda rows, size, m: size),
        ),
        Mistake(
            "a batch divided by m",
            "The steps are too small: each batch's sum is divided by the size of the whole table.",
            _epoch(divisor=lambda rows, size, m: m),
        ),
        Mistake(
            "a sum for the mean",
            "The steps are too large: each batch's gradient is a sum, where it should be a mean.",
            _epoch(divisor=lambda rows, size, m: 1),
        ),
    ],
)


def _runs(rng: Generator) -> Iterator[tuple[Any, ...]]:
    for (X, y, _, alpha, size, seeded), epochs in zip(_batch_problems(rng), [2, 3, 2, 1, 4, 2, 7]):
        yield X, y, alpha, round(rng.uniform(0.2, 0.6), 1), size, epochs, seeded


def _run(
    slowing: Callable[[float, int, int], float] = lambda k, t, per_epoch: 1 + k * t,
    reshuffle: bool = True,
) -> Callable[..., Array]:
    """A whole descent, in which alpha_0 is divided by `slowing` at step t."""

    def run(
        X: Array, y: Array, alpha_0: float, k: float, size: int, epochs: int, rng: Generator
    ) -> Array:
        shuffles = [_cut(rng.permutation(len(y)), size) for _ in range(epochs)]
        batches = [rows for each in shuffles for rows in (each if reshuffle else shuffles[0])]
        path = [np.zeros(X.shape[1])]
        for t, rows in enumerate(batches):
            alpha = alpha_0 / slowing(k, t, len(shuffles[0]))
            path.append(path[-1] - alpha * gradient(X[rows], y[rows], path[-1]))
        return np.array(path)

    return run


minibatch_descent = Exercise(
    "minibatch_descent(X, y, alpha_0, k, batch_size, epochs, rng)",
    inputs=_runs,
    reference=decay.minibatch_descent,
    forbidden=("gradient_descent",),
    hints=[
        "Put a loop over epochs around the loop over batches. `minibatch_epoch` itself will not "
        "do, since it keeps one alpha for a whole epoch.",
        "Set t to 0 once, before both loops. Use it, and then add 1, at every batch.",
        "Begin with `path = [theta]`, append after each step, and end with `np.array(path)`.",
    ],
    mistakes=[
        Mistake(
            "the decay counter reset each epoch",
            "The first epoch is right, but then the step size jumps back up to `alpha_0`. Where "
            "do you set t to 0?",
            _run(lambda k, t, per_epoch: 1 + k * (t % per_epoch)),
        ),
        Mistake(
            "t counts epochs",
            "The step size changes only once an epoch. Here t counts steps, one for each batch.",
            _run(lambda k, t, per_epoch: 1 + k * (t // per_epoch)),
        ),
        Mistake(
            "t off by one",
            "Even the first step is decayed. It has t = 0: is t raised before it is used?",
            _run(lambda k, t, per_epoch: 1 + k * (t + 1)),
        ),
        Mistake(
            "decay compounded",
            "The steps shrink far too fast, because each is computed from the step before. The "
            "formula always starts from `alpha_0`.",
            _run(lambda k, t, per_epoch: float(np.prod(1 + k * np.arange(t + 1)))),
        ),
        Mistake(
            "no decay",
            "Every step has size `alpha_0`. Does t ever grow?",
            _run(lambda k, t, per_epoch: 1),
        ),
        Mistake(
            "shuffled only once",
            "The first epoch is right, and the others repeat its batches. Shuffle for each epoch.",
            _run(reshuffle=False),
        ),
        Mistake(
            "the start left out",
            "The path is one row short. Row 0 is the start, before any step.",
            lambda *problem: decay.minibatch_descent(*problem)[1:],
        ),
        Mistake(
            "only the last theta",
            "The end point is right, but the statement asks for the whole path.",
            lambda *problem: decay.minibatch_descent(*problem)[-1],
        ),
        Mistake(
            "theta not copied into the history",
            "Every row of the path is the last theta. `theta -= ...` changes the one array that "
            "the list holds many times over.",
            lambda *problem: (path := decay.minibatch_descent(*problem)) * 0 + path[-1],
        ),
    ],
)


def _stops(rng: Generator) -> Iterator[tuple[Array, Array, float, float, int]]:
    yield np.ones((2, 1)), np.array([6.0, 10.0]), 0.5, 1.5, 100  # gradients −8, −4, −2, −1
    yield np.ones((2, 1)), np.array([-1.0, 2.0]), 0.5, 0.75, 100  # level from the start
    yield np.ones((2, 1)), np.array([6.0, 10.0]), 0.5, 2.0, 10  # a gradient as long as tol
    yield np.ones((2, 1)), np.array([1e6, 5e6]), 0.5, 2e3, 20
    yield np.ones((2, 1)), np.array([1e-3, 4e-3]), 0.5, 1e-10, 30
    even = np.array([[1.0, -1.0], [1.0, 1.0]])  # both slopes are alike, so the norm matters
    yield even, np.array([0.0, 16.0]), 0.5, 1.2, 100
    for (X, y, _), max_steps in zip(varied_problems(rng), [40, 3, 50, 40, 60, 5]):
        yield X, y, float(f"{0.4 * step_limit(X):.2g}"), 0.3, max_steps


def _until(
    measure: Callable[[Array, Array, Array, float], float], late: int = 0
) -> Callable[..., tuple[Array, int]]:
    """A descent that stops `late` steps after `measure` has fallen below the tolerance."""

    def until(X: Array, y: Array, alpha: float, tol: float, max_steps: int) -> tuple[Array, int]:
        path = descend(X, y, np.zeros(X.shape[1]), alpha, max_steps)
        below = (t + late for t, theta in enumerate(path[:-1]) if measure(X, y, theta, alpha) < tol)
        steps = next(below, max_steps)
        return path[steps], steps

    return until


def _gradient_length(X: Array, y: Array, theta: Array, alpha: float) -> float:
    return float(np.linalg.norm(gradient(X, y, theta)))


def _loss_change(X: Array, y: Array, theta: Array, alpha: float) -> float:
    return cost(X, y, theta) - cost(X, y, theta - alpha * gradient(X, y, theta))


def _reporting(report: Callable[[Array, int, int], Any]) -> Callable[..., Any]:
    """The right descent, which returns `report(theta, steps, max_steps)`."""
    return lambda *problem: report(*decay.descend_until_level(*problem), problem[-1])


descend_until_level = Exercise(
    "descend_until_level(X, y, alpha, tol, max_steps)",
    inputs=_stops,
    reference=decay.descend_until_level,
    forbidden=("gradient_descent",),
    hints=[
        "In each round: compute the gradient, test it, and only then step.",
        "`np.linalg.norm` gives the length of a vector.",
        "There are two ways out, and each needs a `return`: level ground, and no steps left.",
    ],
    mistakes=[
        Mistake(
            "stepped before testing",
            "It takes one step too many. Test the gradient before you use it.",
            _until(_gradient_length, late=1),
        ),
        Mistake(
            "counted the last test as a step",
            "Theta is right, but the count is one too high when the rule stops the run. The last "
            "round only looks, and takes no step.",
            _reporting(lambda theta, steps, cap: (theta, min(steps + 1, cap))),
        ),
        Mistake(
            "the count short at the cap",
            "Theta is right, but the count is one too low when the steps run out. After "
            "`for t in range(n)` has finished, t is n − 1.",
            _reporting(lambda theta, steps, cap: (theta, min(steps, cap - 1))),
        ),
        Mistake(
            "no return at the cap",
            "It returns nothing when the steps run out. That needs a `return` after the loop.",
            _reporting(lambda theta, steps, cap: (theta, steps) if steps < cap else None),
        ),
        Mistake(
            "a step past the cap",
            "When the ground never levels out, it takes one step more than `max_steps`.",
            lambda X, y, alpha, tol, cap: decay.descend_until_level(X, y, alpha, tol, cap + 1),
        ),
        Mistake(
            "the squared norm",
            "It compares the square of the gradient's length with `tol`.",
            _until(lambda *here: _gradient_length(*here) ** 2),
        ),
        Mistake(
            "the length of the step",
            "It tests the length of the step, alpha times the gradient. A small alpha passes that "
            "test anywhere.",
            _until(lambda X, y, theta, alpha: alpha * _gradient_length(X, y, theta, alpha)),
        ),
        Mistake(
            "the largest entry",
            "It tests the gradient's entries one by one. The statement asks for its length.",
            _until(lambda X, y, theta, alpha: np.abs(gradient(X, y, theta)).max()),
        ),
        Mistake(
            "signed entries",
            "It stops on a steep slope if that slope is negative. Test the gradient's length.",
            _until(lambda X, y, theta, alpha: gradient(X, y, theta).max()),
        ),
        Mistake(
            "the loss change",
            "This stops on the change in the loss. The statement's rule watches the gradient.",
            _until(_loss_change, late=1),
        ),
    ],
)


def _flat_stops(rng: Generator) -> Iterator[tuple[Array, Array, float, float, int]]:
    X, y = np.ones((2, 1)), np.array([2.0, 6.0])
    yield X, y, 0.5, 1.0, 50
    yield X, y, 0.5, 1.5, 50  # a change that equals tol
    yield X, y, 2.5, 1.0, 4  # the loss rises
    yield X, y, 0.001, 0.1, 9  # fooled at the first step
    for (X, y, _), max_steps in zip(varied_problems(rng), [40, 3, 50, 40, 60, 5, 30]):
        tol = 1e-3 * cost(X, y, np.zeros(X.shape[1]))
        yield X, y, float(f"{0.4 * step_limit(X):.2g}"), float(f"{tol:.2g}"), max_steps


def _until_flat(
    changes: Callable[[Array], Array], short: int = 0
) -> Callable[..., tuple[Array, int]]:
    """The loss rule. `changes` turns the losses of a whole run into one number for each step."""

    def until(X: Array, y: Array, alpha: float, tol: float, max_steps: int) -> tuple[Array, int]:
        path = descend(X, y, np.zeros(X.shape[1]), alpha, max_steps)
        small = np.flatnonzero(changes(np.array([cost(X, y, theta) for theta in path])) < tol)
        if len(small) == 0:
            return path[-1], max_steps
        return path[small[0] + 1], int(small[0]) + 1 - short

    return until


descend_until_flat = Exercise(
    "descend_until_flat(X, y, alpha, tol, max_steps)",
    inputs=_flat_stops,
    practice=True,
    forbidden=("gradient_descent",),
    hints=[
        "Print `before` and `after` in each round of the loop, on the statement's example.",
        "In the second round, `before` should be 4. What is it?",
        "One line is missing. The loss after this step is the loss before the next one.",
    ],
    mistakes=[
        Mistake(
            "compared with the first loss",
            "The bug is still there. Look at `before`: which loss does it hold in the second "
            "round of the loop?",
            _until_flat(lambda losses: np.abs(losses[0] - losses[1:])),
        ),
        Mistake(
            "updated before the test",
            "It always stops after one step. Are `before` and `after` already equal when you "
            "compare them?",
            _until_flat(lambda losses: np.zeros(len(losses) - 1)),
        ),
        Mistake(
            "no abs",
            "It stops when the loss rises, even by a lot. Test the size of the change.",
            _until_flat(lambda losses: -np.diff(losses)),
        ),
        Mistake(
            "the count one short",
            "Theta is right, but the count is one too low. When t is 0, one step has been taken.",
            _until_flat(lambda losses: np.abs(np.diff(losses)), short=1),
        ),
    ],
)
