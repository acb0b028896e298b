"""Live figures: one engine, one style, then a module a topic."""

import pkgutil
from importlib import import_module

from course_runtime.figures import Choice, Demo, Held, LogSlider, Redraw, Slider, style
from course_runtime.figures.style import use_style

__all__ = [
    "Choice",
    "Demo",
    "Held",
    "LogSlider",
    "Redraw",
    "Slider",
    "all_demos",
    "style",
    "use_style",
]


def all_demos() -> dict[str, type[Demo]]:
    """Every demo by name, in the order of the chapters. Call one to get a live copy."""
    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    demos = [demo for demo in Demo.registry if demo.__module__.startswith(f"{__name__}.")]
    return {demo.__name__: demo for demo in sorted(demos, key=lambda demo: demo.chapter)}
