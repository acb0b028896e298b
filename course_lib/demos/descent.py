"""Demos of gradient descent with a fixed step (chapter 2)."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from course_lib.datasets import toy_houses
from course_lib.demos.arrays import cost_ellipses
from course_lib.demos.drawing import CONTOURS, STAR, legend_below
from course_lib.demos.labels import format_steps, label_ticks
from course_lib.textbook import descent, loss
from course_lib.textbook.normal import normal_equation
from course_runtime.figures import Demo, Held, Slider
from course_runtime.figures.number_format import say
from course_runtime.figures.style import BLUE, GREEN, INK, LIGHT, ORANGE, PALE_RED, RED, WIDE

if TYPE_CHECKING:
    from matplotlib.figure import Figure

DIVERGED = 1e6  # a run stops once a parameter is this large


class OneParabola(Demo):
    chapter = 2
    title = "Descent on one parabola"
    formula = r"u_{t+1} = (1 - \alpha\lambda)\,u_t"
    alt = (
        "Left: a parabola, and the steps of descent along it, which go down one side, cross from "
        "side to side, or climb out. Right: the gap to the bottom after each step."
    )
    controls = (
        Slider("alpha", "step size α", 0.02, 1.2, start=0.1, step=0.01),
        Slider("curvature", "curvature λ", 0.5, 4, start=2.0, step=0.1),
        Slider("step", "steps taken", 0, 15, start=15),
        Held("first_gap", -1.4),
    )
    presets = {f"α = {alpha:g}": {"alpha": alpha} for alpha in (0.04, 0.5, 0.88, 1, 1.02)}
    play = "step"

    def setup(self, figure: Figure) -> None:
        self.grid = np.linspace(-2, 2, 101)
        hops, gaps = figure.subplots(1, 2)
        hops.set(title="The steps on the parabola", xlabel="gap u = θ − θ*", ylabel="J − J*")
        hops.set(xlim=(-2, 2), ylim=(-0.3, 4.2), xticks=range(-2, 3))
        self.parabola = self.line(hops, color=BLUE)
        self.moving(hops.plot(0, 0, **STAR | {"markersize": 17}, label="bottom")[0])
        self.iterates = self.line(hops, "o-", color=RED, linewidth=1.2, label="descent")
        self.start_point = self.line(hops, "s", color=INK, markersize=7, label="start")
        self.knobs = self.line(hops, linestyle="")  # the grip draws their halos
        self.draggable(self.knobs, self.move_knob, "Drag the start, or where the first step lands")

        gaps.set(title="The gap, step by step", xlabel="step t", ylabel="gap u")
        gaps.set(xlim=(-0.4, 15.4), ylim=(-2.1, 2.1), xticks=range(0, 16, 3), yticks=range(-2, 3))
        gaps.axhline(0, color=GREEN, linestyle="--", linewidth=1.2)
        self.gaps = self.line(gaps, "o-", color=RED, linewidth=1.2)
        legend_below(figure)

    def move_knob(self, x: float, y: float, index: int) -> dict[str, float]:
        """Move the start, or choose the α whose first step lands at x."""
        first_gap = self.values["first_gap"]
        if index == 0 or first_gap == 0:
            return {"first_gap": round(x, 2)}
        return {"alpha": (1 - x / first_gap) / self.values["curvature"]}

    def draw(self, alpha: float, curvature: float, step: int, first_gap: float) -> str:
        factor = round(1 - alpha * curvature, 6)
        gaps = first_gap * factor ** np.arange(step + 1)
        heights = curvature * gaps**2 / 2
        self.parabola.set_data(self.grid, curvature * self.grid**2 / 2)
        self.iterates.set_data(gaps, heights)
        self.start_point.set_data(gaps[0], heights[0])
        self.knobs.set_data(gaps[:2], heights[:2])
        self.gaps.set_series(gaps)
        if first_gap == 0:
            return "The start is at the bottom, where the gradient is 0, so descent does not move."
        limit = f" The limit is 2/λ = {2 / curvature:.3g}." if factor <= -1 else ""
        outcome = _describe_convergence(factor)
        return (
            f"Each step multiplies the gap by 1 − αλ = {say(factor)}, so descent {outcome}.{limit}"
        )


def _describe_convergence(factor: float) -> str:
    if factor > 0:
        return "comes closer from one side"
    if factor == 0:
        return "lands on the bottom at once"
    if factor > -1:
        return "overshoots, but by less each time"
    return "bounces for ever" if factor == -1 else "overshoots by more each time: it diverges"


def plot_two_bowls() -> None:
    """The chapter's two examples by hand: one descent, on an upright bowl and on a tilted one."""
    import matplotlib.pyplot as plt

    curvatures = np.array([3, 1])
    parts = 16 * (1 - curvatures / 4) ** np.arange(13)[:, None]
    figure, panels = plt.subplots(1, 2, figsize=(WIDE[0], 4.8))
    bowls = {"Upright": np.eye(2), "Tilted": np.array([[1, 1], [-1, 1]])}  # eigenvectors as rows
    for axes, (title, eigenvectors) in zip(panels, bowls.items()):
        steep, flat = eigenvectors
        reach, gaps = 34 * np.linalg.norm(steep), parts @ eigenvectors
        axes.set(title=title, xlabel="first entry of the gap", ylabel="second entry of the gap")
        axes.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal")
        for contour in cost_ellipses(np.diag(curvatures), np.zeros(2), 32 * np.arange(1, 5) ** 2):
            axes.plot(*(contour @ eigenvectors).T, color=LIGHT, linewidth=1)
        axes.axline((0, 0), steep, color=BLUE, label="steep: a, curvature 3")
        axes.axline((0, 0), flat, color=ORANGE, linestyle="-.", label="flat: b, curvature 1")
        axes.plot(*gaps.T, "o-", color=RED, label="descent")
        axes.plot(0, 0, **STAR, label="lowest J")
        for gap, offset in zip(gaps, [(6, 4), (8, -7)]):
            label = f"({gap[0]:.0f}, {gap[1]:.0f})".replace("-", "−")
            axes.annotate(label, gap, offset, textcoords="offset points")
    legend_below(figure)


class _DraggedAlpha(Demo):
    def move_alpha(self, x: float, y: float, index: int) -> dict[str, float]:
        return {"alpha": x}


class DescentPath(_DraggedAlpha):
    """Pass `gradient=` to descend with your own function."""

    chapter = 2
    title = "The path and the limit"
    formula = r"\theta \leftarrow \theta - \alpha\nabla J(\theta),\qquad \alpha < 2/\lambda_{\max}"
    alt = (
        "Left: the path of descent on a contour map, dropping into a valley and then following it. "
        "Right: the cost at each step, above a ruler that shows α and the step limit."
    )
    STEPS = 80
    controls = (
        Slider("alpha", "step size α", 0.01, 0.9, start=0.3, step=0.005),
        Slider("step", "steps taken", 0, STEPS, start=STEPS),
        Slider("noise", "noise", 0, 60, start=15),
        Held("first_theta", (0, 0)),
    )
    presets = {
        **{f"α = {alpha}": {"alpha": alpha} for alpha in (0.02, 0.72, 0.79, 0.8)},
        "Noisier prices": {"alpha": 0.79, "noise": 60},
    }
    play = "step"

    def __init__(self, gradient: Callable[..., Any] | None = None, **options: Any) -> None:
        self.own_function = gradient
        super().__init__(**options)

    def setup(self, figure: Figure) -> None:
        self.X = loss.add_intercept(toy_houses().features[:20, 0] / 100)
        self.unit_noise = np.random.default_rng(4).standard_normal(len(self.X))
        self.max_alpha = descent.step_limit(self.X)
        levels = 40 * 3.0 ** np.arange(8)
        self.ellipses = np.array(
            cost_ellipses(self.X.T @ self.X / len(self.X), np.zeros(2), levels)
        )

        grid = figure.add_gridspec(2, 2, height_ratios=[8, 1])
        plane, curve, ruler = map(figure.add_subplot, (grid[:, 0], grid[0, 1], grid[1, 1]))
        plane.set(title="The path", xlabel="intercept θ₀", ylabel="slope θ₁ (per 100 m²)")
        # Equal scales, so that a step looks perpendicular to its contour, as it is.
        plane.set(xlim=(-230, 310), ylim=(-45, 395), aspect="equal", yticks=[0, 100, 200, 300])
        self.contours = self.line(plane, **CONTOURS)
        self.path = self.line(plane, ".-", color=RED, linewidth=0.7, label="descent")
        self.minimum = self.line(plane, **STAR | {"markersize": 17}, label="lowest J")
        self.marker = self.line(plane, "o", color=RED, markeredgecolor=INK)
        self.start_point = self.line(plane, "s", color=INK, markersize=7, label="start")
        self.draggable(self.start_point, self.move_start, "Drag the start anywhere", anywhere=True)

        curve.set(title="The loss curve", xlabel="step t", ylabel="J", yscale="log")
        curve.set(xlim=(-1, self.STEPS + 1), ylim=(10, 1e6), xticks=range(0, 81, 20))
        label_ticks(curve.yaxis, {10**n: f"{10**n:,}" for n in range(1, 6)})
        self.min_cost = self.line(curve, "--", color=GREEN, linewidth=1.5)
        self.losses = self.line(curve, "o-", color=RED, markevery=[-1])

        ruler.set(xlabel="step size α", xlim=(0, 1.2), ylim=(-1, 1), yticks=[])
        ruler.spines["left"].set_visible(False)
        ruler.axvspan(self.max_alpha, 1.2, color=PALE_RED, linewidth=0)
        ruler.axvline(self.max_alpha, color=INK, linewidth=1.2)
        ruler.text(1.18, 0, "diverges", ha="right", va="center", fontsize=9.5)
        marked = {self.max_alpha: f"limit {self.max_alpha:.4f}"}
        label_ticks(ruler.xaxis, {alpha: str(alpha) for alpha in (0, 0.2, 0.4)} | marked)
        self.knob = self.line(ruler, "o", color=RED, markersize=8, clip_on=False)
        self.draggable(self.knob, self.move_alpha, "Drag α along its ruler", anywhere=True)
        legend_below(figure)

    def move_start(self, x: float, y: float, index: int) -> dict[str, Any]:
        return {"first_theta": (round(x), round(y))}

    def draw(self, alpha: float, step: int, noise: int, first_theta: tuple[float, float]) -> str:
        y = self.X @ [5.0, 200.0] + noise * self.unit_noise
        best = normal_equation(self.X, y)
        lowest = loss.cost(self.X, y, best)
        self.contours.set_segments(best + self.ellipses)
        self.minimum.set_data(*best)
        self.min_cost.set_data([0, self.STEPS], [lowest, lowest])
        self.start_point.set_data(*first_theta)
        self.knob.set_data(alpha, 0)

        gradient = self.function(descent.gradient, (2,))
        visited = [np.array(first_theta, float)]
        for _ in range(step):
            theta = visited[-1] - alpha * gradient(self.X, y, visited[-1])
            if not math.hypot(*theta) < DIVERGED:
                break
            visited.append(theta)
        path = np.array(visited)
        costs = np.mean((path @ self.X.T - y) ** 2, axis=1) / 2
        self.path.set_data(*path.T)
        self.marker.set_data(*path[-1])
        self.losses.set_series(costs)

        # At the start too: near the bottom, a gradient of the wrong size is also almost 0.
        for theta in path[[0, -1]]:
            if not np.allclose(gradient(self.X, y, theta), descent.gradient(self.X, y, theta)):
                return (
                    "Your gradient is steering, but it is not the slope of J. Try check(gradient)."
                )
        share = alpha / self.max_alpha
        if share > 1:
            return (
                "α is over the limit, so descent diverges. Each step multiplies the gap across "
                f"the valley by {say(round(1 - 2 * share, 4))}."
            )
        return (
            f"α is {share:.1%} of the limit. At step {step}, J = {costs[-1]:,.1f}, and the lowest "
            f"possible is {lowest:,.1f}."
        )


class OneStepLeaves(_DraggedAlpha):
    chapter = 2
    title = "What one step leaves"
    formula = r"\text{share of each part that is left} = |1 - \alpha\lambda|"
    alt = (
        "The share of the gap that one step leaves in a bowl's steep direction and in its flat "
        "direction, against the step size. Both lines are drawn as far as the chosen step size."
    )
    size = (5.4, 3.7)
    STEEP = 4
    controls = (
        Slider("alpha", "step size α", 0.01, 0.55, start=0.1, step=0.005),
        Slider("flat", "smaller curvature", 0.1, STEEP, start=1.0, step=0.1),
    )
    presets = {
        **{f"α = {alpha}": {"alpha": alpha} for alpha in (0.25, 0.49, 0.55)},
        "Curvatures 0.1 and 4": {"alpha": 0.25, "flat": 0.1},
    }

    def setup(self, figure: Figure) -> None:
        axes = figure.subplots()
        axes.set(title="Lower is faster", xlabel="step size α", ylabel="share left, |1 − αλ|")
        axes.set(xlim=(0, 0.64), ylim=(-0.1, 1.32))
        label_ticks(axes.yaxis, {share: f"{share:.0%}" for share in (0, 0.5, 1)})
        axes.axhline(1, color=LIGHT, linewidth=1)
        axes.axvspan(2 / self.STEEP, 0.64, color=PALE_RED, linewidth=0)
        axes.text(0.57, -0.05, "diverges", ha="center")
        self.curves = [self.line(axes, "-", color=BLUE), self.line(axes, "--", color=ORANGE)]
        self.names = [
            self.label(axes, color=c, fontweight="bold", va="center") for c in (BLUE, ORANGE)
        ]
        self.shares = self.line(axes, "o:", color=RED, linewidth=1, markersize=7)
        self.draggable(self.shares, self.move_alpha, "Drag α sideways", anywhere=True)

    def draw(self, alpha: float, flat: float) -> str:
        curvatures = np.array([self.STEEP, flat])
        left = np.abs(1 - alpha * curvatures).round(9)
        self.shares.set_data([alpha, alpha], left)
        apart = np.copysign(max(abs(left[0] - left[1]), 0.1), left[0] - left[1])  # of the names
        for n, name in enumerate(["steep", "flat"]):
            corners = np.array([0, min(alpha, 1 / curvatures[n]), alpha])
            self.curves[n].set_data(corners, np.abs(1 - corners * curvatures[n]))
            self.names[n].set(alpha + 0.022, left.mean() + (0.5 - n) * apart, name)
        said = (
            f"One step leaves {left[0]:.1%} of the steep part and {left[1]:.1%} of the flat part."
        )
        if left.max() >= 1:
            return f"{said} The steep part never shrinks."
        steps = math.ceil(math.log(0.01) / math.log(max(left.max(), 0.01)))
        return f"{said} It takes {format_steps(steps)} to bring both down to 1%."
