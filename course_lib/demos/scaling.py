"""Demos of feature scaling (chapter 4)."""

from typing import TYPE_CHECKING, Any

import numpy as np

from course_lib.datasets import ames, toy_houses
from course_lib.demos.arrays import cost_ellipses, first_true, log_spaced_steps
from course_lib.demos.drawing import CONTOURS, STAR, legend_below
from course_lib.demos.labels import format_number, format_steps, label_ticks, log_ticks
from course_lib.textbook import Array, scaling
from course_lib.textbook.loss import add_intercept
from course_lib.textbook.normal import normal_equation
from course_runtime.figures import Choice, Demo, Held, LogSlider, Slider
from course_runtime.figures.number_format import say
from course_runtime.figures.style import BLUE, GREEN, GREY, INK, LIGHT, RED

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_NEVER = 3e11  # the height at which an infinite number of steps is drawn
_COUNTS = {1: "1", 1e3: "1,000", 1e6: "1 million", 1e9: "1 billion"}
_STEPS = log_spaced_steps(1e10, 120)


def _steps_needed(flattest: float | Array, steepest: float | Array, alpha: float | Array) -> Array:
    """The textbook's count of steps, made infinite at the limit and beyond."""
    with np.errstate(divide="ignore"):
        steps = scaling.steps_needed(flattest, steepest, alpha)
    return np.where(alpha * steepest < 2 - 1e-9, np.maximum(steps, 1), np.inf)


class ValleyToBowl(Demo):
    chapter = 4
    title = "From valley to bowl"
    formula = r"z = \frac{x - \mu}{\sigma}"
    alt = (
        "Two contour maps of the same cost, each with a path of descent. On the raw feature the "
        "contours form a narrow valley, along which the path creeps. On the standardised feature "
        "they are circles, and the path heads straight for the centre."
    )
    controls = (
        LogSlider("spread", "scale ratio σ : 1", 1, 20, start=3, step=0.01),
        Slider("offset", "offset μ / σ", 0, 2, start=0.0, step=0.02),
        Slider("relative_step", "step α × λmax", 0.1, 2.1, start=1.5, step=0.05),
        Slider("step", "steps taken", 0, 40, start=10),
        Held("origin", (0.0, 0.0)),
    )
    presets = {
        "Equal scales": {"spread": 1},
        "Multiply by 2": {"spread": 2},
        "Add 2": {"spread": 1, "offset": 2.0},
        "Multiply by 8": {"spread": 8},
        "Start above the star": {"origin": (4.0, 1.0)},
        "One step": {"relative_step": 1.0, "step": 1},
    }
    play = "step"

    def setup(self, figure: Figure) -> None:
        # Two houses are enough: with one feature, H depends only on its mean and deviation.
        self.z, self.y = np.array([-1.0, 1.0]), np.array([7.0, 1.0])
        self.panels = []
        titles = ["Raw feature x", "Standardised feature z"]
        hints = ["Drag the start on the raw map", "or on the standardised one"]
        for axes, title, hint in zip(figure.subplots(1, 2), titles, hints):
            axes.set(title=title, xlabel="intercept θ₀", ylabel="slope θ₁", aspect="equal")
            axes.set(xlim=(-1.5, 11.5), ylim=(-6.5, 2.5))
            contours = self.line(axes, **CONTOURS)
            minimum = self.line(axes, **STAR, label="lowest J")
            path = self.line(axes, "o-", color=RED, linewidth=1.2, markersize=3.5, label="descent")
            start = self.line(axes, "o", color=RED, markersize=8)
            self.draggable(start, self.move_start, hint, anywhere=True)
            self.panels.append((contours, path, minimum, start))
        legend_below(figure)

    def move_start(self, x: float, y: float, index: int) -> dict[str, Any]:
        return {"origin": (round(x, 2), round(y, 2))}

    def draw(
        self, spread: float, offset: float, relative_step: float, step: int, origin: Array
    ) -> str:
        reports = []
        for feature, (contours, path, minimum, start) in zip(
            [spread * (self.z + offset), self.z], self.panels
        ):
            X = add_intercept(feature)
            H, best = X.T @ X / 2, normal_equation(X, self.y)
            curvatures, directions = np.linalg.eigh(H)
            left = (1 - relative_step * curvatures / curvatures[1]) ** np.arange(step + 1)[:, None]
            gaps = left * ((origin - best) @ directions) @ directions.T
            contours.set_segments(cost_ellipses(H, best, np.arange(1, 6) ** 2 / 2, 81))
            path.set_data(*(best + gaps).T)
            minimum.set_data(*best)
            start.set_data(*origin)
            first, last = np.linalg.norm(gaps[[0, -1]], axis=1)
            kappa = format_number(curvatures[1] / curvatures[0])
            reports.append(f"κ = {kappa}, and {last / max(first, 1e-9):,.1%} of the gap is left")
        return f"Raw: {reports[0]} after {format_steps(step)}. Standardised: {reports[1]}."


class StepsAndCondition(Demo):
    chapter = 4
    title = "The price of a narrow valley"
    formula = r"\text{steps} \approx \frac{\ln 10^6}{\alpha\lambda_{\max}}\,\kappa"
    alt = (
        "Left: the gap along the steepest direction vanishes within a few steps, and the gap "
        "along the flattest much later. Right: the steps needed rise in proportion to the "
        "condition number, with the raw toy houses and Ames sales far up the line."
    )
    controls = (
        LogSlider("kappa", "condition number κ", 1, 1e8, start=100, step=0.05),
        Slider("relative_step", "step α × λmax", 0.05, 1.95, start=1.0, step=0.05),
    )
    presets = {
        "κ = 1": {"kappa": 1},
        "κ = 1,000": {"kappa": 1000},
        "κ = 1,000, longest step": {"kappa": 1000, "relative_step": 1.95},
        "κ of the toy houses": {"kappa": 2e5},
    }

    def setup(self, figure: Figure) -> None:
        gaps, counts = figure.subplots(1, 2)
        gaps.set(title="Two directions, two speeds", xlabel="steps taken")
        gaps.set(ylabel="share of the gap left", xscale="symlog")
        gaps.set(xlim=(0, 1e10), ylim=(-0.04, 1.04))
        label_ticks(gaps.xaxis, _COUNTS)
        self.flat = self.line(gaps, color=RED, label="flattest direction")
        self.steep = self.line(gaps, "--", color=BLUE, label="steepest direction")

        counts.set(title="Steps needed to arrive", xscale="log", yscale="log")
        counts.set(xlabel="condition number κ", xlim=(0.6, 2e8), ylim=(0.5, 5e10))
        log_ticks(counts.xaxis, range(0, 9, 2))
        label_ticks(counts.yaxis, _COUNTS)
        for name, data in [("toy houses", toy_houses()), ("Ames sales", ames())]:
            flattest, steepest = scaling.curvature_range(data.X)
            counts.axvline(steepest / flattest, color=LIGHT, linewidth=1)
            counts.text(0.8 * steepest / flattest, 1, name, color=GREY, rotation=90, ha="right")
        self.count = self.line(counts, color=INK, linewidth=1.2)
        self.marker = self.line(counts, "o", color=RED, markersize=8, label="your valley")
        self.draggable(self.marker, self.move_kappa, "Drag the dot along the line", anywhere=True)
        legend_below(figure)

    def move_kappa(self, x: float, y: float, index: int) -> dict[str, float]:
        return {"kappa": x}

    def draw(self, kappa: float, relative_step: float) -> str:
        self.steep.set_data(_STEPS, abs(1 - relative_step) ** _STEPS)
        self.flat.set_data(_STEPS, abs(1 - relative_step / kappa) ** _STEPS)
        kappas = np.r_[np.geomspace(1, 2, 15), np.geomspace(2.2, 1e8, 80)]
        self.count.set_data(kappas, _steps_needed(1 / kappas, 1, relative_step))
        needed = float(_steps_needed(1 / kappa, 1, relative_step))
        self.marker.set_data([kappa], [needed])
        steepest_only = float(_steps_needed(1, 1, relative_step))
        return (
            f"With κ = {say(kappa)}, descent needs {format_steps(needed)}. "
            f"The steepest direction alone is done in {format_steps(steepest_only)}."
        )


class _ScaledRun:
    """Descent from zero on features scaled one way, read in the original units at any step."""

    def __init__(self, features: Array, y: Array, mean: Array, std: Array) -> None:
        X = add_intercept(scaling.apply_scaling(features, mean, std))
        self.curvatures, directions = np.linalg.eigh(X.T @ X / len(X))
        # The minimiser has a component along each eigenvector, which converges at its own rate.
        parts = (normal_equation(X, y) @ directions)[:, None] * directions.T
        self.parts = np.array([scaling.unscale_theta(part, mean, std) for part in parts])
        self.limit = 2 / self.curvatures[-1]

    def thetas(self, alpha: float, steps: Array) -> Array:
        with np.errstate(over="ignore"):
            remaining = (1 - alpha * self.curvatures) ** steps[:, None]
        return (1 - remaining.clip(-1e30, 1e30)) @ self.parts

    def needed(self, alpha: float | Array) -> Array:
        return _steps_needed(self.curvatures[0], self.curvatures[-1], alpha)


class AmesDescent(Demo):
    chapter = 4
    title = "Descent on the Ames sales"
    formula = (
        r"\theta \leftarrow \theta - \alpha\,\nabla J(\theta), \quad \alpha < 2/\lambda_{\max}"
    )
    alt = (
        "Left: the Ames sales, with the line from descent and the exact fit. Right: the steps "
        "needed fall as the step size grows, up to a limit past which descent diverges. "
        "Standardising moves that limit far to the right, where a few steps are enough."
    )
    controls = (
        LogSlider("alpha", "step size α", 1e-8, 3, start=9e-7),
        Choice("features", "features", ["raw", "centred only", "divided only", "standardised"]),
        LogSlider("steps", "steps taken", 1, 1e9, start=1000, step=0.05, whole=True),
    )
    presets = {
        "1. Raw features": {},
        "2. Lower α": {"alpha": 5e-7},
        "3. Standardise": {"alpha": 5e-7, "features": "standardised"},
        "4. Raise α": {"alpha": 0.8, "features": "standardised"},
        "Raw, a billion steps": {"alpha": 5e-7, "steps": 1_000_000_000},
    }

    def setup(self, figure: Figure) -> None:
        sales = ames()
        _, mean, std = scaling.standardize(sales.features)
        no_shift, no_division = np.zeros(2), np.ones(2)
        self.runs = {
            "raw": _ScaledRun(sales.features, sales.y, no_shift, no_division),
            "centred only": _ScaledRun(sales.features, sales.y, mean, no_division),
            "divided only": _ScaledRun(sales.features, sales.y, no_shift, std),
            "standardised": _ScaledRun(sales.features, sales.y, mean, std),
        }
        self.exact = normal_equation(sales.X, sales.y)
        self.ends = np.array([[1, 0, mean[1]], [1, 4000, mean[1]]])

        data, counts = figure.subplots(1, 2)
        data.set(title="The fit, for a house of mean age", xlabel="area (square feet)")
        data.set(ylabel="price (dollars)", xlim=(0, 4000), ylim=(-130, 790), xticks=[0, 2000, 4000])
        label_ticks(data.yaxis, {price: say(1000 * price) for price in range(0, 601, 200)})
        area, price = sales.features[:, 0], sales.y / 1000
        # As 2,930 SVG elements, the sales would slow every frame.
        data.scatter(area, price, s=7, color=BLUE, linewidths=0, alpha=0.22, rasterized=True)
        data.plot(self.ends[:, 1], self.ends @ self.exact / 1000, color=GREEN, lw=8, alpha=0.5)
        self.earlier = self.line(data, color=RED, linewidth=0.9, alpha=0.4)
        self.fit = self.line(data, color=RED, linewidth=2.8)
        for height, name, colour in [(740, "exact fit", GREEN), (675, "descent", RED)]:
            data.text(80, height, name, color=colour, size=9.5, weight="bold")
        data.text(1020, 740, _format_fit(self.exact), color=GREEN, size=9.5)
        self.equation = self.label(data, color=RED, size=9.5)

        counts.set(title="Steps needed to arrive", xlabel="step size α", xscale="log", yscale="log")
        counts.set(xlim=(5e-9, 400), ylim=(0.3, 2e12))
        log_ticks(counts.xaxis, range(-8, 1, 2))
        label_ticks(counts.yaxis, _COUNTS | {_NEVER: "never"})
        self.in_time = self.area(counts, color=GREEN, alpha=0.15)
        counts.text(9e-9, 0.45, "in time", color=GREEN, weight="bold")
        self.unstable = self.area(counts, color=RED, alpha=0.12)
        counts.text(300, 0.45, "diverges", color=RED, ha="right", weight="bold")
        self.count = self.line(counts, color=INK, linewidth=1.6)
        self.marker = self.line(counts, "o", color=RED, markersize=9)
        self.draggable(self.marker, self.move_alpha, "Drag the dot to change α", anywhere=True)

    def move_alpha(self, x: float, y: float, index: int) -> dict[str, float]:
        return {"alpha": x}

    def draw(self, alpha: float, features: str, steps: int) -> str:
        run = self.runs[features]
        times = np.append(_STEPS[steps > _STEPS], steps)
        thetas = run.thetas(alpha, times)
        lost = first_true(np.abs(thetas / self.exact).max(axis=1) > 7)  # out of the picture
        self._draw_lines(thetas[1 : lost + 1])
        fit = _format_fit(thetas[-1])
        if lost < len(times):
            fit = f"far off after {format_steps(times[lost])}"
        self.equation.set(1020, 675, fit)
        needed = float(run.needed(alpha))
        self.marker.set_data(alpha, _NEVER if np.isinf(needed) else min(needed, _NEVER / 5))
        self._draw_counts(run, steps)

        if np.isinf(needed):
            growth = 2 * alpha / run.limit - 1
            return (
                f"Diverging: each step makes the gap {growth:,.{2 * (growth < 100)}f}× as long. "
                f"For these features, α must stay below {say(float(f'{run.limit:.3g}'))}."
            )
        takes = f"With this α, descent needs {format_steps(needed)}"
        if steps >= needed:
            return f"Arrived at the exact fit. {takes}."
        if fit == _format_fit(self.exact):
            return f"The equations agree in every digit shown. {takes} to remove the last tiny gap."
        state = "Crawling" if needed > max(1000, 10 * steps) else "Not there yet"
        advice = "There is room for a larger α" if alpha < run.limit / 2 else "α is near its limit"
        return f"{state}: with this α, descent needs {format_steps(needed)}. {advice}."

    def _draw_lines(self, thetas: Array) -> None:
        """The last theta as the fit and the first few as faint lines, cut off below the text."""
        prices = np.vstack([thetas[:-1][:8], thetas[-1]]) @ self.ends.T / 1000
        shown = prices.clip(-150, 630)
        lines = np.dstack([4000 * (shown - prices[:, :1]) / np.diff(prices), shown])
        self.earlier.set_segments(lines[:-1])
        self.fit.set_data(*lines[-1].T)

    def _draw_counts(self, run: _ScaledRun, steps: int) -> None:
        """The count for each α, and the regions where descent diverges or arrives in time."""
        alphas = run.limit * np.r_[np.geomspace(1e-9, 0.5, 40), 1 - np.geomspace(0.45, 1e-8, 40)]
        self.count.set_data(np.append(alphas, run.limit), np.append(run.needed(alphas), _NEVER))
        self.unstable.set_data([run.limit, 1e3, 1e3, run.limit], [0.1, 0.1, 1e13, 1e13])
        self.in_time.set_data([1e-9, run.limit, run.limit, 1e-9], [0.1, 0.1, steps, steps])


def _format_fit(theta: Array) -> str:
    text = f"{theta[0]:z,.0f} + {theta[1]:z,.1f} area + {theta[2]:z,.1f} age"
    return text.replace("+ -", "− ").replace("-", "−")
