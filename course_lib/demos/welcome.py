"""The first demo (chapter 0)."""

from typing import TYPE_CHECKING

import numpy as np

from course_lib.demos.arrays import angle_of, arrow, unit_vector
from course_lib.demos.drawing import legend_below
from course_runtime.figures import Demo, Slider
from course_runtime.figures.style import BLUE, GREY, LIGHT, ORANGE, RED

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_U = np.array([2.0, 0.0])


class DotProduct(Demo):
    chapter = 0
    title = "Turn a vector"
    formula = r"u^\top v = u_0 v_0 + u_1 v_1"
    alt = (
        "Left: a fixed vector u, a vector v that turns, and the shadow of v on u's line. Right: "
        "their dot product against the angle, traced as far as v has turned."
    )
    controls = (Slider("angle", "angle (degrees)", 0, 360, start=36),)
    presets = {f"{angle}°": {"angle": angle} for angle in (0, 60, 90, 180, 270)}

    def setup(self, figure: Figure) -> None:
        plane, graph = figure.subplots(1, 2)
        plane.set(title="Two vectors", xlim=(-1.45, 2.2), ylim=(-1.45, 1.45), aspect="equal")
        plane.set(xlabel="entry 0", ylabel="entry 1")
        plane.axhline(0, color=LIGHT, linewidth=1)
        plane.plot(*unit_vector(np.arange(361)), color=LIGHT, linewidth=0.8)
        plane.plot(*arrow(_U), color=BLUE)
        plane.text(_U[0], 0.15, "u", color=BLUE, fontweight="bold", ha="center")
        self.perpendicular = self.line(plane, ":", color=GREY, linewidth=1.2)
        shadow = {"linewidth": 6, "solid_capstyle": "butt", "label": "shadow of v on u's line"}
        self.projection = self.line(plane, color=ORANGE, **shadow)
        self.v = self.line(plane, color=RED, markevery=[-1])
        self.name = self.label(plane, color=RED, fontweight="bold", ha="center", va="center")
        self.draggable(self.v, self.turn, "Drag the tip of v")

        graph.set(title="Their dot product", xlabel="angle (degrees)", ylabel="u @ v")
        graph.set(xlim=(-12, 372), ylim=(-2.2, 2.2), xticks=range(0, 361, 90))
        graph.axhline(0, color=LIGHT, linewidth=1)
        self.trace = self.line(graph, color=GREY)
        self.marker = self.line(graph, "o", color=RED, markersize=9)
        legend_below(figure)

    def turn(self, x: float, y: float, index: int) -> dict[str, float]:
        return {"angle": angle_of(x, y)}

    def draw(self, angle: int) -> str:
        v = unit_vector(angle).round(12) + 0.0  # never -0.0
        product = _U @ v
        self.v.set_data(*arrow(v))
        self.name.set(1.27 * v[0], 1.27 * v[1], "v")
        self.perpendicular.set_data([v[0], v[0]], [0, v[1]])
        self.projection.set_data([0, v[0]], [0, 0])
        self.trace.set_series(_U @ unit_vector(np.arange(angle + 1)))
        self.marker.set_data([angle], [product])
        meaning = {
            1: "Positive: they point the same way, at least in part.",
            0: "Zero: they are at right angles, and v casts no shadow.",
            -1: "Negative: they point opposite ways, at least in part.",
        }[int(np.sign(product))]
        return f"u = (2, 0) and v = ({v[0]:.2f}, {v[1]:.2f}), so u @ v = {product:.2f}. {meaning}"
