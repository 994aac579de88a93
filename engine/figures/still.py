"""A flat Plotly figure as an SVG, PDF or PNG file, drawn by Matplotlib and so with no browser.

Each chart is thereby written once. This draws what our figures use: scatter traces, heat maps,
circles, and subplots with their titles.
"""

import io
import threading
import warnings
from typing import Any

import matplotlib.style
import numpy as np
import plotly.graph_objects as go
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Ellipse
from matplotlib.text import Text
from matplotlib.ticker import LogFormatter
from matplotlib.transforms import Affine2D

from engine.figures.chart_text import shown_text
from engine.figures.still_traces import PIXEL, draw_trace, line_style

_WIDTH, _DOTS_AN_INCH = 6.0, 300
_ON_PAPER = Affine2D().scale(0.9, 0.85)
"""From Plotly's paper to the figure. The file is cut to what is drawn."""
_STYLE = {
    "font.family": ["DejaVu Sans", "sans-serif"],
    "font.size": 9,
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "hyperlens",
    "pdf.fonttype": 42,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": "0.92",
    "legend.frameon": False,
}
_SLANTED: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
_UNDATED: dict[str, Any] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}
_drawing = threading.Lock()
"""Matplotlib's settings belong to the whole process."""


def still_image(chart: go.Figure, kind: str) -> bytes:
    """`kind` is `svg`, `pdf` or `png`. Text stays text, and one chart always gives one file."""
    with _drawing, matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        if kind == "svg":  # Whatever shows the file finds the glyphs.
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
        figure, file = _draw(chart), io.BytesIO()
        for text in figure.findobj(Text):
            if not text.get_text().isascii():
                text.set_fontfamily(_families_for(text.get_text()))
        figure.savefig(
            file, format=kind, dpi=_DOTS_AN_INCH, bbox_inches="tight", metadata=_UNDATED[kind]
        )
    return file.getvalue()


def _draw(chart: go.Figure) -> Figure:
    layout = chart.layout
    figure = Figure((_WIDTH, (layout.height or 450) * PIXEL / 72))
    panels: dict[tuple[str, str], Axes] = {}
    legend: dict[str, Any] = {}
    for trace in chart.data:
        if (pair := (trace.xaxis or "x", trace.yaxis or "y")) not in panels:
            below = next((axes for (x, _), axes in panels.items() if x == pair[0]), None)
            across, up = (layout[f"{axis[0]}axis{axis[1:]}"] for axis in pair)
            panels[pair] = _panel(figure, across, up, below)
        sample = draw_trace(panels[pair], trace)
        if sample and trace.name and False not in (trace.showlegend, layout.showlegend):
            legend.setdefault(shown_text(trace.name), sample)
    for circle in layout.shapes:
        size = circle.x1 - circle.x0, circle.y1 - circle.y0
        middle = circle.x0 + size[0] / 2, circle.y0 + size[1] / 2
        outline = Ellipse(middle, *size, fill=False, **line_style(circle.line))
        panels[circle.xref, circle.yref].add_patch(outline)
    for title in layout.annotations:
        x, y = _ON_PAPER.transform([title.x, title.y])
        figure.text(x, y, shown_text(title.text), ha="center", va="bottom", size=7)
    first = next(iter(panels.values()))
    if (layout.yaxis.rangemode, layout.yaxis.range) == ("tozero", None):
        first.set_ylim(bottom=min(first.dataLim.y0, 0))
    if legend:
        under = (0.5, -0.15 * first.axison)
        columns = max(min(len(legend), 80 // (max(map(len, legend)) + 6)), 1)
        first.legend(
            list(legend.values()),
            list(legend),
            ncols=columns,
            loc="upper center",
            bbox_to_anchor=under,
        )
    if layout.title.text:
        first.set_title(shown_text(layout.title.text), pad=18)
        note = shown_text(layout.title.subtitle.text)
        first.text(0.5, 1.012, note, ha="center", color="0.35", transform=first.transAxes)
    return figure


def _panel(figure: Figure, across: Any, up: Any, sharing: Axes | None) -> Axes:
    corner, far = _ON_PAPER.transform(np.transpose([across.domain or (0, 1), up.domain or (0, 1)]))
    axes = figure.add_axes((*corner, *far - corner), sharex=sharing, axisbelow=True)
    if up.scaleanchor:
        axes.set_aspect("equal")
    if up.visible is False:
        axes.set_axis_off()
    for name, axis, given in (("x", axes.xaxis, across), ("y", axes.yaxis, up)):
        axis.set_label_text(shown_text(given.title.text))
        axis.grid(given.showgrid is not False)
        if given.type == "log":
            axes.set(**{f"{name}scale": "log"})
            axis.set_major_formatter(_PlainLogFormatter())
            axis.set_minor_formatter(_PlainLogFormatter())
        if given.tickvals is not None:
            texts = list(map(shown_text, given.ticktext))
            crowded = name == "x" and sum(map(len, texts)) > 60
            axis.set_ticks(given.tickvals, texts, **_SLANTED if crowded else {})
        if given.range:
            axes.set(**{f"{name}lim": given.range})
        elif given.autorange == "reversed":
            axis.set_inverted(True)
    return axes


class _PlainLogFormatter(LogFormatter):
    """The ticks that Matplotlib would name, as 0.01 and not as mathematics."""

    def __call__(self, x: float, pos: int | None = None) -> str:
        return f"{x:g}" if super().__call__(x, pos) else ""


def _families_for(text: str) -> list[str]:
    """Matplotlib's own font, and any installed ones that have the letters which it lacks."""
    families, wanted = [], set(map(ord, text)) - {ord("\n")}
    fonts = sorted(font_manager.fontManager.ttflist, key=lambda font: font.name != "DejaVu Sans")
    for font in (font for font in fonts if wanted and "Last Resort" not in font.name):
        if found := set(filter(font_manager.get_font(font.fname).get_char_index, wanted)):
            families.append(font.name)
            wanted -= found
    return [*families, "sans-serif"]
