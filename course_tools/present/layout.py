"""One demo's widgets, with what a lecture adds. This runs in the kernel."""

from typing import Any

from course_lib.demos import all_demos
from course_runtime.markdown import typeset
from course_runtime.mime import build_widget_bundle
from course_tools.present.player import Player


class DemoLayout:
    """The page's style sheet places each part by its class."""

    def __init__(self, name: str) -> None:
        self.demo = demo = all_demos()[name]()
        if demo.play:
            demo.widget.children += (Player(demo, demo.play).widget.add_class("player"),)

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        about = {"title": self.demo.title, "formula": typeset(f"${self.demo.formula}$")}
        return build_widget_bundle(self.demo.widget) | {"text/plain": repr(self.demo)}, about
