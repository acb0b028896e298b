"""Demos of learning-rate decay and stopping (chapters 5 and 5b)."""

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Any

import numpy as np

from course_lib.datasets import toy_houses
from course_lib.demos.arrays import cost_ellipses, first_true, log_spaced_steps
from course_lib.demos.drawing import CONTOURS, STAR, legend_below
from course_lib.demos.labels import format_steps, log_ticks
from course_lib.regression.closed_form import descent_costs
from course_lib.textbook import Array
from course_lib.textbook.decay import learning_rate
from course_lib.textbook.descent import step_limit
from course_lib.textbook.loss import add_intercept
from course_lib.textbook.normal import normal_equation
from course_lib.textbook.scaling import standardize
from course_runtime.figures import Choice, Demo, LogSlider, Redraw, Slider
from course_runtime.figures.number_format import say
from course_runtime.figures.style import BLUE, GREEN, GREY, INK, RED

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

STEPS = 200
CONVERGED = 1e-6  # a run has converged once J − J* is this small
_STEP_NUMBERS: Any = np.arange(STEPS)


def _descend(hessians: Array, Xty: Array, alphas: Array) -> Array:
    """Two-parameter descent from zero, where the gradient at step t is hessians[t] θ − Xty[t].

    Plain floats make this loop many times quicker than numpy's arrays of two would.
    """
    u = v = 0.0
    path = [(u, v)]
    terms = alphas[:, None] * np.column_stack([hessians.reshape(-1, 4), Xty])
    for a, b, c, d, p, q in terms.tolist():
        u, v = u - a * u - b * v + p, v - c * u - d * v + q
        path.append((u, v))
    return np.nan_to_num(path, nan=1e100).clip(-1e100, 1e100)


class DecayAndNoise(Demo):
    """Pass `schedule=` to have your own function of (alpha_0, k, t) set the step sizes."""

    chapter = 5
    title = "Decay, noise and batch size"
    formula = r"\theta \leftarrow \theta - \frac{\alpha_0}{1 + kt}\,\nabla J_{\text{batch}}(\theta)"
    alt = (
        "Left: on a contour map, the path with decay settles on the minimiser, while the steps "
        "without decay make a cloud around it. "
        "Right: the loss without decay stops at a noise floor, and with decay sinks below it."
    )
    controls = (
        LogSlider("k", "decay k", 1e-4, 10, start=0.1, step=0.04),
        LogSlider("alpha_0", "first step α₀", 0.01, 3, start=0.4),
        Slider("noise", "noise in the prices", 0, 50, start=30),
        LogSlider("batch_size", "batch size", 1, 100, start=4, whole=True),
        Slider("step", "steps taken", 0, STEPS, start=STEPS),
        Redraw(label="New batches", start=2),
    )
    presets = {
        "k = 0.0001": {"k": 1e-4},
        "k = 3": {"k": 3},
        "One row a step": {"batch_size": 1, "alpha_0": 0.3},
        "No noise": {"noise": 0},
        "Full batch": {"batch_size": 100},
    }
    play = "step"

    def __init__(self, schedule: Callable[..., Any] | None = None, **options: Any) -> None:
        self.own_function = schedule
        super().__init__(**options)

    def setup(self, figure: Figure) -> None:
        rng = np.random.default_rng(3)
        self.Z = standardize(rng.standard_normal((100, 2)) @ np.array([[1, 0.5], [0, 0.87]]))[0]
        self.truth, self.unit_noise = np.array([40.0, 5.0]), rng.standard_normal(100)
        self.H = self.Z.T @ self.Z / 100
        # ranks[t] shuffles the rows. Batch t takes the lowest ranks, so batches of all sizes nest.
        self.ranks = rng.permuted(np.tile(np.arange(100), (STEPS, 1)), axis=1)

        plane, losses = figure.subplots(1, 2)
        plane.set(title="Where θ goes", xlabel="slope θ₁", ylabel="slope θ₂")
        plane.set(xlim=(-6, 78), ylim=(-38, 48))
        self.contours = self.line(plane, **CONTOURS)
        losses.set(title="Loss above the minimum, J − J*", xlabel="step t", yscale="log")
        losses.set(xlim=(-3, STEPS), ylim=(1e-4, 1e4))
        log_ticks(losses.yaxis, range(-4, 5, 2))
        self.fixed = (
            self.line(plane, "o", color=BLUE, markersize=4, markeredgewidth=0, alpha=0.5),
            self.line(losses, color=BLUE, linewidth=1, label="no decay"),
        )
        self.decayed = (
            self.line(plane, color=RED, linewidth=1.3),
            self.line(losses, color=RED, linewidth=1.8, label="with decay"),
        )
        self.minimum = self.line(plane, **STAR, label="lowest J")
        self.moving(plane.plot(*self.truth, "+", color=INK, markersize=10, label="true θ")[0])
        self.marker = self.line(plane, "o", color=RED, markeredgecolor=INK, markersize=5)
        legend_below(figure)

    def draw(
        self, k: float, alpha_0: float, noise: int, batch_size: int, step: int, seed: int
    ) -> str:
        y = self.Z @ self.truth + noise * self.unit_noise
        best = normal_equation(self.Z, y)
        # Row t holds each house's weight in batch t: 1/batch_size, or 0.
        relabelled = np.random.default_rng(seed).permutation(100)
        weights = (self.ranks[:, relabelled] < batch_size) / batch_size
        hessians = weights @ (self.Z[:, :, None] * self.Z[:, None, :]).reshape(100, 4)
        Xty = weights @ (self.Z * y[:, None])

        alphas = self._alphas(alpha_0, k)
        excesses = []
        for rates, curves in [(np.full(STEPS, alpha_0), self.fixed), (alphas, self.decayed)]:
            path = _descend(hessians, Xty, rates)[: step + 1]
            excesses.append(np.sum((path - best) @ self.H * (path - best), axis=1) / 2)
            curves[0].set_data(*path.T)
            curves[1].set_series(excesses[-1].clip(1e-9, 1e9))
        self.marker.set_data(*path[-1])
        self.minimum.set_data(*best[:, None])
        self.contours.set_segments(cost_ellipses(self.H, best, np.geomspace(27, 2187, 5), 61))

        if step == 0:
            return f"Both runs start at θ = 0, where J − J* = {excesses[0][0]:,.0f}."
        excesses.append(descent_costs(self.Z, self.Z @ best, alphas[:step]))
        fixed, decayed, full_batch = (run[-max(1, step // 4) :].mean() for run in excesses)
        noisy, last = noise > 0 and batch_size < 100, alphas[step - 1]
        verdict = _verdict(decayed, fixed, full_batch, excesses[0][0], noisy, last / alpha_0)
        return (
            f"{verdict} Now α = {_about(last)}; lately J − J* is {_cost_text(decayed)} "
            f"(without decay, {_cost_text(fixed)})."
        )

    def _alphas(self, alpha_0: float, k: float) -> Any:
        if self.own_function is None:
            return learning_rate(alpha_0, k, _STEP_NUMBERS)
        return np.nan_to_num(
            [self.function(learning_rate)(alpha_0, k, t) for t in range(STEPS)]
        ).clip(-1e6, 1e6)


def _verdict(
    decayed: float, fixed: float, full_batch: float, first: float, noisy: bool, alpha_ratio: float
) -> str:
    """Describe a run from four values of J − J*: with decay, without, full-batch, and at step 0.

    `alpha_ratio` is α / α₀.
    """
    if decayed > first:
        return "Higher than it began: the steps have been too large."
    if fixed > 10 * first:
        return "Rescued: α₀ is too large to keep, and decay has made it safe."
    if decayed < CONVERGED:
        return "At the bottom: no noise in the gradient holds it back."
    stalled = alpha_ratio < 0.02 and decayed > first / 40
    if noisy and not stalled and decayed < fixed / 2:
        return "Settling: smaller steps average out the noise of the batches."
    if noisy and not stalled and decayed > 3 * full_batch:
        return "On the noise floor: each batch pulls θ its own way."
    if 2 * fixed < decayed < first / 1000:
        return "Slowed: with so little noise, decay is only a brake."
    if alpha_ratio < 0.1:
        return "Stalled: the steps became small too soon."
    return "Still on the way down."


def _about(value: float) -> str:
    return say(float(f"{value:.2g}"))


def _cost_text(excess: float) -> str:
    if excess < CONVERGED:
        return "under a millionth"
    return "over a billion" if excess > 1e9 else f"about {_about(excess)}"


class DecayOutcomes(Demo):
    chapter = 5
    title = "Every choice of α₀ and k"
    formula = r"u_t = u_0 \prod_{s<t} (1 - \alpha_s \lambda)"
    alt = (
        "Left: a map over the first step size and the decay rate, on which each run that you try "
        "leaves a mark. Runs arrive in a band that leans to the right, are too slow above it, and "
        "blow up below it. Right: the loss of the chosen run, and of the same run with no decay."
    )
    controls = (
        LogSlider("k", "decay k", 1e-3, 10, start=1e-3),
        LogSlider("alpha_0", "first step α₀", 0.01, 20, start=2.5),
        Choice("show", "show", ["your runs", "the whole map"]),
    )
    presets = {
        **{f"k = {k}": {"k": k} for k in (0.003, 0.1, 10)},
        "α₀ = 0.2, k = 0.015": {"alpha_0": 0.2, "k": 0.015},
        "α₀ = 0.2, k = 1": {"alpha_0": 0.2, "k": 1},
        "The whole map": {"k": 0.1, "show": "the whole map"},
    }

    def setup(self, figure: Figure) -> None:
        houses = toy_houses()
        self.X = add_intercept(standardize(houses.features)[0])
        self.fitted = self.X @ normal_equation(self.X, houses.y)  # as y, this makes J equal J − J*
        self.step_limit = step_limit(self.X)
        self.tried: dict[tuple[float, float], int] = {}  # the outcome of each (α₀, k)

        plane, losses = figure.subplots(1, 2)
        plane.set(title=f"How a run ends, after {STEPS} steps", xscale="log", yscale="log")
        plane.set(xlabel="first step α₀", ylabel="decay k", xlim=(0.008, 25), ylim=(7e-4, 15))
        log_ticks(plane.xaxis, range(-2, 2))
        log_ticks(plane.yaxis, range(-3, 2))
        plane.axvline(self.step_limit, color=INK, linestyle=":", linewidth=1)
        plane.text(0.9 * self.step_limit, 7, "limit for a fixed step", size=9.5, ha="right")
        outcomes = [("arrives", GREEN, "o"), ("too slow", GREY, "s"), ("blows up", RED, "X")]
        self.regions = [self.area(plane, color=colour, alpha=0.2) for _, colour, _ in outcomes]
        self.outlines = self._outlines(plane)
        self.runs = [
            self.line(plane, shape, color=colour, markersize=6, markeredgewidth=0, label=name)
            for name, colour, shape in outcomes
        ]
        self.marker = self.line(plane, "o", color=INK, markersize=11, markerfacecolor="none")
        self.draggable(self.marker, self.move_run, "Drag the dot across the map", anywhere=True)

        losses.set(title="Loss above the minimum, J − J*", xlabel="step t", yscale="log")
        losses.set(xlim=(-3, STEPS), ylim=(1e-9, 1e25))
        log_ticks(losses.yaxis, range(-6, 25, 6))
        losses.axhline(CONVERGED, color=GREEN, linewidth=1)
        losses.text(STEPS, CONVERGED / 3, "arrived", color=GREEN, ha="right", va="top")
        self.fixed = self.line(losses, "--", color=BLUE, label="no decay")
        self.decayed = self.line(losses, color=RED, label="with decay")
        legend_below(figure)

    def _outlines(self, plane: Axes) -> list[Array]:
        """The border of the region of each outcome."""
        alphas, ks = np.geomspace(0.008, 25, 90), np.geomspace(7e-4, 15, 70)
        final = np.array([self._excesses(alphas[:, None], k)[:, -1] for k in ks])
        levels = np.log([1e-51, CONVERGED, self._excesses(1.0, 0.0)[0], 1e51])
        regions = plane.contourf(alphas, ks, np.log(final.clip(1e-50, 1e50)), levels)
        regions.remove()
        # Each piece is closed, so going back to one corner between pieces adds no area.
        pieces = regions.allsegs
        return [np.vstack([part for p in some for part in (p, some[0][0])]) for some in pieces]

    def _excesses(self, alpha_0: Any, k: float) -> Array:
        return descent_costs(self.X, self.fitted, learning_rate(alpha_0, k, _STEP_NUMBERS))

    def move_run(self, x: float, y: float, index: int) -> dict[str, float]:
        return {"alpha_0": x, "k": y}

    def settle(self, changed: Collection[str]) -> None:
        if changed and self.preset == "Reset":  # the other presets add to the reader's runs
            self.tried = {}

    def _run(self, curve: Any, alpha_0: float, k: float) -> tuple[int, str]:
        """Draw a run until it arrives. Give the number of its outcome, and the outcome in words."""
        excesses = self._excesses(alpha_0, k)
        arrival = first_true(excesses < CONVERGED)
        curve.set_series(excesses[: arrival + 1].clip(CONVERGED, 1e30))
        if arrival <= STEPS:
            return 0, f"arrives in {format_steps(arrival)}"
        if excesses[-1] > excesses[0]:
            return 2, "ends higher than it began"
        return 1, f"ends {_cost_text(excesses[-1])} above the minimum"

    def draw(self, k: float, alpha_0: float, show: str) -> str:
        self.marker.set_data(alpha_0, k)
        outcome, decayed = self._run(self.decayed, alpha_0, k)
        _, fixed = self._run(self.fixed, alpha_0, 0.0)
        self.tried = dict([*self.tried.items(), ((alpha_0, k), outcome)][-110:])
        places, ends = np.array(list(self.tried)), np.array(list(self.tried.values()))
        for number, outline in enumerate(self.outlines):
            self.runs[number].set_data(*places[ends == number].T)
            self.regions[number].set_data(*outline[: None if show == "the whole map" else 0].T)

        text = f"With decay it {decayed}; without, it {fixed}."
        if decayed == fixed:
            text = f"With decay or without, it {fixed}."
        crossing = (alpha_0 / self.step_limit - 1) // k + 1
        if 0 < crossing < STEPS:
            text += f" Decay brings α under the limit at step {crossing:.0f}."
        return text


class FalseConvergence(Demo):
    chapter = 5
    title = "Stopped, but not there"
    formula = r"\lVert\theta - \theta^\ast\rVert \le \lVert\nabla J\rVert / \lambda_{\min}"
    alt = (
        "Left: descent drops into a long, flat valley and stops there, far from the minimiser. "
        "Right: the quantity that the stopping rule watches falls below the tolerance while the "
        "true distance to the minimiser has hardly changed."
    )
    controls = (
        LogSlider("tol", "tolerance", 1e-14, 0.1, start=1e-6, step=0.1),
        Choice("rule", "stop on", ["change in the loss", "gradient norm"]),
        LogSlider("kappa", "condition number κ", 1, 1e6, start=1e4, step=0.05),
        LogSlider("alpha", "step size α", 1e-3, 0.9, start=0.5),
    )
    presets = {
        "Ten times stricter": {"tol": 1e-7},
        "A million times stricter": {"tol": 1e-12},
        "Watch the gradient": {"rule": "gradient norm"},
        "Gradient, flatter valley": {"rule": "gradient norm", "kappa": 1e6, "tol": 1e-4},
        "A tiny step": {"kappa": 10, "alpha": 1e-3, "tol": 1e-3},
        "A round bowl": {"kappa": 1},
    }

    def setup(self, figure: Figure) -> None:
        self.best = np.array([10.0, 3.0])
        self.steps = log_spaced_steps(1e11, 130)
        plane, graph = figure.subplots(1, 2)
        plane.set(title="Where it stops", xlabel="θ₁, the flat direction", xlim=(-0.6, 11.5))
        plane.set(ylabel="θ₂, the steep direction", ylim=(-1, 7), aspect="equal")
        self.contours = self.line(plane, **CONTOURS)
        self.path = self.line(plane, color=RED, linewidth=1.5)
        self.moving(plane.plot(*self.best, **STAR)[0])
        self.moving(plane.text(10, 3.85, "lowest J", color=GREEN, ha="center"))
        self.moving(plane.text(-0.3, -0.6, "start", color=RED))
        self.marker = self.line(plane, "o", color=RED, markersize=8)

        graph.set(title="What the rule sees, and the truth", xlabel="step t", xscale="symlog")
        graph.set(yscale="log", xlim=(0, 1e11), ylim=(1e-17, 1e4))
        log_ticks(graph.xaxis, range(0, 11, 2))
        log_ticks(graph.yaxis, range(-16, 1, 4))
        graph.text(0.3, 150, "true distance to the lowest J", color=GREEN)
        ending: Any = {"marker": "o", "markevery": [-1]}
        self.distance = self.line(graph, color=GREEN, **ending)
        self.criterion = self.line(graph, color=BLUE, **ending)
        self.criterion_name = self.label(graph, color=BLUE, ha="center", va="top")
        self.tolerance = self.line(graph, "--o", color=RED, linewidth=1.3, markevery=[1])
        self.tolerance_name = self.label(graph, color=RED, ha="right", va="bottom")
        self.draggable(self.tolerance, self.move_tolerance, "Drag the tolerance", anywhere=True)

    def move_tolerance(self, x: float, y: float, index: int) -> dict[str, float]:
        return {"tol": y}

    def draw(self, tol: float, rule: str, kappa: float, alpha: float) -> str:
        curvatures = np.array([1 / kappa, 1])
        factors = 1 - alpha * curvatures

        def gaps(t: Array) -> Array:
            return -self.best * factors ** t[:, None]

        def criterion(t: Array) -> Array:
            if rule == "gradient norm":
                return np.sqrt(gaps(t) ** 2 @ curvatures**2)
            return gaps(t - 1) ** 2 @ (curvatures * (1 - factors**2)) / 2

        # The criterion only ever falls, so we can close in on the stop one digit at a time.
        stop = 1.0
        for unit in 10.0 ** np.arange(10, -1, -1):
            stop += unit * np.sum(criterion(stop - 1 + unit * np.arange(1, 10)) >= tol)
        steps = np.append(self.steps[self.steps < stop], stop)
        path, watched = self.best + gaps(steps), criterion(steps[1:])
        distances = np.linalg.norm(gaps(steps), axis=1)
        self.path.set_data(*path.T)
        self.marker.set_data(*path[-1])
        self.contours.set_segments(
            cost_ellipses(np.diag(curvatures), self.best, np.geomspace(1 / 64, 16, 6), 201)
        )
        self.distance.set_data(steps, distances)
        self.criterion.set_data(steps[1:], watched)
        self.criterion_name.set(np.clip(stop, 50, 1e8), max(watched[-1] / 5, 1e-15), rule)
        self.tolerance.set_data([0, 3e10, 1e11], [tol] * 3)
        self.tolerance_name.set(8e9, 1.5 * tol, "tolerance")
        verdict = (
            "Fooled" if distances[-1] > 0.5 else "Close" if distances[-1] > 0.02 else "Arrived"
        )
        return (
            f"{verdict}: the {rule} falls below {say(tol)} after {format_steps(stop)}. "
            f"The distance to the minimiser is then {_about(distances[-1])}."
        )
