"""Demos of vectors and matrices in the plane (primer A)."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from course_lib.demos.arrays import angle_of, arrow, unit_vector
from course_lib.demos.drawing import CONTOURS, STAR, Style
from course_lib.textbook import Array
from course_runtime.figures import Choice, Demo, Slider
from course_runtime.figures.number_format import say
from course_runtime.figures.style import BLUE, GREEN, GREY, INK, LIGHT, ORANGE, PALE_RED, RED, WIDE

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_NAME: Style = {"fontweight": "bold", "ha": "center", "va": "center"}
_ONE_PANEL = (5.4, 4.3)
_COLOURS = BLUE, ORANGE  # of vector 0 and vector 1 of a pair


def _number(value: float) -> str:
    return say(round(float(value), 2))


def _pair(vector: Array) -> str:
    return f"({_number(vector[0])}, {_number(vector[1])})"


def _plane(axes: Axes, title: str, x: tuple[float, float], y: tuple[float, float]) -> None:
    axes.set(title=title, xlim=x, ylim=y, xlabel="entry 0", ylabel="entry 1", aspect="equal")
    axes.locator_params(integer=True)
    axes.axhline(0, color=LIGHT, linewidth=0.8, zorder=0)
    axes.axvline(0, color=LIGHT, linewidth=0.8, zorder=0)


class _Arrow:
    """A moving arrow with its name, which stands past the tip or turned `aside` degrees from it."""

    def __init__(
        self, demo: Demo, axes: Axes, name: str, colour: str, aside: float = 0, width: float = 2
    ) -> None:
        self.line = demo.line(axes, color=colour, linewidth=width, markevery=[-1])
        self.label = demo.label(axes, color=colour, **_NAME)
        self.name, self.aside, self.head = name, aside, np.ptp(axes.get_ylim()) / 35

    def point_at(self, tip: Array) -> None:
        self.line.set_data(*arrow(tip, head=self.head))
        x, y = tip + 2.2 * self.head * unit_vector(angle_of(*tip) + self.aside)
        self.label.set(x, y, self.name)


class ReachAPoint(Demo):
    chapter = 0
    title = "Combine two vectors"
    formula = r"\theta_0\, x_0 + \theta_1\, x_1"
    alt = (
        "Two arrows start at the origin. A dotted route follows the first, then runs parallel to "
        "the second, and ends at your point. A star marks a point to aim for."
    )
    size = _ONE_PANEL
    SECOND = {"(−1, 1)": (-1, 1), "(−2, −1)": (-2, -1)}
    controls = (
        Slider("theta_0", "weight θ₀", -5, 5, start=2, step=0.1),
        Slider("theta_1", "weight θ₁", -5, 5, start=1, step=0.1),
        Choice("second", "vector x₁", list(SECOND)),
    )
    presets = {
        "θ₀ = 1, θ₁ = 2": {"theta_0": 1, "theta_1": 2},
        "θ₀ = −2, θ₁ = 1": {"theta_0": -2},
        "x₁ = (−2, −1)": {"second": "(−2, −1)", "theta_1": 0.5},
    }
    star = np.array([0, -3])

    def setup(self, figure: Figure) -> None:
        axes = figure.subplots()
        _plane(axes, "Go along x₀, then along x₁", (-5.6, 5.6), (-4, 4))
        axes.plot(*self.star, **STAR)
        self.span = self.line(axes, color=PALE_RED, linewidth=7, zorder=1)
        self.legs = [self.line(axes, ":", color=colour) for colour in _COLOURS]
        self.arrows = [_Arrow(self, axes, n, c, -90) for n, c in zip(["x₀", "x₁"], _COLOURS)]
        self.dot = self.line(axes, "o", color=RED, markersize=8)
        self.draggable(self.dot, self.move, "Drag the red point", anywhere=True)

    def _columns(self) -> Array:
        return np.column_stack([(2.0, 1.0), self.SECOND[self.values["second"]]])

    def move(self, x: float, y: float, index: int) -> dict[str, float]:
        return dict(zip(["theta_0", "theta_1"], np.linalg.lstsq(self._columns(), [x, y])[0]))

    def draw(self, theta_0: float, theta_1: float, second: str) -> str:
        X = self._columns()
        corner, end = theta_0 * X[:, 0], X @ [theta_0, theta_1]
        for leg, ends in zip(self.legs, [[np.zeros(2), corner], [corner, end]]):
            leg.set_segments([np.array(ends)])
        for mark, column in zip(self.arrows, X.T):
            mark.point_at(column)
        self.dot.set_data(*end)
        is_line = np.linalg.matrix_rank(X) < 2
        self.span.set_segments([np.outer([-3, 3], X[:, 0])] if is_line else [])
        remark = "You are on the star." if np.allclose(end, self.star) else "Aim for the star."
        return (
            f"{_number(theta_0)} × (2, 1) {'−' if theta_1 < 0 else '+'} {_number(abs(theta_1))} × "
            f"{second} = {_pair(end)}. {'The point stays on one line.' if is_line else remark}"
        )


class TurnTheAxes(Demo):
    chapter = 0
    title = "Turn the axes"
    formula = r"c = V^\top u, \qquad u = c_0\, v_0 + c_1\, v_1"
    alt = (
        "A fixed vector u, and two unit vectors at right angles that turn together. Dotted lines "
        "drop from the tip of u to the line of each, and thick bars mark the two parts of u."
    )
    size = _ONE_PANEL
    controls = (Slider("angle", "angle of v₀ (°)", 0, 360, start=36.87, step=1.0),)
    presets = {"0°": {"angle": 0}, "v₀ along u": {"angle": 71.57}, "135°": {"angle": 135}}
    u = np.array([1.0, 3.0])

    def setup(self, figure: Figure) -> None:
        axes = figure.subplots()
        _plane(axes, "One vector, on axes that turn", (-3, 3.8), (-1.45, 3.5))
        axes.plot(*arrow(self.u), color=INK)
        axes.text(self.u[0], self.u[1] + 0.25, "u", **_NAME)
        self.lines = self.line(axes, "--", **CONTOURS)
        self.drops = self.line(axes, ":", color=GREY, linewidth=1.2)
        bar = {"linewidth": 8, "alpha": 0.35, "solid_capstyle": "butt"}
        self.parts = [self.line(axes, color=colour, **bar) for colour in _COLOURS]
        self.arrows = [_Arrow(self, axes, *n) for n in zip(["v₀", "v₁"], _COLOURS, [-90, 90])]
        self.draggable(self.arrows[0].line, self.turn, "Turn v₀ by its tip", anywhere=True)

    def turn(self, x: float, y: float, index: int) -> dict[str, float]:
        return {"angle": angle_of(x, y)}

    def draw(self, angle: float) -> str:
        V = unit_vector(np.array([angle, angle + 90]))
        c = V.T @ self.u
        self.lines.set_segments(np.outer([-6, 6], v) for v in V.T)
        self.drops.set_data(*np.column_stack([c[0] * V[:, 0], self.u, c[1] * V[:, 1]]))
        for part, mark, coordinate, v in zip(self.parts, self.arrows, c, V.T):
            part.set_data(*np.outer(v, [0, coordinate]))
            mark.point_at(v)
        first, second = map(_number, c**2)
        return f"The coordinates of u are c = {_pair(c)}. Their squares are {first} and {second}."


class MoveTheGrid(Demo):
    chapter = 0
    title = "A matrix moves the plane"
    formula = r"\theta \;\to\; A\theta"
    alt = (
        "Left: a square grid with one square shaded, and arrows along two of its sides. Right: the "
        "same grid after multiplying by A. The arrows have become the columns of A."
    )
    controls = (
        Slider("bottom_right", "A[1, 1]", -3, 3, start=2, step=0.05),
        Slider("top_right", "A[0, 1]", -3, 3, start=1, step=0.05),
        Slider("bottom_left", "A[1, 0]", -3, 3, start=2, step=0.05),
        Slider("top_left", "A[0, 0]", -3, 3, start=2, step=0.05),
    )
    presets = {
        "A = I": {"top_left": 1, "bottom_left": 0, "top_right": 0, "bottom_right": 1},
        "Orange at (1, 1)": {"bottom_right": 1},
        "Orange at (1, 0)": {"bottom_right": 0},
    }
    square = np.array([[0, 1, 1, 0], [0, 0, 1, 1]])
    grid = np.array([[(t, -2), (t, 2)] for t in range(-2, 3)])
    grid = np.vstack([grid, grid[..., ::-1]])

    def setup(self, figure: Figure) -> None:
        before, after = figure.subplots(1, 2)
        _plane(before, "Before: the points θ", (-4.4, 4.4), (-3.6, 4.4))
        _plane(after, "After: the points Aθ", (-4.4, 4.4), (-3.6, 4.4))
        before.plot(*self.grid.T, **CONTOURS)
        before.fill(*self.square, color=PALE_RED, zorder=0)
        for side, colour, place in zip(np.eye(2), _COLOURS, [(1.2, -0.5), (-0.8, 1.4)]):
            before.plot(*arrow(side, head=0.23), color=colour)
            before.text(*place, _pair(side), color=colour, **_NAME)
        self.shaded = self.area(after, color=PALE_RED, zorder=0)
        self.lines = self.line(after, **CONTOURS)
        self.arrows = [_Arrow(self, after, "", colour) for colour in _COLOURS]
        self.tips = self.line(after, "o", color=RED, markersize=3)
        self.draggable(self.tips, self.move, "Drag the tip of either column")

    def move(self, x: float, y: float, index: int) -> dict[str, float]:
        side = ["left", "right"][index]
        # In quarters, or no hand could put one column exactly on the line of the other.
        return {f"top_{side}": round(4 * x) / 4, f"bottom_{side}": round(4 * y) / 4}

    def draw(
        self, bottom_right: float, top_right: float, bottom_left: float, top_left: float
    ) -> str:
        A = np.array([[top_left, top_right], [bottom_left, bottom_right]])
        self.lines.set_segments(self.grid @ A.T)
        self.shaded.set_data(*A @ self.square)
        self.tips.set_data(*A)
        for mark, column in zip(self.arrows, A.T):
            mark.point_at(column)
        determinant = round(top_left * bottom_right - top_right * bottom_left, 4)
        if determinant:
            remark = f"The determinant is {say(determinant)}, and the shaded area is "
            remark += f"{say(abs(determinant))}."
        else:
            remark = f"The determinant is 0: the grid is one {'line' if A.any() else 'point'}."
        return f"The columns are {_pair(A[:, 0])} in blue and {_pair(A[:, 1])} in orange. {remark}"


class FindEigenvectors(Demo):
    chapter = 0
    title = "Turn v, and watch Av"
    formula = r"Av = \lambda v"
    alt = (
        "A unit vector v turns on a circle, with a dashed line through it. A second arrow shows "
        "Av. The line turns green when Av lies on it."
    )
    size = _ONE_PANEL
    MATRICES = {
        "(2, 1) and (1, 2)": [[2, 1], [1, 2]],
        "(3, 0) and (0, 2)": [[3, 0], [0, 2]],
        "(1, 2) and (2, 1)": [[1, 2], [2, 1]],
        "(2, 1) and (0, 1)": [[2, 1], [0, 1]],
    }
    controls = (
        Slider("angle", "angle of v (°)", 0, 360, start=0, step=3),
        Choice("rows", "rows of A", list(MATRICES)),
    )
    presets = {
        "Diagonal A": {"rows": "(3, 0) and (0, 2)", "angle": 45},
        "Rows swapped": {"rows": "(1, 2) and (2, 1)"},
        "A not symmetric": {"rows": "(2, 1) and (0, 1)", "angle": 90},
    }

    def setup(self, figure: Figure) -> None:
        axes = figure.subplots()
        _plane(axes, "Is Av on the line of v?", (-3.8, 3.8), (-2.75, 2.75))
        axes.plot(*unit_vector(np.arange(361)), **CONTOURS)
        self.missed = self.line(axes, "--", color=GREY, linewidth=1)
        self.found = self.line(axes, color=GREEN, linewidth=9, alpha=0.3)
        self.product = _Arrow(self, axes, "Av", BLUE, 60)
        self.v = _Arrow(self, axes, "v", RED, -90, width=3)
        self.draggable(self.v.line, self.turn, "Turn v by its tip", anywhere=True)

    def turn(self, x: float, y: float, index: int) -> dict[str, float]:
        return {"angle": angle_of(x, y)}

    def draw(self, angle: int, rows: str) -> str:
        v = unit_vector(angle)
        product = np.array(self.MATRICES[rows]) @ v
        self.v.point_at(v)
        self.product.point_at(product)
        along, across = v @ product, unit_vector(angle + 90) @ product
        is_eigenvector, line = abs(across) < 1e-9, [np.outer([-5, 5], v)]
        self.found.set_segments(line if is_eigenvector else [])
        self.missed.set_segments([] if is_eigenvector else line)
        if is_eigenvector:
            remark = f"Av is {_number(along)} times v: an eigenvector, with λ = {_number(along)}."
        else:
            remark = f"Av is {angle_of(abs(along), abs(across)):.1f}° away from the line of v."
        return f"v = {_pair(v)} and Av = {_pair(product)}. {remark}"


def plot_parts(A: Array, u: ArrayLike) -> None:
    """Draw u and Au, each as the sum of its parts along the eigenvectors of a symmetric A."""
    import matplotlib.pyplot as plt

    V = np.linalg.eigh(A).eigenvectors
    panels = plt.figure(figsize=WIDE).subplots(1, 2)
    titles = "Split u along the eigenvectors", "Multiply each part by its eigenvalue"
    for axes, title, name, vector in zip(
        panels, titles, ["u", "Au"], [np.array(u), A @ np.array(u)]
    ):
        _plane(axes, title, (-1.5, 10.5), (-2, 7))
        parts = (V * (V.T @ vector)).T
        for part, colour, shift in zip(parts, _COLOURS, [(1.4, -0.1), (-1.1, 0.4)]):
            axes.axline((0, 0), part, linestyle="--", **CONTOURS)
            axes.plot(*np.column_stack([part, vector]), ":", color=GREY, linewidth=1.2)
            axes.plot(*arrow(part, head=0.3), color=colour)
            axes.text(*part + shift, _pair(part), color=colour, **_NAME)
        axes.plot(*arrow(vector, head=0.3), color=INK)
        axes.text(*vector + [0.25, 0], f"{name} = {_pair(vector)}", weight="bold", va="center")
