"""A demo of what a sampled sweep can miss (chapter 12)."""

from collections.abc import Collection
from typing import TYPE_CHECKING

import numpy as np

from course_lib.demos.applications import ozone_map
from course_lib.demos.drawing import legend_below
from course_lib.demos.labels import label_ticks
from course_lib.textbook.swaps import swap_gains
from course_lib.textbook.tuning import chance_of_missing
from course_runtime.figures import Demo, LogSlider, Redraw, Slider
from course_runtime.figures.style import GREEN, GREY, RED

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SENSORS = 10
CANDIDATES = 24 * 24 - SENSORS
SAMPLED = "#F0B68C"


class SampledSweep(Demo):
    chapter = 12
    title = "What a sampled sweep misses"
    formula = r"P(\text{miss}) = \prod_{t=0}^{c-1} \frac{N - h - t}{N - t}"
    alt = (
        "Left: the ozone grid with ten sensors, the few places to which moving one would help, and "
        "a random sample of places. Right: the chance that a sample holds no helpful place, which "
        "falls with the sample's size, and rises as the search goes on."
    )
    controls = (
        LogSlider("size", "sample size c", 1, CANDIDATES, start=25, whole=True),
        Slider("swap", "swaps made", 0, 11, start=0),
        Redraw(label="New sample"),
    )
    presets = {
        "3 swaps": {"swap": 3},
        "10 swaps": {"swap": 10},
        "10 swaps, c = 283": {"swap": 10, "size": CANDIDATES // 2},
        "11 swaps, c = 566": {"swap": 11, "size": CANDIDATES},
    }
    play = "swap"

    def setup(self, figure: Figure) -> None:
        from matplotlib.colors import ListedColormap

        from course_lib import datasets, select_columns

        grid = datasets.ozone()
        A = grid.readings[:48] - grid.readings[:48].mean(axis=0)
        self.sizes = np.unique(np.geomspace(1, CANDIDATES, 100).round().astype(int))
        self.steps = []
        for columns, error in select_columns(A, SENSORS, start="greedy").replay():
            helpful = np.flatnonzero(swap_gains(A, columns).max(axis=0) > 1e-9 * error)
            curve = [100 * chance_of_missing(CANDIDATES, len(helpful), c) for c in self.sizes]
            self.steps.append((list(columns), helpful, curve))

        plane, graph = figure.subplots(1, 2, width_ratios=[1, 1.1])
        colour = ListedColormap([SAMPLED])
        self.sample = self.cells(plane, grid.longitudes, grid.latitudes, np.eye(24), cmap=colour)
        plane.plot([], [], "s", color=SAMPLED, ms=8, label="in the sample")
        self.places = ozone_map(plane, grid)
        plane.set(title="Where could a sensor move?")
        self.helpful = self.line(plane, "o", color=GREEN, clip_on=False, label="would help")
        self.sensors = self.line(plane, "^", color=GREY, ms=8, clip_on=False, label="sensor")
        graph.set(title="The chance that a sample finds nothing", xscale="log", ylim=(-4, 104))
        graph.set(xlabel="sample size c", ylabel="chance (%)", xlim=(0.85, 1.2 * CANDIDATES))
        label_ticks(graph.xaxis, {1: "1", 10: "10", 100: "100", CANDIDATES: "all"})
        self.curve = self.line(graph, color=GREEN)
        self.marker = self.line(graph, "o", color=RED, markersize=8)
        self.draggable(self.marker, self.resize, "Drag the dot along the curve", anywhere=True)
        legend_below(figure)

    def resize(self, x: float, y: float, index: int) -> dict[str, float]:
        return {"size": x}

    def settle(self, changed: Collection[str]) -> None:
        self.limit("swap", len(self.steps) - 1)

    def draw(self, size: int, swap: int, seed: int) -> str:
        columns, helpful, curve = self.steps[swap]
        order = np.random.RandomState(seed).permutation(len(self.places))
        sampled = np.full(len(order), np.nan)
        sampled[order[~np.isin(order, columns)][:size]] = 1
        self.sample.set_array(sampled.reshape(24, 24))
        self.helpful.set_data(*self.places[helpful].T)
        self.sensors.set_data(*self.places[columns].T)
        chance = 100 * chance_of_missing(CANDIDATES, len(helpful), size)
        self.curve.set_data(self.sizes, curve)
        self.marker.set_data([size], [chance])
        if not len(helpful):
            return "No place helps: this is a swap optimum. Only a look at all of them can tell."
        often = "under 1" if 0 < chance < 1 else "over 99" if chance > 99 else f"{chance:.0f}"
        return (
            f"Of the {CANDIDATES} free places, {len(helpful)} would help, and this sample holds "
            f"{np.nansum(sampled[helpful]):.0f}. A sample of {size} finds nothing {often}% of "
            "the time."
        )
