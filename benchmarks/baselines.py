"""A demo's own figure and main slider, shown by our engine, by `interact` or by ipympl."""

from typing import Any

import ipywidgets as widgets
from IPython.display import display
from matplotlib.figure import Figure
from matplotlib_inline.backend_inline import set_matplotlib_formats

from course_lib.demos import Demo, Slider, all_demos
from course_runtime.figures.matplotlib_backend import copy_to_artists, set_up


def fresh_figure(demo: Demo, **values: Any) -> Figure:
    """As `interact` needs it: the figure is set up and drawn afresh."""
    demo.marks, demo.grips = [], []
    figure = set_up(demo)
    figure.set_dpi(100)
    if hasattr(demo, "fit_chart"):  # the swap demos do this only when their matrix changes
        demo.fit_chart()
    redraw(demo, **values)
    return figure


def redraw(demo: Demo, **values: Any) -> None:
    demo.set(**values)
    copy_to_artists(demo.marks)


def main_slider(demo: Demo) -> Slider:
    return next(control for control in demo.ranges.values() if isinstance(control, Slider))


def show(name: str, method: str) -> None:
    demo = all_demos()[name]()
    main = main_slider(demo)
    start = main.nearest(demo.values[main.name])
    slider = widgets.SelectionSlider(options=main.notches, index=start)

    def value() -> dict[str, Any]:
        return {main.name: slider.value}

    if method == "course":
        display(demo)
    elif method == "label":  # no picture: the least that a slider can cost
        label = widgets.HTML()
        slider.observe(lambda _: label.set_trait("value", str(slider.value)), "value")
        display(slider, label)
    elif method == "interact":
        set_matplotlib_formats("retina", bbox_inches=None)
        widgets.interact(lambda _: display(fresh_figure(demo, **value())), _=slider)
    else:
        from ipympl.backend_nbagg import Canvas, FigureManager

        figure = fresh_figure(demo)
        figure.draw_without_rendering()
        figure.set_layout_engine("none")  # as a careful author would, to speed up each redraw
        canvas = Canvas(figure)
        FigureManager(canvas, 0)

        def on_move(change: object) -> None:
            redraw(demo, **value())
            canvas.draw_idle()

        slider.observe(on_move, "value")
        display(slider, canvas)
