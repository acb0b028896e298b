"""The ipywidgets that show a demo in a notebook."""

import base64
import gc
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import ipywidgets as widgets
from traitlets import Dict, TraitError

from course_runtime.figures.connection import ConnectedWidget, concatenate_sources
from course_runtime.figures.controls import Choice, Redraw, Slider
from course_runtime.figures.number_format import say
from course_runtime.mime import build_widget_bundle

if TYPE_CHECKING:
    from course_runtime.figures.demo import Demo

FOLDER = Path(__file__).parent


class Picture(ConnectedWidget):
    _esm = concatenate_sources("connection.js", "picture.js", "view.js")
    _css = concatenate_sources("connection.css", "demo.css")
    scene = Dict().tag(sync=True)

    def __init__(self, view: View) -> None:
        self.view = view
        super().__init__(view.get_state(), scene=view.demo.scene)

    def receive(self, message: dict[str, Any]) -> None:
        self.view.apply_move(self.view.demo.point, message)

    def reconcile(self, page_state: dict[str, Any]) -> None:
        if page_state["revision"] != self.view.revision:
            super().reconcile(page_state)
        elif page_state["inputs"]:  # they changed before the ping, and no update has arrived
            self.view.replace_inputs(page_state["inputs"])


class View:
    """The demo holds the values. The widgets show them, and pass on what the reader does."""

    def __init__(self, demo: Demo) -> None:
        self.demo = demo
        self.revision = 0  # the page waits for a new one before it reports the next move
        self.inputs: dict[str, Any] = {}
        self.numbers: dict[str, Any] = {}  # the box beside each slider
        self.buttons = {
            name: self._create_button(
                name, "reset" if name == "Reset" else "preset", partial(demo.press, name)
            )
            for name in [*demo.presets, "Reset"]
        }
        self._rows = {}
        for control in demo.controls:
            if isinstance(control, Redraw):
                again = partial(self._draw_again, control.name)
                self.buttons[control.label] = self._create_button(control.label, "redraw", again)
            elif isinstance(control, Slider | Choice):
                row = widgets.Box(self._create_inputs(control.name)).add_class("control")
                self._rows[control.name] = row
        self._is_refreshing = False
        self._highlight_preset()
        self.picture = Picture(self)
        self.parts = [
            widgets.Box(list(self._rows.values())).add_class("controls"),
            widgets.Box(list(self.buttons.values())).add_class("buttons"),
            self.picture,
        ]
        self.widget = widgets.VBox(self.parts).add_class("demo")

    def _create_button(self, label: str, class_name: str, move: Callable[[], None]) -> Any:
        button = widgets.Button(description=label).add_class(class_name)
        button.on_click(lambda _: self.apply_move(move))
        return button

    def _create_inputs(self, name: str) -> list[Any]:
        control, value = self.demo.ranges[name], self.demo.values[name]
        assert isinstance(control, Slider | Choice)
        options = {"description": control.label}
        if isinstance(control, Choice):
            self.inputs[name] = widgets.Dropdown(options=control.options, value=value, **options)
            self._on_change(self.inputs[name], lambda value: self.demo.set(**{name: value}))
            return [self.inputs[name]]
        # Only a notch's index travels, so the browser never rounds a value and sends it back.
        slider = self.inputs[name] = widgets.SelectionSlider(
            options=control.notches, index=control.nearest(value), readout=False, **options
        )
        self.numbers[name] = widgets.Text(say(value), continuous_update=False)
        self._on_change(slider, lambda value: self.demo.set(**{name: value}))
        self._on_change(self.numbers[name], partial(self.demo.type_in, name))
        return [slider, self.numbers[name]]

    def _on_change(self, widget: Any, move: Callable[[Any], None]) -> None:
        def handle_change(change: Any) -> None:
            if not self._is_refreshing:
                self.apply_move(move, change.new)

        widget.observe(handle_change, "value")

    def _draw_again(self, name: str) -> None:
        self.demo.set(**{name: self.demo.values[name] + 1})

    def apply_move(self, move: Callable[..., None], *arguments: Any) -> None:
        """Call `move`. If it raises or is interrupted, roll back the picture and the controls."""
        previous_values = dict(self.demo.values)
        try:
            move(*arguments)
        except BaseException:
            self.demo.set(**previous_values)
            raise

    def replace_inputs(self, page_values: dict[str, Any]) -> None:
        """Replace the widgets whose updates were lost, and apply the values that the page shows.

        ipywidgets sends no further update from a model until its last one is acknowledged, so such
        a widget would never be heard again.

        Parameters
        ----------
        page_values
            By model id, the value in the page of each input that differs from the picture.
        """
        for name, row in self._rows.items():
            old_inputs = row.children
            if not any(old.model_id in page_values for old in old_inputs):
                continue
            row.children = self._create_inputs(name)
            self.refresh()
            for old, new in zip(old_inputs, row.children):
                if old.model_id in page_values:
                    trait, _ = self.picture.channel.state["inputs"][new.model_id]
                    with suppress(TraitError):  # an index past a slider's present limit
                        setattr(new, trait, page_values[old.model_id])
                _close(old)

    def get_state(self) -> dict[str, Any]:
        """Return the picture and, by model id, the trait and value of each input that it shows."""
        inputs = {}
        for name, widget in self.inputs.items():
            control, value = self.demo.ranges[name], self.demo.values[name]
            if isinstance(control, Slider):
                inputs[widget.model_id] = ["index", control.nearest(value)]
                inputs[self.numbers[name].model_id] = ["value", say(value)]
            else:
                inputs[widget.model_id] = ["index", widget.options.index(value)]
        return {"revision": self.revision, "picture": self.demo.picture(), "inputs": inputs}

    def refresh(self) -> None:
        self.revision += 1
        self.picture.channel.state = state = self.get_state()
        self._is_refreshing = True
        try:
            for name, row in self._rows.items():
                control, selector = self.demo.ranges[name], self.inputs[name]
                with selector.hold_sync():
                    if isinstance(control, Slider) and len(selector.options) != len(
                        control.notches
                    ):
                        selector.options = control.notches
                    for widget in row.children:
                        trait, value = state["inputs"][widget.model_id]
                        if getattr(widget, trait) != value:
                            setattr(widget, trait, value)
        finally:
            self._is_refreshing = False
        self._highlight_preset()

    def _highlight_preset(self) -> None:
        for name in self.demo.presets:
            button = self.buttons[name]
            (button.add_class if name == self.demo.preset else button.remove_class)("chosen")

    def display(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """The live widget, with a still picture for readers who have no kernel."""
        demo = self.demo
        _close_previous_run(demo)
        still = base64.b64encode(demo.png()).decode()
        data = build_widget_bundle(self.widget) | {"image/png": still, "text/plain": repr(demo)}
        about = {"width": round(100 * demo.size[0]), "alt": demo.alt}
        return data, {"image/png": about, "demo": type(demo).__name__, "has_still": True}

    def close(self) -> None:
        _close(self.widget)


# By cell id: the id of the request that last ran the cell, and the demos that it displayed.
_displayed: dict[str, tuple[str, list[Demo]]] = {}


def _close_previous_run(demo: Demo) -> None:
    """Close what an earlier run of this cell showed, or every rerun would leak a figure."""
    from IPython import get_ipython

    request = getattr(get_ipython(), "parent_header", None) or {}
    if (cell := request.get("metadata", {}).get("cellId")) is None:
        return
    run, shown = _displayed.get(cell, ("", []))
    if shown and run != request["header"]["msg_id"]:
        elsewhere = [d for other, (_, demos) in _displayed.items() if other != cell for d in demos]
        for earlier in shown:
            if earlier is not demo and earlier not in elsewhere:
                earlier.close()
        shown = []
        gc.collect()  # figures have reference cycles, which hold large pixel buffers
    _displayed[cell] = request["header"]["msg_id"], [*shown, demo]


def _close(widget: Any) -> None:
    parts = [getattr(widget, name, None) for name in ("layout", "style")]
    for part in [*getattr(widget, "children", ()), *filter(None, parts)]:
        _close(part)
    widget.close()
