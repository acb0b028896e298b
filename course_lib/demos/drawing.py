"""Styles and the legend, as several demos use them."""

from typing import TYPE_CHECKING, Any

from course_runtime.figures.style import GREEN, LIGHT

if TYPE_CHECKING:
    from matplotlib.figure import Figure

type Style = dict[str, Any]
# The green star marks an optimum or a true value.
STAR: Style = {"marker": "*", "linestyle": "", "color": GREEN, "markersize": 13}
CONTOURS: Style = {"color": LIGHT, "linewidth": 1.0, "zorder": 1}


def legend_below(figure: Figure, columns: int = 6) -> None:
    """One legend under all the panels, where no mark can overlap it."""
    entries: dict[str, Any] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries |= dict(zip(labels, handles))
    figure.legend(list(entries.values()), list(entries), loc="outside lower center", ncols=columns)
