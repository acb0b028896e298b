"""Demos of what is guaranteed, and what is not (chapter 11)."""

from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from course_lib import datasets
from course_lib.demos.arrays import angle_of, arrow, join_lines, unit_vector, vertical_lines
from course_lib.demos.drawing import STAR, legend_below
from course_lib.demos.labels import format_number, label_ticks
from course_lib.textbook import Array
from course_lib.textbook.greedy import greedy, pivoting
from course_lib.textbook.guarantees import guaranteed_selection
from course_lib.textbook.projection import svd_floor
from course_runtime.figures import Demo, Held, LogSlider, Redraw, Slider
from course_runtime.figures.style import BLUE, GREEN, GREY, INK, LIGHT, ORANGE, PALE_RED, RED

if TYPE_CHECKING:
    from matplotlib.figure import Figure

type Indices = NDArray[np.integer]


class BendAColumn(Demo):
    chapter = 11
    title = "Turn a column, and watch the return"
    formula = r"f(\{1\}) \;\overset{?}{\ge}\; f(\{0, 1\}) - f(\{0\})"
    alt = (
        "Left: three columns as arrows in a plane, of which column 2 can be turned. Right: what "
        "column 1 adds alone, and what it adds after column 0, against the angle of column 2. "
        "Over a band of angles the second curve is the higher."
    )
    controls = (
        Slider("angle", "angle (°)", 0, 180, start=65),
        Slider("length", "length", 0.5, 3, start=2.0, step=0.02),
    )
    presets = {
        "Angle 90°": {"angle": 90},
        "Angle 112°": {"angle": 112},
        "Length 1": {"angle": 112, "length": 1.0},
    }

    def setup(self, figure: Figure) -> None:
        plane, curves = figure.subplots(1, 2)
        plane.set(title="Column 2 and its two shadows", xlabel="row 0", ylabel="row 1")
        plane.set(xlim=(-3.3, 3.3), ylim=(-1.8, 3.6), aspect="equal")
        plane.axline((0, 0), (1, 1), color=BLUE, linewidth=0.6)
        plane.axvline(0, color=ORANGE, linestyle="--", linewidth=1)
        self.shadows = [self.line(plane, color=c, linewidth=6, alpha=0.5) for c in (BLUE, ORANGE)]
        for number, tip in enumerate([(1, 0), (1, 1)]):
            self.moving(plane.plot(*arrow(tip, head=0.2), color=INK, linewidth=1.5)[0])
            plane.text(1.1, tip[1] - 0.35, f"column {number}")
        self.perpendiculars = self.line(plane, ":", color=GREY, linewidth=1.2)
        self.column = self.line(plane, "o-", color=RED, markevery=[1], label="column 2")
        self.draggable(self.column, self.move_tip, "Drag the tip of column 2", anywhere=True)

        curves.set(title="What column 1 adds to f", xlabel="angle of column 2 (°)")
        curves.set(ylabel="gain", xlim=(-4, 184), ylim=(0, 12), xticks=range(0, 181, 45))
        self.alone = self.line(curves, color=BLUE, label="alone")
        self.after = self.line(curves, "--", color=ORANGE, label="after column 0")
        self.band = self.area(curves, color=PALE_RED, label="the return has grown")
        self.marker = self.line(curves, "o-", color=RED, markersize=7)
        legend_below(figure)

    def move_tip(self, x: float, y: float, index: int) -> dict[str, float]:
        y = max(0.0, y)  # the angle stops at 0° and 180°, and does not jump between them
        return {"angle": angle_of(x, y), "length": np.hypot(x, y)}

    @staticmethod
    def gains(angles: Array, length: float) -> tuple[Array, Array]:
        """Sums of the columns' squared projections: onto the diagonal, and onto the y-axis."""
        x, y = length * unit_vector(angles)
        return (1**2 + 2**2 + (x + y) ** 2) / 2, 0**2 + 1**2 + y**2

    def draw(self, angle: int, length: float) -> str:
        angles = np.arange(181.0)
        alone, after = self.gains(angles, length)
        x, y = length * unit_vector(angle)
        self.column.set_data([0, x], [0, y])
        diagonal = (x + y) / 2
        self.perpendiculars.set_data([diagonal, x, 0], [diagonal, y, y])
        self.shadows[0].set_data([0, diagonal], [0, diagonal])
        self.shadows[1].set_data([0, 0], [0, y])
        self.alone.set_data(angles, alone)
        self.after.set_data(angles, after)
        self.marker.set_data([angle, angle], [alone[angle], after[angle]])
        grown = after > alone + 1e-9
        band = angles[grown]
        self.band.set_data(np.r_[band, band[::-1]], np.r_[alone[grown], after[grown][::-1]])
        verdict = "grown, so f is not submodular" if grown[angle] else "not grown"
        return (
            f"Column 1 adds {alone[angle]:.2f} alone, and {after[angle]:.2f} after column 0. "
            f"Its return has {verdict}."
        )


class KahanTrap(Demo):
    chapter = 11
    title = "Three methods on Kahan's matrix"
    formula = r"\text{err}(S) \le (k + 1)\,\text{tail}, \qquad k = n - 1"
    alt = (
        "Left: the error left by omitting each column of Kahan's matrix, which climbs steeply from "
        "the first column to the last. Right: as the matrix grows, the errors of pivoting and "
        "greedy grow exponentially past the bound, while the guaranteed selection stays level."
    )
    smallest, largest = 3, 30
    controls = (Slider("n", "size n", smallest, largest, start=12), Held("left_out", 6))
    presets = {f"n = {n}": {"n": n} for n in (5, 8, 30)}
    methods = {
        "pivoting": (pivoting, BLUE, "s-", 10),
        "greedy": (greedy, ORANGE, "^:", 7),
        "guaranteed": (guaranteed_selection, GREEN, "o-", 6),
    }

    def setup(self, figure: Figure) -> None:
        self.sizes = range(self.smallest, self.largest + 1)
        self.ratios, self.omitted = {}, {}
        for n in self.sizes:
            A = datasets.kahan(n)
            # Only the omitted column has a residual: 1 over the length of its row of the inverse.
            self.ratios[n] = 1 / np.sum(np.linalg.inv(A) ** 2, axis=1) / svd_floor(A, n - 1)
            for name, (choose, *_) in self.methods.items():
                (self.omitted[name, n],) = set(range(n)) - set(choose(A, n - 1))

        choices, growth = figure.subplots(1, 2)
        for axes in (choices, growth):
            axes.set(yscale="log", ylabel="error ÷ SVD floor", ylim=(1, 2e6))
            label_ticks(axes.yaxis, {100**n: f"{100**n:,}" for n in range(4)})
        choices.set(title="Which column to leave out?", xlabel="column left out")
        choices.set(xlim=(-1.5, self.largest))
        growth.set(title="As the matrix grows", xlabel="size n", xlim=(2, self.largest + 1))
        growth.plot(self.sizes, self.sizes, "--", color=GREY, linewidth=1.5, label="bound, k + 1")
        self.bound = self.line(choices, "--", color=GREY, linewidth=1.5)
        self.all_omissions = self.line(choices, ".-", color=LIGHT, linewidth=1)
        self.picks, self.curves = {}, {}
        for name, (_, colour, fmt, size) in self.methods.items():
            style = {"color": colour, "markersize": size}
            self.picks[name] = self.line(choices, fmt, **style)
            self.curves[name] = self.line(growth, fmt, markevery=[-1], label=name, **style)
        self.yours = self.line(choices, "o", color=RED, label="your choice")
        self.draggable(self.yours, self.choose, "Drag the red dot to a column", anywhere=True)
        legend_below(figure)

    def choose(self, x: float, y: float, index: int) -> dict[str, int]:
        return {"left_out": min(max(round(x), 0), self.values["n"] - 1)}

    def draw(self, n: int, left_out: int) -> str:
        self.all_omissions.set_data(range(n), self.ratios[n])
        self.bound.set_data([-1.5, self.largest], [n, n])
        sizes, reports = range(self.smallest, n + 1), []
        for name in self.methods:
            ratios = [self.ratios[size][self.omitted[name, size]] for size in sizes]
            self.picks[name].set_data([self.omitted[name, n]], ratios[-1:])
            self.curves[name].set_data(sizes, ratios)
            reports.append(f"{name} {format_number(ratios[-1])}")
        left_out = min(left_out, n - 1)
        self.yours.set_data(left_out, self.ratios[n][left_out])
        return (
            f"Error ÷ floor: {'; '.join(reports)}; the bound is {n}. "
            f"You leave out column {left_out}, and get {format_number(self.yours.y[0])}."
        )


class ManyStarts(Demo):
    chapter = 11
    title = "Where the swaps end, from every start"
    formula = r"\Delta(i, j) \le 0 \text{ for every swap } (i, j)"
    alt = (
        "Left: the falling errors of swap searches from several random starts, which level off at "
        "a few different heights. Right: a bar at each such height, showing the share of all "
        "possible starts that end there."
    )
    n, max_starts = 14, 30
    controls = (
        Slider("starts", "random starts", 1, max_starts, start=4),
        Slider("k", "columns k", 2, 5, start=5),
        LogSlider("noise", "noise", 0.05, 2, start=0.3, step=0.05),
        Redraw(label="New matrix"),
    )
    presets = {
        "One start": {"starts": 1},
        "Sixteen starts": {"starts": 16},
        "Two columns": {"starts": 16, "k": 2},
        "Heavy noise": {"starts": 16, "noise": 2},
    }

    def setup(self, figure: Figure) -> None:
        self.graphs = {k: swap_graph(self.n, k) for k in range(2, 6)}
        self.searched: tuple[int, float, int] | None = None
        paths, shares = figure.subplots(1, 2, width_ratios=[1.25, 1])
        for axes in (paths, shares):
            axes.set_yscale("symlog", linthresh=10, linscale=1.2)
            axes.set(ylabel="error above the best set's (%)", ylim=(-1, 2500))
            label_ticks(axes.yaxis, {n: f"{n:,}" for n in (0, 5, 10, 30, 100, 300, 1000)})
        paths.set(title="Your searches", xlabel="swaps made", xlim=(-0.2, 8.2))
        self.paths = self.line(paths, color=LIGHT, linewidth=1.2)
        self.best_path = self.line(paths, ".-", color=RED, label="your best search")
        self.ends = self.line(paths, "o", color=BLUE, label="a swap optimum")
        shares.set(title="All possible starts", xlabel="starts that end here (%)", xlim=(0, 104))
        self.bars = self.line(shares, color=BLUE, marker="o", markevery=(1, 3))
        self.star = self.line(shares, **STAR | {"markersize": 14}, label="the best set")
        legend_below(figure)

    def matrix(self, noise: float, seed: int) -> Array:
        """Thirty rows of rank 5, plus noise."""
        rng = np.random.default_rng([3, seed])
        low_rank = rng.standard_normal((30, 5)) @ rng.standard_normal((5, self.n))
        return low_rank + noise * rng.standard_normal(low_rank.shape)

    def _search_from_every_start(self, k: int, noise: float, seed: int) -> None:
        subsets, neighbours = self.graphs[k]
        errors = subset_errors(self.matrix(noise, seed), subsets)
        self.excess = 100 * (errors / errors.min() - 1)
        best_neighbour = neighbours[np.arange(len(subsets)), errors[neighbours].argmin(axis=1)]
        visited: list[Array] = [np.random.default_rng(seed).permutation(len(subsets))]
        while not np.array_equal(following := best_neighbour[visited[-1]], visited[-1]):
            visited.append(following)
        self.visited = np.transpose(visited)  # a row is one search: its set after each swap
        self.searched = k, noise, seed

    def draw(self, starts: int, k: int, noise: float, seed: int) -> str:
        if self.searched != (k, noise, seed):
            self._search_from_every_start(k, noise, seed)
        excess, visited = self.excess, self.visited
        optima, counts = np.unique(visited[:, -1], return_counts=True)
        shares, best = 100 * counts / len(visited), excess[optima].argmin()
        self.bars.set_data(*vertical_lines(excess[optima], 0, shares)[::-1])
        self.star.set_data([shares[best]], [0])

        histories = excess[visited[:starts]]
        lengths = histories.argmin(axis=1)
        finals, swaps = histories[:, -1].copy(), np.arange(visited.shape[1])
        histories[swaps > lengths[:, None]] = np.nan
        self.paths.set_data(*join_lines(swaps, histories))
        self.best_path.set_data(swaps, histories[finals.argmin()])
        self.ends.set_data(lengths, finals)
        gap = finals.min()
        above = format_number(gap) if gap > 0.1 else "under 0.1"
        outcome = f"ends {above}% above it" if gap else "finds it"
        return (
            f"Swap optima among the {len(visited):,} sets: {len(optima)}. Of all starts, "
            f"{shares[best]:.0f}% lead to the best set; your best of {starts} {outcome}."
        )


def swap_graph(n: int, k: int) -> tuple[Indices, Indices]:
    """Every set of k columns out of n, and for each the indices of those at most one swap away."""
    subsets = np.array(list(combinations(range(n), k)))
    members = np.zeros((len(subsets), n), dtype=np.float32)
    np.put_along_axis(members, subsets, 1, axis=1)
    neighbours = np.nonzero(members @ members.T >= k - 1)[1].astype(np.int16)  # small to pickle
    return subsets, neighbours.reshape(len(subsets), -1)


def subset_errors(A: Array, subsets: Indices) -> Array:
    """The reconstruction error of every subset at once, by Gram-Schmidt on the dot products."""
    G = A.T @ A
    rows: list[Array] = []  # rows[t][s] is row t of B for subset s
    each = np.arange(len(subsets))
    for picks in subsets.T:
        row = G[picks] - sum(earlier[each, picks, None] * earlier for earlier in rows)
        rows.append(row / np.sqrt(row[each, picks, None]))
    return np.trace(G) - sum(np.einsum("sj,sj->s", row, row) for row in rows)
