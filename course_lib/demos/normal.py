"""Demos of the normal equation beside descent, and of residuals (chapter 3)."""

from typing import TYPE_CHECKING

import numpy as np

from course_lib.datasets import toy_houses
from course_lib.demos.drawing import legend_below
from course_lib.demos.labels import format_steps, label_ticks
from course_lib.demos.loss import AREA, PRICE
from course_lib.textbook import Array
from course_lib.textbook.descent import descend, step_limit
from course_lib.textbook.loss import add_intercept, cost
from course_lib.textbook.normal import normal_equation, r_squared
from course_lib.textbook.scaling import standardize
from course_runtime.figures import Choice, Demo, LogSlider, Redraw, Slider
from course_runtime.figures.style import BLUE, GREEN, GREY, ORANGE, RED, WIDE

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

ACTUAL = "price paid (thousand dollars)"
PREDICTED = "predicted (thousand dollars)"
RESIDUAL = "residual (thousand dollars)"
# Marker styles. Where the two fits agree, descent's dot sits inside the exact fit's ring.
EXACT = {"color": GREEN, "fillstyle": "none", "markeredgewidth": 0.8, "label": "normal equation"}
DESCENT = {"color": RED, "markeredgewidth": 0, "label": "descent"}


def _prediction_axes(axes: Axes) -> None:
    axes.set(title="Predicted against actual", xlabel=ACTUAL, ylabel=PREDICTED)
    axes.axline((0, 0), slope=1, color=GREY, linewidth=1)


def _residual_axes(axes: Axes) -> None:
    axes.set(title="Residuals", xlabel=PREDICTED, ylabel=RESIDUAL)
    axes.axhline(0, color=GREY, linewidth=1)


def plot_both_routes(X: Array, y: Array, path: Array, exact: Array) -> None:
    """The loss curve, predictions and residuals of a descent, over those of the exact fit."""
    import matplotlib.pyplot as plt

    figure, (curve, prices, residuals) = plt.subplots(1, 3, figsize=WIDE)
    curve.set(title="The loss curve", xlabel="step t", ylabel="J", yscale="log")
    curve.yaxis.set_major_formatter("{x:,.0f}")
    curve.minorticks_off()
    curve.plot([cost(X, y, theta) for theta in path], color=RED)
    curve.axhline(cost(X, y, exact), color=GREEN, linestyle="--", linewidth=1.5)
    _prediction_axes(prices)
    _residual_axes(residuals)
    size = 6 if len(y) < 500 else 3.5
    for predicted, style, width in [(X @ exact, EXACT, size), (X @ path[-1], DESCENT, size / 2)]:
        prices.plot(y, predicted, "o", markersize=width, **style)
        residuals.plot(predicted, y - predicted, "o", markersize=width, **style)
    legend_below(figure)


class ClosingIn(Demo):
    chapter = 3
    title = "Descent, the equation and the truth"
    formula = r"X^\top X\,\theta^\ast = X^\top y"
    alt = (
        "Left: predicted against actual prices, with descent's dots rising into the normal "
        "equation's rings. Right: how far descent's predictions are from the normal equation's, "
        "and from the true rule's, at each step so far."
    )
    STEPS = 100
    controls = (
        Slider("step", "steps taken", 0, STEPS, start=8),
        LogSlider("alpha", "step size α", 0.01, 2.5, start=0.15),
        Slider("noise", "noise", 0, 30, start=5),
    )
    presets = {
        "100 steps": {"step": STEPS},
        "α = 0.02": {"step": STEPS, "alpha": 0.02},
        "α = 2": {"step": 30, "alpha": 2.0},
        "Noisier prices": {"step": STEPS, "noise": 30},
        "No noise": {"step": STEPS, "noise": 0},
    }
    play = "step"

    def setup(self, figure: Figure) -> None:
        houses = toy_houses(noise=0)
        self.true_prices, self.unit_noise = houses.y, toy_houses(noise=1).y - houses.y
        self.X = add_intercept(standardize(houses.features)[0])
        self.max_alpha = step_limit(self.X)

        prices, errors = figure.subplots(1, 2)
        _prediction_axes(prices)
        prices.set(xlim=(0, 470), ylim=(-20, 470))
        self.exact_points = self.line(prices, "o", markersize=6.5, **EXACT)
        self.descent_points = self.line(prices, "o", markersize=3.5, **DESCENT)

        errors.set(title="Distance of descent's prices from…", xlabel="step t", yscale="log")
        errors.set(ylabel="typical distance (dollars)", ylim=(0.004, 1e7))
        errors.set(xlim=(-3, 172), xticks=range(0, 101, 25))  # with room for the curves' names
        errors.spines["bottom"].set_bounds(-3, self.STEPS)
        label_ticks(errors.yaxis, {100**n: f"{100**n:,}" for n in range(4)})
        self.to_exact = self.line(errors, color=GREEN)
        self.to_truth = self.line(errors, "--", color=ORANGE)
        self.exact_name = self.label(errors, color=GREEN, fontweight="bold", va="top")
        self.truth_name = self.label(errors, color=ORANGE, fontweight="bold", va="bottom")
        self.marker = self.line(errors, "o", color=RED, markersize=7)
        legend_below(figure)

    def draw(self, step: int, alpha: float, noise: int) -> str:
        y = self.true_prices + noise * self.unit_noise
        exact = normal_equation(self.X, y)
        predicted = descend(self.X, y, np.zeros(3), alpha, step) @ self.X.T
        self.exact_points.set_data(y, self.X @ exact)
        self.descent_points.set_data(y, predicted[-1].clip(-1e3, 1e3))
        to_exact, to_truth = (
            1000 * np.sqrt(np.mean((predicted - target) ** 2, axis=1)).clip(1e-7)
            for target in (self.X @ exact, self.true_prices)
        )
        self.to_exact.set_series(to_exact)
        self.to_truth.set_series(to_truth)
        self.marker.set_data([step, step], [to_exact[-1], to_truth[-1]])
        self.exact_name.set(step + 4, to_exact[-1].clip(0.02, 2e6), "normal equation")
        self.truth_name.set(step + 4, to_truth[-1].clip(0.02, 2e6), "true rule")

        if alpha > self.max_alpha:
            return (
                f"α is over the limit of {self.max_alpha:.3f}, so descent diverges. The normal "
                "equation has no step size, so its rings do not move."
            )
        return (
            f"After {format_steps(step)}, descent's prices are typically {to_exact[-1]:,.0f} "
            f"dollars from the normal equation's, and {to_truth[-1]:,.0f} from the true rule's."
        )


class MissedPattern(Demo):
    chapter = 3
    title = "A straight line through curved prices"
    formula = r"\text{residual} = y - X\theta^\ast"
    alt = (
        "Left: houses whose prices can bend with area, and their least-squares fit. Right: its "
        "residuals, which show any bend that the fit has missed, and otherwise form a level band."
    )
    controls = (
        Slider("curvature", "curvature of prices", -1, 1, start=0.0, step=0.02),
        Slider("noise", "noise", 0, 25, start=5),
        Choice("model", "features", ("area", "area and area²")),
        Redraw(),
    )
    presets = {
        "Curvature 0.6": {"curvature": 0.6},
        "Less bend, more noise": {"curvature": 0.2, "noise": 20},
        "Add area²": {"curvature": 0.6, "model": "area and area²"},
    }

    def setup(self, figure: Figure) -> None:
        self.areas = np.sort(toy_houses().features[:, 0])
        self.powers = np.vander(self.areas / 100, 3, increasing=True)
        data, residuals = figure.subplots(1, 2)
        data.set(title="The fit", xlabel=AREA, ylabel=PRICE, xlim=(45, 205), ylim=(0, 500))
        self.houses = self.line(data, "o", color=BLUE, markersize=4, label="houses")
        self.fit = self.line(data, color=RED, label="least squares")
        _residual_axes(residuals)
        residuals.set(xlim=(30, 480), ylim=(-80, 80))
        self.residuals = self.line(residuals, "o", color=BLUE, markersize=4)
        legend_below(figure)

    def draw(self, curvature: float, noise: int, model: str, seed: int) -> str:
        unit_noise = np.random.default_rng(seed).standard_normal(len(self.areas))
        quadratic = curvature * (self.areas - 125) ** 2 / 100
        y = 5 + 2 * self.areas + quadratic + noise * unit_noise
        X = self.powers[:, :2] if model == "area" else self.powers
        predicted = X @ normal_equation(X, y)
        self.houses.set_data(self.areas, y)
        self.fit.set_data(self.areas, predicted)
        self.residuals.set_data(predicted, y - predicted)

        missed = np.std(quadratic - X @ normal_equation(X, quadratic))
        if missed < 1e-6:
            verdict = "The model misses nothing, so the residuals hold no pattern."
        else:
            how = "stands out from" if missed > noise else "is smaller than"
            verdict = f"The missed bend, of typical size {missed:.1f}, {how} the noise of {noise}."
        return f"R² = {r_squared(y, predicted):.3f}. {verdict}"
