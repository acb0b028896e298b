"""Matplotlib's side of a demo: the parts that do not move, and each mark's place and style."""

import colorsys
import html
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import QuadMesh
from matplotlib.colors import to_hex, to_rgba
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.patches import Patch, Polygon
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox

from course_runtime.figures.artists import PER_POINT, Area, Box, Cells, Label, Line, Mark, Scale
from course_runtime.figures.style import STYLE

if TYPE_CHECKING:
    from course_runtime.figures.demo import Demo

RASTER_DPI = 300  # for a still part with `rasterized=True`: sharp at pixel ratio 3
SHADES = 48  # of a continuous colour scale
# What each lightness becomes on a dark page. The palette's middle tones stay bright.
IN_THE_DARK = {0: 0.95, 0.15: 0.86, 0.3: 0.6, 0.65: 0.53, 0.8: 0.3, 1: 0.07}
ABOVE_THE_STILL = 100  # added to each mark's zorder
DASHES = {
    "--": mpl.rcParamsDefault["lines.dashed_pattern"],
    ":": mpl.rcParamsDefault["lines.dotted_pattern"],
    "-.": mpl.rcParamsDefault["lines.dashdot_pattern"],
}
COMMANDS = {Path.MOVETO: "m", Path.LINETO: "l", Path.CURVE3: "q", Path.CURVE4: "c"}


def set_up(demo: Demo) -> Figure:
    with mpl.rc_context(STYLE):
        figure = Figure(figsize=(demo.size[0] / demo.zoom, demo.size[1] / demo.zoom), dpi=72)
        FigureCanvasAgg(figure)
        demo.setup(figure)
    return figure


def mark_for(artist: Any) -> Mark:
    artist.set(zorder=artist.get_zorder() + ABOVE_THE_STILL, in_layout=False, snap=False)
    if artist.get_transform() == artist.axes.transData:
        match artist:
            case Line2D():
                return Line(artist, *artist.get_data())
            case Polygon():
                return Area(artist)
            case Text():
                return Label(artist, *artist.get_position(), artist.get_text())
            case QuadMesh():
                return Cells(artist, np.ma.array(artist.get_array(), float).filled(np.nan))
    raise TypeError(
        f"{artist} cannot move. Use the demo's line, area, label or cells, in data coordinates."
    )


def copy_to_artists(marks: Iterable[Mark]) -> None:
    for mark in marks:
        match mark:
            case Area():
                mark.artist.set_xy(np.column_stack([mark.x, mark.y]))
            case Line():
                mark.artist.set_data(mark.x, mark.y)
            case Label():
                is_placed = np.isfinite(mark.x + mark.y)
                mark.artist.set(x=mark.x, y=mark.y, text=mark.text, visible=is_placed)
            case Cells():
                mark.artist.set_array(mark.values)


def png_of(demo: Demo, dpi: float) -> bytes:
    _fix_layout(demo.figure)
    copy_to_artists(demo.marks)
    picture = io.BytesIO()
    with mpl.rc_context(STYLE):
        demo.figure.savefig(picture, dpi=dpi * demo.zoom, pil_kwargs={"compress_level": 2})
    return picture.getvalue()


def scene_of(demo: Demo) -> dict[str, Any]:
    """Cut the figure into panels, which a narrow page puts one under another."""
    figure = demo.figure
    _fix_layout(figure)
    for mesh in figure.findobj(QuadMesh):
        mesh.set_rasterized(False)  # a colour bar's pixels would not follow the theme
    groups = _side_by_side(figure)
    height = figure.bbox.height
    for mark in [*demo.marks, *(grip.line for grip in demo.grips)]:
        axes = mark.artist.axes
        [panel] = (number for number, (group, _) in enumerate(groups) if axes in group)
        mark.box = _box(axes, panel, height)
        mark.style = _style(mark.artist, mark.box)

    bottom = min(extent.y0 for _, extent in groups) - 2
    cuts = [(a.x1 + b.x0) / 2 for (_, a), (_, b) in zip(groups, groups[1:])]
    edges, panels = [0, *cuts, figure.bbox.width], []
    for number, (group, _) in enumerate(groups):
        others = [axes for axes in figure.axes if axes not in group]
        with _hidden([*others, *figure.legends, *(mark.artist for mark in demo.marks)]):
            still = _svg(figure, number)
        view = [edges[number], 0, edges[number + 1] - edges[number], height - bottom]
        grips = [(n, grip) for n, grip in enumerate(demo.grips) if grip.box.panel == number]
        panels.append(
            {
                "view": [round(PER_POINT * length) for length in view],
                "pixels": round(view[2] * demo.zoom * 100 / 72),
                "still": f'<g transform="scale({PER_POINT})">{still}</g>',
                "targets": "".join(grip.targets(n) for n, grip in grips),
            }
        )
    entries = [zip(legend.legend_handles, legend.get_texts()) for legend in figure.legends]
    return {
        "alt": demo.alt,
        "panels": panels,
        "legend": "".join(_legend_entry(*entry) for some in entries for entry in some),
        "grips": [{"hint": grip.hint, "keys": grip.keys} for grip in demo.grips],
    }


def themed(colour: Any) -> str:
    """CSS for a colour that, on a dark page, keeps its hue and turns from dark to light or back."""
    *rgb, alpha = to_rgba(colour)
    if alpha == 0:
        return "none"
    hue, lightness, saturation = colorsys.rgb_to_hls(*rgb)
    turned = float(np.interp(lightness, list(IN_THE_DARK), list(IN_THE_DARK.values())))
    dark = colorsys.hls_to_rgb(hue, turned, 0.8 * saturation)
    pair = (to_hex((r, g, b, alpha), keep_alpha=alpha < 1) for r, g, b in (rgb, dark))
    return f"light-dark({','.join(pair)})"


def _fix_layout(figure: Figure) -> None:
    if figure.get_constrained_layout() and (layout := figure.get_layout_engine()):
        with mpl.rc_context(STYLE):
            layout.execute(figure)
        figure.set_layout_engine("none")


def _side_by_side(figure: Figure) -> list[tuple[list[Axes], Bbox]]:
    """The axes from left to right. Those above each other stay together, as does a colour bar."""
    groups: list[tuple[list[Axes], Bbox]] = []
    extents: Any = {axes: axes.get_tightbbox() for axes in figure.axes}
    for axes in sorted(extents, key=lambda axes: axes.bbox.x0):
        if groups and (axes.bbox.x0 < groups[-1][1].x1 or axes.get_label() == "<colorbar>"):
            group, extent = groups.pop()
            groups.append(([*group, axes], Bbox.union([extent, extents[axes]])))
        else:
            groups.append(([axes], extents[axes]))
    return groups


@contextmanager
def _hidden(artists: list[Artist]) -> Iterator[None]:
    shown = [artist for artist in artists if artist.get_visible()]
    for artist in shown:
        artist.set_visible(False)
    yield
    for artist in shown:
        artist.set_visible(True)


def _svg(figure: Figure, panel: int) -> str:
    """The figure's SVG elements, with themed colours, the page's font, and ids to make unique."""
    text = io.StringIO()
    with mpl.rc_context(STYLE | {"svg.fonttype": "none", "svg.hashsalt": str(panel)}):
        figure.savefig(text, format="svg", facecolor="none", dpi=RASTER_DPI)
    svg = text.getvalue().partition("</defs>")[2].removesuffix("</svg>\n")
    svg = re.sub(r'(?<=<g) id="[^"]*"|font-family: [^;"]*;?|\n *', " ", svg)
    svg = re.sub(r'(<\w+ +id="|href="#|url\(#)', r"\1@id@", svg)
    return re.sub(r"(?<=: )#[0-9a-f]{6}\b", lambda found: themed(found[0]), svg)


def _box(axes: Axes, panel: int, height: float) -> Box:
    box = axes.bbox
    places = np.linspace(box.p0, box.p1, 513)
    samples = axes.transData.inverted().transform(places).T
    scales = []
    for axis, data, ends in zip((axes.xaxis, axes.yaxis), samples, box.get_points().T):
        transform: Any = axis.get_transform()
        kind, linear_part = axis.get_scale(), (1.0, 1.0)
        if kind == "symlog":
            linear_part = transform.linthresh, transform.linscale / (1 - 1 / transform.base)
        start, end = PER_POINT * (ends if axis is axes.xaxis else height - ends)
        scales.append(Scale(kind, data, (start, end), linear_part))
    return Box(scales[0], scales[1], panel)


def _style(artist: Any, box: Box) -> dict[str, Any]:
    style = {"order": artist.get_zorder(), "clip": artist.get_clip_on()}
    match artist:
        case Line2D():
            return style | _line_style(artist)
        case Patch():
            return style | {"fill": f"fill:{themed(artist.get_facecolor())}"}
        case Text():
            return style | {"font": _font(artist)}
    return style | _cell_style(artist, box)


def _line_style(line: Line2D) -> dict[str, Any]:
    def paint(colour: Any) -> str:
        return "none" if str(colour) == "none" else themed(to_rgba(colour, line.get_alpha()))

    every: Any = line.get_markevery()
    style = {"every": slice(every[0], None, every[1]) if type(every) is tuple else every}
    style["every"] = style["every"] or slice(None)
    kind, width = str(line.get_linestyle()), PER_POINT * line.get_linewidth()
    if kind != "None":
        cap = line.get_dash_capstyle() if kind in DASHES else line.get_solid_capstyle()
        pattern = DASHES.get(kind, [])
        style["stroke"] = (
            f"fill:none;stroke:{paint(line.get_color())};stroke-width:{width:g};"
            f"stroke-linecap:{cap.replace('projecting', 'square')};"
            f"stroke-dasharray:{','.join(f'{width * n:g}' for n in pattern) or 'none'}"
        )
    if marker := MarkerStyle(line.get_marker(), line.get_fillstyle()):
        css = (
            f"fill:{paint(line.get_markerfacecolor())};stroke:{paint(line.get_markeredgecolor())};"
            f"stroke-width:{PER_POINT * line.get_markeredgewidth():g};"
            f"stroke-linejoin:{marker.get_joinstyle()}"
        )
        # An element for each marker: in one path, translucent markers would not add up.
        outline = _outline(marker, PER_POINT * line.get_markersize())
        style |= {"marker": f'<path d="M%d %d{outline}"/>', "markers": f'<g style="{css}">{{}}</g>'}
    return style


def _outline(marker: MarkerStyle, size: float) -> str:
    """A marker's path, relative to its centre."""
    if marker.get_marker() in ("o", "."):
        radius = round(size / (2 if marker.get_marker() == "o" else 4))
        arc = f"a{radius} {radius} 0 0 0 "
        return f"m{radius} 0{arc}{-2 * radius} 0{arc}{2 * radius} 0z"
    outline, here = "", np.zeros(2)
    sized = marker.get_transform() + Affine2D().scale(size, -size)
    for flat, code in marker.get_path().iter_segments(sized):
        if code == Path.CLOSEPOLY:
            outline += "z"
            continue
        points = flat.reshape(-1, 2).round()
        outline += COMMANDS[code] + " ".join(f"{n:g}" for n in (points - here).flat)
        here = points[-1]
    return outline


def _font(text: Text) -> str:
    anchor = {"left": "start", "center": "middle", "right": "end"}[text.get_horizontalalignment()]
    baselines = {"center": "central", "top": "hanging", "bottom": "text-after-edge"}
    return (
        f"fill:{themed(text.get_color())};font-size:{PER_POINT * float(text.get_fontsize()):g}px;"
        f"font-weight:{text.get_fontweight()};text-anchor:{anchor};"
        f"dominant-baseline:{baselines.get(text.get_verticalalignment(), 'auto')}"
    )


def _cell_style(mesh: Any, box: Box) -> dict[str, Any]:
    edges = getattr(mesh.norm, "boundaries", None)
    if edges is None:
        edges = np.asarray(mesh.norm.inverse(np.linspace(0, 1, SHADES + 1)))
    grid = np.asarray(mesh.get_coordinates())
    x, y = box.x.place(grid[0, :, 0]).round(), box.y.place(grid[:, 0, 1]).round()
    cells = [
        f"M{left:.0f} {top:.0f}H{right:.0f}V{bottom:.0f}H{left:.0f}z"
        for top, bottom in zip(y, y[1:])
        for left, right in zip(x, x[1:])
    ]
    fills = [themed(colour) for colour in mesh.to_rgba((edges[:-1] + edges[1:]) / 2)]
    return {"edges": edges[1:-1], "fills": fills, "cells": np.array(cells, object)}


def _legend_entry(handle: Any, text: Text) -> str:
    if isinstance(handle, Line2D):
        style = _line_style(handle)
        sample = f'<path d="M-90 0H90" style="{style["stroke"]}"/>' if "stroke" in style else ""
        if "marker" in style:
            sample += style["markers"].format(style["marker"] % (0, 0))
    else:
        sample = f'<path d="M-80-45H80V45H-80z" style="fill:{themed(handle.get_facecolor())}"/>'
    return f'<li><svg viewBox="-100 -75 200 150">{sample}</svg>{html.escape(text.get_text())}</li>'
