"""Demos of means, spread and correlation (primer B)."""

from typing import TYPE_CHECKING, Any

import numpy as np

from course_lib.demos.arrays import join_lines
from course_lib.demos.drawing import legend_below
from course_runtime.figures import Demo, Held, Redraw, Slider
from course_runtime.figures.style import BLUE, GREEN, GREY, LIGHT, ORANGE, RED

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class MeanAndSpread(Demo):
    chapter = 0
    title = "Five numbers and their spread"
    formula = r"\sigma = \sqrt{\frac{1}{m}\sum_{i=1}^{m} (x_i - \bar x)^2}"
    alt = (
        "Five numbers as dots, each joined to a vertical line at their mean. A band reaches one "
        "standard deviation to each side of that line."
    )
    size = (5.4, 3.4)
    controls = (
        Slider("added", "add to every number", 0, 10, start=0.0, step=0.1),
        Held("numbers", (1, 3, 4, 5, 7)),
    )
    presets = {
        "Add 3": {"added": 3},
        "Multiply by 2": {"numbers": (2, 6, 8, 10, 14)},
        "Change 7 to 17": {"numbers": (1, 3, 4, 5, 17)},
        "All equal": {"numbers": (4, 4, 4, 4, 4)},
    }

    def setup(self, figure: Figure) -> None:
        axes = figure.subplots()
        axes.set(title="Five numbers", xlabel="value", xlim=(-0.5, 20.5), ylim=(-0.7, 5.3))
        axes.set(xticks=range(0, 21, 2), yticks=[])
        axes.spines["left"].set_visible(False)
        self.band = self.area(axes, color=GREEN, alpha=0.18, label="mean ± standard deviation")
        self.deviations = self.line(axes, color=GREY, linewidth=1.2, label="deviations")
        self.mean = self.line(axes, color=GREEN)
        self.name = self.label(axes, color=GREEN, fontweight="bold", ha="center")
        self.dots = self.line(axes, "o", color=BLUE, markersize=6)
        self.draggable(self.dots, self.move_number, "Drag any number left or right")
        legend_below(figure)

    def move_number(self, x: float, y: float, index: int) -> dict[str, Any]:
        numbers = list(self.values["numbers"])
        numbers[index] = round(x - self.values["added"], 1)
        return {"numbers": tuple(numbers)}

    def draw(self, added: float, numbers: tuple[float, ...]) -> str:
        x, rows = np.add(numbers, added), np.arange(len(numbers))
        mean, spread = x.mean(), x.std()
        self.band.set_data(mean + spread * np.array([-1, 1, 1, -1]), [-0.7, -0.7, 4.6, 4.6])
        self.deviations.set_segments([[(mean, row), (x[row], row)] for row in rows])
        self.mean.set_data([mean, mean], [-0.7, 4.6])
        self.name.set(mean, 4.8, "mean")
        self.dots.set_data(x, rows)
        return (
            f"The mean is {mean:z.1f} and the median is {np.median(x):z.1f}. "
            f"The variance is {x.var():.1f}, so the standard deviation is {spread:.1f}."
        )


class MeansOfSamples(Demo):
    chapter = 0
    title = "The mean of many rolls"
    formula = r"\bar x = \frac{x_1 + \dots + x_m}{m}"
    alt = (
        "Left: 300 people each roll a die m times, and each person's mean is a dot. Right: the "
        "standard deviation of those means against the number of rolls, traced as far as m."
    )
    PEOPLE, MOST_ROLLS = 300, 100
    controls = (Slider("m", "rolls m", 1, MOST_ROLLS, start=1), Redraw())
    presets = {f"{m} rolls": {"m": m} for m in (4, 16, 64, 100)}

    def setup(self, figure: Figure) -> None:
        people, graph = figure.subplots(1, 2)
        people.set(title="Each dot is one person's mean", xlabel="mean of m rolls", ylabel="person")
        people.set(xlim=(0.8, 6.2), ylim=(-5, self.PEOPLE + 5))
        self.dots = self.line(people, "o", color=BLUE, markersize=3, alpha=0.6)
        expected = {"color": GREEN, "linewidth": 1.5, "label": "expected value, 3.5"}
        self.moving(people.plot([3.5, 3.5], people.get_ylim(), "--", **expected)[0])

        graph.set(title="How far the means spread", xlabel="rolls m", ylabel="standard deviation")
        graph.set(xlim=(-3, self.MOST_ROLLS + 4), ylim=(0, 2))
        self.trace = self.line(graph, color=GREY)
        self.marker = self.line(graph, "o", color=RED, markersize=8)
        self.draggable(self.marker, self.move_dot, "Drag the red dot to the right", anywhere=True)
        self.rolled_with: int | None = None  # the seed
        legend_below(figure)

    def move_dot(self, x: float, y: float, index: int) -> dict[str, float]:
        return {"m": x}

    def draw(self, m: int, seed: int) -> str:
        counts = np.arange(1, self.MOST_ROLLS + 1)
        if self.rolled_with != seed:
            rolls = np.floor(np.random.default_rng(seed).uniform(1, 7, (self.PEOPLE, len(counts))))
            self.means, self.rolled_with = rolls.cumsum(axis=1) / counts, seed
        spreads = self.means[:, :m].std(axis=0)
        self.dots.set_data(self.means[:, m - 1], np.arange(self.PEOPLE))
        self.trace.set_data(counts[:m], spreads)
        self.marker.set_data([m], [spreads[-1]])
        return (
            f"With m = {m}, the {self.PEOPLE} means have a standard deviation of {spreads[-1]:.2f}."
        )


def _points(*heights: float) -> tuple[tuple[float, float], ...]:
    return tuple(zip(range(-4, 5), heights, strict=True))


class Correlation(Demo):
    chapter = 0
    title = "Nine points and their correlation"
    formula = r"r = \frac{\text{Cov}(x, y)}{\sigma_x \, \sigma_y}"
    alt = (
        "Nine points, and two dashed lines that cross at their means. Points above both means or "
        "below both raise the correlation, and the other points lower it."
    )
    size = (5.4, 3.9)
    controls = (
        Slider("tilt", "tilt", -1, 1, start=0.5, step=0.02),
        Held("points", _points(1, -1.5, 2, -2, 0.5, 1.5, -2, -1, 1.5)),
    )
    presets = {
        "A steep line": {"tilt": 1, "points": _points(*[0] * 9)},
        "A gentle line": {"tilt": 0.2, "points": _points(*[0] * 9)},
        "A falling line": {"tilt": -0.6, "points": _points(*[0] * 9)},
        "A U shape": {"tilt": 0, "points": _points(*(x * x / 2 - 4 for x in range(-4, 5)))},
    }

    def setup(self, figure: Figure) -> None:
        axes = figure.subplots()
        axes.set(title="Each point is one row", xlabel="x", ylabel="y", xlim=(-6, 6), ylim=(-7, 7))
        self.means = self.line(axes, "--", color=LIGHT, linewidth=1.2, label="the means")
        self.dots = self.line(axes, "o", color=GREY)
        self.agree = self.line(axes, "o", color=BLUE, markersize=6, label="positive product")
        self.differ = self.line(axes, "s", color=ORANGE, markersize=6, label="negative product")
        self.draggable(self.dots, self.move_point, "Drag any point")
        legend_below(figure)

    def move_point(self, x: float, y: float, index: int) -> dict[str, Any]:
        points = list(self.values["points"])
        points[index] = (round(x, 1), round(y - self.values["tilt"] * x, 1))
        return {"points": tuple(points)}

    def draw(self, tilt: float, points: tuple[tuple[float, float], ...]) -> str:
        x, heights = np.array(points, float).T
        y = heights + tilt * x
        products = (x - x.mean()) * (y - y.mean())
        across, up = [[-6, 6], [x.mean()] * 2], [[y.mean()] * 2, [-7, 7]]
        self.means.set_data(*join_lines(across, up))
        self.dots.set_data(x, y)
        self.agree.set_data(x[products > 1e-9], y[products > 1e-9])
        self.differ.set_data(x[products < -1e-9], y[products < -1e-9])
        if min(x.std(), y.std()) < 1e-9:
            return "One column is constant. Its standard deviation is 0, so r is not defined."
        r = products.mean() / (x.std() * y.std())
        return f"The covariance is {products.mean():z.2f}, and the correlation is r = {r:z.2f}."
