"""Exercises on choosing a solver."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from course_lib.checks import Exercise, Mistake, Solutions
from course_lib.checks.problems import varied_problems
from course_lib.textbook import Array, optimisers
from course_lib.textbook.descent import gradient, step_limit
from course_lib.textbook.normal import normal_equation

solution = Solutions(__file__)

type Blocks = list[tuple[Array, Array]]


def _momentum_states(rng: Generator) -> Iterator[tuple[Any, ...]]:
    yield np.array([1.0, 2.0]), np.array([4.0, -2.0]), np.array([1.0, 3.0]), 0.1, 0.5
    for n, scale, alpha, beta in [(3, 1e6, 0.05, 0.9), (1, 1, 0.4, 0.0), (5, 1e-3, 0.2, 0.7)]:
        yield *rng.normal(0, scale, (3, n)), alpha, beta


def _moved(theta: Array, alpha: float, velocity: Array) -> tuple[Array, Array]:
    return theta - alpha * velocity, velocity


momentum_step = Exercise(
    "momentum_step(theta, velocity, grad, alpha, beta=0.9)",
    inputs=_momentum_states,
    reference=optimisers.momentum_step,
    hints=[
        "Two lines, in this order: the new velocity, then the new theta.",
        "`return a, b` returns a pair. Build new arrays: `-=` and `*=` would change the caller's.",
    ],
    mistakes=[
        Mistake(
            "the old velocity used",
            "The new velocity is right, but θ moves by the old one. Update the velocity first.",
            lambda theta, v, g, alpha, beta: (theta - alpha * v, beta * v + g),
        ),
        Mistake(
            "an average for the sum",
            "This multiplies the gradient by 1 − β. Some books do, but here it is added in full.",
            lambda theta, v, g, alpha, beta: _moved(theta, alpha, beta * v + (1 - beta) * g),
        ),
        Mistake(
            "beta on the gradient",
            "β multiplies the new gradient here. It is the past that should fade.",
            lambda theta, v, g, alpha, beta: _moved(theta, alpha, v + beta * g),
        ),
        Mistake(
            "climbing",
            "The velocity is a sum of gradients, so it points uphill. Check the sign of the move.",
            lambda theta, v, g, alpha, beta: _moved(theta, -alpha, beta * v + g),
        ),
        Mistake(
            "the velocity unused",
            "The velocity is right, but θ still moves by the bare gradient.",
            lambda theta, v, g, alpha, beta: (theta - alpha * g, beta * v + g),
        ),
        Mistake(
            "velocity before theta",
            "Both parts are right, in the wrong order: `theta` comes first.",
            lambda *state: optimisers.momentum_step(*state)[::-1],
        ),
        Mistake(
            "the velocity not returned",
            "The new θ is right. Return the new velocity with it, or the next step has no memory.",
            lambda *state: optimisers.momentum_step(*state)[0],
        ),
    ],
)


def _block_problems(rng: Generator) -> Iterator[tuple[Blocks, int]]:
    X, y = np.array([[1.0, 0.0], [1.0, 1.0], [1.0, 2.0], [1.0, 3.0]]), np.array([1.0, 2, 6, 7])
    yield [(X[:2], y[:2]), (X[2:], y[2:])], 2
    for X, y, _ in list(varied_problems(rng))[1:]:
        cuts = [X.shape[1] + 1] if len(y) < 20 else [X.shape[1] + 1, 16]
        yield list(zip(np.split(X, cuts), np.split(y, cuts))), X.shape[1]
    X, y = np.column_stack([np.ones(7), [0, 1, 2, 4, 4, 3, 5]]), rng.normal(size=7)
    yield list(zip(np.split(X, [2, 3, 5]), np.split(y, [2, 3, 5]))), 2  # two have no fit alone


_AVERAGED = (
    "This fits each block and averages the answers, which is not the fit to all the rows. "
    "Add up the two sides of the normal equation instead."
)

blockwise_fit = Exercise(
    "blockwise_fit(blocks, n)",
    inputs=_block_problems,
    reference=optimisers.blockwise_fit,
    forbidden=("stacking", "fit_by_blocks"),
    hints=[
        "Keep two running totals, of shapes (n, n) and (n,), and start both at zero.",
        "`for X, y in blocks:` adds each block's share. Solve once, after the loop.",
    ],
    mistakes=[
        Mistake(
            "the blocks' fits averaged",
            _AVERAGED,
            lambda blocks, n: np.mean([normal_equation(*block) for block in blocks], axis=0),
        ),
        Mistake(
            "the blocks' fits averaged",
            _AVERAGED,
            lambda blocks, n: np.mean([np.linalg.lstsq(*block)[0] for block in blocks], axis=0),
        ),
        Mistake(
            "only the last block",
            "Only the last block counts. Inside a loop, `total = ...` forgets the earlier ones.",
            lambda blocks, n: normal_equation(*blocks[-1]),
        ),
        Mistake(
            "only the first block",
            "Only the first block counts. Is the `return` inside the loop?",
            lambda blocks, n: normal_equation(*blocks[0]),
        ),
        Mistake(
            "each block divided by its size",
            "Dividing each block's sums by its own size makes rows in short blocks count for more.",
            lambda blocks, n: optimisers.blockwise_fit(
                [(X / len(y) ** 0.5, y / len(y) ** 0.5) for X, y in blocks], n
            ),
        ),
    ],
)


def _adam_states(rng: Generator) -> Iterator[tuple[Any, ...]]:
    yield np.ones(2), np.zeros(2), np.zeros(2), np.array([4.0, -0.5]), 1, 0.1, 0.9, 0.999, 1e-8
    for n, t, *settings in [
        (3, 2, 0.5, 0.9, 0.999, 1e-8),
        (1, 5, 0.2, 0.8, 0.4, 0.1),
        (4, 30, 0.3, 0.5, 0.99, 0.01),
    ]:
        theta, mean, grad = rng.normal(size=(3, n))
        yield theta, mean, rng.uniform(0.1, 2, n), grad, t, *settings
    grad = np.array([3e5, -2e-6, 0.0])  # eps matters to the last two
    yield np.zeros(3), grad / 2, grad**2 / 4, grad, 2000, 0.001, 0.9, 0.999, 1e-8


def _faulty_adam(fault: str, *state: Any) -> tuple[Array, Array, Array]:
    theta, mean, square, grad, t, alpha, beta_1, beta_2, eps = state
    _, mean, square = optimisers.adam_step(*state)
    t = {"no correction": np.inf, "t + 1": t + 1, "no power": 1}.get(fault, t)
    mean_hat, square_hat = mean / (1 - beta_1**t), square / (1 - beta_2**t)
    sizes = {"no root": square_hat + eps, "eps inside": np.sqrt(square_hat + eps)}
    theta = theta - alpha * mean_hat / sizes.get(fault, np.sqrt(square_hat) + eps)
    return (theta, mean_hat, square_hat) if fault == "hats returned" else (theta, mean, square)


adam_step = Exercise(
    "adam_step(theta, mean, square, grad, t, alpha, beta_1=0.9, beta_2=0.999, eps=1e-08)",
    inputs=_adam_states,
    reference=optimisers.adam_step,
    hints=[
        "Update the two averages first. Both have the form β × old + (1 − β) × new.",
        "An average that started at zero has, after t steps, weights that add up to 1 − βᵗ.",
        "Give the corrected averages names of their own: they move θ, but are not returned.",
    ],
    mistakes=[
        Mistake(
            "no bias correction",
            "The averages are right, but θ moves by them as they are. They started at zero, so in "
            "the early steps both are too small.",
            partial(_faulty_adam, "no correction"),
        ),
        Mistake(
            "t off by one",
            "The correction is the one for the next step. Here `t` already counts from 1.",
            partial(_faulty_adam, "t + 1"),
        ),
        Mistake(
            "the correction never fades",
            "This is right at t = 1 only. The correction should fade as the averages fill up.",
            partial(_faulty_adam, "no power"),
        ),
        Mistake(
            "the corrected averages returned",
            "θ is right, but you return the corrected averages, so the next step would correct "
            "them twice.",
            partial(_faulty_adam, "hats returned"),
        ),
        Mistake(
            "no square root",
            "This divides by the mean square of the gradient. Its typical size is the root.",
            partial(_faulty_adam, "no root"),
        ),
        Mistake(
            "eps under the root",
            "Nearly: `eps` is under the square root. It is added after the root is taken.",
            partial(_faulty_adam, "eps inside"),
        ),
    ],
)


def _momentum_runs(rng: Generator) -> Iterator[tuple[Any, ...]]:
    yield np.array([[1.0]]), np.array([4.0]), 0.25, 0.5, 2
    settings = [(0.9, 3), (0.5, 6), (0.0, 4), (0.8, 1), (0.7, 12), (0.9, 5), (0.3, 8)]
    for (X, y, _), (beta, steps) in zip(varied_problems(rng), settings):
        yield X, y, float(f"{step_limit(X) / 5:.2g}"), beta, steps


def _faulty_run(fault: str, X: Array, y: Array, alpha: float, beta: float, steps: int) -> Array:
    theta = velocity = zero = np.zeros(X.shape[1])
    for _ in range(steps):
        grad = gradient(X, y, zero if fault == "one gradient" else theta)
        old, velocity = velocity, beta * velocity + grad * (1 - beta if fault == "average" else 1)
        theta = theta - alpha * (old if fault == "old velocity" else velocity)
    return theta


descend_with_momentum = Exercise(
    "descend_with_momentum(X, y, alpha, beta, steps)",
    inputs=_momentum_runs,
    practice=True,
    hints=[
        "`beta` appears on one line only. What would make that line give the same for any `beta`?",
        "Follow the example by hand. What is `velocity` just before `beta` multiplies it in the "
        "second step? What should it be?",
        "Every line is right, but one is in the wrong place. Which should run only once?",
    ],
    mistakes=[
        Mistake(
            "the velocity reset at every step",
            "This is still plain descent: β has no effect. Look at the value of `velocity` just "
            "before β multiplies it in the second step.",
            lambda X, y, a, beta, steps: solution.descend_with_momentum(X, y, a, 0.0, steps),
        ),
        Mistake(
            "the gradient computed once",
            "Every step uses the gradient at the start. It changes as θ moves, so it belongs "
            "inside the loop.",
            partial(_faulty_run, "one gradient"),
        ),
        Mistake(
            "the old velocity used",
            "θ moves by the velocity of the step before. Update the velocity first.",
            partial(_faulty_run, "old velocity"),
        ),
        Mistake(
            "an average for the sum",
            "This multiplies the gradient by 1 − β. Momentum adds it in full, as in 7.1.",
            partial(_faulty_run, "average"),
        ),
        Mistake(
            "only one step",
            "This takes one step, whatever `steps` is. Is the `return` inside the loop?",
            lambda X, y, alpha, beta, steps: solution.descend_with_momentum(X, y, alpha, beta, 1),
        ),
    ],
)


def _curves(rng: Generator) -> Iterator[tuple[Array, float]]:
    yield np.array([9.0, 8.0, 7.0, 6.0, 5.0]), 1.0
    t = np.arange(101.0)
    shapes = [
        0.8**t,  # healthy
        0.9**t + 1e-4 * 1.2**t,  # falls, then grows
        0.8**t + 0.02 * (1.5 + np.cos(2.5 * t)),  # jagged
        0.7**t + 0.2,  # level
        0.5 * 0.7**t + 0.5 * 0.995**t,  # a slow, steady fall
        0.97**t * (1 + 0.5 * np.cos(2.5 * t) * (t < 20)),  # jagged at first only
        0.8**t + 1e-6 * (1.5 + np.cos(2.5 * t)),  # jitters, but at the bottom
        0.7**t + 0.02 * 0.995**t,  # a slow fall that is tiny beside the first one
        100 * 0.91**t,  # healthy, from a great height
        0.97**t + 0.02 * (t == 80),  # a single late rise
    ]
    for i in rng.permutation(len(shapes)):
        lowest = round(rng.uniform(50, 90), 1)
        yield lowest + rng.uniform(2, 5) * shapes[i], lowest
    close_calls = [
        [9, 7, 5, 5.2, 5],  # jagged, and level
        [9, 7, 5, 5, 5],  # equal costs are no rise
        [5, 5, 5, 5],  # nor are they growth
        [5, 4, 6, 5.5, 5.1],  # grows, although it falls late
        [5, 7, 6, 6, 6],  # grows, and level
        [5, 9, 8, 7, 6, 4.9],  # a rise, but no growth
        [9, 4, 5, 4, 3],  # a rise into the late half
        [9, 8, 4, 5, 3],  # a rise at its start
        [9, 8, 4, 5, 4, 3],  # the same two for an even length
        [9, 8, 7, 4, 5, 3],
        [9, 8, 7, 6, 5, 4, 4.1],  # a rise at its end
        [9, 7, 5, 4.96, 4.951],  # just over 99%
        [9, 7, 5, 4.96, 4.949],  # just under
        [9, 3, 0.008995, 0.008995, 0.008995],  # just under a thousandth, and level
        [9, 30, 1, 0.1, 0.009005],  # just over
        [0.9, 0.3, 0.1, 0.01, 0.0008],  # healthy at the last step only
        [9, 3, 0.001, 1, 2],  # healthy for a moment only
        [5, 4, 4, 5.0005],  # grows by very little
    ]
    for excess in close_calls:
        yield 3.0 + np.array(excess), 3.0
    for scale, excess in [(1e6, [9, 7, 5, 4]), (1e-6, [9, 7, 5, 6]), (1e-6, [9, 7, 5, 4])]:
        yield scale * np.array(excess), 0.0


def _faulty_symptom(costs: Array, lowest: float, fault: str) -> str:
    """The first test that applies, with one of them made wrong by `fault`."""
    excess = costs - lowest
    late = excess[0 if fault == "whole run" else len(excess) // 2 :]
    tests = {
        "grows": excess[-1] > excess[0] and fault != "no growth",
        "healthy": excess[-1] < (1 if fault == "absolute" else excess[0]) / 1000,
        "jagged": np.any(np.diff(excess if fault == "early jags" else late) > 0),
        "plateaus": late[0] - late[-1] < (excess if fault == "first excess" else late)[0] / 100,
        "crawls": True,
    }
    return next(name for name, applies in tests.items() if applies)


def _jags_first(costs: Array, lowest: float) -> str:
    rises = np.any(np.diff(costs[len(costs) // 2 :]) > 0)
    return "jagged" if rises and costs[-1] <= costs[0] else solution.name_symptom(costs, lowest)


def _plateau_first(costs: Array, lowest: float) -> str:
    symptom = solution.name_symptom(costs, lowest)
    is_level = costs[-1] - lowest > 0.99 * (costs[len(costs) // 2] - lowest)
    return "plateaus" if symptom == "jagged" and is_level else symptom


name_symptom = Exercise(
    "name_symptom(costs, lowest)",
    inputs=_curves,
    hints=[
        "Work with the excess, `costs - lowest`, and cut its late half once.",
        "`np.diff(late)` gives the change at each step, and `np.any` asks if any is positive.",
        "A chain of `if ...: return ...` stops at the first rule that applies. Mind their order.",
    ],
    mistakes=[
        Mistake(
            "the lowest cost ignored",
            "This judges the costs themselves. Even a perfect run levels off at `lowest`, so judge "
            "how far above that they are.",
            lambda costs, lowest: solution.name_symptom(costs, 0.0),
        ),
        Mistake(
            "the whole run judged",
            "This looks at the whole run for jags and for progress. Nearly every run starts with a "
            "quick fall, and some with a wobble: look at the late half.",
            partial(_faulty_symptom, fault="whole run"),
        ),
        Mistake(
            "early jags counted",
            "A run that wobbles only at first is called jagged. Look for rises in the late half.",
            partial(_faulty_symptom, fault="early jags"),
        ),
        Mistake(
            "late progress against the first excess",
            "A slow but steady fall is called a plateau. Compare the last excess with the one at "
            "the start of the late half, not with the very first.",
            partial(_faulty_symptom, fault="first excess"),
        ),
        Mistake(
            "a fixed bar for health",
            "This asks for a last excess under 0.001, which depends on the units. The bar is a "
            "thousandth of the run's own first excess.",
            partial(_faulty_symptom, fault="absolute"),
        ),
        Mistake(
            "growth taken for jags",
            "A run that blows up is called jagged, since it too has rises. Test for growth first.",
            partial(_faulty_symptom, fault="no growth"),
        ),
        Mistake(
            "jitter at the bottom",
            "A run that has arrived, and jitters there by a hair, is called jagged. Ask whether it "
            "has arrived before you look for rises.",
            _jags_first,
        ),
        Mistake(
            "a plateau before jags",
            "A run that jumps up and down around one level is said to plateau. Look for rises "
            "before you ask whether it has levelled off.",
            _plateau_first,
        ),
    ],
)
