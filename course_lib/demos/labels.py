"""Numbers as text, for ticks and readouts."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from course_runtime.figures.number_format import SUPERSCRIPTS

if TYPE_CHECKING:
    from matplotlib.axis import Axis


def label_ticks(axis: Axis, labels: Mapping[float, str]) -> None:
    """Give an axis these ticks, and no minor ones."""
    axis.set_ticks(list(labels), list(labels.values()))
    axis.set_ticks([], minor=True)


def log_ticks(axis: Axis, powers: range) -> None:
    """Label a logarithmic axis at these powers of ten, in plain text, which is quick to lay out."""
    labels = {
        10.0**n: f"{10.0**n:g}" if abs(n) < 3 else "10" + str(n).translate(SUPERSCRIPTS)
        for n in powers
    }
    label_ticks(axis, labels)


def format_number(value: float) -> str:
    """With one decimal below 10, and none from there on: "2.5", "1,250"."""
    return f"{value:,.{int(value < 10)}f}"


def format_steps(steps: float) -> str:
    """A number of steps as one would say it: "1 step", "1,250 steps", "271 million steps"."""
    for size, word in [(1e9, "billion"), (1e6, "million")]:
        if steps >= size:
            return f"{format_number(steps / size)} {word} steps"
    return f"{steps:,.0f} step{'s' * bool(steps != 1)}"
