"""Demos of column swapping (chapter 10)."""

from collections.abc import Callable, Collection, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from course_lib import datasets
from course_lib.demos.arrays import join_lines, vertical_lines
from course_lib.demos.drawing import Style, legend_below
from course_lib.demos.labels import label_ticks
from course_lib.textbook import Array
from course_lib.textbook.greedy import greedy, pivoting
from course_lib.textbook.projection import reconstruction_error, svd_floor
from course_lib.textbook.swaps import shortcut_gains, swap_gains
from course_runtime.figures import Choice, Demo, Held, Line, LogSlider, Slider
from course_runtime.figures.number_format import say
from course_runtime.figures.style import BLUE, GREEN, GREY, INK, LIGHT, RED

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

type Sets = Sequence[tuple[int, ...]]
MIN_GAIN = 1e-9  # a gain under this share of the error is rounding
LAST, DOZEN, MAX_K = 200, 12, 14  # `limit` brings LAST down to the last swap there is
SWAP = Slider("swap", "swap number", 0, LAST, start=0)
BY_HAND = Held("history", ()), Held("clicked")  # the sets up to the reader's last swap; a column
TOY = (
    Slider("k", "columns k", 4, MAX_K, start=12),
    LogSlider("noise", "noise", 0.1, 2, start=0.1, step=0.05),
)
RING: Style = {"markerfacecolor": "none", "markeredgewidth": 2, "markersize": 13}


def _best_swap(gains: Array) -> tuple[int, int]:
    return divmod(int(gains.argmax()), gains.shape[1])


def _swapped(columns: tuple[int, ...], i: int, j: int) -> tuple[int, ...]:
    return (*columns[:i], j, *columns[i + 1 :])


def _search(
    A: Array, first: Sets, score: Callable[..., Array] = swap_gains, most: int = LAST
) -> tuple[Sets, Array]:
    """The first sets, then those that the top score leads to while it is positive; their errors."""
    error = cache(lambda columns: reconstruction_error(A, list(columns)))  # the shortcut repeats
    sets = list(first)
    while len(sets) <= most:
        scores = score(A, list(sets[-1]))
        if scores.max() <= MIN_GAIN * error(sets[-1]):
            break
        sets.append(_swapped(sets[-1], *_best_swap(scores)))
    return sets, np.array([error(columns) for columns in sets])


class _Chart:
    """Errors against swaps. Its ticks move, since one bad swap can multiply the error by 30."""

    def __init__(self, demo: Demo, axes: Axes, ylabel: str) -> None:
        axes.set(title="The error", xlim=(-0.05, 1.05), ylim=(-0.05, 1.05), xticks=[], yticks=[])
        axes.set_xlabel("swaps made", labelpad=18)
        axes.set_ylabel(ylabel, labelpad=38)
        self.grid = demo.line(axes, color="#E4E7EA", linewidth=1, zorder=1)
        self.across = [demo.label(axes, ha="center", va="top", size=9.5) for _ in range(5)]
        self.up = [demo.label(axes, ha="right", va="center", size=9.5) for _ in range(7)]

    def fit(self, swaps: int, errors: Array) -> None:
        """Choose round ticks that leave room for this many swaps and for all these errors."""
        self.width = 4 * int(np.ceil(max(swaps, DOZEN) / 4))
        for share, label in zip(np.linspace(0, 1, 5), self.across):
            label.set(share, -0.075, f"{share * self.width:.0f}")
        low, high = errors.min(), max(errors.max(), 1.05 * errors.min())
        steps = 10 ** np.floor(np.log10((high - low) / 5)) * np.array([1, 2, 5, 10])
        step = steps[np.argmax(5 * steps >= high - low)]
        self.ticks = step * np.arange(np.floor(low / step), np.ceil(high / step) + 1)
        self.grid.set_data(*join_lines([-0.05, 1.05], self.height(self.ticks)[:, None]))
        for label, tick in zip(self.up, np.append(self.ticks, [np.nan] * 7)):
            label.set(-0.07, self.height(tick), say(tick))

    def height(self, errors: Any) -> Any:
        return (errors - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])

    def plot(self, curve: Line, errors: Array) -> None:
        curve.set_data(np.arange(len(errors)) / self.width, self.height(errors))


class _SwapDemo(Demo):
    """`best_errors` are the search's own. `sets` and `errors` follow the reader's swaps first."""

    chapter = 10
    play = "swap"
    chart: _Chart

    def use_toy_matrix(self) -> None:
        self.signal = datasets.toy_matrix(0)
        self.unit_noise = datasets.toy_matrix(1) - self.signal

    def problem(self) -> tuple[Array, list[int]]:
        """The matrix, and the columns to start from."""
        A = self.signal + self.values["noise"] * self.unit_noise
        return A, greedy(A, self.values["k"])

    def follow(self, history: Sets) -> tuple[Sets, Array]:
        return _search(self.A, history) if history else (self.best_sets, self.best_errors)

    def settle(self, changed: Collection[str]) -> None:
        is_new = bool({"k", "noise", "start"} & set(changed))
        if is_new:
            self.A, start = self.problem()
            self.best_sets, self.best_errors = _search(self.A, [tuple(start)])
        for control in BY_HAND if is_new else BY_HAND[1:]:
            if changed and control in self.controls and control.name not in changed:
                self.values[control.name] = control.start
        if is_new or "history" in changed:
            self.sets, self.errors = self.follow(self.values.get("history", ()))
            self.fit_chart()
        self.limit("swap", len(self.sets) - 1)

    def fit_chart(self) -> None:
        errors = self.errors, self.best_errors
        self.chart.fit(max(map(len, errors)) - 1, np.concatenate(errors))

    def swap_by_hand(self, i: int, j: int) -> dict[str, Any]:
        """Branch off from the set on show. The slider then goes on from the new set."""
        history = self.sets[: self.values["swap"] + 1]
        return {"history": (*history, _swapped(history[-1], i, j)), "swap": len(history)}

    def last_change(self, swap: int) -> str:
        """The start of a sentence that ends with the error."""
        if not swap:
            return "The error is"
        change = self.errors[swap] / self.errors[swap - 1] - 1
        if abs(change) < MIN_GAIN:
            return f"Swap {swap} left the error at"
        size = f"{abs(change):,.1%}" if abs(change) > 0.001 else "under 0.1%"
        return f"Swap {swap} {'raised' if change > 0 else 'lowered'} the error by {size}, to"


class SwapGainMap(_SwapDemo):
    """Pass `gains=` to have your own function draw the map."""

    title = "The gain of every swap"
    formula = r"\Delta(i, j) = \text{error before} - \text{error after}"
    alt = (
        "Left: a grid with a row for each chosen position and a column for each column of the toy "
        "matrix. The few helpful swaps are green, on a grey ground. Right: the error after each "
        "swap. With the best swaps, it falls until no green is left."
    )
    controls = (SWAP, *TOY, *BY_HAND)
    presets = {
        "After one swap": {"swap": 1},
        "All swaps": {"swap": LAST},
        "k = 10": {"k": 10},
        "k = 6": {"k": 6},
        "Heavy noise": {"noise": 2},
    }

    def __init__(self, gains: Callable[..., Any] | None = None, **options: Any) -> None:
        self.own_function = gains
        super().__init__(**options)

    def setup(self, figure: Figure) -> None:
        from matplotlib.colors import BoundaryNorm, ListedColormap

        self.use_toy_matrix()
        grid, curve = figure.subplots(1, 2, width_ratios=[1.65, 1])
        j, i = np.meshgrid(np.arange(self.signal.shape[1]), np.arange(MAX_K))
        shades = {"does harm": "#E9ECEF", "helps": "#2FC495", "helps by over 5%": "#00563F"}
        colours, norm = ListedColormap([*shades.values()]), BoundaryNorm([-1, MIN_GAIN, 0.05, 1], 3)
        self.gains = self.cells(grid, j, i, np.zeros(j.shape), cmap=colours, norm=norm)
        for label, shade in shades.items():
            grid.plot([], [], "s", color=shade, markersize=9, label=label)
        self.line(grid, color="white", linewidth=1.5).set_data(
            *join_lines([-1, 50], i[:, :1] + 0.5)
        )
        grid.set(title="Each cell is one swap", xlabel="column j that would come in")
        grid.set(ylabel="position i that it would take", xlim=(-1, 50), ylim=(MAX_K - 0.5, -0.8))
        grid.set_frame_on(False)
        self.chosen = self.line(grid, "o", color=BLUE, markersize=4, label="chosen now")
        self.best = self.line(grid, "o", color=INK, label="best swap", clip_on=False, **RING)
        self.clickable(grid, np.c_[j.flat, i.flat], (1, 1), self.pick, "Click a cell to swap")
        self.chart = _Chart(self, curve, "squared error")
        self.alone = self.line(curve, "--", color=GREY, linewidth=1.5)
        self.curve = self.line(curve, "o-", color=RED, markersize=4)
        legend_below(figure)

    def pick(self, index: int) -> dict[str, Any]:
        i, j = divmod(index, self.A.shape[1])
        if i >= self.values["k"]:
            return {}
        return {"clicked": j} if j in self.sets[self.values["swap"]] else self.swap_by_hand(i, j)

    def draw(self, swap: int, k: int, noise: float, history: Sets, clicked: int | None) -> str:
        columns, error, n = list(self.sets[swap]), self.errors[swap], self.A.shape[1]
        self.chart.plot(self.curve, self.errors[: swap + 1])
        self.chart.plot(self.alone, self.best_errors if history else self.best_errors[:0])
        self.chosen.set_data(columns, range(k))
        gains = self.function(swap_gains, (k, n))(self.A, list(columns)) / error
        is_wrong = self.own_function and not np.allclose(
            gains, swap_gains(self.A, columns) / error, atol=1e-6
        )
        gains[:, columns] = np.nan  # a chosen column cannot come in
        self.gains.set_array(np.vstack([gains, np.full((MAX_K - k, n), np.nan)]))
        count = np.sum(gains > MIN_GAIN)
        i, j = _best_swap(np.nan_to_num(gains)) if count else (np.nan, np.nan)
        self.best.set_data(j, i)
        if is_wrong:
            return "Your function drew this map, and some gains are wrong. Try check(swap_gains)."
        if clicked is not None:
            return f"Column {clicked} is chosen already. Click a grey or a green cell."
        alone = f"; best swaps alone (dashed) reach {self.best_errors[-1]:,.1f}" if history else ""
        chances = f"Of the {k * (n - k)} swaps, {count} would help" if count else "No swap helps"
        return f"{self.last_change(swap)} {error:,.1f}{alone}. {chances}."


class ShortcutAndExact(_SwapDemo):
    title = "The shortcut beside the exact gain"
    formula = (
        r"\text{score}(i, j) = "
        r"\frac{\lVert E_j\rVert^2}{1 + \lVert \text{row } i \text{ of } B\rVert^2}"
    )
    alt = (
        "Left: every swap as a dot, with the shortcut's score across and the true gain upwards. "
        "Every score is positive, but most gains are below zero. Right: the error goes up and down "
        "for ever under the shortcut, while under the exact gain it falls and stops."
    )
    controls = (Slider("swap", "swap number", 0, DOZEN, start=0), *TOY)
    presets = {
        "1 swap": {"swap": 1},
        "2 swaps": {"swap": 2},
        "12 swaps": {"swap": DOZEN},
        "k = 10": {"swap": DOZEN, "k": 10},
    }

    def setup(self, figure: Figure) -> None:
        self.use_toy_matrix()
        scatter, curve = figure.subplots(1, 2)
        scatter.set(title="Each dot is one swap", xscale="log")
        scatter.set(xlabel="shortcut's score (% of its highest)", xlim=(0.005, 160))
        scatter.set(ylabel="true gain (% of the error)", ylim=(-65, 35))
        label_ticks(scatter.xaxis, {0.01: "≤ 0.01", 0.1: "0.1", 1: "1", 10: "10", 100: "100"})
        label_ticks(scatter.yaxis, {-60: "≤ −60", -30: "−30", 0: "0", 30: "≥ 30"})
        scatter.axhline(0, color=GREY, linewidth=1)
        self.swaps = self.line(scatter, color=BLUE, linewidth=3, solid_capstyle="round", alpha=0.7)
        self.shortcut_pick = self.line(scatter, "s", color=RED, **RING)
        self.best = self.line(scatter, "o", color=GREEN, **RING)
        self.chart = _Chart(self, curve, "squared error")
        self.shortcut_curve = self.line(curve, "s--", color=RED, label="the shortcut's picks")
        self.exact_curve = self.line(curve, "o-", color=GREEN, label="the exact gain's picks")
        legend_below(figure)

    def follow(self, history: Sets) -> tuple[Sets, Array]:
        return _search(self.A, self.best_sets[:1], shortcut_gains, DOZEN)

    def draw(self, swap: int, k: int, noise: float) -> str:
        exact = self.best_errors[: swap + 1]
        self.chart.plot(self.exact_curve, exact)
        self.chart.plot(self.shortcut_curve, self.errors[: swap + 1])
        columns = list(self.sets[swap])
        scores, gains = (
            np.delete(score(self.A, columns), columns, axis=1).ravel()
            for score in (shortcut_gains, swap_gains)
        )
        x = np.maximum(100 * scores / scores.max(), 0.01)
        y = np.clip(100 * gains / self.errors[swap], -60, 30)
        self.swaps.set_data(*vertical_lines(x, y - 0.1, y + 0.1))  # far less SVG than markers
        self.shortcut_pick.set_data(100, y[scores.argmax()])
        self.best.set_data(x[gains.argmax()], y.max())
        if not swap:
            return f"Both searches start from greedy's columns, with an error of {exact[0]:,.1f}."
        again = ", with a set that it has had before" * (self.sets[swap] in self.sets[:swap])
        return (
            f"The shortcut is at {self.errors[swap]:,.1f}{again}. The exact gain "
            f"{'has stopped' if swap >= len(self.best_errors) - 1 else 'is'} at {exact[-1]:,.1f}."
        )


class DigitSwaps(_SwapDemo):
    title = "Swapping pixels on the digits"
    formula = r"\text{err}(S) = \lVert A - P_S A\rVert_F^2"
    alt = (
        "Left: the 8 by 8 grid of pixels, a stronger purple where a pixel is rebuilt badly, with "
        "the chosen pixels marked and the latest swap drawn as a move. Right: the error after each "
        "swap, beside level lines for greedy selection and the SVD floor."
    )
    controls = (
        SWAP,
        Slider("k", "pixels k", 4, MAX_K, start=10),
        Choice("start", "start", ("random", "greedy", "pivoting")),
        *BY_HAND,
    )
    presets = {
        "Random, all swaps": {"swap": LAST},
        "Greedy, no swaps": {"start": "greedy"},
        "Greedy, all swaps": {"start": "greedy", "swap": LAST},
        "Pivoting, all swaps": {"start": "pivoting", "swap": LAST},
    }

    def setup(self, figure: Figure) -> None:
        from matplotlib.colors import BoundaryNorm

        A, ks = datasets.digits().features, range(MAX_K + 1)
        # The triangle has A's errors and gains. Three pixels are always blank, and `swap_gains`
        # needs independent columns, so each pixel gets a trace of ink of its own.
        self.R, self.n_rows = np.linalg.qr(np.vstack([A, 1e-4 * np.eye(64)])).R, len(A)
        self.floors = [svd_floor(self.R, k) for k in ks]
        self.starts = {
            "random": [np.random.default_rng(0).choice(64, k, replace=False).tolist() for k in ks],
            "greedy": [greedy(self.R, k) for k in ks],
            "pivoting": [pivoting(self.R, k) for k in ks],
        }
        grid, curve = figure.subplots(1, 2)
        x, y = np.meshgrid(range(8), range(8))
        self.misses = self.cells(
            grid, x, y, 0 * x, cmap="Purples", norm=BoundaryNorm(range(10), 256)
        )
        figure.colorbar(self.misses.artist, label="typical error of a pixel (ink: 0 to 16)")
        grid.set(title="The chosen pixels", xticks=[], yticks=[], ylim=(7.5, -0.5), frame_on=False)
        grid.set_aspect("equal")
        borders = join_lines([-0.5, 7.5], np.arange(9)[:, None] - 0.5)
        self.line(grid, color=LIGHT, lw=0.6, clip_on=False).set_data(*np.c_[borders, borders[::-1]])
        self.move = self.line(grid, "x:", color=RED, markevery=[0], ms=9, mew=2, label="last swap")
        self.chosen = self.line(grid, "o", color=BLUE, markersize=12, label="chosen")
        self.ring = self.line(grid, "o", color=RED, **RING | {"markersize": 20})
        hint = "Click a chosen pixel, then a free one"
        self.clickable(grid, np.c_[x.flat, y.flat], (1, 1), self.pick, hint)
        self.chart = _Chart(self, curve, "error ÷ SVD floor")
        self.greedy_level = self.line(curve, ":", color=INK, linewidth=1.5, label="greedy alone")
        self.floor = self.line(curve, "--", color=GREEN, linewidth=1.5, label="SVD floor")
        self.curve = self.line(curve, "o-", color=RED, markersize=4)
        legend_below(figure)

    def problem(self) -> tuple[Array, list[int]]:
        return self.R, self.starts[self.values["start"]][self.values["k"]]

    def fit_chart(self) -> None:
        k = self.values["k"]
        self.ratios = self.errors / self.floors[k]
        self.to_beat = reconstruction_error(self.R, self.starts["greedy"][k]) / self.floors[k]
        self.chart.fit(len(self.sets) - 1, np.append(self.ratios, [1, self.to_beat]))
        for level, ratio in [(self.floor, 1), (self.greedy_level, self.to_beat)]:
            level.set_data([-0.05, 1.05], [self.chart.height(ratio)] * 2)

    def pick(self, index: int) -> dict[str, Any]:
        """A chosen pixel and a free one, in either order, make a swap. A second click lets go."""
        columns, first = self.sets[self.values["swap"]], self.values["clicked"]
        if first is None or (first in columns) == (index in columns):
            return {"clicked": None if index == first else index}
        out, new = (first, index) if first in columns else (index, first)
        return self.swap_by_hand(columns.index(out), new)

    def draw(self, swap: int, k: int, start: str, history: Sets, clicked: int | None) -> str:
        columns, before = np.array(self.sets[swap]), np.array(self.sets[max(swap - 1, 0)])
        Q = np.linalg.qr(self.R[:, columns]).Q
        misses = np.linalg.norm(self.R - Q @ (Q.T @ self.R), axis=0) / np.sqrt(self.n_rows)
        self.misses.set_array(misses.reshape(8, 8))
        moved = np.append(before[before != columns], columns[before != columns])
        held = np.array([] if clicked is None else [clicked])
        for mark, pixels in [(self.chosen, columns), (self.move, moved), (self.ring, held)]:
            mark.set_data(pixels % 8, pixels // 8)
        self.chart.plot(self.curve, self.ratios[: swap + 1])
        if clicked is not None:
            other = "a free pixel to take its place" if clicked in columns else "a chosen pixel"
            return f"You have clicked pixel {clicked}. Now click {other}."
        lead = round(self.to_beat, 3) - round(self.ratios[swap], 3)
        verdict = "better than" if lead > 0 else "worse than" if lead < 0 else "the same as"
        ending = ", and no swap helps" * (swap == len(self.sets) - 1)
        return (
            f"{self.last_change(swap)} {self.ratios[swap]:.3f} times the SVD floor. "
            f"That is {verdict} greedy's {self.to_beat:.3f}{ending}."
        )
