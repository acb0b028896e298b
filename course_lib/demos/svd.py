"""The singular value decomposition as a picture (chapter 6)."""

from typing import TYPE_CHECKING

import numpy as np

from course_lib.demos.arrays import angle_of, arrow, unit_vector
from course_lib.demos.drawing import legend_below
from course_runtime.figures import Demo, Held, Slider
from course_runtime.figures.style import BLUE, GREEN, GREY, LIGHT, PURPLE, RED

if TYPE_CHECKING:
    from matplotlib.figure import Figure

type Column = tuple[float, float]
_CIRCLE = unit_vector(np.arange(0, 361, 3))
_LONGEST_COLUMN = 6  # keeps the ellipse in the frame


class CircleToEllipse(Demo):
    chapter = 6
    title = "What a matrix does to a circle"
    formula = r"X v_i = \sigma_i u_i"
    alt = (
        "Left: the circle of all vectors θ of length 1, with two directions v₁ and v₂ at a right "
        "angle. Right: the two columns of X, and the ellipse of all the products Xθ. The lengths "
        "of its two half-axes are the singular values."
    )
    controls = (
        Slider("angle", "angle of θ (degrees)", 0, 360, start=160),
        Held("first", (3, 4)),
        Held("second", (0, 5)),
    )
    presets = {
        "θ at 45°": {"angle": 45},
        "θ at 315°": {"angle": 315},
        "Column 2 = (−4, 3)": {"second": (-4, 3)},
        "Column 2 = (2, 4)": {"second": (2, 4)},
        "Column 2 = (3, 4)": {"second": (3, 4)},
    }

    def setup(self, figure: Figure) -> None:
        before, after = figure.subplots(1, 2)
        before.set(title="Every θ of length 1", xlabel="θ₁", ylabel="θ₂")
        after.set(title="Their products Xθ", xlabel="first entry", ylabel="second entry")
        for axes, edge, tick in [(before, 1.45, 1), (after, 9, 5)]:
            axes.set(xlim=(-edge, edge), ylim=(-edge, edge), aspect="equal")
            axes.set(xticks=[-tick, 0, tick], yticks=[-tick, 0, tick])
            axes.axhline(0, color=LIGHT, linewidth=0.6)
            axes.axvline(0, color=LIGHT, linewidth=0.6)
        before.plot(*_CIRCLE, color=GREY, linewidth=1.2)
        self.ellipse = self.line(after, color=GREY, linewidth=1.2)

        centred = {"fontweight": "bold", "ha": "center", "va": "center"}
        looks = [(GREEN, "v₁, and Xv₁ of length σ₁"), (PURPLE, "v₂, and Xv₂ of length σ₂")]
        self.directions = [self.line(before, color=colour, label=name) for colour, name in looks]
        self.names = [self.label(before, color=colour, **centred) for colour, _ in looks]
        self.half_axes = [self.line(after, color=colour) for colour, _ in looks]
        self.theta = self.line(before, color=RED, markevery=[-1], label="θ, and Xθ")
        self.product = self.line(after, color=RED)
        self.columns = self.line(after, "o", color=BLUE, markersize=7, label="columns of X")
        self.numbers = [self.label(after, color=BLUE, **centred) for _ in range(2)]
        self.draggable(self.theta, self.turn, "Drag the tip of θ")
        self.draggable(self.columns, self.move_column, "Drag a column of X")
        legend_below(figure)

    def turn(self, x: float, y: float, index: int) -> dict[str, float]:
        return {"angle": angle_of(x, y)}

    def move_column(self, x: float, y: float, index: int) -> dict[str, Column]:
        shrink = _LONGEST_COLUMN / max(float(np.hypot(x, y)), _LONGEST_COLUMN)
        x, y = (round(4 * shrink * entry) / 4 for entry in (x, y))  # so that columns can be equal
        return {("first", "second")[index]: (x, y)}

    def draw(self, angle: int, first: Column, second: Column) -> str:
        X, theta = np.column_stack([first, second]).astype(float), unit_vector(angle)
        _, s, Vt = np.linalg.svd(X)
        for i, v in enumerate(Vt):
            v = v if v[0] >= 0 else -v  # either sign is right; this one is the chapter's
            self.directions[i].set_data(*arrow(v))
            self.names[i].set(1.22 * v[0], 1.22 * v[1], ("v₁", "v₂")[i])
            self.half_axes[i].set_data(*arrow(X @ v, head=0.7))
            self.numbers[i].set(X[0, i] + (1.3, -1.3)[i], X[1, i], str(i + 1))
        self.ellipse.set_data(*X @ _CIRCLE)
        self.columns.set_data(*X)
        self.theta.set_data(*arrow(theta))
        self.product.set_data(*arrow(X @ theta, head=0.7))
        return (
            f"Xθ has length {np.linalg.norm(X @ theta):.2f}. "
            f"The longest possible is σ₁ = {s[0]:.2f}, and the shortest is σ₂ = {s[1]:.2f}."
        )
