"""Demos of choosing columns one at a time (chapter 9)."""

from collections.abc import Callable, Collection
from functools import lru_cache, reduce
from typing import TYPE_CHECKING, Any

import numpy as np

from course_lib.datasets import toy_matrix
from course_lib.demos.arrays import vertical_lines
from course_lib.demos.drawing import legend_below
from course_lib.demos.projection import ColumnTraces, twelve_sensors
from course_lib.textbook import Array, greedy
from course_runtime.figures import AnswerFailed, Choice, Demo, Held, Line, LogSlider, Redraw, Slider
from course_runtime.figures.style import BLUE, GREEN, GREY, ORANGE

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

PIVOTING, GREEDY = "longest residual (pivoting)", "largest gain (greedy)"
_RULES = {PIVOTING: greedy.pivoting, GREEDY: greedy.greedy}
_KS = np.arange(1, 17)


class ShrinkingResiduals(Demo):
    """Pass `deflate=` to have your own function compute the residuals."""

    chapter = 9
    title = "Residuals, pick by pick"
    formula = r"E \leftarrow E - qq^\top E, \qquad q = E_j / \lVert E_j \rVert"
    alt = (
        "Left: twelve columns drawn as vertical curves, with the picked ones shaded, and the "
        "residual of each drawn over it. Right: a wide bar for each column's gain, and inside it a "
        "narrow bar for the energy of its own residual."
    )
    controls = (
        Slider("step", "picks made", 0, 6, start=0),
        Choice("rule", "pick by", (PIVOTING, GREEDY)),
        Slider("noise", "noise", 0.02, 0.5, start=0.1, step=0.01),
        Held("picks", ()),  # the reader's own, which the rule continues
    )
    presets = {
        "Pivoting's first pick": {"step": 1},
        "Greedy's first pick": {"step": 1, "rule": GREEDY},
        "Four picks": {"step": 4},
    }
    play = "step"

    def __init__(self, deflate: Callable[..., Any] | None = None, **options: Any) -> None:
        self.own_function = deflate
        super().__init__(**options)

    def setup(self, figure: Figure) -> None:
        columns, bars = figure.subplots(1, 2, width_ratios=[4, 3])
        self.traces = ColumnTraces(self, columns)
        bars.set(title="What each column would gain", xlim=(-0.7, 11.7), ylim=(0, 109))
        bars.set(xlabel="column j", ylabel="% of the present error", xticks=range(12))
        square: dict[str, Any] = {"solid_capstyle": "butt"}
        self.gains = self.line(bars, color=ORANGE, linewidth=11, label="gain", **square)
        self.own_energy = self.line(bars, color=BLUE, linewidth=5, label="own energy", **square)
        self.advice = self.label(bars, va="top")
        self.clickable(bars, [(j, 50) for j in range(12)], (1, 100), self.pick, "Or click its bar")
        legend_below(figure)

    def pick(self, j: int) -> dict[str, Any]:
        """Put a picked column back, or add a new one. A seventh takes the place of the last."""
        columns = self.columns
        picks = [i for i in columns if i != j] if j in columns else [*columns[:5], j]
        return {"picks": tuple(picks), "step": len(picks)}

    def settle(self, changed: Collection[str]) -> None:
        if "rule" in changed and "picks" not in changed:
            self.values["picks"] = ()

    def draw(self, step: int, rule: str, noise: float, picks: tuple[int, ...]) -> str:
        A = E = twelve_sensors(noise)
        own = list(picks[:step])
        columns = self.columns = own + _RULES[rule](reduce(greedy.deflate, own, A), step - len(own))
        before = A
        for j in columns:
            before, E = E, self.function(greedy.deflate, (40, 12))(E, j)
        if not 0 < np.abs(E).max() < 1e30:
            raise AnswerFailed("Your residuals have vanished or blown up. Try check(deflate).")
        self.traces.show(A, E, columns)

        error = np.sum(E**2)
        percent = 100 / error
        own_energy, gains = np.sum(E**2, axis=0) * percent, greedy.greedy_gains(E) * percent
        self.own_energy.set_data(*vertical_lines(np.arange(12.0), 0, own_energy))
        self.gains.set_data(*vertical_lines(np.arange(12.0), 0, gains))
        bar = "narrow" if rule == PIVOTING else "wide"
        self.advice.set(-0.3, 107, f"This rule takes the tallest {bar} bar.")
        if not columns:
            return "No column is picked yet, so each residual is the whole column."
        energy = np.sum(A**2)
        by_pivoting, by_greedy = (
            greedy.errors_pick_by_pick(A, method(A, step))[-1] / energy
            for method in _RULES.values()
        )
        return (
            f"Column {columns[-1]} removed {1 - error / max(np.sum(before**2), 1e-30):z.0%} of the "
            f"error, and {error / energy:.2%} of the energy is left. With as many picks, pivoting "
            f"leaves {by_pivoting:.2%} and greedy {by_greedy:.2%}."
        )


@lru_cache(maxsize=1)
def _toy_errors(noise: float, seed: int) -> dict[str, Array]:
    """Each method's error for every k, as a percentage of the toy matrix's energy."""
    # R has the same lengths and angles between its columns as A, in half as many rows.
    R = np.linalg.qr(toy_matrix(noise, 42 + seed)).R
    picks = {
        "random": list(range(len(_KS))),  # the matrix is random, so its first columns are too
        "pivoting": greedy.pivoting(R, len(_KS)),
        "greedy": greedy.fast_greedy(R, len(_KS)),
    }
    errors = {name: greedy.errors_pick_by_pick(R, columns) for name, columns in picks.items()}
    tails = np.cumsum(np.linalg.eigvalsh(R.T @ R))[::-1]
    return {name: 100 * e / tails[0] for name, e in (errors | {"SVD floor": tails[_KS]}).items()}


class ErrorAgainstK(Demo):
    chapter = 9
    title = "Pivoting against greedy"
    formula = (
        r"\text{pivoting: } \max_j M_{jj} \qquad "
        r"\text{greedy: } \max_j \frac{\lVert M_j \rVert^2}{M_{jj}}"
    )
    alt = (
        "Left: the error against the number of columns for pivoting, greedy, a random choice and "
        "the SVD floor, drawn as far as k. Right: the same errors divided by the floor."
    )
    controls = (
        Slider("k", "columns k", 1, len(_KS), start=8),
        LogSlider("noise", "noise", 0.03, 3, start=0.1),
        Redraw(),
    )
    presets = {
        "k = 9": {"k": 9},
        "k = 12": {"k": 12},
        "k = 12, noise 3": {"k": 12, "noise": 3},
    }

    def setup(self, figure: Figure) -> None:
        errors, ratios = figure.subplots(1, 2)
        errors.set(title="The error", ylabel="err (% of the energy)", yscale="log")
        errors.set(ylim=(0.003, 150), yticks=[0.01, 1, 100], yticklabels=[0.01, 1, 100])
        ratios.set(title="The error, divided by the floor", ylabel="err / tail", yscale="log")
        ratios.set(ylim=(0.93, 8), yticks=[1, 1.5, 2, 3, 5], yticklabels=[1, 1.5, 2, 3, 5])
        self.panels = [self._curves(errors), self._curves(ratios)]
        legend_below(figure)

    def _curves(self, axes: Axes) -> dict[str, Line]:
        axes.set(xlabel="columns k", xlim=(0.5, len(_KS) + 0.5), xticks=_KS[1::2])
        axes.minorticks_off()
        styles = [
            ("random", ":", GREY),
            ("SVD floor", "--", GREEN),
            ("pivoting", "-^", BLUE),
            ("greedy", "-o", ORANGE),
        ]
        thin = {"linewidth": 1.5, "markersize": 4}
        return {
            name: self.line(axes, fmt, color=colour, label=name, **thin)
            for name, fmt, colour in styles
        }

    def draw(self, k: int, noise: float, seed: int) -> str:
        errors = _toy_errors(noise, seed)
        ratio = {}
        for name, curve in errors.items():
            ratios = curve[:k] / errors["SVD floor"][:k]
            self.panels[0][name].set_data(_KS[:k], curve[:k])
            self.panels[1][name].set_data(_KS[:k], ratios)
            ratio[name] = ratios[-1]
        tied = abs(ratio["pivoting"] - ratio["greedy"]) < 0.005
        leader = "Greedy" if ratio["greedy"] < ratio["pivoting"] else "Pivoting"
        return (
            f"{'Neither' if tied else leader} is ahead at k = {k}. The error is "
            f"{ratio['pivoting']:.2f} times the floor for pivoting, {ratio['greedy']:.2f} for "
            f"greedy and {ratio['random']:.2f} for a random choice."
        )
