"""Demos of selection on real data, always judged on held-out rows (chapter 12)."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from course_lib.demos.arrays import join_lines
from course_lib.demos.labels import label_ticks
from course_lib.textbook import Array
from course_lib.textbook.applications import random_sets, tf_idf
from course_lib.textbook.greedy import pivoting
from course_runtime.figures import Choice, Demo, Held, Slider
from course_runtime.figures.style import BLUE, GREEN, GREY, INK, LIGHT, ORANGE, RED

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

LOOKS: dict[str, dict[str, Any]] = {
    "random": {"color": GREY, "linestyle": ":"},
    "pivoting": {"color": ORANGE, "linestyle": "--"},
    "swaps": {"color": BLUE, "linestyle": "-"},
    "PCA": {"color": GREEN, "linestyle": "-."},
}
GREEDY = "#B0469B"  # the palette's purple is too faint for text on a dark page
CHOOSER = Choice("method", "chosen by", ("swaps", "greedy", "pivoting", "random", "you"))
CITIES = {"Mexico City": (-99.1, 19.4), "Miami": (-80.2, 25.8), "Lima": (-77.0, -12.0)}


class _Table:
    """Training rows and held-out rows, each less the training mean."""

    def __init__(self, train: Array, test: Array) -> None:
        self.mean, self.count = train.mean(axis=0), len(test)
        self.A, self.new = train - self.mean, test - self.mean
        if len(test) > len(self.mean):  # scores need only dot products, which QR's triangle keeps
            self.A, self.new = np.linalg.qr(self.A).R, np.linalg.qr(self.new).R
        self.percent = np.sum(self.new**2) / 100

    def weights(self, S: Sequence[int]) -> Array:
        """Y = C⁺A, quicker than by `pinv`. The tiny ridge gives a blank pixel no weight."""
        C = self.A[:, S]
        return np.linalg.solve(C.T @ C + 1e-10 * np.eye(len(S)), C.T) @ self.A

    def score(self, S: Sequence[int]) -> Array:
        """The share missed without noise, and what each unit of σ² adds to it on average."""
        Y = self.weights(S)
        miss = self.new[:, S] @ Y - self.new
        return np.array([np.vdot(miss, miss), self.count * np.vdot(Y, Y)]) / self.percent


class _Contest:
    """Each method's sets and scores for k = 1 to `most`, and the panel that compares them."""

    def __init__(
        self, demo: Demo, axes: Axes, table: _Table, most: int, unit: str, span: tuple[int, int]
    ) -> None:
        from course_lib import select_columns

        A, self.ks, self.span = table.A, np.arange(1, most + 1), span
        orders = {
            "random": random_sets(A.shape[1], most),
            "pivoting": [pivoting(A, most)],
            "greedy": [list(select_columns(A, most, start="greedy").start_columns)],
        }
        self.sets = {name: [some[0][:k] for k in self.ks] for name, some in orders.items()}
        self.sets["swaps"] = [
            list(select_columns(A, len(S), start=S).columns) for S in self.sets["greedy"]
        ]
        self.scores = {
            name: np.mean([[table.score(order[:k]) for k in self.ks] for order in some], axis=0)
            for name, some in orders.items()
        }
        self.scores["swaps"] = np.array([table.score(S) for S in self.sets["swaps"]])
        directions = np.linalg.svd(A.T, full_matrices=False).U[:, :most]
        kept = np.cumsum(np.sum((table.new @ directions) ** 2, axis=0)) / table.percent
        self.scores["PCA"] = np.column_stack([100 - kept, table.count * self.ks / table.percent])

        axes.set(title="On all held-out rows", xlabel=f"{unit} k", ylabel="variation missed (%)")
        axes.set(xlim=(0, 1.65 * most), ylim=(span[0], span[1] + 0.04 * (span[1] - span[0])))
        axes.set_xticks(range(0, most + 1, 10 if most > 20 else 3))
        axes.spines["bottom"].set_bounds(0, most)  # the room beyond it is for the labels
        axes.yaxis.set_major_formatter(lambda y, _: "≥ " * bool(y == span[1]) + f"{y:.0f}")
        looks = {"greedy": {"color": GREEDY}, **LOOKS, "you": {"color": RED, "markersize": 9}}
        self.curves, self.names = {}, {}
        for name, look in looks.items():
            self.curves[name] = demo.line(axes, marker="o", markevery=[-1], lw=1.6, **look)
            self.names[name] = demo.label(axes, color=look["color"], va="center", weight="bold")

    def show(self, k: int, noise: float = 0, yours: float | None = None) -> dict[str, float]:
        """Draw the curves as far as k, so that they give no answer away. Return their ends."""
        shares = {name: score[:k] @ [1, noise**2] for name, score in self.scores.items()}
        if yours is not None:
            shares["you"] = np.array([yours])
        self.curves["you"].set_data([], [])
        self.names["you"].set(np.nan, np.nan, "")
        ends = {name: float(share[-1]) for name, share in shares.items()}
        (bottom, top), names = self.span, sorted(ends, key=ends.__getitem__)
        # Push the labels up until they are a line apart, and then down to stay in the frame.
        lines = 0.06 * (top - bottom) * np.arange(len(names))
        lifted = np.maximum.accumulate([ends[name] for name in names] - lines)
        for name, height in zip(names, lines + np.minimum(lifted, top - lines[-1])):
            share = np.minimum(shares[name], top)
            self.curves[name].set_data(self.ks[k - len(share) : k], share)
            text = f"{name} {ends[name]:,.{int(ends[name] < 100)}f}"
            self.names[name].set(k + 0.05 * len(self.ks), height, text)
        return ends


class _Clicked(Demo):
    """A demo in which the reader may choose the columns. The control `own` holds that set."""

    table: _Table
    contest: _Contest

    def columns(self) -> list[int]:
        k, method, own = (self.values[name] for name in ("k", "method", "own"))
        return list(own) if method == "you" else self.contest.sets[method][k - 1]

    def toggle(self, index: int) -> dict[str, Any]:
        S = self.columns()
        rest = [j for j in S if j != index]
        return {"own": tuple(rest if rest and index in S else [*rest, index]), "method": "you"}

    def settle(self, changed: Collection[str]) -> None:
        k, own = self.values["k"], tuple(dict.fromkeys(self.values["own"]))
        if own and "own" in changed:
            own = own[-len(self.contest.ks) :]  # at the slider's end, the oldest gives way
            self.values |= {"own": own, "k": len(own), "method": "you"}
        elif self.values["method"] == "you":
            # The slider shortens the reader's set, or fills it up at random.
            k = k if "k" in changed or not own else len(own)
            own = tuple(dict.fromkeys([*own, *self.contest.sets["random"][-1]]))[:k]
            self.values |= {"own": own, "k": k}

    def compare(self, S: list[int], unit: str, noise: float = 0) -> str:
        """Draw the contest, and say how this set does in it."""
        share, method = float(self.table.score(S) @ [1, noise**2]), self.values["method"]
        ends = self.contest.show(len(S), noise, share if method == "you" else None)
        misses = f"{unit} misses" if len(S) == 1 else f"{len(S)} {unit}s miss"
        said = f"{misses} {share:,.1f}% of the variation in the held-out rows."
        if method != "you":
            note = " The grey curve is the mean of ten such sets." * (method == "random")
            return f"{'This' if len(S) == 1 else 'These'} {said}{note}"
        verbs: dict[float, str] = {-1: "beat", 0: "tie with", 1: "lose to"}
        greedy, swaps = (
            f"{verbs[np.sign(round(share, 1) - round(ends[name], 1))]} {name} ({ends[name]:,.1f}%)"
            for name in ("greedy", "swaps")
        )
        return f"Your {said} You {greedy} and {swaps}."


def ozone_map(axes: Axes, grid: Any) -> Array:
    """Give a panel the ozone grid's frame, and return each column's (x, y)."""
    axes.set(aspect="equal", xlim=(-115.1, -54.9), ylim=(-22.5, 37.5))
    label_ticks(axes.xaxis, {-110: "110°W", -90: "90°W", -70: "70°W"})
    label_ticks(axes.yaxis, {-20: "20°S", 0: "0°", 20: "20°N"})
    return np.stack(np.meshgrid(grid.longitudes, grid.latitudes), axis=-1).reshape(-1, 2)


class DigitsFromPixels(_Clicked):
    chapter = 12
    title = "Digits from k pixels"
    formula = r"\hat{x} = \mu + (x_S - \mu_S)\,Y, \qquad Y = C^{+}A"
    alt = (
        "Left: the 64 pixels, with a dot on each that is read, and four held-out digits, real and "
        "rebuilt. Right: the share missed falls with k. Random pixels do worst, pivoting, greedy "
        "and swaps run close together, and PCA does best."
    )
    controls = (Slider("k", "pixels k", 1, 30, start=10), CHOOSER, Held("own", ()))
    presets = {f"k = {k}": {"k": k} for k in (5, 15, 20, 30)}

    def setup(self, figure: Figure) -> None:
        from course_lib import datasets

        digits = datasets.digits()
        train, test = digits.features[:1200], digits.features[1200:]
        self.examples = test[[np.argmax(digits.y[1200:] == d) for d in (0, 3, 4, 6)]]
        self.table = _Table(train, test)

        # One pair of axes for all the images, so that they stay together on a phone.
        images, score = figure.subplots(1, 2, width_ratios=[1.3, 1])
        images.set(aspect="equal", xlim=(-0.2, 54), ylim=(32.2, -3.5))
        images.axis("off")
        for x, title in [(0, "Pixels read, on the mean digit"), (36, "Real"), (46, "Rebuilt")]:
            images.text(x, -1.2, title, weight="bold")
        edges, ink = np.arange(9), {"cmap": "Greys", "vmin": 0, "vmax": 16}
        mean = self.table.mean.reshape(8, 8) / 2  # faint, to let the dots stand out
        images.pcolormesh(4 * edges, 4 * edges, mean, edgecolor=LIGHT, linewidth=0.5, **ink)
        rows, column = np.linspace(0, 32, 36), self._column(self.examples)
        images.pcolormesh(36 + edges * rows[1], rows, column, **ink)
        self.rebuilt = self.cells(images, 46 + edges * rows[1], rows, column, **ink)
        self.places = 2 + 4 * np.column_stack(np.divmod(np.arange(64), 8)[::-1])
        self.read = self.line(images, "o", color=RED, markersize=13)
        self.clickable(
            images, self.places, (4, 4), self.toggle, "Click a pixel to add or remove it"
        )
        self.contest = _Contest(self, score, self.table, 30, "pixels", (0, 100))

    def _column(self, digits: Array) -> Array:
        """The digits under one another, with a blank row between them."""
        return np.pad(digits.reshape(-1, 8, 8), [(0, 0), (1, 0), (0, 0)]).reshape(-1, 8)[1:]

    def draw(self, **values: Any) -> str:
        S, mean = self.columns(), self.table.mean
        self.read.set_data(*self.places[S].T)
        rebuilt = mean + (self.examples - mean)[:, S] @ self.table.weights(S)
        self.rebuilt.set_array(self._column(rebuilt))
        return self.compare(S, "pixel")


class CoreVocabulary(Demo):
    chapter = 12
    title = "A core vocabulary"
    formula = r"\text{weight}_{ij} \propto \text{count}_{ij} \cdot \log(m / m_j)"
    alt = (
        "Left: a row for each word that is ever chosen, tracing its weight in the speeches from "
        "1790 on, with the chosen words highlighted. Each belongs to a period. Right: the share "
        "missed on held-out speeches, which stays above two thirds for every method."
    )
    size = (9.0, 4.0)
    controls = (Slider("k", "words k", 1, 12, start=1),)
    presets = {f"k = {k}": {"k": k} for k in (3, 5, 10)}

    def setup(self, figure: Figure) -> None:
        from course_lib import datasets

        corpus = datasets.speeches()
        held_out = np.arange(len(corpus.counts)) % 4 == 3
        weights = tf_idf(corpus.counts, corpus.counts[~held_out])
        timeline, score = figure.subplots(1, 2, width_ratios=[1.2, 1])
        table = _Table(weights[~held_out], weights[held_out])
        self.contest = _Contest(self, score, table, 12, "words", (60, 100))

        chosen = {j for S in self.contest.sets["swaps"] for j in S}
        self.rows = sorted(chosen, key=lambda j: np.average(corpus.years, 0, weights[:, j] ** 2))
        self.words = np.array([corpus.terms[j] for j in self.rows])
        # Averages of three addresses in a row are easier to read than single ones.
        self.years = corpus.years.reshape(-1, 3).mean(axis=1)
        heights = weights[:, self.rows].reshape(len(self.years), 3, -1).mean(axis=1)
        self.traces = (np.arange(len(self.rows)) + 0.95 * heights / heights.max(axis=0)).T
        timeline.plot(*join_lines(self.years, self.traces), color=LIGHT, linewidth=0.7)
        timeline.set(title="When the words chosen by swaps were used", xlabel="year")
        timeline.set(xlim=(1782, 2028), ylim=(-0.6, len(self.rows)))
        timeline.set_yticks(range(len(self.rows)), self.words)
        self.chosen = self.line(timeline, color=BLUE, linewidth=1.5)
        self.pointers = self.line(timeline, ">", color=BLUE)

    def draw(self, k: int) -> str:
        rows = np.flatnonzero(np.isin(self.rows, self.contest.sets["swaps"][k - 1]))
        self.chosen.set_data(*join_lines(self.years, self.traces[rows]))
        self.pointers.set_data(np.full(k, 1786), rows)
        self.contest.show(k)
        return f"Chosen: {', '.join(self.words[rows])}."


class SensorMap(_Clicked):
    chapter = 12
    title = "Sensors on a map"
    formula = r"\text{expected error} = \text{error without noise} + \sigma^2 \lVert Y\rVert_F^2"
    alt = (
        "Left: a held-out month's ozone around Central America, as a departure from the mean, "
        "rebuilt from the marked sensors. Right: the share missed, which falls with k at first, "
        "and then climbs again for every method except PCA."
    )
    controls = (
        Slider("k", "sensors k", 1, 40, start=12),
        Slider("noise", "noise σ", 0, 10, start=0, step=0.1),
        Slider("month", "held-out month", 1, 24, start=4),
        CHOOSER,
        Choice("shown", "map shows", ("rebuilt", "real", "rebuilt − real")),
        Held("own", ()),
    )
    presets = {
        "Pivoting's 12": {"method": "pivoting"},
        "σ = 5": {"noise": 5},
        "σ = 10": {"noise": 10},
        "k = 3": {"k": 3},
        "k = 40": {"k": 40},
    }

    def setup(self, figure: Figure) -> None:
        from matplotlib.colors import BoundaryNorm

        from course_lib import datasets

        grid = datasets.ozone()
        self.table = _Table(grid.readings[:48], grid.readings[48:])
        self.months = [f"{month:%B %Y}" for month in grid.months[48:].tolist()]
        self.unit_noise = np.random.RandomState(0).normal(size=self.table.new.shape)

        plane, score = figure.subplots(1, 2, width_ratios=[1, 1.05])
        shades: dict[str, Any] = {"cmap": "RdBu_r", "norm": BoundaryNorm(range(-42, 43, 4), 256)}
        self.field = self.cells(plane, grid.longitudes, grid.latitudes, np.eye(24), **shades)
        unit, ticks = "ozone − mean (Dobson units)", range(-40, 41, 20)
        figure.colorbar(self.field.artist, label=unit, ticks=ticks, shrink=0.8).minorticks_off()
        self.places = ozone_map(plane, grid)
        plane.set_title(" ")  # room for the heading, which moves
        self.heading = self.label(plane, weight="bold", size=11)
        self.line(plane, ".", color=INK).set_data(*np.transpose(list(CITIES.values())))
        for city, (x, y) in CITIES.items():
            self.label(plane, size=9, ha="center").set(x, y + 1.3, city)
        self.sensors = self.line(plane, "^", color=INK, mec="white", ms=10, clip_on=False)
        hint = "Click the map to add or remove a sensor"
        self.clickable(plane, self.places, (2.5, 2.5), self.toggle, hint)
        self.contest = _Contest(self, score, self.table, 40, "sensors", (0, 80))

    def draw(self, noise: float, month: int, shown: str, **values: Any) -> str:
        S, real = self.columns(), self.table.new[month - 1]
        rebuilt = (real + noise * self.unit_noise[month - 1])[S] @ self.table.weights(S)
        field = {"rebuilt": rebuilt, "real": real}.get(shown, rebuilt - real)
        self.field.set_array(field.reshape(24, 24))
        self.heading.set(-115, 39, f"{self.months[month - 1]}: {shown}")
        self.sensors.set_data(*self.places[S].T)
        return self.compare(S, "sensor", noise)
