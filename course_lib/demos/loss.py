"""Demos of the loss (chapter 1)."""

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Any

import numpy as np

from course_lib.datasets import TRUE_THETA, toy_houses
from course_lib.demos.arrays import contour_lines, cost_ellipses, vertical_lines
from course_lib.demos.drawing import CONTOURS, STAR, legend_below
from course_lib.textbook import Array, loss
from course_runtime.figures import Demo, Held, LogSlider, Redraw, Slider
from course_runtime.figures.style import BLUE, GREEN, GREY, LIGHT, RED

if TYPE_CHECKING:
    from matplotlib.figure import Figure

AREA, PRICE = "area (m²)", "price (thousand dollars)"
_HOUSES = toy_houses()
_X, _Y = _HOUSES.X[:20, :2], _HOUSES.y[:20]
_BEST = np.linalg.lstsq(_X, _Y)[0]
_LOWEST = loss.cost(_X, _Y, _BEST)
_KNOBS = np.array([20.0, 130.0])  # the areas at which the line can be taken


class FitALine(Demo):
    """Pass `cost=` to have your own function draw the map and score the line."""

    chapter = 1
    title = "Fit a line by hand"
    formula = r"J(\theta) = \frac{1}{2m}\sum_{i=1}^{m}(\theta_0 + \theta_1 x^{(i)} - y^{(i)})^2"
    alt = (
        "Left: twenty houses, a line, and the vertical gap from each house to the line. Right: a "
        "contour map of the cost over intercept and slope, on which that line is a single dot."
    )
    controls = (
        Slider("theta_1", "slope θ₁", 0.5, 3.5, start=1.0, step=0.01),
        Slider("theta_0", "intercept θ₀", -150, 150, start=50.0, step=0.5),
    )
    presets = {
        "Best fit": {"theta_0": _BEST[0].round(1), "theta_1": _BEST[1].round(3)},
        "Too steep": {"theta_0": 0.0, "theta_1": 2.8},
        "Along the valley": {"theta_0": 70.0, "theta_1": 1.27},
    }

    def __init__(self, cost: Callable[..., Any] | None = None, **options: Any) -> None:
        self.own_function = cost
        super().__init__(**options)

    def setup(self, figure: Figure) -> None:
        data, plane = figure.subplots(1, 2)
        data.set(title="One line…", xlabel=AREA, ylabel=PRICE, xlim=(0, 210), ylim=(-50, 500))
        self.residuals = self.line(data, color=GREY, linewidth=1, label="errors")
        self.fit = self.line(data, color=RED)
        self.moving(data.plot(_X[:, 1], _Y, "o", color=BLUE)[0])
        self.knobs = self.line(data, "o", color=RED)
        self.draggable(self.knobs, self.move_line, "Drag the line by its two knobs")

        plane.set(title="…is one point on the map of J", xlabel="intercept θ₀", ylabel="slope θ₁")
        plane.set(xlim=(-155, 155), ylim=(0.42, 3.58))
        self.contours = self.line(plane, **CONTOURS)
        self.moving(plane.plot(*_BEST, **STAR, label="lowest J")[0])
        self.marker = self.line(plane, "o", color=RED, markersize=8, label="your line")
        self.draggable(self.marker, self.move_point, "Drag the dot across the map", anywhere=True)
        self.mapped: object = "nothing yet"  # the student's function that drew the contours
        legend_below(figure)

    def move_point(self, x: float, y: float, index: int) -> dict[str, float]:
        return {"theta_0": x, "theta_1": y}

    def move_line(self, x: float, y: float, index: int) -> dict[str, float]:
        """The line through the knob that moves and the knob that stays."""
        heights = self.knobs.y.copy()
        heights[index] = y
        slope = (heights[1] - heights[0]) / (_KNOBS[1] - _KNOBS[0])
        return {"theta_0": heights[0] - slope * _KNOBS[0], "theta_1": slope}

    def _draw_map(self) -> None:
        cost = self.function(loss.cost)
        intercepts, slopes = np.linspace(-155, 155, 60), np.linspace(0.42, 3.58, 60)
        costs = np.array([[cost(_X, _Y, np.array([a, b])) for a in intercepts] for b in slopes])
        # Quantiles as levels give contours even for a student's wrong cost.
        levels = np.quantile(costs, [0.015, 0.06, 0.15, 0.3, 0.55, 0.8])
        if self.own_function:
            self.contours.set_data(*contour_lines(intercepts, slopes, costs, levels))
        else:
            self.contours.set_segments(cost_ellipses(_X.T @ _X / len(_X), _BEST, levels - _LOWEST))
        self.mapped = self.own_function

    def draw(self, theta_0: float, theta_1: float) -> str:
        theta = np.array([theta_0, theta_1])
        self.fit.set_data([0, 210], [theta_0, theta_0 + 210 * theta_1])
        self.residuals.set_data(*vertical_lines(_X[:, 1], _Y, _X @ theta))
        self.marker.set_data([theta_0], [theta_1])
        self.knobs.set_data(_KNOBS, theta_0 + theta_1 * _KNOBS)
        if self.mapped != self.own_function:
            self._draw_map()
        cost = float(self.function(loss.cost)(_X, _Y, theta))
        if not np.isclose(cost, loss.cost(_X, _Y, theta)):
            return f"Your cost says J = {cost:,.1f}, which is wrong for this line. Try check(cost)."
        if cost < 1.02 * _LOWEST:
            return f"J = {cost:,.1f}. You have found the bottom: no line gets below {_LOWEST:.1f}."
        above = np.sum(_X @ theta > _Y)
        return (
            f"J = {cost:,.1f}, and the lowest possible is {_LOWEST:.1f}. "
            f"The line passes above {above} of the {len(_Y)} houses."
        )


class ChaseTheOutlier(Demo):
    chapter = 1
    title = "One house pulls the line"
    formula = r"J(\theta) = \frac{1}{2m}\sum_{i=1}^{m}\big(e^{(i)}\big)^2"
    alt = (
        "Ten houses and their best line. When one house is moved far from the others, the line "
        "turns towards it, and most of all when that house is near an end of the row."
    )
    size = (5.4, 3.7)
    TOWN = tuple(zip(range(40, 240, 20), [93, 113, 170, 219, 236, 279, 336, 351, 412, 441]))
    controls = (
        Slider("price", "price of that house", 0, 600, start=TOWN[8][1]),
        Slider("house", "which house", 1, len(TOWN), start=9),
        Held("town", TOWN),
    )
    presets = {
        "A middle house": {"house": 5, "price": TOWN[4][1] - 200},
        "An end house": {"house": 10, "price": TOWN[9][1] - 200},
    }

    def setup(self, figure: Figure) -> None:
        axes = figure.subplots()
        axes.set(title="The best line, as a house moves", xlabel=AREA, ylabel=PRICE)
        axes.set(xlim=(0, 260), ylim=(0, 600))
        self.ends = loss.add_intercept(np.array([0.0, 260.0]))
        self.first_fit = self._best_line(np.array(self.TOWN))
        before = self.ends[:, 1], self.ends @ self.first_fit
        axes.plot(*before, "--", color=GREEN, linewidth=1.5, label="best line at first")
        self.residuals = self.line(axes, color=GREY, linewidth=1, label="errors")
        self.fit = self.line(axes, color=RED, label="best line now")
        self.houses = self.line(axes, "o", color=BLUE)
        self.chosen = self.line(axes, "o", color=RED, markersize=7)
        self.draggable(self.houses, self.move_house, "Drag any house")
        legend_below(figure)

    @staticmethod
    def _best_line(town: Array) -> Array:
        return np.linalg.lstsq(loss.add_intercept(town[:, 0]), town[:, 1])[0]

    def _town_with(self, index: int, area: float, price: float) -> tuple[Any, ...]:
        town = self.values["town"]
        return (*town[:index], (area, price), *town[index + 1 :])

    def move_house(self, x: float, y: float, index: int) -> dict[str, Any]:
        return {"house": index + 1, "price": y, "town": self._town_with(index, round(x), round(y))}

    def settle(self, changed: Collection[str]) -> None:
        index = self.values["house"] - 1
        area, price = self.values["town"][index]
        if "price" in changed:
            self.values["town"] = self._town_with(index, area, self.values["price"])
        else:
            self.values["price"] = round(price)

    def draw(self, price: int, house: int, town: tuple[Any, ...]) -> str:
        areas, prices = np.transpose(town)
        best = self._best_line(np.array(town))
        predicted = best[0] + best[1] * areas
        self.fit.set_data(self.ends[:, 1], self.ends @ best)
        self.residuals.set_data(*vertical_lines(areas, prices, predicted))
        self.houses.set_data(areas, prices)
        self.chosen.set_data(areas[house - 1], price)
        squares = (predicted - prices) ** 2
        return (
            f"The slope is {best[1]:z.2f}; at first it was {self.first_fit[1]:.2f}. House {house} "
            f"makes up {squares[house - 1] / max(squares.sum(), 1e-9):.0%} of the cost J."
        )


class TruthAndEstimate(Demo):
    chapter = 1
    title = "The truth and the estimate"
    formula = r"y = 5 + 2x + \text{noise}"
    alt = (
        "Left: a noisy sample of houses with the true line and the best-fitting line. Right: the "
        "intercepts and slopes fitted to 150 such samples, a tilted cloud around the true values."
    )
    controls = (
        Slider("noise", "noise", 0, 60, start=30),
        LogSlider("m", "houses m", 4, 400, start=10, whole=True),
        Redraw(),
    )
    presets = {
        "No noise": {"noise": 0},
        "Twice the noise": {"noise": 60},
        **{f"{m} houses": {"m": m} for m in (20, 40, 100, 400)},
    }

    def setup(self, figure: Figure) -> None:
        rng = np.random.default_rng(7)
        self.areas = rng.uniform(50, 200, (150, 400))  # a row is one sample of houses
        self.unit_noise = rng.standard_normal((150, 400))
        self.truth, self.area_range = TRUE_THETA[:2], np.array([0.0, 210.0])

        data, plane = figure.subplots(1, 2)
        data.set(title="Your sample", xlabel=AREA, ylabel=PRICE, xlim=(0, 210), ylim=(-100, 600))
        self.houses = self.line(data, "o", color=BLUE, markersize=4, alpha=0.7)
        self.fit = self.line(data, color=RED, label="fit to your sample")
        true_prices = self.truth[0] + self.truth[1] * self.area_range
        self.moving(data.plot(self.area_range, true_prices, "--", color=GREEN, label="truth")[0])

        plane.set(title="The fits to 150 samples", xlabel="intercept θ₀", ylabel="slope θ₁")
        plane.set(xlim=(-195, 205), ylim=(0.4, 3.6))
        self.all_fits = self.line(plane, ".", color=LIGHT, label="fits to other samples")
        self.moving(plane.plot(*self.truth, **STAR)[0])
        self.marker = self.line(plane, "o", color=RED, markersize=7)
        legend_below(figure)

    def draw(self, noise: int, m: int, seed: int) -> str:
        sample = seed % len(self.areas)
        x = self.areas[:, :m]
        y = self.truth[0] + self.truth[1] * x + noise * self.unit_noise[:, :m]
        centred = x - x.mean(axis=1, keepdims=True)
        slopes = np.sum(centred * y, axis=1) / np.sum(centred**2, axis=1)
        intercepts = y.mean(axis=1) - slopes * x.mean(axis=1)
        self.houses.set_data(x[sample], y[sample])
        self.fit.set_data(self.area_range, intercepts[sample] + slopes[sample] * self.area_range)
        self.all_fits.set_data(intercepts, slopes)
        self.marker.set_data([intercepts[sample]], [slopes[sample]])
        return (
            f"Your {m} houses give a slope of {slopes[sample]:.2f}; the truth is "
            f"{self.truth[1]:g}. Between samples the slope varies by about {slopes.std():.2f}."
        )
