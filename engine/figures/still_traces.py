"""Plotly's traces, drawn on Matplotlib's axes."""

import re
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Colormap, LinearSegmentedColormap
from matplotlib.lines import Line2D

from engine.figures import palette
from engine.figures.chart_text import shown_text

PIXEL = 0.72
"""In points."""
_MOST_VECTOR_DOTS = 20_000
"""More are drawn as one image, which a PDF viewer can still open."""
_SYMBOLS = {"circle": "o", "square": "s", "diamond": "D", "x": "X", "cross": "P", "star": "*"}
_DASHES = {"dash": "--", "dot": ":", "dashdot": "-."}
_BRIGHTNESS = (0.3, 0.59, 0.11)
_PLATE = {"facecolor": "white", "edgecolor": "none", "alpha": 0.7, "boxstyle": "round,pad=0.08"}


def draw_trace(axes: Axes, trace: Any) -> Line2D | None:
    """Gives what stands for it in a legend."""
    if trace.type == "heatmap":
        _heat_map(axes, trace)
        return None
    if trace.x is None or not len(trace.x):
        return None
    x, y = (np.array(values, dtype=float) for values in (trace.x, trace.y))
    mode, sample = trace.mode or "lines+markers", Line2D([], [], linestyle="none")
    if trace.error_y.array is not None:
        colour = plain_colour(trace.error_y.color)
        axes.errorbar(x, y, trace.error_y.array, fmt="none", color=colour, alpha=0.45, lw=2)
    if "lines" in mode:
        axes.plot(x, y, alpha=trace.opacity, **line_style(trace.line))
        sample.set(**line_style(trace.line))
    if "markers" in mode:
        sample.set(**_dots(axes, x, y, trace))
    if "text" in mode:
        _texts(axes, x, y, trace)
    return sample


def line_style(line: Any) -> dict[str, Any]:
    width = PIXEL * (2 if line.width is None else line.width)
    return {"color": plain_colour(line.color), "lw": width, "ls": _DASHES.get(line.dash, "-")}


def plain_colour(colour: str | None) -> Any:
    if colour is None or not colour.startswith("rgb"):
        return colour or palette.NEUTRAL
    red, green, blue, *alpha = map(float, re.findall(r"[\d.]+", colour))
    return red / 255, green / 255, blue / 255, *alpha


def _dots(axes: Axes, x: np.ndarray, y: np.ndarray, trace: Any) -> dict[str, Any]:
    marker = trace.marker
    opacity = trace.opacity if marker.opacity is None else marker.opacity
    symbol, size = marker.symbol or "circle", PIXEL * (marker.size or 6)
    shape, hollow = _SYMBOLS.get(symbol.split("-")[0], "o"), symbol.endswith("-open")
    size *= 0.75 if shape == "D" else 1
    style = {"marker": shape, "s": size**2, "alpha": opacity, "zorder": 3}
    style["linewidths"] = 1.3 if hollow else PIXEL * (marker.line.width or 0)
    style["rasterized"] = len(x) > _MOST_VECTOR_DOTS
    if marker.colorscale:
        dots = axes.scatter(x, y, c=marker.color, cmap=_colour_map(marker.colorscale), **style)
        _colour_bar(axes, dots, marker.colorbar)
        return {}
    given = trace.line.color if marker.color is None else marker.color
    colours = [plain_colour(colour) for colour in np.atleast_1d(given).tolist()]
    faces, edges = (["none"], colours) if hollow else (colours, ["0.3"])
    axes.scatter(x, y, facecolors=faces, edgecolors=edges, **style)
    sample = {"marker": shape, "ms": np.clip(size, 5, 9), "mfc": faces[0], "mec": edges[0]}
    return sample | {"mew": style["linewidths"], "alpha": opacity}


def _texts(axes: Axes, x: np.ndarray, y: np.ndarray, trace: Any) -> None:
    size = PIXEL * (trace.textfont.size or 12)
    sides = trace.textposition or "middle center"
    gap, inks = PIXEL * (1 + (trace.marker.size or 0) / 2), trace.textfont.color or "black"
    for at_x, at_y, text, side, ink in np.broadcast(x, y, trace.text, sides, inks):
        level, hand = side.split()
        up, right = (
            ("bottom", "middle", "top").index(level),
            ("left", "center", "right").index(hand),
        )
        axes.annotate(
            shown_text(text),
            (at_x, at_y),
            (gap * (right - 1), gap * (up - 1)),
            textcoords="offset points",
            ha=("right", "center", "left")[right],
            va=("top", "center", "bottom")[up],
            size=size,
            color=plain_colour(ink),
            bbox=None if side == "middle center" else _PLATE,
            zorder=4,
        )


def _heat_map(axes: Axes, trace: Any) -> None:
    """Cell (row, column) lies at y = row, x = column."""
    values = np.array(trace.z, dtype=float)
    rows, columns = (np.arange(count + 1) - 0.5 for count in values.shape)
    shades = _colour_map(trace.colorscale)
    shades = shades.reversed() if trace.reversescale else shades
    cells = axes.pcolormesh(columns, rows, values, cmap=shades, vmin=trace.zmin, vmax=trace.zmax)
    _colour_bar(axes, cells, trace.colorbar)
    for (row, column), text in np.ndenumerate(trace.text) if trace.texttemplate else ():
        dark = np.dot(cells.to_rgba(values[row, column])[:3], _BRIGHTNESS) < 0.5
        ink = "white" if dark else "black"
        axes.text(column, row, shown_text(str(text)), ha="center", va="center", color=ink)


def _colour_map(scale: Any) -> Colormap:
    return LinearSegmentedColormap.from_list("", [(at, plain_colour(c)) for at, c in scale])


def _colour_bar(axes: Axes, shaded: Any, bar: Any) -> None:
    lying = bar.orientation == "h"
    strip = axes.inset_axes((0.3, -0.02, 0.4, 0.016) if lying else (1.03, 0.1, 0.025, 0.8))
    drawn = axes.figure.colorbar(shaded, strip, orientation="horizontal" if lying else "vertical")
    drawn.set_label(shown_text(bar.title.text))
    drawn.outline.set_visible(False)
