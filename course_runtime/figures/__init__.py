"""The engine behind every live figure.

These modules need only numpy, so they also run in a browser:

demo           the base class, which holds the control values and redraws on each change
controls       declarations of sliders, menus and buttons
artists        the moving parts of a figure, and their SVG
interaction    draggable and clickable handles
number_format  formatting and parsing of the numbers beside sliders
user_function  a wrapper that reports errors in a student's function
style          the palette and the matplotlib settings

These need matplotlib or ipywidgets:

matplotlib_backend  the static parts of a figure, and each artist's style
widget_view         the widgets that show a demo in a notebook
connection          the channel between a widget and the kernel, and its disconnection notice
"""

from course_runtime.figures.artists import Area, Cells, Label, Line
from course_runtime.figures.controls import Choice, Held, LogSlider, Redraw, Slider
from course_runtime.figures.demo import Demo
from course_runtime.figures.user_function import AnswerFailed

__all__ = [
    "AnswerFailed",
    "Area",
    "Cells",
    "Choice",
    "Demo",
    "Held",
    "Label",
    "Line",
    "LogSlider",
    "Redraw",
    "Slider",
]
