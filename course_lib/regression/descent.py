"""Gradient descent: its arguments, and when a run ends."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from course_lib.precision import data_precision
from course_lib.regression.objective import Bowl
from course_lib.regression.optimizers import ADAPTIVE, Settings, Stepper, default_step
from course_lib.regression.result import NEAR, NOISY_COST, NOISY_TOL, DescentResult
from course_lib.textbook import Array, decay, descent
from course_lib.validation import as_array, as_coefficients, as_count, as_number, as_problem

OPTIMIZERS = ("plain", "momentum", "rmsprop", "adam")
STOPPING_RULES = ("distance", "loss_change", "gradient_norm", "none")


def learning_rate(alpha_0: float, k: float, t: Any) -> Any:
    """The step size α₀/(1 + kt) at step t, counting from 0. An array of steps gives an array."""
    steps = as_array(np.ravel(t), "t", 1).reshape(np.shape(t)) if np.size(t) else np.zeros(0)
    as_number(float(steps.min(initial=0)), "t")
    rates = decay.learning_rate(as_number(alpha_0, "alpha_0"), as_number(k, "k"), steps)  # type: ignore[arg-type]
    return rates if steps.ndim else float(rates)


def step_limit(X: ArrayLike) -> float:
    """2/λmax(XᵀX/m): a fixed step converges from every start exactly when it is below this."""
    X = as_array(X, "X", 2)
    peak = max(X.max(), -X.min())
    if peak == 0:
        return np.inf
    _require_squarable(peak, "X")
    m, p = X.shape
    # XXᵀ has the same largest eigenvalue as XᵀX, and is smaller when X is wide.
    return float(descent.step_limit(X) if m >= p else descent.step_limit(X.T) * m / p)


def gradient_descent(
    X: ArrayLike,
    y: ArrayLike,
    alpha_0: float | None = None,
    k: float | None = None,
    max_iters: int | None = None,
    tol: float | None = None,
    *,
    theta_0: ArrayLike | None = None,
    stop: str = "distance",
    batch_size: int | None = None,
    seed: int | None = 0,
    optimizer: str = "plain",
    beta: float | None = None,
    beta_2: float | None = None,
) -> DescentResult:
    """Descend from `theta_0` (or zero) with steps α₀/(1 + kt). The default α₀ is a stable one.

    k: 0 by default. But batches and RMSProp never settle with a fixed step, so if neither `alpha_0`
        nor `k` is given, their step halves whenever noise outweighs progress.
    max_iters: 10,000 steps by default, and up to a million for batches with a halving step.
    stop: "distance" ends within a relative `tol` (1e-6) of the minimiser. If `tol` is not given,
        batches with a halving step end within 1%, once the cost is within 0.005% of its minimum.
        "loss_change" and "gradient_norm" end when that quantity is below `tol`, and can be fooled.
        "none" takes all `max_iters` steps unless the run diverges.
    batch_size: the rows in each step, shuffled from `seed` for every epoch. 1 is stochastic
        descent and None takes all the rows. `max_iters` and t count steps, not epochs.
    optimizer: "plain", "momentum", "rmsprop" or "adam". `beta` (0.9) is the memory of each, and
        `beta_2` (0.999) Adam's memory of squared gradients.
    """
    arguments = dict(locals())  # to repeat the run, when advice is tested
    matrix, target = as_problem(X, y, finite=False)
    (m, p), epsilon = matrix.shape, data_precision(X, matrix)
    start = np.zeros(p) if theta_0 is None else as_coefficients(theta_0, "theta_0", X).copy()
    _require_choice(stop, "stop", STOPPING_RULES)
    _require_choice(optimizer, "optimizer", OPTIMIZERS)
    if batch_size is not None:
        batch_size = size if (size := as_count(batch_size, "batch_size", 1)) < m else None
    halving = alpha_0 is None and k is None and bool(batch_size or optimizer == "rmsprop")
    k = 0.0 if k is None else as_number(k, "k")
    if max_iters is None and halving and batch_size:
        # 2,000 epochs, within limits. The path is kept, so many columns allow fewer steps.
        max_iters = max(10_000, min(max(2000 * m // batch_size, 10**5), 10**6, 2 * 10**7 // p))
    settings = Settings(
        alpha_0=0.0 if alpha_0 is None else as_number(alpha_0, "alpha_0", positive=True),
        k=k,
        max_iters=10_000 if max_iters is None else as_count(max_iters, "max_iters", 0),
        tol=min(NEAR, max(1e-6, 2 * epsilon.max())) if tol is None else as_number(tol, "tol"),
        stop=stop,
        batch_size=batch_size,
        seed=seed,
        optimizer=optimizer,
        beta=0.9 if beta is None else as_number(beta, "beta", below=1),
        beta_2=0.999 if beta_2 is None else as_number(beta_2, "beta_2", below=1),
        halving=halving,
        lengthen_memory=bool(batch_size) and (beta if optimizer == "rmsprop" else beta_2) is None,
        noisy_rule=tol is None and bool(batch_size and halving),
    )
    # The result reads the data again to explain itself, so keep them safe where that is cheap.
    matrix, target = matrix.copy() if matrix.size <= 10**6 else matrix, target.copy()

    with np.errstate(all="ignore"):  # overflow is an outcome, which the result reports
        bowl = Bowl(matrix, target, epsilon, start)
        _require_squarable(bowl.y_size, "y")
        # Under a stopping rule the run may be short, so at first risk only a few dozen steps.
        bowl.summarise(min(settings.max_iters / 2, np.inf if stop == "none" else 30))
        if not 1e-140 < bowl.column_sizes.max() < 1e140:
            _require_squarable(np.abs(as_array(X, "X", 2)).max(), "X")
        settings.alpha_0 = settings.alpha_0 or float(default_step(bowl, settings))
        stepper = Stepper(bowl, settings)
        path, costs, status = _run(stepper, bowl, settings)
    last_alpha = decay.learning_rate(settings.alpha_0 * stepper.scale, k, len(path) - 1)
    arguments.update(X=matrix, y=target, theta_0=start)
    repeat = partial(gradient_descent, **arguments)
    return DescentResult(path, costs, status, last_alpha, settings, bowl, repeat)


def _run(stepper: Stepper, bowl: Bowl, settings: Settings) -> tuple[Array, Array, str]:
    """The path, its costs and the status. The steps are taken and judged a stretch at a time."""
    paths, costs, minimiser = [bowl.start[None]], [bowl.costs(bowl.start[None])], None
    if not np.isfinite(costs[0][0]):
        raise ValueError("theta_0 is so large that its cost overflows.")
    met = [_rule_met(bowl, settings, None, paths[0], costs[0], np.inf)]
    too_high = min(1e300, 1e12 * max(costs[0][0] + bowl.y_size**2, 1e-300))
    while left := settings.max_iters - stepper.t:
        stepper.summarise(min(stepper.t / 3, left / 2))
        path, cost = stepper.take(min(left, _stretch_length(bowl, stepper)))
        paths.append(path)
        costs.append(cost)
        if not cost.max() <= too_high:
            # Decay can rescue a run from any height, and a stable run always comes down.
            ceiling = too_high if settings.k == 0 and _may_diverge(bowl, settings) else 1e300
            if not cost.max() <= ceiling:
                path, cost = np.concatenate(paths), np.concatenate(costs)
                first = 1 + np.argmin(cost[1:] <= ceiling)
                end = first + np.isfinite(cost[first])
                return path[:end], cost[:end], "diverged"
        minimiser = _find_minimiser(stepper, minimiser)
        met.append(_rule_met(bowl, settings, minimiser, path, cost, costs[-2][-1]))
        if met[-1].any():
            break
    path, cost = np.concatenate(paths), np.concatenate(costs)
    minimiser = minimiser if stepper.t else _find_minimiser(stepper, None)
    if minimiser is not None:  # the rule may have been met before the minimiser was known
        met = [_rule_met(bowl, settings, minimiser, path, cost, np.inf)]
    if len(ends := np.flatnonzero(np.concatenate(met))):
        return path[: ends[0] + 1], cost[: ends[0] + 1], "converged"
    return path, cost, "diverged" if _still_growing(cost, bowl, settings) else "max_iters"


def _stretch_length(bowl: Bowl, stepper: Stepper) -> int:
    """Enough steps to pay for judging them, and few enough to waste little after the last."""
    if not stepper.t and bowl.X.size <= 10_000:
        return 100
    count = (32 if stepper.wide else min(32, 4 + 400_000 // bowl.X.size)) + stepper.t // 12
    return max(1, min(count, 2048, 4_000_000 // len(bowl.y)))


def _find_minimiser(stepper: Stepper, known: Array | None) -> Array | None:
    """The minimiser, if the stopping rule needs it, once the run looks close to it."""
    bowl, settings = stepper.bowl, stepper.settings
    # Where there are many minimisers, only adaptive steps change which is the nearest.
    if settings.stop != "distance" or (known is not None and settings.optimizer not in ADAPTIVE):
        return known
    tol = NOISY_TOL if settings.noisy_rule else settings.tol
    close = bowl.may_be_near(stepper.theta, tol, None if settings.batch_size else stepper.gradient)
    return bowl.nearest_minimiser(stepper.theta, stepper.t, stepper.wide) if close else known


def _rule_met(
    bowl: Bowl, settings: Settings, minimiser: Any, path: Array, costs: Array, cost_before: float
) -> NDArray[np.bool_]:
    """Which points of the path meet the stopping rule."""
    if settings.stop == "loss_change":
        return np.abs(np.diff(costs, prepend=cost_before)) < settings.tol
    if settings.stop == "gradient_norm":
        return np.linalg.norm(bowl.gradients(path), axis=1) < settings.tol
    if minimiser is None:
        return np.zeros(len(path), bool)
    met = bowl.near(path, minimiser, settings.tol)
    if settings.noisy_rule:
        low = costs <= (1 + NOISY_COST) * bowl.costs(minimiser[None])[0]
        met |= low & bowl.near(path, minimiser, NOISY_TOL)
    return met


def _may_diverge(bowl: Bowl, settings: Settings) -> bool:
    """An adaptive step is bounded. Under the limit, the full batch always comes down."""
    if settings.optimizer in ADAPTIVE:
        return False
    return bool(settings.batch_size) or bowl.is_unstable(settings.alpha_0 / settings.limit_factor)


def _still_growing(costs: Array, bowl: Bowl, settings: Settings) -> bool:
    """Whether a run that used all its steps was on its way up. Noise in batches is not growth."""
    has_risen = costs[-1] > 1.001 * costs.min() + (1e-12 * bowl.y_size) ** 2
    if not has_risen or not _may_diverge(bowl, settings):
        return False
    last_alpha = decay.learning_rate(settings.alpha_0, settings.k, settings.max_iters - 1)
    if bowl.is_unstable(last_alpha / settings.limit_factor):
        return True
    return costs[-1] > max(1e3 * (costs[0] + bowl.y_size**2), costs[:-1].max(initial=0) / 1e3)


def _require_choice(value: str, name: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")


def _require_squarable(peak: float, name: str) -> None:
    if peak and not 1e-140 < peak < 1e140:
        raise ValueError(
            f"{name} has values of about {peak:.0e}, which cannot be squared: rescale it."
        )
