"""What can be dragged or clicked in a picture, by mouse, touch or keyboard.

The page reports a place in the picture or a key. A grip answers with the arguments to try for its
demo's method, which gives new values for the controls.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from course_runtime.arrays import Array
from course_runtime.figures.artists import PER_POINT, RECTANGLE, Box, Line

ARROWS = {"ArrowLeft": (-1, 0), "ArrowRight": (1, 0), "ArrowUp": (0, -1), "ArrowDown": (0, 1)}
REACH = 16 * PER_POINT  # the radius of a fingertip
HALO = 9 * PER_POINT


class Grip:
    """`line` holds the points that can be taken, and `index` says which one the keys act on."""

    def __init__(self, line: Line, method: str, hint: str) -> None:
        self.line, self.method, self.hint = line, method, hint
        self.index = 0

    @property
    def box(self) -> Box:
        return self.line.box

    def points(self) -> Array:
        """A point that has left the axes can be taken at their edge."""
        points = self.line.marked().clip(*self.box.corners)
        self.index = min(self.index, max(len(points) - 1, 0))
        return points

    def take_nearest(self, place: Array) -> None:
        self.index = int(np.linalg.norm(self.points() - place, axis=1).argmin())


class Draggable(Grip):
    """The markers of a line. With `anywhere`, a press elsewhere in the axes brings one there."""

    def __init__(self, line: Line, method: str, hint: str, anywhere: bool) -> None:
        super().__init__(line, method, hint)
        self.anywhere = anywhere
        self.offset = np.zeros(2)  # from the pointer to the point, so that the point does not jump

    @property
    def keys(self) -> str:
        return "Arrow keys move it." + " Space takes the next one." * (len(self.points()) > 1)

    def targets(self, number: int) -> str:
        area = f'<rect class="area" data-grip="{number}" {RECTANGLE.format(*self.box.bounds)}/>'
        return area * self.anywhere

    def svg(self, number: int) -> tuple[str, str]:
        """What goes under the marks, and what goes over them."""
        points = self.points()
        radius = HALO if len(points) < 4 else 0.7 * HALO
        size = f'r="{radius:.0f}" stroke-width="{2 * (REACH - radius):.0f}"'  # an unseen rim
        halos = "".join(
            f'<circle class="handle{" cursor" * (index == self.index)}" data-grip="{number}" '
            f'cx="{x:.0f}" cy="{y:.0f}" {size}/>'
            for index, (x, y) in enumerate(points)
            if np.isfinite(x + y)
        )
        return halos, ""

    def attempts(self, event: Mapping[str, Any]) -> Iterator[tuple[Any, ...]]:
        points = self.points()
        if not len(points):
            return
        if "at" in event:
            place = np.array(event["at"], float)
            if event["first"]:
                self.take_nearest(place)
                offset = points[self.index] - place
                self.offset = offset * (np.linalg.norm(offset) <= 1.1 * REACH)
            yield self._arguments(place + self.offset)
        elif event["key"] in ARROWS:  # further and further, until the demo has a new notch to go to
            for distance in (12 if event.get("shift") else 3) * PER_POINT * 1.5 ** np.arange(10):
                yield self._arguments(
                    points[self.index] + distance * np.array(ARROWS[event["key"]])
                )
        else:
            self.index = (self.index + (-1 if event.get("shift") else 1)) % len(points)

    def _arguments(self, place: Array) -> tuple[float, float, int]:
        return self.box.x.value(place[0]), self.box.y.value(place[1]), self.index


class Clickable(Grip):
    """Rectangles of one size, centred on the points of a line that is never drawn."""

    keys = "Arrow keys move the frame. Space chooses."

    def __init__(self, line: Line, method: str, hint: str, size: tuple[float, float]) -> None:
        super().__init__(line, method, hint)
        self.size = size

    def _rectangles(self, which: Any) -> list[str]:
        x, y, (width, height) = self.line.x[which], self.line.y[which], self.size
        a, b = (self.box.place(x + side * width, y + side * height) for side in (-0.5, 0.5))
        return [RECTANGLE.format(*bounds) for bounds in np.hstack([np.minimum(a, b), abs(a - b)])]

    def targets(self, number: int) -> str:
        places = "".join(f"<rect {rectangle}/>" for rectangle in self._rectangles(slice(None)))
        return f'<g class="places" data-grip="{number}">{places}</g>'

    def svg(self, number: int) -> tuple[str, str]:
        [frame] = self._rectangles([self.index])
        return "", f'<rect class="cursor" data-grip="{number}" {frame}/>'

    def attempts(self, event: Mapping[str, Any]) -> Iterator[tuple[Any, ...]]:
        if "at" in event:
            self.take_nearest(np.array(event["at"], float))
        if event.get("key") not in ARROWS:
            yield (self.index,)
            return
        for _ in range(5 if event.get("shift") else 1):
            gaps = self.points() - self.points()[self.index]
            ahead = gaps @ ARROWS[event["key"]]
            aside = np.abs(gaps).sum(axis=1) - np.abs(ahead)
            if np.any(ahead > 1):
                self.index = int(np.where(ahead > 1, ahead + 3 * aside, np.inf).argmin())
