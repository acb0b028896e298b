"""A question as an anywidget. Its state never changes, so it also works with the kernel gone."""

from functools import cache
from pathlib import Path

from anywidget import AnyWidget, WidgetTrait
from ipywidgets import Widget
from traitlets import Unicode

from course_runtime.questions.math_style import build_math_stylesheet

SOURCE_DIRECTORY = Path(__file__).parent


class Stylesheet(Widget):
    """A model with no view. All questions refer to one, so the font is sent once per kernel."""

    css = Unicode().tag(sync=True)


class QuestionWidget(AnyWidget):
    """The script inserts the form itself, so the form is never shown without its handlers."""

    _esm = "\n".join(
        (SOURCE_DIRECTORY / name).read_text("utf-8") for name in ("question.js", "widget.js")
    )
    _css = (SOURCE_DIRECTORY / "question.css").read_text("utf-8")
    html = Unicode().tag(sync=True)
    math_stylesheet = WidgetTrait().tag(sync=True)


@cache
def _get_math_stylesheet() -> Stylesheet:
    return Stylesheet(css=build_math_stylesheet())


@cache  # so that running a cell again opens no more widgets
def get_question_widget(html: str) -> QuestionWidget:
    """Return the widget that shows `html`, a question's form."""
    return QuestionWidget(html=html, math_stylesheet=_get_math_stylesheet())
