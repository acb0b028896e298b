"""Demos of projection and of choosing columns (chapter 8)."""

from collections.abc import Collection
from functools import lru_cache
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np

from course_lib.demos.arrays import angle_of, arrow, join_lines, unit_vector
from course_lib.demos.drawing import CONTOURS, STAR, Style, legend_below
from course_lib.demos.labels import label_ticks
from course_lib.textbook import Array, greedy, projection
from course_runtime.figures import Demo, Held, Slider
from course_runtime.figures.style import BLUE, GREEN, GREY, INK, LIGHT, ORANGE, PALE_RED, RED

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_NAME: Style = {"fontweight": "bold", "ha": "center", "va": "center"}


class ShadowOnAPlane(Demo):
    chapter = 8
    title = "The nearest point is the shadow"
    formula = r"X^\top (y - X\theta^\ast) = 0, \qquad X\theta^\ast = X(X^\top X)^{-1}X^\top y = Py"
    alt = (
        "Left: two columns lie on the ground, and the vector y points above it. One line joins y "
        "to your point on the ground, and a vertical line joins y to its shadow. Right: the ground "
        "from above, with the route to each of those points along the two columns."
    )
    controls = (
        Slider("theta_1", "amount θ₁ of x₁", -1, 3, start=0.6, step=0.02),
        Slider("theta_0", "amount θ₀ of x₀", -1, 3, start=2.4, step=0.02),
        Slider("angle", "angle of x₁ (°)", 0, 120, start=60),
        Slider("turn", "turn the view (°)", -90, 90, start=-20),
    )
    presets = {
        "At the shadow": {"theta_0": 1.0, "theta_1": 2.0},
        "x₁ at 90°": {"angle": 90, "theta_0": 2.0, "theta_1": 1.732},
        "x₁ at 5°": {"angle": 5},
        "x₁ at 0°": {"angle": 0, "theta_0": 1.0, "theta_1": 1.0},
    }
    y = np.array([2.0, 3**0.5, 2.0])

    def setup(self, figure: Figure) -> None:
        space, above = figure.subplots(1, 2, width_ratios=[5, 4], subplot_kw={"anchor": "N"})
        space.set(title="In space", xlim=(-3, 3.2), ylim=(-1.3, 2.4), aspect="equal")
        space.set_axis_off()
        self.grid = self.line(space, **CONTOURS)
        self.target = self.line(space, color=BLUE)
        self.perpendicular = self.line(space, color=GREEN, linewidth=1.5)
        self.residual = self.line(space, "--", color=RED, linewidth=1.5, label="your residual")
        self.y_name = self.label(space, color=BLUE, **_NAME)

        above.set(title="From above", xlim=(-1.3, 4.3), ylim=(-1.1, 3), aspect="equal")
        above.set(xlabel="entry 0", ylabel="entry 1")
        for radius in np.arange(0.5, 5, 0.75):  # each ring is at one distance from y
            above.plot(*radius * unit_vector(np.arange(0, 361, 3)) + self.y[:2, None], **CONTOURS)
        self.best_route = self.line(above, ":", color=GREEN)
        self.route = self.line(above, ":", color=RED)
        panels = space, above
        self.columns = [[self.line(a, color=INK, markevery=[-1]) for _ in "01"] for a in panels]
        self.names = [[self.label(a, **_NAME) for _ in "01"] for a in panels]
        self.shadows = [self.line(a, **STAR, label="shadow of y") for a in panels]
        self.points = [self.line(a, "o", color=RED, markersize=7, label="your Xθ") for a in panels]
        self.draggable(self.points[0], self.move_in_space, "Drag the dot in space", anywhere=True)
        self.draggable(self.points[1], self.move_point, "Drag it from above", anywhere=True)
        self.draggable(self.columns[1][1], self.turn_column, "Turn x₁ by its tip")
        legend_below(figure)

    def _view(self) -> tuple[Array, Array]:
        """The 2×3 matrix that shows space from 24° above the ground, and where it puts 0."""
        (cos, sin), (up, away) = unit_vector(self.values["turn"]), unit_vector(24)
        view = np.array([[cos, -sin, 0], [sin * away, cos * away, up]])
        return view, -view @ [1, 1, 0]

    def move_in_space(self, x: float, y: float, index: int) -> dict[str, float]:
        view, origin = self._view()
        x, y = np.linalg.solve(view[:, :2], np.array([x, y]) - origin)
        return self.move_point(x, y, index)

    def move_point(self, x: float, y: float, index: int) -> dict[str, float]:
        cos, sin = unit_vector(self.values["angle"])
        theta_1 = np.clip(y / sin, -1, 3) if sin else self.values["theta_1"]
        return {"theta_0": x - theta_1 * cos, "theta_1": theta_1}

    def turn_column(self, x: float, y: float, index: int) -> dict[str, float]:
        return {"angle": (angle_of(x, y) + 120) % 360 - 120}  # below the axis is nearer to 0°

    def draw(self, theta_1: float, theta_0: float, angle: int, turn: int) -> str:
        X = np.column_stack([(1, 0, 0), (*unit_vector(angle), 0)])
        best = np.linalg.lstsq(X, self.y)[0]
        shadow, current = X @ best, X @ [theta_0, theta_1]
        view, origin = self._view()

        def seen(*points: Any) -> Array:
            return np.array(points) @ view.T + origin

        things = np.array([(0, 0, 0), shadow, current, *X.T])
        for panel, (zero, star, dot, *tips) in enumerate([seen(*things), things[:, :2]]):
            self.shadows[panel].set_data(*star)
            self.points[panel].set_data(*dot)
            for j, (name, lift) in enumerate([("x₀", -0.25), ("x₁", 0.27)]):
                self.columns[panel][j].set_data(*arrow(tips[j], zero))
                self.names[panel][j].set(tips[j][0] + 0.15, tips[j][1] + lift, name)
        self.route.set_data([0, theta_0, current[0]], [0, 0, current[1]])
        self.best_route.set_data([0, best[0], shadow[0]], [0, 0, shadow[1]])

        lines = np.array([[(t, -1, 0), (t, 3, 0)] for t in range(-1, 4)])
        span = [*lines, *lines[..., [1, 0, 2]]] if angle else [[(-1, 0, 0), (3, 0, 0)]]
        self.grid.set_segments(seen(*span))
        up, back = (0.25 * v / np.linalg.norm(v) for v in (self.y - shadow, -shadow))
        right_angle = seen(*shadow + [up, up + back, back])
        self.perpendicular.set_segments([seen((0, 0, 0), shadow, self.y), right_angle])
        self.residual.set_data(*seen(current, self.y).T)
        [tip] = seen(self.y)
        self.target.set_data(*arrow(tip, origin))
        self.y_name.set(tip[0], tip[1] + 0.2, "y")

        least, extra = np.square([self.y - shadow, shadow - current]).sum(axis=1).round(2)
        where = f"The shadow is at θ₀ = {best[0]:z.2f}, θ₁ = {best[1]:z.2f}.".replace("-", "−")
        return (
            f"Squared distance from y: {least + extra:.2f} = {least:.2f} (y to the shadow) + "
            f"{extra:.2f} (the shadow to you). {where if angle else 'The span is now only a line.'}"
        )


def two_groups() -> tuple[Array, Array]:
    """Two long, thin clouds of 40 points that lie side by side, centred as a whole."""
    points = np.random.default_rng(8).standard_normal((2, 40, 2)) * [1.5, 0.3]
    points -= points.mean(axis=1, keepdims=True)
    along, across = np.array([0.8, 0.6]), np.array([-0.6, 0.8])
    points = points @ [along, across]
    return points[0] + 0.7 * across, points[1] - 0.7 * across


class TurnTheLine(Demo):
    chapter = 8
    title = "Turn the line"
    formula = (
        r"\text{PCA: } \max_w \lVert Aw \rVert^2 \qquad \text{LDA: } "
        r"\max_w \frac{(\text{gap between the groups})^2}{\text{spread within them}}"
    )
    alt = (
        "Left: two long clouds of points lie side by side, and cast shadows on a line that turns. "
        "Right: the spread of the shadows and the separation of the groups against the line's "
        "angle, traced over the angles that you have tried."
    )
    controls = (Slider("angle", "angle of the line (°)", 0, 180, start=90), Held("tried", (90, 90)))
    presets = {"37° (PCA)": {"angle": 37}, "127° (LDA)": {"angle": 127}}

    def setup(self, figure: Figure) -> None:
        self.groups = two_groups()
        self.directions = unit_vector(np.arange(181)).T
        first, second = (group @ self.directions.T for group in self.groups)
        self.explained = np.sum(first**2 + second**2, axis=0) / np.sum(np.square(self.groups))
        within = np.sqrt((first.var(axis=0) + second.var(axis=0)) / 2)
        self.gap = np.abs(first.mean(axis=0) - second.mean(axis=0)) / within

        plane, scores = figure.subplots(1, 2)
        plane.set(title="Each row casts a shadow on the line", xlim=(-4.4, 4.4), ylim=(-3, 3))
        plane.set(xlabel="first feature", ylabel="second feature", aspect="equal")
        self.drops = self.line(plane, color=LIGHT, linewidth=0.5, alpha=0.7)
        self.axis_line = self.line(plane, "-o", color=RED, linewidth=1.5, markevery=[1, 2])
        self.projections = []
        for group, mark, colour, name in zip(self.groups, "o^", (BLUE, ORANGE), ("one", "two")):
            plane.plot(*group.T, mark, color=colour, alpha=0.35, markeredgewidth=0)
            self.projections.append(
                self.line(plane, mark, color=colour, alpha=0.7, mew=0, ms=6, label=f"group {name}")
            )
        self.draggable(self.axis_line, self.turn, "Turn the line by either end", anywhere=True)

        scores.set(title="Two scores for the line", xlim=(-4, 245), ylim=(-0.05, 1.07))
        scores.set(xlabel="angle of the line (°)", ylabel="score, as a share of its best")
        scores.set_xticks(range(0, 181, 45))
        scores.spines.bottom.set_bounds(0, 180)
        self.curves = [self.line(scores, color=colour) for colour in (GREEN, INK)]
        self.names = [self.label(scores, color=c, va="center", weight="bold") for c in (GREEN, INK)]
        self.markers = self.line(scores, "o", color=RED, markersize=7)
        legend_below(figure)

    def turn(self, x: float, y: float, index: int) -> dict[str, float]:
        return {"angle": angle_of(x, y) % 180}

    def settle(self, changed: Collection[str]) -> None:
        angles = *self.values["tried"], self.values["angle"]
        self.values["tried"] = min(angles), max(angles)

    def draw(self, angle: int, tried: tuple[int, int]) -> str:
        w, points = self.directions[angle], np.vstack(self.groups)
        self.axis_line.set_data(*np.outer(w, [-7, -2.7, 2.7, 7]))
        shadows = np.outer(points @ w, w)
        self.drops.set_data(*join_lines(*np.stack([points.T, shadows.T], axis=2)))
        for half, projections in zip(np.split(shadows, 2), self.projections):
            projections.set_data(*half.T)
        scores = np.array([score / score.max() for score in (self.explained, self.gap**2)])
        self.markers.set_data([angle, angle], scores[:, angle])
        angles, ends = np.arange(tried[0], tried[1] + 1), scores[:, tried[1]]
        apart = np.copysign(
            max(np.ptp(ends), 0.07), ends - ends[::-1]
        )  # or the names would overlap
        for i, name in enumerate(["spread", "separation"]):
            self.curves[i].set_data(angles, scores[i, angles])
            self.names[i].set(tried[1] + 6, ends.mean() + apart[i] / 2, name)
        return (
            f"The shadows keep {self.explained[angle]:.0%} of the spread. The centres of the two "
            f"groups fall {self.gap[angle]:.1f} standard deviations apart."
        )


def _signals_and_noise() -> tuple[Array, Array]:
    rng, time = np.random.default_rng(5), np.linspace(0, 1, 40)
    waves = [np.sin(2 * np.pi * time), np.cos(4 * np.pi * time), np.sin(6 * np.pi * time)]
    patterns = np.column_stack([*waves, np.sin(12 * np.pi * time)])
    pattern_of_sensor = [0, 1, 0, 2, 0, 1, 3, 0, 2, 1, 0, 2]
    amplitudes = [1.3, 0.9, 0.8, 0.7, 1.2, 0.9, 1.7, 0.7, 0.9, 0.6, 1.15, 0.6]
    mixing = np.eye(4)[:, pattern_of_sensor] + 0.1 * rng.standard_normal((4, 12))
    mixing *= amplitudes / np.linalg.norm(mixing, axis=0)
    return patterns @ mixing, rng.standard_normal((40, 12))


_SIGNALS, _UNIT_NOISE = _signals_and_noise()


def twelve_sensors(noise: float) -> Array:
    """40 readings from 12 sensors that mix four waves. Sensor 6, the largest, has its own wave."""
    return _SIGNALS + noise * _UNIT_NOISE


class ColumnTraces:
    """A panel that draws each sensor's column, and its residual. A click calls `demo.pick`."""

    def __init__(self, demo: Any, axes: Axes) -> None:
        axes.set(title="The columns, and what is left of them", xlim=(-0.8, 11.7), ylim=(40, -1))
        axes.set(xlabel="column j", ylabel="row", xticks=range(12))
        self.chosen = demo.area(axes, color=PALE_RED, label="picked")
        self.original = demo.line(axes, color=LIGHT, linewidth=1.2, label="column")
        self.residual = demo.line(axes, color=BLUE, linewidth=1.2, label="residual")
        hint = "Click a column to pick it, or to put it back"
        demo.clickable(axes, [(j, 19.5) for j in range(12)], (1, 41), demo.pick, hint)

    def show(self, A: Array, E: Array, columns: list[int]) -> None:
        for trace, matrix in [(self.original, A), (self.residual, E)]:
            trace.set_data(*join_lines((np.arange(12) + 0.3 * matrix).T, np.arange(40)))
        sides = np.add.outer(columns, [-0.45, -0.45, 0.45, 0.45])
        self.chosen.set_data(sides.ravel(), [-1, 39.8, 39.8, -1] * len(columns))


_SUBSETS = [np.array(list(combinations(range(12), k)), int) for k in range(5)]


@lru_cache(maxsize=8)
def subset_errors(noise: float, k: int) -> Array:
    """‖A‖² − ‖QᵀA‖² for every k of the sensors at once. Any four of them are independent."""
    R = np.linalg.qr(twelve_sensors(noise)).R  # the same lengths and angles, in 12 rows
    Q = np.linalg.qr(R.T[_SUBSETS[k]].mT).Q
    return np.sum(R**2) - np.sum((Q.mT @ R) ** 2, axis=(1, 2))


class PickColumns(Demo):
    chapter = 8
    title = "Pick the columns yourself"
    formula = r"\text{err}(S) = \lVert A - P_S A \rVert_F^2 \;\ge\; \sum_{i > k} \sigma_i^2"
    alt = (
        "Left: twelve columns drawn as vertical curves, with the picked ones shaded, and the "
        "residual of each drawn over it. Right: the errors of all subsets from best to worst, with "
        "yours and greedy selection's marked, above a level line for the SVD floor."
    )
    PICKS = ("first", "second", "third", "fourth")  # the first k of them are in use
    controls = (
        Slider("k", "columns k", 0, 4, start=4),
        Slider("noise", "noise", 0, 0.5, start=0.15, step=0.01),
        *map(Held, PICKS, (0, 4, 6, 10)),
    )
    presets = {
        "No noise": {"noise": 0},
        "Noise 0.5": {"noise": 0.5},
        "No columns": {"k": 0},
        "The best four": dict(zip(PICKS, (0, 5, 6, 8))),
    }

    def setup(self, figure: Figure) -> None:
        columns, ranking = figure.subplots(1, 2, width_ratios=[4, 3])
        self.traces = ColumnTraces(self, columns)
        ranking.set(title="Every subset of k columns", xlim=(-6, 106), yscale="log")
        ranking.set(xlabel="subsets, in order of error", ylabel="error (% of the energy)")
        ranking.set(ylim=(0.05, 150))
        label_ticks(ranking.xaxis, {0: "best", 100: "worst"})
        label_ticks(ranking.yaxis, {0.1: "≤ 0.1", 1: "1", 10: "10", 100: "100"})
        self.ranking = self.line(ranking, color=GREY)
        self.floor = self.line(ranking, "--", color=GREEN)
        self.floor_name = self.label(ranking, color=GREEN, ha="right", va="top")
        self.rival = self.line(ranking, "D", color=INK, mfc="none", ms=10, label="greedy selection")
        self.marker = self.line(ranking, "o", color=RED, markersize=8, label="your subset")
        legend_below(figure)

    def pick(self, j: int) -> dict[str, Any]:
        """Put a picked column back, or add a new one. A fifth takes the place of the oldest."""
        picks = [self.values[name] for name in self.PICKS]
        used = list(dict.fromkeys(picks[: self.values["k"]]))
        used = [i for i in used if i != j] if j in used else [*used, j][-4:]
        return dict(zip(self.PICKS, dict.fromkeys([*used, *picks, *range(4)])), k=len(used))

    def settle(self, changed: Collection[str]) -> None:
        self.values |= {name: min(max(round(self.values[name]), 0), 11) for name in self.PICKS}

    def draw(self, k: int, noise: float, **picks: int) -> str:
        A, columns = twelve_sensors(noise), sorted({picks[name] for name in self.PICKS[:k]})
        E = A - projection.projector(A[:, columns]) @ A
        self.traces.show(A, E, columns)

        percent = 100 / np.sum(A**2)
        errors = np.sort(subset_errors(noise, k)) * percent
        floor = max(projection.svd_floor(A, k) * percent, 0.1)
        self.ranking.set_data(np.linspace(0, 100, len(errors)), np.maximum(errors, 0.1))
        self.floor.set_data([-6, 106], [floor, floor])
        self.floor_name.set(104, 0.85 * floor, "SVD floor")
        yours = np.sum(E**2) * percent
        rival = projection.reconstruction_error(A, greedy.greedy(A, k)) * percent
        for mark, error in [(self.rival, rival), (self.marker, yours)]:
            better = np.sum(errors < error - 1e-6)
            mark.set_data(100 * min(better / max(len(errors) - 1, 1), 1), max(error, 0.1))

        if not k:
            return "No column is picked, so the error is all of the energy. Click a column."
        if len(columns) < k:
            return f"With {columns}, the error is {yours:.2f}%. A column picked twice adds nothing."
        return (
            f"With {columns} the error is {yours:.2f}%, and greedy selection gets {rival:.2f}%. "
            f"Your subset is number {better + 1} of {len(errors)}{'' if better else ': the best'}."
        )
