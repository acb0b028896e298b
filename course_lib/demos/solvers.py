"""Demos of choosing a solver (chapter 7)."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from course_lib.datasets import ames
from course_lib.demos.arrays import cost_ellipses, first_true, unit_vector
from course_lib.demos.drawing import CONTOURS, STAR, legend_below
from course_lib.demos.labels import format_number, format_steps, label_ticks, log_ticks
from course_lib.textbook import Array
from course_lib.textbook.descent import step_limit
from course_lib.textbook.loss import add_intercept, cost
from course_lib.textbook.optimisers import adam_step, momentum_step, rmsprop_step
from course_lib.textbook.scaling import standardize
from course_runtime.figures import Choice, Demo, Held, LogSlider, Slider
from course_runtime.figures.style import BLUE, GREEN, GREY, LIGHT, RED

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def _format_bytes(count: float) -> str:
    units = ["bytes", "kB", "MB", "GB", "TB", "PB"]
    power = int(np.log10(count * 1.0005) // 3)  # 999.6 kB rounds to 1 MB
    return f"{count / 1000**power:.3g} {units[power]}"


class CountTheWork(Demo):
    chapter = 7
    title = "Count the work"
    formula = r"mp^2 + \tfrac{2}{3}p^3 \quad\text{against}\quad 4mp\,T"
    alt = (
        "Left: arithmetic against the number of features. The normal equation starts cheaper than "
        "descent, rises more steeply and crosses it. Right: the memory for XᵀX grows with the "
        "square of that number and passes that of a laptop, while θ stays small."
    )
    controls = (
        LogSlider("p", "features p", 2, 1e6, start=20, whole=True),
        LogSlider("m", "rows m", 10, 1e8, start=100_000, whole=True),
        LogSlider("steps", "descent steps T", 1, 1e6, start=1000, whole=True),
    )
    presets = {
        "10 million rows": {"m": 10_000_000},
        "p = 4,000": {"p": 4000},
        "p = 100,000": {"p": 100_000},
        "p = 4,000, T = 1 million": {"p": 4000, "steps": 1_000_000},
    }

    def setup(self, figure: Figure) -> None:
        self.p_values = np.geomspace(1, 2e6, 40)
        work, memory = figure.subplots(1, 2)
        for axes in (work, memory):
            axes.set(xscale="log", yscale="log", xlabel="features p", xlim=(1, 2e6))
            log_ticks(axes.xaxis, range(0, 7, 2))
        work.set(title="Arithmetic", ylabel="operations", ylim=(10, 1e22))
        log_ticks(work.yaxis, range(3, 22, 3))
        self.direct = self.line(work, color=GREEN, label="normal equation")
        self.descent = self.line(work, "--", color=BLUE, label="descent")
        self.marker = self.line(work, "o", color=RED, markersize=7, label="your problem")
        self.draggable(self.marker, self.move_p, "Drag left or right to change p", anywhere=True)

        memory.set(title="Memory", ylabel="size", ylim=(5, 3e15))
        label_ticks(memory.yaxis, {1000**n: _format_bytes(1000**n) for n in range(1, 6)})
        memory.axhline(16e9, color=LIGHT, linewidth=1)
        memory.text(1.3, 3e10, "a 16 GB laptop", color=GREY)
        memory.plot(self.p_values, 8 * self.p_values**2, color=GREEN)
        memory.plot(self.p_values, 8 * self.p_values, "--", color=BLUE)
        memory.text(1.5e4, 2e8, "XᵀX", color=GREEN)
        memory.text(5e5, 2e5, "θ", color=BLUE)
        self.data = self.line(memory, ":", color=GREY, label="all of X")
        self.sizes = self.line(memory, "o", color=RED, markersize=7)
        legend_below(figure)

    def move_p(self, x: float, y: float, index: int) -> dict[str, float]:
        return {"p": x}

    def draw(self, p: int, m: int, steps: int) -> str:
        p_values = np.append(self.p_values, p)
        direct, descent = m * p_values**2 + 2 / 3 * p_values**3, 4.0 * m * steps * p_values
        self.direct.set_data(self.p_values, direct[:-1])
        self.descent.set_data(self.p_values, descent[:-1])
        self.marker.set_data([p, p], [direct[-1], descent[-1]])
        self.data.set_data(self.p_values, 8 * m * self.p_values)
        self.sizes.set_data([p, p], [8.0 * p**2, 8.0 * p])
        break_even = steps * direct[-1] / descent[-1]
        ratio = max(break_even / steps, steps / break_even)
        verdict = f"{format_number(ratio)} times {'more' if break_even < steps else 'less'}"
        return (
            f"The normal equation costs as much as {format_number(break_even)} steps, so with "
            f"T = {steps:,} descent needs {verdict if ratio > 1.05 else 'about the same'} work. "
            f"XᵀX takes {_format_bytes(8.0 * p**2)}"
            + (", and with p > m it is singular." if p > m else ".")
        )


_RACE_STEPS = 80
_ADAM_IN_A_NARROW_VALLEY = {"optimiser": "Adam", "beta": 0.6, "alpha": 0.2, "kappa": 1e4}


def optimiser_path(
    name: str, H: Array, theta: Array, alpha: float, beta: float, steps: int
) -> Array:
    """The path of one optimiser on the cost ½θᵀHθ, with a row for each step."""
    path = [theta]
    memory = square = np.zeros(len(theta))
    for t in range(1, steps + 1):
        grad = H.dot(theta)
        if name == "momentum":
            theta, memory = momentum_step(theta, memory, grad, alpha, beta)
        elif name == "RMSProp":
            theta, square = rmsprop_step(theta, square, grad, alpha, beta)
        elif name == "Adam":
            theta, memory, square = adam_step(theta, memory, square, grad, t, alpha, beta)
        else:
            theta = theta - alpha * grad
        path.append(theta)
    return np.array(path)


def _valley_axes(tilt: float) -> Array:
    """Its rows are the directions along the valley and across it."""
    return unit_vector(np.array([tilt, tilt + 90])).T


class OptimiserRace(Demo):
    chapter = 7
    title = "A race down the valley"
    formula = r"v \leftarrow \beta v + \nabla J, \qquad \theta \leftarrow \theta - \alpha v"
    alt = (
        "Left: the paths of plain descent and of one other optimiser, from the same start in a "
        "narrow valley. Right: the distance of each from the bottom, step by step."
    )
    controls = (
        Slider("beta", "memory β", 0, 0.98, start=0.8, step=0.005),
        Choice("optimiser", "optimiser", ["momentum", "RMSProp", "Adam"]),
        LogSlider("alpha", "step size α", 0.01, 4, start=0.5),
        LogSlider("kappa", "condition number κ", 1, 1e4, start=100),
        Slider("tilt", "tilt (degrees)", 0, 45, start=30),
        Slider("step", "steps taken", 0, _RACE_STEPS, start=_RACE_STEPS),
        Held("origin", (-4.5, 1.5)),  # along and across the valley, so that it turns with the tilt
    )
    presets = {
        "β = 0.98": {"beta": 0.98},
        "β = 0.77, α = 1.5": {"beta": 0.77, "alpha": 1.5},
        "Adam, tilt 0°": _ADAM_IN_A_NARROW_VALLEY | {"tilt": 0},
        "Adam, tilt 30°": _ADAM_IN_A_NARROW_VALLEY | {"tilt": 30},
    }
    play = "step"

    def setup(self, figure: Figure) -> None:
        plane, gaps = figure.subplots(1, 2)
        plane.set(title="The paths", xlabel="θ₀ − θ₀*", ylabel="θ₁ − θ₁*", aspect="equal")
        plane.set(xlim=(-5.8, 4.2), ylim=(-4.4, 3.4))
        self.contours = self.line(plane, **CONTOURS)
        self.moving(plane.plot(0, 0, **STAR | {"markersize": 17}, zorder=1.5)[0])
        gaps.set(title="Distance from the bottom", xlabel="step t", yscale="log", ylim=(5e-5, 30))
        gaps.set(xlim=(0, 1.33 * _RACE_STEPS), xticks=range(0, _RACE_STEPS + 1, 20))
        log_ticks(gaps.yaxis, range(-4, 2))
        self.paths, self.curves, self.names = [], [], []
        for colour, width in [(BLUE, 2.5), (RED, 1.4)]:  # where they coincide, both still show
            style = {"color": colour, "linewidth": width, "marker": "o", "markevery": [-1]}
            self.paths.append(self.line(plane, **style, markersize=4 + width))
            self.curves.append(self.line(gaps, **style, markersize=4 + width))
            self.names.append(self.label(gaps, color=colour, va="center"))
        self.knob = self.line(plane, "o", color=GREY)
        self.draggable(self.knob, self.move_start, "Drag the start anywhere", anywhere=True)

    def move_start(self, x: float, y: float, index: int) -> dict[str, Any]:
        return {"origin": tuple((_valley_axes(self.values["tilt"]) @ [x, y]).round(2).tolist())}

    def draw(
        self,
        beta: float,
        optimiser: str,
        alpha: float,
        kappa: float,
        tilt: int,
        step: int,
        origin: tuple[float, float],
    ) -> str:
        turn = _valley_axes(tilt)
        H, start = turn.T * [1 / kappa, 1] @ turn, origin @ turn
        self.contours.set_segments(cost_ellipses(H, np.zeros(2), np.array([0.05, 0.45, 1.25]), 61))
        self.knob.set_data(*start)
        names, reports = ["plain", optimiser], []
        for name, line, curve in zip(names, self.paths, self.curves):
            path = optimiser_path(name, H, start, alpha, beta, step)
            distances = np.hypot(*path.T)
            line.set_data(*path[: first_true(distances > 100) + 1].T)
            curve.set_series(distances)
            last = distances[-1]
            reports.append(
                "over 100" if last > 100 else "under 0.01" if last < 0.01 else f"{last:.2f}"
            )
        # Each name stands at the end of its curve, unless that would put it on the other.
        ends = np.log10(np.clip([curve.y[-1] for curve in self.curves], 1.5e-4, 10))
        push = max(0.22 - np.ptp(ends) / 2, 0) * (1 if ends[0] >= ends[1] else -1)
        for label, name, height in zip(self.names, names, ends + [push, -push]):
            label.set(step + 3, 10**height, name)
        return (
            f"After {format_steps(step)}, the distance from the bottom is {reports[1]} "
            f"for {optimiser}, and {reports[0]} for plain descent."
        )


_FAULT_STEPS = 200


@dataclass(frozen=True)
class _Run:
    """The settings of a descent on the Ames sales. With the defaults, it converges."""

    columns: tuple[str, ...] = ("area", "age")
    standardised: bool = True
    share_of_limit: float = 0.15
    k: float = 0.0
    batch_size: int | None = None

    def descend(self, start: float) -> tuple[Array, Array, str | None]:
        """From an age slope of `start`: (J − J*)/J* and that slope at each step, and a symptom."""
        from course_lib.regression.descent import gradient_descent

        sales = ames(*self.columns)
        Z, _, units = standardize(sales.features)
        if not self.standardised:
            units = np.array([2000.0, 10.0])
            Z = sales.features / units
        X, theta_0 = add_intercept(Z), np.zeros(len(units) + 1)
        theta_0[2] = start * units[1]
        alpha_0 = self.share_of_limit * step_limit(X)
        run = gradient_descent(
            X, sales.y, alpha_0, self.k, _FAULT_STEPS, theta_0=theta_0, batch_size=self.batch_size
        )
        lowest = cost(X, sales.y, np.linalg.lstsq(X, sales.y)[0])
        return (run.costs / lowest - 1).clip(1e-12), run.path[:, 2] / units[1], run.symptom


_FAULTY_RUNS = [
    _Run(batch_size=8),
    _Run(standardised=False),
    _Run(share_of_limit=1.03),
    _Run(columns=("area", "age", "year_built", "year_sold")),
    _Run(k=0.5),
]
_FIXES: dict[str, tuple[str, dict[str, Any]]] = {
    "the step is too large": ("A smaller step", {"share_of_limit": 0.1}),
    "the features are not scaled": ("Standardising", {"standardised": True}),
    "the batches are too small": ("Using every row", {"batch_size": None}),
    "the decay is too strong": ("Removing any decay", {"k": 0.0}),
    "a column is redundant": ("Keeping only area and age", {"columns": ("area", "age")}),
}


class NameTheFault(Demo):
    chapter = 7
    title = "Name the fault"
    formula = r"\text{plot } J - J^\ast \text{ on a logarithmic scale}"
    alt = (
        "Left: the loss curve of a faulty run of descent on the Ames sales, and its curve after "
        "the remedy that you choose. Right: the slope for age in that run, and in a second run "
        "that starts elsewhere."
    )
    controls = (
        Slider("patient", "run", 1, len(_FAULTY_RUNS), start=1),
        Choice("diagnosis", "your diagnosis", ["not sure yet", *_FIXES]),
    )
    presets = {
        **{f"Run {number}": {"patient": number} for number in range(1, len(_FAULTY_RUNS) + 1)},
        "Run 2, smaller step": {"patient": 2, "diagnosis": "the step is too large"},
    }

    def setup(self, figure: Figure) -> None:
        self.faulty = [(run.descend(start=0), run.descend(start=1000)) for run in _FAULTY_RUNS]
        self.treated = [
            {fault: replace(run, **change).descend(0) for fault, (_, change) in _FIXES.items()}
            for run in _FAULTY_RUNS
        ]

        losses, slopes = figure.subplots(1, 2)
        losses.set(title="The loss curve", ylabel="(J − J*) / J*", yscale="log", ylim=(1e-12, 1e4))
        log_ticks(losses.yaxis, range(-12, 5, 4))
        self.before = self.line(losses, color=RED, linewidth=1.5, label="the run")
        self.after = self.line(losses, "--", color=GREEN, label="after your remedy")
        slopes.set(title="One coefficient", ylabel="age slope (dollars a year)", ylim=(-2500, 2500))
        self.first = self.line(slopes, color=RED, linewidth=1.5)
        self.second = self.line(slopes, ":", color=BLUE, label="the run, from another start")
        for axes in (losses, slopes):
            axes.set(xlabel="step t", xlim=(-3, _FAULT_STEPS))
        legend_below(figure)

    def settle(self, changed: Collection[str]) -> None:
        if "patient" in changed and "diagnosis" not in changed:  # a new run is a new question
            self.values["diagnosis"] = self.controls[1].start

    def draw(self, patient: int, diagnosis: str) -> str:
        (excess, first, _), (_, second, _) = self.faulty[patient - 1]
        self.before.set_series(excess)
        for curve, slope in [(self.first, first), (self.second, second)]:
            curve.set_series(slope[: first_true(np.abs(slope) > 5000)])
        if diagnosis not in _FIXES:
            self.after.set_data([], [])
            return f"Run {patient} has one fault. Study both panels, then choose a diagnosis."
        fix, (excess, _, symptom) = _FIXES[diagnosis][0], self.treated[patient - 1][diagnosis]
        self.after.set_series(excess)
        if symptom is None:
            return f"Right: {diagnosis}. {fix} fixes it, and it arrives in {len(excess) - 1} steps."
        return f"{fix} does not fix run {patient}. The symptom is still “{symptom}”."
