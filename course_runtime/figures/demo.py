"""A demo's values, and what a move does to them."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from course_runtime.figures import number_format
from course_runtime.figures.artists import Area, Cells, Label, Line, Mark, to_svg
from course_runtime.figures.controls import Control, Slider
from course_runtime.figures.interaction import Clickable, Draggable
from course_runtime.figures.style import WIDE
from course_runtime.figures.user_function import AnswerFailed, guarded

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from course_runtime.figures.widget_view import View

type Values = Mapping[str, Any]


class Demo:
    """A figure with controls. A subclass declares the attributes below, `setup` and `draw`.

    Keyword arguments set the controls' starting values. `zoom` enlarges type and lines.
    A demo can be pickled, and then moves wherever there is numpy.
    """

    chapter: ClassVar[int]
    title: ClassVar[str]
    formula: ClassVar[str]  # the key formula, in LaTeX, for lecture mode
    alt: ClassVar[str]  # what the picture shows, for those who cannot see it
    controls: Sequence[Control]  # the first is the main slider
    presets: Mapping[str, Values]  # unnamed controls go back to their start
    play: ClassVar[str | None] = None  # an integer slider that can run as an animation
    size: ClassVar[tuple[float, float]] = WIDE
    own_function: Callable[..., Any] | None = None  # the student's
    registry: ClassVar[list[type[Demo]]] = []

    def setup(self, figure: Figure) -> None:
        """With any library, make the data, the axes with fixed limits, the marks and the grips."""
        raise NotImplementedError

    def settle(self, changed: Collection[str]) -> None:
        """Before each `draw`, make `self.values` agree with those that have just changed."""

    def draw(self, *args: Any, **values: Any) -> str:
        """With numpy alone, set the marks' numbers from the values. Say what is happening."""
        raise NotImplementedError

    def __init_subclass__(cls) -> None:
        if "title" in vars(cls):
            Demo.registry.append(cls)

    def __init__(self, *, zoom: float = 1.0, **start: Any) -> None:
        self.zoom, self.start = zoom, start
        self._arguments = dict(vars(self))
        self._build()

    def _build(self) -> None:
        from course_runtime.figures.matplotlib_backend import set_up

        self.marks: list[Mark] = []
        self.grips: list[Draggable | Clickable] = []
        self.ranges = {control.name: control for control in self.controls}  # after `limit`
        self.values: dict[str, Any] = {}
        self.figure = set_up(self)
        self.press("Reset")

    # For `setup`: marks and grips.

    def moving(self, artist: Any) -> Any:
        """The mark for a line, polygon, text or mesh. All else is drawn once, under the marks."""
        from course_runtime.figures.matplotlib_backend import mark_for

        self.marks.append(mark_for(artist))
        return self.marks[-1]

    def line(self, axes: Axes, *style: Any, **options: Any) -> Line:
        """An empty line, styled as by `axes.plot`."""
        return self.moving(axes.plot([], [], *style, **options)[0])

    def area(self, axes: Axes, **options: Any) -> Area:
        """An empty polygon, styled as by `axes.fill`."""
        return self.moving(axes.fill([np.nan], [np.nan], linewidth=0, **options)[0])

    def label(self, axes: Axes, **options: Any) -> Label:
        """An empty text, styled as by `axes.text`."""
        return self.moving(axes.text(np.nan, np.nan, "", parse_math=False, **options))

    def cells(self, axes: Axes, *grid: ArrayLike, **options: Any) -> Cells:
        """A grid of colours, given as to `axes.pcolormesh`, with a fixed colour scale."""
        return self.moving(axes.pcolormesh(*grid, **options))

    def draggable(
        self, line: Line, move: Callable[..., Values], hint: str, anywhere: bool = False
    ) -> None:
        """Let a line's markers be dragged. The method `move(x, y, index)` gives new values."""
        self.grips.append(Draggable(line, move.__name__, hint, anywhere))

    def clickable(
        self,
        axes: Axes,
        centres: ArrayLike,
        size: tuple[float, float],
        pick: Callable[[int], Values],
        hint: str,
    ) -> None:
        """Let a rectangle at each (x, y) be clicked. The method `pick(index)` gives new values."""
        places = Line(axes.plot([], [], "")[0], *np.transpose(centres))
        self.grips.append(Clickable(places, pick.__name__, hint, size))

    # For `settle` and `draw`.

    def limit(self, name: str, high: float) -> None:
        """End a slider here for now, as where a search has no more swaps to show."""
        slider = self.ranges[name]
        assert isinstance(slider, Slider)
        if slider.high != high:
            slider = self.ranges[name] = replace(slider, high=high)
        self.values[name] = slider.accept(self.values[name])

    def function(self, ours: Callable[..., Any], shape: tuple[int, ...] = ()) -> Callable[..., Any]:
        """The student's function if there is one, which must give this shape, or else ours."""
        return ours if self.own_function is None else guarded(self.own_function, shape)

    # Moves.

    def set(self, **values: Any) -> None:
        """Move several controls, and redraw once."""
        self._update(values)

    def press(self, preset: str) -> None:
        """Go to a preset, or for "Reset" back to the start."""
        named = self.start if preset == "Reset" else self.presets[preset]
        defaults = {control.name: control.start for control in self.controls}
        self._update(defaults | dict(named), preset)

    def type_in(self, name: str, typed: str) -> None:
        """Use a number that was typed beside a slider, or say why not."""
        try:
            value = number_format.understand(typed)
        except ValueError as error:
            return self._update({}, self.preset, remark=str(error))
        slider = self.ranges[name]
        assert isinstance(slider, Slider)
        low, high = number_format.say(slider.low), number_format.say(slider.high)
        span = f"This slider goes from {low} to {high}."
        self._update({name: value}, remark="" if slider.low <= value <= slider.high else span)

    def point(self, event: Mapping[str, Any]) -> None:
        """Act on a press, a drag or a key that the page reports for one of the grips."""
        self.scene  # noqa: B018 (it gives the marks their places)
        grip = self.grips[event["grip"]]
        for arguments in grip.attempts(event):
            moved = {n: self._snap(n, v) for n, v in getattr(self, grip.method)(*arguments).items()}
            if any(value != self.values[name] for name, value in moved.items()):
                return self._update(moved)
        self._show()

    def _snap(self, name: str, value: Any) -> Any:
        [control] = (control for control in self.controls if control.name == name)
        return control.notches[control.nearest(value)] if isinstance(control, Slider) else value

    def _update(self, values: Values, preset: str = "", remark: str = "") -> None:
        declared = {control.name: control for control in self.controls}
        if unknown := values.keys() - declared.keys():
            names = ", ".join(declared)
            raise TypeError(f"There is no control {unknown.pop()!r}; this demo has {names}.")
        self.values = self.values | {n: declared[n].accept(value) for n, value in values.items()}
        self.preset = preset
        try:
            self.settle(values.keys())
            said = self.draw(**self.values)
        except AnswerFailed as failure:
            said = str(failure)
        self.text = f"{remark} {said}".strip()
        self._show()

    def _show(self) -> None:
        if "view" in vars(self):
            self.view.refresh()

    # Showing.

    @cached_property
    def scene(self) -> dict[str, Any]:
        """All that the page needs once: the still panels, the legend and the grips' hints."""
        from course_runtime.figures.matplotlib_backend import scene_of

        return scene_of(self)

    def picture(self) -> dict[str, Any]:
        """All that the page needs at each move."""
        panels = len(self.scene["panels"])
        drawn = to_svg(sorted(self.marks, key=lambda mark: mark.style["order"]), panels)
        for number, grip in enumerate(self.grips):
            under, over = grip.svg(number)
            drawn[grip.box.panel] = under + drawn[grip.box.panel] + over
        return {"marks": drawn, "text": self.text}

    def png(self, dpi: float = 200) -> bytes:
        """The same picture, drawn by matplotlib."""
        from course_runtime.figures.matplotlib_backend import png_of

        return png_of(self, dpi)

    @cached_property
    def view(self) -> View:
        from course_runtime.figures.widget_view import View

        if "values" not in vars(self):
            self._build()
        return View(self)

    @property
    def widget(self) -> Any:
        return self.view.widget

    def close(self) -> None:
        """Free the figure and widgets, which IPython's `Out` would keep. Display rebuilds them."""
        if "view" in vars(self):
            self.view.close()
        self.__dict__ = self._arguments | {"_arguments": self._arguments, "text": ""}

    def __getstate__(self) -> dict[str, Any]:
        self.scene  # noqa: B018 (it cannot be made without the figure)
        return {name: part for name, part in vars(self).items() if name not in ("figure", "view")}

    def __repr__(self) -> str:
        return f"{self.title}. {self.text}"

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        return self.view.display()
