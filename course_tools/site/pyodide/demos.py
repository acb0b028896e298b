"""A demo's controls as data for the page, and what each event from the page does."""

import pickle
from typing import Any

from course_lib.demos import Choice, Demo, Held, Redraw, Slider
from course_runtime.figures.number_format import say
from course_runtime.paths import MATERIAL

FROM_SCIKIT_LEARN = ("digits", "breast_cancer")
KINDS: dict[type, str] = {Slider: "slider", Choice: "menu", Redraw: "redraw"}
_shown: dict[str, Demo] = {}  # by the page's name for each


def prepared(name: str) -> Any:
    """A demo or a data set that the site's build made, with packages that a page lacks."""
    return pickle.loads((MATERIAL / "prepared" / f"{name}.pickle").read_bytes())


def describe(demo: Demo) -> dict[str, Any]:
    """All that the page needs to show a demo before any move."""
    controls = [
        {"kind": KINDS[kind], "name": c.name, "label": c.label, "options": vars(c).get("options")}
        for c in demo.controls
        for kind in KINDS
        if not isinstance(c, Held) and isinstance(c, kind)
    ]
    return {"scene": demo.scene, "controls": controls, "presets": [*demo.presets], **_state(demo)}


def keep(key: str, demo: Demo) -> dict[str, Any]:
    _shown[key] = demo
    return describe(demo)


def move(key: str, event: dict[str, Any]) -> dict[str, Any] | None:
    """The demo after the event. None if a student's code made it, and Python has restarted."""
    try:
        demo = _shown.get(key) or _shown.setdefault(key, prepared(key))
    except FileNotFoundError:
        return None
    match event:
        case {"preset": preset}:
            demo.press(preset)
        case {"control": name, "typed": typed}:
            demo.type_in(name, typed)
        case {"control": name, "option": option}:
            demo.set(**{name: option})
        case {"control": name, "notch": notch} if isinstance(slider := demo.ranges[name], Slider):
            demo.set(**{name: slider.notches[min(notch, len(slider.notches) - 1)]})
        case {"control": name}:
            demo.set(**{name: demo.values[name] + 1})
        case _:
            demo.point(event)
    return _state(demo)


def _state(demo: Demo) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for name, control in demo.ranges.items():
        value = demo.values[name]
        if isinstance(control, Slider):
            last = len(control.notches) - 1
            values[name] = {"text": say(value), "notch": control.nearest(value), "last": last}
        elif isinstance(control, Choice):
            values[name] = {"text": value}
    return {"picture": demo.picture(), "values": values, "preset": demo.preset}
