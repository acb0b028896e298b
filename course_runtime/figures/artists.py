"""What moves in a picture, as numbers, and the SVG for it.

SVG coordinates here are whole tenths of a point, from the top left corner of the figure.
"""

import html
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from course_runtime.arrays import Array

PER_POINT = 10
MARGIN = 12 * PER_POINT  # a mark this far outside its axes may still show a part of itself
RECTANGLE = 'x="{:.0f}" y="{:.0f}" width="{:.0f}" height="{:.0f}"'


@dataclass(frozen=True)
class Scale:
    """One axis: from data to the picture, and back."""

    kind: str  # matplotlib's name: "linear", "log" or "symlog"
    samples: Array  # the data at evenly spaced places from one end to the other
    ends: tuple[float, float]  # where the first and the last of them are in the picture
    linear_part: tuple[float, float] = (1, 1)  # of "symlog": where it ends, and its width

    def _straighten(self, values: Array) -> Array:
        if self.kind == "log":
            return np.log10(np.maximum(values, 1e-300))
        if self.kind == "symlog":
            threshold, width = self.linear_part
            size = np.abs(values) / threshold
            return np.sign(values) * (width * np.minimum(size, 1) + np.log10(np.maximum(size, 1)))
        return values.clip(-1e100, 1e100)

    def place(self, values: Array) -> Array:
        (start, end), (low, high) = self.ends, self._straighten(self.samples[[0, -1]])
        return start + (self._straighten(values) - low) * ((end - start) / (high - low))

    def value(self, place: float) -> float:
        """The data at a place, or at the nearer end if the place is outside."""
        share = (place - self.ends[0]) / (self.ends[1] - self.ends[0])
        return float(np.interp(share, np.linspace(0, 1, len(self.samples)), self.samples))


@dataclass(frozen=True)
class Box:
    """A pair of axes, and the panel of the picture that holds them."""

    x: Scale
    y: Scale
    panel: int

    @property
    def corners(self) -> tuple[Array, Array]:
        (left, right), (bottom, top) = self.x.ends, self.y.ends
        return np.array([left, top]), np.array([right, bottom])

    @property
    def bounds(self) -> tuple[int, ...]:
        """Left, top, width and height."""
        low, high = self.corners
        return tuple(round(number) for number in (*low, *(high - low)))

    def place(self, x: Array, y: Array) -> Array:
        return np.column_stack([self.x.place(x), self.y.place(y)])

    def holds(self, points: Array) -> Array:
        low, high = self.corners
        return np.all((points > low - MARGIN) & (points < high + MARGIN), axis=1)

    def clipped(self, svg: str) -> str:
        view = "{} {} {} {}".format(*self.bounds)
        return f'<svg {RECTANGLE.format(*self.bounds)} viewBox="{view}">{svg}</svg>'


class Mark:
    """It has the numbers that `draw` sets. `box` and `style` come from matplotlib's artist."""

    box: Box
    style: dict[str, Any]

    def __init__(self, artist: Any) -> None:
        self.artist = artist

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"artist": None}

    def svg(self) -> str:
        raise NotImplementedError


class Line(Mark):
    """A line, its markers, or both. NaN makes a gap."""

    def __init__(self, artist: Any, x: ArrayLike = (), y: ArrayLike = ()) -> None:
        super().__init__(artist)
        self.set_data(x, y)

    def set_data(self, x: ArrayLike, y: ArrayLike) -> None:
        self.x, self.y = np.array(x, float, ndmin=1), np.array(y, float, ndmin=1)
        if self.x.shape != self.y.shape or self.x.ndim != 1:
            raise ValueError(f"x has shape {self.x.shape} and y has shape {self.y.shape}.")

    def set_series(self, values: Any) -> None:
        """Plot the values against 0, 1, 2, ..."""
        self.set_data(np.arange(len(values)), values)

    def set_segments(self, pieces: Iterable[ArrayLike]) -> None:
        """Separate lines, each with a row (x, y) for each of its points."""
        gap = np.full((1, 2), np.nan)
        self.set_data(*np.vstack([gap, *(part for piece in pieces for part in (piece, gap))]).T)

    def marked(self) -> Array:
        """Where the markers are in the picture."""
        return self.box.place(self.x, self.y)[self.style["every"] if len(self.x) else []]

    def svg(self) -> str:
        svg, style = "", self.style
        if "stroke" in style:
            path = _path(self.box.place(self.x, self.y), self.box)
            svg = f'<path d="{path}" style="{style["stroke"]}"/>'
        if "marker" in style:
            points = self.marked()
            points = points[self.box.holds(points)]
            markers = _fill_in(style["marker"] * len(points), points)
            svg += style["markers"].format(markers)
        return svg


class Area(Line):
    """A filled polygon."""

    def svg(self) -> str:
        points = self.box.place(self.x, self.y).clip(-1e6, 1e6)
        corners = _fill_in("%d %d " * len(points), points)
        return f'<polygon points="{corners}" style="{self.style["fill"]}"/>'


class Label(Mark):
    """One line of plain text."""

    def __init__(self, artist: Any, x: float, y: float, text: str) -> None:
        super().__init__(artist)
        self.set(x, y, text)

    def set(self, x: float, y: float, text: str) -> None:
        self.x, self.y, self.text = float(x), float(y), text

    def svg(self) -> str:
        [(x, y)] = point = self.box.place(np.array([self.x]), np.array([self.y]))
        if not self.text or not self.box.holds(point)[0]:
            return ""
        place = f'x="{x:.0f}" y="{y:.0f}"'
        return f'<text {place} style="{self.style["font"]}">{html.escape(self.text)}</text>'


class Cells(Mark):
    """A grid of coloured cells. NaN leaves a cell empty."""

    def __init__(self, artist: Any, values: ArrayLike) -> None:
        super().__init__(artist)
        self.set_array(values)

    def set_array(self, values: ArrayLike) -> None:
        self.values = np.array(values, float)

    def svg(self) -> str:
        values, style = self.values.ravel(), self.style
        shades = np.where(np.isnan(values), -1, np.searchsorted(style["edges"], values, "right"))
        paths = (
            f'<path d="{"".join(style["cells"][shades == n])}" style="fill:{style["fills"][n]}"/>'
            for n in np.unique(shades[shades >= 0])
        )
        return f'<g shape-rendering="crispEdges">{"".join(paths)}</g>'


def to_svg(marks: Iterable[Mark], panels: int) -> list[str]:
    """The marks in the order given, as SVG for each panel."""
    drawn = [""] * panels
    with np.errstate(all="ignore"):
        for mark in marks:
            svg = mark.svg()
            drawn[mark.box.panel] += mark.box.clipped(svg) if mark.style["clip"] else svg
    return drawn


def _fill_in(template: str, points: Array) -> str:
    return template % tuple(points.round().ravel().tolist())


def _path(points: Array, box: Box) -> str:
    """Path data for the part of a line that is in view. A browser is slow to draw the rest."""
    inside = box.holds(points)
    if inside.all():
        return _fill_in("M" + "%d %d " * len(points), points) if len(points) else ""
    # Liang and Barsky's clipping: each segment is in view from `enters` to `leaves`, within 0 to 1.
    (low, high), starts, moves = box.corners, points[:-1], np.diff(points, axis=0)
    crossings = (low - MARGIN - starts) / moves, (high + MARGIN - starts) / moves
    enters = np.minimum(*crossings).max(axis=1).clip(min=0)
    leaves = np.maximum(*crossings).min(axis=1).clip(max=1)
    seen = enters < leaves
    ends = starts[:, None] + np.column_stack([enters, leaves])[..., None] * moves[:, None]
    is_new = seen & ~(inside[:-1] & np.append(False, seen[:-1]))
    used = np.column_stack([is_new, seen])
    template = np.broadcast_to(np.array(["M%d %d", " %d %d"], object), used.shape)[used]
    return _fill_in("".join(template), ends[used].clip(low - MARGIN, high + MARGIN))
